"""Every public parameter, given every kind of value that people pass by mistake.

Each value is read rightly, or refused with an error of gridroute's own. A new name in
`public_api.txt` fails here until it has a call in `CALLS`.
"""

import inspect
import io
import pkgutil
import re
from collections.abc import Iterator

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import ROOT

import gridroute as gr
from gridroute import InvalidInputError

ODD = {
    "mapping": lambda: {(0, 1): 2, (1, 1): 3},
    "string": lambda: "no",
    "arrays": lambda: (np.array([0, 1]), np.array([1, 1])),
    "pandas": lambda: pd.DataFrame([[0, 1], [1, 1]]),
    "polars": lambda: pl.DataFrame([[0, 1], [1, 1]], orient="row"),
    "masked": lambda: np.ma.masked_equal([[0, 1], [1, 2]], 2),
    "generator": lambda: (cell for cell in [(0, 1), (1, 1)]),
    "function": lambda: lambda *arguments: 0,
    "None": lambda: None,
    "bool": lambda: True,
    "scalar": lambda: np.int64(1),
}

# What a kind of parameter takes in silence. Everything else must be refused.
NOTHING = ""
FLAG = "None bool scalar"
NUMBER = "scalar"
OPTIONAL_NUMBER = "None scalar"
FUNCTION = "function None"
CELLS = "pandas polars generator"
MATRIX = "arrays pandas polars masked generator"
HASHABLE = "string generator function None bool scalar"
ANYTHING = " ".join(ODD)

GRID = gr.Grid.from_text(["S.", ".."])
A, B = (0, 0), (1, 0)
GRAPH = gr.Graph.from_edges([("a", "b")])
FARM = gr.Farm(1, "a", "b", {"a": (0, 0), "b": (1, 0)}, [("a", "b")])
LEM_IN = "1\n##start\na 0 0\n##end\nb 1 0\na-b"
FIELD, BACK = (gr.distance_field(GRID, [A], reverse=reverse) for reverse in (False, True))


class Line(gr.MoveRule):
    def moves(self, state):
        return []


class Crew:
    """A new fleet for each call."""

    def add(self, cell):
        return gr.Fleet(GRID, [B]).add(cell)

    def remove(self, agent):
        return gr.Fleet(GRID, [A, B]).remove(agent)


def takes(valid, silently=NOTHING):
    return valid, set(silently.split())


def file(text):
    return takes(lambda: io.StringIO(text))


VOLUME, VOXEL = gr.Volume.from_text([["S."], [".."]]), takes((0, 0, 0))
WORLD, CELL = takes(GRID), takes(A)
RULE_FOR_LATER = takes(GRID, "function")  # A function is a rule until it is asked for its moves.
MAX_COST, LIMIT = takes(None, OPTIONAL_NUMBER), takes("auto", OPTIONAL_NUMBER)
OFF, DEFAULT = takes(False, FLAG), takes(None, "None")
TEXT = takes(["..", ".."], "string")
AVOID = takes(None, CELLS + " mapping None")
SEARCH = {
    "rule": WORLD,
    "start": CELL,
    "heuristic": takes(None, FUNCTION),
    "max_cost": MAX_COST,
    "limit": LIMIT,
    "partial": OFF,
    "fewest_turns": OFF,
    "avoid": AVOID,
    "within": takes(0, NUMBER),
}
GOALS = takes([B], CELLS + " function")
LABEL = {"state": CELL, "successor": takes(B)}
ENDS = {"rule": WORLD, "starts": takes([A, B], CELLS), "goals": takes([B, A], CELLS)}
PICTURE = {
    "world": WORLD,
    "paths": takes((), "None"),
    "field": takes(None, "mapping None arrays pandas polars masked generator"),
    "schedule": DEFAULT,
}
DIRECT = takes("single")

# For each name: what it is called on, if it is a method; then each parameter's kind.
CALLS = {
    "DistanceField.next_step": (BACK, {"state": CELL, "avoid": AVOID}),
    "DistanceField.cheapest_states": (FIELD, {"state": CELL}),
    "DistanceField.count_paths": (FIELD, {"state": CELL}),
    "DistanceField.source_of": (FIELD, {"state": CELL}),
    "DistanceField.path_from": (BACK, {"state": CELL}),
    "DistanceField.path_to": (FIELD, {"state": CELL}),
    "DistanceField.to_rows": (FIELD, {"missing": takes(-1, ANYTHING)}),
    "Edge": {"graph": takes(GRAPH)},
    "Edge.check": (gr.Edge(GRAPH), {"state": takes("a")}),
    "Edge.moves": (gr.Edge(GRAPH), {"state": takes("a")}),
    "Farm": {
        "ants": takes(1, NUMBER),
        "start": takes("a"),
        "end": takes("b"),
        "rooms": takes(FARM.rooms),
        "links": takes(FARM.links),
    },
    "Fleet": {
        "rule": WORLD,
        "starts": takes([A, B], CELLS),
        "lanes": OFF,
        "record": OFF,
        "seed": takes(0, "bool scalar"),
    },
    "Fleet.add": (Crew(), {"cell": CELL}),
    "Fleet.hold": (
        gr.Fleet(GRID, [A, B]),
        {"agent": takes(0, NUMBER), "turns": takes(1, OPTIONAL_NUMBER)},
    ),
    "Fleet.remove": (Crew(), {"agent": takes(0, NUMBER)}),
    "Fleet.assign": (gr.Fleet(GRID, [A, B]), {"agent": takes(0, NUMBER)}),
    "Graph.from_edges": {
        "edges": takes([(1, 2)], "mapping generator"),
        "directed": OFF,
        "nodes": takes((), "mapping generator polars None"),
    },
    "Graph.from_networkx": {"graph": takes(nx.path_graph(2)), "weight": takes("weight", FUNCTION)},
    "Graph.from_matrix": {
        "matrix": takes([[0, 1], [1, 0]], "arrays masked generator"),
        "directed": takes(True, FLAG),
        "nodes": takes(None, "generator polars None"),
    },
    "Graph.cost": (GRAPH, {"a": takes("a"), "b": takes("b")}),
    "Path.until": (gr.find_path(GRID, A, B), {"cost": takes(1, OPTIONAL_NUMBER)}),
    "Graph.key": (GRAPH, {"a": takes("a"), "b": takes("b")}),
    "Graph.with_edges": (GRAPH, {"edges": takes({}, "mapping")}),
    "Grid.cost": (GRID, {"cell": CELL}),
    "Grid.eroded": (GRID, {"size": takes(2, NUMBER), "wrap": OFF}),
    "Grid.find": (GRID, {"letter": takes("S")}),
    "Grid.find_all": (GRID, {"letter": takes("S")}),
    "Grid.from_costs": {"matrix": takes([[1]], MATRIX)},
    "Grid.from_mask": {"matrix": takes([[1]], MATRIX), "walkable": takes(True, FLAG)},
    "Grid.from_text": {"text_or_rows": TEXT, "legend": DEFAULT},
    "Grid.line_of_sight": (GRID, {"a": CELL, "b": CELL}),
    "Grid.smooth": (GRID, {"path": takes([A, B], CELLS), "keep_cost": OFF}),
    "Grid.with_cells": (GRID, {"cells": takes({}, "mapping")}),
    "Grid.with_fences": (GRID, {"pairs": takes([(A, B)])}),
    "Hex": {"grid": WORLD, "layout": takes("odd-r"), "wrap": OFF, "links": DEFAULT},
    "Hex.label": (gr.Hex(GRID), LABEL),
    "Hex.moves": (gr.Hex(GRID), {"state": CELL}),
    "MoveRule.check": (Line(), {"state": takes(0, HASHABLE)}),
    "MoveRule.estimate": (Line(), {"state": takes(0, ANYTHING), "goal": takes(0, ANYTHING)}),
    "MoveRule.label": (Line(), {"state": takes(0, ANYTHING), "successor": takes(0, ANYTHING)}),
    "MoveRule.moves": (Line(), {"state": takes(0, ANYTHING)}),
    "MoveRule.moves_into": (gr.Step(GRID), {"state": CELL}),
    "Regions": {"world": WORLD, "reuse": DEFAULT},
    "Regions.connected": (gr.Regions(GRID), {"a": CELL, "b": CELL}),
    "Regions.members": (gr.Regions(GRID), {"state": CELL}),
    "Regions.size": (gr.Regions(GRID), {"state": CELL}),
    "Search": {**SEARCH, "rule": RULE_FOR_LATER, "goals": GOALS},
    "Search.advance": (gr.Search(GRID, A, B), {"states": takes(1, NUMBER)}),
    "Slide": {"grid": WORLD, "stop": takes("wall"), "brakes": takes((), CELLS + " None")},
    "Slide.label": (gr.Slide(GRID), LABEL),
    "Slide.moves": (gr.Slide(GRID), {"state": CELL}),
    "Step": {
        "grid": WORLD,
        "diagonals": takes("never"),
        "diagonal_cost": takes(2**0.5, NUMBER),
        "wrap": OFF,
        "portals": DEFAULT,
        "links": DEFAULT,
        "charge": takes("mean"),
        "offsets": takes(None, CELLS + " mapping None"),
    },
    "Step.label": (gr.Step(GRID, wrap=True), LABEL),
    "Step.moves": (gr.Step(GRID), {"state": CELL}),
    "Timed": {
        "world": WORLD,
        "closed": takes({A: [(0, 1)]}, "None"),
        "movers": takes((), "None"),
        "patrols": takes((), "None"),
        "traffic": takes(None, FUNCTION + " arrays pandas polars generator"),
    },
    "Timed.at": (gr.Timed(GRID), {"place": CELL, "time": takes(3, NUMBER)}),
    "Timed.check": (gr.Timed(GRID), {"state": CELL}),
    "Timed.label": (gr.Timed(GRID), LABEL),
    "Timed.moves": (gr.Timed(GRID), {"state": CELL}),
    "Turning": {
        "world": WORLD,
        "turn_cost": takes(1, NUMBER),
        "straight": takes((1, 2)),
        "turns": takes(None, FUNCTION),
    },
    "Turning.check": (gr.Turning(GRID), {"state": CELL}),
    "Turning.estimate": (gr.Turning(GRID), {"state": CELL, "goal": CELL}),
    "Turning.facing": (gr.Turning(GRID), {"cell": CELL, "label": takes("R")}),
    "Turning.label": (gr.Turning(GRID), LABEL),
    "Turning.moves": (gr.Turning(GRID), {"state": CELL}),
    "Step3D": {
        "volume": takes(VOLUME),
        "neighbours": takes(26),
        "cut_corners": OFF,
        "diagonal_costs": takes((1, 1)),
        "links": DEFAULT,
    },
    "Step3D.check": (gr.Step3D(VOLUME), {"state": VOXEL}),
    "Step3D.estimate": (gr.Step3D(VOLUME), {"state": VOXEL, "goal": VOXEL}),
    "Step3D.label": (gr.Step3D(VOLUME), {"state": VOXEL, "successor": VOXEL}),
    "Step3D.moves": (gr.Step3D(VOLUME), {"state": VOXEL}),
    "Volume.cost": (VOLUME, {"cell": VOXEL}),
    "Volume.find": (VOLUME, {"letter": takes("S")}),
    "Volume.find_all": (VOLUME, {"letter": takes("S")}),
    "Volume.from_costs": {"array": takes([[[1]]])},
    "Volume.from_mask": {"array": takes([[[1]]]), "walkable": takes(True, FLAG)},
    "Volume.from_text": {"layers": takes([[".."]], "string"), "legend": DEFAULT},
    "Volume.layer": (VOLUME, {"index": takes(0, NUMBER)}),
    "Volume.with_cells": (VOLUME, {"cells": takes({})}),
    "all_paths": {
        "rule": RULE_FOR_LATER,
        "start": CELL,
        "goal": CELL,
        "shortest": OFF,
        "ordered": OFF,
        "overlap": takes(None, OPTIONAL_NUMBER),
        "avoid": AVOID,
        "max_cost": MAX_COST,
        "limit": LIMIT,
    },
    "chokepoints": {"world": WORLD, "start": CELL, "goal": takes(B)},
    "distance_field": {
        "rule": WORLD,
        "sources": takes([A], CELLS),
        "max_cost": MAX_COST,
        "limit": takes("auto", "None"),  # A limit of 1 is too low here.
        "reverse": OFF,
        "seeded": takes(False, "None"),  # A list of sources has no seeds.
        "within": takes(0, NUMBER),
        "reuse": DEFAULT,
        "avoid": AVOID,
    },
    "distance_matrix": {
        "world": WORLD,
        "sources": takes([A], CELLS),
        "targets": takes([B], CELLS + " None"),
        "executor": DEFAULT,
        "progress": takes(None, FUNCTION),
        "avoid": AVOID,
        "max_cost": MAX_COST,
        "limit": takes("auto", "None"),  # A limit of 1 is too low here.
    },
    "evacuate": {
        "world": WORLD,
        "people": takes({A: 1}, "mapping"),
        "exits": takes([B], CELLS),
        "capacity": takes(1, NUMBER),
        "holds": takes(None, OPTIONAL_NUMBER + " mapping"),
    },
    "find_conflict": {
        **ENDS,
        "rule": RULE_FOR_LATER,
        "plan": takes([[A], [B]]),
        "interchangeable": OFF,
    },
    "any_angle_path": {"grid": WORLD, "start": CELL, "goal": CELL},
    "find_nearest": {**SEARCH, "goals": GOALS},
    "find_path": {
        **SEARCH,
        "goal": takes(B),
        "via": takes(None, CELLS + " None"),
        "reorder": takes(False, "None"),
    },
    "find_paths": {
        "rule": WORLD,
        "pairs": takes([(A, B)]),
        "avoid": AVOID,
        "max_cost": MAX_COST,
        "limit": LIMIT,
        "executor": DEFAULT,
        "progress": takes(None, FUNCTION),
    },
    "minimum_moves": {"grid": TEXT, "start": CELL, "goal": takes(A), "stop": takes("wall")},
    "accelerate": {"on": OFF},
    "prepare": {
        "world": WORLD,
        "max_memory": takes(None, "None"),  # One byte is too little.
        "reuse": DEFAULT,
        "cache": takes(None, "None string"),
        "progress": takes(None, FUNCTION),
    },
    "route_agents": {
        **ENDS,
        "optimal": OFF,
        "time_limit": takes(60, OPTIONAL_NUMBER),
        "seed": takes(0, "bool scalar"),
        "improve": takes(0, OPTIONAL_NUMBER),
        "interchangeable": OFF,
        "progress": takes(None, FUNCTION),
    },
    "route_ants": {
        "world": WORLD,
        "start": CELL,
        "end": CELL,
        "ants": takes(1, NUMBER),
        "direct": DIRECT,
        "farm": takes(...),
    },
    "solve_puzzle": {"board": TEXT, "source": CELL, "destination": CELL},
    "formats.check_moves": {"farm": takes(FARM), "output": takes("L1-b"), "direct": DIRECT},
    "formats.format_farm": {"farm": takes(FARM)},
    "formats.parse_farm": {"text": takes(LEM_IN), "dialect": DEFAULT},
    "formats.read_castle": {"path": file("1\n.\n0 0 0 0")},
    "formats.read_farm": {"path": file(LEM_IN), "dialect": DEFAULT},
    "formats.read_map": {
        "path": file(".."),
        "legend": DEFAULT,
        "walls": takes(None, "None string"),
        "costs": takes(False, FLAG),
        "inside": takes(False, FLAG),
        "floors": takes(None, "None string"),
        "threshold": DEFAULT,  # Text has no brightness.
        "skip_rows": DEFAULT,  # The file has only one.
        "skip_columns": takes(None, OPTIONAL_NUMBER),
    },
    "formats.read_scenarios": {"path": file("version 1")},
    "formats.read_volume": {"path": file("voxel 1 1 1")},
    "formats.read_volume_scenarios": {"path": file("version 1\na.3dmap")},
    "draw.html": {
        "world": WORLD,
        "motion": takes(gr.route_ants(GRID, A, B, 1)),
        "positions": DEFAULT,
    },
    "draw.svg": PICTURE | {"world": takes(GRID, "string"), "positions": DEFAULT},
    "draw.text": PICTURE | {"world": takes(GRID, "string")},
    "typing.GridRule.check": (gr.Step(GRID), {"state": CELL}),
    "typing.GridRule.estimate": (gr.Step(GRID), {"state": CELL, "goal": CELL}),
}
# Records hold whatever they are given, and the names for annotations cannot be called.
NOT_DOORS = {"ParseError", "Path", "Plan", "formats.Scenario", "formats.Verdict"}
NOT_DOORS |= {"typing.CellLike", "typing.GridRule"}


def public_parameters():
    listing = (ROOT / "tests/public_api.txt").read_text()
    for name, signature in re.findall(r"^gridroute\.([\w.]+)\((.*)\)", listing, re.MULTILINE):
        parameters = set(re.findall(r"(?:^|, )([a-z]\w*)", signature)) - {"self"}
        if parameters and name not in NOT_DOORS:
            yield name, parameters


def door(name):
    if isinstance(CALLS[name], dict):
        return pkgutil.resolve_name(f"gridroute.{name}"), CALLS[name]
    owner, parameters = CALLS[name]
    return getattr(owner, name.rpartition(".")[2]), parameters


def outcome(function, arguments):
    try:
        result = function(**arguments)
        if isinstance(result, Iterator):
            list(result)
    except (InvalidInputError, gr.SearchLimitError, FileNotFoundError):
        return "refused"
    return "silent"


def valid_arguments(parameters):
    values = {name: value for name, (value, _) in parameters.items()}
    return {name: it() if inspect.isfunction(it) else it for name, it in values.items()}


def test_every_public_parameter_is_in_the_table():
    for name, parameters in public_parameters():
        assert parameters <= door(name)[1].keys(), name


@pytest.mark.parametrize("name", CALLS)
def test_odd_values_are_read_rightly_or_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A string may name a file to write.
    function, parameters = door(name)
    assert outcome(function, valid_arguments(parameters)) == "silent"
    silent = {
        parameter: {
            kind
            for kind, make in ODD.items()
            if outcome(function, {**valid_arguments(parameters), parameter: make()}) == "silent"
        }
        for parameter in parameters
    }
    assert silent == {parameter: kinds for parameter, (_, kinds) in parameters.items()}


@pytest.mark.parametrize("kind", CELLS.split())
def test_cells_are_the_rows_of_a_table(kind):
    cells = [(0, 1), (1, 1)]
    assert gr.distance_field(GRID, ODD[kind]()) == gr.distance_field(GRID, cells)
    assert gr.Slide(GRID, brakes=ODD[kind]()).brakes == set(cells)
    assert gr.Step(GRID, offsets=ODD[kind]()).offsets == GRID.smooth(ODD[kind]()) == tuple(cells)
    assert gr.route_agents(GRID, ODD[kind](), cells).makespan == 0


@pytest.mark.parametrize("rule", [Line(), GRAPH], ids=["own rule", "graph"])
@pytest.mark.parametrize("kind", ODD)
def test_states_of_other_worlds_raise_no_raw_error(rule, kind):
    for function, others, parameters in [
        (gr.find_path, {"start": "a", "goal": "b"}, ["start", "goal"]),
        (gr.find_nearest, {"start": "a"}, ["goals"]),
        (gr.distance_field, {}, ["sources"]),
        (gr.all_paths, {"start": "a", "goal": "b"}, ["start", "goal"]),
        (gr.find_paths, {}, ["pairs"]),
        (gr.route_agents, {"starts": ["a", "b"], "goals": ["a", "b"]}, ["starts", "goals"]),
    ]:
        for parameter in parameters:
            found = outcome(function, {"rule": rule, **others, parameter: ODD[kind]()})
            is_table = kind in ("arrays", "pandas", "masked") and function is not gr.find_paths
            assert found == "refused" or not is_table
