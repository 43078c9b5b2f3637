from collections import Counter

import pytest

from rules.core.model import Refused
from rules.core.rolls import ATTACK, Dice


def test_an_unrelated_roll_cannot_change_a_fate():
    plain = Dice(b"secret", {})
    fished = Dice(b"secret", {})
    fished.roll("income", "Red", number=3)
    fished.roll("the injury", "Blue")
    assert plain.roll("the injury", "Red", 1000, 4) == fished.roll("the injury", "Red", 1000, 4)


def test_each_occurrence_and_each_campaign_has_its_own_dice():
    rolled = {}
    throws = [Dice(secret, rolled).roll("income", "Red", 1000, 4) for secret in (b"a", b"a")]
    throws.append(Dice(b"b", {}).roll("income", "Red", 1000, 4))
    assert len(set(map(tuple, throws))) == 3


def test_the_dice_are_fair():
    counts = Counter(Dice(b"secret", {}).roll("a test", "", 6, 12000))
    # 20.5 is the 99.9th percentile of chi-squared with five degrees of freedom.
    assert sum((counts[face] - 2000) ** 2 / 2000 for face in range(1, 7)) < 20.5


def test_table_dice_are_taken_in_order_and_use_up_no_keyed_roll():
    rolled = {}
    dice = Dice(b"secret", rolled, "3, 5  4 6 25 Critical blank")
    assert dice.roll("income", "Red", number=2) == [3, 5]
    assert [dice.d66("the injury", "Red"), dice.d66("the injury", "Red")] == [46, 25]
    assert dice.faces("the jump", "Red", ATTACK, 2) == ["crit", "blank"]
    assert not rolled and dice.thrown == "3 5 46 25 crit blank"


@pytest.mark.parametrize(
    ("table", "why"),
    [("3", "Too few.* 2 × D6 for income"), ("3 4 5", "Too many dice: 5.* 2 × D6 for income"), ("3 7", "1 to 6")],
)
def test_the_wrong_table_dice_name_the_rolls_wanted(table, why):
    dice = Dice(b"secret", {}, table)
    with pytest.raises(Refused, match=why):
        dice.roll("income", "Red", number=2)
        dice.finish()
