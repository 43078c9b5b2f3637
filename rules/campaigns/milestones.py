"""A campaign's standings and map at points along its way, for the chronicle's chart and film."""

import asyncio
from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

from rules.core.state import State
from rules.core.undo.journal import Entry, Milestone
from rules.storage.journal import Journal, Snapshot

SAMPLES = 120
FRAMES = 32
_RETOLD_SINCE = 2  # the first format in which a correction rewrote the states before it
T = TypeVar("T")


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most that many, evenly spaced, with the first and the last."""
    if len(items) <= most:
        return list(items)
    return [items[step * (len(items) - 1) // (most - 1)] for step in range(most)]


async def along(journal: Journal, entries: Sequence[Entry]) -> dict[str, Milestone]:
    """By label, oldest first. Play from before an import has those that its export kept."""
    stale: set[int] = set()
    for label, undo in journal.undos:
        index = journal.index[label]
        if label.isdigit() and journal.lines[index].format < _RETOLD_SINCE:
            stale.update(range(journal.index[undo.target], index))
    # The secret entries are orders and drafts, and a point for each would count them.
    public = [journal.index[entry.label] for entry in entries if entry.public]
    sampled = spread([index for index in public if journal.lines[index].replayable and index not in stale], SAMPLES)
    snapshots = dict(
        zip((journal.lines[index].label for index in sampled), await journal.snapshots(sampled), strict=True)
    )
    found = {entry.label: entry.milestone for entry in entries if entry.milestone}
    found |= await asyncio.to_thread(_read, journal, snapshots)
    return _thinned(found)


def milestone(journal: Journal, state: State) -> Milestone:
    """Until the campaign has ended, it holds only what everyone knows."""
    rules = journal.position.rules
    state = journal.position.state.with_present_names(state)
    view = rules.view(state, None, journal.position.state.phase == "ended")
    table = rules.reports.standings(view)
    scores = {}
    if len(table.columns) > 1:
        column = table.columns.index(rules.reports.score) if rules.reports.score else 1
        scores = {str(row[0]): int(row[column]) for row in table.rows}
    return Milestone(scores=scores, map=rules.reports.map(view, None).picture)


def _read(journal: Journal, snapshots: dict[str, Snapshot | None]) -> dict[str, Milestone]:
    states = ((label, journal.if_readable(snapshot)) for label, snapshot in snapshots.items())
    return {label: milestone(journal, state) for label, state in states if state and state.phase != "lobby"}


def _thinned(milestones: dict[str, Milestone]) -> dict[str, Milestone]:
    """Only as many maps are kept as the film has frames."""
    labels = spread(list(milestones), SAMPLES)
    maps = [(label, picture.data) for label in labels if (picture := milestones[label].map)]
    frames = spread([next(same)[0] for _, same in groupby(maps, key=lambda each: each[1])], FRAMES)
    return {
        label: milestones[label] if label in frames else Milestone(scores=milestones[label].scores) for label in labels
    }
