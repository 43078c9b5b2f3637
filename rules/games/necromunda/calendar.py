"""The dates of cycles to come."""

from dataclasses import replace
from datetime import datetime

from rules.core.context import Context
from rules.core.time.timers import DEADLINE, set_deadline
from rules.core.words.text import moment
from rules.games.necromunda.state import Hive


def end_of_cycle(hive: Hive, begins: datetime, ctx: Context) -> datetime:
    """Asks the core on a copy, so that club night is kept to and no timer is set."""
    copy = hive.model_copy(update={"timers": {}})
    set_deadline(copy, "", replace(ctx, now=begins))
    return copy.timers[DEADLINE].due


def when(hive: Hive, cycle: int, ctx: Context) -> str:
    """For a refusal that says when the gang can try again."""
    if cycle <= hive.cycle:
        return "in a new battle, once this one is played"
    if hive.paused_at:
        return f"in cycle {cycle}"
    begins = hive.timers[DEADLINE].due
    for _ in range(hive.cycle + 1, cycle):
        begins = end_of_cycle(hive, begins, ctx)
    return f"in cycle {cycle}, from {moment(begins)}"
