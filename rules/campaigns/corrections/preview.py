"""A correction's effects, in words."""

from collections.abc import Sequence

from rules.campaigns.corrections.effects import Effects
from rules.campaigns.history import Viewer
from rules.core.fact import worth_telling
from rules.core.notice import Section
from rules.core.state import State
from rules.core.undo.journal import Entry
from rules.core.words.reports import players
from rules.core.words.text import listing, shorten

_MOST_SHOWN = 25


def sections(effects: Effects, after: Sequence[State], *, done: bool = False) -> list[Section]:
    """`after` has the state that each trial gave."""
    viewer = effects.viewer
    remarks = [f"#{entry.label} {remark}" for entry, remark in effects.remarks]
    fallen = [_fallen(viewer, entry, why) for entry, why in effects.fallen]
    return [
        Section(title="What changes", lines=_at_most(_changes(effects, after)) or ["No number, owner or status."]),
        Section(title="Still standing" if done else "Would still stand", lines=_at_most(remarks)),
        Section(title="No longer standing" if done else "Would no longer stand", lines=_at_most(fallen)),
    ]


def _changes(effects: Effects, after: Sequence[State]) -> list[str]:
    position = effects.viewer.journal.position
    now = position.state
    rewound = after[0]
    lines = []
    if rewound.name != now.name:
        lines.append(f"The campaign is called {rewound.name}.")
    if rewound.outcome != now.outcome and all(each.outcome == rewound.outcome for each in after):
        lines.append(rewound.outcome or "The campaign carries on.")
    if now.phase == "ended" and rewound.phase != "ended" and position.rules.keeps_secrets:
        lines.append("Its end opened the history to everyone, so any secrets may have been seen.")
    if effects.unrolled:
        purposes = listing(dict.fromkeys(roll.purpose for roll in effects.unrolled), most=4)
        lines.append(f"New dice would be rolled for {purposes}. What depends on them is not shown.")
    lines += [f"No longer open: {battle.title}" for battle in effects.closed]
    lines += [f"Open again: {battle.title}" for battle in effects.reopened]
    for name in rewound.playing:
        if name in now.seats and now.seats[name] != rewound.seats[name]:
            lines.append(f"{name} is played by {players(rewound, name)}")
    return lines + [str(change) for change in worth_telling(effects.changes)]


def newly_owed(viewer: Viewer, after: Sequence[State]) -> list[str]:
    position = viewer.journal.position
    owed_now = {prompt.line(position.state, dated=False) for prompt in position.prompts}
    first, *others = (
        [
            prompt.line(state, dated=False)
            for prompt in position.rules.prompts(state)
            if prompt.text and not prompt.optional and (not prompt.secret or viewer.reads(prompt.seats))
        ]
        for state in after
    )
    return _at_most([line for line in first if line not in owed_now and all(line in other for other in others)], 5)


def _fallen(viewer: Viewer, entry: Entry, why: str) -> str:
    line = f"#{entry.label} {viewer.title(entry)}"
    # A refusal is written for whoever made the move, and may hold what only they know.
    open_to_all = not viewer.journal.position.rules.keeps_secrets or (entry.seat is not None and not entry.secret)
    if open_to_all or viewer.reads([entry.seat] if entry.seat else []):
        return f"{line}\n↳ {shorten(why.partition('. ')[0].removesuffix('.'), 150)}."
    return line


def _at_most(lines: list[str], most: int = _MOST_SHOWN) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[:most], f"and {len(lines) - most} more"]
