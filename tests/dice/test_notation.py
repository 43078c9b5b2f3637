"""Each kind of roll, on dice whose faces are set, and each kind of refusal."""

import random
from array import array
from collections import Counter
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.core.model import Refused
from rules.core.words.text import BOLD
from rules.dice import notation, rolling, working

HIT, CRIT, EVADE, EYE, RED_EYE, BLANK = 1, 4, 1, 4, 5, 8  # places on the X-Wing dice


def rolled(typed, *places):
    """The results and their words, when the dice fall on these places, counted from 1. All must be used."""
    left = list(places)

    def source(size):
        return array("H", [left.pop(0) - 1 for _ in range(size // 2)]).tobytes()

    results = [rolling.roll(each, source) for each in notation.parse(typed)]
    assert not left
    return [each.value for each in results], "\n".join(line for each in results for line in working.lines(each))


@pytest.mark.parametrize(
    ("typed", "places", "value", "words"),
    [
        ("d6", [4], 4, "D6 → 4\nRolled: 4"),
        ("2D6+3", [2, 5], 10, "2D6 + 3 → 10\n2D6: 2, 5 → 7"),
        ("D3+1", [3], 4, "D3: 3"),
        ("1 d10", [10], 10, "D10 → 10"),
        ("d%", [100], 100, "D100"),
        ("(1d3)d6", [2, 6, 5], 11, "D3: 2\n(D3)D6: 6, 5"),
        ("(d3-1)d6", [1], 0, "no dice"),
        ("1+d6*2-3", [4], 6, "1 + D6 × 2 − 3"),
        ("(1+d6)*2", [4], 10, "(1 + D6) × 2"),
        ("10-d6-2", [3], 5, ""),
        ("24/d6/2", [3], 4, ""),
        ("d6/2", [5], 2, "rounds down"),
        ("-d6/2", [5], -3, ""),
        ("2d6 − 1", [1, 2], 2, ""),
        ("2d6 – 1", [1, 2], 2, ""),
        ("\u00a02D6\u00a0+\t1 ", [1, 2], 4, ""),
        ("D66", [7], 21, "tens and units"),
        ("1d66", [36], 66, ""),
        ("D6x10", [3], 30, "D6 × 10 → 30\nD6: 3"),
        ("3d6x5", [4, 2, 4], 50, "4, 2, 4 → 10 · double 4"),
        ("3D6X5", [6, 6, 6], 90, "triple 6"),
        ("2d6 × 10", [1, 2], 30, ""),
        ("2d6 ✖️ 10", [1, 2], 30, ""),
        ("d6xd6", [2, 3], 6, ""),
        ("4d6 4+", [3, 4, 6, 1], 2, "2 successes\nCount the dice of 4 or more.\nFor 4+: 3, 4, 6, 1 → 2 of 4"),
        ("4d6>=4", [3, 4, 6, 1], 2, "4 or more"),
        ("4d6 ≥ 4", [3, 4, 6, 1], 2, "4 or more"),
        ("4d6 t4", [3, 4, 6, 1], 2, "4 or more"),
        ("4d6>4", [3, 4, 6, 1], 1, "1 success\nCount the dice of 5 or more."),
        ("4d6<4", [3, 4, 6, 1], 2, "3 or less"),
        ("4d6=4", [3, 4, 6, 4], 2, "exactly 4"),
        ("4d6 3+ 4+", [3, 2, 6, 5, 4, 3, 1], 1, "For 3+: 3, 2, 6, 5 → 3 of 4\nFor 4+: 4, 3, 1 → 1 of 3"),
        ("2d6 3+ 4+", [1, 2], 0, "For 4+: no dice"),
        ("3d6r1 3+", [1, 1, 2, 1, 5], 1, "Rolled: 1, 1, 2\nRerolled into: 1, 5"),
        ("2d6r1 3+ 4+", [3, 3, 1, 4], 1, "plain throw"),
        ("2d6r1r2", [2, 1, 6, 2], 8, "Reroll 1s and 2s, once."),
        ("4d6kh3", [2, 6, 1, 5], 13, "Rolled: 2, 6, 1, 5\nDropped: 1\nKept: 6, 5, 2"),
        ("4d6k3", [2, 6, 1, 5], 13, "Keep the highest 3."),
        ("2d20kl1", [17, 4], 4, "Keep the lowest 1."),
        ("4d6d1", [2, 6, 1, 5], 13, "Drop the lowest 1."),
        ("4d6dh1", [2, 6, 1, 5], 8, "Drop the highest 1."),
        ("3d6!", [6, 2, 6, 6, 1, 3], 24, "Rolled: 6, 2, 6\nExtra dice: 6, 1, 3"),
        ("d6!", [6] * 11, 66, "up to 10 deep"),
        ("2d6! 5+", [6, 1, 5], 2, "2 of 3"),
        ("3 red", [HIT, CRIT, RED_EYE], 2, "3 attack → 1 hit and 1 critical\nAttack: hit, crit, focus"),
        ("2 green", [EVADE, EYE], 1, "2 defence → 1 evade"),
        ("2 Red Dice with a target lock", [RED_EYE, BLANK, HIT, BLANK], 1, "Lock rerolled into: hit, blank"),
        (
            "3 attack with focus and lock vs 2 defence with evade",
            [RED_EYE, BLANK, HIT, CRIT, EVADE, EYE],
            1,
            "→ 1 damage: 1 critical",
        ),
        ("1 red vs 1 defense with focus, evade", [CRIT, EYE], 0, "0 damage"),
        ("2 red vs 0 green", [HIT, HIT], 2, "2 damage: 2 hits"),
        ("2d6+1>=7", [3, 3], 1, "7, success"),
        ("2d6+1>=7", [3, 2], 0, "6, failure"),
        ("1+2d6 7+", [3, 3], 1, "The total must be 7 or more."),
        ("(2d6)>7", [3, 4], 0, "8 or more"),
        ("(3d6 4+)+2", [4, 5, 1], 4, ""),
        ("2d6 charge", [3, 4], 7, "2D6 → 7 · charge"),
        ("2d6 # needs 7+", [3, 4], 7, "· needs 7+"),
        ("2d6 4+ Élan", [3, 4], 1, "· Élan"),
        ("2d6 xenos", [3, 4], 7, "· xenos"),
        ("2d6 X-wing", [3, 4], 7, "· X-wing"),
        ("2d6 drop pod 2", [3, 4], 7, "· drop pod 2"),
        ("2d6+1 attack", [3, 4], 8, "· attack"),
        ("d6 BB8", [3], 3, "· BB8"),
    ],
)
def test_a_roll_is_read_as_a_rulebook_means_it(typed, places, value, words):
    values, said = rolled(typed, *places)
    assert values == [value]
    assert words in said.replace(BOLD, "")


@pytest.mark.parametrize("typed", ["d6; d3", "d6 # first;d3;", "d6\r\nd3\n"])
def test_several_rolls(typed):
    assert rolled(typed, 6, 2)[0] == [6, 2]


def test_successes_are_bold_and_long_rolls_show_counts_per_face():
    assert f"3, {BOLD}4{BOLD}" in rolled("2d6 4+", 3, 4)[1]
    assert "1s:\xa030 · 6s:\xa010" in rolled("40d6", *[6] * 10, *[1] * 30)[1]


@pytest.mark.parametrize(
    ("typed", "place", "hint"),
    [
        ("10d6 4+2", "10d6 →4+2", "ends the word"),
        ("10d6 4+ 2", "4+ →2", "needs a sign"),
        ("10d6 4", "10d6 →4", "to be a target"),
        ("10d6 4+ +2", "4+ →+2", "brackets"),
        ("10d6>=4+2", ">=4→+2", "brackets"),
        ("4d6 kh", "4d6 →kh", "4d6kh3"),
        ("4d6 drop 1", "→drop", "4d6d1"),
        ("2d6 charge 7+", "charge →7+", "#"),
        ("2d6 then d3", "then →d3", "#"),
        ("2d6charge", "2d6→charge", "#"),
        ("2d6²", "2d6→²", "not dice notation"),
        ("2d6 ^2", "2d6 →^2", "not dice notation"),
        ("1d6 1d20", "1d6 →1d20", "+ between dice"),
        ("4d6 d1", "4d6 →d1", "+ between dice"),
        ("1d6d20", "1d6→d20", "can't drop 20 of 1"),
        ("2d10<", "2d10→<", "then a number"),
        ("3d6!=5", "3d6→!=5", "explode"),
        ("2d6+", "2d6+→", "must come next"),
        ("2d", "2d→", "sides"),
        ("d6*1.5", "1→.5", "whole numbers"),
        ("(2d6", "(2d6→", "closing bracket"),
        ("2d6)", "2d6→)", "never opened"),
        ("2d6>=7", "2d6→>=7", "(2D6)>=7"),
        ("2d6 7+", "2d6 →7+", "(2D6)>=7"),
        ("2d6<=7", "2d6→<=7", "(2D6)<=7"),
        ("2d6<7", "2d6→<7", "(2D6)<=6"),
        ("2d6+1 7+ 4+", "7+ →4+", "one target"),
        ("d6/0", "d6/→0", "divide by 0"),
        ("d6/(d2-1)", "d6/→(", "divide by 0"),
        ("(d3-2)d6", "→(d3", "less than 0"),
        ("0d6", "→0d6", "at least one"),
        ("d0", "→d0", "1 to 1,000 sides"),
        ("4d6kh5", "4d6→kh5", "keep 5 of 4"),
        ("4d6!kh3", "!→kh3", "only one"),
        ("4d6r7", "4d6→r7", "from 1 to 6"),
        ("3 red focus", "red →focus", "with focus"),
        ("3 red with focus and lok", "→and lok", "with focus"),
        ("3 red Luke with focus", "→Luke", "with focus"),
        ("3 red with evade", "with →evade", "focus and lock"),
        ("3 red vs 2 red", "vs →2 red", "defence dice"),
        ("20", "→20", "no dice"),
        ("hello", "→hello", "2D6+3"),
        (" ; ", "", "nothing to roll"),
    ],
)
def test_what_cannot_be_read_whole_is_refused_at_its_place(typed, place, hint):
    with pytest.raises(Refused) as refusal:
        notation.parse(typed)
    assert place in str(refusal.value) and hint in str(refusal.value)


@pytest.mark.parametrize(
    ("most", "beyond", "limit"),
    [
        ("1000d6", "1001d6", "1,000 dice"),
        ("500d6; 250d6+250d6", "500d6; 250d6+251d6", "1,000 dice"),
        ("(d999)d6", "(d1000)d6", "1,000 dice"),
        ("500 red vs 500 green", "500 red vs 501 green", "1,000 dice"),
        ("d1000", "d1001", "1,000 sides"),
        ("d6" + "+1" * 249, "d10" + "+1" * 249, "500 characters"),
        ("(" * 20 + "d6" + ")" * 20, "(" * 21 + "d6" + ")" * 21, "20 levels"),
    ],
)
def test_each_limit_can_be_reached_and_is_stated_beyond_it(most, beyond, limit):
    assert rolling.roll(notation.parse(most)[0], random.Random(1).randbytes).value >= 0
    with pytest.raises(Refused, match=limit):
        notation.parse(beyond)


@pytest.mark.parametrize("sides", [3, 6, 36, 1000])
def test_no_face_is_favoured(sides):
    # Every draw once, the unfair ones first.
    draws = iter(range(65535, -1, -1))
    each = 65536 // sides
    faces = rolling.throw(range(sides), each * sides, lambda size: array("H", islice(draws, size // 2)).tobytes())
    assert Counter(faces) == dict.fromkeys(range(sides), each)


PIECES = [*"0126dDx+-*/()!<>=#;% ", " ", "d6", "2d6", "d66", "999", "kh", "r1", " 4+", " t", " red", " vs 2 green"]
PIECES += [" with focus", " and lock", "−", "İ", "٣", "\n", "\x02", "é"]
PIECES += [" hit on 3", " to wound", " reroll ", "failed", "1s", " explode", " e6", ",", " drop lowest", "-1"]


@settings(max_examples=600)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map(lambda pieces: "2d6" + "".join(pieces)))
def test_any_text_is_rolled_or_refused_and_no_digit_is_dropped(typed):
    try:
        rolls = notation.parse(typed)
    except Refused:
        return
    for each in rolls:
        assert working.lines(rolling.roll(each, random.Random(0).randbytes))
    digits = lambda text: [c for c in text if c.isdigit()]  # noqa: E731
    assert digits("".join(each.typed + each.label for each in rolls)) == digits(typed)
    assert notation.parse(notation.tidy(typed)) == rolls
