"""Cycles, which turn by the calendar."""

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card, Section
from rules.core.time.timers import DEADLINE, set_timer
from rules.core.words.text import listing
from rules.games.necromunda import calendar, seasons
from rules.games.necromunda.battles.challenges import MainBattles, OpenChallenge
from rules.games.necromunda.battles.takeovers import Duplicate
from rules.games.necromunda.downtime import income
from rules.games.necromunda.reports import standings
from rules.games.necromunda.reports.map import picture
from rules.games.necromunda.state import Hive


def turn(hive: Hive, ctx: Context) -> None:
    """One post, however many cycles have gone by. Each begins when the last was due, not when the bot woke."""
    ended = hive.cycle
    due = hive.timers[DEADLINE].due
    while due <= ctx.now:
        hive.cycle += 1
        due = calendar.end_of_cycle(hive, due, ctx)
    set_timer(hive, DEADLINE, f"Cycle {hive.cycle}", due, ctx)
    lines = _left_over(hive, ended)
    for challenge in OpenChallenge.open_in(hive):
        challenge.drop(hive, ctx)
    ctx.close(*Duplicate.open_in(hive))
    # An attempt bars the next cycle's, and a battle that is still open belongs to the cycle that it opened in.
    oldest = min((fight.cycle for fight in hive.fights.values()), default=hive.cycle)
    for gang in hive.gangs.values():
        gang.mains_used = 0
        gang.tried = {cycle: seat for cycle, seat in gang.tried.items() if cycle >= oldest - 1}
    for seat in hive.gangs:
        income.close_overdue(hive, seat, ctx)
    sections = [standings.section(hive)]
    if 0 < hive.settings.season_cycles <= hive.cycle - hive.season_began:
        sections.append(Section(title=f"Season {hive.season} is over", lines=seasons.close(hive)))
    card = Card(title=f"Cycle {hive.cycle}", lines=lines, sections=sections, picture=picture(hive))
    ctx.tell(EVERYONE, card, ask=[MainBattles])


def _left_over(hive: Hive, ended: int) -> list[str]:
    lines = []
    if hive.cycle > ended + 1:
        lines.append(f"Cycles {ended} to {hive.cycle - 1} ended while I was away.")
    if unplayed := [f"{seat} ({left})" for seat in hive.gangs if (left := hive.mains_left(seat))]:
        lines.append(f"Main battles left unplayed: {listing(unplayed)}.")
    if hive.battles:
        lines.append(f"Still to be settled: {listing(battle.title for battle in hive.battles.values())}.")
    if hive.challenges:
        lines.append(f"Challenges that lapsed: {listing(fight.title for fight in hive.challenges)}.")
    return lines
