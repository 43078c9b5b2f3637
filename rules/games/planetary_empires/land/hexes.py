"""Hexes, named like C4. Columns are straight, and B, D, F and so on sit half a hex lower."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from string import ascii_uppercase

Axial = tuple[int, int]
COLUMNS = 26
ROWS = 40
STEPS: tuple[Axial, ...] = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
NAMING = f"a letter and a number from 1 to {ROWS}, such as C4"


def read(typed: str) -> str | None:
    """`c 04` as `C4`, or None if it is no hex's name."""
    found = re.fullmatch("([A-Z])[ -]?([0-9]{1,3})", typed.strip().upper())
    return f"{found[1]}{int(found[2])}" if found and 1 <= int(found[2]) <= ROWS else None


def named(column: int, row: int) -> str:
    return f"{ascii_uppercase[column]}{row + 1}"


def place(name: str) -> tuple[int, int]:
    """The column and the row, from 0."""
    return ascii_uppercase.index(name[0]), int(name[1:]) - 1


@cache
def axial(name: str) -> Axial:
    """Cached, since spreading the starts over a large board measures a hundred thousand distances."""
    column, row = place(name)
    return column, row - column // 2


def steps(a: Axial, b: Axial) -> int:
    across = a[0] - b[0]
    down = a[1] - b[1]
    return max(abs(across), abs(down), abs(across + down))


def distance(a: str, b: str) -> int:
    return steps(axial(a), axial(b))


def around(name: str) -> tuple[str, ...]:
    """The names next to this one, whether or not a map has them."""
    q, r = axial(name)
    places = ((q + dq, r + dr + (q + dq) // 2) for dq, dr in STEPS)
    return tuple(named(column, row) for column, row in places if 0 <= column < COLUMNS and 0 <= row < ROWS)


def in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=place)


def cut_off(names: Collection[str]) -> list[str]:
    """The hexes that can't be reached from the largest landmass."""
    left = set(names)
    largest: set[str] = set()
    for first in names:
        mass = [first] if first in left else []
        left.discard(first)
        for name in mass:
            mass += [each for each in around(name) if each in left]
            left.difference_update(around(name))
        largest = max(largest, set(mass), key=len)
    return in_order(name for name in names if name not in largest)


def farthest(among: Iterable[str], others: Collection[str]) -> str:
    """The hex with most room around it."""
    return max(among, key=lambda name: sorted(distance(name, other) for other in others))
