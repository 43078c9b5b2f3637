"""Who plays whom on club night: open battles first, then new ones for those who have played and met least."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import combinations
from typing import Any

from rules.core.battles import record
from rules.core.context import Context
from rules.core.evenings.plans import Attendee, Night, Table
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Menu, Topic
from rules.core.ruleset import Ruleset
from rules.core.state import Battle, State
from rules.core.words.text import bold, listing, member, moment

TABLE = "table"
_TO_A_CARD = 5  # each may have a button


def everyone(state: State) -> list[Attendee]:
    people = []
    for name in state.playing:
        seat = state.seats[name]
        members: list[int | None] = [*seat.members] or [None]
        people += [Attendee(seat=seat.id, member=key) for key in members]
    return people


def _seat_of(state: State, person: Attendee) -> str:
    seat = state.seat_with_id(person.seat)
    assert seat is not None
    return seat


def name_of(state: State, person: Attendee) -> str:
    seat = _seat_of(state, person)
    if person.member is None or len(state.seats[seat].members) == 1:
        return seat
    return f"{member(person.member)} ({seat})"


def _present(state: State, night: Night) -> list[Attendee]:
    playing = everyone(state)
    return [each for each in night.coming if each in playing]


def lay_out(state: State, night: Night, ctx: Context) -> None:
    """Seat whoever is coming and has no table. A table stays as it is for as long as its players are coming."""
    present = _present(state, night)
    before = lines(state, night)
    night.tables = [table for table in night.tables if all(each in present for each in table.players)]
    waiting = [each for each in present if not any(each in table.players for table in night.tables)]
    for battle in state.battles.values():
        if players := _players_for(state, night, battle, waiting):
            night.tables.append(Table(players=players, battle=battle.id, title=battle.title))
            waiting = [each for each in waiting if each not in players]
    if state.phase == "live":
        _pair(ctx.rules, state, night, waiting)
    if lines(state, night) != before or not night.cards:
        _tell(state, night, ctx)


def _players_for(state: State, night: Night, battle: Battle, waiting: list[Attendee]) -> list[Attendee]:
    """Those who can play an open battle tonight, or nobody if a side is missing."""
    if battle.report or any(table.battle == battle.id for table in night.tables):
        return []
    if battle.date and abs(battle.date.at - night.at) > timedelta(hours=12) and battle.date.wake:
        return []
    players = []
    for name in battle.seats:
        seat = state.seats[name]
        able = [each for each in waiting if each.seat == seat.id]
        if battle.players.get(name) in seat.members:
            able = [each for each in able if each.member == battle.players[name]]
        if not able:
            return []
        players.append(able[0])
    return players


def _pair(rules: Ruleset[Any], state: State, night: Night, waiting: list[Attendee]) -> None:
    if len(waiting) < 2:
        return
    games: Counter[Attendee] = Counter()
    meetings: Counter[frozenset[Attendee]] = Counter()
    for played in record.newest_first(state):
        games.update(played.by)
        meetings.update(map(frozenset, combinations(played.by, 2)))
    waiting = sorted(waiting, key=lambda each: games[each])
    while waiting:
        first = waiting.pop(0)
        for rival in sorted(waiting, key=lambda each: meetings[frozenset((first, each))]):
            orders = ([first, rival], [rival, first])
            if players := next((each for each in orders if _may_open(rules, state, night, each)), None):
                night.tables.append(Table(players=players))
                waiting.remove(rival)
                break


def _may_open(rules: Ruleset[Any], state: State, night: Night, players: list[Attendee]) -> bool:
    opener, rival = players
    if opener.seat == rival.seat:
        return False
    match = rules.match(state, _seat_of(state, opener), _seat_of(state, rival))
    promised = sum(not table.battle and table.players[0].seat == opener.seat for table in night.tables)
    return match is not None and promised < match.times


def lines(state: State, night: Night) -> list[str]:
    """One for each table, and then one for those without."""
    if night.stage != "paired":
        return []
    found = []
    for number, table in enumerate(night.tables, 1):
        names = [name_of(state, each) for each in table.players]
        what = table.title or f"{names[0]} opens the battle"
        versus = " v ".join(names)
        found.append(f"{bold(f'Table {number}')}: {versus}" + ("" if what == versus else f" · {what}"))
    seated = [each for table in night.tables for each in table.players]
    if rest := [name_of(state, each) for each in _present(state, night) if each not in seated]:
        found.append(f"{'Also coming' if seated else 'Coming'}: {listing(rest, most=64)}.")
    return found or ["Nobody has said that they are coming."]


def _tell(state: State, night: Night, ctx: Context) -> None:
    every_line = lines(state, night)
    needed = max(-(-len(night.tables) // _TO_A_CARD), 1)
    # A card that is no longer needed has been posted, and must stop showing its tables.
    night.cards = max(night.cards, needed)
    for index in range(night.cards):
        start = index * _TO_A_CARD
        end = len(every_line) if index == needed - 1 else start + _TO_A_CARD
        shown = every_line[start:end] if index < needed else ["These tables are no longer needed."]
        if index == 0:
            card = Card(title="Club night: the tables", lines=[f"For {moment(night.at)}.", *shown])
        else:
            card = Card(title="Club night: more tables", lines=shown)
        buttons = [Topic(TABLE, _id(night, table)) for table in night.tables[start : start + _TO_A_CARD]]
        ctx.tell(EVERYONE, card, ask=buttons).slot = f"tables {night.id} {index}"


def _id(night: Night, table: Table) -> str:
    return " ".join([night.id, *(f"{each.seat}/{each.member}" for each in table.players)])


def menus(rules: Ruleset[Any], state: State, night: Night) -> Iterator[Menu]:
    """The button that opens each table's battle, for as long as the game allows it."""
    for number, table in enumerate(night.tables, 1):
        seats = [_seat_of(state, each) for each in table.players]
        if table.battle or not all(seat in state.playing for seat in seats):
            continue
        if match := rules.match(state, *seats):
            button = replace(match.answer, label=f"Table {number}: {match.answer.label}")
            yield Menu(TABLE, answers=[button], seats=(seats[0],), about=_id(night, table))
