"""Time commands through discord.py on the simulated server, against a bare command that makes one SQLite commit.

    python benchmarks/commands.py [FOLDER]

FOLDER holds the databases; its disk sets the cost of a commit. Each figure is a median. "Answer" runs from the
interaction's arrival to its first response. "All" runs until the bot is idle again, later posts and edits included.
"""

import asyncio
import io
import sys
import tempfile
from collections import defaultdict
from collections.abc import Awaitable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import aiosqlite
import discord
import simcord
from discord.ext import commands
from simcord.http import router

from bot import pictures
from bot.demo.player import Player
from bot.demo.server import Server, controls, simulate
from bot.pictures import galaxy
from rules.campaigns.campaign import Caller
from rules.core.settings import Set

ROUNDS = 60
Times = dict[str, list[tuple[float, float]]]


class Stopwatch:
    """Reads the clock as the interaction reaches discord.py, and as the first response leaves it."""

    def __init__(self) -> None:
        self.times: Times = defaultdict(list)
        self._arrived = self._answered = 0.0
        dispatch = router.dispatch

        def timed(backend: Any, method: str, path: str, **rest: Any) -> Any:
            if path.endswith("/callback"):
                self._answered = perf_counter()
            return dispatch(backend, method, path, **rest)

        router.dispatch = timed

    def watch(self, env: simcord.Env) -> None:
        def arrived(event: str, payload: object) -> None:
            if event == "INTERACTION_CREATE":
                self._arrived = perf_counter()

        env.backend.subscribers.insert(0, arrived)

    async def time(self, name: str, doing: Awaitable[Any]) -> Any:
        result = await doing
        self.times[name].append((self._answered - self._arrived, perf_counter() - self._arrived))
        return result

    def median(self, name: str, which: int = 0) -> float:
        return 1000 * median(each[which] for each in self.times[name])


async def floor(folder: Path, watch: Stopwatch) -> None:
    bot = commands.Bot((), intents=discord.Intents(guilds=True))
    async with aiosqlite.connect(folder / "floor.db") as db:
        await db.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE IF NOT EXISTS log (name)"
        )

        @bot.tree.command(description="One commit")
        async def note(interaction: discord.Interaction, name: str) -> None:
            await db.execute("INSERT INTO log VALUES (?)", (name,))
            await db.commit()
            await interaction.response.send_message(f"Noted {name}")

        async def sync() -> None:
            await bot.tree.sync()

        bot.setup_hook = sync
        async with simcord.run(bot) as env:
            watch.watch(env)
            guild = env.create_guild("Club")
            channel, member = guild.create_text_channel("floor"), guild.add_member(env.create_user("player"))
            for _ in range(ROUNDS * 3):
                await watch.time("floor", member.slash(channel, "note", name="Naboo"))


async def turns(server: Server, watch: Stopwatch, suffix: str = "") -> None:
    """Drawn battles, so that the war goes on for as long as is needed."""
    channel = server.channel
    for _ in range(ROUNDS):
        state = (await server.bot.campaigns.find(channel.id)).state
        mover, other = (server.member(side) for side in sorted(state.seats, key=lambda side: side != state.attacker))
        await watch.time(f"autocomplete{suffix}", mover.autocomplete(channel, "attack system", "name", "a"))
        await watch.time(f"/attack system{suffix}", mover.slash(channel, "attack system", name="Ilum"))
        report = (await watch.time(f"/result{suffix}", mover.slash(channel, "result", winner="draw"))).response.message
        await watch.time(f"Confirm{suffix}", other.click(report, custom_id=next(controls(report)).custom_id))
        if not suffix:
            for name in ("status", "standings", "roster", "help"):
                await watch.time(f"/{name}", mover.slash(channel, name))


async def grow(server: Server, entries: int, campaigns: int) -> None:
    service, now = server.bot.campaigns, server.env.now()
    gm = server.member("gm").id
    for number in range(entries):
        caller = Caller(gm, "gm", server.guild.id, server.channel.id, now)
        played = await service.act(caller, Set, {"setting": "confirm_hours", "value": str(50 + number % 2)})
        for post in played.posts:
            service.outbox.forget(played.campaign, post)
    for number in range(campaigns):
        await service.create(Caller(gm, "gm", 1, number + 1, now), "civil-war", {"name": "Another"})


async def time_map(server: Server) -> str:
    campaign = await server.bot.campaigns.find(server.channel.id)
    picture = campaign.rules.map(campaign.state, None).picture
    image, ours, plain = galaxy.draw(picture.data), [], []
    for turn in range(15):
        moved = picture.model_copy(update={"data": picture.data.replace("to win", f"to win {turn}")})
        start = perf_counter()
        size = len(pictures.draw(moved))
        middle = perf_counter()
        image.save(io.BytesIO(), "PNG")
        ours.append(middle - start)
        plain.append(perf_counter() - middle)
    ratio = median(ours) / median(plain)
    return f"Map redrawn: {1000 * median(ours):.0f} ms, {ratio:.2f}x encoding it as a default PNG; {size // 1000} KB"


async def main(folder: Path) -> None:
    watch = Stopwatch()
    await floor(folder, watch)
    async with simulate(folder / "adjutant.db") as server:
        watch.watch(server.env)
        await Player(server).do("/campaign create ruleset:civil-war name:Timed")
        for side in ("Rebels", "Empire"):
            await Player(server, side).do(f"/campaign join name:{side}")
        await Player(server).do("/campaign start")
        await turns(server, watch)
        drawn = await time_map(server)
        await grow(server, 5000, 5000)
        await turns(server, watch, " (large)")
    await floor(folder, watch)
    print("| Interaction | Answer, ms | Against the floor | All, ms |\n|---|---|---|---|")
    for name in watch.times:
        answer = watch.median(name)
        print(f"| {name} | {answer:.2f} | {answer / watch.median('floor'):.1f}x | {watch.median(name, 1):.1f} |")
    print(f"\n(large): after 5,000 more entries and 5,000 more campaigns.\n{drawn}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=sys.argv[1] if len(sys.argv) > 1 else None) as temporary:
        asyncio.run(main(Path(temporary)))
