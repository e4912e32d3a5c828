"""A row of the architecture imports only from the rows above it, whatever the form of import."""

import ast
import pathlib
import re
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

import gridroute

ROOT = pathlib.Path(gridroute.__file__).parent
ROWS = [
    ["_errors"],
    ["_arguments", "_costs"],
    ["_world"],
    ["_moves"],
    ["_space"],
    ["_rules"],
    ["_kernels"],
    ["_engine"],
    ["_index"],
    ["_questions"],
    ["_crowds"],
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


def module_of(parts):
    return ".".join(["gridroute", *parts]).removesuffix(".__init__")


def circle_in(sources):
    """Some modules that import each other, also within a function or under `TYPE_CHECKING`."""
    modules, imports = set(map(module_of, sources)), {}
    for parts, source in sources.items():
        names = (
            it if it in modules else it.rpartition(".")[0] for it in imported_names(parts, source)
        )
        imports[module_of(parts)] = modules.intersection(names)
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[1]


def test_no_imports_form_a_circle():
    assert circle_in(SOURCES) is None


@pytest.mark.parametrize(
    "line",
    [
        "from .board.steps import StepSpace",
        "if TYPE_CHECKING:\n    from .graph import GraphSpace",
        "def late():\n    from . import own_rule",
    ],
)
def test_a_circle_is_seen(line):
    parts = "_space", "space"
    assert "gridroute._space.space" in circle_in(SOURCES | {parts: f"{SOURCES[parts]}\n{line}"})


RULES = r"_rules\b|_world\.(grid\.|graph\.|volume\.)?(Grid|Graph|Volume)$"
PARTICULAR_RULES = r"_rules\.(?!base|GridRule|World|(plain_)?space_of)"
PARTICULAR_SPACES = r"_space\.(board|vehicle|graph)\b"
SINGLE_KERNELS = r"_kernels\.(steps|vehicle|rook|graph|puzzle|lookup)\b"
# What each package may not import, since it would go round the seam.
BEYOND_THE_SEAM = {
    "_kernels": RULES,
    "_engine": f"{RULES}|{PARTICULAR_SPACES}|{SINGLE_KERNELS}|_moves\\.(move_sets|factor_table)",
    "_index": f"{RULES}|{PARTICULAR_SPACES}|_kernels",
    "_questions": r"_space\.vehicle|_kernels\.vehicle|_rules\.turning",
    "_crowds": rf"{PARTICULAR_SPACES}|_kernels\.(?!ancestry)|{PARTICULAR_RULES}",
}


def imports_round_the_seam(parts, source):
    pattern = rf"gridroute\.({BEYOND_THE_SEAM.get(parts[0], '$')})"
    return [name for name in imported_names(parts, source) if re.match(pattern, name)]


def test_no_import_goes_round_the_seam():
    for parts, source in SOURCES.items():
        assert not imports_round_the_seam(parts, source), parts


@pytest.mark.parametrize(
    ("package", "line"),
    [
        ("_kernels", "from .._rules import Step"),
        ("_kernels", "from .._world import Grid"),
        ("_engine", "from .._space.board.steps import StepSpace"),
        ("_engine", "from .._kernels.steps import jump"),
        ("_index", "from .._rules.turning import Turning"),
        ("_questions", "from .._space.vehicle.steering import Facing"),
        ("_crowds", "from .._rules import Hex"),
    ],
)
def test_an_import_round_the_seam_is_seen(package, line):
    assert imports_round_the_seam((package, "new"), line)


def test_nothing_tests_the_type_of_a_space():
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
        if isinstance(node, ast.keyword) and re.match("_[a-z]", node.arg or ""):
            used.add(node.arg)
        if isinstance(node, ast.Constant):
            defined.add(node.value)
        defined.add(getattr(node, "name", None) or getattr(node, "id", None))
    return used - {"_replace", "_getframe"}, defined


def test_no_package_reads_or_sets_the_private_names_of_another():
    names = {parts: private_names(source) for parts, source in SOURCES.items()}
    for parts, (used, _) in names.items():
        own = set().union(*(it[1] for other, it in names.items() if other[0] == parts[0]))
        assert used <= own, parts
