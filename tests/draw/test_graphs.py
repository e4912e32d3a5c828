"""Pictures of graphs are true: their geometry is read off the SVG."""

import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from helpers import table
from sites import DESKTOP, PHONE

from gridroute import Farm, Graph, draw, evacuate, find_path, route_ants
from gridroute.formats import read_farm

KARATE = Graph.from_networkx(nx.karate_club_graph())


def numbers(text):
    return list(map(float, re.findall(r"-?[\d.]+", text)))


def points(text):
    return np.array(numbers(text)).view(complex)


def distances(spots, line):
    """From each of some points to a polyline."""
    a, b, spots = line[:-1], line[1:], np.array(spots)[:, None]
    share = np.clip(((spots - a) / np.where(a == b, 1, b - a)).real, 0, 1)
    return abs(a + (b - a) * share - spots).min(axis=1)


class Picture:
    def __init__(self, svg):
        self.root = root = ElementTree.fromstring(svg)
        circles = root.findall("{*}circle")
        self.centres = np.array(
            [complex(float(it.get("cx")), float(it.get("cy"))) for it in circles]
        )
        self.radii = np.array([float(it.get("r")) for it in circles])
        self.circles = {it[0].text.removeprefix("exit "): it for it in circles}
        self.at = dict(
            zip([it[0].text.removeprefix("exit ") for it in circles], self.centres, strict=True)
        )
        self.names = [it for it in root.findall("{*}text") if it.get("data-node")]

    def lines(self, arrows=False):
        """Each element's lines, cut at every node's centre."""
        for path in self.root.findall("{*}path"):
            if (path.get("class") == "arrows") == arrows and path.get("stroke-dasharray") != "1 3":
                lines = []
                for line in map(points, path.get("d").split("M")[1:]):
                    cuts = [
                        0,
                        *np.flatnonzero(np.isin(line[1:-1], self.centres)) + 1,
                        len(line) - 1,
                    ]
                    lines += [line[a : b + 1] for a, b in pairwise(cuts)]
                yield lines

    def assert_true(self, edges, *routes):
        links, *others = list(self.lines()) or [[]]

        def ends(lines):
            return [(line[0], line[-1]) for line in lines]

        expected = {frozenset([self.at[str(a)], self.at[str(b)]]) for a, b in edges if a != b}
        assert set(map(frozenset, ends(links))) == expected
        for lines, route in zip(others, routes, strict=False):
            spots = [self.at[str(node)] for node in route]
            assert ends(lines) == list(pairwise(spots))
        for line in [*links, *(line for lines in others for line in lines)]:
            is_other = ~np.isin(self.centres, line[[0, -1]])
            assert (distances(self.centres, line) > self.radii)[is_other].all()


def random_graph(rng):
    size = rng.choice([3, 8, 30, 80, 150])
    edges = [tuple(rng.sample(range(size), 2)) for _ in range(rng.choice([size, 2 * size]))]
    return Graph.from_edges(edges, directed=rng.random() < 0.3)


def test_no_link_or_route_meets_another_node(rng):
    for graph in [KARATE, *[random_graph(rng) for _ in range(8)]]:
        lattice = rng.sample(list(np.ndindex(14, 14)), len(graph.nodes))
        positions = rng.choice([None, dict(zip(graph.nodes, lattice, strict=True))])
        paths = list(
            filter(None, [find_path(graph, *rng.sample(graph.nodes, 2)) for _ in range(3)])
        )
        picture = Picture(draw.svg(graph, paths=paths, positions=positions))
        picture.assert_true([it[:2] for it in graph.edges()], *[it.states for it in paths])


def test_random_farms(rng):
    for size in 5, 20, 120:
        rooms = {
            str(at): (at, at + rng.choice([0, 0, 1, rng.randrange(size)])) for at in range(size)
        }
        links = {tuple(sorted(rng.sample(list(rooms), 2))) for _ in range(2 * size)}
        farm = Farm(9, "0", "1", rooms, sorted(links))
        Picture(draw.svg(farm, schedule=route_ants(farm))).assert_true(links)


def test_public_farms(data):
    names = [row["file"] for row in table(data / "lemin/expected.tsv") if row["turns"].isdigit()]
    for name in ["dfinnis/20.map", "generator/big-3.map", *[it for it in names if "01-edu" in it]]:
        farm = read_farm(data / "lemin" / name)
        Picture(draw.svg(farm, schedule=route_ants(farm))).assert_true(farm.links)


def test_a_tangle_is_drawn_in_proportion_to_its_links():
    star = Graph.from_edges((0, leaf) for leaf in range(1, 6000))
    svg = draw.svg(star, paths=[find_path(star, 1, 2)])
    assert (len(svg) < 50 * 6000, set(Picture(svg).at)) == (True, {"0", "1", "2"})


def test_a_link_within_a_column():
    edges = [("hub", "a", 9), ("hub", "b", 9), ("hub", "c", 9), ("a", "c", 1), ("b", "d", 1)]
    graph = Graph.from_edges(edges)
    picture = Picture(draw.svg(graph, paths=[find_path(graph, "a", "c")]))
    picture.assert_true([it[:2] for it in edges], "ac")


def test_a_route_has_a_start_an_end_and_a_direction():
    graph = Graph.from_edges([("a", "b"), ("b", "a"), ("b", "c")], directed=True)
    picture = Picture(draw.svg(graph, paths=[find_path(graph, "a", "c")]))
    assert [picture.circles[it].get("fill") for it in "ac"] == ["white", "#e8590c"]
    (one_way,), along = picture.lines(arrows=True)
    for (left, tip, right), (a, b) in zip([one_way, *along], ["bc", "ab", "bc"], strict=True):
        onward = (tip - (left + right) / 2) / (picture.at[b] - picture.at[a])
        assert abs(np.angle(onward)) < 0.05


def test_positions_keep_their_shape_with_y_upwards():
    graph = Graph.from_edges([("a", "b"), ("b", "c")])
    at = Picture(draw.svg(graph, positions={"a": (0, 0), "b": np.array([0, 2]), "c": (1, 2)})).at
    assert (at["b"] - at["a"]) / (at["c"] - at["b"]) == pytest.approx(-2j)


NAME_BOXES = """() => {
  const box = (it) => ["x", "y", "width", "height"].map((side) => it.getBBox()[side]);
  const names = [...document.querySelectorAll("text[data-node]")];
  return names.filter((it) => it.getAttribute("visibility") !== "hidden").map(box);
}"""


def test_names_cover_no_node_and_the_ends_always_have_theirs(visit, rng):
    for size in 12, 60, 400:
        names = [f"{rng.choice(['Room', 'WAREHOUSE', 'a'])} {at}" for at in range(size)]
        graph = Graph.from_edges(
            (name, rng.choice(names[:at])) for at, name in enumerate(names) if at
        )
        ends = rng.sample(names, 2)
        picture = Picture(svg := draw.svg(graph, paths=[find_path(graph, *ends)]))
        assert {it.text for it in picture.names} >= set(ends)
        for x, y, width, height in visit(svg).evaluate(NAME_BOXES):
            xs, ys = picture.centres.real, picture.centres.imag
            nearest = np.clip(xs, x, x + width) + 1j * np.clip(ys, y + 1, y + height - 1)
            assert (abs(nearest - picture.centres) >= picture.radii).all()


def test_names_are_cut_only_for_want_of_room():
    labs = [f"Chemistry laboratory {at}" for at in range(3)]
    picture = Picture(draw.svg(Graph.from_edges((it, "hall") for it in labs)))
    assert {it.text for it in picture.names} == {*labs, "hall"}


TERMS = """() => [...document.querySelectorAll("#terms text")].map((it) => {
  const { x, y, width, height } = it.getBBox();
  return [it.textContent, x + width / 2, y + height / 2];
})"""


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_each_label_is_nearest_to_its_own_link(visit, rng, size):
    pairs = rng.sample(list(combinations(range(9), 2)), 8) + [(at - 1, at) for at in range(1, 9)]
    lengths = {pair: length for length, pair in enumerate(dict.fromkeys(pairs), 2)}
    graph = Graph.from_edges(lengths)
    drill = evacuate(graph, {at: 7 * at for at in range(2, 9)}, [0, 1])
    picture = Picture(draw.svg(graph, schedule=drill))
    node_at = {spot: int(name) for name, spot in picture.at.items()}
    lines = {tuple(sorted(map(node_at.get, it[[0, -1]]))): it for it in next(picture.lines())}

    def nearest_link(x, y):
        return min(lines, key=lambda pair: distances([complex(x, y)], lines[pair])[0])

    loads = picture.root.findall("{*}text[@class='load']")
    for text, link in zip(loads, drill.by_link, strict=True):
        assert nearest_link(float(text.get("x")), float(text.get("y")) - 4) == tuple(sorted(link))
    page = visit(draw.html(graph, drill), size)
    for key in "Home", "0", "+":
        page.keyboard.press(key)
        terms = page.evaluate(TERMS)
        assert terms
        for text, *middle in terms:
            assert text.startswith(f"{lengths[nearest_link(*middle)]} turns")
