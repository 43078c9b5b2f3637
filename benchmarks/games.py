"""Time every command, button and autocomplete of each game, at a club's size and ten times that.

    python -m benchmarks.games [GAME ...] [--runs N] [--scale 1|10] [--all]

Each game has a tour in benchmarks/tours/, which must use all of its actions. The shared commands follow it.
"""

import argparse
import asyncio
import importlib
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median
from unittest.mock import patch

from discord.app_commands import Command

from benchmarks.club import COMPLETES, READS, SAVES, Club, Laps
from benchmarks.stopwatch import Stopwatch, floor
from benchmarks.tours import shared
from bot import cogs
from bot.client import create_bot
from bot.demo.server import simulate
from rules.campaigns.registry import RULESETS


async def run(game: str, scale: int, runs: int, watch: Stopwatch, folder: Path) -> tuple[Laps, float, set[str]]:
    """Every lap, the floor, and the commands and actions that were timed."""
    tour = importlib.import_module(f"benchmarks.tours.{game.replace('-', '_')}").tour
    laps, floors, kinds = defaultdict(list), [], set()
    for number in range(runs):
        floors.append(await floor(folder, watch))
        async with simulate(folder / f"{game}-{scale}-{number}.db") as server:
            watch.watch(server.env)
            club = Club(server, watch, folder)
            # The same dice each time, so that a tour can rely on them.
            with patch("secrets.token_bytes", _seeded()):
                await shared.tour(club, await tour(club, scale))
        kinds |= club.kinds
        for name, more in club.laps.items():
            laps[name] += more
    return laps, median(floors), kinds


def _seeded():
    """A campaign's secret is its first 32 bytes, however many nonces are drawn."""
    nonces = random.Random(1)
    return lambda size: bytes(range(32)) if size == 32 else nonces.randbytes(size)


def report(game: str, scale: int, laps: Laps, floor: float, every: bool) -> None:
    print(f"\n{game}, size {scale}; the floor is {floor:.2f} ms")
    for sort in (SAVES, READS, COMPLETES):
        times = {name: median(lap.ms for lap in each) for (of, name), each in laps.items() if of == sort}
        middle, slowest = median(times.values()), sorted(times, key=times.get, reverse=True)
        print(f"{sort}: {len(times)} timed, median {middle:.2f} ms, {middle / floor:.1f}x")
        for name in slowest if every else slowest[:4]:
            trips = max(lap.trips for lap in laps[sort, name])
            print(f"    {times[name]:7.2f} ms {times[name] / floor:6.1f}x  {name}{f' ({trips} trips)' * (trips > 1)}")


async def main(options: argparse.Namespace, folder: Path) -> int:
    watch, missed, timed = Stopwatch(), set(), set()
    for game in options.games or RULESETS:
        for scale in [options.scale] if options.scale else (1, 10):
            laps, floor, kinds = await run(game, scale, options.runs, watch, folder)
            report(game, scale, laps, floor, options.all)
            missed |= {action.kind for action in RULESETS[game].actions} - kinds
            timed |= kinds
    if not options.games:
        commands = create_bot(folder / "unused.db")
        await cogs.add_all(commands)
        missed |= {each.qualified_name for each in commands.tree.walk_commands() if isinstance(each, Command)} - timed
    if missed:
        print(f"\nNot timed: {', '.join(sorted(missed))}")
    return 1 if missed else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--scale", type=int, choices=(1, 10))
    parser.add_argument("--all", action="store_true", help="list every interaction, and not only the slowest")
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(asyncio.run(main(parser.parse_args(), Path(temporary))))
