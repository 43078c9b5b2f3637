"""The real process on the loopback stand-in, against a bare discord.py bot that makes one SQLite commit a command.

    python -m benchmarks.wire

Linux only: memory and CPU time are read from /proc.
"""

import asyncio
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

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
CAMPAIGNS = 1000
TURNS = 60
ROOMY = {"commands_per_minute": 10**6, "campaigns_per_server": 10**6}


async def start(wire, database, **options):
    began = perf_counter()
    process = await wire.launch(database, **options)
    await wire.login()
    await process.stdout.readuntil(b"Ready, in")
    ready = perf_counter() - began
    status = Path(f"/proc/{process.pid}/status").read_text()
    return process, ready, int(status.partition("VmRSS:")[2].split()[0]) / 1024


async def quiet(process) -> None:
    """Wait until the process has finished whatever follows its replies."""
    used = None
    while used != (used := Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]):
        await asyncio.sleep(0.08)


async def answer_time(wire, process, command, **options) -> float:
    await quiet(process)
    began = perf_counter()
    assert (await wire.slash(command, **options)).get("embeds") or command == "note"
    return 1000 * (perf_counter() - began)


async def main(folder: Path) -> None:
    async with stand_in() as wire:
        bare, bare_ready, bare_memory = await start(wire, folder / "bare.db", command=(sys.executable, "-c", BARE))
        floor = median([await answer_time(wire, bare, "note", name="Naboo") for _ in range(2 * TURNS)])
        bare.kill()

        bot, ready, memory = await start(wire, folder / "adjutant.db", **ROOMY)
        print(f"Time to ready: {ready:.1f} s, {ready / bare_ready:.2f}x the bare bot's {bare_ready:.1f} s")
        print(f"Idle memory: {memory:.0f} MB, {memory / bare_memory:.2f}x the bare bot's {bare_memory:.0f} MB")
        for channel in range(1000, 1000 + CAMPAIGNS):
            await wire.slash("campaign create", ruleset="civil-war", name="Timed", channel=channel)
            await wire.slash("campaign start", dice="heads", channel=channel)
        times = {"attack system": [], "result": []}
        for turn in range(TURNS):
            side = ("Rebels", "Empire")[turn % 2]
            for command, options in (("attack system", {"name": "Ilum", "for_": side}), ("result", {"winner": "draw"})):
                times[command].append(await answer_time(wire, bot, command, channel=1000, **options))
        for command, each in times.items():
            print(f"/{command}: {median(each):.2f} ms, {median(each) / floor:.1f}x the bare command's {floor:.2f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
