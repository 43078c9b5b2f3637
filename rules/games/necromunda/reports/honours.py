"""Who has done best, at the close of a season and in the chronicle."""

from collections.abc import Callable

from rules.core.words.reports import honour
from rules.core.words.text import bold, listing
from rules.games.necromunda.reports.standings import score
from rules.games.necromunda.state import Gang, Hive

_MEASURES: dict[str, Callable[[Gang], int]] = {
    "Most reputation": lambda gang: gang.record.reputation,
    "Most takeovers": lambda gang: gang.record.takeovers,
    "Giant Killer": lambda gang: gang.record.giants,
    "Most battles": lambda gang: gang.record.battles,
    "Richest": lambda gang: gang.wealth,
}


def champions(hive: Hive) -> list[str]:
    """A season with no main win has none."""
    best = max(map(score, hive.gangs.values()), default=None)
    return [seat for seat, gang in hive.gangs.items() if gang.record.main_wins and score(gang) == best]


def of_season(hive: Hive) -> list[str]:
    found = []
    if leaders := champions(hive):
        found.append(f"🏆 Champions: {listing(map(bold, leaders))}")
    for title, measure in _MEASURES.items():
        found += honour(title, ((bold(seat), measure(gang)) for seat, gang in hive.gangs.items()))
    return found


def lines(hive: Hive) -> list[str]:
    found = of_season(hive)
    if won := [f"{bold(seat)} ({gang.titles})" for seat, gang in hive.gangs.items() if gang.titles]:
        found.append(f"Earlier seasons won: {listing(won)}")
    return found
