"""Global Points: a house economy, since the source breaks off before its own. The hero advances work as printed."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.words.names import fold
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import atlas, forces
from rules.games.planetary_empires.charts import IRON_DIPLOMAT, PEOPLES_HERO, WARRIOR_KING, per_cent
from rules.games.planetary_empires.orders import Order, announce, d6
from rules.games.planetary_empires.pool import MOST_POINTS, NAME_LENGTH
from rules.games.planetary_empires.state import Hire, Planet

MOST_HIRES = 20


def pay_income(planet: Planet, seat: str, ctx: Context, *, asked: bool) -> list[str]:
    held, sabotaged = planet.held_by(seat), planet.round.sabotaged
    kinds = Counter(
        (planet.land[name] if planet.land[name] in ("city", "town") else "other", atlas.pays(planet, name))
        for name in held
        if name not in sabotaged
    )
    parts = [
        (number * pay, f"{number} × " * (number > 1) + f"{pay} {kind}") for (kind, pay), number in sorted(kinds.items())
    ]
    parts += [(0, f"0 for {name} (resistance)") for name in held if name in sabotaged]
    for hero in forces.heroes_with(planet, seat, WARRIOR_KING):
        roll = d6(f"the Warrior King {hero}", seat, ctx, asked=asked)
        parts.append((roll * 5, f"{roll} × 5 Warrior King"))
    if not parts:
        return []
    army, income = planet.armies[seat], sum(amount for amount, _ in parts)
    army.gp += income
    lines = [f"{income} GP = {' + '.join(text for _, text in parts)}.", f"Now {bold(f'{army.gp} GP')}."]
    # A single kind of income leaves room for the balance on a phone's line.
    return [" ".join(lines)] if len(parts) == 1 else lines


def _codices(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    advances = planet.armies[seat].advances.values() if seat else ()
    return [has[IRON_DIPLOMAT] for has in advances if has.get(IRON_DIPLOMAT)]


class HireUnit(Order):
    """Spend Global Points on a unit for this round."""

    kind = "army hire"

    name: Annotated[str, Option("The unit's name", most=NAME_LENGTH)]
    points: Annotated[int, Field(ge=1, le=MOST_POINTS), Option("Its points, which you pay for in GP")]
    source: Annotated[Literal["own", "PDF", "allied"] | None, Option("Your own codex (the default), PDF or allies")] = (
        None
    )
    codex: Annotated[str | None, Option("For allies: their codex", _codices, free=True, most=40)] = None
    heroes: Annotated[
        int | None, Field(ge=0), Option("How many heroes' discounts to use; all that apply if left out")
    ] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        army, rate = planet.armies[ctx.seat], planet.settings.gp_per_point
        source = self.source or ("allied" if self.codex else "own")
        if len(army.hires) >= MOST_HIRES:
            raise Refused(f"An army hires at most {MOST_HIRES} units in a round.")
        heroes = self._patrons(planet, ctx.seat, source)[: self.heroes][:10]
        cost = per_cent(self.points * rate, 100 - 10 * len(heroes))
        working = f"{bold(f'{cost} GP')} = {self.points} points" + f" × {rate}" * (rate > 1)
        working += f" - {10 * len(heroes)}% for {listing(heroes)}" * bool(heroes)
        if cost > army.gp:
            raise Refused(f"That costs {cost} GP, and you have {army.gp}.")
        army.gp -= cost
        army.hires.append(Hire(name=self.name, points=self.points, source=source, cost=cost, heroes=heroes))
        lines = [
            f"{working}. Now {bold(f'{army.gp} GP')}.",
            f"For round {planet.round.number} only (house rule).",
        ]
        lines += [f"At that price it fights only beside {listing(heroes)}."] * bool(heroes)
        announce(planet, ctx.seat, f"{ctx.seat} hired {self.name}", lines, ctx)

    def _patrons(self, planet: Planet, seat: str, source: str) -> list[str]:
        army = planet.armies[seat]
        if source == "PDF":
            spent = [hero for hire in army.hires if hire.source == "PDF" for hero in hire.heroes]
            return [hero for hero in forces.heroes_with(planet, seat, PEOPLES_HERO) if hero not in spent]
        diplomats = forces.heroes_with(planet, seat, IRON_DIPLOMAT) if source == "allied" and self.codex else []
        return [hero for hero in diplomats if fold(army.advances[hero][IRON_DIPLOMAT]) == fold(self.codex or "")]


_HIRES = (
    Answer("Hire from your codex", HireUnit, ask=("name", "points")),
    Answer("Hire PDF", HireUnit, {"source": "PDF"}, ("name", "points")),
    Answer("Hire allies", HireUnit, {"source": "allied"}, ("name", "points", "codex")),
)


def prompts(planet: Planet) -> Iterator[Prompt]:
    """Hiring is on offer to an army with GP, for as long as it may yet fight this round."""
    unplayed = (battle.seats for battle in planet.battles.values() if not battle.report)
    fighting = {seat for seats in unplayed for seat in seats} if planet.round.stage == "battles" else planet.armies
    if seats := tuple(seat for seat, army in planet.armies.items() if army.gp and seat in fighting):
        yield Prompt(f"hire-{planet.round.number}", "", _HIRES, seats, optional=True, menu="Spend GP…")
