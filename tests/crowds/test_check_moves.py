import pytest

from gridroute import Farm, ParseError, draw, route_ants
from gridroute.formats import check_moves, parse_farm

FARM = "2\n##start\ns 0 0\na 1 0\nb 1 1\n##end\ne 2 0\ns-a\ns-b\na-b\na-e\n"


@pytest.mark.parametrize("echo", ["", FARM, FARM + "\n"])
@pytest.mark.parametrize(
    ("moves", "turn", "ant", "rule"),
    [
        ("L1-a/L1-e L2-a/L2-e", 3, None, None),
        ("L1-a/L2-a L1-e/L2-e", 3, None, None),
        ("L1-a/L1-s/L2-a/L2-e L1-a/L1-e", 5, None, None),
        ("L1-e", 1, 1, "no such tunnel"),
        ("L1-a/L1-nowhere", 2, 1, "no such tunnel"),
        ("L1-a/L2-a", 2, 2, "occupied room"),
        ("L1-b/L1-a L2-a", 2, 2, "occupied room"),
        ("L1-a L2-a", 1, 2, "tunnel used twice"),
        ("L1-a L2-b/L1-b L2-a", 2, 2, "tunnel used twice"),
        ("L1-a L1-e", 1, 1, "ant moved twice"),
        ("L3-a", 1, 3, "unknown ant"),
        ("L0-a", 1, 0, "unknown ant"),
        ("L1-a/L1-e/L1-a", 3, 1, "ant already arrived"),
        ("L1-a/L1-e", 2, 2, "ant left behind"),
        ("", 0, 1, "ant left behind"),
    ],
)
def test_verdicts(echo, moves, turn, ant, rule):
    verdict = check_moves(FARM, echo + moves.replace("/", "\n"))
    assert (verdict.turns, verdict.ant, verdict.rule, verdict.optimum) == (turn, ant, rule, 3)
    assert verdict.legal == (rule is None)
    assert (rule or ("2 above" if turn == 5 else "optimal")) in str(verdict)


def test_the_direct_tunnel():
    assert check_moves(FARM + "s-e", "L1-e L2-e").rule == "tunnel used twice"
    assert check_moves(FARM + "s-e", "L1-e L2-e", direct="all").legal


def test_rooms_and_links_that_look_like_moves():
    farm = "1\n##start\nL1 0 0\n\nL2-b 0 0\n##end\na 1 0\n\nL1-a\nL1-a\n"
    (line,) = route_ants(farm).lines()
    assert str(check_moves(farm, f"{farm}\n{line}")) == "legal: 1 turn, which is optimal"


def test_a_word_that_is_no_move():
    with pytest.raises(ParseError, match="line 2: 'L2' is not a move"):
        check_moves(FARM, "L1-a\nL1-e L2")


MOVES = "L1-a\nL1-e L2-a\nL2-e\n"
NO_ROUTE, BAD = FARM.replace("a-e\n", ""), FARM + "a-z\n"
SHUFFLED = "2\ne-a\n##end\ne 2 0\nb-a\nb 1 1\nb-s\n# why\n##start\ns 0 0\na 1 0\na-s\n"
EPITECH = "#number_of_ants\n" + FARM.replace("s-a", "#tunnels\ns-a") + "#moves\n"


@pytest.mark.parametrize(
    ("farm", "output", "status", "words"),
    [
        (BAD, "ERROR\n", 0, "ERROR is right"),
        (BAD, "2\n##start\nError: no such room\n", 0, "line 12"),
        (NO_ROUTE, "ERROR: invalid data format\n", 0, "no route"),
        (NO_ROUTE, NO_ROUTE + "\n\x1b[31mERROR\x1b[0m\n", 0, "no route"),
        (NO_ROUTE, "", 1, "left behind"),
        (NO_ROUTE, "ERROR\nL1-a", 1, "came with moves"),
        (BAD, "ERROR\nL1-a", 1, "came with moves"),
        (FARM, "ERROR", 1, "has a route"),
        (FARM, "ERROR\n" + MOVES, 1, "has a route"),
        (FARM, MOVES + "ERROR", 1, "has a route"),
        (BAD, MOVES, 2, "the map is bad: line 12"),
        (BAD, BAD + "\n" + MOVES, 2, "the map is bad"),
        (BAD, "", 2, "the map is bad"),
        (FARM, SHUFFLED + MOVES, 0, "optimal"),
        (FARM, EPITECH + MOVES.replace("L", "P"), 0, "optimal"),
        (FARM, MOVES.replace("L", "\x1b[1;32mL").replace("\n", "\x1b[m\n"), 0, "optimal"),
        (FARM, SHUFFLED.replace("2\n", "3\n", 1) + MOVES, 1, "3 ants"),
        (FARM, SHUFFLED[2:] + MOVES, 1, "no ants"),
        (FARM, SHUFFLED.replace("b-a\n", "") + MOVES, 1, "lacks the link 'a-b'"),
        (FARM, SHUFFLED + "s-e\n" + MOVES, 1, "adds the link 'e-s'"),
        (FARM, SHUFFLED + "z 5 5\nz-a\n" + MOVES, 1, "adds the room 'z'"),
        (FARM, SHUFFLED.replace("b 1 1", "b 1 2") + MOVES, 1, "moves the room 'b'"),
        (FARM, SHUFFLED.replace("##end\n", "") + MOVES, 1, "##end is not 'e'"),
        (FARM, FARM + "paths found: one\n" + MOVES, 2, "line 12: 'paths found"),
        (FARM, SHUFFLED.replace("# why", "debug") + MOVES, 2, "line 8: 'debug'"),
        (FARM, "Turn 1: L1-a\n", 2, "line 1: 'Turn 1: L1-a'"),
        (FARM, SHUFFLED + "\nTurn 1: L1-a\n", 2, "line 14: 'Turn 1: L1-a'"),
    ],
)
def test_whole_outputs(run, tmp_path, farm, output, status, words):
    (file := tmp_path / "farm").write_text(farm)
    result = run("check", file, stdin=output)
    assert result[0] == status
    assert words in result[1 + (status == 2)]
    if farm == BAD or status == 2:
        with pytest.raises(ParseError):
            check_moves(farm, output)
    else:
        verdict = check_moves(farm, output)
        assert (verdict.legal, f"{verdict}\n") == (status == 0, result[1])


@pytest.mark.parametrize(
    ("saved", "status"),
    [
        (FARM + "\n" + MOVES, 0),
        (EPITECH + MOVES.replace("L", "P"), 0),
        (NO_ROUTE + "ERROR", 0),
        (FARM + "L1-e", 1),
        (FARM + "ERROR", 1),
        (MOVES, 2),
        ("ERROR", 2),
    ],
)
def test_a_lone_file_with_an_answer_is_saved_output(run, tmp_path, saved, status):
    (file := tmp_path / "saved").write_text(saved)
    assert run("check", file, stdin="junk")[0] == run("check", stdin=saved)[0] == status


def test_a_map_that_looks_like_an_answer_is_still_a_map(run, tmp_path):
    farm = "1\n##start\nL1 0 0\nERROR 1 1\n##end\na 1 0\nERROR-a\nL1-a\n"
    (file := tmp_path / "farm").write_text(farm)
    assert run("check", file, stdin="L1-a")[0] == 0
    assert check_moves(farm, farm + "\nL1-a").legal


def test_the_42_dialect_may_echo_what_it_did_not_read(run, tmp_path):
    (file := tmp_path / "farm").write_text(BAD)
    for echo in FARM, BAD:
        assert run("check", file, "--dialect", "42", stdin=f"{echo}\n{MOVES}")[0] == 0


def test_control_characters_are_spelled_out_and_still_match(run, tmp_path):
    farm = FARM.replace("a", "\x1b[31m\x07a").replace("st\x1b[31m\x07art", "start") + "#\x9b2J\n"
    (file := tmp_path / "farm").write_text(farm, "utf-8")
    status, out, _ = run("lem-in", file)
    assert status == 0
    assert out.replace("\n", "").isprintable()
    assert run("check", file, stdin=out)[0] == run("check", stdin=out)[0] == 0
    assert run("check", file, stdin=farm + "\n".join(route_ants(farm).lines()))[0] == 0
    assert "\x1b" not in run("lem-in", "\x1b[2J")[2] + draw.text(
        parse_farm(farm), schedule=route_ants(farm)
    )


def test_a_line_of_very_many_spaces():
    """In quadratic time, this would take hours."""
    with pytest.raises(ParseError, match="neither a line of the map nor a turn"):
        check_moves(Farm(1, "a", "b", dict.fromkeys("ab", (0, 0)), []), "a" + " " * 2_000_000 + "b")
