"""Text from a string, bytes or a file, however it was saved. Every reader starts here."""

import os
from typing import IO, Any, TypeAlias

from ..._errors import InvalidInputError, ParseError, show

Source: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]

MAX_FILE_SIZE = 256 * 2**20
_CHUNK = 2**20


def read_source(source: Source) -> str | bytes:
    """Return the content of a path or an open file, reading no further than the size limit."""
    if isinstance(source, str) and "\n" in source:
        raise InvalidInputError("expected a path, not the text itself: wrap it in io.StringIO")
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            _check_size(os.fstat(file.fileno()).st_size)
            return read_source(file)
    if not hasattr(source, "read"):
        raise InvalidInputError(f"expected a path or an open file, not {show(source)}")
    chunks: list[Any] = []
    try:
        while not chunks or chunks[-1]:
            chunks.append(source.read(_CHUNK))
            _check_size(sum(map(len, chunks)))
    except UnicodeError as error:
        raise ParseError(
            f"the file is not text in the encoding that it was opened with ({error}); "
            "pass its path, or open it in binary mode",
            0,
        ) from None
    content: str | bytes = chunks[-1].join(chunks)
    return content


def split_lines(content: str | bytes) -> list[str]:
    """Return the lines, without a byte-order mark, line endings or empty lines at the end."""
    if not isinstance(content, str | bytes):
        raise InvalidInputError(f"expected text or bytes, not {show(content)}")
    _check_size(len(content))
    text = content if isinstance(content, str) else _decode(content)
    return _with_newlines(text.lstrip("\ufeff")).rstrip("\n").split("\n")


def _check_size(size: int) -> None:
    if size > MAX_FILE_SIZE:
        raise ParseError(f"the input is larger than the limit of {MAX_FILE_SIZE >> 20} MiB", 1)


def _with_newlines(text: str) -> str:
    if "\r" not in text:
        return text
    # Windows writes CR CR LF when text that already has CRLF goes through a text-mode stream.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    import json  # It is slow to load, and most programs pass text.

    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = _with_newlines(error.object[: error.start].decode(encoding, "replace"))
        raise ParseError(
            f"this is not {encoding.removesuffix('-sig').upper()} text; save the file as UTF-8",
            before.count("\n") + 1,
            len(before) - before.rfind("\n"),
        ) from None
