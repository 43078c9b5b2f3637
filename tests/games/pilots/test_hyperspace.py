"""The jump to hyperspace."""

import json
from fractions import Fraction
from itertools import product

import pytest

from bot.ui.forms import Form
from rules.core.rolls import Dice
from rules.games.pilots.hyperspace.drive import Drive
from rules.games.pilots.hyperspace.jumps import Jump, RerollJump
from tests.games.pilots.wing import Wing

# The chance of being away by the end of turn 2, without an astromech and with one.
BY_TURN_TWO = {
    (1, 2): ("989/8192", "225033/1048576"),
    (3, 4): ("43653/262144", "4424071/16777216"),
    (5, 6): ("225033/1048576", "2623807/8388608"),
    (7, 8): ("4424071/16777216", "387730505/1073741824"),
    (9,): ("2623807/8388608", "1752690055/4294967296"),
}


def outcomes(drive):
    """Every way that the next turn's dice can fall, played out, with its chance."""
    for faces in product(("crit", "blank"), repeat=drive.dice):
        chance = Fraction(7 ** faces.count("blank"), 8 ** len(faces))
        yield drive.attempt("", Dice(b"", {}, " ".join(faces)), ionised=False)[0], chance


@pytest.mark.parametrize("astromech", [False, True])
@pytest.mark.parametrize("skill", range(1, 10))
def test_the_odds_are_exact_both_as_played_and_as_shown(skill, astromech):
    start, first = Drive(skill, astromech), {}
    for drive, chance in outcomes(start):
        first[drive] = first.get(drive, 0) + chance
    away = sum(chance for drive, chance in first.items() if drive.away)
    assert away == start.chance == Fraction("11/256" if astromech else "1/64")
    for drive in (drive for drive in first if not drive.away):
        second = list(outcomes(drive))
        assert drive.chance == sum(chance for after, chance in second if after.away)
        assert all(after.away or (after.chance, after.dice) == (1, 0) for after, _ in second)
        away += first[drive] * drive.chance
    assert away == Fraction(next(odds for skills, odds in BY_TURN_TWO.items() if skill in skills)[astromech])


@pytest.fixture
def wing():
    wing = Wing(2).rig(skill=5, kills=1, ships={"T-65 X-Wing": ["R2 Astromech"], "A-Wing": []})
    wing.rig("Two", ships={"YT-1300": ["R2-D2 (Crew)"], "Y-Wing": ["R5 Astromech"]}).launch()
    return wing


def test_skill_five_with_an_astromech_carries_one_critical(wing):
    wing.do("One", Jump, dice="crit hit blank")
    assert "1 of 2 criticals carried\nTurn 2: 1 critical in 6 dice · 55.1%" in wing.said
    assert "6 × attack die" in wing.refusal("One", Jump, dice="hit hit hit")
    wing.do("One", Jump, dice="hit hit hit hit hit focus")
    assert "Turn 3: automatic" in wing.said
    wing.press("One", "Jump: turn 3")
    assert "away on turn 3" in wing.said and not wing.last.entry.rolls
    assert "jump already" in wing.refusal("One", Jump)


def test_an_ionised_turn_is_not_counted_and_each_pilot_keeps_their_own_criticals(wing):
    wing.do("Two", Jump, dice="crit hit")
    wing.do("One", Jump, ionised=True)
    wing.do("One", Jump, dice="hit hit hit")
    wing.press("Two", "Ionised (2 tokens)")
    wing.do("Two", Jump, dice="crit hit hit")
    assert "Two: away on turn 2" in wing.said
    wing.do("One", Jump, dice="crit hit hit hit hit hit")
    assert "One: no jump on turn 2" in wing.said


def test_in_a_mission_the_pilot_and_ship_decide_the_dice(wing):
    assert "which is 1" in wing.refusal("Two", Jump, skill=9)
    assert "no astromech" in wing.refusal("Two", Jump, astromech=True)
    assert len(wing.do("One", Jump, astromech=False).entry.rolls[0].faces) == 2


def test_the_leader_may_reroll_one_of_the_bots_rolls_which_replaces_it(wing):
    wing.do("One", Jump, dice="crit hit hit")
    assert "no longer" in wing.refusal("One", RerollJump, pilot="One", roll=wing.last.entry.label)
    roll = wing.do("Two", Jump).entry.label
    assert "for the Squadron Leader" in wing.refusal("Two", RerollJump, pilot="Two", roll=roll)
    (again,) = wing.press("One", "Re-roll as Leader").entry.rolls
    jump = wing.state.flight.sorties["Two"].jump
    assert (len(again.faces), jump.turn, jump.criticals) == (2, 1, again.faces.count("crit"))
    assert "no Squadron Leader's re-roll" in wing.refusal("One", RerollJump, pilot="Two", roll=roll)


async def test_the_form_for_table_dice_says_how_many_to_throw(wing):
    def hint(seat, label):
        offered = (each for prompt in wing.prompts if seat in prompt.seats for each in prompt.offered(wing.state))
        answer = next(each for each in offered if each.label == label)
        return json.dumps(Form(answer, wing.view(seat), seat).modal("id", {}).to_dict())

    assert "Throw 3 attack dice" in hint("One", "Jump (table dice)")
    assert "Throw 2 attack dice" in hint("Two", "Jump (table dice)")
    wing.do("One", Jump, dice="hit hit hit")
    assert "Throw 6 attack dice" in hint("One", "Jump: turn 2 (table dice)")
