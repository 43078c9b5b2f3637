"""A full disk, a locked database, a damaged campaign, and many campaigns at once."""

import asyncio
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from rules.campaigns.callers import Caller, Played
from rules.campaigns.service import Campaigns
from rules.core.battles.results import Result
from rules.core.lifecycle import Start
from rules.core.model import Refused
from rules.games.civil_war.attacks import AttackSystem
from rules.games.civil_war.squadrons.casualties import Casualty
from rules.storage import store

NOW = datetime(2027, 1, 1, tzinfo=UTC)


async def test_a_full_disk_gets_an_honest_reply_and_changes_nothing(war, errors):
    db = war.server.bot.campaigns.db
    await db.rows("PRAGMA max_page_count = 1")
    for number in range(50):
        reply = await war.do("rebel", f"/war casualty name:Wingmate {number}")
        if not reply.public:
            break
    assert "disk is full" in reply.text and "nothing has changed" in reply.text and errors.pop()
    await db.rows("PRAGMA max_page_count = 1000000")
    await war.do("rebel", "/war casualty name:The last")
    await war.server.restart()
    assert (await war.state()).sides["Rebels"].fallen == [*(f"Wingmate {n}" for n in range(number)), "The last"]


async def test_a_locked_database_gets_an_honest_reply_and_changes_nothing(war, errors):
    await war.server.bot.campaigns.db.rows("PRAGMA busy_timeout = 10")
    with closing(sqlite3.connect(war.server.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "database is locked" in await war.refused("rebel", "/attack system name:Hoth") and errors.pop()
        assert "choose your attack" in (await war.do("rebel", "/status")).text
    assert "the battle of Endor" in (await war.do("rebel", "/attack system name:Endor")).text


async def test_a_campaign_that_cannot_be_loaded_stops_no_other(war):
    broken, war.server.channel = war.server.channel, war.server.guild.create_text_channel("other")
    await war.script("/campaign create ruleset:civil-war name:Other\n/campaign start dice:heads")
    war.sql("UPDATE journal SET state = x'00' WHERE campaign = 1")
    await war.server.restart()
    assert "Reminder: Turn 1" in (await war.skip("11 days")).text
    war.server.channel = broken
    assert "restore it from a backup" in await war.refused("rebel", "/status")
    await war.script("as rebel\n/privacy\npress Erase")
    assert not war.sql("SELECT * FROM members WHERE user = ?", war.id("rebel"))


async def test_fifty_reports_of_one_battle_at_once_have_one_effect(war):
    await war.do("rebel", "/attack system name:Hoth")
    callers = [
        Caller(war.id(who), who, war.server.guild.id, war.server.channel.id, NOW) for who in ("rebel", "imperial")
    ]
    reports = (war.server.bot.campaigns.act(caller, Result, {"winner": "Rebels"}) for caller in callers * 25)
    outcomes = await asyncio.gather(*reports, return_exceptions=True)
    assert sum(isinstance(each, Refused) for each in outcomes) == 48
    assert [side.renown for side in (await war.state()).sides.values()] == [2, 1]


async def test_a_refusal_or_a_failed_commit_among_moves_that_arrive_together_loses_nothing(tmp_path):
    campaigns = Campaigns(tmp_path / "adjutant.db")
    await campaigns.db.open()
    gms = [Caller(1, "GM", 1, channel, NOW) for channel in range(1, 7)]

    async def together(name):
        moves = (campaigns.act(gm, Casualty, {"name": name, "for": "Rebels"}) for gm in gms)
        return [type(each) for each in await asyncio.gather(*moves, return_exceptions=True)]

    try:
        for gm in gms:
            await campaigns.create(gm, "civil-war", {"name": "War"})
            if gm.channel != 3:
                await campaigns.act(gm, Start, {})
        await campaigns.db.rows("PRAGMA query_only=ON")
        assert await together("Lost") == [sqlite3.OperationalError] * 2 + [Refused] + [sqlite3.OperationalError] * 3
        await campaigns.db.rows("PRAGMA query_only=OFF")
        assert await together("Kept") == [Played] * 2 + [Refused] + [Played] * 3
        for gm in gms:
            campaign = await campaigns.find(gm.channel)
            assert campaign.state.sides["Rebels"].fallen == ([] if gm.channel == 3 else ["Kept"])
            assert (await store.load(campaigns.db, campaign.id)).position.snapshot == campaign.position.snapshot
    finally:
        await campaigns.db.close()


async def test_two_hundred_campaigns_at_once_never_mix(tmp_path):
    # So few are kept in memory that each is also dropped and loaded again while the others play.
    campaigns = Campaigns(tmp_path / "adjutant.db")
    campaigns.cache.most_bytes = 3 * 10**6
    await campaigns.db.open()

    async def play(number):
        gm = Caller(number, f"GM {number}", number % 7, number, NOW)
        await campaigns.create(gm, "civil-war", {"name": f"War {number}"})
        await campaigns.act(gm, Start, {"dice": "heads"})
        system = (await campaigns.find(number)).state.open_systems[number % 30]
        await campaigns.act(gm, AttackSystem, {"name": system, "for": "Rebels"})
        await campaigns.act(gm, Casualty, {"name": f"Wingmate {number}", "for": "Empire"})
        await campaigns.act(gm, Result, {"winner": ("Rebels", "Empire")[number % 2]})
        return system

    try:
        systems = await asyncio.gather(*map(play, range(1, 201)))
        for number, system in enumerate(systems, 1):
            campaign = await campaigns.find(number)
            state = campaign.state
            assert (state.name, state.sides["Empire"].fallen) == (f"War {number}", [f"Wingmate {number}"])
            assert len(state.owners) == 3 and state.owners[system] == ("Rebels", "Empire")[number % 2]
            assert [member.name for member in campaign.members.values()] == [f"GM {number}"]
            assert len(campaign.posts) == 7 and campaign.posts[0].notice.card.title == f"War {number}"
    finally:
        await campaigns.db.close()
