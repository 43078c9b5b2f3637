"""The properties of undo and export, checked on real SQLite for any game that was played on a Table."""

import json
from dataclasses import replace
from datetime import timedelta

from rules.campaigns import transfer
from rules.campaigns.callers import Caller
from rules.campaigns.corrections import plans, undo
from rules.campaigns.service import Campaigns
from rules.core import engine
from rules.core.model import Refused
from rules.storage.campaign import Member
from rules.storage.journal import Journal

# About the journal and who has seen what, and not about the game.
BOOKKEEPING = {"rolled", "freed", "briefed"}


def game(state, now=None, without=()):
    """The state as plain data. A timer that is overdue at `now` is shown with the day's grace that an undo gives."""
    state = state.model_copy(deep=True)
    for timer in state.timers.values():
        if now and not timer.lapsed and not state.paused_at and timer.due <= now:
            timer.due, timer.reminded = now + timedelta(days=1), timer.reminded and now
    return state.model_dump(mode="json", exclude={*BOOKKEEPING, *without})


def never_made(moves, skipped, secret):
    """The oracle: ordinary play of every other move, each with the ids, time and dice that it had."""
    position, fresh = moves[skipped - 1][1].position, False
    for move, outcome in moves[skipped + 1 :]:
        public, (own, _, secret_number) = outcome.entry.ids[0], outcome.entry.ids[1].rpartition("-")
        dice = [roll.model_dump() for roll in outcome.entry.rolls if roll.occurrence is not None]
        snapshot = json.dumps(json.loads(position.snapshot) | {"freed": dice}).encode()
        numbers = {"": int(public) - 1, own: int(secret_number) - 1}
        try:
            start = engine.Position.load(position.rules, snapshot, position.state.texts, numbers)
            again = engine.play(start, replace(move, recorded=outcome.entry.memory), secret)
        except Refused:
            fresh |= bool(move.dice)
            continue
        fresh |= any(roll not in outcome.entry.rolls for roll in again.entry.rolls)
        if again.seat == outcome.seat or move.action.by in ("gm", "anyone"):
            position = again.position
    # A die that was never thrown has no "same" value to compare.
    return None if fresh else position.state


async def stored(campaigns, table, moves, channel):
    caller = Caller(table.state.gm, "gm", 1, channel, moves[-1][0].now)
    members = {key: Member(key, name) for name, key in table.keys.items()}
    campaign = (await campaigns.found(caller, table.secret, *moves[0], members)).campaign
    for move, outcome in moves[1:]:
        await campaigns.save(campaign, move, outcome, {})
    return campaign, caller


def deed(entry):
    return entry.model_dump(exclude={"milestone"}), entry.told


async def take_back(campaigns, campaign, caller, label):
    plan = await plans.plan(await Journal.open(campaigns.db, campaign), caller.user, label, None)
    await undo.accept(campaigns, plan, caller.now)
    return (await Journal.open(campaigns.db, campaign)).lines[-1].label


async def check_corrections(table, folder, rng, undos=6, reach=60, moves=200):
    """At a random point of the game, undo and redo some of the last `reach` entries; then export and import it.

    Returns how many undos the oracle could judge.
    Every change to the table's state must have been a move, and its GM must hold no seat.
    """
    most = min(moves, len(table.moves))
    played = table.moves[: rng.randrange(most * 2 // 3, most) + 1]
    campaigns, compared = Campaigns(folder / "corrections.db"), 0
    await campaigns.db.open()
    await campaigns.db.rows("PRAGMA synchronous=OFF")
    try:
        campaign, caller = await stored(campaigns, table, played, 1)
        original = game(campaign.state, caller.now)
        era = table.rules.era(campaign.state)
        recent = range(max(1, len(played) - reach), len(played))
        recent = [i for i in recent if table.rules.era(played[i - 1][1].position.state) == era]
        for index in rng.sample(recent, min(undos, len(recent))):
            undone = await take_back(campaigns, campaign, caller, played[index][1].entry.label)
            if (expected := never_made(played, index, table.secret)) is not None:
                assert game(campaign.state) == game(expected, caller.now), f"undoing {played[index][0]}"
                compared += 1
            await take_back(campaigns, campaign, caller, undone)
            assert game(campaign.state) == original, f"redoing {played[index][0]}"

        data, _ = await transfer.export(campaigns, campaign, caller)
        copy = (await transfer.import_(campaigns, replace(caller, channel=2), data)).campaign
        people = ("gm", "deputies", "seats")
        assert game(copy.state, without=people) == game(campaign.state, caller.now, without=people)
        assert copy.state.playing == campaign.state.playing and copy.secret != campaign.secret
        here, there = await Journal.open(campaigns.db, campaign), await Journal.open(campaigns.db, copy)
        span = range(len(here.lines) - 1)
        assert [deed(each) for each in await there.entries(span)] == [deed(each) for each in await here.entries(span)]
        return compared
    finally:
        await campaigns.db.close()
