import pickle
from math import comb, inf

import numpy as np
import pytest
from helpers import replay, sketch
from worlds import Own, distances, random_world

from gridroute import (
    Graph,
    Grid,
    Hex,
    InvalidInputError,
    MoveRule,
    Slide,
    distance_field,
    find_nearest,
)
from gridroute._space.board.slides import Slider


def test_fields_agree_with_networkx(rng):
    for _ in range(300):
        rule, graph, states = random_world(rng)
        sources = rng.choices(states, k=rng.choice([1, 3]))
        max_cost, reverse = rng.choice([None, None, 0, 3.01]), rng.random() < 0.5
        known = distances(graph.reverse() if reverse else graph, sources)
        known = {at: cost for at, cost in known.items() if max_cost is None or cost <= max_cost}
        field = distance_field(rule, sources, max_cost=max_cost, reverse=reverse)
        assert dict(field) == pytest.approx(known)
        assert len(field) == len(known)
        for state in rng.choices(states, k=4):
            path = field.path_from(state) if reverse else field.path_to(state)
            assert bool(path) == (state in known) == (state in field)
            if path:
                assert path.cost == pytest.approx(known[state])
                assert path.states[-1 if reverse else 0] in sources
                replay(rule, path, path.states[0], sources if reverse else [state])
            if reverse:
                assert field.next_step(state) == (path and path.states[min(1, path.moves)])


@pytest.mark.parametrize("options", [{}, {"max_cost": 9}, {"limit": 99}])
def test_every_kind_of_field_is_the_same_mapping(options):
    field = distance_field(Grid.from_text([".#", ".."]), (0, 0), **options)
    assert np.array(field.to_rows()).tolist() == [[0, inf], [1, 2]]
    assert field.to_rows(-1) == [[0, -1], [1, 2]]
    assert field[[1, 1]] == field[np.array([1, 1])] == field[np.int8(1), np.int8(1)] == 2
    assert field[1.0, 1.0] == 2
    assert (0.5, 0) not in field
    assert np.asarray(field).tolist() == [[0, inf], [1, 2]]
    assert np.asarray(field, np.float32).dtype == np.float32
    assert not any(key in field for key in [(0, 1), (-1, 0), (0, 3), (5, 5), "ab", None])
    assert pickle.loads(pickle.dumps(field)) == field == {(0, 0): 0, (1, 0): 1, (1, 1): 2}


def test_one_source_or_many():
    grid, graph = Grid.from_text("..."), Graph.from_edges([("ab", "a"), ("a", "b"), ("b", (1, 2))])
    assert distance_field(grid, [0, 2])[0, 0] == 2
    assert distance_field(grid, np.array([[0, 0], [0, 2]]))[0, 1] == 1
    assert distance_field(grid, ((0, 0), (0, 2)))[0, 2] == 0
    assert distance_field(graph, "ab")["b"] == 2
    assert distance_field(graph, (1, 2))["a"] == 2
    assert distance_field(graph, ("a", "b"))["b"] == 0
    assert not distance_field(grid, [])
    with pytest.raises(InvalidInputError, match="one state or several"):
        distance_field(Own(None), (1, 2))


def test_a_users_rule_is_reversed_by_its_own_method():
    class Halving(MoveRule):
        def moves(self, state):
            return [(state // 2, 1)]

    class Reversible(Halving):
        def moves_into(self, state):
            return [(state * 2, 1), (state * 2 + 1, 1)]

    with pytest.raises(InvalidInputError, match=r"Halving\.moves_into"):
        distance_field(Halving(), [1], reverse=True)
    assert distance_field(Reversible(), [1], reverse=True, max_cost=2).next_step(7) == 3


def test_questions_in_the_wrong_direction_are_refused():
    graph = Graph.from_edges([(1, 2)], directed=True)
    with pytest.raises(InvalidInputError, match="reverse=True"):
        distance_field(graph, [1]).next_step(2)
    with pytest.raises(InvalidInputError, match="path_from"):
        distance_field(graph, [2], reverse=True).path_to(1)
    with pytest.raises(InvalidInputError, match="over a grid"):
        distance_field(graph, [1]).to_rows()


def test_max_cost_bounds_a_range():
    assert len(distance_field(sketch("....."), [(0, 0)], max_cost=2)) == 3


def test_a_field_of_another_world_is_no_array():
    with pytest.raises(InvalidInputError, match=r"values\(\)"):
        np.asarray(distance_field(Graph.from_edges([(4, 7)]), [4]))


@pytest.mark.parametrize("ask", [distance_field, lambda grid, at: find_nearest(grid, (0, 3), at)])
def test_the_unused_numbers_of_a_mapping_of_states_are_refused(ask):
    grid, ends = sketch("....."), [(0, 0), (0, 4)]
    for value in -4, 2.5, False:
        with pytest.raises(InvalidInputError, match="values would be unused"):
            ask(grid, {(0, 0): 0, (0, 4): value})
    for value in 0, "exit", None:
        assert ask(grid, dict.fromkeys(ends, value)) == ask(grid, ends)
    assert ask(grid, distance_field(grid, ends, max_cost=1))


@pytest.mark.parametrize("options", [{}, {"reverse": True}])
def test_a_fenced_rook_looks_at_each_cell_a_few_times(monkeypatch, options):
    looks, ray = [], Slider.ray
    monkeypatch.setattr(Slider, "ray", lambda *it: (looks.append(1) or at for at in ray(*it)))
    rule = Slide(Grid.from_text(["." * 60] * 60).with_fences([((0, 0), (0, 1))]))
    assert max(distance_field(rule, [(0, 0)], **options).values()) == 3
    assert find_nearest(rule, (0, 0), lambda cell: False) is None
    assert len(looks) < 2 * 8 * 3600


def test_a_reverse_range_of_a_subclass_with_moves_into_sees_only_the_range():
    seen = []

    class Watched(Hex):
        def moves(self, state):
            seen.append(state)
            return super().moves(state)

        def moves_into(self, state):
            seen.append(state)
            return super().moves_into(state)

    rule = Watched(Grid.from_text(["." * 99] * 99))
    assert len(distance_field(rule, [(50, 50)], max_cost=3, reverse=True)) == len(seen) == 37


def test_counting_paths_asks_the_rule_for_no_moves(monkeypatch):
    field = distance_field(Grid.from_text(["." * 60] * 60), (0, 0))
    monkeypatch.setattr("gridroute._space.board.stepper.Stepper._moves_at", None)
    assert field.count_paths((59, 59)) == comb(118, 59)
