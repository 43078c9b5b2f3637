"""The card table: first edition built in, or a group's own."""

from dataclasses import dataclass
from functools import lru_cache
from importlib import resources

from rules.core.model import Refused
from rules.core.upload import Upload
from rules.core.words.names import fold
from rules.lists.spreadsheets import Row, read_csv, tidied

PILOT = "Pilot"
_NAME = "The card table"
COLUMNS = {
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
REQUIRED = ("type", "name", "points")
_FACTIONS = {
    "rebel": ("rebel", "rebels", "rebelalliance", "resistance"),
    "imperial": ("imperial", "imperials", "empire", "galacticempire", "firstorder"),
    "scum": ("scum", "scumandvillainy", "scumvillainy"),
}


def faction_named(typed: str) -> str:
    """`rebel`, `imperial` or `scum` for any of their spellings; another faction keeps its own."""
    return next((faction for faction, spellings in _FACTIONS.items() if fold(typed) in spellings), fold(typed))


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
    points: int
    unique: bool
    limited: bool
    slots: tuple[str, ...]  # a pilot's upgrade bar, or the slots that an upgrade takes
    grants: tuple[str, ...]  # slots that an upgrade adds to the bar
    removes: tuple[str, ...]
    needs: tuple[str, ...]  # slots that the bar must have, filled or not
    min_skill: int

    def serves(self, faction: str) -> bool:
        return not self.factions or faction in self.factions


class Cards:
    def __init__(self, cards: list[XCard]) -> None:
        self.pilots = [card for card in cards if card.type == PILOT]
        self.upgrades = [card for card in cards if card.type != PILOT]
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
    return resources.files(__package__).joinpath("cards.csv").read_text("utf-8")


# Reading a table takes 20 ms, which would hold up everyone's commands at each keystroke of an autocomplete.
@lru_cache(maxsize=16)
def read_cards(text: str, name: str = _NAME) -> Cards:
    return _cards(read_csv(name, text, COLUMNS, REQUIRED), name)


def uploaded(file: Upload, name: str = _NAME) -> str:
    """A group's own table, checked, as the text to store."""
    rows = read_csv(name, file.text(), COLUMNS, REQUIRED)
    cards = _cards(rows, name)
    built_in = read_cards(first_edition())
    # A campaign counts as first edition when it stores the built-in text, so a copy of that table is stored as it.
    if (cards.pilots, cards.upgrades) == (built_in.pilots, built_in.upgrades):
        return first_edition()
    return tidied(rows, COLUMNS)


def _cards(rows: list[Row], name: str) -> Cards:
    cards = Cards([_card(row) for row in rows])
    if not cards.pilots:
        raise Refused(f"{name} has no pilots. A pilot's row has Pilot in the type column.")
    return cards


def _card(row: Row) -> XCard:
    def several(column: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, row.text(column, most=400).split("|"))))

    kind = row.text("type", required=True).title()
    name = row.text("name", required=True)
    kind = PILOT if fold(kind) in ("pilot", "pilots") else kind
    if kind == PILOT and not (several("faction") and several("ship")):
        raise row.fault("a pilot needs a faction and a ship")
    return XCard(
        type=kind,
        name=name,
        id=row.text("id").lower() or fold(name),
        factions=tuple(map(faction_named, several("faction"))),
        ships=several("ship"),
        sizes=tuple(size.lower() for size in several("size")),
        skill=row.number("skill", 0, 20) if kind == PILOT else 0,
        points=row.number("points", -99, 9999),
        unique=row.flag("unique"),
        limited=row.flag("limited"),
        slots=tuple(slot.title() for slot in several("slots")),
        grants=tuple(slot.title() for slot in several("grants")),
        removes=tuple(slot.title() for slot in several("removes")),
        needs=tuple(slot.title() for slot in several("needs")),
        min_skill=row.number("min skill", 0, 20, default=0),
    )
