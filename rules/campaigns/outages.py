"""Stopping the clocks of campaigns whose players can't reach the bot, and giving the time back afterwards."""

import json
from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from rules.campaigns.callers import Played
from rules.campaigns.service import Campaigns
from rules.core import engine
from rules.core.engine import Move
from rules.core.time.outage import Outage
from rules.storage.database import Statement
from rules.storage.schema import REMEMBER

# An outage shorter than this moves nothing, unless something fell due in it.
BRIEF = timedelta(minutes=5)
_STOP = "UPDATE campaigns SET stopped_at = ? WHERE id IN (SELECT value FROM json_each(?))"


class Outages:
    def __init__(self, campaigns: Campaigns) -> None:
        self._campaigns = campaigns
        self._db = campaigns.db
        self.stopped: dict[int, int] = {}  # the server of each campaign whose clock stands still

    async def load(self) -> None:
        self.stopped = dict(await self._db.rows("SELECT id, guild FROM campaigns WHERE stopped_at IS NOT NULL"))

    async def last_seen(self) -> tuple[datetime, datetime] | None:
        """When the bot was last known to be up, and when it would next have left a sign if it had stayed up."""
        if noted := await self._db.recall("seen"):
            seen, expected = map(datetime.fromisoformat, noted.split())
            return seen, min(expected, await self._campaigns.next_wake(after=seen) or expected)
        # Format 1 kept no such note.
        newest = await self._db.rows("SELECT at FROM journal ORDER BY id DESC LIMIT 1")
        if not newest:
            return None
        seen = datetime.fromtimestamp(newest[0][0], UTC)
        return seen, seen

    def note_seen(self, seen: datetime, expected: datetime) -> None:
        sql, values = _seen(seen, expected)
        self._db.later(sql, *values)

    async def stop_all(self, since: datetime, now: datetime, *, brief: bool) -> None:
        """The whole bot has been away."""
        if brief:
            await self._stop(since, "wake_at <= ?", now.timestamp(), _seen(now, now))
        else:
            await self._stop(since, "wake_at > ?", 0, _seen(now, now))

    async def stop_servers(self, but: Collection[int], since: datetime) -> None:
        await self._stop(since, "wake_at > 0 AND guild NOT IN (SELECT value FROM json_each(?))", json.dumps(list(but)))

    async def stop_one(self, id_: int, since: datetime) -> None:
        await self._stop(since, "id = ?", id_)

    async def restart(self, id_: int, now: datetime) -> Played | None:
        """Start a stopped clock again, with its timers later by the time that it stood still."""
        campaign = await self._campaigns.get(id_)
        async with self._db.lock:
            found = await self._db.rows("SELECT stopped_at FROM campaigns WHERE id = ? AND stopped_at NOT NULL", id_)
            played = None
            if campaign and found:
                since = datetime.fromtimestamp(found[0][0], UTC)
                running: Statement = ("UPDATE campaigns SET stopped_at = NULL WHERE id = ?", (id_,))
                wake = campaign.position.wake
                if wake is not None and since < now and (now - since >= BRIEF or wake <= now):
                    move = Move(Outage(since=since), now)
                    outcome = engine.play(campaign.position, move, campaign.secret)
                    played = await self._campaigns.save(campaign, move, outcome, {}, running)
                else:
                    await self._db.commit([running])
            self.stopped.pop(id_, None)
            return played

    async def _stop(self, since: datetime, which: str, value: object, *also: Statement) -> None:
        async with self._db.lock:
            found = dict(
                await self._db.rows(f"SELECT id, guild FROM campaigns WHERE stopped_at IS NULL AND {which}", value)
            )
            if found:
                await self._db.commit([(_STOP, (since.timestamp(), json.dumps(list(found)))), *also])
                self.stopped |= found


def _seen(seen: datetime, expected: datetime) -> Statement:
    return REMEMBER, ("seen", f"{seen.isoformat()} {expected.isoformat()}")
