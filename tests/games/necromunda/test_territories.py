"""Each of the 21 territories, and the hideout."""

import pytest

from rules.core.seats.seating import Join
from rules.games.necromunda import RULESET
from rules.games.necromunda.battles.workshop import Workshop
from rules.games.necromunda.downtime.doctors import Doctor
from rules.games.necromunda.downtime.income import Income
from rules.games.necromunda.downtime.injuries import Injury
from rules.games.necromunda.downtime.reputation import SpendReputation
from rules.games.necromunda.downtime.work import Pits, Work
from rules.games.necromunda.gangs.founding import Found
from tests.games.necromunda.game import A, B, C, Game
from tests.harness.table import Table

ALL = [
    ("11 12", "Toxic dump", "", 10, "choke gas"),
    ("13 14", "Iron slag", "", 20, ""),
    ("15 16", "Bone shrine", "", 10, "4++"),
    ("21 22", "Promethium stash", "", 10, "incendiary"),
    ("23 24", "Old ruins", "", 20, ""),
    ("25 26", "Water still", "", 10, "5+"),
    ("31 32", "Stinger Mould batch", "", 10, ""),
    ("33 34", "Corpse farm", "", 20, ""),
    ("35 36", "Ventilation", "", 10, "Infiltration"),
    ("41 42", "Fighting pits", "", 10, ""),
    ("43 44", "Drug den", "", 20, ""),
    ("45 46", "Road block", "", 10, "priority"),
    ("51 52", "Synth-station", "", 10, "Bio-booster"),
    ("53 54", "Hab block", "", 20, ""),
    ("55 56", "Weapon workshop", "", 10, "random trait"),
    ("61", "Gambling den", "4 4 5", 65, ""),
    ("62", "Slave market", "", 30, ""),
    ("63", "Guild contact", "", 30, ""),
    ("64", "Mine", "1 2 6", 45, ""),
    ("65", "Drinking hole", "", 20, "Willpower"),
    ("66", "Techno Bazaar", "3", 15, ""),
]


def holding(*territories, **game):
    return Game(**game).give(A, *territories)


@pytest.mark.parametrize(("rolls", "name", "dice", "pays", "boon"), ALL)
def test_each_territory_has_its_rolls_its_boon_and_its_income(rolls, name, dice, pays, boon):
    game = holding(name)
    game.set("territory_limit", 1)
    game.do(C, SpendReputation, spend="search", dice=" ".join((rolls.split() * 3)[:3]))
    assert game.said.count(f"{name} (") == 3
    game.open()
    boons = [line for each in game.last.notices[0].card.sections if each.title == A for line in each.lines]
    assert [boon in line for line in boons] == [True] * bool(boon)
    assert game.settle().collect(dice=f"2 {dice}") == 20 + pays
    assert game[A].reputation.balance == 1 + (name == "Guild contact")


@pytest.mark.parametrize(
    ("dice", "held"),
    [
        ("13 14 63 21 45", ["Iron slag", "Promethium stash", "Road block"]),
        ("61 62 63 64 65 66 1 1 5 6", ["Techno Bazaar", "Toxic dump", "Weapon workshop"]),
    ],
)
def test_founding_rerolls_rare_territories_and_duplicates(dice, held):
    game = Game()
    game.do("late", Join, name="Late")
    game.do("late", Found, rating=1000, dice=dice)
    assert game.holds("Late") == held and game["Late"].reputation.balance == 1


def test_a_limit_of_sixteen_gives_every_territory_that_is_not_rare():
    table = Table(RULESET, A)
    Game.set(table, "territory_limit", 16)
    table.do(A, Found, rating=1000)
    assert set(table.state.gangs[A].controlled) == {name for rolls, name, *_ in ALL if not "61" <= rolls <= "65"}


def test_the_hideout_is_rerolled_once_and_the_second_roll_stands():
    for first, second, pays in ((2, 5, 100), (5, 2, 70)):
        game = holding("Toxic dump", "Old ruins", "Corpse farm").fight()
        game.do(A, Income, dice=str(first))
        assert f"In all: +{first * 10 + 50} credits" in game.said and game[A].credits.balance == 0
        game.press(A, "Re-roll", dice=str(second))
        assert game[A].credits.balance == pays and "Re-roll" not in game.offered(A)


def test_a_side_battle_pays_nothing():
    game = holding("Toxic dump", "Fighting pits", "Corpse farm").fight(side=True)
    assert "main battle" in game.refusal(A, Pits, fighter="Zed", target=4)
    assert f"A side battle for {A}: no income" in game.said
    game.do(A, Income)
    assert game[A].credits.balance == 0 and "In all: nothing" in game.said


@pytest.mark.parametrize(
    ("territory", "target", "dice", "doubled", "recovery"),
    [
        ("Iron slag", 3, "3", True, False),
        ("Iron slag", 3, "4", False, False),
        ("Iron slag", 3, "6", False, True),
        ("Iron slag", 6, "6", True, True),
        ("Old ruins", "4+", "4", True, False),
        ("Old ruins", 4, "3", False, False),
        ("Old ruins", 4, "1", False, True),
        ("Drug den", 7, "3 4", True, False),
        ("Drug den", 7, "2 4", False, False),
        ("Drug den", 7, "4 4", True, True),
        ("Hab block", 8, "2 6", True, False),
        ("Hab block", 8, "1 6", False, False),
        ("Hab block", 8, "2 2", False, True),
    ],
)
def test_a_worker_may_pass_have_a_mishap_or_both(territory, target, dice, doubled, recovery):
    game = holding(territory, "Toxic dump", "Road block").listed().fight()
    game.do(A, Income, dice="1")
    game.do(A, Work, territory=territory, fighter="zed", target=target, dice=dice)
    assert "one worker" in game.refusal(A, Work, territory=territory, fighter="Krag", target=4)
    game.press(A, "Keep")
    assert game[A].credits.balance == 50 + 20 * doubled
    assert game[A].who_are("recovery") == ["Zed"] * recovery


def test_a_worker_can_still_go_after_the_income_is_banked_but_not_to_a_territory_that_did_not_pay():
    game = holding("Iron slag", "Toxic dump", "Road block").fight()
    game.collect()
    game.do(A, SpendReputation, spend="search", dice="23 23 23")
    game.press(A, "Take Old ruins", give="Road block")
    assert "next main battle" in game.refusal(A, Work, territory="Old ruins", fighter="Zed", target=4)
    game.press(A, "Work Iron slag (Strength)", fighter="Zed", target=4, dice="2")
    assert game[A].credits.balance == 70


def test_the_receipt_names_the_work_still_open_and_the_form_remembers_the_last_worker():
    game = holding("Iron slag", "Fighting pits", "Road block").listed().fight()
    game.collect()
    assert "Still open to fighters: Iron slag and the pits." in game.said
    game.do(A, Work, territory="Iron slag", fighter="Zed", target=4, dice="5")
    assert "Still open to fighters: the pits." in game.said
    game.fight().do(A, Income, dice="1")
    game.press(A, "Work Iron slag (Strength)", dice="4")
    assert "Zed works Iron slag and passes (Strength 4" in game.said


def test_a_slave_market_doubles_worked_territories_and_the_price_of_captives():
    game = holding("Slave market", "Iron slag", "Hab block").fight()
    assert "no worker is risked" in game.refusal(A, Work, territory="Iron slag", fighter="Zed", target=4)
    assert game.collect(dice="3") == 140
    game.do(B, Injury, dice="65")
    assert game[A].credits.balance == 175


@pytest.mark.parametrize(
    ("mine", "theirs", "pays"), [("12", "45", 20), ("52", "46", 40), ("52", "66", 60), ("65", "66", 60)]
)
@pytest.mark.parametrize("late", [False, True])
def test_a_corpse_farm_counts_both_gangs_once_whenever_they_are_entered(mine, theirs, pays, late):
    game = holding("Corpse farm", "Toxic dump", "Road block").fight()
    if late:
        game.collect()
    game.do(A, Injury, dice=mine)
    game.do(B, Injury, dice=theirs)
    if not late:
        game.collect()
    assert game[A].credits.balance == 30 + pays


def test_a_death_at_the_doctor_tops_up_a_farmer_who_is_in_another_battle_by_then():
    game = holding("Corpse farm", "Toxic dump", "Road block").fight()
    game.collect()
    game.fight(A, A, C)
    game.do(B, Injury, dice="61")
    game.do(B, Doctor, doctor="rogue", dice="3")
    assert game[A].credits.balance == 30 + 60
    assert game.collect() == 30 + 20


def test_a_gambling_triple_goes_to_the_lowest_rating_plus_credits():
    game = holding("Gambling den", "Toxic dump", "Road block", b=900, c=950).give(B, credits=60).fight()
    assert game.collect(dice="1 4 4 4") == 30
    assert (game[B].credits.balance, game[C].credits.balance) == (60, 60)


def test_a_gambler_tied_for_poorest_keeps_a_triple_and_other_ties_are_rolled_off():
    assert holding("Gambling den", "Toxic dump", "Road block").fight().collect(dice="1 4 4 4") == 90
    outcomes = set()
    for seed in range(8):
        game = holding("Gambling den", "Toxic dump", "Road block", a=1005, seed=seed).fight()
        game.collect(dice="1 4 4 4")
        outcomes.add((game[B].credits.balance, game[C].credits.balance))
    assert outcomes == {(60, 0), (0, 60)}


def test_a_mine_triple_pays_and_injures_a_fighter_without_feeding_a_corpse_farm():
    game = holding("Mine", "Corpse farm", "Road block").listed().fight()
    assert game.collect(dice="1 2 2 2") == 10 + 30 + 20 + 10
    game.press(A, "Roll the mine injury", fighter="Zed", dice="4")
    assert game[A].fighter("Zed").injuries == ["-1 Move"] and game[A].credits.balance == 70


def test_a_mine_injury_is_not_escaped_by_waiting():
    game = holding("Mine", "Toxic dump", "Road block").listed().fight()
    game.collect(dice="1 2 2 2")
    game.open().skip(weeks=4)
    assert sum(len(fighter.injuries) for fighter in game[A].fighters) == 1


def test_the_bazaar_gives_its_bare_roll_to_rarity_in_place_of_income():
    game = holding("Techno Bazaar", "Toxic dump", "Road block").fight()
    game.do(A, Income, dice="1 4")
    game.press(A, "Take the Bazaar's rarity")
    game.press(A, "Keep")
    assert game[A].credits.balance == 30 and "+4 to your rarity roll" in game.said


def test_the_pits_give_xp_bets_and_a_flesh_wound_for_one_battle():
    game = holding("Fighting pits", "Toxic dump", "Road block").listed().fight()
    game.do(A, Pits, fighter="Krag, Zed", target=4, dice="4 6")
    assert "once each" in game.refusal(A, Pits, fighter="Zed", target=4)
    game.do(A, Pits, fighter="Runt", target=5, dice="1")
    assert "3 fighters" in game.refusal(A, Pits, fighter="Boss", target=3)
    assert [fighter.xp for fighter in game[A].fighters] == [0, 2, 2, 0] and game[A].credits.balance == 5
    assert "flesh wound from the pits: Runt" in game.open().said
    assert "flesh wound from" not in game.settle().open().said
    assert "no Fighting pits" in Game().fight().refusal(A, Pits, fighter="Zed", target=4)


@pytest.mark.parametrize(
    ("reroll", "state", "injuries"),
    [("65", "fit", []), ("66", "fit", []), ("62", "critical", []), ("56", "fit", ["-1 Toughness"])],
)
def test_the_mould_rerolls_one_permanent_injury_and_cannot_kill(reroll, state, injuries):
    game = holding("Stinger Mould batch", "Toxic dump", "Road block").listed().fight()
    game.do(A, Injury, fighter="Zed", dice="52")
    game.press(A, "Re-roll for Zed", dice=reroll)
    assert (game[A].fighter("Zed").state, game[A].fighter("Zed").injuries) == (state, injuries)
    game.do(A, Injury, fighter="Krag", dice="53")
    assert game[A].fighter("Krag").injuries == ["-1 WS"] and game[B].credits.balance == 0


def test_a_late_casualtys_card_names_the_injury_that_the_mould_could_reroll():
    game = holding("Stinger Mould batch", "Toxic dump", "Road block").listed().fight()
    game.collect()
    game.do(A, Injury, fighter="Zed", dice="52")
    assert "Zed (52): -1 BS" in game.said


def test_the_mould_is_not_offered_for_a_death_and_by_default_the_injury_stands():
    game = holding("Stinger Mould batch", "Corpse farm", "Road block").listed().fight()
    game.do(A, Injury, fighter="Zed, Runt", dice="52 66")
    assert [label for label in game.offered(A) if "Re-roll" in label] == ["Re-roll for Zed"]
    assert game.collect() == 10 + 10 + 60 + 10 and game[A].fighter("Zed").injuries == ["-1 BS"]


@pytest.mark.parametrize(
    ("cost", "toxin", "dice", "traits"),
    [
        (50, False, "3", "Rending"),
        (45, False, "1 1 2", "Concussion and Seismic"),
        (45, True, "3 4 5 6", "Rad-phage and Blaze"),
        (60, False, "4", "Shock"),
    ],
)
def test_the_workshop_rolls_once_a_battle(cost, toxin, dice, traits):
    game = holding("Weapon workshop", "Toxic dump", "Road block").open()
    game.press(A, "Use the workshop", weapon="Axe", cost=cost, toxin=toxin, dice=dice)
    assert f"Axe gains {traits}." in game.said
    assert "once a battle" in game.refusal(A, Workshop, weapon="Gun", cost=50)
    assert "no Weapon workshop" in game.refusal(B, Workshop, weapon="Gun", cost=50)
