"""/undo: the preview, and accepting it."""

from itertools import islice

from discord import app_commands
from discord.ext import commands

from bot.delivery import Delivery
from bot.lookup import Lookup
from bot.ui import controls, inputs, messages, replies
from bot.ui.inputs import Suggestions, Typed
from bot.ui.replies import Interaction
from bot.ui.routing import route
from rules.campaigns.corrections import plans, targets, undo
from rules.campaigns.history import Viewer
from rules.campaigns.service import Campaigns
from rules.core.battles.fighting import DRAW, claim
from rules.core.notice import Card
from rules.core.ref import Choice
from rules.core.words.names import handle
from rules.core.words.text import clean
from rules.storage.journal import Journal


class Undo(commands.Cog):
    def __init__(self, campaigns: Campaigns, lookup: Lookup, delivery: Delivery) -> None:
        self._campaigns = campaigns
        self._lookup = lookup
        self._delivery = delivery

    @app_commands.command(description="Take back your last action, or an older entry, after a preview")
    @app_commands.describe(
        entry="Its number, from /history", winner="Keep that battle, with this winner in place of its own"
    )
    async def undo(self, interaction: Interaction, entry: Typed | None = None, winner: Typed | None = None) -> None:
        journal = await self._campaigns.journal(await self._lookup.campaign_here(interaction))
        planning = plans.plan(journal, interaction.user.id, entry and clean(entry), winner and clean(winner))
        await self._preview(interaction, await replies.patiently(interaction, planning))

    @undo.autocomplete("entry")
    @inputs.suggesting
    async def _entries(self, interaction: Interaction, typed: str) -> Suggestions:
        if (campaign := await self._lookup.find(interaction)) is None:
            return []
        journal = await self._campaigns.journal(campaign)
        markup = self._lookup.markup(campaign)
        viewer = Viewer.of(journal, interaction.user.id)
        indexes = targets.undoable(journal, interaction.user.id)
        if (digits := typed.removeprefix("#")).isdigit():
            indexes = (index for index in indexes if journal.lines[index].label.startswith(digits))
        entries = await journal.entries(list(islice(indexes, 100 if typed else 30)))
        told = (each for each in entries if any(not notice.reminder for notice in viewer.notices(each)))
        return inputs.narrow((Choice(each.label, markup.plain(viewer.heading(each))) for each in told), typed)

    @undo.autocomplete("winner")
    @inputs.suggesting
    async def _winners(self, interaction: Interaction, typed: str) -> Suggestions:
        campaign = await self._lookup.find(interaction)
        return inputs.narrow([*campaign.state.playing, DRAW] if campaign else [], typed)

    @route("winners")
    async def _ask_who_won(self, interaction: Interaction, id_: int, entry: int) -> None:
        journal, index = await self._entry_at(interaction, id_, entry)
        (named,) = await journal.entries([index])
        targets.check_target(journal, interaction.user.id, named)
        _, result = await targets.result_of(journal, named)
        card = Card(title=f"Who won {result.title}?", lines=[f"It stands as {claim(result.winner)}."])
        (message,) = messages.of_card(card, self._lookup.markup(journal.campaign))
        labels = {side: f"{side} won" for side in result.sides} | {DRAW: "Draw"}
        del labels[result.winner or DRAW]
        others = [
            controls.button(label, controls.custom_id("preview", id_, entry, side)) for side, label in labels.items()
        ]
        message.rows = controls.in_rows([*others, controls.button("Never mind", "keep")])
        await replies.send(interaction, [message], private=True, replace=replies.on_private_message(interaction))

    @route("preview")
    async def _propose(self, interaction: Interaction, id_: int, entry: int, *winner: str) -> None:
        journal, index = await self._entry_at(interaction, id_, entry)
        planning = plans.plan(journal, interaction.user.id, journal.lines[index].label, ":".join(winner) or None)
        await self._preview(interaction, await replies.patiently(interaction, planning))

    async def _entry_at(self, interaction: Interaction, id_: int, entry: int) -> tuple[Journal, int]:
        journal = await self._campaigns.journal(await self._lookup.campaign_pressed(interaction, id_))
        return journal, journal.opened(interaction.user.id, entry)

    async def _preview(self, interaction: Interaction, plan: plans.Plan, *, changed: bool = False) -> None:
        campaign = plan.journal.campaign
        card = plan.preview.model_copy(deep=True)
        if changed:
            card.lines.insert(0, "Play has moved on, and the outcome is now different. Nothing has been undone.")
        label = "Undo it" if plan.waiting is None else "Ask to undo it"
        id_ = controls.custom_id("undo", campaign.id, handle(plan.named), plan.digest, plan.winner or "")
        pages = messages.of_card(card, self._lookup.markup(campaign))
        pages[-1].rows = [[controls.button(label, id_, "danger"), controls.button("Never mind", "keep")]]
        await replies.send(interaction, pages, private=True, replace=replies.on_private_message(interaction))

    @route("undo")
    async def _accept(self, interaction: Interaction, id_: int, entry: int, digest: str, *winner: str) -> None:
        journal, index = await self._entry_at(interaction, id_, entry)
        label = journal.lines[index].label
        caller = inputs.caller(interaction)
        accepting = undo.accept(self._campaigns, journal.campaign, caller, label, ":".join(winner) or None, digest)
        outcome = await replies.patiently(interaction, accepting)
        if isinstance(outcome, plans.Plan):
            await self._preview(interaction, outcome, changed=True)
        else:
            await self._delivery.answer(interaction, outcome)
