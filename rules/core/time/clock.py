"""What happens when time passes: decisions take their defaults, timers run out, and players are reminded."""

from datetime import datetime
from typing import Self

from rules.core import decision
from rules.core.action import Action
from rules.core.context import Context
from rules.core.evenings import dates, night
from rules.core.notice import EVERYONE, Card
from rules.core.state import State, Timer
from rules.core.time import silences
from rules.core.time.timers import DEADLINE, OVERTIME, clear_timer, in_force, reminder_times
from rules.core.words.text import command, listing


class Tick(Action[State]):
    kind = "tick"
    slash = False
    by = "anyone"
    phases = ("lobby", "live")
    # A tick that says nothing in public must leave no gap in the public numbering.
    secret = True

    ran_out: list[str]  # journalled, so that a replay runs out no other timer

    @classmethod
    def at(cls, state: State, now: datetime) -> Self:
        return cls(ran_out=[name for name, timer in state.timers.items() if not timer.lapsed and timer.due <= now])

    def apply(self, state: State, ctx: Context) -> None:
        if state.paused_at:
            return
        timers = sorted(state.timers.items(), key=lambda item: item[1].due)
        to_remind = {name: timer for name, timer in timers if any(at <= ctx.now for at in reminder_times(state, timer))}
        for name, timer in timers:
            # An earlier timer may have replaced this one, or ended the campaign.
            current = state.timers.get(name) is timer
            if name in self.ran_out and current and not timer.lapsed and timer.due <= ctx.now:
                silences.count(state, name, ctx)
                _run_out(state, name, ctx)
                decision.carry_on(state, ctx)
                # Whatever the lapse itself has opened is overdue with the rest.
                if name == DEADLINE:
                    clear_timer(state, OVERTIME)
        _remind(state, {name: timer for name, timer in to_remind.items() if state.timers.get(name) is timer}, ctx)
        if state.phase != "ended":
            silences.keep_time(state, ctx)
            dates.keep_time(state, ctx)
            night.keep_time(state, ctx)


def _run_out(state: State, name: str, ctx: Context) -> None:
    timer = state.timers[name]
    timer.lapsed = True
    its_own = any(each.id == name for each in state.decisions)
    defaulted: set[str] = set()
    # A default may open the next decision, which is then overdue too.
    while state.timers.get(name) is timer:
        owed = decision.owed(state, ctx.rules.decisions)
        due = [each for each in owed if each.has_default and each.due_by(state) == name and each.id not in defaulted]
        if not due:
            break
        defaulted.add(due[0].id)
        due[0].take_default(state, ctx)
    if not its_own and name != OVERTIME and state.timers.get(name) is timer:
        ctx.rules.timer_due(state, name, ctx)


def _remind(state: State, timers: dict[str, Timer], ctx: Context) -> None:
    """One message, however many reminders were missed, and none if nobody owes anything."""
    if not timers:
        return
    for timer in timers.values():
        timer.reminded = ctx.now
    prompts = ctx.rules.prompts(state)
    awaited = (prompt for prompt in prompts if not prompt.optional and not prompt.secret)
    owed = [prompt for prompt in awaited if in_force(state, prompt.timer) in timers]
    if not owed:
        return
    due = [timers[name] for name in dict.fromkeys(in_force(state, prompt.timer) for prompt in owed)]
    labels = listing(dict.fromkeys(timer.label for timer in due))
    title = f"Time is up: {labels}" if all(timer.lapsed for timer in due) else f"Reminder: {labels}"
    notice = ctx.tell(EVERYONE, Card(title=title, lines=[state.name]), ask=owed)
    notice.reminder = True
    members = [key for prompt in owed for key in prompt.members(state)]
    deadline = timers.get(in_force(state, DEADLINE))
    if deadline and deadline.lapsed and deadline in due:
        members.append(state.gm)
        ctx.add_lines(f"The GM can give more time with {command('deadline extend')}.")
    notice.pings = list(dict.fromkeys(members))
