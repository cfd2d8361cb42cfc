"""Encloses an integral that has no antiderivative between those of polynomials, piece by piece."""

from collections.abc import Iterator
from functools import partial
from math import inf
from typing import NamedTuple

from flint import arb, arb_poly, fmpq

from ...kernel.terms import ONE, ZERO, Term, le, num
from ..core.comparisons import Goal
from ..core.context import Context, Part
from ..core.looking import plausible
from ..methods.estimates import Estimate, estimates
from ..methods.taylor import MAX_SIZE
from ..numeric.rationals import rational, simplest_between
from ..numeric.tables import Points, value_of
from ..symbolic.algebra import local_parts, monomial_term, normal, replace, size, total
from ..symbolic.build import Node, Stuck, body_of
from ..symbolic.slopes import slope_of
from ..symbolic.unknowns import unknowns
from .linearity import Opened, opened, pointwise

DEGREES = (1, 2, 3, 4, 6, 8, 10, 12)
CHECKS = 48  # places at which the error is measured
MAX_PIECES = 48
PIECE_COST = 300  # in the units of a term's size
LEAST_ERROR = fmpq(1, 10**30)


class Piece(NamedTuple):
    """Between its ends the integrand seems to be within `error` of the polynomial."""

    low: Term
    high: Term
    coefficients: list[fmpq]
    error: fmpq

    def area(self, side: Term) -> arb:
        primitive = arb_poly(self.bound(side)).integral()
        return primitive(value_of(self.high)) - primitive(value_of(self.low))

    def bound(self, side: Term) -> list[fmpq]:
        return [self.coefficients[0] + side.value * self.error, *self.coefficients[1:]]


def _fitted(at: Opened, ends: tuple[Term, Term], degree: int) -> Piece:
    """Chebyshev's interpolant, with short coefficients."""
    low, high = map(value_of, ends)
    grid = [low, *[low + (high - low) * k / CHECKS for k in range(1, CHECKS)], high]
    turns = [arb(2 * k + 1) / (2 * degree + 2) for k in range(degree + 1)]
    nodes = [(low + high + (high - low) * turn.cos_pi()) / 2 for turn in turns]
    fit = arb_poly.interpolate(nodes, Points(len(nodes), {at.x: nodes}).values(at.raw))
    exact = Points(len(grid), {at.x: grid}).values(at.raw)
    errors = [abs(fit(x) - y) for x, y in zip(grid, exact, strict=True)]
    if not all(map(arb.is_finite, errors)):
        raise Stuck
    error = max(rational(max(e.upper() for e in errors)) or fmpq(0), LEAST_ERROR)
    reach = (abs(low) + abs(high) + 1).upper().ceil().fmpq()
    unit = fmpq(1, 2 ** int((16 * (degree + 1) * reach**degree / error).ceil()).bit_length())
    rounded = [unit * ((rational(c) or fmpq(0)) / unit + fmpq(1, 2)).floor() for c in fit.coeffs()]
    return Piece(*ends, rounded or [fmpq(0)], simplest_between(3 * error / 2, 2 * error))


def _halves(at: Opened, piece: Piece, degree: int) -> list[Piece]:
    low, high = (rational(value_of(end)) or fmpq(0) for end in piece[:2])
    middle = num(simplest_between((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5))
    return [_fitted(at, ends, degree) for ends in ((piece.low, middle), (middle, piece.high))]


def _partitions(at: Opened, degree: int) -> Iterator[list[Piece]]:
    """Each halves the piece of the last one that costs most."""
    pieces = [_fitted(at, (at.binder.args[0], at.binder.args[1]), degree)]
    while len(pieces) <= MAX_PIECES:
        yield pieces
        at.ctx.search.tick()
        losses = [(piece.error * value_of(piece.high - piece.low)).mid() for piece in pieces]
        worst = losses.index(max(losses))
        pieces = [*pieces[:worst], *_halves(at, pieces[worst], degree), *pieces[worst + 1 :]]


def _suffices(ctx: Context, estimate: Estimate, bound: Term) -> bool:
    """Other integrals are left half of the room."""
    rest = estimate.rest(bound)
    if rest.free or not unknowns(rest):
        return plausible(ctx, rest, strict=True)
    return bool(2 * value_of(rest).mid() > value_of(estimate.goal.polynomial).mid() > 0)


def _cheapest(at: Opened, estimate: Estimate) -> list[Piece]:
    """A piece's proof costs about as much as the next derivative after its degree is long."""
    kinks = {atom: atom.args[0] for atom in local_parts(at.body) if atom.op == "max"}
    best, least, slope, order = list[Piece](), inf, replace(at.body, kinks), 0
    for degree in DEGREES:
        while order <= degree and size(slope) < min(least, MAX_SIZE):
            slope, order = slope_of(slope, at.x), order + 1
        cost = size(slope) * (degree + 1) + PIECE_COST
        for pieces in _partitions(at, degree) if order > degree else ():
            if len(pieces) * cost >= least:
                break
            area = rational(sum((piece.area(estimate.side) for piece in pieces), arb(0)))
            if area is not None and _suffices(at.ctx, estimate, num(area)):
                best, least = pieces, len(pieces) * cost
    return best


def _over(atom: Term, low: Term, high: Term) -> Term:
    return atom.with_args([low, high, atom.args[2]])


def _above(at: Opened, piece: Piece, side: Term) -> Term:
    terms = [monomial_term([(at.x, n)], c) for n, c in enumerate(piece.bound(side))]
    return _over(at.around(normal(total(terms))), piece.low, piece.high)


def _compared(ctx: Context, at: Opened, pieces: list[Piece], side: Term) -> Node:
    atom, end, parts = at.binder, pieces[-1].high, list[Part]()
    for piece in pieces:
        terms = [(side, _above(at, piece, side)), (-side, _over(atom, piece.low, piece.high))]
        parts.append((ONE, [pointwise(ctx, "le", terms)], []))
        if piece.high is not end:
            split = ctx.apply("integral_split", a=piece.low, b=piece.high, c=end, f=body_of(atom))
            parts.append((side, [split], []))
    bound = total(_above(at, piece, side) for piece in pieces)
    return ctx.combine(le(ZERO, side * (bound - atom)), *parts)


def by_polynomial_bounds(ctx: Context, goal: Goal) -> Node | None:
    for estimate in estimates(ctx, goal, "integral"):
        at, side = opened(ctx, estimate.atom), estimate.side
        key = ("quadrature", estimate)
        if key not in ctx.memo:
            hopeless = estimate.atom.free or value_of(goal.polynomial) < 0
            ctx.memo[key] = [] if hopeless else _cheapest(at, estimate)
        if pieces := ctx.memo[key]:
            bound = total(_above(at, piece, side) for piece in pieces)
            return estimate.conclude(ctx, bound, partial(_compared, ctx, at, pieces, side), depth=2)
    return None
