"""Where to put the nodes of a graph. Positions are in a unit square."""

from collections.abc import Sequence
from itertools import combinations
from math import ceil, dist, isqrt, sqrt
from random import Random
from statistics import correlation

from ._scene import Point

Links = Sequence[Sequence[int]]

_NEARLY_A_LINE = 0.98
_RINGS_IN_A_COLUMN = 24


def as_given(points: Sequence[tuple[int, int]]) -> list[Point] | None:
    """A farm's own coordinates, unless its rooms would overlap or lie nearly on one line."""
    xs, ys = (_scaled([point[axis] for point in points]) for axis in (0, 1))
    if len(set(xs)) == 1 or len(set(ys)) == 1 or abs(correlation(xs, ys)) > _NEARLY_A_LINE:
        return None
    placed = list(zip(xs, ys, strict=True))
    return placed if all(dist(a, b) > 0.035 for a, b in combinations(placed, 2)) else None


def to_scale(points: Sequence[Point], room: complex) -> list[Point]:
    """The user's positions in the middle of so much room. They keep their shape, with y upwards."""
    xs, ys = ([point[axis] for point in points] or [0] for axis in (0, 1))
    per_pixel = max((max(xs) - min(xs)) / room.real, (max(ys) - min(ys)) / room.imag) or 1
    middle_x, middle_y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    return [
        (0.5 + (x - middle_x) / per_pixel / room.real, 0.5 - (y - middle_y) / per_pixel / room.imag)
        for x, y in points
    ]


def in_columns(links: Links, firsts: Sequence[int], last: int | None, room: complex) -> list[Point]:
    """A column for each distance from ``firsts``, and one for ``last`` alone at the far side."""
    columns: list[list[int]] = []
    seen = {last}.difference(firsts)
    for roots in firsts, *[[node] for node in range(len(links))]:
        column, depth = [it for it in roots if it not in seen], int(roots is not firsts)
        seen.update(roots)
        while column:
            if depth == len(columns):
                columns.append([])
            columns[depth] += column
            reached = dict.fromkeys(other for node in column for other in links[node])
            column, depth = [node for node in reached if node not in seen], depth + 1
            seen.update(column)
    if last is not None and last not in firsts:
        columns.append([last])
    xs, ys = [0.0] * len(links), [0.5] * len(links)
    width = room.real / len(columns)
    for depth, column in enumerate(columns):
        # Columns are nudged up and down in turn, so that no long link hides behind short ones.
        nudge = 0.5 * depth * (len(columns) - 1 - depth) / len(columns) ** 2 * (-1) ** depth
        # A crowded column is staggered. Each is bowed, so that the links within it can be seen.
        abreast = (
            max(1, round(sqrt(0.7 * width * len(column) / room.imag))) if len(column) > 12 else 1
        )
        for rank, node in enumerate(column):
            ys[node] = y = (rank + 0.5 + nudge) / len(column)
            xs[node] = depth + (
                0.7 * (rank % abreast) / abreast if abreast > 1 else 1.4 * y * (1 - y)
            )
    return list(zip(_scaled(xs), ys, strict=True))


def in_bands(
    links: Links, routes: Sequence[Sequence[int]], last: int, ringed: set[int]
) -> list[Point]:
    """A straight band for each route from one shared node, with the other nodes in between."""
    rng = Random(0)
    places = [(rng.random(), rng.random()) for _ in links]
    longest = max(map(len, routes))
    for band, route in enumerate(routes):
        inner = [node for node in route[1:] if node != last]
        for x, node in zip(
            _scaled(range(len(inner) if route[-1] == last else longest)), inner, strict=False
        ):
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


def _scaled(values: Sequence[float]) -> list[float]:
    least, most = min(values, default=0), max(values, default=0)
    return [(value - least) / (most - least) if most > least else 0.5 for value in values]
