"""The figures that a file can rank by, and the order that they give."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from rules.games.club.rulebook.checks import FEWEST, HEAD_TO_HEAD, OPPONENTS, RESULTS
from rules.games.club.state import Club

Number = int | Fraction


class Ranking:
    """Of the players, or of the teams; over the campaign, or over one round."""

    def __init__(self, club: Club, *, teams: bool = False, round_: int | None = None) -> None:
        self.club = club
        self.book = club.book
        self.teams = teams
        self.round = round_
        self.records = {seat: each.in_round(round_) if round_ else each.season for seat, each in club.players.items()}
        self.entrants: Mapping[str, Sequence[str]] = {seat: [seat] for seat in club.playing}
        if teams:
            self.entrants = {team: club.members(team) for team in self.book.teams}

    def figure(self, entrant: str, name: str) -> Number:
        """As it is shown, even where the fewest is best."""
        return self._figure(self.entrants[entrant], name.removeprefix(FEWEST), entrant if self.teams else "")

    def shown(self, entrant: str, name: str) -> str:
        value = self.figure(entrant, name)
        if name.endswith("win rate"):
            return f"{float(value):.0%}"
        if isinstance(value, Fraction):
            return f"{float(value):.2f}".rstrip("0").removesuffix(".")
        return f"{value:+}" if name.endswith(" difference") and value else str(value)

    def groups(self, by: Sequence[str] = ()) -> list[list[str]]:
        """Best first. Those in one group are level after every tie-break."""
        if self.book.standings.ladder and not (by or self.teams or self.round):
            return [[seat] for seat in self.club.rungs]
        groups = [list(self.entrants)] if self.entrants else []
        for name in by or self.book.standings.by:
            groups = [part for level in groups for part in self._split(level, name)]
        return groups

    @cached_property
    def places(self) -> dict[str, int]:
        places: dict[str, int] = {}
        for group in self.groups():
            places |= dict.fromkeys(group, len(places) + 1)
        return places

    def _split(self, level: list[str], name: str) -> list[list[str]]:
        if len(level) == 1:
            return [level]
        if name == HEAD_TO_HEAD:
            values = {entrant: self._against(entrant, level) for entrant in level}
        else:
            sign = -1 if name.startswith(FEWEST) else 1
            values = {entrant: sign * self.figure(entrant, name) for entrant in level}
        return [list(same) for _, same in groupby(sorted(level, key=lambda each: -values[each]), values.get)]

    def _against(self, entrant: str, level: Sequence[str]) -> Number:
        """Wins less losses, in the games among those who are level."""
        rivals = [seat for other in level if other != entrant for seat in self.entrants[other]]
        return sum(
            self.records[seat].beat.get(rival, 0) - self.records[rival].beat.get(seat, 0)
            for seat in self.entrants[entrant]
            for rival in rivals
        )

    def _figure(self, seats: Sequence[str], name: str, team: str = "") -> Number:
        records = [self.records[seat] for seat in seats]
        if name in self.book.counters and self.round:
            return sum(each.gained.get(name, 0) for each in records)
        if name in self.book.counters:
            return sum(self.club.players[seat].counters[name].balance for seat in seats)
        if name in RESULTS:
            return sum(int(getattr(each, name)) for each in records)
        if name == "win rate":
            return Fraction(sum(each.wins for each in records), sum(each.games for each in records) or 1)
        if name == "territories":
            holders = {team} if team and self.book.map.held_by == "team" else set(map(self.club.holder, seats))
            return sum(self.book.places[place].worth for place, owner in self.club.owners.items() if owner in holders)
        if name == OPPONENTS:
            first = self.book.standings.by[0].removeprefix(FEWEST)
            met = [(other, games) for each in records for other, games in each.met.items()]
            total = sum(games * self._figure([other], first) for other, games in met)
            return Fraction(total) / (sum(games for _, games in met) or 1)
        if name in self.book.scores:
            return sum(each.scored.get(name, 0) for each in records)
        score = name.removesuffix(" difference")
        return sum(each.scored.get(score, 0) - each.conceded.get(score, 0) for each in records)


def climb(club: Club, winner: str, loser: str) -> None:
    """Move a winner up the ladder."""
    rungs = club.rungs
    won = rungs.index(winner)
    lost = rungs.index(loser)
    if club.book.standings.ladder == "swap":
        to = lost if won > lost else max(won - 1, 0)
        rungs[won], rungs[to] = rungs[to], rungs[won]
    elif won > lost:
        rungs.insert(lost, rungs.pop(won))
