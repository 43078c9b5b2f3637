"""The standings: by main battles won, then by reputation earned."""

from rules.core.notices import Card
from rules.core.ruleset import Standings
from rules.core.text import bold, count
from rules.necromunda.state import Gang, Hive

COLUMNS = ("name", "rating", "credits", "reputation", "territories")


def score(gang: Gang) -> tuple[int, int]:
    return gang.record.main_wins, gang.record.reputation


def ranked(hive: Hive) -> list[tuple[str, Gang]]:
    return sorted(hive.gangs.items(), key=lambda item: score(item[1]), reverse=True)


def lines(hive: Hive) -> list[str]:
    order = ranked(hive)
    scores = [score(gang) for _, gang in order]
    return [
        f"{bold(f'{scores.index(score(gang)) + 1} · {seat}')}{' 🏆' * min(gang.titles, 5)}: "
        f"{count(gang.record.main_wins, 'main win')}, {gang.record.reputation} reputation earned\n"
        f"Rating {gang.rating} · {gang.credits} credits · {gang.reputation} reputation · "
        f"{count(len(gang.controlled), 'territory', 'territories')}"
        for seat, gang in order
    ]


def standings(hive: Hive) -> Standings:
    heading = f"Season {hive.season}, cycle {hive.cycle}." if hive.cycle else "The campaign has not started."
    card = Card(title=f"Standings: {hive.name}", lines=[heading, *(lines(hive) or ["No gang has been founded yet."])])
    rows: list[list[str | int]] = [
        [seat, gang.rating, gang.credits, gang.reputation, len(gang.controlled)] for seat, gang in ranked(hive)
    ]
    return Standings(card, COLUMNS, rows)
