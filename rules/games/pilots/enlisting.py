"""The Alliance's grant: a new pilot's first ship, and the replacement for one that was shot down."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice
from rules.core.words.text import command, listing
from rules.games.pilots.catalogue import ShipType
from rules.games.pilots.fitting import add_ship
from rules.games.pilots.ledger import Receipt
from rules.games.pilots.news import ENLIST, announce
from rules.games.pilots.pins import SquadronAction
from rules.games.pilots.state import Pilot, Squadron
from rules.games.pilots.stock import Stock


def _cashback(squadron: Squadron, kind: ShipType) -> int:
    return max(0, squadron.settings.grant - kind.cost)


def _premium(squadron: Squadron, kind: ShipType) -> int:
    return 0 if kind.basic else max(0, kind.cost - squadron.settings.grant)


def _starters(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    return [Choice(kind.name, f"{kind.name} (+{_cashback(view, kind)} GC)") for kind in Stock(view).basic_ships()]


def _replacements(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    if seat not in view.pilots or not (pilot := view.pilots[seat]).lost:
        return []
    stock, lost = Stock(view), view.shop.ships[pilot.lost]
    choices = [Choice(kind.name, kind.name) for kind in stock.basic_ships()]
    if not lost.basic and _premium(view, lost) <= pilot.bank and stock.has_model(lost.model):
        choices.insert(0, Choice(lost.name, f"{lost.name} ({_premium(view, lost)} GC)"))
    return choices


class Enlist(SquadronAction):
    """Pick your first ship, and keep what is left of the grant."""

    kind = "pilot enlist"
    phases = ("lobby", "live")

    ship: Annotated[str, Option("One of the basic ships", _starters)]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot, stock = squadron.pilots[ctx.seat], Stock(squadron)
        if pilot.enlisted:
            raise Refused(squadron.hindrance(ctx.seat) or f"You have enlisted already. Ships: {command('pilot buy')}.")
        self.pin(pilot=pilot.career)
        basic = [kind.name for kind in stock.basic_ships()]
        kind = squadron.shop.ship(self.ship, basic)
        if not kind.basic:
            raise Refused(f"The {kind.name} ({kind.cost} GC) is not a basic ship. Enlist in: {listing(basic, 'or')}.")
        stock.check_basic(kind)
        receipt = Receipt(squadron, ctx.seat, ctx)
        # A group's own prices may put a basic ship above the grant, and everyone must be able to start.
        receipt.add(max(squadron.settings.grant, kind.cost), "Rebellion Grant")
        receipt.pay(kind.cost, kind.name)
        pilot.enlisted = True
        add_ship(pilot, kind.name)
        lines = receipt.itemised
        if flight := squadron.flight:
            lines.append(f"{flight.name} is under way, and you may still fly in it.")
        announce(squadron, ctx, f"{ctx.seat} enlists", lines)


class Replace(SquadronAction):
    """Replace a ship that was shot down: a basic one free, or the same type on insurance."""

    kind = "pilot replace"

    ship: Annotated[str, Option("A basic ship, or the type that you lost", _replacements)]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot, stock, receipt = squadron.pilots[ctx.seat], Stock(squadron), Receipt(squadron, ctx.seat, ctx)
        if not pilot.lost:
            raise Refused(squadron.hindrance(ctx.seat) or f"You have no ship to replace. See {command('pilot buy')}.")
        self.pin(pilot=pilot.career, ship=pilot.lost)
        offered = [choice.value for choice in _replacements(squadron, ctx.seat, {})]
        kind = squadron.shop.ship(self.ship, offered)
        if kind.basic:
            stock.check_basic(kind)
            lines = ["Free, with no cashback (house rule)."]
        elif kind.name != pilot.lost:
            raise Refused(f"Insurance replaces only the type that was lost. Choose: {listing(offered, 'or')}.")
        elif fault := stock.ship_fault(kind):
            raise Refused(fault)
        else:
            receipt.pay(_premium(squadron, kind), f"Insurance on the {kind.name}")
            lines = [f"Insurance: {kind.cost} GC − {squadron.settings.grant} grant.", *receipt.itemised]
        pilot.lost = ""
        add_ship(pilot, kind.name, first=True)
        if pilot.reserve:
            lines.append(f"In reserve: {listing(pilot.reserve)}. Take them aboard with {command('pilot fit')}.")
        announce(squadron, ctx, f"{ctx.seat} has a new {kind.name}", lines)


def replace_prompt(seat: str, pilot: Pilot) -> str:
    return f"replace-{seat}-{pilot.sortie_key}"


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    if recruits := squadron.recruits:
        answers = [Answer(label, Enlist, {"ship": ship}) for ship, label in _starters(squadron, None, {})]
        yield Prompt(ENLIST, "pick a ship, and keep the cashback", answers, recruits)
    for seat, pilot in squadron.serving.items():
        if pilot.lost:
            answers = [Answer(label, Replace, {"ship": ship}) for ship, label in _replacements(squadron, seat, {})]
            text = "pick a free ship" if squadron.shop.ships[pilot.lost].basic else "pick a replacement"
            yield Prompt(replace_prompt(seat, pilot), text, answers, (seat,))
