"""Cut the ranges of the atoms, until each part is plain from coefficients or from enclosures."""

from collections.abc import Callable, Mapping
from typing import Any

from flint import ctx as arithmetic
from flint import fmpq, fmpq_poly

from ...kernel.errors import Rejected
from ...kernel.evaluation import Evaluator, enclosure
from ...kernel.intervals import Interval, hull
from ...kernel.native import screened
from ...kernel.terms import ONE, ZERO, Term, le, lt, num
from ..core.comparisons import Goal
from ..core.context import Context
from ..core.looking import values
from ..core.ranges import End, Extent, bound, extent, gap
from ..numeric.rationals import simplest_between
from ..symbolic import build
from ..symbolic.algebra import atoms, coefficients, monomials, to_polynomial
from ..symbolic.build import PRECISION, Node, Stuck
from ..symbolic.unknowns import unknowns
from .coefficients import from_coefficients

PARTS_PER_DEPTH = 25
MAX_DEGREE = 60
LEAST_ROOM = 1_000  # the largest sampled value of a goal, over the least
Box = dict[Term, Extent]


def enclosing(box: Mapping[Term, tuple[Term, Term]]) -> Evaluator:
    """The evaluator with which the kernel checks a formula on a box."""
    ends = {x: [enclosure(Evaluator().value(end)) for end in box[x]] for x in box}
    return Evaluator({x: hull(low.low, high.high) for x, (low, high) in ends.items()})


def _cut(ends: Extent) -> fmpq:
    """A simple number inside a range, since that is where a goal tends to be tight."""
    low, high = (end and end.value for end in ends)
    if (low is None or low < 0) and (high is None or high > 0):
        return fmpq(0)
    if low is None or high is None:
        return fmpq(2 * low + 1 if high is None and low is not None else 2 * (high or 0) - 1)
    # Under contradictory hypotheses the ends may be in either order.
    return simplest_between(*sorted([(2 * low + high) / 3, (low + 2 * high) / 3]))


def _inside(ends: Extent) -> fmpq:
    low, high = ends
    return (low.value + high.value) / 2 if low and high else _cut(ends)


class _Subdivision:
    def __init__(self, ctx: Context, goal: Goal, parts: int) -> None:
        self.ctx, self.goal, self.parts = ctx, goal, parts

    def prove(
        self, box: Box, close: Callable[[Box], Node | None], choose: Callable[[Box, int], Term]
    ) -> Node:
        def part(box: Box, level: int) -> Node:
            self.ctx.search.tick()
            if proof := close(box):
                return proof
            self.parts -= 1
            if self.parts < 0 or level > 80:
                self.ctx.search.cut_off = True
                raise Stuck
            atom = choose(box, level)
            middle, (low, high) = _cut(box[atom]), box[atom]
            below = le(ZERO, gap(atom, middle, 1))
            above = build.denial(below)
            beyond = self.ctx.restate(lt(ZERO, gap(atom, middle, 0)), build.assume(above))
            halves = (low, End(middle, build.assume(below))), (End(middle, beyond), high)
            first, second = (part({**box, atom: half}, level + 1) for half in halves)
            cases = build.discharge(below, first), build.discharge(above, second)
            return build.logic(self.goal.formula, *cases)

        return part(box, 0)


def on_box(ctx: Context, goal: Goal, box: Box, parts: int) -> Node:
    """A polynomial's sign, given the extents of `atoms(polynomial)` in that order."""
    polynomial = to_polynomial(goal.polynomial)
    curved = [a for a, n in zip(box, polynomial.degrees(), strict=True) if n > 1] or list(box)

    def close(part: Box) -> Node | None:
        if polynomial(*map(_inside, part.values())) < 0:
            raise Stuck
        return from_coefficients(ctx, goal, list(part.values()))

    return _Subdivision(ctx, goal, parts).prove(box, close, lambda _, n: curved[n % len(curved)])


def _is_multilinear(polynomial: Term) -> bool:
    return all(n == 1 for monomial in monomials(polynomial) for _, n in monomial)


def _has_root(polynomial: Term, ends: Extent) -> bool:
    """Strictly inside the range of its one atom."""
    found = [c.value for c in coefficients(polynomial, atoms(polynomial)[0])]
    if len(found) > MAX_DEGREE:
        return True
    quick = len(found) * max(c.height_bits() for c in found) < 600
    pairs: Any = screened(fmpq_poly(found).complex_roots, quick)  # with multiplicities
    roots = [root.real for root, _ in pairs if root.imag.is_zero()]
    low, high = ends
    return any((not low or r > low.value) and (not high or r < high.value) for r in roots)


def by_subdivision(ctx: Context, goal: Goal) -> Node | None:
    """It decides the sign of any polynomial in one variable that has no repeated root."""
    box = {atom: extent(ctx, atom) for atom in atoms(goal.polynomial)}
    if any(atom.op != "var" for atom in box) or len(box) > 4 or _is_multilinear(goal.polynomial):
        return None
    if len(box) == 1:
        crosses = _has_root(goal.polynomial, *box.values())
        return None if crosses else on_box(ctx, goal, box, 2 * PARTS_PER_DEPTH)
    if ctx.search.asking or not all(all(ends) for ends in box.values()):
        return None
    return on_box(ctx, goal, box, 4 + ctx.search.depth**2)


def by_enclosures(ctx: Context, goal: Goal) -> Node | None:
    """For a goal with room to spare on a box, in several variables."""
    box = {x: extent(ctx, x) for x in unknowns(goal.polynomial)}
    if len(box) < 2 or not all(x.op == "var" and all(ends) for x, ends in box.items()):
        return None

    column = [value.mid() for value in values(ctx, goal.polynomial)]
    if not column or not LEAST_ROOM * min(column) > max(column):
        return None
    if all(atom.op == "var" or not unknowns(atom) for atom in atoms(goal.polynomial)):
        return None

    def enclosed(part: Mapping[Term, tuple[fmpq, fmpq]]) -> Interval:
        with arithmetic.workprec(PRECISION):
            ends = {x: (num(low), num(high)) for x, (low, high) in part.items()}
            try:
                return enclosure(enclosing(ends).value(goal.polynomial))
            except Rejected:
                raise Stuck from None

    def numbers(part: Box) -> dict[Term, tuple[fmpq, fmpq]]:
        return {x: (low.value, high.value) for x, (low, high) in part.items() if low and high}

    def close(part: Box) -> Node | None:
        if not enclosed(numbers(part)).low > 0:
            return None
        premises = [
            ctx.combine(le(*(num(end.value), x)[:: 1 - 2 * side]), (ONE, [known], []))
            for x, ends in part.items()
            for side, end in enumerate(ends)
            if end and (known := bound(ctx, x, end, side))
        ]
        return build.by_enclosure(goal.formula, *premises)

    def choose(part: Box, _level: int) -> Term:
        """The variable that costs the enclosure most."""
        ends = numbers(part)
        fixed = {x: enclosed({**ends, x: (_inside(part[x]),) * 2}) for x in part}
        if not enclosed({x: (_inside(part[x]),) * 2 for x in part}).low > 0:
            raise Stuck
        return min(part, key=lambda x: (fixed[x].high - fixed[x].low).mid())

    return _Subdivision(ctx, goal, PARTS_PER_DEPTH * ctx.search.depth**2).prove(box, close, choose)
