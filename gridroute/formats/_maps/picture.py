"""Pictures, through Pillow: a pixel is a cell, and a dark one is a wall."""

from __future__ import annotations

import io
import re
import warnings
from typing import TYPE_CHECKING

from ..._errors import ParseError
from ..._world import Grid, Lattice
from ..._world.lattice import MAX_CELLS
from ..._world.readers.numbers import check_size

if TYPE_CHECKING:
    from PIL.Image import Image

_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "GIF": rb"GIF8[79]a",
    "JPEG": rb"\xff\xd8\xff",
    "BMP": rb"BM.{4}\0{4}",
    "TIFF": rb"II\*\0|MM\0\*",
    "WEBP": rb"RIFF.{4}WEBP",
    "PPM": rb"P[1-6]\s++(?:#[^\n]*+\s++)*+[0-9]++\s++[0-9]",
}
_SIGNATURE = re.compile(b"|".join(_SIGNATURES.values()), re.DOTALL)
_IS_LIGHT = bytes(128) + bytes([1] * 128)


def is_picture(content: bytes) -> bool:
    """Whether a file begins as a picture does."""
    return bool(_SIGNATURE.match(content))


def read_picture(content: bytes) -> Grid:
    """Read the first frame, as a viewer shows it on a white page."""
    try:
        from PIL import Image, ImageOps, UnidentifiedImageError
    except ImportError:
        raise ParseError(
            "this is a picture, and reading one needs Pillow: pip install 'gridroute[images]'", 1
        ) from None
    try:
        # Pillow warns of sizes that the limit on cells allows, and of damage that it gets past.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=list(_SIGNATURES))
            check_size(image.height, image.width, 1)
            grey = _brightness(ImageOps.exif_transpose(image))
    except ParseError:
        raise
    except Image.DecompressionBombError:
        raise ParseError(f"the picture is over the limit of {MAX_CELLS:,} cells", 1) from None
    except Exception as error:  # Each of Pillow's decoders fails in its own way.
        detail = "" if isinstance(error, UnidentifiedImageError) else f": {error}"
        raise ParseError(f"the picture is damaged{detail}", 1) from None
    cells, width = grey.tobytes().translate(_IS_LIGHT), grey.width
    return Grid(Lattice.from_rows([cells[at : at + width] for at in range(0, len(cells), width)]))


def _brightness(image: Image) -> Image:
    """The picture over white, in greys from 0 to 255."""
    from PIL.Image import new

    if image.mode.startswith("I"):  # Pillow would clip 16 bits, not scale them.
        greys = [level >> 8 for level in range(2**16)]
        if isinstance(clear := image.info.get("transparency"), int):
            greys[clear] = 255
        return image.convert("I").point(greys, "L")
    if image.mode == "F":
        return image.point(lambda share: share * 256).convert("L")
    if not image.has_transparency_data:
        return image.convert("L")
    page = new("RGBA", image.size, "white")
    page.alpha_composite(image.convert("RGBA"))
    return page.convert("L")
