"""Where to put the nodes of a graph. Positions are in a unit square."""

from collections.abc import Sequence
from itertools import combinations
from math import dist
from random import Random

from ._scene import Point

Links = Sequence[Sequence[int]]


def as_given(points: Sequence[tuple[int, int]]) -> list[Point] | None:
    """A farm's own coordinates, unless its rooms would overlap or all lie on one line."""
    (x0, y0), (x1, y1) = points[0], points[-1]
    if all((x - x0) * (y1 - y0) == (y - y0) * (x1 - x0) for x, y in points):
        return None
    xs, ys = ([point[axis] for point in points] for axis in (0, 1))
    placed = list(zip(_scaled(xs), _scaled(ys), strict=True))
    return placed if all(dist(a, b) > 0.035 for a, b in combinations(placed, 2)) else None


def in_columns(links: Links, first: int, last: int | None) -> list[Point]:
    """A column for each distance from ``first``, and one for ``last`` alone at the far side."""
    columns: list[list[int]] = []
    seen = {last} - {first}
    for root in first, *range(len(links)):
        column, depth = [] if root in seen else [root], int(root != first)
        seen.add(root)
        while column:
            if depth == len(columns):
                columns.append([])
            columns[depth] += column
            reached = dict.fromkeys(other for node in column for other in links[node])
            column, depth = [node for node in reached if node not in seen], depth + 1
            seen.update(column)
    if last is not None and last != first:
        columns.append([last])
    places = [(0.5, 0.5)] * len(links)
    for depth, x in enumerate(_scaled(range(len(columns)))):
        # Columns are nudged up and down in turn, so that no long link hides behind short ones.
        nudge = 0.5 * x * (1 - x) * (-1) ** depth
        for rank, node in enumerate(columns[depth]):
            places[node] = x, (rank + 0.5 + nudge) / len(columns[depth])
    return places


def in_lanes(links: Links, routes: Sequence[Sequence[int]]) -> list[Point]:
    """A straight lane for each route between two shared ends, with the other nodes in between."""
    rng = Random(0)
    places = [(rng.random(), rng.random()) for _ in links]
    for lane, route in enumerate(routes):
        for x, node in zip(_scaled(range(len(route) - 2)), route[1:-1], strict=True):
            places[node] = 0.08 + 0.84 * x, (lane + 0.5) / len(routes)
    places[routes[0][0]], places[routes[0][-1]] = (0, 0.5), (1, 0.5)
    loose = sorted(set(range(len(links))).difference(*routes))
    for _ in range(6):  # Enough to shorten the links, and too few to heap the nodes up.
        for node in loose:
            xs, ys = zip(places[node], *(places[other] for other in links[node]), strict=True)
            places[node] = sum(xs) / len(xs), sum(ys) / len(ys)
    return places


def _scaled(values: Sequence[int]) -> list[float]:
    least, most = min(values, default=0), max(values, default=0)
    return [(value - least) / (most - least) if most > least else 0.5 for value in values]
