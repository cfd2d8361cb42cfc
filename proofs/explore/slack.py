"""The two sides of a step as numbers: where they come closest, and their curves along one axis."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from flint import arb, ctx, fmpq

from ..errors import InputError
from ..kernel.meaning import core
from ..kernel.syntax import read
from ..kernel.terms import Term, conjunction, le, make, num, substitute, var
from ..notation.printer import RELATIONS, show
from ..outline import is_arithmetic
from ..prover.core.relevance import is_whole
from ..prover.numeric.rationals import rational
from ..prover.numeric.tables import NAN, Points, value_of
from ..prover.symbolic.build import PRECISION
from ..prover.symbolic.solving import solve_for
from ..results import Result, Verdict
from ..suggestions import nearest
from .domain import NOWHERE, Domain, bearing_on
from .points import truth

RESOLUTION = 161
SMALL, LARGE = 1e-3, 1e9  # values outside these are too extreme to look at
TOUCHING = 1e-4  # of the largest gap on a curve
_SAMPLES, _GENERATIONS, _REFINEMENTS = 120, 25, 6
Values = dict[str, float]


class Mark(NamedTuple):
    kind: str  # tight, least gap or counterexample
    x: float
    left: float
    right: float
    gap: float


@dataclass(frozen=True)
class Curve:
    """The gap is positive where the step holds. A value that is missing is NaN."""

    axis: str | None
    others: Values
    x: list[float]
    left: list[float]
    right: list[float]
    gap: list[float]
    inside: list[bool]  # whether the hypotheses hold
    marks: list[Mark]
    logarithmic: bool
    discrete: bool


def _float(value: arb) -> float:
    number = float(value.mid()) if value.is_finite() else math.nan
    return number if math.isfinite(number) else math.nan


def _is_moderate(value: arb) -> bool:
    return value.is_zero() or SMALL <= abs(value) <= LARGE


def _end(extreme: float) -> float:
    """The end of a range that the most extreme sample suggests."""
    if abs(extreme) > 1 / SMALL:
        return math.copysign(math.inf, extreme)
    return 0.0 if abs(extreme) < SMALL**2 else extreme


def _failing_part(result: Result, parts: Sequence[Term]) -> Term:
    """The first that is false at the counterexample, or else the first."""
    if result.verdict is Verdict.REFUTED and result.counterexample:
        point = {name: read(text, "?") for name, text in result.counterexample.items()}
        claim = result.context.claim()
        return next((p for p in parts if truth(claim.holds(p, point)) is False), parts[0])
    return parts[0]


def comparison(result: Result) -> tuple[Term, list[Term]]:
    """A comparison that a statement makes, and the conditions under which it makes it."""
    formula, conditions = result.item.term, []
    while formula.op in ("implies", "and"):
        if formula.op == "and":
            formula = _failing_part(result, formula.args)
        else:
            conditions.append(formula.args[0])
            formula = formula.args[1]
    if formula.op not in (*RELATIONS, "approx") or formula.op == "in":
        raise InputError(f"this statement does not compare two sides: {show(formula)}")
    return formula, conditions


def spaced(low: float, high: float, count: int, whole: bool) -> tuple[list[float], bool]:
    """Values from one end to the other, and whether they are spaced by ratio."""
    shares = [i / (count - 1) for i in range(count - 1)]
    by_ratio = low > 0 and high > 200 * low
    values = [low * (high / low) ** s if by_ratio else low + (high - low) * s for s in shares]
    return sorted({float(round(v)) if whole else v for v in [*values, high]}), by_ratio


class Slack:
    def __init__(self, result: Result) -> None:
        self.result, claim = result, result.context.claim(result.item.term)
        self.relation, conditions = comparison(result)
        self.written = self.relation.args[:2]
        sides = [claim.meaning(side) for side in self.written]
        self.sides = [side if is_arithmetic(side) else None for side in sides]
        if not any(self.sides):
            raise InputError(f"neither side of {result.step} is a formula in numbers alone")
        names = {name for side in self.sides if side for name in side.free}
        hypotheses = [claim.meaning(h) for h in (*claim.hypotheses, *conditions)]
        with ctx.workprec(PRECISION):
            self.domain = Domain(names, bearing_on(names, hypotheses))
            self.samples, self.coordinates = self.domain.sample(_SAMPLES)
        if self.domain.is_empty or not self.samples.count:
            raise InputError(f"no point was found at which the hypotheses of {result.step} hold")
        fixed = self.domain.dependents()
        self.variables = [x.value for x in self.domain.variables if x not in fixed]
        self.variables.sort(
            key=lambda x: (x not in self.relation.free, x not in names, self.is_whole(x))
        )

    def is_whole(self, name: str) -> bool:
        return is_whole(self.domain.context, var(name))

    def require(self, name: str) -> str:
        if name not in self.variables:
            known = f"; there are {', '.join(self.variables) or 'none'}"
            hint = nearest(name, self.variables, known)
            raise InputError(f"{name} is no free variable of {self.result.step}{hint}")
        return name

    def columns(self, points: Points) -> list[list[arb]]:
        """Left side, right side and gap."""
        left, right = (points.values(s) if s else [NAN] * points.count for s in self.sides)
        sign = -1 if self.relation.op in ("gt", "ge") else 1
        return [left, right, [sign * (b - a) for a, b in zip(left, right, strict=True)]]

    def _closeness(self, points: Points, floors: Sequence[float]) -> list[float]:
        """Highest where the gap is least against the sides, among points of moderate size."""
        scores = []
        for row, (left, right, gap) in enumerate(zip(*self.columns(points), strict=True)):
            values = [points.columns[var(name)][row] for name in self.variables]
            share = _float(gap / (abs(left) + abs(right) + SMALL**3))
            moderate = all(map(_is_moderate, values)) and not math.isnan(share)
            scores.append(-share if moderate else NOWHERE)
        return scores

    @cached_property
    def tightest(self) -> dict[str, Term] | None:
        """A simple exact point about as tight as the tightest that was found."""
        left, right = self.sides
        if left is None or right is None:
            return None
        with ctx.workprec(PRECISION):
            summit = self.domain.climb(
                self._closeness, self.samples, self.coordinates, _GENERATIONS
            )
            if summit is None:
                return None
            small, large = (right, left) if self.relation.op in ("gt", "ge") else (left, right)
            size = core(make("abs", left) + make("abs", right)) + num(fmpq(1, 10**9))
            share = -summit.score + abs(summit.score) / 100 + 1e-9
            wanted = le(large - small, num(rational(arb(share)) or 0) * size)
            return self.domain.exact(self.domain.point(summit), wanted)

    @cached_property
    def counterexample(self) -> Values | None:
        """That of an erratum or a stale step is against another form than the one drawn."""
        point = self.result.counterexample
        if not point or self.result.verdict not in (Verdict.REFUTED, Verdict.UNDEFINED):
            return None
        return self._floats({name: read(point[name], "?") for name in self.variables})

    def _floats(self, point: Mapping[str, Term]) -> Values | None:
        meaning = self.result.context.claim().meaning
        with ctx.workprec(PRECISION):
            values = {n: _float(value_of(meaning(point[n]))) for n in self.variables}
        return None if any(map(math.isnan, values.values())) else values

    @cached_property
    def start(self) -> Values:
        """Where a plot begins: at the counterexample, else at a simple point."""
        with ctx.workprec(PRECISION):
            first = self.samples.rows([0], self.domain.variables)
            simple = self.domain.exact(first, conjunction([]))
            sampled = {name: _float(first.columns[var(name)][0]) for name in self.variables}
        tight = self.tightest and self._floats(self.tightest)
        tame = tight and all(v == 0 or 0.01 <= abs(v) <= 1e3 for v in tight.values())
        return (
            self.counterexample or (tame and tight) or (simple and self._floats(simple)) or sampled
        )

    def _table(self, at: Values, axis: str | None = None, xs: Sequence[float] = (0,)) -> Points:
        # A float stands for any number that rounds to it, so that 1/3 meets `x <= 1/3`.
        def ball(value: float) -> arb:
            return arb(value) if float(value).is_integer() else arb(value, abs(value) * 2**-51)

        columns = {var(name): [ball(value)] * len(xs) for name, value in at.items()}
        columns |= {var(axis): list(map(ball, xs))} if axis else {}
        return self.domain.table(columns, len(xs), self._branches)

    @cached_property
    def _branches(self) -> dict[Term, Term]:
        """Of the values that an equation leaves a variable, the one in the counterexample."""
        point, chosen = self.result.counterexample or {}, {}
        for x, options in self.domain.dependents().items() if self.counterexample else ():
            if len(options) > 1 and {*point} >= x.free.union(*[o.free for o in options]):
                values = {name: core(read(value, "?")) for name, value in point.items()}
                errors = [abs(_float(value_of(substitute(o - x, values)))) for o in options]
                chosen[x] = options[errors.index(min(errors))]
        return chosen

    def span(self, name: str, at: Values | None = None) -> tuple[float, float]:
        """A range worth looking at, for one variable with the others at a point or anywhere."""
        x, here = var(name), (at or self.start)[name]
        with ctx.workprec(PRECISION):
            point = self._table(at or self.start)
            ends: list[list[float]] = [[], []]
            for fact in self.domain.context.facts.values():
                solved = solve_for(fact.polynomial, x) if fact.relation in ("lt", "le") else None
                if solved and (at or solved[1].free <= {name}) and not fact.implied:
                    slope, root = (_float(point.values(part)[0]) for part in solved)
                    ends[slope < 0] += [root] * (math.isfinite(root) and slope != 0)
            seen = [float(value.mid()) for value in self.samples.columns[x]]
        low, high = max(ends[0], default=_end(min(seen))), min(ends[1], default=_end(max(seen)))
        if not math.isfinite(here):
            raise InputError(f"a plot needs numbers of ordinary size, and {name} has none")
        reach = max(4, *[3 * abs(v) for v in (low, high, here) if math.isfinite(v)])
        reach *= 5 if self.is_whole(name) and reach < 20 else 1
        if not math.isfinite(low):
            low = -reach if math.isinf(high) else min(high, here) - reach
        high = high if math.isfinite(high) else max(reach, low + reach)
        return (low, high) if low < high else (here - 1, here + 1)

    def curve(
        self, axis: str | None, others: Values, between: tuple[float, float] | None = None
    ) -> Curve:
        at = self.start | others
        xs, by_ratio, whole = [0.0], False, bool(axis) and self.is_whole(str(axis))
        if axis:
            xs, by_ratio = spaced(*(between or self.span(axis, at)), RESOLUTION, whole)
        with ctx.workprec(PRECISION):
            points = self._table(at, axis, xs)
            *sides, gaps = self.columns(points)
            left, right = (list(map(_float, side)) for side in sides)
            gap = [
                0.0 if value.is_finite() and value.contains(0) else _float(value) for value in gaps
            ]
            inside = self.domain.inside(points)
            marks = self._marks(at, axis, xs, gap, inside) if axis else []
        fixed = {name: value for name, value in at.items() if name != axis}
        return Curve(axis, fixed, xs, left, right, gap, inside, marks, by_ratio, whole)

    def _mark(self, kind: str, at: Values, axis: str, x: float) -> Mark:
        return Mark(kind, x, *[_float(c[0]) for c in self.columns(self._table(at, axis, [x]))])

    def _marks(
        self, at: Values, axis: str, xs: list[float], gap: list[float], inside: list[bool]
    ) -> list[Mark]:
        example = self.counterexample
        if example and all(math.isclose(at[n], example[n]) for n in at if n != axis):
            return [self._mark("counterexample", at, axis, example[axis])]
        # An open end belongs to the curve's closure, and bounds are often tight just there.
        near = [any(inside[max(i - 1, 0) : i + 2]) for i in range(len(xs))]
        rows = [i for i, g in enumerate(gap) if near[i] and not math.isnan(g)]
        rows = [i for i in rows if inside[i] or (i in (0, len(xs) - 1) and gap[i] >= 0)]
        gaps = [gap[i] for i in rows]
        if not any(gaps) or self.relation.op not in ("lt", "le", "gt", "ge"):
            return []
        dips = [
            self._refined(at, axis, xs, i) if 0 < i < len(xs) - 1 else (gap[i], xs[i])
            for k, i in enumerate(rows)
            if gaps[k] == min(gaps[max(k - 1, 0) : k + 2]) and (k == 0 or gaps[k] < gaps[k - 1])
        ]
        typical = sorted(map(abs, gaps))[len(gaps) // 2]
        touching = [x for g, x in dips if abs(g) <= TOUCHING * typical]
        if min(gaps) < -TOUCHING * typical or not touching:
            return [self._mark("least gap", at, axis, min(dips)[1])]
        return [self._mark("tight", at, axis, x) for x in touching[:6]]

    def _refined(self, at: Values, axis: str, xs: list[float], row: int) -> tuple[float, float]:
        """The least gap between a row's neighbours, and its place."""
        least = (math.inf, xs[row])
        for _round in range(_REFINEMENTS):
            ends = xs[max(row - 1, 0)], xs[min(row + 1, len(xs) - 1)]
            xs, _ = spaced(*ends, 13, self.is_whole(axis))
            points = self._table(at, axis, xs)
            rows = enumerate(zip(self.columns(points)[2], self.domain.inside(points), strict=True))
            found = [(_float(gap), i) for i, (gap, inside) in rows if inside and gap.is_finite()]
            if not found:
                break
            gap, row = min(found)
            least = gap, xs[row]
        return least
