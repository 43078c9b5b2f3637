"""What is to be had: unique cards, and the models and cards that the club owns."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from operator import countOf

from rules.core.words.text import command, listing
from rules.games.pilots.catalogue import ShipType
from rules.games.pilots.state import Squadron

COLUMNS = {"name": ("item", "ship", "card", "model"), "count": ("quantity", "qty", "number", "owned", "copies")}
_BARGAIN = f"Try {command('pilot swap')}."


def collection(squadron: Squadron) -> dict[str, int]:
    """By the card table's names for models, upgrades and pilots."""
    return json.loads(squadron.table("collection")) if "collection" in squadron.tables else {}


class Stock:
    """Who holds what. It looks once, when first asked, so make another after a change."""

    def __init__(self, squadron: Squadron) -> None:
        self._shop = squadron.shop
        self._limit = squadron.settings.collection
        self._owned = collection(squadron)
        self._squadron = squadron

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders = defaultdict(list)
        for seat, pilot in self._squadron.serving.items():
            for name in (*pilot.cards, *(self._shop.ships[ship.type].model for ship in pilot.hangar)):
                holders[name].append(seat)
        return holders

    def has_model(self, model: str, dealt: Iterable[str] = ()) -> bool:
        """Whether one is spare, besides any among those `dealt` to the enemy."""
        return self._limit == "off" or self._spare(model) > countOf(dealt, model)

    def has_card(self, name: str, dealt: Iterable[str] = ()) -> bool:
        return self._limit != "on" or self._spare(name) > countOf(dealt, name)

    def has_pilot(self, name: str, dealt: Iterable[str]) -> bool:
        """Pilot cards come with their model, unless the collection gives a count."""
        return self._limit != "on" or name not in self._owned or self._owned[name] > countOf(dealt, name)

    def ship_fault(self, kind: ShipType) -> str:
        return "" if self.has_model(kind.model) else self._sold_out(kind.name, kind.model)

    def card_fault(self, name: str) -> str:
        card = self._shop.upgrades[name]
        if card.unique:
            if card.name in self._squadron.dead_crew:
                return f"{card.name} was killed in action, and is gone for good."
            for other in self._shop.namesakes(card.name):
                if self._holders[other]:
                    return f"{card.name} is unique, and {self._holders[other][0]} has it. {_BARGAIN}"
        if 0 < (most := card.copies or card.restricted) <= len(self._holders[name]):
            holders = listing(dict.fromkeys(self._holders[name]))
            return f"A squadron may have {most} of {name}, and they are held by {holders}. {_BARGAIN}"
        return "" if self.has_card(name) else self._sold_out(name, name)

    def basic_ships(self) -> list[ShipType]:
        """House: with no basic model left the cheapest is flown by proxy, so that nobody is grounded."""
        basic = [kind for kind in self._shop.ships.values() if kind.basic]
        return [kind for kind in basic if self.has_model(kind.model)] or [min(basic, key=lambda kind: kind.cost)]

    def basic_fault(self, kind: ShipType) -> str:
        return "" if kind in self.basic_ships() else self.ship_fault(kind)

    def _spare(self, name: str) -> int:
        return self._owned.get(name, 0) - len(self._holders[name])

    def _sold_out(self, shown: str, name: str) -> str:
        if not self._owned.get(name):
            return f"{shown} is out of stock: the club's collection has none."
        holders = listing(dict.fromkeys(self._holders[name]))
        return f"{shown} is out of stock: the club owns {self._owned[name]}, held by {holders}. {_BARGAIN}"
