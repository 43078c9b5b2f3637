"""A player's counters, territories and games."""

from rules.core.notice import Card, Section
from rules.core.words import reports
from rules.core.words.text import bold
from rules.games.club.rulebook import wording
from rules.games.club.state import Club


def card(club: Club, seat: str) -> Card:
    player = club.players[seat]
    season = player.season
    lines = [f"With {bold(player.team)}."] if player.team else []
    lines += [f"{bold(name)}: {player.counters[name].balance}" for name in club.book.counters]
    lines.append(f"Won {season.wins}, drawn {season.draws}, lost {season.losses}")
    lines += [f"{name}: {scored} for, {season.conceded.get(name, 0)} against" for name, scored in season.scored.items()]
    held = club.held_by(club.holder(seat))
    sections = [
        Section(
            title="Territories",
            lines=[" ".join([bold(each), *wording.territory(club.book.places[each])]) for each in held],
        ),
        Section(title="Claims", lines=[f"{name} × {times}" for name, times in season.claims.items()]),
        Section(title="To play", lines=[each.title for each in club.battles.values() if seat in each.seats]),
        Section(title="Latest games", lines=player.recent[::-1]),
    ]
    return reports.roster(club, seat, lines, sections)
