"""Making a move for a command, and showing what came of it."""

from collections.abc import Mapping
from typing import Any

from bot.delivery import Delivery
from bot.pictures import photos
from bot.ui import inputs
from bot.ui.replies import Interaction
from rules.campaigns import heavy
from rules.campaigns.service import Campaigns
from rules.campaigns.story import reports
from rules.core.action import Action
from rules.core.story.telling import Telling
from rules.storage.campaign import Campaign


class Moves:
    def __init__(self, campaigns: Campaigns, delivery: Delivery) -> None:
        self._campaigns = campaigns
        self._delivery = delivery

    async def perform(self, interaction: Interaction, action: type[Action[Any]], values: Mapping[str, Any]) -> None:
        values = await inputs.plain_values(interaction, values)
        played = await self._campaigns.act(inputs.caller(interaction), action, values)
        await self._delivery.answer(interaction, played)

    async def tell(
        self, interaction: Interaction, campaign: Campaign, action: type[Telling], values: Mapping[str, Any]
    ) -> None:
        """A report or news. Its photo is shrunk first, on another thread and outside the database's lock."""
        if values.get("photo"):
            await reports.check_room(self._campaigns, campaign)
            values = await inputs.plain_values(interaction, values, photos.MOST_BYTES)
            values = {**values, "photo": await heavy.run(photos.shrink, values["photo"])}
        await self.perform(interaction, action, values)
