"""Each specialised kernel on real maps: as it is chosen, against always and never using it."""

from contextlib import contextmanager

from gridroute import Grid, Slide, Step, Step3D, find_path
from gridroute._engine.kernels import bitboard, hadlock, rook, small_board
from gridroute._engine.select import KERNELS, Kernel
from gridroute.formats import read_volume, read_volume_scenarios

from .fields import dungeon, roguelike
from .harness import DATA, Row, agree, evenly, in_turns, progress, timed
from .maps import load

MAPS = ["den520d", "8room_000", "maze512-1-0", "maze512-32-0", "random512-10-0"]
CHEBYSHEV = {"neighbours": 26, "cut_corners": True, "diagonal_costs": (1, 1)}


@contextmanager
def choosing(run, how):
    """Put a kernel first wherever it can answer, or leave it out, or leave the table as it is."""
    before = dict(KERNELS)
    for family, kernels in before.items():
        named = [Kernel(run, kernel.needs) for kernel in kernels.paths if kernel.run is run]
        others = [kernel for kernel in kernels.paths if kernel.run is not run]
        paths = {"always": named + others, "never": others, "chosen": kernels.paths}[how]
        KERNELS[family] = kernels._replace(paths=paths)
    try:
        yield
    finally:
        KERNELS.update(before)


def race(work, run, rule, pairs, **options):
    def one_pass(how):
        with choosing(run, how):
            return [timed(find_path, rule, *pair, **options) for pair in pairs]

    ways = "chosen", "always", "never"
    (ours, paths), *others = in_turns([lambda how=how: one_pass(how) for how in ways], rounds=5)
    for how, (seconds, theirs) in zip(ways[1:], others, strict=True):
        agree(work, [path.cost for path in paths], [path.cost for path in theirs])
        yield Row(work, f"{how} using it", ours, seconds, 0.85)


def choices(options):
    for name in progress(MAPS, "kernels"):
        grid, queries = load(name, options.queries // 2)
        pairs = [(query.start, query.goal) for query in queries]
        yield from race(f"Hadlock's search, {name}", hadlock.path, Step(grid), pairs)
        yield from race(f"The rook's bitboard, {name}", rook.bitboard_path, Slide(grid), pairs)
    for size in (50, 80), (128, 128), (200, 200):
        cells, hero, monsters = dungeon(*size)
        grid, pairs = Grid.from_costs(cells), [(monster, hero) for monster in monsters]
        for ways, rule in (4, Step(grid)), (8, roguelike(grid)):
            work = f"The small board, 30 monsters, {size[1]}x{size[0]}, {ways}-way"
            yield from race(work, small_board.path, rule, pairs, avoid=dict.fromkeys(monsters, 10))
    for name in progress(["Simple", "Complex"], "kernels in volumes"):
        file = DATA / f"voxel/{name}.3dmap"
        queries = sorted(read_volume_scenarios(f"{file}.3dscen"), key=lambda query: query.length)
        pairs = [(query.start, query.goal) for query in evenly(queries, options.queries // 2)]
        for moves, rule_options in ("6 neighbours", {}), ("26 at cost 1", CHEBYSHEV):
            rule = Step3D(read_volume(file), **rule_options)
            yield from race(f"The bitboard, {name}, {moves}", bitboard.path, rule, pairs)
