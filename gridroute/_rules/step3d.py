"""Single steps in a volume."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from math import sqrt
from typing import Any, Literal, cast

from .._checks import check_count, check_flag
from .._door import is_pair
from .._errors import InvalidInputError, show
from .._world import Grid, Volume, Voxel
from .._world.lazy import HasLazy, lazy
from .base import StatedRule
from .links import Links, checked_links
from .step import checked_factor
from .voxel_steps import OFFSETS, VoxelSteps


@dataclass(frozen=True)
class Step3D(StatedRule[Voxel], HasLazy):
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

    def __post_init__(self) -> None:
        if not isinstance(self.volume, Volume):
            raise InvalidInputError(
                f"Step3D needs a Volume, not {show(self.volume)}; "
                "build one with Volume.from_text, from_costs or from_mask"
            )
        if (count := check_count("neighbours", self.neighbours)) not in OFFSETS:
            raise InvalidInputError(f"neighbours must be 4, 6, 8, 18 or 26, not {count}")
        if not is_pair(self.diagonal_costs) or isinstance(self.diagonal_costs, set | frozenset):
            raise InvalidInputError(f"diagonal_costs is a pair, not {show(self.diagonal_costs)}")
        factors = tuple(checked_factor("a diagonal cost", it) for it in self.diagonal_costs)
        object.__setattr__(self, "neighbours", count)
        object.__setattr__(self, "cut_corners", check_flag("cut_corners", self.cut_corners))
        object.__setattr__(self, "diagonal_costs", factors)
        if self.links is not None:
            object.__setattr__(self, "links", checked_links(self.links, self.volume))

    def moves(self, state: Voxel) -> Iterator[tuple[Voxel, float]]:
        """Yield the moves from a cell: across faces, then edges, then corners, then its links."""
        return self._steps.moves(state)

    _stated_moves = moves

    def check(self, state: Any) -> Voxel:
        """Return the cell as a tuple, or raise :class:`InvalidInputError` if it is outside."""
        return self.volume._check(state)

    def label(self, state: Voxel, successor: Voxel) -> str:
        """Return the direction of a move."""
        return self._steps.label(state, successor)

    def estimate(self, state: Voxel, goal: Voxel) -> float:
        """Return what the route would cost on the cheapest ground, if there were no walls."""
        ends: Any = state, goal
        return self._steps.estimate(*ends) if self.moves == self._stated_moves else 0

    def _moves_into(self, state: Any) -> Iterable[tuple[Any, float]]:
        return self._steps._moves_into(state)

    @property
    def _space_key(self) -> tuple[object, ...]:
        options = self.neighbours, self.cut_corners, repr(self.diagonal_costs)
        return Step3D, options, self._steps._links_key

    @lazy
    def _steps(self) -> VoxelSteps:
        volume, links = cast("Grid", self.volume._twin()), cast("Links | None", self.links)
        return VoxelSteps(volume, self.neighbours, self.cut_corners, self.diagonal_costs, links)
