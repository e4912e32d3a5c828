"""The tables and the chart of the manual. Aims appear only in the log of a run."""

import os
import platform
import re
from importlib.metadata import version
from itertools import groupby

from matplotlib import pyplot

from .harness import Fact, Row

PACKAGES = [
    "extremitypathfinder",
    "pathfinding",
    "w9-pathfinding",
    "pyastar2d",
    "tcod",
    "networkx",
    "scipy",
    "scikit-image",
    "dijkstra3d",
    "pymapf",
]


# The races of these sections are too fine for the performance page, and stand with the facts.
DETAILS = ["Other options", "Overheads", "In a game"]
# What the first table and the chart show: for each label, a work and a peer of the other tables.
HEADLINES = [
    ("A rook's moves", "minimum_moves, 100x100, 10% walls", "textbook BFS"),
    ("Big lem-in farms", "route_ants, big maps", "networkx min-cost flow"),
    ("Game and city maps, 8-way", "8-way, game and city maps", "python-pathfinding"),
    ("Game and city maps, 8-way", "8-way, game and city maps", "w9-pathfinding"),
    ("Game and city maps, 4-way", "4-way, game and city maps", "pyastar2d"),
    ("Ragged game map, 4-way", "4-way, brc202d", "pyastar2d"),
    ("Ragged game map, prepared", "Prepared brc202d, 4-way", "pyastar2d"),
    ("Maze, 8-way", "8-way, maze512-1-0", "w9-pathfinding"),
    ("Maze, prepared", "Prepared maze512-1-0, 8-way", "w9-pathfinding"),
    ("Terrain, 512x512", "512x512, costs 1 to 5 from lists, 4-way", "pyastar2d"),
    ("Terrain, 256x256, prepared", "Prepared 256x256, costs 1 to 5, 4-way", "pyastar2d"),
    ("Road-like graph", "A road-like graph of 100,000 nodes", "SciPy"),
    ("Roads, prepared", "Prepared: California's roads", "SciPy"),
    ("Ten best routes on roads", "California, 10 paths", "SciPy's yen"),
    ("City map that changes", "Berlin_0_512, a tick", "SciPy's label and tcod dijkstra2d"),
    ("Small dungeon that changes", "80x50 dungeon, a tick", "SciPy's label and tcod dijkstra2d"),
    ("Turning on a game map", "den520d, a turn at 5, four headings", "hand-written A*"),
    ("Any angle on a city map", "Berlin_0_512", "w9-pathfinding, 8-way"),
    ("Field over a NumPy raster", "1000x1000 smooth terrain, field", "scikit-image MCP_Geometric"),
    ("Volume, 26 neighbours", "A cube of 128, costs 1 to 5, 26 neighbours", "dijkstra3d"),
    ("30 monsters, one by one", "80x50 dungeon, 30 monsters, the others as walls", "tcod AStar"),
    ("400 agents", "random-32-32-10, 400 agents", "pymapf"),
]
SHORT_NAMES = {
    "networkx min-cost flow": "networkx",
    "SciPy's yen": "SciPy",
    "SciPy's label and tcod dijkstra2d": "SciPy and tcod",
    "scikit-image MCP_Geometric": "scikit-image",
    "tcod AStar": "tcod",
}


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}" if value >= 10 else f"{value:.2g}"


def with_aim(result):
    """A line for the log."""
    is_row = isinstance(result, Row)
    aim = result.target if is_row else result.most or result.least
    verdict = f" aim {aim:.4g}{'' if result.met else ' (missed)'}" if aim else ""
    return (race_line([result]) if is_row else fact_line(result)) + verdict


def race_line(rows):
    """One work against all its peers."""
    ratios = ", ".join(f"**{number(row.ratio)}** {row.peer}" for row in rows)
    notes = "; ".join(dict.fromkeys(row.note for row in rows if row.note))
    return f"| {rows[0].work} | {number(rows[0].ours * 1000)} | {ratios} |" + (
        notes and f" {notes} |"
    )


def fact_line(fact):
    return f"| {fact.work} | {number(fact.value)} {fact.unit} |"


def race_table(results):
    rows = [result for result in results if isinstance(result, Row)]
    lines = [race_line(list(same)) for _, same in groupby(rows, lambda row: row.work)]
    if any(row.note for row in rows):
        return ["| Work | ms | Times as fast as | Note |", "|---|--:|---|---|", *lines]
    return lines and ["| Work | ms | Times as fast as |", "|---|--:|---|", *lines]


def fact_table(results):
    lines = [fact_line(result) for result in results if isinstance(result, Fact)]
    return lines and ["| Measure | Value |", "|---|--:|", *lines]


def tables(sections):
    """The text of each section on the performance page, and on the page of details."""
    jobs, details = {}, {}
    for title, results in sections.items():
        races, facts = "\n".join(race_table(results)), "\n".join(fact_table(results))
        jobs[title] = "" if title in DETAILS else races
        details[title] = f"{races}\n\n{facts}".strip() if title in DETAILS else facts
    return jobs, details


def page(texts, level):
    return "\n".join(f"{level} {title}\n\n{text}\n" for title, text in texts.items() if text)


def write(sections, titles, queries, folder):
    """Replace some sections of the two pages, and redraw the chart."""
    for name, level, texts in zip(
        ["jobs", "details"], ["###", "##"], tables(sections), strict=True
    ):
        file = folder / f"{name}.md"
        before = f"\n{file.read_text('utf-8')}".split(f"\n{level} ")[1:] if file.exists() else []
        texts = dict(section.strip().split("\n\n", 1) for section in before) | texts
        file.write_text(page({title: texts.get(title) for title in titles}, level), "utf-8")
    (folder / "machine.md").write_text(machine(queries), "utf-8")
    summarise(folder)


def summarise(folder):
    """Write the first table and the chart, from the figures that stand in the other tables."""
    text, rows = (folder / "jobs.md").read_text("utf-8"), []
    for label, work, peer in HEADLINES:
        pattern = rf"^\| {re.escape(work)} \|.*\*\*([\d.,]+)\*\* {re.escape(peer)}(,| \|)"
        if found := re.search(pattern, text, re.MULTILINE):
            rows.append((label, SHORT_NAMES.get(peer, peer), found[1]))
    lines = [f"| {label} | {peer} | **{ratio}** |\n" for label, peer, ratio in rows]
    table = "| Work | Peer | Times as fast |\n|---|---|--:|\n" + "".join(lines)
    (folder / "summary.md").write_text(table, "utf-8")
    ratios = {f"{label} / {peer}": float(ratio.replace(",", "")) for label, peer, ratio in rows}
    chart(ratios, folder / "speed.svg")


def machine(queries):
    peers = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    return (
        f"Measured with CPython {platform.python_version()} on {platform.system()}, "
        f"{platform.machine()}, {os.cpu_count()} cores, with {queries} queries a map. "
        f"Peers: {peers}.\n"
    )


def chart(ratios, file):
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "gridroute", "font.size": 10})
    figure, axes = pyplot.subplots(figsize=(8, 0.9 + 0.27 * len(ratios)), layout="constrained")
    colours = ["#2a78b5" if ratio >= 1 else "#d9622b" for ratio in ratios.values()]
    bars = axes.barh(list(ratios), [ratio - 1 for ratio in ratios.values()], left=1, color=colours)
    axes.bar_label(bars, list(map(number, ratios.values())), padding=3)
    axes.set(xscale="log", xlabel="Times as fast as the peer", xlim=(0.015, 800))
    axes.set_xticks([0.1, 1, 10, 100], ["0.1", "1", "10", "100"])
    axes.invert_yaxis()
    axes.margins(y=0.01)
    axes.axvline(1, color="#444444", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, metadata={"Date": None})
