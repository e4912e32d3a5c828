"""Flows over time: routes that many movers share out among themselves.

``routes`` serves the ants, whose lengths and widths are all 1. ``quickest`` serves any others.
"""

from .network import fewest_turns
from .routes import Flow

__all__ = ["Flow", "fewest_turns"]
