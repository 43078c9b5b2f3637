"""An army or a gang as a spreadsheet: reading one, and writing one that reads back the same."""

import re
from collections.abc import Sequence
from contextlib import suppress

from rules.core.model import Refused
from rules.core.words.names import fold
from rules.core.words.text import shorten
from rules.lists import vocabulary
from rules.lists.roster import (
    ARMY,
    GANG,
    NAME_LENGTH,
    OPTIONAL,
    TEXT_LENGTH,
    Kind,
    Listed,
    Roster,
    Stashed,
    Status,
    check_length,
)
from rules.lists.spreadsheets import Row, headings_of, read_csv, unescaped, write_csv

MOST_XP = 9999
MOST_INJURIES = 20
_MOST_TOTAL = 10_000_000
_RULE = re.compile(r":?-{3,}:?")  # under the headings of a Markdown table
# Where a sheet has several headings for one column, the earliest here is kept.
_COLUMNS = {
    "name": ("name", "unit name", "fighter name", "unit", "fighter"),
    "points": (
        *("points", "pts", "points cost", "total cost", "cost", "cost cr", "cost credits", "cost pts"),
        *("credits", "cr", "value"),
    ),
    "role": ("role", "battlefield role", "slot", "category", "rank", "fighter type", "type"),
    "hero": ("hero", "character"),
    "vehicle": ("vehicle",),
    "warlord": ("warlord",),
    "count": ("count", "models", "quantity", "qty", "size"),
    "xp": ("xp", "experience", "exp"),
    "injuries": ("injuries", "injury", "lasting injuries"),
    "status": ("status", "state"),
    "weapons": ("weapons", "weapon"),
    "armour": ("armour", "armor"),
    "wargear": ("wargear",),
    "equipment": ("equipment",),
    "gear": ("gear", "loadout", "kit"),
    "skills": ("skills", "skill"),
    "advances": ("advances", "advancements", "advance"),
    "notes": ("notes", "note", "comments", "comment"),
}
_REQUIRED = ("name", "points")
_ARMY_COLUMNS = (*_REQUIRED, "role", "hero", "vehicle", "warlord", "status")
_TEXTS = {
    "gear": ("weapons", "armour", "wargear", "equipment", "gear"),
    "skills": ("skills",),
    "advances": ("advances",),
    "notes": ("notes",),
}
_STATUSES: dict[str, Status] = {
    **dict.fromkeys(("", "alive", "fit", "active", "ok", "ready"), "fit"),
    **dict.fromkeys(("recovery", "inrecovery", "recovering"), "recovery"),
    **dict.fromkeys(("critical", "criticallyinjured"), "critical"),
    **dict.fromkeys(("unavailable", "captured", "captive", "missing", "convalescence", "enslaved"), "unavailable"),
    **dict.fromkeys(("dead", "killed", "retired", "destroyed"), "dead"),
}
_WRITTEN = {
    ARMY: ("role", "hero", "vehicle", "warlord"),
    GANG: ("role", "xp", "injuries", "status", "gear", "skills", "advances", "notes"),
}


def read(name: str, text: str, kind: Kind) -> Roster | None:
    """None if the text has no header row."""
    headings = headings_of(text, _COLUMNS, _REQUIRED)
    if headings is None:
        return None
    present = {fold(heading): heading for heading in headings}
    roster = Roster()
    chosen = {}
    for column, spellings in _COLUMNS.items():
        if kind is ARMY and column not in _ARMY_COLUMNS:
            continue
        found = [present[fold(spelling)] for spelling in spellings if fold(spelling) in present]
        if found:
            chosen[kind.price if column == "points" else column] = found[:1]
        if column == "points" and len(found) > 1:
            roster.doubts.append(f"The prices were taken from the column “{found[0]}”, and not from “{found[1]}”.")
    kept = {fold(heading) for (heading,) in chosen.values()}
    roster.unkept = [shorten(heading, 30) for key, heading in present.items() if key not in kept]
    # Asking for the columns by the sheet's own headings keeps their rivals out.
    columns = {heading: column for column, (heading,) in chosen.items()}
    required = [*chosen["name"], *chosen[kind.price]]
    rows = [
        Row(row.place, {columns[heading]: unescaped(cell) for heading, cell in row.cells.items()})
        for row in read_csv(name, text, dict.fromkeys(columns, ()), required)
    ]
    _take(name, rows, roster, kind)
    return roster


def _take(name: str, rows: list[Row], roster: Roster, kind: Kind) -> None:
    totals = []
    section = ""
    for row in rows:
        label = row.text("name", most=TEXT_LENGTH)
        role = row.text("role")
        meaning = _meaning(row, kind)
        if meaning == "total" and row.text(kind.price):
            totals.append(row.number(kind.price, 0, _MOST_TOTAL))
        elif role and label and (meaning == "item" or (meaning == "stash" and not vocabulary.summary(label))):
            cost = row.number(kind.price, 0, kind.most_points, 0)
            roster.stow([Stashed(name=shorten(label, NAME_LENGTH), cost=cost)])
        elif meaning in ("stash", "credits"):
            _take_stash(row, roster, kind)
        elif meaning or all(_RULE.fullmatch(cell) for cell in row.cells.values()):
            continue
        elif not row.text(kind.price) and not role and vocabulary.heading(label, kind):
            section = vocabulary.heading(label, kind) or ""
        else:
            roster.rows.append(listed(row, roster, kind, section))
            check_length(name, len(roster.rows), kind)
    roster.stated = grand_total(totals, roster.points)


def _meaning(row: Row, kind: Kind) -> vocabulary.Summary | None:
    """Whether a row is a total or the like. One with a status or a real role is a member, whatever its name."""
    if row.text("status"):
        return None
    if row.text("role"):
        return vocabulary.summary(row.text("role"))
    price = re.sub(r"\D", "", row.text(kind.price))
    return vocabulary.summary(row.text("name", most=TEXT_LENGTH), int(price) if price else None)


def _take_stash(row: Row, roster: Roster, kind: Kind) -> None:
    if row.text(kind.price):
        roster.credits = row.number(kind.price, 0, GANG.most_points)
    if any(column in row.cells for column in _TEXTS["gear"]):
        roster.stow(Stashed(name=item) for item in items(_joined(row, _TEXTS["gear"])))


def grand_total(totals: Sequence[int], points: int) -> int | None:
    """A list may call each section's sum a total too."""
    if not totals:
        return None
    return points if sum(totals) == points else max(totals)


def items(text: str) -> list[str]:
    parts = (part.strip() for part in re.split("[,;]", text))
    return [shorten(part, NAME_LENGTH) for part in parts if fold(part) not in ("", "-", "none", "na")]


def _joined(row: Row, columns: Sequence[str]) -> str:
    return ", ".join(filter(None, (row.cells.get(column) for column in columns)))


def listed(row: Row, roster: Roster, kind: Kind, section: str = "") -> Listed:
    """A row of named cells as a unit or a fighter. What can't be kept is noted on the roster."""
    member = Listed(name=row.text("name", required=True), points=row.number(kind.price, 0, kind.most_points))
    if "role" in row.cells:
        member.give(role="")
    vocabulary.cast(member, row.text("role", most=kind.role_length) or section, kind)
    for flag in ("hero", "vehicle"):
        if row.text(flag):
            member.give(**{flag: row.flag(flag)})
    if "injuries" in row.cells:
        member.give(injuries=items(row.text("injuries", most=TEXT_LENGTH))[-MOST_INJURIES:])
    for field, columns in _TEXTS.items():
        if any(column in row.cells for column in columns):
            text = _joined(row, columns)
            member.give(**{field: shorten(text, TEXT_LENGTH)})
            if len(text) > TEXT_LENGTH:
                roster.notes.append(f"{member.name}: only the first {TEXT_LENGTH} characters of {field} were kept.")
    if kind is GANG and "xp" in row.cells:
        member.give(xp=row.number("xp", 0, MOST_XP, 0))
    _take_extras(row, member, roster)
    if "status" in row.cells:
        _take_status(row.text("status"), member, roster)
    return member


def _take_extras(row: Row, member: Listed, roster: Roster) -> None:
    """Sheets use these headings for other things too, such as a warlord's trait, so a misfit is only a note."""
    for field in ("warlord", "count", "xp"):
        cell = row.cells.get(field)
        if not cell:
            continue
        with suppress(Refused):
            member.give(**{field: row.flag(field) if field == "warlord" else row.number(field, 0, MOST_XP)})
        if field not in member.given:
            roster.notes.append(f"{member.name}: “{shorten(cell, 30)}” under {field} was not kept.")


def _take_status(typed: str, member: Listed, roster: Roster) -> None:
    status = _STATUSES.get(fold(typed))
    if status:
        member.give(status=status)
    else:
        roster.notes.append(f"{member.name}'s status, “{typed}”, is not one that I know, so it is kept as a note.")
    if status is None or (status == "unavailable" and fold(typed) != status):
        member.give(notes=shorten(f"Status: {typed}. {member.notes}".strip(), TEXT_LENGTH))


def write(roster: Roster, kind: Kind) -> str:
    """The usual columns, and any other that a row has something in."""
    used = {field for row in roster.rows for field in row.model_dump()}
    # A status is what tells a member from a total.
    if any(vocabulary.summary(row.role or row.name) for row in roster.rows):
        used.add("status")
    fields = [field for field in OPTIONAL if field in _WRITTEN[kind] or field in used]
    columns = ["name", kind.price, *fields]
    rows = [[row.name, row.points, *(_cell(getattr(row, field)) for field in fields)] for row in roster.rows]
    blanks = [""] * (len(fields) - 1)
    for item in roster.stash or ():
        rows.append([item.name, item.cost, "Stash item", *blanks])
    if roster.credits is not None:
        rows.append(["Credits", roster.credits, "", *blanks])
    return write_csv(columns, rows)


def _cell(value: bool | int | str | list[str]) -> str | int:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(value) if isinstance(value, list) else value
