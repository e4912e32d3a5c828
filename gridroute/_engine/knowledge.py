"""What the engine can tell about a rule beyond its moves: estimates, reverse moves, dead states.

Estimates and reverse moves of the built-in rules are looked up by exact type. As methods they
would be inherited by a subclass that overrides ``moves``, for which they are wrong.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any, TypeAlias

from .._board import Cell
from .._errors import InvalidInputError, as_number, show
from .._path import S
from .._rules import Edge, GridRule, Hex, MoveRule, Slide, Step, grid_of, is_built_in, overrides
from .loop import Moves, checked_moves

Estimate: TypeAlias = Callable[[S], float]

# With more goals than this, the least estimate to any of them takes longer than it saves.
_MAX_ESTIMATED_GOALS = 16


def states_of(rule: MoveRule[S], given: Any, name: str) -> list[S]:
    """Check an argument that is one state or a collection of them, and drop repeats."""
    check: Callable[[Any], S] = rule.check
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return [check(given)]
    if isinstance(given, tuple) and not overrides(rule, "check"):
        raise InvalidInputError(
            f"the tuple {show(given)} could be one state or several; pass {name} as a list"
        )
    if grid_of(rule):
        given = list(given)
        if given and not hasattr(given[0], "__len__"):
            return [check(given)]
    elif isinstance(given, set | frozenset):
        given = sorted(given, key=repr)  # Their own order varies with PYTHONHASHSEED.
    elif isinstance(given, tuple):
        try:
            return [check(given)]
        except (TypeError, ValueError):
            pass
    return list(dict.fromkeys(map(check, given)))


def is_wall(rule: Any, state: Any) -> bool:
    """Whether a state is a wall. A subclass that moves through walls has none."""
    grid = grid_of(rule)
    return grid is not None and not grid._is_open(state) and not any(rule.moves(state))


def all_states(rule: Any) -> Iterable[Any] | None:
    """Every state of a rule over a grid or a graph; ``None`` if there is no telling."""
    if grid_of(rule):
        return product(range(rule.grid.height), range(rule.grid.width))
    if isinstance(rule, Edge) and not overrides(rule, "check", Edge):
        return rule.graph.nodes
    return None


def reverse_moves(rule: MoveRule[S]) -> Moves[S]:
    """The moves that lead into each state."""
    if is_built_in(rule) and isinstance(rule, GridRule | Edge):
        return rule._moves_into
    states = None if overrides(rule, "moves_into") else all_states(rule)
    if states is None:
        return checked_moves(rule, rule.moves_into)
    return invert(checked_moves(rule, rule.moves), states)


def invert(moves: Moves[S], states: Iterable[S]) -> Moves[S]:
    """The reverse of the moves that begin at the given states."""
    into: dict[S, list[tuple[S, float]]] = {}
    for state in states:
        for successor, cost in moves(state):
            into.setdefault(successor, []).append((state, cost))
    return lambda state: into.get(state, ())


def estimate_to(
    rule: MoveRule[S], goals: Sequence[S] | None, heuristic: Estimate[S] | None
) -> Estimate[S] | None:
    """The best estimate on offer of the cost to the nearest goal."""
    if heuristic is not None:
        return _checked(heuristic)
    if not goals or len(goals) > _MAX_ESTIMATED_GOALS:
        return None
    if type(rule) in _ESTIMATES:
        each = [_ESTIMATES[type(rule)](rule, goal) for goal in goals]
        return each[0] if len(each) == 1 else lambda state: min([to(state) for to in each])
    return _own_estimate(rule, goals)


def closeness_to(
    rule: Any, goals: Sequence[S] | None, heuristic: Estimate[S] | None
) -> Estimate[S]:
    """How far a state is from the goals, for a search that may fall short of them."""
    if heuristic is not None:
        return _checked(heuristic)
    if goals is not None and (own := _own_estimate(rule, goals)):
        return own
    if goals is not None and grid_of(rule):
        return lambda state: min([rule._gap(state, goal) for goal in goals])
    raise InvalidInputError(
        "partial=True needs to know how close a state is to the goal: pass a heuristic"
    )


def _own_estimate(rule: MoveRule[S], goals: Sequence[S]) -> Estimate[S] | None:
    if not overrides(rule, "estimate"):
        return None
    return _checked(lambda state: min([rule.estimate(state, goal) for goal in goals]))


def _checked(heuristic: Estimate[S]) -> Estimate[S]:
    if not callable(heuristic):
        raise InvalidInputError(f"heuristic must be a function of a state, not {show(heuristic)}")

    def estimate(state: S) -> float:
        value = heuristic(state)
        number = as_number(value)
        if number != number:
            raise InvalidInputError(f"the estimate at {show(state)} is {show(value)}, not a number")
        return max(number, 0)  # Below 0 at a goal, it would end the search too early.

    return estimate


def step_weights(rule: Step) -> tuple[float, float]:
    """The least cost of a route, for each unit of its longer and of its shorter span."""
    cheapest = rule.grid._board.cheapest
    if rule.offsets:
        return cheapest / max(max(map(abs, offset)) for offset in rule.offsets), 0
    diagonal = 2 if rule.diagonals == "never" else min(rule.diagonal_cost, 2)
    return (cheapest * diagonal, 0) if diagonal < 1 else (cheapest, cheapest * (diagonal - 1))


def _step_estimate(rule: Step, goal: Cell) -> Estimate[Cell]:
    per_long, per_short = step_weights(rule)

    def on_foot(cell: Cell) -> float:
        long, short = rule._spans(cell, goal)
        return long * per_long + short * per_short

    if not rule.portals:
        return on_foot
    by_portal = rule.grid._board.cheapest + min(map(on_foot, rule.portals.values()))
    return lambda cell: min(on_foot(cell), by_portal)


def _hex_estimate(rule: Hex, goal: Cell) -> Estimate[Cell]:
    return lambda cell: rule._gap(cell, goal) * rule.grid._board.cheapest


def _slide_estimate(rule: Slide, goal: Cell) -> Estimate[Cell]:
    return lambda cell: (cell[0] != goal[0]) + (cell[1] != goal[1])


_ESTIMATES: dict[type, Callable[[Any, Any], Estimate[Any]]] = {
    Step: _step_estimate,
    Hex: _hex_estimate,
    Slide: _slide_estimate,
}
