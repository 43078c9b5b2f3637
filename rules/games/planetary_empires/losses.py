"""The units that something happened to in a battle."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import forces
from rules.games.planetary_empires.debriefs import Debriefing, current, prompt_id, took_part, unaccounted
from rules.games.planetary_empires.orders import announce, note
from rules.games.planetary_empires.state import Absence, Debrief, Planet

_MENU = 25
_FATES = {"destroyed": "Destroyed", "fled": "Fled", "withdrew": "Withdrew", "leaders": "Leader killed"}


def destroy(planet: Planet, debrief: Debrief, names: Iterable[str]) -> list[str]:
    units, lines = planet.pool(debrief.seat), []
    for name in names:
        debrief.barred.append(name)
        if name in units and not units[name].hero:
            lines.append(
                f"💀 {bold(name)}: destroyed. {forces.destroy(planet, debrief.seat, name, planet.round.number)}"
            )
        else:
            debrief.slain.append(name)
            lines.append(f"⚔️ {bold(name)} fell.")
    return lines


def _suggest_fought(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    debrief = current(planet).get(seat or "")
    return took_part(planet, debrief) if debrief else []


def _suggest_units(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return [name for name in _suggest_fought(planet, seat, filled) if name in planet.pool(seat or "")]


def _led(planet: Planet, seat: str) -> list[str]:
    """Only a unit with advances loses anything with its leader, and a hero is his own."""
    units = planet.pool(seat)
    return [name for name in planet.armies[seat].advances if not units[name].hero]


def _suggest_led(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    led = _led(planet, seat) if seat else ()
    return [name for name in _suggest_fought(planet, seat, filled) if name in led]


class Losses(Debriefing):
    """Name the units that something happened to in a battle."""

    kind = "army losses"

    destroyed: Annotated[str | None, Option("Units wholly killed, and slain heroes", _suggest_fought, many=True)] = None
    fled: Annotated[str | None, Option("Ran off the table: no advance", _suggest_units, many=True)] = None
    withdrew: Annotated[str | None, Option("Strategically: misses the next round", _suggest_units, many=True)] = None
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
        lines += [f"🏃 {bold(name)} fled: no advance." for name in fled]
        for name in withdrew:
            forces.stand_down(planet, ctx.seat, name, Absence(why="withdrew", since=coming, back=coming + 1))
            lines.append(f"↩️ {bold(name)} withdrew: out for round {coming}.")
        for name in (each for each in leaderless if each not in destroyed):
            lines.append(f"🪦 {bold(name)}: leader killed. Advances lost: {listing(army.advances.pop(name, ()))}.")
        if not self.more:
            debrief.step = "heroes"
        if lines:
            announce(planet, ctx.seat, f"{ctx.seat}: losses at {debrief.hex}", lines, ctx)
        else:
            note(f"No {'more ' * bool(debrief.barred)}losses at {debrief.hex}", ctx)


@cache
def _loss_answers(*, leaders: bool, large: bool, begun: bool, wiped_out: bool) -> list[Answer]:
    fields = ("destroyed", "fled", "withdrew", *["leaders"] * leaders)
    # An army that was wiped out has losses to name.
    done = [Answer("No more losses" if begun and large else "No losses", Losses)] * (begun or not wiped_out)
    if not large:
        return [Answer("Record losses", Losses, ask=fields, style="primary"), *done]
    # A form has no room for four lists of a large pool, so each fate has a form of its own.
    return [*(Answer(_FATES[field], Losses, {"more": True}, (field,)) for field in fields), *done]


def _any_led(planet: Planet, debrief: Debrief) -> bool:
    led = _led(planet, debrief.seat)
    return bool(led) and any(name in led for name in unaccounted(planet, debrief))


def prompts(planet: Planet, timer: str) -> Iterator[Prompt]:
    for seat, debrief in current(planet).items():
        if debrief.step == "losses":
            at, wiped_out = debrief.hex, debrief.wiped_out
            text = f"record every unit fielded at {at}" if wiped_out else f"record losses at {at} (default: none)"
            large = len(debrief.only or planet.pool(seat)) + (planet.armies[seat].revered == "taken") > _MENU
            answers = _loss_answers(
                leaders=_any_led(planet, debrief), large=large, begun=bool(debrief.barred), wiped_out=wiped_out
            )
            yield Prompt(prompt_id(debrief), text, answers, (seat,), timer=timer)
