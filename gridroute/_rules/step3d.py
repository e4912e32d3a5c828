"""Single steps in a volume."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from itertools import product
from math import inf, sqrt
from operator import sub
from typing import Any, Literal

from .._arguments import check_count, check_factor, check_flag, is_pair
from .._costs import rounded_down
from .._errors import InvalidInputError, show
from .._moves.heuristics import Heuristic
from .._moves.move_sets import (
    DIAGONAL,
    STRAIGHT,
    Move,
    Neighbourhood,
    Steps,
    checked_links,
    direction_name,
)
from .._space.board.stepper import Stepper
from .._world import Volume, Voxel
from .._world.caches import lazy
from .base import LatticeRule

_FLAT = [(0, *offset) for offset in STRAIGHT + DIAGONAL]
_UPRIGHT = [(layers, *offset) for offset in ((0, 0), *STRAIGHT, *DIAGONAL) for layers in (-1, 1)]
_OFFSETS = {
    4: _FLAT[:4],
    8: _FLAT,
    6: _FLAT[:4] + _UPRIGHT[:2],
    18: _FLAT[:4] + _UPRIGHT[:2] + _FLAT[4:] + _UPRIGHT[2:10],
    26: _FLAT[:4] + _UPRIGHT[:2] + _FLAT[4:] + _UPRIGHT[2:],
}


@dataclass(frozen=True)
class Step3D(LatticeRule[Voxel]):
    """Move to a neighbouring cell of a volume, at the cost of that cell.

    Labels are those of :class:`Step`, after ``A`` for a move to the layer above, which has the
    lower number, or ``B`` for the one below: ``R``, ``B``, ``AUL``.

    Attributes:
        volume: The world.
        neighbours: 6 share a face with a cell, 18 also an edge, and 26 also a corner. 4 and 8
            keep to a layer, so that only ``links`` join the floors.
        cut_corners: Allow a diagonal move even if the box that it spans has a wall in it.
        diagonal_costs: The factors for a move along two axes at once, and along three.
        links: As for :class:`Step`: stairs, lifts and trapdoors.

    Raises:
        InvalidInputError: The world is not a :class:`Volume`, or an option is malformed.

    Example:
        >>> from gridroute import Step3D, Volume, find_path
        >>> cube = Volume.from_text([["..", ".."], ["..", ".."]])
        >>> find_path(Step3D(cube, neighbours=26), (0, 0, 0), (1, 1, 1)).labels
        ('BDR',)
    """

    volume: Volume
    _: KW_ONLY
    neighbours: Literal[4, 6, 8, 18, 26] = 6
    cut_corners: bool = False
    diagonal_costs: tuple[float, float] = (sqrt(2), sqrt(3))
    links: Mapping[tuple[Voxel, Voxel], float | None] | None = field(default=None, hash=False)
    _world_field = "volume"

    def __post_init__(self) -> None:
        if not isinstance(self.volume, Volume):
            raise InvalidInputError(
                f"Step3D needs a Volume, not {show(self.volume)}; "
                "build one with Volume.from_text, from_costs or from_mask"
            )
        if (count := check_count("neighbours", self.neighbours)) not in _OFFSETS:
            raise InvalidInputError(f"neighbours must be 4, 6, 8, 18 or 26, not {count}")
        if not is_pair(self.diagonal_costs) or isinstance(self.diagonal_costs, set | frozenset):
            raise InvalidInputError(f"diagonal_costs is a pair, not {show(self.diagonal_costs)}")
        factors = tuple(check_factor("a diagonal cost", it) for it in self.diagonal_costs)
        object.__setattr__(self, "neighbours", count)
        object.__setattr__(self, "cut_corners", check_flag("cut_corners", self.cut_corners))
        object.__setattr__(self, "diagonal_costs", factors)
        if self.links is not None:
            object.__setattr__(self, "links", checked_links(self.links, self._board_lattice))

    def moves(self, state: Voxel) -> Iterator[tuple[Voxel, float]]:
        """Yield the moves from a cell: across faces, then edges, then corners, then its links."""
        return iter(self._stated_mover.moves(self._board_lattice.check(state)))

    _stated_moves = moves

    def check(self, state: Any) -> Voxel:
        """Return the cell as a tuple, or raise :class:`InvalidInputError` if it is outside."""
        return self._board_lattice.check(state)

    def label(self, state: Voxel, successor: Voxel) -> str:
        """Return the direction of a move."""
        cell, end = map(self._board_lattice.check, (state, successor))
        if self.links and (label := self._stated_mover.label(cell, end)):
            return label
        offset = tuple(map(sub, end, cell))
        return direction_name(offset) if offset in _OFFSETS[26] else str(end)

    def estimate(self, state: Voxel, goal: Voxel) -> float:
        """Return what the route would cost on the cheapest terrain, if there were no walls."""
        return self._stated_estimate(state, goal)

    def _state_move_set(self) -> Steps:
        return Steps.of(
            _voxels(self.neighbours, self.cut_corners, *self.diagonal_costs), self.links
        )

    @lazy
    def _stated_mover(self) -> Stepper:
        return Stepper(self._state_move_set(), self._board_lattice, frozenset())


@lru_cache(maxsize=64, typed=True)
def _voxels(neighbours: int, cut_corners: bool, *diagonal_costs: float) -> Neighbourhood:
    moves = []
    for offset in _OFFSETS[neighbours]:
        box = set(product(*((0, span) for span in offset)))
        sides = () if cut_corners else tuple(sorted(box - {(0, 0, 0), offset}))
        factor = (1, *diagonal_costs)[2 - offset.count(0)]
        moves.append(Move(offset, factor, direction_name(offset), sides, len(sides)))
    heuristic, distance = (
        _octile(neighbours, *diagonal_costs),
        _octile(neighbours, sqrt(2), sqrt(3)),
    )
    return Neighbourhood((tuple(moves),), (tuple(moves),), heuristic, distance)


def _octile(neighbours: int, across_edge: float, across_corner: float) -> Heuristic:
    """The largest falling weights for the three spans under which no move is too cheap."""
    across_corner = across_corner if neighbours == 26 else inf
    diagonal = min(across_edge if neighbours in (8, 18, 26) else inf, across_corner)
    first = min(1, diagonal)
    second = min(first, diagonal - first)
    third = min(second, across_corner - first - second)
    return Heuristic((first, second, third if first == 1 else rounded_down(third)))
