"""A rule around another, for vehicles that pay for turning or may not make some turns."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from math import inf
from typing import Any

from .._arguments import FrozenMap, as_number, check_amount, check_count, is_number, is_pair
from .._errors import InvalidInputError, show
from .._moves.move_sets import Turnings
from .._space import Space
from .._space.vehicle.roads import angle_between
from .._space.vehicle.space import BoardVehicleSpace, GraphVehicleSpace, VehicleSpace
from .._space.vehicle.steering import Facing, Steering, extra_cost
from .._world import Board, Graph, Grid, S
from .._world.caches import lazy
from .._world.lattice import MAX_COST
from .base import CompiledRule, MoveRule, check_not_replaced, overrides
from .compile import space_of
from .edge import Edge
from .hex import Hex
from .prepared import unprepared
from .step import Step


@dataclass(frozen=True)
class Turning(CompiledRule[S]):
    """The moves of another world, with a price or a ban on turns.

    Ends and results are plain cells or nodes, and a route may pass one twice. A portal, or a link
    that replaces no step, keeps the heading. It is no turn, and does not count in a leg.
    :doc:`/turning` lists the questions that take this rule.

    Attributes:
        world: A :class:`Grid`, a :class:`Step`, a :class:`Hex` or a :class:`Graph`.
        turn_cost: The price of a right angle; other angles pay in proportion. Or a mapping from
            whole degrees to prices, such as ``{45: 1, 90: 3}``, which bans every other turn.
        straight: The least and the most moves of every straight leg, the first and the last
            included. ``None`` is no upper bound.
        turns: An extra cost, or ``None`` for a ban, for going from a through b to c: as a mapping
            from ``(a, b, c)``, or a function of the three. It is the only option on a graph.

    Raises:
        InvalidInputError: The world is of another kind, an option is malformed, or no turn in this
            world has any of the angles in ``turn_cost``.

    Example:
        >>> from gridroute import Grid, Turning, find_path
        >>> rule = Turning(Grid.from_text(["...", "..."]), turn_cost=5)
        >>> find_path(rule, (0, 0), (1, 2)).cost
        8
        >>> find_path(rule, rule.facing((0, 0), "D"), (1, 2)).labels
        ('D', 'R', 'R')
    """

    world: MoveRule[S] | Graph[S] | Board[S]
    _: KW_ONLY
    turn_cost: float | Mapping[int, float | None] = 0
    straight: tuple[int, int | None] = (1, None)
    turns: Mapping[tuple[S, S, S], float | None] | Callable[[S, S, S], float | None] | None = field(
        default=None, hash=False
    )

    def __post_init__(self) -> None:
        check = self._plain.check
        object.__setattr__(self, "turn_cost", _checked_turn_cost(self.turn_cost))
        object.__setattr__(self, "straight", _checked_straight(self.straight))
        object.__setattr__(self, "turns", _checked_turns(self.turns, check))
        bearings = self._space.steering.roads.bearings
        if not bearings and (self.turn_cost != 0 or self.straight != (1, None)):
            raise InvalidInputError(
                "the edges of a graph have no direction, so turn_cost and straight have no "
                "meaning on one; give the price of each turn in turns"
            )
        angles = {round(angle_between(a, b)) for a in bearings for b in bearings} - {0}
        if (
            isinstance(self.turn_cost, Mapping)
            and self.turn_cost
            and angles.isdisjoint(self.turn_cost)
        ):
            raise InvalidInputError(
                f"turn_cost would ban every turn, since the angles in this world are "
                f"{sorted(angles)}; use those, or turn_cost={{}} to ban them all"
            )

    def facing(self, cell: Any, label: Any) -> Any:
        """Return a start, a goal or a stop that has a heading.

        From such a start the vehicle may turn at once, at the usual price, as if it had just
        stepped in from behind. At a goal it is the heading of the last move.

        Args:
            cell: The cell, or on a graph the node.
            label: The label of a move, such as ``"R"``; on a graph, the node that one came from.

        Returns:
            A value to pass in place of the cell.

        Raises:
            InvalidInputError: No move has that label, or no edge leads from that node.

        Example:
            >>> from gridroute import Grid, Turning, find_path
            >>> rule = Turning(Grid.from_text(["..", ".."]), turn_cost=1)
            >>> find_path(rule, (0, 0), rule.facing((1, 1), "R")).labels
            ('D', 'R')
        """
        return self.check(
            Facing(cell, label) if self._space.lattice else Facing(cell, origin=(label,))
        )

    def check(self, state: Any) -> Any:
        """Return a cell, a node or a value from :meth:`facing` in its normal form."""
        return self._space.check(state)

    def moves(self, state: Any) -> Iterable[tuple[Any, float]]:
        """Return the moves from a place, with their turns. Each leads to a place with a heading."""
        steering = self._steering
        moves = steering.moves(steering.start_state(self._space.check(state)))
        return [(steering.facing(successor), cost) for successor, cost in moves]

    def label(self, state: Any, successor: Any) -> str:
        """Return the label that a move has in the world."""
        if isinstance(successor, Facing) and successor.label and not successor.origin:
            return successor.label
        return self._plain.label(place_of(state), place_of(successor))

    def estimate(self, state: Any, goal: Any) -> float:
        """Return the world's estimate, which leaves turns out."""
        return self._plain.estimate(place_of(state), place_of(goal))

    @lazy
    def _plain(self) -> Step | Hex | Edge[Any]:
        world = unprepared(self.world)
        if isinstance(world, Grid | Graph):
            return Step(world) if isinstance(world, Grid) else Edge(world)
        for base in Step, Hex, Edge:
            if isinstance(world, base):
                if any(overrides(world, base, it) for it in ("moves", "check", "label")):
                    raise InvalidInputError(
                        f"Turning cannot tell the headings of {type(world).__name__}, which has "
                        "moves or labels of its own; list its moves as a Graph, and use turns"
                    )
                return world
        raise InvalidInputError(f"Turning needs a Grid, Step, Hex or Graph, not {show(world)}")

    @lazy
    def _options(self) -> Turnings:
        turn_cost: Any = self.turn_cost
        return Turnings(turn_cost, self.straight[0], self.straight[1] or inf, self.turns)

    @lazy
    def _space(self) -> VehicleSpace[Any]:
        plain: Any = space_of(self._plain)
        return (BoardVehicleSpace if plain.lattice else GraphVehicleSpace)(plain, self._options)

    @lazy
    def _steering(self) -> Steering:
        """With every bound on legs, since a rule around this one may make any route."""
        return Steering(self._space.steering.roads, self._options)

    def _compiled(self) -> Space[int]:
        check_not_replaced(self, Turning, "use turns, or ")
        return self._space


def plain_rule_of(rule: Turning[S]) -> MoveRule[Any]:
    """The rule whose moves a ``Turning`` makes."""
    return rule._plain


def place_of(state: Any) -> Any:
    """A cell or a node without its heading, if it has one."""
    return state.place if isinstance(state, Facing) else state


def _checked_turn_cost(given: Any) -> float | Mapping[int, float]:
    """A number; or the prices by whole degrees, with infinity for a ban."""
    if not isinstance(given, Mapping):
        cost = check_amount("turn_cost", given)
        if cost > MAX_COST:
            raise InvalidInputError(
                f"turn_cost must be a finite price, not {show(given)}; to ban turns, give a "
                "mapping of the others, such as {90: 1}"
            )
        return cost
    prices = {}
    for angle, price in given.items():
        if not (is_number(angle) and 0 <= angle <= 180) or (angle == 0 and price != 0):
            raise InvalidInputError(
                f"turn_cost maps the degrees of a turn, above 0 and up to 180, to its price; not "
                f"{show(angle)}. Left and right cost the same, unless turns says otherwise"
            )
        cost = check_amount(f"the price of a turn by {angle} degrees", price)
        if MAX_COST < cost < inf:
            raise InvalidInputError(f"the price of a turn by {angle} degrees is too large")
        prices[round(as_number(angle))] = cost
    return FrozenMap(prices)


def _checked_straight(given: Any) -> tuple[int, int | None]:
    if not is_pair(given) or isinstance(given, str | set | frozenset):
        raise InvalidInputError(f"straight is (least, most), such as (4, 10); not {show(given)}")
    least, most = given
    least = max(check_count("the least moves of a leg", least, 0), 1)
    is_unbounded = most is None or as_number(most) == inf
    return least, None if is_unbounded else check_count("the most moves of a leg", most, least)


def _checked_turns(given: Any, check: Callable[[Any], Hashable]) -> Any:
    if given is None or callable(given):
        return given
    if not isinstance(given, Mapping):
        raise InvalidInputError(
            f"turns is {{(a, b, c): cost or None}} or a function of the three, not {show(given)}; "
            "to ban a list of turns, pass dict.fromkeys(them)"
        )
    turns = {}
    for turn, cost in given.items():
        if not isinstance(turn, tuple) or len(turn) != 3:
            raise InvalidInputError(f"a key of turns is (a, b, c), not {show(turn)}")
        turns[tuple(map(check, turn))] = None if (extra := extra_cost(cost, turn)) == inf else extra
    return FrozenMap(turns)
