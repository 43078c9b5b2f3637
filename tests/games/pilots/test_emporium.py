"""Enlisting, buying, trading in, fitting, training and swapping."""

import pytest

from rules.core.action import options
from rules.games.pilots.emporium.buying import Buy, Sell
from rules.games.pilots.emporium.hangar import Fit, Fly
from rules.games.pilots.emporium.swaps import Swap, SwapOffer
from rules.games.pilots.emporium.training import BuyEliteSlot, Train
from rules.games.pilots.enlisting import Enlistment
from tests.games.pilots.wing import Wing

# The source's list: cost and trade-in value. The bars are from the ships' pilot cards.
SHIPS = [
    ("Z-95 Headhunter Starfighter", 12, 6, "Missile"),
    ("HWK-290 Hawk Light Transport", 16, 8, "Crew Turret"),
    ("RZ-1 A-Wing Interceptor", 17, 8, "Missile"),
    ("BTL-S3 Y-Wing Starfighter", 18, 9, "Astromech Torpedo Torpedo Turret"),
    ("T-65 X-Wing Starfighter", 21, 10, "Astromech Torpedo"),
    ("T-70 X-Wing Starfighter", 24, 12, "Astromech Tech Torpedo"),
    ("A/SF-01 B-Wing Heavy Starfighter", 22, 11, "Cannon System Torpedo Torpedo"),
    ("E-Wing Escort Starfighter", 27, 13, "Astromech System Torpedo"),
    ("BTL-S8 K-Wing Assault Starfighter", 23, 11, "Bomb Bomb Crew Missile Torpedo Torpedo Turret"),
    ("U-Wing Assault Transport", 23, 11, "Crew Crew System Torpedo"),
    ("Auzituck Gunship", 24, 12, "Crew Crew"),
    ("Scurrg H-6 Bomber", 24, 12, "Bomb Bomb Crew Missile Torpedo Turret"),
    ("ARC-170 Starfighter", 25, 12, "Astromech Crew Torpedo"),
    ("YT-1300 Transport", 27, 13, "Crew Crew"),
    ("YT-2400 Transport", 30, 15, "Cannon Crew Missile"),
    ("VCX-100 Transport", 35, 17, "Crew Crew System Torpedo Torpedo Turret"),
]


def on_offer(wing, **filled):
    return dict(options(Buy)["item"].suggest(wing.view("One"), "One", filled))


@pytest.mark.parametrize(
    ("ship", "bank"), [("Z-95", 10), ("hwk 290", 6), ("A-Wing", 5), ("y wing", 4), ("X-Wing", 1), ("B-Wing", 0)]
)
def test_enlisting_pays_the_cashback(ship, bank):
    wing = Wing(ship=ship)
    assert (wing["One"].bank, wing["One"].skill, wing["One"].cards) == (bank, 1, [])
    assert "enlisted already" in wing.refusal("One", Enlistment.enlist, ship=ship)


def test_a_t70_is_no_ship_to_enlist_in():
    assert "(24 GC) is not a basic ship" in Wing(ship=None).refusal("One", Enlistment.enlist, ship="T-70")


@pytest.mark.parametrize(("name", "cost", "trade_in", "bar"), SHIPS)
def test_each_ship_has_its_price_trade_in_and_bar(name, cost, trade_in, bar):
    wing = Wing().rig(bank=cost, ships={"Z-95 Headhunter": []})
    wing.buy(name)
    bought = wing["One"].hangar[1]
    assert wing["One"].bank == 0
    assert sorted(wing.state.shop.ships[bought.type].bar) == sorted([*bar.split(), "Title", "Modification"])
    wing.do("One", Sell, item=bought.name)
    assert wing["One"].bank == trade_in


def test_a_t65_and_17_buy_an_e_wing_and_16_do_not():
    wing = Wing(ship="T-65").rig(bank=16)
    assert "That costs 27 GC, and you have 26 with the trade-in." in wing.refusal(
        "One", Buy, item="E-Wing", trade_in="T-65"
    )
    wing.rig(bank=17).buy("E-Wing", trade_in="T-65")
    assert (wing["One"].bank, wing.hangar()) == (0, {"E-Wing": []})


def test_a_trade_in_moves_what_fits_and_sells_the_rest_item_by_item():
    cards = ["Ion Cannon Turret", "Proton Torpedoes", "Plasma Torpedoes", "R2-D2"]
    wing = Wing().rig(bank=9, ships={"Y-Wing": cards})
    wing.buy("T-65", trade_in="Y-Wing")
    assert wing.hangar() == {"T-65 X-Wing": ["Proton Torpedoes", "R2-D2"]}
    assert wing["One"].bank == 9 + 9 + 5 // 2 + 3 // 2 - 21 and wing.balanced()


def test_cards_go_to_a_spare_ship_and_crew_to_the_reserve_before_anything_is_sold():
    wing = Wing().rig(bank=4, ships={"HWK-290": ["Ion Cannon Turret", "Chewbacca"], "Y-Wing": []})
    wing.buy("Z-95", trade_in="HWK-290")
    assert wing.hangar() == {"Z-95 Headhunter": [], "Y-Wing": ["Ion Cannon Turret"]}
    assert (wing["One"].reserve, wing["One"].bank) == (["Chewbacca"], 0)
    assert "no crew or elite" in wing.refusal("One", Sell, item="Chewbacca")


def test_the_last_ship_goes_only_as_a_trade_in_for_another():
    wing = Wing()
    assert "last ship" in wing.refusal("One", Sell, item="B-Wing")
    assert "last ship" in wing.refusal("One", Buy, item="Hull Upgrade", trade_in="B-Wing")


@pytest.mark.parametrize(
    ("ship", "fitted", "item", "why"),
    [
        ("Z-95 Headhunter", [], "R2-D2", "no Astromech slot"),
        ("T-65 X-Wing", ["R2 Astromech"], "R2-D2", "Astromech slot holds R2 Astromech"),
        ("YT-1300", [], "Darth Vader", "Imperial pilots only"),
        ("T-65 X-Wing", [], "Moldy Crow", "HWK-290 only"),
        ("T-65 X-Wing", [], "Anti-Pursuit Lasers", "large ships only"),
        ("HWK-290", [], "Wookiee Commandos", "takes 2 Crew slots"),
        ("B-Wing", ["Extra Munitions"], "Extra Munitions", "only one"),
        ("T-70 X-Wing", [], "Black One", "Pilot Skill 7"),
        ("B-Wing", [], "Long-Range Scanners", "Torpedo and Missile"),
        ("YT-1300", ["Smuggling Compartment"], "Engine Upgrade", "at most 3"),
        ("B-Wing", [], "Proton Torpedos", "Did you mean Proton Torpedoes"),
    ],
)
def test_what_does_not_fit_is_refused_with_the_reason_and_is_not_on_offer(ship, fitted, item, why):
    wing = Wing().rig(bank=50, ships={ship: fitted})
    assert why in wing.refusal("One", Buy, item=item)
    assert item not in on_offer(wing)


def test_suggestions_show_prices_and_allow_for_the_trade_in():
    wing = Wing().rig(bank=3, ships={"T-65 X-Wing": ["R2 Astromech"]})
    assert on_offer(wing)["Proton Torpedoes"] == "Proton Torpedoes · 4 GC · Torpedo (1 short)"
    assert "R2-D2" in on_offer(wing, trade_in="R2 Astromech")


def test_a_ship_is_priced_with_the_cards_that_would_be_sold_and_names_them():
    # The T-65 fetches 10. An A-Wing has no slot for the torpedoes, which fetch 2; a Y-Wing keeps them.
    wing = Wing().rig(bank=5, ships={"T-65 X-Wing": ["Proton Torpedoes"]})
    form = on_offer(wing, shelf="ships")
    assert form["A-Wing"] == "A-Wing · 17 GC (trade in T-65 X-Wing; sells Proton Torpedoes)"
    assert form["Y-Wing"] == "Y-Wing · 18 GC (3 short)"
    assert on_offer(wing, trade_in="T-65")["A-Wing"] == "A-Wing · 17 GC · Ship (sells Proton Torpedoes)"
    ship, _ = options(Buy)["trade_in"].suggest(wing.state, "One", {})
    assert ship.label == "T-65 X-Wing · fetches 10 GC (may also sell Proton Torpedoes)"
    wing.buy("A-Wing", trade_in="T-65")
    assert (wing["One"].bank, wing.hangar()) == (0, {"A-Wing": []})


def test_a_refit_is_free_and_pays_nothing():
    wing = Wing(ship="A-Wing")
    wing.buy("Chardaan Refit")
    assert wing["One"].bank == 5
    wing.do("One", Sell, item="Chardaan Refit")
    assert wing["One"].bank == 5


def test_slots_come_and_go_with_the_cards_that_add_them():
    wing = Wing().rig(bank=8)
    for item in ("B-wing/E2", "Sabine Wren", "Proton Bombs"):
        wing.buy(item)
    wing.do("One", Sell, item="B-wing/E2")
    assert (wing.hangar(), wing["One"].reserve, wing["One"].bank) == ({"B-Wing": []}, ["Sabine Wren"], 2)


def test_havoc_turns_the_crew_slot_into_a_system_slot():
    wing = Wing().rig(bank=2, ships={"Scurrg H-6 Bomber": ["Chewbacca"]})
    wing.buy("Havoc")
    wing.buy("Fire-Control System")
    assert wing.hangar() == {"Scurrg H-6 Bomber": ["Fire-Control System", "Havoc"]}
    assert wing["One"].reserve == ["Chewbacca"]


def test_a_unique_name_has_one_holder_whichever_card_it_is_on():
    wing = Wing(2).rig(bank=4, ships={"YT-1300": []}).rig("Two", bank=4, ships={"T-65 X-Wing": []})
    wing.buy("r2d2")
    assert wing["One"].cards == ["R2-D2 (Crew)"]
    assert "unique, and One has it" in wing.refusal("Two", Buy, item="R2-D2")


def test_two_ships_of_a_type_trade_cards_and_either_can_be_flown():
    wing = Wing().rig(bank=22, ships={"T-65 X-Wing": ["R2-D2"]})
    wing.buy("T-65")
    wing.buy("R2 Astromech")
    assert "holds R2 Astromech" in wing.refusal("One", Fit, item="R2-D2", ship="T-65 X-Wing #2")
    wing.do("One", Fit, item="R2-D2", ship="T-65 X-Wing #2", replace="R2 Astromech")
    wing.do("One", Fly, ship="t65 xwing 2")
    assert list(wing.hangar().items()) == [("T-65 X-Wing #2", ["R2-D2"]), ("T-65 X-Wing", ["R2 Astromech"])]


def test_only_crew_wait_in_reserve_and_fitting_never_sells_a_card():
    wing = Wing().rig(ships={"HWK-290": ["Sabine Wren", "Proton Bombs", "Hull Upgrade"]})
    assert "Only crew" in wing.refusal("One", Fit, item="Hull Upgrade", ship="reserve")
    assert "Proton Bombs with no slot" in wing.refusal("One", Fit, item="Sabine Wren", ship="reserve")
    wing.do("One", Sell, item="Proton Bombs")
    wing.do("One", Fit, item="Sabine Wren", ship="reserve")
    assert wing["One"].reserve == ["Sabine Wren"]
    wing.do("One", Fit, item="Sabine Wren")
    assert (wing["One"].reserve, wing.hangar()) == ([], {"HWK-290": ["Hull Upgrade", "Sabine Wren"]})


def test_a_three_point_elite_card_costs_a_new_pilot_18_over_two_admin_phases():
    wing = Wing()
    assert "Fly a mission first" in wing.refusal("One", Train)
    wing.fly(bounty=17)
    assert wing["One"].bank == 18
    wing.do("One", Train)
    assert "once after each mission" in wing.refusal("One", Train)
    assert "Pilot Skill 3" in wing.refusal("One", BuyEliteSlot)
    assert "Pilot Skill 3" in wing.refusal("One", Buy, item="Predator")
    wing.fly(bounty=0, taken=1)
    wing.do("One", Train)
    assert "elite-slot" in wing.refusal("One", Buy, item="Predator")
    wing.do("One", BuyEliteSlot)
    wing.buy("Predator")
    assert (wing["One"].skill, wing["One"].elite, wing["One"].bank) == (3, "Predator", 0)


def test_training_is_not_saved_up_and_stops_at_nine():
    wing = Wing().rig(bank=99, skill=7)
    wing.fly()
    wing.fly()
    wing.do("One", Train)
    assert "once after each mission" in wing.refusal("One", Train)
    wing.rig(skill=9).fly()
    assert "stops at 9" in wing.refusal("One", Train)


def test_a_new_elite_card_destroys_the_old_unless_a_title_adds_a_slot():
    wing = Wing(ship="A-Wing").rig(bank=9, skill=3, elite_slot=True, elite="Predator")
    assert "no crew or elite" in wing.refusal("One", Sell, item="Predator")
    wing.buy("Push the Limit")
    assert (wing["One"].cards, wing["One"].bank) == (["Push the Limit"], 6)
    wing.buy("A-wing Test Pilot")
    assert "have it already" in wing.refusal("One", Buy, item="Push the Limit")
    wing.buy("Predator")
    assert sorted(wing["One"].cards) == ["A-wing Test Pilot", "Predator", "Push the Limit"]


def test_no_card_stands_in_for_the_elite_slot():
    wing = Wing().rig(bank=9, skill=3, ships={"A-Wing": ["A-wing Test Pilot"], "Y-Wing": []})
    assert "elite-slot" in wing.refusal("One", Buy, item="Predator")
    assert "must be bought" in wing.refusal("One", Buy, item="R2-D6")
    assert not {"Predator", "R2-D6"} & set(on_offer(wing))


def test_the_shop_is_shut_from_the_launch_until_the_debrief_but_only_to_those_flying():
    wing = Wing(2, ship="Z-95")
    wing.launch("One")
    assert "is flying" in wing.refusal("One", Buy, item="Hull Upgrade")
    wing.buy("Hull Upgrade", "Two")
    wing.end()
    assert "debrief" in wing.refusal("One", Buy, item="Hull Upgrade")


@pytest.fixture
def traders():
    return Wing(3).rig(ships={"T-65 X-Wing": ["R2-D2"]}).rig("Two", bank=5, ships={"Y-Wing": ["R2 Astromech"]})


def test_a_swap_happens_only_when_the_other_pilot_agrees(traders):
    traders.do("One", Swap, player="two", give="R2-D2", take="R2 Astromech", charge=3)
    assert traders["One"].cards == ["R2-D2"]
    for who in ("One", "Three"):
        assert "no such offer" in traders.refusal(who, SwapOffer.accept)
    traders.press("Two", "Accept")
    assert [(traders[s].cards, traders[s].bank) for s in ("One", "Two")] == [(["R2 Astromech"], 3), (["R2-D2"], 2)]
    assert traders.balanced() and not SwapOffer.open_in(traders.state)


@pytest.mark.parametrize(
    ("terms", "why"),
    [
        ({"give": "R2-D2"}, "Two would have no slot for R2-D2"),
        ({"give": "T-65"}, "One with no ship"),
        ({"charge": 6}, "Two would pay 6 GC, and has 5"),
        ({}, "what changes hands"),
    ],
)
def test_an_impossible_swap_is_not_offered(traders, terms, why):
    assert why in traders.refusal("One", Swap, player="Two", **terms)


def test_a_ship_that_was_stripped_after_the_offer_is_not_handed_over(traders):
    traders.do("One", Swap, player="Two", give="T-65", take="Y-Wing")
    traders.do("One", Sell, item="R2-D2")
    assert "changed since the offer" in traders.refusal("Two", SwapOffer.accept)
    traders.do("One", Swap, player="Two", give="T-65", take="Y-Wing")
    traders.press("Two", "Accept")
    assert (traders.hangar(), traders.hangar("Two")) == ({"Y-Wing": ["R2 Astromech"]}, {"T-65 X-Wing": []})
