"""The kernels for ``Step``, ``Hex`` and ``Step3D``."""
