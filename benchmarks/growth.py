"""Whether a command slows down as its campaign's history grows, and how long that campaign's chronicle takes.

python -m benchmarks.growth [GAME ...] [--entries N] [--all]
"""

import argparse
import asyncio
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import chronicles
from benchmarks.club import COMPLETES, READS, SAVES, Club
from benchmarks.loopback import catch_up
from benchmarks.seasons import SEASONS, Season
from benchmarks.stopwatch import Stopwatch
from bot.demo.server import Server, simulate

ROUNDS = 15
SHORT = 150  # entries: enough to fill a page of history and the suggestions of /undo


async def grow(server: Server, season: Season, entries: int, watch: Stopwatch) -> Club:
    await server.enter(str(entries))
    club = Club(server, watch, server.database.parent)
    with club.untimed():
        await club.do("gm", f"/campaign create ruleset:{season.game} name:Timed")
        await season.opening(club)
        while sum(club.campaign.position.numbers.values()) < entries:
            await season.round(club)
    return club


async def compare(season: Season, options: argparse.Namespace, watch: Stopwatch, folder: Path) -> None:
    async with simulate(folder / f"{season.game}.db") as server:
        watch.watch(server.env)
        await catch_up(server)
        old = await grow(server, season, options.entries, watch)
        young = await grow(server, season, SHORT, watch)
        # The two take turns, so that a machine that speeds up or slows down favours neither.
        for _ in range(ROUNDS):
            for club, entries in ((young, SHORT), (old, options.entries)):
                await server.enter(str(entries))
                await season.round(club)
                await club.script("as one\n/status\n/history\n/undo\n/standings\n/roster")
    ratios = {SAVES: {}, READS: {}, COMPLETES: {}}
    for sort, name in young.laps.keys() & old.laps.keys():
        early, late = (median(lap.ms for lap in club.laps[sort, name]) for club in (young, old))
        ratios[sort][name] = late / early
        if options.all:
            print(f"    {early:6.2f} ms {late / early:5.2f}x  {name}")
    cells = []
    for each in ratios.values():
        worst = max(each, key=each.get)
        cells.append(f"{median(each.values()):.2f}x; at most {each[worst]:.2f}x, {worst}")
    states = f"{len(young.campaign.position.snapshot)} to {len(old.campaign.position.snapshot)}"
    chronicle = await chronicles.measure(server.database, server.guild.id, old.campaign.channel)
    print(f"| {season.game} | {' | '.join(cells)} | {states} | {chronicle} |", flush=True)


async def main(options: argparse.Namespace, folder: Path) -> None:
    watch = Stopwatch()
    print("| Game | Moves | Reports | Autocomplete | State, bytes | Chronicle |")
    for season in SEASONS:
        if not options.games or season.game in options.games:
            await compare(season, options, watch, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME")
    parser.add_argument("--entries", type=int, default=5000)
    parser.add_argument("--all", action="store_true", help="list every interaction")
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(parser.parse_args(), Path(temporary)))
