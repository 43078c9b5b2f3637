"""The hex map: terrain, territories, structures and the round's attacks."""

import random
from dataclasses import dataclass
from math import atan2, ceil, cos, degrees, radians, sin, sqrt

from PIL import Image, ImageDraw

from bot.pictures import hex_art as art
from bot.pictures.lettering import Colour, write
from bot.pictures.tokens import INK, WHITE, drawn_once, stamp
from rules.views.hexmap import Force, HexMap, Thrust

WIDTH = 1200
WIDEST = 1400
_COLOURS = 64  # with the width, this keeps 300 contested hexes under 400 KB
GREY: Colour = (176, 184, 204)
# These three are for a picture of WIDTH, and grow with it.
_MARGIN = 24
_HEADER = 140
_LINE = 62
_LARGEST, _SMALLEST = 110, 50  # a hex's radius
_ACROSS = ((1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1))  # the cell over each edge, in columns and half-rows
_BAND = 0.32  # of a radius; half of it lies inside the hex
_FINE = 3  # shapes are drawn this many times larger, for smooth edges
_RISING = "Being built"
_OPEN = "Battle to play"
_SETTLED = "Attack settled"
Cell = tuple[int, int]


@dataclass(frozen=True)
class Chart:
    """What does not change as the war goes on."""

    backdrop: Image.Image  # down to the foot of the map
    centres: dict[str, tuple[int, int]]
    radius: int
    scale: float


def _cell(name: str) -> Cell:
    column = ord(name[0]) - ord("A")
    return column, 2 * int(name[1:]) + column % 2


def _corner(index: int, reach: float, middle: float) -> tuple[float, float]:
    return middle + reach * cos(radians(60 * index)), middle + reach * sin(radians(60 * index))


@drawn_once
def _tile(kind: str, radius: int) -> Image.Image:
    size = (radius + 2) * _FINE
    image = Image.new("RGBA", (2 * size, 2 * size))
    pen = ImageDraw.Draw(image)
    pen.polygon([_corner(i, size - _FINE, size) for i in range(6)], fill=INK)
    pen.polygon([_corner(i, size - 4 * _FINE, size) for i in range(6)], fill=art.GROUND[kind])
    image = image.reduce(_FINE)
    icon = art.terrain(kind, round(radius * 0.86))
    image.alpha_composite(icon, (radius + 2 - icon.width // 2, round(radius * 1.26) - icon.height // 2))
    return image


@drawn_once
def _border(edges: tuple[bool, ...], radius: int) -> Image.Image:
    """A mask: a band inside those edges where the territory ends."""
    size = (radius + 2) * _FINE
    reach = (radius + 0.5) * _FINE
    outline = [_corner(i, reach, size) for i in range(6)]
    mask = Image.new("L", (2 * size, 2 * size))
    pen = ImageDraw.Draw(mask)
    for edge in (index for index in range(6) if edges[index]):
        pen.line((outline[edge], outline[(edge + 1) % 6]), 255, round(reach * _BAND))
        for end in (edge, (edge + 1) % 6):
            pen.circle(outline[end], reach * _BAND / 2, fill=255)
    inside = Image.new("L", mask.size)
    ImageDraw.Draw(inside).polygon(outline, fill=255)
    inside.paste(mask, mask=inside.copy())
    return inside.reduce(_FINE)


def _chart(land: dict[str, str]) -> Chart:
    cells = {name: _cell(name) for name in land}
    left, top = (min(values) for values in zip(*cells.values(), strict=True))
    right, bottom = (max(values) for values in zip(*cells.values(), strict=True))
    across, down = 1.5 * (right - left) + 2, sqrt(3) / 2 * (bottom - top + 2)  # in radii
    fit = min((WIDTH - 2 * _MARGIN) / across, 1.4 * WIDTH / down)
    width = min(WIDEST, round(WIDTH * max(1, _SMALLEST / fit)))
    scale = width / WIDTH
    radius = int(min(_LARGEST, fit * scale))
    foot = round((_HEADER + _MARGIN) * scale + down * radius)
    image = Image.new("RGB", (width, foot), INK)
    pen = ImageDraw.Draw(image, "RGBA")
    chance = random.Random(40)
    for _ in range(260):
        at = (chance.uniform(0, width), chance.uniform(_HEADER * scale, foot))
        pen.circle(at, chance.choice((1, 1, 2)) * scale, fill=(*WHITE, chance.randrange(30, 130)))
    x0, y0 = (width - across * radius) / 2 + radius, _HEADER * scale + sqrt(3) / 2 * radius
    centres = {
        name: (round(x0 + 1.5 * radius * (x - left)), round(y0 + sqrt(3) / 2 * radius * (y - top)))
        for name, (x, y) in cells.items()
    }
    for name, kind in land.items():
        stamp(image, _tile(kind, radius), *centres[name])
    return Chart(image, centres, radius, scale)


def _legend(view: HexMap) -> tuple[str, ...]:
    """The marks that are on this map."""
    used = {*view.land.values(), *view.structures.values(), *view.building.values()}
    used |= {_OPEN if thrust.open else _SETTLED for thrust in view.thrusts}
    if view.building:
        used.add(_RISING)
    return tuple(each for each in (*art.GROUND, *art.STRUCTURES, _RISING, _OPEN, _SETTLED) if each in used)


def _key(legend: tuple[str, ...], width: int) -> Image.Image:
    scale = width / WIDTH
    image = Image.new("RGB", (width, round((32 + _LINE * ceil(len(legend) / 4)) * scale)), INK)
    ImageDraw.Draw(image).line((0, 12 * scale, width, 12 * scale), (48, 54, 80), round(2 * scale))
    for index, name in enumerate(legend):
        x, y = (52 + 292 * (index % 4)) * scale, (54 + _LINE * (index // 4)) * scale
        stamp(image, _mark(name, round(50 * scale)), x, y)
        text = name[0].upper() + name[1:].removesuffix(" Generator")
        write(image, (x + 36 * scale, y), text, round(31 * scale), GREY, width=round(214 * scale), align=0, bold=False)
    return image


def _mark(name: str, size: int) -> Image.Image:
    if name in (_OPEN, _SETTLED):
        return art.arrow(WHITE, 0, size, open_=name == _OPEN)
    if name not in art.GROUND:
        return art.structure("Bastion" if name == _RISING else name, size, finished=name != _RISING)
    image = Image.new("RGBA", (size, size), art.GROUND[name])
    image.alpha_composite(art.terrain(name, size - 6), (3, 2))
    return image


def _territory(image: Image.Image, chart: Chart, force: Force) -> None:
    cells = {_cell(name) for name in force.hexes}
    radius = chart.radius
    for name in force.hexes:
        column, row = _cell(name)
        x, y = chart.centres[name]
        mask = _border(tuple((column + dx, row + dy) not in cells for dx, dy in _ACROSS), radius)
        image.paste(art.rgb(force.banner), (x - mask.width // 2, y - mask.height // 2), mask)
        stamp(image, art.emblem(force.banner, round(radius * 0.56)), x - radius * 0.56, y + radius * 0.04)


def _armies(image: Image.Image, chart: Chart, forces: list[Force], lines: int) -> None:
    scale = chart.scale
    for index, force in enumerate(forces):
        x, y = (52 + 584 * (index // lines)) * scale, chart.backdrop.height + (index % lines + 0.5) * _LINE * scale
        stamp(image, art.emblem(force.banner, round(62 * scale)), x, y)
        end = x + 516 * scale
        size = round(36 * scale)
        if force.serves is None:
            used = write(image, (end, y), str(len(force.hexes)), size, WHITE, align=1)
        else:
            stamp(image, art.emblem(force.serves, round(46 * scale)), end - 20 * scale, y)
            used = round(44 * scale)
            used += write(image, (end - used, y), "serves", round(28 * scale), GREY, align=1, bold=False)
        write(
            image,
            (x + 36 * scale, y),
            force.name,
            size,
            art.rgb(force.banner),
            width=round(466 * scale) - used,
            align=0,
        )


def _thrust(image: Image.Image, chart: Chart, thrust: Thrust) -> None:
    x0, y0 = chart.centres[thrust.origin]
    x1, y1 = chart.centres[thrust.target]
    heading = round(degrees(atan2(y1 - y0, x1 - x0)) / 30) * 30
    arrow = art.arrow(
        art.rgb(thrust.banner), heading, round(chart.radius * (0.8 if thrust.open else 0.6)), open_=thrust.open
    )
    # An arrow up or down is set to one side, clear of the hex's name.
    aside = 0.0
    if x0 == x1:
        aside = chart.radius * (0.44 if y1 > y0 else -0.44)
    stamp(image, arrow, (x0 + x1) / 2 + aside, (y0 + y1) / 2)


def _name(image: Image.Image, chart: Chart, name: str, *, contested: bool) -> None:
    x, y = chart.centres[name]
    radius = chart.radius
    up = y - radius * 0.43
    size = round(radius * 0.43)
    width = round(radius * 1.05)
    if contested:
        half = radius * (0.1 + 0.15 * len(name))
        ImageDraw.Draw(image).rounded_rectangle(
            (x - half, up - radius / 4, x + half, up + radius / 4), radius / 8, WHITE, INK, 2
        )
        write(image, (x, up), name, size, INK, width=width)
        return
    write(image, (x + 2, up + 2), name, size, INK, width=width)
    write(image, (x, up), name, size, WHITE, width=width)


def draw(data: str) -> Image.Image:
    view = HexMap.model_validate_json(data)
    lines = (len(view.forces) + 1) // 2
    chart = _chart(view.land)
    width, foot = chart.backdrop.size
    radius = chart.radius
    scale = chart.scale
    key = _key(_legend(view), width)
    image = Image.new("RGB", (width, foot + round(lines * _LINE * scale) + key.height), INK)
    image.paste(chart.backdrop)
    image.paste(key, (0, image.height - key.height))
    write(image, (image.width / 2, 46 * scale), view.title, round(50 * scale), WHITE, width=round(1140 * scale))
    write(image, (image.width / 2, 100 * scale), view.subtitle, round(33 * scale), GREY, bold=False)
    for force in view.forces:
        _territory(image, chart, force)
    for thrust in view.thrusts:
        _thrust(image, chart, thrust)
    for name, kind in (view.structures | view.building).items():
        x, y = chart.centres[name]
        plaque = art.structure(kind, round(radius * 0.52), finished=name in view.structures)
        stamp(image, plaque, x + radius * 0.55, y + radius * 0.04)
    contested = {thrust.target for thrust in view.thrusts if thrust.open}
    for name in chart.centres:
        _name(image, chart, name, contested=name in contested)
    _armies(image, chart, view.forces, lines)
    return image.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
