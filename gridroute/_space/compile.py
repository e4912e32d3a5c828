"""From what the user passed to its space.

The space of a built-in rule is kept with its world, under everything that decides its moves. It
refers to a twin of that world, so it does not keep the world alive, and nor does a result.
"""

from collections.abc import Hashable
from dataclasses import fields
from typing import Any, cast

from .._errors import InvalidInputError, show
from .._rules import Edge, GridRule, Hex, MoveRule, Slide, Step, Step3D, overrides
from .._rules.function import FunctionRule
from .._rules.prepared import Prepared
from .._world import Graph, Grid, Volume
from .base import Space
from .cells import CellSpace, SlideSpace
from .graph import GraphSpace, NodeSpace
from .known import KnownSpace
from .table import Plane, TableSpace
from .voxels import VoxelSpace

_BUILT_IN = (Step, Hex, Slide, Edge, Step3D)
_WORLD_FIELDS: dict[type, str] = {Edge: "graph", Step3D: "volume"}  # The others have a grid.
_SPACES_KEPT = 8  # For each world. A program may make a rule with new portals in every frame.
_BARE_GRID = Step(Grid.from_text("."))._space_key


def space_of(world: object) -> Space[Any]:
    """The space of a rule, or of the rule that a grid or a graph stands for."""
    if isinstance(world, Grid):
        return world._spaces.get(_BARE_GRID) or _built_in(Step(world))
    if isinstance(world, Graph):
        return _built_in(Edge(world))
    if not isinstance(world, MoveRule):
        if isinstance(world, Volume):
            return _built_in(Step3D(world))
        if callable(world) and not isinstance(world, type):
            return _of_function(FunctionRule(world))
        raise InvalidInputError(
            f"expected a Grid, Volume or Graph, an instance of MoveRule or a function, "
            f"not {show(world)}; "
            "Grid.from_text, Grid.from_costs and Graph.from_networkx build a world"
        )
    if type(world) in _BUILT_IN:
        return _built_in(world)
    return _prepared(world) if isinstance(world, Prepared) else _users(world)


def _of_function(rule: FunctionRule[Any]) -> Space[Any]:
    space = Space(rule)
    space.name = rule.name
    return space


def _prepared(rule: Prepared[Any]) -> Space[Any]:
    space: Space[Any] | None = rule._spaces.get(Prepared)
    if space is None:
        plain = cast("KnownSpace[Any]", space_of(rule._rule))
        space = rule._spaces[Prepared] = plain.with_index(rule._index)
    return space


def _users(rule: MoveRule[Any]) -> Space[Any]:
    """Trust what a built-in rule says of itself, unless ``moves`` or ``check`` is overridden."""
    if overrides(rule, "check"):
        return Space(rule)
    base: Any = next((base for base in _BUILT_IN if isinstance(rule, base)), None)
    if base and not overrides(rule, "moves"):
        plain = base(**{option.name: getattr(rule, option.name) for option in fields(base)})
        return _built_in(plain).dressed_as(rule)
    if isinstance(rule, GridRule):
        return CellSpace(rule)
    if isinstance(rule, Step3D):
        return CellSpace(rule._steps, rule)
    return NodeSpace(rule) if isinstance(rule, Edge) else Space(rule)


def _built_in(rule: Any) -> KnownSpace[Any]:
    world = getattr(rule, _WORLD_FIELDS.get(type(rule), "grid"))
    spaces: dict[Hashable, KnownSpace[Any]] = world._spaces
    key = rule._space_key
    space = spaces.get(key)
    if space is None:
        space = spaces[key] = _compile(rule)
        for oldest in list(spaces)[:-_SPACES_KEPT]:
            spaces.pop(oldest, None)
    return space


def _compile(rule: Step | Hex | Slide | Edge[Any] | Step3D) -> KnownSpace[Any]:
    if isinstance(rule, Step3D):
        return VoxelSpace(rule._steps, rule.volume._tables)
    if isinstance(rule, Edge):
        return GraphSpace(Edge(rule.graph._twin()))
    twin, tables = rule._on(rule.grid._twin()), rule.grid._tables
    if isinstance(twin, Slide):
        return SlideSpace(twin, tables)
    if isinstance(twin, Step) and not twin.offsets:
        return TableSpace(twin, tables, Plane(twin.diagonals, twin.diagonal_cost))
    return TableSpace(twin, tables, None)
