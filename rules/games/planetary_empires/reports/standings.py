"""The armies' scores, and how far the campaign has come."""

from collections.abc import Sequence

from rules.core.words import reports
from rules.core.words.text import bold, count
from rules.games.planetary_empires.state import Planet
from rules.views.hexmap import BANNERS


def stage(planet: Planet) -> str:
    number = planet.round.number
    if planet.phase == "live":
        return f"Round {number} of {max(number, planet.settings.rounds)}"
    return f"Ended in round {number}" if number else "Before the war"


def goal(planet: Planet, share: str) -> str:
    """How to win: by the `share`, if that is in reach."""
    return share if planet.share_in_reach else f"most hexes after round {planet.settings.rounds}"


def emblem(planet: Planet, seat: str) -> str:
    return BANNERS[planet.armies[seat].banner].glyph


def flag(planet: Planet, seat: str) -> str:
    """The army's name, after its emblem on the map."""
    return f"{emblem(planet, seat)} {bold(seat)}"


def extent(planet: Planet, seat: str) -> str:
    master = planet.armies[seat].master
    return f"serving {master}" if master else count(planet.score(seat)[0], "hex", "hexes")


def summary(planet: Planet, seat: str) -> str:
    army = planet.armies[seat]
    return f"{extent(planet, seat)} · {army.gp.balance} GP · {count(army.wins, 'win')}"


def place(planet: Planet, seat: str, details: Sequence[str]) -> reports.Place:
    score = planet.score(seat)
    cells = (score[0], planet.armies[seat].gp.balance)
    return reports.Place(seat, score, extent(planet, seat), details, cells, emblem(planet, seat))


def table(planet: Planet) -> reports.Standings:
    places = [
        place(planet, seat, [f"{count(army.wins, 'win')} · {army.gp.balance} GP"])
        for seat, army in planet.armies.items()
    ]
    to_win = goal(planet, f"{planet.to_win} hexes win")
    return reports.standings(planet, [f"{stage(planet)} · {to_win}"], ("hexes", "gp"), places, score="hexes")


def honours(planet: Planet) -> list[str]:
    armies = planet.armies
    builders = [planet.owners[name] for name in planet.structures]
    contests = {
        "Most hexes": {seat: planet.score(seat)[0] for seat in armies},
        "Most battles won": {seat: army.wins for seat, army in armies.items()},
        "Most structures standing": {seat: builders.count(seat) for seat in armies},
        "Most GP unspent": {seat: army.gp.balance for seat, army in armies.items()},
        "Most advances": {
            f"{planet.name_of(seat, unit)} of {seat}": len(has)
            for seat, army in armies.items()
            for unit, has in army.advances.items()
        },
    }
    lines = []
    for title, scores in contests.items():
        lines += reports.honour(title, ((bold(name), score) for name, score in scores.items()), most=4)
    return lines
