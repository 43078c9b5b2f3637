"""The rules' own examples."""

import pytest

from rules.core.model import Refused
from rules.games.imperial_storm.orders.buying import Buy
from rules.games.imperial_storm.orders.moves import Launch, Strike
from tests.games.imperial_storm.game import Game

THOUSAND = "Storinal: VSD, Carrier, Lancer"  # 550 + 300 + 150


def red_arrives_in_turn_3():
    game = Game("Corvette", "Corvette")
    game.turn()
    game.move("Red", "Storinal")
    game.turn(2)
    assert (game.state.turn, game.where("Red")) == (4, "Storinal")
    return game


def test_a_ship_that_arrives_in_turn_3_takes_storinal_at_the_end_of_4_and_is_paid_500():
    game = red_arrives_in_turn_3()
    assert game.state.control["Storinal"] == "Blue"
    before = game.funds("Red")
    game.turn()
    assert game.state.control["Storinal"] == "Red"
    assert game.funds("Red") - before == 500 + 500
    assert "Storinal (held)" in game.report("Red")
    assert game.state.scores == {"Red": 4 * 5 + 3, "Blue": 4 * 5 + 3 * 3}


def test_leaving_in_turn_5_keeps_control_but_not_the_hold():
    game = red_arrives_in_turn_3()
    game.turn()
    game.move("Red", "Near")
    game.turn()
    assert game.state.control["Storinal"] == "Red"
    assert "Planets: Redhome and Storinal." in game.report("Red")


def test_leaving_in_turn_4_leaves_storinal_to_blue():
    game = red_arrives_in_turn_3()
    game.move("Red", "Near")
    game.turn(2)
    assert game.state.control["Storinal"] == "Blue"


def test_a_lancer_ordered_in_turn_5_arrives_at_the_end_of_6_and_takes_orders_for_7():
    game = red_arrives_in_turn_3()
    game.turn()
    before = game.funds("Red")
    game.do("Red", Buy, item="Lancer frigate", at="Storinal")
    assert before - game.funds("Red") == 150
    game.turn()
    with pytest.raises(Refused, match="no task force called “Beta”"):
        game.move("Red", "Far", "Beta")
    game.turn()
    assert (game.state.turn, game.where("Red", "Beta"), game.force_of("Red", "Lancer 1")) == (
        7,
        "Storinal",
        "Beta",
    )
    game.move("Red", "Far", "Beta")


def meets_1000(red, craft=(), *, ships=True):
    """Red, its squadrons worn down to `craft`, meets 1,000 points at Storinal: with its ships, or as a strike."""

    def wear(war):
        for squadron, left in zip(war.teams["Red"].squadrons.values(), craft, strict=True):
            squadron.craft = left

    game = Game(red, THOUSAND)
    game.arrange(wear)
    game.move("Red", "Storinal" if ships else "Near")
    game.turn()
    if not ships:
        game.do("Red", Strike, force="Alpha", to="Storinal")
    game.turn()
    return game


def test_against_1000_a_force_of_600_gets_away_for_250():
    game = meets_1000("Interdictor, Nebulon")
    game.press("Red", "Withdraw")
    assert "250 points\n↳ Nebulon 1\n" in game.said
    game.press("Red", "Confirm withdrawal")
    game.press("Blue", "Fight")
    assert (game.worth("Red"), game.where("Red"), game.worth("Blue"), game.state.turn) == (350, "Near", 1000, 3)


def test_against_1000_a_force_of_245_cannot_withdraw():
    game = meets_1000("Nebulon, TIE Fighter", [7], ships=False)
    assert game.choices("Red") == ["Fight", "Surrender"]
    assert "245 is less than a quarter of 1000" in game.report("Red")


def test_short_by_15_the_ship_lives_damaged():
    game = meets_1000("Nebulon, X-wing, TIE Fighter", [4, 1])
    game.press("Red", "Withdraw")
    assert "235 points" in game.said and "short by 15" in game.said
    game.press("Red", "Confirm withdrawal")
    game.press("Blue", "Fight")
    assert (list(game.ships("Red")), game.squadrons("Red"), game.where("Red")) == (["Nebulon 1"], {}, "Near")
    for turn in (3, 4, 5):
        assert game.state.turn == turn
        with pytest.raises(Refused, match="can't move until turn 6"):
            game.move("Red", "Redhome")
        game.turn()
    game.move("Red", "Redhome")


def test_short_by_20_the_ship_is_lost():
    game = meets_1000("Nebulon, A-wing, X-wing", [4, 1])
    game.press("Red", "Withdraw")
    with pytest.raises(Refused, match="worth 230, and you need 250"):
        game.press("Red", "Change rearguard", rearguard="A-wing 1, X-wing 1")
    game.press("Red", "Confirm withdrawal")
    game.press("Blue", "Fight")
    assert (game.ships("Red"), game.worth("Red")) == ({}, 230)


def test_a_probe_sent_three_regions_reports_in_three_turns_and_the_enemy_is_told():
    game = Game("Corvette, Probe", "Storinal: Nebulon, X-wing")
    game.move("Blue", "Far")
    game.do("Red", Launch, to="Far")
    game.turn(2)
    assert "Nebulon" not in game.report("Red") and "probed" not in game.report("Blue")
    game.turn()
    assert "1 × Nebulon-B frigate\n↳ 12 × X-wing" in game.report("Red") and not game.team("Red").probes
    told = game.report("Blue")
    assert "You were probed at Far" in told and "Redhome" not in told and "Corvette" not in told
    game.turn(2)
    assert "Far, seen in turn 3, 3 turns ago" in game.report("Red")
