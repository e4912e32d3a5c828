"""The kernels that Numba compiles, and the switch for them.

Only this file may be imported without Numba. The others compile their loops as they are imported.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ..._arguments import check_flag
from ..._errors import GridrouteError

MOST_MOVES = 1000  # Of a regular cell.
MOST_ARCS = 2**26  # The moves of all the irregular cells.

is_on = False

_MODULES = "steps", "graph", "jumps", "regions"
_loaded: dict[str, Any] = {}


def accelerate(on: bool = True) -> None:
    """Search with loops that Numba compiles, from now on and in every thread.

    Call it once, at start-up. It compiles everything, or loads it from Numba's cache, so no later
    query has to wait. Costs are the same in both modes, but the choice among equal routes may
    differ.

    Args:
        on: ``False`` goes back to the standard library.

    Raises:
        GridrouteError: Numba is not installed. It comes with the extra ``fast``.

    Example:
        >>> import gridroute
        >>> gridroute.accelerate(False)
    """
    global is_on
    if check_flag("on", on):
        try:
            import_module("numba")
        except ImportError as error:
            raise GridrouteError(
                f'accelerate needs Numba: pip install "gridroute[fast]", or numba ({error})'
            ) from None
        _loaded.update((it, import_module(f"{__name__}.{it}")) for it in _MODULES)
    is_on = bool(on)


def kernel(name: str) -> Callable[..., Any]:
    """What stands in the table for a function of this folder, which is not yet imported."""

    module, function = name.split(".")

    def run(*query: object) -> Any:
        return getattr(_loaded[module], function)(*query)

    run.__module__, run.__name__ = module, function
    return run
