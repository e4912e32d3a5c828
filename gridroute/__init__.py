"""Shortest routes on grids and graphs: optimal, fast, and pure Python."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from ._errors import GridrouteError, InvalidInputError, ParseError, SearchLimitError
from ._world import Cell, Graph, Grid, Path, Volume
from ._world import path as _path

__all__ = [
    "Cell",
    "DistanceField",
    "Edge",
    "Evacuation",
    "Farm",
    "Fleet",
    "Graph",
    "Grid",
    "GridrouteError",
    "Hex",
    "InvalidInputError",
    "MoveRule",
    "ParseError",
    "Path",
    "Plan",
    "Regions",
    "Schedule",
    "Search",
    "SearchLimitError",
    "Slide",
    "Solution",
    "Step",
    "Step3D",
    "Turning",
    "Volume",
    "all_paths",
    "any_angle_path",
    "chokepoints",
    "distance_field",
    "distance_matrix",
    "evacuate",
    "find_conflict",
    "find_nearest",
    "find_path",
    "find_paths",
    "minimum_moves",
    "prepare",
    "route_agents",
    "route_ants",
    "solve_puzzle",
]

# The rules and the questions are loaded on first use, since a program needs few of them.
_HOMES = {
    "._agents": ("Fleet", "Plan", "find_conflict", "route_agents"),
    "._evacuation": ("Evacuation", "evacuate"),
    "._lemin": ("Farm", "Schedule", "route_ants"),
    "._queries.all_paths": ("all_paths",),
    "._queries.any_angle": ("any_angle_path",),
    "._queries.batches": ("find_paths",),
    "._queries.chokepoints": ("chokepoints",),
    "._queries.regions": ("Regions",),
    "._queries.classics": ("Solution", "minimum_moves", "solve_puzzle"),
    "._queries.field_result": ("DistanceField",),
    "._queries.fields": ("distance_field",),
    "._queries.matrices": ("distance_matrix",),
    "._index.prepared": ("prepare",),
    "._queries.routes": ("Search", "find_nearest", "find_path"),
    "._rules": ("Edge", "Hex", "MoveRule", "Slide", "Step", "Step3D"),
    "._rules.turning": ("Turning",),
}

if TYPE_CHECKING:
    from ._agents import Fleet, Plan, find_conflict, route_agents
    from ._evacuation import Evacuation, evacuate
    from ._index.prepared import prepare
    from ._lemin import Farm, Schedule, route_ants
    from ._queries.all_paths import all_paths
    from ._queries.any_angle import any_angle_path
    from ._queries.batches import find_paths
    from ._queries.chokepoints import chokepoints
    from ._queries.classics import Solution, minimum_moves, solve_puzzle
    from ._queries.field_result import DistanceField
    from ._queries.fields import distance_field
    from ._queries.matrices import distance_matrix
    from ._queries.regions import Regions
    from ._queries.routes import Search, find_nearest, find_path
    from ._rules import Edge, Hex, MoveRule, Slide, Step, Step3D
    from ._rules.turning import Turning
else:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = found = getattr(_import_module(home, __name__), name)
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__} - {"Any", "TYPE_CHECKING"})


def _paint(world: Any, **layers: Any) -> str:
    from .draw._overview import overview

    return overview(world, **layers)


_path.painter = _paint
