"""The colours, emblems and heading of a club's pictures."""

from math import pi

from PIL import Image, ImageDraw

from bot.pictures.lettering import Colour, write
from bot.pictures.tokens import GREY, WHITE, drawn_once, ring, token

WIDTH = 1080
MARGIN = 28
HEADER = 150
NIGHT: Colour = (17, 21, 32)
PANEL: Colour = (30, 36, 53)
GOLD: Colour = (250, 204, 80)
# Nine colours against eight shapes keep 72 holders apart.
_COLOURS: tuple[Colour, ...] = (
    (255, 138, 61),
    (90, 180, 255),
    (120, 214, 130),
    (214, 146, 246),
    (255, 116, 140),
    (84, 220, 210),
    (226, 214, 120),
    (170, 176, 255),
    (226, 184, 150),
)
_SHAPES = (
    [(x, y + 44) for x, y in ring(3, 222)],
    ring(4, 216, turn=pi / 4),
    ring(5, 206, 100),
    ring(32, 176),
    ring(4, 200),
    ring(4, 200, 76, turn=pi / 4),
    [(x, y - 44) for x, y in ring(3, 222, turn=pi / 2)],
    ring(8, 200, 124),
)


def colour(index: int) -> Colour:
    return _COLOURS[index % len(_COLOURS)]


@drawn_once
def emblem(index: int, size: int) -> Image.Image:
    return token(size, lambda pen: pen.polygon(_SHAPES[index % len(_SHAPES)], fill=colour(index)))


def sheet(title: str, subtitle: str, height: int) -> Image.Image:
    image = Image.new("RGB", (WIDTH, HEADER + height), NIGHT)
    write(image, (MARGIN, 50), title, 52, WHITE, width=WIDTH - 2 * MARGIN, align=0)
    write(image, (MARGIN, 104), subtitle, 32, GREY, width=WIDTH - 2 * MARGIN, align=0, bold=False)
    ImageDraw.Draw(image).rectangle((MARGIN, HEADER - 14, WIDTH - MARGIN, HEADER - 10), fill=GOLD)
    return image
