"""Collecting income, which ends in the receipt, and closing the downtimes that were left too long."""

from collections.abc import Iterable, Iterator
from typing import Self

from rules.core.action import Action, Query
from rules.core.context import Context
from rules.core.decision import answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import command
from rules.games.necromunda import stash
from rules.games.necromunda.downtime import earnings, receipts, sequence
from rules.games.necromunda.downtime.discards import Discard
from rules.games.necromunda.downtime.injuries import Mould
from rules.games.necromunda.downtime.mine import CaveIn
from rules.games.necromunda.downtime.search import Exchange
from rules.games.necromunda.downtime.sequence import ImpliedStep, Step
from rules.games.necromunda.order import INCOME
from rules.games.necromunda.state import Gang, Hive
from rules.games.necromunda.territories import HIDEOUT


class RollIncome(ImpliedStep):
    """The usual last step. Gangs of one battle that have reached it share a prompt, so a card has one button."""

    kind = "gang roll income"
    order = 8
    each = True
    unhurried = True

    @classmethod
    def applies(cls, gang: Gang) -> bool:
        # With no pay to wait for, the doctors come first.
        return gang.downtime.fresh and (gang.downtime.main or not gang.those("critical"))

    @classmethod
    def arising(cls, hive: Hive) -> list[Self]:
        together: dict[str, list[str]] = {}
        for seat, gang in hive.gangs.items():
            if cls.applies(gang) and isinstance(sequence.current(hive, seat), cls):
                kind = "main" if gang.downtime.main else "side"
                together.setdefault(f"{gang.downtime.id} {kind}", []).append(seat)
        return [cls(about=about, seats=seats) for about, seats in together.items()]

    def summarised(self, hive: Hive) -> str:
        return "income to roll" if hive.gangs[self.seat].downtime.main else "to finish"

    def question(self, hive: Hive) -> str:
        downtime = hive.gangs[self.seat].downtime
        last = "roll income" if downtime.main else "finish"
        return f"enter any rewards and casualties, then {last}" if downtime.enemy else last

    def buttons(self, hive: Hive) -> list[Answer]:
        if hive.gangs[self.seat].downtime.main:
            return [Answer("Roll income", Income, style="success", dice_help=_dice_for_income)]
        return [Answer("Finish downtime", Income, style="success", rolls=False)]

    def prompts(self, hive: Hive) -> Iterator[Prompt]:
        yield self.prompt(hive, order=INCOME)


def _dice_for_income(hive: Hive, seat: str) -> str:
    others = [f"{each.dice}D6 for {each.name}" for each in hive.held(seat) if each.dice]
    return ", then ".join(["The hideout's D6", *others])


class Income(Action[Hive]):
    """Roll this downtime's income: the hideout first, then each territory."""

    kind = "gang income"
    rolls = True
    dice_help = "The hideout's D6, then the dice of each territory that has any"

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = sequence.in_downtime(hive, ctx)
        if gang.downtime.banked:
            raise Refused(_paid_already(gang))
        _take_defaults_before_income(hive, ctx.seat, ctx)
        if not gang.downtime.main:
            _hand_over(hive, ctx)
            return
        if gang.downtime.fresh:
            _roll(hive, ctx.seat, ctx)
        receipts.show(hive, "Income", ctx)


class KeepIncome(ImpliedStep):
    kind = "gang keep income"
    text = "keep or re-roll the hideout"
    order = 6  # before a search's finds, since an exchange now would give up income that is already rolled
    summary = "income to bank"
    unhurried = True
    secret = True  # only to keep its buttons off public cards, which don't show the roll

    @classmethod
    def applies(cls, gang: Gang) -> bool:
        return gang.downtime.rolled

    @classmethod
    def not_owed(cls, hive: Hive, seat: str | None) -> str:
        if seat in hive.gangs and hive.gangs[seat].downtime.banked:
            return _paid_already(hive.gangs[seat])
        return f"First roll your income, with {command('gang income')}."

    def buttons(self, hive: Hive) -> list[Answer]:
        answers = [self.button(KeepIncome.keep), self.button(KeepIncome.reroll)]
        if any(each.effect == "bazaar" for each in earnings.paying(hive, self.seat)):
            rarity = not hive.gangs[self.seat].downtime.rarity
            label = f"Take the Bazaar's {'rarity' if rarity else 'credits'}"
            answers.append(self.button(KeepIncome.bazaar, label, {"rarity": rarity}))
        return answers

    @answer("Keep", style="success", secret=False)
    def keep(self, hive: Hive, ctx: Context) -> None:
        _take_defaults_before_income(hive, self.seat, ctx)
        _collect(hive, self.seat, ctx)
        _hand_over(hive, ctx)

    @answer("Re-roll", rolls=True, dice_help="The hideout's new D6", secret=False)
    def reroll(self, hive: Hive, ctx: Context) -> None:
        hive.gangs[self.seat].downtime.dice[HIDEOUT] += ctx.dice.roll("the hideout reroll", self.seat)
        self.keep(hive, ctx)

    @answer(closes=False, secret=False)
    def bazaar(self, hive: Hive, ctx: Context, rarity: bool) -> None:
        hive.gangs[self.seat].downtime.rarity = rarity
        receipts.show(hive, "Techno Bazaar", ctx)


class Resume(Query[Hive]):
    """Pick up your downtime where you left it."""

    kind = "gang downtime"

    def apply(self, hive: Hive, ctx: Context) -> None:
        sequence.in_downtime(hive, ctx)
        receipts.show(hive, "Downtime", ctx)


def close_overdue(hive: Hive, seat: str, ctx: Context) -> None:
    """As a cycle begins: close the gang's downtimes from before the one that has just ended."""
    gang = hive.gangs[seat]
    oldest = hive.cycle - 1
    while gang.downtime.cycle < oldest and (gang.later or not gang.downtime.over):
        _close(hive, seat, ctx)
        if gang.later:
            sequence.turn_to(hive, seat, gang.later[0], ctx)
    gang.earlier = [each for each in gang.earlier if each.cycle >= oldest]


def _close(hive: Hive, seat: str, ctx: Context) -> None:
    """What was left unanswered takes its default, and nothing optional is rolled. The doctors go on waiting."""
    downtime = hive.gangs[seat].downtime
    _take_defaults_before_income(hive, seat, ctx)
    if downtime.main and downtime.fresh:
        _roll(hive, seat, ctx)
    if downtime.rolled:
        _collect(hive, seat, ctx)
    # A mine injury may open the Stinger Mould.
    _take_defaults(hive, seat, (CaveIn, Mould), ctx)
    ctx.close(*Exchange.open_in(hive, seat=seat))
    _post_closed(hive, seat, ctx)
    downtime.worthy_gap = 0
    downtime.over = True


def battle_opens(hive: Hive, seat: str, ctx: Context) -> None:
    """A gang that has finished its downtime loses its rebuilding credits. One that has not loses nothing."""
    if not sequence.unfinished(hive, seat):
        stash.end_rebuilding(hive.gangs[seat], ctx)
        _post_closed(hive, seat, ctx)


def _post_closed(hive: Hive, seat: str, ctx: Context) -> None:
    gang = hive.gangs[seat]
    if gang.downtime.receipt:
        lines = [*receipts.bank(gang.downtime), stash.balance(hive, gang), "Closed with its defaults."]
        ctx.tell(EVERYONE, Card(title=f"Receipt: {seat}", lines=lines, colour=hive.colour(seat)))
    gang.downtime.banked = True


def _paid_already(gang: Gang) -> str:
    why = "This downtime is already banked, and income is paid once" if gang.downtimes else "There is no income yet"
    return f"{why}. The next comes after a main battle: {command('gang battle')}."


def _take_defaults_before_income(hive: Hive, seat: str, ctx: Context) -> None:
    """These two change what the territories pay."""
    _take_defaults(hive, seat, (Mould, Discard), ctx)


def _take_defaults(hive: Hive, seat: str, kinds: Iterable[type[Step]], ctx: Context) -> None:
    for kind in kinds:
        for step in kind.open_in(hive, seat=seat):
            # A step that only a correction opened was never passed over, so it stays owed.
            if ctx.memory.once(f"default for {step.id}", lambda: not ctx.memory.replaying):
                step.take_default(hive, ctx)


def _roll(hive: Hive, seat: str, ctx: Context) -> None:
    dice = hive.gangs[seat].downtime.dice
    dice[HIDEOUT] = ctx.dice.roll("the hideout", seat)
    for each in hive.held(seat):
        dice[each.name] = ctx.dice.roll(f"the {each.name}", seat, number=each.dice) if each.dice else []


def _collect(hive: Hive, seat: str, ctx: Context) -> None:
    gang = hive.gangs[seat]
    paying = earnings.paying(hive, seat)
    # Worked out before anything is paid, since paying changes who is poorest.
    poorest = earnings.poorest(hive)
    gambled = [each for each in paying if earnings.gambled_away(hive, seat, each)]
    for line in earnings.income(hive, seat):
        stash.earn(gang, line.what, ctx, line.credits, line.reputation)
    for territory in gambled:
        lucky = poorest[ctx.dice.draw("the poorest gang", seat, len(poorest))]
        roll_off = ", on a roll-off" if len(poorest) > 1 else ""
        gang.downtime.note(f"The poorest gang is {lucky}{roll_off}")
        what = f"A triple at the {territory.name} of {seat}"
        receipts.windfall(hive, lucky, what, earnings.single(hive, seat, territory), ctx)
    for territory in paying:
        if territory.effect == "mine" and earnings.triple(hive, seat, territory):
            ctx.open(CaveIn(about=gang.downtime.id), seat)
    farms = sum(earnings.single(hive, seat, each) for each in paying if each.effect == "corpses")
    if farms and gang.downtime.id in hive.aftermaths:
        hive.aftermaths[gang.downtime.id].farms[seat] = farms


def _hand_over(hive: Hive, ctx: Context) -> None:
    lines = receipts.bank(hive.gangs[ctx.seat].downtime)
    receipts.announce(hive, ctx.seat, f"Receipt: {ctx.seat}", lines, ctx)
