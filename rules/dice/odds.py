"""Exact odds, by icepool. Import this on first use, and check `effort` first: nothing here limits its own work."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb, prod
from typing import Any

import icepool  # type: ignore[import-untyped]

from rules.dice import xwing
from rules.dice.tree import DEPTH, OPERATORS, Arithmetic, Brackets, Check, Hand, Node, Number, Pool, Roll, Shot, Target

Die = Any  # icepool.Die, which ships no types


@dataclass(frozen=True)
class Odds:
    """The odds of a roll's result or, if the roll is a check, of the total that it checks."""

    roll: Roll
    ways: dict[int, int]  # each possible result, lowest first
    out_of: int
    critical: Fraction | None  # X-Wing: that a critical is left standing

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(value * ways for value, ways in self.ways.items()), self.out_of)

    @property
    def success(self) -> Fraction | None:
        node = self.roll.node
        if not isinstance(node, Check):
            return None
        return Fraction(sum(ways for value, ways in self.ways.items() if node.target.met(value)), self.out_of)


def odds(roll: Roll) -> Odds:
    node = roll.node.total if isinstance(roll.node, Check) else roll.node
    die = _die(node)
    critical = _critical(node, die) if isinstance(node, Shot) and node.attack else None
    return Odds(roll, {value: ways for value, ways in die.items() if ways}, die.denominator(), critical)


def _die(node: Node) -> Die:
    match node:
        case Number():
            return icepool.Die([node.value])
        case Brackets():
            return _die(node.inner)
        case Arithmetic():
            return _die(node.left).binary_operator(_die(node.right), OPERATORS[node.sign])
        case Check():
            return _die(node.total).map(lambda total: int(node.target.met(total)), star=False)
        case Shot():
            return _shot(node)
    one = _one_die(node)
    if isinstance(node.count, int):
        return _pool(node, one, node.count)
    return _die(node.count).map(lambda count: _pool(node, one, count), star=False)


def _rerolled(faces: Sequence[int] | Sequence[str], again: Sequence[object]) -> Die:
    die = icepool.Die(faces)
    return die.reroll(set(again), depth=1) if again else die


def _worth(pool: Pool, face: int) -> int:
    return int(pool.targets[0].met(face)) if pool.targets else face


def _one_die(pool: Pool) -> Die:
    """One die's share of the result, with all that it explodes into; or just its face, if dice are to be kept."""
    die = _rerolled(pool.faces, pool.rerolls)
    if pool.keep:
        return die
    extra_throws = [icepool.Die(pool.faces)] * DEPTH if pool.explodes else []
    lower_faces = [_worth(pool, face) for face in pool.faces[:-1]]
    # From the last extra die back to the first die, since each top face adds all that follows it.
    share = icepool.Die([0])
    for throw in [*extra_throws, die]:
        top_face = share + _worth(pool, pool.faces[-1])
        share = icepool.Die([*lower_faces, top_face], times=throw.quantities())
    return _chained(pool, share).simplify()


def _chance_to_pass(pool: Pool, target: Target) -> Fraction:
    sides = len(pool.faces)
    again = set(target.rerolls)
    passing = set(filter(target.met, pool.faces))
    return Fraction(len(passing - again), sides) + Fraction(len(again), sides) * Fraction(len(passing), sides)


def _chained(pool: Pool, successes: Die) -> Die:
    """What is left of the first throw's successes after the later targets."""
    if len(pool.targets) < 2:
        return successes
    chance = prod(_chance_to_pass(pool, target) for target in pool.targets[1:])
    survives = icepool.Die({0: chance.denominator - chance.numerator, 1: chance.numerator})
    return successes.map(lambda number: _sum_of(number, survives), star=False)


def _pool(pool: Pool, one: Die, count: int) -> Die:
    if not pool.keep:
        return _sum_of(count, one)
    kept = pool.keep.of(count)
    if not kept:
        return icepool.Die([0])
    faces = sorted(one.items(), reverse=pool.keep.highest)
    return _chained(pool, _sum_of_best(kept, count, [(_worth(pool, face), ways) for face, ways in faces]))


def _sum_of_best(kept: int, count: int, faces: Sequence[tuple[int, int]]) -> Die:
    """The sum of the best `kept` of `count` dice. `faces` has each face's worth and its ways, the best face first.

    icepool's pools can do this, but it remembers every pool for ever and has no public way to forget them.
    """
    finished: Counter[int] = Counter()
    # For each number of dice that show a better face than this one: the ways to reach each sum.
    sums = [Counter({0: 1})] + [Counter[int]() for _ in range(kept - 1)]
    worse_ways = sum(ways for _, ways in faces)
    for worth, ways in faces:
        worse_ways -= ways
        # Downwards, so that the sums which this face adds to are not visited again.
        for placed in reversed(range(kept)):
            left = count - placed
            wanted = kept - placed
            too_few = [comb(left, showing) * ways**showing for showing in range(wanted)]
            enough = (ways + worse_ways) ** left
            enough -= sum(each * worse_ways ** (left - showing) for showing, each in enumerate(too_few))
            for total, ways_so_far in sums[placed].items():
                finished[total + wanted * worth] += ways_so_far * enough
                for showing in range(1, wanted):
                    sums[placed + showing][total + showing * worth] += ways_so_far * too_few[showing]
    return icepool.Die(finished)


def _sum_of(count: int, die: Die) -> Die:
    """`count @ die`. icepool adds a die at a time, which takes seconds for hundreds and overflows the stack at 1,000.

    With the die as a polynomial P, the sum is A = P^count, so P·A' = count·P'·A gives each term of A from the earlier
    ones. Both sides are multiplied by (1 - x)², which cancels every run of equally likely faces.
    """
    if count == 1:
        return die
    ways = {value: quantity for value, quantity in die.items() if quantity}
    low = min(ways)
    reach = max(ways) - low
    terms = [ways.get(low + j, 0) for j in range(reach + 1)]
    left = _second_differences(terms)
    right = _second_differences([count * j * term for j, term in enumerate(terms)])
    steps = [(j, u, v) for j, (u, v) in enumerate(zip(left, right, strict=True)) if j and (u or v)]
    sums = [terms[0] ** count]
    for k in range(1, count * reach + 1):
        sums.append(sum((v - u * (k - j)) * sums[k - j] for j, u, v in steps if j <= k) // (k * terms[0]))
    return icepool.Die({count * low + k: quantity for k, quantity in enumerate(sums) if quantity})


def _second_differences(terms: list[int]) -> list[int]:
    """A polynomial times (1 - x)²."""
    return [a - 2 * b + c for a, b, c in zip([*terms, 0, 0], [0, *terms, 0], [0, 0, *terms], strict=True)]


def _hand(hand: Hand, faces: Sequence[str], without: str = "") -> Die:
    """Hits or evades. Leaving a face out gives the odds when no die ends on it."""
    ways: Counter[int] = Counter()
    for face, quantity in _rerolled(faces, xwing.rerolled(hand)).items():
        if face != without:
            ways[int(face in xwing.scoring(hand))] += quantity
    return _sum_of(hand.dice, icepool.Die(ways)) + int("evade" in hand.tokens)


def _shot(shot: Shot, without: str = "") -> Die:
    evades = _hand(shot.defence, xwing.DEFENCE) if shot.defence else 0
    return (_hand(shot.attack, xwing.ATTACK, without) - evades).clip(0) if shot.attack else evades


def _critical(shot: Shot, damage: Die) -> Fraction:
    """Criticals are cancelled last, so one stands whenever there is damage and any was rolled."""
    assert shot.attack
    one = _rerolled(xwing.ATTACK, xwing.rerolled(shot.attack))
    none_rolled = (1 - one.probability("crit")) ** shot.attack.dice
    return Fraction(damage.probability(">", 0) - none_rolled * _shot(shot, "crit").probability(">", 0))
