"""Where the cycle stands, for /status."""

from rules.core.time.timers import DEADLINE
from rules.core.words.text import count, listing, moment
from rules.games.necromunda import stash
from rules.games.necromunda.reports.standings import stage
from rules.games.necromunda.state import Hive


def slots(hive: Hive, seat: str) -> str:
    left = []
    if mains := hive.mains_left(seat):
        left.append(count(mains, "main battle"))
    if hive.cycle not in hive.gangs[seat].tried:
        left.append("1 takeover")
    return f"{listing(left)} left." if left else "Only side battles until the next cycle."


def lines(hive: Hive, seat: str | None) -> list[str]:
    cycle = stage(hive)
    # While any gang has a main battle left, that prompt gives the date.
    if DEADLINE in hive.timers and not hive.paused_at and not any(map(hive.mains_left, hive.gangs)):
        cycle += f", until {moment(hive.timers[DEADLINE].due)}"
    if seat not in hive.gangs:
        return [f"{cycle}."]
    return [f"{cycle}.", stash.balance(hive, hive.gangs[seat]), slots(hive, seat)]
