"""Looking back and putting things right: /history, /undo and /gm adjust."""

from bisect import bisect_left
from itertools import islice
from typing import TYPE_CHECKING

from discord import app_commands
from discord.ext import commands

from bot.cogs.actions import autocomplete, perform
from bot.ui import controls, inputs, messages, replies
from bot.ui.replies import Interaction, answering
from rules.campaigns import history, undo, undo_plan
from rules.campaigns.campaign import Campaign
from rules.campaigns.entries import Journal
from rules.campaigns.history import Viewer
from rules.campaigns.service import here
from rules.core.actions import Choice, options, seat_names
from rules.core.battles import DRAW
from rules.core.corrections import Adjust
from rules.core.facts import Fact
from rules.core.model import Refused
from rules.core.names import find, match
from rules.core.text import clean

if TYPE_CHECKING:
    from bot.client import Adjutant

Typed = app_commands.Range[str, 1, 100]
Suggestions = list[app_commands.Choice[str]]


class Corrections(commands.Cog):
    group = app_commands.Group(name="gm", description="The GM's tools", guild_only=True)

    def __init__(self, bot: "Adjutant") -> None:
        self.bot = bot
        bot.handlers |= {"history": self._older, "undo": self._accept}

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
        card = await history.whole(await self._journal(campaign), interaction.user.id, clean(entry))
        await replies.send(interaction, messages.of_card(card, self.bot.markup(campaign)), private=True)

    @app_commands.command(description="Take back your last action, or an older entry, after a preview")
    @app_commands.guild_only
    @app_commands.describe(entry="Its number, from /history", winner="GM only: keep that result, with this winner")
    @answering
    async def undo(self, interaction: Interaction, entry: Typed | None = None, winner: Typed | None = None) -> None:
        journal = await self._journal(await self.bot.campaign_here(interaction))
        planning = undo_plan.plan(journal, interaction.user.id, entry and clean(entry), winner and clean(winner))
        await self._preview(interaction, await replies.patiently(interaction, planning))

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

    @undo.autocomplete("entry")
    async def _entries(self, interaction: Interaction, typed: str) -> Suggestions:
        if (campaign := await self.bot.campaigns.find(inputs.home_channel(interaction))) is None:
            return []
        journal, user, markup = await self._journal(campaign), interaction.user.id, self.bot.markup(campaign)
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

    async def _journal(self, campaign: Campaign) -> Journal:
        return await Journal.open(self.bot.campaigns.db, campaign)

    async def _older(self, interaction: Interaction, id_: int, seat: int | None, below: int | None) -> None:
        campaign = here(await self.bot.campaigns.get(id_), inputs.caller(interaction))
        await self._page(interaction, campaign, None if seat is None else inputs.seat_at(campaign, seat), below)

    async def _page(
        self, interaction: Interaction, campaign: Campaign, player: str | None, below: int | None = None
    ) -> None:
        reading = history.page(await self._journal(campaign), interaction.user.id, player, below)
        card, left = await replies.patiently(interaction, reading)
        seat = list(campaign.state.seats).index(player) if player else ""
        pages = messages.of_card(card, self.bot.markup(campaign))
        newest = controls.button(
            "◀ Newest", controls.custom_id("history", campaign.id, seat, ""), disabled=below is None
        )
        older = controls.button("Older ▶", controls.custom_id("history", campaign.id, seat, left), disabled=not left)
        pages[-1].rows = [[newest, older]] if left or below else []
        await replies.send(interaction, pages, private=True, replace=replies.on_private_message(interaction))

    async def _preview(self, interaction: Interaction, plan: undo_plan.Plan, *, changed: bool = False) -> None:
        journal, card = plan.journal, plan.preview.model_copy(deep=True)
        if changed:
            card.lines.insert(0, "Play has moved on, and the outcome is now different. Nothing has been undone.")
        # Its place among the entries that this member can see gives nothing away, where its place in the journal would.
        place = bisect_left(journal.visible(interaction.user.id), journal.index[plan.named])
        id_ = controls.custom_id("undo", journal.campaign.id, place, plan.digest, plan.undo.winner or "")
        pages = messages.of_card(card, self.bot.markup(journal.campaign))
        label = "Undo it" if plan.waiting is None else "Ask to undo it"
        pages[-1].rows = [[controls.button(label, id_, "danger"), controls.button("Never mind", "keep")]]
        await replies.send(interaction, pages, private=True, replace=replies.on_private_message(interaction))

    async def _accept(self, interaction: Interaction, id_: int, place: int, digest: str, *winner: str) -> None:
        caller = inputs.caller(interaction)
        journal = await self._journal(here(await self.bot.campaigns.get(id_), caller))
        visible = journal.visible(caller.user)
        if not 0 <= place < len(visible):
            raise Refused("That preview is out of date. Ask for the undo again.")
        planning = undo_plan.plan(journal, caller.user, journal.lines[visible[place]].label, ":".join(winner) or None)
        plan = await replies.patiently(interaction, planning)
        if plan.digest != digest:
            await self._preview(interaction, plan, changed=True)
        else:
            await self.bot.delivery.answer(interaction, await undo.accept(self.bot.campaigns, plan, caller.now))
