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
    "semita",
    "nano-astar",
    "routingkit-cch",
    "numba",
]

MODES = "Both modes"
# The races of these sections are too fine for the performance page, and stand with the facts.
DETAILS = ["Other options", "Overheads", "In a game"]
# What the first table and the chart show: for each label, a work of the section on both modes.
HEADLINES = {
    "Game and city maps, 8-way": "8-way, game and city maps",
    "Small rooms, 8-way": "8-way, 8room_000",
    "Narrow maze, 8-way": "8-way, maze512-1-0",
    "Eleven maps, 4-way": "4-way, all eleven maps",
    "Terrain, 4-way": "512x512 at costs 1 to 5, a 4-way path",
    "Terrain, 8-way": "512x512 at costs 1 to 5, an 8-way path",
    "Field over a raster": "A field over a 1000x1000 raster",
    "Volume of terrain": "A cube of 128 at costs 1 to 5, 6 neighbours",
    "Roads": "California, unprepared",
    "Roads, prepared": "California, prepared",
    "30 monsters, small dungeon": "80x50 dungeon, 30 monsters one by one",
    "30 monsters, large dungeon": "200x200 dungeon, 30 monsters one by one",
    "Small dungeon that changes": "80x50 dungeon, a tick",
    "City map that changes": "Berlin_0_512, a tick",
    "Big lem-in farms": "route_ants, big maps",
}
SHORT_NAMES = {
    "networkx min-cost flow": "networkx",
    "SciPy's label and tcod dijkstra2d": "SciPy and tcod",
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
    if (row := rows[0]).plain:
        plain, fast = number(row.theirs / row.plain), number(row.ratio)
        return f"| {row.work} | {row.peer} | {number(row.theirs * 1000)} | {plain} | **{fast}** |"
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
    if any(row.plain for row in rows):
        head = "| Work | Fastest peer | Its ms | Standard | Accelerated |"
        return [head, "|---|---|--:|--:|--:|", *lines]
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
    for label, work in HEADLINES.items():
        pattern = (
            rf"^\| {re.escape(work)} \| ([^|]+) \| [\d.,]+ \| ([\d.]+) \| \*\*([\d.]+)\*\* \|$"
        )
        if found := re.search(pattern, text, re.MULTILINE):
            rows.append((label, SHORT_NAMES.get(found[1], found[1]), found[2], found[3]))
    lines = [f"| {label} | {peer} | {plain} | **{fast}** |\n" for label, peer, plain, fast in rows]
    table = "| Work | Fastest peer | No package | With Numba |\n|---|---|--:|--:|\n" + "".join(
        lines
    )
    (folder / "summary.md").write_text(table, "utf-8")
    chart(
        {f"{label} / {peer}": list(map(float, its)) for label, peer, *its in rows},
        folder / "speed.svg",
    )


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
    for mode, (label, colour) in enumerate([("Standard", "#d9622b"), ("Accelerated", "#2a78b5")]):
        values = [both[mode] for both in ratios.values()]
        axes.scatter(values, list(ratios), color=colour, label=label, zorder=2)
    axes.legend()
    axes.grid(axis="y", color="#e4e4e4")
    axes.set(xscale="log", xlabel="Times as fast as the fastest peer", xlim=(0.03, 100))
    axes.set_xticks([0.1, 1, 10, 100], ["0.1", "1", "10", "100"])
    axes.invert_yaxis()
    axes.margins(y=0.04)
    axes.axvline(1, color="#444444", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, metadata={"Date": None})
