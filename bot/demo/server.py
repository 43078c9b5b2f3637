"""The simulated Discord server, for the demo and the tests alike."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

import discord
import simcord
from simcord.results import to_discord_message

from bot.client import Adjutant, create_bot

# simcord polls for 50 ms after any command that never suspends.
simcord.Env._settle_internal.__kwdefaults__["idle"] = 0.0005  # type: ignore[index]

SetupError = simcord.SetupError
Result = simcord.InteractionResult
Member = simcord.MemberActor
User = simcord.UserHandle
Channel = simcord.ChannelHandle


def controls(message: discord.Message) -> Iterator[Any]:
    for row in message.components:
        yield from getattr(row, "children", ())


def _quiet_bot(database: Path, board_pause: float) -> Adjutant:
    """Nothing here outlives the session, and skipped weeks should pass at once."""
    bot = create_bot(database)
    bot.backups.days = 0
    bot.presence.beat = timedelta(days=1)
    bot.delivery.boards.pause = board_pause
    return bot


class Server:
    def __init__(self, env: simcord.Env, bot: Adjutant, database: Path) -> None:
        self.env = env
        self.bot = bot
        self.database = database
        self.guild = env.create_guild("Wargames club")
        self.channel = self.guild.create_text_channel("campaign")
        self.channels = {"campaign": self.channel}
        self.members: dict[str, Member] = {}
        self.users: dict[str, User] = {}  # those who have left too

    def member(self, name: str) -> Member:
        if name not in self.members:
            if name not in self.users:
                self.users[name] = self.env.create_user(name)
            self.members[name] = self.guild.add_member(self.users[name])
        return self.members[name]

    async def leave(self, name: str) -> None:
        self.guild.remove_member(self.members.pop(name))
        await self.env.settle(idle=0.0005)

    async def enter(self, name: str) -> None:
        """Make that the channel in which lines are played. A new name creates one."""
        if name not in self.channels:
            self.channels[name] = self.guild.create_text_channel(name)
            await self.env.settle(idle=0.0005)
        self.channel = self.channels[name]

    def history(self, name: str) -> list[discord.Message]:
        """The channel as that member sees it, private replies included."""
        return self.channel.history(viewer=self.member(name))

    def with_controls(self, name: str) -> Iterator[discord.Message]:
        """What that member could press, newest first. Each is built only if it is reached, as that is slow."""
        stored = self.env.backend.messages.get(self.channel.id, {})
        for id_ in sorted(stored, reverse=True):
            if stored[id_].components and stored[id_].visible_to(self.member(name).id):
                yield to_discord_message(self.env, stored[id_])

    async def keep_boards_current(self) -> None:
        self.bot.delivery.boards.pause = 0
        await self.bot.delivery.boards.catch_up()

    async def skip(self, seconds: float) -> None:
        await self.env.advance_time(seconds)

    async def restart(self, down_for: float = 0) -> None:
        """Stop the bot, let `down_for` seconds pass, and start a new one on the same database."""
        await self.stop()
        if down_for:
            await self.skip(down_for)
        await self.start()

    async def stop(self, *, cleanly: bool = True) -> None:
        await self.env.settle(idle=0.0005)
        if cleanly:
            self.bot.presence.leave(self.env.now())
        self.bot.scheduler.stop()
        self.bot.delivery.stop()
        self.bot.registrar.stop()
        await self.bot.campaigns.db.close()

    async def start(self, bot: Adjutant | None = None) -> None:
        self.bot = bot or _quiet_bot(self.database, self.bot.delivery.boards.pause)
        await self.env.restart_bot(self.bot)


@asynccontextmanager
async def simulate(database: Path) -> AsyncIterator[Server]:
    # simcord sits out a short timer in real time, so the board's pause is either a day or nothing.
    bot = _quiet_bot(database, board_pause=24 * 3600)
    server = None
    # Not simcord.run, which must be left in the task that entered it, as a test fixture is not.
    env = simcord.Env(bot, shard_count=1, settle_timeout=30)
    env.backend.bot_user.name = "Adjutant"
    try:
        await env.start()
        server = Server(env, bot, database)
        await env.settle(idle=0.0005)
        yield server
    finally:
        await env.shutdown()
        # simcord never closes the bot.
        await (server.bot if server else bot).campaigns.db.close()
    env.raise_errors()
