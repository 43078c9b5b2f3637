"""Time each `adjutant` command in a new process, with a short and a long campaign. `run` is timed by wire.py.

python -m benchmarks.shell
"""

import asyncio
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.growth import drawn_out
from bot.demo.player import Player
from bot.demo.server import simulate
from rules.games.registry import RULESETS
from tests.harness.process import ADJUTANT

RUNS, ENTRIES = 5, (500, 5000)


async def stored(folder: Path, entries: int) -> None:
    async with simulate(folder / f"{entries}.db") as server:
        await drawn_out(server, entries)
        exported = await Player(server).do("/campaign export")
        (folder / f"{entries}.jsonl.gz").write_bytes(await exported.response.attachments[0].read())


def timed(folder: Path, name: str, *command: str, database: str = "") -> None:
    times, env = [], os.environ | {"ADJUTANT_DATABASE": str(folder / database)}
    for _ in range(RUNS):
        (folder / "copy.db").unlink(missing_ok=True)
        began = perf_counter()
        subprocess.run(command, cwd=folder, env=env, input=b"", stdout=subprocess.DEVNULL, check=True)
        times.append(perf_counter() - began)
    print(f"| {name} | {median(times):.2f} s |")


def main(folder: Path) -> None:
    timed(folder, "python, doing nothing", sys.executable, "-c", "")
    for line in ("--help", "roll 2d6+3", "roll 1000d6", "odds 2d6", "odds 1000d6", "odds 2d6 --chart chart.png"):
        timed(folder, line, *ADJUTANT, *line.split())
    for entries in ENTRIES:
        asyncio.run(stored(folder, entries))
        timed(folder, f"backup, {entries} entries", *ADJUTANT, "backup", "copy.db", database=f"{entries}.db")
        timed(folder, f"verify, {entries} entries", *ADJUTANT, "verify", f"{entries}.jsonl.gz")
    for game in RULESETS:
        timed(folder, f"demo, {game}", *ADJUTANT, "demo", "--ruleset", game, "--pictures", "pictures")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
