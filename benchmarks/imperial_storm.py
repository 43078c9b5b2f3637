"""Time Imperial Storm on the simulated server, against the floor of `commands.py`.

python benchmarks/imperial_storm.py [FOLDER]
"""

import asyncio
import sys
import tempfile
from pathlib import Path

from commands import Stopwatch, floor

from bot.demo.player import Player
from bot.demo.server import Server, simulate

ROUNDS = 30
TEAMS = ("Red", "Blue", "Gold")


async def war(server: Server, watch: Stopwatch, size: str, teams: int, fleets: int) -> None:
    """Red's Alpha goes to and fro, and nobody meets."""
    lines = ["/campaign create ruleset:imperial-storm name:Timed", "/campaign set setting:turns value:200"]
    lines += ["/campaign set setting:teams value:3", "/campaign set setting:budget value:60000"] * (teams == 3)
    for team in TEAMS[:teams]:
        lines += [f"/gm seat name:{team} member:{team}", f"/fleet buy item:Balanced fleet number:{fleets} for:{team}"]
    for line in (*lines, "/campaign start"):
        await Player(server).do(line)
    channel, red = server.channel, server.member("Red")
    for turn in range(ROUNDS):
        to = ("Brenna", "Arkanth")[turn % 2]
        await watch.time(f"autocomplete, {size}", red.autocomplete(channel, "fleet move", "to", "a", force="Alpha"))
        await watch.time(f"/fleet move, {size}", red.slash(channel, "fleet move", force="Alpha", to=to))
        for name in ("fleet orders", "roster", "fleet report"):
            await watch.time(f"/{name}, {size}", red.slash(channel, name))
        for team in TEAMS[1:teams]:
            await watch.time(f"/fleet submit, {size}", server.member(team).slash(channel, "fleet submit"))
        await watch.time(f"the submit that resolves a turn, {size}", red.slash(channel, "fleet submit"))


async def main(folder: Path) -> None:
    watch = Stopwatch()
    for size, teams, fleets in (("usual", 2, 1), ("large", 3, 6)):
        await floor(folder, watch)
        async with simulate(folder / f"{size}.db") as server:
            watch.watch(server.env)
            await war(server, watch, size, teams, fleets)
    print("| Interaction | Answer, ms | Against the floor | All, ms |\n|---|---|---|---|")
    for name in watch.times:
        answer = watch.median(name)
        print(f"| {name} | {answer:.2f} | {answer / watch.median('floor'):.1f}x | {watch.median(name, 1):.1f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=sys.argv[1] if len(sys.argv) > 1 else None) as temporary:
        asyncio.run(main(Path(temporary)))
