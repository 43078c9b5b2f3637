"""Crazy Mark's Emporium: buying ships and cards, and trading them in."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, NamedTuple

from rules.core.actions import Choice, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.names import match
from rules.core.notices import EVERYONE, Card
from rules.core.text import command, listing
from rules.pilots import fitting
from rules.pilots.catalogue import ELITE, Catalogue, ShipType
from rules.pilots.fitting import Bay
from rules.pilots.hangar import suggest_ships
from rules.pilots.ledger import Receipt
from rules.pilots.pins import Pinned
from rules.pilots.state import REBEL_COLOUR, Pilot, Ship, Squadron
from rules.pilots.stock import Stock

SHIP = "Ship"


class Ware(NamedTuple):
    name: str
    type: str
    price: int


def wares(squadron: Squadron, pilot: Pilot, ships: list[Ship]) -> Iterator[Ware]:
    """Whatever is in stock, and fits the pilot or one of these ships."""
    shop, stock = squadron.shop, Stock(squadron)
    bays = [Bay(shop, ship, pilot.skill) for ship in ships]
    slots = {slot for bay in bays for slot in bay.bar} | {ELITE}
    for name, card in shop.upgrades.items():
        if card.type not in slots:
            continue
        if card.type == ELITE:
            fits = bool(ships) and not _elite_fault(shop, pilot, name, ships[0])
        else:
            fits = any(bay.fits(card) for bay in bays)
        if fits and not stock.card_fault(name):
            yield Ware(name, card.type, shop.price(name))
    yield from (Ware(kind.name, SHIP, kind.cost) for kind in shop.ships.values() if stock.has_model(kind.model))


def _elite_fault(shop: Catalogue, pilot: Pilot, name: str, ship: Ship) -> str:
    if why := fitting.barred(shop.upgrades[name], shop.ships[ship.type], pilot.skill):
        return why
    if name in pilot.cards:
        return "you have it already"
    return "" if pilot.elite_slot else f"it needs the Elite slot, from {command('pilot elite-slot')}"


def _name(item: Ship | str) -> str:
    return item.name if isinstance(item, Ship) else item


def _value(shop: Catalogue, item: Ship | str) -> int:
    return (shop.ships[item.type].cost if isinstance(item, Ship) else shop.price(item)) // 2


def _give_up(shop: Catalogue, pilot: Pilot, item: Ship | str) -> list[str]:
    """Take a trade-in from its pilot, and return the cards that it leaves loose."""
    if isinstance(item, Ship):
        pilot.hangar.remove(item)
        return item.cards
    if fitting.personal(shop, item):
        raise Refused(f"{item} can't be traded in: Crazy Mark takes no crew or elite cards.")
    fitting.take_out(pilot, item)
    return []


def _trade_in(shop: Catalogue, pilot: Pilot, item: Ship | str, receipt: Receipt) -> list[str]:
    receipt.add(_value(shop, item), f"Traded in {_name(item)}")
    return _give_up(shop, pilot, item)


def _settle(shop: Catalogue, pilot: Pilot, loose: list[str], first: Ship | None, receipt: Receipt) -> list[str]:
    news, left = fitting.rehome(shop, pilot, loose, first)
    for name in left:
        receipt.add(_value(shop, name), f"Traded in {name}, which no longer fits")
    return news


def _check_keeps_a_ship(pilot: Pilot) -> None:
    if not pilot.hangar:
        raise Refused(f"Your last ship can only go as the trade_in for another, with {command('pilot buy')}.")


def _suggest_wares(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    if seat is None or view.hindrance(seat):
        return []
    shop, pilot, funds = view.shop, view.pilots[seat], view.pilots[seat].bank
    if filled.get("trade_in"):
        pilot = pilot.model_copy(deep=True)
        item = fitting.owned(shop, pilot, filled["trade_in"])
        funds += _value(shop, item)
        _give_up(shop, pilot, item)
    ships = [pilot.ship_named(filled["ship"], shop)] if filled.get("ship") else pilot.hangar
    choices = []
    for name, kind, price in sorted(
        wares(view, pilot, ships), key=lambda ware: (ware.price > funds, ware.name.strip('"'))
    ):
        note = f" ({price - funds} short)" * (price > funds)
        if kind == ELITE and pilot.elite and not any(Bay(shop, ship, pilot.skill).free[ELITE] for ship in ships):
            note += f", in place of {pilot.elite}"
        choices.append(Choice(name, f"{name}: {price} GC, {kind}{note}"))
    return choices


def _suggest_trade_ins(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    if seat is None:
        return []
    shop, pilot = view.shop, view.pilots[seat]
    goods: dict[str, Ship | str] = {name: name for name in pilot.cards if not fitting.personal(shop, name)}
    goods |= {ship.name: ship for ship in pilot.hangar}
    return [Choice(name, f"{name}: fetches {_value(shop, item)} GC") for name, item in goods.items()]


class Buy(Pinned):
    """Buy a ship, an upgrade, crew or an elite card."""

    kind = "pilot buy"
    phases = ("lobby", "live")

    item: Annotated[str, Option("What to buy", _suggest_wares)]
    trade_in: Annotated[
        str | None, Option("A ship or upgrade to part with, for half its price", _suggest_trade_ins)
    ] = None
    ship: Annotated[str | None, Option("Which of your ships to fit it to", suggest_ships)] = None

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
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} buys: {name}", lines=news + receipt.itemised, colour=REBEL_COLOUR))

    @staticmethod
    def _ship(squadron: Squadron, pilot: Pilot, kind: ShipType, *, to_fly: bool) -> tuple[Ship, list[str]]:
        if fault := Stock(squadron).ship_fault(kind):
            raise Refused(fault)
        ship = fitting.add_ship(pilot, kind.name, first=to_fly)
        return ship, [] if to_fly else [f"It waits in the hangar. Take it out with {command('pilot fly')}."]

    def _card(self, squadron: Squadron, pilot: Pilot, names: list[str]) -> tuple[str, Ship, list[str]]:
        shop = squadron.shop
        ships = [pilot.ship_named(self.ship, shop)] if self.ship else pilot.hangar
        bays = [Bay(shop, ship, pilot.skill) for ship in ships]
        # R2-D2 is an astromech on an X-Wing, and crew on a freighter.
        name, bay = next(((n, b) for b in bays for n in names if b.fits(shop.upgrades[n])), (names[0], None))
        card = shop.upgrades[name]
        if card.type == ELITE and (why := _elite_fault(shop, pilot, name, ships[0])):
            raise Refused(f"You can't take {name}: {why}.")
        if bay is None and card.type != ELITE:
            reasons = " ".join(f"{name} does not fit your {each.ship.name}: {each.misfit(card)}." for each in bays)
            full = any(each.bar[card.type] and not each.free[card.type] for each in bays)
            way = (
                f"{command('pilot fit')} can leave crew in reserve"
                if fitting.personal(shop, name)
                else "name a trade_in"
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


class Sell(Pinned):
    """Trade in a ship or an upgrade, for half its price."""

    kind = "pilot sell"
    phases = ("lobby", "live")

    item: Annotated[str, Option("What to trade in", _suggest_trade_ins)]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot, shop, receipt = self.at_base(squadron, ctx), squadron.shop, Receipt(squadron, ctx.seat, ctx)
        item = fitting.owned(shop, pilot, self.item)
        self.pin(item=_name(item))
        loose = _trade_in(shop, pilot, item, receipt)
        _check_keeps_a_ship(pilot)
        news = _settle(shop, pilot, loose, None, receipt)
        title = f"{ctx.seat} trades in: {_name(item)}"
        ctx.tell(EVERYONE, Card(title=title, lines=news + receipt.itemised, colour=REBEL_COLOUR))
