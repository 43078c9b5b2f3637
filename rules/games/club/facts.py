"""What the GM can adjust, and what history and undo report."""

from collections.abc import Iterator
from functools import partial

from rules.core.fact import Fact, number, one_of, whole
from rules.core.house.rewards import MOST
from rules.core.model import Refused
from rules.games.club.state import Club

UNCLAIMED = "unclaimed"


def facts(club: Club) -> Iterator[Fact]:
    book = club.book
    for seat, player in club.players.items():
        for name in book.counters:
            fact = player.counters[name].fact(seat, name)
            yield fact.leading() if name == book.standings.by[0] else fact
        for result in ("wins", "draws", "losses"):
            yield number(seat, result, player.season, result)
        for name in book.scores:
            yield _total(seat, name, player.season.scored, name)
            yield _total(seat, f"{name} against", player.season.conceded, name).internal()
        if book.teams:
            yield one_of(seat, "team", player.team or "none", book.teams, partial(setattr, player, "team"))
        if book.standings.ladder and seat in club.rungs:
            yield Fact(seat, "rung", club.rungs.index(seat) + 1, partial(_set_rung, club, seat)).leading()
    holders = [*(book.teams if book.map.held_by == "team" else club.playing), UNCLAIMED]
    for name in book.places:
        yield one_of(None, name, club.owners.get(name, UNCLAIMED), holders, partial(_set_owner, club, name)).leading()
    if book.rounds:
        yield Fact(None, "round", club.round)


def _total(seat: str, what: str, totals: dict[str, int], name: str) -> Fact:
    now = totals.get(name, 0)
    return Fact(seat, what, now, lambda typed: totals.update({name: whole(typed, what, now, 0, MOST)}), absent=0)


def _set_rung(club: Club, seat: str, typed: str) -> None:
    rung = whole(typed, "rung", club.rungs.index(seat) + 1, 1, len(club.rungs))
    club.rungs.remove(seat)
    club.rungs.insert(rung - 1, seat)


def _set_owner(club: Club, name: str, owner: str) -> None:
    if club.phase == "lobby":
        raise Refused("Territories can be adjusted once the campaign has started.")
    club.owners.pop(name, None)
    if owner != UNCLAIMED:
        club.owners[name] = owner
