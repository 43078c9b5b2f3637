"""Construction, initiative, declarations, deadlines and the two endings."""

import pytest

from rules.core.battles.results import Cancel, Result
from rules.core.lifecycle import Start
from rules.core.seats.seating import Leave
from rules.core.settings import Set
from rules.games.planetary_empires import RULESET
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.battles.defence import HandOver
from rules.games.planetary_empires.rounds import targets
from rules.games.planetary_empires.rounds.construction import Build, Construction, Unbuild
from rules.games.planetary_empires.rounds.declarations import AttackHex, Pass, QueueTargets
from rules.games.planetary_empires.rounds.withdrawals import WithdrawAttack
from tests.games.planetary_empires.front import Front, board, duel, refused
from tests.harness.table import GM, Table


def test_one_army_is_no_campaign():
    with refused("two armies"):
        Table(RULESET, "Red")


def test_fewest_hexes_declare_first_and_a_player_is_attacked_once():
    # The worked example: A 5, B 3, C 3 and D 7 hexes are Red, Blue, Green and Gold.
    front = Front("Red Blue Green Gold", Red="A2 A3 A4 B4", Blue="E8 D5", Green="E1 D3", Gold="B8 C8 C7 C6 C5 C4")
    front.end_round(dice="2 5")
    assert front.state.round.initiative == ["Green", "Blue", "Red", "Gold"]
    with refused("initiative order", "after Green"):
        front.attack("Blue", "C5")
    front.attack("Green", "C4")
    for seat in ("Blue", "Red"):
        with refused("Green attacked Gold", "You may attack:"):
            front.attack(seat, "C5")
        front.do(seat, Pass)
    front.attack("Gold", "D3")
    assert [(f.attacker, f.defender) for f in front.state.fights.values()] == [("Green", "Gold"), ("Gold", "Green")]


def test_a_tied_roll_off_is_rolled_again_among_the_tied():
    front = Front("Red Blue Green", start=False)
    front.do(GM, Start, dice="4 2 4  1 6")
    assert front.state.round.initiative == ["Green", "Red", "Blue"]


def test_targets_are_judged_on_the_map_as_the_round_began():
    front = Front("Red Blue Green", Red="B2", Blue="C2", Green="D2").attack("Red", "C2").result("Red")
    assert targets.legal(front.state, "Blue") == ["B1", "B2", "C1", "C3", "D1", "D2", "E8", "F7"]
    for name, rule in (("F8", "already yours"), ("A5", "not next to"), ("Z9", "no hex called"), ("C2", "not next to")):
        with refused(rule, "You may attack: B1, B2"):
            front.attack("Blue", name)
    front.do("Blue", Pass)
    with refused("declared on once a round"):
        front.attack("Green", "C2")
    with refused("one attack a round"):
        front.attack("Red", "B3")


def test_builders_fight_only_for_their_hex_and_finish_with_the_round():
    front = Front()
    with refused("300 points", "that is 295"):
        front.do("Red", Build, hex="A1", structure="Bastion", units="Veterans")
    front.do("Red", Build, hex="A1", structure="Bastion")
    front.press("Red", "Choose the builders", units="Line, Scouts")
    assert (forces.strength(front.state, "Red"), forces.strength(front.state, "Red", "A1")) == (3190, 3500)
    assert not front.state.structures
    assert front.end_round().state.structures == {"A1": "Bastion"} and not front.out("Red")


def test_where_and_when_a_structure_may_be_built():
    front = Front(Red="B2 A2", Blue="C2")
    front.do("Blue", Build, hex="C2", structure="Bastion", units="Guns")
    with refused("Bastion at C2", "may build a Bastion: A1 and A2"):
        front.do("Red", Build, hex="B2", structure="Bastion", units="Guns")
    with refused("not yours"):
        front.do("Red", Build, hex="C3", structure="Bastion", units="Guns")
    front.do("Red", Build, hex="B2", structure="Manufactorum", units="Guns")
    with refused("one structure (house rule)"):
        front.do("Red", Build, hex="B2", structure="Power Station", units="Guard")
    with refused("Guns is not available: building at B2"):
        front.do("Red", Build, hex="A1", structure="Bastion", units="Guns")
    front.do("Red", Build, hex="A1", structure="Bastion", units="Guard")
    front.do("Red", Unbuild, hex="b2")
    assert front.out("Red") == {"Guard"}
    with refused("has closed"):
        front.ready().do("Red", Build, hex="B2", structure="Manufactorum", units="Guns")


def test_construction_and_slots_lapse_after_a_day_each():
    front = Front()
    front.do("Red", Construction.ready)
    front.skip(hours=23)
    with refused("Still to press Ready: Blue"):
        front.do("Red", AttackHex, name="B1")
    front.skip(hours=1)
    assert "Attack" in front.owed_by("Red")
    front.skip(hours=24)
    assert "Red passed" in front.said and "Attack" in front.owed_by("Blue")
    front.skip(hours=24)
    assert "Round 1 is over" in front.said and front.last.notices[-1].card.picture and front.state.round.number == 2


def test_ready_and_a_structure_can_be_taken_back_by_button():
    front = Front()
    front.press("Red", "Build", hex="A1", structure="bastion", units="Guns")
    front.press("Red", "Ready")
    front.press("Red", "Not ready")
    front.press("Blue", "Ready")
    front.press("Red", "Stop building at A1")
    assert front.state.round.stage == "construction" and not front.out("Red")


def test_a_queue_is_secret_and_declares_its_first_legal_target():
    front = Front(Red="B2", Blue="D2")
    front.do("Blue", QueueTargets, first="C2", second="E2")
    assert not any(notice.audience.everyone for notice in front.last.notices)
    assert front.view("Red").armies["Blue"].queue is None and front.view("Blue").armies["Blue"].queue
    front.attack("Red", "C2")
    assert (front.state.owners["C2"], front.state.owners["E2"]) == ("Red", "Blue")


def test_table_dice_are_not_asked_for_on_behalf_of_a_queued_attack():
    front = Front(Blue="D2")
    front.do("Blue", QueueTargets, first="C3", points=700)
    front.attack("Red", "A2", dice="6")
    assert [roll.occurrence for roll in front.last.entry.rolls if "zone" in roll.purpose] == [None, 0]


def test_with_under_500_points_a_player_passes_at_once_and_defends_at_500():
    front = Front(Red="B2", Blue="C2")
    front.do("Red", Build, hex="A1", structure="Bastion", units="Guns, Guard, Tank, Veterans, Scouts")
    assert "only 480 are available" in front.ready().said
    assert front.attack("Blue", "B2").owed_by("Red")[3] == "500 points, standard"


def test_a_withdrawn_attack_is_spent_and_opens_the_defender_to_those_who_passed():
    front = Front("Red Blue Green", Red="B2", Blue="C2", Green="D2").attack("Red", "C2")
    front.do("Green", Pass)
    front.do("Blue", Pass)
    front.do("Red", WithdrawAttack)
    assert front.state.round.to_declare == ["Green"] and targets.legal(front.state, "Green") == ["C2"]
    with refused("one attack a round"):
        front.attack("Red", "C2")
    assert front.attack("Green", "C2").state.battles


def test_a_voided_attack_can_be_declared_again():
    front = Front(Red="B2", Blue="C2").attack("Red", "C2")
    front.do("Blue", Pass)
    front.do(GM, Cancel)
    assert front.attack("Red", "B3").state.owners["B3"] == "Red"


def test_an_overdue_battle_is_reminded_of_and_goes_to_the_gm():
    front = Front(Red="B2", Blue="C2").attack("Red", "C2")
    front.skip(days=15)
    reminders = [notice for notice in front.notices if notice.reminder]
    assert [n.card.title for n in reminders] == ["Reminder: Round 1"] * 2 + ["Time is up: Round 1"]
    assert front.state.battles and front.owed_by(GM) == ["Extend by a week", "Call it off"]
    front.press(GM, "Extend by a week")
    assert not front.owed_by(GM)
    front.skip(days=7)
    front.press(GM, "Call it off")
    assert (front.state.round.number, front.state.owners["C2"], front.state.battles) == (2, "Blue", {})


def test_a_reported_result_is_not_voided_with_the_round_and_a_late_one_has_a_day_for_its_paperwork():
    front = Front(Red="B2", Blue="C2").attack("Red", "C2")
    front.skip(days=13)
    front.do("Red", Result, winner="Red")
    with refused("A result is waiting"):
        front.end_round()
    front.skip(hours=48 + 23)
    assert front.state.owners["C2"] == "Red" and "Record losses" in front.owed_by("Red")
    front.skip(hours=1)
    assert front.state.round.number == 2


@pytest.mark.parametrize(("columns", "rows", "needed"), [("ABCDEF", 8, 29), ("ABCDE", 10, 30)])
def test_sixty_per_cent_rounded_up_wins_at_once(columns, rows, needed):
    front = Front(file=board({}, columns, rows))
    free = [name for name in front.state.land if name not in front.state.owners]
    with front.edit() as planet:
        planet.owners |= dict.fromkeys(free[: needed - 3], "Red")
    front.attack("Red", free[needed - 3]).end_round()
    assert (len(front.state.held_by("Red")), front.state.phase) == (needed - 1, "live")
    front.first("Red").attack("Red", free[needed - 2])
    assert front.state.phase == "ended" and "Victory for Red" in front.said


@pytest.mark.parametrize(
    ("land", "wins", "outcome"), [("E8", 0, "Blue won."), ("", 1, "Red won."), ("", 0, "Red and Blue won.")]
)
def test_at_the_round_limit_most_hexes_win_and_then_most_battles(land, wins, outcome):
    front = Front(Blue=land)
    front.give("Red", wins=wins + bool(land))
    front.do(GM, Set, setting="rounds", value="2")
    assert front.end_round().state.phase == "live"
    assert front.end_round().state.outcome.startswith(outcome)


def conquered():
    """Red takes Blue's only hex, C2."""
    front = Front("Red Blue Green", Red="B2", Blue="C2", Green="D2 D1")
    with front.edit() as planet:
        del planet.owners["F8"]
    return front.attack("Red", "C2").result("Red")


def test_elimination_waits_for_the_end_of_the_round_and_a_ceasefire_does_not_prevent_it():
    assert conquered().attack("Blue", "C1").end_round().army("Blue").master is None
    front = conquered()
    front.press("Blue", "Ceasefire (2 left)")
    assert front.end_round().army("Blue").master == "Red" and "Blue" not in front.state.round.initiative
    with refused("a subordinate declares nothing"):
        front.attack("Blue", "C1")


def test_a_subordinate_defends_with_their_own_pool_and_shares_the_win():
    front = conquered().end_round().first("Green").attack("Green", "C2")
    front.do("Red", HandOver, player="blue")
    front.do("Green", Result, winner="Green")
    front.press("Blue", "Confirm")
    front.press("Blue", "Wiped out")
    front.press("Blue", "Record losses", destroyed="Line")
    assert front.state.held_by("Red") == ["A1"] and (front.out("Blue"), front.out("Red")) == ({"Line"}, set())
    front = conquered().end_round()
    front.do(GM, Set, setting="rounds", value="2")
    assert "Victory for Red" in front.end_round().said and "subordinates: Blue" in front.said
    assert front.state.winners == ["Red", "Blue"]


def test_the_subordinate_across_the_table_protects_an_attribute_and_the_master_holds_the_captive():
    front = conquered().end_round().first("Green").attack("Green", "C2")
    front.do("Red", HandOver, player="Blue")
    front.result("Green").press("Green", "Record losses", destroyed="Captain, Priest")
    front.press("Green", "Roll for the fallen", dice="3 1")
    front.press("Green", "Protect W")
    assert "Protect T" in front.owed_by("Blue") and "Protect T" not in front.owed_by("Red")
    assert front.end_round().army("Green").betrayed_to == ["Red"]


def test_subordinates_pass_to_their_masters_conqueror():
    front = conquered().end_round()
    with front.edit() as planet:
        del planet.owners["A1"], planet.owners["B2"]
    front.first("Green").attack("Green", "C2").result("Green").end_round()
    assert front.state.subordinates("Green") == ["Red", "Blue"]


def test_a_player_who_leaves_frees_their_land_their_attacker_and_their_subordinates():
    front = conquered().end_round().first("Green").attack("Green", "C2")
    front.do("Red", HandOver, player="Blue")
    front.do("Red", Leave)
    assert not front.state.battles and "Red" not in front.state.owners.values() and "Attack" in front.owed_by("Green")
    assert len(front.end_round().state.held_by("Blue")) == 1 and "left the planet" in front.roster("Red")


def test_standings_have_hexes_and_gp():
    standings = RULESET.reports.standings(duel().end_round().state)
    assert (standings.columns, standings.rows) == (("name", "hexes", "gp"), [["Red", 3, 30], ["Blue", 2, 20]])
