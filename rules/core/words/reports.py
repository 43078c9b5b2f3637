"""What a game shows when it is asked, and the shape of that, which is the same in every game."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic

from rules.core.notice import Card, Section
from rules.core.state import S, State
from rules.core.words.text import bold, listing, member


@dataclass(frozen=True)
class Standings:
    card: Card
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int]]
    places: Mapping[str, int] = field(default_factory=dict)  # from 1, by name. Equals share one
    score: str = ""  # the column that the digest and the chronicle's chart follow, if not the one after the name

    @property
    def scores(self) -> dict[str, int]:
        if len(self.columns) < 2:
            return {}
        column = self.columns.index(self.score) if self.score else 1
        return {str(row[0]): int(row[column]) for row in self.rows}

    @property
    def score_title(self) -> str:
        return _heading(self.score or "".join(self.columns[1:2]))


@dataclass(frozen=True)
class Place:
    """A seat's row in the standings."""

    seat: str
    rank: tuple[int, ...]  # the highest is first, and equals share a place
    headline: str  # what it is ranked by
    details: Sequence[str] = ()  # each short enough for a phone's line
    cells: Sequence[str | int] = ()  # for the spreadsheet, after the name
    mark: str = ""  # its shape on the map


class Reports(Generic[S]):
    """A game's answers to /help, /status, /roster, /standings and /map. Most games need only their standings."""

    credit = ""
    # For /help. The first is the overview.
    topics: Mapping[str, Sequence[str]] = {"overview": ["Play your battles, and report who won."]}
    ranked_by: Sequence[str] = ()  # facts that decide places and are not among the columns. The CSV has them too
    no_winner = "fought to a draw"  # in the chronicle, after the names of those who played
    # Kinds of entry: those besides battles that the chronicle tells of, and those that settled a battle in format 1.
    notable: Sequence[str] = ()
    settling: Sequence[str] = ("result", "confirm", "gm rule", "tick")

    def standings(self, view: S, /) -> Standings:
        return standings(view, [], [], [Place(seat, (), players(view, seat)) for seat in view.playing])

    def status(self, view: S, seat: str | None, /) -> list[str]:
        """A few lines on where play stands."""
        return self.standings(view).card.lines

    def roster(self, view: S, seat: str, /) -> Card:
        table = self.standings(view)
        lines = []
        for name, *row in table.rows:
            if name == seat:
                lines = [f"{_heading(column)}: {cell}" for column, cell in zip(table.columns[1:], row, strict=True)]
        return roster(view, seat, lines)

    def sheet(self, view: S, seat: str, /) -> str | None:
        """The seat's list, as a CSV that the game imports. A game without lists gives the seat's facts instead."""
        return None

    def map(self, view: S, seat: str | None, /) -> Card:
        return Card(title=f"Map: {view.name}", lines=["This game has no map.", *self.standings(view).card.lines])

    def honours(self, view: S, /) -> list[str]:
        """For the chronicle. By default, who leads each column of the standings."""
        table = self.standings(view)
        lines = []
        for column, title in enumerate(table.columns):
            scores = [(bold(row[0]), score) for row in table.rows if isinstance(score := row[column], int)]
            lines += honour(f"Most {title.replace('_', ' ')}", scores)
        return lines

    def fallen(self, view: S, /) -> list[str]:
        """For the chronicle: those who have died for good."""
        return []


def players(state: State, seat: str) -> str:
    members = state.seats[seat].members
    return listing(map(member, members)) if members else "nobody yet"


def line_up(state: State) -> list[str]:
    return [f"{bold(name)}: {players(state, name)}" for name in state.playing]


def ranked(places: Sequence[Place]) -> list[str]:
    lines = []
    for place in _in_order(places):
        name = " ".join(filter(None, [f"{_number(place, places)}.", place.mark, place.seat]))
        lines.append("\n↳ ".join([f"{bold(name)} · {place.headline}", *place.details]))
    return lines


def standings(
    view: State, summary: Sequence[str], columns: Sequence[str], places: Sequence[Place], score: str = ""
) -> Standings:
    """`summary` says where play stands, until there is an outcome. `columns` are the spreadsheet's, after the name."""
    lines = [view.outcome] if view.outcome else list(summary)
    lines += ranked(places) or ["Nobody has joined yet."]
    rows = [[place.seat, *place.cells] for place in _in_order(places)]
    numbers = {place.seat: _number(place, places) for place in _in_order(places)}
    return Standings(Card(title=f"Standings: {view.name}", lines=lines), ("name", *columns), rows, numbers, score)


def roster(
    view: State, seat: str, lines: Sequence[str], sections: Sequence[Section] = (), colour: int | None = None
) -> Card:
    held = "Retired." if view.seats[seat].retired else f"Played by {players(view, seat)}."
    return Card(title=f"Roster: {seat}", lines=[held, *lines], sections=list(sections), colour=colour)


def honour(title: str, scores: Iterable[tuple[str, int]], *, unit: str = "", most: int = 40) -> list[str]:
    """A line that names whoever has the best score. A score of nothing is no honour, nor is one that everyone has."""
    scores = list(scores)
    best = max((score for _, score in scores), default=0)
    shared_by_all = len(scores) > 1 and all(score == best for _, score in scores)
    if best <= 0 or shared_by_all:
        return []
    leaders = listing((name for name, score in scores if score == best), most=most)
    return [f"{title}: {leaders}, with {best}{unit}."]


def _heading(column: str) -> str:
    return column.replace("_", " ").capitalize()


def _number(place: Place, places: Sequence[Place]) -> int:
    return 1 + sum(other.rank > place.rank for other in places)


def _in_order(places: Sequence[Place]) -> list[Place]:
    return sorted(places, key=lambda place: place.rank, reverse=True)
