"""Moves that depend on the time: the space of ``Timed``."""
