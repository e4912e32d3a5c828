"""The tables and the chart of the performance page."""

import os
import platform
import re
from importlib.metadata import version

from matplotlib import pyplot

from .harness import Fact, Row

PACKAGES = [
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


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}" if value >= 10 else f"{value:.2g}"


def line(result):
    if isinstance(result, Row):
        times = number(result.ours * 1000), number(result.theirs * 1000)
        cells = [result.work, result.peer, *times, f"**{number(result.ratio)}**"]
        cells += [aim(result, result.target), result.note]
    else:
        cells = [result.work, f"{number(result.value)} {result.unit}", aim(result, result.most)]
    return f"| {' | '.join(cells)} |"


def aim(result, bound):
    return "" if bound is None else f"{bound:.4g}{'' if result.met else ' (missed)'}"


def table(results):
    """The tables of one section."""
    headers = {
        Row: ["Work", "Peer", "Ours, ms", "Peer, ms", "Ratio", "Aim", "Note"],
        Fact: ["Measure", "Value", "Aim, at most"],
    }
    lines = []
    for kind, header in headers.items():
        if rows := [line(result) for result in results if isinstance(result, kind)]:
            lines += ["", f"| {' | '.join(header)} |", "|---" * len(header) + "|", *rows]
    return "\n".join(lines).strip()


def markdown(tables, queries):
    peers = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    method = (
        f"Measured with CPython {platform.python_version()} on {platform.system()}, "
        f"{platform.machine()}, {os.cpu_count()} cores, with {queries} queries a map. "
        f"Peers: {peers}."
    )
    return "\n\n".join([method, *(f"### {title}\n\n{it}" for title, it in tables.items())]) + "\n"


def tables_in(text):
    """The sections of an earlier page, by title."""
    sections = (section.partition("\n") for section in text.split("\n### ")[1:])
    return {title: body.strip() for title, _, body in sections}


def chart(text, file):
    """Draw a page's ratios to peers. A family of maps stands for its members."""
    found = re.findall(r"^\| (.*?) \| (.*?) \|.*\*\*(.*)\*\*", text, re.MULTILINE)
    rows = [Row(work, peer, 1, float(ratio.replace(",", ""))) for work, peer, ratio in found]
    rows = [row for row in rows if row.work[0] not in "48" or row.work.endswith("maps")]
    rows = [row for row in rows if row.peer != "unprepared"]
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "gridroute", "font.size": 9})
    figure, axes = pyplot.subplots(figsize=(9, 0.9 + 0.24 * len(rows)), layout="constrained")
    bars = axes.barh(
        [f"{row.work} / {row.peer}" for row in rows],
        [row.ratio - 1 for row in rows],
        left=1,
        color=["#2a78b5" if row.ratio >= 1 else "#d9622b" for row in rows],
    )
    axes.bar_label(bars, [number(row.ratio) for row in rows], padding=3)
    axes.set(xscale="log", xlabel="Peer's time over gridroute's", ylim=(len(rows) - 0.4, -0.6))
    axes.set_xlim(min(0.5, *(row.ratio / 3 for row in rows)), 4 * max(row.ratio for row in rows))
    axes.axvline(1, color="#444444", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, metadata={"Date": None})
