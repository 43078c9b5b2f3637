"""When the bot could be reached, and from which servers."""

import asyncio
from collections.abc import Collection
from datetime import UTC, datetime, timedelta

import discord

from rules.campaigns.outages import BRIEF, Outages

_NEVER = datetime.fromtimestamp(0, UTC)
_REPLAY = timedelta(seconds=1)


class NotInvited(Exception):
    """Its text is the invite link, which a refusal would escape."""


class Presence:
    """A stopped process, a sleeping computer and a lost gateway all show as a gap since the last sign of life."""

    def __init__(self, client: discord.AutoShardedClient, outages: Outages, permissions: discord.Permissions) -> None:
        self._client = client
        self._outages = outages
        self._permissions = permissions
        # The longest time between two signs. `adjutant run` shortens it; a simulated week would crawl at that pace.
        self.beat = timedelta(hours=1)
        self._seen = _NEVER
        self._expected = _NEVER  # the time of the next sign
        self._resumed = _NEVER
        self._interrupted = True
        self._lock = asyncio.Lock()
        self._down: dict[int, list[discord.Guild]] = {}  # by shard: the servers that it had
        self._left: dict[int, discord.Guild] = {}

    async def load(self) -> None:
        now = discord.utils.utcnow()
        await self._outages.load()
        self._seen, self._expected = await self._outages.last_seen() or (now, now)
        # If that came from the journal, the next entry must not hide it.
        self.note()

    @property
    def connected(self) -> bool:
        return self._client.is_ready() and not self._down

    def replaying(self, guild: int | None) -> bool:
        """Whether an interaction may be one that the gateway held back while it was away."""
        return self._shard(guild) in self._down or discord.utils.utcnow() - self._resumed < _REPLAY

    async def heard_from(self, guild: int | None) -> None:
        # While another shard is away, its servers' outage goes on.
        if self._down.keys() <= {self._shard(guild)}:
            await self.catch_up()

    async def catch_up(self) -> None:
        """The bot is within reach now. If it has not been, stop the clocks as from when it last was."""
        async with self._lock:
            now = discord.utils.utcnow()
            missed = now - self._expected >= BRIEF
            if missed or self._interrupted:
                await self._outages.stop_all(self._seen, now, brief=not missed)
            self._seen = now
            self._expected = now + self.beat
            if missed or self._interrupted:
                self.note()
            self._interrupted = False

    def note(self) -> None:
        """For the next process, should this one be killed."""
        self._outages.note_seen(self._seen, self._expected)

    def leave(self, now: datetime) -> None:
        # A computer that has just woken finds its connection dead, but has been away since it fell asleep.
        if not self._interrupted and now - self._expected < BRIEF:
            self._seen = now
            self._expected = now
            self.note()
        self._interrupted = True

    def disconnected(self, shard: int) -> None:
        self.leave(discord.utils.utcnow())
        self._down[shard] = [guild for guild in self._client.guilds if guild.shard_id == shard]

    def resumed(self, shard: int) -> None:
        self._down.pop(shard, None)
        self._resumed = discord.utils.utcnow()

    def identified(self, shard: int) -> None:
        """discord.py makes a new object for each server of a new session, and keeps the old one for any other."""
        for guild in self._down.pop(shard, ()):
            if self._client.get_guild(guild.id) is guild:
                self._left[guild.id] = guild

    def joined(self, guild: discord.Guild) -> None:
        self._left.pop(guild.id, None)

    def is_in(self, guild: int) -> bool:
        """Whether the server has the bot's user. It can have the commands without."""
        found = self._client.get_guild(guild)
        return found is not None and found is not self._left.get(guild)

    def check_invited(self, guild: int) -> None:
        """Only the bot's user can post when nobody has asked, so a campaign needs it in the server."""
        if not self.is_in(guild):
            raise NotInvited(self.invite_link())

    def invite_link(self) -> str:
        assert self._client.application_id is not None
        return discord.utils.oauth_url(self._client.application_id, permissions=self._permissions)

    def servers(self) -> Collection[int]:
        return {guild.id for guild in self._client.guilds if self.is_in(guild.id)}

    def available(self) -> Collection[int]:
        return {guild.id for guild in self._client.guilds if self.is_in(guild.id) and not guild.unavailable}

    def _shard(self, guild: int | None) -> int:
        return ((guild or 0) >> 22) % (self._client.shard_count or 1)
