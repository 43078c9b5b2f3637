"""Time every command, button and autocomplete of each game, at a club's size or ten times that.

    python -m benchmarks.games [GAME ...] [--runs N] [--scale 1|10] [--all]

Each game has a tour in benchmarks/tours/, which must use all of its actions. The shared commands follow it.
"""

import argparse
import asyncio
import importlib
import secrets
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median
from unittest.mock import patch

import aiosqlite
from discord.app_commands import Command

from benchmarks.club import BARE, COMPLETES, READS, SAVES, Club, Laps
from benchmarks.stopwatch import Stopwatch, floor
from benchmarks.tours import shared
from bot.client import create_bot
from bot.demo.server import simulate
from rules.games.registry import RULESETS


async def run(game: str, scale: int, runs: int, watch: Stopwatch, folder: Path) -> tuple[Laps, float, set[str]]:
    """Every lap, the floor, and the commands and actions that were timed."""
    laps = defaultdict(list)
    floors = []
    kinds = set()
    for number in range(runs):
        floors.append(await floor(folder, watch))
        async with (
            simulate(folder / f"{game}-{scale}-{number}.db") as server,
            aiosqlite.connect(folder / "floor.db") as db,
        ):
            watch.watch(server.env)
            club = Club(server, watch, folder)
            await club.add_floor(db)
            player = await play_tour(club, game, scale)
            await shared.tour(club, player)
        kinds |= club.kinds
        for name, more in club.laps.items():
            laps[name] += more
    print(f"\n{game}, size {scale}")
    return laps, median(floors), kinds


async def play_tour(club: Club, game: str, scale: int) -> str:
    """Returns a member who plays."""
    tour, token_bytes = importlib.import_module(f"benchmarks.tours.{game.replace('-', '_')}").tour, secrets.token_bytes
    # The same dice secret each time, so that a tour can rely on its rolls.
    with patch("secrets.token_bytes", lambda size: bytes(range(32)) if size == 32 else token_bytes(size)):
        return await tour(club, scale)


def report(laps: Laps, floor: float, every: bool) -> None:
    between = median(lap.ms for lap in laps[BARE, "note"])
    print(f"The floor is {floor:.2f} ms back to back, and {between:.2f} ms between the tour's commands")
    first, name = max((lap.first, name) for (_, name), each in laps.items() for lap in each)
    print(f"The slowest first response took {first:.0f} ms: {name}")
    for sort in (SAVES, READS, COMPLETES):
        times = {name: median(lap.ms for lap in each) for (of, name), each in laps.items() if of == sort}
        middle, slowest = median(times.values()), sorted(times, key=times.get, reverse=True)
        print(f"{sort}: {len(times)} timed, median {middle:.2f} ms, {middle / floor:.1f}x and {middle / between:.1f}x")
        for name in slowest if every else slowest[:4]:
            trips = max(lap.trips for lap in laps[sort, name])
            print(f"    {times[name]:7.2f} ms {times[name] / floor:6.1f}x  {name}{f' ({trips} trips)' * (trips > 1)}")


async def main(options: argparse.Namespace, folder: Path) -> int:
    watch, missed, timed = Stopwatch(), set(), set()
    for game in options.games or RULESETS:
        laps, floor, kinds = await run(game, options.scale, options.runs, watch, folder)
        report(laps, floor, options.all)
        missed |= {action.kind for action in RULESETS[game].actions} - kinds
        timed |= kinds
    if not options.games:
        commands = create_bot(folder / "unused.db")
        await commands.add_cogs()
        missed |= {each.qualified_name for each in commands.tree.walk_commands() if isinstance(each, Command)} - timed
    if missed:
        print(f"\nNot timed: {', '.join(sorted(missed))}")
    return 1 if missed else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--scale", type=int, choices=(1, 10), default=1)
    parser.add_argument("--all", action="store_true", help="list every interaction, and not only the slowest")
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(asyncio.run(main(parser.parse_args(), Path(temporary))))
