"""Nothing is lost when Discord, the disk or our own code fails."""

import discord
import pytest
from simcord.backend.errors import BackendError
from simcord.http import router

from rules.core.undo.packing import unpack
from rules.games.civil_war import end_phase
from rules.storage import codec, store
from tests.harness.club import text


def titles(club, channel=None):
    return [message.embeds[0].title for message in (channel or club.server.channel).history()]


async def test_an_announcement_whose_reply_fails_is_posted_by_the_outbox(war):
    war.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await war.server.member("rebel").slash(war.server.channel, "attack system", name="Hoth")
    assert titles(war).count("Rebels v Empire at Hoth") == 1


async def test_posts_wait_out_an_outage_and_a_restart_and_keep_their_order(war):
    await war.do("rebel", "/attack system name:Hoth")
    war.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    await war.do("gm", "/result winner:Rebels")
    assert not (await war.do("imperial", "/attack system name:Endor")).public
    assert len((await war.skip("1 hour")).requests) < 15
    war.env.backend.faults.clear()
    await war.server.restart()
    in_order = ["Hoth falls to Rebels", "Turn 2: Empire to attack", "Empire v Rebels at Endor"]
    assert titles(war)[-3:] == in_order
    await war.server.restart()
    assert len(titles(war)) == len(set(titles(war)))


async def test_a_post_whose_answer_is_lost_is_not_doubled(war, monkeypatch):
    dispatch, lost = router.dispatch, []

    def lose_one(backend, method, path, **rest):
        response = dispatch(backend, method, path, **rest)
        if path.endswith("/messages") and not lost:
            lost.append(path)
            raise BackendError(502, 0, "Bad Gateway")
        return response

    await war.do("rebel", "/attack system name:Hoth")
    monkeypatch.setattr(router, "dispatch", lose_one)
    await war.do("gm", "/result winner:Rebels")
    assert war.sql("SELECT count(*) FROM outbox WHERE message IS NULL") == [(1,)]
    await war.skip("1 hour")
    assert war.sql("SELECT count(*) FROM outbox WHERE message IS NULL") == [(0,)]
    assert lost and titles(war).count("Turn 2: Empire to attack") == 1


async def test_a_post_that_automod_blocks_still_pings_and_has_its_buttons(war):
    await war.do("rebel", "/attack system name:Hoth")
    war.env.inject_error("POST", "/channels/*/messages", status=400, code=200000, times=1)
    reply = await war.do("gm", "/result winner:Rebels")
    assert "would not take" in text(reply.public[-1]) and "Attack a system" in reply.labels
    assert reply.public[-1].content == f"<@{war.id('imperial')}>"


async def test_a_reply_that_had_already_landed_is_not_posted_again(war):
    war.env.inject_error("POST", "/interactions/*", status=400, code=40060)
    await war.server.member("rebel").slash(war.server.channel, "attack system", name="Hoth")
    assert "Rebels v Empire at Hoth" not in titles(war) and (await war.state()).battles


async def test_a_forbidden_channel_is_parked_and_the_gm_is_told_once(war):
    war.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    await war.do("rebel", "/attack system name:Hoth")
    await war.do("rebel", "/result winner:Rebels")
    await war.do("imperial", "press Confirm")
    assert not (await war.skip("1 week")).requests
    assert "Attach Files" in (await war.do("gm", "/standings")).text
    assert "Attach Files" not in (await war.do("gm", "/standings")).text
    war.env.backend.faults.clear()
    await war.do("gm", "/status")
    assert titles(war)[-2:] == ["Turn 2: Empire to attack", "Deadlines have moved"]


@pytest.mark.parametrize(("status", "code"), [(400, 50083), (403, 50083), (400, 160005), (403, 160005)])
async def test_a_locked_forum_post_keeps_its_announcements(war, status, code):
    await war.do("rebel", "/attack system name:Hoth")
    war.env.inject_error("POST", "/channels/*/messages", status=status, code=code, times=None)
    await war.do("gm", "/result winner:Rebels")
    assert not (await war.skip("1 hour")).requests
    war.env.backend.faults.clear()
    assert "Turn 2: Empire to attack" in [each.embeds[0].title for each in (await war.do("gm", "/status")).public]


async def test_a_deleted_channel_keeps_its_posts_and_holds_up_no_other(war):
    gm, guild = war.server.member("gm"), war.server.guild
    other, refuge = guild.create_text_channel("other"), guild.create_text_channel("refuge")
    await gm.slash(other, "campaign create", ruleset="civil-war", name="Other war")
    await gm.slash(other, "campaign start", dice="heads")
    war.env.backend.delete_channel(war.server.channel.id)
    await war.server.skip(15 * 86400)
    assert titles(war, other)[-1] == "Time is up: Turn 1"
    assert "/campaign move" in text((await gm.slash(other, "status")).followups[0].message)
    await gm.slash(refuge, "campaign move", name="our war")
    assert titles(war, refuge) == ["Our war is now played here", "Time is up: Turn 1"]


async def test_an_unexpected_error_is_logged_answered_and_rolled_back(war, monkeypatch, errors):
    await war.do("rebel", "/attack system name:Hoth")
    await war.do("rebel", "/result winner:Rebels")
    with monkeypatch.context() as broken:
        broken.setattr(end_phase, "_capture", lambda *_: 1 / 0)
        assert "nothing has changed" in await war.refused("imperial", "press Confirm")
    assert errors.pop().exc_info[0] is ZeroDivisionError
    assert "Renown 2 = 1 + 1" in (await war.do("imperial", "press Confirm")).text


async def test_a_commit_that_fails_part_way_saves_nothing(war, errors):
    war.sql("CREATE TRIGGER jam BEFORE INSERT ON outbox BEGIN SELECT RAISE(FAIL, 'jammed'); END")
    assert "nothing has changed" in await war.refused("rebel", "/attack system name:Hoth")
    assert "jammed" in str(errors.pop().exc_info[1])
    war.sql("DROP TRIGGER jam")
    assert "the battle of Endor" in (await war.do("rebel", "/attack system name:Endor")).text


async def test_a_state_that_would_not_load_is_never_saved(war, monkeypatch, errors):
    monkeypatch.setattr(end_phase, "_spend_chances", lambda state, _: setattr(state.settings, "max_points", -1))
    await war.do("rebel", "/attack system name:Hoth")
    assert "nothing has changed" in await war.refused("gm", "/result winner:Rebels")
    assert "max_points" in str(errors.pop().exc_info[1])


async def test_the_map_is_acknowledged_before_it_is_drawn(war):
    first = (await war.do("rebel", "/map")).requests[0]
    assert first.json["type"] == discord.InteractionResponseType.deferred_channel_message.value


async def test_no_account_id_or_name_is_kept_outside_the_members_table(war):
    await war.do("gm", "/gm seat name:Empire member:substitute")
    rows = war.sql(f"SELECT action, notices, {store.SNAPSHOT} FROM journal")
    stored = "".join(
        action + (unpack(notices) + codec.unpacked(*snapshot)).decode() for action, notices, *snapshot in rows
    )
    stored += str(war.sql("SELECT notice FROM outbox") + war.sql("SELECT latest FROM campaigns"))
    assert "joins as Empire" in stored
    assert "substitute" not in stored and str(war.id("substitute")) not in stored
