"""The built manual: its code runs as copied, and its search finds the algorithms."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from sites import ROOT, serving

PAGES = sorted(file.stem for file in (ROOT / "docs").glob("*.md"))
WITHOUT_PYTHON = {
    "architecture",
    "choosing",
    "cli",
    "limits",
    "measurements",
    "performance",
    "playground",
}


def python_blocks(manual, page):
    soup = BeautifulSoup((manual / f"{page}.html").read_text("utf-8"), "html.parser")
    found = soup.select(".highlight-python pre, .highlight-default pre, .highlight-pycon pre")
    return [block.get_text() for block in found]


@pytest.fixture
def follow(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def follow(blocks):
        result = subprocess.run(
            [sys.executable, ROOT / "tests/manual/follow_page.py"],
            input=json.dumps(blocks),
            cwd=tmp_path,
            env={**os.environ, "SDL_VIDEODRIVER": "dummy"},
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert result.returncode == 0, result.stdout + result.stderr

    return follow


@pytest.mark.parametrize("page", PAGES)
def test_a_page_runs_from_top_to_bottom(manual, follow, page):
    blocks = python_blocks(manual, page)
    assert bool(blocks) == (page not in WITHOUT_PYTHON)
    follow(blocks)


def test_each_example_of_the_api_runs_alone(manual, follow):
    blocks = python_blocks(manual, "api")
    assert len(blocks) > 40
    for block in blocks:
        follow([block])


@pytest.mark.parametrize("words", ["A*", "Dijkstra", "BFS"])
def test_the_search_leads_from_an_algorithm_to_its_call(manual, browser, words):
    with serving(manual) as address:
        page = browser.new_page()
        page.goto(f"{address}/index.html")
        page.get_by_placeholder("Search").fill(words)
        page.keyboard.press("Enter")
        page.locator("ul.search a").first.click()
        expect(page.locator("h1")).to_contain_text("what to call")
        expect(page.locator("article")).to_contain_text("find_path")
