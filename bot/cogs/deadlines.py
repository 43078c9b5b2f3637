"""Deadlines, and each player's choice of reminders."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.lookup import Lookup
from bot.moves import Moves
from bot.ui import controls, inputs, messages, replies
from bot.ui.inputs import Typed
from bot.ui.replies import Interaction
from bot.ui.routing import route
from rules.campaigns import reminders
from rules.campaigns.service import Campaigns
from rules.core.action import options
from rules.core.time.deadlines import ExtendDeadline
from rules.core.time.periods import usual_periods
from rules.core.words.text import clean


async def _suggest_periods(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return inputs.narrow(usual_periods(None, None, {}), typed)


class Deadlines(commands.Cog):
    group = app_commands.Group(name="deadline", description="When the turn, cycle or round is due")

    def __init__(self, campaigns: Campaigns, lookup: Lookup, moves: Moves) -> None:
        self._campaigns = campaigns
        self._lookup = lookup
        self._moves = moves

    @group.command(description=ExtendDeadline.summary())
    @app_commands.describe(by=options(ExtendDeadline)["extra"].help)
    @app_commands.autocomplete(by=_suggest_periods)
    async def extend(self, interaction: Interaction, by: Typed) -> None:
        await self._moves.perform(interaction, ExtendDeadline, {"extra": by})

    @app_commands.command(description="Mute your reminders, get them by DM too, or mark yourself away")
    @app_commands.describe(
        mode="on pings you here; dm sends a copy too; mute does neither",
        away="How long you are away, such as 2 weeks; or back",
    )
    @app_commands.autocomplete(away=_suggest_periods)
    async def reminders(
        self, interaction: Interaction, mode: Literal["on", "dm", "mute"] | None = None, away: Typed | None = None
    ) -> None:
        await self._choose(interaction, mode or "", away or "")

    @route("reminders")
    async def _choose(self, interaction: Interaction, mode: str, away: str) -> None:
        campaign = await self._lookup.campaign_here(interaction)
        caller = inputs.caller(interaction)
        member = await self._campaigns.prefer(campaign, caller, mode, clean(away))
        (message,) = messages.of_card(reminders.card(campaign, member, caller.now), self._lookup.markup(campaign))
        offers = [("Ping me", "on", ""), ("Ping and DM me", "dm", ""), ("Mute", "mute", "")]
        offers = [offer for offer in offers if offer[1] != member.reminders]
        if reminders.is_away(member, caller.now):
            offers.append(("I'm back", "", "back"))
        else:
            offers.append(("Away for a week", "", "1 week"))
        message.rows = [[controls.button(label, controls.custom_id("reminders", *parts)) for label, *parts in offers]]
        await replies.send(interaction, [message], private=True, replace=replies.on_private_message(interaction))
