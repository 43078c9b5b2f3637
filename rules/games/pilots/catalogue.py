"""What exists to be bought or dealt: the Emporium's ships, and the cards under the names that are stored."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import resources

from rules.core.words.names import fold, match
from rules.lists.cards import Cards, XCard, read_cards
from rules.lists.spreadsheets import Row, read_csv

REBEL = "rebel"
IMPERIAL = "imperial"
NONE = "none"
TITLE = "Title"
MODIFICATION = "Modification"
SHIP_COLUMNS = {"name": ("ship", "ship type"), "cost": ("price", "gc"), "basic": (), "model": (), "also": ()}


@dataclass(frozen=True)
class ShipType:
    name: str
    cost: int
    basic: bool
    model: str  # its name in the card table
    also: tuple[str, ...]
    size: str
    bar: tuple[str, ...]
    plainest: XCard | None  # the pilot card that it takes its facts from

    @property
    def ids(self) -> tuple[str, ...]:
        return self.plainest.ship_ids if self.plainest else ()

    def cost_of(self, card: XCard, skill: int) -> int | None:
        """An upgrade's price, which may depend on the ship or the pilot. None if it is not sold."""
        if card.scaled_by and self.plainest:
            return card.cost(replace(self.plainest, skill=skill))
        return card.points if card.priced else None


def built_in(table: str) -> str:
    return resources.files(__package__).joinpath(f"{table}.csv").read_text("utf-8")


def several(typed: str | None) -> list[str]:
    return [part.strip() for part in re.split("[,;|\n]", typed or "") if part.strip()]


class Catalogue:
    def __init__(self, cards: Cards, ships: list[Row]) -> None:
        self.cards = cards
        self.elite = "Talent" if cards.second_edition else "Elite"
        self.crew = ("Crew", "Gunner") if cards.second_edition else ("Crew",)
        self.ordnance = ("Torpedo", "Missile", "Device" if cards.second_edition else "Bomb")
        self.top_skill = 6 if cards.second_edition else 9
        self.pilots: dict[str, list[XCard]] = {}
        for card in cards.pilots:
            self.pilots.setdefault(card.ships[0], []).append(card)
        self.imperials = {
            model: imperial
            for model, pilots in self.pilots.items()
            if (imperial := [card for card in pilots if card.serves(IMPERIAL) and "huge" not in card.sizes])
        }
        self.aces = sorted({card.name for pilots in self.imperials.values() for card in pilots if card.unique})
        self.upgrades: dict[str, XCard] = {}
        self._upgrades: dict[str, list[str]] = {}
        for card in cards.upgrades:
            self._add_upgrade(card)
        self._models = {fold(model): model for model in self.pilots}
        self._with_id = {id_: card.ships[0] for card in cards.pilots for id_ in card.ship_ids}
        self.ships: dict[str, ShipType] = {}
        for row in ships:
            self._add_ship(row)
        self._ships = {fold(name): each for each in self.ships.values() for name in (each.model, *each.also)}
        self._ships |= {fold(name): each for name, each in self.ships.items()}

    def _add_upgrade(self, card: XCard) -> None:
        """A second card of one name is told apart by its slot, or else by its id: “R2-D2 (Crew)”."""
        name = card.name
        namesakes = self._upgrades.setdefault(fold(name), [])
        if namesakes:
            same_slot = any(self.upgrades[other].type == card.type for other in namesakes)
            name += f" ({card.id.rpartition('-')[2] if same_slot else card.type})"
            self._upgrades[fold(name)] = [name]
        namesakes.append(name)
        self.upgrades[name] = card

    def _add_ship(self, row: Row) -> None:
        name = row.text("name", required=True, most=40)
        also = tuple(several(row.text("also", most=400)))
        if fold(name) in map(fold, self.ships):
            raise row.fault(f"{name} is listed twice")
        model = row.text("model") or name
        model = next(filter(None, (self._models.get(fold(each)) for each in (model, name, *also))), model)
        pilots = [card for card in self.pilots.get(model, []) if not card.fixed]
        if self.cards.second_edition:
            # Each faction's version of a ship has a bar of its own.
            pilots = [card for card in pilots if card.serves(REBEL)] or pilots
        plainest = min(pilots, key=lambda card: (card.unique, not card.serves(REBEL), card.points), default=None)
        bar = [slot for slot in plainest.slots if slot != self.elite] if plainest else []
        if not self.cards.second_edition:
            # Every first-edition ship has these two slots, unprinted.
            bar = [*(slot for slot in bar if slot not in (TITLE, MODIFICATION)), TITLE, MODIFICATION]
        size = plainest.sizes[0] if plainest and plainest.sizes else "small"
        cost = row.number("cost", 0, 999)
        self.ships[name] = ShipType(name, cost, row.flag("basic"), model, also, size, tuple(bar), plainest)

    def find_ship(self, typed: str) -> ShipType | None:
        return self._ships.get(fold(typed))

    def spellings(self, kind: str) -> list[str]:
        """All that may be typed for a type of ship."""
        return [spelling for spelling, each in self._ships.items() if each.name == kind]

    def ship(self, typed: str, offer: Iterable[str] | None = None) -> ShipType:
        return self.find_ship(typed) or self.ships[match(typed, self.ships, "ship", offer)]

    def find_model(self, typed: str) -> str | None:
        return ship.model if (ship := self.find_ship(typed)) else self._models.get(fold(typed))

    def ships_for(self, upgrade: XCard) -> Iterable[str]:
        """The names of the ships that an upgrade is limited to."""
        return upgrade.ships or [self._with_id.get(id_, id_) for id_ in upgrade.ship_ids]

    def namesakes(self, typed: str) -> list[str]:
        """The upgrades that a name may mean."""
        return self._upgrades.get(fold(typed), [])

    def upgrade(self, typed: str) -> str:
        return (self.namesakes(typed) or [match(typed, self.upgrades, "upgrade card")])[0]

    def name_of(self, card: XCard) -> str:
        return next(name for name in self.namesakes(card.name) if self.upgrades[name] == card)

    def price(self, card: str) -> int:
        """The lowest that it sells for. A trade-in fetches half of this, so that no card can be sold at a profit."""
        return max(0, self.upgrades[card].points)

    def price_on(self, card: str, ship: str, skill: int) -> int:
        return max(0, self.ships[ship].cost_of(self.upgrades[card], skill) or 0)


def ship_rows(text: str, name: str = "The ship table") -> list[Row]:
    return read_csv(name, text, SHIP_COLUMNS, ("name", "cost"))


# Nearly every move needs it, and reading the card table takes far longer than a move does.
@lru_cache(maxsize=16)
def catalogue(cards: str, ships: str) -> Catalogue:
    return Catalogue(read_cards(cards), ship_rows(ships))
