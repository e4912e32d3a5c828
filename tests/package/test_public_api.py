"""The public API is frozen. `public_api.txt` may gain names and options, and lose none."""

import dataclasses
import inspect
import os
import re
import subprocess
import sys

from helpers import ROOT

import gridroute
from gridroute import draw, formats, typing

MODULES = gridroute, formats, draw, typing


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([it.replace(annotation=it.empty) for it in parameters]))


def describe(name, thing):
    if not inspect.isclass(thing):
        yield name + (signature(thing) if inspect.isfunction(thing) else "")
        return
    bases = [
        it.__name__
        for it in thing.__mro__[1:]
        if it.__name__ in [*gridroute.__all__, "ValueError", "Mapping", "tuple"]
    ]
    built = inspect.isfunction(thing.__init__) and "(self, _" not in signature(thing.__init__)
    built = built and " _" not in signature(thing.__init__).partition("*")[0]
    yield (
        name
        + (re.sub(r"self, |, \*, _.*(?=\))", "", signature(thing.__init__)) if built else "")
        + "".join(f" < {base}" for base in bases)
    )
    fields = (
        [it.name for it in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
    )
    for member in sorted({*fields, *vars(thing)}):
        if not member.startswith("_"):
            value = getattr(thing, member, None)
            is_method = inspect.isfunction(value) or inspect.ismethod(value)
            yield f"{name}.{member}{signature(value) if is_method else ''}"


def listing():
    names = [
        (f"{module.__name__}.{name}", getattr(module, name))
        for module in MODULES
        for name in module.__all__
    ]
    return [line for name, thing in names for line in describe(name, thing)]


def test_names_and_signatures():
    assert listing() == (ROOT / "tests/public_api.txt").read_text().splitlines()


def test_the_whole_api_is_in_the_one_table():
    rows = [
        line
        for line in (ROOT / "docs/api.md").read_text("utf-8").splitlines()
        if line.startswith("|")
    ]
    listed = set(re.findall(r"`~(gridroute[\w.]+)`", "".join(rows)))
    assert listed == {f"{module.__name__}.{name}" for module in MODULES for name in module.__all__}


def test_a_users_script_is_strictly_typed_and_runs(tmp_path):
    script = ROOT / "tests/typed_user.py"
    source = script.read_text()
    assert all(re.search(rf"\b{name}\b", source) for module in MODULES for name in module.__all__)
    mypy = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--disallow-any-expr",
        "--follow-imports=silent",
    ]
    options = {
        "cwd": tmp_path,
        "capture_output": True,
        "text": True,
        "env": {**os.environ, "MYPYPATH": str(ROOT)},
    }
    for command in mypy, [sys.executable]:
        result = subprocess.run([*command, script], check=False, **options)
        assert result.returncode == 0, result.stdout + result.stderr
