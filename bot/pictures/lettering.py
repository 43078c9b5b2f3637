"""Text on pictures: no boxes for missing glyphs, and always within its space."""

from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]
_FONTS = Path(__file__).parent / "fonts"


def unpacked(colour: int) -> Colour:
    """A card's 0xRRGGBB as Pillow takes it."""
    return colour >> 16, colour >> 8 & 255, colour & 255


# Opening the font again for each label would add 80 ms to the largest hex map, and over 2 s to its film.
@cache
def font(size: int, bold: bool = True) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), size)


def _shape(character: str, face: ImageFont.FreeTypeFont) -> bytes:
    image = Image.new("L", (32, 24))
    ImageDraw.Draw(image).text((12, 2), character, font=face, fill=255)
    return image.tobytes()


def missing(text: str) -> set[str]:
    """The characters that the font would draw as a box."""
    unsure = {character for character in text if not character.isascii()}
    if not unsure:
        return set()
    # The basic layout draws a lone vowel sign as it is. The full one adds a dotted circle, which would hide its box.
    face = font(16).font_variant(layout_engine=ImageFont.Layout.BASIC)
    box = _shape("\uffff", face)
    return {character for character in unsure if _shape(character, face) == box}


def drawable(text: str) -> str:
    """The text without the characters that the font lacks. The message beside the picture has it whole."""
    lacking = missing(text)
    return " ".join("".join(character for character in text if character not in lacking).split())


def _mask(text: str, size: int, width: int, bold: bool) -> Image.Image:
    text = drawable(text)
    smallest = size * 3 // 4
    while size > smallest and font(size, bold).getlength(text) > width:
        size -= 1
    face = font(size, bold)
    while len(text) > 2 and face.getlength(text) > width:
        text = text.removesuffix("…")[:-1].rstrip() + "…"
    mask = Image.new("L", (int(face.getlength(text)) + 4, size * 3 // 2))
    ImageDraw.Draw(mask).text((2, mask.height // 2), text, font=face, fill=255, anchor="lm")
    return mask


def write(
    image: Image.Image,
    at: tuple[float, float],
    text: str,
    size: int,
    colour: Colour,
    *,
    width: int = 2000,
    align: float = 0.5,
    bold: bool = True,
) -> int:
    """Write one line, shrunk and then shortened to fit `width`, and return its width. `align` 0 is left, 1 right."""
    mask = _mask(text, size, width, bold)
    image.paste(colour, (round(at[0] - mask.width * align), round(at[1] - mask.height / 2)), mask)
    return mask.width
