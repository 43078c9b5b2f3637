"""What happens when time passes: results confirm themselves, timers run out, and players are reminded."""

from rules.core.action import Action
from rules.core.battles import results
from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.state import State, Timer
from rules.core.time.timers import reminder_times
from rules.core.words.text import listing


class Tick(Action[State]):
    kind = "tick"
    slash = False
    by = "anyone"
    phases = ("lobby", "live")
    # A tick that says nothing in public must leave no gap in the public numbering.
    secret = True

    ran_out: list[str] | None = None  # filled in when it is played, so that a replay runs out no other timer

    def apply(self, state: State, ctx: Context) -> None:
        if state.paused_at:
            return
        timers = sorted(state.timers.items(), key=lambda item: item[1].due)
        remind = [(name, t) for name, t in timers if any(at <= ctx.now for at in reminder_times(state, t))]
        allowed, self.ran_out = self.ran_out, []
        for name, timer in timers:
            if allowed is not None and name not in allowed:
                continue
            # An earlier timer may have replaced this one, or ended the campaign.
            if state.timers.get(name) is timer and not timer.lapsed and timer.due <= ctx.now:
                timer.lapsed = True
                self.ran_out.append(name)
                if name.startswith(results.CONFIRM_TIMER):
                    results.confirm_by_silence(state, name, ctx)
                else:
                    ctx.rules.timer_due(state, name, ctx)
        _remind(state, {name: timer for name, timer in remind if state.timers.get(name) is timer}, ctx)


def _remind(state: State, timers: dict[str, Timer], ctx: Context) -> None:
    """One message, however many reminders were missed, and none if nobody owes anything."""
    if not timers:
        return
    for timer in timers.values():
        timer.reminded = ctx.now
    prompts = [*results.prompts(state), *ctx.rules.prompts(state)]
    owed = [prompt for prompt in prompts if prompt.timer in timers and not prompt.optional and not prompt.secret]
    if not owed:
        return
    due = [timers[name] for name in dict.fromkeys(prompt.timer for prompt in owed)]
    labels = listing(dict.fromkeys(timer.label for timer in due))
    title = f"Time is up: {labels}" if all(timer.lapsed for timer in due) else f"Reminder: {labels}"
    notice = ctx.tell(EVERYONE, Card(title=title, lines=[state.name]), ask=[prompt.id for prompt in owed])
    notice.reminder = True
    notice.pings = list(dict.fromkeys(key for prompt in owed for key in prompt.members(state)))
