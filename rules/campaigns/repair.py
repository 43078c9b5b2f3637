"""What the GM can do with a campaign that will not load: go back to its last readable entry, or delete it."""

from contextlib import suppress
from dataclasses import dataclass

from rules.campaigns import restoring
from rules.campaigns.callers import Caller, Played
from rules.campaigns.service import ELSEWHERE, Campaigns
from rules.core import engine
from rules.core.engine import Move
from rules.core.lifecycle import Recover
from rules.core.model import Refused
from rules.core.seats.seating import give_up_all
from rules.storage import store
from rules.storage.campaign import Campaign
from rules.storage.database import Database
from rules.storage.files import Unreadable

# A campaign that has not moved since format 1 has no `gm`, but its journal says who that is.
_GM = """
SELECT user FROM campaigns c JOIN members m ON m.campaign = c.id WHERE c.id = ? AND key = coalesce(gm, (
    SELECT iif(kind = 'gm handover', action ->> 'member', member) FROM journal WHERE campaign = c.id
    AND kind IN ('campaign create', 'campaign import', 'gm handover', 'gm takeover') ORDER BY id DESC LIMIT 1
))"""
_MOST_TRIED = 200


@dataclass(frozen=True)
class WayBack:
    campaign: Campaign  # as it stood after that entry
    entry: str
    lost: int  # how many entries came after it


async def gm_of(db: Database, id_: int) -> int | None:
    """The GM's account, found without reading a snapshot."""
    with suppress(Unreadable):
        for (user,) in await db.rows(_GM, id_):
            return int(user)
    return None


async def may_repair(db: Database, caller: Caller, id_: int) -> bool:
    """A member with Manage Server could otherwise take a campaign over, which a damaged one does not allow."""
    if not await db.rows("SELECT 1 FROM campaigns WHERE id = ? AND channel = ?", id_, caller.channel):
        raise Refused(ELSEWHERE)
    return caller.manages_server or caller.user == await gm_of(db, id_)


async def way_back(db: Database, id_: int) -> WayBack | None:
    """The caller holds the lock."""
    with suppress(Unreadable):
        rows = await db.rows("SELECT id FROM journal WHERE campaign = ? ORDER BY id DESC LIMIT ?", id_, _MOST_TRIED)
        for lost, (row,) in enumerate(rows):
            with suppress(Unreadable):
                if campaign := await store.load(db, id_, row):
                    ((label,),) = await db.rows("SELECT entry FROM journal WHERE id = ?", row)
                    return WayBack(campaign, label, lost)
    return None


async def go_back(campaigns: Campaigns, caller: Caller, id_: int) -> Played:
    """The damaged entries stay in the journal. Play goes on from the last readable one, under a new entry."""
    db = campaigns.db
    async with db.lock:
        await _check(campaigns, caller, id_)
        way = await way_back(db, id_)
        if way is None:
            raise Refused("None of this campaign can be read. Delete it, or ask whoever runs this bot for a backup.")
        campaign = way.campaign
        move = Move(Recover(entry=way.entry), caller.now, campaign.key_of(caller.user))
        state = campaign.position.fresh_copy()
        # Who runs the campaign, who has been erased and what has been seen can't be taken back.
        state.gm = campaign.key_of(await gm_of(db, id_) or -1) or state.gm
        state.deputies = []
        for key, member in campaign.members.items():
            if campaign.rules.fog_of_war and not state.is_gm(key):
                state.briefed.setdefault(key, "a side, perhaps")
            if not member.user:
                give_up_all(state, key)
        outcome = engine.play(campaign.position, move, campaign.secret, state)
        live = outcome.position.state.phase != "ended"
        if live:
            await campaigns.check_free(campaign.channel, but=id_)
        played = await campaigns.save(
            campaign, move, outcome, {}, ("UPDATE campaigns SET live = ? WHERE id = ?", (live, id_))
        )
        campaigns.hold(campaign)
        if await db.rows("SELECT 1 FROM campaigns WHERE id = ? AND restored", id_):
            await restoring.renew_secret(campaigns, campaign, caller.now)
        return played


async def delete(campaigns: Campaigns, caller: Caller, id_: int) -> None:
    async with campaigns.db.lock:
        await _check(campaigns, caller, id_)
        await campaigns.discard(id_)
        await campaigns.scrub()


async def _check(campaigns: Campaigns, caller: Caller, id_: int) -> None:
    if not await may_repair(campaigns.db, caller, id_):
        raise Refused("Only the GM, or a member with Manage Server, can do that.")
    try:
        await campaigns.with_id(id_)
    except Unreadable:
        return
    raise Refused("This campaign can be read again, so nothing has changed.")
