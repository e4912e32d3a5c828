"""Pictures, through Pillow. A pixel is a cell, and a wall if it is dark."""

from __future__ import annotations

import io
import re
import warnings
from array import array
from typing import TYPE_CHECKING

from ..._errors import InvalidInputError, ParseError
from ..._world import Grid, Lattice
from ..._world.lattice import MAX_CELLS
from .key import Key

if TYPE_CHECKING:
    from PIL.Image import Image

_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "GIF": rb"GIF8[79]a",
    "JPEG": rb"\xff\xd8\xff",
    "BMP": rb"BM.{4}\0{4}",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "WEBP": rb"RIFF.{4}WEBP",
    "PPM": rb"P[1-6]\s++(?:#[^\n]*+\s++)*+[0-9]++\s++[0-9]",
}
_SIGNATURE = re.compile(b"|".join(_SIGNATURES.values()), re.DOTALL)
_HALF_BRIGHT = 128
_NEAR_BLACK, _NEAR_WHITE = 96, 224  # The brightness between these says neither wall nor floor.
_MOST_UNCLEAR = 0.1  # The share of a picture that may lie between them.
_LEAST_COLOUR = 64  # A pixel is coloured if its red, green and blue differ by this much.

# TIFF's tags, and the values of them that matter here.
_PHOTOMETRIC, _WHITE_IS_ZERO = 262, 0
_SAMPLE_FORMAT, _UNSIGNED = 339, 1
_GIS_TAGS = {33550, 33922, 34264, 34735, 42112, 42113}
_IF_COSTS = "if it holds costs, pass costs=True"


def is_picture(content: bytes) -> bool:
    """Whether a file begins as a picture does."""
    return bool(_SIGNATURE.match(content))


def is_tiff(content: bytes) -> bool:
    """Whether a file begins as a TIFF does."""
    return bool(re.match(_SIGNATURES["TIFF"], content))


def read_picture(content: bytes, key: Key, threshold: float | None) -> Grid:
    """Read the first frame, as a viewer shows it on a white page."""
    if key.legend or key.floors or key.costs or key.walls not in ("", "dark", "black"):
        raise InvalidInputError(
            "in a picture dark is a wall and light is open; it takes no legend, no floors, no "
            "walls but walls='black' or walls='dark', and costs=True only if it is a TIFF"
        )
    image = _on_white(_decoded(content))
    grey, level = image.convert("L"), _HALF_BRIGHT if threshold is None else threshold
    cells = _light(grey, level)
    if image.mode not in "1L" and key.walls != "dark":
        uncoloured = grey.copy()
        uncoloured.paste(255, mask=_coloured(image))
        by_blackness = _light(uncoloured, level)
        if key.walls == "black":
            grey, cells = uncoloured, by_blackness
        elif 0 in by_blackness and by_blackness != cells:
            raise InvalidInputError(
                "the picture has black walls, and dark colours; if those mark the start, the goal "
                "or a route, pass walls='black', and if they are walls too, walls='dark'"
            )
    if threshold is None:
        _check_black_and_white(grey.histogram(), is_tiff(content))
    rows = range(0, len(cells), image.width)
    return Grid(Lattice.from_rows([cells[first : first + image.width] for first in rows]))


def _decoded(content: bytes) -> Image:
    """The picture, the right way up."""
    try:
        from PIL import Image, ImageOps, UnidentifiedImageError
    except ImportError:
        raise ParseError(
            "this is a picture, and reading one needs Pillow: pip install pillow", 1
        ) from None
    limit = min(MAX_CELLS, 2 * (Image.MAX_IMAGE_PIXELS or MAX_CELLS))
    try:
        # Pillow warns of sizes that the limit on cells allows, and of damage that it gets past.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=list(_SIGNATURES))
            if image.height * image.width <= limit:
                _check_not_raster(image)
                return ImageOps.exif_transpose(image)
    except ParseError:
        raise
    except Exception as error:  # Each of Pillow's decoders fails in its own way.
        if not isinstance(error, Image.DecompressionBombError):
            detail = "" if isinstance(error, UnidentifiedImageError) else f": {error}"
            if is_tiff(content):
                raise ParseError(
                    f"this TIFF is no picture, or is damaged; {_IF_COSTS}", 1
                ) from None
            raise ParseError(f"the picture is damaged{detail}", 1) from None
    raise ParseError(f"the picture is over the limit of {limit:,} cells; scale it down", 1)


def _check_not_raster(image: Image) -> None:
    """Refuse a TIFF whose samples are measurements, and not shades of grey."""
    tags = getattr(image, "tag_v2", None)
    if tags is None:
        return
    is_signed_or_float = set(tags.get(_SAMPLE_FORMAT, [_UNSIGNED])) != {_UNSIGNED}
    is_deep = image.mode == "I" or (
        image.mode[0] == "I" and tags.get(_PHOTOMETRIC) == _WHITE_IS_ZERO
    )
    if is_signed_or_float or is_deep or not _GIS_TAGS.isdisjoint(tags):
        raise ParseError(
            f"this TIFF is a raster of numbers; {_IF_COSTS}, or save a picture as PNG",
            1,
        )


def _on_white(image: Image) -> Image:
    """The picture with 8 bits to a band, and a white page behind what is transparent."""
    from PIL.Image import frombytes, new

    if image.mode[0] == "I":  # Pillow would clip 16 bits, not scale them.
        samples, clear = array("i", image.convert("I").tobytes()), image.info.get("transparency")
        return frombytes(
            "L", image.size, bytes([255 if it == clear else it >> 8 for it in samples])
        )
    if not image.has_transparency_data:
        return image
    page = new("RGBA", image.size, "white")
    page.alpha_composite(image.convert("RGBA"))
    return page


def _light(grey: Image, threshold: float) -> bytes:
    """1 for each pixel that is no wall."""
    return grey.point(lambda level: level >= threshold).tobytes()


def _coloured(image: Image) -> Image:
    """A mask of the pixels that are not grey."""
    from PIL.ImageChops import darker, lighter, subtract

    red, green, blue = image.convert("RGB").split()
    spread = subtract(lighter(lighter(red, green), blue), darker(darker(red, green), blue))
    return spread.point(lambda level: 255 * (level >= _LEAST_COLOUR))


def _check_black_and_white(pixels: list[int], may_be_costs: bool) -> None:
    """Refuse a picture in which half brightness may not be what tells walls from floors."""
    dark, unclear = sum(pixels[:_NEAR_BLACK]), sum(pixels[_NEAR_BLACK:_NEAR_WHITE])
    levels = [level for level, count in enumerate(pixels) if count]
    lacks_contrast = len(levels) > 1 and (levels[-1] < _NEAR_BLACK or levels[0] >= _NEAR_WHITE)
    if unclear > min(dark, _MOST_UNCLEAR * sum(pixels)) or lacks_contrast:
        shades = levels[:-1] if lacks_contrast else range(_NEAR_BLACK, _NEAR_WHITE)
        usual = max(shades, key=pixels.__getitem__)
        raise InvalidInputError(
            f"the picture is not plainly black and white: much of it has the brightness {usual}; "
            f"pass threshold={usual + 1} if that is a wall, or threshold={usual} if it is open"
            + f"; or {_IF_COSTS}"
            * may_be_costs
        )
