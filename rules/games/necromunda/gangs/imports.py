"""Taking in a gang's list, which is one way to found the gang."""

from functools import partial
from typing import Annotated, Self

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Decision, Implied, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section, only
from rules.core.prompt import Answer, Topic
from rules.core.words.text import count
from rules.games.necromunda import fighters, stash
from rules.games.necromunda.downtime import receipts
from rules.games.necromunda.gangs import founding, lists
from rules.games.necromunda.gangs.bookkeeping import AMOUNT
from rules.games.necromunda.order import FOUNDING, WARNINGS
from rules.games.necromunda.state import Gang, Hive
from rules.lists import reading
from rules.lists.roster import GANG, Roster

_FILE = Option("A .rosz, YakTribe's JSON, or a CSV with name and cost", reads=partial(reading.uploaded, kind=GANG))
_NO_DICE_YET = "Send it again with no dice to see a preview, or correct the list."


class ImportGang(Action[Hive]):
    """Take your list from a gang builder, a spreadsheet or pasted lines."""

    kind = "gang import"
    phases = ("lobby", "live")
    rolls = True
    dice_help = founding.Found.dice_help

    file: Annotated[Roster | None, _FILE] = None
    lines: Annotated[str | None, Option("A fighter a line: Krag, Champion, 245", label="Fighters", long=True)] = None
    credits: Annotated[int | None, Option("Credits left in the stash, if the list does not say"), AMOUNT] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        seat = ctx.seat
        if self.file and self.lines:
            raise Refused("Give a file or pasted lines, but not both.")
        if self.file is None and self.lines is None:
            ways = Topic(receipts.MORE, seat=seat) if seat in hive.gangs else Topic(Unfounded)
            ctx.tell(only(seat), Card(title="Import a list", lines=[GANG.advice]), ask=[ways])
            return
        roster = self.file or reading.pasted(self.lines or "", GANG)
        ctx.close(*NewList.open_in(hive, seat=seat))
        replaces = seat in hive.gangs and _has_a_list(hive.gangs[seat])
        if ctx.memory.once("preview", lambda: replaces or bool(roster.questions(GANG))):
            NewList(digest=hive.texts.put(roster.model_dump_json()), credits=self.credits).preview(hive, roster, ctx)
        else:
            _use(hive, roster, self.credits, ctx)


class NewList(Decision[Hive]):
    """A list that would replace another, or that may have been misread."""

    kind = "gang new list"
    text = "say whether to use this list"
    optional = True
    secret = True
    phases = ("lobby", "live")
    order = WARNINGS

    digest: str  # of the list, which is kept with the campaign's texts
    credits: int | None

    def preview(self, hive: Hive, roster: Roster, ctx: Context) -> None:
        seat = ctx.seat
        questions = roster.questions(GANG)
        try:
            ctx.dice.finish()
        except Refused:
            raise Refused(" ".join([*questions, _NO_DICE_YET])) from None
        trial = ctx.trial()
        trial.memory.replaying = ctx.memory.replaying
        assert isinstance(trial.state, Hive)
        if seat not in hive.gangs:
            founding.found(trial.state, seat, 0, 0, trial)
        before = trial.state.gangs[seat].model_copy(deep=True)
        notes = lists.take(trial.state, roster, self.credits, trial)
        changes = lists.changes(before, trial.state.gangs[seat]) or ["Nothing would change."]
        sections = [Section(title="If you accept", lines=[*changes, *notes])]
        ctx.open(self, seat)
        ctx.tell(only(seat), Card(title=f"Use this list for {seat}?", lines=questions, sections=sections), ask=[self])

    def buttons(self, hive: Hive) -> list[Answer]:
        return [self.button(NewList.accept, rolls=self.seats[0] not in hive.gangs), self.button(NewList.decline)]

    @answer("Accept", style="success", rolls=True, dice_help=founding.Found.dice_help, secret=False)
    def accept(self, hive: Hive, ctx: Context) -> None:
        _use(hive, Roster.model_validate_json(hive.texts[self.digest]), self.credits, ctx)

    @answer("Decline", secret=False)
    def decline(self, hive: Hive, ctx: Context) -> None:
        ctx.tell(only(ctx.seat), Card(title="The list was not used"))


def _has_a_list(gang: Gang) -> bool:
    return bool(gang.stash) or any(each.listed for each in gang.fighters)


def _use(hive: Hive, roster: Roster, credits: int | None, ctx: Context) -> None:
    seat = ctx.seat
    if seat not in hive.gangs:
        card = founding.found(hive, seat, 0, 0, ctx)
        card.lines[:0] = lists.take(hive, roster, credits, ctx)
        card.sections.append(_section(hive.gangs[seat]))
        founding.announce(hive, seat, card, ctx)
        return
    gang = hive.gangs[seat]
    before = gang.model_copy(deep=True)
    notes = lists.take(hive, roster, credits, ctx)
    section = Section(title="Changes", lines=lists.changes(before, gang)) if _has_a_list(before) else _section(gang)
    card = Card(
        title=f"{seat} update their list",
        lines=[stash.balance(hive, gang), *notes],
        sections=[section],
        colour=hive.colour(seat),
    )
    ctx.tell(EVERYONE, card, ask=[receipts.RESUME])


def list_buttons(*, founds: bool) -> list[Answer]:
    """A list that founds a gang rolls its territories."""
    credits = ("credits",) if founds else ()
    return [
        Answer("Upload a list", ImportGang, ask=("file", *credits), rolls=founds),
        Answer("Paste a list", ImportGang, ask=("lines", *credits), rolls=founds),
    ]


class Unfounded(Implied[Hive]):
    kind = "gang founding"
    text = "found your gang"
    each = True
    phases = ("lobby", "live")
    order = FOUNDING

    @classmethod
    def arising(cls, hive: Hive) -> list[Self]:
        seats = [seat for seat in hive.playing if seat not in hive.gangs]
        return [cls(seats=seats)] if seats else []

    def buttons(self, hive: Hive) -> list[Answer]:
        start = {"rating": hive.settings.starting_rating}
        by_rating = Answer("Found your gang", founding.Found, start, ask=("rating", "credits"), style="primary")
        return [by_rating, *list_buttons(founds=True)]


def _section(gang: Gang) -> Section:
    return Section(title=count(len(gang.living), "fighter"), lines=[fighters.describe(each) for each in gang.living])
