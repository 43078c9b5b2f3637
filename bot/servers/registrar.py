"""Registering the commands with Discord, and only when they have changed, since Discord rations this."""

import asyncio
import hashlib
import json
import logging
import sqlite3
from typing import Any
from weakref import WeakValueDictionary

import discord
from discord import app_commands

from bot.lookup import Lookup
from bot.presence import Presence
from bot.servers import definitions
from bot.servers.definitions import Definition
from bot.tasks import Tasks
from bot.ui.replies import UNREACHABLE
from rules.campaigns.service import Campaigns
from rules.storage.files import Unreadable

log = logging.getLogger(__name__)
FIRST_RETRY = 60  # seconds
LONGEST_RETRY = 3600


class Registrar:
    """What Discord was last given, and the ids that it gave back, are kept in the table `meta`."""

    def __init__(
        self,
        tree: app_commands.CommandTree[Any],
        campaigns: Campaigns,
        lookup: Lookup,
        presence: Presence,
        tasks: Tasks,
    ) -> None:
        self._tree = tree
        self._client: discord.Client = tree.client
        self._campaigns = campaigns
        self._lookup = lookup
        self._presence = presence
        self._tasks = tasks
        self._in_doubt = False  # any server may have commands that there is no record of
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._retries: dict[int, tuple[int, asyncio.TimerHandle]] = {}

    async def start(self, *, always: bool = False) -> None:
        """Register the shared commands, and recall the servers' own for the posts that mention them."""
        db = self._campaigns.db
        known = await self._recall(None)
        self._in_doubt = always or not known
        wanted = definitions.shared(self._tree)
        if always or known.get("digest") != _digest(wanted):
            known = {"digest": _digest(wanted), "ids": await self._put(None, wanted)}
            await self._campaigns.remember(self._key(None), json.dumps(known))
            log.info("Registered the slash commands with Discord")
        self._lookup.links = self._links(known["ids"])
        async with db.lock:
            rows = await db.rows("SELECT key, value FROM meta WHERE key LIKE ?", f"{self._key(None)}:%")
        for key, value in rows:
            self._lookup.server_links[int(key.rpartition(":")[2])] = self._links(json.loads(value)["ids"])

    def sweep(self) -> None:
        """Bring every server up to date, one at a time."""
        always = self._in_doubt
        self._in_doubt = False
        servers = list(self._presence.available())

        async def each_in_turn() -> None:
            for guild in servers:
                await self._update(guild, always=always)

        self._tasks.spawn(each_in_turn())

    def touch(self, guild: int, always: bool = False) -> None:
        """The server's games may have changed. Nobody waits for this."""
        self._tasks.spawn(self._update(guild, always=always))

    def stop(self) -> None:
        for _, timer in self._retries.values():
            timer.cancel()

    async def _update(self, guild: int, *, always: bool) -> None:
        async with self._locks.setdefault(guild, asyncio.Lock()):
            wait, timer = self._retries.pop(guild, (FIRST_RETRY, None))
            if timer:
                timer.cancel()
            try:
                # A request that failed may yet have landed.
                await self._register(guild, always=always or timer is not None)
            except (discord.Forbidden, discord.NotFound, Unreadable) as error:
                # Trying these again would not help, and Discord bans a bot that keeps on.
                log.warning("Could not register the commands of server %s: %s. Run adjutant doctor", guild, error)
            except (*UNREACHABLE, sqlite3.OperationalError) as error:
                log.warning("Will register the commands of server %s in %s s: %s", guild, wait, error)
                timer = asyncio.get_running_loop().call_later(wait, self.touch, guild)
                self._retries[guild] = (min(wait * 2, LONGEST_RETRY), timer)

    async def _register(self, guild: int, *, always: bool) -> None:
        server = self._client.get_guild(guild) if self._presence.is_in(guild) else None
        wanted = definitions.of_games(self._tree, await self._campaigns.games_in(guild)) if server else []
        known = await self._recall(guild)
        if not wanted:
            if server and (known or always):
                await self._put(guild, [])
            if known:
                await self._campaigns.forget(self._key(guild))
            self._lookup.server_links.pop(guild, None)
            return
        # A server that removes the bot loses its commands, perhaps while the bot is off.
        digest = _digest([wanted, str(server and server.me and server.me.joined_at)])
        if always or known.get("digest") != digest:
            ids = await self._put(guild, wanted)
            self._lookup.server_links[guild] = self._links(ids)
            await self._campaigns.remember(self._key(guild), json.dumps({"digest": digest, "ids": ids}))

    async def _put(self, guild: int | None, wanted: list[Definition]) -> dict[str, int]:
        """Replace the commands, and return each one's id."""
        http = self._client.http
        application = self._client.application_id
        assert application is not None
        payload: Any = wanted
        if guild is None:
            made = await http.bulk_upsert_global_commands(application, payload)
        else:
            made = await http.bulk_upsert_guild_commands(application, guild, payload)
        return {each["name"]: int(each["id"]) for each in made}

    def _links(self, ids: dict[str, int]) -> dict[str, str]:
        links = {}
        for root, id_ in ids.items():
            top = self._tree.get_command(root)
            for command in top.walk_commands() if isinstance(top, app_commands.Group) else [top]:
                if isinstance(command, app_commands.Command):
                    links[f"/{command.qualified_name}"] = f"</{command.qualified_name}:{id_}>"
        return links

    def _key(self, guild: int | None) -> str:
        key = f"commands:{self._client.application_id}"
        return key if guild is None else f"{key}:{guild}"

    async def _recall(self, guild: int | None) -> dict[str, Any]:
        async with self._campaigns.db.lock:
            known: dict[str, Any] = json.loads(await self._campaigns.db.recall(self._key(guild)) or "{}")
        return known


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
