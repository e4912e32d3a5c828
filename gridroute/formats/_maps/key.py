"""What the cells of a map mean, by the options of ``read_map``."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

from ..._arguments import check_flag
from ..._errors import InvalidInputError, ParseError, show
from ..._world import Grid, Lattice
from ..._world.lattice import MAX_COST, pack
from ..._world.readers.characters import (
    MARKS,
    WALLS,
    check_legend,
    check_letters,
    default_cost,
    no_meaning,
)
from ..._world.readers.numbers import check_size, entry_cost

Legend: TypeAlias = Mapping[str, float | None]
Row: TypeAlias = tuple[int, Sequence[str]]  # A line's number, and the values on it.

_NUMBER = re.compile(r"[+-]?(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf(?:inity)?)")
_TRUTHS = {"true": 1.0, "false": 0.0}
_MISSING = ("none", "nan", "na", "null")  # These are values, though they look like names.
_NO_LETTER = "\0"


def number_of(value: str) -> float | None:
    """The number that a value spells, if any. ``True`` and ``False`` are 1 and 0."""
    lower = value.lower()
    return float(lower) if _NUMBER.fullmatch(lower) else _TRUTHS.get(lower)


def plain_form(value: str) -> str:
    """One spelling for all the ways to write a value: ``1.0``, ``1e0`` and ``1`` are ``1``."""
    number = number_of(value)
    return value if number is None else repr(number + 0.0).removesuffix(".0")


@dataclass(frozen=True)
class Key:
    """The options that give cells their meaning. ``walls`` and ``floors`` are empty if not given.

    ``no_data`` has the values, in their plain form, that a raster itself declares to be missing.
    """

    legend: Legend
    walls: str = ""
    floors: str = ""
    costs: bool = False
    no_data: frozenset[str] = frozenset()

    @classmethod
    def checked(
        cls, legend: Legend | None, walls: str | None, floors: str | None, costs: bool
    ) -> Self:
        """Refuse options that have no meaning, alone or together."""
        check_legend(legend)
        for name, given in ("walls", walls), ("floors", floors):
            if given is not None and not (isinstance(given, str) and given):
                raise InvalidInputError(
                    f"name the {name} by characters, as in {name}='1', not {show(given)}"
                )
        key = cls(legend or {}, walls or "", floors or "", check_flag("costs", costs))
        if key.costs and (key.legend or key.named):
            raise InvalidInputError(
                "costs=True gives every number its meaning, so it takes no legend, walls or floors"
            )
        if walls and floors:
            raise InvalidInputError("name the walls or the floors; all else is the other kind")
        for char, cost in key.legend.items():
            if char in key.named_values and bool(entry_cost(cost, char)) == bool(walls):
                kind = "walls" if walls else "floors"
                raise InvalidInputError(f"{char!r} is one of the {kind}, but not so in the legend")
        return key

    @property
    def named(self) -> str:
        """The walls or the floors, as text spells them."""
        return self.walls or self.floors

    @cached_property
    def named_values(self) -> frozenset[str]:
        """The walls or the floors, as a table spells them."""
        values = filter(None, map(str.strip, self.named.split(",")))
        return frozenset(map(plain_form, values))

    def names(self, char: str) -> bool:
        """Whether an option gives a character a meaning as a cell of its own."""
        is_listed = len(self.named_values) > 1 and char in ", "
        return char in self.legend or (len(char) == 1 and char in self.named and not is_listed)

    def is_name(self, value: str) -> bool:
        """Whether a value has letters, and is no number and nothing that an option names."""
        is_a_value = value in self.legend or value in self.named_values or value.lower() in _MISSING
        return any(map(str.isalpha, value)) and not is_a_value and number_of(value) is None

    def is_wall(self, char: str) -> bool:
        """Whether a character is known to be a wall."""
        return (
            self.cost(char, self.named) == 0 if self.named or char in self.legend else char in WALLS
        )

    def cost(self, value: str, named: Collection[str]) -> float | None:
        """What a value in its plain form costs: 0 for a wall, and ``None`` if nothing says."""
        if value in self.no_data:
            return 0
        if value in self.legend:
            return entry_cost(self.legend[value], value)
        if self.named:
            return int((value in named) == bool(self.floors))
        if self.costs:
            return _as_cost(value)
        return default_cost(value or " ")

    def fault(self, value: str, values: Collection[str]) -> str:
        """Why a value has no meaning among the others of its map, and how to give it one."""
        if self.costs:
            return f"{show(value)} is not a cost; write a number, with 0 for a wall"
        if number_of(value) is None:
            if len(value) == 1:
                return no_meaning(value, values)
            return f"{show(value)} has no meaning; name the walls, as in walls={value!r}"
        remedies = [f"legend={{{value!r}: None}} if it is a wall"] * (len(value) == 1)
        if not self.legend and not any(char in values for char in WALLS):
            numbers = ("1", "0") if value in "01" or "1" in values else (value,)
            remedies = [f"walls={number!r} if {number} is a wall" for number in numbers]
            if "-1" in values or sum(number_of(it) is not None for it in values) > 2:
                floor = next((it for it in ("-1", "0") if it in values), value)
                remedies.append(f"floors={floor!r} if only {floor} is open")
        if not self.legend and all(_as_cost(other) is not None for other in values):
            remedies.append("costs=True if the numbers are costs, with 0 for a wall")
        elif len(value) == 1:
            remedies.append(f"legend={{{value!r}: 5}} to give it a cost")
        return f"the number {value} is ambiguous; use {', or '.join(remedies or ['walls alone'])}"

    def grid(self, rows: Sequence[Row], has_terrain: bool = True) -> Grid:
        """The grid for rows of values, which are equally long. Its letters may be terrain."""
        check_size((len(rows), len(rows[0][1])), rows[0][0])
        plain = {value: plain_form(value) for value in set().union(*(row for _, row in rows))}
        values = set(plain.values())
        self._check_named(values)
        costs = {value: self.cost(form, self.named_values) for value, form in plain.items()}
        known = {value: cost for value, cost in costs.items() if cost is not None}
        if len(known) < len(costs):
            line, value = next((line, it) for line, row in rows for it in row if it not in known)
            raise ParseError(self.fault(plain[value], values), line)
        letter = {value: form if len(form) == 1 else _NO_LETTER for value, form in plain.items()}
        letters = tuple("".join(map(letter.__getitem__, row)) for _, row in rows)
        if has_terrain and not (self.named or self.costs):
            check_letters(letters, set(letter.values()).difference(self.legend), rows[0][0])
        return Grid(
            Lattice.from_rows([pack([known[it] for it in row]) for _, row in rows]), letters
        )

    def _check_named(self, values: set[str]) -> None:
        for named in sorted(self.named_values - values):
            if len(named) > 1 and values.issuperset(named):
                name = "walls" if self.walls else "floors"
                raise InvalidInputError(
                    f"no cell holds {named!r}; if you mean each of its characters, write "
                    f"{name}={','.join(named)!r}, and otherwise name only values that occur"
                )


def _as_cost(value: str) -> float | None:
    """Beside numbers, a map of costs may hold ``#``, ``.``, ``None`` and the marks of ends."""
    number = number_of(value)
    if number is not None:
        is_too_large = MAX_COST < number < float("inf")
        return None if is_too_large else entry_cost(number, value)
    if value == "None":
        return 0
    return default_cost(value) if len(value) == 1 and value in "#." + MARKS else None
