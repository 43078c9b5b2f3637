"""How a downtime is told: in private until its receipt, and then in public."""

from collections.abc import Sequence

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section, only
from rules.core.prompt import Topic
from rules.core.words.text import bold, command, listing
from rules.games.necromunda import stash
from rules.games.necromunda.downtime import earnings, sequence
from rules.games.necromunda.downtime.sequence import Step
from rules.games.necromunda.state import Downtime, Hive, ReceiptLine

MOST_LINES = 200
# The menus that a downtime's cards carry.
REWARDS = "rewards"
RESUME = "resume"
WORK = "work"
DOCTOR = "doctor"
REPUTATION = "reputation"
MORE = "more"
MAIN_BATTLES = "gang main battles"


def next_buttons(seat: str) -> list[Topic]:
    """Those of the step that the gang is at when the move ends."""
    return [Topic(Step, seat=seat), Topic(REWARDS, seat=seat)]


def private_buttons(hive: Hive, seat: str) -> list[Topic]:
    """Once the downtime has nothing left to ask, what comes next is another battle."""
    first = next_buttons(seat) if sequence.current(hive, seat) else [Topic(MAIN_BATTLES, seat=seat)]
    return [*first, *(Topic(menu, seat=seat) for menu in (WORK, DOCTOR, REPUTATION, MORE))]


def public_buttons(seat: str) -> list[Topic]:
    """For a card that names this gang alone."""
    return [*next_buttons(seat), Topic(RESUME)]


def report(hive: Hive, heading: str, ctx: Context) -> None:
    """Tell of what this move has put on the receipt. `heading` titles the card, and so its line in the history."""
    downtime = hive.gangs[ctx.seat].downtime
    if downtime.banked:
        announce(hive, ctx.seat, f"{heading}: {ctx.seat}", stash.itemised(downtime.take_receipt()), ctx)
    elif len(downtime.receipt) > MOST_LINES:
        raise Refused(f"A receipt holds {MOST_LINES} lines. First bank this one with {command('gang income')}.")
    else:
        show(hive, heading, ctx)


def show(hive: Hive, heading: str, ctx: Context) -> None:
    """The downtime so far, for the gang alone."""
    seat = ctx.seat
    gang = hive.gangs[seat]
    lines = [_heading(gang.downtime), *stash.itemised(gang.downtime.receipt), stash.balance(hive, gang)]
    if gang.later and not gang.downtime.banked:
        lines.append("⚠️ Another downtime is waiting, so banking ends this one. Do anything optional first.")
    sections = []
    if gang.downtime.rolled:
        sections.append(Section(title="Income, not yet banked", lines=_totalled(earnings.income(hive, seat))))
    sections += guidance(hive, seat)
    card = Card(title=f"{heading}: {seat}", lines=lines, sections=sections, colour=hive.colour(seat))
    ctx.tell(only(seat), card, ask=private_buttons(hive, seat))


def announce(hive: Hive, seat: str, title: str, lines: Sequence[str], ctx: Context) -> None:
    """Tell the channel, and go on to the gang's next downtime if one is waiting."""
    gang = hive.gangs[seat]
    lines = [*lines, stash.balance(hive, gang)]
    if sequence.advance(hive, seat, ctx):
        lines.append(f"Next is the downtime {gang.downtime.title}.")
    elif places := _open_to_fighters(hive, seat):
        lines.append(f"Still open to fighters: {listing(places)}.")
    card = Card(title=title, lines=lines, sections=guidance(hive, seat), colour=hive.colour(seat))
    ctx.tell(EVERYONE, card, ask=public_buttons(seat))


def bank(downtime: Downtime) -> list[str]:
    """The lines of the receipt, to be announced."""
    downtime.banked = True
    return [_heading(downtime), *_totalled(downtime.take_receipt())]


def windfall(hive: Hive, seat: str, what: str, credits: int, ctx: Context) -> None:
    """Pay a gang for what another did. It goes on the receipt if one is still to come, and is otherwise announced."""
    gang = hive.gangs[seat]
    stash.earn(gang, what, ctx, credits)
    if gang.downtime.banked:
        lines = [*stash.itemised(gang.downtime.take_receipt()), stash.balance(hive, gang)]
        ctx.tell(EVERYONE, Card(title=f"Windfall: {seat}", lines=lines, colour=hive.colour(seat)))


def _heading(downtime: Downtime) -> str:
    if downtime.enemy:
        return f"{'Main' if downtime.main else 'Side'} battle v {downtime.enemy}"
    return downtime.title.capitalize()


def _totalled(lines: Sequence[ReceiptLine]) -> list[str]:
    total = stash.amounts(sum(each.credits for each in lines), sum(each.reputation for each in lines))
    return [*stash.itemised(lines), f"In all: {bold(total)}"]


def guidance(hive: Hive, seat: str) -> list[Section]:
    step = sequence.current(hive, seat)
    return step.guidance(hive) if step else []


def _open_to_fighters(hive: Hive, seat: str) -> list[str]:
    places = [each.name for each in earnings.workable(hive, seat)]
    if earnings.pits_open(hive, seat):
        places.append("the pits")
    return places
