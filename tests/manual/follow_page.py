"""Run blocks of code in order, as a reader would: python follow_page.py < BLOCKS.json"""

import doctest
import json
import sys


def follow(blocks):
    names = {"__name__": "__main__"}
    for block in blocks:
        if "import pygame" in block:
            close_the_window()
        if not block.startswith(">>>"):
            exec(block, names)
            continue
        session = doctest.DocTestParser().get_doctest(block, names, "page", None, 0)
        session.globs = names
        if doctest.DocTestRunner().run(session, clear_globs=False).failed:
            sys.exit(1)


def close_the_window():
    import pygame

    pygame.display.init()
    pygame.event.post(pygame.event.Event(pygame.QUIT))


if __name__ == "__main__":
    follow(json.load(sys.stdin))
