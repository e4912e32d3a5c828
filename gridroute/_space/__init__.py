"""The seam between rules and searches. A *space* is a rule in the form that searches want."""

from .base import Space
from .compile import route_space_of, space_of
from .graph import GraphSpace
from .lattice import SlideSpace
from .numbered import DECLINED, Declined, NumberedSpace
from .steps import StepSpace

__all__ = [
    "DECLINED",
    "Declined",
    "GraphSpace",
    "NumberedSpace",
    "SlideSpace",
    "Space",
    "StepSpace",
    "route_space_of",
    "space_of",
]
