"""How each step of a downtime is told: in private until the receipt, then in public."""

from collections.abc import Sequence
from typing import ClassVar

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section, only
from rules.core.pins import Pinned
from rules.core.words.text import bold, command, listing
from rules.games.necromunda import books, earnings, holdings, steps, underdogs
from rules.games.necromunda.injury_table import PERMANENT
from rules.games.necromunda.state import Downtime, Entry, Gang, Hive

MOST_LINES = 200
_DOCTORS = Section(
    title="Doctors",
    lines=[
        f"{bold('Chirurgeon')} · 2D6×10 credits\n↳ Kills on a 1 (house rule)\n↳ At half the fee, on 1 or 2",
        f"{bold('Rogue doc')} · free\n↳ Kills on 1 to 3",
    ],
)


class DowntimeAction(Pinned[Hive]):
    heading: ClassVar[str]  # titles its card, and so its line in the history

    def gang(self, hive: Hive, ctx: Context) -> Gang:
        gang = steps.in_downtime(hive, ctx.seat)
        self.pin(downtime=gang.downtime.id)
        return gang

    def after_battle(self, hive: Hive, ctx: Context) -> Gang:
        gang = self.gang(hive, ctx)
        if not gang.downtime.enemy:
            raise Refused(f"That follows a battle, and this downtime had none. Open one with {command('gang battle')}.")
        return gang

    def report(self, hive: Hive, entries: Sequence[Entry], ctx: Context) -> None:
        downtime = hive.gangs[ctx.seat].downtime
        if downtime.stage == "banked":
            announce(hive, ctx.seat, f"{self.heading}: {ctx.seat}", books.itemised(entries), ctx)
            return
        downtime.receipt += entries
        if entries and len(downtime.receipt) > MOST_LINES:
            raise Refused(f"A receipt holds {MOST_LINES} lines. First bank this one with {command('gang income')}.")
        show(hive, ctx.seat, self.heading, ctx)


def announce(hive: Hive, seat: str, title: str, lines: list[str], ctx: Context) -> None:
    gang = hive.gangs[seat]
    card = Card(title=title, lines=[*lines, books.balance(hive, gang)], colour=books.colour(hive, seat))
    if steps.advance(hive, seat, ctx):
        card.lines.append(f"Next is the downtime {gang.downtime.title}.")
    elif idle := [each.name for each in earnings.workable(hive, seat)] + ["the pits"] * earnings.pits_open(hive, seat):
        card.lines.append(f"Still open to fighters: {listing(idle)}.")
    card.sections = _guidance(hive, seat)
    ctx.tell(EVERYONE, card, ask=[*steps.prompt_ids(hive, seat), steps.resume_id(gang)])


def _heading(downtime: Downtime) -> str:
    if downtime.enemy:
        return f"{'Main' if downtime.main else 'Side'} battle v {downtime.enemy}"
    return downtime.title.capitalize()


def receipt(hive: Hive, seat: str) -> tuple[str, list[str]]:
    """The title and lines of the receipt, which is handed over and not kept."""
    downtime = hive.gangs[seat].downtime
    entries, downtime.receipt, downtime.stage = downtime.receipt, [], "banked"
    return f"Receipt: {seat}", [_heading(downtime), *books.itemised(entries), f"In all: {_total(entries)}"]


def _total(entries: Sequence[Entry]) -> str:
    return bold(books.amounts(sum(each.credits for each in entries), sum(each.reputation for each in entries)))


def _guidance(hive: Hive, seat: str) -> list[Section]:
    """What the gang needs to know for the step that it is at."""
    downtime = hive.gangs[seat].downtime
    match steps.step(hive, seat):
        case "worthy":
            return [underdogs.WORTHY]
        case "doctor":
            return [_DOCTORS]
        case "mould":
            wounds = [f"{bold(each.fighter)} ({each.roll}): {PERMANENT[each.roll]}" for each in downtime.wounds]
            return [Section(title="Stinger Mould", lines=[*wounds, "A re-roll of 65 or 66 is a full recovery."])]
        case "discard":
            spare = [hive.territories[name].described() for name in holdings.spare(hive, seat)]
            default = f"Left unanswered, it is {holdings.default_discard(hive, seat)} (house rule)."
            return [Section(title="Your territories", lines=[*spare, default])]
        case "search":
            finds = [hive.territories[name].described() for name in downtime.finds]
            return [Section(title="Your search found", lines=finds)]
    return []


def show(hive: Hive, seat: str, heading: str, ctx: Context) -> None:
    gang = hive.gangs[seat]
    downtime = gang.downtime
    lines = [_heading(downtime), *books.itemised(downtime.receipt), books.balance(hive, gang)]
    card = Card(title=f"{heading}: {seat}", lines=lines, colour=books.colour(hive, seat))
    if gang.later:
        card.lines.append("⚠️ Another downtime is waiting, so banking ends this one. Do anything optional first.")
    if downtime.stage == "rolled":
        income = list(earnings.income(hive, seat))
        card.sections.append(
            Section(title="Income, not yet banked", lines=[*books.itemised(income), f"In all: {_total(income)}"])
        )
    card.sections += _guidance(hive, seat)
    ctx.tell(only(seat), card, ask=steps.own_ids(hive, seat))
