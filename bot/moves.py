"""Making a move for a command, and showing what came of it."""

from collections.abc import Mapping
from typing import Any

from bot.delivery import Delivery
from bot.ui import inputs
from bot.ui.replies import Interaction
from rules.campaigns.service import Campaigns
from rules.core.action import Action


class Moves:
    def __init__(self, campaigns: Campaigns, delivery: Delivery) -> None:
        self._campaigns = campaigns
        self._delivery = delivery

    async def perform(self, interaction: Interaction, action: type[Action[Any]], values: Mapping[str, Any]) -> None:
        values = await inputs.plain_values(interaction, values)
        played = await self._campaigns.act(inputs.caller(interaction), action, values)
        await self._delivery.answer(interaction, played)
