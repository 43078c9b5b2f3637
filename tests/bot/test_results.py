"""Reporting, confirming and disputing, and the buttons that do it."""

import asyncio
from datetime import UTC, datetime

import pytest

from bot.demo.server import controls
from rules.campaigns.buttons import Press, Stale
from rules.campaigns.callers import Caller, Played
from rules.core.battles.results import Result
from tests.harness.club import labels


@pytest.fixture
async def battle(war):
    await war.do("rebel", "/attack system name:Naboo")
    return war


async def renown(club):
    return [side.renown for side in (await club.state()).sides.values()]


def caller(club, who):
    return Caller(club.id(who), who, club.server.guild.id, club.server.channel.id, datetime(2026, 1, 1, tzinfo=UTC))


async def test_a_report_pings_the_opponent_and_only_they_can_confirm_it(battle):
    assert (await battle.do("rebel", "/result winner:rebels")).pinged == {battle.id("imperial")}
    assert "for Empire to answer" in await battle.refused("rebel", "press Confirm")
    assert "for Empire to answer" in await battle.refused("visitor", "press Confirm")
    assert "already reported" in await battle.refused("rebel", "/result winner:Rebels")
    assert "not playing" in await battle.refused("visitor", "/result winner:Rebels")
    assert await renown(battle) == [1, 1]


async def test_a_bare_result_offers_buttons_in_private(battle):
    assert (await battle.do("imperial", "/result")).labels == ["Rebels won", "Empire won", "Draw"]
    reply = await battle.do("imperial", "press Draw")
    assert "a draw" in reply.text and labels(reply.public[0]) == ["Confirm", "Dispute"]
    assert not labels(reply.private[0])
    assert "no result to report" in await battle.refused("visitor", "/result")


async def test_a_matching_second_report_confirms(battle):
    await battle.do("rebel", "/result winner:Empire")
    await battle.do("imperial", "/result winner:Empire")
    assert await renown(battle) == [1, 2]


@pytest.mark.parametrize("objection", ["press Dispute", "/result winner:Empire"])
async def test_a_dispute_applies_nothing_until_the_gm_rules(battle, objection):
    await battle.do("rebel", "/result winner:Rebels")
    assert (await battle.do("imperial", objection)).pinged == {battle.id("gm")}
    await battle.skip("1 week")
    assert await renown(battle) == [1, 1]
    assert "Only the GM" in await battle.refused("rebel", "press Rebels won")
    assert "Only the GM" in await battle.refused("rebel", "/gm rule winner:Rebels")
    assert "Ruled by the GM" in (await battle.do("gm", "/gm rule winner:Empire")).text
    assert await renown(battle) == [1, 2]


@pytest.mark.parametrize(("who", "side", "winner"), [("rebel", "Rebels", "Empire"), ("imperial", "Empire", "Rebels")])
async def test_either_side_can_give_way_with_one_tap(battle, who, side, winner):
    await battle.do("rebel", "/result winner:Rebels")
    await battle.do("imperial", "press Dispute")
    await battle.refused(who, f"press Give way ({winner})")
    await battle.do(who, f"press Give way ({side})")
    state = await battle.state()
    assert not state.battles and state.sides[winner].renown == state.sides[side].renown + 1


async def test_a_side_that_reported_its_own_defeat_has_nothing_to_give_way_to(battle):
    await battle.do("rebel", "/result winner:Empire")
    assert (await battle.do("imperial", "press Dispute")).labels.count("Give way") == 1
    campaign = await battle.server.bot.campaigns.find(battle.server.channel.id)
    assert all(prompt.answers for prompt in campaign.position.prompts)


async def test_a_dispute_ends_only_when_one_side_gives_way(battle):
    await battle.do("rebel", "/result winner:Rebels")
    await battle.do("imperial", "/result winner:Empire")
    for who, winner in (("rebel", "draw"), ("rebel", "Rebels"), ("imperial", "draw")):
        assert "giving way" in await battle.refused(who, f"/result winner:{winner}")
    await battle.do("rebel", "/result winner:Empire")
    assert await renown(battle) == [1, 2]


async def test_result_buttons_that_cross_make_a_dispute(battle):
    battle.env.inject_error("PATCH", "/channels/*/messages/*", status=500, times=None)
    await battle.do("rebel", "press Rebels won")
    assert "Disputed" in (await battle.do("imperial", "press Empire won")).text


async def test_a_reporter_can_correct_their_own_report(battle):
    await battle.do("rebel", "/result winner:Rebels")
    await battle.do("rebel", "/result winner:Empire")
    await battle.do("imperial", "press Confirm")
    assert await renown(battle) == [1, 2]


async def test_silence_confirms_after_48_hours_even_across_a_restart(battle):
    await battle.do("rebel", "/result winner:Rebels")
    await battle.server.restart()
    await battle.skip("47 hours")
    assert await renown(battle) == [1, 1]
    assert "Nobody disputed" in (await battle.skip("1 hour")).text
    assert await renown(battle) == [2, 1]


async def test_the_report_of_a_gm_is_final_only_if_they_are_not_playing(battle):
    await battle.do("gm", "/result winner:Empire")
    assert await renown(battle) == [1, 2]
    await battle.do("gm", "/campaign join name:Empire")
    await battle.do("gm", "/attack system name:Hoth")
    assert "Confirm" in (await battle.do("gm", "/result winner:Empire")).labels
    assert await renown(battle) == [1, 2]


async def test_the_gm_confirms_for_an_absent_player_and_the_log_names_both(battle):
    await battle.do("rebel", "/result winner:Rebels")
    assert "Act for a player?" in await battle.refused("gm", "press Confirm")
    assert "gm for Empire" in (await battle.do("gm", "press Confirm for Empire")).text
    assert battle.sql("SELECT member, seat FROM journal WHERE kind = 'confirm'") == [(1, "Empire")]
    assert "Only the GM" in await battle.refused("rebel", "/attack system name:Hoth for:Empire")


async def test_an_old_button_says_what_happened_and_changes_nothing(war):
    card = (await war.do("rebel", "/attack system name:Naboo")).public[0]
    war.env.inject_error("PATCH", "/channels/*/messages/*", status=500, times=None)
    await war.do("rebel", "press Withdraw")
    await war.do("rebel", "/attack system name:Hoth")
    await war.server.restart()
    reply = await war.watch("imperial", war.server.member("imperial").click(card, label="Empire won"))
    assert not reply.public and "out of date" in reply.text and "the battle of Hoth" in reply.text
    assert next(iter((await war.state()).battles.values())).report is None


async def test_the_gm_can_void_a_reported_battle(battle):
    await battle.do("rebel", "/result winner:Rebels")
    assert "Wrong points" in (await battle.do("gm", "/gm cancel reason:Wrong points")).text
    await battle.skip("3 days")
    assert await renown(battle) == [1, 1]
    assert "Rebels v Empire at Naboo" in (await battle.do("rebel", "/attack system name:Naboo")).text


async def test_many_presses_at_once_have_one_effect(battle):
    confirm = next(controls((await battle.do("rebel", "/result winner:Rebels")).public[0]))
    press, campaigns = Press(1, *confirm.custom_id.split(":")[2:4]), battle.server.bot.campaigns
    presses = (campaigns.press(caller(battle, "imperial"), press, {}) for _ in range(50))
    outcomes = await asyncio.gather(*presses, return_exceptions=True)
    assert [type(each) for each in outcomes] == [Played] + [Stale] * 49
    assert await renown(battle) == [2, 1]


@pytest.mark.parametrize(("claim", "expected"), [("Rebels", [2, 1]), ("Empire", [1, 1])])
async def test_both_players_reporting_at_once(battle, claim, expected):
    act = battle.server.bot.campaigns.act
    await asyncio.gather(
        act(caller(battle, "rebel"), Result, {"winner": "Rebels"}),
        act(caller(battle, "imperial"), Result, {"winner": claim}),
    )
    assert await renown(battle) == expected
    assert [each.disputed for each in (await battle.state()).battles.values()] == ([True] if claim == "Empire" else [])
