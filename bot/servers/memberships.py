"""A member's campaigns, for a DM. Without the Members intent nothing says who has left, so each use asks."""

import asyncio

import discord

from bot.presence import Presence
from bot.ui import replies
from bot.ui.replies import UNREACHABLE, Interaction
from rules.campaigns.service import Campaigns
from rules.core.model import Refused
from rules.storage.campaign import Campaign

NONE = "You play in no campaign that I can show you. Join one in its server's channel."


class Memberships:
    def __init__(self, campaigns: Campaigns, presence: Presence, client: discord.Client) -> None:
        self._campaigns = campaigns
        self._presence = presence
        self._client = client

    async def current(self, user: int) -> list[Campaign]:
        """Those under way that they play or run, and whose channel they can still see. Failing any, the ended ones."""
        theirs = await self._campaigns.played_by(user)
        running = [each for each in theirs if each.state.phase != "ended"]
        return await self._in_sight(user, running) or await self._in_sight(
            user, [each for each in theirs if each.state.phase == "ended"]
        )

    async def asked(self, interaction: Interaction) -> list[Campaign]:
        """The caller's current campaigns, or a refusal."""
        campaigns = await replies.patiently(interaction, self.current(interaction.user.id))
        if not campaigns:
            raise Refused(NONE)
        return campaigns

    async def pressed(self, interaction: Interaction, id_: int) -> Campaign:
        """The campaign that a button names, provided that it is still the caller's to see."""
        user = interaction.user.id
        named = [each for each in await self._campaigns.played_by(user) if each.id == id_]
        if not await replies.patiently(interaction, self._in_sight(user, named)):
            raise Refused("That button is for a campaign that you are no longer in.")
        return named[0]

    async def _in_sight(self, user: int, campaigns: list[Campaign]) -> list[Campaign]:
        servers = list({each.guild for each in campaigns})
        try:
            found = await asyncio.gather(*(self._member(guild, user) for guild in servers))
            members = dict(zip(servers, found, strict=True))
            return [each for each in campaigns if await self._sees(members[each.guild], each.channel)]
        except UNREACHABLE:
            raise Refused("Discord would not say which servers you are in. Try again, or ask in the channel.") from None

    async def _member(self, guild: int, user: int) -> discord.Member | None:
        server = self._client.get_guild(guild)
        if server is None or not self._presence.is_in(guild):
            return None
        try:
            return await server.fetch_member(user)
        except (discord.NotFound, discord.Forbidden):
            return None

    async def _sees(self, member: discord.Member | None, channel_id: int) -> bool:
        if member is None:
            return False
        try:
            # An archived thread is not in the cache.
            channel = member.guild.get_channel_or_thread(channel_id) or await member.guild.fetch_channel(channel_id)
            if isinstance(channel, discord.Thread) and channel.parent is None:
                return False
            rights = channel.permissions_for(member)
            if isinstance(channel, discord.Thread) and channel.is_private() and not rights.manage_threads:
                await channel.fetch_member(member.id)
        except (discord.NotFound, discord.Forbidden):
            return False
        return rights.view_channel
