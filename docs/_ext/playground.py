"""A Sphinx extension: the `playground` directive, and the wheel and the Python that it runs."""

import pathlib
import shutil
from string import Template

from docutils import nodes
from hatchling.builders.wheel import WheelBuilder
from sphinx.util.docutils import SphinxDirective

HERE = pathlib.Path(__file__).parent
ROOT = HERE.parent.parent
PYODIDE_FILES = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]
MISSING = """\
```{warning}
This copy of the manual was built without Pyodide, the Python that runs in a browser, so it has no
playground. Install Node.js, run `npm ci` in the clone, and build the manual again.
```"""


def has_pyodide(config):
    return all(pathlib.Path(config.pyodide_folder, name).is_file() for name in PYODIDE_FILES)


class Playground(SphinxDirective):
    def run(self):
        self.env.note_reread()  # Pyodide may be installed between two builds.
        if not has_pyodide(self.config):
            return self.parse_text_to_nodes(MISSING)
        page = Template((HERE / "playground.html").read_text("utf-8"))
        wheel = f"gridroute-{WheelBuilder(str(ROOT)).metadata.version}-py3-none-any.whl"
        return [nodes.raw("", page.substitute(wheel=wheel), format="html")]


def add_runtime(app, exception):
    if exception or app.builder.format != "html" or not has_pyodide(app.config):
        return
    folder = pathlib.Path(app.outdir, "_static/playground")
    (folder / "pyodide").mkdir(exist_ok=True)
    for name in PYODIDE_FILES:
        shutil.copy(pathlib.Path(app.config.pyodide_folder, name), folder / "pyodide")
    list(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"]))


def setup(app):
    app.add_config_value("pyodide_folder", str(ROOT / "node_modules/pyodide"), "env")
    app.add_directive("playground", Playground)
    app.connect("build-finished", add_runtime)
    return {"parallel_read_safe": True}
