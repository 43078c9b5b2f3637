"""Generating a fair map. Every start is in a like patch of hexes, and the patches tile the land."""

from collections.abc import Collection, Sequence
from math import dist, isqrt, sqrt

from rules.core.rolls import keyed
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.land.board import WILD
from rules.games.planetary_empires.land.hexes import Axial

LEAST_EACH = 4
_FULL_PATCH = 7  # a start and all its neighbours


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


def _starts(players: int, step: Axial, seed: int) -> list[Axial]:
    """The starts nearest to a point that the seed picks. `step` leads from one to the next."""
    a, b = step
    lattice = [(i * a - j * b, i * b + j * (a + b)) for i, j in _within(3)]
    # Four patches or more are gathered round the gap between two or three, so that few are hemmed in on every side.
    focus = _middle([(0, 0), (a, b), (-b, a + b)][: 2 + seed // 2 % 2])
    nearest = sorted(lattice, key=lambda cell: round(dist(_point(cell), focus), 6))[:players]
    return [nearest[index] for index in _shuffled(players, seed, "starts")]


def _small_patches(players: int, seed: int, mix: list[str]) -> tuple[dict[Axial, str], list[Axial]]:
    """Each start has a city, a town and open country beside it, on the side that faces its rivals."""
    # Two armies fill their map in a few rounds. To meet in time they share two hexes, and have plains to cross.
    duel = players == 2
    starts = _starts(players, (1, 1) if duel else (2, 0), seed)
    middle = _middle(starts)
    wilds = [kind for kind in mix if kind in WILD]

    def from_middle(cell: Axial) -> float:
        return round(dist(_point(cell), middle), 6)

    def remoteness(cell: Axial) -> tuple[int, float]:
        return -sum(hexes.steps(cell, start) == 1 for start in starts), from_middle(cell)

    land: dict[Axial, str] = {}
    # The innermost are dealt first, since they share all their neighbours.
    for index, (q, r) in enumerate(sorted(starts, key=from_middle)):
        wild = wilds[index % len(wilds)]
        land[q, r] = wild if duel else ("outpost", "plain")[index % 2]
        free = [(q + dq, r + dr) for dq, dr in hexes.STEPS if (q + dq, r + dr) not in land]
        beside = ["city", "town", "plain" if duel else wild]
        for cell, pick in zip(sorted(free, key=remoteness), _shuffled(len(beside), seed, f"{q},{r}"), strict=False):
            land[cell] = beside[pick]
    return land, starts


def _full_patches(players: int, size: int, seed: int, mix: list[str]) -> tuple[dict[Axial, str], list[Axial]]:
    """Each start is in the middle of as many whole rings as there is room for."""
    radius = max(r for r in (1, 2, 3) if (3 * r * (r + 1) + 1) * players <= size)
    starts = _starts(players, (radius + 1, radius) if seed % 2 else (radius, radius + 1), seed)
    patch = _within(radius)
    land: dict[Axial, str] = {}
    for q, r in starts:
        # Each player is dealt the same terrain at each distance, in a different arrangement.
        dealt = sorted(
            (patch[i] for i in _shuffled(len(patch), seed, f"{q},{r}")), key=lambda c: hexes.steps(c, (0, 0))
        )
        land |= {(q + dq, r + dr): mix[index % len(mix)] for index, (dq, dr) in enumerate(dealt)}
    return land, starts


def generate(players: int, size: int, seed: int) -> tuple[dict[str, str], list[str]]:
    """The terrain of `size` hexes, which must be at least 4 for each player, and a start for each player."""
    mix = ["outpost", "city", "town", "plain", *(WILD[index] for index in _shuffled(len(WILD), seed, "wilds"))]
    if size < _FULL_PATCH * players:
        land, starts = _small_patches(players, seed, mix)
    else:
        land, starts = _full_patches(players, size, seed, mix)
    dealt_each = len(land) // players
    middle = _middle(starts)
    sea = _within(isqrt(size) + 3)
    spare = sorted((cell for cell in sea if cell not in land), key=lambda cell: dist(_point(cell), middle))
    for index, pick in enumerate(_shuffled(size - len(land), seed, "coast")):
        land[spare[pick]] = mix[(dealt_each + index // players) % len(mix)]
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
