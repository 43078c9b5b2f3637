"""Laying out a map: each place gets a cell of a grid, so no two names can overlap, and links stay short."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import ceil, cos, dist, pi, sin, sqrt

import rustworkx

Cell = tuple[int, int]
Point = tuple[float, float]
Link = tuple[int, int]
MOST_COLUMNS = 6  # more would leave too little room for a name on a phone
_TRIES = 6
_TURNS = 12


# A campaign's film draws one map up to 32 times.
@lru_cache(maxsize=32)
def lay_out(given: tuple[Point | None, ...], links: tuple[Link, ...]) -> tuple[list[Cell], Cell]:
    """Each place's cell, and the numbers of columns and rows. `given` has the positions that the file asks for."""
    columns = min(MOST_COLUMNS, ceil(sqrt(len(given))) + 1)
    rows = ceil(len(given) * 1.2 / columns) + any(given)
    free = list(product(range(columns), range(rows)))
    fixed = {}
    for index, at in enumerate(given):
        if at is not None:
            fixed[index] = _take(free, (at[0] / 100 * (columns - 1), at[1] / 100 * (rows - 1)))
    graph: rustworkx.PyGraph[None, None] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * len(given))
    graph.add_edges_from_no_data(links)
    tries = []
    for seed in range(_TRIES):
        sprung = rustworkx.spring_layout(graph, seed=seed, num_iter=300)
        points = [(sprung[index][0], sprung[index][1]) for index in range(len(given))]
        tries += [_snapped(points, 2 * pi * turn / _TURNS, fixed, free, (columns, rows)) for turn in range(_TURNS)]
    best = sorted(tries, key=lambda cells: _length(cells, links))[:6]
    cells = min((_tightened(each, links, fixed, free) for each in best), key=lambda cells: _length(cells, links))
    if fixed:
        return cells, (columns, rows)
    across, down = (sorted(set(axis)) for axis in zip(*cells, strict=True))
    return [(across.index(x), down.index(y)) for x, y in cells], (len(across), len(down))


def _take(free: list[Cell], wanted: Point) -> Cell:
    cell = min(free, key=lambda each: dist(each, wanted))
    free.remove(cell)
    return cell


def _snapped(points: list[Point], angle: float, fixed: dict[int, Cell], free: list[Cell], size: Cell) -> list[Cell]:
    """The points, turned, and then dealt into rows from the top."""
    turned = [(x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)) for x, y in points]
    order = sorted(range(len(points)), key=lambda index: turned[index][1])
    columns, rows = size
    in_row = max(ceil(len(points) / rows), 1)
    left = list(free)
    cells = dict(fixed)
    for start in range(0, len(order), in_row):
        row = sorted(order[start : start + in_row], key=lambda index: turned[index][0])
        for along, index in enumerate(row):
            if index not in fixed:
                cells[index] = _take(left, (along + (columns - len(row)) // 2, start // in_row))
    return [cells[index] for index in range(len(points))]


def _span(one: Cell, other: Cell) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def _length(cells: Sequence[Cell], links: Sequence[Link]) -> int:
    """A link that has to pass other places is much harder to follow, so it counts for more."""
    spans = (_span(cells[a], cells[b]) for a, b in links)
    return sum(span if span <= 2 else 2 * span + 4 for span in spans)


def _tightened(cells: list[Cell], links: Sequence[Link], fixed: dict[int, Cell], free: list[Cell]) -> list[Cell]:
    """Move or swap places for as long as that shortens the links."""
    own = [[link for link in links if index in link] for index in range(len(cells))]
    improved = True
    while improved:
        improved = False
        for index, cell in product(range(len(cells)), free):
            home = cells[index]
            if index in fixed or not 0 < _span(home, cell) <= 8:
                continue
            other = cells.index(cell) if cell in cells else index
            touched = own[index] + own[other] if other != index else own[index]
            trial = list(cells)
            trial[other] = home
            trial[index] = cell
            if _length(trial, touched) < _length(cells, touched):
                cells = trial
                improved = True
    return cells
