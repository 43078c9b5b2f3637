"""`adjutant doctor` on the loopback stand-in, healthy and with each fault planted."""

import asyncio
import copy
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import discord
import pytest

from tests.harness.wire import BOT_ROLE, CHANNEL, GUILD, TOKEN, stand_in, until

SPARE = 401
EMBED_LINKS = 1 << 14
SEND_MESSAGES = 1 << 11


@pytest.fixture(scope="module")
def first_evening(tmp_path_factory):
    """The database and the registered commands that a real run leaves, with one campaign."""
    database = tmp_path_factory.mktemp("played") / "adjutant.db"

    async def play():
        async with stand_in() as wire:
            process = await wire.launch(database)
            await asyncio.wait_for(process.stdout.readuntil(b"Ready, in 1 server"), 60)
            await wire.slash("campaign create", ruleset="civil-war", name="Ours")
            await until(lambda: wire.commands.get(GUILD))
            process.terminate()
            await process.wait()
            return wire.commands

    return database, asyncio.run(play())


@pytest.fixture
def database(first_evening, tmp_path):
    return shutil.copy(first_evening[0], tmp_path / "adjutant.db")


@pytest.fixture
def doctor(wire, shell, database, first_evening, tmp_path, monkeypatch):
    wire.commands = copy.deepcopy(first_evening[1])
    monkeypatch.setattr(discord.http.Route, "BASE", wire.url)
    monkeypatch.setattr("bot.cli._start_log", lambda: None)
    monkeypatch.setenv("ADJUTANT_API_URL", wire.url)
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    monkeypatch.setenv("ADJUTANT_CONTACT", "host@example.org")
    (tmp_path / "config.toml").touch()
    return lambda *arguments: asyncio.to_thread(shell, "doctor", "--config", tmp_path / "config.toml", *arguments)


def findings(result, verdict):
    """Each one with its further lines."""
    lines = result.stdout.replace("\n      ", " ").splitlines()
    return [line for line in lines if line.startswith(verdict)]


def assert_fails(result, fault, fix):
    (failure,) = findings(result, "FAIL")
    said, _, advised = failure.partition("Fix: ")
    assert fault in said and fix in advised
    assert result.exit_code == 1 and "1 check failed" in result.stderr and TOKEN not in result.output


def denying(bits):
    return {"permission_overwrites": [{"id": str(BOT_ROLE), "type": 0, "allow": "0", "deny": str(bits)}]}


def thread(**metadata):
    metadata |= {"archived": False, "auto_archive_duration": 60, "archive_timestamp": "2026-01-01T00:00:00+00:00"}
    counts = {"message_count": 1, "member_count": 1}
    return {"type": 11, "name": "war", "parent_id": str(SPARE), "owner_id": "1", "thread_metadata": metadata} | counts


async def test_a_healthy_bot_passes_and_nothing_is_changed(doctor, wire, database):
    before = database.read_bytes()
    result = await doctor()
    assert result.exit_code == 0 and not findings(result, "FAIL") and not findings(result, "note"), result.output
    for checked in ("SQLite", "is sound", "token", "clock", "global commands", "commands of Club", "#campaign of Club"):
        assert checked in result.output
    assert all(request.startswith("GET") for request in wire.requests) and wire.logins.empty()
    assert database.read_bytes() == before


async def test_a_card_with_a_picture_and_buttons_is_posted_edited_and_removed(doctor, wire):
    result = await doctor("--channel", CHANNEL)
    assert result.exit_code == 0 and result.output.count("can post in #campaign") == 1, result.output
    assert [each.split()[0] for each in wire.requests if "/messages" in each] == ["POST", "PATCH", "DELETE"]
    assert not wire.messages


@pytest.mark.parametrize(
    ("name", "value", "fault", "fix"),
    [
        ("DISCORD_TOKEN", "", "no token", "Reset Token"),
        ("DISCORD_TOKEN", "Bot “abc”", "not a bot token", "Reset Token"),
        ("DISCORD_TOKEN", "revoked", "rejected the token", "Reset Token"),
        ("ADJUTANT_BACKUP_FOLDER", "{database}/backups", "can't write its backups", "backup_folder"),
    ],
)
async def test_a_bad_setting(doctor, database, monkeypatch, name, value, fault, fix):
    monkeypatch.setenv(name, value.format(database=database))
    assert_fails(await doctor(), fault, fix)


@pytest.mark.parametrize(
    ("name", "value", "fault", "fix"),
    [
        ("clock_ahead", timedelta(minutes=10), "behind Discord's, so deadlines fall late", "set-ntp"),
        ("clock_ahead", timedelta(minutes=-10), "ahead of Discord's, so deadlines fall early", "set-ntp"),
        ("logins_left", 300, "used 700 of the 1,000 logins", "keeps restarting"),
        ("application", {"bot_public": False, "bot_require_code_grant": True}, "Code Grant", "/100/bot"),
        ("application", {"bot_public": False, "interactions_endpoint_url": "x"}, "Endpoint URL", "Clear it"),
        ("guilds", [301], "Server 300 has a campaign, but the bot is not in it", "oauth2/authorize?client_id=100"),
        ("channels", {CHANNEL: denying(EMBED_LINKS)}, "needs Embed Links", "settings of #campaign"),
        ("channels", {CHANNEL: denying(SEND_MESSAGES)}, "needs Send Messages to", "settings of #campaign"),
        ("channels", {CHANNEL: thread(), SPARE: denying(1 << 38)}, "Messages in Threads", "settings of #campaign"),
        ("channels", {CHANNEL: thread(locked=True)}, "#war of Club is locked", "unlock"),
        ("refusals", {"GET channels/400": (403, 50001, "Missing Access")}, "channels/300/400", "View Channel"),
        ("refusals", {"GET channels/400": (404, 10003, "Unknown Channel")}, "deleted", "/campaign move"),
        ("refusals", {"GET .*": (503, 0, "Unavailable")}, "Cannot use 127.0.0.1", "connection"),
    ],
)
async def test_a_fault_on_discord(doctor, wire, name, value, fault, fix):
    setattr(wire, name, value)
    assert_fails(await doctor(), fault, fix)


async def test_a_thread_does_not_need_send_messages(doctor, wire):
    wire.channels = {CHANNEL: thread(), SPARE: denying(SEND_MESSAGES)}
    assert (await doctor()).exit_code == 0


async def test_commands_that_are_missing_changed_or_left_over_are_named(doctor, wire):
    commands = {each["name"]: each for each in wire.commands[None]}
    commands["status"]["name"] = "old"
    commands["campaign"]["options"][0]["description"] = "An earlier wording"
    named = "Missing: /status. Out of date: /campaign. Left over: /old."
    assert_fails(await doctor(), named, "adjutant run --sync")


async def test_a_servers_own_commands_are_compared_too(doctor, wire):
    (group,) = (each for each in wire.commands[GUILD] if each["name"] == "war")
    group["name"] = "gang"
    named = "commands of Club are not those of this version. Missing: /war. Left over: /gang."
    assert_fails(await doctor(), named, "--sync")


async def test_advice_does_not_fail(doctor, wire, monkeypatch):
    wire.application = {"bot_public": True}
    wire.role.update(pin_messages=False, create_events=False)
    monkeypatch.delenv("ADJUTANT_CONTACT")
    monkeypatch.setenv("ADJUTANT_BACKUPS", "0")
    result = await doctor()
    expected = ("backups", "Set contact", "Public Bot", "privacy policy", "Create Events", "Pin Messages")
    assert result.exit_code == 0
    assert all(words in note for words, note in zip(expected, findings(result, "note"), strict=True))


async def test_before_the_first_run_it_makes_no_database_and_gives_the_invite(doctor, wire, database):
    database.unlink()
    wire.guilds = []
    result = await doctor()
    assert_fails(result, "in no server", "oauth2/authorize")
    assert "no database" in result.output and not database.exists()


async def test_an_old_sqlite(doctor, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    assert_fails(await doctor(), "needs 3.37", "newer SQLite")


async def test_a_damaged_database(doctor, database):
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("UPDATE journal SET state = x'00'")
    assert_fails(await doctor(), "the saved game of entry #1 is damaged", "adjutant restore")


async def test_a_file_that_is_no_database(doctor, database):
    database.write_text("Not a database. " * 100)
    assert_fails(await doctor(), "not a database", "database setting")


async def test_a_database_that_the_bot_may_not_write_to(doctor, database, monkeypatch):
    # Root may write to any file, so a mode would not do.
    access = os.access
    monkeypatch.setattr(os, "access", lambda path, mode: access(path, mode) and not (path == database and mode))
    assert_fails(await doctor(), f"can't write to {database}", "chown")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
async def test_root_is_told_of_a_database_that_it_copied_into_the_services_folder(doctor, database):
    os.chown(database.parent, 1234, 1234)
    (note,) = findings(await doctor(), "note")
    assert "belongs to root" in note and "chown" in note


@pytest.mark.parametrize(
    ("request_", "refusal", "fault", "fix", "cards_left"),
    [
        ("GET channels/401", (404, 10003, "Unknown Channel"), "no channel 401", "Copy Channel ID", 0),
        ("GET channels/401", (403, 50001, "Missing Access"), "can't see channel 401", "View Channel", 0),
        ("POST .*", (403, 50013, "Missing Permissions"), "would not post", "permissions", 0),
        ("POST .*", (400, 200000, "Blocked"), "would not post", "AutoMod", 0),
        ("PATCH .*", (503, 0, "Unavailable"), "would not edit", "later", 0),
        ("DELETE .*", (403, 50013, "Missing Permissions"), "would not remove", "by hand", 1),
    ],
)
async def test_a_step_of_the_card_is_refused(doctor, wire, request_, refusal, fault, fix, cards_left):
    wire.refusals = {request_: refusal}
    assert_fails(await doctor("--channel", SPARE), fault, fix)
    assert [(each["uploaded"], len(each["components"])) for each in wire.posted(SPARE)] == [
        (["89504e470d0a1a0a"], 1)
    ] * cards_left


async def test_a_category_is_not_posted_to(doctor, wire):
    wire.channels = {SPARE: {"type": 4}}
    assert_fails(await doctor("--channel", SPARE), "can't hold a campaign", "text channel")


async def test_a_card_that_arrives_without_its_embed(doctor, wire, monkeypatch):
    post = wire._post
    monkeypatch.setattr(wire, "_post", lambda channel, body, files: post(channel, body | {"embeds": []}, files))
    assert_fails(await doctor("--channel", SPARE), "posted, but not all of it arrived", "Embed Links")


async def test_a_picture_that_cannot_be_drawn(doctor, wire, monkeypatch):
    monkeypatch.delattr("bot.pictures.draw")
    assert_fails(await doctor("--channel", SPARE), "could not be drawn", "Install Adjutant again")
    assert not wire.messages
