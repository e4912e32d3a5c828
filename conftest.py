"""Runs the examples in the docstrings, the manual and the README as tests."""

import compileall
import gc
import os
import pathlib
import re
import shutil
import subprocess
import sys

import pytest
from sybil import Sybil
from sybil.parsers.markdown import CodeBlockParser, PythonCodeBlockParser


def pytest_sessionstart():
    """Many tests start Python anew, which is slow where it may not save bytecode itself."""
    compileall.compile_dir(pathlib.Path(__file__).parent / "gridroute", quiet=1)


def pytest_collection_finish():
    """The garbage collector need not go through all the imported packages, again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="module")
def _scratch_folder(tmp_path_factory):
    """Each page runs in a folder of its own, with a copy of the examples."""
    folder = tmp_path_factory.mktemp("page")
    shutil.copytree(pathlib.Path(__file__).parent / "examples", folder / "examples")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
        patch.setenv("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        yield


def run_console(example):
    """Run each `$ command` of a console block, and compare what it prints."""
    for block in re.split(r"^\$ ", example.parsed, flags=re.MULTILINE)[1:]:
        command, _, expected = block.partition("\n")
        result = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8")
        assert (result.stdout + result.stderr).strip() == expected.strip(), command


pytest_collect_file = Sybil(
    parsers=[PythonCodeBlockParser(), CodeBlockParser("console", run_console)],
    patterns=["*.md"],
    fixtures=["_scratch_folder"],
).pytest()
