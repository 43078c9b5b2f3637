"""A roll as it was read. Each node's `text` is its tidy spelling, which replies show."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rules.core.rolls import D66

MOST_DICE = 1000
MOST_SIDES = 1000
MOST_CHARACTERS = 500
MOST_BRACKETS = 20
DEPTH = 10  # the extra dice that one exploding die can add
TENS_AND_UNITS = tuple(map(int, D66.faces))
OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
    "÷": operator.floordiv,
}


@dataclass
class Target:
    sign: str  # ≥, ≤ or =
    number: int
    rerolls: tuple[int, ...] = ()  # for a later throw of a chain; the pool has the first throw's

    def met(self, value: int) -> bool:
        if self.sign == "≥":
            return value >= self.number
        if self.sign == "≤":
            return value <= self.number
        return value == self.number

    @property
    def text(self) -> str:
        return f"{self.number}+" if self.sign == "≥" else f"{self.sign}{self.number}"

    @property
    def words(self) -> str:
        return {"≥": "{} or more", "≤": "{} or less", "=": "exactly {}"}[self.sign].format(self.number)


@dataclass
class Keep:
    number: int
    highest: bool  # which end is kept
    drops: bool  # `number` counts the dice that are not kept

    def of(self, dice: int) -> int:
        return max(dice - self.number, 0) if self.drops else min(self.number, dice)


@dataclass
class Number:
    text: str
    value: int


@dataclass
class Pool:
    """Dice of one kind. They are rerolled, then explode or are kept, and then are counted or added up."""

    text: str
    count: "int | Node"
    faces: Sequence[int]
    rerolls: tuple[int, ...] = ()
    explodes: bool = False
    keep: Keep | None = None
    targets: tuple[Target, ...] = ()


@dataclass
class Arithmetic:
    text: str
    sign: str
    left: "Node"
    right: "Node"


@dataclass
class Brackets:
    text: str
    inner: "Node"


@dataclass
class Check:
    """A total against a target: 1 if it is met, else 0."""

    text: str
    total: "Node"
    target: Target


@dataclass
class Hand:
    """One ship's X-Wing dice, and the tokens that it spends."""

    dice: int
    tokens: tuple[str, ...]


@dataclass
class Shot:
    """X-Wing dice: hits, evades or, with both hands, damage."""

    text: str
    attack: Hand | None
    defence: Hand | None


Node = Number | Pool | Arithmetic | Brackets | Check | Shot


@dataclass
class Roll:
    typed: str  # without its label
    node: Node
    label: str
    notes: list[str]  # whatever the tidy spelling leaves unsaid, in words


def count_span(pool: Pool) -> tuple[int, int]:
    return (pool.count, pool.count) if isinstance(pool.count, int) else span(pool.count)


def span(node: Node) -> tuple[int, int]:
    """Bounds that no result falls outside."""
    match node:
        case Number():
            return node.value, node.value
        case Brackets():
            return span(node.inner)
        case Check():
            return 0, 1
        case Shot():
            if node.attack:
                return 0, node.attack.dice
            assert node.defence
            return 0, node.defence.dice + 1  # with an evade token
        case Arithmetic():
            lefts, rights = span(node.left), span(node.right)
            corners = [OPERATORS[node.sign](left, right) for left in lefts for right in rights]
            return min(corners), max(corners)
    fewest, most = count_span(node)
    if node.keep:
        fewest, most = node.keep.of(fewest), node.keep.of(most)
    if node.explodes:
        most *= DEPTH + 1
    return (0, most) if node.targets else (fewest * node.faces[0], most * node.faces[-1])
