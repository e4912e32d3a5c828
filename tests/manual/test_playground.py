"""The playground, in a real browser, on the real wheel."""

import contextlib
import io

import pytest
from playwright.sync_api import expect
from sites import DESKTOP, PHONE, ROOT, build_manual, serving

from gridroute import Hex, Slide, Step

LOADING = 60_000  # Milliseconds.


@pytest.fixture
def site(manual):
    if not (ROOT / "node_modules/pyodide").is_dir():
        pytest.skip("run `npm ci` to test the playground")
    return manual


@pytest.fixture
def visit(site, browser):
    """Open the playground. It must raise no error, and load nothing from elsewhere."""
    trouble = []
    with serving(site) as address, contextlib.ExitStack() as pages:

        def visit(size=DESKTOP):
            page = pages.enter_context(browser.new_page(viewport=size, has_touch=size is PHONE))
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("request", lambda it: it.url.startswith(address) or trouble.append(it.url))
            page.goto(f"{address}/playground.html")
            page.locator("#board").scroll_into_view_if_needed()
            return page

        yield visit
    assert not trouble


def centre(page, row, column):
    box = page.locator(f'[data-cell="{row},{column}"]').bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def shown(page):
    """Run the page's program here, check that the page shows its route, and return its names."""
    expect(page.locator("#sandbox")).to_have_attribute("data-state", "done", timeout=LOADING)
    names = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(page.locator("#program").text_content(), names)
    path, dots = names["path"], page.locator("#route circle").all()
    expect(page.locator("#answer")).to_contain_text(" ".join(path.labels) if path else "No route")
    for cell, dot in zip(path.states if path else [], dots, strict=True):
        box = dot.bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        assert middle == pytest.approx(centre(page, *cell), abs=1)
    return names


def drag_by_mouse(page, first, last):
    page.mouse.move(*centre(page, *first))
    page.mouse.down()
    page.mouse.move(*centre(page, *last))
    page.mouse.up()


def drag_by_finger(page, first, last):
    device = page.context.new_cdp_session(page)
    for kind, cells in ("touchStart", [first]), ("touchMove", [last]), ("touchEnd", []):
        points = [dict(zip("xy", centre(page, *cell), strict=True)) for cell in cells]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_each_rule_crosses_the_first_map(visit):
    page, routes = visit(), set()
    for name, kind in ("Rook", Slide), ("Ice", Slide), ("Hexagons", Hex), ("Step", Step):
        page.get_by_label(name, exact=True).check()
        names = shown(page)
        assert type(names["rule"]) is kind
        routes.add(names["path"].states)
    assert len(routes) == 4


@pytest.mark.parametrize(("size", "drag"), [(DESKTOP, drag_by_mouse), (PHONE, drag_by_finger)])
def test_drawing_and_dragging(visit, size, drag):
    page = visit(size)
    page.get_by_role("button", name="Clear").click()
    drag(page, (0, 0), (2, 2))
    drag(page, (7, 11), (2, 9))
    assert shown(page)["path"].states == tuple((2, column) for column in range(2, 10))
    drag(page, (0, 5), (7, 5))
    assert shown(page)["path"] is None
    drag(page, (6, 5), (7, 5))  # A drag that begins on a wall erases.
    assert shown(page)["path"].moves == 15
    drag(page, (2, 2), (2, 5))  # The start stops before the wall.
    assert shown(page)["grid"].find("S") == (2, 4)
    page.get_by_label("Hexagons").check()
    drag(page, (2, 9), (7, 0))
    assert shown(page)["grid"].find("G") == (7, 0)
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_the_keyboard_alone(visit):
    page = visit()
    page.get_by_label("Step", exact=True).focus()
    down, right = "ArrowDown", "ArrowRight"
    for key in right, "Tab", "Enter", "Tab", "ArrowUp", down, "s", right, " ", right, "G":
        page.keyboard.press(key)
    names = shown(page)
    assert (names["path"].states[0], names["path"].states[-1]) == ((1, 0), (1, 2))
    assert (type(names["rule"]), names["path"].moves) == (Slide, 3)
    expect(page.locator("#whereabouts")).to_have_text("Row 1, column 2: goal")
    expect(page.locator("#cursor")).to_be_visible()


@pytest.mark.parametrize(
    "lost", ["worker.js", ".whl", "pyodide.mjs", ".asm.mjs", ".wasm", "stdlib.zip", "lock.json"]
)
def test_it_says_when_it_cannot_load(site, browser, lost):
    with serving(site, without=[lost]) as address, browser.new_page() as page:
        page.goto(f"{address}/playground.html")
        expect(page.locator("#answer")).to_contain_text("could not load", timeout=LOADING)
        page.get_by_label("Rook").check()
        expect(page.locator("#program")).to_contain_text("Slide(grid)")


def test_opened_as_a_file_it_says_how_to_serve_it(site, browser):
    with browser.new_page() as page:
        page.goto((site / "playground.html").as_uri())
        expect(page.locator("#answer")).to_contain_text("python -m http.server")


def test_the_manual_builds_without_node(tmp_path):
    site = build_manual(tmp_path, "-D", f"pyodide_folder={tmp_path / 'nothing'}")
    html = (site / "playground.html").read_text("utf-8")
    assert "built without Pyodide" in html
    assert 'id="sandbox"' not in html
