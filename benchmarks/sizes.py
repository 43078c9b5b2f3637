"""What the campaign that each game's tour leaves costs: memory, disk, a page of history and a map.

python -m benchmarks.sizes [GAME ...] [--scale 1|10]
"""

import argparse
import asyncio
import tempfile
import tracemalloc
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.club import Club
from benchmarks.games import play_tour
from benchmarks.stopwatch import Stopwatch
from bot import pictures
from bot.demo.server import simulate
from rules.campaigns import cache, history
from rules.campaigns.service import Campaigns
from rules.games.registry import RULESETS
from rules.storage import store
from rules.storage.campaign import Campaign

PAGES = 8


async def memory(campaigns: Campaigns, id_: int) -> str:
    tracemalloc.start()
    loaded = await store.load(campaigns.db, id_)
    await campaigns.journal(loaded)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return f"{len(loaded.position.snapshot) / 1000:.0f} | {held / 1000:.0f} | {cache.weight(loaded) / 1000:.0f}"


async def disk(campaigns: Campaigns) -> str:
    """For each entry."""
    ((entries,),) = await campaigns.db.rows("SELECT count(*) FROM journal")
    ((pages,),) = await campaigns.db.rows("SELECT sum(pgsize) FROM dbstat WHERE name = 'journal'")
    return f"{pages / entries / 1000:.1f}"


async def history_pages(campaigns: Campaigns, campaign: Campaign) -> str:
    """The newest few, as the GM reads them."""
    times = []
    below = None
    while below != 0 and len(times) < PAGES:
        began = perf_counter()
        page = await history.page(await campaigns.journal(campaign), campaign.members[1].user, None, below)
        times.append(1000 * (perf_counter() - began))
        below = page.older
    return f"{median(times):.0f} | {max(times):.0f}"


def redraw(campaign: Campaign) -> str:
    picture = campaign.rules.reports.map(campaign.rules.view(campaign.state, None, True), None).picture
    times = []
    for _ in range(3):
        began = perf_counter()
        pictures.draw(picture)
        times.append(1000 * (perf_counter() - began))
    return f"{median(times):.0f}"


async def main(options: argparse.Namespace, folder: Path) -> None:
    watch = Stopwatch()
    print("| Game | State, KB | In memory | Estimated | Disk an entry | History, ms | Most | Map |")
    for game in options.games or RULESETS:
        async with simulate(folder / f"{game}.db") as server:
            watch.watch(server.env)
            club = Club(server, watch, folder)
            with club.untimed():
                await play_tour(club, game, options.scale)
            campaigns = server.bot.campaigns
            figures = [await memory(campaigns, club.campaign.id), await disk(campaigns)]
            figures += [await history_pages(campaigns, club.campaign), redraw(club.campaign)]
        print(f"| {game} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME")
    parser.add_argument("--scale", type=int, choices=(1, 10), default=1)
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(parser.parse_args(), Path(temporary)))
