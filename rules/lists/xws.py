"""XWS, the squad file that every X-Wing squad builder exports."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rules.core.model import Model, Refused, first_fault
from rules.core.upload import Upload, is_link, unfenced
from rules.core.words.names import fold
from rules.core.words.text import clean, listing, shorten
from rules.lists.cards import PILOT, Cards, XCard, faction_named, read_cards
from rules.lists.editions import EDITIONS, edition_of

SLOTS = {"amd": "Astromech", "samd": "Salvaged Astromech", "ept": "Elite", "mod": "Modification"}
_OLD_SHIPS = {"yt2400freighter": "yt2400", "tieadvancedprototype": "tieadvprototype"}
_SECOND_EDITION_FACTIONS = {"rebel": "rebelalliance", "imperial": "galacticempire", "scum": "scumandvillainy"}
_ADVICE = (
    "In your squad builder, choose Export and then XWS (in YASB, Print/Export; in Launch Bay Next, the squad's "
    "Export menu). Paste that text, or attach it as a file."
)
_ID_LENGTH = 100
_MOST_UPGRADES = 50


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
    points: object = None
    ruleset: object = None


class Entry(Model):
    """A ship, by the ids that its builder gave."""

    pilot: str
    ship: str = ""
    upgrades: list[tuple[str, str]] = []  # each one's slot and id


class SquadList(Model):
    """What an XWS file says, before any card is looked up. A move can journal it, and `priced` reads it later."""

    name: str  # the file's
    faction: str
    second_edition: bool
    entries: list[Entry]
    stated: int | None = None
    ruleset: str = ""


@dataclass(frozen=True)
class Ship:
    pilot: XCard
    upgrades: list[XCard]

    @property
    def spent(self) -> int:
        """On upgrades. Those that a pilot comes with are free."""
        return sum(self._cost(card) for card in self.upgrades if card.id not in self.pilot.fixed)

    @property
    def points(self) -> int:
        return self.pilot.points + (self.spent if self.pilot.loadout is None else 0)

    def _cost(self, card: XCard) -> int:
        price = card.cost(self.pilot) or 0
        fitted = {upgrade.id for upgrade in self.upgrades}
        discount = 0
        if "tiex1" in fitted and card.type == "System":
            discount += 4
        if "renegaderefit" in fitted and card.type == "Elite":
            discount += 1
        if "vaksai" in fitted:
            discount += 1
        # A discount stops at 0, but leaves a negative cost as it is.
        return max(price - discount, min(price, 0))


@dataclass(frozen=True)
class Squad:
    faction: str
    ships: list[Ship]
    unknown: list[str]
    notes: list[str] = field(default_factory=list)  # worth telling the player, but no breach

    @property
    def points(self) -> int:
        return sum(ship.points for ship in self.ships)


def uploaded(file: Upload) -> SquadList:
    text = unfenced(file.text()).strip()
    if is_link(text):
        raise Refused(f"{file.name} is a builder's link, which holds no card names. Use Export XWS. {_ADVICE}")
    if not text.startswith(("{", "[")):
        raise Refused(f"{file.name} is not an XWS squad. {_ADVICE}")
    try:
        data = Upload(name=file.name, data=text.encode()).read_json()
    except Refused as refusal:
        raise Refused(f"{refusal} {_ADVICE}") from None
    if not isinstance(data, dict):
        raise Refused(f"{file.name} is not an XWS squad. {_ADVICE}")
    try:
        squad = _Squad.model_validate(data)
    except ValidationError as error:
        where, why = first_fault(error)
        raise Refused(f"{file.name} is not an XWS squad: at {_tidy(where)}, {why}. {_ADVICE}") from None
    stated = str(squad.points).removesuffix(".0")
    return SquadList(
        name=file.name,
        faction=_tidy(squad.faction),
        second_edition=any(pilot.id for pilot in squad.pilots),
        entries=[_entry(file.name, pilot) for pilot in squad.pilots],
        stated=int(stated) if stated.isdecimal() and len(stated) < 7 else None,
        ruleset=_tidy(squad.ruleset) if isinstance(squad.ruleset, str) else "",
    )


def pasted(text: str) -> SquadList:
    return uploaded(Upload(name="That text", data=text.encode(errors="replace")))


def _tidy(text: str) -> str:
    return shorten(clean(text), _ID_LENGTH)


def _entry(name: str, pilot: _Pilot) -> Entry:
    upgrades = [(slot, id_) for slot, ids in dict(pilot.upgrades or {}).items() for id_ in ids]
    if len(upgrades) > _MOST_UPGRADES:
        raise Refused(f"{name} has a ship with more than {_MOST_UPGRADES} upgrades, which is the limit. {_ADVICE}")
    tidied = [(_tidy(slot), _tidy(id_)) for slot, id_ in upgrades]
    return Entry(pilot=_tidy(pilot.id or pilot.name), ship=_tidy(pilot.ship), upgrades=tidied)


def priced(listed: SquadList, table: str) -> Squad:
    """A squad, read against its campaign's card table."""
    edition = edition_of(table)
    squad = _look_up(listed, read_cards(table), first_edition_cards=edition == "first")
    built_for = EDITIONS.get(fold(listed.ruleset))
    if edition and built_for and built_for is not EDITIONS[edition]:
        squad.notes.insert(0, f"It was built for {listed.ruleset} points, and is priced here by {edition.upper()}.")
    return squad


def brought(file: SquadList | None, text: str | None) -> SquadList:
    """The squad of a command that takes either a file or pasted text."""
    if bool(file) == bool(text):
        raise Refused("Export the squad from your builder as XWS, then either attach the file or paste its text.")
    return file or pasted(text or "")


def _look_up(listed: SquadList, cards: Cards, *, first_edition_cards: bool) -> Squad:
    if first_edition_cards and listed.second_edition:
        raise Refused(
            f"{listed.name} is a second-edition squad, and this campaign has first-edition cards. "
            "The GM can change to second-edition cards, or you can export XWS from a first-edition builder."
        )
    if cards.second_edition and not listed.second_edition:
        raise Refused(f"{listed.name} is a first-edition squad, and this campaign has second-edition cards. {_ADVICE}")
    squad = Squad(faction_named(listed.faction, second_edition=cards.second_edition), [], [])
    for entry in listed.entries:
        pilot = _pilot(entry, squad.faction, cards, second_edition=listed.second_edition)
        if pilot is None:
            squad.unknown.append(shorten(f"pilot “{entry.pilot}” ({entry.ship or 'no ship'})", 80))
            continue
        # Builders differ on whether they list the upgrades that a pilot comes with.
        upgrades = [card for id_ in pilot.fixed for card in _upgrades(cards.with_id(id_))[:1]]
        for slot, id_ in entry.upgrades:
            if id_.lower() in pilot.fixed:
                continue
            if card := _upgrade(slot, id_, cards, second_edition=listed.second_edition):
                upgrades.append(card)
            else:
                squad.unknown.append(shorten(f"upgrade “{id_}” ({slot})", 80))
        squad.ships.append(Ship(pilot, upgrades))
    squad.notes.extend(_notes(listed, squad))
    return squad


def _notes(listed: SquadList, squad: Squad) -> Iterator[str]:
    if listed.stated and listed.stated != squad.points and not squad.unknown:
        yield (
            f"Your builder makes it {listed.stated} points, and the card table {squad.points}. "
            "One of them may be out of date."
        )
    chosen = (card for ship in squad.ships for card in (ship.pilot, *ship.upgrades) if card.id not in ship.pilot.fixed)
    if extended := dict.fromkeys(card.name for card in chosen if not card.standard):
        yield f"Outside standard play: {listing(extended, most=10)}."


def write_squad(name: str, squad: Squad, *, first_edition_cards: bool) -> str:
    keys = {slot: key for key, slot in SLOTS.items()} if first_edition_cards else {}
    pilots = []
    for ship in squad.ships:
        upgrades: dict[str, list[str]] = {}
        for card in ship.upgrades:
            upgrades.setdefault(keys.get(card.type, card.type.lower().replace(" ", "-")), []).append(card.id)
        model = fold((ship.pilot.ship_ids or ship.pilot.ships)[0])
        pilot = {"name" if first_edition_cards else "id": ship.pilot.id, "ship": model}
        pilots.append(pilot | {"points": ship.points, "upgrades": upgrades})
    faction = squad.faction if first_edition_cards else _SECOND_EDITION_FACTIONS.get(squad.faction, squad.faction)
    version = "1.0.0" if first_edition_cards else "2.0.0"
    data = {"version": version, "name": name, "faction": faction, "points": squad.points, "pilots": pilots}
    return json.dumps(data, indent=2)


def _candidates(id_: str, cards: Cards, *, second_edition: bool) -> list[XCard]:
    """Best first. An id with a suffix is another card than the one without, and has its own price."""
    id_ = id_.lower()
    # First-edition builders disagree on which of two cards of one name takes the suffix, as with R2-D2 the crew.
    namesakes = [card for card in cards.named(id_) if not second_edition or not card.id.startswith(fold(id_))]
    return cards.with_id(id_) + namesakes


def _pilot(entry: Entry, faction: str, cards: Cards, *, second_edition: bool) -> XCard | None:
    ship = _OLD_SHIPS.get(fold(entry.ship), fold(entry.ship))
    pilots = [card for card in _candidates(entry.pilot, cards, second_edition=second_edition) if card.type == PILOT]
    # The fore and aft cards of a huge ship name their section after the ship.
    fitting = [
        card
        for card in pilots
        if ship in ("", *card.ship_ids, fold(card.ships[0]), fold(card.ships[0].partition("(")[0]))
    ]
    if second_edition and not fitting:
        # A second-edition id is enough by itself, however the group's table spells the ship.
        fitting = [card for card in pilots if card.id == entry.pilot.lower() or len(pilots) == 1]
    return next((card for card in fitting if card.serves(faction)), fitting[0] if fitting else None)


def _upgrades(cards: list[XCard]) -> list[XCard]:
    return [card for card in cards if card.type != PILOT]


def _upgrade(slot: str, id_: str, cards: Cards, *, second_edition: bool) -> XCard | None:
    slot = fold(SLOTS.get(fold(slot), slot))
    fitting = [card for card in _candidates(id_, cards, second_edition=second_edition) if fold(card.type) == slot]
    if second_edition and not fitting:
        # Builders spell slots in several ways, and file a card that takes two under either.
        fitting = _upgrades(cards.with_id(id_.lower()))
    return next(iter(_upgrades(fitting)), None)
