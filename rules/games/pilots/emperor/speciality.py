"""Imperial loadouts, and the speciality table: for each roll, one ship, or several that a D6 chooses between."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rules.core.model import Refused
from rules.core.ref import Filled
from rules.core.words.names import find, match
from rules.core.words.text import shorten
from rules.games.pilots.catalogue import IMPERIAL, Catalogue, several
from rules.games.pilots.state import Squadron
from rules.lists.spreadsheets import Row, read_csv, write_csv

COLUMNS = {"roll": ("d10",), "ship": ("model",), "upgrades": ("cards", "loadout"), "skill": ("min skill",)}
REQUIRED = ("roll", "ship")
HIGHEST = 20
MOST_CARDS = 12


class Loadout(NamedTuple):
    model: str
    cards: tuple[str, ...] = ()
    skill: int = 0  # the least that its pilot may have
    place: str = ""


def imperial_model(shop: Catalogue, typed: str) -> str:
    return match(typed, shop.imperials, "Imperial ship")


def loadout_cards(shop: Catalogue, typed: Sequence[str]) -> tuple[str, ...]:
    if len(typed) > MOST_CARDS:
        raise Refused(f"A ship may carry at most {MOST_CARDS} cards.")
    return () if len(typed) == 1 and find(typed[0], ["none"]) else tuple(map(shop.upgrade, typed))


def suggest_models(view: Squadron, seat: str | None, filled: Filled) -> list[str]:
    return sorted(view.shop.imperials)


def suggest_upgrades(view: Squadron, seat: str | None, filled: Filled) -> list[str]:
    """Keeps the cards that are listed already, and completes the last."""
    earlier = "".join(f"{each}, " for each in several(str(filled.get("upgrades", "")).rpartition(",")[0]))
    return [earlier + name for name, card in view.shop.upgrades.items() if card.serves(IMPERIAL)]


def read_rolls(typed: str) -> range:
    """`4`, `7-8` or `12+`. Empty if it is none of those."""
    found = re.fullmatch(r"([0-9]{1,2})(?:[.,]0+|\+| or more| ?(?:[-–—−]|to) ?([0-9]{1,2}))?", typed.lower())
    rolls = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    return rolls if rolls and rolls[0] >= 1 and rolls[-1] <= HIGHEST else range(0)


def table_of(squadron: Squadron) -> list[list[Loadout]]:
    name = "The speciality table"
    return read_table(read_csv(name, squadron.table("speciality"), COLUMNS, REQUIRED), name)


def read_table(rows: list[Row], name: str) -> list[list[Loadout]]:
    """The entries for a roll of 1, 2 and so on. The last also serves for any higher roll."""
    table: dict[int, list[Loadout]] = {}
    for row in rows:
        if not (rolls := read_rolls(typed := row.text("roll", required=True))):
            raise row.fault(
                f"roll should be from 1 to {HIGHEST}, such as 4 or 7 to 8, not “{shorten(typed, 30)}”. "
                "A spreadsheet may turn 7-8 into a date"
            )
        cards = tuple(several(row.text("upgrades", most=400)))
        loadout = Loadout(row.text("ship", required=True), cards, row.number("skill", 0, 20, default=0), row.place)
        for roll in rolls:
            table.setdefault(roll, []).append(loadout)
    for roll in range(1, max(table, default=1) + 1):
        if roll not in table:
            raise Refused(f"{name} has no ship for a roll of {roll}.")
        if 6 % len(table[roll]):
            raise Refused(f"{name} has {len(table[roll])} ships for a roll of {roll}. A D6 can choose among 2, 3 or 6.")
    return [table[roll] for roll in sorted(table)]


def write_table(table: Sequence[Sequence[Loadout]]) -> str:
    rows: list[list[str | int]] = [
        [roll, each.model, "|".join(each.cards), each.skill or ""]
        for roll, entries in enumerate(table, 1)
        for each in entries
    ]
    return write_csv(list(COLUMNS), rows)
