import io
import os
import pathlib
import random
import shutil
import sys
from functools import partial

import pytest
from sites import build_manual

from gridroute import Search, accelerate, find_path
from gridroute._cli import main
from gridroute._index import dissection

IS_ACCELERATED = bool(os.environ.get("GRIDROUTE_ACCELERATE"))


@pytest.fixture(autouse=True)
def mode():
    """Each test begins in the mode that GRIDROUTE_ACCELERATE asks for."""
    accelerate(IS_ACCELERATED)
    yield
    accelerate(IS_ACCELERATED)


@pytest.fixture
def unaccelerated():
    """For a test of how the standard kernels work, and not of their answers."""
    accelerate(False)


@pytest.fixture(scope="session")
def data():
    """The folder of public test data."""
    if not os.environ.get("GRIDROUTE_DATA"):
        pytest.skip("set GRIDROUTE_DATA to the folder of public test data")
    return pathlib.Path(os.environ["GRIDROUTE_DATA"])


@pytest.fixture(params=range(int(os.environ.get("GRIDROUTE_SEEDS", 4))))
def seed(request):
    """Raise GRIDROUTE_SEEDS for a longer hunt."""
    return request.param


@pytest.fixture
def rng(seed):
    return random.Random(seed)


@pytest.fixture
def tiny_blocks(monkeypatch, rng):
    """Also, no pair counts as near, and the waste of repairs is no reason to build anew."""
    monkeypatch.setattr(dissection, "BLOCK_SIZE", rng.choice([1, 2, 4, 9]))
    monkeypatch.setattr("gridroute._index.repair._FREE_GROWTH", float("inf"))
    monkeypatch.setattr("gridroute._kernels.select.INDEX_NEAR", -1)
    monkeypatch.setattr("gridroute._kernels.select.COMPILED_SMALL_GRAPH", 0)
    monkeypatch.setattr("gridroute._index.index.Index.are_close", lambda *query: False)
    monkeypatch.setattr("gridroute._index.index.Index.effort", lambda *query: 0)


def _searched(*arguments, **options):
    search = Search(*arguments, **options)
    while not search.advance(1000):
        pass
    return search.path


@pytest.fixture(params=["kernels", "counted", "generic"])
def find(request):
    """Each way in which one path is found: by the fastest kernel, under a limit, by the loop."""
    if request.param == "counted":
        return partial(find_path, limit=199)
    return find_path if request.param == "kernels" else _searched


@pytest.fixture
def run(capsys, monkeypatch):
    """Run the command line, and return its exit status, output and errors."""

    def run(*arguments, stdin=""):
        content = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as end:
            status = end.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def manual(tmp_path_factory):
    """The folder of the built manual."""
    return build_manual(tmp_path_factory.mktemp("manual"))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright  # Some tests run where it is not installed.

    if not (program := shutil.which("chromium")):
        pytest.skip("install chromium to test in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
