"""How much memory an index will take, known while the world is cut up and before it is filled."""

from .._errors import SearchLimitError

# What Python's objects take beside the slots, in bytes.
_PER_NUMBER, _PER_STATE, _PER_BLOCK, _PER_EXIT, _PER_HUB = 5, 4, 700, 90, 500

_TO_LIST = 150  # The bytes for each state that building takes for a while.
_FREE_TO_LIST = 2**26
_SAMPLE = 0.02  # Once this share of the states is placed, estimate the whole index from it.
_FAR_OVER = 3  # Give up if that estimate is this many times the limit.


def check_listing(states: int, limit: float) -> None:
    """Refuse a world that is too large even to list."""
    if states * _TO_LIST > max(limit, _FREE_TO_LIST):
        raise _too_much(f"about {size_in_words(states * _TO_LIST)} to list its states", limit)


def size_of_places(numbers: int, states: int) -> int:
    """The bytes that it takes to say where each state is."""
    return numbers * _PER_NUMBER + states * _PER_STATE


class Allowance:
    """The bytes of the tables so far. It raises as soon as they are, or will be, too many."""

    def __init__(self, limit: float, used: int, states: int, bits: int, sides: int) -> None:
        self.states = states
        self.used = used
        self._limit, self._slot, self._sides = limit, bits // 8, sides
        self._placed, self._placed_bytes = 0, 0.0
        self.add(0)

    def add_cut(self, depth: int, hubs: int) -> int:
        """Count the labels and the hops of a cut, and return their bytes."""
        slots = hubs * depth + hubs * (hubs + 1) // 2
        return self.add(self._sides * (slots * (self._slot + 1) + hubs * _PER_HUB))

    def add_block(self, states: int, exits: int, share: float) -> None:
        """Count the tables of a block, whose states each have a share in the cuts around it."""
        table = (states + exits) * exits * (self._slot + 1)
        size = self.add(self._sides * (table + _PER_BLOCK) + exits * _PER_EXIT)
        if not exits:
            return  # An island says nothing of the rest.
        self._placed += states
        self._placed_bytes += size + states * share
        forecast = self._placed_bytes * self.states / self._placed
        is_sampled = self._placed > max(self.states * _SAMPLE, 2000)
        if is_sampled and forecast > self._limit * _FAR_OVER:
            raise _too_much(f"about {size_in_words(forecast)}", self._limit)

    def add(self, size: int) -> int:
        """Count some bytes, and return them."""
        self.used += size
        if self.used > self._limit:
            raise _too_much(f"at least {size_in_words(self.used)}", self._limit)
        return size


def size_in_words(size: float) -> str:
    """A number of bytes, rounded."""
    return f"{size / 2**20:,.0f} MiB" if size >= 10 * 2**20 else f"{size / 2**10:,.1f} KiB"


def _too_much(need: str, limit: float) -> SearchLimitError:
    return SearchLimitError(
        f"an index of this world would need {need}, and max_memory is {size_in_words(limit)}; "
        "raise it, or search without prepare"
    )
