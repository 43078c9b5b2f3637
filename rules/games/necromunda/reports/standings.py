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


def most_titled(hive: Hive) -> list[str]:
    most = max((gang.titles for gang in hive.gangs.values()), default=0)
    return [seat for seat, gang in hive.gangs.items() if most and gang.titles == most]


def _by_titles(hive: Hive) -> bool:
    """House: a campaign that ends before its last season has a main win goes by the seasons before."""
    if hive.phase != "ended" or any(gang.record.main_wins for gang in hive.gangs.values()):
        return False
    return bool(most_titled(hive))


def stage(hive: Hive) -> str:
    return f"Cycle {hive.cycle}, season {hive.season}" if hive.season > 1 else f"Cycle {hive.cycle}"


def _place(hive: Hive, seat: str, gang: Gang, *, whole: bool) -> reports.Place:
    held = len(gang.controlled)
    details = [f"Rating {gang.rating} · {gang.record.reputation} reputation earned"]
    if whole:
        details.append(f"{gang.credits.balance} credits · {gang.reputation.balance} reputation")
        if held != hive.settings.territory_limit:
            details.append(count(held, "territory", "territories"))
        if gang.titles:
            details.append(f"Champions of {count(gang.titles, 'season')}")
    cells = (gang.rating, gang.credits.balance, gang.reputation.balance, held)
    if _by_titles(hive):
        return reports.Place(
            seat, (gang.titles,), f"{count(gang.titles, 'season')} won", [f"Rating {gang.rating}"], cells
        )
    return reports.Place(seat, score(gang), count(gang.record.main_wins, "main win"), details, cells)


def section(hive: Hive) -> Section:
    """In short, for an announcement."""
    places = [_place(hive, seat, gang, whole=False) for seat, gang in hive.gangs.items()]
    return Section(title="Standings", lines=reports.ranked(places))


def table(hive: Hive) -> Standings:
    places = [_place(hive, seat, gang, whole=True) for seat, gang in hive.gangs.items()]
    unfounded = (seat for seat in hive.playing if seat not in hive.gangs)
    places += [reports.Place(seat, (-1,), "not yet founded", (), ()) for seat in unfounded]
    whole = reports.standings(
        hive, [f"{stage(hive)}." if hive.cycle else "Not started yet."], COLUMNS, places, score="rating"
    )
    # A gang has no figures until it is founded, and zeros would drag down its line on the chronicle's chart.
    return replace(whole, rows=whole.rows[: len(hive.gangs)])
