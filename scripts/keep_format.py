"""Record the present format in tests/formats/, whose README describes the files: `python -m scripts.keep_format`."""

import asyncio
import gzip
import json
import random
import tempfile
from pathlib import Path

from bot.demo.player import Player
from bot.demo.server import Server, simulate
from rules.games.registry import RULESETS
from rules.storage.codec import FORMAT
from rules.storage.upkeep.copying import back_up
from tests.formats import product, schemas
from tests.formats.playing import play_on

RELEASED = 1  # the newest format that users have stored
FOLDER = schemas.FOLDER.parent
_MOVES = 25
_HOUSEKEEPING = (
    "/campaign resume",
    "/night set when:in 2 days every:1 week place:The hall",
    "/campaign news text:The campaign is under way.",
    "/campaign set setting:confirm_hours value:12",
    "/undo",
    "press Undo it",
)


async def _play(server: Server, key: str) -> None:
    """The demo's opening, and then presses at random."""
    player = Player(server)
    for line in RULESETS[key].demo().splitlines():
        await player.do(line)
    campaigns = server.bot.campaigns
    played = product.Played(campaigns, await campaigns.find(server.channel.id))
    now, _ = await play_on(played, random.Random(key), server.env.now(), _MOVES)
    await server.skip(max((now - server.env.now()).total_seconds(), 0))
    # Time that is skipped for the next campaign passes for this one too.
    await Player(server).do("/campaign pause")


async def keep(scratch: Path) -> None:
    kept = {}
    async with simulate(scratch / "played.db") as server:
        channels = {key: server.guild.create_text_channel(key) for key in RULESETS}
        for key in RULESETS:
            server.channel = channels[key]
            await _play(server, key)
        for key, rules in RULESETS.items():
            server.channel = channels[key]
            player = Player(server)
            for line in _HOUSEKEEPING:
                await player.do(line)
            exported = await player.do("/campaign export")
            (FOLDER / f"{key}.jsonl.gz").write_bytes(await exported.response.attachments[0].read())
            campaign = await server.bot.campaigns.find(server.channel.id)
            facts = [[fact.seat, fact.what, fact.value] for fact in rules.facts(campaign.state)]
            kept[key] = {"entries": sum(campaign.position.numbers.values()), "facts": facts}
    back_up(scratch / "played.db", scratch / "copy.db")
    (FOLDER / "adjutant.db.gz").write_bytes(gzip.compress((scratch / "copy.db").read_bytes()))
    (FOLDER / "saved.json").write_text(json.dumps(kept) + "\n", "utf-8")


if __name__ == "__main__":
    if FORMAT <= RELEASED:
        raise SystemExit(f"Format {FORMAT} is released, and its recording never changes. Raise FORMAT first.")
    schemas.write()
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(keep(Path(temporary)))
