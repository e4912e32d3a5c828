import json
import os
import signal
import subprocess
import sys

import pytest
from helpers import ROOT, table

MAPS = ROOT / "examples/maps"
PROGRAM = [sys.executable, "-m", "gridroute"]
BUFFERED = {**os.environ, "PYTHONUNBUFFERED": ""}
TWO_ROOMS = "{}\n##start\na 0 0\n##end\nb 1 0\na-b\n"


def test_public_castles(run, data):
    for file in (data / "castle").glob("*.in"):
        assert run("castle", file) == (0, file.with_suffix(".out").read_text().strip() + "\n", "")


def test_public_ice_puzzles(run, data):
    for row in table(data / "ice/expected.tsv"):
        options = ["--rule", "ice", "--legend", "0=wall", "--brake", "F", "--json"]
        _, out, _ = run("path", data / "ice" / row["file"], *options)
        assert json.loads(out)["moves"] == int(row["moves_if_F_brakes"])


def test_public_farms_are_solved_and_checked(run, data):
    for row in table(data / "lemin/expected.tsv"):
        file = data / "lemin" / row["file"]
        status, out, err = run("lem-in", file)
        if row["turns"] in ("error", "none"):
            assert (status, out) == (2 if row["turns"] == "error" else 1, "ERROR\n"), row
            assert ("line " if status == 2 else "no route") in err
            continue
        assert status == 0
        assert len(out.rpartition("\n\n")[2].splitlines()) == int(row["turns"]), row
        for arguments in [[file], []] if "large" not in row["file"] else [[file]]:
            status, verdict, _ = run("check", *arguments, stdin=out)
            assert (status, verdict.split()[1], verdict.split()[-1]) == (0, row["turns"], "optimal")


def test_castle_with_no_route(run):
    assert run("castle", stdin="2\n.X\nX.\n0 0 1 1") == (1, "-1\n", "")


@pytest.mark.parametrize(
    ("text", "options", "cost", "labels"),
    [
        ("S.\n#E", "", 2, "R D"),
        ("s.\n#f", "", 2, "R D"),
        ("S.\n#G", "--from 1,1 --to S", 2, "U L"),
        ("S.\n.G", "--diagonals always --diagonal-cost 1.5", 1.5, "DR"),
        ("S#G", "--wrap", 1, "L"),
        ("S..\n..G", "--turn-cost 5 --facing d", 8, "D R R"),
        ("S.G", "--turn-cost 2 --facing L --via 0,1", 6, "R R"),
        ("S.G", "--rule hex --turn-cost 3 --facing UR", 4, "R R"),
        ("kSG.", "--via 0,3 --via k", 7, "R R L L L R R"),
        ("kSGk", "--via k --reorder", 5, "L R R R L"),
        ("S..G", "--rule rook", 1, "R"),
        ("S.\nG.", "--rule hex --layout even-r", 1, "DL"),
        ("S~G", "--legend ~=2.5", 3.5, "R R"),
    ],
)
def test_path_options(run, text, options, cost, labels):
    status, out, _ = run("path", "--json", *options.split(), stdin=text)
    assert (status, json.loads(out)["cost"], json.loads(out)["labels"]) == (0, cost, labels.split())


def test_a_line_at_any_angle(run):
    status, out, _ = run("path", "--any-angle", stdin="S#G\n...")
    assert (status, out) == (0, "cost: 2.414213562\ncorners: 0,0 0.5,0.5 0.5,1.5 0,2\nS#G\n.*.\n")


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "cause"),
    [
        ("", "", 2, "COMMAND"),
        ("castle missing.txt", "", 2, "missing.txt: No such file"),
        ("castle .", "", 2, ".: "),
        ("path", "S#G", 1, "no route"),
        ("path --to 0,1", "S#G", 1, "(0, 1) is a wall"),
        ("path", "S..", 2, "--to"),
        ("path --via k", "kSGk", 2, "--reorder, or --via"),
        ("path --any-angle --diagonals always", "SG", 2, "--diagonals has no meaning with --any"),
        ("path --any-angle --legend ~=2", "S~G", 2, "several costs"),
        ("path --any-angle", "S#\n#G", 1, "no route"),
        ("path --facing R", "SG", 2, "give --turn-cost"),
        ("path --facing N --turn-cost 1", "SG", 2, "one of R, L, U, D"),
        ("path --rule ice --turn-cost 1", "SG", 2, "--turn-cost has no meaning"),
        ("path --reorder", "SG", 2, "--via"),
        ("path --via 0,2", "SG#", 1, "(0, 2) is a wall"),
        ("path", "SGE", 2, "both (0, 1) and (0, 2)"),
        ("path --to 5,5", "S.G", 2, "off the board"),
        ("path --to 5;5", "S.G", 2, "row,column"),
        ("path --rule rook --wrap", "S.G", 2, "--wrap has no meaning"),
        ("path --legend 5", "S.G", 2, "CHAR=COST"),
        ("path --svg missing/a.svg", "S.G", 2, "missing/a.svg"),
        ("check", TWO_ROOMS.format(2) + "\nL1-b", 1, ""),
        ("check", TWO_ROOMS.format(2) + "\nL1-b\noops", 2, "in the moves, line 9"),
    ],
)
def test_mistakes(run, arguments, stdin, status, cause):
    result = run(*arguments.split(), stdin=stdin)
    assert result[0] == status
    assert cause in result[2]


def test_lem_in_options(run, tmp_path):
    farm = TWO_ROOMS.format(2)
    assert run("lem-in", stdin=farm) == (0, farm + "\nL1-b\nL2-b\n", "")
    assert run("lem-in", "--direct", "all", stdin=farm)[1] == farm + "\nL1-b L2-b\n"
    assert run("lem-in", "--dialect", "01-edu", stdin=farm + "b-a")[:2] == (
        2,
        "ERROR: invalid data format\n",
    )
    status, out, err = run("lem-in", "--dialect", "42", stdin=farm + "oops")
    assert (status, out) == (0, farm + "\nL1-b\nL2-b\n")
    assert "warning: reading stopped at line 7" in err
    svg, html = tmp_path / "a.svg", tmp_path / "a.html"
    assert run("lem-in", "--turns", "--svg", svg, "--html", html, stdin=farm) == (0, "2\n", "")
    assert svg.read_text() in html.read_text()


def test_agents(run, tmp_path):
    files = MAPS / "lane.map", MAPS / "lane.scen"
    status, out, _ = run("agents", *files, "-n", 2, "--optimal", "--json", "--html", tmp_path / "a")
    assert (status, json.loads(out)["sum_of_costs"]) == (0, 11)
    assert "<svg" in (tmp_path / "a").read_text()
    assert run("agents", *files, "-n", 3)[0] == run("agents", *files, "-n", 0)[0] == 2
    assert "the map has 1 and 2" in run("agents", "-", files[1], stdin="..")[2]
    assert run("agents", "-", files[1], stdin=".....\n#####\n#####")[::2] == (
        1,
        "gridroute: no plan exists\n",
    )
    assert "raise --time-limit" in run("agents", *files, "--time-limit", 0)[2]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("direct", ["single", "all"])
@pytest.mark.parametrize("status", [130, 141])
def test_endless_output_is_streamed_and_ends_quietly(tmp_path, direct, status):
    (file := tmp_path / "farm").write_text(TWO_ROOMS.format(2**31 - 1))
    with subprocess.Popen(
        [*PROGRAM, "lem-in", file, "--direct", direct],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert b"L9-b" in process.stdout.read(200)
        if status == 130:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(20)) == (b"", status)


@pytest.mark.parametrize("arguments", ["path --t 0,1", "path --r rook", "agents - - --i 1"])
def test_an_ambiguous_abbreviation_is_refused(run, arguments):
    status, _, err = run(*arguments.split(), stdin="S.G")
    assert (status, "ambiguous" in err) == (2, True)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("farm.txt", "check --html {} -"),
        ("farm.txt", "lem-in {} --svg {}"),
        ("farm.txt", "lem-in {} --html {}"),
        ("garden.png", "path {} --svg {}"),
        ("garden.tmx", "path --svg {}"),
        ("lane.map", "agents {} - --html {}"),
    ],
)
def test_an_output_never_replaces_what_is_no_drawing(run, tmp_path, name, arguments):
    (file := tmp_path / name).write_bytes(content := (MAPS / name).read_bytes())
    status, _, err = run(*[file if it == "{}" else it for it in arguments.split()], stdin="S.G")
    assert (status, "left alone" in err, file.read_bytes()) == (2, True, content)


def test_an_output_replaces_an_earlier_drawing(run, tmp_path):
    (file := tmp_path / "out").touch()
    for flag in "--svg", "--html", "--html", "--svg":
        assert run("lem-in", MAPS / "farm.txt", flag, file)[0] == 0
        assert file.read_text().startswith("<svg") == (flag == "--svg")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a POSIX shell and /dev/full")
@pytest.mark.parametrize("arguments", [["lem-in", MAPS / "farm.txt"], ["generate"], ["--help"]])
@pytest.mark.parametrize(("redirect", "status"), [(">&-", 0), (">&- 2>&-", 0), (">/dev/full", 2)])
def test_output_that_leads_nowhere_gives_no_traceback(arguments, redirect, status):
    command = ["sh", "-c", f'"$@" {redirect}', "sh", *PROGRAM, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, env=BUFFERED)
    assert result.returncode == status
    assert result.stderr.count("\n") == bool(status)


def test_routes_that_differ(run):
    ring = "S...\n.##.\n..G.\n"
    status, output, _ = run("path", "-", "--routes", 3, stdin=ring)
    ways = [line for line in output.splitlines() if line.startswith("directions")]
    assert (status, ways) == (0, ["directions: DDRR", "directions: RRRDDL"])
    routes = json.loads(run("path", "-", "--routes", 1, "--json", stdin=ring)[1])
    assert [route["cost"] for route in routes] == [4]
    assert run("path", "-", "--routes", 2, "--json", stdin="S#G")[:2] == (1, "[]\n")
    assert "1 or more" in run("path", "-", "--routes", 0, stdin=ring)[2]
    assert "--via has no meaning" in run("path", "-", "--routes", 2, "--via", "0,3", stdin=ring)[2]
