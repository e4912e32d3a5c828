"""Building an index, step by step."""

from collections.abc import Callable

from .._space.space import DenseSpace
from .dissection import Dissection, Lineage, dissect
from .draft import Draft
from .index import Index
from .memory import Allowance, check_listing, size_of_places
from .network import Levels, network_of
from .vectors import near_of

_REPORTS = 300  # About how many times progress is reported.
_WORTH_SAVING = 0.5  # What repairs need is dropped to fit, if it is over this share of the rest.


class _Progress:
    """Reports the work of some stages that take about equally long."""

    def __init__(self, report: Callable[[int, int], object], stages: int) -> None:
        self._report, self._per_stage = report, _REPORTS // stages
        self._total, self._stage, self._done = self._per_stage * stages, -1, 0

    def stage(self, work: int) -> Callable[[int], None]:
        """Begin the next stage, and return the function to tell of each piece of its work."""
        self._stage += 1
        done = 0

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            self._reach(self._per_stage * self._stage + self._per_stage * done // (work + 1))

        return advance

    def finish(self) -> None:
        self._reach(self._total)

    def _reach(self, done: int) -> None:
        if done > self._done:
            self._done = done
            self._report(done, self._total)


def build_index(
    space: DenseSpace,
    max_memory: float,
    report: Callable[[int, int], object],
    least_bits: int = 16,
) -> Index:
    """Index a space, or refuse it before the long work."""
    states, progress = space.count_open(), _Progress(report, stages=3)
    check_listing(states, max_memory)
    network = network_of(space, least_bits)
    units, bits, heaviest = network.units, network.units.bits, network.heaviest
    rows = [network.out] if network.into is network.out else [network.out, network.into]
    allowance = Allowance(max_memory, size_of_places(space.size, states), states, bits, len(rows))
    found = Dissection.empty(space.size)
    pieces: list[tuple[Levels, Lineage]] = [(it, ()) for it in network.components]
    network.components.clear()
    dissect(found, pieces, network.neighbours, allowance, progress.stage(states))
    del network

    draft = Draft(found, rows, bits)
    draft.fill_blocks(range(len(found.blocks)), progress.stage(len(found.blocks)))
    draft.link(range(len(found.hubs)))
    advance = progress.stage((1 + 2 * len(rows)) * len(found.hubs))
    draft.eliminate((), advance)
    draft.label(advance)
    if allowance.used + draft.growth > max_memory and draft.growth > _WORTH_SAVING * allowance.used:
        draft.give_up_repairs()
    allowance.add(draft.growth)
    draft.find_hops(advance)
    progress.finish()
    has_headroom = draft.has_headroom and 4 * heaviest < near_of(bits)
    size = allowance.used
    return Index(units, found, draft.sides, states, size, has_headroom, True, size / (states or 1))
