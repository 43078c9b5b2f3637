"""The real process, killed at random moments in busy play. `--kills 200 -s` is the long run."""

import asyncio
import json
import random
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import count

from rules.core.undo.packing import unpack
from rules.storage import codec, store
from tests.harness.wire import until

CHANNELS = range(400, 406)


def rows(database, query):
    with closing(sqlite3.connect(database)) as db:
        return db.execute(query).fetchall()


async def play(wire, channel, rng, reasons, acknowledged):
    """Never stops, and never looks at the game: a refused command costs nothing."""
    while True:
        reason = f"reason {next(reasons)}."
        command, options = rng.choice(
            [
                ("attack system", {"name": "Ilum", "for_": "Rebels"}),
                ("attack system", {"name": "Ilum", "for_": "Empire"}),
                ("result", {"winner": "draw"}),
                ("gm cancel", {"reason": reason}),
                ("gm adjust", {"seat": "Rebels", "what": "renown", "value": str(rng.randint(1, 9)), "reason": reason}),
            ]
        )
        if (await wire.slash(command, channel=channel, **options)).get("embeds"):
            acknowledged.append((channel, command, options.get("reason")))


def check_database(database, acknowledged, kills):
    assert rows(database, "PRAGMA integrity_check") == [("ok",)] and not rows(database, "PRAGMA foreign_key_check")
    journal = rows(
        database, "SELECT channel, kind, action ->> 'reason' FROM journal JOIN campaigns c ON c.id = campaign"
    )
    saved = Counter(each for each in journal if not each[1].startswith("campaign"))
    assert not Counter(acknowledged) - saved, "an acknowledged action was lost"
    assert all(times == 1 for (_, _, reason), times in saved.items() if reason), "an action was saved twice"
    # Each kill can catch one action in each channel between its commit and its reply.
    assert saved.total() - len(acknowledged) <= kills * len(CHANNELS)
    newest = f"SELECT channel, numbers, {store.SNAPSHOT} FROM campaigns c JOIN journal"
    newest += " ON journal.id = (SELECT max(id) FROM journal WHERE campaign = c.id)"
    for channel, numbers, *snapshot in rows(database, newest):
        state, kinds = (
            json.loads(codec.unpacked(*snapshot)),
            Counter(kind for each, kind, _ in journal if each == channel),
        )
        assert sum(json.loads(numbers).values()) == kinds.total()
        assert state["turn"] == 1 + kinds["result"]
        assert len(state["battles"]) == kinds["attack system"] - kinds["result"] - kinds["gm cancel"]


async def test_a_killed_bot_loses_nothing(wire, tmp_path, request):
    database, rng, reasons, acknowledged = tmp_path / "adjutant.db", random.Random(1), count(), []
    kills = request.config.getoption("kills")
    for kill in range(1, kills + 1):
        process = await wire.launch(database, commands_per_minute=10**6)
        await wire.login()
        for channel in CHANNELS if kill == 1 else ():
            await wire.slash("campaign create", ruleset="civil-war", name="Ours", channel=channel)
            await wire.slash("campaign start", channel=channel)
        players = [asyncio.create_task(play(wire, channel, rng, reasons, acknowledged)) for channel in CHANNELS]
        before = len(acknowledged)
        await until(lambda before=before: len(acknowledged) > before)
        await asyncio.sleep(rng.uniform(0, 0.6))
        process.kill()
        await process.communicate()
        await asyncio.sleep(0.05)
        for player in players:
            player.cancel()
        check_database(database, acknowledged, kill)

    await wire.launch(database)
    await until(lambda: rows(database, "SELECT count(*) FROM outbox WHERE message IS NULL") == [(0,)], 30 + kills)
    due = [
        (channel, f"#{entry}", notice["card"]["title"].partition(" by ")[0])
        for channel, entry, packed in rows(
            database,
            "SELECT channel, entry, notices FROM journal j JOIN campaigns c ON c.id = campaign ORDER BY channel, j.id",
        )
        for notice in json.loads(unpack(packed))
    ]
    embeds = [(channel, message["embeds"][0]) for channel in CHANNELS for message in wire.posted(channel)]
    # The board and the digests belong to no entry.
    embeds = [(channel, each) for channel, each in embeds if "footer" in each]
    arrived = [
        (channel, each["footer"]["text"].split()[0], each["title"].partition(" by ")[0]) for channel, each in embeds
    ]
    assert list(dict.fromkeys(arrived)) == due, "an announcement is missing, or out of order"
    print(f"{kills} kills, {len(acknowledged)} acknowledged actions, {len(due)} announcements")
    print(f"{len(arrived) - len(due)} announcements arrived twice")
