"""/history: its pages, and one entry whole."""

from bisect import bisect_left

from discord import app_commands
from discord.ext import commands

from bot.lookup import Lookup
from bot.ui import controls, inputs, messages, replies
from bot.ui.inputs import Typed
from bot.ui.replies import Interaction
from bot.ui.routing import route
from rules.campaigns import history
from rules.campaigns.buttons import Press
from rules.campaigns.corrections import targets
from rules.campaigns.service import Campaigns
from rules.core.action import seat_names
from rules.core.undo.journal import Entry
from rules.core.words.names import handle, match
from rules.core.words.text import clean
from rules.storage.campaign import Campaign
from rules.storage.journal import Journal


class History(commands.Cog):
    def __init__(self, campaigns: Campaigns, lookup: Lookup) -> None:
        self._campaigns = campaigns
        self._lookup = lookup

    @app_commands.command(description="What has happened, and what each entry changed")
    @app_commands.describe(player="Only this player's ledger", entry="Show one entry whole, such as 12")
    async def history(self, interaction: Interaction, player: Typed | None = None, entry: Typed | None = None) -> None:
        campaign = await self._lookup.campaign_here(interaction)
        if entry is None:
            await self._page(interaction, campaign, match(player, campaign.state.seats, "player") if player else None)
            return
        journal = await self._campaigns.journal(campaign)
        await self._whole(interaction, journal, history.find(journal, interaction.user.id, clean(entry)))

    @history.autocomplete("player")
    @inputs.suggesting
    async def _seats(self, interaction: Interaction, typed: str) -> inputs.Suggestions:
        return await self._lookup.suggestions(interaction, typed, seat_names)

    @route("history")
    async def _older(self, interaction: Interaction, id_: int, seat: int | None, below: int | None) -> None:
        campaign = await self._lookup.campaign_pressed(interaction, id_)
        await self._page(interaction, campaign, None if seat is None else campaign.seat_with(seat), below)

    async def _page(
        self, interaction: Interaction, campaign: Campaign, player: str | None, below: int | None = None
    ) -> None:
        reading = history.page(await self._campaigns.journal(campaign), interaction.user.id, player, below)
        card, left, titles = await replies.patiently(interaction, reading)
        seat = handle(player) if player else ""
        markup = self._lookup.markup(campaign)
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

    @route("entry")
    async def _open(self, interaction: Interaction, id_: int) -> None:
        entry = inputs.chosen(interaction) or ""
        journal = await self._campaigns.journal(await self._lookup.campaign_pressed(interaction, id_))
        index = journal.opened(interaction.user.id, int(entry) if entry.isdecimal() else -1)
        await self._whole(interaction, journal, index)

    async def _whole(self, interaction: Interaction, journal: Journal, index: int) -> None:
        campaign = journal.campaign
        user = interaction.user.id
        pages = messages.of_card(await history.whole(journal, user, index), self._lookup.markup(campaign))
        row = []
        if campaign.key_of(user) and next(targets.undoable(journal, user, [index]), None) is not None:
            (entry,) = await journal.entries([index])
            row += _result_buttons(journal, user, entry)
            row.append(controls.button("Undo…", controls.custom_id("preview", campaign.id, handle(entry.label), "")))
        # An entry's place among those that the member can see gives nothing away; its index would.
        place = bisect_left(journal.visible(user), index)
        row.append(controls.button("◀ History", controls.custom_id("history", campaign.id, "", place + 1)))
        pages[-1].rows = [row]
        await replies.send(interaction, pages, private=True, replace=replies.on_private_message(interaction))


def _result_buttons(journal: Journal, user: int, entry: Entry) -> list[controls.Control]:
    campaign = journal.campaign
    if len(entry.battles) != 1 or entry.battles[0] in campaign.state.battles:
        return []
    own_ways = targets.own_corrections(journal, entry.battles[0])
    if not own_ways and not campaign.rules.fog_of_war:
        id_ = controls.custom_id("winners", campaign.id, handle(entry.label))
        return [controls.button("Change the winner", id_, "primary")]
    seat = campaign.seat_of(user)
    prompt = next((each for each in own_ways if seat in each.seats or (each.gm and campaign.is_gm(user))), None)
    if prompt is None or campaign.state.phase == "ended":
        return []
    return [
        controls.button(each.label, controls.press_id("answer", Press(campaign.id, prompt.token, each.key)), each.style)
        for each in prompt.answers
    ]
