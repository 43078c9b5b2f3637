"""The bot itself. Tests, the demo and `adjutant run` all build it with `create_bot`."""

import asyncio
import gc
import hashlib
import inspect
import json
import logging
import re
import sqlite3
from collections.abc import Callable, Coroutine
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import discord
from discord.ext import commands

from bot import cogs
from bot.delivery import Delivery
from bot.limits import Throttle
from bot.scheduler import Scheduler
from bot.ui import inputs, replies
from bot.ui.markup import Markup
from rules.campaigns import privacy
from rules.campaigns.service import NO_CAMPAIGN, Campaigns, here
from rules.core.model import Refused
from rules.core.words.text import count
from rules.storage.campaign import Campaign
from rules.storage.store import Unreadable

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
        self.delivery = Delivery(self)
        self.scheduler = Scheduler(self)
        # By the first part of a button's or form's id. Each takes the interaction, then the other parts.
        self.handlers: dict[str, Handler] = {}
        self.always_sync = False
        self.throttle = Throttle()
        self.links: dict[str, str] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def setup_hook(self) -> None:
        await self.campaigns.db.open()
        await cogs.add_all(self)
        await self._sync_commands()
        _calm_collector()

    async def on_ready(self) -> None:
        await self.delivery.resume()
        await self.start_clock()
        log.info("Ready, in %s", count(len(self.guilds), "server"))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.start_clock()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.start_clock()

    async def start_clock(self) -> None:
        """Note which servers the bot is in before anything is purged. One that is only down stays in the list."""
        if self.is_ready():
            await privacy.note_servers(self.campaigns, [guild.id for guild in self.guilds], discord.utils.utcnow())
            await self.scheduler.run()

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands to look for. The dice cog has its own listener."""

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        # The command tree has the other interactions already, and a listener would cost each of them a task.
        if event != "interaction" or args[0].type in _PRESSES:
            super().dispatch(event, *args, **kwargs)

    async def on_interaction(self, interaction: replies.Interaction) -> None:
        await self._route(interaction)
        await self.delivery.warn_gm(interaction)

    async def on_app_command_completion(self, interaction: replies.Interaction, command: object) -> None:
        await self.delivery.warn_gm(interaction)

    async def close(self) -> None:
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
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    async def campaign_here(self, interaction: replies.Interaction) -> Campaign:
        if (campaign := await self.campaigns.find(inputs.home_channel(interaction))) is None:
            raise Refused(NO_CAMPAIGN)
        return campaign

    async def campaign_pressed(self, interaction: replies.Interaction, id_: int) -> Campaign:
        """The campaign that a button names."""
        return here(await self.campaigns.get(id_), inputs.caller(interaction))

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
        await handler(interaction, *_arguments(handler, parts))

    async def _sync_commands(self) -> None:
        """Only when they have changed, since Discord rations this."""
        definitions = json.dumps([command.to_dict(self.tree) for command in self.tree.get_commands()], sort_keys=True)
        digest, key = hashlib.sha256(definitions.encode()).hexdigest(), f"commands:{self.application_id}"
        known = json.loads(await self.campaigns.recall(key) or "{}")
        if self.always_sync or known.get("digest") != digest:
            known = {"digest": digest, "ids": {command.name: command.id for command in await self.tree.sync()}}
            await self.campaigns.remember(key, json.dumps(known))
            log.info("Registered the slash commands with Discord")
        for command in self.tree.walk_commands():
            name = command.qualified_name
            if isinstance(command, discord.app_commands.Command) and (id_ := known["ids"].get(name.split()[0])):
                self.links[f"/{name}"] = f"</{name}:{id_}>"


@cache
def _calm_collector() -> None:
    """Once for each process."""
    # What start-up loads lives for ever, and a full collection that walks it stalls the loop.
    gc.freeze()
    # Each move makes a state's worth of objects and frees as many, which at the default sets off a collection.
    gc.set_threshold(10_000)


def _arguments(handler: Handler, parts: list[str]) -> list[object]:
    """The parts of an id as the handler's annotations want them. An id that does not fit is not one of ours."""
    wanted = _parameters(handler)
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


@lru_cache(maxsize=64)
def _parameters(handler: Handler) -> list[inspect.Parameter]:
    return list(inspect.signature(handler).parameters.values())[1:]


def create_bot(database: Path) -> Adjutant:
    """The whole bot, unconnected."""
    return Adjutant(Path(database))
