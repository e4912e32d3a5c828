"""A user's script over the whole public API. It must pass mypy --strict with no Any and no cast."""

import io
from collections.abc import Iterator
from typing import assert_type

import gridroute as gr
from gridroute import Cell, DistanceField, Farm, Graph, Grid, Path, Plan, Schedule, draw, formats
from gridroute.typing import CellLike, GridRule, World


class Counter(gr.MoveRule[int]):
    def moves(self, state: int) -> Iterator[tuple[int, float]]:
        if state < 5:
            yield state + 1, 1


def is_low(cell: Cell) -> bool:
    return cell[0] > 0


def guess(node: str) -> float:
    return node != "c"


def on_cells(rule: GridRule, a: CellLike, b: CellLike) -> Path[Cell] | None:
    return gr.find_path(rule, a, b)


def on_names(world: World[str], a: str, b: str) -> Path[str] | None:
    return gr.find_path(world, a, b)


grid = Grid.from_text(["S..", "..G"], legend={"~": 2, "T": None})
start, goal = assert_type(grid.find("S"), Cell), grid.find_all("G")[0]
assert_type(Grid.from_costs([[1, 0.5, None]]).cost([0, 1]), float | None)
assert_type(Grid.from_mask([[True, False]]).to_rows(), list[list[float]])
assert_type(grid.with_cells({(0, 1): None}).with_fences([((0, 0), (0, 1))]).eroded(2), Grid)
assert_type(grid.line_of_sight(start, goal), bool)
graph = assert_type(Graph.from_edges([("a", "b"), ("b", "c")]), Graph[str])
assert_type(Graph.from_edges([(1, 2, 0.5), (2, 3, 1)], directed=True), Graph[int])
mixed: Graph[str] = Graph.from_edges([("a", "b"), ("b", "c", 2)])
assert_type(graph.edges(), Iterator[tuple[str, str, float]])

path = assert_type(gr.find_path(grid, start, goal), Path[Cell] | None)
assert path
assert_type(grid.smooth(path), tuple[Cell, ...])
assert_type(path.until(3).costs, tuple[float, ...])
assert_type(path.waypoints, tuple[Cell, ...])
assert_type(gr.find_path(gr.Step(grid, diagonals="always"), [0, 0], (1, 1)), Path[Cell] | None)
assert_type(gr.find_path(gr.Slide(grid, brakes=[goal]), start, goal), Path[Cell] | None)
assert_type(gr.find_nearest(gr.Hex(grid), start, is_low), Path[Cell] | None)
assert_type(gr.find_path(graph, "a", "c", heuristic=guess), Path[str] | None)
assert_type(gr.find_nearest(gr.Edge(graph), "a", ["b", "c"]), Path[str] | None)
assert_type(gr.find_path(Counter(), 0, 3, limit=None), Path[int] | None)
assert on_cells(gr.Hex(grid), [0, 0], goal)
assert on_names(graph, "a", "c")
assert_type(gr.Step(grid).estimate(start, goal), float)
assert_type(gr.find_paths(grid, [(start, goal)]), list[Path[Cell] | None])
assert_type(gr.all_paths(graph, "a", "c", shortest=True), Iterator[Path[str]])
field = assert_type(gr.distance_field(grid, [goal], reverse=True), DistanceField[Cell])
assert_type(field.next_step(start), Cell | None)
assert_type(field.path_from(start), Path[Cell] | None)
assert_type(gr.distance_field(Counter(), [0]).path_to(2), Path[int] | None)
assert_type(gr.Search(grid, start, goal).frontier, tuple[Cell, ...])
search = gr.Search(Counter(), 0, [3])
assert search.advance(9)
assert_type(search.path, Path[int] | None)
assert_type(gr.find_path(Counter().moves, 0, 3, avoid={4: 1.5}), Path[int] | None)
linked = gr.Step(grid, links={(start, goal): 2, (goal, start): None}, charge="mean")
flee = gr.distance_field(linked, {goal: -1.0}, seeded=True, reverse=True, avoid=[start])
assert_type(flee.next_step(start, avoid={goal}), Cell | None)
assert_type((flee.source_of(start), flee.cheapest_states(start)), tuple[Cell | None, set[Cell]])
assert_type(draw.svg(gr.Hex(grid, wrap=True), paths=[grid.smooth(path, keep_cost=True)]), str)
gr.accelerate(False)
assert_type(gr.find_path(gr.prepare(grid), start, goal), Path[Cell] | None)
assert_type(gr.distance_matrix(gr.prepare(graph), ["a"], ["c"]), list[list[float]])

Voxel = tuple[int, int, int]
volume = gr.Volume.from_text([["S."], [".G"]])
top, bottom = volume.find("S"), assert_type(volume.find("G"), Voxel)
assert_type(gr.find_path(volume, (0, 0, 0), (1, 0, 1)), Path[Voxel] | None)
assert_type(gr.find_path(gr.Step3D(volume, neighbours=26), top, bottom), Path[Voxel] | None)
assert_type(gr.find_path(gr.prepare(volume), top, bottom), Path[Voxel] | None)
assert_type(gr.distance_field(volume, [top]).to_rows(), list[list[list[float]]])
assert_type(gr.route_agents(volume, [top], [bottom]), Plan[Voxel] | None)
assert_type(formats.read_volume(io.StringIO("voxel 1 1 1")).layer(0), Grid)
assert not [it.start for it in formats.read_volume_scenarios(io.StringIO("version 1\na"))]

assert_type(gr.minimum_moves(["..."], (0, 0), (0, 2), stop="wall"), int | None)
assert_type(gr.minimum_moves([[".", "."]], 0, 0, 0, 1), int | None)
assert_type(gr.solve_puzzle("..", (0, 0), (0, 1)), gr.Solution | None)

farm = Farm(2, "a", "b", {"a": (0, 0), "b": (1, 0)}, [("a", "b")])
text = assert_type(formats.format_farm(farm), str)
assert formats.parse_farm(text) == formats.read_farm(io.StringIO(text), dialect="42")
schedule = assert_type(gr.route_ants(farm), Schedule[str] | None)
assert schedule
assert_type(schedule.moves(), Iterator[list[tuple[int, str]]])
assert_type(schedule.bottleneck, frozenset[str])
assert_type(gr.route_ants(grid, start, goal, 3), Schedule[Cell] | None)
assert_type(gr.route_ants(farm.to_graph(), "a", "b", 3, direct="all"), Schedule[str] | None)
assert_type(formats.check_moves(farm, "\n".join(schedule.lines())), formats.Verdict)
drill = assert_type(gr.evacuate(graph, {"a": 3}, ["c"], holds=1), gr.Evacuation[str] | None)
assert drill
assert_type(drill.moves(), Iterator[list[tuple[str, str, int]]])
assert_type(gr.evacuate(grid, {start: 2}, [goal], capacity=2), gr.Evacuation[Cell] | None)
assert_type(draw.svg(graph, schedule=drill) + draw.html(graph, drill), str)

plan = assert_type(gr.route_agents(grid, [start], [goal], optimal=True), Plan[Cell] | None)
assert plan
assert_type(gr.find_conflict(grid, [start], [goal], plan), str | None)
assert_type(gr.route_agents(graph, ["a"], ["c"], interchangeable=True), Plan[str] | None)
fleet = assert_type(gr.Fleet(grid, [start], lanes=True), gr.Fleet[Cell])
fleet.assign(0, goal, start)
assert_type(fleet.step(), list[tuple[int, Cell]])
assert_type(gr.Fleet(graph, ["a"]).positions, tuple[str | None, ...])

assert_type(formats.read_castle(io.StringIO("1\n.\n0 0 0 0")), tuple[Grid, Cell, Cell])
assert_type(formats.read_scenarios(io.BytesIO(b"version 1")), list[formats.Scenario])
assert_type(draw.text(grid, paths=[path]) + draw.svg(grid, field=field), str)
assert_type(draw.html(grid, plan) + draw.html(farm, schedule), str)
try:
    formats.read_map(io.StringIO("?"), walls=None, costs=False)
except gr.ParseError as error:
    assert_type(error.line + error.column, int)
except (gr.InvalidInputError, gr.SearchLimitError, gr.GridrouteError):
    raise


def downwards(cell: Cell) -> Iterator[tuple[Cell, float]]:
    yield (cell[0] + 1, cell[1]), 1


corner: Cell = (0, 0)  # As the manual says, a start that is not annotated has literal types.
assert_type(gr.find_nearest(downwards, corner, is_low), Path[Cell] | None)


def on_a_map_that_changes(grid: Grid, graph: Graph[str]) -> None:
    regions = gr.Regions(grid, reuse=gr.Regions(grid))
    assert_type(regions.members([0, 0]), set[Cell])
    assert_type(list(gr.Regions(graph)), list[set[str]])
    assert_type(gr.chokepoints(grid, (0, 0), (0, 1)), tuple[Cell, ...] | None)
    assert_type(gr.chokepoints(graph, "a", "b"), tuple[str, ...] | None)
    field = gr.distance_field(grid, [(0, 0)], within=1, reuse=None)
    assert_type(gr.distance_field(grid, [(0, 0)], reuse=field), DistanceField[Cell])
    assert_type(gr.find_paths(graph, [("a", "b")], avoid=["c"]), list[Path[str] | None])


def in_a_service(roads: Graph[str]) -> None:
    town = gr.prepare(roads.with_edges({("a", "b"): None}), reuse=gr.prepare(roads), cache="index")
    assert_type(town, gr.MoveRule[str])
    assert_type(Graph.from_matrix([[0, 1], [1, 0]]), Graph[int])
    assert_type(Graph.from_matrix([[0, 1], [1, 0]], nodes=["a", "b"]), Graph[str])

    assert_type(gr.find_path(town, "a", "a", via=["b"], reorder=True), Path[str] | None)
    assert_type(gr.all_paths(roads, "a", "b", ordered=True), Iterator[Path[str]])


def with_turns(grid: Grid, roads: Graph[str]) -> None:
    guarded = gr.Timed(grid, closed={(0, 1): [(0, 5)]}, patrols=[[(1, 0), (1, 1)]])
    assert_type(gr.find_path(guarded, guarded.at((0, 0), 3), (1, 1)), gr.Path[gr.Cell] | None)
    tank = gr.Turning(grid, turn_cost=2, straight=(1, 3))
    assert_type(gr.find_path(tank, corner, corner), Path[Cell] | None)
    car = gr.Turning(roads, turns={("a", "b", "c"): None})
    assert_type(gr.distance_field(car, ["a"]), DistanceField[str])
    gr.Step(grid, offsets={(0, 1): [[1, None]], (0, -1): 2})


def at_any_angle(grid: Grid) -> None:
    assert_type(gr.any_angle_path(grid, corner, (0.5, 1)), Path[tuple[float, float]] | None)
