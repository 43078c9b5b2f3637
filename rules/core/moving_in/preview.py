"""What a sheet would change, and which of its cells are left out."""

from collections import defaultdict
from dataclasses import dataclass, field

from rules.core.context import Context
from rules.core.fact import Fact
from rules.core.moving_in.filling import Facts, Filling, facts_of, holdings, names_holdings
from rules.core.moving_in.sheet import Cell, Sheet
from rules.core.state import State
from rules.core.words.names import fold, near
from rules.core.words.text import bold, listing, shorten

_FOLLOWS = "follows from other things, and will not be as the file says for {}"
_NOT_THEIRS = "is not kept just now for {}"
_UNKNOWN = "is nothing that this campaign keeps for a seat"


@dataclass
class Preview:
    """It tells only of what the file says, and so of nothing that dice would decide."""

    lines: list[str] = field(default_factory=list)  # one for each seat that changes
    left_out: list[str] = field(default_factory=list)
    headings: dict[str, list[str]] = field(default_factory=dict)  # of the cells that change, by the row's name
    founds: bool = False


def preview(sheet: Sheet, reason: str, ctx: Context) -> Preview:
    now = ctx.state
    trial = ctx.trial()
    filling = Filling(sheet.rows, reason, trial)
    filling.fill()
    before = facts_of(now, ctx)
    after = facts_of(trial.state, ctx)
    known = {key for seat in trial.state.seats for key in after[seat]}
    known |= set(map(fold, ctx.rules.reports.standings(trial.state).columns))
    found = Preview()
    unused: dict[tuple[str, str], list[str]] = defaultdict(list)  # by the heading and the reason
    for seat, row in filling.seats.items():
        changed = {}
        for cell in row.cells:
            key = fold(cell.heading)
            fact = after[seat].get(key)
            if names_holdings(cell, ctx):
                change = _change(_held(now, seat, before, ctx), _held(trial.state, seat, after, ctx))
            elif fact and fact.adjustable:
                change = _change(before[seat][key].value if key in before[seat] else None, fact.value)
            else:
                change = ""
                if why := _why_unused(seat, cell, fact, key in known, trial):
                    unused[cell.heading, why].append(f"{seat} ({shorten(cell.text, 20)})")
            if change:
                changed[cell.heading] = f"{cell.heading} {change}"
        if changed or seat not in now.seats:
            found.headings[row.name] = list(changed)
            found.lines.append(_line(seat, list(changed.values()), now, set(filling.seats)))
    found.founds = len(trial.state.seats) > len(now.seats)
    found.lines += _taken_from_others(filling, before, after, ctx)
    found.left_out = [*sheet.left_out, *(_left_out(*column, whose) for column, whose in unused.items())]
    return found


def _change(before: str | int | None, after: str | int | None) -> str:
    if before == after:
        return ""
    return str(after) if before is None else f"{before} → {after}"


def _held(state: State, seat: str, facts: Facts, ctx: Context) -> str | None:
    places = holdings(state, seat, facts, ctx) if seat in state.seats else {}
    return listing(sorted(name for name, place in places.items() if place.held)) if places else None


def _line(seat: str, changes: list[str], now: State, in_file: set[str]) -> str:
    head = bold(seat)
    if seat not in now.seats:
        alike = near(seat, (name for name in now.playing if name not in in_file))
        head += f" is new. ⚠️ Did you mean {listing(alike, 'or')}?" if alike else " is new"
    return "\n↳ ".join([head, *(shorten(each, 200) for each in changes)])


def _taken_from_others(filling: Filling, before: Facts, after: Facts, ctx: Context) -> list[str]:
    """Places on the map that the file's lists take from a seat that has no list there."""
    listed = [seat for seat, row in filling.seats.items() if any(names_holdings(cell, ctx) for cell in row.cells)]
    lost = defaultdict(list)
    for key, fact in after[None].items():
        was = before[None][key].value if key in before[None] else None
        if fact.value in listed and was in ctx.state.seats and was not in listed:
            lost[was].append(fact.what)
    return [f"{bold(seat)} loses {listing(names)}" for seat, names in lost.items()]


def _why_unused(seat: str, cell: Cell, fact: Fact | None, known: bool, trial: Context) -> str:
    """Nothing is said of a figure that follows from others, and comes out as the file has it."""
    if fact is not None:
        return "" if cell.holds(fact) else _FOLLOWS
    table = trial.rules.reports.standings(trial.state)
    for row in (each for each in table.rows if each[0] == seat):
        for column, value in zip(table.columns, row, strict=True):
            if fold(column) == fold(cell.heading):
                return "" if cell.holds(Fact(seat, column, value)) else _FOLLOWS
    return _NOT_THEIRS if known else _UNKNOWN


def _left_out(heading: str, why: str, whose: list[str]) -> str:
    return f"{bold(heading)} {why.format(listing(whose, most=4))}."
