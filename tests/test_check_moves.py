import pytest

from gridroute import ParseError, route_ants
from gridroute.formats import check_moves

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
