"""What forms offer, and what cards say, to an admiral who has only a phone."""

from rules.core.action import options
from rules.games.imperial_storm.orders.buying import Buy
from rules.games.imperial_storm.orders.moves import Launch, Move, Strike
from rules.games.imperial_storm.orders.organising import Organise
from tests.games.imperial_storm.game import Game, clash
from tests.games.imperial_storm.test_contact import CONVOY


def offered(game, action, field, **filled):
    return [each.label for each in options(action)[field].suggest(game.view("Red"), "Red", filled)]


def button(game, label):
    found = (each for prompt in game.prompts if "Red" in prompt.seats for each in prompt.answers)
    return next((each for each in found if each.label == label), None)


def two_forces():
    """Alpha is at Redhome with the starfighters, and Beta is at Near with the probe."""
    game = Game("VSD, X-wing, Corvette, Probe", "Corvette")
    game.do("Red", Organise, force="Alpha", ships="Corvette 1")
    game.move("Red", "Near", "Beta")
    assert "Not moving: Alpha." in game.said
    game.turn()
    return game


def test_regions_come_nearest_first_even_before_the_force_is_named():
    game = two_forces()
    moves = [label.partition(" · ")[0] for label in offered(game, Move, "to")]
    assert moves[:3] == ["Storinal: 1 from Beta", "Wild: 1 from Alpha", "Far: 2 from Beta"]
    assert moves[-2:] == ["Near: Beta is here", "Redhome: Alpha is here"]
    assert offered(game, Move, "to", force="Alpha")[0] == "Near: 1 away · deep space"
    assert offered(game, Launch, "to")[0] == "Redhome: 1 away · 5 VP · Red"
    assert [label.partition(":")[0] for label in offered(game, Strike, "to")] == ["Near", "Wild", "Redhome"]


def test_a_convoy_is_marked_in_its_region_and_is_not_promised_for_after_the_war():
    # It is at Near in turns 2 to 4.
    game = Game("VSD", "VSD", scenario=CONVOY, turns=3)
    assert "Turns 2 to 3" in game.report("Red")
    assert "Near: 1 away · deep space" in offered(game, Move, "to")
    game.turn()
    assert "Near: 1 away · deep space · convoy" in offered(game, Move, "to")


def test_a_wing_is_offered_for_a_strike_only_when_that_differs_from_its_task_force():
    assert offered(two_forces(), Strike, "force") == ["Alpha: at Redhome · 1 ship"]
    game = Game("VSD, X-wing, Nebulon, A-wing", "Corvette")
    assert offered(game, Strike, "force")[1:] == ["Wing 1: on VSD 1", "Wing 2: on Nebulon 1"]


def test_what_the_team_cannot_afford_comes_last_with_its_funds():
    labels = offered(Game("Corvette", "Corvette", budget=1100), Buy, "item")
    assert labels[0] == "Victory Star Destroyer: 550 · carries 2 squadrons"
    assert labels[-1] == "Imperial Star Destroyer: 1200 · you have 1000"


def test_the_rearguard_form_lists_the_whole_force_and_asks_of_clause_1_only_if_it_can_apply():
    # A quarter of 1200 is 300: six X-wings, or three corvettes.
    game = clash("VSD, X-wing, Nebulon", "ISD")
    game.press("Red", "Withdraw")
    form = button(game, "Change rearguard")
    assert form.ask == ("rearguard",)
    assert form.values["rearguard"] == "X-wing 1: 6\nVSD 1: 0\nNebulon 1: 0"
    game.press("Red", "Change rearguard", rearguard="X-wing 1: 1\nVSD 1: 0\nNebulon 1: 1")
    assert "Rearguard · 300 points\n↳ X-wing 1: 1\n↳ Nebulon 1\n" in game.said

    game = clash("4 Corvette", "ISD")
    game.press("Red", "Withdraw")
    assert button(game, "Change rearguard").ask == ("rearguard", "damaged")


def test_a_report_ends_with_the_contact_that_its_buttons_answer():
    assert clash("VSD, Corvette", "ISD").report("Red").endswith("a rearguard of 300 points: a quarter of 1200.")
