"""The maps' counters. Each is drawn large and scaled down, for smooth edges."""

from collections.abc import Callable
from functools import lru_cache
from math import cos, pi, sin

from PIL import Image, ImageDraw

from bot.pictures.lettering import Colour

SIDES: tuple[Colour, Colour] = ((255, 138, 61), (90, 180, 255))
INK: Colour = (9, 11, 24)
WHITE: Colour = (240, 243, 250)
GREY: Colour = (160, 168, 190)
ALARM: Colour = (255, 226, 74)
_MID = 200  # the centre and half-width of the large drawing

# For the pieces that a map shows many times over. Each takes 2 to 4 ms to draw, so drawing them afresh would
# add over a second to the largest hex map, and several seconds to a campaign's film.
drawn_once = lru_cache(maxsize=256)


def ring(corners: int, *radii: float, turn: float = -pi / 2) -> list[tuple[float, float]]:
    steps = corners * len(radii)
    angles = (turn + 2 * pi * step / steps for step in range(steps))
    return [
        (_MID + radii[i % len(radii)] * cos(a), _MID + radii[i % len(radii)] * sin(a)) for i, a in enumerate(angles)
    ]


def token(size: int, paint: Callable[[ImageDraw.ImageDraw], None]) -> Image.Image:
    image = Image.new("RGBA", (2 * _MID, 2 * _MID))
    paint(ImageDraw.Draw(image))
    return image.resize((size, size), Image.Resampling.LANCZOS)


def _outline(side: int, radius: float) -> list[tuple[float, float]]:
    """The first side is a triangle and the second a square, so that neither depends on its colour."""
    if side:
        return ring(4, radius * 1.08, turn=pi / 4)
    return [(x, y + radius * 0.22) for x, y in ring(3, radius * 1.14)]


@drawn_once
def planet(tint: Colour, size: int) -> Image.Image:
    def paint(pen: ImageDraw.ImageDraw) -> None:
        for step in range(24):
            light = 0.42 + 0.4 * step / 23
            shade = tuple(round(channel * light) for channel in tint)
            pen.circle((_MID - step * 2.6, _MID - step * 2.9), 186 - step * 5.2, fill=shade)
        pen.circle((_MID, _MID), 190, outline=tuple(min(255, channel + 70) for channel in tint), width=9)

    return token(size, paint)


@drawn_once
def held(side: int, size: int) -> Image.Image:
    def paint(pen: ImageDraw.ImageDraw) -> None:
        pen.polygon(_outline(side, 190), fill=WHITE)
        pen.polygon(_outline(side, 174 if side else 166), fill=SIDES[side])
        pen.polygon(_outline(side, 70), fill=INK)

    return token(size, paint)


def base(side: int, size: int) -> Image.Image:
    def paint(pen: ImageDraw.ImageDraw) -> None:
        pen.circle((_MID, _MID), 194, fill=INK, outline=SIDES[side], width=26)
        pen.rectangle((118, 84, 146, 326), fill=WHITE)
        flag = [(146, 84), (310, 84), (310, 220), (146, 220)] if side else [(146, 76), (330, 156), (146, 236)]
        pen.polygon(flag, fill=SIDES[side])

    return token(size, paint)


@drawn_once
def recruit(side: int, size: int) -> Image.Image:
    def paint(pen: ImageDraw.ImageDraw) -> None:
        points = 4 if side else 5
        pen.polygon(ring(points, 200, 104), fill=INK)
        pen.polygon(ring(points, 172, 76), fill=SIDES[side])

    return token(size, paint)


@drawn_once
def hexagon(size: int) -> Image.Image:
    return token(size, lambda pen: pen.polygon(ring(6, 190), fill=INK, outline=WHITE, width=50))


def ruin(size: int) -> Image.Image:
    def paint(pen: ImageDraw.ImageDraw) -> None:
        pen.circle((_MID, _MID), 170, fill=(84, 82, 92))
        for crack in ([(210, 0), (170, 130), (235, 200), (175, 280), (205, 400)], [(0, 230), (110, 190), (200, 170)]):
            pen.line(crack, fill=(214, 76, 66), width=54, joint="curve")
            pen.line(crack, fill=(0, 0, 0, 0), width=28, joint="curve")
        pen.circle((_MID, _MID), 290, outline=(0, 0, 0, 0), width=120)

    return token(size, paint)


def reticle(size: int) -> Image.Image:
    def paint(pen: ImageDraw.ImageDraw) -> None:
        pen.circle((_MID, _MID), 168, outline=ALARM, width=22)
        for inner, outer in zip(ring(4, 136, turn=pi / 4), ring(4, 226, turn=pi / 4), strict=True):
            pen.line((inner, outer), fill=ALARM, width=28)

    return token(size, paint)


def stamp(image: Image.Image, mark: Image.Image, x: float, y: float) -> None:
    image.paste(mark, (round(x - mark.width / 2), round(y - mark.height / 2)), mark)
