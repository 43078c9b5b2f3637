"""Arriving in a server, and the places in it where a campaign can live."""

import discord
import pytest
from simcord.backend import serializers

from tests.harness.club import labels, text


def without(club, *flags):
    """Go to a channel that denies the bot these."""
    denied = discord.PermissionOverwrite(**dict.fromkeys(flags, False))
    club.server.channel = club.server.guild.create_text_channel("strict", overwrites={club.env.bot.user: denied})
    return club.server.channel


async def thread_of(club, kind, *members):
    await club.env.settle()
    made = await club.server.bot.get_channel(club.server.channel.id).create_thread(name="aside", type=kind)
    for name in members:
        await made.add_user(discord.Object(club.id(name)))
    await club.env.settle()
    return next(each for each in club.server.channel.threads if each.id == made.id)


async def join(club):
    """Discord leaves out `unavailable` for a server that has just invited the bot."""
    backend = club.env.backend
    payload = dict(serializers.guild_create_payload(backend, backend.guilds[club.server.guild.id]))
    del payload["unavailable"]
    backend.emit("GUILD_CREATE", payload)
    await club.env.settle()


@pytest.mark.parametrize(
    ("flag", "name"),
    [("view_channel", "View Channel"), ("send_messages", "Send Messages"), ("embed_links", "Embed Links")],
)
async def test_create_import_and_move_name_what_is_missing_and_where_to_grant_it(war, flag, name):
    export = await (await war.do("gm", "/campaign export")).private[0].attachments[0].read()
    channel = without(war, flag)
    gm = war.server.member("gm")
    for command, options in (
        ("campaign create", {"ruleset": "civil-war", "name": "B"}),
        ("campaign import", {"file": ("campaign.jsonl.gz", export)}),
        ("campaign move", {"name": "Our war"}),
    ):
        result = await gm.slash(channel, command, **options)
        assert result.ephemeral and name in result.response.content and "Edit Channel" in result.response.content
    assert not war.sql("SELECT * FROM campaigns WHERE channel = ?", channel.id)


@pytest.mark.board
async def test_without_attach_files_the_gm_is_told_and_the_words_are_posted(club):
    without(club, "attach_files")
    created = await club.do("gm", "/campaign create ruleset:civil-war name:Our war")
    assert created.public and "I lack Attach Files" in text(created.private[0])
    await club.script("as rebel\n/campaign join name:Rebels\nas imperial\n/campaign join name:Empire")
    started = await club.do("gm", "/campaign start dice:heads")
    assert "Turn 1: Rebels to attack" in started.text and "Attack a system" in started.labels
    assert "Attach Files" in started.text and club.server.channel.pinned_messages()
    assert not any(each.attachments or any(embed.image.url for embed in each.embeds) for each in started.public)


async def test_a_campaign_created_in_a_private_thread_stays_in_it(club):
    parent = club.server.channel
    club.server.channel = thread = await thread_of(club, discord.ChannelType.private_thread, "gm", "rebel", "imperial")
    before = len(parent.history())
    await club.script("/campaign create ruleset:civil-war name:Hush\nas rebel\npress Join Rebels")
    await club.server.restart()
    await club.script("as imperial\n/campaign join name:Empire\nas gm\n/campaign start dice:heads")
    assert "Turn 1: Rebels to attack" in text(thread.last_message)
    assert await club.suggest("rebel", "/attack system name:Ho")
    assert len(parent.history()) == before
    club.server.channel = parent
    assert "no campaign" in await club.refused("rebel", "/standings")


async def test_a_private_thread_shares_its_channels_campaign_and_can_take_it_in(war):
    thread = await thread_of(war, discord.ChannelType.private_thread, "gm")
    gm = war.server.member("gm")
    assert (await gm.slash(thread, "status")).response.embeds[0].title == "Our war"
    assert [each["value"] for each in await gm.autocomplete(thread, "campaign move", "name", "")] == ["Our war"]
    await gm.slash(thread, "campaign move", name="Our war")
    assert war.sql("SELECT channel FROM campaigns") == [(thread.id,)]


async def test_a_private_thread_that_the_bot_is_not_in_is_refused(club):
    club.server.channel = thread = await thread_of(club, discord.ChannelType.private_thread, "gm")
    # The gateway would never have told of it.
    club.server.bot.get_guild(club.server.guild.id)._remove_thread(thread)
    assert "Mention me" in await club.refused("gm", "/campaign create ruleset:civil-war name:Hush")


async def test_a_private_thread_needs_the_threads_permission(club):
    club.server.channel = await thread_of(club, discord.ChannelType.private_thread, "gm")
    parent = club.server.bot.get_channel(club.server.channel.id).parent
    await parent.set_permissions(parent.guild.me, send_messages_in_threads=False)
    said = await club.refused("gm", "/campaign create ruleset:civil-war name:Hush")
    assert "Send Messages in Threads" in said and "the channel that this thread is in" in said


async def test_it_says_hello_once_and_the_button_creates_a_campaign(club):
    await join(club)
    await join(club)
    await club.server.restart()
    (hello,) = club.server.channel.history()
    assert "/campaign create" in text(hello) and labels(hello) == ["Create a campaign"]
    await club.do("gm", "press Create a campaign")
    assert "Join Rebels" in (await club.do("gm", "fill ruleset:civil-war name:Our war")).labels
    assert (await club.state()).name == "Our war"
    assert "already has a campaign" in await club.refused("rebel", "press Create a campaign")


async def test_the_hello_goes_to_the_first_open_channel_if_the_system_channel_is_closed(club):
    first = club.server.channel
    lobby = club.server.guild.create_text_channel("lobby")
    club.env.backend.guilds[club.server.guild.id].system_channel_id = without(club, "send_messages").id
    await join(club)
    assert first.history() and not lobby.history()


async def test_a_server_that_has_campaigns_gets_no_hello(war):
    assert not (await war.watch("gm", join(war))).messages


async def test_a_mention_of_the_bots_role_is_answered(club):
    role = club.server.guild.roles["Adjutant"]
    other = club.server.guild.create_role("Players")
    assert "That mentions my role" in (await club.do("rebel", f"say {role.mention} 2d6")).text
    assert "rebel rolls" in (await club.do("rebel", f"say @Adjutant {role.mention} 2d6")).text
    assert not (await club.do("rebel", f"say {other.mention} 2d6")).messages


async def test_a_deferred_answer_is_finished_by_editing_the_original(war):
    reply = await war.do("rebel", "/map")
    assert [(each.method, each.path.rpartition("/")[2]) for each in reply.requests] == [
        ("POST", "callback"),
        ("PATCH", "@original"),
    ]
    assert reply.public[0].attachments
