"""Time the chronicle of a year-old campaign, and measure how far it raises the process's memory.

    python -m benchmarks.chronicles

It is a Civil War of 2,800 entries, with more photos than fit. `benchmarks.games` times the other games.
"""

import asyncio
import io
import random
import re
import tempfile
from pathlib import Path
from time import perf_counter, process_time

from PIL import Image

from benchmarks import histories
from bot.demo.server import Server, simulate
from bot.pictures import photos
from rules.campaigns.callers import Caller
from rules.core.story.telling import News
from rules.core.upload import Upload


def megabytes(figure: str) -> float:
    """Linux only."""
    return int(re.search(rf"{figure}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


async def measure(server: Server, title: str) -> None:
    campaign = await server.bot.campaigns.find(server.channel.id)
    before = megabytes("VmRSS")
    peak = before
    began = perf_counter()
    used = process_time()
    writing = asyncio.create_task(server.bot.delivery.chronicle(campaign))
    while not writing.done():
        await asyncio.wait([writing], timeout=0.01)
        peak = max(peak, megabytes("VmRSS"))
    size = len(writing.result()[0].attachment.data) / 2**20
    took = perf_counter() - began
    print(f"| {title} | {took:.2f} | {process_time() - used:.2f} | {peak - before:.0f} | {size:.1f} |")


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
    print("| Campaign | Seconds | Of which on the processor | More memory, MB | Page, MiB |")
    async with simulate(folder / "long.db") as server:
        await histories.civil_war(server, 2800)
        await add_photos(server, 100)
        await measure(server, "civil-war, long")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
