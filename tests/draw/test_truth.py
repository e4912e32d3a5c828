"""What a page shows on each turn is what the result says. Places are read off the picture."""

import re
import runpy
from collections import Counter
from math import dist, inf

import networkx as nx
import pytest
from helpers import ROOT
from playwright.sync_api import expect
from shapely import MultiLineString, MultiPoint, box
from sites import DESKTOP, PHONE

from gridroute import (
    Fleet,
    Graph,
    Grid,
    InvalidInputError,
    Search,
    Turning,
    draw,
    evacuate,
    route_ants,
)
from gridroute.formats import check_moves, read_farm

FARM_FILE = ROOT / "examples/maps/farm.txt"
READ = """async (turn) => {
  const slider = document.getElementById("turn");
  slider.value = turn;
  slider.dispatchEvent(new Event("input"));
  const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
  const numbers = (it, ...names) =>
    names.flatMap((name) => it.getAttribute(name)?.match(/-?[0-9.]+/g)?.map(Number) ?? []);
  const placed = (it) => [it.textContent, numbers(it, "transform")];
  const ends = (it) => {
    const line = it.getAttribute("d").split("M")[1].split(/[L,]/).map(Number);
    return [...line.slice(0, 2), ...line.slice(-2)];
  };
  return {
    status: document.getElementById("status").value,
    rooms: all("svg > circle", (it) => [it.textContent, numbers(it, "cx", "cy")]),
    movers: all("#movers > g", (it) => [...placed(it), !!it.querySelector(".blame")]),
    goals: all("#goals circle", (it) => numbers(it, "cx", "cy")),
    counts: all("#counts > g", placed),
    kinds: all("#counts > g", (it) => it.getAttribute("class")),
    dots: all("#search > *", (it) => numbers(it, "d", "points")),
    full: all("#links .full path:first-child", ends),
    arrows: all("#faults path:first-child", ends),
  };
}"""


def cell_at(point):
    """These grids are small, so a cell is 32 wide."""
    return (point[1] - 16) / 32, (point[0] - 16) / 32


def room_at(shown, point):
    return min(shown["rooms"], key=lambda room: dist(room[1], point))[0].removeprefix("exit ")


def test_a_fleet(visit, rng):
    grid = Grid.from_text(["D....s", "..#...", "D....s"])
    cells = [(r, c) for r in range(3) for c in range(6) if (r, c) != (1, 2)]
    fleet = Fleet(grid, rng.sample(cells, 5), record=True)
    stops, frames, reached = [[] for _ in range(5)], [], 0
    for turn in range(26):
        for agent in range(5):
            if rng.random() < (0.05 if stops[agent] else 0.5):
                stops[agent] = rng.choices(cells, k=rng.randrange(3))
                fleet.assign(agent, *stops[agent])
        frames.append((fleet.positions, [its[0] for its in stops if its], reached))
        for agent, stop in fleet.step() if turn < 25 else ():
            assert stops[agent].pop(0) == stop
            reached += 1
    page = visit(draw.html(grid, fleet))
    for turn, (positions, goals, reached) in enumerate(frames):
        shown = page.evaluate(READ, turn)
        assert [(int(name), cell_at(at)) for name, at, _ in shown["movers"]] == list(
            enumerate(positions)
        )
        assert list(map(cell_at, shown["goals"])) == goals
        assert shown["status"].startswith(f"Turn {turn} of 25: {reached} stop")
    assert reached > 5


def test_the_desks_are_drawn_and_recording_is_a_choice(visit):
    grid = Grid.from_text("D.s")
    fleet = Fleet(grid, [(0, 1)], record=True)
    fleet.assign(0, (0, 0))
    expect(visit(draw.html(grid, fleet)).locator("svg").get_by_text("D")).to_be_visible()
    with pytest.raises(InvalidInputError, match="record=True"):
        draw.html(grid, Fleet(grid, [(0, 1)]))


def head_counts(evacuation, people, length_of):
    """For each turn: who is in each room and on each link, and who has just set out or come in."""
    rooms, walking = Counter(people), []
    yield +rooms, Counter(), {}, Counter()
    for turn, moves in enumerate(evacuation.moves(), 1):
        for a, b, count in moves:
            rooms[a] -= count
            walking.append((turn + length_of(a, b) - 1, a, b, count))
        on_links, come = Counter(), Counter()
        for arrival, a, b, count in walking:
            rooms[b] += count * (arrival == turn)
            come[b] += count * (arrival == turn)
            on_links[a, b] += count * (arrival > turn)
        yield +rooms, +on_links, {(a, b): count for a, b, count in moves}, +come


def test_an_evacuation_of_a_building(visit, rng):
    rooms = list("abcdefg")
    pairs = {(rng.choice(rooms[:at]), rooms[at]) for at in [*range(1, 7), 4, 6]}
    lengths = {pair: rng.choice([1, 2, 3, 12]) for pair in sorted(pairs)}
    limits = {pair: rng.choice([1, 2, 3, 99, inf]) for pair in lengths}
    graph, people = (
        Graph.from_edges(lengths),
        {room: rng.randint(1, 9) for room in rng.sample(rooms, 5)},
    )
    evacuation, total = evacuate(graph, people, ["a"], capacity=limits), sum(people.values())
    page = visit(draw.html(graph, evacuation))
    frames = head_counts(evacuation, people, lambda *link: lengths[tuple(sorted(link))])
    for turn, (inside, on_links, set_out, come) in enumerate(frames):
        shown, out = page.evaluate(READ, turn), inside.pop("a", 0)
        passing, waiting = come & inside, inside - come
        assert waiting.keys() <= people.keys()
        words = [f"{it} waiting" for it in waiting.values()] + [
            f"{it} passing" for it in passing.values()
        ]
        assert sorted(text for text, _ in shown["counts"]) == sorted([f"{out} out", *words])
        places = {name.removeprefix("exit "): at for name, at in shown["rooms"]}
        groups = [(int(name), at) for name, at, _ in shown["movers"] if name]
        assert sum(size for size, _ in groups) == on_links.total()
        for link, count in on_links.items():  # A link may be bowed, or drawn near another.
            a, b = map(places.get, link)
            on_it = (size for size, at in groups if dist(a, at) + dist(at, b) < 1.2 * dist(a, b))
            assert sum(on_it) >= count
        full = {(room_at(shown, it[:2]), room_at(shown, it[2:])) for it in shown["full"]}
        assert full == {it for it in set_out if set_out[it] == limits[tuple(sorted(it))]}
        figures = list(map(int, re.findall(r"\d+", shown["status"])))[2:]
        assert figures == [out, total, on_links.total() + passing.total(), waiting.total()]
        assert out + on_links.total() + inside.total() == total


def test_an_evacuation_of_a_grid(visit, rng):
    grid, holds = Grid.from_text(["....", ".#..", "...."]), {(0, 1): 1, (1, 0): 2, (2, 0): 3}
    people = {
        cell: rng.randint(4, 9) for cell in rng.sample([(0, 1), (0, 3), (1, 2), (2, 2), (2, 3)], 3)
    }
    evacuation = evacuate(grid, people, [(0, 0)], capacity=2, holds=holds)
    page, were_full = visit(draw.html(grid, evacuation)), 0
    frames = head_counts(evacuation, people, lambda *link: 1)
    for turn, (inside, _, set_out, come) in enumerate(frames):
        shown, expected = page.evaluate(READ, turn), {((0, 0), "out"): inside.pop((0, 0), 0)}
        for cell, count in (come & inside).items():
            expected[cell, "passing full" if holds.get(cell) == count else "passing"] = count
        expected |= {(cell, "waiting"): count for cell, count in (inside - come).items()}
        assert expected == {
            (tuple(map(round, cell_at(at))), kind): int(text)
            for (text, at), kind in zip(shown["counts"], shown["kinds"], strict=True)
        }
        were_full += shown["kinds"].count("passing full")
        full = {(cell_at(it[:2]), cell_at(it[2:])) for it in shown["full"]}
        assert full == {link for link, count in set_out.items() if count == 2}
        widths = page.eval_on_selector_all(
            "#counts rect", "all => all.map((it) => it.getBBox().width)"
        )
        assert max(widths) < 20  # So that the links between two counts can be seen.
    assert were_full


def test_the_school_opens_with_its_exits_on_a_phone(visit):
    example = runpy.run_path(ROOT / "examples/school.py")
    page = visit(draw.html(example["school"], example["today"]), PHONE)
    for name in example["EXITS"]:
        expect(page.locator("svg > circle").filter(has_text=f"exit {name}")).to_be_in_viewport(
            ratio=1
        )


@pytest.mark.parametrize("screen", [DESKTOP, PHONE])
def test_the_counts_of_the_school_keep_off_its_full_links(visit, screen):
    example = runpy.run_path(ROOT / "examples/school.py")
    page = visit(draw.html(example["school"], example["today"]), screen)
    shown = page.evaluate(READ, 12)
    middles = page.locator("#counts text").evaluate_all(
        "all => all.map(it => it.getBBox()).map(it => [it.x + it.width / 2, it.y + it.height / 2])"
    )
    links = MultiLineString([(it[:2], it[2:]) for it in shown["full"]])
    assert MultiPoint(middles).distance(links) > 10


def test_ants_cover_no_name_on_a_phone(visit):
    farm = read_farm(FARM_FILE)
    page = visit(draw.html(farm, route_ants(farm)), PHONE)
    page.evaluate(READ, 3)

    def boxes(selector):
        found = [it.bounding_box() for it in page.locator(selector).all()]
        return [box(a["x"], a["y"], a["x"] + a["width"], a["y"] + a["height"]) for a in found]

    names, ants = boxes("svg > text[data-node]:visible"), boxes("#movers rect")
    assert len(names) == len(farm.rooms)
    assert min(name.distance(ant) for name in names for ant in ants) > 0


@pytest.mark.parametrize("kind", ["grid", "graph", "vehicle", "partial", "long"])
def test_each_frame_of_a_search_equals_the_search(visit, kind):
    rows = ["." * 25] * 25 if kind == "long" else ["..3...", ".##2#.", "....#.", "#.#.##"]
    world = Grid.from_text(rows, legend={"2": 2, "3": 3})
    arguments, options, stride = (world, (0, 0), (2, 5)), {}, 1
    if kind == "graph":
        world = Graph.from_networkx(nx.karate_club_graph())
        arguments = world, 16, 26
    elif kind == "vehicle":
        arguments = Turning(world, turn_cost=2), *arguments[1:]
    elif kind == "partial":
        arguments, options = (world, (0, 0), (3, 5)), {"partial": True}
    elif kind == "long":
        arguments, options, stride = (world, (0, 0), (24, 24)), {"heuristic": lambda _: 0}, 2
    page = visit(draw.html(world, played := Search(*arguments, **options)))
    search = Search(*arguments, **options)

    def places(numbers, step):
        spots = zip(numbers[::step], numbers[1::step], strict=True)
        return [int(room_at(shown, it)) if kind == "graph" else cell_at(it) for it in spots]

    for turn in range(int(page.get_by_label("Turn").get_attribute("max")) + 1):
        search.advance(stride * bool(turn))
        reached, frontier, route = (shown := page.evaluate(READ, turn))["dots"]
        assert places(reached, 3) == list(search.reached)
        assert places(frontier, 3) == list(search.frontier)
        on_route = places(route, 2)
        assert on_route[:1] + on_route[-1:] == (
            [*search.path.states[:: search.path.moves]] if search.done else []
        )
    assert search.path == played.path
    with pytest.raises(InvalidInputError, match="has begun"):
        draw.html(world, played)


def test_the_school_shows_its_bottleneck_and_its_fire_escape(visit):
    example = runpy.run_path(ROOT / "examples/school.py")
    page = visit(draw.html(example["school"], example["today"]), {"width": 1366, "height": 650})
    shown = page.evaluate(READ, 25)
    assert ("lobby", "street") in {
        (room_at(shown, it[:2]), room_at(shown, it[2:])) for it in shown["full"]
    }
    terms = page.locator("#terms text").all_text_contents()
    assert len(terms) == len(example["today"].by_link)
    assert "40 turnslimit 1, full" in terms
    page.mouse.click(
        *page.locator("#movers rect").first.evaluate(
            "it => [it.getScreenCTM().e, it.getScreenCTM().f]"
        )
    )
    expect(page.locator("#about")).to_contain_text(re.compile("on this link|on the way from"))


def checked(visit, run, tmp_path, turns):
    text = "\n".join(" ".join(f"L{ant}-{room}" for ant, room in turn) for turn in turns)
    _, verdict, _ = run("check", FARM_FILE, "-", "--html", tmp_path / "own.html", stdin=text)
    page = visit((tmp_path / "own.html").read_text())
    expect(page.get_by_role("alert")).to_have_text(verdict)
    return page, check_moves(read_farm(FARM_FILE), text)


def test_faulty_transcripts(visit, run, tmp_path, rng):
    farm = read_farm(FARM_FILE)
    for _ in range(3):
        turns = [list(turn) for turn in route_ants(farm).moves()]
        spoilt, move = rng.choice(turns), (rng.randint(1, 6), rng.choice(list(farm.rooms)))
        at = rng.randrange(len(spoilt))
        spoilt[at : at + rng.randrange(2)] = [move]
        page, verdict = checked(visit, run, tmp_path, turns)
        where, tunnels = dict.fromkeys(range(1, 7), farm.start), set(map(frozenset, farm.links))
        for turn, moves in enumerate(turns[: verdict.turns], 1):
            made, is_last = [], turn == verdict.turns and not verdict.legal
            for ant, room in moves:
                made.append((ant, where[ant], room))
                where[ant] = room
            shown = page.evaluate(READ, turn)
            blamed = {int(name) for name, _, is_blamed in shown["movers"] if is_blamed}
            assert (verdict.ant in blamed) == bool(blamed) == is_last
            cheats = {ant for ant, *ends in made if frozenset(ends) not in tunnels}
            cheats |= {ant for ant, count in Counter(it for it, _ in moves).items() if count > 1}
            cheats |= {verdict.ant} & {ant for ant, _ in moves} if is_last else set()
            arrived = {ant for ant, room in where.items() if room == farm.end} - cheats
            drawn = {int(name): room_at(shown, at) for name, at, _ in shown["movers"]}
            hidden = {ant for ant, room in where.items() if room == farm.start} | arrived
            assert drawn == {ant: where[ant] for ant in where.keys() - (hidden - blamed)}
            waiting = Counter(where.values())[farm.start]
            counts = [text for text, _ in shown["counts"]]
            assert counts == [f"{waiting} waiting", f"{len(arrived)} arrived"]
            arrows = [(room_at(shown, it[:2]), room_at(shown, it[2:])) for it in shown["arrows"]]
            at_fault = (
                []
                if verdict.rule == "ant left behind"
                else [it[1:] for it in made if it[0] in blamed]
            )
            assert sorted(arrows) == sorted(at_fault)


def test_every_ant_that_is_left_behind_is_crossed(visit, run, tmp_path):
    page, _ = checked(visit, run, tmp_path, [[(1, "oak"), (2, "moss")]])
    assert [is_blamed for *_, is_blamed in page.evaluate(READ, 1)["movers"]] == [True] * 6


def test_a_jump_to_the_end_is_no_arrival(visit, run, tmp_path):
    page, _ = checked(visit, run, tmp_path, [[(1, read_farm(FARM_FILE).end)]])
    assert page.evaluate(READ, 1)["status"].endswith("0 of 6 ants arrived")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_an_early_fault_on_a_big_farm(visit, run, tmp_path, data, size):
    file = data / "lemin/generator/big-3.map"
    turns = list(map(list, route_ants(read_farm(file)).moves()))[:7]
    twice = next(move for move in turns.pop() if move[0] == 10)
    text = "\n".join(
        " ".join(f"L{a}-{room}" for a, room in it) for it in [*turns[:-1], [*turns[-1], twice]]
    )
    run("check", file, "-", "--html", tmp_path / "own.html", stdin=text)
    page = visit((tmp_path / "own.html").read_text(), size)
    before, after = (page.evaluate(READ, turn)["movers"] for turn in (5, 6))
    assert [(name, is_blamed) for name, _, is_blamed in after[-1:]] == [("10", True)]  # On top.
    lanes = {name: y for name, (_, y), _ in before}
    assert all(y == lanes.get(name, y) for name, (_, y), _ in after)
    assert max(x for _, (x, _), _ in after) < 600


def test_two_ants_in_one_room(visit, run, tmp_path):
    turns = [
        [(1, "oak"), (2, "moss")],
        [(1, "elm"), (2, "fern"), (3, "oak"), (4, "moss")],
        [(1, "gate"), (2, "gate"), (3, "elm"), (4, "reed")],
    ]
    page, _ = checked(visit, run, tmp_path, turns)
    page.get_by_role("button", name="Go to the fault").click()
    expect(page.locator("output")).to_contain_text("Turn 3 of 3")
    shown = page.evaluate(READ, 3)
    ants = {name: (room_at(shown, at), is_blamed) for name, at, is_blamed in shown["movers"]}
    assert ants == {
        "1": ("gate", True),
        "2": ("gate", True),
        "3": ("elm", False),
        "4": ("reed", False),
    }


def test_two_moves_of_one_ant(visit, run, tmp_path):
    page, _ = checked(visit, run, tmp_path, [[(1, "oak"), (1, "elm")]])
    shown = page.evaluate(READ, 1)
    arrows = [(room_at(shown, it[:2]), room_at(shown, it[2:])) for it in shown["arrows"]]
    assert arrows == [("nest", "oak"), ("oak", "elm")]
    expect(page.locator("#verdict")).to_contain_text("L1-oak L1-elm")
