import asyncio

import pytest

from bot.demo.player import Player
from bot.demo.server import simulate
from bot.ui.replies import QUEUED
from rules.campaigns import heavy
from rules.core.model import Refused


class Crowd:
    """Jobs that last until the gate opens."""

    def __init__(self):
        self.gate = asyncio.Event()
        self.started = []
        self.told = []

    async def ask(self, user, *, brief=False):
        task = asyncio.create_task(self._job(user, brief))
        await asyncio.sleep(0)
        return task

    async def _job(self, user, brief):
        async def tell():
            self.told.append(user)

        heavy.asker.set(heavy.Asker(user, tell))
        async with heavy.turn(brief=brief):
            self.started.append(user)
            await self.gate.wait()
            return await heavy.run(str, user)


async def test_members_take_turns_however_much_one_has_asked_for():
    crowd = Crowd()
    jobs = [await crowd.ask(user) for user in (1, 1, 1, 2, 2, 3)]
    assert crowd.started == [1]
    crowd.gate.set()
    assert await asyncio.gather(*jobs) == ["1", "1", "1", "2", "2", "3"]
    assert crowd.started == [1, 2, 3, 1, 2, 1]


async def test_a_members_fourth_long_job_is_refused_and_a_brief_one_does_not_wait():
    crowd = Crowd()
    jobs = [await crowd.ask(1) for _ in range(3)]
    with pytest.raises(Refused, match="3 long requests of yours"):
        await (await crowd.ask(1))
    assert await heavy.run_brief(abs, -2) == 2
    crowd.gate.set()
    await asyncio.gather(*jobs)


async def test_the_queue_has_an_end():
    crowd = Crowd()
    jobs = [await crowd.ask(user) for user in range(1 + heavy.MOST_WAITING)]
    with pytest.raises(Refused, match="Too many"):
        await (await crowd.ask(99))
    crowd.gate.set()
    await asyncio.gather(*jobs)


async def test_a_cancelled_job_gives_up_its_turn_or_its_place():
    crowd = Crowd()
    running, waiting, last = [await crowd.ask(user) for user in (1, 2, 3)]
    waiting.cancel()
    running.cancel()
    crowd.gate.set()
    assert await last == "3"
    assert crowd.started == [1, 3]


@pytest.mark.parametrize("line", ["/campaign export", "/campaign chronicle"])
async def test_a_member_who_must_wait_is_told_and_then_answered(tmp_path, monkeypatch, line):
    monkeypatch.setattr(heavy, "UNNOTICED", 0)
    async with simulate(tmp_path / "test.db") as server:
        gm = Player(server)
        await gm.do("/campaign create ruleset:civil-war name:Queued")
        crowd = Crowd()
        ahead = await crowd.ask(1)
        asking = asyncio.create_task(gm.do(line))
        async with asyncio.timeout(20):
            while not any(message.content == QUEUED for message in server.history("gm")):
                await asyncio.sleep(0.01)
        assert not any(message.attachments for message in server.history("gm"))
        crowd.gate.set()
        await asyncio.gather(ahead, asking)
        await server.env.settle()
        assert any(message.attachments for message in server.history("gm"))
