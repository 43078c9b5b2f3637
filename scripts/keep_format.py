"""Save a database and each game's export in the current format, for tests/formats/. Run it once for each new format.

python -m scripts.keep_format
"""

import asyncio
import gzip
import json
import tempfile
from pathlib import Path

from bot.demo.player import Player
from bot.demo.server import simulate
from rules.games.registry import RULESETS
from rules.storage.database import back_up
from rules.storage.schema import FORMAT

FOLDER = Path(__file__).parents[1] / "tests" / "formats" / str(FORMAT)


async def main(scratch: Path) -> None:
    FOLDER.mkdir(parents=True)
    kept = {}
    async with simulate(scratch / "played.db") as server:
        channels, player = {key: server.guild.create_text_channel(key) for key in RULESETS}, Player(server)
        for key, rules in RULESETS.items():
            server.channel = channels[key]
            undo = ["as gm", "/campaign set setting:confirm_hours value:12", "/undo", "press Undo it"]
            for line in (*rules.demo().splitlines(), *undo):
                await player.do(line)
        # Only now, as an opening that skips time moves every campaign's clock.
        for key, rules in RULESETS.items():
            server.channel = channels[key]
            exported = await player.do("/campaign export")
            (FOLDER / f"{key}.jsonl.gz").write_bytes(await exported.response.attachments[0].read())
            campaign = await server.bot.campaigns.get(len(kept) + 1)
            facts = [[fact.seat, fact.what, fact.value] for fact in rules.facts(campaign.state)]
            kept[key] = {"entries": sum(campaign.position.numbers.values()), "facts": facts}
    back_up(scratch / "played.db", scratch / "copy.db")
    (FOLDER / "adjutant.db.gz").write_bytes(gzip.compress((scratch / "copy.db").read_bytes()))
    (FOLDER / "saved.json").write_text(json.dumps(kept) + "\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
