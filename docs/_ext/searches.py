"""The directive `searches`: three searches of one map, each a picture that leads to its player."""

import pathlib

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from gridroute import Grid, Search, draw

LEVEL = [
    "..............",
    "......#.......",
    "......#~~~....",
    "..S...~~~~..G.",
    "......~~~~....",
    "......#~~~....",
    "..............",
    "..............",
]
SEARCHES = {
    "bfs": ("BFS", 1, lambda cell: 0),
    "dijkstra": ("Dijkstra", 5, lambda cell: 0),
    "a-star": ("A*", 5, None),
}


class Searches(SphinxDirective):
    def run(self):
        folder, figures = pathlib.Path(self.env.app.outdir) / "_static/searches", []
        folder.mkdir(parents=True, exist_ok=True)
        level = Grid.from_text(LEVEL, legend={"~": 5})
        for name, (title, swamp, heuristic) in SEARCHES.items():
            seen = Grid.from_text(LEVEL, legend={"~": swamp})
            search = Search(seen, level.find("S"), level.find("G"), heuristic=heuristic)
            (folder / f"{name}.html").write_text(draw.html(level, search), "utf-8")
            field = {cell: cost for cell, cost in search.reached.items() if level.cost(cell) == 1}
            picture = draw.svg(level, paths=[search.path], field=field)
            (folder / f"{name}.svg").write_text(picture, "utf-8")
            words = f"{title}: {len(search.reached)} cells reached"
            figures.append(
                f'<a href="_static/searches/{name}.html" style="flex: 1 1 12em">'
                f'<img src="_static/searches/{name}.svg" alt="A map with a swamp">{words}</a>'
            )
        row = f'<p style="display: flex; flex-wrap: wrap; gap: 1em">{"".join(figures)}</p>'
        return [nodes.raw("", row, format="html")]


def setup(app):
    app.add_directive("searches", Searches)
    return {"parallel_read_safe": True}
