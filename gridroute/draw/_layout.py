"""Where to put the nodes of a graph. Positions are in a unit square."""

from collections.abc import Sequence
from itertools import combinations
from math import ceil, dist, isqrt
from random import Random

from ._scene import Point

Links = Sequence[Sequence[int]]

_RINGS_IN_A_COLUMN = 24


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


def in_bands(
    links: Links, routes: Sequence[Sequence[int]], last: int, ringed: set[int]
) -> list[Point]:
    """A straight band for each route from one shared node, with the other nodes in between."""
    rng = Random(0)
    places = [(rng.random(), rng.random()) for _ in links]
    for band, route in enumerate(routes):
        inner = [node for node in route[1:] if node != last]
        for x, node in zip(_scaled(range(len(inner))), inner, strict=True):
            places[node] = 0.08 + 0.84 * x, (band + 0.5) / len(routes)
    places[routes[0][0]], places[last] = (0, 0.5), (1, 0.5)
    loose = sorted(set(range(len(links))).difference([last], *routes))
    for _ in range(6):  # Each moves towards its neighbours, which gives them an order.
        for node in loose:
            xs, ys = zip(places[node], *(places[other] for other in links[node]), strict=True)
            places[node] = sum(xs) / len(xs), sum(ys) / len(ys)
    rings = [node for node in loose if node in ringed]
    edge = 0.11 + min(0.4, 0.025 * ceil(len(rings) / _RINGS_IN_A_COLUMN))
    rest = [node for node in loose if node not in ringed]
    _spread(places, rings, (0.1, edge), min(len(rings), _RINGS_IN_A_COLUMN), len(routes))
    _spread(places, rest, (edge, 0.92), isqrt(2 * len(rest) // 3), len(routes))
    return places


def _spread(places: list[Point], nodes: list[int], span: Point, rows: int, bands: int) -> None:
    """Space nodes evenly over a span of x, in their present order, and off the bands."""
    rows = 2 * bands * max(1, round(rows / 2 / bands))
    nodes = sorted(nodes, key=places.__getitem__)
    columns = ceil(len(nodes) / rows)
    for at in range(columns):
        column = nodes[at * len(nodes) // columns : (at + 1) * len(nodes) // columns]
        for rank, node in enumerate(sorted(column, key=lambda node: places[node][1])):
            row = int((rank + 0.5) * rows / len(column))
            stagger = 0.25 + 0.5 * (row % 2)  # So that links within a column do not overlap.
            x = span[0] + (span[1] - span[0]) * (at + stagger) / columns
            places[node] = x, (row + 0.5) / rows


def _scaled(values: Sequence[int]) -> list[float]:
    least, most = min(values, default=0), max(values, default=0)
    return [(value - least) / (most - least) if most > least else 0.5 for value in values]
