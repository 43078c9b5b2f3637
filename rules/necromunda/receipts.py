"""How each step of a downtime is told: in private until the receipt, then in public."""

from collections.abc import Sequence
from typing import ClassVar

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notices import EVERYONE, Card, Section, only
from rules.core.pins import Pinned
from rules.core.text import bold, command
from rules.necromunda import books, earnings, holdings, steps
from rules.necromunda.state import Entry, Gang, Hive

MOST_LINES = 200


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
    ctx.tell(EVERYONE, card, ask=[steps.prompt_id(hive, seat), steps.resume_id(gang)])


def receipt(hive: Hive, seat: str) -> tuple[str, list[str]]:
    """The title and lines of the receipt, which is handed over and not kept."""
    downtime = hive.gangs[seat].downtime
    entries, downtime.receipt, downtime.stage = downtime.receipt, [], "banked"
    lines = [f"The downtime {downtime.title}.", *books.itemised(entries)]
    if downtime.enemy and not downtime.main:
        lines.append("A side battle brings no income or healing.")
    return f"Receipt: {seat}", [*lines, f"In all: {_total(entries)}."]


def _total(entries: Sequence[Entry]) -> str:
    return bold(books.amounts(sum(each.credits for each in entries), sum(each.reputation for each in entries)))


def show(hive: Hive, seat: str, heading: str, ctx: Context) -> None:
    gang = hive.gangs[seat]
    downtime = gang.downtime
    lines = [f"The downtime {downtime.title}.", *books.itemised(downtime.receipt), books.balance(hive, gang)]
    card = Card(title=f"{heading}: {seat}", lines=lines, colour=books.colour(hive, seat))
    if gang.later:
        card.lines.append("⚠️ Another downtime is waiting, so banking ends this one. Do anything optional first.")
    if downtime.stage == "rolled":
        income = list(earnings.income(hive, seat))
        card.sections.append(
            Section(title="Income, not yet banked", lines=[*books.itemised(income), f"Total: {_total(income)}"])
        )
    if downtime.finds:
        finds = [f"{bold(name)}: {hive.territories[name].about}" for name in downtime.finds]
        card.sections.append(Section(title="Your search found", lines=finds))
    if hive.discards(seat):
        spare = [f"{bold(name)}: {hive.territories[name].about}" for name in holdings.spare(hive, seat)]
        card.sections.append(Section(title="Your territories", lines=spare))
    shopping = ["shop"] * (downtime.stage == "banked")
    ctx.tell(only(seat), card, ask=[steps.prompt_id(hive, seat), steps.extras_id(gang, seat), *shopping])
