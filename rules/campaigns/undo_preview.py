"""What an undo's preview says, and whom it says must agree."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from rules.campaigns.history import Viewer
from rules.core.notice import Section
from rules.core.state import State
from rules.core.time.clock import Tick
from rules.core.undo import replay
from rules.core.undo.corrections import Undo
from rules.core.undo.journal import Entry
from rules.core.words.reports import players
from rules.core.words.text import listing

_MOST_SHOWN = 25
T = TypeVar("T")


def second_person(viewer: Viewer, key: int, gone: list[Entry], now: State, after: State) -> list[str] | None:
    """The seats that must agree, as in UndoRequest; or None if nobody need."""
    actions, is_gm = replay.actions_of(viewer.journal.position.rules), now.is_gm(key)
    changed = viewer.changes(now, after)
    touched = {entry.seat for entry in gone if entry.kind != Undo.kind}
    touched |= {name for each in changed for name in (each.seat, each.before, each.after) if isinstance(name, str)}
    # Taking back one's own unanswered attack or report costs the other side nothing; reopening a result does.
    reopened = (battle for id_, battle in after.battles.items() if id_ not in now.battles and battle.report)
    touched |= {seat for battle in reopened for seat in battle.seats}
    others = [seat for seat in now.seats if seat in touched and seat != viewer.seat]
    held = [seat for seat in others if now.seats[seat].members]
    official = any(
        e.kind == Tick.kind or ((actions[e.kind].by == "gm" or e.seat is None) and not (is_gm and e.member == key))
        for e in gone
    )
    # Nobody can agree for the clock, for a GM's ruling, or for a seat that is empty or retired.
    if not is_gm and (official or held != others):
        return []
    if not (others or official or any(entry.rolls for entry in gone)):
        return None
    company = {member for seat in now.seats.values() for member in seat.members} | {now.gm, *now.deputies}
    return None if company == {key} else held


def who(waiting: list[str], is_gm: bool) -> str:
    if waiting:
        return listing(waiting) + ("" if is_gm else ", or the GM,")
    return "Another player" if is_gm else "The GM"


def outcome(viewer: Viewer, rewound: replay.Rewound, now: State, after: State) -> list[Section]:
    changed = []
    if after.outcome != now.outcome:
        changed.append(after.outcome or "The campaign carries on.")
    if now.phase == "ended" != after.phase and viewer.journal.position.rules.keeps_secrets:
        changed.append("Its end opened the history to everyone, so any secrets may have been seen.")
    changed += [f"No longer open: {battle.title}" for id_, battle in now.battles.items() if id_ not in after.battles]
    changed += [f"Open again: {battle.title}" for id_, battle in after.battles.items() if id_ not in now.battles]
    reseated = (name for name in after.playing if name in now.seats and now.seats[name] != after.seats[name])
    changed += [f"{name} is played by {players(after, name)}" for name in reseated]
    changed += map(str, viewer.changes(now, after))
    known = [entry for entry, _ in rewound.dropped if viewer.knows_of(entry)]
    return [
        Section(title="What changes", lines=_at_most(changed, str) or ["No number, owner or status."]),
        Section(title="Would no longer stand", lines=_at_most(known, lambda e: f"#{e.label} {viewer.title(e)}")),
    ]


def _at_most(items: Sequence[T], line: Callable[[T], str]) -> list[str]:
    more = len(items) - _MOST_SHOWN
    return [*map(line, items[:_MOST_SHOWN])] + [f"and {more} more"] * (more > 0)
