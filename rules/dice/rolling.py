"""Throwing the dice of a roll, and noting every face on the way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rules.dice import xwing
from rules.dice.tree import DEPTH, OPERATORS, Arithmetic, Brackets, Check, Hand, Node, Number, Pool, Roll, Shot, Target

# Returns the given number of random bytes: `os.urandom`, or a seeded `Random.randbytes`.
Source = Callable[[int], bytes]
Face = TypeVar("Face")


@dataclass
class Stage:
    """One throw against one target."""

    target: Target
    dice: Sequence[int]
    passed: int
    first: Sequence[int] = ()  # for a later throw of a chain: its dice before any reroll
    rerolls: Sequence[int] = ()


@dataclass
class Thrown:
    """What became of one pool."""

    pool: Pool
    first: list[int]
    rerolls: Sequence[int] = ()
    extras: Sequence[int] = ()
    dropped: Sequence[int] = ()
    final: Sequence[int] = ()  # the dice that are added up, or meet the first target
    stages: Sequence[Stage] = ()
    value: int = 0


@dataclass
class ThrownHand:
    side: str
    first: list[str]
    rerolls: list[str]
    focused: int
    criticals: int
    token: bool  # an evade token was spent
    value: int  # hits and criticals, or evades


@dataclass
class Result:
    roll: Roll
    thrown: list[Thrown]
    value: int = 0
    total: int = 0  # what a check compared with its target
    hands: Sequence[ThrownHand] = ()


def throw(faces: Sequence[Face], number: int, source: Source) -> list[Face]:
    """Two bytes to a die. Draws past the last whole multiple of the sides would favour low faces, so are redone."""
    sides = len(faces)
    fair = 65536 - 65536 % sides
    thrown: list[Face] = []
    while missing := number - len(thrown):
        thrown += [faces[draw % sides] for draw in memoryview(source(2 * missing)).cast("H") if draw < fair]
    return thrown


def roll(parsed: Roll, source: Source) -> Result:
    result = Result(parsed, [])
    result.value = _value(parsed.node, source, result)
    return result


def _value(node: Node, source: Source, result: Result) -> int:
    if isinstance(node, Pool):
        return _pool(node, source, result)
    if isinstance(node, Number):
        return node.value
    if isinstance(node, Arithmetic):
        return OPERATORS[node.sign](_value(node.left, source, result), _value(node.right, source, result))
    if isinstance(node, Brackets):
        return _value(node.inner, source, result)
    if isinstance(node, Check):
        result.total = _value(node.total, source, result)
        return int(node.target.met(result.total))
    return _shot(node, source, result)


def _pool(pool: Pool, source: Source, result: Result) -> int:
    count = pool.count if isinstance(pool.count, int) else _value(pool.count, source, result)
    dice = throw(pool.faces, count, source)
    thrown = Thrown(pool, dice)
    if pool.rerolls:
        dice, thrown.rerolls = _reroll(pool, dice, pool.rerolls, source)
    if pool.explodes:
        latest = dice
        extras = []
        for _ in range(DEPTH):
            latest = throw(pool.faces, latest.count(pool.faces[-1]), source)
            extras += latest
        thrown.extras = extras
        dice = dice + extras
    if pool.keep:
        ranked = sorted(dice, reverse=pool.keep.highest)
        kept = pool.keep.of(count)
        dice = ranked[:kept]
        thrown.dropped = ranked[kept:]
    thrown.final = dice
    if pool.targets:
        thrown.stages = _stages(pool, dice, source)
        thrown.value = thrown.stages[-1].passed
    else:
        thrown.value = sum(dice)
    result.thrown.append(thrown)
    return thrown.value


def _reroll(pool: Pool, dice: list[int], again: Sequence[int], source: Source) -> tuple[list[int], list[int]]:
    """All the dice after those that show a face in `again` are rerolled, and the new faces alone."""
    left = [face for face in dice if face not in again]
    rerolls = throw(pool.faces, len(dice) - len(left), source)
    return left + rerolls, rerolls


def _stages(pool: Pool, dice: list[int], source: Source) -> list[Stage]:
    stages = [Stage(pool.targets[0], dice, sum(map(pool.targets[0].met, dice)))]
    for target in pool.targets[1:]:
        first = throw(pool.faces, stages[-1].passed, source)
        dice, rerolls = _reroll(pool, first, target.rerolls, source)
        stages.append(Stage(target, dice, sum(map(target.met, dice)), first, rerolls))
    return stages


def _shot(shot: Shot, source: Source, result: Result) -> int:
    sides = (("Attack", shot.attack, xwing.ATTACK), ("Defence", shot.defence, xwing.DEFENCE))
    result.hands = [_hand(side, hand, faces, source) for side, hand, faces in sides if hand]
    return max(result.hands[0].value - sum(hand.value for hand in result.hands[1:]), 0)


def _hand(side: str, hand: Hand, faces: Sequence[str], source: Source) -> ThrownHand:
    first = throw(faces, hand.dice, source)
    again = xwing.rerolled(hand)
    scoring = xwing.scoring(hand)
    kept = [face for face in first if face not in again]
    rerolls = throw(faces, hand.dice - len(kept), source)
    scored = [face for face in kept + rerolls if face in scoring]
    token = "evade" in hand.tokens
    value = len(scored) + 1 if token else len(scored)
    return ThrownHand(side, first, rerolls, scored.count("focus"), scored.count("crit"), token, value)
