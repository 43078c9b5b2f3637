"""Away from the channel: campaigns seen from a DM, and dice from a user install."""

import discord
import pytest
from simcord import interactions

from bot.demo.player import Player
from bot.demo.server import controls
from bot.ui import controls as ui
from rules.games.registry import RULESETS
from tests.harness.club import labels, text

REPORTS = ("status", "roster", "map", "standings")


async def dm(club, who, line):
    result = await Player(club.server, who).do(f"dm {line}")
    return result.response.message


async def second_campaign(war):
    """The rebel also runs a lobby, on another server."""
    abroad = war.env.create_guild("Another club")
    channel = abroad.create_text_channel("campaign")
    await abroad.add_member(war.server.member("rebel").user).slash(
        channel, "campaign create", ruleset="necromunda", name="Hive"
    )
    return abroad, channel


async def test_status_lists_what_is_owed_in_every_campaign_with_links(war):
    abroad, channel = await second_campaign(war)
    turn = next(each for each in war.server.channel.history() if "Attack a system" in labels(each))
    said = text(await dm(war, "rebel", "/status"))
    assert "Our war\nYou: choose your attack" in said and turn.jump_url in said
    assert "Hive" in said and f"https://discord.com/channels/{abroad.id}/{channel.id}" in said
    said = text(await dm(war, "imperial", "/status"))
    assert "Our war\nYou owe nothing" in said and "Hive" not in said


async def test_the_reports_and_their_buttons_work_in_a_dm(war):
    assert (await dm(war, "rebel", "/map")).attachments
    assert "Rebels" in text(await dm(war, "rebel", "/standings"))
    assert "Rebels" in (await dm(war, "rebel", "/roster")).embeds[0].title
    await dm(war, "rebel", "press Roster: Empire")
    user = war.server.member("rebel").user
    assert "Empire" in user.dm_channel.history(viewer=user)[-1].embeds[0].title
    assert [each["value"] for each in await user.autocomplete("roster", "player", "emp")] == ["Empire"]


async def test_a_member_of_several_campaigns_is_asked_which(war):
    await second_campaign(war)
    asked = await dm(war, "rebel", "/standings format:csv")
    assert labels(asked) == ["Our war (Wargames club)", "Hive (Another club)"]
    assert b"Rebels" in await (await dm(war, "rebel", "press Our war")).attachments[0].read()
    assert "Empire" in (await dm(war, "rebel", "/roster player:empire")).embeds[0].title


@pytest.mark.parametrize("loss", ["left the server", "shut out of the channel", "left the campaign", "bot removed"])
async def test_nothing_is_shown_to_someone_who_is_no_longer_there(war, loss):
    user = war.server.member("rebel").user
    roster = await dm(war, "rebel", "/roster")
    if loss == "left the server":
        war.server.guild.remove_member(user)
    elif loss == "shut out of the channel":
        channel = war.server.bot.get_channel(war.server.channel.id)
        await channel.set_permissions(await channel.guild.fetch_member(user.id), view_channel=False)
    elif loss == "left the campaign":
        await war.do("rebel", "/campaign leave")
    else:
        war.env.backend.remove_guild(war.server.guild.id)
    await war.env.settle()
    for command in REPORTS:
        assert "You play in no campaign" in (await user.slash(command)).response.content
    assert not await user.autocomplete("roster", "player", "")
    menu = next(each for each in controls(roster) if hasattr(each, "options"))
    assert "no longer in" in (await user.select(roster, ["Empire"], custom_id=menu.custom_id)).response.content


async def test_nothing_is_shown_while_discord_cannot_say_who_is_a_member(war):
    war.env.inject_error("GET", "/guilds/*/members/*", status=503, code=0)
    assert "would not say" in (await dm(war, "rebel", "/status")).content


async def test_a_moves_button_does_nothing_in_a_dm(war):
    await war.do("rebel", "/attack system name:Hoth")
    confirm = next(controls((await war.do("rebel", "/result winner:Rebels")).public[0])).custom_id
    user = war.server.member("imperial").user
    channel = await war.server.bot.create_dm(discord.Object(user.id))
    message = await channel.send(view=ui.Layout([[ui.button("Confirm", confirm)]]))
    assert "in a server's channel" in (await user.click(message, custom_id=confirm)).response.content
    assert (await war.state()).battles


async def test_under_fog_of_war_a_dm_shows_what_the_channel_would_show_that_member(club):
    await club.script(RULESETS["imperial-storm"].demo())
    state = await club.state()
    campaign = await club.server.bot.campaigns.find(club.server.channel.id)
    players = [name for name in club.server.members if campaign.seat_of(club.id(name))]
    seen = set()
    for who in players:
        line = f"/roster player:{state.playing[0]}"
        said = text(await dm(club, who, line))
        assert said == (await club.do(who, line)).text
        seen.add(said)
    assert len(seen) > 1


@pytest.fixture
def user_install(monkeypatch):
    """Every interaction from now on comes from a member's own install, in a server that lacks the bot."""
    build = interactions.base_payload

    def installed(*arguments, **options):
        record, payload = build(*arguments, **options)
        return record, payload | {"authorizing_integration_owners": {"1": str(options["user_id"])}}

    return lambda: monkeypatch.setattr(interactions, "base_payload", installed)


async def test_dice_and_jumps_from_a_user_install_need_only_the_interactions_own_routes(club, user_install):
    user_install()
    sent = len(club.env.http_requests)
    assert "rebel rolls" in (await club.do("rebel", "/roll 2d6")).text
    assert "rebel rolls" in (await club.do("rebel", "press Roll again")).text
    assert (await club.do("rebel", "/odds 2d6")).public
    jump = await club.do("rebel", "/jump skill:1 dice:hit hit")
    assert (await club.do("rebel", f"press {jump.labels[0]}")).public
    assert not labels(next(each for each in club.server.channel.history() if each.id == jump.public[0].id))
    assert all(each.path.startswith(("/interactions", "/webhooks")) for each in club.env.http_requests[sent:])
