"""Making the journal tell what stands after a correction. An entry keeps its action, its dice and its first words."""

from collections.abc import Sequence

from rules.core.undo.journal import Entry
from rules.core.undo.replay import Rewound
from rules.storage import store
from rules.storage.database import Statement
from rules.storage.journal import Journal


def rows(journal: Journal, entries: Sequence[Entry], rewound: Rewound) -> list[Statement]:
    """For each replayed entry: the state after it, and its notices if they now read differently."""
    statements: list[Statement] = []
    for entry in entries:
        retelling = rewound.retold.get(entry.label)
        if retelling and entry.told_as(retelling):
            retelling = None
        row = journal.lines[journal.index[entry.label]].id
        values = (store.move_column(entry.retelling(retelling)), rewound.snapshots[entry.label], row)
        statements.append(("UPDATE journal SET move = ?, state = ?, base = NULL WHERE id = ?", values))
    return statements
