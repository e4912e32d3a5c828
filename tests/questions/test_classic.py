import json

import pytest
from helpers import ROOT, replay, table

from gridroute import Grid, InvalidInputError, Slide, find_path, minimum_moves, solve_puzzle
from gridroute.formats import read_castle, read_map


def cases(name):
    lines = (ROOT / "tests/cases" / name).read_text().splitlines()
    assert len(lines) == 300
    return map(json.loads, lines)


def test_castle_cases():
    for case in cases("castle.jsonl"):
        assert minimum_moves(case["grid"], case["start"], case["goal"]) == case["moves"], case
        assert minimum_moves(case["grid"], *case["start"], *case["goal"]) == case["moves"], case


def test_puzzle_cases():
    for case in cases("puzzle.jsonl"):
        grid = Grid.from_text(case["board"])
        # A fence beside a wall changes nothing, except that the generic loop has to answer.
        padded = Grid.from_text([row + "##" for row in case["board"]])
        padded = padded.with_fences([((0, grid.width), (0, grid.width + 1))])
        for board in case["board"], padded:
            solution = solve_puzzle(board, case["source"], case["destination"])
            assert (solution and solution.directions) == case["directions"], case
            if solution:
                assert solution.path[0] == tuple(case["source"])
                assert solution.path[-1] == tuple(case["destination"])
                assert len(solution.path) == len(solution.directions) + 1


def test_published_castles(data):
    files = sorted((data / "castle").glob("*.in"))
    assert files
    for file in files:
        assert minimum_moves(*read_castle(file)) == int(file.with_suffix(".out").read_text())


def test_ice_puzzles(data):
    for row in table(data / "ice/expected.tsv"):
        grid = read_map(data / "ice" / row["file"], legend={"0": None})
        start, finish = grid.find("S"), grid.find("F")
        rule = Slide(grid, stop="wall", brakes=[finish])
        path = find_path(rule, start, finish)
        assert path.moves == int(row["moves_if_F_brakes"])
        replay(rule, path, start, [finish])
        moves = minimum_moves(grid, start, finish, stop="wall")
        assert str(moves).lower() == row["moves_if_F_is_ice"]


def test_a_long_corridor_has_more_levels_than_the_bit_kernels_take():
    gaps = ["." + "#" * 400, "#" * 400 + "."]
    rows = [gaps[row // 2 % 2 - 1] if row % 2 else "." * 401 for row in range(401)]
    assert minimum_moves(rows, (0, 0), (400, 400)) == 401
    assert solve_puzzle(rows, (0, 0), (400, 400)).directions == "DD".join(
        "RL"[lane % 2] * 400 for lane in range(201)
    )


def test_a_wall_that_was_left_still_stops_a_slide_on_ice():
    assert minimum_moves([".X.."], (0, 1), (0, 2), stop="wall") == 2
    assert minimum_moves(["...", ".X.", "..."], (0, 0), (1, 2), stop="wall") is None


def test_forms_of_the_call():
    assert minimum_moves("..\n..", start=(0, 0), goal=(1, 1)) == 2
    assert minimum_moves(grid="..\n..", start_x=0, start_y=0, goal_x=1, goal_y=0) == 1
    assert solve_puzzle([["-"]], [0, 0], [0, 0]) == ([(0, 0)], "")
    for ends in [(0, 0), (0, 0, 1), ((0, 0),), (0, 0, 0, -1)]:
        with pytest.raises(InvalidInputError):
            minimum_moves("..", *ends)


def test_a_rook_passes_visited_cells():
    assert minimum_moves(["...", "...", "..X"], (0, 2), (2, 0)) == 2
