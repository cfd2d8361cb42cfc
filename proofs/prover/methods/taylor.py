"""The sign of a smooth function of one variable on a short closed interval.

Its n-th derivative is enclosed, and that bound is integrated n times from one end. What results
is a polynomial below the function, which vanishes at that end to the same order.
"""

from functools import cached_property
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from ...kernel.errors import Rejected
from ...kernel.evaluation import Evaluator, enclosure
from ...kernel.rules import continuity_theorem, slope_theorem
from ...kernel.terms import (
    ONE,
    ZERO,
    Term,
    abstract,
    conjunction,
    eq,
    fill,
    le,
    lt,
    make,
    not_,
    num,
    substitute,
    var,
)
from ..core.comparisons import Goal
from ..core.context import Context, Part
from ..core.ranges import End, gap
from ..core.signs import nonnegative, signed
from ..numeric.rationals import outward
from ..numeric.tables import value_at, value_of
from ..symbolic import build
from ..symbolic.algebra import divisors, mentions, monomial_term, normal, size, total
from ..symbolic.build import Node, Stuck
from ..symbolic.slopes import differentiated, slope_of, smoothness
from .subdividing import enclosing, on_box

MAX_SIZE = 2_500  # of a derivative
MAX_CONTACT = 24  # order of a zero
ROUNDING = fmpq(1, 10**20)
CHECKS = 16
_DISTANCE = var("#distance")


def _as_term(polynomial: fmpq_poly, argument: Term) -> Term:
    return total(monomial_term([(argument, n)], c) for n, c in enumerate(polynomial.coeffs()) if c)


def _given(proof: Node, *facts: Node) -> Node:
    """The proof, with some of its assumptions proved."""
    for fact in reversed(facts):
        proof = build.discharge(fact.conclusion, proof)
    return build.instantiate(proof, {}, *facts)


class Piece(NamedTuple):
    """The interval between two closed terms, seen from its low end (side 1) or its high one."""

    low: Term
    high: Term
    side: int

    @property
    def anchor(self) -> Term:
        return self.low if self.side > 0 else self.high

    def distance(self, x: Term) -> Term:
        return x - self.low if self.side > 0 else self.high - x

    def bounds(self, x: Term) -> tuple[Node, Node]:
        return build.assume(le(self.low, x)), build.assume(le(x, self.high))


class Expansion:
    """Its proof assumes `piece.bounds(x)`."""

    def __init__(self, ctx: Context, goal: Goal, x: Term, piece: Piece) -> None:
        self.ctx, self.goal, self.x, self.piece = ctx, goal, x, piece
        self.slopes = [goal.polynomial]  # derivatives with respect to the distance
        self.starts: list[fmpq] = []  # what these are at least, at the anchor

    @cached_property
    def box(self) -> Evaluator:
        return enclosing({self.x: (self.piece.low, self.piece.high)})

    @cached_property
    def width(self) -> fmpq:
        length = normal(self.piece.high - self.piece.low)
        found = outward(value_of(length), 1, fmpq(1, 100))
        return length.value if length.op == "num" else found or fmpq(0)

    def prove(self, extra_orders: int) -> Node | None:
        """None if a shorter piece may do."""
        contact = 0
        try:
            while len(self.starts) <= contact + extra_orders:
                self.ctx.search.tick()
                last = self.slopes[-1]
                start = value_at(last, self.x, self.piece.anchor)
                if start.contains(0) and contact == len(self.starts):
                    contact += 1
                elif proof := self._with_remainder(contact):
                    return proof
                if contact > MAX_CONTACT or not start.is_finite():
                    raise Stuck
                if contact == len(self.starts) and start < 0:
                    raise Stuck
                if size(last) > MAX_SIZE or self.box.value(self._lawful(last)) is not True:
                    return None
                tiny = start.contains(0) and contact > len(self.starts)
                below = -ROUNDING if start.contains(0) else outward(start, 0, ROUNDING)
                if below is None:
                    raise Stuck
                self.starts.append(fmpq(0) if tiny else below - abs(below) * ROUNDING)
                self.slopes.append(signed(slope_of(last, self.x), self.piece.side))
        except Rejected:
            return None
        return None

    def _sum(self, claim: Term, parts: list[Part], nonzero: list[Node]) -> Node:
        """As `Context.combine`, with the premises for the divisions in the goal at hand."""
        nonzero = [*nonzero, *self.ctx.nonzero([self.piece.low, self.piece.high])]
        used = list(dict.fromkeys([*[p for _, factors, _ in parts for p in factors], *nonzero]))
        data = [(weight, tuple(map(used.index, factors)), ()) for weight, factors, _ in parts]
        return build.node("combine", claim, used, data)

    def _nonzero(self, term: Term) -> list[Term]:
        raw = differentiated(term, self.x)
        return [not_(eq(ZERO, d)) for d in dict.fromkeys([*divisors(term), *divisors(raw)])]

    def _lawful(self, term: Term) -> Term:
        return conjunction([smoothness(term, self.x), *self._nonzero(term)])

    def _with_remainder(self, contact: int) -> Node | None:
        least = enclosure(self.box.value(self.slopes[-1])).low
        if not self.starts:
            return (
                build.by_enclosure(self.goal.formula, *self.piece.bounds(self.x))
                if least > 0
                else None
            )
        remainder = outward(least - abs(least) / 100 - ROUNDING, 0, fmpq(1, 100))
        if remainder is None:
            return None
        below = [fmpq_poly([remainder])]
        for start in reversed(self.starts):
            below.insert(0, below[0].integral() + start)
        cofactor = below[0].right_shift(contact)
        if any(cofactor(self.width * i / CHECKS) <= 0 for i in range(CHECKS + 1)):
            return None
        try:
            positive = self._positive(cofactor)
        except Stuck:
            return None
        return self._concluded(self._integrated(below, 0, self.x), positive, contact)

    def _away(self, x: Term) -> Node:
        near = self.piece.bounds(x)[self.piece.side < 0]
        return self._sum(le(ZERO, self.piece.distance(x)), [(ONE, [near], [])], [])

    def _positive(self, cofactor: fmpq_poly) -> Node:
        """A polynomial in the distance, on the piece."""
        goal, x = Goal(normal(_as_term(cofactor, _DISTANCE)), True), self.x
        if cofactor.degree() < 1:
            return build.by_enclosure(goal.formula)
        near, far = le(ZERO, _DISTANCE), le(ZERO, gap(_DISTANCE, self.width, 1))
        ends = End(fmpq(0), build.assume(near)), End(self.width, build.assume(far))
        proof = on_box(self.ctx, goal, {_DISTANCE: ends}, 2 * CHECKS)
        values = {_DISTANCE.value: self.piece.distance(x)}
        spare = normal(num(self.width) - (self.piece.high - self.piece.low))
        pieces = [self.piece.bounds(x)[self.piece.side > 0], build.by_enclosure(le(ZERO, spare))]
        within = self.ctx.combine(substitute(far, values), *[(ONE, [p], []) for p in pieces])
        general = build.discharge(near, build.discharge(far, proof))
        return build.instantiate(general, values, self._away(x), within)

    def _concluded(self, above: Node, positive: Node, contact: int) -> Node:
        away, bounds = self._away(self.x), self.piece.bounds(self.x)
        if contact and self.goal.strict:
            if not mentions(self.slopes[1], self.x):  # the goal is that very distance
                raise Stuck
            both = conjunction([bound.conclusion for bound in bounds])
            apart = self.ctx.assuming(both).need(lt(ZERO, self.piece.distance(self.x)))
            away = _given(apart, build.logic(both, *bounds))
        parts: list[Part] = [(ONE, [above], []), (ONE, [positive, *[away] * contact], [])]
        nonzero = [build.by_enclosure(f, *bounds) for f in self._nonzero(self.slopes[0])]
        return self._sum(self.goal.formula, parts, nonzero)

    def _integrated(self, below: list[fmpq_poly], order: int, y: Term) -> Node:
        """That the derivative of this order is above its polynomial, at y."""
        piece, x = self.piece, self.x
        excess = self.slopes[order] - _as_term(below[order], piece.distance(x))
        body, own = abstract(excess, x.value), piece.bounds(y)
        claim = nonnegative(fill(body, y))
        if order == len(self.starts):
            return build.by_enclosure(claim, *own)
        t = var(f"#between{order}")
        nonzero = [abstract(formula, x.value) for formula in self._nonzero(self.slopes[order])]
        rising = body if piece.side > 0 else -body
        low, high = (piece.anchor, y)[:: piece.side]

        def inside(guard: Term) -> list[Node]:
            known = [build.part(build.assume(guard), index) for index in (0, 1)]
            far = int(piece.side > 0)
            groups = [[known[i], *[own[far]] * (i == far)] for i in (0, 1)]
            return [
                self.ctx.combine(bound.conclusion, *[(ONE, [p], []) for p in group])
                for bound, group in zip(piece.bounds(t), groups, strict=True)
            ]

        def for_all(guard: Term, proof: Node) -> Node:
            return build.generalize(build.discharge(guard, proof), t)

        everywhere, continuous = continuity_theorem(low, high, rising).args
        closed, lawful = fill(everywhere.args[0], t).args
        lawfully = for_all(closed, build.by_enclosure(lawful, *inside(closed)))
        continuity = build.node("continuity", continuous, [lawfully], [low, high, rising])
        opened = make("and", lt(low, t), lt(t, high))
        bounds, (smooth, both) = inside(opened), slope_theorem(t, rising).args
        slope = build.node(
            "differentiate", both, [build.by_enclosure(smooth, *bounds)], [t, rising]
        )
        name, value = both.args[1].args
        higher = _given(self._integrated(below, order + 1, t), *bounds)
        lawfuls = [build.by_enclosure(fill(formula, t), *bounds) for formula in nonzero]
        sign = self._sum(le(ZERO, value), [(ONE, [higher], [])], lawfuls)
        sign = build.rewrite(le(ZERO, name), sign, build.part(slope, 1))
        sloping = build.logic(make("and", both.args[0], sign.conclusion), slope, sign)
        growth = self.ctx.apply(
            "increasing",
            *own,
            continuity,
            for_all(opened, sloping),
            f=make("lambda", rising),
            a=low,
            b=high,
        )
        start = nonnegative(fill(body, piece.anchor))
        first = self.ctx.need(start) if not self.starts[order] else build.by_enclosure(start)
        lawfuls = [
            build.by_enclosure(fill(f, at), *own) for f in nonzero for at in (y, piece.anchor)
        ]
        return self._sum(claim, [(ONE, [first], []), (ONE, [growth], [])], lawfuls)
