"""Reading a campaign's journal."""

import json
import zlib
from bisect import bisect_left
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json

from rules.core import engine
from rules.core.model import Refused
from rules.core.state import State
from rules.core.undo.journal import Entry
from rules.core.words.text import command
from rules.storage.campaign import Campaign
from rules.storage.contents import Contents, up_to_date
from rules.storage.database import Database

_BATCH, _KEPT = 100, 200


class Journal:
    """The entries that a campaign had at one moment. They never change, so this can be read outside the lock."""

    def __init__(self, db: Database, campaign: Campaign, contents: Contents) -> None:
        self._db, self._contents, self.campaign = db, contents, campaign
        self.position, self.secret = campaign.position, campaign.secret
        # The lines are shared, as a copy would cost more with each entry. Those past `length` came later.
        self.lines, self.length = contents.lines, len(contents.lines)
        self.undos, self.index = contents.undos[:], contents.index

    @classmethod
    async def open(cls, db: Database, campaign: Campaign) -> "Journal":
        async with db.lock:
            campaign.check_kept()
            return cls(db, campaign, await up_to_date(db, campaign))

    def visible(self, user: int) -> Sequence[int]:
        """The indexes of the entries that a member may know of."""
        seat, everything = self.campaign.seat_of(user), self.sees_all(user)
        found, secret = self._contents.public, self._contents.secret
        if not secret or (everything and (seat is None or self.position.state.phase == "ended")):
            return range(self.length)
        if seat is not None:
            # A GM who plays may read the GM's secrets, but not a rival's.
            found = sorted(found + secret.get(seat, []) + (secret.get(None, []) if everything else []))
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
        kept = self._contents.read
        found = {index: kept[index] for index in indexes if index in kept}
        missing = [index for index in indexes if index not in found]
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            rows = await self._select("entry, at, member, seat, kind, action, rolls, move, notices", batch)
            found |= {index: _entry(*row) for index, row in zip(batch, rows, strict=True)}
        if missing:
            newest = self.length - _KEPT
            self._contents.read = {index: entry for index, entry in (kept | found).items() if index >= newest}
        return [found[index] for index in indexes]

    async def snapshots(self, indexes: Sequence[int]) -> list[bytes | None]:
        """The state after each entry, compressed. Play from before an import has none."""
        return [state for (state,) in await self._select("state", indexes)]

    def state(self, packed: bytes) -> State:
        return engine.parse(self.position.rules, zlib.decompress(packed), self.position.state.texts())

    async def _select(self, columns: str, indexes: Sequence[int]) -> list[Any]:
        """A few at a time, so that a long read lets other campaigns' moves through."""
        ids = json.dumps([self.lines[index].id for index in indexes])
        async with self._db.lock:
            self.campaign.check_kept()
            sql = f"SELECT {columns} FROM json_each(?) JOIN journal ON journal.id = value ORDER BY key"
            return await self._db.rows(sql, ids)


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
    parts = {"action": from_json(action), "rolls": from_json(rolls), "told": zlib.decompress(notices)}
    heading = {"label": label, "at": datetime.fromtimestamp(at, UTC), "member": member, "seat": seat, "kind": kind}
    return Entry.model_validate(heading | parts | from_json(move))
