import codecs
import io
import random
import tracemalloc
import warnings
from contextlib import suppress
from math import inf

import pytest
from helpers import RESAVES
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gridroute import Farm, InvalidInputError, ParseError
from gridroute._world.readers import text as _text
from gridroute.formats import (
    check_moves,
    format_farm,
    parse_farm,
    read_castle,
    read_farm,
    read_map,
    read_scenarios,
    read_volume,
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

FARM = "2\n##start\nघर 0 0\n部屋 1 0\n##end\ne-x 2 0\nघर-部屋\n部屋-e-x\n"
SAMPLES = [
    (read_castle, "3\n.X.\n.X.\n...\n0 0 0 2\n"),
    (read_map, "type octile\nheight 2\nwidth 3\nmap\n.T.\n@G.\n"),
    (read_map, "S.#\n█.G\n"),
    (read_map, "#####\n#S G#\n#####\n"),
    (read_scenarios, "version 1\n0 a.map 8 4 7 0 5 3 3.83\n1 a.map 8 4 0 0 1 1 1.41\n"),
    (read_farm, FARM),
]


@pytest.mark.parametrize("resave", RESAVES)
@pytest.mark.parametrize(("read", "text"), SAMPLES)
def test_ordinary_files_read_like_clean_ones(tmp_path, read, text, resave):
    (file := tmp_path / "sample").write_bytes(RESAVES[resave](text))
    assert read(file) == read(str(file)) == read(io.StringIO(text))


def test_the_values_read():
    (grid, *ends), moving_ai, plain, spaced, queries, farm = (
        read(io.StringIO(text)) for read, text in SAMPLES
    )
    assert (grid.to_rows()[0], ends) == ([1, inf, 1], [(0, 0), (0, 2)])
    assert (moving_ai.to_rows(), moving_ai.find_all("G")) == ([[1, inf, 1], [inf, 1, 1]], [])
    assert (plain.find("G"), spaced.cost((1, 2))) == ((1, 2), 1)
    assert (queries[0].start, queries[0].goal, queries[0].height) == ((0, 7), (3, 5), 4)
    assert (farm.start, farm.end, farm.links) == ("घर", "e-x", (("घर", "部屋"), ("部屋", "e-x")))


def test_spaces_as_cells():
    assert read_map(io.StringIO("   \nS# \n #G\n   \n")).height == 4
    with pytest.raises(ParseError, match="may be open cells or padding"):
        read_map(io.StringIO("S # \n# G \n"))
    assert read_map(io.StringIO("S # \n# G \n"), legend={" ": 1}).width == 4


@pytest.mark.parametrize(
    ("read", "text", "line", "cause"),
    [
        (read_castle, "", 1, "size"),
        (read_castle, "2\n..\n.\n0 0 1 1", 3, "2 cells"),
        (read_castle, "2\n..\n.7\n0 0 1 1", 3, "'7' is not a cell"),
        (read_castle, "2\n..\n..\n0 0 1", 4, "four numbers"),
        (read_castle, "2\n..\n..\n0 0 1 2", 4, "goal's column"),
        (read_castle, "2\n..\n..\n-1 0 1 1", 4, "start's row"),
        (read_castle, "999999999999\n.", 1, "limit"),
        (read_map, "type octile\nheight 999999\nwidth 999999\nmap\n.", 4, "limit"),
        (read_map, "height 9999\nwidth 9999\nmap", 3, "ends after 0"),
        (read_map, "height 1\nwidth 1\nmap\n.\n.", 5, "past its height"),
        (read_map, "height 1\nmap\n.", 2, "width"),
        (read_map, "height 1\nwidth 2\nmap\n.x", 4, "'x' is not a cell"),
        (read_map, "\n\n...\n\n..", 5, "equally long"),
        (read_map, "\n \n", 1, "empty"),
        (read_scenarios, "version 2", 1, "version 1"),
        (read_scenarios, "version 1\n0 a 1 1 0 0 0 0", 2, "nine columns"),
        (read_scenarios, "version 1\n0 a 2 1 0 1 0 0 1", 2, "start's y"),
        (read_scenarios, "version 1\n0 a 1 1 0 0 0 0 1,5", 2, "length"),
        (read_farm, "1\n\udce9 0 0", 2, "UTF-8"),
        (read_farm, "9" * 5000, 1, "number of ants"),
        (read_farm, "1\na 0 0\nb 0 0\n##start\na-b", 5, "expected a room"),
        (read_farm, "1\na 0 0\na-b 0 0\nb-c 0 0\nc 0 0\na-b-c", 6, "may join"),
        (read_farm, "1\na 0 0\na-z", 3, "'z'"),
    ],
)
def test_faults_name_the_line_and_the_cause(read, text, line, cause):
    with pytest.raises(ParseError, match=cause) as caught:
        read(io.BytesIO(text.encode(errors="surrogateescape")))
    assert caught.value.line == line


def test_the_size_limit(tmp_path, monkeypatch):
    class Endless:
        def read(self, size):
            return b"." * size

    monkeypatch.setattr(_text, "MAX_FILE_SIZE", 3 * 2**20)
    (file := tmp_path / "large").write_bytes(b"." * 2**22)
    for source in file, Endless():
        with pytest.raises(ParseError, match="limit of 3 MiB"):
            read_map(source)


BASE = ["3", "##start", "a 0 0", "##end", "b 1 0", "c 2 0", "a-c", "c-b"]
READ, STOP, ERROR = "read", "stop", "error"


@pytest.mark.parametrize(
    ("position", "extra", "outcomes"),
    [
        (2, "# between a tag and its room", (READ, READ, READ)),
        (6, "##colour", (READ, READ, READ)),
        (6, "d -5 99999999999999999999999", (READ, READ, READ)),
        (6, "d 0 0", (READ, READ, READ)),
        (6, "d-e 0 0", (READ, READ, READ)),
        (7, "", (READ, STOP, READ)),
        (6, "d\t0\t0", (READ, STOP, ERROR)),
        (6, "d  0 0", (READ, STOP, ERROR)),
        (7, "a-b ", (READ, STOP, ERROR)),
        (7, "a - b", (READ, STOP, ERROR)),
        (7, "a-b # short", (READ, STOP, ERROR)),
        (7, "d 0 0", (READ, STOP, ERROR)),
        (6, "Lobby 0 0", (READ, STOP, ERROR)),
        (7, "c-a", (READ, READ, ERROR)),
        (7, "c-c", (READ, READ, ERROR)),
        (7, "what", (ERROR, STOP, ERROR)),
        (7, "a-z", (ERROR, STOP, ERROR)),
        (6, "c 5 5", (ERROR, STOP, ERROR)),
        (6, "##start", (ERROR, STOP, ERROR)),
        (3, "what", (ERROR, ERROR, ERROR)),
        (3, "##END", (ERROR, ERROR, ERROR)),
        (0, "0", (ERROR, ERROR, ERROR)),
    ],
)
def test_dialects(position, extra, outcomes):
    text = "\n".join([*BASE[:position], extra, *BASE[position:]])
    for dialect, outcome in zip([None, "42", "01-edu"], outcomes, strict=True):
        if outcome == ERROR:
            with pytest.raises(ParseError):
                parse_farm(text, dialect=dialect)
        elif outcome == STOP:
            with pytest.warns(UserWarning, match=f"line {position + 1}:"):
                assert parse_farm(text, dialect=dialect) == parse_farm("\n".join(BASE[:position]))
        else:
            with warnings.catch_warnings(action="error"):
                assert parse_farm(text, dialect=dialect).links[-1] == ("c", "b")


def parse_moves(source):
    return check_moves(FARM, source.read())


READERS = [*SAMPLES, (parse_moves, FARM + "\nL1-部屋\nL1-e-x L2-部屋\nL2-e-x\n")]
READERS += [(lambda file, it=it: read_farm(file, dialect=it), FARM) for it in ("42", "01-edu")]


@pytest.mark.filterwarnings("ignore:reading stopped")
@pytest.mark.parametrize(("read", "text"), READERS)
def test_any_bytes_give_a_result_or_a_parse_error(read, text):
    @given(st.binary() | st.text().map(str.encode))
    def arbitrary(content):
        with suppress(ParseError):
            assert read(io.BytesIO(content)) is not None

    arbitrary()
    rng, pieces = random.Random(0), [*" \n\t\r-#0L\0\x85²", "", "9" * 5000, "\ufeff", "##end\n"]
    for _ in range(1500):
        mutant = list(text)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(mutant))
            mutant[at : at + rng.choice([0, 1, 1, 6])] = [rng.choice(pieces)]
        with suppress(ParseError):
            assert read(io.BytesIO("".join(mutant).encode())) is not None


NAMES = st.text("ab-L#1", min_size=1, max_size=4) | st.text(min_size=1, max_size=4)


@settings(max_examples=300)
@given(st.dictionaries(NAMES, st.tuples(st.integers(), st.integers()), min_size=2), st.data())
def test_a_written_farm_reads_back_equal(rooms, draw):
    rooms = {name: at for name, at in rooms.items() if name.split() == [name] and name[0] != "#"}
    assume(len(rooms) > 1)
    room = st.sampled_from(sorted(rooms))
    ants, links = draw.draw(st.tuples(st.integers(1), st.lists(st.tuples(room, room))))
    start, end, *_ = draw.draw(st.permutations(sorted(rooms)))
    farm = Farm(ants, start, end, rooms, links)
    readings = [f"{a}-{b}" for a in rooms for b in rooms]
    assume(all(readings.count("-".join(link)) == 1 for link in farm.links))
    assert parse_farm(format_farm(farm)) == parse_farm(format_farm(farm).encode()) == farm


@pytest.mark.parametrize("names", [["a b"], [""], ["#a"], ["a", "b-c", "a-b", "c"]])
def test_a_farm_that_would_not_read_back_is_not_written(names):
    farm = Farm(1, names[0], "z", dict.fromkeys([*names, "z"], (0, 0)), [(names * 2)[:2]])
    with pytest.raises(InvalidInputError, match=r"cannot be written|two readings"):
        format_farm(farm)


def test_a_room_that_is_both_ends():
    text = "1\n##start\n##end\na 0 0"
    with pytest.raises(InvalidInputError, match="start is its end"):
        format_farm(Farm(1, "a", "a", {"a": (0, 0)}, []))
    for dialect in None, "42", "01-edu":
        with pytest.raises(ParseError, match=r"line 4: .* both ##start and ##end"):
            parse_farm(text, dialect=dialect)


def test_a_comment_may_be_latin_1():
    for text in b"#caf\xe9\n" + FARM.encode(), FARM.encode().replace(b"1 0", b"1 0 # \xe9"):
        assert parse_farm(text) == parse_farm(codecs.BOM_UTF8 + text) == parse_farm(FARM)


@pytest.mark.parametrize("read", [read_map, read_castle, read_farm, read_scenarios, read_volume])
def test_a_text_mode_file_that_does_not_decode(read):
    with pytest.raises(ParseError, match="binary mode"):
        read(io.TextIOWrapper(io.BytesIO(FARM.encode("utf-16")), "utf-8"))


@pytest.mark.parametrize("sides", ["1000000 1 1", "1 1000000 1"])
def test_a_thin_volume_takes_memory_in_step_with_its_cells(sides):
    tracemalloc.start()
    volume = read_volume(io.StringIO(f"voxel {sides}"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (volume.cost((0, 0, 0)), peak < 30 * 10**6) == (1, True)
