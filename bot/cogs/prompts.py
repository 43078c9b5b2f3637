"""Answering prompts: their buttons and forms, and the commands that show them."""

from dataclasses import replace
from typing import TYPE_CHECKING

from discord import app_commands
from discord.ext import commands

from bot.cogs.actions import FOR_HELP, autocomplete, perform
from bot.ui import controls, forms, inputs, messages, replies
from bot.ui.replies import Interaction, answering
from rules.campaigns import buttons, status
from rules.campaigns.corrections import undo
from rules.core.action import seat_names
from rules.core.battles.fighting import BattleRef, WinnerRef
from rules.core.battles.results import BATTLE, WINNER, Result
from rules.core.model import Refused
from rules.core.notice import Card, Notice
from rules.core.undo.requests import UndoRequest
from rules.core.words.names import handle
from rules.storage.campaign import Campaign

if TYPE_CHECKING:
    from bot.client import Adjutant


class Prompts(commands.Cog):
    def __init__(self, bot: "Adjutant") -> None:
        self.bot = bot
        bot.handlers |= {"answer": self._press, "form": self._submit, "status": self._status}

    @app_commands.command(description="What you owe, with its buttons, and who everyone is waiting for")
    @app_commands.guild_only
    @answering
    async def status(self, interaction: Interaction) -> None:
        await self._status(interaction)

    @app_commands.command(description=Result.summary())
    @app_commands.guild_only
    @app_commands.rename(for_="for")
    @app_commands.describe(winner=WINNER.help, battle=BATTLE.help, for_=FOR_HELP)
    @app_commands.autocomplete(
        winner=autocomplete(WinnerRef.suggest), battle=autocomplete(BattleRef.suggest), for_=autocomplete(seat_names)
    )
    @answering
    async def result(
        self, interaction: Interaction, winner: str | None = None, battle: str | None = None, for_: str | None = None
    ) -> None:
        if winner is not None:
            await perform(interaction, Result, {"winner": winner, "battle": battle, "for": for_})
            return
        campaign = await self.bot.campaign_here(interaction)
        await self._show(interaction, campaign, status.results_owed(campaign, interaction.user.id, for_))

    async def _status(self, interaction: Interaction) -> None:
        campaign = await self.bot.campaign_here(interaction)
        await self._show(interaction, campaign, status.status(campaign, interaction.user.id))
        # The way to restart posts that were parked for want of a permission.
        self.bot.delivery.wake(campaign)

    async def _show(self, interaction: Interaction, campaign: Campaign, notice: Notice) -> None:
        pages = messages.of_notice(notice, campaign.id, self.bot.markup(campaign), public=False)
        await replies.send(interaction, pages, private=True)

    async def _press(self, interaction: Interaction, id_: int, prompt: str, key: str, for_seat: int | None) -> None:
        press = buttons.Press(id_, prompt, inputs.chosen(interaction) or key, for_seat)
        caller = inputs.caller(interaction)
        campaign = await self.bot.campaign_pressed(interaction, id_)
        try:
            answer, for_ = buttons.resolve(campaign, caller.user, press)
        except buttons.ForWhom as question:
            await self._ask_for_whom(interaction, campaign, press, question)
            return
        if answer.action is UndoRequest.respond:
            agreeing = undo.answer(self.bot.campaigns, campaign, caller, answer)
            await self.bot.delivery.answer(interaction, await replies.patiently(interaction, agreeing))
        elif answer.ask:
            seat = for_ or campaign.seat_of(caller.user)
            form = forms.form(answer, controls.press_id("form", press), campaign.view(caller.user), seat)
            await interaction.response.send_modal(form)
        else:
            await self.bot.delivery.answer(interaction, await self.bot.campaigns.press(caller, press, {}))

    async def _submit(self, interaction: Interaction, id_: int, prompt: str, key: str, for_seat: int | None) -> None:
        press = buttons.Press(id_, prompt, key, for_seat)
        caller = inputs.caller(interaction)
        campaign = await self.bot.campaign_pressed(interaction, id_)
        answer, _ = buttons.resolve(campaign, caller.user, press)
        if not answer.ask:
            raise Refused("That button has no form.")
        values = await inputs.plain_values(interaction, forms.filled(interaction, answer))
        await self.bot.delivery.answer(interaction, await self.bot.campaigns.press(caller, press, values))

    async def _ask_for_whom(
        self, interaction: Interaction, campaign: Campaign, press: buttons.Press, question: buttons.ForWhom
    ) -> None:
        (message,) = messages.of_card(Card(title="Act for a player?", lines=[str(question)]), self.bot.markup(campaign))
        ids = {seat: controls.press_id("answer", replace(press, seat=handle(seat))) for seat in question.prompt.seats}
        offered = [controls.button(f"{question.answer.label} for {seat}", id_) for seat, id_ in ids.items()]
        message.rows = controls.in_rows(offered)[: controls.ROWS]
        await replies.send(interaction, [message], private=True)
