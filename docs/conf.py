import pathlib
import sys
from importlib.metadata import version as installed_version

sys.path.append(str(pathlib.Path(__file__).parent / "_ext"))

project = "gridroute"
release = installed_version(project)
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_copybutton",
    "blocks",
    "playground",
    "searches",
]
exclude_patterns = ["_build", "benchmarks"]
nitpicky = True

html_theme = "furo"
html_title = project
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_search_scorer = str(pathlib.Path(__file__).parent / "_ext/scorer.js")
html_show_copyright = False
myst_enable_extensions = ["colon_fence"]
myst_heading_anchors = 3
copybutton_prompt_text = r">>> |\.\.\.(?: |$)|\$ "
copybutton_prompt_is_regexp = True
copybutton_selector = "div:not(.no-copy) > div.highlight > pre"

# The annotations are overloads and private aliases, which read worse than the docstrings do.
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_default_options = {"members": True}
napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"
# The standard library and the type variable of a state have no page here.
nitpick_ignore_regex = [
    ("py:class", r"collections\.abc\.\w+|gridroute\._world\.(path\.S|board\.Board)")
]
