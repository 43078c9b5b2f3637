"""The campaign's timers. They all live in the state, so they survive a restart and pause together."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from rules.core.context import Context
from rules.core.state import State, Timer
from rules.core.time.periods import length, shift

DEADLINE = "deadline"  # the turn's, cycle's or round's timer: the one that /deadline moves
OFF = "off"  # a period that a game lets its GM turn off
OVERTIME = "overtime"  # the next date, for what has become due since the deadline lapsed
NEXT_GAME = "The next game"  # the deadline's label, in a game that sets none itself


def set_timer(state: State, name: str, label: str, due: datetime, ctx: Context, *, remind: bool = True) -> None:
    """Start or replace a timer. `label` reads well before "is due": "Turn 3"."""
    state.timers[name] = Timer(label=label, due=due, since=ctx.now, reminded=ctx.now if remind else None)
    if name == DEADLINE:
        clear_timer(state, OVERTIME)


def clear_timer(state: State, name: str) -> None:
    state.timers.pop(name, None)
    if name == DEADLINE:
        clear_timer(state, OVERTIME)


def in_force(state: State, name: str) -> str:
    """The timer that now counts for whatever is due by that one."""
    return OVERTIME if name == DEADLINE and OVERTIME in state.timers else name


def allow_overtime(state: State, ctx: Context) -> None:
    """Something has become due by the deadline. If that has lapsed, nobody would be reminded, so set the next date."""
    timer = state.timers.get(in_force(state, DEADLINE))
    if timer and timer.lapsed and period(state):
        set_timer(state, OVERTIME, timer.label, _next_date(state, ctx.now), ctx)


def postpone(timer: Timer, stopped: datetime, now: datetime, zone: str) -> None:
    """Give a timer back the part of its time in which the clock stood still."""
    clock = ZoneInfo(zone)
    since = max(stopped, timer.since)
    # Times of one zone subtract as the wall clock does, so a stop of whole days keeps the hour.
    lost = now.astimezone(clock) - since.astimezone(clock)
    if now - since < timedelta(hours=12):
        # Across a clock change, the wall clock would make a short stop an hour too long, or less than nothing.
        lost = now - since
    timer.due = (timer.due.astimezone(clock) + lost).astimezone(UTC)
    if timer.reminded:
        timer.reminded = (timer.reminded.astimezone(clock) + lost).astimezone(UTC)


def give_grace(state: State, ctx: Context) -> None:
    """After an undo or an import, timers that would run out at once get a day, so that players can act first."""
    for timer in state.timers.values():
        if not timer.lapsed and not state.paused_at and timer.due <= ctx.now:
            timer.due = ctx.now + timedelta(days=1)
            if timer.reminded:
                timer.reminded = ctx.now


def period(state: State) -> str:
    """The time between deadlines; empty if they do not repeat."""
    every = str(getattr(state.settings, state.settings.period)) if state.settings.period else OFF
    return "" if every == OFF else every


def set_deadline(state: State, label: str, ctx: Context) -> None:
    """Start the next turn's clock. The first turn has any date that the GM set in the lobby."""
    if state.first_deadline and state.first_deadline > ctx.now:
        set_timer(state, DEADLINE, label, state.first_deadline, ctx)
    elif period(state):
        set_timer(state, DEADLINE, label, _next_date(state, ctx.now), ctx)
    else:
        clear_timer(state, DEADLINE)
    state.first_deadline = None


def _next_date(state: State, now: datetime) -> datetime:
    """One period on, or the regular date if the GM has set one."""
    every = period(state)
    zone = state.settings.timezone
    if state.anchor is None:
        return shift(now, every, zone)
    # A turn that begins just before club night gets until the next one.
    earliest = now + length(every) / 2
    return shift(state.anchor, every, zone, -((state.anchor - earliest) // length(every)))


def reminder_times(state: State, timer: Timer) -> list[datetime]:
    """When the timer's reminders that have not been dealt with fall."""
    if timer.reminded is None or timer.lapsed or state.settings.reminders == "off":
        return []
    offsets = state.settings.reminders.split(", ")
    times = (timer.due if each == "due" else shift(timer.due, each, state.settings.timezone, -1) for each in offsets)
    return [at for at in times if at > timer.reminded]


def next_tick(state: State) -> datetime | None:
    """When the clock next matters."""
    if state.paused_at or state.phase == "ended":
        return None
    running = [timer for timer in state.timers.values() if not timer.lapsed]
    times = [at for timer in running for at in (timer.due, *reminder_times(state, timer))]
    times += [battle.date.wake for battle in state.battles.values() if battle.date and battle.date.wake]
    times += [silence.again for silence in state.silences.values() if silence.again]
    if state.night:
        times.append(state.night.wake)
    return min(times, default=None)
