"""A search at work, as a page: what it has reached, its frontier, and then its path."""

from itertools import chain, islice, pairwise
from typing import Any

from .._errors import InvalidInputError
from .._questions.routes import Glimpse, Search, glimpse_of
from .._rules import Hex
from ._layers import Layers, check_states, drawn_rule
from ._player import Stage

_MOST_FRAMES = 400


def search_page(stage: Stage, search: Search[Any]) -> str:
    """Run a search to its end. A long one has several steps to a frame."""
    if search.done or search.reached:
        raise InvalidInputError("this search has begun; make a new Search, and html will run it")
    frames, stride = _frames(search)
    # With `partial` or `fewest_turns`, there are several searches in a row.
    latest = {id(frame.reached): frame for frame in frames}
    orders = [list(islice(frame.places(frame.reached), frame.seen)) for frame in latest.values()]
    check_states(stage.world, chain.from_iterable(orders))
    route = search.path.states if search.path else ()
    start = next(chain.from_iterable(orders), None)
    page = stage.page(Layers(trips=[] if start is None else [(start, (route or [start])[-1])]))
    motion = {
        "orders": list(map(page.rooms, orders)),
        "frames": [
            [list(latest).index(id(it.reached)), it.seen, page.rooms(it.frontier)] for it in frames
        ],
        "stride": stride,
        "route": page.rooms(route),
        "cost": search.path and f"{search.path.cost:g}",
        "isRound": isinstance(drawn_rule(stage.world), Hex) or bool(page.scene.way),
        "unit": page.scene.unit,
    }
    return page.text("search", len(frames) - 1, pairwise(route), motion)


def _frames(search: Search[Any]) -> tuple[list[Glimpse], int]:
    """The search before it begins, after each so many steps, and at its end; and that number."""
    frames, stride = [glimpse_of(search)], 1
    while not search.done:
        if len(frames) > _MOST_FRAMES:
            frames, stride = frames[::2], 2 * stride
        search.advance(stride)
        frames.append(glimpse_of(search))
    return frames, stride
