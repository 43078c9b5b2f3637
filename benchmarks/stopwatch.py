"""Timing interactions on the simulated server, and the floor that they are compared with."""

from collections.abc import Awaitable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import aiosqlite
import discord
import simcord
from discord import app_commands
from discord.ext import commands
from simcord.http import router

from bot import live

DEFERRED = 5


@dataclass(frozen=True)
class Lap:
    ms: float  # from the interaction's arrival at discord.py until its answer leaves
    trips: int  # requests to Discord, up to and including that answer
    first: float  # until its first response, which may only acknowledge it


class Stopwatch:
    def __init__(self) -> None:
        # As `adjutant run` does. Otherwise the slowest laps would be those that met a full collection.
        live.keep_moves_quick()
        self._arrived, self._trips, self._lap = 0.0, 0, None
        self._first = 0.0
        dispatch = router.dispatch

        def timed(backend: Any, method: str, path: str, **rest: Any) -> Any:
            now = perf_counter()
            self._trips += 1
            if self._trips == 1:
                self._first = 1000 * (now - self._arrived)
            answers = path.endswith("/callback") and (rest.get("json") or {}).get("type") != DEFERRED
            if self._lap is None and (answers or path.startswith("/webhooks")):
                self._lap = Lap(1000 * (now - self._arrived), self._trips, self._first)
            return dispatch(backend, method, path, **rest)

        router.dispatch = timed

    def watch(self, env: simcord.Env) -> None:
        def arrived(event: str, payload: object) -> None:
            if event == "INTERACTION_CREATE":
                self._arrived, self._trips, self._lap = perf_counter(), 0, None

        env.backend.subscribers.insert(0, arrived)

    async def time(self, doing: Awaitable[Any]) -> tuple[Any, Lap | None]:
        """What was done, and its lap if it was an interaction."""
        self._arrived, self._lap = 0.0, None
        result = await doing
        return result, self._lap if self._arrived else None


async def bare_command(db: aiosqlite.Connection) -> app_commands.Command:
    await db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE IF NOT EXISTS log (name)")

    @app_commands.command(description="One commit")
    async def note(interaction: discord.Interaction, name: str) -> None:
        await db.execute("INSERT INTO log VALUES (?)", (name,))
        await db.commit()
        await interaction.response.send_message(f"Noted {name}")

    return note


async def floor(folder: Path, watch: Stopwatch, times: int = 200) -> float:
    """The median, in ms, of a bare discord.py command that makes one SQLite commit, run back to back."""
    bot = commands.Bot((), intents=discord.Intents(guilds=True))
    async with aiosqlite.connect(folder / "floor.db") as db:
        bot.tree.add_command(await bare_command(db))

        async def sync() -> None:
            await bot.tree.sync()

        bot.setup_hook = sync
        async with simcord.run(bot) as env:
            watch.watch(env)
            guild = env.create_guild("Club")
            channel, member = guild.create_text_channel("floor"), guild.add_member(env.create_user("player"))
            laps = [(await watch.time(member.slash(channel, "note", name="Naboo")))[1] for _ in range(times)]
    return median(lap.ms for lap in laps)
