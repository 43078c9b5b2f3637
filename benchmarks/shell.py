"""Time each `adjutant` command in a new process, with a campaign of 500 entries. `run` is timed by wire.py.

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

from benchmarks import histories
from bot.demo.player import Player
from bot.demo.server import simulate
from tests.harness.process import ADJUTANT

RUNS = 3
ENTRIES = 500


async def stored(folder: Path, entries: int) -> None:
    async with simulate(folder / f"{entries}.db") as server:
        await histories.civil_war(server, entries)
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
    asyncio.run(stored(folder, ENTRIES))
    timed(folder, "backup", *ADJUTANT, "backup", "copy.db", database=f"{ENTRIES}.db")
    timed(folder, "verify", *ADJUTANT, "verify", f"{ENTRIES}.jsonl.gz")
    timed(folder, "demo", *ADJUTANT, "demo", "--ruleset", "civil-war", "--pictures", "pictures")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
