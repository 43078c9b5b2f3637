"""Playing on from a backup. Since it was made, its dice secrets may have been revealed and other cards posted."""

import secrets
from contextlib import suppress
from datetime import datetime

from rules.campaigns.service import Campaigns
from rules.core import engine
from rules.core.engine import Move
from rules.core.lifecycle import Restore
from rules.storage.campaign import Campaign
from rules.storage.files import Unreadable
from rules.storage.schema import BACKUP_MARK, REMEMBER

_FIRST = "first id since restore"
_NONE_YET = 2**64  # later than any of Discord's ids
_NEW_SECRET = (
    "UPDATE campaigns SET revealed = revealed || ' ' || lower(hex(secret)), secret = ?, restored = 0 WHERE id = ?"
)


async def renew_secrets(campaigns: Campaigns, now: datetime) -> None:
    """Before any move. If this is cut short, the next start carries on with it."""
    async with campaigns.db.lock:
        if await campaigns.db.recall(BACKUP_MARK) is not None:
            await campaigns.db.commit(
                [
                    ("UPDATE campaigns SET restored = 1", ()),
                    (REMEMBER, (_FIRST, str(_NONE_YET))),
                    ("DELETE FROM meta WHERE key = ? OR key LIKE 'commands:%'", (BACKUP_MARK,)),
                ]
            )
        for (id_,) in await campaigns.db.rows("SELECT id FROM campaigns WHERE restored"):
            # A damaged campaign gets its new secret when it is repaired.
            with suppress(Unreadable):
                if campaign := await campaigns.with_id(id_):
                    await renew_secret(campaigns, campaign, now)


async def renew_secret(campaigns: Campaigns, campaign: Campaign, now: datetime) -> None:
    """The caller holds the lock."""
    secret = secrets.token_bytes(32)
    move = Move(Restore(), now)
    outcome = engine.play(campaign.position, move, secret)
    await campaigns.save(campaign, move, outcome, {}, (_NEW_SECRET, (secret, campaign.id)))
    campaign.secret = secret


class LostCards:
    """Tells the cards that a restored database never posted. Discord's ids rise with time, so no clock is needed."""

    def __init__(self, campaigns: Campaigns) -> None:
        self._db = campaigns.db
        self._first = 0

    async def load(self) -> None:
        self._first = int(await self._db.recall(_FIRST) or 0)

    def note(self, id_: int) -> None:
        """The id of a message or an interaction that has just been made."""
        if id_ < self._first:
            self._first = id_
            self._db.later(REMEMBER, _FIRST, str(id_))

    def predates_restore(self, message: int) -> bool:
        return message < self._first
