"""The built manual: its code runs as copied, and its search finds the algorithms."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from sites import PHONE, ROOT, serving

PAGES = sorted(file.stem for file in (ROOT / "docs").glob("*.md"))
WITHOUT_PYTHON = {
    "architecture",
    "choosing",
    "cli",
    "index-format",
    "limits",
    "measurements",
    "performance",
    "playground",
}


def article(manual, page):
    return BeautifulSoup((manual / f"{page}.html").read_text("utf-8"), "html.parser").article


def python_blocks(manual, page, section=""):
    whole = article(manual, page)
    found = (whole.find(id=section) if section else whole).select(
        ".highlight-python pre, .highlight-default pre, .highlight-pycon pre"
    )
    return [block.get_text() for block in found]


@pytest.fixture
def follow(tmp_path):
    """Run blocks in a fresh interpreter, in an empty folder."""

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
def test_a_page_runs_from_top_to_bottom(manual, follow, page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    blocks = python_blocks(manual, page)
    assert bool(blocks) == (page not in WITHOUT_PYTHON)
    follow(blocks)


def test_each_example_of_the_api_runs_alone(manual, follow):
    blocks = python_blocks(manual, "api")
    assert len(blocks) > 40
    for block in blocks:
        follow([block])


def test_each_section_that_choosing_links_to_runs_alone(manual, follow):
    links = {it["href"] for it in article(manual, "choosing").select("a.internal")}
    places = sorted(link.replace(".html", "").partition("#")[::2] for link in links)
    sections = [
        python_blocks(manual, *it) for it in places if it[0] not in ("", "api", *WITHOUT_PYTHON)
    ]
    assert len(sections) > 20
    for blocks in sections:
        assert blocks
        follow(blocks)


def test_no_page_installs_from_pypi(manual):
    for page in PAGES:
        assert not re.search(r"pip install \W*gridroute", article(manual, page).get_text())


def test_the_home_page_on_a_phone(manual, browser):
    with (
        serving(manual) as address,
        browser.new_page(viewport=PHONE, has_touch=True, is_mobile=True) as page,
    ):
        page.goto(f"{address}/index.html")
        overflow = "it => it.scrollWidth - it.clientWidth"
        for part in page.locator("html, pre, .table-wrapper").all():
            assert part.evaluate(overflow) <= 0
        expect(page.locator("#install pre")).to_have_text("python -m pip install .")
        expect(page.locator("#install .copybtn")).to_have_css("opacity", "1")
        page.goto(f"{address}/performance.html")
        assert page.locator(".table-wrapper").first.evaluate(overflow) <= 0


def test_a_copy_button_shows_on_focus(manual, browser):
    with serving(manual) as address, browser.new_page() as page:
        page.goto(f"{address}/index.html")
        button = page.locator(".copybtn").first
        expect(button).to_have_css("opacity", "0")
        page.keyboard.press("Tab")
        button.focus()
        expect(button).to_have_css("opacity", "1")


@pytest.mark.parametrize(("word", "shown"), [("install", "pip install"), ("chase", "next_step")])
def test_the_search_finds_a_job(manual, browser, word, shown):
    with serving(manual) as address, browser.new_page() as page:
        page.goto(f"{address}/search.html?q={word}")
        page.locator("ul.search a").first.click()
        expect(page.get_by_role("heading", name=word).first).to_be_visible()
        expect(page.locator("article")).to_contain_text(shown)


def test_every_figure_of_the_readme_is_on_the_performance_page():
    def rows(file):
        lines = (ROOT / file).read_text("utf-8").splitlines()
        return [line for line in lines if re.fullmatch(r"\|.*\| \*\*[\d.,]+\*\* \|", line)]

    assert len(rows("README.md")) > 5
    assert set(rows("README.md")) <= set(rows("docs/benchmarks/summary.md"))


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
