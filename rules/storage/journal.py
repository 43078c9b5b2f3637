"""Reading a campaign's journal."""

import json
from bisect import bisect_left
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from typing import Any, NamedTuple

from rules.core.lifecycle import Recover
from rules.core.model import Parsed, Refused
from rules.core.state import State, Texts
from rules.core.undo.corrections import Undo
from rules.core.undo.journal import Entry
from rules.core.words.text import command
from rules.storage import codec, store
from rules.storage.campaign import Campaign
from rules.storage.contents import Contents, Line
from rules.storage.database import Database

_BATCH = 100


class Snapshot(NamedTuple):
    """The state after an entry, as it is stored."""

    format: int
    packed: bytes
    base: bytes | None


class Journal:
    """The entries that a campaign had at one moment. None is ever taken out, so it can be read outside the lock."""

    def __init__(self, db: Database, campaign: Campaign, contents: Contents) -> None:
        self._db = db
        self._contents = contents
        self.campaign = campaign
        self.position = campaign.position
        self.secret = campaign.secret
        # The lines are shared, as a copy would cost more with each entry. Those past `length` came later.
        self.lines = contents.lines
        self.length = len(contents.lines)
        self.index = contents.index
        self.undos = list(contents.undos)
        self._last_read = campaign.position.parsed

    @classmethod
    async def open(cls, db: Database, campaign: Campaign) -> "Journal":
        async with db.lock:
            campaign.check_kept()
            return cls(db, campaign, await _up_to_date(db, campaign))

    def visible(self, user: int) -> Sequence[int]:
        """The indexes of the entries that a member may know of."""
        seat = self.campaign.seat_of(user)
        everything = self.sees_all(user)
        found = self._contents.public
        secret = self._contents.secret
        if not secret or (everything and (seat is None or self.position.state.phase == "ended")):
            return range(self.length)
        if seat is not None:
            # A GM who plays may read the GM's secrets, but not a rival's.
            names = {seat, *self.campaign.state.seats[seat].formerly}
            own = [index for name in names for index in secret.get(name, [])]
            found = sorted(found + own + (secret.get(None, []) if everything else []))
        return found[: bisect_left(found, self.length)]

    def opened(self, user: int, wanted: int) -> int:
        """The index of the entry that a button names by its label's handle."""
        index = self._contents.handles.get(wanted)
        if index is None or index not in self.visible(user):
            raise Refused(f"That is out of date. Start again from {command('history')}.")
        return index

    def sees_all(self, user: int) -> bool:
        return self.campaign.is_gm(user) or self.position.state.phase == "ended"

    async def entries(self, indexes: Sequence[int]) -> list[Entry]:
        found = []
        async for rows in self._batches(indexes):
            found += [store.read_entry(self.position.rules, *row) for row in rows]
        return found

    async def every_entry(self) -> Callable[[], Iterator[Entry]]:
        """They stay packed, and are read one at a time whenever this is called, on any thread."""
        packed = [row async for rows in self._batches(range(self.length)) for row in rows]
        return lambda: (store.read_entry(self.position.rules, *row) for row in packed)

    async def _batches(self, indexes: Sequence[int]) -> AsyncIterator[list[Any]]:
        """A few at a time, so that a long read lets other campaigns' moves through."""
        for start in range(0, len(indexes), _BATCH):
            yield await self._select(store.ENTRY, indexes[start : start + _BATCH])

    async def with_milestones(self) -> list[Entry]:
        """Only play from before an import has any."""
        if self.lines[0].replayable:
            return []
        async with self._db.lock:
            sql = """SELECT entry FROM journal WHERE campaign = ? AND instr(move, '"milestone":') ORDER BY id"""
            labels = await self._db.rows(sql, self.campaign.id)
        return await self.entries([self.index[label] for (label,) in labels])

    async def snapshots(self, indexes: Sequence[int]) -> list[Snapshot | None]:
        """Play from before an import has none."""
        rows = await self._select(store.SNAPSHOT, indexes)
        return [Snapshot(format_, packed, base) if packed else None for format_, packed, base in rows]

    def state(self, snapshot: Snapshot) -> State:
        """For reading. It shares what it has in common with the state that was read before it."""
        rules = self.position.rules
        texts = Texts(self.position.state.texts.shared)
        stored = codec.snapshot(rules, snapshot.format, codec.unpacked(*snapshot), texts)
        parsed: Parsed[State] = rules.state.read(stored, texts, self._last_read)
        self._last_read = parsed
        return parsed.model

    def if_readable(self, snapshot: Snapshot | None) -> State | None:
        """None for one that is damaged, or that unpacks and is no state of this game."""
        try:
            return self.state(snapshot) if snapshot else None
        except store.DAMAGE:
            return None

    async def _select(self, columns: str, indexes: Sequence[int]) -> list[Any]:
        ids = json.dumps([self.lines[index].id for index in indexes])
        async with self._db.lock:
            self.campaign.check_kept()
            sql = f"SELECT {columns} FROM json_each(?) JOIN journal ON journal.id = value ORDER BY key"
            return await self._db.rows(sql, ids)


async def _up_to_date(db: Database, campaign: Campaign) -> Contents:
    """The caller holds the lock."""
    contents = campaign.contents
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
