"""Maps and charts. Each kind is a module here with `draw(data) -> Image`, fed by its namesake in rules.views."""

from __future__ import annotations

import importlib
import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.pictures import marks
from rules.core.notice import Picture

if TYPE_CHECKING:
    from PIL.Image import Image

FILM_WIDTH = 720
_FAST_OCTREE = 2


def filename(picture: Picture) -> str:
    return f"{picture.kind}.png"


def draw(picture: Picture) -> bytes:
    return _png(picture.kind, marks.marked(picture, marks.give([picture])).data)


def film(frames: Sequence[Picture]) -> tuple[bytes, list[bytes]]:
    """An animation of the frames, and each as a still."""
    given = marks.give(frames)
    images = [_frame(marks.marked(frame, given)) for frame in frames]
    first, *rest = (_fitted(image, images[-1].size) for image in images)
    out = io.BytesIO()
    first.save(
        out, "GIF", save_all=True, append_images=rest, duration=[1000] * len(rest) + [4000], loop=0, optimize=False
    )
    return out.getvalue(), [_saved(image) for image in images]


def _frame(picture: Picture) -> Image:
    from PIL.Image import Resampling

    image = _image(picture.kind, picture.data)
    # Pillow would resize a palette image by nearest neighbour.
    if image.mode != "RGB":
        image = image.convert("RGB")
    # Rebinding frees the full-size picture before the next step copies the small one.
    image = image.resize((FILM_WIDTH, FILM_WIDTH * image.height // image.width), Resampling.HAMMING)
    return image.quantize(method=_FAST_OCTREE)


def key_lines(*frames: Picture) -> list[str]:
    """Plain text for the message that carries the picture: the name behind each mark in it. Usually there is none."""
    return [f"{mark} {name}" for name, mark in marks.give(frames).items()]


def _image(kind: str, data: str) -> Image:
    # Imported on first use, to keep Pillow out of an idle bot's memory.
    image: Image = importlib.import_module(f"{__name__}.{kind}").draw(data)
    return image


def _png(kind: str, data: str) -> bytes:
    return _saved(_image(kind, data))


def _saved(image: Image) -> bytes:
    out = io.BytesIO()
    # A palette makes the file a third of the size, and is quicker than compressing full colour.
    if image.mode != "P":
        image = image.quantize(method=_FAST_OCTREE)
    image.save(out, "PNG", compress_level=2)
    return out.getvalue()


def _fitted(image: Image, size: tuple[int, int]) -> Image:
    from PIL import ImageOps

    if image.size == size:
        return image
    return ImageOps.pad(image.convert("RGB"), size, centering=(0.5, 0)).quantize(method=_FAST_OCTREE)
