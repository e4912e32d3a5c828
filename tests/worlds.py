"""Random worlds, each with a networkx graph built from the written rules and not from gridroute."""

import math
import operator
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cache
from itertools import islice, pairwise, product

import networkx as nx
import numpy as np
from helpers import DIAGONALS, KNIGHT, close

from gridroute import Edge, Graph, Grid, Hex, MoveRule, Slide, Step, Step3D, Volume, all_paths

COSTS = {
    "unit": [1],
    "uniform": [2.5],
    "whole": [1, 1, 2, 3, 5],
    "large": [1, 300, 1000],
    "fractional": [0.1, 0.25, 0.7, 1, 1.5],
}
MAGNITUDES = [
    [1, 1, 1, 1e9],
    [1e-9, 0.3, 1, 1e9, 1e15],
    [1e-9, 3e-9, 1.7e-8],
    [1e15, 1.7e14, 1e15 / 3],
    [1e9] * 8 + [1, 1e9 + 0.5],
    [1, 2, 3, 10**13],
    [10**13, 10**13 + 1, 10**13 + 3],
]
SIDES = [(0, 1), (0, -1), (-1, 0), (1, 0)]
CORNERS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
LONG_MOVES = [
    KNIGHT,
    [(0, 1), (1, 1), (-3, 0), (1, -2)],
    [*SIDES, *CORNERS, *KNIGHT],
    [*SIDES, (2, 2), (-2, -2), (1, -3), (-1, 3)],
]
WRAPS = [True, True, (True, False), (False, True)]


def random_costs(rng, size=8, costs=(1,)):
    height, width = rng.randint(1, size), rng.randint(1, size)
    walls = rng.choice([0, 0.05, 0.15, 0.3, 0.45])
    rows = [
        [rng.choice(costs) * (rng.random() >= walls) for _ in range(width)] for _ in range(height)
    ]
    rows[rng.randrange(height)][rng.randrange(width)] = costs[0]
    return rows


def cells_of(rows):
    return list(product(range(len(rows)), range(len(rows[0]))))


def open_cells(rows):
    return {(r, c): rows[r][c] for r, c in cells_of(rows) if rows[r][c]}


def random_fences(rng, rows):
    cells = cells_of(rows)
    pairs = [((r, c), b) for r, c in cells for b in [(r + 1, c), (r, c + 1)] if b in cells]
    return {pair for pair in pairs if rng.random() < 0.15}


def _graph(cells, moves, links=None):
    graph = nx.DiGraph()
    graph.add_nodes_from(cells)
    cheapest = {}
    for a, b, cost in moves:
        if a != b and b in cells and cost < cheapest.get((a, b), math.inf):
            cheapest[a, b] = cost
    graph.add_weighted_edges_from((a, b, cost) for (a, b), cost in cheapest.items())
    for (a, b), cost in (links or {}).items():
        graph.remove_edges_from([(a, b)])
        if cost is not None and a in cells and b in cells:
            graph.add_edge(a, b, weight=cost)
    return graph


def axes(wrap):
    return wrap if isinstance(wrap, tuple) else (wrap, wrap)


@cache
def sampled_line(down, right):
    """The cells under many points of a line. None of the points lies on the side of a cell."""
    shares = [at / 1009 for at in range(1010)]
    return list(dict.fromkeys((round(down * it), round(right * it)) for it in shares))


def step_graph(
    rows,
    fences=(),
    diagonals="never",
    diagonal_cost=2**0.5,
    wrap=False,
    portals=None,
    offsets=None,
    links=None,
    charge="enter",
):
    cells, fences = open_cells(rows), set(fences)
    rows_wrap, columns_wrap = axes(wrap)

    def at(r, c):
        return r % len(rows) if rows_wrap else r, c % len(rows[0]) if columns_wrap else c

    def ground(a, b):
        return (cells[a] + cells.get(b, 0)) / 2 if charge == "mean" else cells.get(b, 0)

    def free(r, c, dr, dc):
        if not fences:
            return True
        pair = at(r, c), (at(r, c)[0] + dr, at(r, c)[1] + dc)
        return pair not in fences and pair[::-1] not in fences

    def can_step(r, c, dr, dc):
        if (dr, dc) not in CORNERS:
            return free(r, c, dr, dc)
        ways = [at(r + dr, c) in cells] * (free(r, c, dr, 0) and free(r + dr, c, 0, dc))
        ways += [at(r, c + dc) in cells] * (free(r, c, 0, dc) and free(r, c + dc, dr, 0))
        return ways and sum(ways) >= {"both-open": 2, "one-open": 1}.get(diagonals, 0)

    def can_move(r, c, dr, dc):
        line = [(0, 0), (dr, dc)] if diagonals == "never" else sampled_line(dr, dc)
        return all(
            at(r + a, c + b) in cells and can_step(r + a, c + b, x - a, y - b)
            for (a, b), (x, y) in pairwise(line)
        )

    def moves():
        for (r, c), (dr, dc) in product(cells, offsets or SIDES + CORNERS * (diagonals != "never")):
            cost = ground((r, c), at(r + dr, c + dc))
            factor = offsets[dr, dc] if isinstance(offsets, dict) else 1
            factor = factor if np.isscalar(factor) else list(factor)[r][c]
            if factor is not None and factor < math.inf and can_move(r, c, dr, dc):
                cost *= factor * (diagonal_cost if dr and dc and not offsets else 1)
                yield (r, c), at(r + dr, c + dc), cost
        yield from ((a, b, ground(a, b)) for a, b in (portals or {}).items() if a in cells)

    return _graph(cells, moves(), links)


def slide_graph(rows, fences=(), stop="anywhere", brakes=()):
    cells = open_cells(rows)

    def moves():
        for origin, (dr, dc) in product(cells, SIDES):
            here = origin
            while (there := (here[0] + dr, here[1] + dc)) in cells:
                if (here, there) in fences or (there, here) in fences:
                    break
                here = there
                if stop == "anywhere":
                    yield origin, here, 1
                if here in brakes:
                    break
            yield origin, here, 1

    return _graph(cells, moves())


def hex_graph(rows, fences, layout, wrap=False, links=None):
    def centre(cell):
        line, place = cell if layout.endswith("r") else cell[::-1]
        return line * 3**0.5 / 2, place + (line % 2 == layout.startswith("odd")) / 2

    cells = open_cells(rows)
    sizes = map(operator.mul, (len(rows), len(rows[0])), axes(wrap))
    moves = [
        (a, b, cells[b])
        for b, down, right in product(cells, *({-size, 0, size} for size in sizes))
        for image in [(b[0] + down, b[1] + right)]
        for a in product(*(range(at - 2, at + 3) for at in image))
        if a in cells
        and math.dist(centre(a), centre(image)) < 1.1
        and not {(a, image), (image, a)} & fences
    ]
    return _graph(cells, moves, links)


def random_links(rng, cells, costs):
    """Between neighbours, as roads and rivers are, and between any two cells."""
    links, scale = {}, rng.choice(costs)
    prices = [None, *rng.choice([[1], [0, 1, 3], [scale / 4, scale * 3], [scale / 2]])]
    for a in rng.choices(cells, k=rng.choice([1, 4, 60])):
        near = [b for b in cells if abs(a[0] - b[0]) < 2 and 0 < math.dist(a, b) < 2]
        if near and (b := rng.choice(near if rng.random() < 0.8 else cells)) != a:
            links[a, b] = rng.choice(prices)
    return links


def random_tables(rng, rows):
    """Offsets with a factor for each cell, as rows or arrays; and maybe one with a number."""
    factors = rng.choice([[1], [1, 2, 3], [0.5, 1, 2**0.5, 300], [0, 1, 2]]) * 3 + [math.inf]
    tables = {}
    for offset in rng.choice([SIDES, SIDES + CORNERS, [*SIDES, (0, 2), (-2, 1)]]):
        table = [[rng.choice(factors) for _ in row] for row in rows]
        with_none = [[None if it == math.inf else it for it in row] for row in table]
        tables[offset] = rng.choice([with_none, np.array(table)])
    return tables | rng.choice([{}, {(0, 1): 2}])


def avoiding(graph, avoid, exempt):
    """The graph in which entering an avoided state is barred, or costs extra."""
    graph = graph.copy()
    for state in set(avoid).intersection(graph).difference(exempt):
        for origin in list(graph.pred[state]):
            if isinstance(avoid, dict) and avoid[state] < math.inf:
                graph.edges[origin, state]["weight"] += avoid[state]
            else:
                graph.remove_edge(origin, state)
    return graph


def random_avoid(rng, states):
    avoided = rng.choices(states, k=rng.choice([1, 3, len(states) // 3]))
    if rng.random() < 0.5:
        return {state: rng.choice([0, 1, 2.5, 10, math.inf]) for state in avoided}
    return rng.choice([set, list])(avoided)


def eroded_costs(rows, fences, size, wrap):
    height, width = len(rows), len(rows[0])

    def cost(r, c):
        overhangs = r + size > height, c + size > width
        if size > min(height, width) or any(map(operator.gt, overhangs, axes(wrap))):
            return 0
        box = {(r + a, c + b) for a, b in product(range(size), repeat=2)}
        for (a, b), (dr, dc) in product(box, [(0, 1), (1, 0)]):
            cell = a % height, b % width
            if (a + dr, b + dc) in box and (cell, (cell[0] + dr, cell[1] + dc)) in fences:
                return 0
        covered = [rows[a % height][b % width] for a, b in box]
        return min(covered) and max(covered)

    return [[cost(r, c) for c in range(width)] for r in range(height)]


def random_grid_world(rng, size=7, costs=None):
    """A rule with a random mix of every feature, its graph, and all its cells."""
    rows = random_costs(rng, size, costs := costs or rng.choice(list(COSTS.values())))
    fences = random_fences(rng, rows) if rng.random() < 0.3 else set()
    grid = Grid.from_costs(rng.choice([list, np.array])(rows)).with_fences(fences)
    cells, kind = cells_of(rows), rng.choice(["step"] * 4 + ["slide", "hex"])
    wrap = rng.random() < 0.3 and rng.choice(WRAPS)
    if rng.random() < 0.15:
        grid, rows, fences = grid.eroded(2, wrap=wrap), eroded_costs(rows, fences, 2, wrap), set()
    links = random_links(rng, cells, costs) if rng.random() < 0.25 else None
    if kind == "hex":
        layout = rng.choice(["odd-r", "even-r", "odd-q", "even-q"])
        lines = len(rows) if layout.endswith("r") else len(rows[0])
        if lines % 2 and wrap:
            wrap = layout.endswith("q"), layout.endswith("r")
        options = {"layout": layout, "wrap": wrap, "links": links}
        return Hex(grid, **options), hex_graph(rows, fences, **options), cells
    if kind == "slide":
        options = {"stop": rng.choice(["anywhere", "wall"])}
        options["brakes"] = rng.choices(cells, k=rng.choice([0, 0, 3]))
        return Slide(grid, **options), slide_graph(rows, fences, **options), cells
    options = {"wrap": wrap, "links": links, "charge": rng.choice(["enter"] * 3 + ["mean"])}
    if rng.random() < 0.25:
        options["portals"] = {rng.choice(cells): rng.choice(cells) for _ in range(3)}
    if rng.random() < 0.2:
        options["offsets"] = rng.choice(LONG_MOVES)
        if rng.random() < 0.5:
            options["offsets"] = {at: rng.choice([1, 2, 0.5, 5**0.5]) for at in options["offsets"]}
    elif rng.random() < 0.15:
        options["offsets"] = random_tables(rng, rows)
    else:
        options["diagonals"] = rng.choice(DIAGONALS)
        options["diagonal_cost"] = rng.choice([2**0.5, 2**0.5, 1, 0.5, 2, 3])
    if "offsets" in options and rng.random() < 0.5:
        options["diagonals"] = rng.choice(DIAGONALS)
    return Step(grid, **options), step_graph(rows, fences, **options), cells


def volume_graph(cells, neighbours, cuts, factors, links):
    def moves():
        for a, move in product(cells, product([-1, 0, 1], repeat=3)):
            b, spans = tuple(map(operator.add, a, move)), 3 - move.count(0)
            is_move = 0 < spans <= {4: 1, 6: 1, 8: 2, 18: 2, 26: 3}[neighbours]
            box = [b] if cuts else product(*zip(a, b, strict=True))
            if is_move and not (move[0] and neighbours in (4, 8)) and set(box) <= cells.keys():
                yield a, b, cells[b] * (1, *factors)[spans - 1]

    return _graph(cells, moves(), links)


def edited(rule, changes):
    """The same rule on a world with some other cells."""
    name = "volume" if isinstance(rule, Step3D) else "grid"
    return replace(rule, **{name: getattr(rule, name).with_cells(changes)})


def graph_of(rule):
    """The graph of a built-in rule on a board, from its cells and its options alone."""
    if isinstance(rule, Step3D):
        every = product(*map(range, rule.volume.shape))
        cells = {
            cell: cost for cell in every if 0 < (cost := rule.volume.cost(cell) or 0) < math.inf
        }
        options = rule.neighbours, rule.cut_corners, rule.diagonal_costs, rule.links
        return volume_graph(cells, *options)
    rows, fences = (
        np.nan_to_num(np.array(rule.grid.to_rows(), float), posinf=0).tolist(),
        set(rule.grid.fences),
    )
    options = {it.name: getattr(rule, it.name) for it in fields(rule)[1:] if it.init}
    if isinstance(options.get("offsets"), Mapping):
        options["offsets"] = dict(options["offsets"])
    return {Step: step_graph, Hex: hex_graph, Slide: slide_graph}[type(rule)](
        rows, fences, **options
    )


def random_volume_world(rng, size=5):
    """A Step3D with a random mix of its options, its graph, and all its cells."""
    shape, costs = [rng.randint(1, size) for _ in range(3)], rng.choice(list(COSTS.values()))
    every, walls = list(product(*map(range, shape))), rng.choice([0, 0.1, 0.3, 0.5])
    cells = {it: rng.choice(costs) for it in every if rng.random() >= walls} or {every[0]: costs[0]}
    neighbours, cuts = rng.choice([4, 6, 6, 8, 18, 26, 26]), rng.random() < 0.5
    factors = rng.choice([(2**0.5, 3**0.5), (1, 1), (1, 1), (0.5, 3), (3, 0.7), (1.9, 1.2)])
    links = random_links(rng, every, costs) if rng.random() < 0.25 else None
    array = np.reshape([cells.get(cell, 0) for cell in every], shape)
    volume = Volume.from_costs(array if rng.random() < 0.5 else array.tolist())
    rule = Step3D(
        volume, neighbours=neighbours, cut_corners=cuts, diagonal_costs=factors, links=links
    )
    return rule, volume_graph(cells, neighbours, cuts, factors, links), every


def random_graph_world(rng, size=9, costs=(0, 1, 1, 2, 0.5, 7)):
    nodes = rng.sample([*range(size), *map(str, range(size)), (1, 2)], rng.randint(1, size))
    edges = [(*rng.choices(nodes, k=2), rng.choice(costs)) for _ in range(rng.randint(0, 2 * size))]
    directed = rng.random() < 0.5
    rule = Edge(Graph.from_edges(edges, directed=directed, nodes=[*nodes, "lone"]))
    back = [] if directed else [(b, a, cost) for a, b, cost in edges]
    return rule, _graph([*nodes, "lone"], edges + back), [*nodes, "lone"]


class Own(MoveRule):
    """A user's rule with the one required method."""

    def __init__(self, graph):
        self.graph = graph

    def moves(self, state):
        return [(b, edge["weight"]) for b, edge in self.graph.adj.get(state, {}).items()]


def random_world(rng, size=7, costs=None):
    if rng.random() < 0.15:
        return random_graph_world(rng, size, *[costs] * bool(costs))
    return random_grid_world(rng, size, costs)


def distances(graph, sources):
    sources = [source for source in sources if source in graph]
    return nx.multi_source_dijkstra_path_length(graph, sources) if sources else {}


def seeded_distances(graph, seeds, reverse):
    graph, values = graph.reverse(copy=False) if reverse else graph, {}
    for source, seed in seeds.items():
        for state, cost in distances(graph, [source]).items():
            values[state] = min(values.get(state, math.inf), seed + cost)
    return values


@cache
def _open_ground(height, width, layout, diagonals, wrap):
    rows = [[1] * width] * height
    graph = (
        hex_graph(rows, set(), layout, wrap)
        if layout
        else step_graph(rows, diagonals=diagonals, wrap=wrap)
    )
    return dict(nx.all_pairs_dijkstra_path_length(graph))


def closeness(rule, a, b):
    """The length of the walk between two cells on a board without walls, portals or terrain."""
    if isinstance(rule, Hex):  # Two more rows and columns all round let a walk cut a notch.
        margins = [0 if wraps else 2 for wraps in axes(rule.wrap)]
        size = rule.grid.height + 2 * margins[0], rule.grid.width + 2 * margins[1]
        a, b = (tuple(map(operator.add, cell, margins)) for cell in (a, b))
        return _open_ground(*size, rule.layout, None, rule.wrap)[a][b]
    options = getattr(rule, "diagonals", "never"), getattr(rule, "wrap", False)
    return _open_ground(rule.grid.height, rule.grid.width, None, *options)[a][b]


def check_different_routes(rule, graph, start, goal, avoid, rng):
    """Hold `overlap` to each of its promises, and return the routes."""
    graph, overlap = avoiding(graph, avoid, [start, goal]), rng.choice([0, 0.3, 0.6, 1])
    ahead, behind = distances(graph, [start]), distances(graph.reverse(), [goal])
    most = rng.choice([math.inf, ahead.get(goal, 1) * rng.choice([1, 1.5, 4])])
    routes = all_paths(rule, start, goal, ordered=True, overlap=overlap, max_cost=most, avoid=avoid)
    routes = list(islice(routes, 12))
    assert close(routes[0].cost if routes else math.inf, ahead.get(goal, math.inf))
    assert len({path.states for path in routes}) == len(routes)
    for number, path in enumerate(routes):
        assert (path.states[0], path.states[-1]) == (start, goal)
        assert len(set(path.states)) == len(path.states)
        assert close(path.cost, nx.path_weight(graph, path.states, "weight"))
        assert path.cost <= most or close(path.cost, most)
        assert any(close(path.cost, ahead[it] + behind[it]) for it in path.states)
        for earlier in routes[:number]:
            common = set(pairwise(path.states)).intersection(pairwise(earlier.states))
            assert sum(graph.edges[it]["weight"] for it in common) <= overlap * earlier.cost + 1e-9
            assert earlier.cost <= path.cost
    return routes
