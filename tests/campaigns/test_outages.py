"""Time offline counts against nobody. The virtual clock starts on Thursday 1 January 2026 at 00:00 UTC."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from bot.client import create_bot
from bot.presence import Presence
from rules.games.registry import RULESETS
from tests.harness.club import titles

DAY = 86400


@pytest.fixture
async def reported(war):
    """The Empire has 48 hours in which to dispute."""
    await war.script("as rebel\n/attack system name:Hoth\n/result winner:Rebels")
    return war


async def dues(club):
    return {name: timer.due for name, timer in (await club.state()).timers.items() if not timer.lapsed}


async def stands_after(club, hours):
    assert "Hoth falls to Rebels" not in titles(await club.skip(f"{hours - 1} hours"))
    assert "Hoth falls to Rebels" in titles(await club.skip("1 hour"))


async def test_a_result_can_still_be_disputed_after_three_days_off(reported):
    assert titles(await reported.watch("gm", reported.server.restart(down_for=3 * DAY))) == ["Deadlines have moved"]
    await reported.do("imperial", "press Dispute")
    (battle,) = (await reported.state()).battles.values()
    assert battle.disputed


@pytest.mark.parametrize("game", RULESETS)
async def test_every_games_timers_move_by_the_outage(club, game):
    await club.script(RULESETS[game].demo())
    await club.do("gm", "/deadline set when:in 2 days")
    before = await dues(club)
    await club.server.restart(down_for=40 * DAY)
    assert before and await dues(club) == {name: due + timedelta(days=40) for name, due in before.items()}


async def test_a_killed_bot_counts_from_its_last_sign_of_life(reported):
    await reported.skip("24 hours")
    await reported.server.stop(cleanly=False)
    await reported.server.skip(3 * DAY)
    await reported.server.start()
    await stands_after(reported, 24)


@pytest.mark.parametrize("cleanly", [True, False])
async def test_a_restart_of_a_few_seconds_leaves_no_trace(reported, cleanly):
    await reported.skip("5 hours")
    before = reported.sql("SELECT count(*) FROM journal"), await dues(reported)
    await reported.server.stop(cleanly=cleanly)
    await reported.server.skip(20)
    assert not (await reported.watch("gm", reported.server.start())).messages
    assert (reported.sql("SELECT count(*) FROM journal"), await dues(reported)) == before


async def test_a_short_outage_is_made_up_for_without_a_post(reported):
    before = await dues(reported)
    assert not (await reported.watch("gm", reported.server.restart(down_for=1200))).messages
    assert await dues(reported) == {name: due + timedelta(minutes=20) for name, due in before.items()}


async def test_even_a_brief_outage_does_not_take_the_last_minute_to_answer(reported):
    await reported.server.skip(2 * DAY - 60)
    await reported.server.restart(down_for=120)
    assert (await reported.state()).battles


async def test_the_first_command_after_the_computer_wakes_meets_no_overdue_timer(reported):
    # The wall clock jumps, and the loop's timers do not ring.
    reported.env.backend.advance_clock(3 * DAY)
    shown = (await reported.do("imperial", "/deadline show")).text
    assert f"<t:{int(datetime(2026, 1, 6, tzinfo=UTC).timestamp())}:f>" in shown


async def test_a_gateway_outage_stops_the_clock_of_a_living_process(reported):
    await reported.server.bot.on_shard_disconnect(0)
    assert not (await reported.skip("3 days")).messages
    reported.env.backend.emit("RESUMED", {"__shard_id__": 0})
    await stands_after(reported, 48)


async def test_a_server_that_is_down_loses_no_time_and_is_not_taken_for_removed(reported):
    guild = {"id": str(reported.server.guild.id)}
    reported.env.backend.emit("GUILD_DELETE", guild | {"unavailable": True})
    assert not (await reported.skip("40 days")).messages
    assert reported.sql("SELECT removed_at FROM campaigns") == [(None,)]
    reported.env.backend.emit("GUILD_CREATE", guild | {"unavailable": False, "name": "Club", "member_count": 3})
    await stands_after(reported, 48)


async def test_a_report_that_nobody_could_see_does_not_come_to_stand(war):
    await war.script("as rebel\n/attack system name:Hoth\n/status")
    war.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    await war.do("rebel", "press Rebels won")
    await war.skip("5 days")
    war.env.backend.faults.clear()
    await war.do("gm", "/status")
    await stands_after(war, 48)


@pytest.mark.parametrize(("days", "due", "next_due"), [(2, 6, 6), (4, 10, 13)])
async def test_club_night_keeps_its_date_if_the_time_can_be_made_up_before_it(war, days, due, next_due):
    await war.do("gm", "/deadline set when:2026-01-06 19:00 every:1 week")
    await war.server.restart(down_for=days * DAY)
    assert await dues(war) == {"deadline": datetime(2026, 1, due, 19, tzinfo=UTC)}
    await war.script("as rebel\n/attack system name:Hoth\nas gm\n/result winner:Rebels")
    assert await dues(war) == {"deadline": datetime(2026, 1, next_due, 19, tzinfo=UTC)}


async def test_an_undo_replays_an_outage_and_cannot_take_it_back(war):
    await war.do("rebel", "/war casualty name:Porkins")
    await war.server.restart(down_for=3 * DAY)
    assert "can't be undone" in await war.refused("gm", "/undo entry:6")
    await war.script("as rebel\n/undo\npress Undo it")
    assert not (await war.state()).sides["Rebels"].fallen
    assert await dues(war) == {"deadline": datetime(2026, 1, 18, tzinfo=UTC)}


async def test_with_no_note_of_when_it_was_last_up_the_newest_entry_serves(reported):
    await reported.server.stop()
    reported.sql("DELETE FROM meta WHERE key = 'seen'")
    await reported.server.skip(3 * DAY)
    await reported.server.start()
    await stands_after(reported, 48)


async def test_deadlines_start_although_the_database_was_locked_as_the_bot_became_ready(reported, monkeypatch):
    await reported.server.stop()
    await reported.server.skip(DAY)
    monkeypatch.setattr("rules.storage.database.PATIENCE", 0.01)
    with closing(sqlite3.connect(reported.server.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        await reported.server.start()
    assert "Hoth falls to Rebels" in titles(await reported.skip("49 hours"))


async def test_with_default_settings_a_skipped_day_is_no_outage(reported):
    await reported.server.stop()
    await reported.server.start(create_bot(reported.server.database))
    await reported.skip("1 day")
    assert not reported.sql("SELECT 1 FROM journal WHERE kind = 'outage'")


async def test_a_servers_data_goes_thirty_days_after_removal(war):
    war.env.backend.remove_guild(war.server.guild.id)
    await war.server.restart()
    await war.server.skip(29.9 * DAY)
    assert war.sql("SELECT count(*) FROM campaigns") == [(1,)]
    await war.server.skip(0.2 * DAY)
    assert war.sql("SELECT (SELECT count(*) FROM journal), count(*) FROM members") == [(0, 0)]


async def test_in_a_server_without_the_bot_user_none_is_opened_and_one_in_play_is_kept(war, monkeypatch, tmp_path):
    monkeypatch.setattr(Presence, "is_in", lambda *_: False)
    await war.server.restart()
    assert war.sql("SELECT removed_at NOT NULL FROM campaigns") == [(1,)]
    await war.skip("1 day")
    await war.do("rebel", "/attack system name:Hoth")
    assert "Time is up: Turn 1" in titles(await war.skip("40 days"))
    assert war.sql("SELECT count(*) FROM campaigns") == [(1,)]
    war.server.channel = war.server.guild.create_text_channel("other")
    (tmp_path / "export").write_bytes(b"x")
    for line in ("/campaign create ruleset:civil-war name:New", f"/campaign import file:{tmp_path / 'export'}"):
        assert "<https://discord.com/oauth2/authorize?client_id=" in await war.refused("gm", line)
