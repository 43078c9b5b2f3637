"""The GM's adjustments, and what a replay may land on."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from rules.core import engine
from rules.core.battles.results import Cancel
from rules.core.fact import changes, worth_telling
from rules.core.lifecycle import End
from rules.core.model import Refused
from rules.core.undo.adjust import Adjust
from rules.core.words.names import fold
from rules.games.necromunda import RULESET
from rules.games.necromunda.battles.challenges import Challenge
from rules.games.necromunda.battles.equaliser import Equalise
from rules.games.necromunda.battles.takeovers import AttackTerritory
from rules.games.necromunda.downtime.discards import Discard
from rules.games.necromunda.downtime.doctors import Doctor
from rules.games.necromunda.downtime.income import Income
from rules.games.necromunda.downtime.injuries import Injury
from rules.games.necromunda.downtime.rewards import Rewards
from rules.games.necromunda.gangs.bookkeeping import EditFighter, Hire
from rules.games.necromunda.gangs.gear import Spend
from tests.games.necromunda.game import A, B, C, Game
from tests.harness.corrections import change_a_winner, on_disk, take_back
from tests.harness.table import GM, plain, words


def adjust(game, what, value, seat=A):
    game.do(GM, Adjust, seat=seat, what=what, value=str(value), reason="A mistake")
    return game


def refusal(game, what, value, seat=A):
    return game.refusal(GM, Adjust, seat=seat, what=what, value=str(value), reason="A mistake")


def replayed_on(position, game):
    """Why the game's last move can't be made again on an earlier position."""
    move, outcome = game.moves[-1]
    again = replace(move, recorded=outcome.entry.memory)
    with pytest.raises(Refused) as refused:
        engine.play(replace(position, numbers=game.moves[-2][1].position.numbers), again, game.secret)
    return str(refused.value)


def test_every_column_of_the_standings_is_a_fact():
    game = adjust(adjust(adjust(Game(), "credits", "+40"), "reputation", 7), "rating", 1200)
    facts = {fact.what: fact.value for fact in RULESET.facts(game.state) if fact.seat == A}
    table = RULESET.reports.standings(game.state)
    assert [facts[column] for column in table.columns[1:]] == table.rows[0][1:] == [1200, 40, 7, 3]
    assert "from 0" in refusal(game, "credits", -41)


def test_no_two_facts_of_a_gang_share_a_name():
    game = Game()
    for name in ("🔥", "💀", "Mine", "credits"):
        game.do(A, Hire, name=name, cost=0)
    names = [fold(fact.what) for fact in RULESET.facts(game.state) if fact.seat in (A, None)]
    assert len(names) == len(set(names))


def test_a_listed_gangs_rating_follows_its_fighters():
    game = Game().listed()
    assert "alone cost 1000" in refusal(game, "rating", 900)
    assert adjust(game, "cost of Krag", -50)[A].rating == 950
    assert adjust(game, "fighter Krag", "dead")[A].rating == 700 and "rating: 950 → 700" in game.said


def test_a_territory_is_given_and_taken_but_not_while_it_is_fought_over():
    game = adjust(adjust(Game(), "territory Toxic dump", "none"), "territory Guild contact", "held")
    assert game.fight().collect() == 10 + 10 + 10 + 30
    game.do(B, AttackTerritory, opponent=A, territory="Guild contact")
    assert f"{B} are after" in refusal(game, "territory Guild contact", "none")


def test_a_takeover_is_struck_out_with_its_stake_and_attempt():
    game = Game(a=1300)
    game.do(A, AttackTerritory, opponent=B, territory="Water still")
    assert game[A].reputation.balance == 0 and "still open" in refusal(game, "takeover this cycle", "none")
    adjust(game, f"takeover from {B}", "none").press(B, "Accept")
    assert (game[A].reputation.balance, game[A].tried) == (1, {}) and "Water still" in game.settle().holds(B)


def test_a_side_battle_becomes_a_main_one_and_takes_the_slot():
    game = adjust(Game().open(side=True), "main battles left", 0)
    assert "no main battle left" in refusal(game, f"battle with {B}", "main")
    adjust(adjust(game, "main battles left", 2), f"battle with {B}", "main")
    assert game.state.mains_left(A) == 1 and game.settle().collect() == 40


def test_a_slot_given_back_by_the_gm_is_not_given_back_twice():
    game = adjust(Game().open(), "main battles left", 2)
    game.do(GM, Cancel)
    assert game.state.mains_left(A) == 2


def test_renumbering_the_cycle_keeps_its_bars():
    game = Game()
    game.do(A, AttackTerritory, opponent=B, territory="Water still")
    game.press(B, "Accept")
    adjust(game, "cycle", 7, seat=None).settle(B).skip(weeks=2)
    assert "Cycle 8" in game.said
    assert f"tried {B} in cycle 7" in game.refusal(A, AttackTerritory, opponent=B, territory="Water still")


def test_a_fighter_whom_the_gm_makes_critical_gets_a_doctor():
    assert "Use the rogue doc" in adjust(Game().listed().open(), "fighter Krag", "critical").owed_by(A)


def test_mending_what_held_a_downtime_back_begins_the_next():
    game = Game().listed().open().open(A, C).settle()
    game.collect()
    game.do(A, Injury, fighter="Krag", dice="61")
    adjust(game.settle(A, A, C), "fighter Krag", "fit")
    assert f"go on to the downtime after the main battle with {C}" in game.said and game.collect() == 40


def test_a_replay_never_lands_on_a_namesake():
    game = Game(credits=100).listed()
    before = game.last.position
    game.do(A, EditFighter, name="Runt", state="retired")
    game.do(A, Hire, name="Runt", cost=50)
    game.do(A, Spend, amount=20, fighter="Runt")
    assert "fighter that it was meant for is not there" in replayed_on(before, game)


def test_a_replay_never_takes_the_only_patient_for_the_one_meant():
    game = Game().listed().fight()
    game.do(A, Injury, fighter="Krag", dice="61")
    before = game.last.position
    game.do(A, Doctor, doctor="rogue", dice="4 1")
    game.do(A, Injury, fighter="Zed", dice="61")
    game.do(A, Doctor, doctor="none")
    assert "Zed is fit" in replayed_on(before, game)


@pytest.mark.parametrize(("action", "values"), [(Income, {}), (Rewards, {"credits": 5}), (Injury, {})])
def test_a_replay_never_lands_in_another_downtime(action, values):
    game = Game().fight()
    before = game.last.position
    game.collect()
    game.fight().do(A, action, **values)
    assert "downtime that it was meant for is not there" in replayed_on(before, game)


def test_a_replay_never_lands_on_another_battle():
    game = Game().open()
    before = game.last.position
    game.settle().open(A, C).do(A, Equalise, crew=800, enemy_crew=900)
    assert "battle that it was meant for is not there" in replayed_on(before, game)


def test_a_replayed_acceptance_never_becomes_a_challenge():
    game = Game()
    before = game.last.position
    game.do(A, Challenge, opponent=B)
    game.do(B, Challenge, opponent=A)
    assert "battle that it was meant for is not there" in replayed_on(before, game)


def test_the_honours_name_the_champions_of_this_season_and_of_earlier_ones():
    game = adjust(Game(c=1100).fight(B), "seasons won", 2)
    honours = [plain(line) for line in RULESET.reports.honours(game.state)]
    assert honours[0] == f"🏆 Champions: {B}"
    assert honours[-2:] == [f"Richest: {C}, with 1100.", f"Earlier seasons won: {A} (2)"]


@pytest.mark.parametrize("accepted", [False, True])
def test_an_ended_campaign_shows_nothing_under_attack(accepted):
    game = Game()
    game.do(A, AttackTerritory, opponent=B, territory="Water still")
    if accepted:
        game.press(B, "Accept")
    assert "under attack" in words(RULESET.reports.map(game.state, None))
    game.do(GM, End)
    card = RULESET.reports.map(game.state, None)
    assert "under attack" not in words(card) + card.picture.alt + game.roster(B)
    assert "contested" not in card.picture.data and not game.prompts


def first_result_to(winner):
    """Stands in for the random choices of `change_a_winner`."""
    picks = iter([0, winner])
    return SimpleNamespace(choice=lambda among: next(picks))


def take(game, seat, opponent, territory):
    game.do(seat, AttackTerritory, opponent=opponent, territory=territory)
    game.press(opponent, "Accept")
    return game


async def test_a_takeover_of_a_prize_that_is_no_longer_there_stands_without_it(tmp_path):
    game = take(Game(), A, B, "Road block").settle(A)
    game.press(A, "Discard Bone shrine")
    take(game, C, A, "Road block").settle(C, A, C)
    hive, _ = await change_a_winner(game, tmp_path, first_result_to(B))
    assert hive.gangs[C].controlled == ["Synth-station", "Toxic dump", "Water still"]
    assert "Road block" in hive.gangs[B].controlled and hive.gangs[C].record.main_wins == 1


async def test_a_discard_that_a_correction_brings_is_owed_now_and_later_income_stands(tmp_path):
    game = take(Game(), A, B, "Road block").settle(B)
    game.collect()
    game.fight(A, A, C).collect(dice="2")
    hive, _ = await change_a_winner(game, tmp_path, first_result_to(A))
    assert len(hive.gangs[A].holdings) == 4 and len(Discard.open_in(hive, seat=A)) == 1
    assert hive.gangs[A].credits.balance == (10 + 30) + (20 + 40)


def test_history_leads_with_territory_and_hides_the_bookkeeping():
    game = take(Game(), A, B, "Road block")
    before = game.state
    told = [each.what for each in worth_telling(changes(RULESET.facts(before), RULESET.facts(game.settle().state)))]
    assert told[0] == "territory Road block" and not [what for what in told if "against" in what or "fought" in what]


async def test_an_undo_deals_an_entrys_die_to_a_later_one_and_the_redo_gives_it_back(tmp_path):
    game = Game().fight()
    rolling = game.do(A, Income).entry
    looking_again = game.do(A, Income).entry
    assert rolling.rolls and not looking_again.rolls
    thrown = game[A].downtime.dice
    async with on_disk(game, tmp_path) as (campaigns, campaign, gm):
        undone = await take_back(campaigns, campaign, gm, rolling.label)
        assert campaign.state.gangs[A].downtime.dice == thrown and campaign.state.rolled == game.state.rolled
        await take_back(campaigns, campaign, gm, undone)
        assert campaign.state.gangs[A].downtime.dice == thrown and campaign.state.rolled == game.state.rolled
        assert not campaign.state.freed
