"""Guesses, from numbers alone, to what a function tends and how fast."""

from typing import NamedTuple

from flint import arb, fmpq
from flint import ctx as arithmetic

from ...kernel.terms import ZERO, Term, make, num
from ..numeric.landmarks import recognised
from ..numeric.rationals import rational
from ..numeric.tables import Points
from ..symbolic.build import Stuck
from ..symbolic.unknowns import is_plain

START = 4
PLACES = [START, 6, 10, 100, *[10**n for n in (4, 8, 16, 32, 64)]]
BITS = 1_000


class Approach(NamedTuple):
    """From `start` on it seems within `factor/x` of the limit, or `factor/log(x)` if `slow`."""

    limit: Term
    factor: Term
    slow: bool
    start: Term = num(START)


def approach_of(term: Term, x: Term) -> Approach:
    if term.free != x.free or not is_plain(term):
        raise Stuck
    with arithmetic.workprec(BITS):
        points = Points(len(PLACES), {x: list(map(arb, PLACES))})
        column = points.values(term)
        for limit in [ZERO, *recognised(column[-1])] if all(map(arb.is_finite, column)) else ():
            for slow in (False, True):
                needs = points.values((term - limit) * (make("log", x) if slow else x))
                sizes = [abs(need).upper() for need in needs]
                if sizes[-1] <= sizes[-2] * 1.01 + 1e-30 and (most := rational(max(sizes))):
                    return Approach(limit, num(fmpq((2 * most).ceil())), slow)
    raise Stuck
