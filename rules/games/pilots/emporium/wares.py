"""What Crazy Mark has for a pilot, and what he would give for their goods."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.core.model import Refused
from rules.core.ref import Choice, Filled
from rules.core.words.text import command
from rules.games.pilots import fitting
from rules.games.pilots.catalogue import ELITE, Catalogue
from rules.games.pilots.fitting import Bay
from rules.games.pilots.refs import GoodsRef, ShipRef
from rules.games.pilots.state import Goods, Pilot, Ship, Squadron
from rules.games.pilots.stock import Stock

SHIP = "Ship"


class Ware(NamedTuple):
    type: str
    price: int
    name: str


def _suiting(shop: Catalogue, pilot: Pilot, ship: Ship, *, elite: bool) -> Iterator[Ware]:
    """The cards that would go on the ship. An elite card needs no room, since it can replace the old one."""
    bay = Bay(shop, ship, pilot.skill)
    for name, card in shop.upgrades.items():
        if card.type == ELITE:
            suits = elite and not elite_fault(shop, pilot, name, ship)
        else:
            suits = card.type in bay.bar and bay.fits(card)
        if suits:
            yield Ware(card.type, shop.price(name), name)


def wares(squadron: Squadron, pilot: Pilot, ships: list[Ship]) -> Iterator[Ware]:
    """Whatever is in stock, and fits the pilot or one of these ships."""
    shop = squadron.shop
    stock = Stock(squadron)
    suiting = (ware for ship in ships for ware in _suiting(shop, pilot, ship, elite=ship is ships[0]))
    yield from (ware for ware in dict.fromkeys(suiting) if not stock.card_fault(ware.name))
    yield from (Ware(SHIP, kind.cost, kind.name) for kind in shop.ships.values() if stock.has_model(kind.model))


def elite_fault(shop: Catalogue, pilot: Pilot, name: str, ship: Ship) -> str:
    if why := fitting.barred(shop.upgrades[name], shop.ships[ship.type], pilot.skill):
        return why
    if name in pilot.cards:
        return "you have it already"
    return "" if pilot.elite_slot else f"it needs the elite slot, from {command('pilot elite-slot')}"


def trade_in_value(shop: Catalogue, item: Goods) -> int:
    return (shop.ships[item.type].cost if isinstance(item, Ship) else shop.price(item)) // 2


def give_up(shop: Catalogue, pilot: Pilot, item: Goods) -> list[str]:
    """Take a trade-in from its pilot, and return the cards that it leaves loose."""
    if isinstance(item, Ship):
        pilot.hangar.remove(item)
        return item.cards
    if fitting.personal(shop, item):
        raise Refused(f"{item} can't be traded in: Crazy Mark takes no crew or elite cards.")
    fitting.take_out(pilot, item)
    return []


def suggest_wares(view: Squadron, seat: str | None, filled: Filled) -> list[Choice]:
    if seat is None or view.hindrance(seat):
        return []
    shop = view.shop
    funds = view.pilots[seat].bank
    if filled.get("trade_in"):
        view = view.with_copies_of(seat)
        item = GoodsRef(filled["trade_in"]).look_up(view, seat)
        funds += trade_in_value(shop, item)
        give_up(shop, view.pilots[seat], item)
    pilot = view.pilots[seat]
    ships = [ShipRef(filled["ship"]).look_up(view, seat)] if filled.get("ship") else pilot.hangar
    if filled.get("shelf") == "ships":
        return [_ship_choice(shop, pilot, ware) for ware in sorted(wares(view, pilot, []))]
    ousts = pilot.elite and not any(Bay(shop, ship, pilot.skill).free[ELITE] for ship in ships)
    notes = {ELITE: f" (replaces {pilot.elite})"} if ousts else {}
    goods = wares(view, pilot, ships)
    if filled.get("shelf") == "cards":
        # The type comes first, because a form names each of its menus by what is before the colon.
        cards = sorted(ware for ware in goods if ware.type != SHIP and ware.price <= funds)
        return [Choice(name, f"{kind}: {name} · {price} GC{notes.get(kind, '')}") for kind, price, name in cards]
    choices = []
    for kind, price, name in sorted(goods, key=lambda ware: (ware.price > funds, ware.name.strip('"'))):
        short = f" ({price - funds} short)" if price > funds else ""
        choices.append(Choice(name, f"{name} · {price} GC · {kind}{short}{notes.get(kind, '')}"))
    return choices


def _ship_choice(shop: Catalogue, pilot: Pilot, ware: Ware) -> Choice:
    label = f"{ware.name} · {ware.price} GC"
    short = ware.price - pilot.bank - max(trade_in_value(shop, ship) for ship in pilot.hangar)
    if short > 0:
        label += f" ({short} short)"
    elif ware.price > pilot.bank:
        label += " (with a trade-in)"
    return Choice(ware.name, label)


def suggest_trade_ins(view: Squadron, seat: str | None, filled: Filled) -> list[Choice]:
    if seat is None:
        return []
    shop = view.shop
    pilot = view.pilots[seat]
    goods: dict[str, Goods] = {ship.name: ship for ship in pilot.hangar}
    goods |= {name: name for name in pilot.cards if not fitting.personal(shop, name)}
    return [Choice(name, f"{name} · fetches {trade_in_value(shop, item)} GC") for name, item in goods.items()]
