"""What the GM can put right with /gm adjust."""

import pytest

from rules.core.seats.seating import Retire
from rules.core.undo.adjust import Adjust
from rules.games.planetary_empires import RULESET
from rules.games.planetary_empires.armies.lists import Import
from rules.games.planetary_empires.armies.muster import Add
from rules.games.planetary_empires.battles.loans import Borrow
from rules.games.planetary_empires.economy import HireUnit
from rules.games.planetary_empires.rounds.construction import Build
from tests.games.planetary_empires.front import POOL, Front, duel, refused
from tests.harness.table import GM, plain


def adjust(front, what, value, seat="Red"):
    front.do(GM, Adjust, seat=seat, what=what, value=value, reason="A slip")
    return front


@pytest.mark.parametrize(
    ("what", "value", "shown"),
    [
        ("gp", "+25", "25 GP"),
        ("wins", "3", "3 wins"),
        ("ceasefires", "-1", "1 ceasefire"),
        ("status of Tank", "destroyed", "destroyed, back for round 3"),
        ("status of Line", "withdrew", "misses round 2, back for round 3"),
        ("advances of Line", "stealth, shred", "⭐ Stealth\n⭐ Shred"),
        ("advances of Captain", "Revered Hero, Trusted Ally, Iron Diplomat (Eldar)", "220 points = 200 + 10%"),
        ("wounds of Captain", "ws -2, T", "🩸 -2 WS\n🩸 -1 T"),
        ("points of Line", "170", "Pool 3490"),
        ("role of Line", "elite, vehicle", "Line · 180 points · vehicle"),
        ("Full Rebellions", "c3, a2", "In Full Rebellion: C3 and A2"),
        ("secrets known to", "blue", "next defence against Blue"),
    ],
)
def test_an_adjustment_shows_on_the_roster(what, value, shown):
    assert shown in adjust(Front(), what, value).roster("Red")


@pytest.mark.parametrize(
    ("what", "value", "why"),
    [
        ("gp", "-1", "from 0"),
        ("points of Line", "+1", "1 over the limit"),
        ("advances of Line", "Skyfire", "another kind of unit"),
        ("advances of Line", "Fleet, Shred, Stealth", "a third advance"),
        ("advances of Captain", "Trusted Ally", "for an Iron Diplomat"),
        ("wounds of Captain", "luck -1", "WS -1, T -2"),
        ("master", "Blue", "First settle the battle for C2"),
        ("C2", "Red", "First settle the battle for C2"),
    ],
)
def test_an_adjustment_keeps_to_the_rules(what, value, why):
    front = Front(Red="B2", Blue="C2").attack("Red", "C2")
    with refused(why):
        adjust(front, what, value)


def test_a_unit_is_brought_back_or_kept_out_for_longer():
    front = duel()
    front.press("Red", "Record losses", destroyed="Line, Tank")
    adjust(adjust(front, "status of Line", "ready"), "status of Tank", "4")
    assert front.end_round().end_round().out("Red") == {"Tank"}


def test_a_hex_that_is_given_keeps_its_structure_can_be_attacked_from_and_can_win():
    front = adjust(adjust(Front(Red="D4"), "structure at D4", "Bastion"), "D4", "Blue")
    assert front.state.structures == {"D4": "Bastion"}
    assert front.first("Blue").attack("Blue", "D5").state.owners["D5"] == "Blue"
    with refused("Two of a kind"):
        adjust(front, "structure at D5", "Bastion", "Blue")
    assert not adjust(front, "D4", "unclaimed").state.structures
    nearly = Front(Red=" ".join(f"{column}{row}" for column in "ABCD" for row in range(1, 8)))
    assert adjust(nearly, "E1", "Red").state.outcome.startswith("Red won")


def test_an_army_is_made_a_subordinate_and_is_freed_by_a_hex():
    front = Front().ready()
    with refused("First give away A1"):
        adjust(front, "master", "Blue")
    adjust(adjust(front, "A1", "unclaimed"), "master", "Blue")
    assert front.army("Red").master == "Blue" and "Attack" in front.owed_by("Blue")
    assert adjust(front, "C3", "Red").army("Red").master is None


def test_a_lapsed_slot_is_given_back_and_initiative_is_reordered():
    front = adjust(Front("Red Blue Green").ready(), "initiative", "Green, Red")
    front.skip(days=1)
    assert adjust(front, "attack", "to declare", "Green").state.round.to_declare == ["Red", "Blue", "Green"]


def test_a_cancelled_hire_is_refunded_and_a_cancelled_building_frees_its_builders():
    front = adjust(Front(), "gp", "50")
    front.do("Red", HireUnit, name="Militia", points=40)
    front.do("Red", Build, hex="A1", structure="Bastion", units="Tank")
    adjust(adjust(front, "hired Militia", "none"), "building at A1", "none")
    assert (front.army("Red").gp.balance, front.army("Red").hires, front.out("Red")) == (50, [], set())


def test_a_reopened_pool_takes_a_forgotten_unit_but_keeps_its_records():
    front = adjust(adjust(Front(), "points of Guns", "900"), "pool", "open")
    front.do("Red", Add, name="Rhino", points=35)
    adjust(front, "wounds of Priest", "W -1")
    with refused("flag must stay"):
        front.do("Red", Import, lines=POOL.replace("100, HQ", "100, Elites"))


def test_a_lender_who_is_retired_repays_what_was_paid():
    front = Front("Red Blue Green", Red="B2", Blue="C2")
    adjust(adjust(front, "advances of Captain", "Iron Diplomat, Trusted Ally"), "gp", "100")
    front.attack("Red", "C2").do("Red", Borrow, player="Green", unit="Line")
    front.press("Green", "Accept")
    adjust(front, "points of Line", "100", "Green").do(GM, Retire, name="Green")
    assert front.army("Red").gp.balance == 100


def test_honours():
    front = adjust(duel(), "advances of Line", "Fleet")
    assert list(map(plain, RULESET.reports.honours(front.state))) == [
        "Most hexes: Red, with 3.",
        "Most battles won: Red, with 1.",
        "Most advances: Line of Red, with 1.",
    ]
