"""From what the user passed to its space. No search asks what type a rule is.

The space of a built-in rule is kept with its world, under the rule's ``MoveSet``. It refers to an
uncached copy of that world, so it does not keep the world alive, and nor does a result.
"""

from dataclasses import fields
from functools import partial
from operator import mul
from typing import Any

from .._arguments import check_flag
from .._errors import InvalidInputError, show
from .._moves.move_sets import Edges, MoveSet, Slides, Steps
from .._space.board.slides import Slider, SlideSpace
from .._space.board.space import BoardSpace
from .._space.board.stepper import Stepper
from .._space.board.steps import StepSpace
from .._space.graph import GraphSpace
from .._space.own_rule import OwnSpace
from .._space.space import Space
from .._world import Graph, Grid, Volume, lattice_of, numbered_graph, tables_of
from .._world.caches import spaces_of
from .._world.geometry import Fences, crossing_steps
from .base import (
    BuiltInRule,
    CompiledRule,
    FunctionRule,
    GridRule,
    LatticeRule,
    MoveRule,
    distance_of,
    move_set_of,
    on_uncached_world,
    overrides,
    world_of,
)
from .edge import Edge
from .hex import Hex
from .slide import Slide
from .step import Step
from .step3d import Step3D

_BUILT_IN = (Step, Hex, Slide, Edge, Step3D)
_SPACES_KEPT = 8  # For each world. A program may make a rule with new portals in every frame.
_STANDS_FOR: dict[type, MoveSet] = {Grid: move_set_of(Step(Grid.from_text("."))), Graph: Edges()}


def rule_of(world: object) -> MoveRule[Any]:
    """A rule as it is, or the rule that a world or a function stands for."""
    if isinstance(world, Grid):
        return Step(world)
    if isinstance(world, Graph):
        return Edge(world)
    if isinstance(world, Volume):
        return Step3D(world)
    if isinstance(world, MoveRule):
        return world
    if callable(world) and not isinstance(world, type):
        return FunctionRule(world)
    raise InvalidInputError(
        f"expected a Grid, Volume or Graph, an instance of MoveRule or a function, "
        f"not {show(world)}; "
        "Grid.from_text, Grid.from_costs and Graph.from_networkx build a world"
    )


def space_of(world: Any) -> Space[Any]:
    """The space of a rule, or of the rule that a world or a function stands for."""
    if type(world) in _BUILT_IN:
        return _built_in(world)
    if move_set := _STANDS_FOR.get(type(world)):  # It may need no new rule.
        space: Space[Any] | None = spaces_of(world).get(move_set)
        if space is not None:
            return space
    rule: Any = rule_of(world)
    if type(rule) in _BUILT_IN:
        return _built_in(rule)
    return rule._compiled() if isinstance(rule, CompiledRule) else _users(rule)


def plain_space_of(world: Any) -> Space[Any]:
    """The space of a world, for a question in which nothing has a heading."""
    space = space_of(world)
    if space.plain is not space:
        raise InvalidInputError(
            f"this question cannot take {space.name}, which serves paths, fields and matrices; "
            "pass the world within it"
        )
    return space


def _built_in(rule: BuiltInRule[Any]) -> Space[Any]:
    spaces, move_set = spaces_of(getattr(rule, rule._world_field)), rule._stated_move_set
    space: Space[Any] | None = spaces.get(move_set)
    if space is None:
        space = spaces[move_set] = _compile(rule, move_set)
        for oldest in list(spaces)[:-_SPACES_KEPT]:
            spaces.pop(oldest, None)
    return space


def _compile(rule: BuiltInRule[Any], move_set: MoveSet) -> Space[Any]:
    name, world, rule = type(rule).__name__, world_of(rule), on_uncached_world(rule)
    if isinstance(move_set, Edges):
        return GraphSpace(numbered_graph(world))
    tables, fences = tables_of(world), _fences(world)
    space: BoardSpace
    if isinstance(move_set, Slides):
        space = SlideSpace(Slider(move_set, tables.lattice, fences), tables, rule.label)
        space.surroundings = _surroundings(None, world)
    else:
        space = StepSpace(stepper := Stepper(move_set, tables.lattice, fences), tables, rule.label)
        space.surroundings = stepper.within
    space.name, space.backdrop = name, _backdrop(rule)
    vars(space).update(_bodies(rule, has_own_moves=False))
    return space


def _users(rule: MoveRule[Any]) -> Space[Any]:
    """Trust what a built-in rule says of itself, unless ``moves`` or ``check`` is overridden."""
    base: Any = next(it for it in (*_BUILT_IN, GridRule, MoveRule) if isinstance(rule, it))
    own = {it for it in ("moves", "check", "label", "estimate") if overrides(rule, base, it)}
    name = rule.name if isinstance(rule, FunctionRule) else type(rule).__name__
    estimate = rule.estimate if "estimate" in own else None
    if base in _BUILT_IN and not own & {"moves", "check"}:
        plain = base(**{option.name: getattr(rule, option.name) for option in fields(base)})
        labelled = {"label": rule.label, "has_directions": True} if "label" in own else {}
        return _built_in(plain).changed(name=name, own_estimate=estimate, **labelled)
    is_symmetric = check_flag("symmetric_moves", rule.symmetric_moves)
    has_moves_into = not isinstance(rule, FunctionRule) and overrides(rule, base, "moves_into")
    return OwnSpace(
        rule,
        name,
        has_check=overrides(rule, MoveRule, "check"),
        has_directions=overrides(rule, MoveRule, "label"),
        has_moves_into=has_moves_into or is_symmetric,
        is_symmetric=is_symmetric,
        own_estimate=estimate,
        **({} if "check" in own else _known_places(rule)),
    )


def _known_places(rule: MoveRule[Any]) -> dict[str, Any]:
    """A subclass with other moves still has the places of its world."""
    if isinstance(rule, LatticeRule):
        lattice = lattice_of(world_of(rule))
        has_steps = isinstance(rule, Step | Hex | Step3D)
        return {
            "lattice": lattice,
            "surroundings": _surroundings(move_set_of(rule) if has_steps else None, world_of(rule)),
            "distance": distance_of(rule).direct,
            "backdrop": _backdrop(on_uncached_world(rule)),
            **_bodies(rule, has_own_moves=True),
        }
    return {"graph": numbered_graph(rule.graph)} if isinstance(rule, Edge) else {}


def _bodies(rule: BuiltInRule[Any], has_own_moves: bool) -> dict[str, Any]:
    """How two movers can meet between cells."""
    if isinstance(rule, Slide | Hex):
        return {"sweeps": isinstance(rule, Slide)}
    steps: Any = move_set_of(rule) if isinstance(rule, Step | Step3D) else _STANDS_FOR[Grid]
    moves, shape = steps.neighbourhood.out[0], lattice_of(world_of(rule)).shape
    laps = tuple(map(mul, shape, (*steps.wraps, False)))
    has_diagonals = has_own_moves or any(sum(map(bool, move.offset)) > 1 for move in moves)
    return {
        "crossed": partial(crossing_steps, laps) if has_diagonals or steps.links else None,
        "sweeps": any(move.parts for move in moves),
    }


def _surroundings(move_set: MoveSet | None, world: Any) -> Any:
    """A rule that has no steps of its own counts those of ``Step``."""
    steps = move_set if isinstance(move_set, Steps) else _STANDS_FOR[Grid]
    assert isinstance(steps, Steps)
    return Stepper(steps, lattice_of(world), _fences(world)).within


def _fences(world: object) -> Fences:
    return world.fences if isinstance(world, Grid) else frozenset()


def _backdrop(rule: BuiltInRule[Any]) -> object:
    """Hexagons are drawn by their rule, which has the layout."""
    return rule if isinstance(rule, Hex) else world_of(rule)
