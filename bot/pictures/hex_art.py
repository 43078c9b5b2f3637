"""The hex map's terrain, emblems and structures. Each is drawn on a square of 400 and scaled down once."""

from collections.abc import Callable, Sequence

from PIL import Image, ImageDraw

from bot.pictures.lettering import Colour, unpacked
from bot.pictures.tokens import INK, WHITE, drawn_once, ring, token
from rules.views.hexmap import BANNERS

Pen = ImageDraw.ImageDraw
Points = Sequence[tuple[float, float]]
GROUND: dict[str, Colour] = {
    "city": (70, 66, 92),
    "town": (122, 84, 66),
    "outpost": (78, 94, 108),
    "jungle": (20, 104, 78),
    "forest": (44, 78, 44),
    "mountain": (104, 98, 94),
    "swamp": (70, 74, 40),
    "plain": (138, 122, 70),
}
_SCAFFOLD: Colour = (160, 168, 190)


def rgb(banner: int) -> Colour:
    return unpacked(BANNERS[banner].colour)


def _city(pen: Pen) -> None:
    for left, top, right in ((30, 190, 120), (280, 150, 370), (135, 90, 265)):
        pen.rectangle((left, top, right, 360), fill=(214, 212, 232))
        for y in range(top + 28, 320, 56):
            for x in range(left + 20, right - 25, 36 if right - left > 100 else 32):
                pen.rectangle((x, y, x + 18, y + 28), fill=GROUND["city"])
    pen.polygon([(150, 90), (200, 0), (250, 90)], fill=(214, 212, 232))


def _town(pen: Pen) -> None:
    for x, y, half in ((285, 190, 85), (130, 220, 100)):
        pen.rectangle((x - half + 15, y, x + half - 15, y + 130), fill=(240, 220, 190), outline=GROUND["town"], width=6)
        pen.polygon([(x - half - 15, y), (x, y - 115), (x + half + 15, y)], fill=(236, 146, 104))
        pen.rectangle((x - 20, y + 55, x + 20, y + 130), fill=GROUND["town"])


def _outpost(pen: Pen) -> None:
    steel = (206, 222, 234)
    pen.line([(120, 365), (165, 180), (235, 180), (280, 365), (150, 250), (250, 250), (120, 365)], steel, 22, "curve")
    pen.rectangle((125, 100, 275, 185), fill=steel)
    pen.rectangle((150, 118, 250, 148), fill=GROUND["outpost"])
    pen.polygon([(95, 100), (200, 30), (305, 100)], fill=steel)


def _jungle(pen: Pen) -> None:
    pen.line([(175, 370), (205, 260), (200, 140)], (206, 186, 120), 34, "curve")
    for side in (-1, 1):
        for leaf in (
            ((90, -45), (190, 20), (90, 12)),
            ((45, -90), (150, -95), (70, -38)),
            ((95, 35), (140, 135), (50, 62)),
        ):
            pen.polygon([(200, 135), *((200 + side * x, 135 + y) for x, y in leaf)], fill=(130, 232, 150))


def _forest(pen: Pen) -> None:
    for x, top, shade in ((95, 120, (96, 160, 92)), (305, 120, (96, 160, 92)), (200, 30, (146, 204, 124))):
        pen.rectangle((x - 14, 300, x + 14, 365), fill=(170, 134, 92))
        for tip, foot, half in ((top, top + 135, 68), (top + 70, 315, 92)):
            pen.polygon([(x, tip), (x + half, foot), (x - half, foot)], fill=shade)


def _mountain(pen: Pen) -> None:
    pen.polygon([(170, 345), (290, 140), (400, 345)], fill=(160, 154, 150))
    pen.polygon([(0, 345), (160, 50), (320, 345)], fill=(190, 184, 178))
    pen.polygon([(160, 50), (320, 345), (185, 345)], fill=(66, 62, 62))
    pen.polygon([(160, 50), (222, 164), (184, 146), (156, 184), (132, 146), (98, 164)], fill=WHITE)


def _swamp(pen: Pen) -> None:
    for box in ((20, 265, 300, 335), (150, 315, 390, 375)):
        pen.ellipse(box, fill=(96, 170, 170))
    for foot, x, top in ((150, 100, 120), (190, 190, 50), (230, 285, 110)):
        pen.line([(foot, 300), (x, top + 60)], (186, 200, 110), 16)
        pen.rounded_rectangle((x - 22, top, x + 22, top + 105), 22, fill=(214, 164, 104))


def _plain(pen: Pen) -> None:
    for x, y in ((105, 215), (295, 250), (185, 350)):
        for dx, dy in ((-52, -56), (0, -82), (52, -56)):
            pen.line([(x + dx / 4, y), (x + dx, y + dy)], (208, 192, 124), 16)


_TERRAIN: dict[str, Callable[[Pen], None]] = {
    "city": _city,
    "town": _town,
    "outpost": _outpost,
    "jungle": _jungle,
    "forest": _forest,
    "mountain": _mountain,
    "swamp": _swamp,
    "plain": _plain,
}


def terrain(kind: str, size: int) -> Image.Image:
    return token(size, _TERRAIN[kind])


def _cross(arm: float, reach: float) -> Points:
    quarter = ((-arm, -reach), (arm, -reach), (arm, -arm))
    corners = (complex(x, y) * turn for turn in (1, 1j, -1, -1j) for x, y in quarter)
    return [(z.real, z.imag) for z in corners]


_SHAPES: dict[str, list[Points]] = {
    "triangle": [[(200, 45), (335, 285), (65, 285)]],
    "square": [[(95, 95), (305, 95), (305, 305), (95, 305)]],
    "circle": [ring(40, 128)],
    "diamond": [[(200, 35), (320, 200), (200, 365), (80, 200)]],
    "cross": [[(200 + x, 200 + y) for x, y in _cross(44, 148)]],
    "star": [ring(5, 168, 72)],
    "wedge": [[(200, 355), (335, 115), (65, 115)]],
    "saltire": [[(200 + (x - y) * 0.707, 200 + (x + y) * 0.707) for x, y in _cross(38, 152)]],
    "ring": [ring(40, 146)],
    "hourglass": [[(100, 75), (300, 75), (220, 200), (300, 325), (100, 325), (180, 200)]],
    "crescent": [ring(40, 146)],
    "bars": [[(75, y), (325, y), (325, y + 76), (75, y + 76)] for y in (100, 224)],
}
_HOLES = {"ring": ((200, 200), 82), "crescent": ((268, 180), 112)}


@drawn_once
def emblem(banner: int, size: int) -> Image.Image:
    def paint(pen: Pen) -> None:
        shape = BANNERS[banner].shape
        pen.circle((200, 200), 198, fill=INK)
        for outline in _SHAPES[shape]:
            pen.polygon(outline, fill=rgb(banner))
        if shape in _HOLES:
            pen.circle(*_HOLES[shape], fill=INK)

    return token(size, paint)


_STRUCTURES: dict[str, Points] = {
    "Power Station": [(240, 50), (105, 225), (188, 225), (158, 350), (298, 168), (212, 168)],
    "Shield Generator": [(200, 60), (310, 100), (305, 220), (265, 295), (200, 345), (135, 295), (95, 220), (90, 100)],
    "Manufactorum": [(75, 320), (75, 75), (135, 75), (135, 205), (230, 140), (230, 205), (325, 140), (325, 320)],
    "Bastion": [
        *((90, 75), (140, 75), (140, 120), (175, 120), (175, 75), (225, 75), (225, 120), (260, 120), (260, 75)),
        *((310, 75), (310, 170), (275, 195), (290, 325), (110, 325), (125, 195), (90, 170)),
    ],
}
STRUCTURES = tuple(_STRUCTURES)


@drawn_once
def structure(kind: str, size: int, *, finished: bool = True) -> Image.Image:
    """Dark on a white plaque when it is finished, and the other way round while it is being built."""

    def paint(pen: Pen) -> None:
        pen.rounded_rectangle(
            (4, 4, 396, 396), 70, fill=WHITE if finished else INK, outline=INK if finished else _SCAFFOLD, width=18
        )
        pen.polygon(_STRUCTURES[kind], fill=INK if finished else _SCAFFOLD)

    return token(size, paint)


def arrow(colour: Colour, degrees: int, size: int, *, open_: bool) -> Image.Image:
    """Solid for a battle to come, and hollow for an attack that is settled."""

    def paint(pen: Pen) -> None:
        turn = 1j ** (degrees / 90)
        shape = ((-170, -52), (10, -52), (10, -125), (175, 0), (10, 125), (10, 52), (-170, 52))
        points = [(200 + z.real, 200 + z.imag) for z in (complex(*point) * turn for point in shape)]
        pen.line([*points, *points[:2]], INK, 46, "curve")
        pen.polygon(points, fill=colour if open_ else INK, outline=colour, width=24)

    return token(size, paint)
