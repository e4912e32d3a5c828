"""How worlds and paths show themselves in a notebook, without importing the drawing code."""

from collections.abc import Callable

# The package's ``__init__``, which may import everything, sets this.
painter: Callable[..., str]


def notebook_svg(world: object, **layers: object) -> str:
    """Draw a world with the arguments of ``gridroute.draw.svg``."""
    return painter(world, **layers)  # noqa: F821
