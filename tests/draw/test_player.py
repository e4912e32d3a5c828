"""The animation, in a real browser."""

from itertools import combinations
from math import dist
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from sites import DESKTOP, PHONE
from test_draw import FARM

from gridroute import (
    Fleet,
    Graph,
    Grid,
    Timed,
    Turning,
    draw,
    evacuate,
    find_path,
    route_agents,
    route_ants,
)
from gridroute.formats import read_farm

both_sizes = pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
LANES = "3\n##start\ns 0 0\na 1 0\nb 1 1\n##end\ne 2 0\ns-a\ns-b\na-e\nb-e\n"


def movers(page):
    found = page.locator("#movers > g").all()
    return {int(it.text_content()): it.get_attribute("transform") for it in found}


def test_the_ants_in_a_browser(visit):
    schedule = route_ants(FARM)
    page = visit(draw.html(FARM, schedule))
    assert page.locator("script").count() == 1
    rooms = {
        it.text_content(): f"translate({it.get_attribute('cx')} {it.get_attribute('cy')})"
        for it in page.locator("svg > circle").all()
    }
    home = 0
    for turn, moves in enumerate(schedule.moves(), 1):
        page.get_by_label("Turn").fill(str(turn))
        inside = {
            ant: rooms[room.replace("\1", "\\x01")] for ant, room in moves if room != FARM.end
        }
        home += len(moves) - len(inside)
        assert movers(page) == inside
        expect(page.locator("output")).to_have_text(f"Turn {turn} of 4: {home} of 5 ants arrived")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("output")).not_to_contain_text("Turn 4")
    expect(page.locator("output")).to_contain_text("Turn 4")
    expect(page.locator("#play")).to_have_text("Play")


def test_agents_and_pausing_in_a_browser(visit):
    grid = Grid.from_text(["." * 25] * 2)
    plan = route_agents(grid, [(0, 0), (0, 24)], [(0, 24), (0, 0)])
    page = visit(draw.html(grid, plan))
    page.get_by_role("button", name="Play").click()
    expect(page.locator("output")).not_to_contain_text("Turn 0 ")
    page.get_by_role("button", name="Pause").click()
    turn = int(page.get_by_label("Turn").input_value())
    page.wait_for_timeout(700)
    cells = [path[turn] for path in plan.paths]
    assert list(movers(page).values()) == [
        f"translate({32 * c + 16} {32 * r + 16})" for r, c in cells
    ]


@both_sizes
def test_a_timed_path_among_its_patrols_and_doors(visit, size):
    guard = [(0, 1), (1, 1), (2, 1), (1, 1)]
    hall = Grid.from_text(["#.#..", ".....", "#.#.."])
    rule = Timed(hall, closed={(1, 2): [(0, 9), (11, 12, 2)]}, patrols=[guard])
    path = find_path(rule, rule.at((1, 0), 3), (1, 4))
    page = visit(draw.html(rule, path), size)
    for turn in range(path.cost + 1):
        page.get_by_label("Turn").fill(str(turn))
        here = [cell for cell, time in zip(path.states, path.costs, strict=True) if time <= turn][
            -1
        ]
        drawn = [it.get_attribute("transform") for it in page.locator("#movers > g").all()]
        cells = guard[(3 + turn) % 4], here
        assert drawn == [f"translate({32 * c + 16} {32 * r + 16})" for r, c in cells]
        assert page.locator("#doors .closed").count() == (3 + turn not in (9, 10, 12))
        expect(page.locator("output")).to_contain_text(f"time {3 + turn},")
    expect(page.locator("output")).to_contain_text("arrived")


def test_headings_newcomers_and_new_walls_of_a_fleet(visit):
    floor = Grid.from_text(["...", "..."])
    rule = Turning(floor, turn_cost=1)
    fleet, shown = Fleet(rule, [rule.facing((0, 0), "U")], record=True), []
    fleet.assign(0, (0, 2))
    for turn in range(4):
        if turn == 1:
            fleet.add(rule.facing((1, 0), "L"))
            fleet.world = Turning(floor.with_cells({(1, 2): None}), turn_cost=1)
        if turn == 3:
            fleet.remove(0)
        shown.append([f"rotate({'RDLU'.index(it) * 90})" for it in fleet.headings if it])
        fleet.step()
    page = visit(draw.html(rule, fleet))
    for turn, headings in enumerate(shown):
        page.get_by_label("Turn").fill(str(turn))
        assert [it.get_attribute("transform") for it in page.locator(".heading").all()] == headings
        assert page.locator("#doors .closed").count() == (turn > 0)


def test_billions_of_ants_in_a_browser(visit):
    grid = Grid.from_text("...")
    page = visit(draw.html(grid, route_ants(grid, (0, 0), (0, 2), 2**31 - 1)))
    page.get_by_label("Turn").fill("2000000000")
    assert list(movers(page)) == [2_000_000_000]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def view_box(page):
    return list(map(float, page.locator("svg").get_attribute("viewBox").split()))


@both_sizes
def test_steps_keys_and_the_counts_at_the_ends(visit, size):
    page = visit(draw.html(FARM, route_ants(FARM)), size)
    assert texts(page, "#counts text") == ["5 waiting", "0 arrived"]
    page.get_by_label("Step forward").click()
    assert texts(page, "#counts text") == ["3 waiting", "1 arrived"]
    for key, turn in ("ArrowRight", 2), ("ArrowLeft", 1), ("End", 4), ("ArrowRight", 4):
        page.keyboard.press(key)
        expect(page.locator("output")).to_contain_text(f"Turn {turn} of")
    assert texts(page, "#counts text") == ["0 waiting", "5 arrived"]
    page.get_by_label("Step back").click()
    expect(page.locator("output")).to_contain_text("Turn 3 of")
    page.get_by_label("Speed").select_option("1")
    page.keyboard.press("Home")
    for label in "Pause", "Play":
        page.keyboard.press("Space")
        expect(page.locator("#play")).to_have_text(label)
    expect(page.locator("#jump")).to_be_hidden()  # There is no fault to go to.
    for control in page.locator(":is(button, input, select):not(#jump)").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert box["x"] + box["width"] <= size["width"]
    expect(page.locator("#legend")).to_contain_text("bottleneck")


@both_sizes
def test_a_big_farm_is_legible_and_zooms_and_pans(visit, data, size):
    farm = read_farm(data / "lemin/generator/big-3.map")
    page = visit(draw.html(farm, route_ants(farm)), size)
    page.get_by_label("Turn").fill("30")
    on_screen = "it => it.getAttribute('font-size') * it.getScreenCTM().a"
    for label in page.locator("#movers text").first, page.locator("#counts text").first:
        expect(label).to_be_visible()
        assert label.evaluate(on_screen) > 9.9
    before = view_box(page)
    page.get_by_label("Zoom in").click()
    page.mouse.move(200, 400)
    page.mouse.wheel(0, -100)
    page.wait_for_timeout(200)
    zoomed = view_box(page)
    assert zoomed[2] < before[2] / 1.6
    page.mouse.down()
    page.mouse.move(100, 400)
    page.mouse.up()
    assert view_box(page)[0] - zoomed[0] == pytest.approx(100 * zoomed[2] / size["width"], 0.01)
    page.get_by_role("button", name="Fit").click()
    assert view_box(page)[2] >= 1200


def test_two_fingers_zoom(visit):
    page = visit(draw.html(FARM, route_ants(FARM)), PHONE)
    before, session = view_box(page), page.context.new_cdp_session(page)
    for kind, gap in ("touchStart", 40), ("touchMove", 60), ("touchMove", 80):
        points = [{"x": 200 - gap, "y": 400}, {"x": 200 + gap, "y": 400}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_timeout(200)
    assert view_box(page)[2] == pytest.approx(before[2] / 2, 0.01)


@both_sizes
def test_goals_have_numbers_and_a_mover_tells_its_route(visit, size):
    grid = Grid.from_text(["..."] * 2)
    plan = route_agents(grid, [(0, 0), (1, 0)], [(0, 2), (1, 2)], optimal=True)
    page = visit(draw.html(grid, plan), size)
    assert texts(page, "#goals text") == ["0", "1"]
    mover = page.locator("#movers > g").last
    mover.tap() if size is PHONE else mover.hover()
    told = "Agent 1, in (1, 0) Route: (1, 0) → (1, 1) → (1, 2)"
    expect(page.locator("#about")).to_have_text(told)
    assert page.locator("#trail polyline").get_attribute("points") == "16,48 48,48 80,48"


def test_names_stay_text_in_the_player(visit):
    page = visit(draw.html(FARM, route_ants(FARM)))
    page.keyboard.press("ArrowRight")
    page.locator("#movers > g").first.hover()
    expect(page.locator("#about")).to_contain_text(f"Route: {FARM.start} → ")


@both_sizes
def test_a_solvers_own_moves_stop_at_the_fault(visit, run, tmp_path, size):
    moves = "L2-a\nL1-b\nL2-e\nL3-b\nL1-e\n"
    assert run("check", "--html", tmp_path / "own.html", stdin=LANES + moves)[0] == 1
    page = visit((tmp_path / "own.html").read_text(), size)
    for inside, counts in [([2], "2 0"), ([2, 1], "1 0"), ([1], "1 1")]:
        page.keyboard.press("ArrowRight")
        assert list(movers(page)) == inside
        assert [text.split()[0] for text in texts(page, "#counts text")] == counts.split()
        expect(page.locator(".blame")).to_have_count(0)
    page.keyboard.press("End")
    expect(page.locator("output")).to_have_text("Turn 4 of 4: 1 of 3 ants arrived")
    expect(page.get_by_role("alert")).to_contain_text("turn 4, ant 3: occupied room")
    for mark in page.locator(".blame").all():
        expect(mark).to_be_in_viewport()
    expect(page.locator(".blame")).to_have_count(2)
    jump = page.locator("#jump").bounding_box()
    assert min(jump["width"], jump["height"]) >= 44
    assert jump["x"] + jump["width"] <= size["width"]


@pytest.mark.parametrize("moves", ["", "ERROR", "L9-a", "L1-nowhere", "L1-a\nL1-s"])
def test_any_fault_can_be_shown(visit, run, tmp_path, moves):
    _, verdict, _ = run("check", "--html", tmp_path / "own.html", stdin=LANES + moves)
    page = visit((tmp_path / "own.html").read_text())
    page.keyboard.press("End")
    expect(page.get_by_role("alert")).to_have_text(verdict)
    assert texts(page, "#counts text") == ["3 waiting", "0 arrived"]


@pytest.mark.parametrize(
    "name", ["dfinnis/100_rooms_1000_links.map", "angieshu/42", "generator/big-superposition-1.map"]
)
def test_crowded_farms_are_spread_out(data, name):
    farm = read_farm(data / "lemin" / name)
    circles = ElementTree.fromstring(draw.svg(farm, schedule=route_ants(farm))).findall("{*}circle")
    places = {it: (float(it.get("cx")), float(it.get("cy"))) for it in circles}
    rings = [place for it, place in places.items() if it[0].text == "bottleneck"]
    assert all(dist(a, b) > 12 for a, b in combinations(rings, 2))
    squares = {(x // 150, y // 150) for x, y in places.values()}
    assert len(squares) >= 24


@both_sizes
def test_an_evacuation(visit, size):
    graph = Graph.from_edges([("a", "c", 1), ("b", "c", 3), ("c", "out", 2)])
    evacuation = evacuate(graph, {"a": 5, "b": 2, "out": 1}, ["out"], capacity=2)
    page = visit(draw.html(graph, evacuation), size)
    assert texts(page, "#counts text") == ["1 out", "5 waiting", "2 waiting"]
    for turn, inside in enumerate(evacuation.inside(), 1):
        page.keyboard.press("ArrowRight")
        expect(page.locator("output")).to_contain_text(
            f"Turn {turn} of 6: {8 - inside} of 8 people"
        )
        out, *waiting = texts(page, "#counts text")
        assert out == f"{8 - inside} out"
        assert sum(int(it.split()[0]) for it in waiting + texts(page, "#movers text")) == inside


def wide_plan():
    grid = Grid.from_text(["." * 90] * 3)
    return draw.html(grid, route_agents(grid, [(0, 0), (2, 3)], [(0, 89), (2, 8)], optimal=True))


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@both_sizes
def test_a_picked_mover_is_marked_visible_and_followed(visit, size):
    page = visit(wide_plan(), size)
    mover, mark = page.locator("#movers > g").first, page.locator("#chosen circle").last
    mover.tap() if size is PHONE else mover.click()
    for turn in "0", "45", "89":
        page.get_by_label("Turn").fill(turn)
        expect(page.locator("#about")).to_contain_text(f"Agent 0, in (0, {turn})")
        assert middle_of(mark) == pytest.approx(middle_of(mover), abs=1)
        on_top = "([x, y]) => document.elementFromPoint(x, y)?.closest('#movers')?.id"
        assert page.evaluate(on_top, middle_of(mover)) == "movers"


def test_a_tap_on_a_goal_picks_its_agent_without_a_flash(visit):
    page = visit(wide_plan(), PHONE)
    page.touchscreen.tap(*middle_of(page.locator("#goals circle").last))
    expect(page.locator("#about")).to_contain_text("Agent 1, in (2, 3)")
    expect(page.locator("svg")).to_have_css("-webkit-tap-highlight-color", "rgba(0, 0, 0, 0)")


def test_fit_keeps_the_numbers_and_survives_resizing(visit):
    grid = Grid.from_text(["." * 32] * 32)
    page = visit(
        draw.html(grid, route_agents(grid, [(0, 0)], [(31, 31)])), {"width": 1366, "height": 650}
    )
    page.get_by_role("button", name="Fit").click()
    expect(page.locator("#movers text")).to_be_visible()
    for height in 1000, 500:
        page.set_viewport_size({"width": 1366, "height": height})
        page.wait_for_timeout(200)
        room = page.locator("main").bounding_box()["height"]
        assert room - 20 < page.locator("svg > image").bounding_box()["height"] < room


def test_space_plays_after_choosing_a_speed(visit):
    page = visit(wide_plan())
    page.get_by_label("Speed").focus()
    page.get_by_label("Speed").select_option("1")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")


@both_sizes
def test_zooming_keeps_the_followed_mover_in_view(visit, size):
    page = visit(wide_plan(), size)
    (mover := page.locator("#movers > g").first).click()
    for _ in range(4):
        page.keyboard.press("+")
        expect(mover).to_be_in_viewport(ratio=1)


def test_the_speed_control_keeps_the_focus(visit):
    page = visit(wide_plan())
    page.get_by_label("Speed").focus()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_label("Speed")).to_have_value("12")
    expect(page.get_by_label("Speed")).to_be_focused()


@both_sizes
def test_labels_on_a_grid_do_not_overlap(visit, size):
    grid = Grid.from_text(["." * 30] * 4)
    people = {(row, column): 1200 for row in range(3) for column in range(3)}
    for motion in route_ants(grid, (1, 1), (1, 3), 5000), evacuate(grid, people, [(0, 3), (1, 3)]):
        page = visit(draw.html(grid, motion), size)
        page.get_by_label("Turn").fill("900")
        boxes = [it.bounding_box() for it in page.locator("#counts text, #terms text").all()]
        assert len(boxes) > 1
        for a, b in combinations(boxes, 2):
            gaps = (
                max(a[at] - b[at] - b[it], b[at] - a[at] - a[it])
                for at, it in [("x", "width"), ("y", "height")]
            )
            assert max(gaps) > -1
