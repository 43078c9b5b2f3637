"""/gm adjust, whose suggestions come from the facts that a game shows, and /gm import, which sets many."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.lookup import Lookup
from bot.moves import Moves
from bot.ui import inputs
from bot.ui.inputs import Suggestions, Typed
from bot.ui.replies import Interaction
from rules.campaigns import heavy
from rules.core.action import options, seat_names
from rules.core.engine import admit
from rules.core.fact import Fact
from rules.core.moving_in.importing import ImportSheet
from rules.core.ref import Choice
from rules.core.undo.adjust import Adjust
from rules.core.words.names import find, fold
from rules.lists import seat_sheets


class Adjustments(commands.Cog):
    group = app_commands.Group(name="gm", description="The GM's tools")

    def __init__(self, lookup: Lookup, moves: Moves) -> None:
        self._lookup = lookup
        self._moves = moves

    @group.command(description=Adjust.summary())
    @app_commands.describe(**{name: option.help for name, option in options(Adjust).items()})
    async def adjust(
        self,
        interaction: Interaction,
        what: Typed,
        value: Typed,
        reason: app_commands.Range[str, 1, 200],
        seat: Typed | None = None,
    ) -> None:
        await self._moves.perform(interaction, Adjust, {"seat": seat, "what": what, "value": value, "reason": reason})

    @group.command(name="import", description=ImportSheet.summary())
    @app_commands.describe(file="A CSV with a row for each seat, such as /standings format:csv gives")
    async def import_(self, interaction: Interaction, file: discord.Attachment) -> None:
        campaign = await self._lookup.campaign_here(interaction)
        admit(campaign.state, ImportSheet, campaign.key_of(interaction.user.id), None)
        values = await inputs.plain_values(interaction, {"file": file})
        sheet = await heavy.run(seat_sheets.read, values["file"])
        await self._moves.perform(interaction, ImportSheet, {"file": sheet})

    @adjust.autocomplete("seat")
    @inputs.suggesting
    async def _seats(self, interaction: Interaction, typed: str) -> inputs.Suggestions:
        return await self._lookup.suggestions(interaction, typed, seat_names)

    @adjust.autocomplete("what")
    @inputs.suggesting
    async def _whats(self, interaction: Interaction, typed: str) -> Suggestions:
        offered = []
        for fact in await self._facts(interaction):
            known = interaction.namespace.seat or fact.seat is None
            offered.append(Choice(fact.what, f"{fact.what}: {fact.value}" if known else f"{fact.what} (name a seat)"))
        return inputs.narrow(offered, typed)

    @adjust.autocomplete("value")
    @inputs.suggesting
    async def _values(self, interaction: Interaction, typed: str) -> Suggestions:
        what = fold(interaction.namespace.what or "")
        facts = [fact for fact in await self._facts(interaction) if fold(fact.what) == what]
        return inputs.narrow((choice for fact in facts for choice in fact.choices), typed)

    async def _facts(self, interaction: Interaction) -> list[Fact]:
        campaign = await self._lookup.find(interaction)
        if campaign is None or not campaign.is_gm(interaction.user.id):
            return []
        seat = find(interaction.namespace.seat or "", campaign.state.seats)
        facts = campaign.rules.all_facts(campaign.view(interaction.user.id))
        return [fact for fact in facts if fact.adjustable and (not seat or fact.seat in (None, seat))]
