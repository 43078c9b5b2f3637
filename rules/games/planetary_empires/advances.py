"""The one advance that each battle earns."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice
from rules.core.words.names import find, match
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import debriefs
from rules.games.planetary_empires.charts import (
    ADVANCES,
    ASSETS,
    EFFECTS,
    IRON_DIPLOMAT,
    REVERED_HERO,
    TACTICAL_GENIUS,
    TRUSTED_ALLY,
)
from rules.games.planetary_empires.orders import Order, announce, note
from rules.games.planetary_empires.pool import Unit
from rules.games.planetary_empires.state import Army, Debrief, Planet

DETAILS = {IRON_DIPLOMAT: "codex", TACTICAL_GENIUS: "strategic asset"}
_TABLES = {table: Choice(table, f"{table}: {', '.join(row)}") for table, row in ADVANCES.items()}


def why_not(army: Army, unit: Unit, advance: str) -> str | None:
    has = army.advances.get(unit.name, {})
    if advance in has:
        return "a duplicate"
    if advance == REVERED_HERO:
        return "taken once an army" if army.revered != "never" else "for a hero with two advances" * (len(has) != 2)
    if len(has) >= 2:
        return "a third advance"
    return "for an Iron Diplomat" if advance == TRUSTED_ALLY and IRON_DIPLOMAT not in has else None


def legal(army: Army, unit: Unit, category: str) -> list[str]:
    if (category == "Hero" and not unit.hero) or (category == "Vehicle Crew" and not unit.vehicle):
        return []
    return [advance for advance in ADVANCES[category] if not why_not(army, unit, advance)]


def _categories(army: Army, unit: Unit) -> list[str]:
    return [category for category in ADVANCES if legal(army, unit, category)]


def candidates(planet: Planet, debrief: Debrief) -> Iterator[str]:
    army, units = planet.armies[debrief.seat], planet.pool(debrief.seat)
    for name in debriefs.unaccounted(planet, debrief) if debrief.may_advance else ():
        survived = name in units and name not in army.shaken and (not debrief.wiped_out or name in debrief.escaped)
        if survived and (len(army.advances.get(name, ())) < 2 or legal(army, units[name], "Hero")):
            yield name


def eligible(planet: Planet, debrief: Debrief) -> list[str]:
    return list(candidates(planet, debrief))


def picks(planet: Planet, debrief: Debrief) -> list[str]:
    """The choices of a free pick; none if the unit has been lost since it rolled."""
    if debrief.pick is None or debrief.pick[0] not in debriefs.took_part(planet, debrief):
        return []
    return legal(planet.armies[debrief.seat], planet.pool(debrief.seat)[debrief.pick[0]], debrief.pick[1])


def grant(planet: Planet, debrief: Debrief, unit: str, advance: str, lines: list[str], ctx: Context) -> None:
    army = planet.armies[debrief.seat]
    army.advances.setdefault(unit, {})[advance] = ""
    if advance == REVERED_HERO:
        army.revered = "taken"
    planet.debriefs.remove(debrief)
    effect = [EFFECTS[advance]] if advance in EFFECTS else []
    announce(planet, debrief.seat, f"{debrief.seat}: {unit} gained {advance}", lines + effect, ctx)


def _suggest_units(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    if (debrief := debriefs.current(planet).get(seat or "")) is None:
        return []
    has = planet.armies[debrief.seat].advances
    return [Choice(n, f"{n} ({listing(has[n])})" if n in has else n) for n in eligible(planet, debrief)]


def _suggest_categories(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    """The tables that the unit named, or else some survivor, could roll on."""
    if (debrief := debriefs.current(planet).get(seat or "")) is None:
        return list(_TABLES.values())
    army, units, able = planet.armies[debrief.seat], planet.pool(debrief.seat), eligible(planet, debrief)
    able = [named] if (named := find(str(filled.get("unit")), able)) else able
    return [choice for table, choice in _TABLES.items() if any(legal(army, units[name], table) for name in able)]


class Advance(debriefs.Debriefing):
    """Roll an advance for one unit that survived a battle."""

    kind = "army advance"
    rolls = True
    dice_help = "The D6 that you threw, such as 4"

    unit: Annotated[str, Option("A unit that fought, and neither fell nor ran", _suggest_units)]
    category: Annotated[str, Option("The table to roll on", _suggest_categories)]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        debrief, army = self.owed(planet, ctx.seat, "advance", "advance to take"), planet.armies[ctx.seat]
        able, units = eligible(planet, debrief), planet.pool(ctx.seat)
        unit = units[match(self.unit, units, "unit of yours", offer=able)]
        if unit.name not in able:
            rule = "An advance goes to a unit that fought, and did not fall, flee or withdraw."
            if not _categories(army, unit):
                rule = "A unit has two advances at most; only an army's one Revered Hero has a third."
            raise Refused(f"{unit.name} can't advance. {rule} Choose from {listing(able, 'or')}.")
        self.category = match(self.category, ADVANCES, "table of advances")
        if not (choices := legal(army, unit, self.category)):
            raise Refused(
                f"{unit.name} can't roll on {self.category}. Vehicle Crew is for vehicles, Hero is for heroes, and "
                f"only Revered Hero can be a third advance. Choose {listing(_categories(army, unit), 'or')}."
            )
        (roll,) = ctx.dice.roll("the advance", ctx.seat)
        advance = ADVANCES[self.category][roll - 1]
        rolled = f"🎲 {self.category} {roll}: {bold(advance)}"
        if advance in choices:
            grant(planet, debrief, unit.name, advance, [f"{rolled}."], ctx)
            return
        lines = [f"{rolled} is {why_not(army, unit, advance)}."]
        if len(choices) == 1:
            grant(planet, debrief, unit.name, choices[0], [*lines, "That leaves one to pick."], ctx)
        else:
            debrief.step, debrief.pick = "pick", (unit.name, self.category)
            announce(planet, ctx.seat, f"{ctx.seat}: a free pick for {unit.name}", lines, ctx)


class Pick(debriefs.Debriefing):
    kind = "army pick"
    slash = False

    advance: str

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        debrief = self.owed(planet, ctx.seat, "pick", "advance to pick")
        assert debrief.pick is not None
        advance = match(self.advance, picks(planet, debrief), "legal advance")
        grant(planet, debrief, debrief.pick[0], advance, [], ctx)


class NoAdvance(debriefs.Debriefing):
    kind = "army no-advance"
    slash = False

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        debrief = self.owed(planet, ctx.seat, "advance", "advance to take")
        planet.debriefs.remove(debrief)
        note(f"No advance for {debrief.hex}", ctx)


class Specify(Order):
    kind = "army specify"
    slash = False

    unit: str
    advance: str
    choice: Annotated[str, Option("It can't be changed later", label="Name", most=40)]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        has = planet.armies[ctx.seat].advances.get(self.unit, {})
        if self.advance not in DETAILS or has.get(self.advance) != "":
            raise Refused("That choice is made once, and has been.")
        has[self.advance] = self.choice
        lines = [f"{self.advance}'s {DETAILS[self.advance]}: {bold(self.choice)}."]
        announce(planet, ctx.seat, f"{ctx.seat}: {self.unit}", lines, ctx)


_ADVANCE = (
    Answer("Advance a unit", Advance, ask=("unit", "category"), style="primary"),
    Answer("No advance", NoAdvance),
)


def _detail_prompt(seat: str, unit: str, advance: str) -> Prompt:
    this, what, menu = {"unit": unit, "advance": advance}, DETAILS[advance], ""
    answers = [Answer("Name the codex", Specify, this, ("choice",), "primary")]
    if advance == TACTICAL_GENIUS:
        answers, menu = [Answer(asset, Specify, {**this, "choice": asset}) for asset in ASSETS], "Choose an asset…"
        answers.append(Answer("One from my codex", Specify, this, ("choice",)))
    return Prompt(f"detail-{seat}-{unit}-{advance}", f"choose the {what} for {unit}", answers, (seat,), menu=menu)


def prompts(planet: Planet, timer: str) -> Iterator[Prompt]:
    for seat, debrief in debriefs.current(planet).items():
        id_ = debriefs.prompt_id(debrief)
        if debrief.step == "advance":
            yield Prompt(id_, f"advance a survivor of {debrief.hex} (default: none)", _ADVANCE, (seat,), timer=timer)
        elif debrief.pick:
            answers = [Answer(advance, Pick, {"advance": advance}) for advance in picks(planet, debrief)]
            menu = f"Pick an advance for {debrief.pick[0]}…"
            yield Prompt(id_, "pick an advance (default: the first)", answers, (seat,), timer=timer, menu=menu)
    for seat, army in planet.armies.items():
        for unit, has in army.advances.items():
            for advance, detail in has.items():
                if advance in DETAILS and not detail:
                    yield _detail_prompt(seat, unit, advance)
