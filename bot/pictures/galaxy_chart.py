"""The part of the galaxy map that does not change as the war goes on: stars, regions and the legend."""

import random
from dataclasses import dataclass
from functools import lru_cache
from math import cos, log, pi, sin

from PIL import Image, ImageDraw

from bot.pictures import lattice, tokens
from bot.pictures.lettering import Colour, write
from bot.pictures.tokens import GREY, INK, WHITE, stamp

CELL = 196  # a hexagon's width
ROW = 146  # the distance between rows
PEAK = 30  # the height of a hexagon's point
MARGIN = 14
HEADER = 176
LEGEND = 112
REGIONS: tuple[Colour, ...] = (
    (64, 168, 150),
    (176, 150, 70),
    (190, 84, 110),
    (96, 120, 210),
    (150, 100, 200),
    (96, 168, 84),
    (170, 130, 130),
    (70, 150, 190),
)
# A hexagon's corners, clockwise from the top, measured from its centre at twice the size.
CORNERS = (
    (0, -ROW - PEAK),
    (CELL, -ROW + PEAK),
    (CELL, ROW - PEAK),
    (0, ROW + PEAK),
    (-CELL, ROW - PEAK),
    (-CELL, -ROW + PEAK),
)
_ACROSS = ((1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1))  # the step to the cell beyond each corner's next edge


Layout = tuple[tuple[str, int, int], ...]  # each system's region and position


@dataclass(frozen=True)
class Chart:
    backdrop: Image.Image
    centres: list[tuple[int, int]]
    tints: list[Colour]


def shade(tint: Colour) -> Colour:
    """A region's ground."""
    red, green, blue = (channel // 5 + 4 for channel in tint)
    return red, green, blue


# Laying a galaxy out takes 80 ms, which a campaign's film would otherwise spend again on every frame.
@lru_cache(maxsize=4)
def chart_of(systems: Layout) -> Chart:
    columns, rows = lattice.size_for(len(systems))
    cells = lattice.place([(x, y) for _, x, y in systems], columns, rows)
    width, height = max(columns, 5) * CELL + 2 * MARGIN, HEADER + rows * ROW + PEAK + LEGEND + MARGIN
    left = (width - (columns - 1) * CELL) // 2
    centres = [(left + x * CELL // 2, HEADER + (ROW + PEAK) // 2 + y * ROW) for x, y in cells]
    regions = sorted({region for region, _, _ in systems})
    tints = [REGIONS[regions.index(region) % len(REGIONS)] for region, _, _ in systems]
    region_at = {cell: region for cell, (region, _, _) in zip(cells, systems, strict=True)}

    # Drawn at twice the size, for smooth borders.
    image = Image.new("RGB", (2 * width, 2 * height), INK)
    pen = ImageDraw.Draw(image, "RGBA")
    _stars(pen, (0, 2 * HEADER, 2 * width, 2 * (height - LEGEND)))
    outlines = [[(2 * x + dx, 2 * y + dy) for dx, dy in CORNERS] for x, y in centres]
    for outline, tint in zip(outlines, tints, strict=True):
        pen.polygon(outline, fill=shade(tint), outline=(*tint, 60), width=2)
    for (x, y), (cx, cy), outline, tint in zip(cells, centres, outlines, tints, strict=True):
        inset = [(px + (2 * cx - px) * 0.018, py + (2 * cy - py) * 0.018) for px, py in outline]
        for edge, (dx, dy) in enumerate(_ACROSS):
            if region_at.get((x + dx, y + dy)) != region_at[x, y]:
                pen.line((inset[edge], inset[(edge + 1) % 6]), fill=tint, width=6)
    backdrop = image.reduce(2)
    _legend(backdrop)
    return Chart(backdrop, centres, tints)


def _stars(pen: ImageDraw.ImageDraw, box: tuple[int, int, int, int]) -> None:
    """A field of stars, and two spiral arms winding out from its middle."""
    left, top, right, bottom = box
    chance = random.Random(7)
    stars = [(chance.uniform(left, right), chance.uniform(top, bottom), WHITE) for _ in range(600)]
    for star in range(9000):
        reach = chance.random() ** 2.2 * (right - left) * 0.62
        angle = 2.4 * log(reach + 12) + pi * (star % 2) + chance.gauss(0, 0.26)
        colour = (255, 232, 190) if reach < chance.uniform(30, 150) else (170, 175, 255)
        stars.append(((left + right) / 2 + reach * cos(angle), (top + bottom) / 2 + reach * sin(angle) * 0.85, colour))
    for x, y, colour in stars:
        if top < y < bottom:
            pen.circle((x, y), chance.choice((1, 1, 1, 2, 2, 3)), fill=(*colour, chance.randrange(50, 200)))


def _legend(image: Image.Image) -> None:
    rows = (
        (
            ([tokens.planet(GREY, 36)], "Battle points"),
            ([tokens.hexagon(28)], "Or a size smaller"),
            ([tokens.reticle(40)], "Under attack"),
        ),
        (
            ([tokens.base(0, 36), tokens.base(1, 36)], "Bases"),
            ([tokens.recruit(0, 36), tokens.recruit(1, 36)], "Recruits"),
            ([tokens.ruin(38)], "Out of play"),
        ),
    )
    for down, row in enumerate(rows):
        for along, (marks, text) in enumerate(row):
            x, y = 56 + along * (image.width - 60) // 3, image.height - LEGEND + 28 + 48 * down
            for index, mark in enumerate(marks):
                stamp(image, mark, x + 40 * index, y)
            write(image, (x + 40 * len(marks) - 10, y), text, 27, GREY, align=0, bold=False)
