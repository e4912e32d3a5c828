"""Files that hold no map, each with what it is and the way in."""

import re

from ..._errors import ParseError

_LOAD_WITH_NUMPY = "load it with numpy.load, and pass the array to Grid.from_costs or from_mask"
_SAVE_AS_CSV = "save the sheet as CSV"
_SEE_MANUAL = "see the manual's page 'With other libraries'"
_AS_EDGES = "pass each (from, to, cost) to Graph.from_edges"
_AS_DIRECTED = f"{_AS_EDGES}, with directed=True"

# How each begins.
_BINARY = (
    (rb"\x93NUMPY", "a NumPy .npy file", _LOAD_WITH_NUMPY),
    (rb"PK\x03\x04.{26}[^\0]{1,200}?\.npy", "a NumPy .npz archive", _LOAD_WITH_NUMPY),
    (rb"PK\x03\x04.*?xl/workbook", "an Excel .xlsx workbook", _SAVE_AS_CSV),
    (rb"PK\x03\x04.*?opendocument\.spreadsheet", "an OpenDocument spreadsheet", _SAVE_AS_CSV),
    (rb"\xd0\xcf\x11\xe0", "an Office file, such as an Excel .xls workbook", _SAVE_AS_CSV),
    (rb"PK\x03\x04", "a ZIP archive, or a workbook such as .xlsx", f"unpack it, or {_SAVE_AS_CSV}"),
    (rb"\x1f\x8b", "compressed with gzip", "unpack it, or pass gzip.open(path)"),
)

_ENDS_OF_EDGES = "|".join(
    rf"{tail}[\s,;\"]+{head}"
    for tail, head in [
        ("source", "target"),
        ("from", "to"),
        ("src", "dst"),
        ("u", "v"),
        ("tail", "head"),
        ("origin", "destination"),
        ("node_?[1a]", "node_?[2b]"),
    ]
)
# How one of its first lines begins.
_TEXT = (
    (r"p\s+sp\s+[0-9]+\s+[0-9]", "a DIMACS .gr file, which lists edges", _AS_DIRECTED),
    (r"<NUMBER OF LINKS>", "a TNTP road network, which lists edges", _AS_DIRECTED),
    (
        rf"[#,;\"\s]*+(?:id[\s,;\"]+)?(?:{_ENDS_OF_EDGES})\b",
        "a list of edges",
        f"{_AS_EDGES}, and {_SEE_MANUAL}",
    ),
    (r"<\?xml|<map\s+\w+=", "XML, such as Tiled's .tmx", _SEE_MANUAL),
    (r'\{?\s*"\w+"\s*:', "a JSON document, such as LDtk's .ldtk or Tiled's .tmj", _SEE_MANUAL),
    (r"(?:occupied|free)_thresh\s*:", "the .yaml that describes a ROS map", _SEE_MANUAL),
    (
        r"(?:north|south)\s*:\s*[-+0-9]",
        "a GRASS ASCII grid",
        "export it as an ESRI ASCII grid or a GeoTIFF, as r.out.gdal does",
    ),
)
_MAX_LINES = 100  # Of comments, before the line that shows what a file is.


def check_not_binary(content: bytes) -> None:
    """Refuse a file of a kind that is known to be no text."""
    for signature, kind, remedy in _BINARY:
        if re.match(signature, content, re.DOTALL):
            raise ParseError(f"this is {kind}, not text; {remedy}", 1)


def check_holds_map(lines: list[str]) -> None:
    """Refuse text of a kind that is known to be no map."""
    for number, line in enumerate(lines[:_MAX_LINES], 1):
        for signature, kind, remedy in _TEXT:
            if re.match(signature, line.lstrip(), re.IGNORECASE):
                raise ParseError(f"this is no map, but {kind}; {remedy}", number)
