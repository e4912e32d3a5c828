"""Kernels that know the geometry of a flat square grid, and read its cells directly."""
