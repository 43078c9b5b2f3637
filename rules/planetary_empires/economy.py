"""Global Points: a house economy, since the source breaks off before its own. The hero advances work as printed."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from rules.core.actions import Choice, Option, seat_names
from rules.core.calendar import DEADLINE
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.names import find, fold
from rules.core.prompts import Answer, Prompt
from rules.core.text import bold, listing
from rules.planetary_empires import atlas, forces, hexes, muster
from rules.planetary_empires.charts import IRON_DIPLOMAT, PEOPLES_HERO, TRUSTED_ALLY, WARRIOR_KING, per_cent
from rules.planetary_empires.orders import BattleOrder, Order, announce, d6
from rules.planetary_empires.pool import MOST_POINTS, NAME_LENGTH
from rules.planetary_empires.state import Fight, Hire, Loan, Planet

MOST_HIRES = 20


def pay_income(planet: Planet, seat: str, ctx: Context, *, asked: bool) -> str | None:
    held, sabotaged = planet.held_by(seat), planet.round.sabotaged
    kinds = Counter(
        (planet.land[name] if planet.land[name] in ("city", "town") else "other", atlas.pays(planet, name))
        for name in held
        if name not in sabotaged
    )
    parts = [(number * pay, f"{number} × {pay} {kind}") for (kind, pay), number in sorted(kinds.items())]
    parts += [(0, f"0 for {name} (resistance)") for name in held if name in sabotaged]
    for hero in forces.heroes_with(planet, seat, WARRIOR_KING):
        roll = d6(f"the Warrior King {hero}", seat, ctx, asked=asked)
        parts.append((roll * 5, f"🎲 {roll} × 5 Warrior King"))
    if not parts:
        return None
    army, income = planet.armies[seat], sum(amount for amount, _ in parts)
    army.gp += income
    return f"{atlas.flag(planet, seat)}: {income} GP = {' + '.join(text for _, text in parts)}. Now {bold(army.gp)}."


def _spend(planet: Planet, seat: str, cost: int, working: str) -> None:
    army = planet.armies[seat]
    if cost > army.gp:
        raise Refused(f"That costs {working}, and {seat} has {army.gp} GP. Hexes pay at the end of each round.")
    army.gp -= cost


def _codices(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    advances = planet.armies[seat].advances.values() if seat else ()
    return [has[IRON_DIPLOMAT] for has in advances if has.get(IRON_DIPLOMAT)]


class HireUnit(Order):
    """Spend Global Points on a unit for this round."""

    kind = "army hire"

    name: Annotated[str, Option("The unit's name", most=NAME_LENGTH)]
    points: Annotated[int, Field(ge=1, le=MOST_POINTS), Option("Its points")]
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
        working = f"{cost} GP = {self.points} points" + f" × {rate}" * (rate > 1)
        working += f" - {10 * len(heroes)}% for {listing(heroes)}" * bool(heroes)
        _spend(planet, ctx.seat, cost, working)
        army.hires.append(Hire(name=self.name, points=self.points, source=source, cost=cost, heroes=heroes))
        lines = [
            f"{working}. {bold(army.gp)} GP left.",
            f"It serves until round {planet.round.number} ends (house rule).",
        ]
        lines += [f"At that price it fights only beside {listing(heroes)}."] * bool(heroes)
        announce(planet, ctx.seat, f"{ctx.seat} hires {self.name}", lines, ctx)

    def _patrons(self, planet: Planet, seat: str, source: str) -> list[str]:
        army = planet.armies[seat]
        if source == "PDF":
            spent = [hero for hire in army.hires if hire.source == "PDF" for hero in hire.heroes]
            return [hero for hero in forces.heroes_with(planet, seat, PEOPLES_HERO) if hero not in spent]
        diplomats = forces.heroes_with(planet, seat, IRON_DIPLOMAT) if source == "allied" and self.codex else []
        return [hero for hero in diplomats if fold(army.advances[hero][IRON_DIPLOMAT]) == fold(self.codex or "")]


def _own_fights(planet: Planet, seat: str | None) -> dict[str, Fight]:
    unplayed = (fight for id_, fight in planet.fights.items() if not planet.battles[id_].report)
    return {fight.hex: fight for fight in unplayed if seat in (fight.attacker, fight.defending)}


def _suggest_loans(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    owner = find(str(filled.get("player")), planet.armies)
    return forces.offer(forces.available(planet, owner).values()) if owner else []


class Borrow(BattleOrder):
    """With a Trusted Ally, ask for another player's unit for one battle."""

    kind = "army borrow"

    player: Annotated[str, Option("Whose unit", seat_names)]
    unit: Annotated[str, Option("The unit, which costs half its points in GP", _suggest_loans)]
    hex: Annotated[str | None, Option("Which battle, if you have two", lambda p, seat, _: _own_fights(p, seat))] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        own, owner = _own_fights(planet, ctx.seat), planet.seat_named(self.player)
        fight = own.get(hexes.read(self.hex) or "") if self.hex else next(iter(own.values()), None)
        if fight is None or (len(own) > 1 and not self.hex):
            raise Refused(f"A loan is for one battle. Name the hex of one that you have yet to play: {listing(own)}.")
        self.pin(next(id_ for id_, each in planet.fights.items() if each is fight))
        used = [loan.hero for loan in fight.loans if loan.borrower == ctx.seat]
        allies = [hero for hero in forces.heroes_with(planet, ctx.seat, TRUSTED_ALLY, fight.hex) if hero not in used]
        if not allies:
            raise Refused("Each loan takes a hero in the battle who is a Trusted Ally, and you have none free.")
        if owner in (fight.attacker, fight.defending, fight.detachment and fight.rival):
            raise Refused(f"{owner} fights in this battle. Borrow from a player who does not.")
        units = forces.fielded(planet, owner, self.unit)
        if len(units) != 1 or any((loan.owner, loan.unit) == (owner, units[0].name) for loan in fight.loans):
            raise Refused("Name one unit that is not already asked for in this battle.")
        fee = per_cent(units[0].points, 50)
        loan = Loan(id=ctx.entry, borrower=ctx.seat, owner=owner, unit=units[0].name, hero=allies[0], fee=fee)
        if fee > (gp := planet.armies[ctx.seat].gp):
            raise Refused(f"That costs {fee} GP, half of {units[0].points} points, and you have {gp}.")
        muster.fix_pool(planet, owner)
        fight.loans.append(loan)
        lines = [
            f"At {fight.hex}, beside {loan.hero}: {bold(f'{fee} GP')} = half of {units[0].points} points.",
            "Lending it also agrees that the two armies may ally (house rule). The unit shares the risks of battle.",
        ]
        announce(planet, ctx.seat, f"{ctx.seat} asks {owner} for {loan.unit}", lines, ctx)


class Lend(Order):
    kind = "army lend"
    slash = False

    loan: str
    agree: bool

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        asked = [(f, loan) for f, loan in _requests(planet) if (loan.id, loan.owner) == (self.loan, ctx.seat)]
        if not asked:
            raise Refused("That request is no longer open.")
        fight, loan = asked[0]
        if not self.agree:
            fight.loans.remove(loan)
            announce(planet, ctx.seat, f"{ctx.seat} keeps {loan.unit}", [], ctx)
            return
        if why := forces.missing(planet, ctx.seat).get(loan.unit):
            raise Refused(f"{loan.unit} is not available: {why}.")
        fee, loan.agreed = loan.fee, True
        _spend(planet, loan.borrower, fee, f"{fee} GP")
        planet.armies[ctx.seat].gp += fee
        lines = [f"{loan.borrower} pays {ctx.seat} {bold(f'{fee} GP')}, for the battle for {fight.hex}."]
        announce(planet, ctx.seat, f"{ctx.seat} lends {loan.unit}", lines, ctx)


def return_loans(planet: Planet, fight: Fight, seat: str | None = None) -> list[str]:
    """Undo a battle's loans, or those to or from one army. An owner repays what they can."""
    lines = []
    for loan in [each for each in fight.loans if seat in (None, each.borrower, each.owner)]:
        fight.loans.remove(loan)
        if loan.agreed:
            refund = min(loan.fee, planet.armies[loan.owner].gp)
            planet.armies[loan.owner].gp -= refund
            planet.armies[loan.borrower].gp += refund
            lines.append(f"{loan.unit} goes home, and {loan.owner} repays {refund} GP.")
    return lines


def _requests(planet: Planet) -> Iterator[tuple[Fight, Loan]]:
    for id_, fight in planet.fights.items():
        yield from ((fight, loan) for loan in fight.loans if not loan.agreed and not planet.battles[id_].report)


def prompts(planet: Planet) -> Iterator[Prompt]:
    for _, loan in _requests(planet):
        answers = [
            Answer("Lend it", Lend, {"loan": loan.id, "agree": True}, style="success"),
            Answer("Refuse", Lend, {"loan": loan.id, "agree": False}),
        ]
        text = f"say whether {loan.borrower} may borrow {loan.unit}"
        yield Prompt(f"loan-{loan.id}", text, answers, (loan.owner,), timer=DEADLINE)
