"""Erasing a member, and the campaigns of a server that has removed the bot."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import astuple
from datetime import UTC, datetime, timedelta

from rules.campaigns.callers import Played
from rules.campaigns.service import Campaigns
from rules.core import engine
from rules.core.engine import Move
from rules.core.seats.seating import Erase
from rules.storage import stories
from rules.storage.campaign import NOBODY
from rules.storage.files import Unreadable
from rules.storage.upkeep.scrubbing import MEMBER_ERASED

KEPT_AFTER_REMOVAL = timedelta(days=30)
_KEY = "SELECT key FROM members WHERE campaign = ? AND user = ?"
_BLANK = "UPDATE members SET user = ?, name = ?, reminders = ?, away_until = ? WHERE campaign = ? AND user = ?"


async def erase(campaigns: Campaigns, user: int, now: datetime) -> list[Played]:
    """Take a member's id, name, reports and photos out of every campaign. What they played stays, unsigned."""
    async with campaigns.db.lock:
        ids = [id_ for (id_,) in await campaigns.db.rows("SELECT campaign FROM members WHERE user = ?", user)]
    done = []
    for id_ in ids:
        async with campaigns.db.lock:
            try:
                campaign = await campaigns.with_id(id_)
                if campaign and (key := campaign.key_of(user)):
                    move = Move(Erase(), now, key)
                    outcome = engine.play(campaign.position, move, campaign.secret)
                    erased = (MEMBER_ERASED, *stories.erased(id_, key))
                    done.append(await campaigns.save(campaign, move, outcome, {key: NOBODY}, *erased))
            except Unreadable:
                with suppress(Unreadable):
                    for (key,) in await campaigns.db.rows(_KEY, id_, user):
                        await campaigns.commit(stories.erased(id_, key))
                await campaigns.commit([(_BLANK, (*astuple(NOBODY), id_, user)), MEMBER_ERASED])
    async with campaigns.db.lock:
        await campaigns.scrub()
    return done


async def note_servers(campaigns: Campaigns, present: Collection[int], now: datetime) -> None:
    """Start the count for campaigns whose server the bot has left, and stop it for those that it is back in."""
    absent = "guild NOT IN (SELECT value FROM json_each(?))"
    sql = f"UPDATE campaigns SET removed_at = iif(removed_at IS NULL, ?, NULL) WHERE (removed_at IS NULL) = ({absent})"
    async with campaigns.db.lock:
        await campaigns.db.commit([(sql, (now.timestamp(), json.dumps(list(present))))])


async def purge(campaigns: Campaigns, now: datetime) -> datetime | None:
    """Delete what has been kept long enough, and say when to look again."""
    async with campaigns.db.lock:
        cutoff = (now - KEPT_AFTER_REMOVAL).timestamp()
        for (id_,) in await campaigns.db.rows("SELECT id FROM campaigns WHERE removed_at <= ?", cutoff):
            await campaigns.discard(id_)
        ((first,),) = await campaigns.db.rows("SELECT min(removed_at) FROM campaigns WHERE removed_at > 0")
    return None if first is None else datetime.fromtimestamp(first, UTC) + KEPT_AFTER_REMOVAL
