"""/gm adjust, whose suggestions come from the facts that a game shows."""

from typing import TYPE_CHECKING

from discord import app_commands
from discord.ext import commands

from bot.cogs.actions import autocomplete, perform
from bot.ui import inputs
from bot.ui.inputs import Suggestions, Typed
from bot.ui.replies import Interaction, answering
from rules.core.actions import Choice, options, seat_names
from rules.core.corrections import Adjust
from rules.core.facts import Fact
from rules.core.names import find

if TYPE_CHECKING:
    from bot.client import Adjutant


class Adjustments(commands.Cog):
    group = app_commands.Group(name="gm", description="The GM's tools", guild_only=True)

    def __init__(self, bot: "Adjutant") -> None:
        self.bot = bot

    @group.command(description=Adjust.summary())
    @app_commands.describe(**{name: option.help for name, option in options(Adjust).items()})
    @app_commands.autocomplete(seat=autocomplete(seat_names))
    @answering
    async def adjust(
        self,
        interaction: Interaction,
        what: Typed,
        value: Typed,
        reason: app_commands.Range[str, 1, 200],
        seat: Typed | None = None,
    ) -> None:
        await perform(interaction, Adjust, {"seat": seat, "what": what, "value": value, "reason": reason})

    @adjust.autocomplete("what")
    async def _whats(self, interaction: Interaction, typed: str) -> Suggestions:
        facts = await self._facts(interaction)
        named = bool(interaction.namespace.seat)
        labels = (f"{f.what}: {f.value}" if named or f.seat is None else f"{f.what} (name a seat)" for f in facts)
        return inputs.narrow(map(Choice, (fact.what for fact in facts), labels), typed)

    @adjust.autocomplete("value")
    async def _values(self, interaction: Interaction, typed: str) -> Suggestions:
        facts = [fact for fact in await self._facts(interaction) if find(interaction.namespace.what or "", [fact.what])]
        return inputs.narrow((choice for fact in facts for choice in fact.choices), typed)

    async def _facts(self, interaction: Interaction) -> list[Fact]:
        campaign = await self.bot.campaigns.find(inputs.home_channel(interaction))
        if campaign is None or not campaign.is_gm(interaction.user.id):
            return []
        seat = find(interaction.namespace.seat or "", campaign.state.seats)
        return [
            fact
            for fact in campaign.rules.facts(campaign.state)
            if fact.set and (not seat or fact.seat in (None, seat))
        ]
