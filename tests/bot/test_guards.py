"""Each access check on its own. Most have another behind them, so these go by the refusal's words."""

from types import SimpleNamespace

import discord
import pytest

from bot.ui import controls
from rules.campaigns.buttons import Press
from rules.campaigns.callers import Caller
from rules.core.model import Refused
from rules.core.offer import Offer
from rules.core.seats.seating import Application
from rules.core.undo.requests import UndoRequest
from rules.core.words.names import handle
from tests.bot.test_access import forge


@pytest.fixture
async def storm(club):
    await club.script("""
        /campaign create ruleset:imperial-storm name:Storm
        as red
        press Join Red
        as blue
        press Join Blue
    """)
    return club


async def campaign_of(club):
    return await club.server.bot.campaigns.find(club.server.channel.id)


async def press_of(club, label, seat=None):
    campaign = await campaign_of(club)
    for prompt in campaign.position.prompts_with(campaign.state.seats):
        for answer in prompt.offered(campaign.state):
            if answer.label == label:
                return Press(campaign.id, prompt.token, answer.key, seat and handle(seat))
    raise AssertionError(f"No prompt offers {label}")


async def pressed(club, who, label, seat=None):
    return (await forge(club, who, controls.press_id("answer", await press_of(club, label, seat)))).text


def caller(club, who, channel=None):
    return Caller(club.id(who), who, club.server.guild.id, channel or club.server.channel.id, discord.utils.utcnow())


async def test_a_seats_button_is_for_that_seat_and_for_the_gm_by_a_second_tap(war):
    assert "/status shows what you owe" in await pressed(war, "imperial", "Attack a system")
    assert "Only the GM" in await pressed(war, "imperial", "Attack a system", "Rebels")
    assert "Act for a player?" in await pressed(war, "gm", "Attack a system")
    assert "out of date" in await pressed(war, "gm", "Attack a system", "Empire")


async def test_the_gms_form_does_not_open_for_a_player(storm):
    assert "Only the GM" in await pressed(storm, "red", "Set time zone")


async def test_a_secret_button_does_not_admit_that_it_exists(storm):
    campaign = await campaign_of(storm)
    prompt = next(each for each in campaign.position.prompts if each.secret and each.seats == ("Red",))
    press = Press(campaign.id, prompt.token, prompt.answers[0].key)
    assert "out of date" in (await forge(storm, "blue", controls.press_id("answer", press))).text


async def test_the_gms_commands_ask_a_player_nothing(war):
    for line in ("/campaign end", "/deadline set when:whenever", "/campaign pause"):
        assert "Only the GM" in await war.refused("rebel", line)
    assert await war.suggest("gm", "/gm adjust what:")
    assert not await war.suggest("rebel", "/gm adjust what:")


async def test_only_a_seat_or_the_gm_acts_for_it(war):
    assert "can act for another player" in await war.refused("imperial", "/attack system name:Hoth for:Rebels")
    assert await war.suggest("gm", "/attack system for:Rebels name:")
    assert not await war.suggest("imperial", "/attack system for:Rebels name:")
    assert "You are not playing" in await war.refused("outsider", "/war casualty name:Porkins")
    assert "for the lobby only" in await war.refused("gm", "/campaign start")


async def test_a_deputy_does_not_own_the_campaign(war):
    await war.do("gm", "/gm deputy member:deputy")
    for line in ("/campaign delete", "/gm deputy member:rebel", "/gm handover member:rebel"):
        assert "a deputy can't" in await war.refused("deputy", line)
    assert "a deputy can't" in (await forge(war, "deputy", "delete:1")).text
    assert "Manage Server" in await war.refused("deputy", "/gm takeover")


async def test_a_campaign_is_reached_only_from_its_channel_and_moved_only_by_its_gm(war):
    press = await press_of(war, "Attack a system")
    war.server.channel = war.server.guild.create_text_channel("elsewhere")
    for id_ in ("history:1::", "delete:1", "scrap:1"):
        assert "another channel" in (await forge(war, "gm", id_)).text
    with pytest.raises(Refused, match="another channel"):
        await war.server.bot.campaigns.press(caller(war, "rebel"), press, {"name": "Hoth"})
    assert "no other campaign of yours" in await war.refused("rebel", "/campaign move name:Our war")


async def test_a_decision_checks_who_answers_it_whatever_button_was_used(war):
    await war.do("newcomer", "/campaign join name:Rebels")
    assert (await war.state()).seat_of((await campaign_of(war)).key_of(war.id("newcomer"))) is None
    with pytest.raises(Refused, match="not yours to answer"):
        await war.server.bot.campaigns.act(caller(war, "imperial"), Application.welcome, {})


@pytest.mark.parametrize(
    ("by", "acting", "is_gm", "withdrawing", "allowed"),
    [
        ("seat", "Red", False, False, True),
        ("seat", "Blue", True, False, False),
        ("gm", "Red", False, False, False),
        ("gm", None, True, False, True),
        ("seat", "Red", False, True, False),
        ("seat", "Blue", False, True, True),
    ],
)
def test_a_decision_for_red_is_answered_only_by_whom_it_names(monkeypatch, by, acting, is_gm, withdrawing, allowed):
    monkeypatch.setattr(Application, "by", by)
    decision = Application(id="1", member=2, seat="Red", seats=["Red"])
    state = SimpleNamespace(decisions=[decision])
    ctx = SimpleNamespace(acting=acting, is_gm=is_gm)
    others = (lambda _: Offer.withdraw.marks.by(SimpleNamespace(maker="Blue"))) if withdrawing else None
    if allowed:
        assert Application.meant(state, ctx, "1", others) is decision
    else:
        with pytest.raises(Refused):
            Application.meant(state, ctx, "1", others)


async def test_nobody_holds_two_sides_or_sees_both(storm):
    assert "opposing seats" in await storm.refused("red", "/campaign join name:Blue")
    assert "cannot play one" in await storm.refused("gm", "/campaign join name:Red")
    assert "cannot play one" in await storm.refused("gm", "/gm seat name:Red member:gm")
    for line in ("/gm deputy member:red", "/gm handover member:red"):
        assert "must leave it first" in await storm.refused("gm", line)
    await storm.do("red", "/campaign leave")
    assert "asks to join Blue" in (await storm.do("red", "/campaign join name:Blue")).text
    assert "Only the GM" in await pressed(storm, "blue", "Welcome")


async def test_an_export_is_for_those_who_may_read_it(storm):
    assert "Only the players and the GM" in await storm.refused("outsider", "/campaign export")
    assert "only the GM can have one" in await storm.refused("red", "/campaign export")


async def test_a_secret_entry_is_not_opened_by_the_enemy(storm):
    assert "#Red-1" in (await storm.do("red", "/fleet buy item:Imperial Star Destroyer")).text
    assert "out of date" in (await forge(storm, "blue", f"winners:1:{handle('Red-1')}")).text
    assert "only your own side's secret orders" in await storm.refused("blue", "/undo entry:2")


async def test_an_undo_needs_a_player_to_ask_and_another_to_agree(war):
    await war.script("as rebel\n/attack system name:Hoth\n/result winner:Rebels\nas imperial\npress Confirm")
    assert "nothing to undo" in await war.refused("outsider", "/undo entry:7")
    assert "nothing to undo" in (await forge(war, "outsider", f"winners:1:{handle('7')}")).text
    await war.script("as rebel\n/undo entry:7\npress Ask to undo it")
    assert "That is for Empire" in await pressed(war, "rebel", "Agree to undo")
    state = await war.state()
    (request,) = UndoRequest.open_in(state)
    with pytest.raises(Refused, match="a second person"):
        request.completed_by(state, request.member)


async def test_the_players_cannot_undo_the_gms_ruling_between_them(war):
    await war.script("as rebel\n/attack system name:Hoth\nas gm\n/result winner:Empire")
    assert "The GM must agree" in (await war.do("rebel", "/undo entry:6")).text


async def test_a_damaged_campaign_is_repaired_only_by_its_gm(war):
    await war.server.stop()
    war.sql("UPDATE journal SET state = x'00' WHERE entry = '4'")
    await war.server.start()
    assert not (await war.do("rebel", "/status")).labels
    for id_ in ("go-back:1", "scrap:1"):
        assert "Only the GM" in (await forge(war, "rebel", id_)).text


async def test_a_button_outside_a_campaign_is_its_owners(club):
    assert "someone else's" in (await forge(club, "other", f"alone:jump:{club.id('pilot')}::")).text
