"""Finding out whether a player who missed a deadline has left. Without the Members intent, Discord does not say."""

import logging
from contextlib import suppress
from datetime import datetime

import discord

from bot.delivery import Delivery
from bot.tasks import Tasks
from bot.ui.replies import UNREACHABLE
from rules.campaigns.reminders import is_away
from rules.campaigns.service import Campaigns
from rules.core.model import Refused
from rules.core.seats.absences import Overdue, TellOfAbsence, overdue
from rules.storage.campaign import Campaign

log = logging.getLogger(__name__)
_UNKNOWN_MEMBER = 10007


class Absences:
    def __init__(self, client: discord.Client, campaigns: Campaigns, delivery: Delivery, tasks: Tasks) -> None:
        self._client = client
        self._campaigns = campaigns
        self._delivery = delivery
        self._tasks = tasks

    def look_for(self, campaign: Campaign, ticked: datetime) -> None:
        """After a tick. It is a task of its own, so that neither the lock nor the clock waits for Discord."""
        if seats := overdue(campaign.state, ticked):
            self._tasks.spawn(self._check(campaign, seats))

    async def _check(self, campaign: Campaign, seats: list[Overdue]) -> None:
        for each in seats:
            gone = [key for key in each.members if await self._has_left(campaign, key)]
            now = discord.utils.utcnow()
            # Whoever has said that they are away is not silent.
            silent = each.silent and not any(is_away(campaign.members[key], now) for key in each.members)
            if gone or silent:
                news = TellOfAbsence(seat=each.seat, members=gone or each.members, left=bool(gone))
                # Play has gone on during the lookups.
                with suppress(Refused):
                    await self._campaigns.announce(campaign, news, now)
                    self._delivery.wake(campaign)

    async def _has_left(self, campaign: Campaign, key: int) -> bool:
        """If Discord can't say, they are taken to be there, and the next deadline asks again."""
        guild = self._client.get_guild(campaign.guild)
        user = campaign.members[key].user
        try:
            if guild and user:
                await guild.fetch_member(user)
        except UNREACHABLE as error:
            if getattr(error, "code", 0) == _UNKNOWN_MEMBER:
                return True
            log.info("Could not look up a member of campaign %s: %s", campaign.id, error)
        return False
