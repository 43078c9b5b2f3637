"""The tables of advances and warlord traits: the printed ones, or a GM's own from a spreadsheet."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from rules.core.model import Model, Refused
from rules.core.upload import Upload
from rules.core.words.names import find, fold
from rules.core.words.text import listing
from rules.games.planetary_empires.charts import ADVANCES, EFFECTS, HERO_ADVANCES, TRAITS
from rules.lists.spreadsheets import Row, read_csv, unescaped, write_csv

MOST_TABLES = 10  # of each kind
NAME_LENGTH = 40
EFFECT_LENGTH = 300
Takers = Literal["any", "hero", "vehicle"]
_ROLLS = range(1, 7)
_COLUMNS = {
    "kind": ("type",),
    "table": ("category",),
    "roll": ("d6",),
    "name": ("result",),
    "effect": ("rule",),
    "for": (),
}
_KINDS = {
    **dict.fromkeys(("advance", "advances"), "advance"),
    **dict.fromkeys(("warlord", "trait", "traits", "warlordtrait", "warlordtraits"), "warlord"),
}
_TAKERS: dict[str, Takers] = {
    "any": "any",
    "hero": "hero",
    "heroes": "hero",
    "vehicle": "vehicle",
    "vehicles": "vehicle",
}
_USUAL_TAKERS: dict[str, Takers] = {"hero": "hero", "vehiclecrew": "vehicle"}  # by the table's name


class Table(Model):
    results: list[str]  # for a D6's 1 to 6
    effects: dict[str, str] = {}
    takers: Takers = "any"

    def effect(self, result: str) -> list[str]:
        return [self.effects[result]] if result in self.effects else []


class Tables(Model):
    advances: dict[str, Table] = {}
    traits: dict[str, Table] = {}


def _printed(name: str, results: tuple[str, ...]) -> Table:
    effects = {each: EFFECTS[each] for each in results if each in EFFECTS}
    return Table(results=list(results), effects=effects, takers=_USUAL_TAKERS.get(fold(name), "any"))


@lru_cache(maxsize=256)
def in_use(stored: str | None) -> Tables:
    """Cached, since every move asks which units could advance."""
    if stored:
        return Tables.model_validate_json(stored)
    return Tables(
        advances={name: _printed(name, results) for name, results in ADVANCES.items()},
        traits={name: _printed(name, results) for name, results in TRAITS.items()},
    )


def results(tables: dict[str, Table]) -> list[str]:
    return list(dict.fromkeys(result for table in tables.values() for result in table.results))


def uploaded(file: Upload) -> Tables:
    """A kind that the file does not have comes back empty."""
    grouped: dict[str, dict[str, list[Row]]] = {"advance": {}, "warlord": {}}
    for cells in read_csv(file.name, file.text(), _COLUMNS, ("kind", "table", "roll", "name")):
        row = Row(cells.place, {column: unescaped(cell) for column, cell in cells.cells.items()})
        kind = _KINDS.get(fold(row.text("kind", required=True)))
        if kind is None:
            raise row.fault(f"kind should be advance or warlord, not “{row.text('kind')}”")
        name = row.text("table", required=True, most=NAME_LENGTH)
        grouped[kind].setdefault(find(name, grouped[kind]) or name, []).append(row)
        if len(grouped[kind]) > MOST_TABLES:
            raise row.fault(f"there may be at most {MOST_TABLES} {kind} tables")
    if not any(grouped.values()):
        raise Refused(f"{file.name} has no rows under its headings.")
    return Tables(
        advances={name: _advances(name, rows) for name, rows in grouped["advance"].items()},
        traits={name: _table(name, rows) for name, rows in grouped["warlord"].items()},
    )


def _table(name: str, rows: list[Row], spellings: Iterable[str] = ()) -> Table:
    by_roll: dict[int, str] = {}
    effects = {}
    for row in rows:
        roll = row.number("roll", 1, 6)
        if roll in by_roll:
            raise row.fault(f"{name} already has a result for a roll of {roll}")
        typed = row.text("name", required=True, most=NAME_LENGTH)
        if fold(typed) == "none":
            raise row.fault("a result can't be called “none”")
        by_roll[roll] = find(typed, [*spellings, *by_roll.values()]) or typed
        if effect := row.text("effect", most=EFFECT_LENGTH):
            effects[by_roll[roll]] = effect
    if missing := [str(roll) for roll in _ROLLS if roll not in by_roll]:
        raise rows[-1].fault(f"{name} needs a row for each roll from 1 to 6, and has none for {listing(missing, 'or')}")
    return Table(results=[by_roll[roll] for roll in _ROLLS], effects=effects)


def _advances(name: str, rows: list[Row]) -> Table:
    table = _table(name, rows, HERO_ADVANCES)
    said: set[Takers] = set()
    for row in rows:
        if typed := row.text("for"):
            if fold(typed) not in _TAKERS:
                raise row.fault(f"for should be any, hero or vehicle, not “{typed}”")
            said.add(_TAKERS[fold(typed)])
        if len(said) > 1:
            raise row.fault(f"for should be the same in every row of {name}")
    table.takers = said.pop() if said else _USUAL_TAKERS.get(fold(name), "any")
    for row in rows:
        if table.takers != "hero" and (advance := find(row.text("name"), HERO_ADVANCES)):
            raise row.fault(f"{advance} has rules of its own, and belongs in a table that is for a hero")
    return table


def sheet(tables: Tables) -> str:
    rows: list[tuple[str | int, ...]] = []
    for kind, group in (("advance", tables.advances), ("warlord", tables.traits)):
        for name, table in group.items():
            takers = table.takers if kind == "advance" else ""
            for roll, result in enumerate(table.results, 1):
                rows.append((kind, name, roll, result, table.effects.get(result, ""), takers))
    return write_csv(list(_COLUMNS), rows)
