"""Ways of searching a region: at random, at landmarks, uphill, and along lines."""

import itertools
import math
from collections.abc import Iterable, Iterator
from random import Random

from flint import arb, fmpq

from ...kernel.terms import ONE, TWO, ZERO, Term, make, num
from ..core.context import Context
from ..numeric.landmarks import real_landmarks, recognised, simple_values, whole_landmarks
from ..numeric.margins import BLURRED, OUTSIDE, TIE, doubt, margins
from ..numeric.placements import Placement
from ..numeric.region import Limits, limits_of, outside
from ..numeric.tables import Column, Points
from .exact_points import Assignment, Target

CLIMBERS = (0, 0.04, 0.12, 0.25, 0.4, 0.6)  # where among the ranked samples they start
BROOD = 8
PEAKS = 6
Place = list[float]  # a coordinate for each unknown of a region


def _plain_values(limits: Limits, whole: bool) -> Iterator[Term]:
    yield from (ONE, *[num(fmpq(1, 2))] * (not whole), TWO, ZERO)
    yield from (num(fmpq(10) ** n) for n in (*range(1, 9), *range(-1, -5 * (not whole), -1)))
    if ends := [limit[0] for limit in limits if limit]:
        yield from map(num, simple_values(sum(ends, arb(0)) / len(ends), whole))


class Hunt(Target):
    """`goal` is the hard part of what is wanted, and gives the score to climb."""

    def __init__(self, ctx: Context, names: list[str], wanted: Term, goal: Term) -> None:
        super().__init__(ctx, names, wanted)
        self.goal, self.random = goal, Random(1)
        self.blurred = False  # whether more digits might show more
        self.summits: list[Place] = []

    def judged(self, points: Points, good: list[bool]) -> list[float]:
        self.ctx.search.tick(4)
        found = margins(self.complete(points), self.goal)
        if any(score > 0 for score in found):
            pairs = zip(found, margins(points, self.wanted), strict=True)
            found = [min(own, whole) if own > 0 else own for own, whole in pairs]
        found = [score if ok else OUTSIDE for score, ok in zip(found, good, strict=True)]
        self.blurred |= BLURRED in found or TIE in found
        return found

    def scores(self, places: list[Place]) -> tuple[Points, list[float]]:
        columns = map(list, zip(*places, strict=True))
        points, good = self.region.place(dict(zip(self.region.unknowns, columns, strict=True)))
        # Between samples, a tie is only digits running out.
        return points, [BLURRED if score == TIE else score for score in self.judged(points, good)]

    def sample(self, count: int, spread: float) -> tuple[list[Place], Points, list[float]]:
        drawn = self.region.draw(self.random, count, spread)
        points, good = self.region.place(drawn, self.random)
        places = list(map(list, zip(*drawn.values(), strict=True)))
        return places, points, self.judged(points, good)

    def first_fit(self) -> Iterator[Assignment]:
        """For each unknown in turn, the simplest value that its bounds admit."""
        points, assignment = Points(1), Assignment()
        for placement in self.region.placements:
            (limits,), x = limits_of(placement, points), placement.unknown
            for option in placement.solutions or _plain_values(limits, placement.integer):
                value = points.values(option)[0]
                trial = Points(1, {y: points.columns[y] for y in assignment} | {x: [value]})
                checks = (trial.truths(check.formula)[0] for check in placement.checks)
                if value.is_finite() and not outside(value, limits) and False not in checks:
                    points.columns[x], assignment[x] = [value], option
                    break
            else:
                return
        yield self.closed(assignment)

    def look(self, count: int, spread: float = 1.0) -> Iterator[Assignment]:
        yield from self.hits(*self.sample(count, spread)[1:])

    def hits(self, points: Points, scores: list[float]) -> Iterator[Assignment]:
        def extremity(row: int) -> tuple[int, float]:
            values = [points.columns[x][row] for x in self.region.unknowns]
            sizes = [abs(float(abs(v).log().mid())) for v in values if not v.contains(0)]
            return doubt(scores[row]), sum(sizes)

        rows = sorted((row for row, score in enumerate(scores) if score > 0), key=extremity)
        for row in rows[: 1 if rows and doubt(scores[rows[0]]) else 3]:
            yield from self.exact(points, row)

    def options(self, placement: Placement, effort: int) -> list[Term]:
        """Exact values for an unknown: its bounds, the unknowns before it, and landmarks."""
        if placement.solutions:
            return placement.solutions
        ends = [bound.root for bound in placement.bounds]
        before = self.region.unknowns[: self.region.unknowns.index(placement.unknown)]
        if placement.integer:
            ends = [make("floor", end) + step for end in ends for step in (num(0), ONE, -ONE)]
            return [*ends, *before, *whole_landmarks(self.wanted, effort > 1)]
        middles = [(a + b) / TWO for a, b in itertools.combinations(ends[:3], 2)]
        steps = [end + step for end in ends for step in (ONE, -ONE)]
        return [*ends, *before, *real_landmarks(self.wanted), *middles, *steps]

    def visit_landmarks(self, effort: int) -> Iterator[Assignment]:
        """Equality, and so the failure of a strict bound or of a divisor, needs an exact point."""
        options = {p.unknown: self.options(p, effort) for p in self.region.placements}
        widths = [len(found) for found in options.values() if len(found) > 2]
        count = 2 * sum(widths) + 2 if len(widths) < 2 else 150 * effort
        points, picks = Points(count), {}
        for placement in self.region.placements:
            x, all_limits = placement.unknown, limits_of(placement, points)
            columns = [points.values(option) for option in options[x]]
            picks[x] = [
                row // 2 % len(columns)
                if len(widths) < 2 and len(columns) > 2
                else self.pick([column[row] for column in columns], limits)
                for row, limits in enumerate(all_limits)
            ]
            points.columns[x] = [columns[pick][row] for row, pick in enumerate(picks[x])]
        scores = self.judged(points, [True] * count)
        found = {tuple(p[row] for p in picks.values()): s for row, s in enumerate(scores) if s > 0}
        for choice in sorted(found, key=lambda choice: (doubt(found[choice]), sum(choice)))[:4]:
            yield self.closed({x: options[x][i] for x, i in zip(options, choice, strict=True)})

    def pick(self, values: Column, limits: Limits) -> int:
        """One that lies between the limits, and more likely an early one."""
        for _ in range(12):
            index = int(len(values) * self.random.random() ** (2.5 if len(values) > 2 else 1))
            if values[index].is_finite() and not outside(values[index], limits):
                break
        return index

    def climb(self, generations: int, spread: float) -> Iterator[Assignment]:
        """Several starts at once, each moving to its best neighbour."""
        places, points, scores = self.sample(24 * BROOD, spread)
        yield from self.hits(points, scores)
        order = [row for row in range(len(places)) if BLURRED < scores[row] < 0]
        order.sort(key=lambda row: -scores[row])
        chosen = dict.fromkeys(order[int(len(order) * share)] for share in CLIMBERS if order)
        climbers = [(places[row], scores[row], 0.5) for row in chosen]
        for _ in range(generations if climbers else 0):
            places = [self.neighbour(at, step) for at, _, step in climbers for _ in range(BROOD)]
            points, scores = self.scores(places)
            yield from self.hits(points, scores)
            for index, (at, score, step) in enumerate(climbers):
                best = max(range(index * BROOD, (index + 1) * BROOD), key=scores.__getitem__)
                if scores[best] > score:
                    climbers[index] = places[best], scores[best], min(step * 1.3, 1)
                else:
                    climbers[index] = at, score, step * 0.35
        self.summits = [at for at, _, _ in climbers]
        for at, score, _ in climbers:
            yield from self.at_summit(at, score)

    def neighbour(self, at: Place, step: float) -> Place:
        moved, random = list(at), self.random
        several = random.random() < 0.5
        for index in range(len(at)) if several else [random.randrange(len(at))]:
            if math.isinf(at[index]):
                if random.random() < 0.3:
                    moved[index] = random.gauss(0, 2)
            elif random.random() < 0.04:
                moved[index] = math.copysign(math.inf, random.random() - 0.5)
            else:
                moved[index] += random.gauss(0, step) * random.choice((0.3, 1, 3))
        return moved

    def sweep(self, through: Place, axis: int, count: int) -> Iterator[Assignment]:
        """Along one coordinate, closing in on every peak: the highest may be a mere tangency."""

        def moved(coordinates: Iterable[float]) -> list[Place]:
            return [[*through[:axis], c, *through[axis + 1 :]] for c in coordinates]

        grid = [math.sinh(5 * (i + self.random.random()) / count - 2.5) for i in range(count)]
        points, scores = self.scores(moved(grid))
        yield from self.hits(points, scores)
        rows = [
            i
            for i in range(1, count - 1)
            if max(scores[i - 1], BLURRED) < scores[i] >= scores[i + 1]
        ]
        rows.sort(key=lambda row: -scores[row])
        peaks = [(grid[i], scores[i], (grid[i + 1] - grid[i - 1]) / 2) for i in rows[:PEAKS]]
        offsets = [k / 4 for k in range(-4, 5)]
        for _ in range(9 if peaks else 0):
            grid = [centre + width * offset for centre, _, width in peaks for offset in offsets]
            points, scores = self.scores(moved(grid))
            yield from self.hits(points, scores)
            for index, (_, _, width) in enumerate(peaks):
                own = range(index * len(offsets), (index + 1) * len(offsets))
                best = max(own, key=scores.__getitem__)
                peaks[index] = grid[best], scores[best], width / 4
        for centre, score, _ in peaks:
            yield from self.at_summit(moved([centre])[0], score)

    def sweeps(self, effort: int) -> Iterator[Assignment]:
        free = [i for i, placement in enumerate(self.region.placements) if not placement.solutions]
        if len(free) == 1:
            for side in (1.0, -1.0)[: len(self.region.unknowns)]:  # it picks among two solutions
                yield from self.sweep([side] * len(self.region.unknowns), free[0], 300 * effort)
            return
        for through, axis in itertools.product(self.summits[: effort - 1], free):
            yield from self.sweep(through, axis, 80)

    def at_summit(self, place: Place, score: float) -> Iterator[Assignment]:
        """The formula may hold only at the very top, which then has a closed form."""
        if -1e-6 < score <= TIE:
            points = self.scores([place])[0]
            assignment = self.read(points, 0) or {}
            options = [
                list(recognised(points.columns[x][0]))[:4] * (value.op == "num") or [value]
                for x, value in assignment.items()
            ]
            for choice in itertools.islice(itertools.product(*options), 40 if assignment else 0):
                snapped = dict(zip(assignment, choice, strict=True))
                if self.margins_at(snapped)[0] > 0:
                    yield self.closed(snapped)
