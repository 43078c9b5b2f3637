"""An army's paperwork after a battle, one battle at a time: its steps, how it was lost, and a rival's claim."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import command, count
from rules.games.planetary_empires import forces, territory
from rules.games.planetary_empires.orders import Order, announce, note
from rules.games.planetary_empires.state import Cession, Debrief, Planet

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


def unaccounted(planet: Planet, debrief: Debrief) -> Iterator[str]:
    """The units that may have fought and are still to be accounted for. Lazy, since every move asks if any are."""
    away, only, barred = forces.missing(planet, debrief.seat, debrief.hex), debrief.only, debrief.barred

    def fought(name: str) -> bool:
        return name not in away and (only is None or name in only)

    yield from (name for name in planet.pool(debrief.seat) if fought(name) and name not in barred)
    army = planet.armies[debrief.seat]
    bearers = forces.bearers(army, list(filter(fought, army.advances)))
    yield from (name for name in bearers if name not in away and name not in barred)


def took_part(planet: Planet, debrief: Debrief) -> list[str]:
    return list(unaccounted(planet, debrief))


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
            lines = [f"Now {count(army.ceasefires, 'ceasefire')} left."]
            announce(planet, ctx.seat, f"{ctx.seat} called a ceasefire at {debrief.hex}", lines, ctx)
        else:
            debrief.wiped_out, holder = True, debrief.holder or ctx.seat
            if holder in planet.armies:
                planet.cessions.append(Cession(id=debrief.id, seat=holder, near=debrief.hex, to=debrief.cedes_to))
            lines = [f"That costs {holder} a hex next to it, and no unit advances."]
            announce(planet, ctx.seat, f"{ctx.seat}: wiped out at {debrief.hex}", lines, ctx)


def claim(planet: Planet, debrief: Debrief, ctx: Context) -> None:
    lines = [
        "The locals swear loyalty to those who saved them.",
        *territory.transfer(planet, debrief.hex, debrief.seat),
    ]
    announce(planet, debrief.seat, f"{debrief.seat} claimed {debrief.hex}", lines, ctx)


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
            announce(planet, ctx.seat, f"{ctx.seat} left {debrief.hex} to the locals", [], ctx)


@cache
def _defeat_answers(ceasefires: int) -> list[Answer]:
    return [
        Answer("Ordinary defeat", Defeat, {"how": "ordinary"}, style="primary"),
        *[Answer(f"Ceasefire ({ceasefires} left)", Defeat, {"how": "ceasefire"})] * bool(ceasefires),
        Answer("Wiped out", Defeat, {"how": "wiped out"}, style="danger"),
    ]


def prompts(planet: Planet, timer: str) -> Iterator[Prompt]:
    for seat, debrief in current(planet).items():
        army, at = planet.armies[seat], debrief.hex
        if debrief.step == "defeat":
            text, answers = f"say how {at} was lost (default: ordinary)", _defeat_answers(army.ceasefires)
        elif debrief.step == "claim":
            text = f"claim {at} (the default), or leave it"
            answers = [
                Answer(f"Claim {at}", Claim, {"take": True}, style="primary"),
                Answer("Leave it", Claim, {"take": False}),
            ]
        else:
            continue
        yield Prompt(prompt_id(debrief), text, answers, (seat,), timer=timer)
