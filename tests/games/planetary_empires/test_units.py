"""What happens to units and heroes, and what Global Points buy."""

import pytest

from rules.core.action import options
from rules.core.battles.results import Cancel
from rules.core.settings import Set
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.battles.defence import UseStructure
from rules.games.planetary_empires.battles.loans import Borrow, LoanRequest
from rules.games.planetary_empires.decisions import Ordeal
from rules.games.planetary_empires.economy import HireUnit
from rules.games.planetary_empires.paperwork import advances, debriefs
from rules.games.planetary_empires.paperwork.advances import Advance
from rules.games.planetary_empires.paperwork.losses import Losses
from rules.games.planetary_empires.rounds.construction import Build
from rules.games.planetary_empires.state import Warlord, Wound
from tests.games.planetary_empires.front import Front, duel, refused
from tests.harness.table import GM

TABLES = {
    "Field Craft": "Infiltrate, Move Through Cover or Skilled Rider, Stealth, Scouts, Fleet, Fearless",
    "Melee": "Feel No Pain, Furious Charge, Counter Attack, Hit and Run, Shred, Preferred Enemy",
    "Gunnery": "Night Vision, Relentless, Split Fire, Tank Hunters, Interceptor, Monster Hunter",
    "Vehicle Crew": "+1 BS, Skyfire, Re-roll Dangerous Terrain, Ignore Shaken, It Will Not Die, +1 AV",
    "Hero": "People's Hero, Iron Diplomat, Warrior King, Trusted Ally, Revered Hero, Tactical Genius",
}


def having(**units):
    return {unit: dict.fromkeys(names.split(", "), "") for unit, names in units.items()}


def advance(unit, category, roll, **army):
    front = duel(**army)
    front.press("Red", "No losses")
    front.do("Red", Advance.roll, unit=unit, category=category, dice=str(roll))
    return front


def eligible(front):
    return {unit.name for unit in advances.eligible(front.state, debriefs.in_hand(front.state, "Red"))}


def slain(roll, hero="Captain", **army):
    front = duel(**army)
    front.do("Red", Losses.record, destroyed=hero)
    front.press("Red", "Roll for the fallen", dice=str(roll))
    return front


@pytest.mark.parametrize("category", TABLES)
@pytest.mark.parametrize("roll", range(1, 7))
def test_each_row_of_each_advance_table(category, roll):
    unit, name = (
        {"Vehicle Crew": "Tank", "Hero": "Captain"}.get(category, "Line"),
        TABLES[category].split(", ")[roll - 1],
    )
    needs = {"Trusted Ally": having(Captain="Iron Diplomat"), "Revered Hero": having(Captain="Fleet, Shred")}
    front = advance(unit, category, roll, advances=needs.get(name, {}))
    assert list(front.army("Red").advances[unit])[-1] == name
    with refused("no advance to take"):
        front.do("Red", Advance.roll, unit="Scouts", category="Melee")


def test_a_duplicate_is_a_free_pick_of_the_other_five():
    front = advance("Line", "Field Craft", 3, advances=having(Line="Stealth"))
    assert front.owed_by("Red")[:5] == [name for name in TABLES["Field Craft"].split(", ") if name != "Stealth"]
    front.press("Red", "Fearless")
    assert list(front.army("Red").advances["Line"]) == ["Stealth", "Fearless"]


@pytest.mark.parametrize("roll", [4, 5])
def test_a_hero_advance_without_its_prerequisite_is_a_free_pick(roll):
    offered = advance("Captain", "Hero", roll).owed_by("Red")[:4]
    assert offered == ["People's Hero", "Iron Diplomat", "Warrior King", "Tactical Genius"]


@pytest.mark.parametrize(
    ("unit", "category", "army", "rule"),
    [
        ("Line", "Hero", {}, "Choose Field Craft, Melee or Gunnery"),
        ("Captain", "Vehicle Crew", {}, "is for vehicles"),
        ("Line", "Melee", {"advances": having(Line="Fleet, Shred")}, "two advances at most"),
        ("Captain", "Melee", {"advances": having(Captain="Fleet, Shred")}, "Choose Hero"),
        ("Captain", "Hero", {"advances": having(Captain="Fleet, Shred"), "revered": "taken"}, "one Revered Hero"),
    ],
)
def test_an_illegal_advance_is_refused_with_the_rule(unit, category, army, rule):
    with refused(rule):
        advance(unit, category, 1, **army)


def test_only_the_tables_that_a_unit_may_roll_on_are_suggested():
    front = duel()
    front.press("Red", "No losses")
    suggest = options(Advance.roll)["category"].suggest
    for unit, own in (("Line", []), ("tank", ["Vehicle Crew"]), ("Captain", ["Hero"])):
        offered = [each.value for each in suggest(front.state, "Red", {"unit": unit})]
        assert offered == ["Field Craft", "Melee", "Gunnery", *own]


def test_the_re_roll_is_one_tap_on_the_same_table():
    front = Front()
    front.press("Red", "Choose a warlord", table="Personal", dice="5")
    front.press("Red", "Re-roll", dice="6")
    assert front.army("Red").warlord == Warlord(unit="Captain", trait="Immovable Object", may_reroll=False)


def test_percentages_add_round_up_and_change_only_the_cost_in_a_battle():
    front = advance("Captain", "Hero", 1, advances=having(Captain="Fleet, Tactical Genius"))
    assert "Captain · 220 points = 200 + 10%, or 260 with the asset" in front.roster("Red")
    assert forces.strength(front.state, "Red") == 3500
    front.press("Red", "Recon")
    assert "Tactical Genius (Recon)" in front.roster("Red")
    assert forces.cost(front.army("Red"), front.state.pool("Red")["Captain"]._replace(points=101)).startswith("112 ")


def test_the_fates_of_units_in_round_three():
    front = Front(Red="B2", Blue="C2").end_round().end_round().first("Red")
    front.give("Red", advances=having(Line="Fleet", Veterans="Shred", Scouts="Stealth"))
    front.attack("Red", "C2").result("Red")
    with refused("in two lists"):
        front.do("Red", Losses.record, destroyed="Line", fled="Line")
    front.press("Red", "Record losses", destroyed="Line", withdrew="Scouts", fled="Tank", leaders="Veterans")
    assert front.out("Red") == {"Line"} and front.army("Red").advances == having(Scouts="Stealth")
    assert eligible(front) == {"Captain", "Priest", "Veterans", "Guard", "Guns"}
    assert front.end_round().out("Red") == {"Line", "Scouts"} and "back for round 5" in front.roster("Red")
    assert front.end_round().state.round.number == 5 and not front.army("Red").absences


def test_no_unit_survives_a_wipe_out_to_advance_but_one_does_a_ceasefire():
    for how, may in (("Wiped out", False), ("Ceasefire (2 left)", True)):
        front = duel("Blue")
        front.press("Red", how)
        front.press("Red", "Record losses", destroyed="Line")
        assert ("Advance a unit" in front.owed_by("Red")) == may


@pytest.mark.parametrize(
    ("roll", "fate", "out", "owed"),
    [
        (1, "Captured", True, "Rescued: Captain"),
        (2, "Dead", True, "No advance"),
        (3, "Wounded", False, "Protect WS"),
        (4, "Wounded", False, "Protect WS"),
        (5, "Escape", False, "No advance"),
        (6, "Heroic Escape", False, "No advance"),
    ],
)
def test_each_row_of_the_hero_chart(roll, fate, out, owed):
    front = slain(roll)
    assert f"{roll}: {fate}." in front.said and owed in front.owed_by("Red")
    assert ("Captain" in front.out("Red"), "Captain" in eligible(front)) == (out, roll == 6)


def test_an_escaped_hero_takes_no_advance_from_the_rounds_other_battle_either():
    front = slain(5)
    front.press("Red", "No advance")
    front.attack("Blue", "B2").result("Red").press("Red", "No losses")
    assert "Captain" not in eligible(front) and "Priest" in eligible(front)


def test_a_dead_warlord_is_replaced_without_his_advances_and_rolls_a_new_trait():
    front = slain(
        2, warlord=Warlord(unit="Captain", trait="Tenacity", may_reroll=False), advances=having(Captain="Fleet")
    )
    assert not front.army("Red").advances and "Replaced for round 3" in front.said
    front.press("Red", "Choose a warlord", table="Strategic", dice="2")
    assert front.army("Red").warlord == Warlord(unit="Captain", trait="Night Attacker", may_reroll=True)


def wounded(roll, **army):
    front = slain(3, **army)
    front.press("Red", "Protect WS")
    assert "Protect WS" not in front.owed_by("Blue")
    front.press("Blue", "Protect T")
    front.press("Red", "Roll the wound: Captain", dice=str(roll))
    return front


@pytest.mark.parametrize(("roll", "attribute"), list(enumerate(["BS", "S", "W", "I", "A", "LD"], 1)))
def test_a_wound_runs_over_the_six_unprotected_attributes(roll, attribute):
    front = wounded(roll)
    front.press("Red", f"{attribute} 3")
    assert f"-1 {attribute} (now 2)" in front.roster("Red") and not front.out("Red")


def test_a_hero_dies_when_an_attribute_reaches_zero_and_is_asked_its_value_once():
    front = wounded(3)
    front.press("Red", "W 1")
    assert front.out("Red") == {"Captain"} and not front.army("Red").wounds
    front = wounded(3, wounds={"Captain": {"W": Wound(lost=1, printed=2)}})
    assert front.out("Red") == {"Captain"} and not Ordeal.open_in(front.state)


def test_a_lapsed_wound_is_rolled_and_its_value_stays_owed_without_holding_up_the_round():
    front = slain(4).end_round()
    ((attribute, wound),) = front.army("Red").wounds["Captain"].items()
    assert attribute not in ("W", "T") and wound.lost == 1
    front.skip(days=3)
    assert front.state.round.number == 3 and f"{attribute} 1" in front.owed_by("Red")


def test_a_rescue_counts_as_an_escape():
    front = slain(1)
    front.press("Red", "Rescued: Captain")
    assert not front.out("Red") and "Captain" not in eligible(front)


def test_a_captive_who_is_not_rescued_dies_and_betrays_the_structures_for_one_battle():
    front = slain(1).end_round()
    assert front.out("Red") == {"Captain"} and "back for round 3" in front.roster("Red")
    with front.edit() as planet:
        planet.structures["B2"] = "Bastion"
    with refused("captured hero"):
        front.first("Blue").attack("Blue", "C2").do("Red", UseStructure, structure="Bastion")
    front.result("Red").end_round().first("Blue").attack("Blue", "C2").press("Red", "Use the Bastion")
    assert "Place 1 dilapidated bastion" in front.said


def test_a_dead_banner_bearer_is_never_replaced():
    revered = having(Captain="Fleet, Shred, Revered Hero")
    with refused("goes where his hero goes"):
        duel(advances=revered, revered="taken").do("Red", Losses.record, withdrew="Captain's banner bearer")
    assert "banner bearer" in slain(6, "Captain's banner bearer", advances=revered, revered="taken").roster("Red")
    front = slain(2, "Captain's banner bearer", advances=revered, revered="taken").end_round().end_round()
    assert "banner bearer" not in front.roster("Red") and front.army("Red").advances == revered


def test_income_is_30_20_and_10_and_a_warrior_king_who_can_be_fielded_adds_d6_times_5():
    front = Front(Red="A2 C3")
    front.give("Red", advances=having(Captain="Warrior King"))
    assert "80 GP = 30 city + 10 other + 20 town + 4 × 5" in front.end_round(dice="4").said
    front.do("Red", Build, hex="A1", structure="Bastion", units="Captain, Priest")
    front.do(GM, Set, setting="gp_city", value="100")
    assert front.end_round().army("Red").gp.balance == 80 + 130


def test_hired_units_cost_a_gp_a_point_and_serve_one_round():
    front = Front()
    front.give("Red", gp=30)
    front.press("Red", "Hire PDF", name="Militia", points=20)
    with refused("That costs 20 GP, and you have 10."):
        front.do("Red", HireUnit, name="Militia", points=20)
    assert forces.strength(front.state, "Red") == 3520 and "Militia" in front.roster("Red")
    assert forces.strength(front.end_round().state, "Red") == 3500


@pytest.mark.parametrize(
    ("hires", "costs"),
    [
        ([{"source": "PDF"}] * 2, [84, 105]),
        ([{"source": "PDF", "heroes": 1}] * 3, [95, 95, 105]),
        ([{"codex": "eldar"}, {"codex": "Eldar"}, {"codex": "Tau"}, {}], [95, 95, 105, 105]),
    ],
)
def test_heroes_discounts(hires, costs):
    front = Front()
    heroes = {"Captain": {"People's Hero": "", "Iron Diplomat": "Eldar"}, "Priest": {"People's Hero": ""}}
    front.give("Red", gp=1000, advances=heroes)
    for hire in hires:
        front.do("Red", HireUnit, name="Levy", points=105, **hire)
    assert [hire.cost for hire in front.army("Red").hires] == costs and front.army("Red").gp.balance == 1000 - sum(
        costs
    )


def borrowing():
    front = Front("Red Blue Green", Red="B2", Blue="C2").attack("Red", "C2")
    with refused("Trusted Ally"):
        front.do("Red", Borrow, player="Green", unit="Line")
    front.give("Red", gp=200, advances={"Captain": {"Iron Diplomat": "Tau", "Trusted Ally": ""}})
    with refused("Blue fights in this battle"):
        front.do("Red", Borrow, player="Blue", unit="Line")
    for who, label in (("Red", "Withdraw the request"), ("Green", "Decline")):
        front.press("Red", "Borrow from Green", unit="Line")
        front.press(who, label)
        assert "Accept" not in front.owed_by("Green")
    front.press("Red", "Borrow from Green", unit="Line")
    with refused("no longer open"):
        front.do("Red", LoanRequest.accept, decision=LoanRequest.open_in(front.state)[0].id)
    assert front.army("Red").gp.balance == 200
    front.press("Green", "Accept")
    return front


def test_a_loan_pays_its_owner_half_and_the_unit_can_die():
    front = borrowing()
    assert (front.army("Red").gp.balance, front.army("Green").gp.balance) == (110, 90)
    with refused("none free"):
        front.do("Red", Borrow, player="Green", unit="Scouts")
    front.result("Red").press("Green", "Record losses", destroyed="Line")
    assert front.out("Green") == {"Line"} and "Advance a unit" not in front.owed_by("Green")


def test_a_loan_for_a_battle_that_is_never_played_is_repaid():
    front = borrowing()
    front.do(GM, Cancel)
    assert (front.army("Red").gp.balance, front.army("Green").gp.balance) == (200, 0)
    assert [line.amount for line in front.army("Red").gp.ledger(front.state)] == [-90, 90]
