"""Breadth-first search over a flat array, for 4-way steps that all cost 1."""

from collections.abc import Sequence
from math import inf

from ..._board import Board, Cell
from ..._rules import Step
from .flat import DECLINED, Field, FlatCosts, Found, path_along


def field(rule: Step, sources: Sequence[Cell], max_cost: float, reverse: bool) -> Field:
    """The field of a grid of unit costs, which is the same in both directions."""
    board = rule.grid._board
    if rule.diagonals != "never" or not board.cheapest == board.dearest == 1:
        return DECLINED
    return FlatCosts(board, _flood(board, list(map(board.index, sources)), max_cost, 0)), None


def first_route(rule: Step, start: Cell, goal: Cell) -> Found:
    """Flood from the goal, then walk forward, always by the first step that gets closer."""
    board = rule.grid._board
    first, last = board.index(start), board.index(goal)
    steps = _flood(board, [last], inf, first)
    if steps[first] == inf:
        return None
    route = _descend(steps, board.stride, first)
    del steps
    return path_along(rule.grid, route, len(route) - 1)


def _flood(board: Board, frontier: list[int], max_cost: float, stop: int) -> list[float]:
    """The steps to each index, as far as ``max_cost`` or the level of the index ``stop``."""
    stride, unseen = board.stride, bytearray(board.open)
    steps = [inf] * len(unseen)
    for index in frontier:
        unseen[index] = 0
    level = 0
    while frontier and level <= max_cost and steps[stop] is inf:
        following = []
        for index in frontier:
            steps[index] = level
            if unseen[neighbour := index + 1]:
                unseen[neighbour] = 0
                following.append(neighbour)
            if unseen[neighbour := index - 1]:
                unseen[neighbour] = 0
                following.append(neighbour)
            if unseen[neighbour := index - stride]:
                unseen[neighbour] = 0
                following.append(neighbour)
            if unseen[neighbour := index + stride]:
                unseen[neighbour] = 0
                following.append(neighbour)
        frontier = following
        level += 1
    return steps


def _descend(steps: list[float], stride: int, index: int) -> list[int]:
    """Walk down to level 0, trying right, left, up and down in turn."""
    route = [index]
    for level in reversed(range(int(steps[index]))):
        if steps[index + 1] == level:
            index += 1
        elif steps[index - 1] == level:
            index -= 1
        elif steps[index - stride] == level:
            index -= stride
        else:
            index += stride
        route.append(index)
    return route
