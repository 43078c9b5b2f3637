"""The Alliance's grant: a new pilot's first ship, and the replacement for one that was shot down."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Self

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Implied, answer
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice, Filled
from rules.core.words.names import find
from rules.core.words.text import command, listing
from rules.games.pilots.as_played import check_stock
from rules.games.pilots.catalogue import NONE, ShipType
from rules.games.pilots.fitting import add_ship
from rules.games.pilots.news import announce, in_the_emporium
from rules.games.pilots.refs import own_pilot
from rules.games.pilots.state import Squadron
from rules.games.pilots.stock import Stock


def cashback(squadron: Squadron, kind: ShipType) -> int:
    return max(0, squadron.settings.grant - kind.cost)


def _premium(squadron: Squadron, kind: ShipType) -> int:
    return 0 if kind.basic else max(0, kind.cost - squadron.settings.grant)


def _starters(view: Squadron, seat: str | None, filled: Filled) -> list[Choice]:
    return [Choice(kind.name, f"{kind.name} (+{cashback(view, kind)} GC)") for kind in Stock(view).basic_ships()]


def _replacements(view: Squadron, seat: str | None, filled: Filled) -> list[Choice]:
    if seat not in view.pilots or not (pilot := view.pilots[seat]).lost:
        return []
    stock = Stock(view)
    lost = view.shop.ships[pilot.lost]
    choices = [Choice(kind.name, kind.name) for kind in stock.basic_ships()]
    if not lost.basic and _premium(view, lost) <= pilot.funds and stock.has_model(lost.model):
        choices.insert(0, Choice(lost.name, f"{lost.name} ({_premium(view, lost)} GC)"))
    return choices


def move_in(squadron: Squadron, seat: str, given: Mapping[str, str], ctx: Context) -> None:
    """A pilot who is imported with a ship has had the grant already. One without enlists as usual."""
    pilot = squadron.pilots[seat]
    if pilot.enlisted or find(given.get("ship", NONE), [NONE]):
        return
    kind = squadron.shop.ship(given["ship"])
    check_stock(Stock(squadron).ship_fault(kind), ctx)
    pilot.enlisted = True
    add_ship(pilot, kind.name, squadron.seats[seat].id)


class Enlistment(Implied[Squadron]):
    """Owed by every seat that has no living pilot."""

    kind = "pilots enlistment"
    text = "pick a ship, and keep the cashback"
    each = True
    phases = ("lobby", "live")
    order = 1

    @classmethod
    def arising(cls, squadron: Squadron) -> Iterator[Self]:
        if recruits := squadron.recruits:
            yield cls(seats=list(recruits))

    def buttons(self, squadron: Squadron) -> list[Answer]:
        return [self.button(Enlistment.enlist, label, {"ship": ship}) for ship, label in _starters(squadron, None, {})]

    def prompts(self, squadron: Squadron) -> Iterator[Prompt]:
        yield self.prompt(squadron, menu="Your first ship (+ cashback)")

    @classmethod
    def not_owed(cls, squadron: Squadron, seat: str | None) -> str:
        assert seat is not None
        return squadron.hindrance(seat) or f"You have enlisted already. Ships: {command('pilot buy')}."

    @answer(kind="pilot enlist", slash=True)
    def enlist(
        self, squadron: Squadron, ctx: Context, ship: Annotated[str, Option("One of the basic ships", _starters)]
    ) -> None:
        """Pick your first ship, and keep what is left of the grant."""
        pilot = own_pilot(squadron, ctx)
        stock = Stock(squadron)
        basic = [kind.name for kind in stock.basic_ships()]
        kind = squadron.shop.ship(ship, basic)
        if not kind.basic:
            raise Refused(f"The {kind.name} ({kind.cost} GC) is not a basic ship. Enlist in: {listing(basic, 'or')}.")
        check_stock(stock.basic_fault(kind), ctx)
        # A group's own prices may put a basic ship above the grant, and everyone must be able to start.
        pilot.purse.add(max(squadron.settings.grant, kind.cost), "Rebellion Grant", ctx)
        pilot.purse.pay(kind.cost, kind.name, ctx)
        pilot.enlisted = True
        add_ship(pilot, kind.name, ctx.entry)
        lines = pilot.purse.working(ctx)
        if flight := squadron.flight:
            lines.append(f"{flight.name} is under way, and you may still fly in it.")
        announce(squadron, ctx, f"{ctx.seat} enlists", lines)


class Replacement(Implied[Squadron]):
    """Owed by a pilot whose ship was shot down."""

    kind = "pilots replacement"
    order = 2

    @classmethod
    def arising(cls, squadron: Squadron) -> Iterator[Self]:
        for seat, pilot in squadron.serving.items():
            if pilot.lost:
                yield cls(seats=[seat], about=f"career {pilot.career}, mission {pilot.missions}")

    def question(self, squadron: Squadron) -> str:
        lost = squadron.shop.ships[squadron.pilots[self.seats[0]].lost]
        return "pick a free ship" if lost.basic else "pick a replacement"

    def buttons(self, squadron: Squadron) -> list[Answer]:
        return [Answer(label, Replace, {"ship": ship}) for ship, label in _replacements(squadron, self.seats[0], {})]

    def prompts(self, squadron: Squadron) -> Iterator[Prompt]:
        yield self.prompt(squadron, menu="Your next ship")


class Replace(Action[Squadron]):
    """Replace a ship that was shot down: a basic one free, or the same type on insurance."""

    kind = "pilot replace"

    ship: Annotated[str, Option("A basic ship, or the type that you lost", _replacements)]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot = own_pilot(squadron, ctx)
        if not pilot.lost:
            raise Refused(squadron.hindrance(ctx.seat) or f"You have no ship to replace. See {command('pilot buy')}.")
        stock = Stock(squadron)
        offered = [choice.value for choice in _replacements(squadron, ctx.seat, {})]
        kind = squadron.shop.ship(self.ship, offered)
        if kind.basic:
            check_stock(stock.basic_fault(kind), ctx)
            lines = ["Free, with no cashback (house rule)."]
        else:
            if kind.name != pilot.lost:
                ctx.forbid(f"Insurance replaces only the type that was lost. Choose: {listing(offered, 'or')}.")
            check_stock(stock.ship_fault(kind), ctx)
            pilot.purse.pay(_premium(squadron, kind), f"Insurance on the {kind.name}", ctx)
            lines = [f"Insurance: {kind.cost} GC − {squadron.settings.grant} grant.", *pilot.purse.working(ctx)]
        pilot.lost = ""
        add_ship(pilot, kind.name, ctx.entry, first=True)
        if pilot.reserve:
            lines.append(
                f"In reserve: {listing(pilot.reserve)}. Take them aboard with {in_the_emporium('Move a card')}."
            )
        announce(squadron, ctx, f"{ctx.seat} has a new {kind.name}", lines)
