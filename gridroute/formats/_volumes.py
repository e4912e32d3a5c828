"""Moving AI's voxel maps, and their scenarios."""

from dataclasses import dataclass

from .._errors import ParseError, show
from .._world import Lattice, Volume, Voxel
from .._world.readers.numbers import check_size
from .._world.readers.text import Source
from ._lines import Line, filled_lines, length_in, read_lines, whole_number, without_version


@dataclass(frozen=True)
class VolumeScenario:
    """One query. Its ``length`` is for ``Step3D(volume, neighbours=26)``."""

    map_name: str
    start: Voxel
    goal: Voxel
    length: float


def read_volume(path: Source) -> Volume:
    """Read a Moving AI ``.3dmap`` file: ``voxel X Y Z``, and then ``x y z`` for each wall.

    The numbers keep their order, so x is the layer.

    Args:
        path: A path, or an open file.

    Returns:
        The :class:`~gridroute.Volume`. Its open cells cost 1.

    Raises:
        ParseError: The header is missing, the volume is too large, or a wall lies outside it.

    Example:
        >>> import io
        >>> from gridroute.formats import read_volume
        >>> volume = read_volume(io.StringIO("voxel 2 3 4\\n1 0 3"))
        >>> volume.shape, volume.cost((1, 0, 3))
        ((2, 3, 4), None)
    """
    (first, header), *walls = filled_lines(read_lines(path)) or [(1, "")]
    name, *sides = header.split() or [""]
    if name.lower() != "voxel" or len(sides) != 3:
        raise ParseError(f"expected 'voxel' and three sizes, not {show(header)}", first)
    shape = tuple(whole_number(it, "a size", first, 1) for it in sides)
    check_size(shape, first)
    lattice = Lattice.open(shape)
    costs = bytearray(lattice.costs)
    for number, line in walls:
        costs[lattice.index(_voxel(line.split(), "a wall", number, shape))] = 0
    return Volume(lattice.with_costs(bytes(costs), (1, 1)))


def read_volume_scenarios(path: Source) -> list[VolumeScenario]:
    """Read a Moving AI ``.3dscen`` file.

    Args:
        path: A path, or an open file.

    Returns:
        The queries. Each has a ``map_name``, a ``start``, a ``goal`` and the published ``length``,
        which is for ``Step3D(volume, neighbours=26)``.

    Raises:
        ParseError: The map's name is missing, or a line does not have its eight numbers.

    Example:
        >>> import io
        >>> from gridroute.formats import read_volume_scenarios
        >>> (query,) = read_volume_scenarios(io.StringIO("version 1\\na.3dmap\\n0 0 0 1 2 3 4.1 1"))
        >>> query.goal, query.length
        ((1, 2, 3), 4.1)
    """
    (first, name), *queries = without_version(filled_lines(read_lines(path))) or [(1, "")]
    if not name or len(name.split()) == 8:
        raise ParseError("expected the name of the map before the queries", first)
    return [_scenario(name, line) for line in queries]


def _scenario(map_name: str, line: Line) -> VolumeScenario:
    number, words = line[0], line[1].split()
    if len(words) != 8:
        raise ParseError(
            "expected eight columns: start x, y, z, goal x, y, z, length, ratio", number
        )
    start, goal = _voxel(words[:3], "the start", number), _voxel(words[3:6], "the goal", number)
    return VolumeScenario(map_name, start, goal, length_in(words[6], number))


def _voxel(words: list[str], what: str, line: int, shape: tuple[int, ...] | None = None) -> Voxel:
    if len(words) != 3:
        raise ParseError(f"{what} is three numbers, x y z; not {show(' '.join(words))}", line)
    x, y, z = (
        whole_number(word, f"the {axis} of {what}", line, most=side - 1 if side else None)
        for word, axis, side in zip(words, "xyz", shape or (0, 0, 0), strict=True)
    )
    return x, y, z
