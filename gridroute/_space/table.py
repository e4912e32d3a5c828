"""The space of a rule that moves by fixed offsets: steps, leaps and hexagons."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple, TypeAlias

from .._costs import NOISE, is_exact, least_exact
from .._rules.base import DIAGONAL, STRAIGHT, direction_name
from .._rules.neighbours import NeighbourRule
from .._rules.ruler import Ruler
from .._world import Cell, Path, Tables
from .cells import GridSpace
from .kinds import Kinds
from .known import CostRow
from .move_table import MoveTable, Row, Shape, offsets_only, pairs

Leg: TypeAlias = tuple[int, int, int]  # The rows down and columns right of a move, and how many.


class Plane(NamedTuple):
    """The options of single steps on squares, for the kernels that know their geometry."""

    diagonals: str
    diagonal_cost: float


class TableSpace(GridSpace):
    """A rule whose moves can be looked up by the kind of a cell.

    Attributes:
        plane: ``None`` for leaps and hexagons.
        odd_cells: The cells by a fence, a portal or a link.
        has_shortcuts: Whether there are portals, links or wrapped edges.
        tolls: The costs of the links.
        is_mean: Whether a move pays for both its cells.
        pays_on_entry: Whether every move costs its factor times the cell that it enters.
        noise_margin: A total is an improvement only if it still is when multiplied by this.
    """

    rule: NeighbourRule

    def __init__(self, rule: NeighbourRule, tables: Tables, plane: Plane | None) -> None:
        super().__init__(rule, tables)
        self.plane = plane
        self.stencil = rule._stencil
        self.odd_cells = rule._odd_cells
        self.tolls, self.is_mean = [cost for _, _, cost in rule._paid_links], rule._is_mean
        self.pays_on_entry = not (self.tolls or self.is_mean)
        self.noise_margin = 1 if all(map(is_exact, self.multipliers())) else 1 + NOISE
        self.reversible = self.stencil.reversible and not rule.links
        self.wraps = any(self.stencil.wraps)
        self.has_shortcuts = self.wraps or bool(rule._portal_pairs or self.tolls)
        self.is_plain = plane is not None and not (self.odd_cells or self.wraps or self.is_mean)
        self.cuts_corners = plane is not None and plane.diagonals == "always"
        self.is_four_way = self.is_plain and plane is not None and plane.diagonals == "never"
        # On a very thin board, a step round the edge has the offset of an ordinary one.
        is_thin = self.wraps and min(self.lattice.height, self.lattice.width) < 3
        self._names = step_names(self.lattice.stride) if plane and not is_thin else {}

    @property
    def ruler(self) -> Ruler:
        """The source of estimates."""
        return self.rule._ruler

    def ruler_in_units(self, unit: float, diagonal: float) -> Ruler:
        """The estimates for steps on ground that all costs one ``unit``, counted in those."""
        portals = [(*pair, 1) for pair in self.rule._portal_pairs]
        links = [(a, b, cost / unit) for a, b, cost in self.rule._paid_links]
        return Ruler(1, diagonal - 1, self.ruler.laps, portals).with_links(links)

    def table(self, shape: Shape[Row], reverse: bool) -> MoveTable[Row]:
        """The moves from each cell, or in reverse into it, in the shape that a kernel wants.

        A move costs its factor times the cost of the cell that it enters. In reverse, that is the
        cell whose row is read. If the space ``is_mean``, it is times the sum of both.
        """
        build: Callable[..., MoveTable[Row]] = _move_table
        return self.cached(build, shape, reverse and not self.reversible)

    def price(self, origin: int, target: int, factor: float) -> float:
        """The cost of a move, from its factor in a table."""
        costs = self.lattice.costs
        return (costs[origin] + costs[target] if self.is_mean else costs[target]) * factor

    def neighbours(self, index: int, reverse: bool) -> Iterable[int]:
        """The indexes that a move leads to, or in reverse comes from."""
        return [index + offset for offset in self.table(offsets_only, reverse).row(index)]

    def listed_moves(self, reverse: bool) -> list[CostRow]:
        """For every index, the offset and the cost of each move from it, or into it."""
        costs, (kinds, rows, ask) = self.lattice.costs, self.table(pairs, reverse).whole()
        is_uniform, by_kind = self.lattice.uniform, dict[int, CostRow]()
        listed: list[CostRow] = [()] * self.size
        for index in compress(count(), costs):
            row = by_kind.get(kind := kinds[index])
            if row is None:
                moves, own = rows[kind] or ask(index), costs[index] if self.is_mean else 0
                here = reverse and not own and costs[index]
                row = tuple([(to, (here or own + costs[index + to]) * it) for to, it in moves])
                if kind and is_uniform:
                    by_kind[kind] = row
            listed[index] = row
        return listed

    def _telling_costs(self) -> Iterable[float]:
        return [*self.multipliers(), *self.tables.get(_least_exact_cost)]

    def multipliers(self) -> list[float]:
        """The numbers, besides the costs of cells, that go into totals."""
        return [*self.stencil.factors, *self.tolls, *[0.5] * self.is_mean]

    def has_unit_costs(self) -> bool:
        """Whether every cell and every factor is 1."""
        return self.stencil.factors == {1} and self.other_cost() is None

    def other_cost(self) -> str | None:
        """A cell or a link that costs something other than 1, in words."""
        for cost in self.lattice.cheapest, self.lattice.dearest:
            if cost != 1:
                return f"the grid has a cell that costs {cost}"
        for cost in self.tolls:
            if cost != 1:
                return f"a link costs {cost}"
        return None

    def path(self, numbers: Sequence[int], cost: float) -> Path[Cell]:
        """The path through some indexes. An ordinary step's label follows from its offset."""
        cells = tuple(self.lattice.cells(numbers))
        if self.own_label or not self._names:
            return self.path_through(cells, cost)
        offsets = map(operator.sub, numbers[1:], numbers)
        if self.is_plain:
            names = tuple(map(self._names.__getitem__, offsets))
            return Path._on(self.backdrop, cells, cost, names)
        odd, label = self.odd_cells, self.rule.label
        moves = zip(map(self._names.get, offsets), cells, cells[1:], strict=False)
        labels = [name if name and a not in odd else label(a, b) for name, a, b in moves]
        return Path._on(self.backdrop, cells, cost, tuple(labels))

    def path_of_legs(self, start: int, legs: Iterable[Leg], cost: float) -> Path[Cell]:
        """The same for a route of long legs, where it is quicker to make a leg at a time."""
        cells, labels = [self.lattice.cell(start)], list[str]()
        stride, name_of = self.lattice.stride, self._names.get
        is_ordinary = self.is_plain or self.own_label
        for down, right, moves in legs:
            if not moves:
                continue
            (row, column), offset = cells[-1], down * stride + right
            rows = range(row + down, row + down * (moves + 1), down) if down else [row] * moves
            cells += zip(rows, count(column + right, right), strict=False)
            if is_ordinary:
                label = name_of(offset, "")
            else:
                label = self.label_between(start, start + offset)
            labels += [label] * moves
            start += offset * moves
        if self.own_label:
            return self.path_through(cells, cost)
        return Path._on(self.backdrop, tuple(cells), cost, tuple(labels))

    @property
    def fixed_labels(self) -> Mapping[int, str]:
        """The labels that follow from an offset alone, wherever the move is made."""
        return self._names if self.is_plain and not self.own_label else {}

    def label_between(self, a: int, b: int) -> str:
        """The label of the move from one index to another."""
        name, cell = self._names.get(b - a), self.lattice.cell
        if name and not self.own_label and cell(a) not in self.odd_cells:
            return name
        return self.label(cell(a), cell(b))


@lru_cache(maxsize=64)
def step_names(stride: int) -> dict[int, str]:
    """The label of each step, by the difference that it makes to an index."""
    return {
        rows * stride + columns: direction_name(rows, columns)
        for rows, columns in STRAIGHT + DIAGONAL
    }


def _least_exact_cost(tables: Tables) -> list[float]:
    costs = tables.lattice.costs
    return [] if isinstance(costs, bytes) else least_exact(costs)


def _move_table(space: TableSpace, shape: Shape[Row], reverse: bool) -> MoveTable[Row]:
    return MoveTable(space.rule, space.cached(_kinds, reverse), shape, reverse)


def _kinds(space: TableSpace, reverse: bool) -> Kinds:
    return Kinds(
        space.tables, space.stencil, space.odd_cells, reverse and not space.stencil.reversible
    )
