"""Working out an undo that a member has asked for, or why it can't be done."""

import asyncio
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rules.campaigns import history
from rules.campaigns.history import Viewer
from rules.campaigns.undo_preview import outcome, second_person, who
from rules.core import engine
from rules.core.battles.fighting import DRAW
from rules.core.lifecycle import Create, Import, Recover
from rules.core.model import Refused
from rules.core.notice import EVERYONE, GM, Audience, Card, only
from rules.core.seats.gms import Deputy, HandOver, TakeOver
from rules.core.seats.seating import Erase
from rules.core.state import State
from rules.core.time.outage import Outage
from rules.core.undo import replay
from rules.core.undo.adjust import Adjust
from rules.core.undo.corrections import SecretOrder, Undo
from rules.core.undo.journal import Entry, standing
from rules.core.words.names import match
from rules.core.words.text import command
from rules.storage.codec import FORMAT
from rules.storage.journal import Journal, Snapshot

MOST_REPLAYED = 3000
_FOR_GOOD = (
    *replay.ASIDES,
    *(each.kind for each in (Create, Import, Erase, Deputy, HandOver, TakeOver, Outage, Recover)),
)
_ADJUST = f"The GM can put it right with {command('gm adjust')}."


@dataclass(frozen=True)
class Plan:
    journal: Journal
    asker: int
    named: str  # the entry that was asked about: the target, or a report of its battle
    target: Entry
    undo: Undo
    rewound: State
    preview: Card
    waiting: list[str] | None  # as in UndoRequest; None if nobody need agree

    @property
    def digest(self) -> str:
        """Of what the asker is shown, and so of nothing that they may not know."""
        return hashlib.blake2s(self.preview.model_dump_json().encode(), digest_size=8).hexdigest()


def undoable(journal: Journal, user: int, among: Sequence[int] = ()) -> Iterator[int]:
    """The entries that stand and that the member may ask to undo, newest first."""
    struck = standing(journal.undos).struck
    lines = ((index, journal.lines[index]) for index in reversed(among or journal.visible(user)))
    found = (index for index, line in lines if line.label not in struck and line.kind not in _FOR_GOOD)
    return (index for index in found if _order(journal, index)) if _in_fog(journal, user) else found


def _in_fog(journal: Journal, user: int) -> bool:
    return journal.position.rules.fog_of_war and not journal.campaign.is_gm(user)


def _root(journal: Journal, index: int) -> int:
    """The entry itself or, for an undo, the move that it is in the end about."""
    while journal.lines[index].kind == Undo.kind:
        index = journal.index[dict(journal.undos)[journal.lines[index].label].target]
    return index


def _order(journal: Journal, index: int) -> type[SecretOrder[Any]] | None:
    """The kind of secret order that an entry gave or undid. A public entry is never one, whatever set it off."""
    if journal.lines[index].label.isdigit():
        return None
    action = replay.actions_of(journal.position.rules).get(journal.lines[_root(journal, index)].kind)
    return action if action and issubclass(action, SecretOrder) else None


async def plan(journal: Journal, user: int, label: str | None, winner: str | None) -> Plan:
    """The undo of an entry, or of the member's last action. With `winner`, its battle's result is replaced instead."""
    campaign, now = journal.campaign, journal.position.state
    key, seat = campaign.key_of(user), campaign.seat_of(user)
    if key is None:
        raise Refused("You are not playing in this campaign, so you have nothing to undo.")
    index = history.find(journal, user, label) if label else _last(journal, user, key)
    was = standing(journal.undos)
    (target,) = await journal.entries([index])
    _check_target(journal, user, target, was.struck)
    named, battle = target.label, None
    if winner is not None:
        engine.check_gm(now, key)
        index, target, battle, winner = await _decision(journal, index, target, winner, was.struck)
    start = _start(journal, index)
    (base,) = await journal.snapshots([start - 1])
    _check_trust(journal, start, base)
    assert base is not None
    entries = await journal.entries(range(start, journal.length))
    if _in_fog(journal, user):
        _check_not_adjusted(entries, seat, was.struck)
    undo = Undo(
        target=target.label,
        winner=winner,
        battle=battle,
        start=entries[0].label,
        audience=_audience(journal, target),
        card=Card(title=""),
    )
    return await asyncio.to_thread(_work_out, Viewer.of(journal, user), key, named, target, undo, base, entries)


def _work_out(
    viewer: Viewer, key: int, named: str, target: Entry, undo: Undo, base: Snapshot, entries: list[Entry]
) -> Plan:
    """Replay the entries from `base` with the undo in force, and say what comes of it."""
    journal, winner, audience = viewer.journal, undo.winner, undo.audience
    rules, now = journal.position.rules, journal.position.state
    was, will, is_gm = standing(journal.undos), standing([*journal.undos, ("", undo)]), now.is_gm(key)
    rewound = replay.rewind(
        journal.position, journal.state(base).model_dump_json().encode(), entries, was, will, journal.secret
    )
    if why := next((why for entry, why in rewound.dropped if entry.label == target.label), None):
        raise Refused(f"That result can't be applied there: {why}")
    after = rewound.state
    if (after.gm, after.deputies) != (now.gm, now.deputies) or any(e.kind in _FOR_GOOD for e, _ in rewound.dropped):
        raise Refused(f"That would also take back a change of GM or deputy, which can't be undone. {_ADJUST}")
    if rules.era(after) != rules.era(now):
        raise Refused(f"Without that entry play would have moved on, and revealed secrets. {_ADJUST}")
    undo.dropped, undo.thrown = [entry.label for entry, _ in rewound.dropped], rewound.rolls
    going = (will.struck ^ was.struck) | {target.label, *undo.dropped}
    gone = [entry for entry in entries if entry.label in going]
    waiting = None if is_gm and viewer.seat is None else second_person(viewer, key, gone, now, after)
    if waiting is not None and not audience.everyone:
        raise Refused("Undoing that needs a second person, and it is secret. Ask the GM to undo it.")
    title = f"#{target.label} {viewer.title(target)}"
    sections = outcome(viewer, rewound, now, after)
    lines = [f"The result becomes {'a draw' if winner == DRAW else f'a win for {winner}'}."] * (winner is not None)
    agreeing = [] if waiting is None else [f"{who(waiting, is_gm)} must agree."]
    preview = Card(title=f"{'Correct' if winner else 'Undo'} {title}?", lines=lines + agreeing, sections=sections)
    if audience.everyone or audience.seats:
        # What is announced holds only what its audience may know, whoever asked for it.
        viewer = Viewer(journal, None if audience.everyone else audience.seats[0], False)
        title, sections = f"#{target.label} {viewer.title(target)}", outcome(viewer, rewound, now, after)
    undo.card = Card(title=title, lines=lines, sections=sections)
    return Plan(journal, key, named, target, undo, after, preview, waiting)


def _last(journal: Journal, user: int, key: int) -> int:
    for index in undoable(journal, user):
        if journal.lines[index].member == key and journal.lines[index].kind != Undo.kind:
            return index
    if _in_fog(journal, user):
        raise Refused("You have given no secret order to take back.")
    raise Refused(f"You have no action to take back. To name another's, find its entry in {command('history')}.")


def _check_target(journal: Journal, user: int, target: Entry, struck: set[str]) -> None:
    campaign = journal.campaign
    if target.label in struck:
        raise Refused(f"#{target.label} has already been undone. To bring it back, undo the undo.")
    if target.kind in _FOR_GOOD:
        raise Refused(f"#{target.label} is not a move of the game, and can't be undone.")
    seat = campaign.seat_of(user)
    if campaign.is_gm(user):
        return
    if seat is None and target.member != campaign.key_of(user):
        raise Refused("You are not playing in this campaign, so you have nothing to undo.")
    if campaign.rules.fog_of_war:
        order = _order(journal, journal.index[target.label])
        if seat is None or target.seat != seat or order is None:
            raise Refused("Under fog of war you can undo only your own side's secret orders, before the turn locks.")
        order.check_giver(campaign.state, seat, campaign.key_of(user))


def _check_not_adjusted(entries: list[Entry], seat: str | None, struck: set[str]) -> None:
    """The GM set that value on the side as it then stood, and a player may not shift the ground under it."""
    standing_ = (entry for entry in entries if entry.kind == Adjust.kind and entry.label not in struck)
    if any(seat in notice.audience.seats for entry in standing_ for notice in entry.notices):
        raise Refused("The GM has adjusted your side since then, so only the GM can undo that.")


def _audience(journal: Journal, target: Entry) -> Audience:
    """Those who saw the original."""
    if target.public:
        return EVERYONE
    if journal.position.rules.fog_of_war:
        return only(target.seat) if target.seat else GM
    return target.notices[0].audience if target.notices else EVERYONE


async def _decision(
    journal: Journal, index: int, target: Entry, typed: str, struck: set[str]
) -> tuple[int, Entry, str, str]:
    """The entry that settled the target's battle, that battle, and the winner meant."""
    ids = target.battles
    if not ids and journal.position.rules.fog_of_war:
        raise Refused(f"Under fog of war a winner can't be swapped. Undo the result, and enter it again. {_ADJUST}")
    if not ids:
        raise Refused(f"#{target.label} is not a battle's result. Name the entry that reported or confirmed one.")
    if len(ids) > 1:
        raise Refused(f"#{target.label} settled several battles. Name the entry that reported the one you mean.")
    (battle,) = ids
    if battle in journal.position.state.battles:
        raise Refused(f"That battle is still open. Settle it with {command('gm rule')}.")
    later = await journal.entries(range(index, min(journal.length, index + MOST_REPLAYED)))
    decided = [each for each in later if battle in each.battles and each.label not in struck][-1]
    index = journal.index[decided.label]
    (before,) = await journal.snapshots([index - 1])
    if before is None or battle not in (battles := journal.state(before).battles):
        raise Refused(f"That result is from before an import, so it can't be replayed. {_ADJUST}")
    return index, decided, battle, match(typed, [*battles[battle].sides, DRAW], "side in that battle")


def _start(journal: Journal, index: int) -> int:
    """Where the replay begins: at the entry, or earlier if a later undo has made the snapshots there out of date."""
    start = index
    for label, undo in reversed(journal.undos):
        if journal.index[label] >= start:
            start = min(start, journal.index[undo.start])
    return start


def _check_trust(journal: Journal, start: int, base: Snapshot | None) -> None:
    lines, rules = journal.lines[start : journal.length], journal.position.rules
    if any(line.kind == Recover.kind for line in lines):
        raise Refused(f"The saved game was damaged since then, so that can't be replayed. {_ADJUST}")
    if base is None:
        raise Refused(
            f"That is from before the campaign was imported, or is damaged, so it can't be replayed. {_ADJUST}"
        )
    if any(line.format != FORMAT for line in lines):
        raise Refused(f"That was played under an older version of Adjutant, so it can't be replayed. {_ADJUST}")
    if rules.era(journal.state(base)) != rules.era(journal.position.state):
        raise Refused(f"Play has moved on and secrets have been revealed, so that can't be taken back. {_ADJUST}")
    if len(lines) > MOST_REPLAYED:
        raise Refused(f"That is too long ago: undo reaches back {MOST_REPLAYED} entries. {_ADJUST}")
