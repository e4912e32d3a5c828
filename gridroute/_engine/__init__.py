"""The engine: the searches that take any space, and define what every answer is.

``paths`` and ``fields`` offer a query to the kernels once, and otherwise run ``best_first``.
"""
