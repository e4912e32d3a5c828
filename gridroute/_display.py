"""The one way up from the data classes to ``gridroute.draw``, for notebooks."""

from importlib import import_module


def notebook_svg(world: object, **layers: object) -> str:
    """Draw a world. The drawing code is loaded only when a notebook asks for a picture."""
    picture: str = import_module("gridroute.draw").svg(world, **layers)
    return picture
