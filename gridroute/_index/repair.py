"""The index of a world from that of an earlier version.

Moves that are closed, or cost more or less, leave the dissection as it is. A new move may not fit
it: then the blocks at its ends are dissolved, with as many cuts above them as need be, and their
states are dissected anew.
"""

from collections.abc import Collection, Iterable

from .._errors import SearchLimitError
from .._space.space import DenseSpace
from .dissection import Cut, Dissection, Lineage, dissect
from .draft import Draft
from .index import Index
from .memory import Allowance
from .network import Levels, NetworkOnDemand, components_of
from .units import UnitsTooCoarseError

# It is better to build anew if more than this share of the states are stale, and so many more.
_MOST_REDONE, _ALWAYS_REDONE = 0.5, 2000
# The same if repairs have made an index this many times as large, and so many bytes more.
_MOST_GROWTH, _FREE_GROWTH = 1.4, 2**14


def repaired_index(
    earlier: Index, before: DenseSpace, space: DenseSpace, max_memory: float
) -> Index | None:
    """The index of a space, or ``None`` if it is better built anew."""
    most = int(earlier.states * _MOST_REDONE) + _ALWAYS_REDONE
    changed = space.changed_since(before, most)
    if changed is None or not earlier.has_headroom:
        return None
    if any(_kinds_of_free_moves(space, it) - _kinds_of_free_moves(before, it) for it in changed):
        return None  # The units leave room for only so many.
    if not earlier.units.are_ints and _has_only_ints(space):
        return None  # Its costs are no longer floats.
    try:
        return _repaired(earlier, space, changed, max_memory, most)
    except (UnitsTooCoarseError, SearchLimitError):
        return None


def _has_only_ints(space: DenseSpace) -> bool:
    rows = map(space.moves(False), filter(space.is_open, range(space.size)))
    return all(type(cost) is int for row in rows for _, cost in row if cost)


def _kinds_of_free_moves(space: DenseSpace, state: int) -> set[bool]:
    """For each free move from a state, whether it leads to a final one."""
    is_state = state < space.size and space.is_open(state)
    moves = space.moves(False)(state) if is_state else ()
    return {end in space.finals for end, cost in moves if not cost}


def _repaired(
    earlier: Index,
    space: DenseSpace,
    changed: Collection[int],
    max_memory: float,
    most: int,
) -> Index | None:
    network, found = NetworkOnDemand(space, earlier.units), earlier.dissection
    if len(earlier.sides) == 1 and any(network.out[it] != network.into[it] for it in changed):
        return None
    states, bits, sides = space.count_open(), earlier.units.bits, len(earlier.sides)
    allowance = Allowance(max_memory, earlier.size, states, bits, sides)
    stale_cuts: set[Cut] = set()
    if len(found.homes) < space.size or _misfits(found, network, changed):
        found = found.copy(space.size)
        refit = _Refit(found, network)
        pieces = refit.pieces(changed, most)
        if pieces is None:
            return None
        dissect(found, pieces, network.neighbours, allowance, _unreported)
        changed, stale_cuts = {*changed, *refit.touched}, refit.parent_cuts & found.children.keys()
    homes = {found.homes[state] for state in changed}
    blocks = [home for home in homes if home > 0]
    if sum(len(found.blocks[block].states) for block in blocks) > most:
        return None
    draft = Draft(found, [network.out, network.into][:sides], bits, earlier.sides)
    draft.fill_blocks(blocks, _unreported)
    draft.link([~home for home in homes if home < 0])
    draft.eliminate(stale_cuts, _unreported)
    draft.label(_unreported)
    allowance.add(draft.growth)
    size, fresh_size = allowance.used, earlier.fresh_size
    if not draft.has_headroom or size > _MOST_GROWTH * fresh_size * states + _FREE_GROWTH:
        return None
    return Index(earlier.units, found, draft.sides, states, size, True, False, fresh_size)


def _unreported(work: int) -> None:
    pass


def _misfits(found: Dissection, network: NetworkOnDemand, changed: Iterable[int]) -> list[int]:
    """Those of some open states that have no place, or a move that their place does not allow."""
    return [
        state
        for state in filter(network.space.is_open, changed)
        if not found.homes[state]
        or not all(found.allows(state, other) for other in network.neighbours[state])
    ]


class _Refit:
    """Dissolves parts of a dissection, until every move fits what is left.

    Attributes:
        touched: The states that have lost their place, and the hubs beside them.
        parent_cuts: The cuts that have lost a child.
    """

    def __init__(self, found: Dissection, network: NetworkOnDemand) -> None:
        self._found, self._network = found, network
        self._loose, self.touched, self.parent_cuts = set[int](), set[int](), set[Cut]()

    def pieces(self, changed: Iterable[int], most: int) -> list[tuple[Levels, Lineage]] | None:
        """The states to dissect anew, each set with its cuts; ``None`` if over ``most`` states."""
        found, neighbours = self._found, self._network.neighbours
        for state in _misfits(found, self._network, changed):
            if not found.homes[state]:
                self._loose.add(state)
            for other in neighbours[state]:
                if found.homes[state] and found.homes[other] and not found.allows(state, other):
                    self._part(state, other)
        while len(self._loose) <= most:
            count, loose = len(self._loose), set(filter(self._network.space.is_open, self._loose))
            pieces = [(it, self._place_for(it)) for it in components_of(neighbours, loose)]
            if len(self._loose) == count:
                self.touched |= self._loose
                return pieces
        return None

    def _place_for(self, piece: Levels) -> Lineage:
        """The lineage of all the hubs beside a piece. What is beside it and not on that must go."""
        found, neighbours = self._found, self._network.neighbours
        rim = {it for level in piece for at in level for it in neighbours[at] if found.homes[it]}
        for state in rim:
            if found.homes[state] > 0:
                self._dissolve(found.homes[state])
        hubs = sorted(rim, key=lambda state: -len(found.lineage_of(state)))
        for state in hubs[1:]:
            are_hubs = found.homes[state] < 0 and found.homes[hubs[0]] < 0
            if are_hubs and not found.allows(state, hubs[0]):
                self._part(state, hubs[0])
        self.touched |= rim
        return found.lineage_of(hubs[0]) if hubs else ()

    def _part(self, one: int, other: int) -> None:
        """Dissolve a block of two states; or for two hubs, the smaller branch where they fork."""
        found = self._found
        if (block := max(found.homes[one], found.homes[other])) > 0:
            self._dissolve(block)
            return
        forks = zip(found.lineage_of(one), found.lineage_of(other), strict=False)
        branches = next(pair for pair in forks if pair[0] is not pair[1])
        self._dissolve(min(branches, key=lambda cut: len(found.below(cut))))

    def _dissolve(self, part: Cut | int) -> None:
        states, around = self._found.remove(part)
        self._loose.update(states)
        self.parent_cuts.update(around[-1:])
