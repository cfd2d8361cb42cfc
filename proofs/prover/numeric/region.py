"""Points that satisfy given comparisons.

Unknowns are placed one after another. Each has one coordinate, which is mapped into the
interval that the earlier ones leave it, over many scales and onto the ends themselves.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from random import Random

from flint import arb
from flint import ctx as arithmetic

from ...kernel.terms import ZERO, Term
from ..symbolic.unknowns import unknowns
from .placements import Bound, Constraint, Placement, arranged
from .tables import NAN, Column, Points

RETRIES = 4
_ONE, _MINUS_ONE, _HALF = arb(1), arb(-1), arb(0.5)  # converting a number costs more than adding it
_UNDERFLOW = arb((1, -(2**40)))
Coordinates = dict[Term, list[float]]
Limits = list[tuple[arb, bool] | None]  # the lower and upper bound, and whether each is strict


@lru_cache(maxsize=1 << 13)  # every region is sampled with the same seed
def _distance(coordinate: float) -> arb:
    """From 0 to infinity; 1 at 0, and doubly exponential far out."""
    stretched = math.copysign(math.expm1(min(abs(coordinate), 9.0)), coordinate)
    return arb(math.exp(stretched)) if abs(stretched) < 700 else arb(stretched).exp().mid()


def _place(coordinate: float, low: arb | None, high: arb | None, integer: bool) -> arb:
    if low is None and high is None:
        if math.isinf(coordinate):
            return arb(int(coordinate > 0))
        value = _distance(abs(coordinate) * 2 - 2.5)
        value = value if coordinate > 0 else -value
    elif low is None or high is None:
        end = low if high is None else high
        assert end is not None
        if math.isinf(coordinate):
            return end
        step = _distance(coordinate) * 3 if integer else _distance(coordinate)
        if not _MINUS_ONE <= end <= _ONE:
            step *= abs(end).mid()
        value = end + step if high is None else end - step
    elif math.isinf(coordinate):
        return high if coordinate > 0 else low
    else:
        share = (high - low) / (_ONE + _distance(abs(coordinate)))
        value = high - share if coordinate > 0 else low + share
    return (value + _HALF).mid().floor() if integer else value.mid()


def _inward(end: arb, strict: bool, integer: bool, direction: int) -> arb:
    """The first value that a bound admits, or one very near to it."""
    if not integer:
        return end
    inner = end * direction
    on_integer = inner.rad() < 1e-9 and not strict  # else err inwards
    return (inner.lower().ceil() if on_integer else inner.upper().floor() + 1) * direction


def outside(value: arb, limits: Limits) -> bool:
    lower, upper = limits
    if lower and (value <= lower[0] if lower[1] else value < lower[0]):
        return True
    return upper is not None and (value >= upper[0] if upper[1] else value > upper[0])


def limits_of(placement: Placement, points: Points) -> list[Limits]:
    """The tightest bounds in each row."""
    if points.count > 1 and not any(
        unknowns(b.slope) or unknowns(b.root) for b in placement.bounds
    ):
        return limits_of(placement, Points(1)) * points.count
    limits: list[Limits] = [[None, None] for _ in range(points.count)]
    for slope, root, strict in placement.bounds:
        rows = zip(limits, points.values(slope), points.values(root), strict=True)
        for row, gradient, end in rows:
            if not end.is_finite():
                continue
            side = 0 if gradient > 0 else 1
            end = _inward(end, strict, placement.integer, 1 - 2 * side)
            old = row[side]
            if (
                old is None
                or (end < old[0] if side else end > old[0])
                or (strict and end == old[0])
            ):
                row[side] = (end, strict and not placement.integer)
    return limits


def _column(placement: Placement, points: Points, coordinates: Sequence[float]) -> Column:
    if not (placement.bounds or placement.solutions):
        return [_place(c, None, None, placement.integer) for c in coordinates]
    column = []
    roots = [points.values(solution) for solution in placement.solutions]
    for row, limits in enumerate(limits_of(placement, points)):
        lower, upper = limits
        low, high, coordinate = lower and lower[0], upper and upper[0], coordinates[row]
        if math.isinf(coordinate):
            end = upper if lower is None or (coordinate > 0 and upper) else lower
            if end and end[1]:
                coordinate = math.copysign(3.0, coordinate) if lower and upper else -3.0
        if roots:
            pick = (coordinate > 0) + 2 * (abs(coordinate) > 1)
            value = roots[pick % len(roots)][row]
            value = value if value.is_finite() else roots[(pick + 1) % len(roots)][row]
            if placement.integer:
                value = (value + 0.5).mid().floor() if value.contains_integer() else NAN
        else:
            value = _place(coordinate, low, high, placement.integer)
        column.append(NAN if outside(value, limits) else value)
    return column


def _coordinates(random: Random, count: int, moves: bool, spread: float = 1.0) -> list[float]:
    """More of them lie on an edge if that edge moves with other unknowns."""

    def coordinate(extreme: bool, on_edge: float) -> float:
        kind = random.random()
        if kind < on_edge:
            return math.inf if kind < on_edge / 2 else -math.inf
        if extreme and kind < 0.85:
            return random.choice((-1, 1)) * random.uniform(2.3, 4.2) * spread
        return random.gauss(0, (0.9 if kind < 0.75 else 1.8) * spread)

    return [coordinate(row % 3 == 2, 0.5 if moves else 0.26) for row in range(count)]


@lru_cache(maxsize=1 << 8)
def _usual_coordinates(seed: int, place: int, count: int, moves: bool) -> list[float]:
    """Regions share them, and so share the values of unknowns that have the same fixed range."""
    return _coordinates(Random(f"{seed} {place} {count}"), count, moves)


@lru_cache(maxsize=1 << 9)
def _fixed_column(
    bounds: tuple[Bound, ...], integer: bool, coordinates: tuple[float, ...], bits: int
) -> Column:
    placement = Placement(ZERO, integer, list(bounds), [], [])
    return _column(placement, Points(len(coordinates)), coordinates)


class Region:
    def __init__(
        self, constraints: Iterable[Constraint], wanted: Iterable[Term], integers: Collection[Term]
    ) -> None:
        self.placements, self.closed = arranged(constraints, wanted, integers)
        self.unknowns = [placement.unknown for placement in self.placements]

    def draw(self, random: Random, count: int, spread: float = 1.0) -> Coordinates:
        return {p.unknown: _coordinates(random, count, p.moves, spread) for p in self.placements}

    def _checked(self, placement: Placement, table: Points, coordinates: list[float]) -> Column:
        """`NAN` itself stands where the unknown finds no place."""
        bounds = tuple(placement.bounds)
        if placement.solutions or any(unknowns(b.slope) or unknowns(b.root) for b in bounds):
            column = _column(placement, table, coordinates)
        else:
            column = _fixed_column(bounds, placement.integer, tuple(coordinates), arithmetic.prec)
        if placement.checks:
            table.columns[placement.unknown] = column
        for polynomial, relation in placement.checks:
            gaps = zip(column, table.values(polynomial), strict=True)
            column = [value if _admits(relation, gap) else NAN for value, gap in gaps]
        return [value if value.is_finite() else NAN for value in column]

    def place(
        self, coordinates: Coordinates, random: Random | None = None
    ) -> tuple[Points, list[bool]]:
        """The points, and which of them seem to satisfy everything.

        With `random`, a coordinate that fails is drawn again, in place.
        """
        count = len(next(iter(coordinates.values()), [0.0]))
        points = Points(count)
        good = [all(Points(1).truths(c.formula)[0] is not False for c in self.closed)] * count
        for index, placement in enumerate(self.placements):
            own, column = coordinates[placement.unknown], [NAN] * count
            waiting = [row for row in range(count) if good[row]]
            for retry in range(RETRIES if random and placement.checks else 0, -1, -1):
                table = points
                if len(waiting) < count or placement.checks:
                    table = points.rows(waiting, self.unknowns[:index])
                found = self._checked(placement, table, [own[row] for row in waiting])
                for row, value in zip(waiting, found, strict=True):
                    column[row] = value
                waiting = [row for row in waiting if column[row] is NAN]
                if not (retry and random and waiting):
                    break
                for row in waiting:
                    own[row] = random.gauss(0, 1.5)
            points.columns[placement.unknown] = column
            for row in waiting:
                good[row] = False
        return points, good

    def sample(self, count: int, seed: int = 0) -> Points:
        """Up to `count` points of the region, the same in every run."""
        random = Random(seed)
        columns: dict[Term, Column] = {unknown: [] for unknown in self.unknowns}
        found = 0
        for batch in (count, 3 * count):
            drawn = {
                p.unknown: list(_usual_coordinates(seed, place, batch, p.moves))
                for place, p in enumerate(self.placements)
            }
            points, good = self.place(drawn, random)
            kept = [row for row in range(points.count) if good[row]][: count - found]
            found += len(kept)
            for unknown, column in columns.items():
                column += [points.columns[unknown][row] for row in kept]
            if found >= count // 3 or not self.unknowns:
                break
        return Points(found, columns)


def _admits(relation: str, gap: arb) -> bool:
    if relation == "eq":
        return gap.is_finite() and gap.contains(0)
    if relation == "le":
        return gap >= 0 or (gap.contains(0) and _UNDERFLOW < gap.rad() < 1)  # others tell nothing
    return gap > 0 or (relation == "ne" and gap < 0)
