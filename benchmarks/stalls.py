"""Time the heavy commands on a long campaign, and the longest that each holds up the event loop.

python benchmarks/stalls.py
"""

import asyncio
import tempfile
from pathlib import Path
from time import perf_counter

from bot.demo.player import Player
from bot.demo.server import Server, simulate
from rules.campaigns.campaign import Caller
from rules.civil_war.attacks import AttackSystem
from rules.core.battles import Result

TURNS = 1400


async def drawn_out(server: Server) -> None:
    service = server.bot.campaigns
    gm = Caller(server.member("gm").id, "gm", server.guild.id, server.channel.id, server.env.now())
    for turn in range(TURNS):
        await service.act(gm, AttackSystem, {"name": "Ilum", "for": ("Rebels", "Empire")[turn % 2]})
        campaign = (await service.act(gm, Result, {"winner": "draw"})).campaign
        for post in campaign.posts:
            service.outbox.forget(campaign, post)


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


async def main(folder: Path) -> None:
    async with simulate(folder / "adjutant.db") as server:
        player = Player(server)
        await player.do("/campaign create ruleset:civil-war name:Timed")
        await player.do("/campaign start dice:heads")
        await drawn_out(server)
        print(f"At entry {2 * TURNS + 2}:\n| Command | Takes, ms | Longest stall, ms |\n|---|---|---|")
        for line in (
            "/map",
            "/odds 1000d6",
            "/history",
            "/history player:Empire",
            "/undo",
            "/undo entry:4 winner:Rebels",
        ):
            await timed(player, line)
        await timed(player, "/campaign chronicle")
        exported = await timed(player, "/campaign export")
        (folder / "export.gz").write_bytes(await exported.response.attachments[0].read())
        server.channel = server.guild.create_text_channel("elsewhere")
        await timed(player, f"/campaign import file:{folder / 'export.gz'}")
        print(f"The export is {(folder / 'export.gz').stat().st_size // 1000} KB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
