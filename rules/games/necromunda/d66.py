"""The roll column of a group's own table, which must cover each D66 result once."""

import re

from rules.core.model import Refused
from rules.core.rolls import D66
from rules.core.words.text import listing
from rules.lists.spreadsheets import Row

_FACES = tuple(map(int, D66.faces))
_ROLL = re.compile(r"([1-6]{2})(?: ?(?:[-–—]|to) ?([1-6]{2}))?")


def span(row: Row) -> tuple[int, int]:
    roll = _ROLL.fullmatch(row.text("roll", required=True).lower())
    if not roll or roll[1] > (roll[2] or roll[1]):
        raise row.fault(
            f"roll should be like 61 or 11-12, not “{row.text('roll')}”. If your spreadsheet makes dates of those, "
            "write 11 to 12"
        )
    return int(roll[1]), int(roll[2] or roll[1])


def claim(rolled: dict[int, str], row: Row, name: str) -> None:
    """Note the row's results in `rolled`."""
    first, last = span(row)
    for face in (face for face in _FACES if first <= face <= last):
        if face in rolled:
            raise row.fault(f"{face} is already the roll for {rolled[face]}")
        rolled[face] = name


def check_whole(rolled: dict[int, str], file: str, noun: str) -> None:
    if missing := [str(face) for face in _FACES if face not in rolled]:
        raise Refused(f"{file} has no {noun} for {listing(missing, 'or', most=6)}. Every D66 result needs one.")


def shown(first: int, last: int) -> str:
    return f"{first}–{last}" if last > first else str(first)
