"""Estimates the value of a constant at which a claim stops holding. An estimate proves nothing.

Each point has its own threshold, at which the claim flips there, and the claim's is the worst of
them. Climbing on that is well conditioned even where the two sides touch for every constant.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from flint import arb

from ..kernel.meaning import defined
from ..kernel.terms import conjunction, not_, subterms, var
from ..kernel.verdicts import Claim
from ..outline import is_arithmetic
from ..prover.numeric.tables import Points
from .domain import NOWHERE, Domain, bearing_on

NEVER_HOLDS = "no value of the constant was found at which the claim holds"
SAMPLES = 80  # for each variable
GENERATIONS = 60  # likewise
_SIZES = [1e-9, 1e-6, 1e-3, 0.03, 0.2, 0.45, 0.7, 0.9, 1.1, 1.7, 2.6, 4.2, 9, 30, 1e3, 1e6, 1e12]
_GRID = [-size for size in reversed(_SIZES)] + _SIZES
_HALVINGS, _POLISHINGS, _RUN_UP = 7, 4, 6


class NoThreshold(Exception):
    """With what the samples showed instead."""


class Estimate(NamedTuple):
    direction: int  # 1 if the claim holds above the threshold, -1 if below
    value: float  # a constant that fails, next to the threshold
    point: Points  # where it fails
    bounded: bool  # False if every constant that was tried fails


class Failures:
    """Tells at which points the claim fails, each with its own value of the constant."""

    def __init__(self, claim: Claim, name: str) -> None:
        self.constant = var(name)
        statement = claim.meaning(claim.statement)
        hypotheses = [claim.meaning(h) for h in claim.hypotheses]
        hypotheses = bearing_on(statement.free | {name}, hypotheses)
        self.whole = any(h.op == "integer" and h.args[0] is self.constant for h in hypotheses)
        moving = [h for h in hypotheses if name in h.free and h.op != "integer"]
        self.admissible = conjunction(h for h in moving if h.free == {name})
        self.failure = conjunction([*moving, not_(conjunction([defined(statement), statement]))])
        if not is_arithmetic(statement):
            raise NoThreshold("the claim speaks of more than numbers, so it cannot be sampled")
        fixed = [h for h in hypotheses if name not in h.free]
        self.domain = Domain(self.failure.free - {name}, fixed)
        # The largest parts without the constant are worked out once a point.
        self.fixed = [
            part
            for part in subterms(self.failure, enter=lambda t: name in t.free or t.sort == "f")
            if name not in part.free and part.sort == "v" and part.free and not part.loose
        ]

    def at(self, points: Points, rows: list[int], constants: Sequence[float]) -> list[bool]:
        for part in self.fixed:
            points.values(part)
        table = points.rows(rows, [*self.fixed, *self.domain.variables])
        table.columns[self.constant] = list(map(arb, constants))
        return [truth is True for truth in table.truths(self.failure)]

    def grid(self) -> list[float]:
        truths = Points(len(_GRID), {self.constant: list(map(arb, _GRID))}).truths(self.admissible)
        return [value for value, truth in zip(_GRID, truths, strict=True) if truth]


class _Thresholds:
    """A score: how far the constant can go in the safe direction, and still fail at a point."""

    def __init__(self, failures: Failures, direction: int, start: float, limit: float) -> None:
        self.failures, self.direction, self.start, self.limit = failures, direction, start, limit

    def _failing(self, points: Points, trials: dict[int, float]) -> dict[int, bool]:
        constants = [self.direction * trial for trial in trials.values()]
        found = self.failures.at(points, list(trials), constants) if trials else []
        return dict(zip(trials, found, strict=True))

    def __call__(self, points: Points, floors: Sequence[float]) -> list[float]:
        low, high = [NOWHERE] * points.count, {}
        starts = [max(floor, self.start) for floor in floors]
        stride = 1e-13
        trials = {row: start + stride * (1 + abs(start)) for row, start in enumerate(starts)}
        while trials:
            failing = self._failing(points, trials)
            for row, trial in trials.items():
                if failing[row]:
                    low[row] = trial
                elif low[row] > NOWHERE:
                    high[row] = trial
            stride *= 16
            trials = {
                row: min(starts[row] + stride * (1 + abs(starts[row])), self.limit)
                for row in trials
                if failing[row] and low[row] < self.limit
            }
        for _ in range(_HALVINGS if max(floors) > NOWHERE else 3 * _HALVINGS):
            trials = {row: (low[row] + end) / 2 for row, end in high.items()}
            for row, fails in self._failing(points, trials).items():
                if fails:
                    low[row] = trials[row]
                else:
                    high[row] = trials[row]
        return low


def _outset(counts: list[int]) -> tuple[int, int]:
    """The direction, and the place on the grid of the last constant that fails.

    Of several thresholds the highest is taken, so `c**2` is read with a positive c.
    """
    for place in reversed(range(len(counts) - 1)):
        if bool(counts[place]) != bool(counts[place + 1]):
            return (1, place) if counts[place] else (-1, place + 1)
    if not any(counts):
        raise NoThreshold("no value of the constant was found at which the claim fails")
    if counts[0] == counts[-1]:
        raise NoThreshold(NEVER_HOLDS)
    return (1, len(counts) - 1) if counts[0] > counts[-1] else (-1, 0)


def estimate(failures: Failures) -> Estimate:
    domain, grid = failures.domain, failures.grid()
    points, coordinates = domain.sample(SAMPLES * len(domain.region.unknowns) or 1)
    if domain.is_empty or not points.count or not grid:
        raise NoThreshold("no point was found at which the hypotheses hold")
    rows = list(range(points.count))
    counts = [sum(failures.at(points, rows, [value] * len(rows))) for value in grid]
    direction, place = _outset(counts)
    if direction < 0:
        grid, counts, place = [-value for value in grid[::-1]], counts[::-1], len(grid) - 1 - place
    # The claim may fail again further on, as `x/c` does for a negative c.
    limit = grid[place + len(list(takewhile(lambda count: not count, counts[place + 1 :])))]
    # Starting further back gives the climbers a slope where few samples fail.
    back = place
    while back > max(place - _RUN_UP, 0) and counts[back - 1] >= counts[back]:
        back -= 1
    start = grid[back]
    score = _Thresholds(failures, direction, start, limit)
    summit = domain.climb(score, points, coordinates, GENERATIONS)
    if summit is None:
        raise NoThreshold("the samples gave no threshold")
    point, value = domain.point(summit), summit.score
    for _ in range(_POLISHINGS):
        value = max(value, *score(point, [value]))
    return Estimate(direction, direction * value, point, value < limit)
