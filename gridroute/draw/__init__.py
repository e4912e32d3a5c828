"""Pictures of worlds and routes: text, SVG, and animations as one HTML file.

Each function returns a string, and needs nothing beyond the standard library.
"""

from ._animation import html
from ._pictures import svg, text

__all__ = ["html", "svg", "text"]
