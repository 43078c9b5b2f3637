"""Exact odds, against every way that the dice can fall and against the roller."""

import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, sqrt

import pytest

from rules.core.model import Refused
from rules.core.words.text import BOLD
from rules.dice import chances, effort, notation, rolling
from rules.dice.odds import odds
from rules.dice.tree import span
from rules.views.odds import Charts
from tests.dice.expressions import expression

D2, D3, D4, D6 = (range(1, sides + 1) for sides in (2, 3, 4, 6))
RED = ["hit"] * 3 + ["crit"] + ["eye"] * 2 + ["blank"] * 2
GREEN = ["evade"] * 3 + ["eye"] * 2 + ["blank"] * 3


def worked_out(typed):
    rolls = notation.parse(typed)
    effort.check(rolls)
    return odds(rolls[0])


def chances_of(typed):
    found = worked_out(typed)
    return {value: Fraction(ways, found.out_of) for value, ways in found.ways.items()}


def every_way(play):
    """The oracle: run `play(throw)` once for each sequence of faces that it can ask for."""
    found = Counter()
    paths = [((), Fraction(1))]

    class Branch(Exception):
        pass

    while paths:
        path, chance = paths.pop()
        faces = iter(path)

        def throw(die, faces=faces):
            for face in faces:
                return face
            raise Branch(die)

        try:
            found[play(throw)] += chance
        except Branch as branch:
            (die,) = branch.args
            paths += [((*path, face), chance * times / len(die)) for face, times in Counter(die).items()]
    return dict(found)


def several(throw, number, die):
    return [throw(die) for _ in range(number)]


def again(throw, die, *faces):
    return throw(die) if (face := throw(die)) in faces else face


def exploding(throw, die, first=None):
    faces = [first or throw(die)]
    while faces[-1] == die[-1] and len(faces) < 11:
        faces.append(throw(die))
    return faces


def shot(throw, red, green, *, focus=False, lock=False, green_focus=False, evade=False):
    """The hits and the criticals that are left."""
    misses = ["blank"] if focus else ["blank", "eye"]
    attack = [again(throw, RED, *misses) if lock else throw(RED) for _ in range(red)]
    defence = several(throw, green, GREEN)
    hits = attack.count("hit")
    if focus:
        hits += attack.count("eye")
    criticals = attack.count("crit")
    evades = defence.count("evade")
    if green_focus:
        evades += defence.count("eye")
    if evade:
        evades += 1
    for _ in range(evades):
        if hits:
            hits -= 1
        elif criticals:
            criticals -= 1
    return hits, criticals


ORACLES = {
    "2D6+3": lambda t: t(D6) + t(D6) + 3,
    "d%": lambda t: t(range(1, 101)),
    "2d66": lambda t: 10 * t(D6) + t(D6) + 10 * t(D6) + t(D6),
    "3d6x5": lambda t: sum(several(t, 3, D6)) * 5,
    "(d6-4)/d3*d4": lambda t: (t(D6) - 4) // t(D3) * t(D4),
    "(1d3)d6": lambda t: sum(several(t, t(D3), D6)),
    "(d4-1)d4kh2": lambda t: sum(sorted(several(t, t(D4) - 1, D4))[-2:]),
    "(d3)d4d1": lambda t: sum(sorted(several(t, t(D3), D4))[1:]),
    "4d6>4": lambda t: sum(face > 4 for face in several(t, 4, D6)),
    "3d6<3": lambda t: sum(face < 3 for face in several(t, 3, D6)),
    "3d6 1+": lambda t: 3,
    "2d6 3+ 4+ 2+": lambda t: sum(t(D6) >= 3 and t(D6) >= 4 and t(D6) >= 2 for _ in range(2)),
    "2d6r1 3+ 4+": lambda t: sum(again(t, D6, 1) >= 3 and t(D6) >= 4 for _ in range(2)),
    "3d4r1r3": lambda t: sum(again(t, D4, 1, 3) for _ in range(3)),
    "4d6kh3": lambda t: sum(sorted(several(t, 4, D6))[1:]),
    "4d4dh1": lambda t: sum(sorted(several(t, 4, D4))[:3]),
    "2d20kl1": lambda t: min(several(t, 2, range(1, 21))),
    "3d4r1kh2": lambda t: sum(sorted(again(t, D4, 1) for _ in range(3))[1:]),
    "3d4kl2 3+ 2+": lambda t: sum(face >= 3 and t(D4) >= 2 for face in sorted(several(t, 3, D4))[:2]),
    "2d6kh1=5": lambda t: int(max(several(t, 2, D6)) == 5),
    "2d3!": lambda t: sum(exploding(t, D3) + exploding(t, D3)),
    "d4r1!": lambda t: sum(exploding(t, D4, again(t, D4, 1))),
    "2d3! 2+": lambda t: sum(face >= 2 for face in exploding(t, D3) + exploding(t, D3)),
    "d2! 2+ 2+": lambda t: sum(face == 2 and t(D2) == 2 for face in exploding(t, D2)),
    "(2d6+1>=7)*d3": lambda t: (t(D6) + t(D6) + 1 >= 7) * t(D3),
    "(2d4 3+)d3": lambda t: sum(t(D3) for _ in range(2) if t(D4) >= 3),
    "2d3 e3": lambda t: sum(exploding(t, D3) + exploding(t, D3)),
    "3d6 hitting on 3+": lambda t: sum(t(D6) >= 3 for _ in range(3)),
    "2d6 4+ reroll failed": lambda t: sum(t(D6) >= 4 or t(D6) >= 4 for _ in range(2)),
    "2d4 3+ 4+ reroll failed wounds": lambda t: sum(t(D4) >= 3 and (t(D4) == 4 or t(D4) == 4) for _ in range(2)),
    "d6 3+ 4+ reroll 1s and 6s": lambda t: int(t(D6) >= 3 and again(t, D6, 1, 6) >= 4),
    "2d4+1 reroll ones": lambda t: again(t, D4, 1) + again(t, D4, 1) + 1,
    "3d6-1 4+": lambda t: sum(t(D6) - 1 >= 4 for _ in range(3)),
    "3d4+1 4+ 2+": lambda t: sum(t(D4) + 1 >= 4 and t(D4) >= 2 for _ in range(3)),
    "3d4-1 2+ reroll misses": lambda t: sum(t(D4) - 1 >= 2 or t(D4) - 1 >= 2 for _ in range(3)),
    "3 red": lambda t: sum(shot(t, 3, 0)),
    "2 red with lock": lambda t: sum(shot(t, 2, 0, lock=True)),
    "2 green": lambda t: several(t, 2, GREEN).count("evade"),
    "2 green with focus and evade": lambda t: 3 - several(t, 2, GREEN).count("blank"),
    "2 red vs 2 green with focus": lambda t: sum(shot(t, 2, 2, green_focus=True)),
}


@pytest.mark.parametrize("typed", ORACLES)
def test_odds_match_every_way_that_the_dice_can_fall(typed):
    expected = every_way(ORACLES[typed])
    assert chances_of(typed) == expected
    assert worked_out(typed).mean == sum(value * chance for value, chance in expected.items())


def test_damage_and_the_chance_of_a_critical():
    typed = "3 attack with focus and lock vs 2 defence with evade"
    expected = every_way(lambda t: shot(t, 3, 2, focus=True, lock=True, evade=True))
    damage = Counter()
    for left, chance in expected.items():
        damage[sum(left)] += chance
    assert chances_of(typed) == damage
    assert worked_out(typed).critical == sum(chance for (_, criticals), chance in expected.items() if criticals)


def test_a_check_gives_its_chance_and_the_odds_of_its_total():
    found = worked_out("2d6+1>=7")
    assert found.success == Fraction(sum(a + b + 1 >= 7 for a, b in product(D6, D6)), 36)
    assert found.mean == 8


def test_the_largest_pools_match_their_formulas():
    horde = chances_of("1000d6 3+ 4+")
    assert horde[333] == comb(1000, 333) * Fraction(1, 3) ** 333 * Fraction(2, 3) ** 667
    found = worked_out("1000d6")
    assert found.out_of == 6**1000 and found.mean == 3500
    assert found.ways[3500] == sum((-1) ** k * comb(1000, k) * comb(3499 - 6 * k, 999) for k in range(417))


def test_rolled_totals_fit_the_odds(request):
    rng = random.Random(3)
    throws = 400
    tried = 0
    while tried < 20 * (request.config.getoption("campaigns") or 4):
        try:
            found = worked_out(typed := expression(rng))
        except Refused:
            continue
        tried += 1
        results = [rolling.roll(found.roll, rng.randbytes) for _ in range(throws)]
        low, high = span(found.roll.node)
        assert all(low <= each.value <= high for each in results), typed
        seen = Counter(each.value if found.success is None else each.total for each in results)
        assert seen.keys() <= found.ways.keys(), typed
        # Fair dice stray this far from the cumulative odds less than once in 300,000 tries (the DKW inequality).
        gap = 0
        for value, ways in found.ways.items():
            gap += seen[value] / throws - ways / found.out_of
            assert abs(gap) < 2.6 / sqrt(throws), typed
        assert len(chances.card([found]).sections[0].lines) <= chances.ROWS


@pytest.mark.parametrize(
    ("typed", "limit"),
    [
        *((typed, "more than a second") for typed in ("1000d1000", "1000d6kh500", "d1000*d1000", "(d999)d6!")),
        ("d6;" * 6, "5 rolls"),
        ("d6*" + "9" * 400, "1,000,000,000,000"),
    ],
)
def test_too_big_a_question_is_refused_before_any_work(typed, limit):
    with pytest.raises(Refused, match=limit):
        effort.check(notation.parse(typed))


def test_the_rolls_that_the_refusal_offers_do_fit():
    with pytest.raises(Refused) as refusal:
        effort.check(notation.parse("1000d1000"))
    offered = str(refusal.value).partition("fit: ")[2].rstrip(".").replace(" and ", ", ").split(", ")
    assert len(offered) == 5
    assert all(effort.work(*notation.parse(typed)) <= effort.MOST_WORK for typed in offered)


def test_only_the_impossible_and_the_certain_are_0_and_100_per_cent():
    shown = [chances.percent(ways, 10**6) for ways in (0, 1, 166_667, 999_999, 10**6)]
    assert shown == ["0%", "<0.1%", "16.7%", ">99.9%", "100%"]


def test_the_card_and_the_chart_of_a_check():
    card = chances.card([worked_out("(2d6)>=7")])
    assert f"Success: {BOLD}58.3% (7/12){BOLD}" in card.lines
    assert f"{BOLD}7{BOLD}: 16.7% (1/6) · 58.3% (7/12)" in card.sections[0].lines
    (chart,) = Charts.model_validate_json(card.picture.data).charts
    assert [bar.label for bar in chart.bars if bar.marked] == ["7", "8", "9", "10", "11", "12"]
    assert [round(bar.chance * 36) for bar in chart.bars] == [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]
    assert chart.bars[int(chart.mean)].label == "7"


def test_a_long_chart_groups_results_and_leaves_off_only_its_tails():
    (chart,) = Charts.model_validate_json(chances.picture([worked_out("200d6")]).data).charts
    assert len(chart.bars) <= chances.BARS and 0.999 <= sum(bar.chance for bar in chart.bars) < 1


def test_icepool_is_not_loaded_until_odds_are_asked_for():
    code = "import sys, bot.client; print('rules.dice.notation' in sys.modules, 'icepool' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True", "False"]
