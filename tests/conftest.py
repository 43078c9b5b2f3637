import gc
import logging
from functools import cache, lru_cache

import pytest
from click.testing import CliRunner
from discord import app_commands
from hypothesis import settings
from simcord.http import router

from bot import pictures
from bot.cli import main
from bot.demo.server import simulate
from tests.harness.club import Club
from tests.harness.wire import stand_in

pytest.register_assert_rewrite("tests.harness.limits")
from tests.harness import limits  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def quick_run():
    """Hundreds of tests describe the same commands and draw the same maps, and the collector would search them all."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pictures, "_png", lru_cache(maxsize=64)(pictures._png))
        patch.setattr(app_commands.commands, "_shorten", cache(app_commands.commands._shorten))
        yield


def pytest_addoption(parser):
    parser.addoption("--campaigns", type=int, help="How many seeded random campaigns to play, for each ruleset")
    parser.addoption("--kills", type=int, default=2, help="How many times to kill the running bot")


@pytest.fixture
def errors():
    """What was logged as an error. A test that expects some must check and clear them, or it fails."""
    records = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = records.append
    logging.getLogger().addHandler(handler)
    yield records
    logging.getLogger().removeHandler(handler)
    assert not [handler.format(record) for record in records]


@pytest.fixture
async def club(tmp_path, monkeypatch, errors, request):
    """The bot on a simulated server that also enforces Discord's limits, and honours nonces."""
    dispatch = router.dispatch
    faults = []
    by_nonce = {}

    def checked(backend, method, path, *, json=None, files=None, **rest):
        try:
            limits.check_request(method, path, json, files or [])
        except AssertionError as fault:
            faults.append(fault)
        nonce = json.get("nonce") if isinstance(json, dict) else None
        if nonce in by_nonce:
            return by_nonce[nonce]
        response = dispatch(backend, method, path, json=json, files=files, **rest)
        if nonce:
            by_nonce[nonce] = response
        return response

    monkeypatch.setattr(router, "dispatch", checked)
    # simcord sits out any shorter timer in real time.
    monkeypatch.setattr("bot.delivery.FIRST_RETRY", 60)
    # The board would draw a second map in nearly every test.
    if not request.node.get_closest_marker("board"):
        monkeypatch.setattr("bot.boards.Boards.touch", lambda *_: None)
    # Every campaign that ends draws a film of its map.
    if not request.node.get_closest_marker("film"):
        monkeypatch.setattr("rules.campaigns.story.milestones.FRAMES", 2)
    async with simulate(tmp_path / "adjutant.db") as server:
        yield Club(server)
    if faults:
        raise faults[0]


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Runs an `adjutant` command on the club's database."""
    monkeypatch.setenv("ADJUTANT_DATABASE", str(tmp_path / "adjutant.db"))
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
async def wire():
    async with stand_in() as wire:
        yield wire


@pytest.fixture
async def war(club):
    """A Civil War on turn 1, with the Rebels to attack and a GM who holds no seat."""
    await club.script("""
        /campaign create ruleset:civil-war name:Our war
        as rebel
        /campaign join name:Rebels
        as imperial
        /campaign join name:Empire
        as gm
        /campaign start dice:heads
    """)
    return club
