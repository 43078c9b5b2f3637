"""One timer, set for the earliest moment at which any campaign's clock matters."""

from __future__ import annotations

import asyncio
import logging
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import discord

from rules.campaigns import privacy
from rules.storage.campaign import Campaign

if TYPE_CHECKING:
    from bot.client import Adjutant

log = logging.getLogger(__name__)
# The loop's clock stops while a computer sleeps, so a long wait is checked against the real one now and then.
LONGEST_WAIT = timedelta(hours=1)
RETRY = timedelta(minutes=5)


class Scheduler:
    def __init__(self, bot: Adjutant) -> None:
        self._bot = bot
        self._timer: asyncio.TimerHandle | None = None
        self._wake: datetime | None = None

    def watch(self, campaign: Campaign) -> None:
        self._wake_by(campaign.position.wake)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._wake = None

    async def run(self) -> None:
        """Tick every campaign that is due. One that fails is tried again later, and stops no other."""
        now, campaigns = discord.utils.utcnow(), self._bot.campaigns
        try:
            for id_ in await campaigns.due(now):
                try:
                    if played := await campaigns.tick(id_, now):
                        self.watch(played.campaign)
                        self._bot.delivery.wake(played.campaign)
                except Exception:
                    log.exception("Could not advance the clock of campaign %s", id_)
                    self._wake_by(now + RETRY)
            self._wake_by(await privacy.purge(campaigns, now))
            self._wake_by(await campaigns.next_wake(after=now))
        except Exception:
            log.exception("Could not read the calendar")
            self._wake_by(now + RETRY)

    def _wake_by(self, at: datetime | None) -> None:
        if at is not None and (self._wake is None or at < self._wake):
            self.stop()
            self._wake = at
            wait = min(at - discord.utils.utcnow(), LONGEST_WAIT).total_seconds()
            self._timer = asyncio.get_running_loop().call_later(max(wait, 0), self._ring, at)

    def _ring(self, at: datetime) -> None:
        self._timer = self._wake = None
        if at > discord.utils.utcnow():
            self._wake_by(at)
        else:
            self._bot.spawn(self.run())
