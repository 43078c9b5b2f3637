"""Where the campaign stands, for /status."""

from rules.games.club.ranking import Ranking
from rules.games.club.reports import standings
from rules.games.club.state import Club


def lines(club: Club, seat: str | None) -> list[str]:
    found = list(filter(None, [club.round_title, club.now.note]))
    if seat is None:
        return found + standings.leaders(club)
    table = Ranking(club)
    found.append(f"Place {table.places[seat]} of {len(club.playing)} · {standings.headline(table, seat)}")
    player = club.players[seat]
    if club.now.per_round:
        found.append(f"Games that earn this round: {player.in_round(club.round).counted} of {club.now.per_round}.")
    if player.sits_out:
        found.append("You sit out the next pairings.")
    return found
