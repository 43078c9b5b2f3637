"""Each game in the real process on the loopback stand-in, against a bare discord.py bot with one commit a command.

    python -m benchmarks.wire [GAME ...] [--all]

A game's tour is played on the simulated server at club size. Its longest stretch with no upload and no skipped time is
then sent to a fresh `adjutant run`, which starts from the database as it was before that stretch. The bare bot is timed
after each interaction, with a command from the same member in the same channel. Linux only: memory is read from /proc.
"""

import argparse
import asyncio
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from typing import NamedTuple

from benchmarks.club import Club
from benchmarks.games import play_tour
from benchmarks.loopback import DEFERRED, catch_up, megabytes, quiet, start
from benchmarks.stopwatch import Stopwatch
from bot.demo.server import simulate
from rules.games.registry import RULESETS
from tests.harness.wire import stand_in

BARE = """
import os, aiosqlite, discord, yarl
from discord.ext import commands

discord.http.Route.BASE = os.environ["ADJUTANT_API_URL"]
bot = commands.AutoShardedBot((), intents=discord.Intents(guilds=True))

async def setup():
    bot.db = await aiosqlite.connect(os.environ["ADJUTANT_DATABASE"])
    await bot.db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE log (name)")
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL((await bot.http.get_bot_gateway())[1])

@bot.tree.command(description="One commit")
async def note(interaction: discord.Interaction, name: str):
    await bot.db.execute("INSERT INTO log VALUES (?)", (name,))
    await bot.db.commit()
    await interaction.response.send_message(f"Noted {name}")

@bot.event
async def on_ready():
    print("Ready, in", flush=True)

bot.setup_hook = setup
bot.run(os.environ["DISCORD_TOKEN"], log_handler=None)
"""
MOST_STEPS = 120


class Step(NamedTuple):
    interaction: dict
    move: str  # the kind of the entry that it saved, if any


class Recorder(Club):
    """Keeps each stretch of interactions that can be sent again, with a copy of the database from before it."""

    def __init__(self, server, watch, folder):
        super().__init__(server, watch, folder)
        self.stretches = {}
        self._stretch = None
        self._seen = None
        server.env.backend.subscribers.append(self._note)

    def _note(self, event, payload):
        if event == "INTERACTION_CREATE":
            self._seen = payload

    async def do(self, who, line):
        if self._stretch is None:
            copy = self._folder / f"{self.server.database.stem}-{len(self.stretches)}.db"
            with closing(sqlite3.connect(copy)) as target, closing(sqlite3.connect(self.server.database)) as source:
                source.backup(target)
            self._stretch = self.stretches[copy] = []
        before = self.campaign and self.campaign.position
        self._seen = None
        with self.untimed():
            result = await super().do(who, line)
        # A new campaign has a new dice secret.
        if self._seen is None or before is None or "attachments" in self._seen["data"].get("resolved", {}):
            self._stretch = None
            return result
        move = ""
        if self.campaign.position is not before:
            ((move,),) = await self.server.bot.campaigns.db.rows("SELECT kind FROM journal ORDER BY id DESC LIMIT 1")
        self._stretch.append(Step(self._seen, move))
        return result


async def record(game, watch, folder):
    async with simulate(folder / f"{game}.db") as server:
        watch.watch(server.env)
        await catch_up(server)
        club = Recorder(server, watch, folder)
        await play_tour(club, game, 1)
    database, steps = max(club.stretches.items(), key=lambda stretch: len(stretch[1]))
    return server.guild.id, database, steps[:MOST_STEPS]


async def timed(process, asking):
    began = perf_counter()
    answer = await asking
    # By now the stand-in may have dealt with the posts that follow the answer too.
    took = 1000 * (answer["arrived"] - began)
    await quiet(process)
    return answer, took


def check_saved(database, kinds):
    """A stale button is answered quickly, and would flatter the figures."""
    with closing(sqlite3.connect(database)) as db:
        saved = [kind for (kind,) in db.execute("SELECT kind FROM journal ORDER BY id")]
    if saved[-len(kinds) :] != kinds:
        raise RuntimeError(f"The moves that were saved are not those that were recorded: {saved}")


def as_bare(interaction):
    same = {key: value for key, value in interaction.items() if key != "message"}
    note = {"id": "1", "name": "note", "type": 1, "options": [{"name": "name", "type": 3, "value": "Naboo"}]}
    return same | {"type": 2, "data": note}


async def compare(game, recording, every):
    guild, database, steps = recording
    floors = []
    firsts = {}
    repeats = {}
    deferred = set()
    async with stand_in() as wire, stand_in() as bare_wire:
        wire.guilds = [guild]
        bare_wire.guilds = [guild]
        bare, bare_ready = await start(bare_wire, database.with_suffix(".bare"), command=(sys.executable, "-c", BARE))
        bare_idle = megabytes(bare)
        bot, ready = await start(wire, database)
        idle = megabytes(bot)
        for step in steps:
            answer, took = await timed(bot, wire.again(step.interaction))
            if answer.get("content") and not answer.get("embeds"):
                raise RuntimeError(f"{game}: {step.move} was refused: {answer['content']}")
            name = step.move or f"({step.interaction['data'].get('name', 'a press')})"
            if answer["type"] == DEFERRED:
                deferred.add(name)
            elif step.move and name in firsts:
                repeats.setdefault(name, []).append(took)
            firsts.setdefault(name, took)
            floors.append((await timed(bare, bare_wire.again(as_bare(step.interaction))))[1])
    check_saved(database, [step.move for step in steps if step.move])
    moves = [took for each in repeats.values() for took in each]
    floor = median(floors)
    slowest = max(firsts, key=firsts.get)
    print(
        f"| {game} | {len(moves)} | {median(moves):.1f} | {quantiles(moves, n=10)[-1]:.1f} | {floor:.1f} "
        f"| {median(moves) / floor:.2f}x | {firsts[slowest]:.0f}, {slowest} | "
        f"{ready:.1f} against {bare_ready:.1f} | {idle:.0f} against {bare_idle:.0f} | {', '.join(sorted(deferred))} |",
        flush=True,
    )
    if every:
        for name, each in repeats.items():
            print(f"    {median(each):6.1f} ms  {name}, {len(each)} times")


async def main(options, folder):
    watch = Stopwatch()
    print("| Game | Moves | Median, ms | 90th | Bare | Ratio | Slowest first use | Ready, s | Idle, MB | Deferred |")
    for game in options.games or RULESETS:
        await compare(game, await record(game, watch, folder), options.all)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME")
    parser.add_argument("--all", action="store_true", help="list each kind of move")
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(parser.parse_args(), Path(temporary)))
