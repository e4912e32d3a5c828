"""A row of the architecture imports only from the rows above it, whatever the form of import."""

import ast
import pathlib
import re
from importlib.util import resolve_name

import pytest

import gridroute

ROOT = pathlib.Path(gridroute.__file__).parent
ROWS = [
    ["_errors"],
    ["_arguments", "_costs"],
    ["_world"],
    ["_rules"],
    ["_space"],
    ["_engine"],
    ["_index"],
    ["_queries"],
    ["_flow"],
    ["_lemin", "_evacuation"],
    ["_agents"],
    ["formats", "draw", "typing"],
    ["_cli", "__init__"],
    ["__main__"],
]
ROW_OF = {name: number for number, row in enumerate(ROWS) for name in row}
SOURCES = {
    file.relative_to(ROOT).with_suffix("").parts: file.read_text("utf-8")
    for file in ROOT.rglob("*.py")
}


def imported_names(parts, source):
    package = ".".join(["gridroute", *parts[:-1]])
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif getattr(node, "id", getattr(node, "attr", "")) in ("import_module", "__import__"):
            yield "gridroute"  # It could be anything, so it counts as the whole package.


def forbidden_imports(parts, source):
    for name in imported_names(parts, source):
        package, home, *_ = *name.split("."), "__init__"
        is_own = package != "gridroute" or home == parts[0]
        if not is_own and ROW_OF.get(home, ROW_OF["__init__"]) >= ROW_OF[parts[0]]:
            yield name


def test_imports_point_upwards():
    for parts, source in SOURCES.items():
        assert not list(forbidden_imports(parts, source)), parts


@pytest.mark.parametrize(
    "line",
    [
        "from ..draw import svg",
        "from .. import draw",
        "from .. import find_path",
        "from gridroute._space import Space",
        "from gridroute import Step",
        "import gridroute",
        "def late():\n    import gridroute.draw",
        "importlib.import_module('gridroute.draw')",
        "__import__('gridroute.draw')",
    ],
)
def test_every_form_of_import_is_seen(line):
    assert list(forbidden_imports(("_world", "grid"), line))


def test_no_search_names_a_rule_or_a_grid():
    names = {"Step", "Slide", "Hex", "Edge", "GridRule", "MoveRule", "Grid", "Graph"}
    for parts, source in SOURCES.items():
        if parts[0] in ("_engine", "_flow"):
            assert not names & {name.split(".")[-1] for name in imported_names(parts, source)}
            assert ".rule" not in source


def test_only_the_compiler_asks_what_type_a_space_is():
    for parts, source in SOURCES.items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in ("isinstance", "cast"):
                assert "Space" not in ast.unparse(node), parts


def private_names(source):
    """Those that a module uses on other objects than `self`, and those that it defines."""
    used, defined = set(), set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr):
            (defined if ast.unparse(node.value) == "self" else used).add(node.attr)
        defined.add(getattr(node, "name", None) or getattr(node, "id", None))
    return used - {"_replace", "_getframe"}, defined


def test_no_package_reads_the_private_names_of_another():
    names = {parts: private_names(source) for parts, source in SOURCES.items()}
    for parts, (used, _) in names.items():
        own = set().union(*(it[1] for other, it in names.items() if other[0] == parts[0]))
        assert used <= own, parts
