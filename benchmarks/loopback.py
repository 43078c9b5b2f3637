"""Running a bot's process on the loopback stand-in, and watching it through /proc."""

import asyncio
from pathlib import Path
from time import perf_counter, time

DEFERRED = 5


async def catch_up(server) -> None:
    """Before a database is made on the simulated server, or the real process would find that it had long been down."""
    await server.skip(time() + 3600 - server.env.now().timestamp())


async def start(wire, database, **options):
    """The process, and the seconds until it was ready."""
    began = perf_counter()
    process = await wire.launch(database, **options)
    await wire.login()
    await process.stdout.readuntil(b"Ready, in")
    ready = perf_counter() - began
    await quiet(process)
    return process, ready


def megabytes(process, measure="VmRSS") -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition(f"{measure}:")[2].split()[0]) * 1024 / 10**6


def forget_peak(process) -> float:
    """Set the peak back to the present memory, and return that."""
    Path(f"/proc/{process.pid}/clear_refs").write_text("5")
    return megabytes(process)


async def quiet(process) -> None:
    """Wait until the process has finished whatever follows its replies."""
    idle = 0
    while idle < 3:
        await asyncio.sleep(0.002)
        threads = Path(f"/proc/{process.pid}/task").glob("*/stat")
        asleep = all(each.read_text().rpartition(")")[2].split()[0] == "S" for each in threads)
        idle = idle + 1 if asleep else 0
