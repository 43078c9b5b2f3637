"""Finding the campaign that an interaction is about, its suggestions, and the names and links to show."""

import sqlite3
from collections import ChainMap
from typing import Any

from bot.ui import inputs
from bot.ui.markup import Markup
from bot.ui.replies import Interaction
from rules.campaigns.buttons import Stale
from rules.campaigns.restoring import LostCards
from rules.campaigns.service import NO_CAMPAIGN, Campaigns, here
from rules.core.action import Action, Suggest, seat_names
from rules.core.engine import CORE_ACTIONS, seat_for
from rules.core.model import Refused
from rules.core.ref import Choice
from rules.core.time.when import Ambiguous, exactly, read_time, spelled
from rules.core.words.text import clean
from rules.storage.campaign import Campaign
from rules.storage.files import Unreadable

_TIMES = ["tomorrow 7pm", "saturday 7pm", "in 1 week", "in 2 weeks"]


class Lookup:
    def __init__(self, campaigns: Campaigns) -> None:
        self._campaigns = campaigns
        self.lost_cards = LostCards(campaigns)
        self.links: dict[str, str] = {}  # each shared command's tappable mention
        self.server_links: dict[int, dict[str, str]] = {}  # those of the games' own, whose ids differ by server

    async def locate(self, interaction: Interaction) -> None:
        """A private thread shares its channel's campaign only if it has none of its own."""
        if inputs.in_private_thread(interaction) and await self._campaigns.has_one(interaction.channel_id or 0):
            inputs.keep_private(interaction)

    async def find(self, interaction: Interaction) -> Campaign | None:
        if inputs.by_user_install(interaction):
            return None
        await self.locate(interaction)
        return await self._campaigns.find(inputs.home_channel(interaction))

    async def campaign_here(self, interaction: Interaction) -> Campaign:
        campaign = await self.find(interaction)
        if campaign is None:
            raise Refused(NO_CAMPAIGN)
        return campaign

    async def campaign_pressed(self, interaction: Interaction, id_: int) -> Campaign:
        """The campaign that a button names."""
        await self.check_card(interaction)
        return here(await self._campaigns.get(id_), inputs.caller(interaction))

    async def check_card(self, interaction: Interaction) -> None:
        """After a restore, a card that the backup does not know of may name things whose ids are in use again."""
        message = interaction.message
        if message is not None and self.lost_cards.predates_restore(message.id):
            campaign = await self.campaign_here(interaction)
            if not any(post.message == message.id for post in campaign.posts):
                raise Stale(campaign)

    async def suggestions(
        self, interaction: Interaction, typed: str, suggest: Suggest, action: type[Action[Any]] | None = None
    ) -> inputs.Suggestions:
        """From the caller's own view. There are none in a campaign that lacks the action."""
        campaign = await self.campaign_here(interaction)
        if action is not None and action not in CORE_ACTIONS and action not in campaign.rules.all_actions:
            return []
        filled = dict(iter(interaction.namespace))
        for_ = None if suggest is seat_names else filled.get("for")
        seat = seat_for(campaign.state, campaign.key_of(interaction.user.id), for_)
        return inputs.narrow(suggest(campaign.view(interaction.user.id), seat, filled), typed)

    async def readings(self, interaction: Interaction, typed: str, suggest: Suggest | None) -> inputs.Suggestions:
        """How a typed time is read, or why it can't be."""
        if suggest and not typed.strip():
            return await self.suggestions(interaction, typed, suggest)
        zone = (await self.campaign_here(interaction)).state.settings.timezone
        caller = inputs.caller(interaction)
        wanted = [clean(typed)] if typed.strip() else _TIMES
        try:
            readings = [read_time(each, caller.now, zone, month_first=caller.month_first) for each in wanted]
        except Ambiguous as doubt:
            readings = doubt.readings
        except Refused as refusal:
            return inputs.narrow([Choice(typed[:100], self.markup().plain(str(refusal)))], "")
        return inputs.narrow((Choice(exactly(at, zone), spelled(at, zone)) for at in readings), "")

    def markup(self, campaign: Campaign | None = None) -> Markup:
        if campaign is None:
            return Markup({}, self.links)
        return Markup(campaign.members, ChainMap(self.links, self.server_links.get(campaign.guild, {})))

    async def markup_here(self, interaction: Interaction) -> Markup:
        try:
            return self.markup(await self.find(interaction))
        except (Unreadable, sqlite3.Error):
            return self.markup()
