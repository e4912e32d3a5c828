"""One maze in every form that people save, and the messages for what cannot be read."""

import io
import json
import random
import re
import shlex
import struct
import sys
import zlib
from contextlib import suppress
from math import inf

import numpy as np
import pandas as pd
import pytest
from helpers import RESAVES, table
from PIL import Image

from gridroute import Grid, InvalidInputError, ParseError, find_path
from gridroute.formats import read_map

ROWS = ["...#.", "##.#.", "...#.", ".###.", "....."]
MAZE = Grid.from_text(ROWS)
ONES = np.array([[int(char == "#") for char in row] for row in ROWS])
FRAME = pd.DataFrame(ONES)
NAMED = FRAME.add_prefix("col")


def joined(rows, separator="", form="{}"):
    return "".join(form.format(separator.join(map(str, row))) + "\n" for row in rows)


def saved(array):
    np.savetxt(text := io.StringIO(), array, header="a maze")
    return text.getvalue()


def read(text, **options):
    return read_map(io.BytesIO(text.encode() if isinstance(text, str) else text), **options)


CHARACTERS = {
    "plain": joined(ROWS),
    "spaced": joined(ROWS, " "),
    "spaced and padded": joined(ROWS, " ", "  {} "),
    "commas": joined(ROWS, ","),
    "quoted": joined([[f'"{char}"' for char in row] for row in ROWS], ","),
    "lists": str(list(map(list, ROWS))),
    "strings": json.dumps(ROWS, indent=1),
    "array": str(np.array(list(map(list, ROWS)))),
    "frame": pd.DataFrame(map(list, ROWS)).to_csv(),
    "printed frame": str(pd.DataFrame(map(list, ROWS))),
    "title": "Level one\n=========\n\n" + joined(ROWS),
    "title as wide as a row": "Map 1\n" + joined(ROWS),
    "size": "5 5\n" + joined(ROWS),
    "title, size and tabs": "# My maze\n5x5\n" + joined(ROWS, "", "\t\t{}"),
    "moving ai": "A maze\ntype octile\nheight 5\nwidth 5\nmap\n" + joined(ROWS).replace("#", "@"),
}
NUMBERS = {
    "digits": joined(ONES),
    "size and digits": "5\n" + joined(ONES),
    **{f"parted by {it!r}": joined(ONES, it) for it in [",", ";", "\t", " ", ", ", "   "]},
    **{f"trailing {it!r}": joined(ONES, it, "{}" + it) for it in ",;\t "},
    "rows that end in semicolons": joined(ONES, ",", "{};"),
    "floats": saved(ONES),
    "decimal commas": FRAME.astype(float).to_csv(sep=";", decimal=",", index=False),
    "list": str(ONES.tolist()),
    "assignment": "maze = [\n" + joined(ONES, ", ", "    [{}],") + "]",
    "a list to a line": joined(ONES, ", ", "[{}]"),
    "list of scalars": str(list(map(list, ONES))),
    "array": str(ONES * 1.0),
    "wrapped array": np.array2string(ONES, max_line_width=8),
    "repr": repr(ONES.astype("u1")),
    "truths": str(ONES == 1),
    "csv": FRAME.to_csv(),
    "tsv": FRAME.to_csv(sep="\t"),
    "all quoted": FRAME.to_csv(quoting=1),
    "header": FRAME.to_csv(index=False),
    "index": FRAME.to_csv(header=False),
    "names": NAMED.to_csv(index=False),
    "names and index": NAMED.to_csv(),
    "letters as names": FRAME.set_axis(list("ABCDE"), axis=1).to_csv(index=False),
    "saved twice": pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv(index=False),
    "printed frame": str(FRAME),
    "printed names": str(NAMED),
    "spreadsheet": "Maze 1,,,,,\n,,,,,\n" + joined(ONES, ",", ",{}") + ",,,,,\n",
    "size and tabs": "5 5\n" + joined(ONES, " ", "\t{}"),
}


# These labels could be cells.
COUNTED = {
    "header": {"skip_rows": 1},
    "decimal commas": {"skip_rows": 1},
    "index": {"skip_columns": 1},
}


@pytest.mark.parametrize("resave", ["utf-16", "crlf", "trailing spaces", "empty lines", "bom"])
def test_one_maze_in_every_form(resave):
    for name, text in CHARACTERS.items():
        assert read(RESAVES[resave](text)) == MAZE, name
    for name, text in NUMBERS.items():
        content = RESAVES[resave](text)
        skips = COUNTED.get(name, {})
        if skips:
            with pytest.raises(ParseError, match=next(iter(skips))):
                read(content, costs=True)
        if "skip_rows" in skips and resave == "empty lines":
            skips = {"skip_rows": 3}
        assert read(content, legend={"0": 1, "1": None}) == MAZE, name
        assert read(content, walls="1", **skips) == read(content, floors="0", **skips) == MAZE, name
        assert read(content, costs=True, **skips) == Grid.from_costs(ONES), name
        with pytest.raises(ParseError, match=r"walls='1' .*walls='0' .*costs=True"):
            read(content)


def picture(mode, kind, dark, light, **options):
    image = Image.new(mode, (5, 5))
    image.putdata([dark if wall else light for wall in ONES.flat])
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


PICTURES = [
    picture("1", "PNG", 0, 1),
    picture("L", "BMP", 127, 128),
    picture("L", "GIF", 0, 9, transparency=9),
    picture("L", "JPEG", 0, 255, quality=95),
    picture("RGB", "PPM", (0, 0, 255), (255, 255, 0)),
    picture("RGBA", "PNG", (0, 0, 0, 200), (0, 0, 0, 100)),
    picture("RGBA", "WEBP", (0, 0, 0, 255), (0, 0, 0, 0), lossless=True),
    picture("I;16", "PNG", 32767, 32768),
    picture("I;16", "PPM", 300, 40000),
    picture("I;16", "TIFF", 300, 40000),
]


@pytest.mark.parametrize("content", PICTURES, ids=range(len(PICTURES)))
def test_pictures(content):
    assert read(content, threshold=128) == MAZE


def test_pictures_that_are_refused(monkeypatch):
    for side in 10_001, 60_000:
        header = b"IHDR" + struct.pack(">II", side, side) + PICTURES[0][24:29]
        huge = PICTURES[0][:12] + header + struct.pack(">I", zlib.crc32(header)) + PICTURES[0][33:]
        with pytest.raises(ParseError, match="over the limit"):
            read(huge)
    with pytest.raises(ParseError, match="damaged"):
        read(PICTURES[0][:45])
    with pytest.raises(InvalidInputError, match="dark is a wall"):
        read(PICTURES[0], walls="1")
    monkeypatch.setitem(sys.modules, "PIL", None)
    with pytest.raises(ParseError, match="pip install pillow"):
        read(PICTURES[0])


BOXES = dict(zip(range(16), " ╵╷│╴┘┐┤╶└┌├─┴┬┼", strict=True))


def drawn(grid, post, across, down):
    """Draw a fenced grid, with S and G in its corners. With no post, draw it in boxes."""
    height, width = grid.height, grid.width

    def top(r, c):
        return 0 <= c < width and (r in (0, height) or ((r - 1, c), (r, c)) in grid.fences)

    def left(r, c):
        return 0 <= r < height and (c in (0, width) or ((r, c - 1), (r, c)) in grid.fences)

    dash, bar = "-|" if post else "─│"
    lines, marks = [], {(0, 0): "S", (height - 1, width - 1): "G"}
    for r in range(height + 1):
        arms = (
            left(r - 1, c) + 2 * left(r, c) + 4 * top(r, c - 1) + 8 * top(r, c)
            for c in range(width + 1)
        )
        walls = ((dash if top(r, c) else " ") * across for c in range(width + 1))
        lines.append("".join((post or BOXES[a]) + w for a, w in zip(arms, walls, strict=True)))
        for y in range(down * (r < height)):
            letters = (marks.get((r, c), " ") if y == 0 else " " for c in range(width + 1))
            cells = (
                (bar if left(r, c) else " ") + it.center(across) for c, it in enumerate(letters)
            )
            lines.append("".join(cells))
    return "\n".join(map(str.rstrip, lines))


@pytest.mark.parametrize(
    "style",
    [("+", 2, 1), ("+", 1, 1), ("o", 3, 1), ("+", 3, 2), ("", 3, 1), ("", 1, 1), ("", 1, 0)],
)
def test_thin_walls(style):
    for seed in range(20):
        rng = random.Random(seed)
        cells = [(r, c) for r in range(5) for c in range(6)]
        sides = [
            (a, b) for a in cells for b in cells if (b[0] - a[0], b[1] - a[1]) in [(0, 1), (1, 0)]
        ]
        grid = Grid.from_text(["." * 6] * 5).with_fences(rng.sample(sides, 18))
        text = drawn(grid, *style)
        for form in text, "A thin maze\n5 6\n" + joined(text.splitlines(), "", "\t  {} "):
            assert read(form) == grid
        if style[2]:
            assert (read(text).find("S"), read(text).find("G")) == ((0, 0), (4, 5))


def test_public_mazes(run, data):
    rows = table(data / "mazes/expected.tsv")
    for row in rows:
        _, out, err = run("path", data / "mazes" / row["file"], "--json", *row["options"].split())
        assert (json.loads(out)["moves"], err) == (int(row["steps"]), ""), row
    assert len(rows) == 8


@pytest.mark.parametrize(
    ("text", "options", "rows"),
    [
        ("S . .\n# # #", {}, ["...", "###"]),
        ("S   .\n# . #", {}, ["...", "#.#"]),
        ("S . .\n# # #", {"legend": {" ": 1}}, [".....", "#.#.#"]),
        ("S,.\n#,#", {"legend": {",": None}}, [".#.", "###"]),
        ("#,,#\n,#,", {}, ["#.#", ".#."]),
        ("+-+\n|S|\n+-+", {"legend": dict.fromkeys("+-|")}, ["###", "#.#", "###"]),
        ("o---o\no   o", {}, ["....."] * 2),
        ("Maze\n#..#", {"skip_rows": 0}, ["....", "#..#"]),
        ("1,0\n0,0", {"walls": "1"}, ["#.", ".."]),
        ("2 2\n0 1\n0 0", {"walls": "1", "skip_rows": 0}, ["..", ".#", ".."]),
        ("1,0\n \n0,0", {"walls": "1"}, ["#.", ".."]),
        ("#,,#\n,,\n,#,", {}, ["#.#", "...", ".#."]),
        ("10\n01", {"walls": "1"}, ["#.", ".#"]),
        ("-1 10 1.0\n#  0  2", {"walls": "-1, 1"}, ["#.#", "..."]),
        ("111 1\n1   1\n1 111", {"walls": "1"}, ["###.#", "#...#", "#.###"]),
        ("S 1\n1 G", {"walls": "1"}, [".#", "#."]),
        ("wall,floor\nfloor,floor", {"walls": "wall"}, ["#.", ".."]),
        ("S,G\n1,0", {"walls": "1"}, ["..", "#."]),
        ("height 1\nwidth 2\nmap\nT@", {"walls": "@"}, [".#"]),
    ],
)
def test_readings(text, options, rows):
    assert read(text, **options) == Grid.from_text(rows)


def test_costs():
    grid = read("S, 2.5, -1\ninf, None, 300", costs=True)
    assert (grid.to_rows(), grid.find("S")) == ([[1, 2.5, inf], [inf, inf, 300]], (0, 0))


@pytest.mark.parametrize(
    ("text", "options", "remedy", "rows"),
    [
        ("  S#\n  .G", {}, {"legend": {" ": 1}}, ["...#", "...."]),
        ("  01\n  00", {"walls": "1"}, {"legend": {" ": 1}}, ["...#", "...."]),
        ("S   #\n# # G", {}, {"legend": {" ": 1}}, ["....#", "#.#.."]),
        ("1,2\n0,0", {"walls": "12"}, {"walls": "1,2"}, ["##", ".."]),
        ("1,2\n0,0", {"floors": "12"}, {"floors": "1,2"}, ["..", "##"]),
        ("-1,7\n12,-1", {}, {"floors": "-1"}, [".#", "#."]),
        ("W,W,W\nS,.,G", {}, {"legend": {"W": None}}, ["###", "..."]),
        ("@@.\nT..", {}, {"legend": {"@": None, "T": None}}, ["##.", "#.."]),
    ],
)
def test_slips_are_refused_with_a_remedy_that_works(text, options, remedy, rows):
    ((name, value),) = remedy.items()
    with pytest.raises(InvalidInputError, match=re.escape(f"{name}={value!r}")):
        read(text, **options)
    assert read(text, **options | remedy) == Grid.from_text(rows)


def test_a_map_of_heights_in_letters_is_refused_for_its_letters():
    with pytest.raises(ParseError, match="legend"):
        read("Sabqponm\nabcryxxl\naccszExk")


@pytest.mark.parametrize(
    ("text", "options", "line", "cause"),
    [
        ("S..\n....\n...G", {}, 2, "equally long"),
        ("0,1,0\n0,1\n0,0,0", {"walls": "1"}, 2, "equally long"),
        ("1,,4\n2,0,9\n5,6,5\n1,1,1", {"costs": True}, 1, "'' is not a cost"),
        ("|-|\n|S|", {"legend": {"|": None}}, 1, "silent on '-'"),
        ("3 4\nS..\n..G", {}, 1, "size of 2 rows and 3 columns"),
        ("1,nan\n1,1", {"costs": True}, 1, "'nan' is not a cost"),
        ("1,1\n1,1e300", {"costs": True}, 2, "not a cost"),
        ("0;0;0\n0;1,000;0", {"walls": "1"}, 2, "not one number"),
        (str(np.zeros((99, 99), int)), {"walls": "1"}, 1, "left out"),
        ("[[0, 1],\n [0, 0]", {"walls": "1"}, 2, "brackets close"),
        ("[[[0]]]", {"walls": "1"}, 1, "nests deeper"),
        ("+--+--+\n|  |  |\n+- +--+", {}, 3, "neither a wall nor a gap"),
        ("+--+--+\n|  |  |\n+--+--+\n|  |  |", {}, 4, "middle of a cell"),
        ("+--+--+\n|   | |\n+--+--+", {}, 1, "line up"),
        (" _ _\n|S  |\n|_|_|", {"legend": {" ": 1}}, 2, "equally long"),
        ("_____\n|S  |\n|_|_|", {}, 2, "redraw"),
    ],
)
def test_faults(text, options, line, cause):
    with pytest.raises(ParseError, match=cause) as caught:
        read(text, **options)
    assert caught.value.line == line


@pytest.mark.parametrize(
    "options",
    [
        {"costs": True, "walls": "1"},
        {"costs": True, "legend": {"1": 1}},
        {"walls": 1},
        {"walls": ""},
        {"walls": "1", "floors": "0"},
        {"walls": "1", "legend": {"1": 5}},
    ],
)
def test_options_that_contradict(options):
    with pytest.raises(InvalidInputError, match="walls"):
        read("01", **options)


@pytest.mark.parametrize(
    ("text", "options", "cost"),
    [
        ("A.B\n..F", "", 2),
        ("S..G\nG...", "", 1),
        ("S..c\n.c..", "--to c", 2),
        ("*.$", "--from * --to $ --walls #", 2),
        ("S-G\n...", "--legend -=wall", 4),
        ("2,-1,3\n0,0,0", "--walls -1 --from 2 --to 3", 4),
        ("-1,7,-1\n-1,-1,-1", "--floors -1 --from 0,0 --to 0,2", 4),
        ("9 9\n0S#\n1.G", "--skip-rows 1 --skip-columns 1", 2),
        ("#..###\n#....#\n###..#", "", 3),
        ("..###\n....#\n###.#", "--to 2,3", 4),
        ("+  +  +--+\n|        |\n+--+--+  +", "", 1),
        ("+ S+--+\n|  |  G\n+  +  +\n|     |\n+--+--+", "", 3),
    ],
)
def test_ends(run, text, options, cost):
    status, out, _ = run("path", "--json", *options.split(), stdin=text)
    assert (status, json.loads(out)["cost"]) == (0, cost)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("#.#.#\n#...#\n##.##", "", "not just two openings; give --from R,C and --to R,C"),
        ("#.#\n#G#\n#.#", "", "no S or A; give --from R,C"),
        ("S.S\n..G", "", "both (0, 0) and (0, 2)"),
        ("+-+-+\n|S|G|\n+-+-+", "--wrap", "thin wall"),
        (",5,7\n2,3,4\n6,1,1", "--costs", "--skip-rows 1 --skip-columns 1 for labels"),
        ("S.G", "--threshold 9", "brightness of a picture"),
        ("01", "--costs --walls 1", "--costs gives"),
        ("S.G", "--diagonals always --diagonal-cost 0", "--diagonal-cost must"),
    ],
)
def test_mistakes(run, text, options, cause):
    status, _, err = run("path", *options.split(), stdin=text)
    assert status == 2
    assert cause in err


@pytest.mark.parametrize(
    ("text", "costs"),
    [
        ("S,1,G\n0,0,0", [4, 2, 2]),
        ("S1G\n000", [4, 2, 2]),
        ("S0G\n.#.\n...", [6, 6]),
        ("S,#,G\n7,.,7", [None, 16]),
        ("S'G\n...\n...", [4, 4]),
        ("+-----+\n|S.-.G|\n|.....|\n+-----+", [6]),
        ("S.|G\n-.|.\n+...", [7]),
        ("┌───┐\n│S#G│\n│...│\n└───┘", [4]),
        ("S  # \n#  G \n", [4]),
    ],
)
def test_each_remedy_of_a_message_gives_its_reading(run, text, costs):
    status, _, err = run("path", stdin=text)
    assert status == 2
    assert not re.search(r"legend=|walls=|costs=|None|True", err)
    flag = r"--(?:costs|(?:legend|walls) (?:'[^']*'|\"'\"|[^\s,'])+)"
    remedies = re.findall(rf"{flag}(?: {flag})*", err)
    answers = [run("path", "--json", *shlex.split(it), stdin=text)[1] for it in remedies]
    assert [json.loads(answer)["cost"] for answer in answers] == costs


def test_a_spaced_wall_is_not_walked_through():
    grid = read("S . .\n# # #\nG . .")
    assert find_path(grid, grid.find("S"), grid.find("G")) is None


@pytest.mark.parametrize("options", [{}, {"walls": "1"}, {"costs": True}])
def test_a_damaged_file_gives_a_grid_or_a_refusal(options):
    thin = [drawn(MAZE.with_fences([((0, 0), (0, 1))]), post, 2, 1) for post in ("+", "")]
    samples = [text.encode() for text in [*CHARACTERS.values(), *NUMBERS.values(), *thin]]
    pieces = [char.encode() for char in " \n\t,;\"'[]()+-|o─┼019.eS#\0\x0c\x85²"]
    pieces += [b"", b"\xff", b"9" * 5000, b"nan", b"1e999", b"\n\n"]
    rng = random.Random(0)
    for _ in range(6000):
        content = bytearray(rng.choice(samples + PICTURES * (not options)))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content) + 1)
            content[at : at + rng.choice([0, 1, 1, 6, 999])] = rng.choice(pieces)
        with suppress(InvalidInputError):
            assert read(bytes(content), **options).width > 0


@pytest.mark.parametrize("size", ["2 3", "3 2", "2x3", "3x2", "2"])
def test_a_size_line_gives_the_two_sides_in_either_order_or_the_height(size):
    assert read(f"{size}\nS.#\n..G") == Grid.from_text(["..#", "..."])


@pytest.mark.parametrize("size", ["3", "2 2", "3 3"])
def test_a_size_line_of_another_shape_is_refused(size):
    with pytest.raises(ParseError, match="size of 2 rows and 3 columns"):
        read(f"{size}\nS.#\n..G")
