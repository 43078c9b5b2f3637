"""Collecting income, which ends in the receipt, and closing a downtime that was left unfinished."""

from rules.core.action import Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.words.text import command
from rules.games.necromunda import books, earnings, holdings, injuries, receipts, steps
from rules.games.necromunda.state import Entry, Gang, Hive
from rules.games.necromunda.territories import HIDEOUT


def _take_defaults(hive: Hive, seat: str, ctx: Context) -> list[Entry]:
    entries = injuries.keep_wounds(hive, seat, ctx)
    while hive.discards(seat):
        entries.append(holdings.discard(hive, seat, holdings.default_discard(hive, seat)))
        entries[-1].what += ", by default"
    return entries


def _roll(hive: Hive, seat: str, ctx: Context) -> None:
    downtime = hive.gangs[seat].downtime
    downtime.stage, downtime.dice = "rolled", {HIDEOUT: ctx.dice.roll("the hideout", seat)}
    for each in hive.held(seat):
        downtime.dice[each.name] = ctx.dice.roll(f"the {each.name}", seat, number=each.dice) if each.dice else []


def _collect(hive: Hive, seat: str, ctx: Context) -> list[Entry]:
    gang, paying, poorest = hive.gangs[seat], earnings.paying(hive, seat), earnings.poorest(hive)
    # Worked out before anything is paid, since paying changes who is poorest.
    entries, lost = list(earnings.income(hive, seat)), [t for t in paying if earnings.gambled_away(hive, seat, t)]
    for entry in entries:
        books.earn(gang, entry.what, entry.credits, entry.reputation)
    for territory in lost:
        lucky = poorest[ctx.dice.draw("the poorest gang", seat, len(poorest))]
        entries.append(Entry(what=f"The poorest gang is {lucky}" + ", on a roll-off" * (len(poorest) > 1)))
        what = f"A triple at the {territory.name} of {seat}"
        injuries.windfall(hive, lucky, what, earnings.single(hive, seat, territory), ctx)
    gang.downtime.cave_ins += sum(each.effect == "mine" and earnings.triple(hive, seat, each) for each in paying)
    farms = sum(earnings.single(hive, seat, each) for each in paying if each.effect == "corpses")
    if farms and gang.downtime.id in hive.aftermaths:
        hive.aftermaths[gang.downtime.id].farms[seat] = farms
    return entries


def close(hive: Hive, seat: str, ctx: Context) -> None:
    """End the gang's downtimes. What it left unanswered takes its default, and nothing optional is rolled."""
    gang = hive.gangs[seat]
    while True:
        downtime, entries = gang.downtime, _take_defaults(hive, seat, ctx)
        if downtime.main and downtime.stage == "fresh":
            _roll(hive, seat, ctx)
        if downtime.stage == "rolled":
            entries += _collect(hive, seat, ctx)
        while downtime.cave_ins:
            entries += injuries.cave_in(hive, seat, injuries.any_miner(hive, seat, ctx), ctx)
            entries += injuries.keep_wounds(hive, seat, ctx)
        downtime.receipt += entries + steps.end_purse(gang)
        if downtime.receipt:
            title, lines = receipts.receipt(hive, seat)
            lines += [books.balance(hive, gang), "Closed with its defaults."]
            ctx.tell(EVERYONE, Card(title=title, lines=lines, colour=books.colour(hive, seat)))
        downtime.stage, downtime.over, downtime.finds, gang.discards = "banked", True, [], 0
        if not steps.advance(hive, seat, ctx):
            return


def _unbanked(action: receipts.DowntimeAction, hive: Hive, ctx: Context) -> Gang:
    gang = action.gang(hive, ctx)
    if gang.downtime.stage == "banked":
        why = "This downtime is already banked, and income is paid once" if gang.downtimes else "There is no income yet"
        raise Refused(f"{why}. The next comes after a main battle: {command('gang battle')}.")
    steps.check_no_criticals(hive, ctx.seat)
    return gang


def _rolled(action: receipts.DowntimeAction, hive: Hive, ctx: Context) -> Gang:
    gang = _unbanked(action, hive, ctx)
    if gang.downtime.stage != "rolled":
        raise Refused(f"First roll your income, with {command('gang income')}.")
    return gang


class Income(receipts.DowntimeAction):
    """Roll this downtime's income: the hideout first, then each territory."""

    kind = "gang income"
    heading = "Income"
    rolls = True
    dice_help = "The hideout's D6, then the dice of each territory that has any"

    def apply(self, hive: Hive, ctx: Context) -> None:
        downtime = _unbanked(self, hive, ctx).downtime
        downtime.receipt += _take_defaults(hive, ctx.seat, ctx)
        if not downtime.main:
            receipts.announce(hive, ctx.seat, *receipts.receipt(hive, ctx.seat), ctx)
            return
        if downtime.stage == "fresh":
            _roll(hive, ctx.seat, ctx)
        self.report(hive, [], ctx)


class Bank(receipts.DowntimeAction):
    kind = "gang bank"
    slash = False
    rolls = True
    dice_help = "The hideout's new D6"

    reroll: bool = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        downtime = _rolled(self, hive, ctx).downtime
        if self.reroll:
            downtime.dice[HIDEOUT] += ctx.dice.roll("the hideout reroll", ctx.seat)
        downtime.receipt += _take_defaults(hive, ctx.seat, ctx) + _collect(hive, ctx.seat, ctx)
        receipts.announce(hive, ctx.seat, *receipts.receipt(hive, ctx.seat), ctx)


class Bazaar(receipts.DowntimeAction):
    kind = "gang bazaar"
    heading = "Techno Bazaar"
    slash = False

    rarity: bool

    def apply(self, hive: Hive, ctx: Context) -> None:
        _rolled(self, hive, ctx).downtime.rarity = self.rarity
        self.report(hive, [], ctx)


class Resume(Query[Hive]):
    """Pick up your downtime where you left it."""

    kind = "gang downtime"

    def apply(self, hive: Hive, ctx: Context) -> None:
        steps.in_downtime(hive, ctx.seat)
        receipts.show(hive, ctx.seat, "Downtime", ctx)
