"""A row of the architecture imports only from the rows above it."""

import ast
import pathlib

import gridroute

ROWS = [
    ["_errors"],
    ["_text", "_board", "_display"],
    ["_cells", "_geometry", "_path"],
    ["_grid", "_graph"],
    ["_rules"],
    ["_engine"],
    ["_classic", "_ants", "_agents"],
    ["formats", "draw"],
    ["_cli", "__init__"],
    ["__main__"],
]
ROW_OF = {name: number for number, row in enumerate(ROWS) for name in row}


def test_imports_point_upwards():
    root = pathlib.Path(gridroute.__file__).parent
    for file in root.rglob("*.py"):
        parts = file.relative_to(root).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                for name in [node.module] if node.module else [it.name for it in node.names]:
                    assert ROW_OF[name.partition(".")[0]] < ROW_OF[parts[0]], (file, name)
