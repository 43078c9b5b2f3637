"""Upgrade bars: what fits where, and where cards go when their ship or their slot does."""

from collections import Counter
from collections.abc import Iterable
from itertools import count

from rules.core.model import Refused
from rules.core.words.text import bold, command, listing
from rules.games.pilots.catalogue import MODIFICATION, REBEL, TITLE, Catalogue, ShipType
from rules.games.pilots.state import Pilot, Ship
from rules.lists.cards import XCard, faction_title

ELITE_SKILL = 3
MOST_SHIPS = 10


def barred(shop: Catalogue, card: XCard, kind: ShipType, skill: int) -> str:
    """Which of the card's own limits keeps it off this type of ship, if any does."""
    if not card.serves(REBEL):
        return f"it is for {listing(map(faction_title, card.factions))} pilots only"
    if card.id == "r2d6":
        return "it gives an Elite slot to a pilot who has none, and here that slot must be bought"
    if not card.suits(kind.model, kind.ids):
        return f"it is for the {listing(shop.ships_for(card), 'or', 4)} only"
    if card.sizes and kind.size not in card.sizes:
        return f"it is for {listing(card.sizes, 'or')} ships only"
    least = max(card.min_skill, ELITE_SKILL) if card.type == shop.elite else card.min_skill
    if skill < least:
        return f"it takes Pilot Skill {least}"
    if kind.cost_of(card, skill) is None:
        return "the card table has no price for it"
    return ""


class Bay:
    """A ship's upgrade bar, as its cards have changed it."""

    def __init__(self, shop: Catalogue, ship: Ship, skill: int) -> None:
        self._shop = shop
        self.ship = ship
        self.kind = shop.ships[ship.type]
        self._skill = skill
        self.cards = [shop.upgrades[name] for name in ship.cards]
        self.bar = Counter([*self.kind.bar, *(slot for card in self.cards for slot in card.grants)])
        self.bar -= Counter(slot for card in self.cards for slot in card.removes)
        self.free = self.bar - Counter(slot for card in self.cards for slot in _slots(card))

    def fits(self, card: XCard) -> bool:
        return self._has_room(card) and not self.misfit(card)

    def is_full(self, slot: str) -> bool:
        return bool(self.bar[slot]) and not self.free[slot]

    def misfit(self, card: XCard) -> str:
        if why := barred(self._shop, card, self.kind, self._skill):
            return why
        if not self.bar[card.type]:
            return f"there is no {card.type} slot. The bar is {listing(self.bar.elements())}"
        if not self._has_room(card):
            held = [other.name for other in self.cards if other.type == card.type]
            if len(set(_slots(card))) > 1:
                return f"it takes free {listing(_slots(card))} slots"
            if len(_slots(card)) > 1:
                return f"it takes {len(_slots(card))} {card.type} slots, and the ship has {self.free[card.type]} free"
            return f"the {card.type} {'slots hold' if self.bar[card.type] > 1 else 'slot holds'} {listing(held)}"
        if card in self.cards and (card.limited or card.type in (self._shop.elite, MODIFICATION, TITLE)):
            return "a ship may have only one"
        if not all(self.bar[slot] for slot in card.needs):
            return f"it needs {listing(card.needs)} slots"
        together = [card, *self.cards]
        ids = {each.id for each in together}
        if "smugglingcompartment" in ids and any(each.type == MODIFICATION and each.points > 3 for each in together):
            return "beside a Smuggling Compartment, a Modification may cost at most 3"
        if "havoc" in ids and card.type == "Salvaged Astromech" and not card.unique:
            return "Havoc takes only a unique Salvaged Astromech"
        return ""

    def _has_room(self, card: XCard) -> bool:
        slots = _slots(card)
        return all(self.free[slot] + card.grants.count(slot) >= slots.count(slot) for slot in slots)


def _slots(card: XCard) -> tuple[str, ...]:
    return card.slots or (card.type,)


def has_astromech(shop: Catalogue, ship: Ship) -> bool:
    return any(shop.upgrades[name].type.endswith("Astromech") for name in ship.cards)


def crew(shop: Catalogue, ship: Ship) -> list[str]:
    return [name for name in ship.cards if shop.upgrades[name].type in shop.crew]


def ordnance(shop: Catalogue, ship: Ship) -> list[str]:
    """Refits take an ordnance slot and cost nothing, but can't be fired."""
    return [name for name in ship.cards if shop.upgrades[name].type in shop.ordnance and shop.price(name)]


def personal(shop: Catalogue, name: str) -> bool:
    """Crew and elite cards are never traded in, and need no ship."""
    return shop.upgrades[name].type in (*shop.crew, shop.elite)


def add_ship(pilot: Pilot, kind: str, entry: str, *, first: bool = False) -> Ship:
    """A new ship, which is known by the entry that brought it."""
    taken = [ship.id for ship in pilot.hangar]
    ids = (f"ship {entry}.{number}" for number in count(1))
    ship = Ship(id=next(id_ for id_ in ids if id_ not in taken), name=kind, type=kind)
    park(pilot, ship, first=first)
    return ship


def park(pilot: Pilot, ship: Ship, *, first: bool) -> None:
    """Put a ship in the hangar, under a name that no other there has."""
    if len(pilot.hangar) >= MOST_SHIPS:
        raise Refused(f"A hangar holds at most {MOST_SHIPS} ships. Trade one in, with {command('pilot sell')}.")
    taken = [other.name for other in pilot.hangar]
    names = (ship.type if number == 1 else f"{ship.type} #{number}" for number in count(1))
    ship.name = next(name for name in names if name not in taken)
    pilot.hangar.insert(0 if first else len(pilot.hangar), ship)


def take_out(pilot: Pilot, name: str, ships: Iterable[Ship] | None = None) -> Ship | None:
    """Remove one copy, and return the ship that it was on. A spare goes before one that is being flown."""
    if ships is None and name in pilot.reserve:
        pilot.reserve.remove(name)
        return None
    ship = next(ship for ship in (reversed(pilot.hangar) if ships is None else ships) if name in ship.cards)
    ship.cards.remove(name)
    return ship


def rehome(
    shop: Catalogue, pilot: Pilot, loose: Iterable[str] = (), first: Ship | None = None
) -> tuple[list[str], list[str]]:
    """Find places for loose cards, and for any that have lost their slot. Returns the news, and the cards left over."""
    left = list(loose)
    for ship in pilot.hangar:
        fitted = ship.cards
        ship.cards = []
        left += _load(shop, ship, pilot.skill, fitted)
    news = []
    for ship in sorted(pilot.hangar, key=lambda ship: ship is not first):
        before = len(ship.cards)
        # A card that takes a slot away would unseat others, so only its owner fits one to a loaded ship.
        choosy = [name for name in left if shop.upgrades[name].removes and before]
        left = choosy + _load(shop, ship, pilot.skill, [name for name in left if name not in choosy])
        if moved := ship.cards[before:]:
            news.append(f"Moved to the {ship.name}: {listing(moved)}.")
    if waiting := [name for name in left if personal(shop, name)]:
        pilot.reserve += waiting
        news.append(f"In reserve: {listing(waiting)}.")
    return news, [name for name in left if name not in waiting]


def slot_lines(shop: Catalogue, pilot: Pilot, ship: Ship) -> list[str]:
    bay = Bay(shop, ship, pilot.skill)
    lines = [f"{card.type}: {bold(name)}" for name, card in zip(ship.cards, bay.cards, strict=True)]
    if empty := [f"{number} × {slot}" if number > 1 else slot for slot, number in bay.free.items()]:
        lines.append(f"Empty: {', '.join(empty)}")
    if pilot.elite and (why := barred(shop, shop.upgrades[pilot.elite], bay.kind, pilot.skill)):
        lines.append(f"{pilot.elite} can't be used in this ship: {why}.")
    return lines


def _load(shop: Catalogue, ship: Ship, skill: int, names: list[str]) -> list[str]:
    """Fit as many as will go, and return the rest. Cards that change the bar go first, and then the dearest."""

    def order(name: str) -> tuple[bool, bool, int]:
        card = shop.upgrades[name]
        return not card.removes, not card.grants, -card.points

    left = sorted(names, key=order)
    while left:
        bay = Bay(shop, ship, skill)
        if (name := next((name for name in left if bay.fits(shop.upgrades[name])), None)) is None:
            break
        left.remove(name)
        ship.cards.append(name)
    return left
