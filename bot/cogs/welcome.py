"""The bot's first words in a server."""

import logging

import discord
from discord.ext import commands

from bot import permissions
from bot.lookup import Lookup
from bot.ui import controls, messages
from bot.ui.replies import UNREACHABLE
from rules.campaigns.service import Campaigns
from rules.core.notice import Card
from rules.core.words.text import command, listing
from rules.games.registry import RULESETS

log = logging.getLogger(__name__)
_TO_SPEAK = (permissions.VIEW_CHANNEL, permissions.SEND_MESSAGES, permissions.EMBED_LINKS)


class Welcome(commands.Cog):
    def __init__(self, campaigns: Campaigns, lookup: Lookup) -> None:
        self._campaigns = campaigns
        self._lookup = lookup

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        channel = _front_door(guild)
        # A server with campaigns has met the bot before.
        if channel is None or await self._campaigns.games_in(guild.id):
            return
        lines = [
            "You fight the battles on a table, and I keep the campaign's books.",
            f"I know {listing([rules.title for rules in RULESETS.values()])}.",
            f"The button opens a campaign in this channel. To give it a channel of its own, use "
            f"{command('campaign create')} there.",
            f"{command('help')} says more, and {command('roll')} needs no campaign.",
        ]
        (message,) = messages.of_card(Card(title="Hello, I am Adjutant", lines=lines), self._lookup.markup())
        message.rows = [[controls.button("Create a campaign", "create", "primary")]]
        try:
            await channel.send(**await message.parts(), nonce=f"hi{guild.id}")
        except UNREACHABLE as error:
            log.info("Could not say hello in server %s: %s", guild.id, error)


def _front_door(guild: discord.Guild) -> discord.TextChannel | None:
    """Where Discord greets newcomers, or else the first channel that will have the bot. Open ones come first."""
    channels = sorted(
        guild.text_channels,
        key=lambda each: (each != guild.system_channel, not each.permissions_for(guild.default_role).send_messages),
    )
    return next((each for each in channels if not permissions.missing(_TO_SPEAK, each.permissions_for(guild.me))), None)
