"""The charts for unclaimed hexes, and battles between players."""

import pytest

from rules.core.battles.results import Result
from rules.core.settings import Set
from rules.games.planetary_empires.battles.defence import UseStructure
from rules.games.planetary_empires.battles.fights import SetTerms
from rules.games.planetary_empires.battles.unclaimed import PlayLocals
from rules.games.planetary_empires.paperwork import debriefs
from rules.games.planetary_empires.paperwork.losses import Losses
from rules.games.planetary_empires.rounds.construction import Build
from rules.games.planetary_empires.rounds.declarations import Pass
from rules.games.planetary_empires.setup import EditHex
from rules.games.planetary_empires.state import Wound
from tests.games.planetary_empires.front import Front, duel, refused
from tests.harness.table import GM, words


def labels(notice):
    return [button.label for ask in notice.asks for button in ask.buttons]


def attacked(terrain, roll):
    front = Front()
    front.do(GM, EditHex, hex="A2", terrain=terrain)
    return front.attack("Red", "A2", dice=str(roll))


@pytest.mark.parametrize("terrain", ["city", "town", "outpost"])
@pytest.mark.parametrize(
    ("roll", "name"),
    list(
        enumerate(
            ["Full Rebellion", "Major Unrest", "Minor Unrest", "Underground Resistance"] + ["No Opposition"] * 2, 1
        )
    ),
)
def test_each_row_for_an_inhabited_zone(terrain, roll, name):
    front = attacked(terrain, roll)
    assert name in front.said and ("A2" in front.state.owners, bool(front.state.battles)) == (roll > 3, roll <= 3)


@pytest.mark.parametrize("terrain", ["jungle", "forest", "mountain", "swamp"])
@pytest.mark.parametrize("roll", range(1, 7))
def test_each_row_for_a_zone_of_risk(terrain, roll):
    front = attacked(terrain, roll)
    assert ("They're Here!" if roll < 3 else "Clean") in front.said
    assert ("A2" in front.state.owners, bool(front.state.battles)) == (roll > 2, roll <= 2)


def test_the_xenos_are_either_unless_the_club_has_only_one():
    def met(seed, xenos=None):
        front = Front(seed=seed)
        if xenos:
            front.do(GM, Set, setting="xenos", value=xenos)
        return next(iter(front.attack("Red", "B1", dice="1").state.fights.values())).locals

    assert {met(seed) for seed in range(6)} == {"Tyranids", "Orks"}
    assert {met(seed, "orks") for seed in range(6)} == {"Orks"}


def test_a_plain_is_taken_without_a_roll():
    with refused("Nothing is rolled"):
        attacked("plain", 1)
    assert Front().first("Blue").attack("Blue", "F7").state.owners["F7"] == "Blue"


@pytest.mark.parametrize(
    ("roll", "winner", "taken"),
    [(3, "draw", True), (2, "draw", False), (1, "draw", False), (2, "Red", True), (3, "locals", False)],
)
def test_the_attacker_needs_a_win_except_in_minor_unrest(roll, winner, taken):
    assert ("A2" in attacked("town", roll).result(winner).state.owners) == taken


def test_underground_resistance_costs_this_rounds_income_and_next_rounds_troops():
    front = Front().end_round().first("Red").attack("Red", "A2", dice="4")
    assert front.state.owners["A2"] == "Red" and not front.out("Red")
    assert front.end_round().army("Red").gp.balance == 10 + 10 and front.out("Red") in ({"Line"}, {"Scouts"})
    assert front.end_round().army("Red").gp.balance == 20 + 10 + 20 and not front.out("Red")


def test_being_sent_after_rebels_does_not_bring_a_destroyed_unit_back_early():
    front = duel()
    front.press("Red", "Record losses", destroyed="Line, Scouts")
    front.end_round().first("Red").attack("Red", "A2", dice="4")
    assert front.out("Red") == {"Line", "Scouts"} and len(front.end_round().out("Red")) == 1


def test_whoever_plays_the_locals_confirms_and_otherwise_the_gm():
    front = attacked("town", 2)
    front.do("Red", Result, winner="locals")
    assert "Draw" in front.owed_by(GM)
    with refused("another army's battle"):
        front.do("Red", PlayLocals, hex="A2")
    front.press("Blue", "Play the locals at A2")
    front.press("Blue", "Confirm")
    assert [debrief.seat for debrief in front.state.debriefs.values()] == ["Red"] and front.army("Blue").wins == 0


def rebellion():
    front = Front("Red Blue Green", Blue="A5", Green="A4").attack("Red", "A2", dice="1", points=500)
    assert "Lead the rebels" in front.owed_by("Green") and "Lead the rebels" not in front.owed_by("Blue")
    return front


def test_the_rival_has_first_refusal_of_the_locals_unless_they_have_nobody_to_send():
    front = rebellion()
    with refused("no rival is still to answer"):
        front.do("Blue", PlayLocals, hex="A2")
    front.press("Green", "Stay out")
    front.press("Blue", "Play the locals at A2")
    front = Front("Red Blue Green", Green="A4")
    front.do("Green", Build, hex="A4", structure="Bastion", units="Captain, Priest, Line, Scouts, Veterans")
    front.attack("Red", "A2", dice="1", points=500)
    assert "Lead the rebels" not in front.owed_by("Green")
    front.press("Blue", "Play the locals at A2")


def test_a_full_rebellion_sticks_for_that_player_and_hex():
    front = rebellion()
    front.press("Green", "Stay out")
    front.result("locals").end_round().first("Red").attack("Red", "A2")
    assert "Full Rebellion" in front.said and not any("zone" in roll.purpose for roll in front.last.entry.rolls)


def test_a_rivals_detachment_is_destroyed_if_the_locals_lose():
    front = rebellion()
    with refused("500 points"):
        front.press("Green", "Lead the rebels", units="Tank")
    front.press("Green", "Lead the rebels", units="Line, Captain")
    front.result("Red").press("Green", "Roll for the fallen", dice="2")
    assert front.state.owners["A2"] == "Red" and front.out("Green") == {"Line", "Captain"}


@pytest.mark.parametrize(("destroyed", "owner"), [("Line", "Green"), ("Line, Scouts", None)])
def test_a_rival_whose_detachment_survives_a_win_may_claim_the_hex(destroyed, owner):
    front = rebellion()
    front.press("Green", "Lead the rebels", units="Line, Scouts")
    with refused("Guns was not in this battle"):
        front.result("locals").press("Green", "Record losses", destroyed="Guns")
    front.press("Green", "Record losses", destroyed=destroyed)
    assert ("Claim A2" in front.owed_by("Green")) == bool(owner)
    if owner:
        front.press("Green", "Claim A2")
    assert front.state.owners.get("A2") == owner


def test_who_sets_the_terms_and_within_what_limits():
    front = Front(Red="B2", Blue="C2")
    front.do("Blue", Build, hex="F8", structure="Bastion", units="Guns, Guard")
    for points in (499, 2501):
        with refused("from 500 to 2500"):
            front.attack("Red", "A2", points=points)
    with refused("the defender sets"):
        front.attack("Red", "C2", points=1000)
    with refused("Only a defender"):
        front.attack("Red", "C2").do("Red", SetTerms, points=1000)
    assert "Blue · 1500 points\nCaptain, Priest, Line, Scouts, Veterans and Tank.\n⛔ Out: Guns and Guard" in front.said
    with refused("from 500 to 1500", "house rule"):
        front.do("Blue", SetTerms, points=1501)
    front.do("Blue", SetTerms, points=1250, type="planetstrike", special="Night Fighting")
    assert "1250 points · planetstrike\nNight Fighting" in front.said


@pytest.mark.parametrize(("winner", "owner"), [("Red", "Red"), ("Blue", "Blue"), ("draw", "Blue")])
def test_a_claimed_hex_falls_only_to_a_win(winner, owner):
    assert duel(winner).state.owners["C2"] == owner


@pytest.mark.parametrize(
    ("structure", "effect"),
    [
        ("Power Station", "Power for {} terrain piece"),
        ("Shield Generator", "Shields on {} terrain piece"),
        ("Manufactorum", "Replace {} destroyed unit"),
        ("Bastion", "Place {} dilapidated bastion"),
    ],
)
@pytest.mark.parametrize(("at", "dice", "number"), [("D2", None, 1), ("C2", "3", 3)])
def test_a_structure_gives_one_next_door_and_d3_at_home(structure, effect, at, dice, number):
    front = Front(Red="B2", Blue="C2 D2")
    with front.edit() as planet:
        planet.structures[at] = structure
    front.attack("Red", "C2").do("Blue", UseStructure, structure=structure, dice=dice)
    assert effect.format(number) in front.said
    with refused("one structure"):
        front.do("Blue", UseStructure, structure=structure)
    assert bool(front.result("Red").state.structures) == (at == "D2")


def test_a_distant_unfinished_or_enemy_structure_is_no_help_and_is_razed_unfinished():
    front = Front(Red="B2", Blue="C2")
    with front.edit() as planet:
        planet.structures = {"B2": "Bastion", "F8": "Bastion"}
    front.do("Blue", Build, hex="C2", structure="Manufactorum", units="Guns")
    front.attack("Red", "C2")
    for structure in ("Bastion", "Manufactorum"):
        with refused("You may use: none"):
            front.do("Blue", UseStructure, structure=structure)
    assert "C2" not in front.result("Red").end_round().state.structures


@pytest.mark.parametrize(("how", "left", "ceasefires"), [("Wiped out", 4, 2), ("Ceasefire (2 left)", 5, 1)])
def test_a_defender_of_six_hexes_is_wiped_out_or_calls_a_ceasefire(how, left, ceasefires):
    front = Front(Red="B2", Blue="C2 D2 F7 F6 F5").attack("Red", "C2").result("Red")
    front.press("Blue", how)
    assert (len(front.state.held_by("Blue")), front.army("Blue").ceasefires) == (left, ceasefires)
    assert len(front.state.held_by("Red")) == 8 - left


def test_there_is_no_third_ceasefire():
    front = duel("Blue", ceasefires=0)
    assert front.owed_by("Red")[:3] == ["Ordinary defeat", "Wiped out", "Choose a warlord"]


def test_an_army_that_was_wiped_out_is_not_offered_no_losses():
    front = duel("Blue")
    front.press("Red", "Wiped out")
    assert "Record losses" in front.owed_by("Red") and "No losses" not in front.owed_by("Red")


def test_the_battle_card_has_each_units_record_and_leaves_the_next_slot_to_another_card():
    front = Front(Red="B2", Blue="C2")
    front.give("Red", advances={"Line": {"Fleet": ""}}, wounds={"Priest": {"WS": Wound(lost=1, printed=4)}})
    battle, defence, slot = front.attack("Red", "C2").last.notices
    assert "🩸 Priest: -1 WS (now 3)\n⭐ Line: Fleet\nCaptain, Scouts, Veterans" in words(battle.card)
    assert len(labels(battle)) == 5 and labels(defence) == ["1500 points, standard", "Set other terms"]
    assert slot.asks[0].buttons[0].label == "Attack"


def test_a_wiped_out_player_chooses_a_hex_next_to_the_battle():
    front = Front(Red="B2 B1 C1", Blue="C2").attack("Red", "C2").result("Blue")
    front.press("Red", "Wiped out")
    offered = [label for label in front.owed_by("Red") if "Give" in label]
    assert offered == ["Give up B1: jungle", "Give up B2: plain", "Give up C1: plain"]
    front.press("Red", "Give up C1: plain")
    assert front.state.owners["C1"] == "Blue"


@pytest.mark.parametrize(("winner", "holder"), [("Red", "Blue"), ("Green", "Green")])
@pytest.mark.parametrize("wipe_out_first", [True, False])
def test_a_wipe_out_costs_its_hex_whichever_battle_is_reported_first(wipe_out_first, winner, holder):
    front = Front("Red Blue Green", Red="B2", Blue="C2", Green="B3").attack("Red", "C2")
    front.do("Blue", Pass)
    front.attack("Green", "B2")
    if not wipe_out_first:
        front.result(winner, battle="Green v Red")
    front.result("Blue", battle="Red v Blue")
    while "Wiped out" not in front.owed_by("Red") or "C2" not in debriefs.in_hand(front.state, "Red").hex:
        easy = ("Ordinary defeat", "No losses", "No advance")
        front.press("Red", next(label for label in front.owed_by("Red") if label in easy))
    front.press("Red", "Wiped out")
    if wipe_out_first:
        assert front.state.owners["B2"] == "Red" and "goes after that battle" in front.said
        front.result(winner)
    assert front.state.owners["B2"] == holder and front.state.held_by("Red") == ["A1"]


@pytest.mark.parametrize("fates", [{}, {"fled": "Line"}, {"destroyed": "Tank", "withdrew": "Line"}])
def test_a_wipe_out_loses_every_unit_that_was_fielded(fates):
    front = duel("Blue")
    front.press("Red", "Wiped out")
    with refused("loses every unit that it fielded"):
        front.do("Red", Losses.record, **fates)
    assert "Red named no losses for the wipe-out" in front.end_round().said


def test_the_defender_sets_the_size_up_to_their_own_pool():
    front = Front(Red="B2", Blue="C2")
    front.do("Red", Build, hex="A1", structure="Bastion", units="Guard, Guns, Tank, Veterans, Priest")
    front.do("Blue", Build, hex="F8", structure="Bastion", units="Guard, Veterans")
    front.attack("Red", "C2")
    assert "1500 points, standard" in front.owed_by("Blue")
    with refused("from 500 to 2205 points"):
        front.do("Blue", SetTerms, points=2206)
    front.do("Blue", SetTerms, points=3500 - 1000 - 295)
    assert [fight.points for fight in front.state.fights.values()] == [2205]


def test_a_card_against_the_locals_has_only_its_own_battles_button():
    front = Front(Blue="C2").attack("Red", "A2", dice="2").attack("Blue", "C3", dice="2")
    battle, call, *_ = front.last.notices
    assert len(labels(battle)) == 5 and labels(call) == ["Play the locals at C3"]


@pytest.mark.parametrize(("more", "held"), [("D8", ["D8"]), ("", ["A1"])])
def test_a_hex_lost_to_the_locals_turns_neutral_but_never_the_last(more, held):
    front = Front(Red=more).attack("Red", "A2", dice="2").result("locals")
    front.press("Red", "Wiped out")
    assert front.state.held_by("Red") == held and front.state.held_by("Blue") == ["F8"]


def test_the_round_ends_by_itself_when_all_is_played():
    front = duel()
    front.do("Blue", Pass)
    for seat, label in (
        ("Red", "No losses"),
        ("Red", "No advance"),
        ("Blue", "Ordinary defeat"),
        ("Blue", "No losses"),
    ):
        front.press(seat, label)
    assert front.state.round.number == 1
    front.press("Blue", "No advance")
    assert front.state.round.number == 2


def test_a_pairing_is_an_attack_in_the_armys_slot_or_the_locals_of_a_rivals_battle():
    def button(seat, rival):
        match = front.rules.match(front.state, seat, rival)
        return match and (match.answer.label, match.answer.values, match.answer.ask)

    front = Front("Red Blue Green", Red="B2", Blue="C2 B3")
    assert button("Red", "Blue") is None
    front.ready()
    assert button("Red", "Blue") == ("Attack", {"name": "B3"}, ("name",))
    assert button("Red", "Green") is button("Blue", "Red") is None
    front.attack("Red", "A2", dice="2")
    assert button("Green", "Red") == ("Play the locals at A2", {"hex": "A2"}, ())
    assert all(sum(len(ask.buttons) for ask in notice.asks) <= 5 for notice in front.last.notices)
