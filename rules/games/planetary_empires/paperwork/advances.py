"""The one advance that each battle earns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Self

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import Implied, answer
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice, Filled
from rules.core.words.names import find, match
from rules.core.words.text import bold, listing, shorten
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.charts import (
    ASSETS,
    IRON_DIPLOMAT,
    REVERED_HERO,
    TACTICAL_GENIUS,
    TRUSTED_ALLY,
)
from rules.games.planetary_empires.decisions import Listing, OfUnit, PaperworkReply
from rules.games.planetary_empires.orders import announce, note
from rules.games.planetary_empires.paperwork.debriefs import Step, in_hand, unaccounted
from rules.games.planetary_empires.pool import Unit
from rules.games.planetary_empires.roll_tables import Table
from rules.games.planetary_empires.state import Army, Debrief, Planet

_TAKERS = {"hero": "heroes", "vehicle": "vehicles"}
DETAILS = {IRON_DIPLOMAT: "codex", TACTICAL_GENIUS: "strategic asset"}


def why_not(army: Army, unit: Unit, advance: str) -> str | None:
    has = army.advances.get(unit.id, {})
    if advance in has:
        return "a duplicate"
    if advance == REVERED_HERO:
        if army.revered != "never":
            return "taken once an army"
        return None if len(has) == 2 else "for a hero with two advances"
    if len(has) >= 2:
        return "a third advance"
    return "for an Iron Diplomat" if advance == TRUSTED_ALLY and IRON_DIPLOMAT not in has else None


def legal(army: Army, unit: Unit, table: Table) -> list[str]:
    if table.takers not in ("any", *unit.flags):
        return []
    return [advance for advance in dict.fromkeys(table.results) if not why_not(army, unit, advance)]


def _categories(planet: Planet, seat: str, unit: Unit) -> list[str]:
    return [name for name, table in planet.roll_tables.advances.items() if legal(planet.armies[seat], unit, table)]


def eligible(planet: Planet, debrief: Debrief) -> list[Unit]:
    army = planet.armies[debrief.seat]
    units = planet.pool(debrief.seat)
    survivors = [units[id_] for id_ in unaccounted(planet, debrief) if id_ in units and id_ not in army.shaken]
    if debrief.wiped_out:
        survivors = [unit for unit in survivors if unit.id in debrief.escaped]
    tables = planet.roll_tables.advances.values()
    return [unit for unit in survivors if any(legal(army, unit, table) for table in tables)]


def _grant(planet: Planet, step: Step, unit: Unit, table: Table, advance: str, lines: list[str], ctx: Context) -> None:
    army = planet.armies[step.seat]
    army.advances.setdefault(unit.id, {})[advance] = ""
    if advance == REVERED_HERO:
        army.revered = "taken"
    ctx.close(*Advance.open_in(planet, about=step.about))
    announce(planet, step.seat, f"{step.seat}: {unit.name} gained {advance}", lines + table.effect(advance), ctx)


class Survivor(forces.UnitRef):
    @classmethod
    def on_offer(cls, planet: Planet, seat: str) -> dict[str, str]:
        debrief = in_hand(planet, seat)
        has = planet.armies[seat].advances
        return {
            unit.id: f"{unit.name} ({listing(has[unit.id])})" if unit.id in has else unit.name
            for unit in (eligible(planet, debrief) if debrief else ())
        }


def _suggest_categories(planet: Planet, seat: str | None, filled: Filled) -> list[Choice]:
    """The tables that the unit named, or else some survivor, could roll on."""
    tables = planet.roll_tables.advances
    if debrief := in_hand(planet, seat):
        army = planet.armies[debrief.seat]
        able = eligible(planet, debrief)
        meant = [unit for unit in able if find(str(filled.get("unit")), [unit.name])] or able
        tables = {name: table for name, table in tables.items() if any(legal(army, unit, table) for unit in meant)}
    return [Choice(name, shorten(f"{name}: {', '.join(table.results)}", 100)) for name, table in tables.items()]


class Advance(Step):
    kind = "planet advance"
    task = "advance a unit"
    subject = "advance to take"
    order = Listing.PAPERWORK + 5

    def applies(self, planet: Planet) -> bool:
        return bool(eligible(planet, self.debrief(planet)))

    def question(self, planet: Planet) -> str:
        return f"advance a survivor of {self.debrief(planet).hex} (default: none)"

    # It stays open behind a free pick, so that another unit can advance if that one is lost before the pick is made.
    @answer(
        "Advance a unit",
        style="primary",
        kind="army advance",
        slash=True,
        closes=False,
        rolls=True,
        dice_help="The D6 that you threw, such as 4",
    )
    def roll(
        self,
        planet: Planet,
        ctx: Context,
        unit: Annotated[Survivor, Option("A unit that fought, and neither fell nor ran")],
        category: Annotated[str, Option("The table to roll on", _suggest_categories)],
    ) -> None:
        """Roll an advance for one unit that survived a battle."""
        army = planet.armies[self.seat]
        survivor = planet.pool(self.seat)[unit.resolve(planet, ctx)]
        self._check_eligible(planet, survivor)
        name = match(category, planet.roll_tables.advances, "table of advances")
        table = planet.roll_tables.advances[name]
        if not (choices := legal(army, survivor, table)):
            suits = table.takers in ("any", *survivor.flags)
            why = "It has nothing more for that unit" if suits else f"It is for {_TAKERS[table.takers]}"
            others = listing(_categories(planet, self.seat, survivor), "or")
            raise Refused(f"{survivor.name} can't roll on {name}. {why}. Choose {others}.")
        (roll,) = ctx.dice.roll("the advance", self.seat)
        advance = table.results[roll - 1]
        rolled = f"🎲 {name} {roll}: {bold(advance)}"
        if advance in choices:
            _grant(planet, self, survivor, table, advance, [f"{rolled}."], ctx)
            return
        lines = [f"{rolled} is {why_not(army, survivor, advance)}."]
        if len(choices) == 1:
            _grant(planet, self, survivor, table, choices[0], [*lines, "That leaves one to pick."], ctx)
        else:
            self.put_ahead(FreePick(about=self.about, unit=survivor.id, category=name), planet, ctx)
            announce(planet, self.seat, f"{self.seat}: a free pick for {survivor.name}", lines, ctx)

    @answer("No advance", kind="army no-advance")
    def decline(self, planet: Planet, ctx: Context) -> None:
        note(f"No advance for {self.debrief(planet).hex}", ctx)

    def _check_eligible(self, planet: Planet, unit: Unit) -> None:
        able = eligible(planet, self.debrief(planet))
        if unit in able:
            return
        if _categories(planet, self.seat, unit):
            rule = "An advance goes to a unit that fought, and did not fall, flee or withdraw."
        else:
            rule = "A unit has two advances at most; only an army's one Revered Hero has a third."
        raise Refused(f"{unit.name} can't advance. {rule} Choose from {listing((each.name for each in able), 'or')}.")


class FreePick(OfUnit, Step):
    """After a duplicate or illegal roll."""

    kind = "planet free pick"
    text = "pick an advance (default: the first)"
    task = "pick the advance"
    subject = "advance to pick"
    order = Advance.order

    category: str

    def choices(self, planet: Planet) -> list[str]:
        """None are left if the GM has since replaced the table, and then the army rolls again."""
        table = planet.roll_tables.advances.get(self.category)
        return legal(planet.armies[self.seat], planet.pool(self.seat)[self.unit], table) if table else []

    def _take(self, planet: Planet, advance: str, lines: list[str], ctx: Context) -> None:
        table = planet.roll_tables.advances[self.category]
        _grant(planet, self, planet.pool(self.seat)[self.unit], table, advance, lines, ctx)

    def applies(self, planet: Planet) -> bool:
        return self.unit in unaccounted(planet, self.debrief(planet)) and bool(self.choices(planet))

    def buttons(self, planet: Planet) -> list[Answer]:
        return [self.button(FreePick.pick, advance, {"advance": advance}) for advance in self.choices(planet)]

    def prompts(self, planet: Planet) -> Iterator[Prompt]:
        for prompt in super().prompts(planet):
            yield replace(prompt, menu=f"Pick an advance for {self.unit_name(planet)}…")

    @answer(kind="army pick")
    def pick(self, planet: Planet, ctx: Context, advance: str) -> None:
        picked = match(advance, self.choices(planet), "legal advance")
        self._take(planet, picked, [], ctx)

    def lapse(self, planet: Planet, ctx: Context) -> None:
        lines = ["The pick lapsed to the first legal advance."]
        self._take(planet, self.choices(planet)[0], lines, ctx)


_CHOICE = Option("The codex, or the strategic asset. It can't be changed later", label="Name", most=40)


class Detail(OfUnit, Implied[Planet]):
    """An Iron Diplomat with no codex, or a Tactical Genius with no asset."""

    kind = "planet detail"
    order = Listing.PAPERWORK + 6
    replies = PaperworkReply

    advance: str

    @classmethod
    def arising(cls, planet: Planet) -> Iterator[Self]:
        for seat, army in planet.armies.items():
            for unit, has in army.advances.items():
                for advance, detail in has.items():
                    if advance in DETAILS and not detail:
                        yield cls(about=f"{unit} {advance}", seats=[seat], unit=unit, advance=advance)

    def question(self, planet: Planet) -> str:
        return f"choose the {DETAILS[self.advance]} for {self.unit_name(planet)}"

    def buttons(self, planet: Planet) -> list[Answer]:
        if self.advance == IRON_DIPLOMAT:
            return [self.button(Detail.specify, "Name the codex", style="primary")]
        assets = [self.button(Detail.specify, asset, {"choice": asset}) for asset in ASSETS]
        return [*assets, self.button(Detail.specify, "One from my codex")]

    def prompts(self, planet: Planet) -> Iterator[Prompt]:
        yield self.prompt(planet, menu="Choose an asset…" if self.advance == TACTICAL_GENIUS else "")

    @classmethod
    def not_owed(cls, planet: Planet, seat: str | None) -> str:
        return "That choice is made once, and has been."

    @answer(kind="army specify")
    def specify(self, planet: Planet, ctx: Context, choice: Annotated[str, _CHOICE]) -> None:
        planet.armies[self.seat].advances[self.unit][self.advance] = choice
        lines = [f"{self.advance}'s {DETAILS[self.advance]}: {bold(choice)}."]
        announce(planet, self.seat, f"{self.seat}: {self.unit_name(planet)}", lines, ctx)
