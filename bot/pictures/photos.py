"""Members' photos: checked, turned upright, shrunk, and written afresh with nothing but their pixels."""

import io
import warnings

from rules.core.model import Refused
from rules.core.upload import Upload

MOST_BYTES = 20 * 2**20
SIDE = 1280  # pixels
# An ordinary JPEG can be decoded at a fraction of its size. Any other picture is decoded whole.
MOST_MEGAPIXELS = 13
MOST_JPEG_MEGAPIXELS = 65
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_TOO_LARGE = (
    f"is too large to open safely. The limit is {MOST_JPEG_MEGAPIXELS} megapixels for a camera's JPEG, "
    f"and {MOST_MEGAPIXELS} for any other picture. Send a smaller copy."
)


def shrink(upload: Upload) -> Upload:
    # Imported on first use, to keep Pillow out of an idle bot's memory.
    from PIL import Image, ImageOps

    warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # our own limits are lower
    try:
        with Image.open(io.BytesIO(upload.data), formats=_FORMATS) as image:
            reducible = image.format in ("JPEG", "MPO") and not image.info.get("progressive")
            if image.width * image.height > (MOST_JPEG_MEGAPIXELS if reducible else MOST_MEGAPIXELS) * 10**6:
                raise Refused(f"{upload.name} {_TOO_LARGE}")
            scale = min(SIDE / max(image.size), 1)
            image.draft("RGB", (max(round(image.width * scale), 1), max(round(image.height * scale), 1)))
            # Pillow would resize a palette image by nearest neighbour.
            small = image.convert("RGBA") if image.mode not in ("RGB", "RGBA") else image
            small.thumbnail((SIDE, SIDE))
            upright = ImageOps.exif_transpose(small).convert("RGBA")
    except Image.DecompressionBombError:
        raise Refused(f"{upload.name} {_TOO_LARGE}") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Refused(f"{upload.name} is not a picture that I can read. Send a JPEG, PNG, WebP or GIF.") from None
    # A new image has none of the old one's location, camera or comments.
    fresh = Image.new("RGB", upright.size, "white")
    fresh.paste(upright, mask=upright)
    out = io.BytesIO()
    fresh.save(out, "JPEG", quality=75, optimize=True)
    return Upload(name="photo.jpg", data=out.getvalue())
