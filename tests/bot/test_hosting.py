"""The files in deploy/ and the settings in docs/hosting.md, as far as they can be run without systemd."""

import asyncio
import configparser
import os
import re
import subprocess
from pathlib import Path

import pytest

from bot.client import create_bot
from tests.harness.process import ADJUTANT

ROOT = Path(__file__).parents[2]


async def test_the_services_command_runs_on_the_manuals_settings_and_privacy_shows_the_contact(wire, tmp_path):
    unit = configparser.ConfigParser()
    unit.read(ROOT / "deploy" / "adjutant.service")
    _, *arguments, path = unit["Service"]["ExecStart"].split()
    manual = (ROOT / "docs" / "hosting.md").read_text("utf-8")
    (settings,) = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert path in manual and f'database = "/var/lib/{unit["Service"]["StateDirectory"]}/' in settings
    (tmp_path / "adjutant.toml").write_text(settings)
    await wire.launch(tmp_path / "adjutant.db", *arguments, tmp_path / "adjutant.toml", command=ADJUTANT)
    await wire.login()
    (field,) = (await wire.slash("privacy"))["embeds"][0]["fields"]
    assert field["value"].endswith("contact host@example.org")


@pytest.mark.parametrize(
    ("contact", "shown"),
    [
        ("", "whoever added me to your server"),
        ("https://example.org/our_club", "https://example.org/our_club"),
        ("__the_host__", r"\_\_the\_host\_\_"),
    ],
)
async def test_the_contact_is_shown_as_it_was_typed_and_a_link_stays_a_link(club, contact, shown):
    bot = create_bot(club.server.database)
    bot.contact = contact
    await club.server.stop()
    await club.server.start(bot)
    (card,) = (await club.do("gm", "/privacy")).private
    assert card.embeds[0].fields[0].value.endswith(f"contact {shown}")


async def test_a_bot_that_keeps_restarting_waits_before_it_spends_a_login(wire, tmp_path):
    wire.logins_left = 900
    process = await wire.launch(tmp_path / "adjutant.db")
    await asyncio.wait_for(process.stdout.readuntil(b"has logged in 100 times today"), 60)
    await asyncio.sleep(0.3)
    process.terminate()
    assert await process.wait() == 0 and wire.logins.empty()


@pytest.fixture
def install(tmp_path):
    """Runs the script with stand-ins for the programs that it calls, and returns its status and their calls."""

    def install(failing=""):
        for name in ("uv", "runuser", "systemctl"):
            program = tmp_path / name
            program.write_text(f'#!/bin/sh\necho {name} "$@" >>{tmp_path}/calls\nexit {int(name == failing)}\n')
            program.chmod(0o755)
        env = {"PATH": f"{tmp_path}{os.pathsep}{os.defpath}"}
        done = subprocess.run([ROOT / "deploy" / "install.sh"], env=env, capture_output=True, timeout=30)
        return done.returncode, (tmp_path / "calls").read_text().splitlines()

    return install


def test_an_upgrade_installs_what_the_service_can_read_and_restarts_it(install):
    status, calls = install()
    assert status == 0 and "--python /usr/bin/python3" in calls[0] and "--compile-bytecode" in calls[0]
    assert calls[-1] == "systemctl restart adjutant"


@pytest.mark.parametrize(("failing", "expected"), [("uv", 1), ("runuser", 1), ("systemctl", 0)])
def test_nothing_restarts_after_a_bad_install_or_without_a_service(install, failing, expected):
    status, calls = install(failing)
    assert status == expected and "systemctl restart adjutant" not in calls
