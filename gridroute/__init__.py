"""Shortest routes on grids and graphs: always optimal, fast, and pure Python."""

from typing import TYPE_CHECKING, Any

from ._errors import GridrouteError, InvalidInputError, ParseError, SearchLimitError
from ._queries import (
    DistanceField,
    Search,
    Solution,
    all_paths,
    distance_field,
    distance_matrix,
    find_nearest,
    find_path,
    find_paths,
    minimum_moves,
    prepare,
    solve_puzzle,
)
from ._rules import Edge, Hex, MoveRule, Slide, Step, Step3D
from ._world import Cell, Graph, Grid, Path, Volume
from ._world import notebook as _notebook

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
    "Schedule",
    "Search",
    "SearchLimitError",
    "Slide",
    "Solution",
    "Step",
    "Step3D",
    "Volume",
    "all_paths",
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

if TYPE_CHECKING:
    from ._agents import Fleet, Plan, find_conflict, route_agents
    from ._evacuation import Evacuation, evacuate
    from ._lemin import Farm, Schedule, route_ants
else:

    def __getattr__(name: str) -> object:
        """Load what moves crowds on first use, since most programs need none of it."""
        if name in ("Fleet", "Plan", "find_conflict", "route_agents"):
            from . import _agents as home
        elif name in ("Farm", "Schedule", "route_ants"):
            from . import _lemin as home
        elif name in ("Evacuation", "evacuate"):
            from . import _evacuation as home
        else:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = found = getattr(home, name)
        return found


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__} - {"Any", "TYPE_CHECKING"})


def _paint(world: Any, **layers: Any) -> str:
    from .draw._overview import overview

    return overview(world, **layers)


_notebook.painter = _paint
