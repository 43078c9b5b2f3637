"""A journal's table of contents, kept between commands so that their cost does not grow with the history."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rules.core.lifecycle import Recover
from rules.core.undo.corrections import Undo
from rules.core.undo.journal import LOST, Entry
from rules.core.words.names import handle
from rules.storage import store
from rules.storage.campaign import Campaign
from rules.storage.database import Database


class Line(NamedTuple):
    """An entry's heading: enough to choose which entries to read whole."""

    id: int
    label: str
    member: int | None
    seat: str | None
    kind: str
    format: int
    replayable: bool


@dataclass
class Contents:
    """Headings never change, so this only grows."""

    lines: list[Line] = field(default_factory=list)
    index: dict[str, int] = field(default_factory=dict)  # by label
    handles: dict[int, int] = field(default_factory=dict)  # the same, by the label's handle
    undos: list[tuple[str, Undo]] = field(default_factory=list)
    public: list[int] = field(default_factory=list)
    secret: dict[str | None, list[int]] = field(default_factory=dict)  # by the seat that acted

    def add(self, line: Line) -> None:
        index = len(self.lines)
        self.lines.append(line)
        self.index[line.label] = index
        self.handles[handle(line.label)] = index
        if line.label.isdigit():
            self.public.append(index)
        else:
            self.secret.setdefault(line.seat, []).append(index)

    def add_undo(self, entry: Entry) -> None:
        if entry.kind == LOST:
            index = self.index[entry.label]
            self.lines[index] = self.lines[index]._replace(kind=LOST)
            return
        if entry.kind == Undo.kind:
            self.undos.append((entry.label, Undo.model_validate(entry.action)))
            return
        # Going back after damage strikes out the moves that were lost.
        between = self.lines[self.index[entry.action["entry"]] + 1 : self.index[entry.label]]
        if lost := [line.label for line in between if line.kind != Undo.kind]:
            self.undos.append((entry.label, Undo(target=lost[0], start=lost[0], dropped=lost[1:])))


@lru_cache(maxsize=32)
def _kept(db: Database, campaign: int) -> Contents:
    return Contents()


async def up_to_date(db: Database, campaign: Campaign) -> Contents:
    """The caller holds the lock."""
    contents = _kept(db, campaign.id)
    # Every entry takes one number.
    if len(contents.lines) != sum(campaign.position.numbers.values()):
        newer = "FROM journal WHERE campaign = ? AND id > ?"
        since = (campaign.id, contents.lines[-1].id if contents.lines else 0)
        heading = "id, entry, member, seat, kind, format, state IS NOT NULL"
        rows = await db.rows(f"SELECT {heading} {newer} ORDER BY id", *since)
        undos = await db.rows(
            f"SELECT {store.ENTRY} {newer} AND kind IN (?, ?) ORDER BY id", *since, Undo.kind, Recover.kind
        )
        entries = [store.read_entry(campaign.rules, *row) for row in undos]
        for row in rows:
            contents.add(Line._make(row))
        for entry in entries:
            contents.add_undo(entry)
    return contents
