"""A command that Discord has told its user has failed is never played, whatever the host's clock says."""

from contextlib import contextmanager
from datetime import timedelta

import discord
import pytest

from bot.demo.player import Player
from rules.storage import store

SECOND = timedelta(seconds=1)


def entries(club):
    return club.sql("SELECT count(*) FROM journal")[0][0]


@contextmanager
def gateway_down(club):
    """Yields the events that the bot misses."""
    subscribers, missed = club.env.backend.subscribers, []
    listening = subscribers[:]
    subscribers[:] = [lambda *event: missed.append(event)]
    yield missed
    subscribers[:] = listening


async def replay(club, missed, *, resuming):
    if resuming:
        await club.server.bot.on_shard_disconnect(0)
    for event in missed:
        club.env.backend.emit(*event)
    await club.env.settle()
    if resuming:
        await club.server.bot.on_shard_resumed(0)


def set_clock_wrong(club, monkeypatch, seconds):
    monkeypatch.setattr(discord.utils, "utcnow", lambda: club.env.now() + seconds * SECOND)


@pytest.mark.parametrize(
    ("who", "before", "line"),
    [
        ("rebel", [], "/war casualty name:Jek Porkins"),
        ("rebel", ["/attack system name:Hoth"], "press Draw"),
        ("rebel", ["press Attack a system"], "fill name:Hoth"),
        ("rebel", ["/attack system name:Hoth", "/undo"], "press Undo it"),
        ("rebel", ["/privacy"], "press Erase"),
        ("rebel", [], "/reminders mode:mute"),
        ("gm", [], "/campaign export"),
        ("gm", ["/campaign delete"], "press Delete the campaign"),
    ],
)
async def test_what_expired_while_the_gateway_was_down_is_not_played(war, who, before, line):
    player = Player(war.server, who)
    for each in before:
        await player.do(each)
    saved = entries(war), war.sql("SELECT * FROM members")
    with gateway_down(war) as missed:
        await player.do(line)
    await war.server.skip(20)
    await replay(war, missed, resuming=False)
    assert missed and (entries(war), war.sql("SELECT * FROM members")) == saved


@pytest.mark.parametrize(("waited", "played"), [(2, 1), (20, 0)])
async def test_on_a_resume_discord_decides_even_if_a_slow_clock_makes_a_command_look_fresh(
    war, monkeypatch, waited, played
):
    before = entries(war)
    with gateway_down(war) as missed:
        await Player(war.server, "rebel").do("/war casualty name:Jek Porkins")
    await war.server.skip(waited)
    with monkeypatch.context() as wrong:
        set_clock_wrong(war, wrong, -waited)
        await replay(war, missed, resuming=True)
    assert entries(war) == before + played


@pytest.mark.parametrize("seconds", [-100, 100])
async def test_a_wrong_clock_refuses_nothing_good_and_lets_nothing_dead_through(war, monkeypatch, seconds):
    with monkeypatch.context() as wrong:
        set_clock_wrong(war, wrong, seconds)
        assert (await war.do("rebel", "press Attack a system")).form
        assert "Jek Porkins" in (await war.do("rebel", "/war casualty name:Jek Porkins")).text
        fresh = await war.do("rebel", "/war casualty name:Biggs Darklighter")
        assert [request.json["type"] for request in fresh.requests] == [4]
        with gateway_down(war) as missed:
            await Player(war.server, "rebel").do("/war casualty name:Dak")
        await war.server.skip(20)
        await replay(war, missed, resuming=False)
    assert (await war.state()).sides["Rebels"].fallen == ["Jek Porkins", "Biggs Darklighter"]


@pytest.mark.parametrize(("waited", "fallen"), [(2, ["Jek Porkins"]), (4, [])])
async def test_a_command_that_waits_too_long_for_the_database_is_not_played(war, monkeypatch, waited, fallen):
    await war.server.restart()
    load = store.load

    async def slowly(*arguments):
        war.env.backend.advance_clock(waited)
        return await load(*arguments)

    with monkeypatch.context() as slow:
        slow.setattr(store, "load", slowly)
        await Player(war.server, "rebel").do("/war casualty name:Jek Porkins")
    assert (await war.state()).sides["Rebels"].fallen == fallen
