"""What a campaign costs besides its commands: memory, and drawing its map."""

import io
import tracemalloc
from statistics import median
from time import perf_counter

from bot import pictures
from rules.campaigns.service import Campaigns
from rules.storage import store
from rules.storage.campaign import Campaign

REDRAWS = 8


async def describe(campaigns: Campaigns, campaign: Campaign) -> str:
    tracemalloc.start()
    loaded = await store.load(campaigns.db, campaign.id)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    state = f"The state is {len(loaded.position.snapshot) / 1000:.0f} KB, and {held / 1000:.0f} KB in memory."
    return f"{state}\n{await _redraws(campaigns, campaign)}"


async def _redraws(campaigns: Campaigns, campaign: Campaign) -> str:
    """The campaign's last few maps, each against only encoding it as Pillow's default PNG."""
    journal, rules, maps = await campaigns.journal(campaign), campaign.rules, {}
    for snapshot in reversed(await journal.snapshots(range(journal.length)[-300:])):
        if picture := rules.reports.map(rules.view(journal.state(snapshot), None, True), None).picture:
            maps[picture.data] = picture
        if len(maps) == REDRAWS:
            break
    ours, plain, size = [], [], 0
    for picture in reversed(maps.values()):
        began = perf_counter()
        size = max(size, len(pictures.draw(picture)))
        ours.append(perf_counter() - began)
        image = pictures._image(picture.kind, picture.data).convert("RGB")
        began = perf_counter()
        image.save(io.BytesIO(), "PNG")
        plain.append(perf_counter() - began)
    return f"Map: {1000 * median(ours):.0f} ms, {median(ours) / median(plain):.2f}x a default PNG; {size // 1000} KB"
