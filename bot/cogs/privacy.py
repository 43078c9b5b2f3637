"""What the bot keeps about a member, and how it is erased."""

from typing import TYPE_CHECKING

import discord
from discord import app_commands
from discord.ext import commands

from bot.ui import controls, messages, replies
from bot.ui.replies import Interaction, answering
from rules.campaigns import privacy
from rules.core.notice import Card
from rules.core.words.text import count

if TYPE_CHECKING:
    from bot.client import Adjutant

_KEPT = [
    "For each campaign that you act in, I keep your Discord id, your display name, your choice of reminders and "
    "your moves. I keep no chat messages, and exports hold nobody's id or name.",
    "A server's campaigns are deleted 30 days after I am removed from it.",
    "Erasing takes your id and name out of every campaign, on every server, and gives up your seats. Your moves stay, "
    "as a former player's. Messages already posted in Discord are not changed.",
]


class Privacy(commands.Cog):
    def __init__(self, bot: "Adjutant") -> None:
        self.bot = bot
        bot.handlers["erase"] = self._erase

    @app_commands.command(description="What I keep about you, and a way to erase it")
    @answering
    async def privacy(self, interaction: Interaction) -> None:
        (message,) = messages.of_card(Card(title="Privacy", lines=["\n\n".join(_KEPT)]), self.bot.markup())
        message.rows = [
            [controls.button("Erase my name and id", "erase", "danger"), controls.button("Never mind", "keep")]
        ]
        await replies.send(interaction, [message], private=True)

    async def _erase(self, interaction: Interaction) -> None:
        erasing = privacy.erase(self.bot.campaigns, interaction.user.id, discord.utils.utcnow())
        for played in await replies.patiently(interaction, erasing):
            self.bot.delivery.wake(played.campaign)
        card = Card(title="Your name and id have been erased")
        if not self.bot.campaigns.scrubbed:
            card.lines.append("Another program is reading my database. The last traces go when it has finished.")
            self.bot.scheduler.retry()
        if self.bot.backups.days:
            card.lines.append(f"My daily backups will have lost them in {count(self.bot.backups.days, 'day')}.")
        done = messages.of_card(card, self.bot.markup())
        await replies.send(interaction, done, private=True, replace=True)
