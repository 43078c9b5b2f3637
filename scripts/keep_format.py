"""Record the current format in tests/formats/, whose README describes the files. Run it once for each new format.

python -m scripts.keep_format

It takes some minutes, and fails if the recordings lack a kind of action, model or prompt.
"""

import asyncio
import gzip
import json
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from bot.demo.player import Player
from bot.demo.server import simulate
from rules.games.registry import RULESETS
from rules.storage.copying import back_up
from rules.storage.schema import FORMAT
from scripts.keeping import choosing, coverage, games, recording, situations

FOLDER = Path(__file__).parents[1] / "tests" / "formats" / str(FORMAT)


async def keep_demos(scratch: Path) -> None:
    """The demos' openings, as played through the bot itself."""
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


def keep_play(scratch: Path) -> None:
    folder = scratch / "played"
    folder.mkdir()
    required = {f"situation {each.__name__}" for each in situations.IN_ORDER} | {"situation long ledger", coverage.WON}
    held: set[str] = set()
    missing: set[str] = set()
    for key, rules in RULESETS.items():
        found = [*games.from_tests(key), asyncio.run(games.from_tour(key, scratch))]
        surveys = [choosing.survey(game) for game in found]
        holds, lacks = asyncio.run(recording.record(key, surveys, folder, scratch))
        required |= coverage.required(rules)
        held |= holds
        missing |= {f"{key}: {item}" for item in lacks}
    totals = Counter(item.split()[0] for item in required)
    reached = Counter(item.split()[0] for item in required & held)
    print(", ".join(f"{sort}: {reached[sort]} of {total}" for sort, total in sorted(totals.items())))
    if missing := missing | (required - held):
        raise SystemExit("\n".join(["Nothing was kept, as the recordings lack:", *sorted(missing)]))
    shutil.move(folder, FOLDER / "played")


def main(scratch: Path) -> None:
    if (FOLDER / "played").exists():
        raise SystemExit(f"Format {FORMAT} is already recorded, and a released recording must never change.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    if not (FOLDER / "saved.json").exists():
        asyncio.run(keep_demos(scratch))
    keep_play(scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, coverage.tracing_prompts():
        main(Path(temporary))
