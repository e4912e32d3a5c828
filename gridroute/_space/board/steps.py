"""The moves of a rule that goes by fixed offsets: steps, leaps and hexagons, on any lattice."""

import operator
import sys
from array import array
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import compress, count, islice, pairwise
from math import dist, inf
from typing import Any, TypeAlias

from ..._costs import MOST_EXACT, NOISE, is_exact, least_exact
from ..._moves.move_sets import Neighbourhood, Steps
from ..._world import Path, Point, Tables, path_on
from ..._world.caches import lazy
from ..._world.geometry import box_around
from ..._world.leeway import Leeway
from ..flat_costs import FlatCosts
from ..space import Arcs, Moves, Space, least_cost
from .move_table import Arrange, Form, Masks, MoveTable, offsets_only, pairs
from .space import BoardSpace
from .stepper import Stepper

Leg: TypeAlias = tuple[int, int, int]  # The rows down and columns right of a move, and how many.

_TRIALS = 1000  # So many of the cheapest cells are tried for the cheapest move, before all are.


class StepSpace(BoardSpace):
    """A rule whose moves can be looked up by a cell's neighbour mask.

    Attributes:
        diagonals: The corner rule of ordinary steps on squares; ``None`` for any other moves.
        factors: Every factor that a step or a portal puts on the cost of the terrain; of a
            table, the extremes and the least exact.
        has_tables: Whether factors differ from cell to cell.
        irregular: The indexes of the cells by a fence, a portal or a link.
        link_costs: Those that matter of the links' costs: the extremes, and the least exact.
        has_shortcuts: Whether there are portals, links or wrapped edges.
        is_mean: Whether a move pays for both its cells.
        pays_on_entry: Whether every move costs its factor times the cell that it enters.
    """

    family = "steps"

    def __init__(self, stepper: Stepper, tables: Tables, label: Callable[[Any, Any], str]) -> None:
        super().__init__(stepper, tables, label)
        self._stated_label = label
        self.stepper, steps, lattice = stepper, stepper.steps, self.lattice
        self.neighbourhood = neighbourhood = steps.neighbourhood
        self.diagonals = neighbourhood.diagonals
        self.factors = neighbourhood.factors | {1} if stepper.portals else neighbourhood.factors
        self.has_tables = bool(steps.tables)
        self._table_factors = [factor for table in steps.tables for factor in table.samples]
        if self.has_tables:
            self.factors = self.factors.union(self._table_factors)
        self.irregular, self.is_mean, self.wraps = (
            stepper.irregular,
            stepper.is_mean,
            any(steps.wraps),
        )
        paid = [cost for _, _, cost in stepper.open_links] if steps.links else []
        self.link_costs = paid and [min(paid), max(paid), *least_exact(paid)]
        self.pays_on_entry = not (self.link_costs or self.is_mean)
        self.has_shortcuts = self.wraps or bool(stepper.portals or self.link_costs)
        has_one_way_portal = bool(stepper.portals) and any(
            pair[::-1] not in (steps.portals or {}).items() for pair in stepper.portals
        )
        may_be_one_way = steps.links or steps.tables or has_one_way_portal
        self.reversible = neighbourhood.is_symmetric and not may_be_one_way
        self.signature = steps, lattice.shape, stepper.fences
        self.is_plain = bool(self.diagonals) and not (self.irregular or self.wraps or self.is_mean)
        self.is_four_way = self.is_plain and self.diagonals == "never"
        self.cuts_corners = self.diagonals == "always"
        # On a very thin board, a step round the edge has the offset of an ordinary one.
        is_thin = self.wraps and min(lattice.height, lattice.width) < 3
        self._labels = {} if is_thin else labels_by_offset(neighbourhood, lattice.strides)

    def typed(self, cost: float) -> float:
        """A path's cost in a type that depends on no kernel, and on no choice among equal routes.

        It is an ``int`` if it is whole and the world has no ``float``, but for a fraction as the
        cost of a diagonal.
        """
        if not -MOST_EXACT < cost < MOST_EXACT:
            return cost
        return int(cost) if (self._has_int_costs or not cost) and cost % 1 == 0 else float(cost)

    @lazy
    def most_arcs(self) -> int:
        """A number above that of the irregular cells, the rim included, and all their moves."""
        lattice, stepper = self.lattice, self.stepper
        rows, columns = stepper.margins
        rim = min(2 * (rows * lattice.width + columns * lattice.height), self.size)
        shortcuts = len(stepper.portals) + len(stepper.steps.links or ())
        return (rim + len(self.irregular)) * (len(self.neighbourhood.out[0]) + 1) + shortcuts

    @lazy
    def _has_int_costs(self) -> bool:
        if self.is_mean or type(self.lattice.costs) is not bytes:
            return False
        has_diagonals = self.diagonals or self.lattice.axes > 2
        factors = [it for it in self.factors if it % 1 == 0] if has_diagonals else self.factors
        return float not in map(type, [*factors, *self._table_factors, *self.link_costs])

    @lazy
    def noise_margin(self) -> float:
        """A total is an improvement only if it still is when multiplied by this."""
        return 1 if all(map(is_exact, self.multipliers())) else 1 + NOISE

    def table(self, arrange: Arrange[Form], reverse: bool) -> MoveTable[Form]:
        """The moves from each cell, or in reverse into it, in the form that a kernel wants.

        A move costs its factor times the cost of the cell that it enters. In reverse, that is the
        cell whose row is read. If the space ``is_mean``, it is times the sum of both.
        """
        build: Callable[..., MoveTable[Form]] = _move_table
        return self.cached(build, arrange, reverse)

    def neighbours(self, index: int, reverse: bool) -> Iterable[int]:
        """The indexes that a move leads to, or in reverse comes from."""
        return [index + offset for offset in self.table(offsets_only, reverse).row(index)]

    def moves(self, reverse: bool = False) -> Moves[int]:
        """The far end and the cost of each move from an index, or into it."""
        return self.cached(_moves, reverse)

    def changed_since(self, before: Space[Any], most: int) -> set[int] | None:
        """The edited cells, and those whose moves depend on them."""
        if before.lattice is None or before.signature != self.signature:
            return None
        edits = self.lattice.differences(before.lattice, most // len(self.neighbourhood.out[0]))
        return None if edits is None else {it for at in edits for it in self.stepper.touching(at)}

    def with_steps(self, steps: Steps) -> "StepSpace":
        """The space of other moves on the same board."""
        return StepSpace(Stepper(steps, self.lattice, self.stepper.fences), self.tables, self.label)

    def without_corner_rule(self) -> "StepSpace":
        """The space of the moves that need only their two ends open, if those can go round.

        It joins the same cells, but for the ``vital_corners``.
        """
        if not (self.neighbourhood.has_corner_rule and self._can_go_round()):
            return self
        neighbourhood = self.neighbourhood.without_corner_rule
        return self.with_steps(self.stepper.steps._replace(neighbourhood=neighbourhood))

    def vital_corners(self) -> Collection[int]:
        """The indexes from which a move that needs other cells open may be the only way.

        They lie by a move that a link has removed; or everywhere, if other moves cannot go round.
        """
        if not self.neighbourhood.has_corner_rule:
            return ()
        if not self._can_go_round():
            return range(self.size)
        links = self.stepper.steps.links or {}
        ends = [end for pair, cost in links.items() if cost is None for end in pair]
        return {near for end in self.lattice.indexes(ends) for near in self.stepper.touching(end)}

    def _can_go_round(self) -> bool:
        return self.neighbourhood.can_go_round and not self.has_tables

    def useful_seeds(self, seeds: FlatCosts) -> FlatCosts:
        """An array of seeds, as for a flee map, less those that a straight step matches."""
        if not self.is_plain:
            return seeds
        numpy, stride = sys.modules["numpy"], self.lattice.stride
        totals = numpy.array(seeds.totals)
        least = numpy.minimum(totals[: -2 * stride], totals[2 * stride :])
        for side in stride - 1, stride + 1:
            numpy.minimum(least, totals[side : side + len(least)], out=least)
        inner = totals[stride:-stride]
        inner[(inner >= least + self.lattice.costliest) & (inner > least)] = inf
        return replace(seeds, totals=array("d", totals.tobytes()))

    def adjacency(self, reverse: bool) -> list[Arcs]:
        """For every index, the offset and the cost of each move from it, or into it."""
        costs, (masks, rows, ask) = self.lattice.costs, self.table(pairs, reverse).whole()
        is_uniform, by_mask = self.lattice.uniform, dict[int, Arcs]()
        listed: list[Arcs] = [()] * self.size
        for index in compress(count(), costs):
            row = by_mask.get(mask := masks[index])
            if row is None:
                moves, own = rows[mask] or ask(index), costs[index] if self.is_mean else 0
                here = (reverse and not own and costs[index]) if mask else 1
                row = tuple([(to, (here or own + costs[index + to]) * it) for to, it in moves])
                if mask and is_uniform:
                    by_mask[mask] = row
            listed[index] = row
        return listed

    def multipliers(self) -> list[float]:
        """The numbers, besides the costs of cells, that go into totals."""
        return [*self.factors, *self._table_factors, *self.link_costs, *[0.5] * self.is_mean]

    def sample_costs(self) -> Iterable[float]:
        """Those numbers, and the cost of a cell that adds least exactly."""
        return [*self.multipliers(), *self.tables.get(_least_exact_cost)]

    def has_unit_costs(self) -> bool:
        """Whether every cell and every factor is 1."""
        return self.factors == {1} and self.other_cost() is None

    def other_cost(self) -> str | None:
        """A cell or a link that costs something other than 1, in words."""
        for cost in self.lattice.cheapest, self.lattice.costliest:
            if cost != 1:
                return f"the grid has a cell that costs {cost}"
        for cost in self.link_costs:
            if cost != 1:
                return f"a link costs {cost}"
        return None

    def cheapest_move(self) -> float:
        """It is usually one into one of the first of the cheapest cells."""
        return 1 if self.has_unit_costs() else self.cached(_cheapest_move)

    def ahead(self, before: Sequence[int], now: Sequence[int]) -> Sequence[int]:
        """The next cell in line. Hexagons are in line if their labels agree."""
        if len(self.neighbourhood.out) == 1:
            return [2 * here - origin for origin, here in zip(before, now, strict=True)]
        return list(map(self._next_hexagon, before, now))

    def _next_hexagon(self, origin: int, here: int) -> int:
        if here not in dict(self.moves()(origin)):
            return -1
        label, ends = self.label_between(origin, here), dict(self.moves()(here))
        return next((end for end in ends if self.label_between(here, end) == label), -1)

    def leeway(self, path: Path[Any], avoided: Iterable[int], stops: Iterable[int]) -> Leeway:
        """Also the portals, links and wraps that the path takes, and the links that bar a leg."""
        if self.has_tables:
            return Leeway("a straight leg has no price under tables of factors")
        if len(self.neighbourhood.out) > 1 or self.lattice.axes > 2:
            return Leeway(
                f"the cells of {self.name} are no squares, so a straight leg has no price"
            )
        leeway, stepper = super().leeway(path, avoided, stops), self.stepper
        if not (self.has_shortcuts or stepper.steps.links):
            return leeway
        is_near, links = box_around(path.states), stepper.steps.links or {}
        near = {ends: cost for ends, cost in links.items() if all(map(is_near, ends))}
        return leeway._replace(
            shortcuts={it for it in pairwise(path.states) if not stepper.is_step(*it)},
            closed={ends for ends, cost in near.items() if cost is None},
            tolls={ends for ends, cost in near.items() if cost and self._is_toll(*ends, cost)},
        )

    def _is_toll(self, a: Point, b: Point, cost: float) -> bool:
        """Whether a link between cells that touch costs more than the step that it replaces."""
        here, there = (self.lattice.costs[self.lattice.index(cell)] for cell in (a, b))
        terrain = (here + there) / 2 if self.is_mean else there
        return dist(a, b) < 2 and cost > terrain * dist(a, b)

    @property
    def fixed_labels(self) -> Mapping[int, str]:
        """The labels that follow from an offset alone, wherever the move is made."""
        is_fixed = self.label is self._stated_label and not (self.irregular or self.wraps)
        return self._labels if is_fixed else {}

    def label_between(self, a: int, b: int) -> str:
        """The label of the move from one index to another."""
        label = self._labels.get(b - a)
        if label and a not in self.irregular and self.label is self._stated_label:
            return label
        return self.label(self.lattice.cell(a), self.lattice.cell(b))

    def path(self, states: Sequence[int], cost: float) -> Path[Point]:
        """The path through some indexes. An ordinary step's label follows from its offset."""
        cost = self.typed(cost)
        if not self._labels or self.label is not self._stated_label:
            return super().path(states, cost)
        if self.irregular or self.wraps:
            labels = map(self.label_between, states, states[1:])
        else:
            labels = map(self._labels.__getitem__, map(operator.sub, states[1:], states))
        return path_on(self.terms, tuple(self.lattice.cells(states)), cost, tuple(labels))

    def path_of_legs(self, start: int, legs: Iterable[Leg], cost: float) -> Path[Point]:
        """The same for a route of long legs on a grid, which is quicker a leg at a time."""
        cells, labels = [self.lattice.cell(start)], list[str]()
        stride, label_of = self.lattice.stride, self.fixed_labels.get
        for down, right, moves in legs:
            if not moves:
                continue
            (row, column), offset = cells[-1], down * stride + right
            rows = range(row + down, row + down * (moves + 1), down) if down else [row] * moves
            cells += zip(rows, count(column + right, right), strict=False)
            labels += [label_of(offset) or self.label_between(start, start + offset)] * moves
            start += offset * moves
        if self.label is not self._stated_label:  # A subclass may name each move of a leg apart.
            labels = list(map(self.label, cells, cells[1:]))
        return path_on(self.terms, tuple(cells), self.typed(cost), tuple(labels))


@lru_cache(maxsize=64)
def labels_by_offset(neighbourhood: Neighbourhood, strides: tuple[int, ...]) -> dict[int, str]:
    """The label of each step, by what it adds to an index; none for leaps and hexagons."""
    if len(neighbourhood.out) > 1 or max(neighbourhood.reach) > 1:
        return {}
    return {sum(map(operator.mul, it.offset, strides)): it.label for it in neighbourhood.out[0]}


def _least_exact_cost(tables: Tables) -> list[float]:
    costs = tables.lattice.costs
    return [] if isinstance(costs, bytes) else least_exact(costs)


def _moves(space: StepSpace, reverse: bool) -> Moves[int]:
    return space.stepper.numbered_moves(reverse)


def _move_table(space: StepSpace, arrange: Arrange[Form], reverse: bool) -> MoveTable[Form]:
    masks = space.cached(_masks, reverse and not space.neighbourhood.is_symmetric)
    return MoveTable(space.stepper, masks, arrange, reverse, reverse and not space.reversible)


def _masks(space: StepSpace, reverse: bool) -> Masks:
    return Masks(space.stepper, space.tables, reverse)


def _cheapest_move(space: StepSpace) -> float:
    lattice, moves_into = space.lattice, space.moves(reverse=True)
    bound = min([lattice.cheapest * min(space.factors), *space.link_costs])
    cells = compress(count(), map(partial(operator.eq, lattice.cheapest), lattice.costs))
    is_met = any(cost == bound for cell in islice(cells, _TRIALS) for _, cost in moves_into(cell))
    return bound if is_met else least_cost(space)
