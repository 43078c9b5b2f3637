"""Time a Necromunda battle and its downtime on the simulated server, by the method of commands.py.

python benchmarks/necromunda.py
"""

import asyncio
import tempfile
from pathlib import Path

from commands import Stopwatch, floor

from bot.demo.player import Player
from bot.demo.server import Server, controls, simulate

SIZES = ((2, 0), (8, 12), (24, 40))  # gangs, and listed fighters in each
ROUNDS = 20
TIMED = ("/gang battle", "Accept", "Confirm", "/gang income", "Keep", "/roster")


async def found(server: Server, gangs: int, fighters: int) -> None:
    await Player(server).do("/campaign create ruleset:necromunda name:Timed")
    await Player(server).do("/campaign set setting:main_battles value:20")
    lines = "; ".join(f"Fighter {number}, Ganger, 80" for number in range(fighters))
    for number in range(gangs):
        player = Player(server, f"G{number}")
        await player.do(f"/campaign join name:G{number}")
        await player.do(f"/gang import lines:{lines}" if fighters else "/gang found rating:1000")
    await Player(server).do("/campaign start")


async def battles(server: Server, watch: Stopwatch, size: str) -> None:
    channel, one, other = server.channel, server.member("G0"), server.member("G1")
    for _ in range(ROUNDS):
        for who, command, options, presser, label in (
            (one, "gang battle", {"opponent": "G1"}, other, "Accept"),
            (one, "result", {"winner": "G0"}, other, "Confirm"),
            (one, "gang income", {}, one, "Keep"),
        ):
            card = (await watch.time(f"/{command}{size}", who.slash(channel, command, **options))).response.message
            button = next(each for each in controls(card) if each.label == label)
            await watch.time(f"{label}{size}", presser.click(card, custom_id=button.custom_id))
        await watch.time(f"/roster{size}", one.slash(channel, "roster"))


async def main(folder: Path) -> None:
    watch = Stopwatch()
    for size in SIZES:
        await floor(folder, watch)
        async with simulate(folder / f"{size[0]}.db") as server:
            watch.watch(server.env)
            await found(server, *size)
            await battles(server, watch, str(size))
    print("| Interaction |", *(f"{gangs} gangs of {fighters} |" for gangs, fighters in SIZES))
    for name in TIMED:
        times = (watch.median(f"{name}{size}") for size in SIZES)
        print(f"| {name} |", *(f"{ms:.1f} ms, {ms / watch.median('floor'):.1f}x |" for ms in times))
    print(f"\nThe floor: {watch.median('floor'):.2f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
