"""The kernels for ``Turning``."""
