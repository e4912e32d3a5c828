"""From what the user passed to its space. Nothing else asks what type a rule or a space is.

The space of a built-in rule is kept with its world, under the rule's ``MoveSet``. It refers to an
uncached copy of that world, so it does not keep the world alive, and nor does a result.
"""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import fields, replace
from functools import partial
from typing import Any

from .._arguments import check_flag
from .._errors import InvalidInputError, show
from .._rules import Edge, GridRule, Hex, MoveRule, Slide, Step, Step3D
from .._rules.base import (
    BuiltInRule,
    FunctionRule,
    LatticeRule,
    PreparedRule,
    distance_of,
    move_set_of,
    on_uncached_world,
    overrides,
    unprepared,
    world_of,
)
from .._rules.move_sets import Edges, MoveSet, Slides, Steps
from .._rules.slide import Slider
from .._rules.steering import Facing
from .._rules.stepper import Stepper
from .._rules.turning import Turning, plain_rule_of, steering_of
from .._world import Graph, Grid, S, Volume, lattice_of, numbered_graph, tables_of
from .._world.caches import spaces_of
from .._world.geometry import Fences
from .base import Space
from .graph import GraphSpace
from .lattice import LatticeSpace, SlideSpace
from .steps import StepSpace
from .turning import VehicleSpace

_BUILT_IN = (Step, Hex, Slide, Edge, Step3D)
_SPACES_KEPT = 8  # For each world. A program may make a rule with new portals in every frame.
_STANDS_FOR: dict[type, MoveSet] = {Grid: move_set_of(Step(Grid.from_text("."))), Graph: Edges()}


class CompiledRule(PreparedRule[S]):
    """A prepared rule, which brings its own space."""

    @abstractmethod
    def _compiled(self) -> Space[S]: ...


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
    """The space of a world, for a question in which nothing has a heading."""
    space = route_space_of(world)
    if space.vehicle:
        raise InvalidInputError(
            "this question cannot take Turning, which serves find_path, find_nearest, Search, "
            "find_paths, distance_matrix, distance_field and prepare; to leave the turns out, "
            "pass the world within it"
        )
    return space


def route_space_of(world: Any) -> Space[Any]:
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
    if isinstance(rule, Turning):
        return _turning(rule)
    return rule._compiled() if isinstance(rule, CompiledRule) else _users(rule)


def _built_in(rule: BuiltInRule[Any]) -> Space[Any]:
    spaces, move_set = spaces_of(world_of(rule)), move_set_of(rule)
    space: Space[Any] | None = spaces.get(move_set)
    if space is None:
        space = spaces[move_set] = _compile(rule, move_set)
        for oldest in list(spaces)[:-_SPACES_KEPT]:
            spaces.pop(oldest, None)
    return space


def _compile(rule: BuiltInRule[Any], move_set: MoveSet) -> Space[Any]:
    name, world, rule = type(rule).__name__, world_of(rule), on_uncached_world(rule)
    if isinstance(move_set, Edges):
        methods = rule.moves, rule.moves_into, rule.check, rule.label
        graph = GraphSpace(numbered_graph(world))
        return Space(
            name, *methods, has_directions=False, graph=numbered_graph(world), numbered=graph
        )
    tables, backdrop = tables_of(world), _backdrop(rule)
    fences = _fences(world)
    mover: Slider | Stepper
    numbered: LatticeSpace
    if isinstance(move_set, Slides):
        mover = Slider(move_set, tables.lattice, fences)
        numbered = SlideSpace(mover, tables, rule.label, backdrop)
    else:
        mover = Stepper(move_set, tables.lattice, fences)
        numbered = StepSpace(mover, tables, rule.label, backdrop)
    return Space(
        name,
        mover.moves,
        mover.moves_into,
        tables.lattice.check,
        rule.label,
        lattice=tables.lattice,
        distance=mover.distance.direct,
        surroundings=_surroundings(move_set, world),
        backdrop=backdrop,
        numbered=numbered,
    )


def _turning(rule: Turning[Any], stops: int = 0) -> Space[Any]:
    """The space of the places, which takes a heading with any of them."""
    if any(overrides(rule, Turning, it) for it in ("moves", "check", "label", "estimate")):
        raise InvalidInputError(
            f"{type(rule).__name__} cannot replace the methods of Turning; use turns, or write a "
            "MoveRule whose moves call those of a Turning"
        )
    places, spaces = space_of(plain_rule_of(rule)), spaces_of(rule)
    if stops not in spaces:
        spaces[stops] = VehicleSpace.of(steering_of(rule, stops), places)
    around = places.surroundings and partial(_without_headings, places.surroundings)
    vehicle = spaces[stops]
    return replace(places, name="Turning", check=rule.check, surroundings=around, vehicle=vehicle)


def vehicle_with_stops(world: Any, stops: int) -> Space[Any]:
    """The space of a ``Turning`` for a route with so many stops, through which a leg may go on."""
    return _turning(unprepared(world), 2 ** stops.bit_length())


def _without_headings(surroundings: Any, cells: Iterable[Any], steps: int, reverse: bool) -> Any:
    if any(isinstance(cell, Facing) for cell in cells):
        raise InvalidInputError("within has no clear meaning for a cell with a heading")
    return surroundings(cells, steps, reverse)


def _users(rule: MoveRule[Any]) -> Space[Any]:
    """Trust what a built-in rule says of itself, unless ``moves`` or ``check`` is overridden."""
    base: Any = next(it for it in (*_BUILT_IN, GridRule, MoveRule) if isinstance(rule, it))
    own = {it for it in ("moves", "check", "label", "estimate") if overrides(rule, base, it)}
    name = rule.name if isinstance(rule, FunctionRule) else type(rule).__name__
    has_directions = overrides(rule, MoveRule, "label")
    estimate = rule.estimate if "estimate" in own else None
    if base in _BUILT_IN and not own & {"moves", "check"}:
        plain = base(**{option.name: getattr(rule, option.name) for option in fields(base)})
        space = replace(_built_in(plain), name=name, own_estimate=estimate)
        if "label" in own:
            space = replace(space, label=rule.label, has_own_label=True, has_directions=True)
        return space
    is_symmetric = check_flag("symmetric_moves", rule.symmetric_moves)
    has_moves_into = not isinstance(rule, FunctionRule) and overrides(rule, base, "moves_into")
    return Space(
        name,
        rule.moves,
        rule.moves_into,
        rule.check,
        rule.label,
        has_check=overrides(rule, MoveRule, "check"),
        has_directions=has_directions,
        has_own_label="label" in own,
        has_moves_into=has_moves_into or is_symmetric,
        is_symmetric=is_symmetric,
        own_estimate=estimate,
        **({} if "check" in own else _known_states(rule)),
    )


def _known_states(rule: MoveRule[Any]) -> dict[str, Any]:
    """A subclass with other moves still has the states of its world."""
    if isinstance(rule, LatticeRule):
        lattice = lattice_of(world_of(rule))
        has_steps = isinstance(rule, Step | Hex | Step3D)
        return {
            "lattice": lattice,
            "surroundings": _surroundings(move_set_of(rule) if has_steps else None, world_of(rule)),
            "distance": distance_of(rule).direct,
            "backdrop": _backdrop(on_uncached_world(rule)),
        }
    return {"graph": numbered_graph(rule.graph)} if isinstance(rule, Edge) else {}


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
