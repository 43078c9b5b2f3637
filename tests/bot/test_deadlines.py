"""Deadlines and reminders on the virtual clock, which starts on Thursday 1 January 2026 at 00:00 UTC."""

from datetime import UTC, datetime

import pytest
from discord import Locale

from tests.harness.club import text, titles


def stamp(*when):
    return f"<t:{int(datetime(*when, tzinfo=UTC).timestamp())}:f>"


@pytest.fixture
async def paris(war):
    await war.do("gm", "/campaign set setting:timezone value:paris")
    return war


async def test_reminders_come_three_days_and_a_day_before_and_when_due(war):
    for wait, expected in (
        ("11 days", "Reminder: Turn 1"),
        ("2 days", "Reminder: Turn 1"),
        ("1 day", "Time is up: Turn 1"),
    ):
        hours = int(wait.split()[0]) * 24
        assert not (await war.skip(f"{hours - 1} hours")).messages
        reply = await war.skip("1 hour")
        assert (titles(reply), reply.pinged - {war.id("gm")}) == ([expected], {war.id("rebel")})
        assert reply.labels == ["Attack a system"]
    assert titles(await war.skip("8 weeks")) == ["Rebels may need a substitute"]
    assert "the battle of Hoth" in (await war.do("rebel", "/attack system name:Hoth")).text


async def test_a_battle_reminds_both_sides_in_one_message(war):
    await war.do("rebel", "/attack system name:Hoth")
    reply = await war.skip("11 days")
    assert len(reply.public) == 1 and reply.pinged == {war.id("rebel"), war.id("imperial")} and "Draw" in reply.labels


async def test_the_reminder_times_are_a_setting_and_a_change_sends_none_for_the_past(war):
    await war.skip("10 days")
    await war.do("gm", "/campaign set setting:reminders value:1 week and 2 hours")
    assert titles(await war.skip("5 days")) == ["Reminder: Turn 1"]


async def test_a_deadline_is_read_in_the_campaigns_zone_and_echoed_as_a_timestamp(paris):
    assert stamp(2027, 7, 2, 7) in (await paris.do("gm", "/deadline set when:2027-07-02 09:00")).text
    await paris.server.restart()
    assert stamp(2027, 7, 2, 7) in await paris.refused("visitor", "/deadline show")
    assert "Only the GM" in await paris.refused("rebel", "/deadline set when:tomorrow")


async def test_the_times_that_are_easily_misread(paris):
    assert "Which 7" in await paris.refused("gm", "/deadline set when:tomorrow at 7")
    assert "already passed" in await paris.refused("gm", "/deadline set when:2025-12-25 19:00")
    # The simulated members use American English.
    assert "Wednesday 4 March 2026, 19:00" in (await paris.do("gm", "/deadline set when:03/04 19:00")).text
    await paris.skip("1 day")
    assert stamp(2026, 1, 3, 18) in (await paris.do("gm", "/deadline set when:saturday 7pm")).text
    await paris.skip("11 weeks")
    # From 20 March, 01:00 in Paris, across the clock change of 29 March.
    assert stamp(2026, 4, 2, 23) in (await paris.do("gm", "/deadline set when:in 2 weeks")).text


async def test_a_british_member_puts_the_day_first(paris, monkeypatch):
    monkeypatch.setattr("discord.Interaction.locale", property(lambda _: Locale.british_english, lambda *_: None))
    assert "Friday 3 April 2026, 19:00" in (await paris.do("gm", "/deadline set when:03/04 19:00")).text


async def test_autocomplete_shows_how_a_time_was_read(paris):
    readings = await paris.suggest("gm", "/deadline set when:tomorrow at 7")
    assert [each["name"] for each in readings] == [
        f"Friday 2 January 2026, {at} (Europe/Paris)" for at in ("07:00", "19:00")
    ]
    assert stamp(2026, 1, 2, 18) in (await paris.do("gm", f"/deadline set when:{readings[1]['value']}")).text
    assert "can't read" in (await paris.suggest("gm", "/deadline set when:whenever"))[0]["name"]
    assert len(await paris.suggest("gm", "/deadline set when:")) == 4


async def test_club_night_keeps_its_local_time_across_a_clock_change(paris):
    await paris.do("gm", "/deadline set when:2026-03-24 19:00 every:1 week")
    await paris.skip(f"{82 * 24 + 17} hours")  # to an hour before it
    await paris.do("rebel", "/attack system name:Hoth")
    assert stamp(2026, 3, 31, 17) in text((await paris.do("gm", "/result winner:Rebels")).public[-1])


async def test_extending_moves_the_reminders_too_and_revives_a_lapsed_deadline(war):
    assert stamp(2026, 1, 22) in (await war.do("gm", "/deadline extend by:1 week")).text
    assert not (await war.skip("17 days")).messages
    assert titles(await war.skip("23 days"))[3:] == ["Rebels may need a substitute"]
    assert stamp(2026, 2, 12) in (await war.do("gm", "/deadline extend by:2d")).text
    assert "hours, days or weeks" in await war.refused("gm", "/deadline extend by:a bit")


async def test_a_pause_shifts_every_deadline(war):
    await war.do("rebel", "/attack system name:Hoth")
    await war.do("rebel", "/result winner:Rebels")
    await war.skip("1 day")
    await war.do("gm", "/campaign pause")
    await war.server.restart()
    assert not (await war.skip("30 days")).messages
    await war.do("gm", "/campaign resume")
    shown = (await war.do("rebel", "/deadline show")).text
    assert stamp(2026, 2, 2) in shown and stamp(2026, 2, 14) in shown
    assert not (await war.skip("23 hours")).messages
    assert "Hoth falls to Rebels" in (await war.skip("1 hour")).text
    assert "not paused" in await war.refused("gm", "/campaign resume")


async def test_an_extension_during_a_pause_adds_to_the_pause(war):
    await war.skip("9 days")
    await war.do("gm", "/campaign pause")
    await war.skip("10 days")
    await war.do("gm", "/deadline extend by:1 day")
    assert stamp(2026, 1, 26) in (await war.do("gm", "/campaign resume")).text


async def test_a_turn_that_begins_during_a_pause_gets_its_whole_time_and_no_more(war):
    await war.do("gm", "/campaign pause")
    await war.skip("10 days")
    await war.do("rebel", "/attack system name:Hoth")
    await war.do("gm", "/result winner:Rebels")
    await war.skip("10 days")
    assert stamp(2026, 2, 4) in (await war.do("gm", "/campaign resume")).text


async def test_muted_and_away_players_are_not_pinged(war):
    await war.do("rebel", "/attack system name:Hoth")
    await war.do("rebel", "/reminders")
    await war.do("rebel", "press Mute")
    await war.do("imperial", "/reminders away:12 days")
    await war.server.restart()
    reply = await war.skip("11 days")
    assert not reply.pinged and f"imperial is away until {stamp(2026, 1, 13)}" in reply.text
    assert (await war.skip("2 days")).pinged == {war.id("imperial")}
    assert "not playing" in await war.refused("visitor", "/reminders mode:dm")


async def test_dms_go_only_to_those_who_opt_in_and_closed_dms_do_no_harm(war):
    await war.do("rebel", "/attack system name:Hoth")
    await war.do("rebel", "/reminders mode:dm")
    await war.skip("11 days")
    direct = {who: war.server.member(who).user.dm_channel for who in ("rebel", "imperial")}
    assert "Reminder: Turn 1" in text(direct["rebel"].last_message) and not direct["imperial"].history()
    war.env.inject_error("POST", f"/channels/{direct['rebel'].id}/messages", status=403, code=50007, times=None)
    assert titles(await war.skip("3 days")) == ["Reminder: Turn 1", "Time is up: Turn 1"]


async def test_the_gm_hears_of_a_lapse_and_a_battle_declared_after_it_gets_the_next_date(war):
    await war.skip("13 days")
    lapse = await war.skip("1 day")
    assert lapse.pinged == {war.id("rebel"), war.id("gm")} and "/deadline extend" in lapse.text
    await war.skip("2 days")
    assert f"Due {stamp(2026, 1, 31)}" in (await war.do("rebel", "/attack system name:Hoth")).text
    reminder = await war.skip("11 days")
    assert (titles(reminder), reminder.pinged) == (["Reminder: Turn 1"], {war.id("rebel"), war.id("imperial")})
    assert "was due" not in await war.refused("visitor", "/deadline show")


async def test_a_dispute_after_a_lapsed_deadline_is_reminded_of(war):
    await war.do("rebel", "/attack system name:Hoth")
    await war.skip("15 days")
    await war.do("rebel", "/result winner:Rebels")
    await war.do("imperial", "/result winner:Empire")
    reminder = await war.skip("11 days")
    assert (titles(reminder), reminder.pinged) == (["Reminder: Turn 1"], {war.id("gm")})


async def test_club_night_can_be_set_in_the_lobby_and_an_empty_side_is_pointed_out(club):
    await club.do("gm", "/campaign create ruleset:civil-war name:Early")
    await club.do("rebel", "/campaign join name:Rebels")
    await club.do("gm", "/deadline set when:2026-01-06 19:00 every:1 week")
    assert stamp(2026, 1, 6, 19) in await club.refused("rebel", "/deadline show")
    started = await club.do("gm", "/campaign start")
    assert "Nobody plays Empire yet" in started.text
    assert f"Turn 1: due {stamp(2026, 1, 6, 19)}" in await club.refused("rebel", "/deadline show")
