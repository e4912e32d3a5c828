"""The index behind ``prepare``: separator labels in packed integers.

``docs/architecture.md`` explains the method. It is built in the order of these files: ``network``,
``dissection``, ``blocks``, ``labels``, ``hops``. ``index`` answers the queries.
"""

from .build import build_index
from .index import Index

__all__ = ["Index", "build_index"]
