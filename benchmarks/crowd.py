"""One club's moves in the real process, while other members ask for heavy work as fast as it is answered.

    python -m benchmarks.crowd [--entries N] [--seconds N]

The campaign cache is first filled with Necromunda campaigns, and each heavy command is timed alone, on a long Civil
War. Linux only: memory is read from /proc.
"""

import argparse
import asyncio
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from itertools import count, cycle
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from aiohttp import web

from benchmarks import histories
from benchmarks.club import Club
from benchmarks.games import play_tour
from benchmarks.loopback import catch_up, forget_peak, megabytes, quiet, start
from benchmarks.stopwatch import Stopwatch
from bot.demo.player import Player
from bot.demo.server import simulate
from rules.campaigns import cache
from tests.harness.wire import stand_in

FLOOD = 30  # chronicles that one onlooker asks for at once
DEEPEST = 2900  # entries, which is nearly as far as an undo reaches
GMS_JOBS = ("deep undo", "export")
OTHER_CLUB = 7
FIRST_COPY = 5000  # a channel


class Crowd:
    def __init__(self, wire, channel, gm, entries, export_url, export_size):
        self._wire = wire
        self._channel = channel
        self._gm = gm
        self._file = {"id": "9", "filename": "campaign.jsonl.gz", "size": export_size}
        self._file |= {"url": export_url, "proxy_url": export_url}
        self._empty_channels = count(1000)
        self._oldest = str(max(6, entries - DEEPEST))
        self._winners = cycle(("Rebels", "Empire"))
        self.slowest_first = 0.0  # of the first responses
        self.done = Counter()
        self.jobs = {
            "chronicle": lambda: self.ask("campaign chronicle", 1),
            "import": self._import,
            "map": lambda: self.ask("map", 3),
            "history": lambda: self.ask("history", 4),
            "odds 1000d6": lambda: self.ask("odds", 5, expression="1000d6"),
            "deep undo": self._correct,
            "export": lambda: self.ask("campaign export", gm),
        }

    async def ask(self, command, by, **options):
        return await self._wire.card_for(
            self._noting(self._wire.slash(command, by=by, channel=self._channel, **options))
        )

    async def _noting(self, asking):
        began = perf_counter()
        first = await asking
        self.slowest_first = max(self.slowest_first, 1000 * (first["arrived"] - began))
        return first

    async def _correct(self):
        """The preview, and then the correction itself."""
        preview = await self.ask("undo", self._gm, entry=self._oldest, winner=next(self._winners))
        if not preview["embeds"]:
            return preview
        return await self._wire.card_for(self._noting(self._wire.click(preview, "Undo it", self._gm)))

    async def _import(self):
        option = {"name": "import", "type": 1, "options": [{"name": "file", "type": 11, "value": "9"}]}
        data = {"id": "1", "name": "campaign", "type": 1, "options": [option]}
        data["resolved"] = {"attachments": {"9": self._file}}
        return await self._wire.card_for(self._wire.interact(2, data, 2, next(self._empty_channels)))

    async def keep_asking(self, *names):
        for name in cycle(names):
            answer = await self.jobs[name]()
            self.done[name if answer["embeds"] else "refused"] += 1
            # Within the default limit of 300 commands a minute.
            await asyncio.sleep(0.4)


async def prepare(database, entries):
    async with simulate(database) as server:
        await catch_up(server)
        club = Club(server, Stopwatch(), database.parent)
        with club.untimed():
            await play_tour(club, "necromunda", 1)
        await server.enter("long")
        await histories.civil_war(server, entries)
        exported = await Player(server).do("/campaign export")
        export = await exported.response.attachments[0].read()
    club.campaign.posts = []
    club.campaign.contents.lines.clear()
    copies = range(FIRST_COPY, FIRST_COPY + cache.DEFAULT_MB * 10**6 // cache.weight(club.campaign) + 1)
    copy_campaign(database, club.campaign.id, copies)
    return server.guild.id, server.channel.id, server.member("gm").id, export, copies


def copy_campaign(database, original, channels):
    """Its newest state, into each channel. A copy's id is its channel's."""
    newest = "WHERE id = (SELECT max(id) FROM journal WHERE campaign = ?)"
    tables = {
        "campaigns": ("WHERE id = ?", "id = ?1, channel = ?1"),
        "members": ("WHERE campaign = ?", "campaign = ?1"),
        "texts": ("WHERE campaign = ?", "campaign = ?1"),
        "journal": (newest, "id = NULL, campaign = ?1"),
    }
    with closing(sqlite3.connect(database)) as db, db:
        for table, (which, changes) in tables.items():
            db.execute(f"CREATE TEMP TABLE copied AS SELECT * FROM {table} {which}", (original,))
            for channel in channels:
                db.execute(f"UPDATE copied SET {changes}", (channel,))
                db.execute(f"INSERT INTO {table} SELECT * FROM copied")
            db.execute("DROP TABLE copied")


async def moves(wire, seconds):
    """The time that each took."""
    times = []
    until = perf_counter() + seconds
    for side in cycle(("Rebels", "Empire")):
        if side == "Rebels" and perf_counter() > until:
            break
        for command, options in (("attack system", {"name": "Ilum", "for_": side}), ("result", {"winner": "draw"})):
            began = perf_counter()
            answer = await wire.slash(command, channel=OTHER_CLUB, **options)
            times.append(1000 * (perf_counter() - began))
            assert answer.get("embeds"), answer
            await asyncio.sleep(0.04)
    return times


def report(title, times):
    worst = f"99th percentile {quantiles(times, n=100, method='inclusive')[-1]:.0f} ms, slowest {max(times):.0f} ms"
    print(f"{title}: {len(times)} moves, median {median(times):.1f} ms, {worst}")


async def serve(data):
    async def download(request):
        return web.Response(body=data)

    app = web.Application()
    app.add_routes([web.get("/", download)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    return runner


async def main(options, folder):
    guild, channel, gm, export, copies = await prepare(folder / "long.db", options.entries)
    files = await serve(export)
    async with stand_in() as wire:
        wire.guilds = [guild]
        wire.home = guild
        bot, _ = await start(wire, folder / "long.db", commands_per_minute=10**6)
        idle = megabytes(bot)
        for copy in copies:
            answer = await wire.slash("campaign pause", by=gm, channel=copy)
            assert answer.get("embeds"), answer
        print(f"{len(copies)} campaigns fill the cache: from {idle:.0f} MB to {megabytes(bot):.0f}")
        crowd = Crowd(wire, channel, gm, options.entries, f"http://127.0.0.1:{files.addresses[0][1]}/", len(export))
        for name, job in crowd.jobs.items():
            before = forget_peak(bot)
            began = perf_counter()
            answer = await job()
            assert answer["embeds"], answer
            took = f"{1000 * (perf_counter() - began):.0f} ms and {max(megabytes(bot, 'VmHWM') - before, 0):.0f} MB"
            print(f"{name}, alone and for the first time: {took}")
            await quiet(bot)
        print(f"The slowest of their first responses took {crowd.slowest_first:.0f} ms")
        await wire.slash("campaign create", ruleset="civil-war", name="Timed", channel=OTHER_CLUB)
        await wire.slash("campaign start", dice="heads", channel=OTHER_CLUB)
        report("With nothing beside them", await moves(wire, 2))
        flood = [asyncio.create_task(crowd.ask("campaign chronicle", 6)) for _ in range(FLOOD)]
        # An export is an entry, and a correction starts again after each that comes while it is being worked out.
        askers = [GMS_JOBS, *((name,) for name in crowd.jobs if name not in GMS_JOBS)]
        asking = [asyncio.create_task(crowd.keep_asking(*names)) for names in askers]
        report("In the crowd", await moves(wire, options.seconds))
        refused = sum(task.done() and "long requests" in task.result()["content"] for task in flood)
        print(f"Finished meanwhile: {dict(crowd.done)}. Of {FLOOD} chronicles at once, {refused} were refused")
        print(f"Peak memory: {megabytes(bot, 'VmHWM'):.0f} MB")
        for task in flood + asking:
            task.cancel()
    await files.cleanup()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--entries", type=int, default=1500)
    parser.add_argument("--seconds", type=int, default=60)
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(parser.parse_args(), Path(temporary)))
