"""What the cards and forms offer, so that nobody has to type a command."""

import pytest

from rules.core.action import options
from rules.core.model import Refused
from rules.games.necromunda.battles.takeovers import TERRITORY
from rules.games.necromunda.downtime.income import Income
from rules.games.necromunda.downtime.injuries import Injury
from rules.games.necromunda.gangs.experience import Advance, CrewXp
from tests.games.necromunda.game import A, B, C, Game


def button(game, seat, label):
    return next(
        each for prompt in game.prompts if seat in prompt.seats for each in prompt.answers if each.label == label
    )


def shown(game):
    return [each.label for ask in game.last.notices[-1].asks for each in ask.buttons]


def test_an_empty_form_of_casualties_injures_nobody():
    game = Game().fight()
    with pytest.raises(Refused, match="If nobody was, there is nothing to enter"):
        game.press(A, "Enter casualties")


@pytest.mark.parametrize(("table_dice", "menu"), [("on", "Choose a doctor…"), ("off", "")])
def test_the_receipt_asks_for_the_doctor_in_no_more_than_five_buttons(table_dice, menu):
    game = Game().listed().fight()
    game.do(A, Injury, fighter="Runt", dice="61")
    if table_dice == "off":
        game.set("table_dice", "off")
    game.collect(dice=None)
    (receipt,) = game.last.notices
    assert receipt.audience.everyone and receipt.asks[0].menu == menu and "Use the rogue doc" in shown(game)


def test_the_next_battle_is_offered_once_the_downtime_has_nothing_left_to_ask():
    game = Game().fight()
    game.press(A, "Open my downtime")
    assert "Challenge a gang" not in shown(game)
    game.collect()
    game.press(A, "Open my downtime")
    assert shown(game)[0] == "Challenge a gang"


def test_the_roster_comes_with_the_menu():
    game = Game().listed()
    game.press(A, "See your roster")
    assert "Krag · Champion · 300 credits" in game.said and "Buy gear" in shown(game)


def test_a_fighter_is_retired_from_the_menu():
    game = Game().listed()
    game.press(A, "Change or retire a fighter", name="Runt", state="retired")
    assert game[A].rating == 900


def test_the_form_for_an_advance_shows_the_xp_that_each_has_to_spend():
    game = Game().listed()
    game.do(A, CrewXp, lines="Krag 6")
    assert "Krag · Champion · 6 XP" in [each.label for each in options(Advance)["name"].suggest(game.state, A, {})]


def test_salvage_and_rebuilding_each_ask_for_their_own_amount():
    game = Game().listed().fight().give(A, reputation=3)
    game.do(A, Injury, fighter="Zed", dice="66")
    game.press(A, "Salvage from Zed", amount=45)
    game.press(A, "Rebuild", amount=2)
    assert (game[A].credits.balance, game[A].rebuilding.balance, game[A].reputation.balance) == (22, 200, 0)


def test_the_form_for_income_names_the_dice_to_throw():
    game = Game().give(A, "Mine", "Toxic dump", "Techno Bazaar").fight()
    dice_help = button(game, A, "Roll income").dice_help
    assert dice_help(game.state, A) == "The hideout's D6, then 3D6 for Mine, then 1D6 for Techno Bazaar"
    assert dice_help(game.state, B) == "The hideout's D6"
    game.do(A, Income, dice="6 1 2 3 4")
    assert "Techno Bazaar (4 × 5)" in game.said


def test_a_gang_that_keeps_its_list_elsewhere_can_ask_to_lie_low_or_start_again():
    game = Game().listed(B).fight()
    ways_back = {"Lie low for a main battle", "Give up all and start again"}
    assert ways_back <= set(game.offered(A)) and not ways_back & {*game.offered(B), *game.offered(C)}
    assert button(game, A, "Give up all and start again").rolls is False
    game.press(A, "Give up all and start again", rating=950)
    assert game[A].rating == 1000
    game.press(C, "Confirm")
    assert game[A].rating == 950


def test_a_battles_menu_says_whether_it_has_a_takeover():
    game = Game().open()
    assert "Takeover, Equaliser, call off…" in [prompt.menu for prompt in game.prompts]
    game.press(A, "Try a takeover", territory="Road block")
    assert "Equaliser, or call it off…" in [prompt.menu for prompt in game.prompts]


def test_a_territory_that_the_attacker_has_already_says_only_that():
    offered = TERRITORY.suggest(Game().state, A, {"opponent": C})
    assert [each.label for each in offered if each.value == "Toxic dump"] == ["Toxic dump · you have one already"]
