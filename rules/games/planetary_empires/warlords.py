"""An army's one warlord, whose trait is rolled once, with one re-roll, and lasts until he dies."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, Any, Literal

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice
from rules.core.words.names import match
from rules.core.words.text import bold, command, listing
from rules.games.planetary_empires import forces
from rules.games.planetary_empires.charts import TRAITS
from rules.games.planetary_empires.orders import announce, note
from rules.games.planetary_empires.state import Planet


def _suggest_heroes(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    return forces.offer(unit for unit in planet.pool(seat or "").values() if unit.hero)


def _reroll_id(seat: str, trait: str) -> str:
    return f"reroll-{seat}-{trait}"


class RollWarlord(Action[Planet]):
    """Name your warlord and roll his trait, or use your one re-roll."""

    kind = "army warlord"
    phases = ("lobby", "live")
    rolls = True
    dice_help = "The D6 that you threw, such as 4"

    unit: Annotated[str | None, Option("The hero who leads your army", _suggest_heroes, label="Warlord")] = None
    table: Annotated[Literal["Command", "Personal", "Strategic"] | None, Option("The table of traits to roll on")] = (
        None
    )

    def apply(self, planet: Planet, ctx: Context) -> None:
        warlord = planet.armies[ctx.seat].warlord
        before, warlord.unit = warlord.unit, self._hero(planet, ctx.seat)
        self.unit = warlord.unit  # for a replay
        if warlord.trait and warlord.unit != before:
            # The trait goes with the title, so that naming another hero is no way to roll again.
            lines = [f"The trait already rolled stays: {bold(warlord.trait)}."]
        elif warlord.trait and not warlord.may_reroll:
            raise Refused(f"{warlord.unit} keeps {warlord.trait} for life: there is one re-roll, before any battle.")
        elif self.table is None:
            doing = f"To re-roll {warlord.trait}, choose" if warlord.trait else "Choose"
            raise Refused(f"{doing} a table: {listing(TRAITS, 'or')}.")
        else:
            (roll,) = ctx.dice.roll("the warlord trait", ctx.seat)
            old, warlord.trait, warlord.may_reroll = warlord.trait, TRAITS[self.table][roll - 1], not warlord.trait
            lines = [f"🎲 {self.table} {roll}: {bold(warlord.trait)}" + (f", in place of {old}." if old else ".")]
        # This is an army's last step in the lobby, whose own card has scrolled away by now.
        ask = [_reroll_id(ctx.seat, warlord.trait), *("start", "join") * (planet.phase == "lobby")]
        announce(planet, ctx.seat, f"{warlord.unit} leads {ctx.seat}", lines, ctx, ask)

    def _hero(self, planet: Planet, seat: str) -> str:
        army, units = planet.armies[seat], planet.pool(seat)
        heroes = [name for name, unit in units.items() if unit.hero]
        if not heroes:
            raise Refused(f"A warlord is a hero, and your pool has none. {command('army edit')} marks a unit as one.")
        if self.unit is None and not army.warlord.unit and len(heroes) > 1:
            raise Refused(f"Say which hero is your warlord: {listing(heroes, 'or')}.")
        name = match(self.unit or army.warlord.unit or heroes[0], units, "hero of yours", offer=heroes)
        if name not in heroes:
            raise Refused(f"{name} is not a hero. Choose from {listing(heroes, 'or')}.")
        if army.warlord.trait and army.warlord.unit not in ("", name) and not army.mustering:
            raise Refused(f"You have one warlord at a time, and {army.warlord.unit} leads until he dies.")
        return name


class KeepTrait(Action[Planet]):
    kind = "army keep-trait"
    slash = False
    phases = ("lobby", "live")

    def apply(self, planet: Planet, ctx: Context) -> None:
        warlord = planet.armies[ctx.seat].warlord
        if not warlord.trait:
            raise Refused("There is no trait to keep.")
        warlord.may_reroll = False
        note(f"{warlord.unit} keeps {warlord.trait}", ctx)


@cache
def _second_chance(trait: str) -> list[Answer]:
    table = next(table for table, traits in TRAITS.items() if trait in traits)
    return [Answer("Keep", KeepTrait, style="success"), Answer("Re-roll", RollWarlord, {"table": table})]


def prompts(planet: Planet) -> Iterator[Prompt]:
    for seat, army in planet.armies.items():
        warlord = army.warlord
        if warlord.trait and warlord.unit:
            if warlord.may_reroll:
                text, answers = f"keep {warlord.trait}, or re-roll it once", _second_chance(warlord.trait)
                yield Prompt(_reroll_id(seat, warlord.trait), text, answers, (seat,), optional=True)
        elif hero := next((name for name, unit in planet.pool(seat).items() if unit.hero), None):
            ask, start = ("unit",) if warlord.trait else ("unit", "table"), {"unit": warlord.unit or hero}
            answer = Answer("Choose a warlord", RollWarlord, start, ask, "primary", rolls=not warlord.trait)
            yield Prompt(f"warlord-{seat}", "choose a warlord", [answer], (seat,))
