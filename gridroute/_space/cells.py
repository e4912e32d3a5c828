"""Spaces whose states are the cells of a grid."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, Self, cast

from .._door import check_not_from_where, keys_or_items_of
from .._errors import InvalidInputError
from .._rules import GridRule, Hex, MoveRule, Slide
from .._rules.base import STRAIGHT, Estimate
from .._world import Cell, Grid, Tables
from .base import Moves, Space
from .known import CostRow, KnownSpace


class CellSpace(Space[Cell]):
    """A rule over a grid, whatever its moves are."""

    rule: GridRule
    grid: Grid

    def __init__(self, rule: GridRule, own: MoveRule[Any] | None = None) -> None:
        """``own`` is a rule of the user's, if it is not ``rule`` itself but has the same cells."""
        super().__init__(own or rule)
        self._gap = rule._gap
        self.grid = rule.grid if self.is_known else rule.grid._twin()
        self.backdrop = rule._on(self.grid) if isinstance(rule, Hex) else self.grid
        self.lattice = rule.grid._lattice
        self.check = self.grid._check

    def all_states(self) -> Iterable[Cell]:
        """Every cell, walls included."""
        return cast("Iterable[Cell]", product(*map(range, self.lattice.shape)))

    def is_wall(self, state: Cell) -> bool:
        """Whether a cell is a wall. A subclass that moves through walls has none."""
        return not self.grid._is_open(state) and not any(self.moves(state))

    def in_order(self, given: Any, name: str) -> Iterator[Any]:
        """Iterate over an argument that is a collection of cells, in which the order counts."""
        check_not_from_where(given, name)
        return super().in_order(given, name)

    def _several(self, given: Iterable[Any], name: str) -> Iterator[Cell]:
        check_not_from_where(given, name)
        items = list(keys_or_items_of(given, name, "cells"))
        is_one_cell = items and not hasattr(items[0], "__len__")
        return map(self.check, [items] if is_one_cell else items)

    def _gap_to(self, goals: Sequence[Cell]) -> Estimate[Cell]:
        gap = self._gap
        return lambda cell: min([gap(cell, goal) for goal in goals])


class GridSpace(CellSpace, KnownSpace[Cell]):
    """A built-in rule over a grid. A cell's number is its index in the lattice.

    Attributes:
        tables: What follows from the lattice alone, and is shared with other rules.
        is_plain: Whether moves keep to cells that touch, and only walls stop them.
        cuts_corners: Whether cells that touch only at a corner are joined.
    """

    is_plain = False
    cuts_corners = False

    def __init__(self, rule: GridRule, tables: Tables) -> None:
        super().__init__(rule)
        self._cache = {}
        self.tables = tables
        self.size = self.most_states = len(self.lattice.costs)

    def number(self, state: Cell) -> int:
        """The index of a cell."""
        return self.lattice.index(state)

    def states(self, numbers: Iterable[int]) -> Iterable[Cell]:
        """The cells at these indexes."""
        return self.lattice.cells(numbers)

    def is_open(self, number: int) -> bool:
        """Whether the cell at an index is not a wall."""
        return self.lattice.costs[number] != 0

    def open_numbers(self, states: Iterable[Cell]) -> list[int]:
        """The indexes of those cells that are not walls."""
        costs, stride = self.lattice.costs, self.lattice.stride
        return [at for row, column in states if costs[at := (row + 1) * stride + column + 1]]

    def count_open(self) -> int:
        """How many cells are not walls."""
        return self.tables.open.count(1)

    def numbered(self, values: Mapping[Cell, float]) -> dict[int, float]:
        """Some values by index, but for those of walls."""
        costs, stride = self.lattice.costs, self.lattice.stride
        return {
            at: value
            for (row, column), value in values.items()
            if costs[at := (row + 1) * stride + column + 1]
        }

    def neighbours(self, index: int, reverse: bool) -> Iterable[int]:
        """The indexes that a move leads to, or in reverse comes from."""
        moves = self.rule.moves_into if reverse else self.moves
        return [self.number(cell) for cell, _ in moves(self.lattice.cell(index))]

    def gap(self, a: Cell, b: Cell) -> float:
        """How close two cells are, as if there were no walls."""
        return self.rule._gap(a, b)

    def gap_between(self, start: int, goals: Iterable[int]) -> float:
        """The same from one index to the nearest of some others."""
        cell = self.lattice.cell(start)
        return min(self.gap(cell, goal) for goal in self.lattice.cells(goals))

    def detached(self) -> Self:
        """The same space without its tables, for a result to keep."""
        light = super().detached()
        light.tables = Tables(self.lattice)
        return light

    def _stated_estimate(self, goals: Sequence[Cell]) -> Estimate[Cell]:
        return self.rule._estimate_to(goals)


class SlideSpace(GridSpace):
    """Slides, for a rook or on ice."""

    rule: Slide

    def __init__(self, rule: Slide, tables: Tables) -> None:
        super().__init__(rule, tables)
        self.reversible = rule.stop == "anywhere"
        self.is_plain = self.reversible and not (rule.brakes or self.grid.fences)

    def useful_moves(self, reached: Mapping[Cell, float], reverse: bool) -> Moves[Cell]:
        """A rook need not pass a cell that costs no more than its own: that one will slide on.

        So each cell is passed about once in each direction, and not from every cell in line.
        """
        if not self.reversible or self.extras:
            return super().useful_moves(reached, reverse)

        def moves(origin: Cell) -> Iterator[tuple[Cell, float]]:
            cost = reached[origin]
            for direction in STRAIGHT:
                for cell in self.rule._ray(origin, direction):
                    if cell in reached and reached[cell] <= cost:
                        break
                    yield cell, 1

        return moves

    def neighbours(self, index: int, reverse: bool) -> Iterable[int]:
        """Enough of the moves to find all that can be reached: for a rook, the shortest."""
        if not self.reversible:
            return super().neighbours(index, reverse)
        rays = (self.rule._ray(self.lattice.cell(index), direction) for direction in STRAIGHT)
        return [self.number(cell) for ray in rays for cell in islice(ray, 1)]

    def listed_moves(self, reverse: bool) -> list[CostRow]:
        """The slides on ice. A rook has too many."""
        if self.reversible:
            raise InvalidInputError(
                "a rook has too many moves to prepare, and is fast without; to prepare it all the "
                "same, list its moves as a Graph, with Graph.from_edges"
            )
        return super().listed_moves(reverse)

    def has_unit_costs(self) -> bool:
        """Every slide costs 1."""
        return True
