"""Where a gang stands in its downtime, and how each step is told: in private until the receipt, then in public."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notices import EVERYONE, Card, Section, only
from rules.core.text import bold, command, listing
from rules.necromunda import books, earnings, holdings
from rules.necromunda.pins import Pinned
from rules.necromunda.state import Downtime, Entry, Gang, Hive

Step = Literal["worthy", "discard", "mould", "doctor", "cave-in", "search", "roll", "finish", "keep", ""]
MOST_LINES = 200


def step(hive: Hive, seat: str) -> Step:
    """The first thing that the gang still has to say."""
    gang = hive.gangs[seat]
    downtime, fresh = gang.downtime, gang.downtime.stage == "fresh"
    if downtime.over:
        return ""
    owed: dict[Step, object] = {
        "worthy": fresh and downtime.worthy_gap,
        "discard": hive.discards(seat),
        "mould": downtime.wounds,
        "doctor": gang.who_are("critical"),
        "cave-in": downtime.cave_ins,
        # Before a search's finds: an exchange now would give up income that is already rolled.
        "keep": downtime.stage == "rolled",
        "search": downtime.finds,
        "roll" if downtime.main else "finish": fresh,
    }
    return next((name for name, applies in owed.items() if applies), "")


def prompt_id(hive: Hive, seat: str) -> str:
    """Both gangs of a battle share the usual step, so that its card has one set of buttons."""
    name, id_ = step(hive, seat), hive.gangs[seat].downtime.id
    return f"{name}-{id_}" if name in ("roll", "finish") else f"{name}-{id_}-{seat}"


def extras_id(gang: Gang, seat: str) -> str:
    return f"extras-{gang.downtime.id}-{seat}"


def reputation_id(gang: Gang, seat: str) -> str:
    return f"reputation-{gang.downtime.id}-{seat}"


def resume_id(gang: Gang) -> str:
    # New gangs share one button, or the opening card would have one for each.
    return f"resume-{gang.downtime.id}" if gang.downtimes else "resume"


def in_downtime(hive: Hive, seat: str) -> Gang:
    gang = hive.gang(seat)
    if gang.downtime.over:
        enemies = listing(fight.enemy(seat) for fight in hive.fights_of(seat))
        raise Refused(
            f"That is for downtime, and yours ended when your battle with {enemies} opened. "
            f"The next begins once its {command('result')} is confirmed."
        )
    return gang


class DowntimeAction(Pinned):
    heading: ClassVar[str]  # titles its card, and so its line in the history

    def gang(self, hive: Hive, ctx: Context) -> Gang:
        gang = in_downtime(hive, ctx.seat)
        self.pin("downtime", gang.downtime.id)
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


def check_no_criticals(hive: Hive, seat: str) -> None:
    if critical := hive.gangs[seat].who_are("critical"):
        raise Refused(
            f"Critical injuries must be settled first. {seat} can go on once {command('gang doctor')} "
            f"has decided the fate of {listing(critical)}."
        )


def add_downtime(hive: Hive, seat: str, id_: str, title: str, *, main: bool, enemy: str = "") -> Downtime:
    gang = hive.gangs[seat]
    gang.downtimes += 1
    gang.later.append(Downtime(id=id_, title=title, number=gang.downtimes, main=main, enemy=enemy))
    return gang.later[-1]


def end_purse(gang: Gang) -> list[Entry]:
    left, gang.purse = gang.purse, 0
    return [Entry(what=f"{left} rebuilding credits were not spent, and are gone")] if left else []


def advance(hive: Hive, seat: str, ctx: Context) -> bool:
    """Begin the gang's next downtime, if one is waiting and the last has nothing left to ask."""
    gang = hive.gangs[seat]
    if not gang.later or step(hive, seat):
        return False
    gang.downtime = downtime = gang.later.pop(0)
    downtime.receipt += end_purse(gang)
    if downtime.main:
        if healed := [fighter for fighter in gang.fighters if fighter.state == "recovery"]:
            downtime.receipt.append(Entry(what=f"Back from recovery: {listing(each.name for each in healed)}"))
        for fighter in healed:
            fighter.state = "fit"
        downtime.receipt += holdings.settle(hive, seat, ctx)
    gang.fighters = [each for each in gang.fighters if each.listed or each.state == "recovery"]
    wanted = {each.id for other in hive.gangs.values() for each in (other.downtime, *other.later)}
    hive.aftermaths = {id_: aftermath for id_, aftermath in hive.aftermaths.items() if id_ in wanted}
    return True


def advance_all(hive: Hive, ctx: Context) -> None:
    """After a change by the GM, which may have taken away all that held a downtime back."""
    for seat, gang in hive.gangs.items():
        if advance(hive, seat, ctx):
            ctx.told[-1][0].card.lines.append(f"{bold(seat)} go on to the downtime {gang.downtime.title}.")


def announce(hive: Hive, seat: str, title: str, lines: list[str], ctx: Context) -> None:
    gang = hive.gangs[seat]
    card = Card(title=title, lines=[*lines, books.balance(hive, gang)], colour=books.colour(hive, seat))
    if advance(hive, seat, ctx):
        card.lines.append(f"Next is the downtime {gang.downtime.title}.")
    ctx.tell(EVERYONE, card, ask=[prompt_id(hive, seat), resume_id(gang)])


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
    ctx.tell(only(seat), card, ask=[prompt_id(hive, seat), extras_id(gang, seat), *shopping])
