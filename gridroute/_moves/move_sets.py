"""What a built-in rule says of its moves: one frozen value, which names no world.

The space of a rule is built from this value and the world alone, and is cached under it. So an
option that is not in here has no effect on a search, and none can be left out of the cache's key.
The costs in an answer are ``int`` if all that went into them is, so 2 and 2.0 are different here.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from math import inf
from operator import add
from typing import Any, NamedTuple, TypeAlias

from .._arguments import FrozenMap, check_amount, is_pair
from .._errors import InvalidInputError, show
from .._world import Cell, Lattice, Point
from .._world.caches import HasLazy, lazy
from .._world.lattice import MAX_COST
from .factor_table import FactorTable
from .heuristics import Heuristic

Links: TypeAlias = Mapping[tuple[Point, Point], float | None]

STRAIGHT = ((0, 1), (0, -1), (-1, 0), (1, 0))
DIAGONAL = ((-1, 1), (-1, -1), (1, 1), (1, -1))

# For each corner rule, how many of the two cells beside a diagonal step must be open.
OPEN_SIDES = {"never": 3, "both-open": 2, "one-open": 1, "always": 0}


class Move(NamedTuple):
    """A move by a fixed offset. It costs its factor times the cost of the terrain.

    Attributes:
        sides: The offsets of the cells that a diagonal step passes.
        open_sides: How many of those must be open: none, one or all.
        parts: For a longer move that is no leap, the steps along its line, each after the offset
            of the cell that it leaves. The move is allowed if they all would be.
    """

    offset: Point
    factor: float
    label: str
    sides: tuple[Point, ...] = ()
    open_sides: int = 0
    parts: tuple[tuple[Point, Move], ...] = ()

    def needs(self) -> list[tuple[Point, ...]]:
        """Groups of cells on the way, by their offsets. In each group, one must be open."""
        if self.parts:
            passed: list[tuple[Point, ...]] = [(origin,) for origin, _ in self.parts[1:]]
            return passed + [
                tuple(tuple(map(add, origin, side)) for side in group)
                for origin, step in self.parts
                for group in step.needs()
            ]
        if self.open_sides == len(self.sides):
            return [(side,) for side in self.sides]
        return [self.sides] if self.open_sides else []


@dataclass(frozen=True)
class Neighbourhood(HasLazy):
    """The moves of a cell that has nothing but walls in its way, in the order that breaks ties.

    Attributes:
        out: The moves from a cell: one list, or for hexagons one for the even lines along
            ``axis`` and one for the odd lines.
        into: Likewise, for each move into a cell, the opposite one.
        heuristic: For terrain that costs 1.
        distance: How close two cells are, for ``partial=True``.
        diagonals: For ordinary steps on squares, the corner rule, which some kernels know.
    """

    out: tuple[tuple[Move, ...], ...]
    into: tuple[tuple[Move, ...], ...]
    heuristic: Heuristic
    distance: Heuristic
    axis: int = 0
    diagonals: str | None = None
    diagonal_cost: float = 2
    factor_types: tuple[type, ...] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "factor_types", tuple(type(move.factor) for move in self.out[0]))

    def __hash__(self) -> int:
        return self._hash

    @lazy
    def _hash(self) -> int:
        return hash(self.out)

    @lazy
    def factors(self) -> frozenset[float]:
        """The factors of all the moves."""
        return frozenset(move.factor for move in self.out[0])

    @lazy
    def reach(self) -> tuple[int, ...]:
        """The most that a move goes along each axis."""
        offsets = (move.offset for line in self.out for move in line)
        return tuple(max(map(abs, spans)) for spans in zip(*offsets, strict=True))

    @lazy
    def has_corner_rule(self) -> bool:
        """Whether some move needs a cell on its way to be open."""
        return any(move.needs() for move in self.out[0])

    @lazy
    def passes_only_ends(self) -> bool:
        """Whether moves need only cells that others end on, and each has at most one choice."""
        moves = self.out[0]
        choices = (sum(len(group) > 1 for group in move.needs()) for move in moves)
        return len(seen_by(moves)) == len(moves) and max(choices) <= 1

    @lazy
    def can_go_round(self) -> bool:
        """Whether every such move can also be made by steps that need only their ends."""
        offsets = {move.offset for move in self.out[0]}
        steps = [step for move in self.out[0] for _, step in move.parts or [((), move)]]
        ways = (step.sides if step.open_sides else [step.offset] for step in steps)
        return all(map(offsets.issuperset, ways))

    @lazy
    def without_corner_rule(self) -> Neighbourhood:
        """The other moves. If they ``can_go_round``, they join the same cells."""
        out, into = (
            tuple(tuple(move for move in line if not move.needs()) for line in lines)
            for lines in (self.out, self.into)
        )
        diagonals = self.diagonals and "never"
        return replace(self, out=out, into=into, diagonals=diagonals, diagonal_cost=2)

    @lazy
    def is_symmetric(self) -> bool:
        """Whether every move can be undone, with the same factor."""
        return {move[:2] for move in self.out[0]} == {move[:2] for move in self.into[0]}


class Steps(NamedTuple):
    """The moves of ``Step``, ``Hex`` and ``Step3D``.

    Attributes:
        wraps: Whether moves cross the top and the bottom, and whether the left and the right.
        charges_mean: Whether a move pays for the mean of its two cells, not the one it enters.
        link_types: The type of the links' costs; or if they differ, of each link's.
        tables: For each move of the neighbourhood, its factor at each cell; or none at all.
    """

    neighbourhood: Neighbourhood
    wraps: tuple[bool, bool]
    portals: Mapping[Cell, Cell] | None
    charges_mean: bool
    links: Links | None
    link_types: frozenset[object]
    tables: tuple[FactorTable, ...] = ()

    @classmethod
    def of(
        cls,
        neighbourhood: Neighbourhood,
        links: Links | None,
        wrap: bool | tuple[bool, bool] = False,
        portals: Mapping[Cell, Cell] | None = None,
        charges_mean: bool = False,
    ) -> Steps:
        """State the checked options of a rule."""
        wraps = wrap if isinstance(wrap, tuple) else (wrap, wrap)
        types: frozenset[object] = frozenset(map(type, links.values()) if links else ())
        if links and {int, float} <= types:
            types = frozenset(zip(links, map(type, links.values()), strict=True))
        return cls(neighbourhood, wraps, portals or None, charges_mean, links or None, types)


class Slides(NamedTuple):
    """The moves of ``Slide``."""

    stops_anywhere: bool
    brakes: frozenset[Cell]


@dataclass(frozen=True)
class Edges:
    """The moves of ``Edge``, which its graph alone decides."""


class Turnings(NamedTuple):
    """What ``Turning`` adds to the moves of its world. A price of infinity is a ban."""

    turn_cost: float | Mapping[float, float]
    least: int
    most: float
    turns: Mapping[tuple[Any, Any, Any], float | None] | Callable[..., float | None] | None


MoveSet: TypeAlias = Steps | Slides | Edges


def seen_by(line: Sequence[Move]) -> list[Point]:
    """The offsets of all the cells that decide whether some moves can be made, in order."""
    passed = [cell for move in line for group in move.needs() for cell in group]
    return sorted({*passed, *(move.offset for move in line)})


def direction_name(offset: Point) -> str:
    """Spell an offset: ``R``, ``UL``, ``DDR`` for a knight, or ``AUL`` in a volume."""
    name: str = "U" * -offset[-2] + "D" * offset[-2] + "L" * -offset[-1] + "R" * offset[-1]
    return "A" * -offset[0] + "B" * offset[0] + name if len(offset) == 3 else name


def checked_links(links: Any, lattice: Lattice) -> Links:
    """Links with checked cells. An infinite cost removes a move, as ``None`` does."""
    if not isinstance(links, Mapping):
        raise InvalidInputError(f"links are {{(cell, cell): cost or None}}, not {show(links)}")
    checked: dict[tuple[Point, Point], float | None] = {}
    check = cache(lattice.check)  # On a raster, each cell has many links.
    for pair, cost in links.items():
        is_sequence = type(pair) is tuple or (is_pair(pair) and not isinstance(pair, frozenset))
        if not is_sequence or len(pair) != 2 or not hasattr(pair[0], "__len__"):
            raise InvalidInputError(f"a link is a pair of cells (from, to), not {show(pair)}")
        a, b = map(check, pair)
        if a == b:
            raise InvalidInputError(f"a link cannot lead from {a} to itself")
        is_plain = type(cost) in (int, float) and 0 <= cost <= MAX_COST
        checked[a, b] = (
            cost if is_plain else _link_cost(f"the cost of the link from {a} to {b}", cost)
        )
    return FrozenMap(checked)


def _link_cost(name: str, given: object) -> float | None:
    cost = check_amount(name, given)
    if MAX_COST < cost < inf:
        raise InvalidInputError(f"{name} is too large")
    return None if cost == inf else cost
