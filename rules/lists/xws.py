"""XWS, the squad file that every X-Wing squad builder exports."""

import json
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rules.core.model import Refused, first_fault
from rules.core.upload import Upload, unfenced
from rules.core.words.names import fold
from rules.core.words.text import clean, shorten
from rules.lists.cards import PILOT, Cards, XCard, faction_named, first_edition, read_cards

SLOTS = {"amd": "Astromech", "samd": "Salvaged Astromech", "ept": "Elite", "mod": "Modification"}
_OLD_SHIPS = {"yt2400freighter": "yt2400", "tieadvancedprototype": "tieadvprototype"}
_SECOND_EDITION_FACTIONS = {"rebel": "rebelalliance", "imperial": "galacticempire", "scum": "scumandvillainy"}


class _Foreign(BaseModel):
    # Builders add keys of their own, and the points that they state are not trusted.
    model_config = ConfigDict(extra="ignore", defer_build=True)


class _Pilot(_Foreign):
    name: str = ""
    id: str = ""
    ship: str = ""
    upgrades: dict[str, list[str]] | tuple[()] | None = None  # some builders write no upgrades as []


class _Squad(_Foreign):
    faction: str
    pilots: list[_Pilot] = Field(min_length=1, max_length=100)


@dataclass(frozen=True)
class Ship:
    pilot: XCard
    upgrades: list[XCard]

    @property
    def points(self) -> int:
        return self.pilot.points + sum(map(self._cost, self.upgrades))

    def _cost(self, card: XCard) -> int:
        fitted = {upgrade.id for upgrade in self.upgrades}
        discount = 0
        if "tiex1" in fitted and card.type == "System":
            discount += 4
        if "renegaderefit" in fitted and card.type == "Elite":
            discount += 1
        if "vaksai" in fitted:
            discount += 1
        # A discount stops at 0, but leaves a negative cost as it is.
        return max(card.points - discount, min(card.points, 0))


@dataclass(frozen=True)
class Squad:
    faction: str
    ships: list[Ship]
    unknown: list[str]

    @property
    def points(self) -> int:
        return sum(ship.points for ship in self.ships)


def brought(file: Upload | None, text: str | None, table: str) -> Squad:
    """A squad that a player uploaded or pasted, read against their campaign's card table."""
    if bool(file) == bool(text):
        raise Refused("Export the squad from your builder as XWS, then either attach the file or paste its text.")
    file = file or Upload(name="That text", data=unfenced(text or "").strip().encode())
    return read_squad(file, read_cards(table), first_edition_cards=table == first_edition())


def read_squad(file: Upload, cards: Cards, *, first_edition_cards: bool) -> Squad:
    data = file.read_json()
    advice = "In your squad builder, export the squad as XWS."
    if not isinstance(data, dict):
        raise Refused(f"{file.name} is not an XWS squad. {advice}")
    try:
        listed = _Squad.model_validate(data)
    except ValidationError as error:
        where, why = first_fault(error)
        raise Refused(f"{file.name} is not an XWS squad: at {clean(where)}, {why}. {advice}") from None
    if first_edition_cards and any(pilot.id for pilot in listed.pilots):
        raise Refused(
            f"{file.name} is a second-edition squad, and this campaign has first-edition cards. "
            "The GM can upload a second-edition card table."
        )
    squad = Squad(faction_named(clean(listed.faction)), [], [])
    for entry in listed.pilots:
        pilot = _pilot(entry, squad.faction, cards)
        if pilot is None:
            squad.unknown.append(shorten(clean(f"pilot “{entry.id or entry.name}” ({entry.ship or 'no ship'})"), 80))
            continue
        upgrades = []
        for slot, ids in dict(entry.upgrades or {}).items():
            for id_ in ids:
                if card := _upgrade(SLOTS.get(fold(slot), slot), id_, cards):
                    upgrades.append(card)
                else:
                    squad.unknown.append(shorten(clean(f"upgrade “{id_}” ({slot})"), 80))
        squad.ships.append(Ship(pilot, upgrades))
    return squad


def write_squad(name: str, squad: Squad, *, first_edition_cards: bool) -> str:
    keys = {slot: key for key, slot in SLOTS.items()} if first_edition_cards else {}
    pilots = []
    for ship in squad.ships:
        upgrades: dict[str, list[str]] = {}
        for card in ship.upgrades:
            upgrades.setdefault(keys.get(card.type, card.type.lower().replace(" ", "-")), []).append(card.id)
        pilot = {"name" if first_edition_cards else "id": ship.pilot.id, "ship": fold(ship.pilot.ships[0])}
        pilots.append(pilot | {"points": ship.points, "upgrades": upgrades})
    faction = squad.faction if first_edition_cards else _SECOND_EDITION_FACTIONS.get(squad.faction, squad.faction)
    version = "1.0.0" if first_edition_cards else "2.0.0"
    data = {"version": version, "name": name, "faction": faction, "points": squad.points, "pilots": pilots}
    return json.dumps(data, indent=2)


def _candidates(id_: str, cards: Cards) -> list[XCard]:
    """Best first. Builders disagree on which of two cards of one name takes the suffix, as with R2-D2 the crew."""
    id_ = id_.strip().lower()
    return cards.with_id(id_) + cards.named(id_) + cards.named(id_.rpartition("-")[0])


def _pilot(entry: _Pilot, faction: str, cards: Cards) -> XCard | None:
    ship = _OLD_SHIPS.get(fold(entry.ship), fold(entry.ship))
    pilots = [card for card in _candidates(entry.id or entry.name, cards) if card.type == PILOT]
    # The fore and aft cards of a huge ship name their section after the ship.
    fitting = [card for card in pilots if ship in ("", fold(card.ships[0]), fold(card.ships[0].partition("(")[0]))]
    if entry.id and not fitting:
        # A second-edition id is enough by itself, however the group's table spells the ship.
        fitting = pilots
    return next((card for card in fitting if card.serves(faction)), fitting[0] if fitting else None)


def _upgrade(slot: str, id_: str, cards: Cards) -> XCard | None:
    return next((card for card in _candidates(id_, cards) if fold(card.type) == fold(slot)), None)
