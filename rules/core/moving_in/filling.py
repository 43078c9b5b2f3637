"""Founding a sheet's missing seats, and setting their facts by the same checks as /gm adjust."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from rules.core.context import Context
from rules.core.fact import Fact, Holding
from rules.core.model import Refused
from rules.core.moving_in.sheet import Cell, SeatRow
from rules.core.notice import EVERYONE, Card
from rules.core.ref import Ref
from rules.core.seats.seating import found
from rules.core.state import State
from rules.core.words.names import find, fold, match
from rules.core.words.text import shorten

Facts = dict[str | None, dict[str, Fact]]  # by seat, and then by the folded name


def facts_of(state: State, ctx: Context) -> Facts:
    facts: Facts = defaultdict(dict)
    for fact in ctx.rules.all_facts(state):
        facts[fact.seat].setdefault(fold(fact.what), fact)
    return facts


def seat_of(state: State, row: SeatRow) -> str | None:
    name = find(row.name, state.now_called)
    return name and state.present_name(name)


def names_holdings(cell: Cell, ctx: Context) -> bool:
    """The column that counts a seat's territories in the standings may name them instead."""
    return fold(cell.heading) == fold(ctx.rules.seating.holds) and cell.number is None


def holdings(state: State, seat: str, facts: Facts, ctx: Context) -> dict[str, Holding]:
    return ctx.rules.holdings(state, seat, [*facts[None].values(), *facts[seat].values()])


@contextmanager
def _at(row: SeatRow, cell: Cell | None = None) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        where = f"{row.place} ({shorten(row.name, 40)})" + (f", {cell.heading}" if cell else "")
        raise Refused(f"{where}: {refusal} Nothing was imported.") from None


class Filling:
    def __init__(self, rows: list[SeatRow], reason: str, ctx: Context) -> None:
        # One card tells of it all, so what the game says along the way is dropped.
        self._ctx = replace(ctx, told=[])
        self._ctx.tell(EVERYONE, Card(title=""))
        self._state = ctx.state
        self._rows = rows
        self._reason = reason
        self.seats: dict[str, SeatRow] = {}

    def fill(self) -> None:
        for number, row in enumerate(self._rows, 1):
            with _at(row):
                self._seat(row, number)
        self._give_holdings()
        self._set_facts()

    def _seat(self, row: SeatRow, number: int) -> None:
        state = self._state
        rules = self._ctx.rules
        seat = seat_of(state, row)
        if seat is None and not rules.seating.founded:
            seat = match(row.name, state.seats, rules.seating.noun)
        if seat is None:
            seat = row.name
            found(state, seat, self._ctx, f"{self._ctx.entry}.{number}")
            rules.seat_founded(state, seat, self._ctx)
        if seat in self.seats:
            raise Refused(f"{seat} has two rows. Remove one.")
        self.seats[seat] = row
        if row.cells and seat in state.playing:
            rules.move_in(state, seat, {fold(cell.heading): cell.text for cell in row.cells}, self._ctx)

    def _give_holdings(self) -> None:
        """What a list leaves out is given up last, as another row may take it."""
        facts = facts_of(self._state, self._ctx)
        takers: dict[tuple[str | None, str], str] = {}
        gains = []
        losses = []
        for seat, row in self.seats.items():
            for cell in (each for each in row.cells if names_holdings(each, self._ctx)):
                places = holdings(self._state, seat, facts, self._ctx)
                with _at(row, cell):
                    named = _named(cell, places)
                    for name in named:
                        fact = places[name].fact
                        if takers.setdefault((fact.seat, fact.id), seat) != seat:
                            raise Refused(f"{name} is listed for {takers[fact.seat, fact.id]} too.")
                for name, place in places.items():
                    if name in named and not place.held:
                        gains.append((row, cell, place.fact, place.gain))
                    elif name not in named and place.held:
                        losses.append((row, cell, place.fact, place.loss))
        losses = [(row, cell, fact, typed) for row, cell, fact, typed in losses if (fact.seat, fact.id) not in takers]
        for row, cell, fact, typed in (*gains, *losses):
            with _at(row, cell):
                fact.adjust(typed, self._reason, self._ctx)

    def _set_facts(self) -> None:
        """One fact of each seat at a time, in the game's order, since setting one can change or bring another."""
        cells = {seat: {fold(cell.heading): cell for cell in row.cells} for seat, row in self.seats.items()}
        tries: dict[tuple[str, str], int] = defaultdict(int)
        while True:
            facts = facts_of(self._state, self._ctx)
            due = []
            for seat, given in cells.items():
                for key, fact in facts[seat].items():
                    # A number is set until it holds: a ladder's rungs move each other. Text may be spelled otherwise.
                    done = isinstance(fact.value, str) and tries[seat, key]
                    if key in given and fact.adjustable and not done and not given[key].holds(fact):
                        due.append((seat, key, fact))
                        break
            if not due:
                return
            for seat, key, fact in sorted(due, key=lambda each: cells[each[0]][each[1]].number or 0):
                cell = cells[seat][key]
                tries[seat, key] += 1
                with _at(self.seats[seat], cell):
                    if tries[seat, key] > len(cells) + 1:
                        raise Refused(f"It can't be {cell.text} together with the rest of the file.")
                    fact.adjust(cell.typed_for(fact), self._reason, self._ctx)


def _named(cell: Cell, places: dict[str, Holding]) -> list[str]:
    if not places:
        raise Refused("There are none to name for this seat just now. In a lobby, start the campaign first.")
    if find(cell.text, ["none", "-"]):
        return []
    parts = Ref(cell.text).split_among(list(places))
    return [match(part, places, "place") for part in parts]
