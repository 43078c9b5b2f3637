"""What a result, its preview and its sheet say, and what teams know afterwards."""

import pytest

from rules.core.model import Refused
from rules.games.imperial_storm import RULESET
from rules.games.imperial_storm.battles import sheet
from rules.games.imperial_storm.battles.results import Result
from rules.games.imperial_storm.battles.tactics import SendTactics
from rules.games.imperial_storm.orders.moves import Strike
from rules.games.imperial_storm.orders.organising import Organise
from tests.games.imperial_storm.game import Game, clash
from tests.games.imperial_storm.test_contact import CONVOY, joined
from tests.harness.table import GM


def at_wild(red="Nebulon"):
    game = Game(red, "Corvette")
    game.move("Red", "Wild")
    game.turn()
    return game


def at_convoy(red="VSD"):
    game = Game(red, "Corvette", scenario=CONVOY)
    game.move("Red", "Near")
    game.turn(2)
    return game


def test_a_beaten_neutral_fleet_is_said_to_be_gone_and_is_no_longer_listed():
    game = at_wild()
    game.fight("Red")
    assert "Neutral is beaten, and is gone for good (house rule): 1 × Corvette and 1 × Lancer frigate (250" in game.said
    assert "Neutral loses nothing" not in game.said and "Wild" not in game.team("Red").seen


def test_a_force_that_was_seen_destroyed_is_not_listed_but_one_that_left_is():
    game = clash("ISD", "VSD, Corvette")
    game.fight("Red", lost="Blue VSD 1")
    assert game.team("Red").seen["Storinal"].forces["Blue"].lines == ["1 × Corvette"]
    game = clash("ISD", "Corvette")
    game.press("Red", "Fight")
    game.press("Blue", "Surrender")
    game.press("Blue", "Confirm surrender")
    assert "Storinal" not in game.team("Red").seen


def test_a_captured_convoy_is_on_offer_only_to_those_who_do_not_know():
    game = at_convoy()
    game.fight("Red", convoy="Red")
    assert "gone for good (house rule): 12 × X-wing (600 points)" in game.said
    assert "📦 Ore at Near" not in game.report("Red") and "📦 Ore at Near" in game.report("Blue")
    drawn = {seat: RULESET.reports.map(game.view(seat), seat).picture.data for seat in ("Red", "Blue")}
    assert '"convoy":true' not in drawn["Red"] and '"convoy":true' in drawn["Blue"]


def test_a_preview_says_where_orphaned_fighters_go_or_that_they_are_lost():
    game = joined("ISD", "VSD, X-wing, Corvette")
    game.do(GM, Result, winner="Red")
    game.losses("Storinal", lost="Blue VSD 1", survivors="Blue X-wing 1: 5")
    assert "Blue's Wing 1 loses its base, and moves to Bluehome." in game.said
    game.arrange(lambda war: war.control.pop("Bluehome"))
    game.losses("Storinal", lost="Blue VSD 1", survivors="Blue X-wing 1: 5")
    assert "Blue's Wing 1 loses its base. Lost with nowhere to land: 5 × X-wing (250 points)." in game.said
    game.publish("Storinal")
    assert game.worth("Blue") == 100


def test_every_skirmish_of_a_split_hit_and_fade_has_the_interdictor():
    fighters = "TIE Fighter, TIE Interceptor, A-wing, Gunboat, X-wing, TIE Advanced"
    game = clash(f"Carrier, {fighters}, VSD, Lancer, Corvette", f"Carrier, {fighters}, Interdictor, Lancer, Corvette")
    game.press("Red", "Hit and fade")
    game.press("Blue", "Fight")
    parts = sheet.skirmishes(sheet.flight_groups(game.state, "Storinal"))
    assert [[each.kind for each in part if each.primary] for part in parts] == [["Interdictor"], ["Interdictor"]]
    assert sum("carry its losses over" in each.line for part in parts for each in part) == 1


@pytest.mark.parametrize("others", [16, 31, 47])
def test_every_skirmish_has_both_sides_however_few_groups_one_has(others):
    lone = sheet.Group("Blue", ("ISD 1",), "ISD", 1, 1, "Strike", capital=True, primary=True)
    many = [sheet.Group("Red", (f"X-wing {number}",), "X-wing", 2, 6, "Strike") for number in range(others)]
    parts = sheet.skirmishes([*many, lone])
    assert all(len(part) <= 16 and {each.side for each in part} == {"Red", "Blue"} for part in parts)
    assert sum(each.side == "Red" for part in parts for each in part) == others


def test_a_withdrawal_says_where_to_and_sent_tactics_are_not_asked_for_again():
    game = clash("ISD, Corvette", "Corvette")
    game.press("Red", "Withdraw")
    assert "Alpha would retreat to Near." in game.said
    game.press("Red", "Fight")
    game.press("Blue", "Fight")
    game.do("Red", SendTactics, text="Ram them")
    asked = {prompt.seats: prompt.text for prompt in game.prompts if prompt.name == "fleet plan"}
    assert asked == {
        ("Red",): "wait for the GM to play Storinal, or change your tactics",
        ("Blue",): "send tactics for Storinal",
    }


def test_a_list_with_no_name_in_it_is_refused():
    game = Game("VSD, X-wing")
    with pytest.raises(Refused, match="Name"):
        game.do("Red", Organise, force="Alpha", ships=",")
    with pytest.raises(Refused, match="Name"):
        game.do("Red", Strike, force="Alpha", to="Near", squadrons=";")
