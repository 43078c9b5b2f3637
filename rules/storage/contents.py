"""A journal's table of contents, kept between commands so that their cost does not grow with the history."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rules.core.undo.corrections import Undo
from rules.core.undo.journal import Entry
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
    """Entries never change, so this only grows."""

    lines: list[Line] = field(default_factory=list)
    index: dict[str, int] = field(default_factory=dict)  # by label
    handles: dict[int, int] = field(default_factory=dict)  # the same, by the label's handle
    undos: list[tuple[str, Undo]] = field(default_factory=list)
    public: list[int] = field(default_factory=list)
    secret: dict[str | None, list[int]] = field(default_factory=dict)  # by the seat that acted
    read: dict[int, Entry] = field(default_factory=dict)  # the newest entries, as far as they have been asked for

    def add(self, line: Line) -> None:
        self.index[line.label] = self.handles[handle(line.label)] = len(self.lines)
        (self.public if line.label.isdigit() else self.secret.setdefault(line.seat, [])).append(len(self.lines))
        self.lines.append(line)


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
        undos = await db.rows(f"SELECT {store.ENTRY} {newer} AND kind = ? ORDER BY id", *since, Undo.kind)
        entries = [store.read_entry(campaign.rules, *row) for row in undos]
        contents.undos += [(entry.label, Undo.model_validate(entry.action)) for entry in entries]
        for row in rows:
            contents.add(Line._make(row))
    return contents
