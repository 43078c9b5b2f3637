"""How long odds would take, judged from the roll alone, so that too big a question is refused before any work.

Work is in rough microseconds of a small server. benchmarks/dice.py times the largest rolls that get through.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2

from rules.core.model import Refused
from rules.dice.tree import DEPTH, Arithmetic, Brackets, Check, Node, Number, Pool, Roll, Shot, count_span, span

MOST_WORK = 700_000
MOST_ROLLS = 5
LARGEST_RESULT = 10**12
_PER_RESULT = 6  # to sort it into a die, and to sum it up afterwards


@dataclass(frozen=True)
class _Size:
    results: int
    bits: float  # of the number of ways that the dice can fall
    work: float


def check(rolls: Sequence[Roll]) -> float:
    """The work of these rolls, if it is within the limits."""
    if len(rolls) > MOST_ROLLS:
        raise Refused(f"The limit for odds is {MOST_ROLLS} rolls at once.")
    if (total := sum(map(work, rolls))) > MOST_WORK:
        raise Refused(
            "Exact odds for that would take more than a second, which is the limit. Use fewer dice or fewer sides. "
            "These all fit: 1000d6, 1000d6 3+ 4+, 100d100, 100d6! and 50d6kh25."
        )
    return total


def work(roll: Roll) -> float:
    size = _size(roll.node)
    # The second term is for reducing the fractions that the card shows.
    return size.work + 50 * _times(size.bits, size.bits)


def _times(bits: float, other: float) -> float:
    """The work of multiplying two numbers of so many bits, and adding the product to a third."""
    return 0.5 + (bits + other) / 4000 + bits * other / 300_000


def _size(node: Node) -> _Size:
    match node:
        case Number():
            size = _Size(1, 0, 50)
        case Brackets():
            return _size(node.inner)
        case Check():
            total = _size(node.total)
            size = _Size(2, total.bits, total.work + total.results * _PER_RESULT)
        case Arithmetic():
            left, right = _size(node.left), _size(node.right)
            pairs = left.results * right.results
            size = _Size(pairs, left.bits + right.bits, left.work + right.work + pairs * _times(left.bits, right.bits))
        case Shot():
            red, green = (hand.dice + 1 if hand else 1 for hand in (node.attack, node.defence))
            size = _Size(red + green, 6 * red + 3 * green, 2 * red * green * _times(6 * red, 3 * green))
        case Pool():
            size = _pool(node)
    low, high = span(node)
    if max(-low, high) > LARGEST_RESULT:
        raise Refused(f"The limit for odds is results of up to {LARGEST_RESULT:,}.")
    results = min(size.results, high - low + 1)
    return _Size(results, size.bits, size.work + results * (_PER_RESULT + size.bits / 1000))


def _pool(pool: Pool) -> _Size:
    fewest, most = count_span(pool)
    sides = len(pool.faces)
    throws = DEPTH + 1 if pool.explodes else 1
    chain_bits = log2(sides) * sum(2 if target.rerolls else 1 for target in pool.targets[1:])
    die_bits = (log2(sides) + chain_bits) * throws
    if pool.rerolls:
        die_bits += log2(sides)
    bits = most * die_bits
    reach = throws if pool.targets else pool.faces[-1] * throws - pool.faces[0]  # of one die's share
    kept = pool.keep.of(most) if pool.keep else most
    results = kept * reach + 1
    if not pool.keep:
        # Each result takes a few steps for each edge of a run of equally likely faces.
        edges = 1 if isinstance(pool.faces, range) else 12
        if pool.explodes:
            edges *= 1 + 2 * DEPTH
        edges += 2 * len(pool.rerolls)
        per_result = 2 + min(reach + 2, 2 * edges + 1) * _times(bits, die_bits + 30)
        work = results * per_result if most > 1 else 0
    elif kept == 1:
        work = sides * (_PER_RESULT + _times(bits, bits))
    else:
        # Kept dice are worked out face by face, with a state for each number of dice left and each sum so far.
        moves = sides * kept * (kept * kept * reach / 24 + kept * reach / 2 + 15 * kept + 4 * most)
        work = moves * _times(bits, 30) + sides * sides * kept + most * most * _times(bits, 0)
    if pool.keep and chain_bits:
        work += kept * kept * (_PER_RESULT + _times(kept * chain_bits, bits))
    one_die = throws * (sides * (10 + len(pool.targets)) + reach * _PER_RESULT + throws * _times(die_bits, die_bits))
    if isinstance(pool.count, int):
        return _Size(results, bits, one_die + work)
    count = _size(pool.count)
    each = 100 + reach + work + results * (_PER_RESULT + _times(bits / 2, count.bits + bits / 2))
    share = (fewest + most + 1) / (2 * most + 1)  # the smaller counts are less work
    return _Size(results + most * pool.faces[0], count.bits + bits, one_die + count.work + count.results * each * share)
