"""Time pilot careers on the simulated server, as commands.py times the shared commands.

python benchmarks/pilots.py
"""

import asyncio
import tempfile
from collections.abc import Awaitable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from commands import Stopwatch, floor

from bot import pictures
from bot.demo.player import Player
from bot.demo.server import Server, controls, simulate

SQUADRONS = ((5, 30), (24, 8))  # pilots, and missions flown


async def mission(server: Server, watch: Stopwatch, seats: list[str]) -> None:
    channel, gm, size = server.channel, server.member("gm"), len(seats)

    def timed(name: str, doing: Awaitable[Any]) -> Awaitable[Any]:
        return watch.time(f"{name}, {size} pilots", doing)

    await gm.slash(channel, "mission brief", name="Patrol", bounty=5)
    pilots = [server.member(seat) for seat in seats]
    for pilot in pilots:
        await timed("/mission join", pilot.slash(channel, "mission join"))
    await timed("/mission launch", gm.slash(channel, "mission launch"))
    card = server.history(seats[0])[-1]
    for pilot in pilots[:5]:
        await timed("Hit", pilot.click(card, custom_id=next(controls(card)).custom_id))
        await timed("/jump", pilot.slash(channel, "jump"))
    await gm.slash(channel, "mission end", outcome="completed", aces="none")
    for pilot in pilots:
        await timed("/pilot report", pilot.slash(channel, "pilot report", hits=2, kills="3"))
    for pilot in pilots[:5]:
        await timed("autocomplete", pilot.autocomplete(channel, "pilot buy", "item", "pro"))
        await timed("/pilot buy", pilot.slash(channel, "pilot buy", item="Hull Upgrade"))
        await timed("/roster", pilot.slash(channel, "roster"))
        await pilot.slash(channel, "pilot sell", item="Hull Upgrade")
        await watch.time("/jump, alone", gm.slash(channel, "jump", skill=3))


async def time_picture(server: Server) -> float:
    campaign = await server.bot.campaigns.find(server.channel.id)
    picture, times = campaign.rules.map(campaign.state, None).picture, []
    for number in range(9):
        start = perf_counter()
        pictures.draw(picture.model_copy(update={"data": picture.data.replace("flown", f"flown {number}")}))
        times.append(perf_counter() - start)
    return 1000 * median(times)


async def main(folder: Path) -> None:
    watch, drawn = Stopwatch(), []
    await floor(folder, watch)
    for size, missions in SQUADRONS:
        async with simulate(folder / f"{size}.db") as server:
            watch.watch(server.env)
            seats = [f"Pilot {number}" for number in range(size)]
            await Player(server).do("/campaign create ruleset:pilots name:Timed")
            for seat in seats:
                await Player(server, seat).do(f"/campaign join name:{seat}")
                await Player(server, seat).do("/pilot enlist ship:Y-Wing")
            await Player(server).do("/campaign start")
            for _ in range(missions):
                await mission(server, watch, seats)
            drawn.append(f"Picture of {size} pilots: {await time_picture(server):.0f} ms")
    await floor(folder, watch)
    print("| Interaction | Answer, ms | Against the floor |\n|---|---|---|")
    for name in watch.times:
        print(f"| {name} | {watch.median(name):.2f} | {watch.median(name) / watch.median('floor'):.1f}x |")
    print("", *drawn, sep="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
