"""Time the heavy commands, and the longest that each holds up the event loop.

    python -m benchmarks.stalls

They run on a long Civil War, and then on each game at ten times a club's size.
"""

import asyncio
import gc
import tempfile
from pathlib import Path
from time import perf_counter

from benchmarks.club import Club
from benchmarks.games import play_tour
from benchmarks.growth import drawn_out
from benchmarks.stopwatch import Stopwatch
from bot.demo.player import Player
from bot.demo.server import Server, simulate
from rules.games.registry import RULESETS

ENTRIES = 2800


async def timed(player: Player, line: str):
    gaps = []

    async def heartbeat() -> None:
        while True:
            before = perf_counter()
            await asyncio.sleep(0.001)
            gaps.append(perf_counter() - before)

    beating, began = asyncio.create_task(heartbeat()), perf_counter()
    result = await player.do(line)
    took = perf_counter() - began
    await asyncio.sleep(0.002)
    beating.cancel()
    print(f"| {line.partition(' file:')[0]} | {1000 * took:.0f} | {1000 * max(gaps):.0f} |")
    return result


async def heavy(server: Server, folder: Path, title: str, *more: str) -> None:
    # The simulator's record of the set-up is not the bot's to collect.
    gc.collect()
    gc.freeze()
    print(f"\n{title}\n| Command | Takes, ms | Longest stall, ms |")
    player = Player(server)
    await player.do("/campaign set setting:confirm_hours value:99")
    for line in ("/map", "/history", "/undo", *more, "/campaign chronicle"):
        await timed(player, line)
    exported = await timed(player, "/campaign export")
    (folder / "export.gz").write_bytes(await exported.response.attachments[0].read())
    server.channel = server.guild.create_text_channel("elsewhere")
    await timed(player, f"/campaign import file:{folder / 'export.gz'}")


async def main(folder: Path) -> None:
    async with simulate(folder / "long.db") as server:
        await drawn_out(server, ENTRIES)
        await heavy(server, folder, f"civil-war, {ENTRIES} entries", "/undo entry:6 winner:Rebels", "/odds 1000d6")
    watch = Stopwatch()
    for game in RULESETS:
        async with simulate(folder / f"{game}.db") as server:
            watch.watch(server.env)
            await play_tour(Club(server, watch, folder), game, 10)
            await heavy(server, folder, f"{game}, size 10")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
