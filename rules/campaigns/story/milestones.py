"""A campaign's standings and map at points along its way, for the chronicle's chart and film."""

import asyncio
from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

from rules.core.state import State
from rules.core.story import chapters
from rules.core.undo.journal import Entry, Milestone
from rules.storage.journal import Journal, Snapshot

SAMPLES = 32
FRAMES = 8  # drawing them is most of a chronicle's time
_FEWEST_TURNS = 3
_RETOLD_SINCE = 2  # the first format in which a correction rewrote the states before it
T = TypeVar("T")


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most that many, evenly spaced, with the first and the last."""
    if len(items) <= most:
        return list(items)
    return [items[step * (len(items) - 1) // (most - 1)] for step in range(most)]


async def along(journal: Journal) -> list[tuple[Entry, Milestone]]:
    """Oldest first. Play from before an import has those that its export kept."""
    began = await asyncio.to_thread(lambda: {str(each.entry) for each in chapters.newest_first(journal.position.state)})
    sampled = _sampled(journal, began)
    snapshots = await journal.snapshots(sampled)
    found = [(entry, entry.milestone) for entry in await journal.with_milestones() if entry.milestone]
    found += await asyncio.to_thread(_read, journal, await journal.entries(sampled), snapshots)
    return _thinned(found, began)


def milestone(journal: Journal, state: State) -> Milestone:
    """Until the campaign has ended, it holds only what everyone knows."""
    rules = journal.position.rules
    state = journal.position.state.with_present_names(state)
    view = rules.view(state, None, journal.position.state.phase == "ended")
    scores = rules.reports.standings(view).scores
    return Milestone(scores=scores, map=rules.reports.map(view, None).picture)


def _sampled(journal: Journal, began: set[str]) -> list[int]:
    """Where the chapters turn, and then points between."""
    stale: set[int] = set()
    for label, undo in journal.undos:
        index = journal.index[label]
        if label.isdigit() and journal.lines[index].format < _RETOLD_SINCE:
            stale.update(range(journal.index[undo.target], index))
    # The secret entries are orders and drafts, and a point for each would count them.
    lines = enumerate(journal.lines[: journal.length])
    usable = [index for index, line in lines if line.label.isdigit() and line.replayable and index not in stale]
    turns = spread([index for index in usable if journal.lines[index].label in began], SAMPLES - 2)
    return sorted({*turns, *spread(usable, SAMPLES - len(turns))})


def _read(
    journal: Journal, entries: Sequence[Entry], snapshots: Sequence[Snapshot | None]
) -> list[tuple[Entry, Milestone]]:
    states = zip(entries, map(journal.if_readable, snapshots), strict=True)
    return [(entry, milestone(journal, state)) for entry, state in states if state and state.phase != "lobby"]


def _thinned(milestones: list[tuple[Entry, Milestone]], began: set[str]) -> list[tuple[Entry, Milestone]]:
    """Only as many maps are kept as the film has frames: those between chapters, if there are enough of them."""
    kept = spread(milestones, 2 * SAMPLES)
    maps = [(entry.label, each.map.data) for entry, each in kept if each.map]
    if sum(label in began for label, _ in maps) >= _FEWEST_TURNS:
        maps = [each for each in maps if each[0] in began or each in (maps[0], maps[-1])]
    frames = spread([next(same)[0] for _, same in groupby(maps, key=lambda each: each[1])], FRAMES)
    return [(entry, each if entry.label in frames else Milestone(scores=each.scores)) for entry, each in kept]
