"""Placing a map's points on a honeycomb, so that no two labels can overlap, however the map was laid out."""

from collections.abc import Sequence
from itertools import combinations
from math import dist

Cell = tuple[int, int]  # half-columns across, rows down


def size_for(points: int) -> tuple[int, int]:
    """Columns and rows, with a few cells to spare. Odd rows are one cell shorter."""
    shapes = ((columns, rows) for columns in range(4, 12) for rows in (columns + 1, columns + 2))
    return next((columns, rows) for columns, rows in shapes if columns * rows - rows // 2 >= points * 1.1)


def place(points: Sequence[tuple[int, int]], columns: int, rows: int) -> list[Cell]:
    """A cell for each point, given in per cent, as near to it as the others allow."""
    cells = [(x, y) for y in range(rows) for x in range(y % 2, 2 * columns - 1, 2)]

    def cost(index: int, cell: Cell) -> float:
        if index >= len(points):
            return 0
        return dist(points[index], (cell[0] * 50 / (columns - 1), cell[1] * 100 / (rows - 1))) ** 2

    for index in range(len(points)):
        nearest = min(range(index, len(cells)), key=lambda other: cost(index, cells[other]))
        cells[index], cells[nearest] = cells[nearest], cells[index]
    improved = True
    while improved:
        improved = False
        for a, b in combinations(range(len(cells)), 2):
            if cost(a, cells[b]) + cost(b, cells[a]) < cost(a, cells[a]) + cost(b, cells[b]) - 1e-6:
                cells[a], cells[b] = cells[b], cells[a]
                improved = True
    return cells[: len(points)]
