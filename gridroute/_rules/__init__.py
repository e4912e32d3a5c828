"""The move rules: the readable definition of each kind of move."""

from typing import Any

from .._errors import InvalidInputError, show
from .._graph import Graph
from .._grid import Grid
from .base import GridRule, MoveRule, World, overrides
from .edge import Edge
from .hex import Hex
from .slide import Slide
from .step import Step

__all__ = [
    "Edge",
    "GridRule",
    "Hex",
    "MoveRule",
    "Slide",
    "Step",
    "World",
    "as_rule",
    "grid_of",
    "is_built_in",
    "overrides",
]


def as_rule(world: object) -> MoveRule[Any]:
    """Return the rule that a grid or a graph stands for, or the rule itself."""
    if isinstance(world, Grid):
        return Step(world)
    if isinstance(world, Graph):
        return Edge(world)
    if isinstance(world, MoveRule):
        return world
    raise InvalidInputError(
        f"expected a Grid, a Graph or an instance of MoveRule, not {show(world)}; "
        "Grid.from_text, Grid.from_costs and Graph.from_networkx build a world"
    )


def is_built_in(rule: MoveRule[Any]) -> bool:
    """Whether a rule is exactly one of ours. A subclass is not, since its moves may differ."""
    return type(rule) in (Step, Slide, Hex, Edge)


def grid_of(rule: MoveRule[Any]) -> Grid | None:
    """The grid whose cells are a rule's states, if there is one."""
    if isinstance(rule, GridRule) and not overrides(rule, "check", GridRule):
        return rule.grid
    return None
