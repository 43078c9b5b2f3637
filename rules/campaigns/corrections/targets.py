"""Which entries a member may ask to undo or correct, and why not the others."""

from collections.abc import Iterator, Sequence
from typing import Any

from rules.core.evenings.night import Attend
from rules.core.lifecycle import Create, Import, Recover
from rules.core.model import Refused
from rules.core.prompt import Prompt
from rules.core.seats.gms import Deputy, HandOver, TakeOver
from rules.core.seats.seating import Erase
from rules.core.state import Settled
from rules.core.time.outage import Outage
from rules.core.undo import replay
from rules.core.undo.adjust import Adjust
from rules.core.undo.corrections import SecretOrder, Undo
from rules.core.undo.journal import LOST, Entry, standing
from rules.core.words.text import command
from rules.storage.codec import FORMAT
from rules.storage.journal import Journal, Snapshot

MOST_REPLAYED = 3000
FOR_GOOD = (
    *replay.ASIDES,
    *(each.kind for each in (Create, Import, Erase, Deputy, HandOver, TakeOver, Outage, Recover)),
)
ADJUST = f"The GM can put it right with {command('gm adjust')}."
_DAMAGED = f"The saved game was damaged at or after that entry, so it can't be replayed. {ADJUST}"
_BATCH = 50


def undoable(journal: Journal, user: int, among: Sequence[int] = ()) -> Iterator[int]:
    """The entries that stand and that the member may ask to undo, newest first."""
    struck = standing(journal.undos).struck
    fogged = in_fog(journal, user)
    for index in reversed(among or journal.visible(user)):
        line = journal.lines[index]
        if line.label not in struck and line.kind not in FOR_GOOD and (not fogged or _order(journal, index)):
            yield index


def in_fog(journal: Journal, user: int) -> bool:
    return journal.position.rules.fog_of_war and not journal.campaign.is_gm(user)


def last_move(journal: Journal, user: int) -> int:
    key = journal.campaign.key_of(user)
    for index in undoable(journal, user):
        if journal.lines[index].member == key and journal.lines[index].kind not in (Undo.kind, Attend.kind):
            return index
    if in_fog(journal, user):
        raise Refused("You have given no secret order to take back.")
    raise Refused(f"You have no action to take back. To name another's, find its entry in {command('history')}.")


def check_target(journal: Journal, user: int, target: Entry) -> None:
    campaign = journal.campaign
    if target.label in standing(journal.undos).struck:
        raise Refused(f"#{target.label} has already been undone. To bring it back, undo the undo.")
    if target.kind in FOR_GOOD:
        raise Refused(f"#{target.label} is not a move of the game, and can't be undone.")
    if campaign.is_gm(user):
        return
    seat = campaign.seat_of(user)
    if seat is None and target.member != campaign.key_of(user):
        raise Refused("You are not playing in this campaign, so you have nothing to undo.")
    if campaign.rules.fog_of_war:
        order = _order(journal, journal.index[target.label])
        if seat is None or target.seat != seat or order is None:
            raise Refused("Under fog of war you can undo only your own side's secret orders, before the turn locks.")
        order.check_giver(campaign.state, seat, campaign.key_of(user))


def check_not_adjusted(journal: Journal, entries: Sequence[Entry], seat: str | None) -> None:
    """The GM set that value on the side as it then stood, and a player may not change what it was set on."""
    struck = standing(journal.undos).struck
    adjustments = (entry for entry in entries if entry.kind == Adjust.kind and entry.label not in struck)
    if any(seat in notice.audience.seats for entry in adjustments for notice in entry.notices):
        raise Refused("The GM has adjusted your side since then, so only the GM can undo that.")


def own_corrections(journal: Journal, battle: str) -> list[Prompt]:
    """The game's own ways to change that result."""
    position = journal.position
    return [each for each in position.rules.corrections(position.state) if each.about == battle]


async def result_of(journal: Journal, target: Entry) -> tuple[Entry, Settled]:
    """The entry that settled the battle which `target` reported or settled, and its result."""
    if journal.position.rules.fog_of_war:
        raise Refused(
            f"Under fog of war a winner can't be swapped. The GM corrects a result from {command('status')}. {ADJUST}"
        )
    if not target.battles:
        raise Refused(f"#{target.label} is not a battle's result. Name the entry that reported or confirmed one.")
    if len(target.battles) > 1:
        raise Refused(f"#{target.label} settled several battles. Name the entry that reported the one you mean.")
    (battle,) = target.battles
    if own_ways := own_corrections(journal, battle):
        raise Refused(own_ways[0].text)
    if battle in journal.position.state.battles:
        raise Refused(f"That battle is still open. Report it again, or have the GM use {command('gm rule')}.")
    index = journal.index[target.label]
    _check_reach(journal, index)
    struck = standing(journal.undos).struck
    for first in range(index, journal.length, _BATCH):
        for entry in await journal.entries(range(first, min(first + _BATCH, journal.length))):
            for result in entry.settled:
                if result.battle == battle and entry.label not in struck:
                    return entry, result
    raise Refused("That battle was called off, so it has no winner to change.")


def first_replayed(journal: Journal, label: str) -> int:
    """The index at which an undo of that entry starts. Taking an undo back changes all that the undo changed."""
    index = journal.index[label]
    if journal.lines[index].kind == Undo.kind:
        return journal.index[dict(journal.undos)[label].start]
    return index


async def replay_from(journal: Journal, target: Entry) -> tuple[Snapshot, list[Entry]]:
    """The entries that an undo of `target` replays, and the state before them."""
    start = first_replayed(journal, target.label)
    _check_reach(journal, start)
    (base,) = await journal.snapshots([start - 1])
    state = journal.if_readable(base)
    if base is None or state is None:
        raise Refused(_DAMAGED)
    rules = journal.position.rules
    if rules.era(state) != rules.era(journal.position.state):
        raise Refused(f"Play has moved on and secrets have been revealed, so that can't be taken back. {ADJUST}")
    entries = await journal.entries(range(start, journal.length))
    if any(entry.kind == LOST for entry in entries):
        raise Refused(_DAMAGED)
    return base, entries


def _check_reach(journal: Journal, start: int) -> None:
    if not journal.lines[start - 1].replayable:
        raise Refused(f"That was played before the campaign was imported, so it can't be replayed. {ADJUST}")
    lines = journal.lines[start : journal.length]
    if any(line.kind == Recover.kind for line in lines):
        raise Refused(_DAMAGED)
    if any(line.format != FORMAT for line in lines):
        raise Refused(f"That was played under an older version of Adjutant, so it can't be replayed. {ADJUST}")
    if len(lines) >= MOST_REPLAYED:
        raise Refused(f"That is too long ago: undo reaches back {MOST_REPLAYED} entries. {ADJUST}")


def _order(journal: Journal, index: int) -> type[SecretOrder[Any]] | None:
    """The kind of secret order that an entry gave or undid. A public entry is never one, whatever set it off."""
    line = journal.lines[index]
    if line.label.isdigit():
        return None
    while line.kind == Undo.kind:
        line = journal.lines[journal.index[dict(journal.undos)[line.label].target]]
    action = replay.actions_of(journal.position.rules).get(line.kind)
    return action if action and issubclass(action, SecretOrder) else None
