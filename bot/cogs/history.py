"""/history: its pages, and one entry whole."""

from bisect import bisect_left
from typing import TYPE_CHECKING

from discord import app_commands
from discord.ext import commands

from bot.cogs.actions import autocomplete
from bot.ui import controls, inputs, messages, replies
from bot.ui.inputs import Typed
from bot.ui.replies import Interaction, answering
from rules.campaigns import history
from rules.campaigns.corrections import targets
from rules.core.action import seat_names
from rules.core.words.names import handle, match
from rules.core.words.text import clean
from rules.storage.campaign import Campaign
from rules.storage.journal import Journal

if TYPE_CHECKING:
    from bot.client import Adjutant


class History(commands.Cog):
    def __init__(self, bot: "Adjutant") -> None:
        self.bot = bot
        bot.handlers |= {"history": self._older, "entry": self._open}

    @app_commands.command(description="What has happened, and what each entry changed")
    @app_commands.guild_only
    @app_commands.describe(player="Only this player's ledger", entry="Show one entry whole, such as 12")
    @app_commands.autocomplete(player=autocomplete(seat_names))
    @answering
    async def history(self, interaction: Interaction, player: Typed | None = None, entry: Typed | None = None) -> None:
        campaign = await self.bot.campaign_here(interaction)
        if entry is None:
            await self._page(interaction, campaign, match(player, campaign.state.seats, "player") if player else None)
            return
        journal = await self.bot.campaigns.journal(campaign)
        await self._whole(interaction, journal, history.find(journal, interaction.user.id, clean(entry)))

    async def _older(self, interaction: Interaction, id_: int, seat: int | None, below: int | None) -> None:
        campaign = await self.bot.campaign_pressed(interaction, id_)
        await self._page(interaction, campaign, None if seat is None else campaign.seat_with(seat), below)

    async def _page(
        self, interaction: Interaction, campaign: Campaign, player: str | None, below: int | None = None
    ) -> None:
        reading = history.page(await self.bot.campaigns.journal(campaign), interaction.user.id, player, below)
        card, left, titles = await replies.patiently(interaction, reading)
        seat, markup = handle(player) if player else "", self.bot.markup(campaign)
        pages = messages.of_card(card, markup)
        turns = [("◀ Newest", "", below is None), ("Older ▶", left, not left)]
        if left or below:
            ids = {to: controls.custom_id("history", campaign.id, seat, to) for _, to, _ in turns}
            pages[-1].rows.append([controls.button(label, ids[to], disabled=off) for label, to, off in turns])
        if titles:
            entries = ((handle(label), markup.plain(title)) for label, title in titles.items())
            pages[-1].rows.append(
                [controls.menu("See or correct an entry…", controls.custom_id("entry", campaign.id), entries)]
            )
        await replies.send(interaction, pages, private=True, replace=replies.on_private_message(interaction))

    async def _open(self, interaction: Interaction, id_: int) -> None:
        entry = inputs.chosen(interaction) or ""
        await self._whole(interaction, *await entry_at(interaction, id_, int(entry) if entry.isdecimal() else -1))

    async def _whole(self, interaction: Interaction, journal: Journal, index: int) -> None:
        campaign = journal.campaign
        user = interaction.user.id
        pages = messages.of_card(await history.whole(journal, user, index), self.bot.markup(campaign))
        row = []
        if campaign.key_of(user) and next(targets.undoable(journal, user, [index]), None) is not None:
            (entry,) = await journal.entries([index])
            this = (campaign.id, handle(entry.label))
            if len(entry.battles) == 1 and entry.battles[0] not in campaign.state.battles:
                row.append(controls.button("Change the winner", controls.custom_id("winners", *this), "primary"))
            row.append(controls.button("Undo…", controls.custom_id("preview", *this, "")))
        # An entry's place among those that the member can see gives nothing away; its index would.
        place = bisect_left(journal.visible(user), index)
        row.append(controls.button("◀ History", controls.custom_id("history", campaign.id, "", place + 1)))
        pages[-1].rows = [row]
        await replies.send(interaction, pages, private=True, replace=replies.on_private_message(interaction))


async def entry_at(interaction: Interaction, id_: int, entry: int) -> tuple[Journal, int]:
    bot: Adjutant = interaction.client
    journal = await bot.campaigns.journal(await bot.campaign_pressed(interaction, id_))
    return journal, journal.opened(interaction.user.id, entry)
