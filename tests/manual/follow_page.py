"""Paste blocks of code at the prompt, as a reader would: python follow_page.py < BLOCKS.json"""

import code
import doctest
import json
import sys


class Prompt(code.InteractiveConsole):
    def showsyntaxerror(self, *arguments, **options):
        raise

    def showtraceback(self):
        raise


def follow(blocks):
    names = {"__name__": "__main__"}
    for block in blocks:
        lines, prompt = block.splitlines(), Prompt(names)
        if block.startswith(">>>"):
            session = doctest.DocTestParser().get_doctest(block, names, "page", None, 0)
            if doctest.DocTestRunner().run(session).failed:
                sys.exit(1)
            lines = [line[4:] for line in lines if line.startswith((">>>", "..."))]
        for line in *lines, "":
            prompt.push(line)


if __name__ == "__main__":
    follow(json.load(sys.stdin))
