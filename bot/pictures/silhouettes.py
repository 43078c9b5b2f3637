"""Plain outlines of starfighters, seen from above."""

from PIL import Image, ImageDraw

from bot.pictures.lettering import Colour
from rules.core.words.names import fold

# Each shape is the right half of a ship, nose up, from -50 to 50 both ways, and is mirrored.
# Four numbers are an ellipse's box; more are a polygon's corners. A shape that starts with "|" is not mirrored.
_FUSELAGE = "0 -48 3 -46 7 8 8 38 0 42"
_SHAPES = {
    "z95": f"{_FUSELAGE}; 6 12 42 22 42 30 6 34; 40 -4 43 -4 44 32 39 32; 8 6 15 6 15 44 8 44",
    "t70": f"{_FUSELAGE}; 6 12 44 20 44 28 6 38; 42 -34 45 -34 46 32 41 32; 7 2 21 26; 10 20 18 20 17 48 11 48",
    "xwing": f"{_FUSELAGE}; 6 12 44 16 44 28 6 38; 42 -32 45 -32 46 32 41 32; 9 4 19 4 19 30 17 48 11 48 9 30",
    "awing": "0 -42 14 -38 30 14 26 28 0 26; 13 16 23 16 22 46 14 46; 32 -14 35 -14 36 18 28 18",
    "ywing": "0 -48 7 -46 13 -20 5 -16 6 24 0 26; 4 2 26 2 26 12 4 12; 19 -16 33 2; 19 -7 33 -7 33 22 19 22; "
    "19 20 21 20 21 48 19 48; 31 20 33 20 33 48 31 48; 19 43 33 43 33 48 19 48",
    "bwing": "-9 -48 9 -28; 0 -32 6 -32 7 0 4 44 0 44; 0 -22 12 -22 12 2 0 2; 8 -16 42 -10 42 -4 8 -3; "
    "40 -16 44 -16 44 2 40 2; 0 40 8 40 8 48 0 48",
    "ewing": "0 -48 3 -46 9 0 10 34 0 38; 8 4 26 14 42 34 40 40 8 30; 19 0 30 0 30 42 19 42; 41 4 44 4 45 42 40 42",
    "kwing": "0 -34 7 -32 11 -10 10 30 0 36; 8 -8 48 -4 48 6 8 10; 8 12 38 24 36 31 8 24; 15 -20 25 -20 25 34 15 34",
    "uwing": "0 -8 8 -4 11 40 0 42; 10 -48 14 -48 22 8 22 24 9 24; 10 24 30 24 30 30 10 30; 21 16 31 16 30 48 22 48",
    "hwk": "0 -48 4 -44 7 -14 5 -6 10 6 10 36 0 40; 8 12 26 18 26 30 8 30; 23 4 30 10 34 46 23 40",
    "auzituck": "-17 -30 17 34; 12 -2 44 8 44 18 12 24; 37 -18 45 -18 45 24 37 24; 7 -44 11 -44 11 -20 7 -20; "
    "5 24 15 24 14 44 6 44",
    "scurrg": "0 -40 8 -38 12 -10 12 28 0 32; 10 -8 44 0 44 20 10 24; 30 -22 42 -22 44 44 30 44",
    "arc170": "0 -46 5 -42 8 -4 6 40 0 46; 6 0 47 4 47 13 6 20; 9 -20 21 -20 21 34 9 34; 44 -34 47 -34 48 16 43 16",
    "yt1300": "-36 -26 36 46; 5 -48 12 -48 27 -10 5 -10; |26 4 38 -8 38 -26 43 -32 48 -26 48 -4 32 18",
    "yt2400": "|-46 -36 26 36; |20 -8 36 -8 36 8 20 8; |32 -30 39 -42 46 -30 46 30 32 30; |-24 28 4 28 4 46 -24 46",
    "vcx": "0 -48 9 -44 13 -28 42 8 42 24 24 38 0 38; 8 36 22 36 20 47 10 47",
}
_PLAIN = "0 -46 10 0 40 30 40 38 10 28 0 40"
_SCALE = 4


def silhouette(ship: str, size: int, colour: Colour) -> Image.Image:
    """Drawn large and scaled down, for smooth edges."""
    shapes = next((shapes for key, shapes in _SHAPES.items() if key in fold(ship)), _PLAIN)
    mask = Image.new("L", (100 * _SCALE, 100 * _SCALE))
    pen = ImageDraw.Draw(mask)
    for shape in shapes.split("; "):
        numbers = [int(number) for number in shape.removeprefix("|").split()]
        for side in (1,) if shape.startswith("|") else (1, -1):
            points = [
                ((50 + side * x) * _SCALE, (50 + y) * _SCALE) for x, y in zip(numbers[::2], numbers[1::2], strict=True)
            ]
            if len(points) == 2:
                (left, right), (top, bottom) = (sorted(axis) for axis in zip(*points, strict=True))
                pen.ellipse((left, top, right, bottom), fill=255)
            else:
                pen.polygon(points, fill=255)
    image = Image.new("RGBA", (size, size), colour)
    image.putalpha(mask.resize((size, size), Image.Resampling.LANCZOS))
    return image
