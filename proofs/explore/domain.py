"""Where a claim's hypotheses hold, and the search for the point of it that scores highest."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import arb

from ..kernel.errors import Rejected
from ..kernel.terms import FALSE, Term, conjunction, var
from ..outline import is_arithmetic
from ..prover.core.context import Context
from ..prover.core.search import Search
from ..prover.lemmas import ENGINE
from ..prover.numeric.region import Coordinates
from ..prover.numeric.tables import Points
from ..prover.refuting.hunt import Hunt
from ..prover.symbolic.algebra import size
from ..prover.symbolic.build import Stuck
from ..prover.symbolic.connectives import conjuncts

NOWHERE = -math.inf
BROOD = 8
_SHARES = (0, 0.03, 0.1, 0.3)  # of the ranked samples, where the climbers start
_WORK = 5_000  # for each hypothesis, in the prover's units
_CROWD = 12  # for each variable
_AGREEMENT, _RESTARTS = 1e-8, 3
_SMALLEST_STEP = 1e-6
_PATIENCE = 7  # generations without progress, for each variable

# The score of each row. One that cannot beat the row's floor may be given as NOWHERE.
Score = Callable[[Points, Sequence[float]], Sequence[float]]


@dataclass
class Summit:
    coordinates: list[float]
    score: float
    step: float = 0.5


def _finite(coordinate: float) -> float:
    """An infinite coordinate stands for an end; this one is just inside it."""
    return math.copysign(2.0, coordinate) if math.isinf(coordinate) else coordinate


def bearing_on(names: Iterable[str], hypotheses: Iterable[Term]) -> list[Term]:
    """The hypotheses on numbers that constrain these variables, directly or not."""
    reached, found = set(names), []
    waiting = [formula for formula in hypotheses if is_arithmetic(formula)]
    while near := [formula for formula in waiting if formula.free & reached]:
        found += near
        reached.update(*[formula.free for formula in near])
        waiting = [formula for formula in waiting if formula not in near]
    return found


class Domain:
    """Hypotheses are in core operators. Use it inside `workprec(PRECISION)`."""

    def __init__(self, names: Iterable[str], hypotheses: Sequence[Term]) -> None:
        self.condition = conjunction(hypotheses)
        self.names = sorted({*names, *self.condition.free})
        self.variables = [var(name) for name in self.names]
        self.context = Context(Search(ENGINE))
        # Small ones first: they give the signs that are needed to clear a larger one's fractions.
        pieces = [piece for formula in hypotheses for piece in conjuncts(formula) or [formula]]
        for hypothesis in sorted(pieces, key=size):
            # One that cannot be digested does not guide the samples, but still filters them.
            with suppress(Stuck, Rejected, RecursionError), self.context.search.allowing(2, _WORK):
                self.context = self.context.assuming(hypothesis)
        with self.context.search.allowing(2):
            self.hunt = Hunt(self.context, self.names, self.condition, self.condition)
        self.region = self.hunt.region
        self.is_empty = self.context.recall(FALSE) is not None

    def inside(self, points: Points) -> list[bool]:
        """A tie that the balls cannot settle counts as inside, since ends are sampled."""
        return [truth is not False for truth in points.truths(self.condition)]

    def _place(self, coordinates: Coordinates, redraw: bool = False) -> tuple[Points, list[int]]:
        """The points that lie inside, and the rows that they came from."""
        points, good = self.region.place(coordinates, self.hunt.random if redraw else None)
        inside = self.inside(self.hunt.complete(points))
        kept = [row for row in range(points.count) if good[row] and inside[row]]
        return points.rows(kept, self.variables), kept

    def _columns(self, rows: Sequence[Sequence[float]]) -> Coordinates:
        return {x: [row[i] for row in rows] for i, x in enumerate(self.region.unknowns)}

    def sample(self, count: int) -> tuple[Points, list[list[float]]]:
        """Points at many scales and on the ends, with their coordinates."""
        drawn = self.region.draw(self.hunt.random, count, spread=1.1)
        points, kept = self._place(drawn, redraw=True)
        return points, [[drawn[x][row] for x in drawn] for row in kept]

    def point(self, summit: Summit) -> Points:
        return self._place(self._columns([summit.coordinates]))[0]

    def climb(
        self, score: Score, points: Points, coordinates: list[list[float]], generations: int
    ) -> Summit | None:
        """From several of the samples at once, each moving to its best neighbour."""
        scores = score(points, [NOWHERE] * points.count)
        order = sorted((r for r, s in enumerate(scores) if s > NOWHERE), key=lambda r: -scores[r])
        if not order:
            return None
        starts = dict.fromkeys(order[int(len(order) * share)] for share in _SHARES)
        climbers = [Summit(coordinates[row], scores[row]) for row in starts]
        dimension, idle = len(self.region.unknowns), 0
        for _ in range(generations * dimension):
            moving = [climber for climber in climbers if climber.step > _SMALLEST_STEP]
            if not moving or idle > _PATIENCE * dimension:
                break
            idle = 0 if self._advance(moving, score) else idle + 1
        if dimension > 1:
            # On its own first, since a corner that a climber found would draw it all there.
            crowd = self._crowd(score, [0.0] * dimension, 1.1)
            self._evolve(crowd, score, generations * dimension)
            climbers += crowd[:1]
            for _ in range(_RESTARTS):
                best = max(climbers, key=lambda climber: climber.score)
                reached, crowd = best.score, self._crowd(score, best.coordinates, 0.15)
                climbers += crowd
                self._evolve([best, *crowd], score, generations * dimension)
                if max(climber.score for climber in climbers) - reached < 10 * _AGREEMENT:
                    break
        return max(climbers, key=lambda climber: climber.score)

    def _crowd(self, score: Score, centre: list[float], spread: float) -> list[Summit]:
        """The best of many points around a centre."""
        gauss, count = self.hunt.random.gauss, _CROWD * len(centre)
        rows = [[gauss(_finite(x), spread) for x in centre] for _ in range(6 * count)]
        crowd = [Summit(row, NOWHERE) for row in rows]
        self._offer(crowd, rows, score)
        return sorted((m for m in crowd if m.score > NOWHERE), key=lambda m: -m.score)[:count]

    def _evolve(self, crowd: list[Summit], score: Score, generations: int) -> None:
        """Differential evolution, whose steps follow a ridge or a curved border."""
        random = self.hunt.random
        for _ in range(generations):
            crowd.sort(key=lambda member: -member.score)
            if not crowd or crowd[0].score - crowd[len(crowd) // 2].score < _AGREEMENT:
                return
            rows = []
            for _member in crowd:
                base = random.choice(crowd[: len(crowd) // 3 + 1]).coordinates
                a, b = (random.choice(crowd).coordinates for _ in range(2))
                weight = random.uniform(0.4, 1.1)
                rows.append(
                    [
                        x
                        if math.isinf(x) and random.random() < 0.8
                        else _finite(x) + weight * (_finite(y) - _finite(z))
                        for x, y, z in zip(base, a, b, strict=True)
                    ]
                )
            self._offer(crowd, rows, score)

    def _offer(self, owners: list[Summit], rows: list[list[float]], score: Score) -> None:
        """Each owner moves to its row, if that scores higher."""
        points, kept = self._place(self._columns(rows))
        scores = score(points, [owners[row].score for row in kept]) if kept else []
        for row, value in zip(kept, scores, strict=True):
            if value > owners[row].score:
                owners[row].coordinates, owners[row].score = rows[row], value

    def _advance(self, climbers: list[Summit], score: Score) -> bool:
        """One generation. Whether any climber gained more than rounding."""
        owners = [climber for climber in climbers for _ in range(BROOD)]
        before = [climber.score for climber in climbers]
        self._offer(owners, [self.hunt.neighbour(o.coordinates, o.step) for o in owners], score)
        for climber, old in zip(climbers, before, strict=True):
            climber.step = min(climber.step * (1.3 if climber.score > old else 0.5), 1.0)
        return any(c.score - old > 1e-10 for c, old in zip(climbers, before, strict=True))

    def exact(self, point: Points, wanted: Term) -> dict[str, Term]:
        """The simplest exact point near a sampled one at which a formula seems to hold too."""
        with self.context.search.allowing(2):
            hunt = Hunt(self.context, self.names, conjunction([self.condition, wanted]), wanted)
            assignment = next(hunt.exact(point, 0), {})
        return {x.value: value for x, value in assignment.items()}

    def dependents(self) -> dict[Term, list[Term]]:
        """The variables that an equation fixes, in order, each with its possible values."""
        solved = {p.unknown: p.solutions for p in self.region.placements if p.solutions}
        return solved | {x: [value] for x, value in self.hunt.derived.items()}

    def table(
        self, columns: Mapping[Term, list[arb]], count: int, branches: Mapping[Term, Term]
    ) -> Points:
        """Points from the values of the independent variables."""
        points = Points(count, columns)
        for x, options in self.dependents().items():
            points.columns[x] = points.values(branches.get(x, options[0]))
        return points
