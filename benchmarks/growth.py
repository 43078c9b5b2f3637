"""Whether a command slows down as its campaign's history, or the number of campaigns, grows.

python -m benchmarks.growth
"""

import asyncio
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.club import Club
from benchmarks.stopwatch import Stopwatch
from bot.demo.player import Player
from bot.demo.server import Server, simulate
from rules.campaigns.callers import Caller
from rules.core.battles.results import Result
from rules.games.civil_war.attacks import AttackSystem

ROUNDS = 5
SIZES = {"base": (50, 10), "5,000 entries": (5000, 10), "5,000 campaigns": (50, 5000)}


async def drawn_out(server: Server, entries: int) -> None:
    """A Civil War in the server's channel. Its battles are drawn, so that it lasts."""
    service = server.bot.campaigns
    for who, line in (
        ("gm", "/campaign create ruleset:civil-war name:Timed"),
        ("rebel", "/campaign join name:Rebels"),
        ("imperial", "/campaign join name:Empire"),
        ("gm", "/campaign start dice:heads"),
    ):
        await Player(server, who).do(line)
    gm = Caller(server.member("gm").id, "gm", server.guild.id, server.channel.id, server.env.now())
    for turn in range(entries // 4 * 2):
        await service.act(gm, AttackSystem, {"name": "Ilum", "for": ("Rebels", "Empire")[turn % 2]})
        campaign = (await service.act(gm, Result, {"winner": "draw"})).campaign
        for post in campaign.posts:
            service.outbox.forget(campaign, post)


async def play(club: Club) -> None:
    for mover, other in (("rebel", "imperial"), ("imperial", "rebel")) * 3:
        for line in ("/attack system name:Ilum", "/result winner:draw", "/status", "/history", "/undo"):
            await club.do(mover, line)
        await club.do(other, "press Confirm")


async def main(folder: Path) -> None:
    watch, laps = Stopwatch(), {size: {} for size in SIZES}
    # The sizes take turns, so that a machine that speeds up or slows down favours none.
    for number in range(ROUNDS):
        for size, (entries, campaigns) in SIZES.items():
            async with simulate(folder / f"{size}.db") as server:
                watch.watch(server.env)
                for extra in range(number + 1):
                    server.channel = server.guild.create_text_channel(f"round-{extra}")
                for other in range(campaigns * (number == 0)):
                    caller = Caller(1, "gm", 1, other + 1, server.env.now())
                    played = await server.bot.campaigns.create(caller, "civil-war", {"name": "Another"})
                    server.bot.campaigns.outbox.forget(played.campaign, played.posts[0])
                await drawn_out(server, entries)
                await play(club := Club(server, watch, folder))
                # The next round's simulated Discord has not heard of the commands.
                await server.bot.campaigns.db.commit([("DELETE FROM meta WHERE key LIKE 'commands:%'", ())])
            for name, more in club.laps.items():
                laps[size].setdefault(name, []).extend(lap.ms for lap in more)
    print("| Interaction | Entry 50, 10 campaigns |", *(f"{size} |" for size in list(SIZES)[1:]))
    for name in laps["base"]:
        base, *grown = (median(laps[size][name]) for size in SIZES)
        print(f"| {name[1]} | {base:.2f} ms |", *(f"{each / base:.2f}x |" for each in grown))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
