"""The GM's hold on the calendar: moving the deadline, and stopping the clock."""

from datetime import datetime
from typing import Annotated

from rules.core import settings
from rules.core.action import Action, Option, Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.state import State
from rules.core.time.outage import Outage
from rules.core.time.periods import Period, shift, usual_periods
from rules.core.time.timers import DEADLINE, NEXT_GAME, in_force, period, postpone, reminder_times, set_timer
from rules.core.time.when import spelled
from rules.core.words.text import bold, command, moment

_OPENING = "The first round of play"


def _move(state: State, due: datetime, ctx: Context) -> Card:
    label = state.timers[DEADLINE].label if DEADLINE in state.timers else NEXT_GAME
    if state.phase == "lobby":
        label = _OPENING
        state.first_deadline = due
    else:
        set_timer(state, DEADLINE, label, due, ctx)
    lines = [f"Now due {moment(due)}.", f"On the campaign's clock, that is {spelled(due, state.settings.timezone)}."]
    if state.paused_at:
        lines.append("The clock is paused, so this moves later until the campaign resumes.")
    card = Card(title=f"New deadline: {label}", lines=lines)
    ctx.tell(EVERYONE, card)
    return card


class ShowDeadline(Query[State]):
    """When things are due, and when the reminders come."""

    kind = "deadline show"
    by = "anyone"
    phases = ("lobby", "live")

    def apply(self, state: State, ctx: Context) -> None:
        view: State = ctx.rules.view(state, ctx.acting, ctx.is_gm)
        lines = ["The clock is paused: these move later until the campaign resumes."] if view.paused_at else []
        if view.first_deadline:
            lines.append(f"{bold(_OPENING)}: due {moment(view.first_deadline)}.")
        for name, timer in sorted(view.timers.items(), key=lambda item: item[1].due):
            if in_force(view, name) != name:
                continue
            lines.append(f"{bold(timer.label)}: {'was due' if timer.lapsed else 'due'} {moment(timer.due)}.")
            if name == in_force(view, DEADLINE) and not view.paused_at and (coming := reminder_times(view, timer)):
                lines.append(f"The next reminder is {moment(min(coming))}.")
        if not view.timers and not view.first_deadline:
            lines.append(f"Nothing is due. The GM can set a date with {command('deadline set')}.")
        every = f" Deadlines come every {period(view)}." if period(view) else ""
        lines.append(f"The campaign keeps {view.settings.timezone} time.{every} Reminders: {view.settings.reminders}.")
        ctx.tell(EVERYONE, Card(title="Deadlines", lines=lines))


class SetDeadline(Action[State]):
    """Set the deadline, and optionally how often it comes round."""

    kind = "deadline set"
    by = "gm"
    phases = ("lobby", "live")

    when: Annotated[datetime, Option("Such as friday 7pm, in the campaign's time zone")]
    every: Annotated[
        Period | None, Option("Repeat at the same local time, such as 1 week", usual_periods, free=True)
    ] = None

    def apply(self, state: State, ctx: Context) -> None:
        if self.when <= ctx.now:
            raise Refused("That time has already passed. Give a time in the future.")
        card = _move(state, self.when, ctx)
        if self.every:
            if not period(state):
                raise Refused("Dates do not repeat in this game. Leave out “every”, and set each one as it comes.")
            settings.change(state, state.settings.period, self.every)
            state.anchor = self.when
            card.lines.append(f"Later deadlines keep in step with it, every {self.every}.")


class ExtendDeadline(Action[State]):
    """Give everyone more time, this once."""

    kind = "deadline extend"
    slash = False
    by = "gm"

    extra: Annotated[Period, Option("How much longer, such as 3 days", label="by")]

    def apply(self, state: State, ctx: Context) -> None:
        if DEADLINE not in state.timers:
            raise Refused(f"There is no deadline to extend. Set one with {command('deadline set')}.")
        old = state.timers[in_force(state, DEADLINE)]
        due = shift(old.due, self.extra, state.settings.timezone)
        if state.paused_at and not old.lapsed:
            # The pause so far is still to be added.
            _move(state, due, ctx)
            state.timers[DEADLINE].since = old.since
            state.timers[DEADLINE].reminded = old.reminded
            return
        # A deadline that is long gone is extended from now.
        _move(state, due if due > ctx.now else shift(ctx.now, self.extra, state.settings.timezone), ctx)


class Pause(Action[State]):
    """Stop the campaign's clock: no deadlines and no reminders."""

    kind = "campaign pause"
    by = "gm"

    def apply(self, state: State, ctx: Context) -> None:
        if state.paused_at:
            raise Refused(f"The campaign is already paused. Use {command('campaign resume')} to start its clock.")
        state.paused_at = ctx.now
        lines = [f"Nothing falls due until {command('campaign resume')}. Those who want to can still play."]
        ctx.tell(EVERYONE, Card(title=f"{state.name} is paused", lines=lines))


class Resume(Action[State]):
    """Start the clock again, with every deadline later by the length of the pause."""

    kind = "campaign resume"
    by = "gm"

    def apply(self, state: State, ctx: Context) -> None:
        if state.paused_at is None:
            raise Refused("The campaign is not paused.")
        for timer in state.timers.values():
            if not timer.lapsed:
                postpone(timer, state.paused_at, ctx.now, state.settings.timezone)
        state.paused_at = None
        lines = ["Every deadline has moved later by the length of the pause."]
        if (deadline := state.timers.get(in_force(state, DEADLINE))) and not deadline.lapsed:
            lines.append(f"{deadline.label} is now due {moment(deadline.due)}.")
        ctx.tell(EVERYONE, Card(title=f"{state.name} resumes", lines=lines))


ACTIONS = (ShowDeadline, SetDeadline, ExtendDeadline, Pause, Resume, Outage)
