"""Each block of code says what it needs. A script that cannot be pasted gets no copy button."""

import codeop
import pathlib
import re

from docutils import nodes

NEEDS_A_CLONE = re.compile(r"examples/|__file__")


def can_be_pasted(text):
    """At the prompt, an empty line ends a statement, and only an empty line ends a block."""
    lines = []
    for line in [*text.splitlines(), ""]:
        lines.append(line)
        try:
            if codeop.compile_command("\n".join(lines)):
                lines = []
        except SyntaxError:
            return False
    return not lines


def add_captions(app, doctree):
    for block in list(doctree.findall(nodes.literal_block)):
        script, needs_a_clone = block.get("source", ""), NEEDS_A_CLONE.search(block.astext())
        words = ["in a clone of the repository"] if needs_a_clone else []
        if script.endswith(".py"):
            words.insert(0, f"examples/{pathlib.Path(script).name}")
            if needs_a_clone or not can_be_pasted(block.astext()):
                block["classes"].append("no-copy")
        if words:
            text = ", ".join(words)
            caption = nodes.paragraph(
                text=text if script else f"Run this {text}.", classes=["needs"]
            )
            block.parent.insert(block.parent.index(block), caption)


def setup(app):
    app.connect("doctree-read", add_captions)
    return {"parallel_read_safe": True}
