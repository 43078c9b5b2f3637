"""Agreeing when a battle is played, and the reminders on either side of that day."""

from datetime import datetime, timedelta
from typing import Annotated

from rules.core.action import Action, Option
from rules.core.battles.fighting import BattleRef, Unsettled, note_player
from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.evenings.plans import Appointment
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Topic
from rules.core.ref import Choice, Filled
from rules.core.state import Battle, State
from rules.core.time.when import exactly, spelled
from rules.core.words.text import bold, listing, moment

_DAY = timedelta(days=1)
_EVENINGS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
_WEEKEND = ("Saturday 10am", "Saturday 2pm", "Saturday 7pm", "Sunday 10am", "Sunday 2pm", "Sunday 7pm")


def usual_times(view: State, seat: str | None, filled: Filled) -> list[Choice | str]:
    times: list[Choice | str] = [*(f"{day} 7pm" for day in _EVENINGS), *_WEEKEND]
    if view.night:
        zone = view.settings.timezone
        times.insert(0, Choice(exactly(view.night.at, zone), f"Club night: {spelled(view.night.at, zone)}"))
    return times


class OfferDate(Action[State]):
    """Offer your opponent a time to play."""

    kind = "battle date"
    by = "seat or gm"

    when: Annotated[datetime, Option("Such as friday 7pm, in the campaign's time zone", usual_times)]
    battle: Annotated[BattleRef | None, Option("Which battle, if several are open")] = None

    def apply(self, state: State, ctx: Context) -> None:
        battle = BattleRef.meant(self.battle, state, ctx)
        if battle.report:
            raise Refused(f"{battle.title} has been played, and its result is reported.")
        if ctx.acting not in battle.seats and not ctx.is_gm:
            who = listing([*battle.seats, "the GM"], "or")
            raise Refused(f"{battle.title} is not your battle. Only {who} may set its date.")
        ctx.close(*AcceptDate.open_in(state, about=battle.id))
        note_player(state, battle, ctx)
        others = [seat for seat in battle.seats if seat != ctx.acting]
        if ctx.acting not in battle.seats or not others:
            _fix(battle, self.when, ctx)
            return
        lines = [f"{bold(ctx.seat)} can play on {moment(self.when)}."]
        if battle.date:
            lines.append(f"Until that is accepted, the date stays {moment(battle.date.at)}.")
        offer = ctx.open(AcceptDate(about=battle.id, when=self.when), *others)
        ctx.tell(EVERYONE, Card(title=f"A date is offered: {battle.title}", lines=lines), ask=[offer])


class AcceptDate(Decision[State], Unsettled):
    kind = "date offer"

    when: datetime

    def question(self, state: State) -> str:
        return f"say whether you can play {state.battles[self.about].title} on {moment(self.when)}"

    def buttons(self, state: State) -> list[Answer]:
        return [self.button(AcceptDate.accept), date_button(state.battles[self.about], "Offer another time")]

    @answer("Accept", style="success")
    def accept(self, state: State, ctx: Context) -> None:
        if self.when <= ctx.now:
            raise Refused("That time has passed. Offer another.")
        battle = state.battles[self.about]
        note_player(state, battle, ctx)
        _fix(battle, self.when, ctx)


def date_button(battle: Battle, label: str = "Set a date") -> Answer:
    return Answer(label, OfferDate, {"battle": BattleRef.to(battle.id)}, ask=("when",))


def _fix(battle: Battle, when: datetime, ctx: Context) -> None:
    lines = [f"It will be played on {moment(when)}."]
    if when - _DAY > ctx.now:
        battle.date = Appointment(at=when, wake=when - _DAY)
        lines.append("You will be reminded the day before.")
    else:
        battle.date = Appointment(at=when, wake=when + _DAY)
    ctx.tell(EVERYONE, Card(title=f"A date is set: {battle.title}", lines=lines))


def keep_time(state: State, ctx: Context) -> None:
    for battle in state.battles.values():
        date = battle.date
        if date is None or date.wake is None or date.wake > ctx.now:
            continue
        # After an outage or a pause, the day before may be long gone.
        if ctx.now < date.at:
            _remind(state, battle, f"Coming up: {battle.title}", f"It is on {moment(date.at)}.", ctx)
        if ctx.now < date.at + _DAY:
            date.wake = date.at + _DAY
            continue
        date.wake = None
        line = f"It was set for {moment(date.at)}. Report who won, or set another date."
        _remind(state, battle, f"How did it go: {battle.title}", line, ctx)


def _remind(state: State, battle: Battle, title: str, line: str, ctx: Context) -> None:
    if battle.report:
        return
    notice = ctx.tell(
        EVERYONE, Card(title=title, lines=[line]), [Topic(name, battle.id) for name in ("battle", "date")]
    )
    notice.reminder = True
    for seat in battle.seats:
        members = state.seats[seat].members or [state.gm]
        player = battle.players.get(seat)
        notice.pings += [player] if player in members else members
