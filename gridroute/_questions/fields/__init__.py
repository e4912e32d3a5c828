"""Distance fields: the cost of every state from, or to, a set of sources."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from math import inf
from typing import Any, Generic, TypedDict, Unpack, overload

from ..._arguments import as_number, as_rows, check_amount, check_count, check_flag
from ..._costs import seeded_bound
from ..._engine.dag import ShortestPathDag
from ..._engine.fields import field_of
from ..._errors import InvalidInputError, show
from ..._rules import GridRule, World, space_of
from ..._space import NO_PENALTIES, Flood, Space
from ..._space.flat_costs import FlatCosts
from ..._space.query import UNLIMITED, Limit, budget_for
from ..._world import Cell, CellLike, Grid, S
from ..._world.lattice import MAX_COST
from ..._world.readers.arrays import is_matrix, padded_seeds
from ..avoid import Avoid, penalties_of
from .repair import repaired_field
from .result import DistanceField


class _Options(TypedDict, Generic[S], total=False):
    """The options of a field, for the overloads."""

    max_cost: float | None
    limit: Limit
    reverse: bool
    seeded: bool
    avoid: Avoid[S]
    within: int
    reuse: DistanceField[S] | None


@overload
def distance_field(
    rule: Grid | GridRule,
    sources: CellLike | Iterable[CellLike],
    **options: Unpack[_Options[Cell]],
) -> DistanceField[Cell]: ...
@overload
def distance_field(
    rule: World[S],
    sources: S | Iterable[S],
    **options: Unpack[_Options[S]],
) -> DistanceField[S]: ...
def distance_field(
    rule: Grid | World[Any],
    sources: Any,
    *,
    max_cost: float | None = None,
    limit: Limit = "auto",
    reverse: bool = False,
    seeded: bool = False,
    avoid: Avoid[Any] = None,
    within: int = 0,
    reuse: DistanceField[Any] | None = None,
) -> DistanceField[Any]:
    """Find the cost from the nearest source to every reachable state.

    Args:
        rule: A :class:`MoveRule`, or a :class:`Grid` or :class:`Graph` that stands for one.
        sources: A list of states, or one state. A source on a wall reaches nothing.
        max_cost: Leave out states that cost more: a unit's movement range. The time then
            depends on the size of that range, and not of the world.
        limit: As for :func:`find_path`.
        reverse: Find the cost of getting *to* the nearest source instead.
        seeded: Let each source begin at a value of its own, its seed, in place of 0. ``sources``
            is then a mapping to the seeds, which may be negative. A state's value is the lowest
            sum of a seed and the cost of a route from that source, and ``max_cost`` bounds that
            sum. The cost of a path does not include the seed. On a grid the seeds may be a NumPy
            array of its shape, in which infinite and masked cells are not sources.
        avoid: As for :func:`find_path`. A source is never avoided. A reverse field still gives the
            cost of setting out from an avoided state, but no other state's route enters it.
        within: Also treat as a source every open cell that is at most so many steps from one,
            counted as for :func:`find_path`. The source itself may then be a wall.
        reuse: The field of an earlier version of the world, or ``None``. The answer is the same,
            but on a large grid with few cells changed it comes much sooner.

    Returns:
        A :class:`DistanceField`, which maps each state that was reached to its cost.

    Raises:
        InvalidInputError: A source is not in the world, or ``reverse`` is asked of a rule of
            your own that lacks :meth:`MoveRule.moves_into`.
        SearchLimitError: The search reached ``limit``.

    Example:
        >>> from gridroute import Grid, distance_field
        >>> field = distance_field(Grid.from_text("....."), [(0, 0)], max_cost=2)
        >>> dict(field)
        {(0, 0): 0, (0, 1): 1, (0, 2): 2}
        >>> field.path_to((0, 2)).labels
        ('R', 'R')

        In a reverse field, any number of movers can find their next step towards a target.

        >>> from gridroute import Grid, distance_field
        >>> to_hero = distance_field(Grid.from_text("....."), [(0, 0)], reverse=True)
        >>> to_hero.next_step((0, 3))
        (0, 2)
    """
    space, reverse = space_of(rule), check_flag("reverse", reverse)
    budget, state_of = budget_for(space, limit), space.end_state if reverse else space.start_state
    steps = check_count("within", within, 0)
    if reverse:
        space.need_fixed_moves("reverse=True")
    if check_flag("seeded", seeded):
        space.need_fixed_moves("seeded=True")
        seeds, bound = _seeds(space, sources, state_of), _signed_bound(max_cost)
        if bound < inf:
            bound = seeded_bound(bound, min(seeds.values(), default=0))
    else:
        bound = check_amount("max_cost", max_cost)
        seeds = dict.fromkeys(space.one_or_many(sources, "sources", state_of), 0)
    if not isinstance(reuse, DistanceField | None):
        raise InvalidInputError(f"reuse takes an earlier DistanceField or None, not {show(reuse)}")
    given, nearby = seeds, frozenset[Any]()
    if steps:
        seeds = {state_of(cell): seed for cell, seed in _widened(space, given, steps, reverse)}
        nearby = frozenset(seeds.keys() - given.keys())
    penalties = NO_PENALTIES
    if avoid is not None:
        # Routes begin in the cells around a source, but in reverse they end there and enter them.
        exempt = set(map(space.site, given if reverse else seeds))
        penalties = penalties_of(space, avoid, exempt.__contains__)
    flood = Flood(seeds, bound, penalties, reverse, budget=budget)
    repaired = None if reuse is None else repaired_field(space, flood, reuse._dag)
    costs, parents = field_of(space, flood) if repaired is None else (repaired, None)
    dag = ShortestPathDag(space.uncached(), flood._replace(budget=UNLIMITED), costs, parents)
    return DistanceField(dag, reverse, nearby)


def _seeds(space: Space[Any], sources: Any, state_of: Callable[[Any], Any]) -> Mapping[Any, float]:
    """The state of each source with its seed. One of infinity is no source."""
    sources, lattice = as_rows(sources), space.lattice
    if lattice and is_matrix(sources, lattice.axes):
        flat = FlatCosts(lattice, padded_seeds(sources, lattice), sources.dtype.kind != "f")
        if space.size == len(flat.totals):  # The states are the indexes of the cells.
            return flat
        sources = dict(zip(lattice.cells(flat), flat.reached_totals(), strict=True))
    if not isinstance(sources, Mapping):
        raise InvalidInputError(f"seeded=True takes {{state: start_cost}}, not {show(sources)}")
    seeds: dict[Any, float] = {}
    for source, given in sources.items():
        seed = given if type(given) is float else as_number(given)
        if -MAX_COST <= seed <= MAX_COST:
            if seed < seeds.get(state := state_of(source), inf):
                seeds[state] = seed
        elif seed != inf:
            raise InvalidInputError(f"the seed of {show(source)} must be finite, not {show(given)}")
    return seeds


def _widened(
    space: Space[S], seeds: Mapping[S, float], steps: int, reverse: bool
) -> Iterator[tuple[Any, float]]:
    """The open cells within some steps of a source, each with its seed. The least comes last."""
    by_seed: dict[float, list[S]] = {} if seeds else {0: []}
    for source, seed in seeds.items():
        by_seed.setdefault(seed, []).append(source)
    for seed in sorted(by_seed, reverse=True):
        for cell in space.within(by_seed[seed], steps, reverse):
            yield cell, seed


def _signed_bound(max_cost: object) -> float:
    number = as_number(max_cost)
    return number if number < 0 else check_amount("max_cost", max_cost)
