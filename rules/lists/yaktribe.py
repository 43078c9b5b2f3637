"""A gang as YakTribe's JSON."""

import html
from typing import Any

from rules.core.model import Refused
from rules.core.words.text import clean
from rules.lists import sheets
from rules.lists.roster import GANG, Roster, Stashed, check_length
from rules.lists.spreadsheets import Row

_KEYS = ("name", "cost", "xp", "injuries", "status", "weapons", "wargear", "equipment", "skills", "advances", "notes")
_COLUMNS = {key: key for key in _KEYS} | {"type": "role"}


def read(name: str, data: Any) -> Roster:
    gang = data.get("gang", data) if isinstance(data, dict) else None
    gangers = gang.get("gangers") if isinstance(gang, dict) else None
    if not isinstance(gang, dict) or not isinstance(gangers, list) or not all(isinstance(g, dict) for g in gangers):
        raise Refused(f"{name} is not a YakTribe gang: it has no list of gangers.")
    check_length(name, len(gangers), GANG)
    roster = Roster()
    for number, ganger in enumerate(gangers, 1):
        cells = {column: _cell(ganger[key]) for key, column in _COLUMNS.items() if key in ganger}
        roster.rows.append(sheets.listed(Row(f"{name}, ganger {number}", cells), roster, GANG))
    totals = Row(name, {key: _cell(gang.get(key)) for key in ("credits", "gang_rating")})
    if totals.text("credits"):
        roster.credits = totals.number("credits", 0, GANG.most_points)
    if totals.text("gang_rating"):
        roster.stated = totals.number("gang_rating", 0, GANG.most_points)
    if isinstance(gang.get("stash"), list):
        roster.stow(Stashed(name=item) for item in sheets.items(_cell(gang["stash"])))
    return roster


def _cell(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    parts = [part.get("name") if isinstance(part, dict) else part for part in parts]
    # The site stores what was typed as HTML.
    return clean(html.unescape(", ".join(str(part) for part in parts if isinstance(part, str | int | float))))
