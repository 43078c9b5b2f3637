"""Reading the tables that users bring, and writing the ones that they take away."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from rules.core.model import Refused
from rules.core.upload import Upload
from rules.core.words.names import fold
from rules.core.words.text import clean, listing, shorten

MOST_ROWS = 5000
MOST_COLUMNS = 1000  # a large fleet's roster has a column for each of its facts
_TITLE_ROWS = 20
CURRENCY = r"(?:points?|pts?|punkte?|pkte?|puntos?|ptos|punti|ポイント|포인트|credits?|creds|cr|¢)"
# Every number here is whole, so a point or a comma before three digits separates thousands.
_NUMBER = re.compile(
    r"([+-]?(?:[1-9][0-9]{0,2}(?:[,.'’ ][0-9]{3}){1,2}|[0-9]{1,9}))(?:[.,]0{1,2})? ?" + f"(?:{CURRENCY}|gc)?"
)
_FORMULA = re.compile("'*[-=+@]")
_YES = {"yes", "y", "true", "1", "x", "on", "✓"}
_NO = {"no", "n", "false", "0", "", "-", "off"}


@dataclass(frozen=True)
class Row:
    """One record of a table, which knows where it came from."""

    place: str
    cells: Mapping[str, str]

    def fault(self, why: str) -> Refused:
        return Refused(f"{self.place}: {why}.")

    def text(self, column: str, *, required: bool = False, most: int = 100) -> str:
        value = self.cells.get(column, "")
        if required and not value:
            raise self.fault(f"{column} is empty")
        if len(value) > most:
            raise self.fault(f"{column} may be at most {most} characters")
        return value

    def maybe_number(self, column: str) -> int | None:
        found = _NUMBER.fullmatch(self.cells.get(column, "").lower().replace("−", "-"))
        return int(re.sub("[,.'’ ]", "", found[1])) if found else None

    def maybe_flag(self, column: str) -> bool | None:
        value = self.cells.get(column, "").lower()
        return value in _YES if value in _YES | _NO else None

    def number(self, column: str, least: int, most: int, default: int | None = None) -> int:
        value = self.text(column, required=default is None)
        if not value and default is not None:
            return default
        number = self.maybe_number(column)
        if number is None or not least <= number <= most:
            raise self.fault(f"{column} should be a whole number from {least} to {most}, not “{shorten(value, 30)}”")
        return number

    def flag(self, column: str) -> bool:
        value = self.text(column).lower()
        if (flag := self.maybe_flag(column)) is None:
            raise self.fault(f"{column} should be yes or no, not “{shorten(value, 30)}”")
        return flag


def _headings(columns: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {fold(heading): column for column, others in columns.items() for heading in (column, *others)}


def _header(
    text: str, headings: Mapping[str, str], required: Sequence[str]
) -> tuple[list[str], Iterable[tuple[int, list[str]]]] | None:
    """The first row that has the required headings, under any usual separator, and the numbered lines below it."""
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        for cells in islice(reader, _TITLE_ROWS):
            header = [clean(cell) for cell in cells[:MOST_COLUMNS]]
            if len(header) >= len(required) and set(required) <= {headings.get(fold(cell)) for cell in header}:
                return header, ((reader.line_num, cells) for cells in reader)
    return None


def headings_of(text: str, columns: Mapping[str, Sequence[str]], required: Sequence[str]) -> list[str] | None:
    """A table's headings as it spells them, or None if it lacks the required ones."""
    try:
        found = _header(text, _headings(columns), required)
    except csv.Error:
        return None
    return list(filter(None, found[0])) if found else None


def has_columns(file: Upload, columns: Mapping[str, Sequence[str]], required: Sequence[str]) -> bool:
    return headings_of(file.text(), columns, required) is not None


def read_csv(name: str, text: str, columns: Mapping[str, Sequence[str]], required: Sequence[str]) -> list[Row]:
    """The rows under the header. `columns` maps each column to its other headings; unknown columns are ignored."""
    headings = _headings(columns)
    try:
        if found := _header(text, headings, required):
            return _rows(name, *found, headings)
    except csv.Error as error:
        raise Refused(f"{name} can't be read as CSV: {error}.") from None
    raise Refused(f"{name} needs a header row with the columns {listing(required)}.")


def _rows(
    name: str, spelt: list[str], lines: Iterable[tuple[int, list[str]]], headings: Mapping[str, str]
) -> list[Row]:
    header = [headings.get(fold(cell)) for cell in spelt]
    if twice := [column for column in header if column and header.count(column) > 1]:
        raise Refused(f"{name} has two columns for {twice[0]}. Remove or rename one.")
    rows = []
    for line, raw in lines:
        if line > 4 * MOST_ROWS or len(raw) > MOST_COLUMNS:
            raise Refused(f"{name} is too large: a table may have {MOST_ROWS} rows and {MOST_COLUMNS} columns.")
        cells = [clean(cell) for cell in raw]
        repeats_header = len(cells) == len(header) and all(
            headings.get(fold(cell)) == column for cell, column in zip(cells, header, strict=True)
        )
        if not any(cells) or repeats_header:
            continue
        pairs = zip(header, cells, strict=False)
        row = Row(f"{name}, line {line}", {column: cell for column, cell in pairs if column})
        if any(cells[len(header) :]):
            raise row.fault("there are more cells than headings. Put quotes around a cell that holds a separator")
        rows.append(row)
        if len(rows) > MOST_ROWS:
            raise Refused(f"{name} has more than {MOST_ROWS} rows, which is the limit.")
    return rows


def toml_rows(name: str, key: str, tables: object, columns: Mapping[str, Sequence[str]]) -> list[Row]:
    """An array of TOML tables as rows, so that one piece of code checks both formats."""
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise Refused(f"{name} needs a [[{key}]] table for each {key}.")
    headings = _headings(columns)
    rows = []
    for number, table in enumerate(tables, 1):
        place = f"{name}, {key} {number}"
        if unknown := [heading for heading in table if fold(heading) not in headings]:
            raise Refused(f"{place}: there is no key “{clean(unknown[0])}”. The keys are {listing(columns)}.")
        rows.append(Row(place, {headings[fold(heading)]: clean(str(value)) for heading, value in table.items()}))
    return rows


def tidied(rows: Iterable[Row], columns: Iterable[str]) -> str:
    """What was read from a table, as CSV to be stored: its known columns alone, with their cells cleaned."""
    out = io.StringIO()
    writer = csv.DictWriter(out, list(columns))
    writer.writeheader()
    writer.writerows(row.cells for row in rows)
    return out.getvalue()


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[str | int]]) -> str:
    """A table for a spreadsheet: marked as UTF-8, with an apostrophe before text that would run as a formula."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(columns)
    for row in rows:
        writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)
    return "\ufeff" + out.getvalue()


def unescaped(cell: str) -> str:
    """A cell without the apostrophe that `write_csv` put before it."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
