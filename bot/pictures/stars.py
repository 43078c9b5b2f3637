"""The star map."""

import random
from itertools import pairwise
from math import atan2, cos, degrees, dist, pi, sin

from PIL import Image, ImageDraw

from bot.pictures import tokens
from bot.pictures.lettering import Colour, font, write
from bot.pictures.tokens import GREY, INK, WHITE, drawn_once, ring, stamp, token
from rules.views.stars import Fleet, Region, Route, StarMap

WIDTH, HEIGHT = 1200, 1690
HEADER = 170
LEGEND = 124
# Room round the outermost regions for their counters and names.
SIDE = 104
ABOVE = 104
BELOW = 84
TEAMS: tuple[Colour, ...] = ((255, 100, 89), (90, 180, 255), (255, 208, 74))
GREEN: Colour = (120, 230, 160)
_LANE: Colour = (52, 62, 98)
Point = tuple[float, float]


@drawn_once
def _emblem(team: int, size: int, colour: Colour) -> Image.Image:
    """A triangle, a square or a diamond, so that no team depends on its colour."""
    shapes = ([(x, y + 48) for x, y in ring(3, 228)], ring(4, 224, turn=pi / 4), ring(4, 200))
    return token(size, lambda pen: pen.polygon(shapes[team], fill=colour))


@drawn_once
def _mark(kind: str) -> Image.Image:
    def paint(pen: ImageDraw.ImageDraw) -> None:
        if kind == "convoy":
            pen.rounded_rectangle((20, 80, 380, 320), 32, fill=INK, outline=GREEN, width=44)
            for x in (144, 256):
                pen.line((x, 80, x, 320), fill=GREEN, width=32)
        elif kind == "probe":
            pen.circle((200, 200), 168, fill=INK, outline=WHITE, width=36)
            pen.circle((200, 200), 64, fill=WHITE)
        else:
            pen.circle((200, 200), 140, fill=INK, outline=GREY, width=36)

    return token(44, paint)


def _centre(x: int, y: int) -> Point:
    top, bottom = HEADER + ABOVE, HEIGHT - LEGEND - BELOW
    return SIDE + x * (WIDTH - 2 * SIDE) / 100, top + y * (bottom - top) / 100


def _backdrop(lanes: list[tuple[Point, Point]]) -> Image.Image:
    # Each is a mask, drawn at twice the size for smooth edges.
    sky = Image.new("L", (2 * WIDTH, 2 * HEIGHT))
    chance = random.Random(11)
    for _ in range(700):
        at = chance.uniform(0, 2 * WIDTH), chance.uniform(2 * HEADER, 2 * (HEIGHT - LEGEND))
        ImageDraw.Draw(sky).circle(at, chance.choice((1, 1, 2, 3)), fill=chance.randrange(40, 150))
    routes = Image.new("L", sky.size)
    for lane in lanes:
        ImageDraw.Draw(routes).line([(2 * x, 2 * y) for x, y in lane], fill=255, width=10)
    image = Image.new("RGB", (WIDTH, HEIGHT), INK)
    image.paste(WHITE, mask=sky.reduce(2))
    image.paste(_LANE, mask=routes.reduce(2))
    upper, lower = HEIGHT - LEGEND + 32, HEIGHT - LEGEND + 88
    marks = (
        (tokens.planet(GREY, 40), 50, upper, "Planet: VP a turn"),
        (_mark("convoy"), 400, upper, "Convoy due"),
        (_mark("probe"), 690, upper, "Probe"),
        (tokens.reticle(44), 900, upper, "Contact"),
    )
    for mark, x, y, text in marks:
        stamp(image, mark, x, y)
        write(image, (x + 32, y), text, 28, GREY, align=0, bold=False)
    _counter(image, Fleet(team=0, value=900), 80, lower)
    write(image, (142, lower), "Fleet value", 28, GREY, align=0, bold=False)
    _counter(image, Fleet(team=1, value=900, seen=3), 460, lower)
    write(image, (548, lower), "Seen in turn 3", 28, GREY, align=0, bold=False)
    write(image, (860, lower), "T3: no enemy then", 28, GREY, align=0, bold=False)
    return image


def _counter(image: Image.Image, fleet: Fleet, x: float, y: float) -> None:
    """Solid for a fleet that is known, and hollow for a sighting."""
    colour = TEAMS[fleet.team]
    sure = fleet.seen is None
    text = f"{fleet.value / 1000:.1f}k" if fleet.value >= 1000 else str(fleet.value)
    if not sure:
        text += f" T{fleet.seen}"
    half = font(28).getlength(text) / 2 + 25
    box = (x - half, y - 19, x + half, y + 19)
    ImageDraw.Draw(image).rounded_rectangle(box, 10, fill=colour if sure else INK, outline=colour, width=3)
    stamp(image, _emblem(fleet.team, 24, INK if sure else colour), x - half + 20, y)
    write(image, (x + 14, y), text, 28, INK if sure else colour)


def _route(image: Image.Image, route: Route, centres: list[Point]) -> None:
    pen = ImageDraw.Draw(image)
    colour = TEAMS[route.team]
    for start, end in pairwise(centres[index] for index in route.regions):
        angle = atan2(end[1] - start[1], end[0] - start[0])
        length = dist(start, end)
        # Kept to the right of the lane, so that fleets passing each other both show.
        x, y = start[0] - 8 * sin(angle), start[1] + 8 * cos(angle)
        along = [(x + step * cos(angle), y + step * sin(angle)) for step in range(0, int(length), 12)]
        dashes = list(pairwise(along))
        if route.strike:
            dashes = dashes[::2]
        for dash in dashes:
            pen.line(dash, fill=colour, width=7)
        pen.regular_polygon((along[len(along) * 4 // 9], 20), 3, rotation=(-90 - degrees(angle)) % 360, fill=colour)


def _region(image: Image.Image, region: Region, x: float, y: float, room: int) -> None:
    if region.contact:
        stamp(image, tokens.reticle(116), x, y)
    if region.points is None:
        stamp(image, _mark("space"), x, y)
    elif region.owner is None:
        stamp(image, tokens.planet(GREY, 64), x, y)
        write(image, (x, y), str(region.points), 30, WHITE, width=52)
    else:
        stamp(image, _emblem(region.owner, 76, TEAMS[region.owner]), x, y)
        drop = 10 if region.owner == 0 else 0  # a triangle is widest near its foot
        write(image, (x, y + drop), str(region.points), 30, INK, width=44)
    if region.convoy:
        stamp(image, _mark("convoy"), x - 62, y)
    if region.probe:
        stamp(image, _mark("probe"), x + 60, y)
    elif region.scouted:
        write(image, (x + 36, y - 20), f"T{region.scouted}", 26, GREY, align=0, bold=False)
    half = min(font(29).getlength(region.name), room) / 2 + 4
    ImageDraw.Draw(image, "RGBA").rounded_rectangle((x - half, y + 40, x + half, y + 74), 8, fill=(*INK, 215))
    colour = GREY if region.points is None else WHITE
    write(image, (x, y + 56), region.name, 29, colour, width=room, bold=region.points is not None)


def _header(image: Image.Image, chart: StarMap) -> None:
    used = write(image, (WIDTH - 32, 48), chart.subtitle, 32, WHITE, align=1, bold=False)
    write(image, (32, 46), chart.title, 44, WHITE, width=WIDTH - used - 90, align=0)
    for index, team in enumerate(chart.teams):
        x = 58 + index * (WIDTH - 40) // len(chart.teams)
        stamp(image, _emblem(index, 48, TEAMS[index]), x, 122)
        used = write(image, (x + 38, 122), team.name, 36, TEAMS[index], align=0)
        write(image, (x + 52 + used, 122), team.score, 36, WHITE, align=0, bold=False)


def draw(data: str) -> Image.Image:
    chart = StarMap.model_validate_json(data)
    centres = [_centre(region.x, region.y) for region in chart.regions]
    image = _backdrop([(centres[a], centres[b]) for a, b in chart.lanes])
    _header(image, chart)
    for route in chart.routes:
        _route(image, route, centres)
    for region, (x, y) in zip(chart.regions, centres, strict=True):
        beside = (abs(x - other[0]) - 8 for other in centres if other != (x, y) and abs(y - other[1]) < 80)
        _region(image, region, x, y, int(min([200, *beside])))
    for region, (x, y) in zip(chart.regions, centres, strict=True):
        # A third counter goes below, since above it would hide the next region's name.
        for fleet, drop in zip(region.fleets, (-60, -100, 98), strict=False):
            _counter(image, fleet, x, y + drop)
    return image
