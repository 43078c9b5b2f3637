"""Maps and charts. Each kind is a module here with `draw(data) -> Image`, fed by its namesake in rules.views."""

from __future__ import annotations

import importlib
import io
from typing import TYPE_CHECKING

from bot.pictures import marks
from rules.core.notice import Picture
from rules.views.film import Film

if TYPE_CHECKING:
    from PIL.Image import Image

FILM = "film"
FILM_WIDTH = 720
_FAST_OCTREE = 2


def filename(picture: Picture) -> str:
    return "map.gif" if picture.kind == FILM else f"{picture.kind}.png"


def draw(picture: Picture) -> bytes:
    frames = _frames(picture)
    given = marks.give(frames)
    frames = [marks.marked(frame, given) for frame in frames]
    return _gif(frames) if picture.kind == FILM else _png(picture.kind, frames[0].data)


def key_lines(picture: Picture) -> list[str]:
    """Plain text for the message that carries the picture: the name behind each mark in it. Usually there is none."""
    return [f"{mark} {name}" for name, mark in marks.give(_frames(picture)).items()]


def _frames(picture: Picture) -> list[Picture]:
    return Film.model_validate_json(picture.data).frames if picture.kind == FILM else [picture]


def _image(kind: str, data: str) -> Image:
    # Imported on first use, to keep Pillow out of an idle bot's memory.
    image: Image = importlib.import_module(f"{__name__}.{kind}").draw(data)
    return image


def _png(kind: str, data: str) -> bytes:
    out = io.BytesIO()
    # A palette makes the file a third of the size, and is quicker than compressing full colour.
    image = _image(kind, data)
    if image.mode != "P":
        image = image.quantize(method=_FAST_OCTREE)
    image.save(out, "PNG", compress_level=2)
    return out.getvalue()


def _gif(frames: list[Picture]) -> bytes:
    from PIL import ImageOps

    last = _image(frames[-1].kind, frames[-1].data)
    size = (FILM_WIDTH, FILM_WIDTH * last.height // last.width)
    # Pillow would resize a palette image by nearest neighbour.
    drawn = (_image(frame.kind, frame.data).convert("RGB") for frame in frames)
    images = (ImageOps.pad(image, size, centering=(0.5, 0)) for image in drawn)
    first, *rest = (image.quantize(method=_FAST_OCTREE) for image in images)
    out = io.BytesIO()
    first.save(
        out, "GIF", save_all=True, append_images=rest, duration=[700] * len(rest) + [4000], loop=0, optimize=False
    )
    return out.getvalue()
