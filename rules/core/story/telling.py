"""Battle reports and the GM's news.

Their words and photos are stored apart from the journal, so that they can be erased. A replay therefore has neither.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.battles import record
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, GM, Card, only
from rules.core.state import ANY_PHASE, State
from rules.core.upload import Upload
from rules.core.words.names import find, match
from rules.core.words.text import command

MOST_WORDS = 2000  # characters, so that a report is one card
_APART = Field(exclude=True)
_PHOTO = Option("A JPEG, PNG, WebP or GIF. It is shrunk, and loses its location data")


class Subject(NamedTuple):
    """A battle that a member may write up."""

    id: str
    title: str
    label: str
    own: bool  # as far as is known, they played it themselves


def subjects(state: State, member: int | None) -> Iterator[Subject]:
    """Newest first: their side's battles that await confirmation, and then those that are settled. A GM has all."""
    seat = state.seat_of(member)
    is_gm = state.is_gm(member)
    for battle in reversed(state.battles.values()):
        if battle.report and (is_gm or seat in battle.seats):
            own = seat is not None and seat in battle.seats and battle.players.get(seat, member) == member
            yield Subject(battle.id, battle.title, f"{battle.title} · just played", own)
    seat_id = state.seats[seat].id if seat else None
    for played in record.newest_first(state):
        side = [each for each in played.by if each.seat == seat_id]
        own = any(each.member == member for each in played.by) or any(each.member is None for each in side)
        if own or side or is_gm:
            title = played.result.title
            yield Subject(played.result.battle, title, f"{title} · {day(played.at, state)}", own)


def subject(state: State, member: int | None, typed: str | None) -> Subject:
    """The battle that is named, or else the member's latest."""
    passed = []
    for each in subjects(state, member):
        if typed.removeprefix("#") in (each.id, each.label) if typed else each.own:
            return each
        passed.append(each)
    if not passed:
        raise Refused(f"You have no battle to write up. Play one, and report who won with {command('result')} first.")
    if not typed:
        return passed[0]
    titles = list(dict.fromkeys(each.title for each in passed))
    title = find(f"the battle of {typed}", titles) or match(typed, titles, "battle of yours")
    return next(each for each in passed if each.title == title)


def day(at: datetime, state: State) -> str:
    local = at.astimezone(ZoneInfo(state.settings.timezone))
    return f"{local.day} {local:%B %Y}"


class Telling(Action[State]):
    slash = False
    phases = ANY_PHASE

    photo: Annotated[Upload | None, _PHOTO, _APART] = None  # already shrunk


class WriteUp(Telling):
    """Write up a battle that you played, or change your report."""

    kind = "battle report"
    by = "anyone"

    battle: Annotated[str | None, Option("Which battle, if not your latest", most=200)] = None
    score: Annotated[str | None, Option("Yours, then theirs, such as 85-60", most=40), _APART] = None
    scenario: Annotated[str | None, Option("What you played"), _APART] = None
    story: Annotated[str | None, Option("How it went", long=True, most=MOST_WORDS), _APART] = None
    remove_photo: Annotated[bool, Option("Tick this to have no photo", label="Remove my photo"), _APART] = False
    whole: Annotated[bool, _APART] = False  # from the form, where an empty box clears what was there

    def apply(self, state: State, ctx: Context) -> None:
        # It stands while its result is undone and given again, so a replay does not look for the battle.
        id_, title = ctx.memory.once("written up", lambda: list(subject(state, ctx.member, self.battle)[:2]))
        card = Card(title=f"Battle report: {title}")
        if ctx.rules.fog_of_war and state.phase != "ended":
            card.lines.append("Battles are secret, so this is sealed until the end. It will be in the chronicle.")
            notice = ctx.tell(only(ctx.acting) if ctx.acting else GM, card)
        else:
            notice = ctx.tell(EVERYONE, card)
            notice.slot = f"report {id_} {ctx.member}"
        notice.story = True
        notice.author = ctx.member
        notice.write_up = id_


class SealedWriteUp(WriteUp):
    """For a game with fog of war, where even the number of an entry would tell that a battle was fought."""

    kind = "sealed report"
    secret = True
    replaces = (WriteUp,)


class News(Telling):
    """Post news, which also goes in the chronicle."""

    kind = "campaign news"
    by = "gm"

    text: Annotated[str | None, Option("What has happened", long=True, most=MOST_WORDS), _APART] = None

    def apply(self, state: State, ctx: Context) -> None:
        if not self.text:
            ctx.forbid("The news needs some words.")
        ctx.tell(EVERYONE, Card(title=f"News: {state.name}")).story = True


ACTIONS = (WriteUp, News)
