"""What Crazy Mark has for a pilot, and what he would give for their goods."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.core.model import Refused
from rules.core.ref import Choice, Filled
from rules.core.words.text import command, listing
from rules.games.pilots import fitting
from rules.games.pilots.catalogue import Catalogue
from rules.games.pilots.fitting import Bay
from rules.games.pilots.refs import GoodsRef, ShipRef, look_up
from rules.games.pilots.state import Goods, Pilot, Ship, Squadron, name_of
from rules.games.pilots.stock import Stock

SHIP = "Ship"


class Ware(NamedTuple):
    type: str
    price: int
    name: str
    spare: str = ""  # the ship that a card would go to, if that is not the first one


def _suiting(shop: Catalogue, pilot: Pilot, ship: Ship, *, elite: bool) -> Iterator[Ware]:
    """The cards that would go on the ship. An elite card needs no room, since it can replace the old one."""
    bay = Bay(shop, ship, pilot.skill)
    for name, card in shop.upgrades.items():
        if card.type == shop.elite:
            suits = elite and not elite_fault(shop, pilot, name, ship)
        else:
            suits = card.type in bay.bar and bay.fits(card)
        if suits:
            yield Ware(card.type, shop.price_on(name, ship.type, pilot.skill), name)


def wares(squadron: Squadron, pilot: Pilot, ships: list[Ship]) -> Iterator[Ware]:
    """Whatever is in stock, and fits the pilot or one of these ships."""
    shop = squadron.shop
    stock = Stock(squadron)
    suiting: dict[str, Ware] = {}
    for ship in ships:
        for ware in _suiting(shop, pilot, ship, elite=ship is ships[0]):
            # A card goes to the first ship that it fits, and is priced for that one.
            suiting.setdefault(ware.name, ware if ship is ships[0] else ware._replace(spare=ship.name))
    yield from (ware for ware in suiting.values() if not stock.card_fault(ware.name))
    yield from (Ware(SHIP, kind.cost, kind.name) for kind in shop.ships.values() if stock.has_model(kind.model))


def elite_fault(shop: Catalogue, pilot: Pilot, name: str, ship: Ship) -> str:
    if why := fitting.barred(shop, shop.upgrades[name], shop.ships[ship.type], pilot.skill):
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


class Quote(NamedTuple):
    """What a trade-in would bring, with the cards that would be sold for want of a slot."""

    item: Goods
    value: int
    sold: list[str]


def quote(shop: Catalogue, pilot: Pilot, item: Goods, towards: Ware | None = None) -> Quote:
    hangar = [ship.model_copy(update={"cards": list(ship.cards)}) for ship in pilot.hangar]
    trial = pilot.model_copy(update={"hangar": hangar, "reserve": list(pilot.reserve)})
    loose = give_up(shop, trial, item)
    new = None
    if towards and towards.type == SHIP:
        new = Ship(id="", name=towards.name, type=towards.name)
        trial.hangar.append(new)
    sold: list[str] = []
    # Refitting a hangar is slow, and is needed only if a card has lost its place.
    if loose or (isinstance(item, str) and shop.upgrades[item].grants):
        _, sold = fitting.rehome(shop, trial, loose, new)
    return Quote(item, sum(trade_in_value(shop, each) for each in (item, *sold)), sold)


def _means(shop: Catalogue, pilot: Pilot, ware: Ware, trade_in: Goods | None) -> tuple[int, str]:
    """How many GC the pilot is short of a ware, and a note of that or of what it would take."""
    short = ware.price - pilot.bank if ware.price else 0
    deal = None
    if trade_in:
        deal = quote(shop, pilot, trade_in, ware)
    elif short > 0 and ware.type == SHIP:
        deals = [quote(shop, pilot, ship, ware) for ship in pilot.hangar]
        deal = next((each for each in deals if each.value >= short), max(deals, key=lambda each: each.value))
    if deal:
        short -= deal.value
    if short > 0:
        return short, f" ({short} short)"
    notes = [f"trade in {name_of(deal.item)}"] if deal and not trade_in else []
    if deal and deal.sold:
        notes.append(f"sells {listing(deal.sold, most=2)}")
    return 0, f" ({'; '.join(notes)})" if notes else ""


def suggest_wares(view: Squadron, seat: str | None, filled: Filled) -> list[Choice]:
    if seat is None or view.hindrance(seat):
        return []
    shop = view.shop
    buyer = view.pilots[seat]
    trade_in = None
    if filled.get("trade_in"):
        trade_in = look_up(GoodsRef(filled["trade_in"]), view, seat)
        view = view.with_copies_of(seat)
        give_up(shop, view.pilots[seat], trade_in)
    pilot = view.pilots[seat]
    ships = [look_up(ShipRef(filled["ship"]), view, seat)] if filled.get("ship") else pilot.hangar
    if filled.get("shelf") == "ships":
        return [
            Choice(ware.name, f"{ware.name} · {ware.price} GC{_means(shop, buyer, ware, trade_in)[1]}")
            for ware in sorted(wares(view, pilot, []))
        ]
    ousts = pilot.elite and not any(Bay(shop, ship, pilot.skill).free[shop.elite] for ship in ships)

    def note(ware: Ware) -> str:
        if ware.type == shop.elite:
            return f" (replaces {pilot.elite})" if ousts else ""
        return f" (for the {ware.spare})" if ware.spare else ""

    goods = wares(view, pilot, ships)
    if filled.get("shelf") == "cards":
        # The type comes first, because a form names each of its menus by what is before the colon.
        cards = sorted(ware for ware in goods if ware.type != SHIP and ware.price <= pilot.funds)
        return [Choice(ware.name, f"{ware.type}: {ware.name} · {ware.price} GC{note(ware)}") for ware in cards]
    means = {ware: _means(shop, buyer, ware, trade_in) for ware in goods}
    choices = []
    for ware in sorted(means, key=lambda ware: (means[ware][0] > 0, ware.name.strip('"“'))):
        label = f"{ware.name} · {ware.price} GC · {ware.type}{means[ware][1]}{note(ware)}"
        choices.append(Choice(ware.name, label))
    return choices


def suggest_trade_ins(view: Squadron, seat: str | None, filled: Filled) -> list[Choice]:
    if seat is None:
        return []
    shop = view.shop
    pilot = view.pilots[seat]
    goods: dict[str, Goods] = {ship.name: ship for ship in pilot.hangar}
    goods |= {name: name for name in pilot.cards if not fitting.personal(shop, name)}
    choices = []
    for name, item in goods.items():
        label = f"{name} · fetches {trade_in_value(shop, item)} GC"
        if at_risk := quote(shop, pilot, item).sold:
            label += f" (may also sell {listing(at_risk, most=2)})"
        choices.append(Choice(name, label))
    return choices
