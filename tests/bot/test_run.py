"""`adjutant run` as a process, on the loopback stand-in."""

import asyncio
import os
import pty
import signal
import sqlite3
import stat
from contextlib import closing

import pytest

from bot import config
from tests.harness.wire import TOKEN, until

REBEL, IMPERIAL = 201, 202
IDENTIFY, RESUME, RECONNECT, INVALID_SESSION = 2, 6, 7, 9
PNG = "89504e470d0a1a0a"


@pytest.fixture
def launch(wire, tmp_path):
    def launch(token=TOKEN, settings="", **options):
        (tmp_path / "config.toml").write_text(settings)
        return wire.launch(
            tmp_path / "new" / "adjutant.db", "--config", tmp_path / "config.toml", token=token, **options
        )

    return launch


@pytest.fixture
async def playing(wire, launch):
    """A running bot, with a battle open."""
    process = await launch()
    await wire.login()
    await asyncio.wait_for(process.stdout.readuntil(b"Ready, in 1 server"), 30)
    await wire.slash("campaign create", ruleset="civil-war", name="Ours")
    await wire.slash("campaign join", name="Rebels", by=REBEL)
    await wire.slash("campaign join", name="Empire", by=IMPERIAL)
    await wire.slash("campaign start", dice="heads")
    await until(lambda: "Turn 1: Rebels to attack" in titles(wire))
    await wire.slash("attack system", name="Hoth", by=REBEL)
    await until(lambda: "Rebels v Empire at Hoth" in titles(wire))
    return process


def titles(wire):
    return [message["embeds"][0]["title"] for message in wire.posted()]


async def ended(process):
    output, _ = await asyncio.wait_for(process.communicate(), 30)
    return process.returncode, output.decode()


async def test_it_logs_in_plays_stops_cleanly_and_remembers(wire, launch):
    for stop, expected in ((signal.SIGTERM, "Join Rebels"), (signal.SIGINT, "already has a campaign")):
        process = await launch()
        await wire.login()
        assert expected in str(await wire.slash("campaign create", ruleset="civil-war", name="Ours"))
        process.send_signal(stop)
        code, output = await ended(process)
        assert code == 0 and "permissions=2269666877688832" in output and output.endswith("Adjutant has stopped.\n")
        assert TOKEN not in output and "Traceback" not in output
    assert wire.syncs == 1


async def test_a_turn_is_played_across_a_dropped_connection_and_a_rate_limit(wire, playing):
    await wire.slash("result", winner="Rebels", by=REBEL)
    report = await until(lambda: next((m for m in wire.posted() if "reported" in m["embeds"][0]["title"]), None))
    wire.transport.abort()
    wire.faults = [429]
    # It is replayed on the resume, so it is acknowledged before it is played.
    assert (await wire.click(report, "Confirm", by=IMPERIAL))["type"] == 5
    await until(lambda: "Hoth falls to Rebels" in titles(wire))
    assert (await wire.login())["op"] == RESUME
    await until(lambda: "Turn 2: Empire to attack" in titles(wire) and not report["components"])
    assert wire.posted()[-1]["uploaded"] == [PNG] and not wire.faults
    await wire.socket.send_json({"op": RECONNECT, "d": None})
    assert (await wire.login())["op"] == RESUME


async def test_a_removal_while_the_gateway_was_away_is_noticed_without_a_restart(wire, playing, tmp_path):
    def removed():
        with closing(sqlite3.connect(tmp_path / "new" / "adjutant.db")) as db:
            return db.execute("SELECT removed_at FROM campaigns").fetchone()[0]

    assert not removed()
    await until(lambda: list((tmp_path / "new" / "backups").glob("*.db")))
    wire.guilds = []
    await wire.socket.send_json({"op": INVALID_SESSION, "d": False})
    assert (await wire.login())["op"] == IDENTIFY
    await until(removed)
    assert "Invite me" in str(await wire.slash("campaign create", ruleset="civil-war", name="B", channel=401))


async def test_a_503_is_tried_again_and_a_403_is_parked_and_the_token_is_never_logged(wire, playing):
    await until(lambda: "The board: Ours" in titles(wire))
    wire.faults, attempts = [503, 403], wire.attempts
    await wire.slash("result", winner="Rebels")
    # The first retry comes by itself, after ten seconds.
    await until(lambda: not wire.faults)
    await asyncio.sleep(0.3)
    assert wire.attempts == attempts + 2 and "Turn 2: Empire to attack" not in titles(wire)
    await wire.slash("status")
    await until(lambda: "Turn 2: Empire to attack" in titles(wire))
    playing.terminate()
    code, output = await ended(playing)
    assert code == 0 and "Parked" in output and TOKEN not in output + str(wire.messages)


async def test_a_second_bot_on_one_database_refuses_to_start_and_the_hosts_limits_hold(wire, launch):
    await launch(commands_per_minute=3, campaigns_per_server=1)
    await wire.login()
    code, output = await ended(await launch())
    assert code == 1 and "another Adjutant is running" in output and len(output.splitlines()) == 1
    await wire.slash("campaign create", ruleset="civil-war", name="A")
    assert "the limit" in (await wire.slash("campaign create", ruleset="civil-war", name="B", channel=401))["content"]
    # Seven are more than three in a minute, wherever the minute turns.
    assert "3 commands a minute" in str([await wire.slash("status") for _ in range(7)])
    assert (await wire.slash("status", by=REBEL))["embeds"]


@pytest.mark.parametrize(
    ("token", "settings", "why"),
    [("", "", "No bot token"), ("wrong", "", "rejected the token"), (TOKEN, "token = oops", "line 1")],
)
async def test_a_bad_start_is_one_line_and_a_failure(launch, token, settings, why):
    code, output = await ended(await launch(token, settings=settings))
    assert code == 1 and why in output and len(output.splitlines()) == 1


async def test_on_a_terminal_it_asks_for_the_token_and_saves_it_privately(wire, launch, tmp_path):
    keyboard, terminal = pty.openpty()
    process = await launch("", stdin=terminal, settings='# Ours\ntoken = ""\n')
    await asyncio.wait_for(process.stdout.readuntil(b"(hidden)"), 30)
    await asyncio.sleep(0.3)
    os.write(keyboard, f"{TOKEN}\n".encode())
    await wire.login()
    file = tmp_path / "config.toml"
    assert file.read_text() == f'token = "{TOKEN}"\n# Ours\n' and stat.S_IMODE(file.stat().st_mode) == 0o600
    os.close(keyboard)
    os.close(terminal)


def test_the_environment_wins_over_the_file_and_paths_are_relative_to_the_file(tmp_path, monkeypatch):
    file = tmp_path / "config.toml"
    file.write_bytes('Token = "file"\r\ndatabase = "club.db"\r\n'.encode("utf-8-sig"))
    monkeypatch.delenv("ADJUTANT_DATABASE", raising=False)
    monkeypatch.setenv("DISCORD_TOKEN", "")
    assert (config.load(file).token.get_secret_value(), config.load(file).database) == ("file", tmp_path / "club.db")
    monkeypatch.setenv("DISCORD_TOKEN", "environment")
    assert config.load(file).token.get_secret_value() == "environment"


@pytest.mark.parametrize(("typed", "days"), [("true", 7), ("false", 0), ("0", 0), ("30", 30)])
def test_backups_are_a_number_of_days_or_a_switch(tmp_path, typed, days):
    (tmp_path / "config.toml").write_text(f'backups = {typed}\nbackup_folder = "kept"')
    settings = config.load(tmp_path / "config.toml")
    assert (settings.backups, settings.backup_folder) == (days, tmp_path / "kept")


@pytest.mark.parametrize(("settings", "why"), [('tokn = "x"', "no setting 'tokn'"), ('api_url = "nowhere"', "api_url")])
def test_a_bad_setting_is_named(tmp_path, settings, why):
    (tmp_path / "config.toml").write_text(settings)
    with pytest.raises(config.BadConfig, match=why):
        config.load(tmp_path / "config.toml")
