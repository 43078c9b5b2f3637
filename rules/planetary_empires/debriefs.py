"""After a battle: how it was lost, and the units that something happened to. An army settles one battle at a time."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, Literal

from rules.core.actions import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompts import Answer, Prompt
from rules.core.text import bold, command, count, listing
from rules.planetary_empires import forces, territory
from rules.planetary_empires.orders import Order, announce, note
from rules.planetary_empires.state import Absence, Cession, Debrief, Planet

_MENU = 25
STEPS = {
    "defeat": "say how it was lost",
    "losses": "record any losses",
    "heroes": "roll for the fallen",
    "claim": "claim the hex or leave it",
    "advance": "advance a unit",
    "pick": "pick the advance",
}


def current(planet: Planet) -> dict[str, Debrief]:
    """Each army's oldest debrief."""
    first: dict[str, Debrief] = {}
    for debrief in planet.debriefs:
        first.setdefault(debrief.seat, debrief)
    return first


class Debriefing(Order):
    """A step of an army's oldest debrief. A replay takes the debrief that it first took, or none."""

    debrief: str | None = None
    beaten: bool = False

    def owed(self, planet: Planet, seat: str, step: str, what: str) -> Debrief:
        debrief = next(
            (each for each in planet.debriefs if each.seat == seat and self.debrief in (None, each.id)), None
        )
        status = command("status")
        if debrief is None:
            raise Refused(f"You have no {what} just now: that follows a battle. {status} shows what you owe.")
        if debrief is not current(planet)[seat]:
            planet.debriefs.sort(key=lambda each: each is not debrief)
        # The result has been corrected against an army that was never asked how it lost.
        if self.replayed and debrief.step == "defeat" and not self.beaten:
            debrief.step = "losses"
        if debrief.step != step:
            raise Refused(f"For {debrief.hex}, you are now to {STEPS[debrief.step]}. {status} has the buttons.")
        self.debrief, self.beaten = debrief.id, debrief.beaten
        return debrief


def prompt_id(debrief: Debrief) -> str:
    return f"debrief-{debrief.id}-{debrief.step}"


def took_part(planet: Planet, debrief: Debrief) -> list[str]:
    """The units that may have fought and are still to be accounted for."""
    units = forces.available(planet, debrief.seat, debrief.hex)
    names = [name for name in units if debrief.only is None or name in debrief.only]
    bearers = forces.bearers(planet.armies[debrief.seat], names)
    names += [name for name in bearers if name not in forces.missing(planet, debrief.seat)]
    return [name for name in names if name not in debrief.barred]


def destroy(planet: Planet, debrief: Debrief, names: Iterable[str]) -> list[str]:
    units, lines = planet.pool(debrief.seat), []
    for name in names:
        debrief.barred.append(name)
        if name in units and not units[name].hero:
            lines.append(
                f"💀 {bold(name)} is destroyed. {forces.destroy(planet, debrief.seat, name, planet.round.number)}"
            )
        else:
            debrief.slain.append(name)
            lines.append(f"⚔️ {bold(name)} fell, and rolls on the hero chart.")
    return lines


class Defeat(Debriefing):
    kind = "army defeat"
    slash = False

    how: Literal["ordinary", "wiped out", "ceasefire"]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        debrief, army = self.owed(planet, ctx.seat, "defeat", "defeat to report"), planet.armies[ctx.seat]
        debrief.step = "losses"
        if self.how == "ordinary":
            note(f"An ordinary defeat at {debrief.hex}", ctx)
        elif self.how == "ceasefire":
            if not army.ceasefires:
                raise Refused("You have used both of your ceasefire agreements.")
            army.ceasefires -= 1
            lines = [f"They quit the field, and are not wiped out. {count(army.ceasefires, 'ceasefire')} left."]
            announce(planet, ctx.seat, f"{ctx.seat} called a ceasefire at {debrief.hex}", lines, ctx)
        else:
            debrief.wiped_out, holder = True, debrief.holder or ctx.seat
            if holder in planet.armies:
                planet.cessions.append(Cession(id=debrief.id, seat=holder, near=debrief.hex, to=debrief.cedes_to))
            lines = [f"That costs {holder} a hex next to the battle, and no unit survived to advance."]
            announce(planet, ctx.seat, f"{ctx.seat} was wiped out at {debrief.hex}", lines, ctx)


def _suggest_fought(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    debrief = current(planet).get(seat or "")
    return took_part(planet, debrief) if debrief else []


def _suggest_units(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return [name for name in _suggest_fought(planet, seat, filled) if name in planet.pool(seat or "")]


def _suggest_led(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    """Only a unit with advances loses anything with its leader, and a hero is his own."""
    fought, units = _suggest_fought(planet, seat, filled), planet.pool(seat or "")
    return [name for name in fought if seat and name in planet.armies[seat].advances and not units[name].hero]


class Losses(Debriefing):
    """After a battle, name the units that something happened to."""

    kind = "army losses"

    destroyed: Annotated[str | None, Option("Wholly killed, and heroes who were slain", _suggest_fought, many=True)] = (
        None
    )
    fled: Annotated[str | None, Option("Ran off the table: no advance", _suggest_units, many=True)] = None
    withdrew: Annotated[
        str | None, Option("Made a strategic withdrawal: misses the next round", _suggest_units, many=True)
    ] = None
    leaders: Annotated[
        str | None, Option("Lost its leader, and so its advances", _suggest_led, label="Leader killed", many=True)
    ] = None
    more: bool = False

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        debrief, army = self.owed(planet, ctx.seat, "losses", "losses to record"), planet.armies[ctx.seat]
        fought, units = took_part(planet, debrief), planet.pool(ctx.seat)
        every = {*units, *fought}
        destroyed, fled, withdrew, leaderless = (
            forces.named(typed, every) for typed in (self.destroyed, self.fled, self.withdrew, self.leaders)
        )
        fates = [*destroyed, *fled, *withdrew]
        for name in (*fates, *(each for each in leaderless if each not in debrief.barred)):
            if name not in fought:
                raise Refused(f"{name} was not in this battle, or is already recorded. Choose from {listing(fought)}.")
            if fates.count(name) > 1:
                raise Refused(f"{name} is in two lists. A unit is destroyed, flees or withdraws: only one of them.")
        if bearer := next((name for name in (*fled, *withdrew) if name not in units), None):
            raise Refused(f"{bearer} goes where his hero goes. List him only if he was slain.")
        if hero := next((name for name in leaderless if name not in units or units[name].hero), None):
            raise Refused(f"{hero} is a hero. If he was slain, list him as destroyed, and he rolls on the hero chart.")
        lines, coming = destroy(planet, debrief, destroyed), planet.round.number + 1
        debrief.barred += [*fled, *withdrew]
        lines += [f"🏃 {bold(name)} fled, and takes no advance." for name in fled]
        for name in withdrew:
            forces.stand_down(planet, ctx.seat, name, Absence(why="withdrew", since=coming, back=coming + 1))
            lines.append(f"↩️ {bold(name)} withdrew: no advance, and misses round {coming}.")
        for name in (each for each in leaderless if each not in destroyed):
            lines.append(f"🪦 {bold(name)} lost its leader. Advances lost: {listing(army.advances.pop(name, ()))}.")
        if not self.more:
            debrief.step = "heroes"
        if lines:
            announce(planet, ctx.seat, f"{ctx.seat}: losses at {debrief.hex}", lines, ctx)
        else:
            note(f"Losses at {debrief.hex}: nothing to add", ctx)


def claim(planet: Planet, debrief: Debrief, ctx: Context) -> None:
    lines = [
        "The locals swear loyalty to those who saved them.",
        *territory.transfer(planet, debrief.hex, debrief.seat),
    ]
    announce(planet, debrief.seat, f"{debrief.seat} claims {planet.place(debrief.hex)}", lines, ctx)


def may_claim(planet: Planet, debrief: Debrief) -> bool:
    """Whether the locals won and some of the detachment lives, though it may have fled."""
    survives = any(name in forces.available(planet, debrief.seat) for name in debrief.only or ())
    return debrief.may_claim and survives and debrief.hex not in planet.owners


class Claim(Debriefing):
    kind = "army claim"
    slash = False

    take: bool

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        debrief = self.owed(planet, ctx.seat, "claim", "hex to claim")
        debrief.step, debrief.may_claim = "advance", False
        if self.take:
            claim(planet, debrief, ctx)
        else:
            announce(planet, ctx.seat, f"{ctx.seat} leaves {debrief.hex} to the locals", [], ctx)


def _loss_answers(planet: Planet, debrief: Debrief) -> list[Answer]:
    fields = ("destroyed", "fled", "withdrew", *["leaders"] * bool(_suggest_led(planet, debrief.seat, {})))
    if len(planet.pool(debrief.seat)) <= _MENU - len(
        forces.bearers(planet.armies[debrief.seat], planet.pool(debrief.seat))
    ):
        return [Answer("No losses", Losses, style="success"), Answer("Record losses", Losses, ask=fields)]
    # A form has no room for four lists of a large pool, so each fate has a form of its own.
    done = Answer("No more losses" if debrief.barred else "No losses", Losses, style="success")
    return [done, *(Answer(field.capitalize(), Losses, {"more": True}, (field,)) for field in fields)]


def prompts(planet: Planet, timer: str) -> Iterator[Prompt]:
    for seat, debrief in current(planet).items():
        if debrief.step == "defeat":
            text, left = (
                f"say how {debrief.hex} was lost, or it counts as an ordinary defeat",
                planet.armies[seat].ceasefires,
            )
            answers = [
                Answer("Ordinary defeat", Defeat, {"how": "ordinary"}, style="primary"),
                Answer("Wiped out", Defeat, {"how": "wiped out"}, style="danger"),
                *[Answer(f"Ceasefire ({left} left)", Defeat, {"how": "ceasefire"})] * bool(left),
            ]
        elif debrief.step == "losses":
            text, answers = f"record your losses at {debrief.hex}, or there are none", _loss_answers(planet, debrief)
            if debrief.wiped_out:
                text = f"record what became of each unit that you fielded at {debrief.hex}"
        elif debrief.step == "claim":
            text = f"{debrief.hex} becomes yours, unless you leave it"
            answers = [
                Answer(f"Claim {debrief.hex}", Claim, {"take": True}),
                Answer("Leave it", Claim, {"take": False}),
            ]
        else:
            continue
        yield Prompt(prompt_id(debrief), text, answers, (seat,), timer=timer)
