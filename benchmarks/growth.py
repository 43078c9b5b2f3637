"""Whether a command slows down as its campaign's history grows.

python -m benchmarks.growth [civil-war|necromunda]
"""

import asyncio
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import histories
from benchmarks.club import Club
from benchmarks.stopwatch import Stopwatch
from bot.demo.server import simulate

ROUNDS = 20
SHORT = 50
LONG = 5000


async def two_turns(club: Club) -> None:
    for mover, other in (("rebel", "imperial"), ("imperial", "rebel")):
        for line in ("/attack system name:Ilum", "/result winner:draw", "/status", "/history", "/undo"):
            await club.do(mover, line)
        await club.do(other, "press Confirm")


async def shopping(club: Club) -> None:
    for line in ("/gang sell amount:2 item:a club", "/gang spend amount:1 item:a club", "/status", "/history", "/undo"):
        await club.do("one", line)


GAMES = {"civil-war": (histories.civil_war, two_turns), "necromunda": (histories.necromunda, shopping)}


async def compare(game: str, watch: Stopwatch, folder: Path) -> None:
    grow, play = GAMES[game]
    async with simulate(folder / f"{game}.db") as server:
        watch.watch(server.env)
        clubs = {}
        for entries in (SHORT, LONG):
            await server.enter(str(entries))
            await grow(server, entries)
            clubs[entries] = Club(server, watch, folder)
        # The two take turns, so that a machine that speeds up or slows down favours neither.
        for _ in range(ROUNDS):
            for entries, club in clubs.items():
                await server.enter(str(entries))
                await play(club)
    print(f"\n| {game} | From entry {SHORT} | From entry {LONG} |")
    for name in clubs[SHORT].laps:
        short, long = (median(lap.ms for lap in club.laps[name]) for club in clubs.values())
        print(f"| {name[1]} | {short:.2f} ms | {long / short:.2f}x |")


async def main(folder: Path) -> None:
    watch = Stopwatch()
    for game in sys.argv[1:] or GAMES:
        await compare(game, watch, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
