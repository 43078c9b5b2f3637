"""The bot itself. Tests, the demo and `adjutant run` all build it with `create_bot`."""

import asyncio
import contextvars
import hashlib
import inspect
import json
import logging
import re
import sqlite3
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

import discord
from discord.ext import commands

from bot import cogs
from bot.delivery import Delivery
from bot.expiry import DiscordClock
from bot.limits import Throttle
from bot.presence import Presence
from bot.repair import Repair
from bot.scheduler import Scheduler
from bot.ui import inputs, messages, replies
from bot.ui.markup import Markup
from rules.campaigns import buttons, restoring, status
from rules.campaigns.callers import check_in_time
from rules.campaigns.outages import Outages
from rules.campaigns.service import NO_CAMPAIGN, Campaigns, here
from rules.core.model import Refused
from rules.core.words.text import count
from rules.storage.backups import Backups
from rules.storage.campaign import Campaign
from rules.storage.files import Unreadable, Unusable

log = logging.getLogger(__name__)
PERMISSIONS = discord.Permissions(view_channel=True, send_messages=True, embed_links=True, attach_files=True)
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)
Handler = Callable[..., Coroutine[Any, Any, None]]


class Adjutant(commands.AutoShardedBot):
    def __init__(self, database: Path) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            # None is privileged, so Discord gives the text only of DMs and of messages that mention the bot.
            intents=discord.Intents(guilds=True, guild_messages=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.campaigns = Campaigns(database)
        self.backups = Backups(database)
        self.outages = Outages(self.campaigns)
        self.presence = Presence(self, self.outages)
        self.lost_cards = restoring.LostCards(self.campaigns)
        self.discord_clock = DiscordClock()
        self.delivery = Delivery(self)
        self.scheduler = Scheduler(self)
        # By the first part of a button's or form's id. Each takes the interaction, then the other parts.
        self.handlers: dict[str, Handler] = {}
        self.repair = Repair(self)
        self.always_sync = False
        self.throttle = Throttle()
        self.links: dict[str, str] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def setup_hook(self) -> None:
        await self.campaigns.db.open()
        try:
            await self.presence.load()
            await restoring.renew_secrets(self.campaigns, discord.utils.utcnow())
            await self.lost_cards.load()
        except (sqlite3.OperationalError, Unreadable) as error:
            raise Unusable(f"Cannot use the database {self.campaigns.db.path}: {error}") from None
        async with self.campaigns.db.lock:
            await self.campaigns.scrub(starting=True)
        await cogs.add_all(self)
        await self._sync_commands()

    async def on_ready(self) -> None:
        await self.scheduler.servers_changed()
        log.info("Ready, in %s", count(len(self.presence.servers()), "server"))

    async def on_shard_disconnect(self, shard: int) -> None:
        self.presence.disconnected(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self.presence.resumed(shard)
        await self.scheduler.run()

    async def on_shard_ready(self, shard: int) -> None:
        self.presence.identified(shard)
        await self.scheduler.servers_changed()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self.presence.joined(guild)
        await self.scheduler.servers_changed()

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.presence.joined(guild)
        await self.scheduler.servers_changed()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.scheduler.servers_changed()

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self.scheduler.servers_changed()

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands to look for. The dice cog has its own listener."""

    async def on_interaction(self, interaction: replies.Interaction) -> None:
        if interaction.type in _PRESSES:
            await self._route(interaction)
            await self.delivery.warn_gm(interaction)

    async def on_app_command_completion(self, interaction: replies.Interaction, command: object) -> None:
        await self.delivery.warn_gm(interaction)

    async def close(self) -> None:
        self.presence.leave(discord.utils.utcnow())
        self.scheduler.stop()
        if self._tasks:
            # A post that is cut off here is sent after the restart.
            _, unfinished = await asyncio.wait(self._tasks, timeout=3)
            for task in unfinished:
                task.cancel()
        self.delivery.stop()
        try:
            await super().close()
        finally:
            await self.campaigns.db.close()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        context = contextvars.copy_context()
        # It outlives the interaction that may have set it off.
        context.run(check_in_time.set, None)
        task = asyncio.create_task(work, context=context)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    async def campaign_here(self, interaction: replies.Interaction) -> Campaign:
        if (campaign := await self.campaigns.find(inputs.home_channel(interaction))) is None:
            raise Refused(NO_CAMPAIGN)
        return campaign

    async def campaign_pressed(self, interaction: replies.Interaction, id_: int) -> Campaign:
        """The campaign that a button names."""
        await self.check_card(interaction)
        return here(await self.campaigns.get(id_), inputs.caller(interaction))

    async def check_card(self, interaction: replies.Interaction) -> None:
        """After a restore, a card that the backup does not know of may name things whose ids are in use again."""
        message = interaction.message
        if message is not None and self.lost_cards.predates_restore(message.id):
            campaign = await self.campaign_here(interaction)
            if not any(post.message == message.id for post in campaign.posts):
                raise buttons.Stale(campaign)

    def check_member_here(self, interaction: replies.Interaction) -> None:
        """A server can have the commands without the bot's user, which alone can post when nobody has asked."""
        if not self.presence.is_in(inputs.caller(interaction).guild):
            assert self.application_id is not None
            raise replies.NotInvited(discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS))

    async def greet(self, interaction: replies.Interaction) -> None:
        """Before every command and press, so that none meets a timer that ran on through an outage."""
        self.lost_cards.note(interaction.id)
        await self.presence.heard_from(interaction.guild_id)
        await self.scheduler.restart_clocks(interaction.guild_id)

    def markup(self, campaign: Campaign | None = None) -> Markup:
        return Markup(campaign.members if campaign else {}, self.links)

    async def markup_here(self, interaction: replies.Interaction) -> Markup:
        try:
            return self.markup(await self.campaign_here(interaction))
        except (Refused, Unreadable, sqlite3.Error):
            return self.markup()

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed", exc_info=error)

    @replies.answering
    async def _route(self, interaction: replies.Interaction) -> None:
        data: Any = interaction.data
        name, *parts = data["custom_id"].split(":")
        if name not in self.handlers:
            raise Refused(replies.STRANGE)
        handler = self.handlers[name]
        try:
            await handler(interaction, *_arguments(handler, parts))
        except buttons.Stale as stale:
            notice = status.status(stale.campaign, interaction.user.id)
            notice.card.lines.insert(0, str(stale))
            pages = messages.of_notice(notice, stale.campaign.id, self.markup(stale.campaign), public=False)
            await replies.send(interaction, pages, private=True)

    async def _sync_commands(self) -> None:
        """Only when they have changed, since Discord rations this."""
        definitions = json.dumps([command.to_dict(self.tree) for command in self.tree.get_commands()], sort_keys=True)
        digest, key = hashlib.sha256(definitions.encode()).hexdigest(), f"commands:{self.application_id}"
        known = json.loads(await self.campaigns.db.recall(key) or "{}")
        if self.always_sync or known.get("digest") != digest:
            known = {"digest": digest, "ids": {command.name: command.id for command in await self.tree.sync()}}
            await self.campaigns.remember(key, json.dumps(known))
            log.info("Registered the slash commands with Discord")
        for command in self.tree.walk_commands():
            name = command.qualified_name
            if isinstance(command, discord.app_commands.Command) and (id_ := known["ids"].get(name.split()[0])):
                self.links[f"/{name}"] = f"</{name}:{id_}>"


def _arguments(handler: Handler, parts: list[str]) -> list[object]:
    """The parts of an id as the handler's annotations want them. An id that does not fit is not one of ours."""
    wanted = list(inspect.signature(handler).parameters.values())[1:]
    rest = wanted and wanted[-1].kind is inspect.Parameter.VAR_POSITIONAL
    if len(parts) < len(wanted) - bool(rest) or (len(parts) > len(wanted) and not rest):
        raise Refused(replies.STRANGE)
    arguments: list[object] = list(parts)
    for index, (part, parameter) in enumerate(zip(parts, wanted, strict=False)):
        if parameter.annotation in (int, int | None):
            if not re.fullmatch("-?[0-9]{1,18}", part) and (part or parameter.annotation is int):
                raise Refused(replies.STRANGE)
            arguments[index] = int(part) if part else None
    return arguments


def create_bot(database: Path) -> Adjutant:
    """The whole bot, unconnected."""
    return Adjutant(Path(database))
