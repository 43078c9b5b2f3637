"""The galaxy map: who holds each system, and what is on it."""

from functools import cache, partial

from PIL import Image, ImageDraw

from bot.pictures import tokens
from bot.pictures.galaxy_chart import CELL, CORNERS, HEADER, PEAK, REGIONS, ROW, chart_of, shade
from bot.pictures.lettering import Colour, write
from bot.pictures.tokens import ALARM, GREY, INK, SIDES, WHITE, stamp
from rules.views.galaxy import Galaxy, Planet, Power

_HELD: tuple[Colour, ...] = ((150, 66, 18), (24, 84, 156))
_HALF_WIDTH, _HALF_HEIGHT = CELL // 2, (ROW + PEAK) // 2  # of a hexagon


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
    colour = WHITE
    up = y - 22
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


# The sheet takes 70 ms to draw, which would add 2 s to a campaign's film.
@cache
def _palette() -> Image.Image:
    """Taken from a sheet of everything that a map can show, so that no colour shifts from one turn to the next."""
    sheet = Image.new("RGB", (len(REGIONS) * CELL, HEADER + 8 * _HALF_HEIGHT), INK)
    _header(sheet, Galaxy(title="Galaxy", subtitle="Turn", powers=[Power(name="Side", score="0")] * 2, planets=[]))
    pen = ImageDraw.Draw(sheet)
    plain = partial(Planet, name="System", region="", x=0, y=0, points=100)
    for column, tint in enumerate(REGIONS):
        held = plain(owner=column % 2, base=column % 2)
        planets = (plain(smaller=True), plain(recruits=(0, 1), attacked=True), held, plain(ruined=True))
        for row, planet in enumerate(planets):
            x, y = _HALF_WIDTH + column * CELL, HEADER + (2 * row + 1) * _HALF_HEIGHT
            pen.polygon(_outline(x, y, 0.5), fill=shade(tint), outline=tint, width=3)
            _system(sheet, planet, x, y, tint)
    return sheet.quantize(method=Image.Quantize.FASTOCTREE).crop((0, 0, 1, 1))  # only its palette is wanted


def draw(data: str) -> Image.Image:
    galaxy = Galaxy.model_validate_json(data)
    chart = chart_of(tuple((planet.region, planet.x, planet.y) for planet in galaxy.planets))
    image = chart.backdrop.copy()
    _header(image, galaxy)
    for planet, (x, y), tint in zip(galaxy.planets, chart.centres, chart.tints, strict=True):
        _system(image, planet, x, y, tint)
    return image.quantize(palette=_palette(), dither=Image.Dither.NONE)
