"""The built manual: its code runs as copied, and its search finds the algorithms."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from sites import PHONE, ROOT, serving

PAGES = sorted(file.stem for file in (ROOT / "docs").glob("*.md"))


def article(manual, page):
    return BeautifulSoup((manual / f"{page}.html").read_text("utf-8"), "html.parser").article


def copyable(manual, page, *languages):
    """The blocks that have a copy button."""
    kinds = ", ".join(f".highlight-{it}:not(.no-copy)" for it in languages)
    return article(manual, page).select(kinds)


def python_blocks(manual, page):
    return [it.get_text() for it in copyable(manual, page, "python", "default", "pycon")]


@pytest.fixture
def follow(tmp_path):
    """Run blocks in a fresh interpreter, in an empty folder."""

    def follow(blocks):
        result = subprocess.run(
            [sys.executable, ROOT / "tests/manual/follow_page.py"],
            input=json.dumps(blocks),
            cwd=tempfile.mkdtemp(dir=tmp_path),
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert result.returncode == 0, result.stdout + result.stderr

    return follow


@pytest.mark.parametrize("page", sorted({*PAGES} - {"tutorial"}))
def test_each_block_runs_by_itself(manual, follow, page, tmp_path):
    for block in python_blocks(manual, page):
        follow([block])
    for block in copyable(manual, page, "console"):
        if "examples/" in (text := block.get_text()):
            assert "clone of the repository" in block.find_previous_sibling().get_text()
        else:
            commands = " && ".join(re.findall(r"^\$ (.*)", text, re.MULTILINE))
            path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
            subprocess.run(commands, shell=True, cwd=tmp_path, env={"PATH": path}, check=True)


def test_most_blocks_can_be_copied(manual):
    assert len(python_blocks(manual, "api")) > 40
    assert sum(len(python_blocks(manual, page)) for page in PAGES if page != "api") > 60


def test_the_tutorial_builds_on_itself_and_says_so(manual, follow):
    assert "each block builds on those before it" in article(manual, "tutorial").get_text()
    follow(python_blocks(manual, "tutorial"))


def test_a_script_that_needs_the_repository_has_no_copy_button(manual, browser):
    with serving(manual) as address, browser.new_page() as page:
        page.goto(f"{address}/ecosystem.html")
        expect(page.locator("#numpy .copybtn")).to_have_count(1)
        expect(page.locator(".no-copy")).to_have_count(1)
        expect(page.locator(".no-copy .copybtn")).to_have_count(0)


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


@pytest.mark.parametrize("word", ["42", "checker"])
def test_the_search_leads_a_student_to_the_ant_farm(manual, browser, word):
    with serving(manual) as address, browser.new_page() as page:
        page.goto(f"{address}/search.html?q={word}")
        page.locator("ul.search a").first.click()
        expect(page.locator("h1")).to_contain_text("The ant farm")


def test_a_students_commands(manual, tmp_path):
    (tmp_path / "maps").mkdir()
    for copy in "map", "maps/farm.txt":
        shutil.copy(ROOT / "examples/maps/farm.txt", tmp_path / copy)
    (tmp_path / "lem-in").write_text("#!/bin/sh\nexec gridroute lem-in\n")
    (tmp_path / "lem-in").chmod(0o755)
    commands = [it.get_text() for it in article(manual, "ants").select("td code")]
    assert len(commands) == 3
    environment = {"PATH": os.path.dirname(sys.executable)}
    for command in commands:
        assert b"optimal" in subprocess.check_output(
            command, shell=True, cwd=tmp_path, env=environment
        )


def test_every_figure_of_the_readme_is_on_the_performance_page():
    def rows(file):
        lines = (ROOT / file).read_text("utf-8").splitlines()
        return [line for line in lines if re.fullmatch(r"\|.*\| \*\*[\d.,]+\*\* \|", line)]

    assert len(rows("README.md")) > 5
    assert set(rows("README.md")) <= set(rows("docs/benchmarks/summary.md"))


@pytest.mark.parametrize("words", ["A*", "astar", "a star", "Dijkstra", "BFS"])
def test_the_search_leads_from_an_algorithm_to_its_call(manual, browser, words):
    with serving(manual) as address, browser.new_page() as page:
        page.goto(f"{address}/index.html")
        page.get_by_placeholder("Search").fill(words)
        page.keyboard.press("Enter")
        page.locator("ul.search a").first.click()
        expect(page.locator("h1")).to_contain_text("what to call")
        expect(page.locator("article")).to_contain_text("find_path")
