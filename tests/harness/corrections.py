"""The properties of undo and export, checked on real SQLite for any game that was played on a Table."""

import json
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta

from rules.campaigns import transfer
from rules.campaigns.callers import Caller
from rules.campaigns.corrections import plans, undo
from rules.campaigns.service import Campaigns
from rules.core import engine
from rules.core.context import SET_OFF
from rules.core.model import Refused
from rules.core.undo.adjust import Adjust
from rules.core.undo.journal import standing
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
    """Ordinary play of every other move, with the ids, time and dice that it had.

    It shares the engine with the replay, so it checks storage and dice. `check_subjects` is the independent check.
    """
    position, fresh = moves[skipped - 1][1].position, False
    set_off = {order for _, each in moves[skipped:] for key, order in each.entry.memory if key == SET_OFF}
    for move, outcome in moves[skipped + 1 :]:
        public, (own, _, secret_number) = outcome.entry.ids[0], outcome.entry.ids[1].rpartition("-")
        dice = [roll.model_dump() for roll in outcome.entry.rolls if roll.occurrence is not None]
        snapshot = json.dumps(json.loads(position.snapshot) | {"freed": dice}).encode()
        numbers = {"": int(public) - 1, own: int(secret_number) - 1}
        try:
            start = engine.Position.load(position.rules, snapshot, position.state.texts, numbers)
            again = engine.play(start, replace(move, recorded=outcome.entry.memory, set_off=set_off), secret)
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
    await undo.carry_out(campaigns, plan, caller.now)
    return (await Journal.open(campaigns.db, campaign)).lines[-1].label


def changed_facts(rules, before, after):
    values = {(fact.seat, fact.id): fact.value for fact in rules.facts(before)}
    return {
        (fact.seat, fact.id)
        for fact in rules.facts(after)
        if values.get((fact.seat, fact.id), fact.absent) != fact.value
    } | (values.keys() - {(fact.seat, fact.id) for fact in rules.facts(after)})


async def check_subjects(campaigns, campaign, played, undone):
    """Against what real play did: an entry that still stands gives no battle another winner, and sets no other fact."""
    journal = await Journal.open(campaigns.db, campaign)
    struck = standing(journal.undos).struck
    winners = {each.battle: each.winner for _, outcome in played for each in outcome.entry.results}
    for index in range(undone + 1, len(played)):
        move, outcome = played[index]
        if outcome.entry.label in struck:
            continue
        (entry,) = await journal.entries([index])
        for result in entry.settled:
            if any(each.battle == result.battle for each in outcome.entry.results):
                assert result.winner == winners[result.battle], f"{move} now gives another result"
        if isinstance(move.action, Adjust):
            really = changed_facts(campaign.rules, played[index - 1][1].position.state, outcome.position.state)
            replayed = changed_facts(campaign.rules, *map(journal.state, await journal.snapshots([index - 1, index])))
            # The game may have put the fact straight back, so that real play shows no change.
            meant = really or {(move.action.seat, move.action.what)}
            assert meant & replayed or not (really or replayed), f"{move} set {really}, and now sets {replayed}"


@asynccontextmanager
async def on_disk(table, folder):
    """The game that was played on a Table, in a database. Gives the service, the campaign and the GM."""
    campaigns = Campaigns(folder / "played.db")
    await campaigns.db.open()
    await campaigns.db.rows("PRAGMA synchronous=OFF")
    try:
        yield campaigns, *await stored(campaigns, table, table.moves, 1)
    finally:
        await campaigns.db.close()


async def change_a_winner(table, folder, rng):
    """The GM changes the winner of a random settled battle. Every other result must stand, unless the game ends first.

    Gives the state afterwards, and the test's own tally of the results that should count, for the game to check.
    """
    tally = [(outcome.entry, result) for _, outcome in table.moves for result in outcome.entry.results]
    at = rng.choice([at for at, (entry, _) in enumerate(tally) if len(entry.results) == 1])
    entry, wrong = tally[at]
    winner = rng.choice([side for side in (*wrong.sides, None) if side != wrong.winner])
    expected = [result for _, result in tally]
    expected[at] = wrong.model_copy(update={"winner": winner})
    async with on_disk(table, folder) as (campaigns, campaign, gm):
        plan = await plans.plan(await campaigns.journal(campaign), gm.user, entry.label, winner or "draw")
        await undo.carry_out(campaigns, plan, gm.now)
        journal = await campaigns.journal(campaign)
        struck = standing(journal.undos).struck
        entries = await journal.entries(range(journal.length))
        stands = [
            (result.battle, result.winner) for each in entries if each.label not in struck for result in each.settled
        ]
    if campaign.state.phase == "ended":
        assert len(stands) > at
        expected = expected[: len(stands)]
    assert stands == [(result.battle, result.winner) for result in expected], f"#{entry.label} to {winner}"
    return campaign.state, expected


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
            await check_subjects(campaigns, campaign, played, index)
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
