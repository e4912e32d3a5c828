"""The searches: one generic best-first loop, its backtracking sibling, and the fast kernels."""
