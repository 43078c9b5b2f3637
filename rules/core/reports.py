"""The shape of /standings, /roster and honours, which is the same in every game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rules.core.notice import Card, Section
from rules.core.ruleset import Standings
from rules.core.seats.seating import players
from rules.core.state import State
from rules.core.words.text import bold, listing


@dataclass(frozen=True)
class Place:
    """A seat's row in the standings."""

    seat: str
    rank: tuple[int, ...]  # the highest is first, and equals share a place
    headline: str  # what it is ranked by
    details: Sequence[str]  # each short enough for a phone's line
    cells: Sequence[str | int]  # for the spreadsheet, after the name
    mark: str = ""  # its shape on the map


def ranked(places: Sequence[Place]) -> list[str]:
    order, lines = _in_order(places), []
    for place in order:
        number = 1 + sum(other.rank > place.rank for other in order)
        name = " ".join(filter(None, [f"{number}.", place.mark, place.seat]))
        lines.append("\n↳ ".join([f"{bold(name)} · {place.headline}", *place.details]))
    return lines


def standings(view: State, summary: Sequence[str], columns: Sequence[str], places: Sequence[Place]) -> Standings:
    """`summary` says where play stands, until there is an outcome. `columns` are the spreadsheet's, after the name."""
    lines = [*([view.outcome] if view.outcome else summary), *(ranked(places) or ["Nobody has joined yet."])]
    rows = [[place.seat, *place.cells] for place in _in_order(places)]
    return Standings(Card(title=f"Standings: {view.name}", lines=lines), ("name", *columns), rows)


def roster(
    view: State, seat: str, lines: Sequence[str], sections: Sequence[Section] = (), colour: int | None = None
) -> Card:
    held = "Retired." if view.seats[seat].retired else f"Played by {players(view, seat)}."
    return Card(title=f"Roster: {seat}", lines=[held, *lines], sections=list(sections), colour=colour)


def honour(
    title: str, scores: Iterable[tuple[str, int]], *, above: int = 0, unit: str = "", most: int = 40
) -> list[str]:
    """A line that names whoever has the best score, if that is `above`."""
    scores = list(scores)
    best = max((score for _, score in scores), default=above)
    leaders = listing((name for name, score in scores if score == best), most=most)
    return [f"{title}: {leaders}, with {best}{unit}."] * (best > above)


def _in_order(places: Sequence[Place]) -> list[Place]:
    return sorted(places, key=lambda place: place.rank, reverse=True)
