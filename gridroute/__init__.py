"""Shortest routes on grids and graphs: optimal, fast, and pure Python."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from ._errors import GridrouteError, InvalidInputError, ParseError, SearchLimitError
from ._world import Cell, Graph, Grid, Path, Volume
from ._world.path import register_painter as _register_painter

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
    "Timed",
    "Turning",
    "Volume",
    "accelerate",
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
    "._crowds.agents": ("Fleet", "Plan", "find_conflict", "route_agents"),
    "._crowds.evacuation": ("Evacuation", "evacuate"),
    "._crowds.lemin": ("Farm", "Schedule", "route_ants"),
    "._kernels.acceleration": ("accelerate",),
    "._questions.all_paths": ("all_paths",),
    "._questions.any_angle": ("any_angle_path",),
    "._questions.batches": ("find_paths",),
    "._questions.chokepoints": ("chokepoints",),
    "._questions.regions": ("Regions",),
    "._questions.classics": ("Solution", "minimum_moves", "solve_puzzle"),
    "._questions.fields.result": ("DistanceField",),
    "._questions.fields": ("distance_field",),
    "._questions.matrices": ("distance_matrix",),
    "._questions.prepare": ("prepare",),
    "._questions.routes": ("Search", "find_nearest", "find_path"),
    "._rules": ("Edge", "Hex", "MoveRule", "Slide", "Step", "Step3D"),
    "._rules.timed": ("Timed",),
    "._rules.turning": ("Turning",),
}

if TYPE_CHECKING:
    from ._crowds.agents import Fleet, Plan, find_conflict, route_agents
    from ._crowds.evacuation import Evacuation, evacuate
    from ._crowds.lemin import Farm, Schedule, route_ants
    from ._kernels.acceleration import accelerate
    from ._questions.all_paths import all_paths
    from ._questions.any_angle import any_angle_path
    from ._questions.batches import find_paths
    from ._questions.chokepoints import chokepoints
    from ._questions.classics import Solution, minimum_moves, solve_puzzle
    from ._questions.fields import distance_field
    from ._questions.fields.result import DistanceField
    from ._questions.matrices import distance_matrix
    from ._questions.prepare import prepare
    from ._questions.regions import Regions
    from ._questions.routes import Search, find_nearest, find_path
    from ._rules import Edge, Hex, MoveRule, Slide, Step, Step3D
    from ._rules.timed import Timed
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


_register_painter(_paint)
