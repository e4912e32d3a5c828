"""All that changes with time in one world."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from math import inf
from typing import Any

from ..space import Space
from .spans import Span, Spans
from .traffic import FREE_FLOW, Traffic, profile_of

Track = Sequence[Any]  # A mover's place at time 0, 1, 2 and so on.


class Timetable:
    """When places are closed or taken, when moves are barred, and how long they take.

    Attributes:
        closed: The spans of each site that has any.
        barred: For a site and then for another, when no move between them may begin.
        watched: The places of all the sites that are keys of those two.
        has_turns: Whether there are movers, so that everything happens at whole times.
        profile: That of every move; or ``None``, if ``traffic`` must be asked about each.
    """

    def __init__(
        self,
        plain: Space[int],
        closed: Mapping[Any, Iterable[Span]],
        movers: Sequence[Track] = (),
        patrols: Sequence[Track] = (),
        traffic: Traffic = (),
    ) -> None:
        by_place = defaultdict(list, {place: list(spans) for place, spans in closed.items()})
        by_move: defaultdict[tuple[Any, Any], list[Span]] = defaultdict(list)
        rounds = [(it, inf) for it in movers] + [([*it, it[0]], len(it)) for it in patrols]
        for track, every in rounds:
            for place, span in _stays(track, every):
                by_place[place].append(span)
            for time, (a, b) in enumerate(pairwise(track)):
                for move in [(b, a), *(plain.crossed(a, b) if plain.crossed else ())] * (a != b):
                    by_move[move].append(Span(time, time + 1, every))
        self.closed = {plain.site_of(place): Spans(spans) for place, spans in by_place.items()}
        self.barred: dict[int, dict[int, Spans]] = {}
        for (a, b), spans in by_move.items():
            self.barred.setdefault(plain.site_of(a), {})[plain.site_of(b)] = Spans(spans)
        self.watched = {*by_place, *[a for a, _ in by_move]}
        self.has_turns, self.traffic = bool(rounds), traffic
        self.profile = None if callable(traffic) else profile_of(traffic)

    @property
    def has_traffic(self) -> bool:
        """Whether some move may take another time than its cost."""
        return self.profile is not FREE_FLOW


def _stays(track: Track, every: float) -> Iterable[tuple[Any, Span]]:
    """Each stay of a mover at a place. The last of one that does not begin again is endless."""
    begin = 0
    for place, turns in groupby(track):
        end = begin + len(list(turns))
        yield place, Span(begin, inf if end == len(track) and every == inf else end, every)
        begin = end
