"""Reading a gang's list: YakTribe's JSON, a spreadsheet, or pasted lines."""

import csv
import re
from typing import Any

from rules.core.model import Model, Refused
from rules.core.upload import Upload, unfenced
from rules.core.words.names import fold
from rules.core.words.text import clean, shorten
from rules.games.necromunda.fighters import MOST_FIGHTERS, NAME_LENGTH, read_injuries
from rules.games.necromunda.state import MOST_CREDITS, Condition
from rules.lists.spreadsheets import Row, has_columns, read_csv

_COLUMNS = {
    "name": ("fighter", "fighter name"),
    "role": ("type", "rank", "fighter type"),
    "cost": ("credits", "cr", "value", "total cost", "cost cr", "cost credits", "points", "pts"),
    "xp": ("experience", "exp"),
    "injuries": ("injury", "lasting injuries"),
    "state": ("status",),
}
_REQUIRED = ("name", "cost")
_STATES: dict[str, Condition] = {
    **dict.fromkeys(("", "alive", "fit", "active", "ok"), "fit"),
    **dict.fromkeys(("recovery", "inrecovery", "recovering"), "recovery"),
    **dict.fromkeys(("dead", "killed", "retired"), "dead"),
}
_TOTALS = ("total", "totals", "sum", "rating", "gangrating", "grandtotal")
_BULLET = re.compile(r"(?:[-*•]|[0-9]{1,3}[.)]) +")
# A command's option is one line, so Discord turns pasted line breaks into spaces.
_RUN_ON = re.compile(r"(?<=[0-9]) +(?=[^,]+,(?:[^,]+,)? *[0-9])")
MOST_LISTED = 500


class Listed(Model):
    """A fighter as a list gives them. What it is silent on is None."""

    name: str
    cost: int
    state: Condition
    role: str | None
    xp: int | None
    injuries: list[str] | None


class GangList(Model):
    fighters: list[Listed]
    credits: int | None = None
    rating: int | None = None


def read_file(file: Upload) -> GangList:
    if file.name.lower().endswith(".json") or file.text().lstrip().startswith("{"):
        return _yaktribe(file.name, file.read_json())
    return read_text(file.name, file.text())


def read_text(name: str, text: str) -> GangList:
    text = unfenced(text)
    if has_columns(Upload(name=name, data=text.encode()), _COLUMNS, _REQUIRED):
        return GangList(fighters=_fighters(name, read_csv(name, text, _COLUMNS, _REQUIRED)))
    lines = text.strip().splitlines()
    _check_length(name, sum(bool(line.strip(" ,;\t")) for line in lines))
    if len(lines) == 1 and "," in text and len(text) < 10_000:
        lines = text.split(";") if ";" in text else _RUN_ON.split(text)
    rows = (_line(f"{name}, line {number}", line) for number, line in enumerate(lines, 1))
    return GangList(fighters=_fighters(name, [row for row in rows if row]))


def _line(place: str, line: str) -> Row | None:
    delimiter = next((each for each in "\t;|" if each in line), ",")
    try:
        cells = [clean(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error as error:
        raise Refused(f"{place} can't be read: {error}.") from None
    while cells and not cells[-1]:
        cells.pop()
    if not cells:
        return None
    if not 2 <= len(cells) <= 4:
        raise Refused(
            f"{place}: “{shorten(clean(line), 40)}” should be a name, a role and a cost, like Krag, Champion, 245. "
            "A spreadsheet needs a header row with name and cost."
        )
    if bullet := _BULLET.match(cells[0]):
        cells[0] = cells[0][bullet.end() :]
    columns = ("name", "cost") if len(cells) == 2 else ("name", "role", "cost", "xp")
    row = Row(place, dict(zip(columns, cells, strict=False)))
    if row.text("role").isdigit():
        raise row.fault("the role comes before the cost, like Krag, Champion, 245")
    if re.search("[0-9],[0-9]{3}$", line.strip()) and len(cells) == 4:
        raise row.fault("write the cost without a comma in it, or put a space before the XP")
    return row


def _yaktribe(name: str, data: Any) -> GangList:
    gang = data.get("gang", data) if isinstance(data, dict) else None
    gangers = gang.get("gangers") if isinstance(gang, dict) else None
    if not isinstance(gang, dict) or not isinstance(gangers, list) or not all(isinstance(g, dict) for g in gangers):
        raise Refused(
            f"{name} is not a YakTribe gang: it has no list of gangers. From other builders, use a spreadsheet or "
            "pasted lines, like Krag, Champion, 245."
        )
    _check_length(name, len(gangers))
    keys = {"name": "name", "type": "role", "cost": "cost", "xp": "xp", "injuries": "injuries", "status": "state"}
    rows = [
        Row(f"{name}, ganger {number}", {column: _cell(each[key]) for key, column in keys.items() if key in each})
        for number, each in enumerate(gangers, 1)
    ]
    totals = Row(name, {key: _cell(gang.get(key)) for key in ("credits", "gang_rating")})
    return GangList(
        fighters=_fighters(name, rows), credits=_total(totals, "credits"), rating=_total(totals, "gang_rating")
    )


def _total(totals: Row, key: str) -> int | None:
    return totals.number(key, 0, MOST_CREDITS) if totals.text(key) else None


def _cell(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    parts = [part.get("name") if isinstance(part, dict) else part for part in parts]
    return clean(", ".join(str(part) for part in parts if isinstance(part, str | int | float)))


def _check_length(name: str, length: int) -> None:
    if length > MOST_LISTED:
        raise Refused(f"{name} has {length} entries. A gang has at most {MOST_FIGHTERS} living fighters.")


def _fighters(name: str, rows: list[Row]) -> list[Listed]:
    _check_length(name, len(rows))
    fighters: dict[str, Listed] = {}
    for row in rows:
        if not row.text("role") and fold(row.text("name")) in _TOTALS:
            continue
        fighter = _fighter(row)
        # Builders allow several fighters of one name, and commands need to tell them apart.
        names = (fighter.name, *(f"{fighter.name} {number}" for number in range(2, len(fighters) + 2)))
        fighter.name = next(each for each in names if fold(each) not in fighters)
        fighters[fold(fighter.name)] = fighter
    living = sum(fighter.state != "dead" for fighter in fighters.values())
    if not 0 < living <= MOST_FIGHTERS:
        raise Refused(f"{name} lists {living} living fighters. A gang has from 1 to {MOST_FIGHTERS}.")
    return list(fighters.values())


def _fighter(row: Row) -> Listed:
    if (state := fold(row.text("state"))) not in _STATES:
        raise row.fault(f"status should be Alive, Recovery or Dead, not “{row.text('state')}”")
    return Listed(
        name=row.text("name", required=True, most=NAME_LENGTH),
        cost=row.number("cost", 0, MOST_CREDITS),
        role=row.text("role", most=NAME_LENGTH) if "role" in row.cells else None,
        xp=row.number("xp", 0, 9999, 0) if "xp" in row.cells else None,
        injuries=read_injuries(row.text("injuries", most=1000)) if "injuries" in row.cells else None,
        state=_STATES[state],
    )
