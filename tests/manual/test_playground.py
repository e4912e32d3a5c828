"""The playground, in a real browser, on the real wheel."""

import contextlib
import io
import re
from ast import literal_eval
from functools import partial
from itertools import product
from math import ceil, floor
from statistics import fmean

import pytest
from playwright.sync_api import expect
from sites import DESKTOP, PHONE, ROOT, build_manual, serving

from gridroute import Hex, Slide, Step

LOADING = 60_000  # Milliseconds.


@pytest.fixture(scope="module")
def site(manual):
    if not (ROOT / "node_modules/pyodide").is_dir():
        pytest.skip("run `npm ci` to test the playground")
    return manual


def without_python(route):
    route.fulfill(content_type="text/javascript", body="")


@pytest.fixture(scope="module")
def revisit(site, browser):
    """Python takes seconds to load, so this leads one page from board to board by its history."""
    trouble = []
    with serving(site) as address, browser.new_page(viewport=DESKTOP) as page:
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(f"{address}/playground.html")

        def revisit(query="?"):
            page.evaluate("it => history.pushState(null, '', it)", query)
            page.evaluate("dispatchEvent(new PopStateEvent('popstate'))")
            return page

        yield revisit
    assert not trouble


@pytest.fixture
def visit(site, browser):
    """Open the playground. It must raise no error, and load nothing from elsewhere."""
    trouble = []
    with serving(site) as address, contextlib.ExitStack() as pages:

        def visit(size=DESKTOP, query="", has_python=True):
            page = pages.enter_context(
                browser.new_page(viewport=size, has_touch=size is not DESKTOP)
            )
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("request", lambda it: it.url.startswith(address) or trouble.append(it.url))
            if not has_python:
                page.route("**/worker.js*", without_python)
            page.goto(f"{address}/playground.html{query}")
            page.locator("#board").scroll_into_view_if_needed()
            return page

        yield visit
    assert not trouble


@pytest.fixture
def glance(visit):
    """For a test that needs no answer."""
    return partial(visit, has_python=False)


def centre(page, row, column):
    box = page.locator(f'[data-cell="{row},{column}"]').bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def shown(page):
    """Run the page's program here, check that the page shows its route, and return its names."""
    expect(page.locator("#sandbox")).to_have_attribute("data-state", "done", timeout=LOADING)
    names = {}
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(page.locator("#program").text_content(), names)
    path, (printed, *cuts) = names["path"], output.getvalue().splitlines()
    if path is None:
        assert printed == "no route"
        expect(page.locator("#answer.failed")).to_contain_text("No route")
    elif "rule" in names:
        expect(page.locator("#answer")).to_contain_text(f": {' '.join(literal_eval(printed))}.")
    else:
        points = (f"({row:g}, {column:g})" for row, column in literal_eval(printed))
        expect(page.locator("#answer")).to_contain_text(" ".join(points))
    marks = {"#route circle": path and path.states, "#cuts path": cuts and literal_eval(cuts[0])}
    for selector, states in marks.items():
        for state, mark in zip(states or [], page.locator(selector).all(), strict=True):
            around = [
                centre(page, *cell) for cell in product(*({floor(it), ceil(it)} for it in state))
            ]
            box = mark.bounding_box()
            middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            assert middle == pytest.approx(list(map(fmean, zip(*around, strict=True))), abs=1)
    return names


def drag_by_mouse(page, first, last):
    page.mouse.move(*centre(page, *first))
    page.mouse.down()
    page.mouse.move(*centre(page, *last))
    page.mouse.up()


def drag_by_finger(page, first, last):
    page.evaluate("board.svg.scrollIntoView({ block: 'center', behavior: 'instant' })")
    device = page.context.new_cdp_session(page)
    for kind, cells in ("touchStart", [first]), ("touchMove", [last]), ("touchEnd", []):
        points = [dict(zip("xy", centre(page, *cell), strict=True)) for cell in cells]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_each_rule_crosses_the_first_map(revisit):
    page, routes = revisit(), set()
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
    for key in (
        right,
        right,
        *["Tab"] * 3,
        "Enter",
        *["Shift+Tab"] * 4,
        "ArrowUp",
        down,
        "s",
        right,
        " ",
        right,
        "G",
    ):
        page.keyboard.press(key)
    names = shown(page)
    assert (names["path"].states[0], names["path"].states[-1]) == ((1, 0), (1, 2))
    assert (type(names["rule"]), names["path"].moves) == (Slide, 3)
    expect(page.locator("#whereabouts")).to_have_text("Row 1, column 2: goal")
    expect(page.locator("#cursor")).to_be_visible()


def link(rule, *rows):
    return f"?rule={rule}&board=" + "-".join(row.ljust(12, ".") for row in [*rows, *[""] * 8][:8])


def test_the_code_prints_the_route_for_every_rule_and_mode(revisit):
    page, programs = (
        revisit(query=link("step", "S.mm.x", "..mm.x", ".....x", "x", "xxxx.xxxxxxx", "x...G")),
        set(),
    )
    for rule in "Step", "Diagonals", "Rook", "Ice", "Hexagons", "Any angle":
        page.get_by_label(rule, exact=True).check()
        boxes = [page.get_by_label(it, exact=True) for it in ("Pay for turns", "Chokepoints")]
        boxes = [box for box in boxes if box.is_enabled()]
        for choices in product([True, False], repeat=len(boxes)):
            for box, is_on in zip(boxes, choices, strict=True):
                box.set_checked(is_on)
            shown(page)
            programs.add(page.locator("#program").text_content())
    assert len(programs) == 17


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (link("ice", "Sx", "xx", "..G"), "Walls shut the start off from the goal.$"),
        (link("line", "Sx", "x.G"), "touch at a corner"),
        (link("ice", "S.G"), "no wall or edge stops it"),
        (link("ice", "S", "..G"), "no slide crosses it"),
    ],
)
def test_no_route_has_its_true_cause(revisit, query, cause):
    page = revisit(query=query)
    assert shown(page)["path"] is None
    expect(page.locator("#answer")).to_contain_text(re.compile(cause))


def test_the_board_lives_in_the_address(glance):
    page = glance()
    for label in "Diagonals", "Pay for turns", "Draw mud":
        page.get_by_label(label, exact=True).check()
    drag_by_mouse(page, (0, 1), (0, 3))
    program = page.locator("#program").text_content()
    assert '"S~~~.#......"' in program
    page.reload()
    assert page.locator("#program").text_content() == program
    page.locator("article").get_by_role("link", name="tutorial").click()
    page.go_back()
    assert page.locator("#program").text_content() == program
    assert (
        glance(query=page.url[page.url.index("?") :]).locator("#program").text_content() == program
    )
    expect(glance(query="?board=S..G").locator("#whereabouts")).to_contain_text("damaged")


@pytest.mark.parametrize("rule", ["step", "hexagons"])
def test_a_patrol_to_slip_past(revisit, rule):
    page = revisit(query=link(rule, "S..m..G", "xxx.xxxxxxxx", "xxxxxxxxxxxx", "xxxxxxxxxxxx"))
    page.get_by_label("A patrol").check()
    path, guard = map(shown(page).get, ["path", "guard"])
    assert path.cost > 6
    assert all(
        guard[time % len(guard)] != at for at, time in zip(path.states, path.costs, strict=True)
    )
    expect(page.locator("#patrol circle")).to_have_count(2)
    expect(page.get_by_label("Pay for turns")).to_be_disabled()
    expect(page.locator("#answer")).to_contain_text("Mud does not slow")


def test_chokepoints_of_a_slide_are_explained(revisit):
    page = revisit(query=link("rook", "S.G") + "&chokepoints=on")
    shown(page)
    expect(page.locator("#answer")).to_contain_text("where every route stops")


def test_undo_also_after_clearing(glance):
    page = glance()
    programs, undo = (
        [page.locator("#program").text_content()],
        page.get_by_role("button", name="Undo"),
    )
    drag_by_mouse(page, (0, 1), (0, 3))
    programs.append(page.locator("#program").text_content())
    page.get_by_role("button", name="Clear").click()
    assert page.locator("#program").text_content() not in programs
    undo.click()
    assert page.locator("#program").text_content() == programs[1]
    page.locator("#board").press("Control+z")
    expect(undo).to_be_disabled()
    page.reload()
    assert page.locator("#program").text_content() == programs[0]


def test_back_keeps_the_address_and_the_board_together(glance):
    page = glance()
    first = page.locator("#program").text_content()
    page.locator("h1 a").dispatch_event("click")
    page.get_by_label("Rook").check()
    page.get_by_role("button", name="Clear").click()
    page.go_back()
    expect(page.locator("#program")).to_have_js_property("textContent", first)


def test_on_a_phone_the_board_and_the_answer_come_first(glance):
    page = glance(PHONE)
    tops = [page.locator(it).first.bounding_box()["y"] for it in ("#board", "#answer", ".controls")]
    assert tops == sorted(tops)


def test_a_click_moves_the_cursor_and_a_refusal_says_why(glance):
    page = glance()
    page.mouse.click(*centre(page, 0, 2))
    expect(page.locator("#whereabouts")).to_have_text("Row 0, column 2: wall")
    page.keyboard.press("s")
    expect(page.locator("#whereabouts")).to_contain_text("Erase the wall first")
    for key in "ArrowLeft", "ArrowLeft", " ":
        page.keyboard.press(key)
    expect(page.locator("#whereabouts")).to_contain_text("The start is in the way")


def test_a_phone_held_sideways(glance):
    page = glance({"width": 720, "height": 390})
    box = page.locator("#board").bounding_box()
    assert box["height"] < 390 - 100
    assert page.evaluate("document.documentElement.scrollWidth") <= 720
    before, device = page.evaluate("scrollY"), page.context.new_cdp_session(page)
    for kind, heights in (
        ("touchStart", [300]),
        ("touchMove", [250]),
        ("touchMove", [150]),
        ("touchEnd", []),
    ):
        points = [{"x": box["x"] + box["width"] + 60, "y": it} for it in heights]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function(f"scrollY > {before}")


def test_a_load_that_hangs_ends_in_a_message(site, browser):
    with serving(site) as address, browser.new_page() as page:
        page.route("**/worker.js*", without_python)
        page.clock.install()
        page.goto(f"{address}/playground.html")
        expect(page.locator("#answer")).to_contain_text("Loading")
        page.clock.fast_forward(61_000)
        expect(page.locator("#answer")).to_contain_text("Nothing has come after 60 seconds")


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
