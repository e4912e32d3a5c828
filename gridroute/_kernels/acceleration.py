"""The switch for the compiled kernels, which are not imported until it is turned on."""

from collections.abc import Callable
from typing import Any

from .._arguments import check_flag
from .._errors import GridrouteError

is_on = False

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
            import numba  # noqa: F401
        except ImportError as error:
            raise GridrouteError(
                f'accelerate needs Numba: pip install "gridroute[fast]", or numba ({error})'
            ) from None
        from .compiled import graph, jumps, regions, steps

        _loaded.update(graph=graph, jumps=jumps, regions=regions, steps=steps)
    is_on = bool(on)


def kernel(name: str) -> Callable[..., Any]:
    """What stands in the table for a function in ``compiled/``, which is not yet imported."""

    module, function = name.split(".")

    def run(*query: object) -> Any:
        return getattr(_loaded[module], function)(*query)

    run.__module__, run.__name__ = module, function
    return run
