"""Links: single moves with a cost of their own, which add to a rule's moves or replace them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf
from typing import Any, TypeAlias, cast

from .._checks import check_amount
from .._door import is_pair
from .._errors import InvalidInputError, show
from .._world import Board, Cell, Grid
from .._world.lattice import MAX_COST
from .frozen import FrozenMap

Links: TypeAlias = Mapping[tuple[Cell, Cell], float | None]
LinksByCell: TypeAlias = dict[Cell, dict[Cell, float | None]]


@dataclass(frozen=True, slots=True)
class Toll:
    """The cost of a link, in the place of a factor: any price times a toll is the toll.

    So a kernel, which multiplies the cost of the ground by each move's factor, needs no test.
    """

    cost: float

    def __rmul__(self, price: float) -> float:
        return self.cost


def checked_links(links: Any, grid: Board[Any]) -> Links:
    """Links with checked cells. An infinite cost removes a move, as ``None`` does."""
    if not isinstance(links, Mapping):
        raise InvalidInputError(f"links are {{(cell, cell): cost or None}}, not {show(links)}")
    checked: dict[tuple[Cell, Cell], float | None] = {}
    for pair, given in links.items():
        if not is_pair(pair) or isinstance(pair, frozenset) or not hasattr(pair[0], "__len__"):
            raise InvalidInputError(f"a link is a pair of cells (from, to), not {show(pair)}")
        a, b = map(grid._check, pair)
        if a == b:
            raise InvalidInputError(f"a link cannot lead from {a} to itself")
        cost = check_amount(f"the cost of the link from {a} to {b}", given)
        if MAX_COST < cost < inf:
            raise InvalidInputError(f"the cost of the link from {a} to {b} is too large")
        checked[a, b] = None if cost == inf else cost
    return FrozenMap(checked)


def by_cell(links: Links, reverse: bool) -> LinksByCell:
    """For each cell the far ends of the links from it, or in reverse into it."""
    found: LinksByCell = {}
    for pair in sorted(links):
        near, far = pair[::-1] if reverse else pair
        found.setdefault(near, {})[far] = links[pair]
    return found


def with_links(
    moves: Iterable[tuple[Cell, float]], links: Mapping[Cell, float | None], grid: Grid
) -> list[tuple[Cell, float]]:
    """An open cell's moves and their factors, with its links in place of those that they name."""
    tolls = [
        (end, cast("float", Toll(cost)))
        for end, cost in links.items()
        if cost is not None and grid._is_open(end)
    ]
    return [move for move in moves if move[0] not in links] + tolls
