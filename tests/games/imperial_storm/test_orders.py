"""Buying, organising, orders, the clock and victory."""

import re

import pytest

from rules.core.lifecycle import End, Start
from rules.core.model import Refused
from rules.core.seats.seating import Reseat
from rules.core.settings import Set
from rules.core.time.timers import DEADLINE
from rules.games.imperial_storm.orders.buying import Buy, Cancel
from rules.games.imperial_storm.orders.moves import Hold, Launch, Move, Strike
from rules.games.imperial_storm.orders.officers import Role
from rules.games.imperial_storm.orders.organising import Organise
from rules.games.imperial_storm.scenario.reading import built_in
from rules.games.imperial_storm.turns import Submit
from rules.views.stars import StarMap
from tests.games.imperial_storm.game import Game, by_name, clash
from tests.harness.table import GM, words


def test_a_team_that_buys_nothing_gets_the_ready_made_fleet_and_one_that_buys_keeps_the_change():
    game = Game("", "ISD, 2 X-wing, Probe", scenario=built_in())
    assert (game.worth("Red"), game.funds("Red"), len(game.forces("Red"))) == (9880, 20, 4)
    assert game.funds("Blue") == 10_000 - 1200 - 2 * 12 * 50 - 25


@pytest.mark.parametrize("budget", [100, 700, 1700, 3000])
def test_a_small_budget_buys_a_legal_part_of_the_ready_made_fleet(budget):
    team = Game(scenario=built_in(), budget=budget).team("Red")
    assert team.ships and 0 <= team.funds.balance < 100


@pytest.mark.parametrize(
    ("fleet", "order", "cause"),
    [
        ("Nebulon, 2 X-wing", {"item": "X-wing", "at": "Nebulon 1"}, "at most 2 squadrons"),
        ("Corvette", {"item": "X-wing"}, "Buy a ship to carry it first"),
        ("ISD, Y-wing, 4 X-wing", {"item": "B-wing"}, "A wing has one bomber squadron"),
        ("ISD, 6 X-wing, Carrier, Y-wing", {"item": "B-wing", "at": "Carrier 1"}, "A wing has one bomber squadron"),
        ("8 ISD", {"item": "VSD"}, "costs 550 resource points, and you have 400"),
        ("", {"item": "ISD", "at": "Storinal"}, "You do not control Storinal"),
        ("", {"item": "Corvete"}, "Did you mean Corvette"),
        ("", {"item": "Corvette", "number": 0}, "Check number"),
    ],
)
def test_an_impossible_purchase_is_refused(fleet, order, cause):
    with pytest.raises(Refused, match=cause):
        Game(fleet, start=False).do("Red", Buy, **order)


def test_each_wing_of_any_size_may_have_one_bomber_squadron():
    game = Game("Nebulon, VSD, Y-wing, B-wing", start=False)
    assert (game.base("Red", "Wing 1"), game.base("Red", "Wing 2")) == ("VSD 1", "Nebulon 1")
    game.do("Red", Cancel, item="Everything")
    assert (game.funds("Red"), game.wings("Red")) == (10_000, {})


def test_a_bomber_squadron_on_order_is_its_wings_one():
    game = Game("ISD")
    game.do("Red", Buy, item="Y-wing")
    with pytest.raises(Refused, match="A wing has one bomber squadron"):
        game.do("Red", Buy, item="B-wing", at="ISD 1")


def test_a_purchase_can_be_cancelled_only_in_its_own_turn():
    game = Game("Corvette")
    for item in ("Nebulon", "X-wing", "Lancer"):
        game.do("Red", Buy, item=item)
    game.do("Red", Cancel, item="Nebulon 1")
    assert game.funds("Red") == 10_000 - 100 - 150
    game.turn()
    with pytest.raises(Refused, match="can still be cancelled"):
        game.do("Red", Cancel, item="Lancer 1")


def test_a_ship_arrives_with_its_wing_and_a_squadron_waits_for_a_ship_that_is_away():
    game = Game("Nebulon")
    game.do("Red", Buy, item="A-wing", at="Nebulon 1")
    game.do("Red", Buy, item="Carrier")
    game.do("Red", Buy, item="X-wing")
    game.move("Red", "Near")
    game.turn(2)
    assert list(game.squadrons("Red")) == ["X-wing 1"] and game.base("Red") == "Carrier 1"
    game.move("Red", "Redhome")
    game.turn()
    assert "A-wing 1" in game.squadrons("Red")


def test_a_ship_whose_planet_has_fallen_goes_to_the_nearest_or_is_refunded():
    game = Game("Corvette", "Corvette")
    game.move("Red", "Storinal")
    game.turn()
    game.do("Blue", Buy, item="Lancer", at="Storinal")
    game.turn(2)
    assert game.where("Blue", "Beta") == "Bluehome"
    game.do("Blue", Buy, item="ISD")
    game.do("Blue", Buy, item="X-wing")
    funds = game.funds("Blue")
    game.arrange(lambda war: war.control.update(Bluehome="Red"))
    game.move("Blue", "Rim")
    game.move("Blue", "Rim", "Beta")
    game.turn(2)
    assert game.funds("Blue") == funds + 1200 + 600 and "ISD 1" not in game.ships("Blue")


def test_task_forces_split_merge_and_take_names():
    game = Game("ISD, 2 Corvette")
    game.do("Red", Organise, force="alpha", ships="corvette 1, Corvette 2", name="Ørks *Волки*")
    game.move("Red", "Near", "orks волки")
    game.turn()
    with pytest.raises(Refused, match="They must meet first"):
        game.do("Red", Organise, force="Ørks *Волки*", into="Alpha")
    with pytest.raises(Refused, match="already have something called ISD 1"):
        game.do("Red", Organise, force="Alpha", name="isd 1")
    game.move("Red", "Near")
    game.turn()
    game.do("Red", Organise, force="Ørks *Волки*", into="Alpha", name="Hammer")
    assert {game.force_of("Red", ship) for ship in game.ships("Red")} == {"Hammer"} == set(game.forces("Red"))


def test_a_standing_order_goes_on_until_it_is_replaced_and_hold_calls_everything_off():
    game = Game("Nebulon, X-wing, Probe")
    game.move("Red", "Far")
    assert "Alpha reaches Far in turn 3.\n↳ By Near and Storinal" in game.said
    game.skip(days=4)
    assert (game.state.turn, game.where("Red")) == (3, "Storinal")
    game.do("Red", Strike, force="Alpha", to="Far")
    game.do("Red", Launch, to="Bluehome")
    game.do("Red", Hold, force="Alpha")
    game.turn()
    assert (game.where("Red"), game.ships("Red")["Nebulon 1"].probes) == ("Storinal", 1)
    assert "strikes" not in game.report("Red")


@pytest.mark.parametrize(
    ("action", "order", "cause"),
    [
        (Move, {"force": "Alpha", "to": "Redhome"}, "already at Redhome"),
        (Move, {"force": "Nebulon 1", "to": "Near"}, "sails with Alpha"),
        (Move, {"force": "Alpha", "to": "Storinol"}, "Did you mean Storinal"),
        (Strike, {"force": "Alpha", "to": "Storinal"}, "that is Redhome, Near or Wild"),
        (Strike, {"force": "Corvette 1", "to": "Near"}, "no starfighters"),
        (Launch, {"to": "Far"}, "no probe aboard"),
        (Buy, {"item": "Picket"}, "for the lobby"),
    ],
)
def test_an_impossible_order_is_refused(action, order, cause):
    with pytest.raises(Refused, match=cause):
        Game("Nebulon, X-wing, Corvette").do("Red", action, **order)


def test_orders_can_change_after_ready_but_not_once_the_turn_is_locked():
    game = Game("Corvette")
    game.do("Red", Submit)
    game.move("Red", "Near")
    game.do("Red", Submit, ready=False)
    game.do("Blue", Submit)
    assert game.state.turn == 1
    game.do("Red", Submit)
    assert game.where("Red") == "Near"
    with pytest.raises(Refused, match="Turn 2 is locked"):
        clash("ISD", "ISD").move("Red", "Near")


def test_only_teams_that_are_not_ready_are_reminded():
    game = Game()
    game.do("Red", Submit)
    game.skip(days=1)
    assert "Reminder: Turn 1" in game.said and game.last.notices[0].pings == [game.key("Blue")]


def test_after_an_outage_one_turn_resolves_and_only_after_fresh_notice():
    game = Game()
    game.outage(days=9)
    assert game.state.turn == 1 and game.last.notices[0].audience.everyone
    assert (game.state.timers[DEADLINE].due - game.now).days == 2
    game.skip(days=2)
    assert game.state.turn == 2


def test_a_tactical_officer_reads_reports_but_gives_no_orders_while_there_is_an_admiral():
    game = Game("Corvette")
    game.do(GM, Reseat, name="Red", member=game.key("officer"))
    game.do("officer", Role, role="tactical officer")
    assert "Corvette 1" in game.report("officer")
    for action, values in ((Move, {"force": "Alpha", "to": "Near"}), (Submit, {}), (Role, {"role": "admiral"})):
        with pytest.raises(Refused, match="That is for an admiral"):
            game.do("officer", action, **values)
    with pytest.raises(Refused, match="at least one admiral"):
        game.do("Red", Role, role="tactical officer")
    game.do(GM, Reseat, name="Red", member=game.key("Red"), remove=True)
    game.move("officer", "Near")


def test_lobby_settings_keep_the_fleets_that_still_fit():
    game = Game("ISD", "Corvette", scenario=built_in(), start=False)
    game.do(GM, Set, setting="teams", value="3")
    game.do(GM, Set, setting="budget", value="1000")
    assert (game.where("Blue"), game.funds("Blue"), game.funds("Red")) == ("Jorvane", 900, 1000)
    assert "sold back" in game.report("Red")
    game.press("Gold", "Join Gold")
    with pytest.raises(Refused, match="First reseat"):
        game.do(GM, Set, setting="teams", value="2")
    game.do(GM, Start)
    game.turn()
    with pytest.raises(Refused, match="turn 2 already"):
        game.do(GM, Set, setting="turns", value="1")


@pytest.mark.parametrize(
    ("red", "blue", "extra", "outcome"),
    [
        ("ISD", "Corvette", {"Storinal": "Blue"}, "Victory for Blue. It had the most victory points"),
        ("Lancer", "Corvette", {}, "Victory for Red. Points were level after turn 2; its fleet is worth 150 to 100"),
        ("Corvette", "Corvette", {}, "A draw between Red and Blue"),
    ],
)
def test_points_decide_and_then_fleet_value(red, blue, extra, outcome):
    game = Game(red, blue, turns=2)
    game.arrange(lambda war: setattr(war, "control", {"Redhome": "Red", "Bluehome": "Blue"} | extra))
    game.turn(2)
    assert game.state.outcome.startswith(outcome)
    assert game.state.winners == re.findall(r"Victory for (\w+)", outcome)


def test_the_last_team_with_a_capital_ship_wins_but_one_on_order_counts():
    game = clash("ISD", "Corvette")
    game.fight("Red", lost="All of Blue")
    assert game.state.outcome.startswith("Victory for Red. No other team has a capital ship")
    # Blue has had Storinal's points, but the winner heads the table.
    assert game.rules.reports.standings(game.state).rows == [["Red", 1, 10], ["Blue", 2, 16]]

    game = Game("ISD", "Storinal: Corvette")
    game.move("Red", "Storinal")
    game.turn()
    game.do("Blue", Buy, item="Corvette")
    game.turn()
    game.fight("Red", lost="All of Blue")
    assert game.state.phase == "live"


def test_when_the_campaign_ends_all_is_revealed():
    game = Game("ISD, X-wing", "Lancer")
    assert "ISD" not in words(game.rules.reports.roster(game.view("Blue"), "Red"))
    game.do(GM, End)
    assert (
        "Alpha at Redhome · 1800 points\n↳ ISD 1" in game.said
        and "Redhome: Red 1800" in game.last.notices[-1].card.picture.alt
    )
    assert "X-wing 1 · 12 craft" in words(game.rules.reports.roster(game.view("visitor"), "Red"))


def test_a_roster_and_a_sighting_show_each_squadrons_strength_and_a_roster_its_bombers():
    def wear(war):
        by_name(war.teams["Red"].squadrons)["X-wing 2"].craft = 7

    game = Game("ISD, 3 X-wing, Y-wing, Probe", "Storinal: Corvette, Probe")
    game.arrange(wear)
    game.do("Blue", Launch, to="Redhome")
    game.turn(2)
    own, seen = (words(game.rules.reports.roster(game.view(seat), "Red")) for seat in ("Red", "Blue"))
    assert "ISD 1 · Wing 1 · 1 probe\n↳ X-wing 1, 3 · 12 each\n↳ X-wing 2 · 7 craft\n↳ Y-wing 1 · 12 bombers" in own
    assert "1 × Imperial Star Destroyer\n↳ 31 × X-wing (12 + 12 + 7)\n↳ 12 × Y-wing" in seen and "ISD 1" not in seen


@pytest.mark.parametrize(
    ("fleet", "buttons"), [("Corvette", "Move Buy Ready"), ("VSD, X-wing, Probe", "Move Strike Probe Buy Ready")]
)
def test_only_the_orders_that_a_team_could_give_are_buttons(fleet, buttons):
    own = [prompt for prompt in Game(fleet).prompts if "Red" in prompt.seats and not prompt.menu]
    assert [answer.label for prompt in own for answer in prompt.answers] == buttons.split()


def test_a_ready_made_fleet_is_one_tap_and_says_when_it_was_cut_short():
    for budget, short in ((20_000, False), (3000, True)):
        game = Game(scenario=built_in(), start=False, budget=budget)
        game.press("Red", "Carrier fleet")
        assert ("as much of it as you can afford" in game.said) == short and "Carrier 1" in game.said


def test_in_the_lobby_a_force_deploys_at_any_planet_of_its_team():
    game = Game("", "Corvette", start=False)
    with pytest.raises(Refused, match="deploy at Bluehome or Storinal"):
        game.move("Blue", "Far")
    game.move("Blue", "Storinal")
    game.do(GM, Start)
    assert game.where("Blue") == "Storinal"


def test_a_war_that_is_ended_during_a_halt_can_still_be_read_and_its_map_shows_nothing_under_way():
    def under_way():
        drawn = StarMap.model_validate_json(game.rules.reports.map(game.view(GM), None).picture.data)
        return [any(each.contact for each in drawn.regions), any(each.probe for each in drawn.regions), drawn.routes]

    game = Game("ISD", "Storinal: VSD", "Corvette, Probe")
    game.move("Red", "Storinal")
    game.turn()
    game.move("Gold", "Rim")
    game.do("Gold", Launch, to="Rim")
    game.turn()
    assert all(under_way())
    game.do(GM, End)
    assert not any(under_way())
    assert "Corvette 1" in game.report("Gold") and "Alpha holds at Storinal" in game.report(GM)
    assert "Storinal: Red 1200 · Blue 550" in game.rules.reports.map(game.view("visitor"), None).lines
