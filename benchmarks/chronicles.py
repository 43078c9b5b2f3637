"""Time the chronicle of a year-old campaign in the real process, and measure how far it raises the memory.

    python -m benchmarks.chronicles

It is a Civil War of 2,800 entries, with more photos than fit. `benchmarks.growth` times every game's. Linux only.
"""

import asyncio
import io
import random
import tempfile
from pathlib import Path
from time import perf_counter

from PIL import Image

from benchmarks import histories
from benchmarks.loopback import catch_up, forget_peak, megabytes, quiet, start
from bot.demo.server import Server, simulate
from bot.pictures import photos
from rules.campaigns.callers import Caller
from rules.core.story.telling import News
from rules.core.upload import Upload
from tests.harness.wire import stand_in


async def measure(database: Path, guild: int, channel: int) -> str:
    """The process has drawn the map before, as one that posts the campaign's cards has."""
    async with stand_in() as wire:
        wire.guilds = [guild]
        wire.home = guild
        bot, _ = await start(wire, database)
        await wire.card_for(wire.slash("map", channel=channel))
        await quiet(bot)
        before = forget_peak(bot)
        began = perf_counter()
        answer = await wire.card_for(wire.slash("campaign chronicle", channel=channel))
        took = perf_counter() - began
        assert answer["embeds"][0]["title"].startswith("The chronicle"), answer
        return f"{took:.2f} s and {megabytes(bot, 'VmHWM') - before:.0f} MB"


async def add_photos(server: Server, number: int) -> None:
    out = io.BytesIO()
    Image.frombytes("RGB", (320, 240), random.Random(0).randbytes(320 * 240 * 3)).resize((1280, 960)).save(out, "JPEG")
    photo = photos.shrink(Upload(name="table.jpg", data=out.getvalue()))
    service = server.bot.campaigns
    gm = Caller(server.member("gm").id, "gm", server.guild.id, server.channel.id, server.env.now())
    for _ in range(number):
        played = await service.act(gm, News, {"text": "From the front 🔥 " * 50, "photo": photo})
        service.outbox.forget(played.campaign, played.posts[0])


async def main(folder: Path) -> None:
    async with simulate(folder / "long.db") as server:
        await catch_up(server)
        await histories.civil_war(server, 2800)
        await add_photos(server, 100)
    print(await measure(server.database, server.guild.id, server.channel.id))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
