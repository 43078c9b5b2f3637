"""Answering prompts: their buttons and forms, and the commands that show them."""

from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from bot.cogs.actions import FOR_HELP
from bot.delivery import Delivery
from bot.lookup import Lookup
from bot.moves import Moves
from bot.servers.definitions import also_in_dms
from bot.servers.memberships import Memberships
from bot.ui import controls, drafts, inputs, messages, more, replies
from bot.ui.forms import Form
from bot.ui.replies import Interaction
from bot.ui.routing import route
from rules.campaigns import buttons, errands, status
from rules.campaigns.corrections import undo
from rules.campaigns.service import Campaigns
from rules.core.action import seat_names
from rules.core.battles.fighting import BattleRef, WinnerRef
from rules.core.battles.results import BATTLE, WINNER, Result, ScoresNeeded
from rules.core.model import Refused
from rules.core.notice import Card
from rules.core.undo.requests import UndoRequest
from rules.core.words.names import handle
from rules.storage.campaign import Campaign


class Prompts(commands.Cog):
    def __init__(
        self, campaigns: Campaigns, lookup: Lookup, delivery: Delivery, moves: Moves, memberships: Memberships
    ) -> None:
        self._campaigns = campaigns
        self._lookup = lookup
        self._delivery = delivery
        self._moves = moves
        self._memberships = memberships

    @app_commands.command(description="What you owe, with its buttons, and who everyone is waiting for")
    @also_in_dms
    async def status(self, interaction: Interaction) -> None:
        await self._status(interaction)

    @app_commands.command(description=Result.summary())
    @app_commands.rename(for_="for")
    @app_commands.describe(winner=WINNER.help, battle=BATTLE.help, for_=FOR_HELP)
    async def result(
        self, interaction: Interaction, winner: str | None = None, battle: str | None = None, for_: str | None = None
    ) -> None:
        if winner is None:
            campaign = await self._lookup.campaign_here(interaction)
            notice = status.results_owed(campaign, interaction.user.id, for_)
            pages = messages.of_notice(notice, campaign.id, self._lookup.markup(campaign), public=False)
            await replies.send(interaction, pages, private=True)
            return
        try:
            await self._moves.perform(interaction, Result, {"winner": winner, "battle": battle, "for": for_})
        except ScoresNeeded as needed:
            # One that has already taken too long can no longer open a form.
            if interaction.response.is_done():
                raise
            await self._ask_for_scores(interaction, needed)

    async def _ask_for_scores(self, interaction: Interaction, needed: ScoresNeeded) -> None:
        campaign = await self._lookup.campaign_here(interaction)
        stands_in = needed.seat and needed.seat != campaign.seat_of(interaction.user.id)
        for_seat = handle(needed.seat) if needed.seat and stands_in else None
        press = buttons.Press(campaign.id, needed.prompt.token, needed.form.key, for_seat)
        form = Form(needed.form, campaign.view(interaction.user.id), needed.seat)
        await interaction.response.send_modal(form.modal(controls.press_id("form", press), {}))

    @result.autocomplete("winner")
    @inputs.suggesting
    async def _winners(self, interaction: Interaction, typed: str) -> inputs.Suggestions:
        return await self._lookup.suggestions(interaction, typed, WinnerRef.suggest)

    @result.autocomplete("battle")
    @inputs.suggesting
    async def _battles(self, interaction: Interaction, typed: str) -> inputs.Suggestions:
        return await self._lookup.suggestions(interaction, typed, BattleRef.suggest)

    @result.autocomplete("for_")
    @inputs.suggesting
    async def _seats(self, interaction: Interaction, typed: str) -> inputs.Suggestions:
        return await self._lookup.suggestions(interaction, typed, seat_names)

    @route("status")
    async def _status(self, interaction: Interaction) -> None:
        if interaction.guild_id is None:
            await self._status_everywhere(interaction)
            return
        campaign = await self._lookup.campaign_here(interaction)
        notice = status.status(campaign, interaction.user.id)
        pages = more.after_status(notice, campaign, self._lookup.markup(campaign))
        await replies.send(interaction, pages, private=True)
        # The way to restart posts that were parked for want of a permission.
        self._delivery.wake(campaign)

    async def _status_everywhere(self, interaction: Interaction) -> None:
        campaigns = await self._memberships.asked(interaction)
        card = status.owed_everywhere(campaigns, interaction.user.id)
        await replies.send(interaction, messages.of_card(card, self._lookup.markup()), private=True)

    @route("more")
    async def _more(self, interaction: Interaction, id_: int) -> None:
        campaign = await self._lookup.campaign_pressed(interaction, id_)
        message = more.message(campaign, interaction.user.id, self._lookup.markup(campaign))
        await replies.send(interaction, [message], private=True)

    @route("look")
    async def _look(self, interaction: Interaction, id_: int, report: str) -> None:
        """Unlike the commands, these show nobody else."""
        campaign = await self._lookup.campaign_pressed(interaction, id_)
        rules = campaign.rules
        if report == "map":
            card = rules.reports.map(campaign.view(interaction.user.id), campaign.seat_of(interaction.user.id))
        else:
            card = rules.reports.standings(rules.view(campaign.state, None, False)).card
        await replies.send(interaction, messages.of_card(card, self._lookup.markup(campaign)), private=True)

    @route("errand")
    async def _errand(self, interaction: Interaction, id_: int, key: str) -> None:
        """A menu's entry, its form, or the button on that form's refusal."""
        key = inputs.chosen(interaction) or key
        user = interaction.user.id
        campaign = await self._lookup.campaign_pressed(interaction, id_)
        offered = (each for answers in errands.menus(campaign, user).values() for each in answers)
        answer = next((each for each in offered if each.key == key), None)
        if answer is None:
            raise buttons.Stale(campaign)
        form = Form(answer, campaign.view(user), campaign.seat_of(user))
        if answer.ask and not replies.is_form(interaction):
            draft = await drafts.kept(interaction)
            await interaction.response.send_modal(form.modal(controls.custom_id("errand", id_, key), draft))
            return
        filled = form.filled(interaction)
        values = {**answer.values, **{name: filled.get(name) for name in answer.ask}}
        await self._moves.perform(interaction, errands.command_of(answer), values)

    @route("answer")
    async def _press(self, interaction: Interaction, id_: int, prompt: str, key: str, for_seat: int | None) -> None:
        press = buttons.Press(id_, prompt, inputs.chosen(interaction) or key, for_seat)
        caller = inputs.caller(interaction)
        campaign = await self._lookup.campaign_pressed(interaction, id_)
        try:
            answer, for_ = buttons.resolve(campaign, caller.user, press)
        except buttons.ForWhom as question:
            await self._ask_for_whom(interaction, campaign, press, question)
            return
        if answer.action is UndoRequest.respond:
            agreeing = undo.answer(self._campaigns, campaign, caller, answer)
            await self._delivery.answer(interaction, await replies.patiently(interaction, agreeing))
        elif answer.ask:
            seat = for_ or campaign.seat_of(caller.user)
            form = Form(answer, campaign.view(caller.user), seat)
            await interaction.response.send_modal(form.modal(controls.press_id("form", press), {}))
        else:
            await self._delivery.answer(interaction, await self._campaigns.press(caller, press, {}))

    @route("form")
    async def _form(self, interaction: Interaction, id_: int, prompt: str, key: str, for_seat: int | None) -> None:
        """A form that has been sent, or the button on its refusal."""
        press = buttons.Press(id_, prompt, key, for_seat)
        caller = inputs.caller(interaction)
        campaign = await self._lookup.campaign_pressed(interaction, id_)
        answer, for_ = buttons.resolve(campaign, caller.user, press)
        if not answer.ask:
            raise Refused("That button has no form.")
        form = Form(answer, campaign.view(caller.user), for_ or campaign.seat_of(caller.user))
        if not replies.is_form(interaction):
            draft = await drafts.kept(interaction)
            await interaction.response.send_modal(form.modal(controls.press_id("form", press), draft))
            return
        values = await inputs.plain_values(interaction, form.filled(interaction))
        await self._delivery.answer(interaction, await self._campaigns.press(caller, press, values))

    async def _ask_for_whom(
        self, interaction: Interaction, campaign: Campaign, press: buttons.Press, question: buttons.ForWhom
    ) -> None:
        (message,) = messages.of_card(
            Card(title="Act for a player?", lines=[str(question)]), self._lookup.markup(campaign)
        )
        ids = {seat: controls.press_id("answer", replace(press, seat=handle(seat))) for seat in question.prompt.seats}
        offered = [controls.button(f"{question.answer.label} for {seat}", id_) for seat, id_ in ids.items()]
        message.rows = controls.in_rows(offered)[: controls.ROWS]
        await replies.send(interaction, [message], private=True)
