"""The engine: one best-first search that defines every answer, and kernels that give it sooner.

``paths`` and ``fields`` answer a ``query``. They offer it to the kernels that ``select`` lists, and
otherwise run the search in ``best_first``. ``backtrack`` goes through all the paths.
"""
