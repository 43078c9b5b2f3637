"""Erased means gone from the bytes on the disk."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

from rules.campaigns import privacy
from rules.campaigns.callers import Caller
from rules.campaigns.service import Campaigns
from rules.core import engine
from rules.core.engine import Move
from rules.core.lifecycle import Create
from rules.games.registry import RULESETS
from rules.storage import store
from rules.storage.campaign import Member

INDEX_PAGES = (2, 10)  # a page's first byte. The members' table is stored as an index too
NOW = datetime(2027, 1, 1, tzinfo=UTC)


def on_disk(database):
    return b"".join(file.read_bytes() for file in database.parent.glob(f"{database.name}*"))


async def test_a_member_can_be_erased_from_the_disk(war):
    await war.do("Wing Commander", "/campaign join name:Rebels")
    await war.do("rebel", "press Welcome")
    await war.do("Wing Commander", "/attack system name:Hoth")
    await war.refused("Wing Commander", "/privacy")
    await war.do("Wing Commander", "press Erase")
    data = on_disk(war.server.database)
    assert b"Wing Commander" not in data and war.id("Wing Commander").to_bytes(8) not in data
    assert "Rebels v Empire at Hoth · 1 Jan · a former player" in await war.refused("gm", "/history")


async def test_no_copy_of_an_erased_id_stays_in_the_pages_of_hundreds_of_campaigns(tmp_path):
    campaigns = Campaigns(tmp_path / "adjutant.db")
    await campaigns.db.open()
    await campaigns.db.rows("PRAGMA synchronous=OFF")
    rng = random.Random(1)
    users = [rng.randrange(2**59, 2**60) for _ in range(2400)]
    gm = Caller(1, "GM", 1, 1, NOW)
    outcome = engine.create(RULESETS["civil-war"], Create(name="War"), 1, NOW, bytes(32))
    for channel in range(1, 401):
        founder = replace(gm, channel=channel)
        await campaigns.found(founder, bytes(32), Move(Create(name="War"), NOW, 1), outcome, {1: Member(1, "GM")})
    # Members arrive in no order, so rows are moved from page to page.
    places = rng.sample([(id_, key) for id_ in range(1, 401) for key in range(2, 8)], len(users))
    for user, (id_, key) in zip(users, places, strict=True):
        await campaigns.db.commit(store.members(id_, {key: Member(user, f"Name {user}")}))
    await campaigns.db.close()
    campaigns = Campaigns(tmp_path / "adjutant.db")
    await campaigns.db.open()
    data = on_disk(campaigns.db.path)
    # Each id belongs in the table and in its index. Any more are copies that deleting the row would leave.
    pages = b"".join(data[at : at + 4096] for at in range(0, len(data), 4096) if data[at] in INDEX_PAGES)
    copied = [user for user in users if pages.count(user.to_bytes(8)) > 2][:10]
    for user in copied:
        await privacy.erase(campaigns, user, NOW)
        data = on_disk(campaigns.db.path)
        assert user.to_bytes(8) not in data and f"Name {user}".encode() not in data
    assert copied and await campaigns.db.rows("SELECT count(*) FROM members WHERE user > 1") == [(2400 - len(copied),)]
    await campaigns.db.close()


async def test_what_a_reader_holds_in_the_log_goes_when_it_has_finished(war):
    with closing(sqlite3.connect(war.server.database, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM members").fetchall()
        await war.do("imperial", "/privacy")
        assert "Another program is reading" in (await war.do("imperial", "press Erase")).text
        await war.server.skip(300)
        reader.execute("COMMIT")
        await war.server.skip(60)
        data = on_disk(war.server.database)
    assert b"imperial" not in data and war.id("imperial").to_bytes(8) not in data


async def test_erasing_oneself_in_a_lobby_with_secrets_is_no_way_to_change_sides(club):
    await club.do("gm", "/campaign create ruleset:imperial-storm name:Storm")
    await club.script("as spy\n/campaign join name:Red\n/privacy\npress Erase")
    assert club.id("spy").to_bytes(8) not in on_disk(club.server.database)
    reply = await club.do("spy", "/campaign join name:Blue")
    assert "asks to join Blue" in reply.text and "had seen the secrets of Red" in reply.text
    assert not (await club.state()).seats["Blue"].members
    assert "joins as Red" in (await club.do("newcomer", "/campaign join name:Red")).text
