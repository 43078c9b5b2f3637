"""Global Points: a house economy, since the source breaks off before its own. The hero advances work as printed."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.prompt import Answer, Menu
from rules.core.ref import Filled
from rules.core.words.names import fold
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import territory
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.charts import IRON_DIPLOMAT, PEOPLES_HERO, WARRIOR_KING, per_cent
from rules.games.planetary_empires.decisions import Listing
from rules.games.planetary_empires.orders import Order, announce, d6
from rules.games.planetary_empires.pool import MOST_POINTS
from rules.games.planetary_empires.rounds import declarations
from rules.games.planetary_empires.state import Hire, Planet
from rules.lists.roster import NAME_LENGTH

MOST_HIRES = 20
_DISCOUNT = 10  # per cent, for each hero
Source = Literal["own", "PDF", "allied"]


def _from_hexes(planet: Planet, seat: str) -> Iterator[tuple[int, str]]:
    held = planet.held_by(seat)
    sabotaged = planet.round.sabotaged
    paying: Counter[tuple[str, int]] = Counter()
    for name in held:
        if name not in sabotaged:
            kind = planet.land[name] if planet.land[name] in ("city", "town") else "other"
            paying[kind, territory.pays(planet, name)] += 1
    for (kind, pay), number in sorted(paying.items()):
        yield number * pay, f"{number} × {pay} {kind}" if number > 1 else f"{pay} {kind}"
    for name in held:
        if name in sabotaged:
            yield 0, f"0 for {name} (resistance)"


def pay_income(planet: Planet, seat: str, ctx: Context, *, asked: bool) -> list[str]:
    parts = list(_from_hexes(planet, seat))
    for hero in forces.heroes_with(planet, seat, WARRIOR_KING):
        roll = d6(f"the Warrior King {planet.name_of(seat, hero)}", seat, ctx, asked=asked)
        parts.append((roll * 5, f"{roll} × 5 Warrior King"))
    if not parts:
        return []
    gp = planet.armies[seat].gp
    income = sum(amount for amount, _ in parts)
    gp.add(income, f"Income for round {planet.round.number}", ctx)
    lines = [f"{income} GP = {' + '.join(text for _, text in parts)}.", gp.now]
    # A single kind of income leaves room for the balance on a phone's line.
    return [" ".join(lines)] if len(parts) == 1 else lines


def _codices(planet: Planet, seat: str | None, filled: Filled) -> list[str]:
    advances = planet.armies[seat].advances.values() if seat else ()
    return [has[IRON_DIPLOMAT] for has in advances if has.get(IRON_DIPLOMAT)]


class HireUnit(Order):
    """Spend Global Points on a unit for this round."""

    kind = "army hire"

    name: Annotated[str, Option("The unit's name", most=NAME_LENGTH)]
    points: Annotated[int, Field(ge=1, le=MOST_POINTS), Option("Its points, which you pay for in GP")]
    source: Annotated[Source | None, Option("Your own codex (the default), PDF or allies")] = None
    codex: Annotated[
        str | None,
        Option("The allies' codex. It is 10% off if you have an Iron Diplomat for it", _codices, free=True, most=40),
    ] = None
    heroes: Annotated[
        int | None,
        Field(ge=0),
        Option("How many heroes' discounts to use; all that apply if left out", span=(0, 100 // _DISCOUNT)),
    ] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        army = planet.armies[ctx.seat]
        rate = ctx.memory.once("rate", lambda: planet.settings.gp_per_point)
        source = self.source or ("allied" if self.codex else "own")
        if len(army.hires) >= MOST_HIRES:
            ctx.forbid(f"An army hires at most {MOST_HIRES} units in a round.")
        able = ctx.memory.once("patrons", lambda: self._patrons(planet, ctx.seat, source))
        heroes = able[: self.heroes][: 100 // _DISCOUNT]
        discount = _DISCOUNT * len(heroes)
        cost = per_cent(self.points * rate, 100 - discount)
        army.gp.pay(cost, f"Hired {self.name}", ctx)
        army.hires.append(
            Hire(id=ctx.entry, name=self.name, points=self.points, source=source, cost=cost, heroes=heroes)
        )
        patrons = listing(planet.names_of(ctx.seat, heroes))
        working = f"{bold(f'{cost} GP')} = {self.points} points"
        if rate > 1:
            working += f" × {rate}"
        if heroes:
            working += f" - {discount}% for {patrons}"
        lines = [f"{working}. {army.gp.now}", f"For round {planet.round.number} only (house rule)."]
        if heroes:
            lines.append(f"At that price it fights only beside {patrons}.")
        announce(planet, ctx.seat, f"{ctx.seat} hired {self.name}", lines, ctx, declarations.to_do(ctx.seat))

    def _patrons(self, planet: Planet, seat: str, source: str) -> list[str]:
        army = planet.armies[seat]
        if source == "PDF":
            spent = [hero for hire in army.hires if hire.source == "PDF" for hero in hire.heroes]
            return [hero for hero in forces.heroes_with(planet, seat, PEOPLES_HERO) if hero not in spent]
        if source == "allied" and self.codex:
            diplomats = forces.heroes_with(planet, seat, IRON_DIPLOMAT)
            return [hero for hero in diplomats if fold(army.advances[hero][IRON_DIPLOMAT]) == fold(self.codex)]
        return []


_HIRES = (
    Answer("Hire from your codex", HireUnit, ask=("name", "points")),
    Answer("Hire PDF", HireUnit, {"source": "PDF"}, ("name", "points")),
    Answer("Hire allies", HireUnit, {"source": "allied"}, ("name", "points", "codex")),
)


def menus(planet: Planet) -> Iterator[Menu]:
    """Hiring is on offer to an army with GP, for as long as it may yet fight this round."""
    now = planet.round
    unplayed = (battle.seats for battle in planet.battles.values() if not battle.report)
    fighting = {seat for seats in unplayed for seat in seats} if now.stage == "battles" else planet.armies
    if seats := tuple(seat for seat, army in planet.armies.items() if army.gp.balance > 0 and seat in fighting):
        yield Menu("hire", "", _HIRES, seats, menu="Spend GP…", about=str(now.number), order=Listing.SPENDING + 1)
