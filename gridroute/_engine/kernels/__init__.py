"""Fast searches for the built-in rules, one technique to a file.

A kernel on a grid works on the indexes of its ``Board``. One that finds a path searches backwards,
from all goals at once to the start: so the nearest of many goals takes a single search with a
single estimate, and following the parents from the start gives the path in order.
"""

from .flat import DECLINED, Declined, FlatCosts

__all__ = ["DECLINED", "Declined", "FlatCosts"]
