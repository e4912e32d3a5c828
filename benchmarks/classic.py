"""The three headline calls, from raw input to result."""

import random
from collections import deque

import networkx as nx

from gridroute import minimum_moves, route_ants, solve_puzzle
from gridroute.formats import parse_farm

from .harness import DATA, Fact, Row, agree, average, best, family, memory, progress, timed

STEPS = [(0, 1, "R"), (0, -1, "L"), (-1, 0, "U"), (1, 0, "D")]


def textbook_castle(rows, start, goal):
    height, width = len(rows), len(rows[0])
    moves = [[None] * width for _ in rows]
    moves[start[0]][start[1]] = 0
    queue = deque([start])
    while queue:
        row, column = queue.popleft()
        if (row, column) == goal:
            return moves[row][column]
        for down, right, _ in STEPS:
            r, c = row + down, column + right
            while 0 <= r < height and 0 <= c < width and rows[r][c] != "X":
                if moves[r][c] is None:
                    moves[r][c] = moves[row][column] + 1
                    queue.append((r, c))
                r, c = r + down, c + right
    return None


def textbook_puzzle(rows, start, goal):
    height, width = len(rows), len(rows[0])
    came_from, queue = {start: None}, deque([start])
    while queue:
        cell = queue.popleft()
        if cell == goal:
            path, letters = [cell], []
            while came_from[cell]:
                cell, letter = came_from[cell]
                path.append(cell)
                letters.append(letter)
            return path[::-1], "".join(reversed(letters))
        for down, right, letter in STEPS:
            r, c = cell[0] + down, cell[1] + right
            if 0 <= r < height and 0 <= c < width and rows[r][c] != "X" and (r, c) not in came_from:
                came_from[r, c] = cell, letter
                queue.append((r, c))
    return None


def scattered(size, walls, count):
    """Random boards on which the opposite corners are joined."""
    rng, boards, corner = random.Random(size), [], (size - 1, size - 1)
    while len(boards) < count:
        rows = ["".join(rng.choices("X.", [walls, 1 - walls], k=size)) for _ in range(size)]
        if solve_puzzle(rows, (0, 0), corner):
            boards.append((rows, (0, 0), corner))
    return boards


def spiral(size):
    """One corridor, one cell wide, from a corner to the middle."""
    cells = [["X"] * size for _ in range(size)]
    row, column, down, right = 0, 0, 0, 1
    cells[0][0] = "."
    for length in [size - 1] + [length for length in range(size - 1, 0, -2) for _ in range(2)]:
        for _ in range(length):
            row, column = row + down, column + right
            cells[row][column] = "."
        down, right = right, -down
    return [(["".join(line) for line in cells], (0, 0), (row, column))]


def race(work, ours, theirs, boards, target):
    (mine, answers), (others, expected) = (
        average(lambda solve=solve: [timed(solve, *board) for board in boards])
        for solve in progress([ours, theirs], work)
    )
    agree(work, answers, expected)
    return Row(work, "textbook BFS", mine, others, target)


def boards(options):
    for walls, target in (0.02, 100), (0.1, 100), (0.3, 10):
        work = f"minimum_moves, 100x100, {walls:.0%} walls"
        yield race(work, minimum_moves, textbook_castle, scattered(100, walls, 10), target)
    yield race("minimum_moves, 301x301 spiral", minimum_moves, textbook_castle, spiral(301), 10)
    yield race("minimum_moves, 5x5", minimum_moves, textbook_castle, scattered(5, 0.2, 50), 0.8)
    for size, count, target in (100, 10, 5), (512, 4, 5), (5, 50, 0.8):
        work = f"solve_puzzle, {size}x{size}, 20% walls"
        yield race(work, solve_puzzle, textbook_puzzle, scattered(size, 0.2, count), target)
    yield race("solve_puzzle, 1001x1001 spiral", solve_puzzle, textbook_puzzle, spiral(1001), 1)
    (board,) = scattered(2000, 0.2, 1)
    for call in progress([minimum_moves, solve_puzzle], "2000x2000"):
        _, peak = memory(lambda call=call: call(*board))
        yield Fact(f"{call.__name__}, 2000x2000, 20% walls: peak memory", peak, "MB", 200)


def split_rooms(farm):
    graph = nx.DiGraph()
    graph.add_edges_from((((room, 0), (room, 1)) for room in farm.rooms), capacity=1, weight=0)
    for a, b in farm.links:
        graph.add_edges_from([((a, 1), (b, 0)), ((b, 1), (a, 0))], capacity=1, weight=1)
    return graph


def cheapest_flow(graph, source, sink):
    """The quickest pair of networkx's methods on these maps."""
    routes = nx.maximum_flow_value(graph, source, sink, flow_func=nx.flow.edmonds_karp)
    graph.nodes[source]["demand"], graph.nodes[sink]["demand"] = -routes, routes
    return nx.network_simplex(graph)[1]


def ants(options):
    lines = (DATA / "lemin/expected.tsv").read_text().splitlines()
    expected = dict(line.split("\t")[:2] for line in lines)
    for kind in "big", "big-superposition":
        rows = []
        for file in progress(sorted((DATA / "lemin/generator").glob(f"{kind}-?.map")), kind):
            text = file.read_text()
            ours, schedule = best(route_ants, text)
            farm = parse_farm(text)
            graph, source = split_rooms(farm), (farm.start, 1)
            theirs, flow = timed(cheapest_flow, graph, source, (farm.end, 0))
            agree(file.name, schedule.turns, int(expected[f"generator/{file.name}"]))
            agree(file.name, len(schedule.bottleneck), sum(flow[source].values()))
            rows.append(Row(file.name, "networkx min-cost flow", ours, theirs))
        yield family(f"route_ants, {kind} maps", rows, 25)
    parsing, farm = best(parse_farm, (DATA / "lemin/large/map100k-m").read_text())
    solving, schedule = best(route_ants, farm)
    agree("100,002 rooms", schedule.turns, int(expected["large/map100k-m"]))
    yield Fact("route_ants, 100,002 rooms: solving over parsing", solving / parsing, "x", 8)
    for count in 10, 2**31 - 1:
        crowd = f"{count}\n" + text.split("\n", 1)[1]
        _, peak = memory(lambda crowd=crowd: next(route_ants(crowd).lines()))
        seconds, _ = best(lambda crowd=crowd: next(route_ants(crowd).lines()))
        yield Fact(f"route_ants, {count:,} ants: first line", seconds * 1000, "ms")
        yield Fact(f"route_ants, {count:,} ants: peak memory", peak, "MB")


def parsing(options):
    def farm(rooms, hyphens):
        names = [f"r{'-x' * hyphens}{number}" for number in range(rooms)]
        first, *others = (f"{name} 0 0" for name in names)
        lines = ["9", "##start", first, "##end", *others]
        return "\n".join(lines + [f"{names[at - 1]}-{name}" for at, name in enumerate(names)])

    for work, small, large in [
        ("plain names", farm(5500, 0), farm(55_000, 0)),
        ("names with 10 hyphens", farm(5500, 10), farm(55_000, 10)),
        ("longer names of hyphens", farm(20, 2000), farm(20, 20_000)),
    ]:
        ratio = best(parse_farm, large)[0] / best(parse_farm, small)[0]
        yield Fact(f"parse_farm, {work}: time for ten times the size", ratio, "x", 15)
