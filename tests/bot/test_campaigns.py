"""The shared commands: seats, settings, ending and deleting."""

import discord
import pytest

from bot import permissions
from bot.demo.player import Player
from bot.ui import replies
from rules.core.seats.seating import Application
from rules.games.registry import RULESETS
from tests.harness.club import labels, text


async def test_the_bot_asks_for_no_privileged_intent_and_the_least_permissions(club):
    intents = club.server.bot.intents
    assert not (intents.members or intents.presences or intents.message_content)
    # Posting, then Send Messages in Threads, Create Events and Pin Messages, by Discord's table of bits.
    assert permissions.INVITE.value == 52224 | 1 << 38 | 1 << 44 | 1 << 51


@pytest.mark.parametrize("line", ["/attack system name:Hoth", "/status", "/map", "/roster", "/result", "/campaign end"])
async def test_without_a_campaign_a_command_points_to_create(club, line):
    assert "/campaign create" in await club.refused("rebel", line)


async def test_one_live_campaign_a_channel(war):
    assert "Our war" in await war.refused("rebel", "/campaign create ruleset:civil-war name:Another")
    other = war.server.guild.create_text_channel("other")
    assert not (
        await war.server.member("rebel").slash(other, "campaign create", ruleset="civil-war", name="B")
    ).ephemeral


async def test_a_thread_shares_its_channels_campaign(war):
    thread = await war.server.bot.get_channel(war.server.channel.id).create_thread(
        name="chat", type=discord.ChannelType.public_thread
    )
    (handle,) = (each for each in war.server.channel.threads if each.id == thread.id)
    reply = await war.watch("rebel", war.server.member("rebel").slash(handle, "attack system", name="Hoth"))
    assert reply.result.ephemeral and "the battle of Hoth" in text(reply.public[0])


async def test_joining_after_the_start_needs_a_yes_from_that_side(war):
    assert (await war.do("newcomer", "/campaign join name:empire")).pinged == {war.id("imperial")}
    assert "not playing" in await war.refused("newcomer", "/war casualty name:Darth Vader")
    assert "for Empire to answer" in await war.refused("rebel", "press Welcome")
    await war.do("imperial", "press Welcome")
    assert "imperial and newcomer" in (await war.do("newcomer", "/roster")).text
    assert "opposing seats" in await war.refused("newcomer", "/campaign join name:Rebels")


async def test_a_watcher_asks_to_join_with_one_tap_and_can_take_that_back(war):
    assert (await war.do("newcomer", "/status")).labels == ["Join Rebels", "Join Empire", "Roster, map and more"]
    assert "newcomer asks to join Empire" in (await war.do("newcomer", "press Join Empire")).text
    assert "You have asked to join Empire" in (await war.do("newcomer", "/status")).text
    assert "newcomer no longer asks" in (await war.do("newcomer", "/campaign leave")).text
    assert not Application.open_in(await war.state()) and (await war.state()).seats["Empire"].members == [3]
    assert "not playing" in await war.refused("newcomer", "/campaign leave")


async def test_rosters_are_browsed_from_a_menu_in_private(war):
    assert "Whose roster?" in await war.refused("visitor", "/roster")
    assert "Played by imperial" in await war.refused("visitor", "press Roster: Empire")
    assert "Played by rebel" in await war.refused("visitor", "press Roster: Rebels")


async def test_the_gm_stands_in_for_an_empty_side_and_can_reseat_it(war):
    assert "the GM acts for Empire" in (await war.do("imperial", "/campaign leave")).text
    assert (await war.do("rebel", "/attack system name:Hoth")).pinged == {war.id("gm")}
    await war.do("gm", "/gm seat name:Empire member:rebel")
    state = await war.state()
    assert (state.seats["Rebels"].members, state.seats["Empire"].members) == ([], [2])
    assert "rebel left Empire" in (await war.do("gm", "/gm seat name:Empire remove:true")).text


async def test_a_member_who_leaves_the_server_keeps_their_name(war):
    war.server.guild.remove_member(war.server.member("imperial"))
    await war.server.restart()
    assert "Played by imperial" in (await war.do("rebel", "/roster player:Empire")).text


async def test_manage_server_can_take_a_campaign_over_in_public(war):
    assert "Manage Server" in await war.refused("rebel", "/gm takeover")
    role = war.server.guild.create_role("Staff", permissions=discord.Permissions(manage_guild=True))
    war.server.members["staff"] = war.server.guild.add_member(war.env.create_user("staff"), roles=[role])
    assert "staff takes over as GM from gm" in text((await war.do("staff", "/gm takeover")).public[0])
    assert "Only the GM, staff" in await war.refused("gm", "/campaign end")


async def test_settings_are_checked_announced_and_never_retroactive(war):
    await war.do("rebel", "/attack system name:Naboo")
    assert "Only the GM" in await war.refused("rebel", "/campaign set setting:max_points value:150")
    assert "whole number" in await war.refused("gm", "/campaign set setting:max_points value:lots")
    assert "fixed once" in await war.refused("gm", "/campaign set setting:map value:short")
    assert "Did you mean max_points" in await war.refused("gm", "/campaign set setting:max_point value:1")
    assert "max_points is now 150" in text((await war.do("gm", "/campaign set setting:Max Points value:150")).public[0])
    assert "max_points: 150" in (await war.do("visitor", "/campaign settings")).text
    assert "300 points" in (await war.do("rebel", "/status")).text
    assert [each["value"] for each in await war.suggest("gm", "/campaign set setting:recruits value:")] == ["on", "off"]


async def test_table_dice_are_counted_marked_and_can_be_forbidden(club):
    await club.do("gm", "/campaign create ruleset:civil-war name:Ours")
    assert "Too many dice" in await club.refused("gm", "/campaign start dice:heads tails")
    assert "heads or tails" in await club.refused("gm", "/campaign start dice:4")
    await club.do("gm", "/campaign set setting:table_dice value:off")
    assert "does not allow" in await club.refused("gm", "/campaign start dice:tails")
    await club.do("gm", "/campaign set setting:table_dice value:on")
    started = (await club.do("gm", "/campaign start dice:Tails")).text
    assert "table dice: tails" in started and "Turn 1: Empire" in started


@pytest.mark.parametrize("game", RULESETS)
async def test_a_lobby_card_has_at_most_five_buttons(club, game):
    (card,) = (await club.do("gm", f"/campaign create ruleset:{game} name:Ours")).public
    buttons = [each for row in card.components for each in row.children if isinstance(each, discord.Button)]
    assert 2 <= len(buttons) <= 5, [each.label for each in buttons]


async def test_the_lobby_offers_the_gm_a_time_zone_until_one_is_set(club):
    await club.do("gm", "/campaign create ruleset:civil-war name:Ours")
    assert "Only the GM" in await club.refused("rebel", "press Set time zone")
    await club.do("gm", "press Set time zone")
    assert "Set time zone" not in (await club.do("gm", "fill value:paris")).labels
    assert (await club.state()).settings.timezone == "Europe/Paris"


async def test_status_is_private_and_has_only_my_buttons(war):
    mine, theirs = await war.do("rebel", "/status"), await war.do("imperial", "/status")
    assert mine.labels == ["Attack a system", "Roster, map and more"]
    assert not mine.public and "You: choose your attack" in mine.text
    assert theirs.labels == ["Roster, map and more"]
    assert "Waiting for\nRebels: choose your attack. Due <t:" in theirs.text


async def test_ending_asks_first_and_leaves_the_standings(war):
    await war.refused("gm", "/campaign end")
    await war.refused("gm", "press Never mind")
    await war.do("gm", "/campaign end")
    assert "Final standings" in (await war.do("gm", "press End the campaign")).text
    assert "Ended by the GM" in (await war.do("rebel", "/standings")).text
    assert not (await war.skip("4 weeks")).messages


async def test_deleting_erases_everything_from_the_disk(war):
    assert "Only the GM" in await war.refused("rebel", "/campaign delete")
    await war.refused("gm", "/campaign delete")
    assert "deleted" in text((await war.do("gm", "press Delete the campaign")).public[0])
    assert not [label for message in war.server.history("rebel") for label in labels(message)]
    for file in war.server.database.parent.glob("adjutant.db*"):
        assert b"imperial" not in file.read_bytes() and b"Our war" not in file.read_bytes()
    await war.do("gm", "/campaign create ruleset:civil-war name:New")
    assert "deleted" in await war.refused("gm", "press Delete the campaign")


async def test_every_help_topic_answers_and_help_has_the_next_step(war):
    assert (await war.do("rebel", "/help")).labels[:2] == ["Attack a system", "Help: overview"]
    assert "/undo takes back" in await war.refused("rebel", "press Help: mistakes")
    for topic in await war.suggest("rebel", "/help topic:"):
        assert len(await war.refused("rebel", f"/help topic:{topic['value']}")) > 100
    players, gms = [await war.refused("rebel", f"/help topic:{topic}") for topic in ("commands", "gm")]
    assert "/war major-victory" in players and "/gm rule" not in players and "/gm rule" in gms
    assert "Waiting for\nRebels: choose your attack" in await war.refused("imperial", "/help")


async def test_commands_are_registered_only_when_they_have_changed(club):
    await club.server.restart()
    assert sum(request.method == "PUT" for request in club.env.http_requests) == 1
    club.sql("UPDATE meta SET value = json_set(value, '$.digest', 'older') WHERE key LIKE 'commands:%'")
    await club.server.restart()
    assert sum(request.method == "PUT" for request in club.env.http_requests) == 2


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("@everyone <@&123>", "@\u200beveryone \\<@&123>"),
        ("_Red_Five_ ||x|| `y`", "\\_Red\\_Five\\_ \\|\\|x\\|\\| \\`y\\`"),
        ("[a](https://b.c) **", "\\[a\\](https\\://b.c) \\*\\*"),
        ("# big\x02'); DROP--", "\\# big'); DROP--"),
    ],
)
async def test_users_text_stays_text(club, name, shown):
    await Player(club.server).do(f"/campaign create ruleset:civil-war name:{name}")
    await club.do(name[:20], "/campaign join name:Rebels")
    await club.do("gm", "/campaign start dice:heads")
    assert club.server.history("gm")[0].embeds[0].title == shown
    reminder = await club.skip("11 days")
    assert reminder.public[0].embeds[0].description == shown and reminder.pinged == {club.id(name[:20])}


async def test_an_ended_campaign_can_be_brought_back_from_behind_a_newer_one(war):
    ending = "/campaign end\npress End the campaign"
    await war.script(f"{ending}\n/campaign create ruleset:civil-war name:Second\n{ending}\n/campaign move name:Our war")
    await war.server.restart()
    assert "Delete Our war?" in await war.refused("gm", "/campaign delete")


async def test_everyone_hears_of_a_deletion_that_took_a_while(war, monkeypatch):
    async def out_of_patience(interaction, work):
        await interaction.response.defer(ephemeral=True, thinking=True)
        return await work

    monkeypatch.setattr(replies, "patiently", out_of_patience)
    await war.do("gm", "/campaign delete")
    (post,) = (await war.do("gm", "press Delete the campaign")).public
    assert post.embeds[0].title == "Our war has been deleted by its GM"
