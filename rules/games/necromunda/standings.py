"""The standings: by main battles won, then by reputation earned."""

from dataclasses import replace

from rules.core.notice import Section
from rules.core.words import reports
from rules.core.words.reports import Standings
from rules.core.words.text import count
from rules.games.necromunda.state import Gang, Hive

COLUMNS = ("rating", "credits", "reputation", "territories")


def score(gang: Gang) -> tuple[int, int]:
    return gang.record.main_wins, gang.record.reputation


def ranked(hive: Hive) -> list[tuple[str, Gang]]:
    return sorted(hive.gangs.items(), key=lambda item: score(item[1]), reverse=True)


def stage(hive: Hive) -> str:
    return f"Cycle {hive.cycle}" + f", season {hive.season}" * (hive.season > 1)


def _place(hive: Hive, seat: str, gang: Gang, *, whole: bool) -> reports.Place:
    held, details = len(gang.controlled), [f"Rating {gang.rating} · {gang.record.reputation} reputation earned"]
    if whole:
        details.append(f"{gang.credits} credits · {gang.reputation} reputation")
        details += [count(held, "territory", "territories")] * (held != hive.settings.territory_limit)
        details += [f"Champions of {count(gang.titles, 'season')}"] * bool(gang.titles)
    cells = (gang.rating, gang.credits, gang.reputation, held)
    return reports.Place(seat, score(gang), count(gang.record.main_wins, "main win"), details, cells)


def section(hive: Hive) -> Section:
    """In short, for an announcement."""
    places = [_place(hive, seat, gang, whole=False) for seat, gang in hive.gangs.items()]
    return Section(title="Standings", lines=reports.ranked(places))


def standings(hive: Hive) -> Standings:
    places = [_place(hive, seat, gang, whole=True) for seat, gang in hive.gangs.items()]
    unfounded = (seat for seat in hive.playing if seat not in hive.gangs)
    places += [reports.Place(seat, (-1,), "not yet founded", (), ()) for seat in unfounded]
    table = reports.standings(hive, [f"{stage(hive)}." if hive.cycle else "Not started yet."], COLUMNS, places)
    # A gang has no figures until it is founded, and zeros would drag down its line on the chronicle's chart.
    return replace(table, rows=table.rows[: len(hive.gangs)])
