"""Crazy Mark's Emporium: buying ships and cards, and trading them in."""

from typing import Annotated, Literal

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.names import match
from rules.core.words.text import command, listing
from rules.games.pilots import fitting
from rules.games.pilots.catalogue import ELITE, Catalogue, ShipType
from rules.games.pilots.fitting import Bay
from rules.games.pilots.hangar import suggest_ships
from rules.games.pilots.ledger import Receipt
from rules.games.pilots.news import announce
from rules.games.pilots.pins import SquadronAction
from rules.games.pilots.state import Pilot, Ship, Squadron
from rules.games.pilots.stock import Stock
from rules.games.pilots.wares import elite_fault, give_up, suggest_trade_ins, suggest_wares, trade_in_value


def _name(item: Ship | str) -> str:
    return item.name if isinstance(item, Ship) else item


def _trade_in(shop: Catalogue, pilot: Pilot, item: Ship | str, receipt: Receipt) -> list[str]:
    receipt.add(trade_in_value(shop, item), f"Traded in {_name(item)}")
    return give_up(shop, pilot, item)


def _settle(shop: Catalogue, pilot: Pilot, loose: list[str], first: Ship | None, receipt: Receipt) -> list[str]:
    news, left = fitting.rehome(shop, pilot, loose, first)
    for name in left:
        receipt.add(trade_in_value(shop, name), f"Traded in {name}, which no longer fits")
    return news


def _check_keeps_a_ship(pilot: Pilot) -> None:
    if not pilot.hangar:
        raise Refused(f"Your last ship can only go as the trade-in for another, with {command('pilot buy')}.")


class Buy(SquadronAction):
    """Buy a ship, an upgrade, crew or an elite card."""

    kind = "pilot buy"
    phases = ("lobby", "live")

    item: Annotated[str, Option("What to buy", suggest_wares)]
    trade_in: Annotated[
        str | None, Option("A ship or upgrade to part with, for half its price", suggest_trade_ins, "Trade-in")
    ] = None
    ship: Annotated[str | None, Option("Which of your ships to fit it to", suggest_ships)] = None
    shelf: Literal["all", "cards", "ships"] = "all"  # what a form offers

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot, shop, receipt = self.at_base(squadron, ctx), squadron.shop, Receipt(squadron, ctx.seat, ctx)
        kind, names = shop.find_ship(self.item), shop.namesakes(self.item)
        if not (kind or names):
            match(self.item, [*shop.ships, *shop.upgrades], "ship or card", [f"the list in {command('pilot shop')}"])
        flown, old = pilot.hangar[0], fitting.owned(shop, pilot, self.trade_in) if self.trade_in else None
        loose = _trade_in(shop, pilot, old, receipt) if old else []
        if kind:
            name, price = kind.name, kind.cost
            ship, news = self._ship(squadron, pilot, kind, to_fly=old is flown)
        else:
            _check_keeps_a_ship(pilot)
            name, ship, news = self._card(squadron, pilot, names)
            price = shop.price(name)
        self.pin(item=name, trade_in=_name(old) if old else "")
        news += _settle(shop, pilot, loose, ship, receipt)
        receipt.pay(price, name)
        announce(squadron, ctx, f"{ctx.seat} buys: {name}", news + receipt.itemised)

    @staticmethod
    def _ship(squadron: Squadron, pilot: Pilot, kind: ShipType, *, to_fly: bool) -> tuple[Ship, list[str]]:
        if fault := Stock(squadron).ship_fault(kind):
            raise Refused(fault)
        ship = fitting.add_ship(pilot, kind.name, first=to_fly)
        return ship, [] if to_fly else [f"It waits in the hangar, for {command('pilot fly')}."]

    def _card(self, squadron: Squadron, pilot: Pilot, names: list[str]) -> tuple[str, Ship, list[str]]:
        shop = squadron.shop
        ships = [pilot.ship_named(self.ship, shop)] if self.ship else pilot.hangar
        bays = [Bay(shop, ship, pilot.skill) for ship in ships]
        # R2-D2 is an astromech on an X-Wing, and crew on a freighter.
        name, bay = next(((n, b) for b in bays for n in names if b.fits(shop.upgrades[n])), (names[0], None))
        card = shop.upgrades[name]
        if card.type == ELITE and (why := elite_fault(shop, pilot, name, ships[0])):
            raise Refused(f"You can't take {name}: {why}.")
        if bay is None and card.type != ELITE:
            reasons = " ".join(f"{name} does not fit your {each.ship.name}: {each.misfit(card)}." for each in bays)
            full = any(each.bar[card.type] and not each.free[card.type] for each in bays)
            way = (
                f"{command('pilot fit')} can leave crew in reserve"
                if fitting.personal(shop, name)
                else "trade a card in"
            )
            raise Refused(reasons + f" To make room, {way}." * full)
        if fault := Stock(squadron).card_fault(name):
            raise Refused(fault)
        if bay is None or (card.type == ELITE and not pilot.elite):
            old, pilot.elite = pilot.elite, name
            return name, ships[0], [f"It replaces {old}, which is lost."] if old else []
        bay.ship.cards.append(name)
        news = [f"Fitted to the {bay.ship.name}."]
        if card.grants:
            news.append(f"The bar gains: {listing(card.grants)}.")
        return name, bay.ship, news


class Sell(SquadronAction):
    """Trade in a ship or an upgrade, for half its price."""

    kind = "pilot sell"
    phases = ("lobby", "live")

    item: Annotated[str, Option("What to trade in", suggest_trade_ins)]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot, shop, receipt = self.at_base(squadron, ctx), squadron.shop, Receipt(squadron, ctx.seat, ctx)
        item = fitting.owned(shop, pilot, self.item)
        self.pin(item=_name(item))
        loose = _trade_in(shop, pilot, item, receipt)
        _check_keeps_a_ship(pilot)
        news = _settle(shop, pilot, loose, None, receipt)
        announce(squadron, ctx, f"{ctx.seat} trades in: {_name(item)}", news + receipt.itemised)
