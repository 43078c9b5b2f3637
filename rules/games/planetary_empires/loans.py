"""A Trusted Ally's loan of another player's unit, for one battle."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core.action import Option, seat_names
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice
from rules.core.time.timers import DEADLINE
from rules.core.words.names import find
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import forces, hexes, muster
from rules.games.planetary_empires.charts import TRUSTED_ALLY, per_cent
from rules.games.planetary_empires.orders import BattleOrder, Order, announce
from rules.games.planetary_empires.state import Fight, Loan, Planet


def _own_fights(planet: Planet, seat: str | None) -> dict[str, Fight]:
    unplayed = (fight for id_, fight in planet.fights.items() if not planet.battles[id_].report)
    return {fight.hex: fight for fight in unplayed if seat in (fight.attacker, fight.defending)}


def _free_allies(planet: Planet, fight: Fight, seat: str) -> list[str]:
    used = [loan.hero for loan in fight.loans if loan.borrower == seat]
    return [hero for hero in forces.heroes_with(planet, seat, TRUSTED_ALLY, fight.hex) if hero not in used]


def _lenders(planet: Planet, fight: Fight) -> list[str]:
    fighting = (fight.attacker, fight.defending, fight.detachment and fight.rival)
    return [seat for seat in planet.armies if seat not in fighting]


def _suggest_loans(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    owner = find(str(filled.get("player")), planet.armies)
    return forces.offer(forces.available(planet, owner).values()) if owner else []


class Borrow(BattleOrder):
    """Ask for another player's unit for one battle, with a Trusted Ally."""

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
        if not (allies := _free_allies(planet, fight, ctx.seat)):
            raise Refused("Each loan takes a hero in the battle who is a Trusted Ally, and you have none free.")
        if owner not in _lenders(planet, fight):
            raise Refused(f"{owner} fights in this battle. Borrow from a player who does not.")
        units = forces.fielded(planet, owner, self.unit)
        if len(units) != 1 or any((loan.owner, loan.unit) == (owner, units[0].name) for loan in fight.loans):
            raise Refused("Name one unit that is not already asked for in this battle.")
        fee = per_cent(units[0].points, 50)
        loan = Loan(id=ctx.entry, borrower=ctx.seat, owner=owner, unit=units[0].name, hero=allies[0], fee=fee)
        if fee > (gp := planet.armies[ctx.seat].gp):
            raise Refused(f"That costs {fee} GP, and you have {gp}.")
        muster.fix_pool(planet, owner)
        fight.loans.append(loan)
        lines = [
            f"{bold(f'{fee} GP')} = half of {units[0].points} points.",
            f"It shares the risks of battle at {fight.hex}.",
            "Accepting agrees that the two armies may ally (house rule).",
        ]
        announce(planet, ctx.seat, f"{ctx.seat} asked {owner} for {loan.unit}", lines, ctx)


class Lend(Order):
    kind = "army lend"
    slash = False

    loan: str
    agree: bool

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        asked = [(fight, loan) for fight, loan in _requests(planet) if loan.id == self.loan]
        if not asked or ctx.seat not in (asked[0][1].owner, not self.agree and asked[0][1].borrower):
            raise Refused("That request is no longer open.")
        fight, loan = asked[0]
        if not self.agree:
            fight.loans.remove(loan)
            verb = "declined" if ctx.seat == loan.owner else "withdrew"
            announce(planet, ctx.seat, f"{ctx.seat} {verb} the request for {loan.unit}", [], ctx)
            return
        if why := forces.missing(planet, ctx.seat).get(loan.unit):
            raise Refused(f"{loan.unit} is not available: {why}.")
        borrower, owner = planet.armies[loan.borrower], planet.armies[ctx.seat]
        if loan.fee > borrower.gp:
            raise Refused(f"That costs {loan.fee} GP, and {loan.borrower} can pay only {borrower.gp}.")
        borrower.gp, owner.gp, loan.agreed = borrower.gp - loan.fee, owner.gp + loan.fee, True
        lines = [
            f"{loan.borrower} paid {bold(f'{loan.fee} GP')}. Now {borrower.gp} GP.",
            f"{ctx.seat}: now {owner.gp} GP.",
        ]
        announce(planet, ctx.seat, f"{ctx.seat} lent {loan.unit} for {fight.hex}", lines, ctx)


def return_loans(planet: Planet, fight: Fight, seat: str | None = None) -> list[str]:
    """Undo a battle's loans, or those to or from one army. An owner repays what they can."""
    lines = []
    for loan in [each for each in fight.loans if seat in (None, each.borrower, each.owner)]:
        fight.loans.remove(loan)
        if loan.agreed:
            refund = min(loan.fee, planet.armies[loan.owner].gp)
            planet.armies[loan.owner].gp -= refund
            planet.armies[loan.borrower].gp += refund
            lines.append(f"{loan.unit} went home, and {loan.owner} repaid {refund} GP.")
    return lines


def _requests(planet: Planet) -> Iterator[tuple[Fight, Loan]]:
    for id_, fight in planet.fights.items():
        yield from ((fight, loan) for loan in fight.loans if not loan.agreed and not planet.battles[id_].report)


def prompts(planet: Planet) -> Iterator[Prompt]:
    for _, loan in _requests(planet):
        yes, no = ({"loan": loan.id, "agree": agree} for agree in (True, False))
        answers = [Answer("Accept", Lend, yes, style="success"), Answer("Decline", Lend, no)]
        text = f"lend {loan.unit} to {loan.borrower}, or decline"
        yield Prompt(f"loan-{loan.id}", text, answers, (loan.owner,), timer=DEADLINE)
        # Not a bare "Withdraw", which the same player may have for the attack itself.
        yield Prompt(
            f"unask-{loan.id}", "", [Answer("Withdraw the request", Lend, no)], (loan.borrower,), optional=True
        )
    for id_, fight in planet.fights.items():
        for seat in (fight.attacker, fight.defending):
            if seat and not planet.battles[id_].report and _free_allies(planet, fight, seat):
                answers = [
                    Answer(f"Borrow from {owner}", Borrow, {"player": owner, "hex": fight.hex}, ("unit",))
                    for owner in _lenders(planet, fight)
                ]
                if answers:
                    menu = f"Borrow a unit for {fight.hex}…"
                    yield Prompt(f"borrow-{id_}-{seat}", "", answers, (seat,), optional=True, menu=menu)
