"""What a correction would do, as far as one reader may know it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.campaigns.history import Viewer
from rules.core.fact import Change
from rules.core.rolls import Roll
from rules.core.state import Battle, Settled
from rules.core.undo.journal import Entry, Standing
from rules.core.undo.replay import Rewound


@dataclass(frozen=True)
class Effects:
    viewer: Viewer
    changes: list[Change]
    closed: list[Battle]
    reopened: list[Battle]
    overturned: list[Settled]  # results that would not stand as they do
    going: list[Entry]  # those that would be struck out or brought back
    fallen: list[tuple[Entry, str]]  # with the reason for each
    remarks: list[tuple[Entry, str]]  # on entries that stand, though not as they were played
    reworded: list[Entry]
    dice_taken_back: bool
    unrolled: list[Roll]  # dice that would have to be rolled for the first time
    in_debt: bool

    @property
    def noticeable(self) -> bool:
        return bool(self.changes or self.closed or self.reopened or self.overturned or self.fallen or self.reworded)


def effects(
    viewer: Viewer, entries: Sequence[Entry], was: Standing, will: Standing, trials: Sequence[Rewound]
) -> Effects:
    """Where dice are yet to be rolled there are two trials, with opposite dice. Only what both give is told."""
    now = viewer.journal.position.state
    rewound = trials[0]
    known = [entry for entry in entries if viewer.knows_of(entry)]
    stood = [entry for entry in known if entry.label not in was.struck]
    flipped = (was.struck ^ will.struck) | rewound.dropped.keys()
    first, *others = (viewer.changes(now, trial.state) for trial in trials)
    results = [
        result for entry in known if entry.label in rewound.retold for result in rewound.retold[entry.label].results
    ]
    held = [roll for entry in stood for roll in was.rolls.get(entry.label, entry.rolls)]
    kept = [roll for rolls in rewound.rolls.values() for roll in rolls]
    return Effects(
        viewer=viewer,
        changes=[change for change in first if all(change in other for other in others)],
        closed=[each for id_, each in now.battles.items() if all(id_ not in trial.state.battles for trial in trials)],
        reopened=[
            each
            for id_, each in rewound.state.battles.items()
            if id_ not in now.battles and all(id_ in trial.state.battles for trial in trials)
        ],
        overturned=[result for entry in stood for result in entry.settled if not result.among(results)],
        going=[entry for entry in known if entry.label in flipped],
        fallen=[(entry, why) for entry in known if (why := _why(entry, trials))],
        remarks=[(entry, remark) for entry in known for remark in _new_remarks(viewer, entry, trials)],
        reworded=[entry for entry in stood if _reworded(viewer, entry, rewound)],
        dice_taken_back=any(roll not in kept for roll in held),
        unrolled=[roll for entry in known for roll in rewound.unrolled.get(entry.label, ())],
        in_debt=any(entry.label in rewound.overdrawn and _new_remarks(viewer, entry, trials) for entry in known),
    )


def _why(entry: Entry, trials: Sequence[Rewound]) -> str:
    """An entry that only some dice would bring down is named too, since agreeing to the undo risks it."""
    return next((trial.dropped[entry.label] for trial in trials if entry.label in trial.dropped), "")


def _new_remarks(viewer: Viewer, entry: Entry, trials: Sequence[Rewound]) -> list[str]:
    said = {line for notice in entry.notices for line in notice.card.lines}
    first, *others = (trial.remarks.get(entry.label, ()) for trial in trials)
    return [
        remark.text
        for remark in first
        if remark.text not in said and viewer.hears(remark.audience) and all(remark in other for other in others)
    ]


def _reworded(viewer: Viewer, entry: Entry, rewound: Rewound) -> bool:
    retelling = rewound.retold.get(entry.label)
    if retelling is None:
        return False
    before = [notice.card.title for notice in viewer.notices(entry) if not notice.reminder]
    return before != [notice.card.title for notice in retelling.notices if viewer.hears(notice.audience)]
