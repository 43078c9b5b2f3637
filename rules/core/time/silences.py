"""Counting the deadlines that a seat lets pass without a move."""

from datetime import timedelta

from rules.core.context import Context
from rules.core.state import Silence, State
from rules.core.time.periods import shift
from rules.core.time.timers import in_force, period

# A round may have several timers, and one weekend away should not count twice.
_APART = timedelta(days=3)


def _owing(state: State, ctx: Context, timers: list[str]) -> list[str]:
    """The ids of the seats with members that owe something by those timers, as everyone can see."""
    awaited = (each for each in ctx.rules.prompts(state) if not each.optional and not each.secret)
    owed = (each for each in awaited if in_force(state, each.timer) in timers)
    seats = (state.seats[name] for prompt in owed for name in prompt.seats)
    return list(dict.fromkeys(seat.id for seat in seats if seat.members))


def _miss(state: State, seat: str, ctx: Context) -> None:
    silence = state.silences.setdefault(seat, Silence(counted=ctx.now, seen=ctx.now))
    silence.seen = ctx.now
    if ctx.now - silence.counted >= _APART:
        silence.missed += 1
        silence.counted = ctx.now


def count(state: State, timer: str, ctx: Context) -> None:
    """Just before a timer runs out."""
    for seat in _owing(state, ctx, [timer]):
        _miss(state, seat, ctx)


def keep_time(state: State, ctx: Context) -> None:
    """Where play waits for the seat, no second deadline ever comes. One more period then counts as it."""
    if not state.silences:
        return
    overdue = _owing(state, ctx, [name for name, timer in state.timers.items() if timer.lapsed])
    for seat, silence in state.silences.items():
        if seat in overdue and silence.again and silence.again <= ctx.now:
            _miss(state, seat, ctx)
        if seat not in overdue or silence.missed > 1:
            silence.again = None
        elif silence.again is None or silence.again <= ctx.now:
            silence.again = shift(ctx.now, period(state) or "1 week", state.settings.timezone)
