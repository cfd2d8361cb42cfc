"""Encloses an integral that has no antiderivative between those of two polynomials."""

from collections.abc import Iterator
from functools import partial

from flint import arb, arb_poly, fmpq

from ...kernel.terms import Term, num
from ..core.comparisons import Goal
from ..core.context import Context
from ..core.looking import plausible
from ..methods.estimates import estimates
from ..numeric.rationals import rational, simplest_between
from ..numeric.tables import Points, value_of
from ..symbolic.algebra import normal, total
from ..symbolic.build import Node
from .linearity import Opened, opened, pointwise

DEGREES = (1, 2, 3, 4, 6, 8, 10, 12)
CHECKS = 64  # places at which the error is measured


def _rounded(value: arb, error: fmpq) -> Term:
    return num(error * ((rational(value) or fmpq(0)) / error + fmpq(1, 2)).floor())


def _approximations(at: Opened) -> Iterator[tuple[Term, Term]]:
    """Chebyshev interpolants of rising degree, each with a bound on its error."""
    low, high = (value_of(end) for end in at.binder.args[:2])
    grid = [low + (high - low) * k / CHECKS for k in range(CHECKS + 1)]
    checks = Points(len(grid), {at.x: grid})
    for degree in DEGREES:
        turns = [arb(2 * k + 1) / (2 * degree + 2) for k in range(degree + 1)]
        nodes = [(low + high + (high - low) * turn.cos_pi()) / 2 for turn in turns]
        fit = arb_poly.interpolate(nodes, Points(len(nodes), {at.x: nodes}).values(at.raw))
        errors = [abs(fit(x) - y) for x, y in zip(grid, checks.values(at.raw), strict=True)]
        error = (
            rational(max(e.upper() for e in errors)) if all(map(arb.is_finite, errors)) else None
        )
        if not error:
            return
        reach = (abs(low) + abs(high) + 1).upper().ceil().fmpq()
        unit = fmpq(1, 2 ** int((16 * degree * reach**degree / error).ceil()).bit_length())
        terms = [
            _rounded(c, unit) * at.x**n if n else _rounded(c, unit)
            for n, c in enumerate(fit.coeffs())
        ]
        yield normal(total(terms)), num(simplest_between(3 * error / 2, 2 * error))


def by_polynomial_bounds(ctx: Context, goal: Goal) -> Node | None:
    for estimate in estimates(ctx, goal, "integral"):
        atom, side = estimate.atom, estimate.side
        at = opened(ctx, atom)
        for polynomial, error in () if atom.free else _approximations(at):
            bound = at.around(polynomial + side * error)
            if plausible(ctx, ctx.simplify(estimate.rest(bound))[0], goal.strict):
                prove = partial(pointwise, ctx, "le", [(side, bound), (-side, atom)])
                return estimate.conclude(ctx, bound, prove, depth=2)
    return None
