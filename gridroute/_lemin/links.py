"""Splitting ``a-b`` into two rooms, when the names may hold hyphens themselves."""

from collections.abc import Container, Iterable
from itertools import accumulate, islice


class LinkSplitter:
    """Finds the hyphens at which both halves of a link are rooms, in time linear in its length.

    Trying each hyphen would take quadratic time. Instead the parts between hyphens are hashed
    from each end in one pass, and only a cut at which both hashes are those of rooms is tried.
    """

    def __init__(self, rooms: dict[str, tuple[int, int]]) -> None:
        self._rooms = rooms
        self._indexed = 0
        self._forwards: set[int] = set()
        self._backwards: set[int] = set()

    def splits(self, link: str) -> list[tuple[str, str]]:
        """Up to two ways of reading a link. The rooms may have grown since the last call."""
        parts = link.split("-")
        if len(parts) == 2:
            return _known([(parts[0], parts[1])], self._rooms)
        self._index()
        lefts, rights = _hashes(parts), _hashes(parts[::-1])
        halves = (
            ("-".join(parts[:cut]), "-".join(parts[cut:]))
            for cut in range(1, len(parts))
            if lefts[cut] in self._forwards and rights[len(parts) - cut] in self._backwards
        )
        return _known(halves, self._rooms)

    def _index(self) -> None:
        for name in islice(reversed(self._rooms), len(self._rooms) - self._indexed):
            parts = name.split("-")
            self._forwards.add(_hashes(parts)[-1])
            self._backwards.add(_hashes(parts[::-1])[-1])
        self._indexed = len(self._rooms)


def _hashes(parts: list[str]) -> list[int]:
    """A hash of the first 0, 1, 2... parts."""
    return list(accumulate(parts, lambda so_far, part: hash((so_far, part)), initial=0))


def _known(halves: Iterable[tuple[str, str]], rooms: Container[str]) -> list[tuple[str, str]]:
    return list(islice(((a, b) for a, b in halves if a in rooms and b in rooms), 2))
