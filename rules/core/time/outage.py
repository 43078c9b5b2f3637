"""Time in which nobody could use the bot counts against nobody."""

from datetime import datetime, timedelta

from rules.core.action import Action
from rules.core.context import Context
from rules.core.notice import EVERYONE, GM, Card
from rules.core.state import ANY_PHASE, State
from rules.core.time.periods import length, shift
from rules.core.time.timers import DEADLINE, period, postpone
from rules.core.words.text import command, moment

WORTH_A_POST = timedelta(hours=1)


class Outage(Action[State]):
    """The bot is back. Running timers move later, as after a pause."""

    kind = "outage"
    slash = False
    by = "anyone"
    phases = ANY_PHASE
    # One that is not announced must leave no gap in the public numbering.
    secret = True

    since: datetime

    def apply(self, state: State, ctx: Context) -> None:
        # Resuming makes up for the whole of a pause, and so for any outage in it.
        if state.paused_at:
            return
        lost = ctx.now - self.since
        running = {name: timer for name, timer in state.timers.items() if not timer.lapsed}
        lines = [f"I was out of reach from {moment(self.since)} until {moment(ctx.now)}. That counts against nobody."]
        deadline = running.get(DEADLINE)
        # Club night does not move, so its deadline stays for as long as the lost time can be made up before it.
        if deadline and _is_regular(state, deadline.due) and deadline.due - ctx.now >= lost:
            del running[DEADLINE]
            lines.append(f"{deadline.label} keeps its regular date, {moment(deadline.due)}.")
        for timer in running.values():
            postpone(timer, self.since, ctx.now, state.settings.timezone)
        if deadline and DEADLINE in running:
            lines.append(f"{deadline.label} is now due {moment(deadline.due)}.")
        lines.append(f"{command('deadline show')} has every date.")
        audience = EVERYONE if running and lost >= WORTH_A_POST else GM
        ctx.tell(audience, Card(title="Deadlines have moved" if running else "I was away", lines=lines))


def _is_regular(state: State, due: datetime) -> bool:
    every = period(state)
    if state.anchor is None or not every:
        return False
    times = round((due - state.anchor) / length(every))
    return shift(state.anchor, every, state.settings.timezone, times) == due
