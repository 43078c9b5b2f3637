"""Maps and charts. Each kind is a module here with `draw(data) -> Image`, fed by its namesake in rules.views."""

import importlib
import io
from functools import lru_cache

from rules.core.notices import Picture


def draw(picture: Picture) -> bytes:
    return _png(picture.kind, picture.data)


@lru_cache(maxsize=16)
def _png(kind: str, data: str) -> bytes:
    # Imported on first use, to keep Pillow out of an idle bot's memory.
    from PIL import Image

    image = importlib.import_module(f"{__name__}.{kind}").draw(data)
    out = io.BytesIO()
    # A palette makes the file a third of the size, and is quicker than compressing full colour.
    image.quantize(method=Image.Quantize.FASTOCTREE).save(out, "PNG", compress_level=4)
    return out.getvalue()
