"""What the bot keeps about a member, and how it is erased."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.delivery import Delivery
from bot.lookup import Lookup
from bot.scheduler import Scheduler
from bot.servers.definitions import also_in_dms
from bot.ui import controls, messages, replies
from bot.ui.replies import Interaction
from bot.ui.routing import route
from rules.campaigns import privacy
from rules.campaigns.service import Campaigns
from rules.core.notice import Card
from rules.core.words.text import count
from rules.storage.upkeep.backups import Backups

_KEPT = [
    "For each campaign that you act in, I keep your Discord id, your display name, your choice of reminders, "
    "your moves, and your reports and photos. I keep no chat messages, and exports hold nobody's id or name.",
    "A server's campaigns are deleted 30 days after I am removed from it.",
    "Erasing takes your id, name, reports and photos out of every campaign, on every server, and gives up your seats. "
    "Your moves stay, as a former player's. Messages already posted in Discord are not changed.",
]
_ASK = "This bot's host does. To have something corrected or deleted, or to report a problem, contact {contact}"


class Privacy(commands.Cog):
    def __init__(
        self,
        campaigns: Campaigns,
        lookup: Lookup,
        delivery: Delivery,
        scheduler: Scheduler,
        backups: Backups,
        contact: str,
    ) -> None:
        self._campaigns = campaigns
        self._lookup = lookup
        self._delivery = delivery
        self._scheduler = scheduler
        self._backups = backups
        self._contact = contact

    @app_commands.command(description="What I keep about you, and a way to erase it")
    @also_in_dms
    async def privacy(self, interaction: Interaction) -> None:
        (message,) = messages.of_card(Card(title="Privacy", lines=["\n\n".join(_KEPT)]), self._lookup.markup())
        assert message.embed is not None
        # Not through the card, whose escaping would keep the host's link from being tapped.
        contact = discord.utils.escape_markdown(self._contact) or "whoever added me to your server"
        message.embed.add_field(name="Who holds this data", value=_ASK.format(contact=contact))
        message.rows = [
            [controls.button("Erase my name and id", "erase", "danger"), controls.button("Never mind", "keep")]
        ]
        await replies.send(interaction, [message], private=True)

    @route("erase")
    async def _erase(self, interaction: Interaction) -> None:
        erasing = privacy.erase(self._campaigns, interaction.user.id, discord.utils.utcnow())
        for played in await replies.patiently(interaction, erasing):
            self._delivery.wake(played.campaign)
        card = Card(title="Your name and id have been erased")
        if not self._campaigns.scrubbed:
            card.lines.append("Another program is reading my database. The last traces go when it has finished.")
            self._scheduler.retry()
        if self._backups.days:
            card.lines.append(f"My daily backups will have lost them in {count(self._backups.days, 'day')}.")
        done = messages.of_card(card, self._lookup.markup())
        await replies.send(interaction, done, private=True, replace=True)
