"""Who holds what in the underhive: a level of the hive for each gang, with a block for each territory."""

from collections.abc import Iterator
from math import ceil, cos, pi, sin

from PIL import Image, ImageDraw

from bot.pictures.lettering import Colour, unpacked, write
from rules.views.turf import Kind, Plot, Street, Turf

WIDTH = 1080
MARGIN = 24
GAP = 12
ACROSS = 3  # blocks in a row
# Heights, from the top down.
HEADER = 124
BANNER = 66
BLOCK = 100
FLOOR = 30
LEGEND = 76
BLOCK_WIDTH = (WIDTH - 2 * MARGIN - (ACROSS - 1) * GAP) // ACROSS
SOOT: Colour = (18, 18, 20)
STEEL: Colour = (62, 64, 70)
WHITE: Colour = (244, 242, 236)
GREY: Colour = (178, 178, 184)
HAZARD: Colour = (255, 214, 48)
_KINDS: dict[Kind, str] = {"battle": "Battle boon", "work": "Takes a worker", "downtime": "Downtime", "rare": "Rare"}
_MID = 100  # the centre and half-width of a mark's large drawing
# Corners, and the radii that alternate around them. Seven shapes against eight colours keep 56 gangs apart.
_EMBLEMS = ((3, (112,)), (4, (98,)), (5, (100, 48)), (24, (86,)), (4, (100, 38)), (6, (94,)), (8, (100, 60)))


def _ring(corners: int, radii: tuple[float, ...], drop: float = 0) -> list[tuple[float, float]]:
    steps = corners * len(radii)
    points = ((radii[step % len(radii)], 2 * pi * step / steps) for step in range(steps))
    return [(_MID + radius * sin(angle), _MID + drop - radius * cos(angle)) for radius, angle in points]


def _mark(shape: int | Kind, size: int) -> Image.Image:
    """A gang's emblem or a territory's icon, as a mask: drawn large and scaled down, for smooth edges."""
    mask = Image.new("L", (2 * _MID, 2 * _MID))
    pen = ImageDraw.Draw(mask)
    if isinstance(shape, int):
        corners, radii = _EMBLEMS[shape]
        pen.polygon(_ring(corners, radii, drop=24 if corners == 3 else 0), fill=255)
    elif shape == "battle":
        pen.polygon([(22, 14), (178, 14), (178, 110), (100, 196), (22, 110)], fill=255)
    elif shape == "work":
        pen.polygon(_ring(8, (98, 98, 66, 66)), fill=255)
        pen.circle((_MID, _MID), 32, fill=0)
    elif shape == "downtime":
        pen.circle((_MID, _MID), 90, fill=255)
        pen.circle((148, 70), 74, fill=0)
    else:
        pen.polygon([(48, 24), (152, 24), (198, 80), (100, 190), (2, 80)], fill=255)
        pen.line([(2, 80), (198, 80)], fill=0, width=12)
    return mask.resize((size, size), Image.Resampling.LANCZOS)


def _stamp(image: Image.Image, shape: int | Kind, x: int, y: int, size: int, colour: Colour) -> None:
    image.paste(colour, (x - size // 2, y - size // 2), _mark(shape, size))


def _shade(colour: Colour, share: float) -> Colour:
    red, green, blue = (round(dark + (light - dark) * share) for dark, light in zip(SOOT, colour, strict=True))
    return red, green, blue


def _block(image: Image.Image, plot: Plot, x: int, y: int, colour: Colour) -> None:
    pen = ImageDraw.Draw(image)
    right, bottom = x + BLOCK_WIDTH, y + BLOCK
    outline = [(x, y), (right - 22, y), (right, y + 22), (right, bottom), (x, bottom)]
    pen.polygon(outline, fill=SOOT if plot.coming else _shade(colour, 0.26))
    edge = HAZARD if plot.contested else _shade(colour, 0.6)
    pen.line([*outline, *outline[:2]], fill=edge, width=7 if plot.contested else 2, joint="curve")
    write(image, (x + 14, y + 31), plot.name, 31, GREY if plot.coming else WHITE, width=BLOCK_WIDTH - 38, align=0)
    _stamp(image, plot.kind, x + 32, y + 72, 32, colour)
    note = "under attack" if plot.contested else plot.note
    if note:
        write(image, (x + 56, y + 72), note, 29, HAZARD if plot.contested else WHITE, align=0)
    else:
        write(image, (x + 56, y + 72), plot.income, 29, WHITE, width=BLOCK_WIDTH - 70, align=0, bold=False)


def _girder(pen: ImageDraw.ImageDraw, y: int) -> None:
    zigzag = [(x, y + 14 * (step % 2)) for step, x in enumerate(range(0, WIDTH + 18, 18))]
    for line in (zigzag, [(0, y), (WIDTH, y)], [(0, y + 14), (WIDTH, y + 14)]):
        pen.line(line, fill=STEEL, width=3)


def _height(street: Street) -> int:
    return BANNER + ceil(len(street.plots) / ACROSS) * (BLOCK + GAP) - GAP + FLOOR


def _places(top: int) -> Iterator[tuple[int, int]]:
    while True:
        yield from ((MARGIN + along * (BLOCK_WIDTH + GAP), top) for along in range(ACROSS))
        top += BLOCK + GAP


def _street(image: Image.Image, street: Street, top: int) -> None:
    colour = unpacked(street.colour)
    middle = top + BANNER // 2 - 2
    _stamp(image, street.emblem % len(_EMBLEMS), MARGIN + 24, middle, 46, colour)
    used = write(image, (WIDTH - MARGIN, middle), street.score, 29, GREY, align=1, bold=False)
    write(image, (MARGIN + 58, middle), street.name, 37, colour, width=WIDTH - used - 140, align=0)
    for plot, (x, y) in zip(street.plots, _places(top + BANNER), strict=False):
        _block(image, plot, x, y, colour)
    _girder(ImageDraw.Draw(image), top + _height(street) - FLOOR + 6)


def draw(data: str) -> Image.Image:
    turf = Turf.model_validate_json(data)
    image = Image.new("RGB", (WIDTH, HEADER + sum(map(_height, turf.streets)) + LEGEND), SOOT)
    used = write(image, (WIDTH - MARGIN, 48), turf.subtitle, 32, GREY, align=1, bold=False)
    write(image, (MARGIN, 46), turf.title, 46, WHITE, width=WIDTH - used - 80, align=0)
    pen = ImageDraw.Draw(image)
    for x in range(-24, WIDTH, 56):
        pen.polygon([(x, 112), (x + 20, 92), (x + 48, 92), (x + 28, 112)], fill=HAZARD)
    top = HEADER
    for street in turf.streets:
        _street(image, street, top)
        top += _height(street)
    x, y = MARGIN + 20, top + LEGEND // 2 - 4
    for kind, text in _KINDS.items():
        _stamp(image, kind, x, y, 32, GREY)
        x += write(image, (x + 24, y), text, 29, GREY, align=0, bold=False) + 104
    return image
