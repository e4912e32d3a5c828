"""An index as a file, in format 1. ``docs/index-format.md`` describes it."""

import hashlib
import os
import secrets
import shutil
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, pairwise
from pathlib import Path
from struct import Struct
from typing import BinaryIO

from .._errors import InvalidInputError, show, warn
from .._space.space import DenseSpace
from .dissection import Block, Cut, Dissection, Lineage
from .index import BlockTable, Index, Side
from .units import Units
from .vectors import Vector, from_bytes, to_bytes, vector_of

MAGIC, FORMAT = b"\x89gridroute index", 1
_HEADER = Struct("<16sI32sQ32s")  # The magic, format, fingerprint, and the body's size and digest.
_CRC, _SIZE = Struct("<I"), Struct("<Q")


class _DamagedError(Exception):
    pass


def checked_path(cache: object) -> Path:
    """The file that ``cache`` names, through any link."""
    if not isinstance(cache, str | os.PathLike) or "\0" in os.fsdecode(cache):
        raise InvalidInputError(f"cache takes the path of a file, or None; not {show(cache)}")
    path = Path(os.path.realpath(os.fsdecode(cache)))
    if not os.path.isdir(path.parent):
        raise InvalidInputError(f"the folder of the cache {path} does not exist")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InvalidInputError(f"the cache {path} is not a file")
    return path


def fingerprint(space: DenseSpace) -> bytes:
    """A digest of the open states and their moves, by number."""
    rows = space.adjacency(reverse=False)
    flat = list(chain.from_iterable(chain.from_iterable(map(sorted, rows))))
    costs = flat[1::2]
    parts = [
        bytes(map(space.is_open, range(space.size))),
        to_bytes(vector_of(32, map(len, rows))),
        to_bytes(array("q", map(int, flat[::2]))),
        Struct(f"<{len(costs)}d").pack(*[it if type(it) is float else -1 for it in costs]),
        ",".join([f"{it:x}" for it in costs if type(it) is not float]).encode(),
    ]
    return hashlib.sha256(b"".join(_sized(parts))).digest()


def load(path: Path, world: bytes, numbers: int) -> Index | None:
    """The index in a file, if there is one for the world with this fingerprint and size."""
    try:
        with path.open("rb") as file:
            body = _body(file, path, world)
        return None if body is None else _decoded(_Reader(body), numbers)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InvalidInputError(f"cannot read the cache {path}: {error.strerror}") from error
    except _DamagedError:
        warn(f"the index in {path} is damaged or cut short, so it is built again")
        return None


def _body(file: BinaryIO, path: Path, world: bytes) -> bytes | None:
    header, crc = file.read(_HEADER.size), file.read(_CRC.size)
    if not MAGIC.startswith(header[: len(MAGIC)]):
        raise InvalidInputError(
            f"{path} is not a gridroute index, so it is left alone; choose another cache"
        )
    if crc != _CRC.pack(zlib.crc32(header)):
        raise _DamagedError
    _, version, held, size, digest = _HEADER.unpack(header)
    if version > FORMAT:
        raise InvalidInputError(
            f"{path} holds an index of format {version}, and this gridroute reads up to {FORMAT}; "
            "upgrade it, or choose another cache"
        )
    if size != os.fstat(file.fileno()).st_size - file.tell():
        raise _DamagedError
    if held != world:
        return None
    body = file.read()
    if hashlib.sha256(body).digest() != digest:
        raise _DamagedError
    return body


def save(path: Path, world: bytes, index: Index) -> None:
    """Write a new file beside the old one, and then put it in that one's place."""
    body = b"".join(_sized(_encoded(index)))
    header = _HEADER.pack(MAGIC, FORMAT, world, len(body), hashlib.sha256(body).digest())
    draft = path.with_name(f".gridroute-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            file.writelines([header, _CRC.pack(zlib.crc32(header)), body])
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        warn(f"the index is not saved, since {path} cannot be written: {error.strerror}")
    finally:
        with suppress(OSError):
            draft.unlink()


def _sized(parts: Iterable[bytes]) -> Iterator[bytes]:
    for part in parts:
        yield _SIZE.pack(len(part))
        yield part


def _list_of(items: Iterable[bytes]) -> Iterator[bytes]:
    """Two parts: the size of each item, and all the items."""
    items = list(items)
    yield to_bytes(vector_of(64, map(len, items)))
    yield b"".join(items)


def _integers(numbers: Iterable[int]) -> Iterator[bytes]:
    return _list_of(it.to_bytes((it.bit_length() + 7) // 8, "little") for it in numbers)


def _arrays(bits: int, rows: Iterable[Iterable[int]]) -> Iterator[bytes]:
    return _list_of(to_bytes(vector_of(bits, row)) for row in rows)


def _encoded(index: Index) -> Iterator[bytes]:
    units, found = index.units, index.dissection
    cuts = sorted(found.children)
    places: dict[Lineage, int] = {(cut,): place for place, cut in enumerate(cuts, 1)}
    places[()] = 0
    flags = index.has_headroom, index.hops_are_exact
    yield from _integers([*units, len(index.sides), index.states, index.size, *flags])
    yield to_bytes(found.hubs)
    parents = (places[found.lineages[cut.first_hub][-2:-1]] for cut in cuts)
    yield from _arrays(32, ((*cut, parent) for cut, parent in zip(cuts, parents, strict=True)))
    yield to_bytes(vector_of(32, [places[block.lineage[-1:]] for block in found.blocks]))
    yield from _arrays(32, (block.states for block in found.blocks))
    yield from _arrays(32, (block.exits for block in found.blocks))
    for side in index.sides:
        yield from _list_of(map(to_bytes, side.labels))
        yield from _list_of(it if isinstance(it, bytes) else to_bytes(it) for it in side.hops)
        yield from _arrays(64, map(chain.from_iterable, side.links))
        yield from _list_of(map(to_bytes, side.shortcuts))
        yield from _list_of(to_bytes(table.nearness) for table in side.tables)
        yield from _list_of(table.onward for table in side.tables)
        yield from _arrays(32, (side.updates[cut] for cut in cuts))
        yield from _integers(it for cut in cuts for it in side.updates[cut].values())


class _Reader:
    """The parts of a body, in order. Nothing is allocated by a size that the file states."""

    def __init__(self, body: bytes) -> None:
        self._body, self._at = body, 0

    def part(self) -> bytes:
        first = self._at + _SIZE.size
        self._at = first + int.from_bytes(self._body[self._at : first], "little")
        if self._at > len(self._body):
            raise _DamagedError
        return self._body[first : self._at]

    def items(self) -> list[bytes]:
        sizes, data = from_bytes(64, self.part()), self.part()
        return [data[first:end] for first, end in pairwise(accumulate(sizes, initial=0))]

    def integers(self) -> list[int]:
        return [int.from_bytes(item, "little") for item in self.items()]

    def arrays(self, bits: int) -> list[Vector]:
        return [from_bytes(bits, item) for item in self.items()]


def _decoded(reader: _Reader, numbers: int) -> Index:
    top, bottom, spread, are_ints, bits, sides, states, size, *flags = reader.integers()
    units, found = Units(top, bottom, spread, bool(are_ints), bits), _dissection(reader, numbers)
    both = [_side(reader, found, bits) for _ in range(sides)]
    has_headroom, hops_are_exact = map(bool, flags)
    # The file does not tell the size before any repairs, but each has left empty blocks behind.
    share_in_use = (1 + sum(bool(block.states) for block in found.blocks)) / len(found.blocks)
    fresh_size = size * share_in_use / (states or 1)
    return Index(units, found, both, states, size, has_headroom, hops_are_exact, fresh_size)


def _dissection(reader: _Reader, numbers: int) -> Dissection:
    found, hubs = Dissection.empty(numbers), from_bytes(32, reader.part())
    lineages: list[Lineage] = [()]
    for first, depth, end, parent in reader.arrays(32):
        found.skip_hubs(hubs[len(found.hubs) : first])
        lineages.append(found.add_cut(hubs[first : first + end - depth], lineages[parent]))
    found.skip_hubs(hubs[len(found.hubs) :])
    parents, states, exits = from_bytes(32, reader.part()), reader.arrays(32), reader.arrays(32)
    blocks = list(zip(states, exits, parents, strict=True))[1:]
    found.add_blocks(Block(it, its_exits.tolist(), lineages[at]) for it, its_exits, at in blocks)
    return found


def _side(reader: _Reader, found: Dissection, bits: int) -> Side:
    labels = reader.arrays(bits)
    hops: list[bytes | Vector] = [
        item if len(item) <= len(label) else from_bytes(bits, item)
        for item, label in zip(reader.items(), labels, strict=True)
    ]
    links: list[Sequence[tuple[int, int]]] = [
        tuple(zip(row[::2], row[1::2], strict=True)) for row in reader.arrays(64)
    ]
    shortcuts = reader.arrays(64)
    tables = [
        BlockTable(
            nearness, onward, [labels[hub] for hub in block.exits], block.exits, block.states
        )
        for nearness, onward, block in zip(
            reader.arrays(bits), reader.items(), found.blocks, strict=True
        )
    ]
    depths, vectors = reader.arrays(32), iter(reader.integers())
    cuts: list[Cut] = sorted(found.children)
    updates = (dict(zip(row, vectors, strict=False)) for row in depths)
    return Side(labels, hops, links, tables, shortcuts, dict(zip(cuts, updates, strict=True)))
