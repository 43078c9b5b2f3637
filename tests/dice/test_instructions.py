"""Instructions as wargamers type them are obeyed or refused, and are never taken for a label."""

import pytest

from rules.core.model import Refused
from rules.core.words.text import BOLD
from rules.dice import notation
from tests.dice.test_notation import rolled


def cases(spellings, *expected):
    return [(typed, *expected) for typed in spellings.split("|")]


@pytest.mark.parametrize(
    ("typed", "faces", "value"),
    [
        *cases(
            "hit on 3|hitting on 3+|Hits on 3s|hitting on 3's|hit on a 3+|hitting on threes|to hit on 3|to hit 3+|"
            "3s to hit|on 3+|on 3s|needing 3s|need 3+|BS3+|ws 3+|wounding on 3+|saving on 3s|saves on 3+|"
            "hit on 3 or more|success on 3|3+ to hit|hit on 3 bolters",
            [2, 3, 6],
            2,
        ),
        *cases(
            "hit on 3 wound on 4|hitting on 3s, wounding on 4s|3+ to hit 4+ to wound|3+ then 4+|3+, 4+|3+,4+|"
            "3s to hit and 4s to wound",
            [2, 3, 6, 3, 4],
            1,
        ),
        *cases(
            "4+ reroll failed|4+ rerolling misses|4+, re-roll failures|4+ reroll fails|4+ reroll all failed hits|"
            "reroll failed 4+|4+ reroll hits|4+ to hit, re-rolling failed hit rolls|4+ rr misses|4+ reroll wounds|"
            "4+ reroll failed saves|hit on 4 and reroll misses|4+ reroll failed bolters",
            [1, 3, 4, 5, 2],
            2,
        ),
        *cases(
            "3+ reroll 1s|3+ rerolling ones|3+ r1|3+ rr1|rr1s 3+|3+ reroll 1's|reroll 1s hit on 3|3+ reroll 1s to hit|"
            "3+ re-roll hit rolls of 1|reroll 1s, 3+",
            [1, 2, 3, 4],
            2,
        ),
        ("3+ reroll 1s and 2s", [1, 2, 3, 4, 1], 2),
        *cases("3+ 4+ reroll misses|3+ reroll failed 4+|hit on 3 wound on 4 reroll hits", [1, 3, 3, 3, 4, 4, 1], 2),
        *cases("3+ 4+ reroll failed|reroll wounds 3+ 4+|3+ 4+ reroll 1s to wound", [1, 3, 3, 4, 1, 6], 2),
        *cases(
            "e6|explode|exploding|exploding 6s|explodes on 6|explode on a 6+|sixes explode|6s explode|exploding dice|"
            "with exploding sixes",
            [6, 1, 2, 6, 3],
            18,
        ),
        *cases("4+ e6|4+ explode|exploding, 4+|4+ explode 6+|hit on 4 exploding 6s", [6, 1, 2, 5], 2),
        ("+2 explode", [6, 1, 2, 3], 14),
        *cases("keep highest|pick the highest|drop lowest 2|discard the two lowest", [2, 6, 3], 6),
        *cases("drop lowest|keep highest 2|dropping the lowest die", [2, 6, 3], 9),
        *cases("-1 4+|− 1 4+|-1 hitting on 4s|+1-2 4+", [4, 5, 6], 2),
        ("+1 4+", [2, 3, 4], 2),
        ("+1 7+", [5, 6, 6], 2),
        ("-1 4+ 4+", [4, 5, 6, 4, 3], 1),
        ("-1 4+ reroll failed", [4, 5, 6, 5], 3),
    ],
)
def test_an_instruction_after_3d6_is_obeyed(typed, faces, value):
    assert rolled(f"3d6 {typed}", *faces)[0] == [value]


@pytest.mark.parametrize(
    ("typed", "faces", "words"),
    [
        (
            "3d6-1 4+",
            [4, 5, 6],
            "3D6 − 1 4+ → 2 successes\nEach die has −1, so count the dice that show 5 or more.\n"
            "For 5+: 4, 5, 6 → 2 of 3",
        ),
        ("2d6-1 4+", [2, 3], "4, success"),
        ("3d6-1>=4", [1, 2, 2], "4, success"),
        ("(3d6-1) 4+", [1, 2, 2], "4, success"),
        ("3d6+2 12+", [3, 3, 3], "11, failure"),
        ("2d6 4+ reroll failed", [1, 4, 5], "4 or more. Reroll failures, once.\nRolled: 1, 4\nRerolled into: 5"),
        (
            "d6 3+ 4+ reroll 1s",
            [3, 1, 4],
            "Reroll 1s in throw 2, once.\nFor 3+: 3 → 1 of 1\nRolled: 1\nRerolled into: 4\nFor 4+: 4 → 1 of 1",
        ),
        ("2d6e6+1", [6, 1, 2], "2D6! + 1 → 10"),
    ],
)
def test_the_reply_says_how_it_was_read(typed, faces, words):
    assert words in rolled(typed, *faces)[1].replace(BOLD, "")


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        *cases(
            "10d6 4+ bolters reroll 1s|10d6 4+ reroll|10d6 4+ with rerolls|10d6 4+ reroll all|10d6 4+ rr|"
            "10d6 4+ reroll successes|2d6 reroll one|2d6 reroll 2 dice|2d6 charge, rerolling|10d6 4+ (reroll ones)",
            "10d6 3+ reroll 1s",
        ),
        *cases("10d6 reroll failed|2d6+1>=7 reroll failed", "10d6 4+ reroll failures"),
        *cases("5d6 damage exploding 6s|5d6 damage e6|5d6 damage explode|d6 explodes", "3d6 explode"),
        *cases("5d6 e5|5d6 explode on 5+|5d6 4+ exploding 5+", "5D6e6"),
        ("10d6 4+ reroll hits on 1s", "10d6 3+ reroll 1s"),
        *cases(
            "10d6 bolters hit on 3|10d6 shots needing 4s|10d6 crits on 6s|10d6 hit on 3 or less|10d6 count sixes",
            "10d6 4+ shooting",
        ),
        *cases("2d6 charge pick highest|2d20 with advantage|3d6 keep best 2|2d6 highest", "4d6kh3"),
        *cases("10d6 4+ -1 to hit|10d6 4+ with -1|2d6 charge +1|10d6-1 4+ at minus 1", "10d6-1 4+"),
        *cases("10d6 hitting 3|10d6 hits 3s|10d6 4+ ignore 1s", "10d6 4+ shooting"),
        ("10d6-1 6+", "would need 7"),
        ("10d6-1 7+", "would need 8"),
        ("5d6+5d6 4+", "can't fail"),
        ("10d6 hit on 3 wound on 4 save on 5", "<5"),
        ("10d6 3+ to hit 4+ to wound 5+ save", "<5"),
        ("2d6 needs 5+", "(2D6)>=5"),
        ("2d6 hit on 8", "(2D6)>=8"),
        ("10d6 3+ reroll 7s", "from 1 to 6"),
        ("2d6x10 reroll 1s", "2d6r1"),
        ("3 red reroll blanks", "lock"),
    ],
)
def test_any_other_instruction_is_refused_with_the_spelling_that_works(typed, hint):
    with pytest.raises(Refused) as refusal:
        notation.parse(typed)
    assert hint in str(refusal.value)


@pytest.mark.parametrize(
    ("label", "dice"),
    [
        *cases(
            "reroll|command re-roll|reroll for the charge|exploding barrel|vehicle explodes|explosion|E-wing|"
            "hit and run|hit on the Rhino|wounds on Krag|attack on E6|save|adv|take the high ground|keep watch|"
            "with feeling|and again|Red Five|squad 2|T-65|Rogue One to hit|squad 2 to wound",
            "2d6",
        ),
        *cases("to hit|saves|hits on the tank|twin-linked lascannon|bolters AP -1", "10d6 4+"),
        ("to wound", "10d6 3+ 4+"),
    ],
)
def test_an_honest_label_changes_nothing(dice, label):
    (labelled,) = notation.parse(f"{dice} {label}")
    assert labelled.label == label
    assert labelled.node == notation.parse(dice)[0].node


def test_nothing_after_a_hash_is_obeyed():
    values, said = rolled("2d6 # reroll 1s, explode", 1, 6)
    assert values == [7] and "· reroll 1s, explode" in said


async def test_roll_and_odds_read_alike(club):
    typed = "10d6 hitting on 4+ reroll failed"
    assert "10D6 4+ reroll failures →" in (await club.do("rebel", f"/roll {typed}")).text
    assert "Mean: 7.5" in (await club.do("rebel", f"/odds {typed}")).text
    assert "Mean: 3.333 (10/3)" in (await club.do("rebel", "/odds 10d6-1 4+")).text
    for command in ("/roll", "/odds"):
        assert "→reroll 1s" in await club.refused("rebel", f"{command} 10d6 4+ bolters reroll 1s")
