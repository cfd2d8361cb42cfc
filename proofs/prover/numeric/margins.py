"""How nearly a formula holds at sample points, as a score for a search to climb."""

import math

from flint import arb
from flint import ctx as arithmetic

from ...kernel.terms import Term
from ..symbolic.connectives import conjuncts, disjuncts, plainest
from .tables import Points, ranges_over_integers

TIE = 1e-305  # the sides agree in every digit, which is all that can be seen of an equality
BLURRED, NO_VALUE, OUTSIDE = -1.5, -2.0, -3.0
UNSURE = 1e-302  # of a formula that numbers cannot decide; every sure score is higher
SPARE_BITS = 27


def _margin(op: str, a: arb, b: arb) -> float:
    gap, sides = b - a, abs(a) + abs(b)
    if not gap.is_finite():
        return NO_VALUE
    if gap.is_zero():
        return 1.0 if op in ("le", "eq") else -1e-30
    if gap.contains(0):
        if not gap.rad() < (1 + sides) * arb((1, SPARE_BITS - arithmetic.prec)):
            return BLURRED
        return TIE if op in ("le", "eq") else BLURRED
    ratio = abs(float((gap / (1 + sides if a.is_zero() or b.is_zero() else sides)).mid()))
    holds = op == "not" or (op != "eq" and gap > 0)
    return math.copysign(max(1e-300, ratio), 1 if holds else -1)


def doubt(score: float) -> int:
    """Of a score above 0: the lower, the likelier that the formula holds."""
    return (score <= UNSURE) + (score <= TIE)


def margins(points: Points, formula: Term) -> list[float]:
    """Relative to the size of the sides, and above 0 where the formula may hold."""
    formula = plainest(formula)
    for pieces, best in ((conjuncts(formula), min), (disjuncts(formula), max)):
        if pieces is not None:
            return list(map(best, zip(*[margins(points, p) for p in pieces], strict=True)))
    comparison = formula.args[0] if formula.op == "not" else formula
    if comparison.op not in ("lt", "le", "eq"):
        unsure = BLURRED if formula.op == "not" and ranges_over_integers(comparison) else UNSURE
        return [{True: 1.0, None: unsure, False: -1.0}[truth] for truth in points.truths(formula)]
    sides = zip(*map(points.values, comparison.args), strict=True)
    return [_margin(formula.op, a, b) for a, b in sides]
