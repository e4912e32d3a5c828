"""The space of steps in a volume."""

from collections.abc import Iterable, Mapping

from .._rules.voxel_steps import VoxelSteps
from .._world import Cell, Tables
from .table import TableSpace


class VoxelSpace(TableSpace):
    """A table space without the shortcuts that count on two axes.

    Attributes:
        axes: What a step along each axis that moves may follow adds to an index.
        is_cross: Whether the moves are just one step along any of those.
        is_box: Whether they are just a step along any number of them at once, whatever the walls.
    """

    rule: VoxelSteps

    def __init__(self, rule: VoxelSteps, tables: Tables) -> None:
        super().__init__(rule, tables, None)
        self.axes = self.lattice.steps[rule.neighbours in (4, 8) :]
        self.is_cross = rule.neighbours in (4, 6) and not rule.links
        self.is_box = rule.neighbours in (8, 26) and rule.cut_corners and not rule.links

    def open_numbers(self, states: Iterable[Cell]) -> list[int]:
        """The indexes of those cells that are not walls."""
        return list(filter(self.is_open, map(self.lattice.index, states)))

    def numbered(self, values: Mapping[Cell, float]) -> dict[int, float]:
        """Some values by index, but for those of walls."""
        indexed = zip(map(self.lattice.index, values), values.values(), strict=True)
        return {index: value for index, value in indexed if self.is_open(index)}
