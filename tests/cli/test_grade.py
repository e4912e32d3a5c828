"""The commands ``grade`` and ``generate``."""

import json
import os
import shlex
import sys
import time
from types import SimpleNamespace

import networkx as nx
import pytest
from helpers import table
from test_check_moves import BAD, FARM, MOVES

from gridroute._cli import solver
from gridroute.formats import parse_farm

GRIDROUTE = shlex.join([sys.executable, "-m", "gridroute", "lem-in"])


def python(code):
    return shlex.join([sys.executable, "-c", f"import os, subprocess, sys, time\n{code}"])


def test_gridroute_passes_every_public_farm(run, data):
    rows = [row for row in table(data / "lemin/expected.tsv") if "large/" not in row["file"]]
    folders = sorted({data / "lemin" / row["file"].partition("/")[0] for row in rows})
    status, out, _ = run("grade", "--solver", GRIDROUTE, "--json", "--timeout", 60, *folders)
    report = json.loads(out)
    assert (status, report["summary"]["verdicts"]) == (0, {"optimal": len(rows)})
    assert {it["map"]: it["turns"] for it in report["results"]} == {
        str(data / "lemin" / row["file"]): int(row["turns"]) if row["turns"].isdigit() else None
        for row in rows
    }


@pytest.mark.parametrize(
    ("farm", "code", "verdict", "words"),
    [
        (FARM, f"print(sys.stdin.read() + {MOVES!r})", "optimal", "3       3"),
        (FARM, "print('L1-a\\nL1-e\\nL2-a\\nL2-e')", "legal", ", 1 above the optimum"),
        (FARM, "print('L1-e L2-e')", "illegal", "no such tunnel"),
        (FARM, f"print({FARM!r} + 's-e\\n\\nL1-e\\nL2-e')", "illegal", "adds the link"),
        (FARM, "print('ERROR'); sys.exit(1)", "illegal", "has a route"),
        (FARM, "print('Turn 1: L1-a')", "unreadable", "line 1"),
        (FARM, "1 / 0", "crash", "exit status 1: ZeroDivisionError"),
        (FARM, f"print({MOVES!r}, flush=True); os.kill(os.getpid(), 9)", "crash", "9"),
        (FARM, "time.sleep(99)", "timeout", "2 seconds"),
        (FARM, "while True: print('L1-a ' * 99999)", "flood", "64 MiB"),
        (FARM, "while True: print('x' * 999999, file=sys.stderr)", "flood", "64 MiB"),
        (BAD, "print('ERROR'); sys.exit(84)", "optimal", "ERROR is right"),
        (BAD, f"print({MOVES!r})", "illegal", "the map is bad"),
        (BAD, "sys.exit('\\x1b[2J')", "crash", "\\x1b[2J"),
    ],
)
def test_each_solver_gets_its_verdict(run, tmp_path, farm, code, verdict, words):
    (tmp_path / "farm").write_text(farm)
    (tmp_path / ".hidden").write_text("")
    status, out, _ = run("grade", "--solver", python(code), "--timeout", 2, tmp_path)
    _, row, summary = out.splitlines()
    is_legal = verdict in ("optimal", "legal")
    assert (status, row.split()[2]) == (1 - is_legal, verdict)
    assert words in row
    assert summary == f"{int(is_legal)} of 1 answers are legal: 1 {verdict}"


def test_the_path_in_place_of_braces_and_the_rules(run, tmp_path):
    (file := tmp_path / "a farm; echo").write_text(FARM + "s-e\n")
    solver = GRIDROUTE + " {} --direct all"
    assert run("grade", "--solver", solver, "--direct", "all", file)[0] == 0
    assert run("grade", "--solver", solver, file)[0] == 1
    file.write_text(FARM + "a-s\n")
    assert "illegal" in run("grade", "--solver", GRIDROUTE, "--dialect", "01-edu", file)[1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_what_a_solver_started_ends_with_it(run, tmp_path):
    (file := tmp_path / "farm").write_text(FARM)
    child = ["sh", "-c", f"sleep 1; touch {shlex.quote(str(tmp_path / 'late'))}"]
    assert run("grade", "--solver", python(f"subprocess.Popen({child})"), file)[0] == 1
    time.sleep(1.5)
    assert not (tmp_path / "late").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grade", "--solver", "no-such-solver", "."], "no program"),
        (["grade", "--solver", "'open", "."], "cannot be split"),
        (["grade", "--solver", GRIDROUTE, "missing"], "missing: No such file"),
        (["grade", "--solver", GRIDROUTE, "--timeout", "nan", "."], "--timeout"),
        (["generate", "--rooms", 1], "2 to 1,000,000 rooms"),
        (["generate", "--kind", "superposition", "--ants", 3], "4 or more ants"),
    ],
)
def test_mistakes(run, arguments, cause):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert cause in err


def turns_over(lengths, ants):
    turns = min(lengths)
    while sum(max(0, turns + 1 - length) for length in lengths) < ants:
        turns += 1
    return turns


def greedy_turns(farm):
    graph, lengths = nx.Graph(farm.links), []
    while nx.has_path(graph, farm.start, farm.end):
        route = nx.shortest_path(graph, farm.start, farm.end)
        lengths.append(len(route) - 1)
        graph.remove_edge(*route[:2])
        graph.remove_nodes_from(route[1:-1])
    return turns_over(lengths, farm.ants)


def fewest_turns(farm):
    """By networkx's cheapest flow of each size, through rooms split in two."""
    network = nx.DiGraph()
    network.add_edges_from((((room, 0), (room, 1)) for room in farm.rooms), capacity=1, weight=0)
    tunnels = [((a, 1), (b, 0)) for link in farm.links for a, b in (link, link[::-1])]
    network.add_edges_from(tunnels, capacity=1, weight=1)
    source, sink = (farm.start, 1), (farm.end, 0)
    turns = []
    for routes in range(1, nx.maximum_flow_value(network, source, sink) + 1):
        nx.set_node_attributes(network, {source: -routes, sink: routes}, "demand")
        turns.append(-(-(farm.ants + nx.min_cost_flow_cost(network)) // routes) - 1)
    return min(turns)


def generated(run, rooms, ants, kind, seed):
    _, out, _ = run("generate", "--rooms", rooms, "--ants", ants, "--kind", kind, "--seed", seed)
    farm = parse_farm(out, dialect="01-edu")
    assert farm == parse_farm(out, dialect="42")
    assert (len(farm.rooms), len(set(farm.rooms.values())), farm.ants) == (rooms, rooms, ants)
    return farm, int(out.split("# optimum: ")[1].split()[0])


@pytest.mark.parametrize("kind", ["plain", "superposition"])
def test_a_generated_farm_states_its_optimum(run, kind):
    sizes = [*range(2 if kind == "plain" else 8, 20), 40, 150]
    for seed, rooms in enumerate(sizes):
        farm, optimum = generated(run, rooms, 4 + seed, kind, seed)
        assert optimum == fewest_turns(farm)
        assert kind == "plain" or greedy_turns(farm) > optimum
    assert generated(run, 50, 9, kind, 1) == generated(run, 50, 9, kind, 1)
    assert generated(run, 50, 9, kind, 1) != generated(run, 50, 9, kind, 2)


@pytest.mark.parametrize("ants", [4, 9, 100, 5000])
def test_greedy_loses_on_superposition(run, ants):
    for seed in range(20):
        farm, optimum = generated(run, 1000, ants, "superposition", seed)
        assert greedy_turns(farm) > optimum


def test_on_windows_a_solver_runs_as_typed_and_ends_with_its_whole_tree(monkeypatch):
    programs, ran = [r"C:\work\lem-in.exe", r"C:\my work\lem-in.exe"], []
    monkeypatch.setattr(solver, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(solver.shutil, "which", programs.__contains__)
    assert solver.command_of(r"C:\work\lem-in.exe -m maps\a") == [programs[0], "-m", r"maps\a"]
    assert solver.command_of(f'"{programs[1]}" {{}}') == [programs[1], "{}"]
    assert solver.command_of(programs[1]) == [programs[1]]
    monkeypatch.setattr(solver.subprocess, "run", lambda command, **options: ran.append(command))
    run = solver.run_solver([sys.executable, "-c", "import time; time.sleep(9)"], os.devnull, 0.01)
    assert (run.stopped, [command[:4] for command in ran]) == (
        "timeout",
        [["taskkill", "/F", "/T", "/PID"]],
    )
