"""The galaxy map."""

import random
from dataclasses import dataclass
from functools import lru_cache
from math import cos, log, pi, sin

from PIL import Image, ImageDraw

from bot.pictures import lattice, tokens
from bot.pictures.lettering import Colour, write
from bot.pictures.tokens import ALARM, GREY, INK, SIDES, WHITE, stamp
from rules.views.galaxy import Galaxy, Planet

CELL, ROW, PEAK = 196, 146, 30  # a hexagon's width, the distance between rows, and the height of its point
MARGIN, HEADER, LEGEND = 14, 176, 112
_HELD: tuple[Colour, ...] = ((150, 66, 18), (24, 84, 156))
_REGIONS: tuple[Colour, ...] = (
    (64, 168, 150),
    (176, 150, 70),
    (190, 84, 110),
    (96, 120, 210),
    (150, 100, 200),
    (96, 168, 84),
    (170, 130, 130),
    (70, 150, 190),
)
# From each corner of a hexagon to the next, and the cell across that edge.
_CORNERS = (
    (0, -ROW - PEAK),
    (CELL, -ROW + PEAK),
    (CELL, ROW - PEAK),
    (0, ROW + PEAK),
    (-CELL, ROW - PEAK),
    (-CELL, -ROW + PEAK),
)
_ACROSS = ((1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1))


@dataclass(frozen=True)
class Chart:
    """What does not change as the war goes on."""

    backdrop: Image.Image
    centres: list[tuple[int, int]]
    tints: list[Colour]


@lru_cache(maxsize=4)
def _chart(systems: tuple[tuple[str, int, int], ...]) -> Chart:
    columns, rows = lattice.size_for(len(systems))
    cells = lattice.place([(x, y) for _, x, y in systems], columns, rows)
    width, height = max(columns, 5) * CELL + 2 * MARGIN, HEADER + rows * ROW + PEAK + LEGEND + MARGIN
    left = (width - (columns - 1) * CELL) // 2
    centres = [(left + x * CELL // 2, HEADER + (ROW + PEAK) // 2 + y * ROW) for x, y in cells]
    regions = sorted({region for region, _, _ in systems})
    tints = [_REGIONS[regions.index(region) % len(_REGIONS)] for region, _, _ in systems]
    region_at = {cell: region for cell, (region, _, _) in zip(cells, systems, strict=True)}

    # Drawn at twice the size, for smooth borders.
    image = Image.new("RGB", (2 * width, 2 * height), INK)
    pen = ImageDraw.Draw(image, "RGBA")
    _stars(pen, (0, 2 * HEADER, 2 * width, 2 * (height - LEGEND)))
    outlines = [[(2 * x + dx, 2 * y + dy) for dx, dy in _CORNERS] for x, y in centres]
    for outline, tint in zip(outlines, tints, strict=True):
        pen.polygon(outline, fill=(*(channel // 5 + 4 for channel in tint), 240), outline=(*tint, 60), width=2)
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
            ([tokens.planet(GREY, 36)], "Neutral: points"),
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


def _header(image: Image.Image, galaxy: Galaxy) -> None:
    used = write(image, (image.width - 32, 48), galaxy.subtitle, 30, GREY, align=1, bold=False)
    write(image, (32, 46), galaxy.title, 44, WHITE, width=image.width - used - 90, align=0)
    for side, power in enumerate(galaxy.powers):
        x = 60 + side * (image.width // 2)
        stamp(image, tokens.held(side, 56), x, 122)
        write(image, (x + 44, 104), power.name, 32, SIDES[side], align=0)
        write(image, (x + 44, 141), power.score, 28, WHITE, align=0, bold=False)


def _system(image: Image.Image, planet: Planet, x: int, y: int, tint: Colour) -> None:
    colour, up = WHITE, y - 22
    if planet.ruined:
        colour = (150, 152, 168)
        stamp(image, tokens.ruin(76), x, up)
    elif planet.owner is not None:
        stamp(image, tokens.held(planet.owner, 84), x, up)
    else:
        stamp(image, tokens.planet(tint, 80), x, up)
        write(image, (x, up), str(planet.points), 29, WHITE, width=66)
        if planet.smaller and planet.base is None:
            stamp(image, tokens.hexagon(26), x - 56, up + 14)
    if planet.attacked:
        colour = ALARM
        stamp(image, tokens.reticle(112), x, up - 3)
    if planet.base is not None:
        stamp(image, tokens.base(planet.base, 50), x - 62, up)
    for index, side in enumerate(planet.recruits):
        stamp(image, tokens.recruit(side, 46), x + 62, up + 14 - 38 * index)
    write(image, (x, y + 38), planet.name, 27, colour, width=CELL - 18)


def draw(data: str) -> Image.Image:
    galaxy = Galaxy.model_validate_json(data)
    chart = _chart(tuple((planet.region, planet.x, planet.y) for planet in galaxy.planets))
    image = chart.backdrop.copy()
    _header(image, galaxy)
    pen = ImageDraw.Draw(image, "RGBA")
    for planet, (x, y), tint in zip(galaxy.planets, chart.centres, chart.tints, strict=True):
        if planet.owner is not None:
            outline = [(x + dx * 0.48, y + dy * 0.475) for dx, dy in _CORNERS]
            pen.polygon(outline, fill=_HELD[planet.owner])
        _system(image, planet, x, y, tint)
    return image
