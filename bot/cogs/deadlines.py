"""Deadlines, and each player's choice of reminders."""

import asyncio
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

import discord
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
from rules.core.engine import check_gm
from rules.core.model import Refused
from rules.core.ref import Choice
from rules.core.time.deadlines import ExtendDeadline, SetDeadline, ShowDeadline
from rules.core.time.when import Ambiguous, read_time, spelled
from rules.core.words.text import clean, shorten

_PERIODS = ("1 day", "3 days", "1 week", "2 weeks", "4 weeks")
_TIMES = ("tomorrow 7pm", "saturday 7pm", "in 1 week", "in 2 weeks")


async def _read(interaction: Interaction, typed: str, zone: str) -> datetime:
    month_first = interaction.locale is discord.Locale.american_english
    # In a thread, because dateparser takes a moment to import.
    return await asyncio.to_thread(read_time, clean(typed), discord.utils.utcnow(), zone, month_first=month_first)


async def _suggest_periods(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return inputs.narrow(_PERIODS, typed)


class Deadlines(commands.Cog):
    group = app_commands.Group(name="deadline", description="When the turn, cycle or round is due", guild_only=True)

    def __init__(self, campaigns: Campaigns, lookup: Lookup, moves: Moves) -> None:
        self._campaigns = campaigns
        self._lookup = lookup
        self._moves = moves

    @group.command(description=ShowDeadline.summary())
    async def show(self, interaction: Interaction) -> None:
        await self._moves.perform(interaction, ShowDeadline, {})

    @group.command(description=SetDeadline.summary())
    @app_commands.describe(
        when="Such as friday 7pm, in the campaign's time zone", every=options(SetDeadline)["every"].help
    )
    @app_commands.autocomplete(every=_suggest_periods)
    async def set(self, interaction: Interaction, when: Typed, every: Typed | None = None) -> None:
        campaign = await self._lookup.campaign_here(interaction)
        check_gm(campaign.state, campaign.key_of(interaction.user.id))
        due = await _read(interaction, when, campaign.state.settings.timezone)
        await self._moves.perform(interaction, SetDeadline, {"when": due, "every": every})

    @set.autocomplete("when")
    @inputs.suggesting
    async def _readings(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        """How the time was read, or why it could not be."""
        try:
            zone = (await self._lookup.campaign_here(interaction)).state.settings.timezone
            readings = [await _read(interaction, each, zone) for each in ([typed] if typed.strip() else _TIMES)]
        except Ambiguous as doubt:
            readings = doubt.readings
        except Refused as refusal:
            why = shorten(self._lookup.markup().plain(str(refusal)), 100)
            return [app_commands.Choice(name=why, value=typed[:100] or "?")]
        return inputs.narrow(
            (Choice(f"{at.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M}", spelled(at, zone)) for at in readings), ""
        )

    @group.command(description=ExtendDeadline.summary())
    @app_commands.describe(by=options(ExtendDeadline)["extra"].help)
    @app_commands.autocomplete(by=_suggest_periods)
    async def extend(self, interaction: Interaction, by: Typed) -> None:
        await self._moves.perform(interaction, ExtendDeadline, {"extra": by})

    @app_commands.command(description="Mute your reminders, get them by DM too, or mark yourself away")
    @app_commands.guild_only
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
