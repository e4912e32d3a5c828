"""The kernels that Numba compiles. Each file here compiles its loops as it is imported."""

MOST_MOVES = 1000  # Of a regular cell.
MOST_ARCS = 2**26  # The moves of all the irregular cells.
