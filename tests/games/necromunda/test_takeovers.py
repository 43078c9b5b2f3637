import pytest

from rules.core.battles.results import Cancel, Result
from rules.core.model import Refused
from rules.core.seats.seating import Leave
from rules.games.necromunda.battles.takeovers import AttackTerritory
from rules.games.necromunda.downtime.income import Income
from rules.games.necromunda.downtime.reputation import SpendReputation
from tests.games.necromunda.game import A, B, C, Game
from tests.harness.table import GM

STILL = {"opponent": B, "territory": "Water still"}


def attack(game, seat=A, opponent=B, territory="Water still", **more):
    game.do(seat, AttackTerritory, opponent=opponent, territory=territory, **more)
    game.press(opponent, "Accept")
    return game


def test_1500_attacks_1000_and_loses():
    game = attack(Game(a=1500).give(A, reputation=2))
    assert game[A].reputation.balance == 0
    game.settle(B)
    assert (game[B].reputation.balance, game[B].credits.balance, game[A].reputation.balance) == (1 + 2 + 3, 100, 0)
    assert "Water still" in game.holds(B)


@pytest.mark.parametrize(("rating", "stake"), [(700, 0), (1245, 0), (1250, 1), (1495, 1), (1500, 2)])
@pytest.mark.parametrize("winner", [A, "draw"])
def test_the_stake_is_held_and_comes_back_unless_the_attacker_loses(rating, stake, winner):
    game = attack(Game(a=rating).give(A, reputation=2))
    assert game[A].reputation.balance == 2 - stake
    game.settle(winner)
    assert game[A].reputation.balance == 2 + game[A].record.reputation
    assert ("Water still" in game[A].controlled) == (winner == A)


def test_no_reputation_no_attempt():
    game = Game(a=1500)
    why = game.refusal(A, AttackTerritory, **STILL)
    assert "÷ 250 is 2, and you have 1" in why and "gap is under 500" in why


def test_a_try_in_cycle_3_bars_others_in_3_and_that_gang_in_4():
    game = Game()
    game.skip(weeks=4)
    attack(game).settle(B)
    five = str(int(game.now.timestamp()) + 28 * 86400)
    why = game.refusal(A, AttackTerritory, opponent=C, territory="Synth-station")
    assert "one takeover a cycle" in why and "in cycle 4" in why
    assert f"in cycle 5, from {five}" in game.refusal(A, AttackTerritory, **STILL)
    game.skip(weeks=2)
    assert f"two cycles running, and you tried {B} in cycle 3" in (why := game.refusal(A, AttackTerritory, **STILL))
    assert f"in cycle 5, from {five}" in why
    attack(game, A, C, "Synth-station").settle(C, A, C)
    game.skip(weeks=2)
    assert attack(game).state.battles


def test_the_winner_discards_and_both_new_territories_wait_for_a_main_battle():
    game = attack(Game().give(B, "Iron slag", "Ventilation", "Drinking hole"), territory="Drinking hole").settle(A)
    game.press(A, "Discard Bone shrine")
    assert game.holds(A) == ["Toxic dump", "Promethium stash", "Drinking hole (won)"]
    coming = game.state.territories[game[B].holdings[-1].name]
    assert game.holds(B) == ["Iron slag", "Ventilation", f"{coming.name} (coming)"] and not coming.rare
    assert (game.collect(A), game.collect(B)) == (30, 40)
    why = game.refusal(C, AttackTerritory, opponent=B, territory="Iron slag")
    assert "hold 2 of 3" in why and "after their next main battle" in why

    assert "Drinking hole" not in game.open(A, C, side=True).said
    assert "Drinking hole (won)" in game.settle(A, A, C).holds(A)
    game.do(A, Income)
    assert "Drinking hole" in game.open().said
    game.settle()
    assert game.collect(A) == 50
    assert game.collect(B, "1" + " 1" * coming.dice) == 40 + coming.credits
    assert attack(game, C, B, "Iron slag").state.battles


def test_an_unanswered_discard_is_the_poorest_old_territory():
    game = attack(Game().give(A, "Iron slag", "Toxic dump", "Hab block")).settle(A)
    game.do(A, Income)
    assert game.holds(A) == ["Iron slag", "Hab block", "Water still (won)"]


def test_a_duplicate_is_warned_of_and_is_its_own_discard():
    game = Game()
    game.do(A, AttackTerritory, opponent=C, territory="Toxic dump")
    assert "already have" in game.said and not game.state.challenges and not game[A].tried
    game.press(A, "Attack anyway")
    game.press(C, "Accept")
    game.settle(A, A, C)
    assert game.holds(A) == ["Toxic dump", "Bone shrine", "Promethium stash"] and len(game[C].controlled) == 2
    assert game.collect() == 40


def test_a_counter_has_its_own_stake_and_uses_that_gangs_attempt():
    game = attack(Game(b=1250))
    game.press(B, "Counter", territory="Bone shrine")
    assert game[B].reputation.balance == 0
    game.settle(A)
    # One to start with, the stake, and Giant Killer at 250.
    assert game[A].reputation.balance == 3 and "Bone shrine" in game.holds(A)
    assert "one takeover a cycle" in game.refusal(B, AttackTerritory, opponent=C, territory="Synth-station")


def test_a_takeover_or_a_counter_is_offered_only_where_it_is_allowed():
    assert "Try a takeover" in Game().open().offered(A)
    # A gap of 500 needs a stake of 2, and a gang starts with 1.
    assert not {"Counter", "Try a takeover"} & set(attack(Game(b=1500)).offered(B))
    game = attack(Game())
    assert "Counter" in game.offered(B) and not {"Counter", "Try a takeover"} & set(game.offered(A))
    game.press(B, "Counter", territory="Bone shrine")
    assert "Try a takeover" not in game.settle("draw").open().offered(A)


def test_a_counter_to_a_challenge_accepts_it_and_can_win():
    game = Game()
    game.do(A, AttackTerritory, **STILL)
    game.do(B, AttackTerritory, opponent=A, territory="Bone shrine")
    assert "Bone shrine (won)" in game.settle(B).holds(B)


def test_what_cannot_be_attacked():
    game = Game()
    assert "never" in game.refusal(A, AttackTerritory, opponent=B, territory="hideout")
    assert "your own" in game.refusal(A, AttackTerritory, opponent=A, territory="Toxic dump")
    assert "Did you mean Water still?" in game.refusal(A, AttackTerritory, opponent=B, territory="Watr still")
    game.open().do(B, Result, winner=A)
    assert "result is reported" in game.refusal(A, AttackTerritory, **STILL)


def test_a_territory_at_stake_is_safe_from_exchange_and_its_gang_from_a_second_takeover():
    game = Game()
    game.do(A, AttackTerritory, **STILL)
    assert "one takeover at a time" in game.refusal(C, AttackTerritory, opponent=B, territory="Road block")
    game.do(B, SpendReputation, spend="search", dice="61 62 63")
    with pytest.raises(Refused, match="takeover has been declared"):
        game.press(B, "Take Gambling den", give="Water still")


@pytest.mark.parametrize("how", ["decline", "withdraw", "lapse", "agree", "gm", "quit", "quit early"])
def test_a_battle_that_is_not_played_costs_nothing(how):
    game = Game(a=1250)
    game.do(A, AttackTerritory, **STILL)
    if how in ("agree", "gm", "quit"):
        game.press(B, "Accept")
        assert (game[A].reputation.balance, game.state.mains_left(A)) == (0, 1)
    {
        "decline": lambda: game.press(B, "Decline"),
        "withdraw": lambda: game.press(A, "Withdraw"),
        "lapse": lambda: game.skip(weeks=2),
        "agree": lambda: (game.press(A, "Ask to call it off"), game.press(B, "Accept")),
        "gm": lambda: game.do(GM, Cancel),
    }.get(how, lambda: game.do(B, Leave))()
    assert (game[A].reputation.balance, game.state.mains_left(A), game[A].tried) == (1, 2, {})
    assert not game.state.battles and not game.state.challenges


def test_a_changed_limit_is_settled_after_one_main_battle():
    game = Game()
    game.set("territory_limit", 4)
    assert len(game.fight(side=True).holds(A)) == 3 and len(game.holds(B)) == 4
    game.do(B, Income)
    game.press(B, "Keep")
    game.set("territory_limit", 2)
    game.fight(B, B, C)
    game.press(B, "Discard Water still")
    game.press(B, "Discard Road block")
    assert len(game.holds(B)) == 2 and game.owed_by(B)[0] == "Roll income"


def test_a_default_discard_spares_a_territory_that_is_at_stake():
    game = attack(Game().give(A, "Iron slag", "Bone shrine", "Hab block")).settle(A)
    attack(game, C, A, "Bone shrine").do(A, Income)
    assert game.holds(A) == ["Bone shrine", "Hab block", "Water still (won)"]
