"""A correction keeps the battles that were played since, and shows no secret."""

import random
from collections import Counter

from rules.campaigns.corrections import plans, undo
from rules.core.battles.results import Result
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.undo.adjust import Adjust
from rules.games.planetary_empires.battles.loans import Borrow
from rules.games.planetary_empires.rounds import targets
from rules.games.planetary_empires.rounds.declarations import AttackHex, Pass, QueueTargets, Slot
from rules.games.planetary_empires.rounds.withdrawals import WithdrawAttack
from tests.games.planetary_empires.front import Front, refused
from tests.harness.corrections import change_a_winner, on_disk
from tests.harness.table import GM, words


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("campaigns") or 2))


def adjust(front, what, value, seat=None):
    front.do(GM, Adjust, what=what, value=value, seat=seat, reason="Set-up")


def holding(seats="Red Blue", seed=0, **land):
    """As `Front`, but every change is in the journal."""
    front = Front(seats, seed=seed)
    for seat, names in land.items():
        for name in names.split():
            adjust(front, name, seat)
    return front


async def planned(front, campaigns, campaign, who, label, winner=None):
    user = campaign.members[front.key(who)].user
    return await plans.plan(await campaigns.journal(campaign), user, label, winner)


async def corrected(front, folder, label, winner=None):
    """The GM's preview, and the state afterwards."""
    async with on_disk(front, folder) as (campaigns, campaign, gm):
        plan = await planned(front, campaigns, campaign, GM, label, winner)
        await undo.carry_out(campaigns, plan, gm.now)
    return words(plan.preview), campaign.state


async def test_hexes_and_wins_follow_the_corrected_results(seed, tmp_path):
    rng = random.Random(seed)
    land = {"Red": "B2 B3 C1", "Blue": "C2 C4 D3", "Green": "D1 D2 E2"}
    front = holding("Red Blue Green", seed, **land)
    owners = dict(front.state.owners)
    stakes = {}
    for _ in range(5):
        for seat in front.state.round.to_declare:
            claimed = [name for name in targets.legal(front.state, seat) if name in front.state.owners]
            if rng.random() < 0.4:
                front.do(seat, QueueTargets, first=rng.choice(claimed or ["pass"]), second="pass")
        number = front.ready().state.round.number
        while Slot.open_in(front.state):
            seat = front.state.round.to_declare[0]
            claimed = [name for name in targets.legal(front.state, seat) if name in front.state.owners]
            if claimed:
                front.do(seat, AttackHex, name=rng.choice(claimed))
            else:
                front.do(seat, Pass)
        for id_, fight in list(front.state.fights.items()):
            stakes[id_] = fight
            front.result(rng.choice([fight.attacker, fight.defender]), battle=id_)
        if front.state.round.number == number:
            front.end_round()
    planet, results = await change_a_winner(front, tmp_path, rng)
    for result in results:
        fight = stakes[result.battle]
        if result.winner == fight.attacker and owners[fight.hex] == fight.defender:
            owners[fight.hex] = fight.attacker
    assert len(results) == len(stakes) and planet.owners == owners
    wins = Counter(result.winner for result in results)
    assert [army.wins for army in planet.armies.values()] == [wins[seat] for seat in land]


async def test_a_battle_whose_hex_is_in_other_hands_stands_without_it(tmp_path):
    front = holding(Red="B2", Blue="C2 D2").attack("Red", "C2").result("Red")
    wrong = front.last.entry.label
    front.end_round().attack("Blue", "C2").result("Blue")
    preview, planet = await corrected(front, tmp_path, wrong, "Blue")
    assert "C2 is held by Blue, so it is not at stake" in preview and "New dice" not in preview
    assert planet.held_by("Blue") == ["C2", "D2", "F8"] and planet.armies["Blue"].wins == 2


async def test_an_army_that_would_have_been_conquered_keeps_its_battle_but_takes_no_hex(tmp_path):
    front = holding(Red="F7 E7").attack("Red", "F8").result("Blue")
    wrong = front.last.entry.label
    front.end_round().attack("Blue", "F7").result("Blue")
    preview, planet = await corrected(front, tmp_path, wrong, "Red")
    blue = planet.armies["Blue"]
    assert (blue.master, blue.wins, planet.held_by("Blue")) == ("Red", 1, []) and "not at stake" in preview


async def test_a_loan_that_can_no_longer_be_afforded_stands_as_a_debt(tmp_path):
    front = holding("Red Blue Green", Red="B2", Blue="C2")
    adjust(front, "gp", "90", "Red")
    gift = front.last.entry.label
    adjust(front, "advances of Captain", "Iron Diplomat (Eldar), Trusted Ally", "Red")
    front.attack("Red", "C2").do("Red", Borrow, player="Green", unit="Line")
    front.press("Green", "Accept")
    preview, planet = await corrected(front, tmp_path, gift)
    assert "leaves a debt of 90" in preview and [len(fight.loans) for fight in planet.fights.values()] == [1]
    assert [planet.armies[seat].gp.balance for seat in ("Red", "Green")] == [-90, 90]


def test_a_lender_in_debt_repays_nothing():
    front = Front("Red Blue Green", Red="B2", Blue="C2")
    front.give("Red", gp=90, advances={"Captain": {"Iron Diplomat": "Eldar", "Trusted Ally": ""}})
    front.attack("Red", "C2").do("Red", Borrow, player="Green", unit="Line")
    front.press("Green", "Accept")
    front.give("Green", gp=-30)
    front.do("Red", WithdrawAttack)
    assert [front.army(seat).gp.balance for seat in ("Red", "Green")] == [0, -30]


async def test_a_queue_that_went_off_in_public_is_not_undone_alone(tmp_path):
    front = holding(Blue="C2")
    front.do("Blue", QueueTargets, first="C3")
    queued = front.last.entry.label
    front.ready().do("Red", Pass)
    assert "City" in front.said
    async with on_disk(front, tmp_path) as (campaigns, campaign, _):
        for who in ("Blue", GM):
            plan = await planned(front, campaigns, campaign, who, queued)
            assert plan.audience.everyone and (who == GM or plan.waiting is not None)


async def test_a_pass_that_waits_for_its_slot_is_a_secret(tmp_path):
    front = holding()
    last = front.last.entry.label
    front.do("Blue", Pass)
    async with on_disk(front, tmp_path) as (campaigns, campaign, _):
        for label in (front.last.entry.label, str(int(last) + 1)):
            with refused("There is no entry"):
                await planned(front, campaigns, campaign, "Red", label)
    # Nor does it leave a gap in the numbers.
    assert front.press("Red", "Ready").entry.label == str(int(last) + 1)


async def test_a_defeat_by_the_locals_that_stood_by_silence_is_not_undone_alone(tmp_path):
    front = holding().attack("Red", "A2", dice="2")
    front.do("Red", Result, winner="locals")
    report = front.last.entry.label
    front.skip(days=2)
    assert not front.state.battles
    async with on_disk(front, tmp_path) as (campaigns, campaign, _):
        assert (await planned(front, campaigns, campaign, "Red", report)).waiting == []


async def seen_by_others(folder, secret, *queue):
    """Green's queue never goes off, as Blue has yet to declare. Undoing what lets Blue attack would change that."""
    front = holding("Red Blue Green", Green="C2 D3")
    front.secret = secret
    if queue:
        front.do("Green", QueueTargets, **dict(zip(("first", "second"), queue, strict=False)))
    front.ready().do("Red", Pass)
    seen = []
    folder.mkdir()
    async with on_disk(front, folder) as (campaigns, campaign, _):
        for label in [outcome.entry.label for _, outcome in front.moves if outcome.entry.public]:
            for who in ("Red", "Blue"):
                try:
                    plan = await planned(front, campaigns, campaign, who, label)
                    seen += [words(plan.preview), plan.waiting, words(plan.announcement(plan.trials, done=False))]
                except Refused as refusal:
                    seen.append(str(refusal))
    return seen


async def test_previews_and_requests_are_alike_whatever_is_queued_and_whatever_the_dice_hold(tmp_path):
    worlds = [(b"one", "C3"), (b"two", "D4", "pass"), (b"three",)]
    first, *others = [await seen_by_others(tmp_path / world[0].decode(), *world) for world in worlds]
    assert others == [first, first] and any("Undo" in str(each) for each in first)


async def test_that_check_finds_a_replay_that_sets_a_queue_off(tmp_path, monkeypatch):
    monkeypatch.setattr(Context, "sets_off", lambda ctx, order: True)
    monkeypatch.setattr("rules.games.planetary_empires.rounds.declarations.really", lambda what, ctx: True)
    assert await seen_by_others(tmp_path / "a", b"one", "C3") != await seen_by_others(tmp_path / "b", b"one")
