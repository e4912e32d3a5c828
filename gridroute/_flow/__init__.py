"""Flows over time: routes that many movers share out among themselves."""

from .routes import Flow

__all__ = ["Flow"]
