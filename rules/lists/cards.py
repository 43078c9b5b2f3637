"""A card table, built in or a group's own."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rules.core.model import Refused
from rules.core.upload import Upload
from rules.core.words.names import fold
from rules.lists.editions import EDITIONS
from rules.lists.spreadsheets import Row, read_csv, tidied

PILOT = "Pilot"
_NAME = "The card table"
_FIRST_COLUMNS = {
    "type": ("slot", "kind"),
    "name": ("card",),
    "id": ("xws",),
    "faction": (),
    "ship": (),
    "size": (),
    "skill": ("pilot skill", "ps", "initiative"),
    "points": ("cost", "pts"),
    "unique": (),
    "limited": (),
    "slots": (),
    "grants": (),
    "removes": (),
    "needs": (),
    "min skill": (),
}
COLUMNS = _FIRST_COLUMNS | {
    "ship id": (),
    "agility": (),
    "loadout": ("loadout value", "loadout points"),
    "restricted": (),
    "fixed upgrades": ("standard loadout",),
    "standard": (),
}
REQUIRED = ("type", "name", "points")
# Each faction's title, and then its other spellings.
_FACTIONS = {
    "rebel": ("Rebel", "rebels", "rebelalliance"),
    "imperial": ("Imperial", "imperials", "empire", "galacticempire"),
    "scum": ("Scum", "scumandvillainy", "scumvillainy"),
    "resistance": ("Resistance",),
    "firstorder": ("First Order",),
    "galacticrepublic": ("Republic",),
    "separatistalliance": ("Separatist", "separatists", "cis"),
}
_SPELT = {fold(spelling): faction for faction, spellings in _FACTIONS.items() for spelling in (faction, *spellings)}
_FIRST_EDITION_SIDES = {"resistance": "rebel", "firstorder": "imperial"}
_SCALE = re.compile(r"(agility|size|initiative) ?: ?(\w+ ?= ?-?[0-9]{1,4}(?: ?\| ?\w+ ?= ?-?[0-9]{1,4})*)")


def faction_named(typed: str, *, second_edition: bool = False) -> str:
    """A faction's key, for any of its spellings. First edition counts two of the later factions as earlier ones."""
    faction = _SPELT.get(fold(typed), fold(typed))
    return faction if second_edition else _FIRST_EDITION_SIDES.get(faction, faction)


def faction_title(faction: str) -> str:
    return _FACTIONS[faction][0] if faction in _FACTIONS else faction.title()


@dataclass(frozen=True)
class XCard:
    """A pilot or an upgrade. For an upgrade, `factions`, `ships` and `sizes` are limits, and empty means none."""

    type: str
    name: str
    id: str
    factions: tuple[str, ...]
    ships: tuple[str, ...]
    sizes: tuple[str, ...]
    skill: int
    points: int  # the lowest, if the price depends on the ship; 0 if there is none
    unique: bool
    limited: bool  # to one on a ship
    slots: tuple[str, ...]  # a pilot's upgrade bar, or the slots that an upgrade takes
    grants: tuple[str, ...]  # slots that an upgrade adds to the bar
    removes: tuple[str, ...]
    needs: tuple[str, ...]  # slots that the bar must have, filled or not
    min_skill: int
    ship_ids: tuple[str, ...] = ()
    agility: int | None = None
    loadout: int | None = None  # what a pilot may spend on upgrades, which then cost the squad nothing
    fixed: tuple[str, ...] = ()  # the ids of the upgrades that a pilot comes with, and the only ones it takes
    copies: int = 0  # the most cards of this name in a squad, where there is a limit
    restricted: int = 0  # the most of this very card
    standard: bool = True
    priced: bool = True
    scaled_by: str = ""  # agility, size or initiative
    scale: tuple[tuple[str, int], ...] = ()

    def cost(self, pilot: "XCard") -> int | None:
        """What this card costs on a pilot's ship, or None if the table does not say."""
        if not self.scaled_by:
            return self.points if self.priced else None
        steps = {"agility": pilot.agility, "initiative": pilot.skill, "size": "".join(pilot.sizes)}
        return dict(self.scale).get(str(steps[self.scaled_by]))

    def suits(self, ship: str, ship_ids: tuple[str, ...] = ()) -> bool:
        """Whether an upgrade is for that type of ship. A table may name it, or give its id."""
        if not (self.ship_ids or self.ships):
            return True
        allowed = {*self.ship_ids, *map(fold, self.ships)}
        return bool(allowed & {*ship_ids, fold(ship)})

    def serves(self, faction: str) -> bool:
        return not self.factions or faction in self.factions


class Cards:
    def __init__(self, cards: list[XCard], *, second_edition: bool = False) -> None:
        self.second_edition = second_edition
        self.pilots = [card for card in cards if card.type == PILOT]
        self.upgrades = [card for card in cards if card.type != PILOT]
        self.factions = tuple(dict.fromkeys(faction for card in self.pilots for faction in card.factions))
        self.loadouts = any(card.loadout for card in self.pilots)
        self._by_name: dict[str, list[XCard]] = {}
        self._by_id: dict[str, list[XCard]] = {}
        for card in cards:
            self._by_name.setdefault(fold(card.name), []).append(card)
            self._by_id.setdefault(card.id, []).append(card)

    def named(self, name: str) -> list[XCard]:
        return self._by_name.get(fold(name), [])

    def with_id(self, id_: str) -> list[XCard]:
        return self._by_id.get(id_, [])


def first_edition() -> str:
    return EDITIONS["first"].table


# Reading a table takes long enough to hold up everyone's commands at each keystroke of an autocomplete.
@lru_cache(maxsize=16)
def read_cards(text: str, name: str = _NAME) -> Cards:
    return _cards(read_csv(name, text, COLUMNS, REQUIRED), name)


def uploaded(file: Upload, name: str = _NAME) -> str:
    """A group's own table, checked, as the text to store."""
    rows = read_csv(name, file.text(), COLUMNS, REQUIRED)
    cards = _cards(rows, name)
    # A campaign knows its list by the text that it stores, so a copy of a built-in table is stored as that.
    for edition in EDITIONS.values():
        if edition.table.count("\n") == len(rows) + 1:
            built_in = read_cards(edition.table)
            if (cards.pilots, cards.upgrades) == (built_in.pilots, built_in.upgrades):
                return edition.table
    return tidied(rows, [column for column in COLUMNS if column in _FIRST_COLUMNS or _has(rows, column)])


def _has(rows: list[Row], column: str) -> bool:
    return any(column in row.cells for row in rows)


def _cards(rows: list[Row], name: str) -> Cards:
    second_edition = _has(rows, "loadout") or _has(rows, "fixed upgrades")
    cards = Cards([_card(row, second_edition) for row in rows], second_edition=second_edition)
    if not cards.pilots:
        raise Refused(f"{name} has no pilots. A pilot's row has Pilot in the type column.")
    return cards


def _card(row: Row, second_edition: bool) -> XCard:
    def several(column: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, row.text(column, most=400).split("|"))))

    kind = row.text("type", required=True).title()
    name = row.text("name", required=True)
    kind = PILOT if fold(kind) in ("pilot", "pilots") else kind
    if kind == PILOT and not (several("faction") and several("ship")):
        raise row.fault("a pilot needs a faction and a ship")
    scaled_by, scale = _scale(row) if kind != PILOT else ("", ())
    priced = not second_edition or row.text("points", most=400) not in ("", "?")
    if scale:
        points = min(price for _, price in scale)
    elif priced:
        points = row.number("points", -99, 9999)
    else:
        points = 0
    # Second edition prints a number of dots for `limited`, and allows no card twice on one ship.
    counted = row.text("limited").isdecimal() and (second_edition or row.text("limited") not in ("0", "1"))
    copies = row.number("limited", 0, 99) if counted else 0
    if row.flag("unique"):
        copies = 1
    return XCard(
        type=kind,
        name=name,
        id=row.text("id").lower() or fold(name),
        factions=tuple(faction_named(each, second_edition=second_edition) for each in several("faction")),
        ships=several("ship"),
        sizes=tuple(size.lower() for size in several("size")),
        skill=row.number("skill", 0, 20) if kind == PILOT else 0,
        points=points,
        unique=copies == 1,
        limited=(not counted and row.flag("limited")) or (second_edition and kind != PILOT),
        slots=tuple(slot.title() for slot in several("slots")),
        grants=tuple(slot.title() for slot in several("grants")),
        removes=tuple(slot.title() for slot in several("removes")),
        needs=tuple(slot.title() for slot in several("needs")),
        min_skill=row.number("min skill", 0, 20, default=0),
        ship_ids=tuple(map(fold, several("ship id"))),
        agility=row.number("agility", 0, 20) if row.text("agility") else None,
        loadout=row.number("loadout", 0, 999) if kind == PILOT and row.text("loadout") else None,
        fixed=tuple(id_.lower() for id_ in several("fixed upgrades")),
        copies=copies,
        restricted=row.number("restricted", 0, 99, default=0),
        standard="standard" not in row.cells or row.flag("standard"),
        priced=priced,
        scaled_by=scaled_by,
        scale=scale,
    )


def _scale(row: Row) -> tuple[str, tuple[tuple[str, int], ...]]:
    """A price such as `agility:0=2|1=3`."""
    found = _SCALE.fullmatch(row.text("points", most=400).lower())
    if not found:
        return "", ()
    steps = (step.split("=") for step in found[2].split("|"))
    return found[1], tuple((step.strip(), int(price)) for step, price in steps)
