"""Pictures, through Pillow. A pixel is a cell: a wall if it is dark, or in a raster, its cost."""

from __future__ import annotations

import io
import re
import struct
import warnings
from array import array
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING, Any

from ..._errors import InvalidInputError, ParseError, warn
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
_LEAST_COLOUR = 64  # A pixel is coloured if its red, green and blue differ by this much.

# TIFF's tags, and the values of the last two that matter here.
_NO_DATA, _BITS, _PHOTOMETRIC, _SAMPLE_FORMAT = 42113, 258, 262, 339
_WHITE_IS_ZERO, _SIGNED = 0, 2


def is_picture(content: bytes) -> bool:
    """Whether a file begins as a picture does."""
    return bool(_SIGNATURE.match(content))


def read_picture(content: bytes, key: Key) -> Grid:
    """Read the first frame: as a viewer shows it on a white page, or a TIFF's values as costs."""
    is_tiff = bool(re.match(_SIGNATURES["TIFF"], content))
    if key.legend or key.walls not in ("", "dark", "black") or (key.costs and not is_tiff):
        raise InvalidInputError(
            "in a picture dark is a wall and light is open; it takes no legend, no walls but "
            "walls='black' or walls='dark', and costs=True only if it is a TIFF"
        )
    image, tags = _decoded(content, is_tiff)
    rows = [slice(row * image.width, (row + 1) * image.width) for row in range(image.height)]
    if key.costs:
        return Grid.from_costs(list(map(_costs(image, tags).__getitem__, rows)))
    cells = _open_pixels(image, tags, key.walls)
    return Grid(Lattice.from_rows([cells[row] for row in rows]))


def _decoded(content: bytes, is_tiff: bool) -> tuple[Image, dict[int, Any]]:
    """The picture, the right way up, and its tags if it is a TIFF."""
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
                tags = dict(getattr(image, "tag_v2", {}))
                return ImageOps.exif_transpose(image), tags
    except Exception as error:  # Each of Pillow's decoders fails in its own way.
        if not isinstance(error, Image.DecompressionBombError):
            detail = "" if isinstance(error, UnidentifiedImageError) else f": {error}"
            reason = _undecodable_tiff(content) if is_tiff else f"the picture is damaged{detail}"
            raise ParseError(reason, 1) from None
    raise ParseError(f"the picture is over the limit of {limit:,} cells; scale it down", 1)


def _undecodable_tiff(content: bytes) -> str:
    kind = "BigTIFF" if b"+" in content[2:4] else "TIFF"
    return (
        f"Pillow cannot decode this {kind}, as with 64-bit floats; unless it is damaged, load it "
        "with tifffile or rasterio, and pass the array to Grid.from_costs"
    )


def _open_pixels(image: Image, tags: dict[int, Any], walls: str) -> bytes:
    """1 for each pixel that is no wall."""
    from PIL import ImageChops
    from PIL.Image import new

    if image.mode[0] in "IF":  # Pillow would clip these depths, not scale them.
        return _light_samples(image, tags)
    if image.has_transparency_data:
        page = new("RGBA", image.size, "white")
        page.alpha_composite(image.convert("RGBA"))
        image = page
    light = image.convert("L").point(lambda level: level >= _HALF_BRIGHT)
    if walls == "dark" or image.mode in "1L":
        return light.tobytes()
    red, green, blue = image.convert("RGB").split()
    most = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    least = ImageChops.darker(ImageChops.darker(red, green), blue)
    coloured = ImageChops.subtract(most, least).point(lambda level: level >= _LEAST_COLOUR)
    by_brightness, by_blackness = light.tobytes(), ImageChops.lighter(light, coloured).tobytes()
    if not walls and 0 in by_blackness and by_blackness != by_brightness:
        warn(
            "the picture has black walls, and dark colours that are read as walls too; if those "
            "mark the start, the goal or a route, use walls='black', and if not, walls='dark'"
        )
    return by_blackness if walls else by_brightness


def _light_samples(image: Image, tags: dict[int, Any]) -> bytes:
    """1 for each grey of 16 or 32 bits that is at least half bright, or is transparent."""
    samples = _samples(image, tags)
    bits = _first(tags, _BITS, 16) - (_first(tags, _SAMPLE_FORMAT, 1) == _SIGNED)
    if bits == 31:  # Pillow saves all whole numbers so, whatever their range.
        bits = next(it for it in (8, 16, 31) if max(samples) < 2**it)
    half = 0.5 if image.mode == "F" else 2 ** (bits - 1)
    is_inverted, clear = tags.get(_PHOTOMETRIC) == _WHITE_IS_ZERO, image.info.get("transparency")
    return bytes([(sample >= half) != is_inverted or sample == clear for sample in samples])


def _costs(image: Image, tags: dict[int, Any]) -> list[float]:
    """The value of each pixel, with 0 for NaN and for the value that stands for no data."""
    if len(image.getbands()) > 1:
        raise ParseError(
            f"costs=True needs a TIFF with one band, and this has {len(image.getbands())}; "
            "load it with tifffile or rasterio, and pass one band to Grid.from_costs",
            1,
        )
    no_data = inf
    with suppress(ValueError, OverflowError):
        no_data = float(str(tags.get(_NO_DATA)).strip("\0"))
        if image.mode == "F":
            (no_data,) = struct.unpack("f", struct.pack("f", no_data))
    return [0 if it == no_data or it != it else it for it in _samples(image, tags)]


def _samples(image: Image, tags: dict[int, Any]) -> Sequence[float]:
    """The numbers of a picture with one band, as its file has them."""
    bits, is_signed = _first(tags, _BITS, 16), _first(tags, _SAMPLE_FORMAT, 1) == _SIGNED
    if image.mode == "F":
        return array("f", image.tobytes())
    if image.mode[0] == "I":
        whole = image if image.mode == "I" else image.convert("I")
        return array("I" if bits == 32 and not is_signed else "i", whole.tobytes())
    if image.mode == "P":
        return image.tobytes()
    # Pillow has scaled these depths to greys from 0 to 255, with 0 for black.
    greys, step = image.convert("L").tobytes(), 255 // (2 ** min(bits, 8) - 1)
    is_inverted = tags.get(_PHOTOMETRIC) == _WHITE_IS_ZERO
    values = bytes((255 - grey if is_inverted else grey) // step for grey in range(256))
    return array("b" if is_signed else "B", greys.translate(values))


def _first(tags: dict[int, Any], tag: int, default: int) -> int:
    """A tag's value for the first band."""
    value = tags.get(tag, default)
    return int(value[0] if isinstance(value, tuple) else value)
