"""Which commands each server lists, and when Discord is told."""

import asyncio

import discord
import pytest
import simcord

from bot.client import create_bot

GROUPS = {"war", "pilot", "mission", "emperor", "gang", "fleet", "army", "planet", "club"}


def listed(club, guild=None):
    return {name: each for (name, _), each in club.env.backend.commands.get(guild and guild.id, {}).items()}


def own(club):
    """But for /club, which every game has a part of."""
    return set(listed(club, club.server.guild)) - {"club"}


def puts(club):
    return sum(request.method == "PUT" and "/guilds/" in request.path for request in club.env.http_requests)


async def test_a_server_lists_a_games_groups_only_while_a_channel_shows_a_campaign_of_it(club):
    assert {"attack", "campaign", "jump"} <= listed(club).keys() and not GROUPS & listed(club).keys()
    assert not own(club)
    await club.do("gm", "/campaign create ruleset:civil-war name:Our war")
    assert own(club) == {"war"}
    other = club.server.guild.create_text_channel("other")
    await club.server.member("gm").slash(other, "campaign create", ruleset="pilots", name="Wing")
    assert own(club) == {"war", "pilot", "mission", "emperor"}
    await club.script("/campaign end\npress End the campaign")
    assert "war" in own(club)
    await club.do("gm", "/campaign create ruleset:necromunda name:Hive")
    assert own(club) == {"gang", "pilot", "mission", "emperor"}
    await club.script("/campaign delete\npress Delete the campaign")
    assert own(club) == {"war", "pilot", "mission", "emperor"}


async def test_a_shared_command_in_a_games_group_is_listed_for_every_game(war):
    def in_club():
        return {each["name"] for each in listed(war, war.server.guild)["club"]["options"]}

    assert in_club() == {"table"}
    await war.script("in league\n/campaign create ruleset:club name:League")
    assert in_club() > {"table", "played"}


async def test_deleting_the_last_campaign_leaves_no_command_and_no_record_of_the_server(war):
    await war.script("/campaign delete\npress Delete the campaign")
    assert not listed(war, war.server.guild)
    assert not war.sql("SELECT * FROM meta WHERE key LIKE ?", f"%{war.server.guild.id}%")


async def test_each_server_gets_its_own_links_which_outlast_a_restart_with_no_request(war):
    abroad = war.env.create_guild("Another club")
    channel = abroad.create_text_channel("campaign")
    visitor = abroad.add_member(war.env.create_user("visitor"))
    await visitor.slash(channel, "campaign create", ruleset="civil-war", name="Theirs")
    await war.server.restart()
    assert puts(war) == 2
    for member, place in ((war.server.member("gm"), war.server.channel), (visitor, channel)):
        shown = str((await member.slash(place, "help", topic="commands")).response.embeds[0].to_dict())
        assert f"</war major-victory:{listed(war, member.guild)['war']['id']}>" in shown


async def test_the_first_start_after_the_upgrade_moves_the_groups_to_their_servers(war):
    await war.server.stop()
    backend = war.env.backend
    backend.commands[None] |= backend.commands.pop(war.server.guild.id)
    war.sql("DELETE FROM meta WHERE key LIKE 'commands:%:%'")
    war.sql("UPDATE meta SET value = json_set(value, '$.digest', 'older') WHERE key LIKE 'commands:%'")
    await war.server.start()
    assert own(war) == {"war"} and "war" not in listed(war)


async def test_a_restored_database_clears_the_groups_of_a_campaign_that_it_lacks(club):
    club.list_every_game()
    club.sql("DELETE FROM meta WHERE key LIKE 'commands:%'")
    await club.server.restart()
    assert not own(club)


async def test_a_server_that_invited_the_bot_again_while_it_was_off_gets_its_groups_back(war):
    await war.server.stop()
    backend = war.env.backend
    del backend.commands[war.server.guild.id]
    backend.guilds[war.server.guild.id].members[backend.bot_user.id].joined_at = "2026-02-01T00:00:00+00:00"
    await war.server.start()
    assert own(war) == {"war"}


@pytest.mark.parametrize(("status", "code", "later"), [(503, 0, {"war"}), (400, 30034, {"war"}), (403, 50001, set())])
async def test_a_failure_spares_the_campaign_and_is_tried_again_unless_forbidden(club, status, code, later):
    club.env.inject_error("PUT", "/applications/*/guilds/*/commands", status=status, code=code)
    assert "Join Rebels" in (await club.do("gm", "/campaign create ruleset:civil-war name:Our war")).labels
    assert not own(club)
    await club.server.skip(120)
    assert own(club) == later


async def test_creating_does_not_wait_for_the_registration(club, monkeypatch):
    register = club.server.bot.http.bulk_upsert_guild_commands

    async def slowly(*arguments):
        await asyncio.sleep(100)
        return await register(*arguments)

    monkeypatch.setattr(club.server.bot.http, "bulk_upsert_guild_commands", slowly)
    assert "Join Rebels" in (await club.do("gm", "/campaign create ruleset:civil-war name:Our war")).labels
    assert not own(club)
    await club.server.skip(100)
    assert own(club) == {"war"}


async def test_a_games_commands_work_at_once_on_a_bare_simulator(tmp_path):
    bot = create_bot(tmp_path / "adjutant.db")
    async with simcord.run(bot, shard_count=1) as env:
        guild = env.create_guild("Club")
        channel = guild.create_text_channel("campaign")
        gm = guild.add_member(env.create_user("gm"))
        await gm.slash(channel, "campaign create", ruleset="necromunda", name="Hive")
        assert (await gm.slash(channel, "gang rating", value=1000)).acknowledged
    await bot.campaigns.db.close()


async def test_only_dice_are_for_a_user_install_and_no_command_has_the_deprecated_field(war):
    commands = listed(war)
    assert {name for name, each in commands.items() if each["integration_types"] != [0]} == {"roll", "odds", "jump"}
    assert {name for name, each in commands.items() if each["contexts"] == [0, 1, 2]} == {"roll", "odds", "jump"}
    assert {name for name, each in commands.items() if each["contexts"] == [0, 1]} == {
        "help",
        "privacy",
        "status",
        "roster",
        "map",
        "standings",
    }
    sent = [each for request in war.env.http_requests if request.method == "PUT" for each in request.json or ()]
    assert len(sent) == len(commands) + 2 and not any("dm_permission" in each for each in sent)


async def test_every_number_option_has_both_bounds(club):
    club.list_every_game()
    numbers = {}
    for root in (listed(club) | listed(club, club.server.guild)).values():
        for command in (root, *root["options"]):
            for option in command.get("options", ()):
                if option["type"] == discord.AppCommandOptionType.integer.value:
                    numbers[command["name"], option["name"]] = (option.get("min_value"), option.get("max_value"))
    assert not [name for name, bounds in numbers.items() if None in bounds]
    assert numbers["defend", "points"] == (500, 2500) and numbers["jump", "skill"] == (0, 12)
