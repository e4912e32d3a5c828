"""A PNG image with a palette, which keeps a picture of a million cells small."""

import struct
import zlib
from base64 import b64encode
from collections.abc import Iterable, Sequence


def png_uri(rows: Sequence[bytes], palette: Iterable[Iterable[int]], zoom: int) -> str:
    """A data URI of an image in which each byte is a square of ``zoom`` pixels of its colour."""
    width, lines = len(rows[0]) * zoom, []
    for row in rows:
        line = bytearray(1 + width)  # The first byte says that the line has no filter.
        for offset in range(zoom):
            line[1 + offset :: zoom] = row
        lines.append(bytes(line) * zoom)
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, len(rows) * zoom, 8, 3, 0, 0, 0),
        b"PLTE" + b"".join(map(bytes, palette)),
        b"IDAT" + zlib.compress(b"".join(lines)),
        b"IEND",
    ]
    framed = (
        struct.pack(">I", len(it) - 4) + it + struct.pack(">I", zlib.crc32(it)) for it in chunks
    )
    return "data:image/png;base64," + b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(framed)).decode()
