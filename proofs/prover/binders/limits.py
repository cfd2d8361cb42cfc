"""Limits at infinity, from a table, sums, products and squeezing."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce

from ...kernel.terms import MINUS_ONE, ONE, TWO, ZERO, Term, fill, le, make, num, subterms, var
from ..core.context import Context
from ..core.registry import proves
from ..core.simplifier import rewrites
from ..elementary.rewrites import magnitude
from ..guesses.approaches import approach_of
from ..methods.witnesses import suggests
from ..symbolic import build
from ..symbolic.algebra import (
    atoms,
    coefficients,
    factors,
    fraction,
    mentions,
    monomial_term,
    negated,
    normal,
    operators,
    parts,
    replace,
    separate,
    total,
)
from ..symbolic.build import Node, Stuck, body_of, part
from ..symbolic.slopes import at
from .sums import exponential_rate

SQUEEZING_DEPTH = 8
SQUEEZING_WORK = 1_000


class Tail:
    """Functions of x from `start` on. Each proof is of `Tends(some term, its limit)`."""

    def __init__(self, ctx: Context, start: Term) -> None:
        self.ctx, self.start, self.x = ctx, start, ctx.fresh()
        self.inner = ctx.opening(le(start, self.x))

    def joined(self, rule: str, first: Node, second: Node) -> Node:
        (a, _), (b, _) = first.conclusion.args, second.conclusion.args
        f, g = body_of(first.conclusion), body_of(second.conclusion)
        return self.ctx.apply(rule, first, second, a=a, b=b, f=f, g=g)

    def scaled(self, weight: Term, proof: Node) -> Node:
        return self.joined("limit_product", self.ctx.apply("limit_constant", c=weight), proof)

    def composed(self, proof: Node, op: str) -> Node:
        """The same limit, with `floor(x)` or `log(x)` for x."""
        f, c = body_of(proof.conclusion), proof.conclusion.args[0]
        return part(self.ctx.apply("limit_composed", proof, f=f, c=c), int(op == "log"))

    def table(self, growing: Term, entry: int, n: Term = ZERO) -> Node:
        """An entry of the table of limits, for a term that grows at least linearly."""
        top, bottom = fraction(self.inner.simplify(growing)[0])
        found = [normal(c / bottom) for c in coefficients(top, self.x)]
        lines = [(ONE, ZERO), (num(1) / num(64), -num(64))]
        if not any(mentions(c, self.x) for c in found) and len(found) in (2, 3):
            c, b, *a = found
            lines = [(ONE, c - (b - ONE) ** 2 / (num(4) * a[0]))] if a else [(b, c)]
        for slope, offset in lines:
            with suppress(Stuck):
                values = {"a": self.start, "b": slope, "c": offset, "n": n}
                return part(
                    self.ctx.apply("limit_table", f=build.function(growing, self.x), **values),
                    entry,
                )
        raise Stuck

    def of_quotient(self, term: Term) -> Node:
        try:
            return self.table(normal(ONE / term), 0)
        except Stuck:
            return self.squeezed(term)

    def squeezed(self, term: Term) -> Node:
        """From a limit and a rate that numbers suggest, for a term in x alone."""
        approach = approach_of(term, self.x)
        values = {"c": approach.limit, "a": approach.start}
        gap = (
            self.composed(self.table(self.x, 0), "log") if approach.slow else self.table(self.x, 0)
        )
        middle = self.ctx.apply("limit_constant", c=approach.limit)
        below, above = (
            self.joined("limit_sum", middle, self.scaled(sign * approach.factor, gap))
            for sign in (MINUS_ONE, ONE)
        )
        below, above = (self.tending_to(approach.limit, proof) for proof in (below, above))
        f, g, h = body_of(below.conclusion), build.function(term, self.x), body_of(above.conclusion)
        with (
            self.ctx.search.allowing(SQUEEZING_DEPTH, SQUEEZING_WORK),
            self.ctx.search.in_earnest(),
        ):
            return self.ctx.derive("limit_squeeze", below, above, f=f, g=g, h=h, **values)

    def tending_to(self, limit: Term, proof: Node) -> Node:
        claim = make("tends", limit, proof.conclusion.args[1])
        return build.rewrite(claim, proof, self.ctx.by_algebra(proof.conclusion.args[0], limit))

    def of_monomial(self, monomial: Term) -> Node:
        constant, pieces = factors(monomial)
        proofs, rest = [self.ctx.apply("limit_constant", c=num(constant))], []
        for atom, n in pieces:
            if atom.op in ("erf", "atan") and n > 0:
                entry = 2 if atom.op == "erf" else 3
                try:
                    proofs += [self.table(atom.args[0], entry)] * n
                except Stuck:
                    proofs += [self.scaled(MINUS_ONE, self.table(negated(atom.args[0]), entry))] * n
            else:
                rest.append((atom, n))
        exponent = normal(total(num(-n) * a.args[0] for a, n in rest if a.op == "exp"))
        if exponent is not ZERO and all(a.op == "exp" or a is self.x for a, _ in rest):
            proofs.append(self.table(exponent, 1, num(dict(rest).get(self.x, 0))))
        elif rest:
            proofs.append(self.of_quotient(monomial_term(rest)))
        return reduce(lambda a, b: self.joined("limit_product", a, b), proofs)

    def of_piece(self, piece: Term) -> Node:
        """Roots and logarithms of x are exponentials and powers of its logarithm."""
        top, bottom = (coefficients(side, self.x) for side in fraction(piece))
        if atoms(piece) == (self.x,) and len(top) == len(bottom):
            leading = normal(top[-1] / bottom[-1])
            rest = self.of_sum(normal(piece - leading))
            return self.joined("limit_sum", self.ctx.apply("limit_constant", c=leading), rest)
        slow = make("log", self.x) in parts(piece) or make("sqrt", self.x) in parts(piece)
        try:
            return self.of_monomial(piece)
        except Stuck:
            if not slow:
                raise
        stretched = at(piece, self.x, make("exp", self.x))
        return self.composed(self.of_sum(self.inner.simplify(stretched)[0]), "log")

    def of_sum(self, simple: Term) -> Node:
        pieces = separate(simple, self.x) or {ONE: ZERO}
        try:
            proofs = [self.scaled(weight, self.of_piece(piece)) for piece, weight in pieces.items()]
        except Stuck:
            return self.squeezed(simple)
        return reduce(lambda a, b: self.joined("limit_sum", a, b), proofs)

    def named_series(self, atom: Term) -> Node:
        """The one of the axioms' series of which a partial sum may be a multiple."""
        if "gamma" not in operators(atom):
            return self.ctx.apply("basel")
        ratio = exponential_rate(self.inner, atom)
        if mentions(ratio, self.x):
            raise Stuck
        return self.ctx.apply("exp_series", a=ratio)

    def of(self, body: Term) -> Node:
        whole = make("floor", self.x)
        if "floor" in operators(body):
            self.inner.learn(self.inner.apply("floor_monotone", a=self.start, b=self.x))
        simple = self.inner.simplify(fill(body, self.x))[0]
        series = []
        for atom in [atom for atom in atoms(simple) if atom.op == "sum"]:
            known = self.named_series(atom)
            partial = self.inner.simplify(fill(known.conclusion.args[1], self.x))[0]
            weight = normal(coefficients(fraction(simple)[0], atom)[-1] / fraction(simple)[1])
            weight = normal(weight * atom / partial)
            if mentions(weight, self.x):
                raise Stuck
            series.append(self.scaled(weight, known))
            simple = normal(simple - weight * partial)
        if operators(simple) & {"sum", "product", "integral"}:
            raise Stuck
        if whole in parts(simple):
            smooth = self.inner.simplify(replace(simple, {whole: self.x}))[0]
            alike = self.composed(self.of_sum(smooth), "floor")
        else:
            alike = self.of_sum(simple)
        alike = reduce(lambda a, b: self.joined("limit_sum", a, b), series, alike)
        f, c = body_of(alike.conclusion), alike.conclusion.args[0]
        return self.ctx.apply(
            "limit_squeeze", alike, f=f, h=f, g=make("lambda", body), c=c, a=self.start
        )


def _starts(body: Term) -> list[Term]:
    """Late enough for the limits of an integral or a sum to be in order."""
    ends = [
        arg
        for t in (body, *body.args)
        if t.op in ("integral", "integrable_on", "between")
        for arg in t.args[:2]
        if not arg.loose
    ]
    return [make("max", ONE, make("max", end, -end)) for end in ends if end is not ZERO] + [ONE]


def limit_of(ctx: Context, body: Term) -> Node:
    key = ("limit", body)
    if key not in ctx.memo:
        tail = Tail(ctx, ctx.simplify(_starts(body)[0])[0])
        try:
            ctx.memo[key] = tail.of(body)
        except Stuck:  # it may have no normal form so early
            ctx.memo[key] = tail.squeezed(fill(body, tail.x))
    proof: Node = ctx.memo[key]
    return proof


@rewrites("limit")
def _value(ctx: Context, atom: Term) -> Node:
    proof = limit_of(ctx, atom.args[0])
    return ctx.apply("limit", proof, f=body_of(atom), c=proof.conclusion.args[0])


@proves("tends")
def _tends(ctx: Context, goal: Term) -> Node:
    proof = limit_of(ctx, goal.args[1])
    return build.rewrite(goal, proof, ctx.need(make("eq", proof.conclusion.args[0], goal.args[0])))


@suggests
def _limit_or_start(ctx: Context, unknown: Term, wanted: Term) -> Iterator[Term]:
    if wanted.op == "tends" and wanted.args[0] is unknown:
        yield limit_of(ctx, wanted.args[1]).conclusion.args[0]
    guard = (
        wanted.args[0].args[0]
        if wanted.op == "forall" and wanted.args[0].op == "implies"
        else wanted
    )
    if guard.op == "le" and guard.args[0] is unknown:
        for piece in subterms(wanted):
            if piece.op in ("integrable_on", "between"):
                yield _starts(piece)[0]
        sizes = [magnitude(var(name)) for name in sorted(wanted.free - unknown.free)]
        yield from (total([start, *sizes]) for start in (TWO, num(10**6)))


@suggests
def _far_out(ctx: Context, unknown: Term, wanted: Term) -> Iterator[Term]:
    """To show that a series or integral has a term without a value, however late one starts."""
    claim = wanted.args[0] if wanted.op == "not" else wanted
    if claim is not wanted and claim.op == "implies":
        guard = claim.args[0]
        if guard.op == "le" and guard.args[1] is unknown and guard.args[0] in ctx.opened:
            yield make("max", guard.args[0], num(1_000))
