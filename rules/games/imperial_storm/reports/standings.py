"""/standings, and the chronicle's honours."""

from rules.core.notice import Section
from rules.core.words import reports
from rules.core.words.reports import Place, Standings, honour
from rules.core.words.text import bold, command, count
from rules.games.imperial_storm import victory
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.reports import phrases
from rules.games.imperial_storm.state import War, money

_MARKS = {"Red": "▲", "Blue": "■", "Gold": "◆"}


def place(known: War, seat: str, details: list[str]) -> Place:
    score = known.scores[seat]
    # Fleets count only once they are no longer secret.
    rank = victory.rank(known, seat) if known.phase == "ended" else (score,)
    return Place(seat, rank, count(score, "victory point"), details, (len(known.planets(seat)), score), _MARKS[seat])


def table(known: War) -> Standings:
    places = [place(known, seat, [count(len(known.planets(seat)), "planet")]) for seat in known.scores]
    standings = reports.standings(
        known, [phrases.headline(known)], ("planets", "victory_points"), places, score="victory_points"
    )
    if known.phase == "ended":
        standings.card.lines.append(f"Nothing is secret now: see {command('roster')}.")
        for seat, team in known.teams.items():
            lines = [
                f"Fleet value {units.fleet_value(known.scenario, team)} · {team.lost} lost",
                f"{money(team.funds.balance)} unspent",
                *phrases.forces(known, team),
            ]
            standings.card.sections.append(Section(title=f"{seat} revealed", lines=lines))
    return standings


def honours(known: War) -> list[str]:
    titles = [
        ("Most victory points", known.scores),
        ("Most planets", {seat: len(known.planets(seat)) for seat in known.scores}),
    ]
    if known.phase == "ended":
        teams = known.teams.items()
        titles += [
            ("Greatest fleet", {seat: units.fleet_value(known.scenario, team) for seat, team in teams}),
            ("Most resources earned", {seat: team.earned for seat, team in teams}),
            ("Heaviest losses", {seat: team.lost for seat, team in teams}),
        ]
    lines = []
    for title, scores in titles:
        lines += honour(title, ((bold(seat), score) for seat, score in scores.items()))
    return lines or [f"Honours are even after {count(known.turn, 'turn')}."]
