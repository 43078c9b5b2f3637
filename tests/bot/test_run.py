"""`adjutant run` as a process, on the loopback stand-in."""

import asyncio
import os
import pty
import signal
import stat
from asyncio.subprocess import DEVNULL, PIPE, STDOUT

import pytest

from bot import config
from tests.harness.process import ADJUTANT
from tests.harness.wire import TOKEN, stand_in


@pytest.fixture
async def wire():
    async with stand_in() as wire:
        yield wire


@pytest.fixture
async def launch(wire, tmp_path):
    started = []

    async def launch(token=TOKEN, stdin=DEVNULL, settings=""):
        (tmp_path / "config.toml").write_text(settings)
        env = os.environ | {"DISCORD_TOKEN": token, "ADJUTANT_API_URL": wire.url}
        env |= {"ADJUTANT_DATABASE": str(tmp_path / "new" / "adjutant.db")}
        command = (*ADJUTANT, "run", "--config", tmp_path / "config.toml")
        streams = {"stdin": stdin, "stdout": PIPE, "stderr": STDOUT}
        started.append(await asyncio.create_subprocess_exec(*command, env=env, start_new_session=True, **streams))
        return started[-1]

    yield launch
    for process in started:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def ended(process):
    output, _ = await asyncio.wait_for(process.communicate(), 30)
    return process.returncode, output.decode()


async def test_it_logs_in_plays_stops_cleanly_and_remembers(wire, launch):
    for stop, expected in ((signal.SIGTERM, "Join Rebels"), (signal.SIGINT, "already has a campaign")):
        process = await launch()
        await asyncio.wait_for(wire.logins.get(), 30)
        assert expected in str(await wire.slash("campaign", "create", ruleset="civil-war", name="Ours"))
        process.send_signal(stop)
        code, output = await ended(process)
        assert code == 0 and "permissions=52224" in output and output.endswith("Adjutant has stopped.\n")
        assert TOKEN not in output and "Traceback" not in output
    assert wire.syncs == 1


async def test_a_reconnect_stays_on_the_stand_in(wire, launch):
    await launch()
    await asyncio.wait_for(wire.logins.get(), 30)
    await wire.socket.send_json({"op": 7, "d": None})
    assert (await asyncio.wait_for(wire.logins.get(), 30))["op"] == 6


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
    await asyncio.wait_for(wire.logins.get(), 30)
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


@pytest.mark.parametrize(("settings", "why"), [('tokn = "x"', "no setting 'tokn'"), ('api_url = "nowhere"', "api_url")])
def test_a_bad_setting_is_named(tmp_path, settings, why):
    (tmp_path / "config.toml").write_text(settings)
    with pytest.raises(config.BadConfig, match=why):
        config.load(tmp_path / "config.toml")
