"""Saving a move, and what crosses it: a shutdown, a deletion, another campaign's fault."""

import asyncio
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated

import pytest

from rules.campaigns import privacy, transfer
from rules.campaigns.callers import Caller, Played
from rules.campaigns.corrections import plans, undo
from rules.campaigns.service import Campaigns
from rules.core import engine
from rules.core.action import Action, Option
from rules.core.lifecycle import Start
from rules.core.model import Refused
from rules.core.upload import Upload
from rules.games.civil_war.squadrons.casualties import Casualty
from rules.storage import database, store

NOW = datetime(2027, 1, 1, tzinfo=UTC)
GMS = [Caller(1, "GM", 1, channel, NOW) for channel in (1, 2, 3)]


@pytest.fixture
async def campaigns(tmp_path):
    campaigns = Campaigns(tmp_path / "adjutant.db")
    await campaigns.db.open()
    for gm in GMS:
        await campaigns.create(gm, "civil-war", {"name": "War"})
        await campaigns.act(gm, Start, {})
    yield campaigns
    await campaigns.db.close()


def lose(campaigns, gm, name):
    return asyncio.create_task(campaigns.act(gm, Casualty, {"name": name, "for": "Rebels"}))


async def fallen(campaigns):
    """In each campaign, having checked that the file says the same and numbers no entry twice."""
    found = [await campaigns.find(gm.channel) for gm in GMS]
    for campaign in found:
        assert (await store.load(campaigns.db, campaign.id)).position.snapshot == campaign.position.snapshot
    assert not await campaigns.db.rows("SELECT 1 FROM journal GROUP BY campaign, entry HAVING count(*) > 1")
    return [campaign.state.sides["Rebels"].fallen for campaign in found]


async def test_one_campaigns_fault_does_not_refuse_the_moves_that_wait_behind_it(campaigns):
    with closing(sqlite3.connect(campaigns.db.path)) as db:
        db.execute(
            "CREATE TRIGGER t BEFORE INSERT ON journal WHEN new.campaign = 2 BEGIN SELECT raise(ABORT, 'x'); END"
        )
    async with campaigns.db.lock:
        moves = [lose(campaigns, gm, "Jek Porkins") for gm in GMS]
        await asyncio.sleep(0)
    outcomes = await asyncio.gather(*moves, return_exceptions=True)
    assert list(map(type, outcomes)) == [Played, sqlite3.IntegrityError, Played]
    assert await fallen(campaigns) == [["Jek Porkins"], [], ["Jek Porkins"]]


@pytest.mark.parametrize("steps", range(1, 4))
async def test_a_move_that_is_cancelled_takes_no_other_with_it(campaigns, steps):
    async with campaigns.db.lock:
        first, *others = [lose(campaigns, gm, "Jek Porkins") for gm in GMS]
        await asyncio.sleep(0)
    for _ in range(steps):
        await asyncio.sleep(0)
    first.cancel()
    assert list(map(type, await asyncio.gather(*others, return_exceptions=True))) == [Played, Played]
    assert (await fallen(campaigns))[1:] == [["Jek Porkins"], ["Jek Porkins"]]


@pytest.mark.parametrize("by_clock", [False, True])
async def test_a_commit_whose_task_is_cancelled_is_not_played_over(campaigns, monkeypatch, by_clock):
    begun, go_on, transaction = threading.Event(), threading.Event(), database._transaction

    def slowly(*args):
        begun.set()
        go_on.wait(5)
        transaction(*args)

    monkeypatch.setattr(database, "_transaction", slowly)
    later = NOW.replace(month=3)
    first = asyncio.create_task(campaigns.tick(1, later)) if by_clock else lose(campaigns, GMS[0], "Jek Porkins")
    await asyncio.to_thread(begun.wait, 5)
    second = lose(campaigns, GMS[0], "Biggs Darklighter")
    first.cancel()
    await asyncio.sleep(0)
    go_on.set()
    await second
    assert first.cancelled()
    assert (await fallen(campaigns))[0] == (["Biggs Darklighter"] if by_clock else ["Jek Porkins", "Biggs Darklighter"])


@pytest.mark.parametrize("work", ["move", "undo", "export", "reminders", "read"])
async def test_work_on_a_campaign_that_has_just_been_deleted_is_refused(campaigns, work):
    gm = GMS[2]
    campaign = (await lose(campaigns, gm, "Jek Porkins")).campaign
    journal = await campaigns.journal(campaign)
    plan = await plans.plan(journal, gm.user, None, None)
    await campaigns.delete(gm, campaign.id)
    # These take the row ids that the deleted campaign had.
    for name in ("Biggs Darklighter", "Dak"):
        await lose(campaigns, GMS[0], name)
    doing = {
        "move": lambda: campaigns.move(replace(gm, channel=9), campaign),
        "undo": lambda: undo.carry_out(campaigns, plan, NOW),
        "export": lambda: transfer.export(campaigns, campaign, gm),
        "reminders": lambda: campaigns.prefer(campaign, gm, "mute", ""),
        "read": lambda: journal.entries([0]),
    }
    with pytest.raises(Refused, match="deleted"):
        await doing[work]()
    assert await campaigns.find(9) is None


async def test_an_erasure_carries_on_past_a_campaign_that_is_deleted_meanwhile(campaigns):
    await asyncio.gather(privacy.erase(campaigns, 1, NOW), campaigns.delete(GMS[0], 1))
    assert await campaigns.db.rows("SELECT campaign, user FROM members") == [(2, 0), (3, 0)]


async def test_a_file_is_read_off_the_loop_and_outside_the_lock_and_only_for_those_who_may_act(campaigns, monkeypatch):
    readers = []

    def read(file):
        readers.append((threading.current_thread() is threading.main_thread(), campaigns.db.lock.locked()))
        return file.text()

    class Rename(Action):
        kind = "rename"
        by = "gm"
        file: Annotated[str, Option("The new name", reads=read)]

        def apply(self, state, ctx):
            state.name = self.file

    monkeypatch.setattr(engine, "CORE_ACTIONS", (*engine.CORE_ACTIONS, Rename))
    values = {"file": Upload(name="name.txt", data=b"Peace")}
    with pytest.raises(Refused, match="Only the GM"):
        await campaigns.act(replace(GMS[0], user=2), Rename, values)
    assert not readers
    assert (await campaigns.act(GMS[0], Rename, values)).campaign.state.name == "Peace"
    assert readers == [(False, False)]


async def test_an_undo_that_a_move_overtakes_is_worked_out_again(war, monkeypatch):
    await war.script("as rebel\n/war casualty name:Dak\n/undo")
    carry_out = undo.carry_out
    attempts = []

    async def overtaken_once(campaigns, proposal, now):
        attempts.append(proposal.digest)
        if len(attempts) == 1:
            gm = Caller(war.id("gm"), "gm", war.server.guild.id, war.server.channel.id, now)
            await campaigns.act(gm, Casualty, {"name": "Mara Jade", "for": "Empire"})
        return await carry_out(campaigns, proposal, now)

    monkeypatch.setattr(undo, "carry_out", overtaken_once)
    await war.do("rebel", "press Undo it")
    sides = (await war.state()).sides
    assert len(attempts) == 2 and (sides["Rebels"].fallen, sides["Empire"].fallen) == ([], ["Mara Jade"])
