"""Writing a farm as lem-in text."""

from ..._errors import InvalidInputError, show
from .farm import Farm
from .parse import LinkSplitter


def format_farm(farm: Farm) -> str:
    """Write a farm as lem-in text that :func:`parse_farm` reads back equal.

    Args:
        farm: The farm.

    Returns:
        The text, with a newline at its end.

    Raises:
        InvalidInputError: The format cannot hold a room's name, because it is empty, has a space
            or begins with ``#``, or because its hyphens make a link ambiguous; or the start is
            the end.

    Example:
        >>> from gridroute import Farm
        >>> from gridroute.formats import format_farm
        >>> print(format_farm(Farm(2, "a", "b", {"a": (0, 0), "b": (1, 0)}, [("a", "b")])), end="")
        2
        ##start
        a 0 0
        ##end
        b 1 0
        a-b
    """
    if not isinstance(farm, Farm):
        raise InvalidInputError(
            f"expected a Farm, not {show(farm)}; parse_farm reads one from text"
        )
    if farm.start == farm.end:
        raise InvalidInputError("a farm whose start is its end cannot be written")
    lines = [str(farm.ants)]
    for name, (x, y) in farm.rooms.items():
        if name.split() != [name] or name.startswith("#"):
            raise InvalidInputError(
                f"the room {show(name)} cannot be written: "
                "a name is one word that does not begin with #"
            )
        lines += ["##start"] * (name == farm.start) + ["##end"] * (name == farm.end)
        lines.append(f"{name} {x} {y}")
    splitter = LinkSplitter(dict(farm.rooms))
    for link in map("-".join, farm.links):
        if len(splitter.splits(link)) > 1:
            raise InvalidInputError(f"the link {show(link)} has two readings; rename a room in it")
        lines.append(link)
    return "\n".join(lines) + "\n"
