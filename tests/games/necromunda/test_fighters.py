"""Injuries, doctors, the gang's books and the uses of reputation."""

import pytest

from rules.core.action import options
from rules.games.necromunda.battles.challenges import Challenge
from rules.games.necromunda.downtime.doctors import Doctor
from rules.games.necromunda.downtime.income import Income
from rules.games.necromunda.downtime.injuries import Injury
from rules.games.necromunda.downtime.reputation import SpendReputation
from rules.games.necromunda.downtime.rewards import Rewards
from rules.games.necromunda.gangs.bookkeeping import EditFighter, Hire, SetRating
from rules.games.necromunda.gangs.experience import Advance
from rules.games.necromunda.gangs.founding import Found, Plea, Regroup
from rules.games.necromunda.gangs.gear import Sell, Spend
from rules.games.necromunda.gangs.imports import ImportGang
from tests.games.necromunda.game import A, B, C, Game


def hurt(dice, fighter="Zed", credits=0, **fight):
    game = Game(credits=credits).listed().fight(**fight)
    game.do(A, Injury, fighter=fighter, dice=dice)
    return game


@pytest.mark.parametrize(
    ("dice", "state", "injury", "xp"),
    [
        ("11 3", "fit", "", 3),
        ("12", "fit", "", 0),
        ("45", "fit", "", 0),
        ("46", "fit", "-1 Leadership and Cool", 0),
        ("51", "fit", "-1 Intelligence and Willpower", 0),
        ("52", "fit", "-1 BS", 0),
        ("53", "fit", "-1 WS", 0),
        ("54", "fit", "-1 Move", 0),
        ("55", "fit", "-1 Strength", 0),
        ("56", "fit", "-1 Toughness", 0),
        ("61", "critical", "", 0),
        ("64", "critical", "", 0),
        ("65", "dead", "", 0),
        ("66", "dead", "", 0),
    ],
)
def test_the_injury_table(dice, state, injury, xp):
    game = hurt(dice)
    zed = game[A].fighter("Zed")
    assert (zed.state, "".join(zed.injuries), zed.xp) == (state, injury, xp)
    assert game[A].rating == (800 if state == "dead" else 1000) and game[B].credits.balance == 20 * (dice == "65")


def test_an_injury_needs_a_battle_and_a_known_fighter_who_rolls_once():
    assert "follows a battle" in Game().refusal(A, Injury)
    assert "/result confirmed" in Game().open().refusal(A, Injury)
    assert "Did you mean Krag?" in hurt("12").refusal(A, Injury, fighter="Kragg")
    assert "once a battle" in hurt("12").refusal(A, Injury, fighter="Zed")


def test_names_with_commas_can_be_picked_together():
    game = Game()
    game.do(A, ImportGang, lines='"Krag, the Bold", Champion, 245\nZed, Juve, 50')
    game.fight().do(A, Injury, fighter="Zed, Krag, the Bold", dice="12 66")
    assert game[A].who_are("dead") == ["Krag, the Bold"]


@pytest.mark.parametrize(
    ("doctor", "halve", "dice", "state", "injuries", "paid"),
    [
        ("chirurgeon", False, "3 4 1", "dead", [], 35),
        ("chirurgeon", False, "3 4 2 2", "recovery", ["-1 BS"], 70),
        ("chirurgeon", False, "3 4 5 6", "recovery", ["-1 Toughness"], 70),
        ("chirurgeon", False, "3 4 6", "recovery", [], 70),
        ("chirurgeon", True, "3 4 2", "dead", [], 35 - 17),
        ("chirurgeon", True, "3 4 6 3", "recovery", ["-1 WS"], 35),
        ("rogue", False, "3", "dead", [], 0),
        ("rogue", False, "4 4", "recovery", ["-1 Move"], 0),
        ("none", False, None, "dead", [], 0),
    ],
)
def test_the_doctors(doctor, halve, dice, state, injuries, paid):
    game = hurt("62", credits=100)
    if halve:
        game.do(A, SpendReputation, spend="chirurgeon", dice=dice)
    else:
        game.do(A, Doctor, doctor=doctor, dice=dice)
    zed = game[A].fighter("Zed")
    assert (zed.state, zed.injuries, 100 - game[A].credits.balance, game[A].reputation.balance) == (
        state,
        injuries,
        paid,
        1 - halve,
    )


def test_a_fee_stands_once_it_is_asked_and_only_what_can_be_paid_is_offered():
    game = hurt("62", credits=40)
    game.press(A, "Ask the chirurgeon's fee", dice="3 4")
    assert [label for label in game.offered(A) if "Pay" in label] == ["Pay 35 and 1 reputation"]
    assert "costs 70 credits, and you have 40" in game.refusal(A, Doctor, doctor="chirurgeon")
    game = hurt("62")
    game.do(A, Doctor, doctor="chirurgeon")
    assert f"costs {game[A].fighter('Zed').fee} credits" in game.refusal(A, Doctor, doctor="chirurgeon")


def test_the_battles_pay_can_save_a_fighter():
    game = hurt("62")
    assert game.owed_by(A)[0] == "Roll income" and "Use the rogue doc" in game.offered(A)
    assert "critically injured" in game.refusal(A, Injury, fighter="Zed")
    assert "settle" in game.refusal(A, EditFighter, name="Zed", state="fit")
    assert game.collect(dice="4") == 70
    game.press(A, "Ask the chirurgeon's fee", dice="3 4")
    game.press(A, "Pay 70 credits", dice="6")
    assert (game[A].fighter("Zed").state, game[A].credits.balance) == ("recovery", 0)


def test_a_critical_fighter_sits_out_a_battle_and_still_gets_a_doctor():
    game = hurt("62").open(A, C)
    assert "Can't fight until a doctor has seen them: Zed." in game.said
    game.skip(weeks=4)
    game.press(A, "Use the rogue doc", dice="4 2")
    assert game[A].who_are("recovery") == ["Zed"]


def test_each_doctors_button_asks_for_its_own_dice():
    game = hurt("62", credits=100, side=True)
    game.press(A, "Ask the chirurgeon's fee", dice="3 4")
    hints = {each.label: each.action.dice_help for prompt in game.prompts for each in prompt.answers}
    assert "2D6" not in hints["Use the rogue doc"] + hints["Pay 70 credits"]


def test_ticked_casualties_roll_from_the_top_of_the_list_down():
    game = Game().listed().fight()
    game.press(A, "Enter casualties", fighter="Runt, Krag", dice="66 12")
    assert game[A].who_are("dead") == ["Krag"]


def test_the_xp_form_adds_and_offers_only_the_living():
    game = hurt("66")
    game.do(A, EditFighter, name="Krag", xp=11)
    game.press(A, "Add XP or an advance", name="Krag", xp="+2")
    assert game[A].fighter("Krag").xp == 13 and "13 XP = 11 + 2" in game.said
    game.press(A, "Add XP or an advance", name="Krag", xp="-6", advance=20)
    assert (game[A].fighter("Krag").xp, game[A].rating) == (7, 820)
    assert "has 7 XP" in game.refusal(A, Advance, name="Krag", xp=-8)
    assert "Zed is dead" in game.refusal(A, Advance, name="Zed", xp=1)
    assert [each.value for each in options(Advance)["name"].suggest(game.state, A, {})] == ["Boss", "Krag", "Runt"]


def test_a_gang_corrects_its_credits_in_public_after_a_result():
    game = Game(credits=10).fight()
    (public, _) = game.press(A, "Correct your credits", credits=65).notices
    assert public.audience.everyone and "Gained 55 credits" in game.said and game[A].credits.balance == 65


@pytest.mark.parametrize("listed", [True, False])
def test_recovery_lasts_until_the_next_main_downtime(listed):
    game = (Game().listed() if listed else Game()).fight()
    game.do(A, Injury, fighter="Zed", dice="62")
    game.do(A, Doctor, doctor="rogue", dice="4 4")
    game.collect()
    assert "In recovery: Zed" in game.open(side=True).said
    assert game.settle()[A].who_are("recovery") == ["Zed"]
    assert "in recovery" in game.refusal(A, Injury, fighter="Zed")
    game.do(A, Income)
    assert game.fight()[A].who_are("recovery") == [] and len(game[A].fighters) == 4 * listed


def test_the_rating_follows_hiring_advances_and_death():
    game = Game(credits=50).listed()
    game.do(A, Hire, name="New", cost=50)
    game.do(A, EditFighter, name="new", cost=70, xp=0)
    assert (game[A].rating, game[A].credits.balance) == (1070, 0)
    game.fight().do(A, Injury, fighter="New", dice="66")
    assert game[A].rating == 1000
    game.do(A, EditFighter, name="New", state="fit")
    assert game[A].rating == 1070
    game.do(A, EditFighter, name="New", state="retired")
    assert game[A].rating == 1000 and "alone cost 1000" in game.refusal(A, SetRating, value=900)


def test_a_typed_rating_takes_new_hires_and_can_be_listed_piece_by_piece():
    game = Game(credits=100)
    game.do(A, Hire, name="Old", cost=300, already=True)
    game.do(A, Hire, name="New", cost=100)
    assert (game[A].rating, game[A].credits.balance) == (1100, 0)
    assert "have a fighter called New" in game.refusal(A, Hire, name="new", cost=0)


def test_credits_are_spent_once_and_only_equipment_adds_to_the_rating():
    game = Game(credits=30).listed()
    game.do(A, Spend, amount=20, item="Knife")
    assert "costs 20 credits, and you have 10" in game.refusal(A, Spend, amount=20)
    assert "costs 20" in game.refusal(A, Hire, name="New", cost=20)
    game.do(A, Sell, amount=5, item="Knife")
    game.do(A, Spend, amount=15, fighter="Runt")
    assert (game[A].credits.balance, game[A].rating, game[A].fighter("Runt").cost) == (0, 1015, 115)


def test_rewards_entered_again_are_a_correction():
    game = Game().fight()
    game.do(A, Rewards, credits=300, reputation=2)
    assert "already stand" in game.refusal(A, Rewards, credits=300)
    game.do(A, Rewards, credits=30)
    assert (game[A].credits.balance, game[A].reputation.balance, game[A].record.reputation) == (30, 3, 2)
    game.do(A, Rewards, reputation=-5)
    game.do(A, Spend, amount=30)
    assert game[A].reputation.balance == 0 and "spent" in game.refusal(A, Rewards, credits=10)


def test_a_search_finds_rares_costs_one_even_for_nothing_and_is_once_a_downtime():
    game = Game().give(A, reputation=3).fight()
    game.do(A, SpendReputation, spend="search", dice="11 63 64")
    assert [label for label in game.offered(A) if "Take" in label] == [
        "Take Guild contact",
        "Take Mine",
        "Take nothing",
    ]
    game.press(A, "Take nothing")
    assert game[A].reputation.balance == 2 and "after your next battle" in game.refusal(
        A, SpendReputation, spend="search"
    )
    game.collect()
    game.fight().do(A, SpendReputation, spend="search", dice="11 63 64")
    game.press(A, "Take Guild contact", give="Toxic dump")
    assert game.holds(A) == ["Guild contact", "Bone shrine", "Promethium stash"] and game.collect() == 60
    assert "you have 0" in Game().give(A, reputation=0).refusal(A, SpendReputation, spend="search")


def test_a_search_left_unanswered_waits_until_the_income_is_banked():
    game = Game().fight()
    game.do(A, SpendReputation, spend="search", dice="62 63 64")
    assert game.collect() == 40
    game.press(A, "Take Mine", give="Toxic dump")
    assert "Mine" in game.holds(A) and game[A].credits.balance == 40


def test_salvage_is_half_the_items_of_a_battlefield_death_once():
    game = hurt("66 62", "Zed, Krag").give(A, reputation=3)
    game.do(A, Doctor, doctor="none")
    assert "no fighter to salvage" in game.refusal(A, SpendReputation, spend="salvage", fighter="Krag", amount=50)
    assert "cost 200 in all" in game.refusal(A, SpendReputation, spend="salvage", amount=205)
    game.do(A, SetRating, value=1505)
    assert "1500" in game.refusal(A, SpendReputation, spend="salvage", amount=75)
    game.do(A, SetRating, value=1500)
    game.press(A, "Salvage from Zed", amount=75)
    assert (game[A].credits.balance, game[A].reputation.balance) == (37, 2)
    assert "once" in game.refusal(A, SpendReputation, spend="salvage", amount=75)


def test_rebuilding_credits_stop_at_the_starting_rating_and_end_with_the_downtime():
    game = Game(a=850).give(A, reputation=2)
    game.do(A, SpendReputation, spend="rebuild", amount=2)
    assert "150 are usable" in game.said and (game[A].credits.balance, game[A].reputation.balance) == (0, 0)
    assert "past 1000" in game.refusal(A, Hire, name="New", cost=155)
    game.do(A, Hire, name="New", cost=100)
    game.do(A, Spend, amount=50)
    assert game[A].rating == 1000 and "costs 5" in game.refusal(A, Spend, amount=5)
    assert "50 rebuilding credits were not spent" in game.open().said and game[A].rebuilding.balance == 0


def test_900_may_rebuild_and_905_may_not_and_never_for_the_stash():
    assert "allowed at 900 or less" in Game(a=905).refusal(A, SpendReputation, spend="rebuild")
    game = hurt("66", "Runt")
    game.press(A, "Rebuild", amount=1)
    assert game[A].rebuilding.balance == 100 and "stash" in game.refusal(A, Spend, amount=50)


def wiped_out():
    game = hurt("66 66 66 62", "Boss, Krag, Zed, Runt")
    game.do(A, Doctor, doctor="rogue", dice="4 4")
    game.collect()
    return game


def test_a_gang_with_nobody_fit_spends_a_main_slot_on_a_downtime():
    assert "Still fit" in hurt("66").refusal(A, Regroup)
    game = wiped_out()
    assert "/gang regroup" in game.refusal(A, Challenge, opponent=B)
    game.do(A, Regroup)
    assert game[A].who_are("fit") == ["Runt"] and game.state.mains_left(A) == 0 and game.collect() == 40


def test_founding_again_wins_back_no_slots_and_cannot_be_used_to_reroll():
    assert "founded already" in Game().refusal(A, Found, rating=1000)
    game = wiped_out()
    game.do(A, Found, rating=1000, dice="13 23 33")
    assert (game[A].rating, game[A].credits.balance, game[A].fighters, game.state.mains_left(A)) == (1000, 0, [], 1)
    assert game.holds(A) == ["Iron slag", "Old ruins", "Corpse farm"]


def test_a_gang_that_lists_nobody_needs_another_players_word():
    game = Game()
    game.do(A, Regroup)
    assert "Another player" in game.refusal(A, Plea.confirm) and game.state.mains_left(A) == 2
    game.press(B, "Confirm")
    assert game.collect() == 40 and game.state.mains_left(A) == 1
    game.do(A, Found, rating=950)
    game.press(A, "Withdraw")
    game.do(A, Found, rating=950)
    game.press(C, "Dispute")
    assert game[A].rating == 1000
    game.do(A, Found, rating=950)
    game.press(C, "Confirm")
    assert (game[A].rating, game[A].credits.balance) == (950, 0)


def test_a_gang_in_debt_gets_its_rewards_and_no_more():
    game = Game().give(A, credits=-40, reputation=-3).fight()
    game.do(A, Rewards, credits=10, reputation=1)
    assert (game[A].credits.balance, game[A].reputation.balance) == (-30, -2)
