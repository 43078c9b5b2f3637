"""Taking in a gang's list, which is one way to found the gang."""

from collections.abc import Sequence
from typing import Annotated, Self

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Implied
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section, only
from rules.core.prompt import Answer, Topic
from rules.core.words.text import command, count, listing
from rules.games.necromunda import fighters, stash
from rules.games.necromunda.downtime import injuries, receipts
from rules.games.necromunda.gangs import founding, lists
from rules.games.necromunda.gangs.lists import GangList, Listed
from rules.games.necromunda.order import FOUNDING
from rules.games.necromunda.state import Fighter, Gang, Hive

_FILE = Option("YakTribe JSON, or CSV with name, role and cost", reads=lists.read_file)


class ImportGang(Action[Hive]):
    """Replace your list with a YakTribe export, a spreadsheet or pasted lines."""

    kind = "gang import"
    phases = ("lobby", "live")
    rolls = True
    dice_help = founding.Found.dice_help

    file: Annotated[GangList | None, _FILE] = None
    lines: Annotated[str | None, Option("A fighter a line: Krag, Champion, 245", label="Fighters", long=True)] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        seat = ctx.seat
        if self.file and self.lines:
            raise Refused("Give a file or pasted lines, but not both.")
        if self.file is None and self.lines is None:
            lines = ["Upload a YakTribe export or a spreadsheet, or paste a fighter a line, like Krag, Champion, 245."]
            ways = Topic(receipts.MORE, seat=seat) if seat in hive.gangs else Topic(Unfounded)
            ctx.tell(only(seat), Card(title="Import a list", lines=lines), ask=[ways])
            return
        given = self.file or lists.read_text("Your list", self.lines or "")
        if seat not in hive.gangs:
            card = founding.found(hive, seat, 0, 0, ctx)
            card.lines[:0] = _take(hive.gangs[seat], given, ctx)
            card.sections.append(_section(hive.gangs[seat]))
            founding.announce(hive, seat, card, ctx)
            return
        if injuries.unsettled(hive, seat):
            raise Refused(f"First settle your fighters' injuries: {command('gang downtime')}.")
        gang = hive.gangs[seat]
        notes = _take(gang, given, ctx)
        card = Card(
            title=f"{seat} update their list",
            lines=[stash.balance(hive, gang), *notes],
            sections=[_section(gang)],
            colour=hive.colour(seat),
        )
        ctx.tell(EVERYONE, card, ask=[receipts.resume_button(gang)])


def list_buttons(*, founds: bool) -> list[Answer]:
    """A list that founds a gang rolls its territories."""
    return [
        Answer("Upload a list", ImportGang, ask=("file",), rolls=founds),
        Answer("Paste a list", ImportGang, ask=("lines",), rolls=founds),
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


def _take(gang: Gang, given: GangList, ctx: Context) -> list[str]:
    """Returns what the player should know."""
    notes = _replace_fighters(gang, given.fighters, ctx)
    if given.credits is not None and given.credits != gang.credits.balance:
        if gang.downtimes:
            notes.append(f"The file's {given.credits} credits are not used: from your first battle I keep the books.")
        else:
            gang.credits.add(given.credits - gang.credits.balance, "From the gang's list", ctx)
    if given.rating not in (None, gang.rating):
        notes.append(f"The file's rating is {given.rating}. Here it is what the living fighters cost.")
    return notes


def _replace_fighters(gang: Gang, listed: Sequence[Listed], ctx: Context) -> list[str]:
    """A fighter who is here already keeps what the list is silent on, and any recovery or death."""
    new = []
    recovering = []
    still_dead = []
    had_all = gang.lists_all
    for number, row in enumerate(listed):
        id_ = f"{ctx.entry}.{number}" if had_all else fighters.id_by_name(gang, row.name, ctx)
        old = gang.fighter(row.name) or Fighter(id=id_, name=row.name)
        fighter = old.model_copy(update=row.model_dump(exclude={"name"}, exclude_none=True) | {"listed": True})
        if old.state == "recovery" and row.state == "fit":
            fighter.state = "recovery"
            recovering.append(old.name)
        elif old.state == "dead" and row.state != "dead":
            fighter.state = "dead"
            still_dead.append(old.name)
        new.append(fighter)
    kept = {each.id for each in new}
    gone = [each.name for each in gang.living if each.listed and each.id not in kept]
    dead = [each for each in gang.those("dead") if each.id not in kept]
    gang.fighters = fighters.without_long_dead([*dead, *new])
    gang.unlisted = 0
    notes = []
    if gone:
        notes.append(f"Not in this list, so no longer in the gang: {listing(gone)}.")
    if recovering:
        notes.append(f"Still in recovery until a main downtime: {listing(recovering)}.")
    if still_dead:
        notes.append(f"Died here, and so still dead: {listing(still_dead)}. {command('gang fighter')} can change that.")
    return notes
