"""The galaxy map.

It is posted every turn, so it is put together from pieces that are already in one palette. A move then costs one or
two new hexagons and the header, where finding a palette for the whole picture would take longer than all the rest.
"""

from functools import cache, lru_cache, partial

from PIL import Image, ImageDraw

from bot.pictures import tokens
from bot.pictures.galaxy_chart import CELL, CORNERS, HEADER, PEAK, REGIONS, ROW, Layout, chart_of, shade
from bot.pictures.lettering import Colour, write
from bot.pictures.tokens import ALARM, GREY, INK, SIDES, WHITE, stamp
from rules.views.galaxy import Galaxy, Planet, Power

_HELD: tuple[Colour, ...] = ((150, 66, 18), (24, 84, 156))
_X, _Y = CELL // 2, (ROW + PEAK) // 2  # from a tile's corner to its centre


def _outline(x: int, y: int, scale: float) -> list[tuple[float, float]]:
    return [(x + dx * scale, y + dy * scale) for dx, dy in CORNERS]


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
        ImageDraw.Draw(image).polygon(_outline(x, y, 0.478), fill=_HELD[planet.owner])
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


@cache
def _palette() -> Image.Image:
    """Taken from a sheet of everything that a map can show."""
    sheet = Image.new("RGB", (len(REGIONS) * CELL, HEADER + 8 * _Y), INK)
    _header(sheet, Galaxy(title="Galaxy", subtitle="Turn", powers=[Power(name="Side", score="0")] * 2, planets=[]))
    pen, plain = ImageDraw.Draw(sheet), partial(Planet, name="System", region="", x=0, y=0, points=100)
    for column, tint in enumerate(REGIONS):
        held = plain(owner=column % 2, base=column % 2)
        planets = (plain(smaller=True), plain(recruits=(0, 1), attacked=True), held, plain(ruined=True))
        for row, planet in enumerate(planets):
            x, y = _X + column * CELL, HEADER + _Y + row * 2 * _Y
            pen.polygon(_outline(x, y, 0.5), fill=shade(tint), outline=tint, width=3)
            _system(sheet, planet, x, y, tint)
    return sheet.quantize(method=Image.Quantize.FASTOCTREE).crop((0, 0, 1, 1))


def _in_palette(image: Image.Image) -> Image.Image:
    return image.quantize(palette=_palette(), dither=Image.Dither.NONE)


@cache
def _hexagon() -> Image.Image:
    mask = Image.new("1", (2 * _X, 2 * _Y))
    ImageDraw.Draw(mask).polygon(_outline(_X, _Y, 0.49), fill=1)
    return mask


@lru_cache(maxsize=4)
def _backdrop(layout: Layout) -> Image.Image:
    return _in_palette(chart_of(layout).backdrop)


@lru_cache(maxsize=256)
def _tile(layout: Layout, index: int, planet: Planet) -> Image.Image:
    chart = chart_of(layout)
    x, y = chart.centres[index]
    tile = chart.backdrop.crop((x - _X, y - _Y, x + _X, y + _Y))
    _system(tile, planet, _X, _Y, chart.tints[index])
    return _in_palette(tile)


def draw(data: str) -> Image.Image:
    galaxy = Galaxy.model_validate_json(data)
    layout = tuple((planet.region, planet.x, planet.y) for planet in galaxy.planets)
    image = _backdrop(layout).copy()
    header = Image.new("RGB", (image.width, HEADER - 4), INK)
    _header(header, galaxy)
    image.paste(_in_palette(header))
    for index, (planet, (x, y)) in enumerate(zip(galaxy.planets, chart_of(layout).centres, strict=True)):
        image.paste(_tile(layout, index, planet), (x - _X, y - _Y), _hexagon())
    return image
