"""Counters that a club adds to a built-in game, such as painting points. The game's own rules never read them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.fact import Fact, whole
from rules.core.house.rewards import MOST
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.state import HouseCounter, State
from rules.core.words.names import find
from rules.core.words.reports import Standings
from rules.core.words.text import bold, command

MOST_COUNTERS = 10


def value(state: State, seat: str, name: str) -> int:
    counter = state.counters[name]
    return counter.values.get(state.seats[seat].id, counter.start)


def add(state: State, seat: str, typed: str, amount: int) -> None:
    if name := find(typed, state.counters):
        state.counters[name].values[state.seats[seat].id] = value(state, seat, name) + amount


def facts(state: State) -> Iterator[Fact]:
    def set_(seat: str, name: str, typed: str) -> None:
        now = value(state, seat, name)
        add(state, seat, name, whole(typed, name, now, -MOST, MOST) - now)

    for name, counter in state.counters.items():
        for seat in state.seats:
            fact = Fact(seat, name, value(state, seat, name), partial(set_, seat, name), absent=counter.start)
            yield fact.of(name, "house counter")


def lines(state: State, seat: str) -> list[str]:
    """For a roster."""
    return [f"{bold(name)}: {value(state, seat, name)} (house rule)" for name in state.counters]


def in_columns(table: Standings, state: State) -> Standings:
    """For the spreadsheet, after the game's own."""
    rows = [[*row, *(value(state, str(row[0]), name) for name in state.counters)] for row in table.rows]
    return replace(table, columns=(*table.columns, *state.counters), rows=rows)


def check_house_rules(ctx: Context) -> None:
    if not ctx.rules.house_rules:
        raise Refused(
            f"This campaign's counters and tables are in its rule file. Edit it with {command('club rules')}."
        )


class AddCounter(Action[State]):
    """House rule: give every player a counter, such as painting points."""

    kind = "gm counter"
    by = "gm"
    phases = ("lobby", "live")

    name: Annotated[str, Option("What to call it", most=40)]
    start: Annotated[int, Option("What everyone starts with; 0 if left out"), Field(ge=-MOST, le=MOST)] = 0

    def apply(self, state: State, ctx: Context) -> None:
        check_house_rules(ctx)
        shown = [*(fact.what for fact in ctx.rules.facts(state)), *ctx.rules.reports.standings(state).columns]
        if taken := find(self.name, [*state.counters, *shown]):
            ctx.forbid(f"This campaign already has something called {taken}. Choose another name.")
        if len(state.counters) >= MOST_COUNTERS:
            ctx.forbid(f"A campaign may have at most {MOST_COUNTERS} counters of its own.")
        state.counters.setdefault(self.name, HouseCounter(start=self.start))
        lines = [
            f"Every {ctx.rules.seating.noun} starts with {self.start}. It is on rosters and in the standings' CSV.",
            f"The GM changes it with {command('gm adjust')}.",
        ]
        ctx.tell(EVERYONE, Card(title=f"House rule: a counter for {self.name}", lines=lines))
