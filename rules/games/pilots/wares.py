"""What Crazy Mark has for a pilot, and what he would give for their goods."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from rules.core.model import Refused
from rules.core.ref import Choice
from rules.core.words.text import command
from rules.games.pilots import fitting
from rules.games.pilots.catalogue import ELITE, Catalogue
from rules.games.pilots.fitting import Bay
from rules.games.pilots.state import Pilot, Ship, Squadron
from rules.games.pilots.stock import Stock

SHIP = "Ship"


class Ware(NamedTuple):
    type: str
    price: int
    name: str


@lru_cache(maxsize=512)
def _suiting(shop: Catalogue, kind: str, cards: tuple[str, ...], skill: int) -> list[Ware]:
    """The cards that would go on such a ship. An elite card needs no room, since it can replace the old one."""
    bay = Bay(shop, Ship(name=kind, type=kind, cards=list(cards)), skill)
    return [
        Ware(card.type, shop.price(name), name)
        for name, card in shop.upgrades.items()
        if (
            not fitting.barred(card, bay.kind, skill) if card.type == ELITE else card.type in bay.bar and bay.fits(card)
        )
    ]


def wares(squadron: Squadron, pilot: Pilot, ships: list[Ship]) -> Iterator[Ware]:
    """Whatever is in stock, and fits the pilot or one of these ships."""
    shop, stock, held = squadron.shop, Stock(squadron), pilot.cards
    suiting = (
        ware
        for ship in ships
        for ware in _suiting(shop, ship.type, tuple(ship.cards), pilot.skill)
        if ware.type != ELITE or (pilot.elite_slot and ship is ships[0] and ware.name not in held)
    )
    yield from (ware for ware in dict.fromkeys(suiting) if not stock.card_fault(ware.name))
    yield from (Ware(SHIP, kind.cost, kind.name) for kind in shop.ships.values() if stock.has_model(kind.model))


def elite_fault(shop: Catalogue, pilot: Pilot, name: str, ship: Ship) -> str:
    if why := fitting.barred(shop.upgrades[name], shop.ships[ship.type], pilot.skill):
        return why
    if name in pilot.cards:
        return "you have it already"
    return "" if pilot.elite_slot else f"it needs the elite slot, from {command('pilot elite-slot')}"


def trade_in_value(shop: Catalogue, item: Ship | str) -> int:
    return (shop.ships[item.type].cost if isinstance(item, Ship) else shop.price(item)) // 2


def give_up(shop: Catalogue, pilot: Pilot, item: Ship | str) -> list[str]:
    """Take a trade-in from its pilot, and return the cards that it leaves loose."""
    if isinstance(item, Ship):
        pilot.hangar.remove(item)
        return item.cards
    if fitting.personal(shop, item):
        raise Refused(f"{item} can't be traded in: Crazy Mark takes no crew or elite cards.")
    fitting.take_out(pilot, item)
    return []


def suggest_wares(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    if seat is None or view.hindrance(seat):
        return []
    shop, pilot, funds = view.shop, view.pilots[seat], view.pilots[seat].bank
    if filled.get("trade_in"):
        pilot = pilot.model_copy(deep=True)
        item = fitting.owned(shop, pilot, filled["trade_in"])
        funds += trade_in_value(shop, item)
        give_up(shop, pilot, item)
    ships = [pilot.ship_named(filled["ship"], shop)] if filled.get("ship") else pilot.hangar
    if filled.get("shelf") == "ships":
        return [_ship_choice(shop, pilot, ware) for ware in sorted(wares(view, pilot, []))]
    ousts = pilot.elite and not any(Bay(shop, ship, pilot.skill).free[ELITE] for ship in ships)
    notes = {ELITE: f" (replaces {pilot.elite})"} if ousts else {}
    goods = wares(view, pilot, ships)
    if filled.get("shelf") == "cards":
        # As in the shop window: a form names each of its menus by what comes before the colon.
        cards = sorted(ware for ware in goods if ware.type != SHIP and ware.price <= funds)
        return [Choice(name, f"{kind}: {name} · {price} GC{notes.get(kind, '')}") for kind, price, name in cards]
    return [
        Choice(
            name, f"{name} · {price} GC · {kind}{f' ({price - funds} short)' * (price > funds)}{notes.get(kind, '')}"
        )
        for kind, price, name in sorted(goods, key=lambda ware: (ware.price > funds, ware.name.strip('"')))
    ]


def _ship_choice(shop: Catalogue, pilot: Pilot, ware: Ware) -> Choice:
    short = ware.price - pilot.bank - max(trade_in_value(shop, ship) for ship in pilot.hangar)
    note = f" ({short} short)" if short > 0 else " (with a trade-in)" * (ware.price > pilot.bank)
    return Choice(ware.name, f"{ware.name} · {ware.price} GC{note}")


def suggest_trade_ins(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    if seat is None:
        return []
    shop, pilot = view.shop, view.pilots[seat]
    goods: dict[str, Ship | str] = {ship.name: ship for ship in pilot.hangar}
    goods |= {name: name for name in pilot.cards if not fitting.personal(shop, name)}
    return [Choice(name, f"{name} · fetches {trade_in_value(shop, item)} GC") for name, item in goods.items()]
