"""Reading a campaign's journal."""

import asyncio
import json
import zlib
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from rules.campaigns.campaign import Campaign
from rules.campaigns.database import Database
from rules.core import engine
from rules.core.corrections import Undo
from rules.core.journal import Entry
from rules.core.state import State


class Line(NamedTuple):
    """An entry's heading: enough to choose which entries to read whole."""

    id: int
    label: str
    member: int | None
    seat: str | None
    kind: str
    format: int
    replayable: bool
    undo: str | None  # the action, if it is an undo


class Journal:
    """The entries that a campaign had at one moment. They never change, so this can be read outside the lock."""

    def __init__(self, db: Database, campaign: Campaign, lines: list[Line]) -> None:
        self._db, self.campaign, self.lines = db, campaign, lines
        self.position, self.secret = campaign.position, campaign.secret
        self.index = {line.label: index for index, line in enumerate(lines)}
        self.undos = [(line.label, Undo.model_validate_json(line.undo)) for line in lines if line.undo]

    @classmethod
    async def open(cls, db: Database, campaign: Campaign) -> "Journal":
        async with db.lock:
            rows = await db.rows(
                "SELECT id, entry, member, seat, kind, format, state IS NOT NULL, iif(kind = ?, action, NULL)"
                " FROM journal WHERE campaign = ? ORDER BY id",
                *(Undo.kind, campaign.id),
            )
            return cls(db, campaign, list(map(Line._make, rows)))

    def visible(self, user: int) -> list[int]:
        """The indexes of the entries that a member may know of."""
        seat, everything = self.campaign.seat_of(user), self.sees_all(user)
        lines = enumerate(self.lines)
        if everything and seat and self.position.state.phase != "ended":
            # A GM who plays may not read a rival's secrets.
            return [i for i, line in lines if line.label.isdigit() or line.seat in (None, seat)]
        return [i for i, line in lines if everything or line.label.isdigit() or (seat and line.seat == seat)]

    def sees_all(self, user: int) -> bool:
        return self.campaign.is_gm(user) or self.position.state.phase == "ended"

    async def entries(self, indexes: Sequence[int]) -> list[Entry]:
        rows = await self._select("entry, at, member, seat, kind, action, rolls, move, notices", indexes)
        return await asyncio.to_thread(lambda: [_entry(*row) for row in rows])

    async def snapshots(self, indexes: Sequence[int]) -> list[bytes | None]:
        """The state after each entry, compressed. Play from before an import has none."""
        return [state for (state,) in await self._select("state", indexes)]

    def state(self, packed: bytes) -> State:
        return engine.parse(self.position.rules, zlib.decompress(packed), self.position.state.texts())

    async def _select(self, columns: str, indexes: Sequence[int]) -> list[Any]:
        found = []
        # In batches, so that a long read lets other campaigns' moves through.
        for start in range(0, len(indexes), 200):
            ids = json.dumps([self.lines[index].id for index in indexes[start : start + 200]])
            async with self._db.lock:
                sql = f"SELECT {columns} FROM json_each(?) JOIN journal ON journal.id = value ORDER BY key"
                found += await self._db.rows(sql, ids)
        return found


def _entry(
    label: str,
    at: float,
    member: int | None,
    seat: str | None,
    kind: str,
    action: str,
    rolls: str,
    move: str,
    notices: bytes,
) -> Entry:
    parts = {"action": json.loads(action), "rolls": json.loads(rolls), "notices": json.loads(zlib.decompress(notices))}
    heading = {"label": label, "at": datetime.fromtimestamp(at, UTC), "member": member, "seat": seat, "kind": kind}
    return Entry.model_validate(heading | parts | json.loads(move))
