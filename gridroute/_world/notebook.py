"""How worlds and paths show themselves in a notebook, without importing the drawing code."""

from collections.abc import Callable

# The package's ``__init__``, which may import everything, sets this.
painter: Callable[..., str]


def notebook_svg(world: object, **layers: object) -> str:
    """Draw a grid or a farm, with any ``paths``, at a bounded size."""
    return painter(world, **layers)  # noqa: F821
