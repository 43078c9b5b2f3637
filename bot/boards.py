"""Keeping a campaign's pinned board, and its club night's scheduled event, in step with it."""

import asyncio
import logging

import discord

from bot.lookup import Lookup
from bot.servers import access
from bot.tasks import Tasks
from bot.ui import controls, messages
from bot.ui.replies import UNREACHABLE
from rules.campaigns import board
from rules.core.evenings.night import LASTS
from rules.core.evenings.plans import Night
from rules.core.state import digest_of
from rules.core.words.text import shorten
from rules.storage.campaign import EVENT, Campaign, Slot
from rules.storage.outbox import Outbox

log = logging.getLogger(__name__)


class Boards:
    def __init__(self, client: discord.Client, outbox: Outbox, lookup: Lookup, tasks: Tasks) -> None:
        self._client = client
        self._outbox = outbox
        self._lookup = lookup
        self._tasks = tasks
        self.pause: float = 60  # seconds after an edit, so that a run of moves does not draw the map for each
        self._resting: dict[int, tuple[Campaign, asyncio.TimerHandle]] = {}
        self._updating: set[int] = set()
        self._changed: set[int] = set()  # while resting or updating

    def touch(self, campaign: Campaign) -> None:
        """The campaign may have changed."""
        if campaign.id in self._resting or campaign.id in self._updating:
            self._changed.add(campaign.id)
        else:
            self._updating.add(campaign.id)
            self._tasks.spawn(self._update(campaign))

    async def catch_up(self) -> None:
        """Make every update that is waiting, as when the bot is about to stop."""
        for campaign, timer in list(self._resting.values()):
            timer.cancel()
            self._resting.pop(campaign.id, None)
            if campaign.id in self._changed:
                self._changed.discard(campaign.id)
                self._updating.add(campaign.id)
                await self._update(campaign)

    def stop(self) -> None:
        for _, timer in self._resting.values():
            timer.cancel()

    def _go_on(self, campaign: Campaign) -> None:
        self._resting.pop(campaign.id, None)
        if campaign.id in self._changed:
            self._changed.discard(campaign.id)
            self.touch(campaign)

    async def _update(self, campaign: Campaign) -> None:
        before = campaign.slots.get(board.SLOT)
        try:
            for step in (self._show_board, self._show_night):
                try:
                    await step(campaign)
                except UNREACHABLE as error:
                    log.info("The board or event of campaign %s waits for its next move: %s", campaign.id, error)
            await self._outbox.save()
        finally:
            self._updating.discard(campaign.id)
        if campaign.slots.get(board.SLOT) == before or not self.pause:
            self._go_on(campaign)
        else:
            timer = asyncio.get_running_loop().call_later(self.pause, self._go_on, campaign)
            self._resting[campaign.id] = (campaign, timer)

    async def _show_board(self, campaign: Campaign) -> None:
        slot = campaign.slots.get(board.SLOT)
        channel = self._client.get_partial_messageable(campaign.channel)
        if campaign.deleted:
            if slot:
                await channel.get_partial_message(slot.id).delete()
            return
        if slot is None and campaign.state.phase != "live":
            return
        card = board.card(campaign)
        message, *more = messages.of_card(card, self._lookup.markup(campaign))
        assert message.embed is not None
        # A secret move leaves this as it was, so not even the time of an edit gives one away.
        shown = digest_of(f"{message.embed.to_dict()} {card.picture}")
        if slot and slot.shown == shown:
            return
        if more:
            message.embed.set_footer(text="/standings has the rest.")
        message.picture = card.picture
        message.rows = [[controls.status_button()]]
        sent = await message.put(channel, slot.id if slot else None, attach=access.may_attach(self._client, channel.id))
        self._outbox.fill(campaign, board.SLOT, Slot(sent, shown))
        if (slot is None or slot.id != sent) and self._may(campaign).pin_messages:
            await channel.get_partial_message(sent).pin()

    async def _show_night(self, campaign: Campaign) -> None:
        guild = self._client.get_guild(campaign.guild)
        slot = campaign.slots.get(EVENT)
        night = None if campaign.deleted or campaign.state.phase == "ended" else campaign.state.night
        if guild is None or (night is None and slot is None) or not guild.me.guild_permissions.create_events:
            return
        if not self._is_open_to_all(campaign, guild):
            night = None
        shown = _summary(campaign, night) if night else ""
        if slot and slot.shown == shown:
            return
        now = discord.utils.utcnow()
        event = await _still_to_come(guild, slot.id) if slot else None
        if night is None or night.at <= now:
            if event:
                await event.delete()
            self._outbox.fill(campaign, EVENT, None)
            return
        keep = event.edit if event else guild.create_scheduled_event
        event = await keep(
            name=shorten(f"Club night: {campaign.state.name}", 100),
            description=f"Say whether you are coming in <#{campaign.channel}>.",
            start_time=night.at,
            end_time=night.at + LASTS,
            entity_type=discord.EntityType.external,
            privacy_level=discord.PrivacyLevel.guild_only,
            location=night.place or "The club",
        )
        self._outbox.fill(campaign, EVENT, Slot(event.id, shown))

    def _may(self, campaign: Campaign) -> discord.Permissions:
        return access.granted(self._client, campaign.channel) or discord.Permissions.none()

    def _is_open_to_all(self, campaign: Campaign, guild: discord.Guild) -> bool:
        """The whole server sees an event, and it may give a player's address."""
        channel = guild.get_channel_or_thread(campaign.channel)
        if channel is None or (isinstance(channel, discord.Thread) and channel.is_private()):
            return False
        return channel.permissions_for(guild.default_role).view_channel


def _summary(campaign: Campaign, night: Night) -> str:
    return digest_of(f"{campaign.state.name} {campaign.channel} {night.at} {night.place}")


async def _still_to_come(guild: discord.Guild, id_: int) -> discord.ScheduledEvent | None:
    try:
        event = await guild.fetch_scheduled_event(id_, with_counts=False)
    except discord.NotFound:
        return None
    return event if event.start_time > discord.utils.utcnow() else None
