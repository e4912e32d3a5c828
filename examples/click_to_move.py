"""A pygame window. Left-click to walk there; right-click to build or remove a wall."""

import pygame

from gridroute import Grid, Step, find_path

TILE = 40
LEVEL = [
    "............",
    "..####......",
    ".....#..###.",
    ".....#..#.#.",
    ".##.....###.",
    "............",
]


class Game:
    def __init__(self):
        self.grid = Grid.from_text(LEVEL)
        self.hero = self.target = (0, 0)
        self.screen = pygame.display.set_mode((self.grid.width * TILE, self.grid.height * TILE))

    def frame(self):
        """Handle the clicks, take one step and draw. Return False once the window is closed."""
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return False
            if event.type == pygame.MOUSEBUTTONDOWN and self.screen.get_rect().collidepoint(
                event.pos
            ):
                self.click((event.pos[1] // TILE, event.pos[0] // TILE), event.button)
        # With partial=True, a click on a wall or in a closed room walks as near as it can.
        rule = Step(self.grid, diagonals="both-open")
        path = find_path(rule, self.hero, self.target, partial=True)
        self.hero = path.states[min(1, path.moves)]
        self.draw(path.states[1:])
        return True

    def click(self, cell, button):
        if button == pygame.BUTTON_LEFT:
            self.target = cell
        elif button == pygame.BUTTON_RIGHT and cell != self.hero:
            self.grid = self.grid.with_cells({cell: None if self.grid.cost(cell) else 1})

    def draw(self, route):
        for row in range(self.grid.height):
            for column in range(self.grid.width):
                colour = "ivory" if self.grid.cost((row, column)) else "darkslategray"
                self.screen.fill(colour, (column * TILE, row * TILE, TILE, TILE))
        for cell in [*route, self.hero]:
            centre = (cell[1] + 0.5) * TILE, (cell[0] + 0.5) * TILE
            pygame.draw.circle(self.screen, "orangered", centre, 14 if cell == self.hero else 4)
        pygame.display.flip()


if __name__ == "__main__":
    pygame.display.init()
    game, clock = Game(), pygame.time.Clock()
    while game.frame():
        clock.tick(12)
