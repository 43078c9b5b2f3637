"""Club night: its date, and who is coming."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Annotated, Any

from rules.core.action import Action, Option, Query
from rules.core.context import Context
from rules.core.evenings import tables
from rules.core.evenings.plans import Attendee, Night
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Notice, Section
from rules.core.prompt import Answer, Menu, Topic
from rules.core.ruleset import Ruleset
from rules.core.state import State
from rules.core.time.periods import Period, length, shift, usual_periods
from rules.core.time.when import spelled
from rules.core.words.text import command, listing, moment

ROLL_CALL = "roll-call"
ASK_AHEAD = timedelta(days=3)
TABLES_AHEAD = timedelta(days=1)
LASTS = timedelta(hours=5)
_NONE = f"No club night is set. The GM sets one with {command('night set')}."


class SetNight(Action[State]):
    """Set club night. The bot asks who is coming, and posts the tables."""

    kind = "night set"
    by = "gm"
    phases = ("lobby", "live")

    when: Annotated[datetime, Option("Such as thursday 7pm, in the campaign's time zone")]
    every: Annotated[
        Period | None, Option("Repeat at the same local time, such as 1 week", usual_periods, free=True)
    ] = None
    place: Annotated[str | None, Option("Where you meet")] = None

    def apply(self, state: State, ctx: Context) -> None:
        if self.every and length(self.every) < timedelta(days=1):
            raise Refused("Club night can repeat at most once a day.")
        old = state.night
        # Correcting the hour or the place of a night does not undo its roll-call.
        if old and abs(old.at - self.when) < timedelta(hours=12):
            night = old.model_copy(update={"at": self.when})
        else:
            night = _fresh(self.when, ctx.entry)
        night.every = self.every or (old.every if old else None)
        night.place = self.place or (old.place if old else "")
        state.night = night
        zone = state.settings.timezone
        lines = [*describe(night), f"On the campaign's clock, that is {spelled(night.at, zone)}."]
        ctx.tell(EVERYONE, Card(title="Club night is set", lines=lines))
        if night.stage != "set":
            _tell_roll_call(state, night, ctx)
        _plan(night, ctx.now)
        keep_time(state, ctx)


class ShowNight(Query[State]):
    """When club night is, who is coming, and the tables."""

    kind = "night show"
    by = "anyone"
    phases = ("lobby", "live")

    def apply(self, state: State, ctx: Context) -> None:
        if state.night is None:
            raise Refused(_NONE)
        card = _roll_call(state, state.night)
        card.sections.append(Section(title="Tables", lines=tables.lines(state, state.night)))
        ctx.tell(EVERYONE, card, ask=[ROLL_CALL, Topic(tables.TABLE, seat=ctx.acting)])


class CancelNight(Action[State]):
    """Call off the next club night, or all of them."""

    kind = "night cancel"
    by = "gm"
    phases = ("lobby", "live")

    all: Annotated[bool, Option("Stop a repeating night for good")] = False

    def apply(self, state: State, ctx: Context) -> None:
        night = state.night
        if night is None:
            raise Refused(_NONE)
        lines = [f"There is none on {moment(night.at)}."]
        state.night = None if self.all else _following(state, night, ctx)
        if state.night:
            lines.append(f"The next is on {moment(state.night.at)}.")
            lines.append(f"To stop them all, use {command('night cancel')} with the option “all”.")
        notice = ctx.tell(EVERYONE, Card(title="Club night is off", lines=lines))
        notice.pings = [each.member for each in night.coming if each.member is not None]


class Attend(Action[State]):
    kind = "night answer"
    slash = False
    phases = ("lobby", "live")

    coming: bool

    def apply(self, state: State, ctx: Context) -> None:
        night = state.night
        if night is None:
            raise Refused(_NONE)
        person = _answering(state, ctx)
        joined, left = (night.coming, night.absent) if self.coming else (night.absent, night.coming)
        if person in joined:
            raise Refused("You have already said so. The other button changes your answer.")
        joined.append(person)
        if person in left:
            left.remove(person)
        _tell_roll_call(state, night, ctx)
        if night.stage == "paired":
            tables.lay_out(state, night, ctx)


def _answering(state: State, ctx: Context) -> Attendee:
    """The caller, or the one that the GM answers for."""
    seat = state.seats[ctx.seat]
    if ctx.member in seat.members:
        return Attendee(seat=seat.id, member=ctx.member)
    if len(seat.members) > 1:
        raise Refused(f"{ctx.seat} has several players, and each answers for themselves.")
    return Attendee(seat=seat.id, member=next(iter(seat.members), None))


def describe(night: Night) -> list[str]:
    where = f", at {night.place}" if night.place else ""
    lines = [f"It is on {moment(night.at)}{where}."]
    if night.every:
        lines.append(f"It comes round every {night.every.removeprefix('1 ')}.")
    return lines


def _roll_call(state: State, night: Night) -> Card:
    everyone = tables.everyone(state)
    groups = {
        "Coming": [each for each in everyone if each in night.coming],
        "Can't": [each for each in everyone if each in night.absent],
        "Yet to say": [each for each in everyone if each not in night.coming and each not in night.absent],
    }
    sections = []
    for title, people in groups.items():
        if people:
            names = listing((tables.name_of(state, each) for each in people), most=64)
            sections.append(Section(title=f"{title} ({len(people)})", lines=[names]))
    return Card(title="Club night: who is coming?", lines=describe(night), sections=sections)


def _tell_roll_call(state: State, night: Night, ctx: Context) -> Notice:
    notice = ctx.tell(EVERYONE, _roll_call(state, night), ask=[ROLL_CALL])
    notice.slot = f"night {night.id}"
    return notice


def menus(rules: Ruleset[Any], state: State) -> Iterator[Menu]:
    night = state.night
    if night is None or state.phase == "ended":
        return
    answers = [
        Answer("I'm coming", Attend, {"coming": True}, style="success"),
        Answer("Can't", Attend, {"coming": False}),
    ]
    yield Menu(ROLL_CALL, answers=answers, seats=tuple(state.playing), about=night.id, owner="club night")
    yield from tables.menus(rules, state, night)


def _fresh(at: datetime, id_: str) -> Night:
    return Night(id=id_, at=at, wake=at - ASK_AHEAD)


def _following(state: State, night: Night, ctx: Context) -> Night | None:
    if not night.every:
        return None
    times = 1 + max((ctx.now - night.at) // length(night.every), 0)
    at = shift(night.at, night.every, state.settings.timezone, times)
    following = _fresh(at, f"{at:%Y%m%d%H%M}")
    following.every = night.every
    following.place = night.place
    return following


def _plan(night: Night, now: datetime) -> None:
    """When the night's next stage begins."""
    if night.stage == "set":
        night.wake = night.at - ASK_AHEAD
    elif night.stage == "asked":
        # A night that is called at short notice still leaves time to answer.
        night.wake = max(night.at - TABLES_AHEAD, now + (night.at - now) / 2)
    else:
        night.wake = night.at + LASTS


def keep_time(state: State, ctx: Context) -> None:
    night = state.night
    if night and night.at + LASTS <= ctx.now:
        night = _following(state, night, ctx)
        state.night = night
    if night is None or night.wake > ctx.now:
        return
    if night.stage == "set":
        night.stage = "asked"
        notice = _tell_roll_call(state, night, ctx)
        notice.reminder = True
        unanswered = (each for each in tables.everyone(state) if each not in (*night.coming, *night.absent))
        notice.pings = [each.member for each in unanswered if each.member is not None]
    else:
        night.stage = "paired"
        tables.lay_out(state, night, ctx)
    _plan(night, ctx.now)


ACTIONS = (SetNight, ShowNight, CancelNight, Attend)
