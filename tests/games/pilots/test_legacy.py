"""Second-edition cards, with Legacy points."""

import json

import pytest

from rules.core.lifecycle import Start
from rules.core.settings import Set
from rules.games.pilots import fitting
from rules.games.pilots.emperor.editing import Edit, FieldList
from rules.games.pilots.emperor.reveal import Reroll, Show
from rules.games.pilots.emperor.speciality import table_of
from rules.games.pilots.emporium.buying import Buy, Sell
from rules.games.pilots.emporium.shop import Browse
from rules.games.pilots.emporium.training import Train
from rules.games.pilots.hyperspace.jumps import Jump
from rules.lists import legality, xws
from tests.games.pilots.wing import Wing
from tests.harness.table import GM


@pytest.fixture
def wing():
    wing = Wing(2, ship="Y-Wing", start=False)
    wing.press(GM, "Legacy 2.0, December 2025")
    wing.do(GM, Start)
    return wing


def test_those_who_have_enlisted_keep_their_ship_at_the_new_price():
    wing = Wing(ship="Y-Wing", start=False)
    wing.do(GM, Set, setting="cards", value="legacy")
    assert "house rules" in wing.said
    assert (wing["One"].flies, wing["One"].bank) == ("Y-Wing", 40 - 29) and wing.balanced()
    wing.do(GM, Set, setting="cards", value="first")
    assert wing["One"].bank == 22 - 18
    wing.buy("R2 Astromech")
    assert "What One bought" in wing.refusal(GM, Set, setting="cards", value="legacy")


def test_the_cards_are_fixed_at_the_start(wing):
    assert "fixed" in wing.refusal(GM, Set, setting="cards", value="first")


def test_each_ship_costs_its_plainest_pilots_points_and_every_card_has_a_name(wing):
    shop = wing.state.shop
    assert all(kind.cost == kind.plainest.points for kind in shop.ships.values())
    assert len(shop.upgrades) == len(shop.cards.upgrades)


def test_every_speciality_loadout_fits_its_ship(wing):
    shop = wing.state.shop
    for loadout in (each for entries in table_of(wing.state) for each in entries):
        pilot = next(card for card in shop.imperials[loadout.model] if not card.unique and card.skill >= loadout.skill)
        cards = [shop.upgrades[name] for name in loadout.cards]
        assert not legality.breaches(xws.Squad("imperial", [xws.Ship(pilot, cards)], []))
        assert all(sum(each.type == card.type for each in cards) <= pilot.slots.count(card.type) for card in cards)


@pytest.mark.parametrize(("ship", "price"), [("Y-Wing", 3), ("U-Wing", 4), ("YT-1300", 7)])
def test_a_sliding_price_is_for_the_ship_and_trades_in_for_half_the_lowest(wing, ship, price):
    wing.rig(ships={ship: []}, bank=20).buy("Engine Upgrade")
    assert wing["One"].bank == 20 - price
    wing.do("One", Sell, item="Engine Upgrade")
    assert wing["One"].bank == 20 - price + 1


def test_talents_are_elite_cards_and_skill_stops_at_six(wing):
    wing.rig(bank=50, skill=6, may_train=True)
    assert "needs the elite slot" in wing.refusal("One", Buy, item="Outmaneuver")
    wing.rig(elite_slot=True).buy("Outmaneuver")
    assert (wing["One"].elite, wing["One"].bank) == ("Outmaneuver", 50 - 6)
    assert "stops at 6" in wing.refusal("One", Train)


def test_the_shop_sells_only_what_is_priced_and_fits(wing):
    wing.rig(ships={"T-65 X-Wing": []}, bank=50).do("One", Browse, in_full=True)
    assert "Servomotor S-foils" in wing.said and "Pivot Wing" not in wing.said
    assert "no price" in wing.refusal("One", Buy, item="Manual Ailerons")
    assert "UT-60D U-wing only" in wing.refusal("One", Buy, item="Pivot Wing")


def test_a_card_can_take_two_kinds_of_slot(wing):
    wing.rig(bank=50).buy("Electro-Proton Bomb")
    assert "Modification" in wing.refusal("One", Buy, item="Hull Upgrade")
    wing.rig("Two", ships={"Y-Wing": ["Hull Upgrade"]}, bank=50).do("One", Sell, item="Electro-Proton Bomb")
    assert "free Device and Modification slots" in wing.refusal("Two", Buy, item="Electro-Proton Bomb")


def test_a_limit_of_two_is_for_the_whole_squadron(wing):
    tracers = "XX-23 S-Thread Tracers"
    wing.rig(ships={"A-Wing": [tracers], "Z-95 Headhunter": [tracers]})
    assert "may have 2" in wing.refusal("Two", Buy, item=tracers)


def test_a_gunner_is_crew(wing):
    wing.rig(ships={"YT-1300": []}, bank=50).buy("Hotshot Gunner")
    assert fitting.crew(wing.state.shop, wing["One"].hangar[0]) == ["Hotshot Gunner"]


def test_the_enemy_is_dealt_and_exported_in_second_edition(wing):
    enemy = wing.launch(dice="7").enemy
    assert [each.model for each in enemy] == ["TIE/ln Fighter", "TIE/ln Fighter", "TIE/sa Bomber"]
    assert enemy[0].pilot == "Academy Pilot"
    exported = wing.do(GM, Show).notices[0].card.file.text
    squad = xws.priced(xws.pasted(exported), wing.state.table("cards"))
    assert not legality.breaches(squad) and squad.ships[2].spent == 12 + 6 + 4
    wing.do(GM, Reroll, number="3", dice="1")
    assert wing.state.flight.enemy[2].model == "TIE/in Interceptor"


def test_a_listed_pilot_keeps_the_very_card_that_was_listed(wing):
    wing.launch()
    vader = [card for card in wing.state.shop.imperials["TIE Advanced x1"] if card.name == "Darth Vader"]
    other = next(card for card in vader[1:] if not card.fixed)
    wing.do(GM, FieldList, text=json.dumps({"faction": "galacticempire", "pilots": [{"id": other.id}]}))
    assert "73 points" in wing.said
    wing.do(GM, Edit, number="1", upgrades="Fire-Control System")
    assert "75 points" in wing.said


def test_a_medium_ship_is_ionised_by_two_tokens(wing):
    wing.rig(ships={"U-Wing": []}).launch()
    wing.do("One", Jump, dice="hit hit")
    wing.press("One", "Ionised (2 tokens)")
    assert "the turn is not counted" in wing.said
