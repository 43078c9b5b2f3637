"""/undo: the preview, and accepting it."""

from itertools import islice
from typing import TYPE_CHECKING

from discord import app_commands
from discord.ext import commands

from bot.cogs.history import entry_at
from bot.ui import controls, inputs, messages, replies
from bot.ui.inputs import Suggestions, Typed
from bot.ui.replies import Interaction, answering
from rules.campaigns import undo, undo_plan
from rules.campaigns.history import Viewer
from rules.core.battles.fighting import DRAW
from rules.core.ref import Choice
from rules.core.words.names import handle
from rules.core.words.text import clean

if TYPE_CHECKING:
    from bot.client import Adjutant


class Undo(commands.Cog):
    def __init__(self, bot: "Adjutant") -> None:
        self.bot = bot
        bot.handlers |= {"preview": self._propose, "undo": self._accept}

    @app_commands.command(description="Take back your last action, or an older entry, after a preview")
    @app_commands.guild_only
    @app_commands.describe(entry="Its number, from /history", winner="GM only: keep that result, with this winner")
    @answering
    async def undo(self, interaction: Interaction, entry: Typed | None = None, winner: Typed | None = None) -> None:
        journal = await self.bot.campaigns.journal(await self.bot.campaign_here(interaction))
        planning = undo_plan.plan(journal, interaction.user.id, entry and clean(entry), winner and clean(winner))
        await self._preview(interaction, await replies.patiently(interaction, planning))

    @undo.autocomplete("entry")
    async def _entries(self, interaction: Interaction, typed: str) -> Suggestions:
        if (campaign := await self.bot.campaigns.find(inputs.home_channel(interaction))) is None:
            return []
        journal = await self.bot.campaigns.journal(campaign)
        user, markup = interaction.user.id, self.bot.markup(campaign)
        indexes, viewer = undo_plan.undoable(journal, user), Viewer.of(journal, user)
        if (digits := typed.removeprefix("#")).isdigit():
            indexes = (index for index in indexes if journal.lines[index].label.startswith(digits))
        entries = await journal.entries(list(islice(indexes, 100 if typed else 30)))
        told = (each for each in entries if any(not notice.reminder for notice in viewer.notices(each)))
        return inputs.narrow((Choice(e.label, markup.plain(f"#{e.label} {viewer.title(e)}")) for e in told), typed)

    @undo.autocomplete("winner")
    async def _winners(self, interaction: Interaction, typed: str) -> Suggestions:
        campaign = await self.bot.campaigns.find(inputs.home_channel(interaction))
        return inputs.narrow([*campaign.state.playing, DRAW] if campaign else [], typed)

    async def _propose(self, interaction: Interaction, id_: int, entry: int) -> None:
        await self._preview(interaction, await self._plan(interaction, id_, entry, None))

    async def _plan(self, interaction: Interaction, id_: int, entry: int, winner: str | None) -> undo_plan.Plan:
        journal, index = await entry_at(interaction, id_, entry)
        planning = undo_plan.plan(journal, interaction.user.id, journal.lines[index].label, winner)
        return await replies.patiently(interaction, planning)

    async def _preview(self, interaction: Interaction, plan: undo_plan.Plan, *, changed: bool = False) -> None:
        journal, card = plan.journal, plan.preview.model_copy(deep=True)
        if changed:
            card.lines.insert(0, "Play has moved on, and the outcome is now different. Nothing has been undone.")
        id_ = controls.custom_id("undo", journal.campaign.id, handle(plan.named), plan.digest, plan.undo.winner or "")
        pages = messages.of_card(card, self.bot.markup(journal.campaign))
        label = "Undo it" if plan.waiting is None else "Ask to undo it"
        pages[-1].rows = [[controls.button(label, id_, "danger"), controls.button("Never mind", "keep")]]
        await replies.send(interaction, pages, private=True, replace=replies.on_private_message(interaction))

    async def _accept(self, interaction: Interaction, id_: int, entry: int, digest: str, *winner: str) -> None:
        plan = await self._plan(interaction, id_, entry, ":".join(winner) or None)
        if plan.digest != digest:
            await self._preview(interaction, plan, changed=True)
        else:
            played = await undo.accept(self.bot.campaigns, plan, inputs.caller(interaction).now)
            await self.bot.delivery.answer(interaction, played)
