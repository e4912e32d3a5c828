"""Cutting the lines of a table into values: at a separator, by position, or within brackets."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from math import gcd

from ..._errors import ParseError, show
from ..._world.readers.characters import MARKS
from .._lines import Line
from .key import Key, Row, number_of

_IN_BRACKETS = re.compile(r"""\[|\]|'[^']*'|"[^"]*"|[^\s,\[\]]+""")
_OPENS_BRACKETS = re.compile(r"\s*(?:\w+\s*=\s*)?(?:[\w.]+\()?\[")
_AFTER_BRACKETS = re.compile(r"[\s,;]*(?:shape=\([\d, ]*\)[\s,]*)?(?:dtype=[\w'<>|]+)?\)?;?\s*")
_NUMPY_SCALAR = re.compile(r"np\.\w+\((.*)\)|np\.(True|False)_")
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+,[0-9]+(?:[eE][+-]?[0-9]+)?")
_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_WORD = re.compile(r"\w+|.?")
SAMPLE = 8  # Lines, from the end of the file, where no title is.


def is_value(text: str) -> bool:
    """Whether text can be one cell: a number, a word, one character or nothing."""
    return bool(_WORD.fullmatch(text)) or number_of(text) is not None


def cleaned(text: str) -> str:
    """A value without the spaces and quotes around it, and with a point for a decimal comma."""
    text = text.strip()
    if not text.isascii() and any(map(str.isdecimal, text)):  # Such as full-width digits.
        text = unicodedata.normalize("NFKC", text)
    if scalar := _NUMPY_SCALAR.fullmatch(text):
        text = scalar[1] or scalar[2] or ""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1].strip()
    return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text


def cleaned_rows(rows: Iterable[Row]) -> list[Row]:
    """The rows with clean values. A number such as 1,200 must have only one reading."""
    rows = list(rows)
    texts = set[str]().union(*(row for _, row in rows))
    bare = {text: text.strip().strip("'\"") for text in texts}
    unclear = {text for text in texts if _MAY_BE_THOUSANDS.fullmatch(bare[text])}
    has_decimal_comma = any(_DECIMAL_COMMA.fullmatch(bare[text]) for text in texts - unclear)
    unclear = {text for text in unclear if ("." if has_decimal_comma else ",") in text}
    for line, row in rows if unclear else ():
        if text := next((bare[text] for text in row if text in unclear), None):
            raise ParseError(
                f"{show(text)} is not one number, but has two readings; "
                f"write {re.sub('[.,]', '', text)} for thousands, or {text}0 for a fraction",
                line,
            )
    clean = {text: cleaned(text) for text in texts}
    return [(line, [clean[text] for text in row]) for line, row in rows]


def split(line: str, separator: str) -> list[str]:
    """Cut a line at a separator. A space stands for any run of blanks."""
    text = " ".join(line.split()) if separator == " " else line.rstrip(" ")
    if separator != ";" and text.endswith(";") and not text.endswith(separator + ";"):
        text = text[:-1]
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # A value is enormous, so this is no table.
        return [text]


def separator_in(lines: list[Line], key: Key) -> str:
    """What parts the values of most lines, unless it is a cell. It is empty if nothing does."""
    sample = [line.strip(" \t").removesuffix(";") for _, line in lines[-SAMPLE:] if line.strip()]
    for separator in "\t;,":
        parted = [row for line in sample if len(row := split(line, separator)) > 1]
        if 2 * len(parted) >= len(sample) > 0 and not key.names(separator):
            values = list(map(cleaned, parted[-1]))
            if 2 * sum(map(is_value, values)) > len(values):
                return separator
    return " " * _is_parted_by_blanks(lines, key)


def is_spaced_out(lines: list[Line], key: Key) -> bool:
    """Whether every odd column is blank, and the space is plainly no open cell of the map."""
    rows = [line.rstrip() for _, line in lines]
    if any(map(key.names, " ,;\t")) or any(char in key.legend for char in "+-|"):
        return False
    if max(len(row.strip()) for row in rows) < 3 or any(row[1::2].strip(" ") for row in rows):
        return False
    return any(
        not key.is_wall(char) or (char.isdigit() and char not in key.legend)
        for char in set().union(*rows).difference(MARKS, " ")
    )


def by_position(lines: list[Line]) -> Iterator[Row]:
    """Take the evenly spaced columns that hold characters. A blank in them is a cell too."""
    used = {at for _, line in lines for at, char in enumerate(line.rstrip()) if char != " "}
    first, end = min(used), max(used) + 1
    pitch = gcd(*(at - first for at in used)) or 1
    for number, line in lines:
        yield number, [char.strip() for char in line[first:end:pitch]]


def _is_parted_by_blanks(lines: list[Line], key: Key) -> bool:
    """Whether the lines hold numbers, with blanks between them and not as open cells."""
    if key.names(" ") or any(len(line.split(None, 1)) == 1 for _, line in lines):
        return False
    rows = [split(line, " ") for _, line in lines if line.strip()]
    values = set(map(cleaned, set[str]().union(*(rows[1:] or rows))))
    has_numbers = any(number_of(value) is not None for value in values)
    chars = set().union(*values, *rows[0]).difference(MARKS)
    is_drawn = not key.costs and len(chars) == 1 and chars.pop().isdigit()
    return has_numbers and not is_drawn and all(map(is_value, values))


def has_brackets(line: str, key: Key) -> bool:
    """Whether a line opens a list or an array, as Python or NumPy prints one."""
    return bool(_OPENS_BRACKETS.match(line)) and not key.names("[")


def bracketed(lines: list[Line]) -> list[Row]:
    """Each innermost pair of brackets is a row, over however many lines it runs."""
    (first, text), *rest = lines
    rows: list[tuple[int, list[str]]] = []
    depth, in_row = 0, False
    for number, line in (first, text[text.index("[") :]), *rest:
        for token in _IN_BRACKETS.finditer(line):
            if token[0] == "[":
                if in_row and not rows[-1][1]:
                    rows.pop()
                rows.append((number, []))
                depth, in_row = depth + 1, True
                if depth > 2:
                    raise ParseError("a map has rows and columns, but this nests deeper", number)
            elif token[0] == "]" and depth:
                depth, in_row = depth - 1, False
            elif token[0] == "...":
                raise ParseError("'...' stands for cells that were left out of the print", number)
            elif in_row:
                rows[-1][1].append(token[0])
            elif not depth and _AFTER_BRACKETS.fullmatch(line, token.start()):
                break
            else:
                raise ParseError(f"{show(token[0])} is outside the brackets of a row", number)
    if depth:
        raise ParseError("the map ends before its brackets close", lines[-1][0])
    return _rows_of_strings(*rows[0]) if len(rows) == 1 else list(rows)


def _rows_of_strings(number: int, values: list[str]) -> list[Row]:
    """A lone list of quoted strings holds a row in each."""
    if values and all(len(value) > 3 and value[0] in "'\"" for value in values):
        return [(number, value[1:-1]) for value in values]
    return [(number, values)]
