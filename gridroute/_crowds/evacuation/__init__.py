"""Emptying a building: many homes, many exits, and links of any length and width."""

from .evacuate import evacuate
from .result import Evacuation

__all__ = ["Evacuation", "evacuate"]
