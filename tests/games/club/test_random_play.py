import random
from collections import Counter
from contextlib import suppress

import pytest

from rules.campaigns.corrections import plans, undo
from rules.core.lifecycle import End
from rules.core.model import Refused
from rules.core.seats.seating import Join, Leave
from rules.games.club.setup import PRESETS
from tests.games.club.season import Season
from tests.harness.corrections import change_a_winner, on_disk
from tests.harness.table import GM


def play(preset, seed):
    rng = random.Random(seed)
    club = Season(preset, "Ann Bo Cy Di Ed", seed=seed)
    for step in range(2000):
        if club.state.phase == "ended":
            return club
        chance = rng.random()
        owed = [prompt for prompt in club.prompts if not prompt.optional]
        if step > 70 and not club.state.book.rounds:
            club.do(GM, End)
        elif chance < 0.02 and f"Late{seed}" not in club.state.seats:
            club.do("late", Join, name=f"Late{seed}")
        elif chance < 0.03 and "Ed" in club.state.playing:
            club.do("Ed", Leave)
        elif chance < 0.09:
            club.skip(days=rng.randrange(15))
        elif owed and chance < 0.75:
            # What is owed is never refused.
            club.answer_at_random(rng, rng.choice(owed))
        elif club.prompts:
            with suppress(Refused):
                club.answer_at_random(rng, rng.choice(club.prompts))
        assert set(club.state.fixtures) == set(club.state.battles)
    raise AssertionError(f"{preset} {seed} never ended")


def check(state, results, preset):
    """Against a tally of the results, and of each counter's own lines."""
    tally = Counter()
    for result in results:
        for seat in result.sides:
            tally[seat, "draws" if result.winner is None else "wins" if result.winner == seat else "losses"] += 1
    for seat, player in state.players.items():
        wins, draws, losses = (tally[seat, each] for each in ("wins", "draws", "losses"))
        assert (player.season.wins, player.season.draws, player.season.losses) == (wins, draws, losses)
        for name, start in state.book.counters.items():
            assert player.counters[name].balance == start + sum(
                line.amount for line in player.counters[name].ledger(state)
            )
        if preset in ("league", "round-robin", "swiss"):
            byes = player.season.byes if preset == "swiss" else 0
            assert player.counters["points"].balance == 3 * (wins + byes) + draws
    assert sorted(state.rungs) == sorted(state.playing)
    assert set(state.owners.values()) <= {*state.playing, *state.book.teams}


@pytest.mark.parametrize("preset", PRESETS)
async def test_every_preset_ends_and_balances_before_and_after_a_correction(preset, request, tmp_path):
    for seed in range(request.config.getoption("campaigns") or 1):
        club = play(preset, seed)
        results = [result for _, outcome in club.moves for result in outcome.entry.results]
        check(club.state, results, preset)
        if any(len(outcome.entry.results) == 1 for _, outcome in club.moves):
            (folder := tmp_path / str(seed)).mkdir()
            state, corrected = await change_a_winner(club, folder, random.Random(seed))
            assert len(corrected) == len(results)
            check(state, corrected, preset)


async def test_later_rounds_stand_when_an_old_confirmation_is_undone(tmp_path):
    club = Season("swiss")
    club.games("Ann>Bo")
    confirmed = club.last.entry.label
    club.games("Cy>Di")
    club.next()
    club.games("Ann>Cy Bo>Di")
    async with on_disk(club, tmp_path) as (campaigns, campaign, gm):
        await undo.carry_out(
            campaigns, await plans.plan(await campaigns.journal(campaign), gm.user, confirmed, None), gm.now
        )
    state = campaign.state
    assert state.round == 2 and [battle.title for battle in state.battles.values()] == ["Ann v Bo"]
    assert [player.season.wins for player in state.players.values()] == [1, 1, 1, 0]


async def test_a_purchase_that_a_changed_winner_makes_unaffordable_stands_as_a_debt(tmp_path):
    club = Season("""
        counters = { gold = 0 }
        battles.win = { gold = 10 }
        claims = [{ name = "Hire", after = "battle", gives = { gold = -4 } }, { name = "Buy", gives = { gold = -5 } }]
    """)
    club.game("Ann", "Bo", claims="Hire")
    club.claim("Ann", "Buy")
    state, _ = await change_a_winner(club, tmp_path, random.Random(0))
    assert state.players["Ann"].counters["gold"].balance == -9
