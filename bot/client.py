"""The services and cogs, put together. Tests, the demo and `adjutant run` all build the bot with `create_bot`."""

import logging
import sqlite3
from pathlib import Path

import discord
from discord import app_commands
from discord.ext import commands

from bot import permissions
from bot.absences import Absences
from bot.answering import Answering, Tree
from bot.cogs import actions, adjust, campaign, deadlines, dice, guide, history, lists, privacy, prompts, reports, undo
from bot.cogs.standalone import Standalones
from bot.cogs.stories import Stories
from bot.cogs.welcome import Welcome
from bot.delivery import Delivery
from bot.limits import Throttle
from bot.lookup import Lookup
from bot.moves import Moves
from bot.presence import Presence
from bot.repair import Repair
from bot.scheduler import Scheduler
from bot.servers.memberships import Memberships
from bot.servers.registrar import Registrar
from bot.tasks import Tasks
from bot.ui import replies
from bot.ui.routing import Router
from rules.campaigns import restoring
from rules.campaigns.outages import Outages
from rules.campaigns.service import Campaigns
from rules.core.words.text import count
from rules.storage.campaign import Campaign
from rules.storage.files import Unreadable, Unusable
from rules.storage.upkeep.backups import Backups

log = logging.getLogger(__name__)
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Adjutant(commands.AutoShardedBot):
    def __init__(self, database: Path) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            # None is privileged, so Discord gives the text only of DMs and of messages that mention the bot.
            intents=discord.Intents(guilds=True, guild_messages=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            tree_cls=Tree,
            # A command is for servers that have installed the bot, unless it says otherwise.
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
        )
        self.always_sync = False
        self.contact = ""  # how to reach the host
        self.campaigns = Campaigns(database)
        self.backups = Backups(database)
        self.throttle = Throttle()
        self.lookup = Lookup(self.campaigns)
        self.router = Router()
        self._tasks = Tasks()
        outages = Outages(self.campaigns)
        self.presence = Presence(self, outages, permissions.INVITE)
        self.registrar = Registrar(self.tree, self.campaigns, self.lookup, self.presence, self._tasks)
        self.campaigns.on_games_changed = self.registrar.touch
        self.delivery = Delivery(
            self.campaigns,
            self.lookup,
            outages,
            self._tasks,
            client=self,
            on_move=self._after_move,
            on_unblocked=lambda guild: self.scheduler.restart_clocks(guild),
        )
        absences = Absences(self, self.campaigns, self.delivery, self._tasks)
        self.scheduler: Scheduler = Scheduler(
            self.campaigns, outages, self.backups, self.presence, self.delivery, self._tasks, absences
        )
        repair = Repair(self.campaigns, self.lookup, self.delivery, self.scheduler)
        self.router.add(repair)
        self._answering = Answering(self.lookup, self.presence, self.scheduler, self.delivery, repair, self.throttle)
        assert isinstance(self.tree, Tree)
        self.tree.answering = self._answering

    def _after_move(self, moved: Campaign) -> None:
        """Its answer has been sent."""
        self.scheduler.watch(moved)
        self.campaigns.copies.make(moved)

    async def add_cogs(self) -> None:
        moves = Moves(self.campaigns, self.delivery)
        standalones = Standalones(self.lookup)
        memberships = Memberships(self.campaigns, self.presence, self)
        for cog in (
            campaign.Lifecycle(self.campaigns, self.lookup, self.delivery, self.scheduler, moves, self.presence),
            prompts.Prompts(self.campaigns, self.lookup, self.delivery, moves, memberships),
            reports.Reports(self.lookup, memberships),
            deadlines.Deadlines(self.campaigns, self.lookup, moves),
            history.History(self.campaigns, self.lookup),
            undo.Undo(self.campaigns, self.lookup, self.delivery),
            adjust.Adjustments(self.lookup, moves),
            dice.Dice(self.lookup, self.throttle, self),
            privacy.Privacy(self.campaigns, self.lookup, self.delivery, self.scheduler, self.backups, self.contact),
            guide.Guide(self.lookup, self.tree),
            Welcome(self.campaigns, self.lookup),
            Stories(self.campaigns, self.lookup, moves),
            standalones,
        ):
            await self.add_cog(cog)
            self.router.add(cog)
        actions.add_commands(self.tree, self.lookup, moves, standalones)
        list_menu = lists.use_as_my_list(self.lookup, moves)
        self.tree.add_command(list_menu)
        self._answering.wrap(list_menu)
        for command in self.tree.walk_commands():
            if isinstance(command, app_commands.Command):
                self._answering.wrap(command)

    async def setup_hook(self) -> None:
        await self.campaigns.db.open()
        try:
            await self.presence.load()
            await restoring.renew_secrets(self.campaigns, discord.utils.utcnow())
            await self.lookup.lost_cards.load()
        except (sqlite3.OperationalError, Unreadable) as error:
            raise Unusable(f"Cannot use the database {self.campaigns.db.path}: {error}") from None
        async with self.campaigns.db.lock:
            await self.campaigns.scrub(starting=True)
        await self.add_cogs()
        await self.registrar.start(always=self.always_sync)

    async def on_ready(self) -> None:
        self.registrar.sweep()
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
        await self.on_guild_available(guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.presence.joined(guild)
        if self.is_ready():
            self.registrar.touch(guild.id)
        await self.scheduler.servers_changed()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self.registrar.touch(guild.id)
        await self.scheduler.servers_changed()

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self.scheduler.servers_changed()

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands to look for. The dice cog has its own listener."""

    async def on_interaction(self, interaction: replies.Interaction) -> None:
        if interaction.type in _PRESSES:
            await self._answering.answer(interaction, self.router.handle)

    async def close(self) -> None:
        self.presence.leave(discord.utils.utcnow())
        self.scheduler.stop()
        self._tasks.spawn(self.delivery.boards.catch_up())
        # A post that is cut off here is sent after the restart.
        await self._tasks.finish(seconds=3)
        self.delivery.stop()
        self.registrar.stop()
        try:
            await super().close()
        finally:
            await self.campaigns.db.close()


def create_bot(database: Path) -> Adjutant:
    """The whole bot, unconnected."""
    return Adjutant(Path(database))
