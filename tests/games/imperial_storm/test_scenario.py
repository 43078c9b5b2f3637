"""The built-in scenario, and the files that GMs make from it."""

import pytest

from rules.core.model import Refused
from rules.core.upload import Upload
from rules.games.imperial_storm.scenario.reading import built_in, stored, uploaded
from rules.games.imperial_storm.setup import UploadScenario
from tests.games.imperial_storm.game import SCENARIO, Game, upload
from tests.harness.table import GM


@pytest.mark.parametrize("gold", [None, ""])
def test_every_team_has_the_same_planets_rivals_and_convoys_at_the_same_distances(gold):
    war = Game(gold=gold, scenario=built_in()).state

    def prospects(seat):
        away = war.scenario.distance[war.home(seat)]
        planets = [(away[r], war.planet(r).name, r in war.control) for r in away if war.planet(r)]
        return sorted(planets), sorted((away[c.region], c.turn, c.points, c.resources) for c in war.schedule.values())

    assert all(prospects(seat) == prospects("Red") for seat in war.seats)
    assert (len(war.scenario.regions), len(war.schedule), war.planet("Storinal").resources) == (25, 4, 500)


def test_prices_are_those_of_the_rules_and_each_ready_made_fleet_fits_the_budget():
    scenario = stored(built_in())
    ships = [(1200, 6), (550, 2), (550, 3), (350, 2), (300, 6), (250, 2), (150, 0), (100, 0)]
    assert [(ship.value, ship.squadrons) for ship in scenario.ships.values()] == ships
    assert [fighter.value for fighter in scenario.fighters.values()] == [35, 35, 45, 45, 45, 45, 50, 50, 60, 65]
    assert [(p.resources, p.points) for p in scenario.planets.values()] == [(150, 1), (300, 2), (500, 3), (500, 5)]
    for fleet in scenario.fleets.values():
        assert 9900 < sum(scenario.price(item) for force in fleet for item in force) <= 10_000


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("probe = 25", "probe = ", "ours.toml is not valid TOML.*line 6"),
        ("probe = 25", "probes_cost = 25", "no key “probes_cost”"),
        ('ai = "Veteran"', 'ai = "Vetran"', "Did you mean Veteran"),
        ('"Near, Wild"', '"Naer, Wild"', r"region 1 \(Redhome\): There is no region called “Naer”. Did you mean Near"),
        ('"Far, Rim"', '"Far"', r"region 7 \(Rim\): no lanes lead there"),
        ('"Far, Rim"', '"Far, Rim, Bluehome"', "can't lead back"),
        ('name = "Rim"', 'name = "near"', "the name near is already in use"),
        ("x = 100", "x = 101", r"region 7 \(Rim\): x should be a whole number from 0 to 100"),
        ("x = 100", "x = 85", "drawn over Bluehome"),
        ('planet = "industrial"', 'planet = "moon"', "no type of planet called “moon”"),
        ("value = 1200", "value = -5", r"ship 1 \(Imperial Star Destroyer\): value should be"),
        ("value = 1200", "cost = 1200", "ship 1: there is no key “cost”"),
        ("value = 1200, squadrons = 6", "value = 1200, squadrons = 7", "from 0 to 6"),
        ('home = "Goldhome"', 'home = "Side"', r"start 5 \(Gold\): Side has no planet"),
        ('home = "Goldhome"', 'home = "Storinal"', "Storinal is given out twice"),
        ('{ teams = 3, team = "Gold", home = "Goldhome" },', "", "no start for Gold"),
        ('name = "home"', 'name = "capital"', "needs a type of planet named “home”"),
        ('craft = "Corvette"', 'craft = "X-wing"', "must begin with a capital ship"),
        ('craft = "Corvette"', 'craft = "Corvette, X-wing"', "Corvette carries at most 0 squadrons"),
        (
            'craft = "Corvette"',
            'craft = "Escort Carrier, 2 Y-wing"',
            "A wing has one bomber squadron, and its Escort Carrier",
        ),
        ('craft = "Corvette"', 'craft = "999999999 Corvette"', "from 1 to 60"),
        (
            "task_force = [",
            'convoy = [{ name = "Ore", turn = 2, region = "Nowhere" }]\ntask_force = [',
            r"convoy 1 \(Ore\)",
        ),
        ("task_force = [", "convoy = 4\ntask_force = [", r"needs a \[\[convoy\]\] table"),
        ("probe = 25", "#" * 100_000, "at most 100000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_refused_with_its_place_and_cause(old, new, message):
    assert old in SCENARIO
    with pytest.raises(Refused, match=message):
        uploaded(upload(SCENARIO.replace(old, new)))


@pytest.mark.parametrize(
    "data",
    [
        SCENARIO.replace("\n", "\r\n").encode("utf-8-sig"),
        SCENARIO.encode("utf-16"),
        SCENARIO.replace('"Near, Wild"', '["near", "WILD"]').replace("value = 1200", 'Value = "1,200"').encode(),
        SCENARIO.replace("region = [", "Regions = [")
        .replace('"Lancer frigate, Corvette"', '"1x lancer frigate; 1 corvettes"')
        .encode(),
    ],
    ids=["windows", "utf-16", "arrays", "spellings"],
)
def test_a_file_as_people_save_it_reads_the_same(data):
    assert stored(uploaded(Upload(name="ours.toml", data=data)).text) == stored(SCENARIO)


def test_an_upload_reprices_fleets_and_sells_back_one_that_it_outlaws():
    game = Game("Lancer", "Nebulon, 2 X-wing", start=False)
    changed = SCENARIO.replace("value = 150", "value = 175").replace("250, squadrons = 2", "250, squadrons = 1")
    game.do(GM, UploadScenario, file=upload(changed))
    assert (game.funds("Red"), game.funds("Blue"), game.ships("Blue")) == (9825, 10_000, {})
