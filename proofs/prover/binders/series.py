"""Series without a closed form: convergence and enclosure by a bound on the tail; divergence."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from flint import fmpq

from ...kernel.errors import Rejected
from ...kernel.terms import (
    BOUND,
    FALSE,
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    Term,
    fill,
    le,
    make,
    num,
    substitute,
    var,
)
from ..core.comparisons import Goal, progressing
from ..core.context import Context
from ..core.looking import likely_signs, plausible, promising
from ..core.registry import proves
from ..core.signs import signed
from ..guesses.majorants import Sequences
from ..guesses.primitives import antiderivative
from ..methods.estimates import estimates
from ..methods.integers import fork
from ..methods.witnesses import with_witness
from ..numeric.tables import Points
from ..symbolic import build
from ..symbolic.algebra import factors, fraction, monomial_term, normal, operators
from ..symbolic.build import Node, Stuck, body_of, part
from ..symbolic.slopes import at
from ..symbolic.solving import solutions
from .limits import Tail, limit_of

HEADS = (0, 4, 16, 64, 256, 1_024, 4_096, 16_384)  # numbers of terms that are added up
FAR_START = num(100)
LEAST_RATE = num(fmpq(1, 64))


class Series:
    """The limit of the partial sums `Sum(f(k), (k, low, floor(x)))`."""

    def __init__(self, ctx: Context, body: Term) -> None:
        if body.op != "sum" or body.args[0].args[1:] != (make("floor", BOUND),):
            raise Stuck
        self.ctx, self.k, self.low = ctx, ctx.fresh(), body.args[0].args[0]
        term = fill(body, ZERO).args[1]
        if term is not fill(body, ONE).args[1]:
            raise Stuck
        self.partial = make("sum", make("between", self.low, self.k), term)
        self.range = make("and", make("integer", self.k), le(self.low, self.k + ONE))
        inner = ctx.opening(self.range)
        following = inner.simplify(fill(term, self.k + ONE))[0]
        signs = likely_signs(inner, following)
        self.step = signed(following, signs[0]) if signs else make("max", following, -following)

    def tails(self) -> Iterator[tuple[Term, Term]]:
        """An index, and a bound on what the series adds after any index from there on."""
        if self.step.free != self.k.free:
            with suppress(Stuck, Rejected):
                yield self.low + ZERO, self._integral_beyond()
            with suppress(Stuck):
                yield self._geometric_beyond()
        low = self.ctx.simplify(self.low)[0]
        first = int(low.value.p) if low.op == "num" else 1
        found = list(Sequences(self.ctx, self.k, first, self.step).majorants(self.step))
        for head in HEADS if low.op == "num" else (-1, 0):
            usable = [m for m in found if m.start <= first + max(head, 0)]
            for majorant in usable[-6:-5] + usable[-2:-1] if head else usable[:1]:
                yield self.low + num(head), majorant.term

    def _integral_beyond(self) -> Term:
        """It follows the parameters, as a numeric multiple of the term cannot."""
        inner = self.ctx.opening(le(self.low, self.k))
        term = inner.simplify(at(self.step, self.k, self.k - ONE))[0]
        found = -antiderivative(inner, term, self.k, ask_sympy=False)
        if not promising(inner, found):
            raise Stuck
        return found

    def _geometric_beyond(self) -> tuple[Term, Term]:
        """The ratio test, from where the ratio of the terms has fallen below 1."""
        k, inner = self.k, self.ctx.opening(self.range)
        ratio = inner.simplify(at(self.step, k, k + ONE) / self.step)[0]
        if not promising(inner, ratio - at(ratio, k, k + ONE)):
            wave = monomial_term(p for p in factors(self.step)[1] if p[0].op == "exp")
            ratio = inner.simplify(at(wave, k, k + ONE) / wave)[0]  # to which it rises
        if ratio is ONE:
            raise Stuck
        tail = self.step / (ONE - ratio)
        if plausible(inner, ONE - ratio, strict=True):
            return self.low + ZERO, tail
        for root in solutions(fraction(normal(ONE - ratio))[0], k)[:1]:
            return make("max", self.low, make("floor", root) + ONE) + ZERO, tail
        raise Stuck

    def enclosed(self, index: Term, tail: Term, which: int) -> Node:
        """That it converges (0), or the lower (1) or upper bound (2) on its value."""
        f, g = (build.function(term, self.k) for term in (self.partial, tail))
        return part(self.ctx.derive("limit_of_steps", m=index, f=f, g=g), which)

    def convergence(self) -> Node:
        search = self.ctx.search
        for index, tail in search.some_of(list(self.tails())[:3]):
            with suppress(Stuck), search.allowing(search.depth + 2):
                return self.enclosed(index, tail, 0)
        raise Stuck


@proves("not forall")
def _converges(ctx: Context, goal: Term) -> Node | None:
    statement = build.denial(fill(goal.args[0].args[0], ctx.fresh()))
    if statement.op != "tends":
        return None
    if proof := fork(ctx, goal):
        return proof
    proof = Series(ctx, statement.args[1]).convergence()
    return with_witness(goal, proof.conclusion.args[0], proof)


def _looks_true(ctx: Context, term: Term, k: Term, index: Term) -> bool:
    """Whether a term seems not to be negative, with the index for k."""
    if term.free == k.free and not index.free:
        points = Points(1, {k: Points(1).values(index)}, reach=2 * HEADS[-1])
        return bool(points.values(term)[0] > 0)
    return plausible(ctx, ctx.simplify(at(term, k, index))[0])


def by_tails(ctx: Context, goal: Goal) -> Node | None:
    """A series is within a tail bound of a partial sum, which is made long enough."""
    for estimate in estimates(ctx, goal, "limit"):
        series, side = Series(ctx, estimate.atom.args[0]), estimate.side
        for index, tail in series.tails():
            ctx.search.tick(5)
            if estimate.atom.free and index.args[1].value > HEADS[2]:
                break
            bound = series.partial + side * tail
            if _looks_true(ctx, estimate.rest(bound), series.k, index):
                prove = partial(series.enclosed, index, tail, 2 if side is ONE else 1)
                return estimate.conclude(ctx, at(bound, series.k, index), prove, depth=2)
    return None


def by_partial_sums(ctx: Context, goal: Goal) -> Node | None:
    """What holds of all the partial sums, and is no strict bound, holds of the series."""
    for estimate in () if goal.strict else estimates(ctx, goal, "limit"):
        series = Series(ctx, estimate.atom.args[0])
        x, tail = series.k, Tail(ctx, series.low)
        if not _looks_true(tail.inner, estimate.rest(series.partial), x, series.low + TWO):
            continue
        tends = tail.scaled(estimate.slope, series.convergence())
        tends = tail.joined("limit_sum", ctx.apply("limit_constant", c=estimate.constant), tends)
        limit, body = tends.conclusion.args
        n = var(f"#length{len(ctx.assumed)}")  # not an opened variable, so that induction applies
        guard = make("and", make("integer", n), le(series.low, n))
        with progressing(ctx):
            finite = ctx.assuming(guard).show(le(ZERO, estimate.rest(at(series.partial, x, n))))
        whole = {n.value: make("floor", x)}
        known = tail.inner.need(substitute(guard, whole))
        finite = build.instantiate(build.discharge(guard, finite), whole, known)
        finite = tail.inner.restate(le(ZERO, fill(body, x)), finite)
        always = build.generalize(build.discharge(le(series.low, x), finite), x)
        f = make("lambda", body)
        order = ctx.apply("limit_order", tends, always, f=f, c=limit, a=series.low)
        return ctx.restate(goal.formula, order)
    return None


def _vanishing(tail: Tail, discrete: bool) -> Iterator[Node]:
    """That 1/x, 1/log(x) and 1/log(log(x)) tend to 0, at `floor(x)` if it is discrete."""
    proof = tail.table(tail.x, 0)
    for _ in range(3):
        yield tail.composed(proof, "floor") if discrete else proof
        proof = tail.composed(proof, "log")


@proves("not tends")
def _diverges(ctx: Context, goal: Term) -> Node | None:
    """If it had a limit, then times a vanishing function it would tend to 0."""
    assumed, tail = build.assume(goal.args[0]), Tail(ctx, FAR_START)
    with suppress(Stuck):
        limit_of(ctx, goal.args[0].args[1])
        return None
    for small in _vanishing(tail, "floor" in operators(goal)):
        for sign in (ONE, MINUS_ONE):
            ratio = tail.scaled(sign, tail.joined("limit_product", assumed, small))
            excess = tail.joined("limit_sum", ratio, ctx.apply("limit_constant", c=-LEAST_RATE))
            with suppress(Stuck):
                values = {"f": body_of(excess.conclusion), "c": excess.conclusion.args[0]}
                absurd = ctx.derive("limit_order", excess, a=FAR_START, **values)
                return build.by_contradiction(
                    goal, ctx.combine(FALSE, (ONE, [absurd], []), (LEAST_RATE, [], []))
                )
    return None
