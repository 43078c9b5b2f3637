"""A Trusted Ally's loan of another player's unit, for one battle."""

from collections.abc import Iterator
from typing import Annotated

from rules.core.action import Option, seat_names
from rules.core.battles.fighting import BattleRef
from rules.core.context import Context
from rules.core.decision import answer
from rules.core.model import Refused
from rules.core.offer import Offer
from rules.core.prompt import Answer, Menu
from rules.core.ref import Filled, Named, SeatRef
from rules.core.time.timers import DEADLINE
from rules.core.words.names import find
from rules.core.words.text import bold, listing
from rules.games.planetary_empires.armies import forces, muster
from rules.games.planetary_empires.battles import fights
from rules.games.planetary_empires.charts import TRUSTED_ALLY, per_cent
from rules.games.planetary_empires.decisions import Listing, OfUnit
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.orders import Order, announce
from rules.games.planetary_empires.state import Fight, Loan, Planet


class LoanRequest(OfUnit, Offer[Planet]):
    """It is about the battle's hex, and so outlasts the other side's handing the battle to a subordinate."""

    kind = "planet loan"
    timer = DEADLINE
    order = Listing.LOANS

    hero: str
    fee: int

    def question(self, planet: Planet) -> str:
        return f"lend {self.unit_name(planet)} to {self.maker}, or decline"

    def stands(self, planet: Planet) -> bool:
        return self.about in _unplayed(planet, self.maker)

    @classmethod
    def not_owed(cls, planet: Planet, seat: str | None) -> str:
        return "That request is no longer open."

    def accepted(self, planet: Planet, ctx: Context) -> None:
        name = self.unit_name(planet)
        if why := forces.missing(planet, self.seat).get(self.unit):
            ctx.forbid(f"{name} is not available: {why}.")
        payer = planet.armies[self.maker].gp
        payee = planet.armies[self.seat].gp
        too_dear = f"That costs {self.fee} GP, and {self.maker} can pay only {payer.balance}."
        payer.pay(self.fee, f"Borrowed {name} from {self.seat}", ctx, too_dear)
        payee.add(self.fee, f"Lent {name} to {self.maker}", ctx)
        fight = planet.fights[_unplayed(planet, self.maker)[self.about]]
        fight.loans.append(Loan(borrower=self.maker, owner=self.seat, unit=self.unit, hero=self.hero, fee=self.fee))
        lines = [
            f"{self.maker} paid {bold(f'{self.fee} GP')}. Now {payer.balance} GP.",
            f"{self.seat}: now {payee.balance} GP.",
        ]
        announce(planet, self.seat, f"{self.seat} lent {name} for {fight.hex}", lines, ctx)

    def dropped(self, planet: Planet, ctx: Context) -> None:
        verb = "withdrew" if ctx.seat == self.maker else "declined"
        announce(planet, ctx.seat, f"{ctx.seat} {verb} the request for {self.unit_name(planet)}", [], ctx)

    # Not a bare "Withdraw", which the same player may have for the attack itself.
    @answer("Withdraw the request", by=lambda request: [request.maker])
    def withdraw(self, planet: Planet, ctx: Context, /) -> None:
        self.dropped(planet, ctx)


def _unplayed(planet: Planet, seat: str | None) -> dict[str, str]:
    """The ids of the battles that the seat has yet to play, by hex."""
    return {
        fight.hex: id_
        for id_, fight in planet.fights.items()
        if seat in (fight.attacker, fight.defending) and not planet.battles[id_].report
    }


def _free_allies(planet: Planet, fight: Fight, seat: str) -> list[str]:
    def busy(hero: str) -> bool:
        asking = any((each.maker, each.hero) == (seat, hero) for each in LoanRequest.open_in(planet, about=fight.hex))
        return asking or any((loan.borrower, loan.hero) == (seat, hero) for loan in fight.loans)

    return [hero for hero in forces.heroes_with(planet, seat, TRUSTED_ALLY, fight.hex) if not busy(hero)]


def _lenders(planet: Planet, fight: Fight) -> list[str]:
    return [seat for seat in planet.armies if seat not in (fight.attacker, fight.defending, fight.rival)]


class LentUnit(forces.FreeUnit):
    """A unit of the army that the option `player` names."""

    @classmethod
    def among(cls, planet: Planet, seat: str | None, filled: Filled) -> Iterator[Named[str]]:
        return super().among(planet, find(str(filled.get("player")), planet.armies), filled)


def _suggest_battles(planet: Planet, seat: str | None, filled: Filled) -> list[str]:
    return list(_unplayed(planet, seat))


class Borrow(Order):
    """Ask for another player's unit for one battle, with a Trusted Ally."""

    kind = "army borrow"

    player: Annotated[SeatRef, Option("Whose unit", seat_names)]
    unit: Annotated[LentUnit, Option("The unit, which costs half its points in GP")]
    hex: Annotated[str | None, Option("Which battle, if you have two", _suggest_battles)] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        owner = self.player.resolve(planet, ctx)
        fight = planet.fights[BattleRef.assume(planet, ctx, lambda: self._battle(planet, ctx.seat)).id]
        allies = ctx.memory.once("allies", lambda: _free_allies(planet, fight, ctx.seat))
        if not allies:
            raise Refused("Each loan takes a hero in the battle who is a Trusted Ally, and you have none free.")
        if owner not in _lenders(planet, fight):
            raise Refused(f"{owner} fights in this battle. Borrow from a player who does not.")
        units = forces.fielded(planet, owner, self.unit.resolve_each(planet, ctx, player=owner), ctx)
        spoken_for = [loan.unit for loan in fight.loans if loan.owner == owner]
        spoken_for += [each.unit for each in LoanRequest.open_in(planet, seat=owner, about=fight.hex)]
        if len(units) != 1 or units[0].id in spoken_for:
            raise Refused("Name one unit that is not already asked for in this battle.")
        (unit,) = units
        fee = ctx.memory.once("fee", lambda: per_cent(unit.points, 50))
        if fee > (balance := planet.armies[ctx.seat].gp.balance):
            ctx.forbid(f"That costs {fee} GP, and you have {balance}.")
        muster.fix_pool(planet, owner)
        ctx.open(LoanRequest(about=fight.hex, maker=ctx.seat, unit=unit.id, hero=allies[0], fee=fee), owner)
        lines = [
            f"{bold(f'{fee} GP')} = half of {unit.points} points.",
            f"It shares the risks of battle at {fight.hex}.",
            "Accepting agrees that the two armies may ally (house rule).",
        ]
        announce(planet, ctx.seat, f"{ctx.seat} asked {owner} for {unit.name}", lines, ctx)

    def _battle(self, planet: Planet, seat: str) -> str:
        own = _unplayed(planet, seat)
        meant = [id_ for name, id_ in own.items() if not self.hex or name == hexes.read(self.hex)]
        if len(meant) != 1:
            raise Refused(f"A loan is for one battle. Name the hex of one that you have yet to play: {listing(own)}.")
        return meant[0]


def return_loans(planet: Planet, fight: Fight, ctx: Context, seat: str | None = None) -> list[str]:
    """Undo a battle's loans and requests, or those to or from one army. An owner repays what they can."""
    requests = LoanRequest.open_in(planet, about=fight.hex)
    ctx.close(*(each for each in requests if seat in (None, each.maker, each.seat)))
    lines = []
    for loan in [each for each in fight.loans if seat in (None, each.borrower, each.owner)]:
        fight.loans.remove(loan)
        name = planet.name_of(loan.owner, loan.unit)
        refund = min(loan.fee, max(0, planet.armies[loan.owner].gp.balance))
        planet.armies[loan.owner].gp.pay(refund, f"Repaid {loan.borrower} for {name}", ctx)
        planet.armies[loan.borrower].gp.add(refund, f"Repaid by {loan.owner} for {name}", ctx)
        lines.append(f"{name} went home, and {loan.owner} repaid {refund} GP.")
    return lines


def menus(planet: Planet) -> Iterator[Menu]:
    for id_, fight in planet.fights.items():
        if planet.battles[id_].report:
            continue
        for seat in filter(None, (fight.attacker, fight.defending)):
            if _free_allies(planet, fight, seat) and (lenders := _lenders(planet, fight)):
                answers = [
                    Answer(f"Borrow from {owner}", Borrow, {"player": owner, "hex": fight.hex}, ("unit",))
                    for owner in lenders
                ]
                menu = f"Borrow a unit for {fight.hex}…"
                about = fights.side_id(planet, id_, seat)
                yield Menu(fights.BORROW, "", answers, (seat,), menu=menu, about=about, order=Listing.LOANS)
