"""The examples that need a library. The manual runs the others, and checks what they print."""

import pathlib
import runpy
from math import inf

import numpy as np
import pygame
import pytest
from PIL import Image

from gridroute import Step, find_path

EXAMPLES = pathlib.Path(__file__).parent.parent / "examples"


def example(name):
    return runpy.run_path(EXAMPLES / f"{name}.py")


def test_a_public_tiled_map(data):
    bricks = {1, 2, 3, 9, 10, 11, 17, 18, 19, 20, 21, 28, 29}
    load = example("tiled_map")["load"]
    grid = load(data / "tiled/desert.tmx", bricks)
    assert (grid.height, grid.width) == (40, 40)
    assert 0 < np.isinf(grid.to_rows()).mean() < 0.5
    assert not np.isinf(load(data / "tiled/desert.tmx").to_rows()).any()
    assert find_path(grid, (0, 0), (39, 39)).cost >= 78


@pytest.mark.parametrize(
    ("name", "darkest_free", "start", "goal"),
    [("tb3_sandbox", 206, (-2, -0.5), (2, 0.5)), ("depot", 192, (2, 2), (28, 13))],
)
def test_public_ros_maps(data, name, darkest_free, start, goal):
    ros = example("ros_map")["RosMap"](data / f"ros/{name}.yaml")
    with Image.open(data / f"ros/{name}.pgm") as image:
        assert np.array_equal(np.array(ros.grid.to_rows()) < inf, np.asarray(image) >= darkest_free)
    path = find_path(Step(ros.grid, diagonals="both-open"), ros.cell(*start), ros.cell(*goal))
    assert 0.98 < path.cost * 0.05 / np.hypot(*np.subtract(start, goal)) < 1.3


def test_click_to_move(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    game = example("click_to_move")["Game"]()

    def click(row, column, button):
        position = column * 40 + 5, row * 40 + 5
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=position, button=button))
        assert all(game.frame() for _ in range(20))
        return game.hero

    assert click(5, 7, pygame.BUTTON_LEFT) == (5, 7)
    assert click(3, 9, pygame.BUTTON_LEFT) in [(5, 9), (3, 7)]
    assert click(4, 9, pygame.BUTTON_RIGHT) == (3, 9)
    assert game.screen.get_at((9 * 40 + 20, 3 * 40 + 20)) == pygame.Color("orangered")
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    assert not game.frame()
    pygame.display.quit()
