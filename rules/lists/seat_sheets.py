"""Spreadsheets with a row for each seat: the two that the bot writes, and reading one for /gm import."""

from typing import Any

from rules.core.house import counters
from rules.core.model import Refused
from rules.core.moving_in.sheet import Cell, SeatRow, Sheet
from rules.core.ruleset import Ruleset
from rules.core.seats.seating import NAME_LENGTH
from rules.core.state import State
from rules.core.upload import Kept, Upload, unfenced
from rules.core.words.names import find, fold
from rules.core.words.reports import Standings
from rules.lists.spreadsheets import Row, headings_of, read_csv, unescaped, write_csv

MOST_SEATS = 100
_LONGEST_CELL = 2000
# The first of these that a file has holds the names. Beside a gang's name, "player" is a person's.
_NAME_HEADINGS = ("name", "seat", "gang", "army", "pilot", "side", "player", "team")
_SUMS = ("total", "totals", "grand total", "sum", "average")


def standings(rules: Ruleset[Any], state: State) -> str:
    """They are public, so they hold only what someone with no seat may know."""
    view = rules.view(state, None, False)
    table = rules.reports.standings(view)
    facts = {(fact.seat, fact.what): fact.value for fact in rules.facts(view)}
    more = [what for what in rules.reports.ranked_by if all((row[0], what) in facts for row in table.rows)]
    rows = [[*row, *(facts[str(row[0]), what] for what in more)] for row in table.rows]
    columns = [*table.columns, *(what.replace(" ", "_") for what in more)]
    table = counters.in_columns(Standings(table.card, columns, rows), state)
    return write_csv(table.columns, table.rows)


def roster(rules: Ruleset[Any], view: State, seat: str) -> str:
    facts = [fact for fact in rules.all_facts(view) if fact.seat == seat]
    return write_csv(["name", *(fact.what for fact in facts)], [[seat, *(fact.value for fact in facts)]])


def read(file: Upload) -> Kept:
    """Which columns mean anything is for the campaign to say, so all of them are kept."""
    text = unfenced(file.text())
    for names in _NAME_HEADINGS:
        if headings := headings_of(text, {names: ()}, [names]):
            break
    else:
        raise Refused(f"{file.name} needs a header row with a column called name, and then a row for each seat.")
    columns = {heading: () for heading in headings if fold(heading) != names}
    sheet = Sheet(rows=[])
    for row in read_csv(file.name, text, {names: (), **columns}, [names]):
        name = unescaped(row.text(names, required=True, most=NAME_LENGTH))
        if find(name, _SUMS) and sheet.rows:
            sheet.left_out.append(f"The row called {name} is taken for a sum.")
            continue
        cells = [_cell(row, heading) for heading in columns if row.text(heading, most=_LONGEST_CELL)]
        sheet.rows.append(SeatRow(place=row.place, name=name, cells=cells))
    if not 0 < len(sheet.rows) <= MOST_SEATS:
        raise Refused(f"{file.name} has {len(sheet.rows)} rows under its header, and needs from 1 to {MOST_SEATS}.")
    return Kept.of(file, sheet.model_dump_json(exclude_defaults=True))


def _cell(row: Row, heading: str) -> Cell:
    text = unescaped(row.cells[heading])
    return Cell(heading=unescaped(heading), text=text, number=row.maybe_number(heading), flag=row.maybe_flag(heading))
