"""Generating a fair map. Every start is the middle of a like patch of hexes, and the patches tile the land."""

from collections.abc import Collection, Sequence
from math import dist, isqrt, sqrt

from rules.core.rolls import keyed
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.land.board import WILD
from rules.games.planetary_empires.land.hexes import Axial

HEXES_EACH = 8


def _point(cell: Axial) -> tuple[float, float]:
    return 1.5 * cell[0], sqrt(3) * (cell[1] + cell[0] / 2)


def _within(reach: int) -> list[Axial]:
    span = range(-reach, reach + 1)
    return [(q, r) for q in span for r in span if abs(q + r) <= reach]


def _shuffled(size: int, seed: int, purpose: str) -> list[int]:
    return sorted(range(size), key=lambda index: keyed(str(seed).encode(), purpose, "", 0, index, 2**32))


def _middle(cells: Collection[Axial]) -> tuple[float, float]:
    xs, ys = zip(*map(_point, cells), strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def _starts(players: int, radius: int, seed: int) -> list[Axial]:
    """The middles of the patches nearest to a point that the seed picks."""
    a, b = (radius + 1, radius) if seed % 2 else (radius, radius + 1)
    lattice = [(i * a - j * b, i * b + j * (a + b)) for i, j in _within(3)]
    # Four patches or more are gathered round the gap between two or three, so that few are hemmed in on every side.
    focus = _middle([(0, 0), (a, b), (-b, a + b)][: 2 + seed // 2 % 2])
    nearest = sorted(lattice, key=lambda cell: round(dist(_point(cell), focus), 6))[:players]
    return [nearest[index] for index in _shuffled(players, seed, "starts")]


def generate(players: int, size: int, seed: int) -> tuple[dict[str, str], list[str]]:
    """The terrain of `size` hexes, which must be at least 7 for each player, and a start for each player."""
    radius = max(r for r in (1, 2, 3) if (3 * r * (r + 1) + 1) * players <= size)
    starts = _starts(players, radius, seed)
    mix = ["outpost", "city", "town", "plain", *(WILD[index] for index in _shuffled(len(WILD), seed, "wilds"))]
    patch = _within(radius)
    land: dict[Axial, str] = {}
    for q, r in starts:
        # Each player is dealt the same terrain at each distance, in a different arrangement.
        dealt = sorted(
            (patch[i] for i in _shuffled(len(patch), seed, f"{q},{r}")), key=lambda c: hexes.steps(c, (0, 0))
        )
        land |= {(q + dq, r + dr): mix[index % len(mix)] for index, (dq, dr) in enumerate(dealt)}
    middle = _middle(starts)
    sea = _within(isqrt(size) + 3)
    spare = sorted((cell for cell in sea if cell not in land), key=lambda cell: dist(_point(cell), middle))
    for index, pick in enumerate(_shuffled(size - len(land), seed, "coast")):
        land[spare[pick]] = mix[(len(patch) + index // players) % len(mix)]
    left = min(q for q, _ in land)
    top = min(r + (q - left) // 2 for q, r in land)
    names = {(q, r): hexes.named(q - left, r + (q - left) // 2 - top) for q, r in land}
    return {names[cell]: kind for cell, kind in land.items()}, [names[cell] for cell in starts]


def spread(land: Collection[str], taken: Sequence[str], number: int) -> list[str]:
    """`number` more starts on any map, as far from each other and from those `taken` as they can be."""
    chosen: list[str] = []
    for turn in range(number * 3):
        # After the first pass, each start in turn moves to where there is most room.
        if turn >= number:
            chosen.pop(0)
        others = [*taken, *chosen]
        chosen.append(hexes.farthest((name for name in land if name not in others), others))
    return chosen
