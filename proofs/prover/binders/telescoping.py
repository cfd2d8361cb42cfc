"""Closed forms of sums and products over a range of integers, and bounds from integrals."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ...kernel.calculus import conditions, derivative
from ...kernel.errors import Rejected
from ...kernel.rules import linear_conditions
from ...kernel.terms import MINUS_ONE, ONE, ZERO, Term, abstract, eq, fill, le, lt, make, num
from ..core.comparisons import Goal
from ..core.context import Context, Part
from ..core.looking import likely_signs, plausible
from ..core.simplifier import rewrites
from ..guesses.primitives import antiderivative, antidifference
from ..methods.estimates import estimates
from ..methods.ladders import Ladder
from ..symbolic import build
from ..symbolic.algebra import factors, linear_in, mentions, normal, operators, product, replace
from ..symbolic.build import Node, Stuck, body_of
from ..symbolic.slopes import at
from ..symbolic.unknowns import ELEMENTARY, unknowns
from .linearity import Opened, as_combination, opened, pointwise
from .sums import over_nothing

MAX_SHIFT = 6
_PLAIN = frozenset([*ELEMENTARY, "var", "bound"]) - {"if", "max", "floor"}


def is_plain_over_range(atom: Term) -> bool:
    """Whether it is a sum or product of an elementary term over a range of integers."""
    if atom.op not in ("sum", "product") or atom.args[0].op != "between":
        return False
    return operators(atom.args[1]) <= _PLAIN and atom.args[1] is not ONE


def _differences(ctx: Context, terms: Opened, primitive: Term) -> Node:
    low, high = terms.binder.args[0].args
    return ctx.apply("sum_differences", a=low, b=high, g=terms.function(primitive))


@rewrites("sum", "product")
def _empty(ctx: Context, atom: Term) -> Node | None:
    if atom.args[0].op != "between" or not is_plain_over_range(atom):
        return None
    return over_nothing(ctx, atom) if ctx.ask(lt(*atom.args[0].args[::-1]), 1) else None


@rewrites("sum")
def _reversed(ctx: Context, atom: Term) -> Node | None:
    """A sum whose terms count down from its upper limit is turned around."""
    if not is_plain_over_range(atom) or atom.args[1].free.isdisjoint(atom.args[0].args[1].free):
        return None
    terms, (low, high) = opened(ctx, atom), atom.args[0].args
    mirror = low + high - terms.x
    turned = at(terms.raw, terms.x, mirror)
    if not terms.ctx.simplify(turned)[0].free.isdisjoint(high.free):
        return None
    g = terms.function(mirror)
    same = ctx.apply("sum_reindex", A=atom.args[0], B=atom.args[0], f=body_of(atom), g=g, h=g)
    return build.flipped(same)


@rewrites("sum")
def _telescoped_sum(ctx: Context, atom: Term) -> Node | None:
    if not is_plain_over_range(atom) or not unknowns(atom):
        return None
    terms = opened(ctx, atom)
    differences = _differences(ctx, terms, antidifference(terms.ctx, terms.body, terms.x))
    telescope = differences.conclusion.args[0]
    same = ctx.restate(eq(atom, telescope), as_combination(ctx, atom, [(ONE, telescope)]))
    return build.chain(same, differences)


def _partial_product(terms: Opened) -> Term:
    """A function that is multiplied by the factor from k to k + 1."""
    k, (constant, pieces) = terms.x, factors(terms.body)
    found, lines = [], []
    scale = num(constant)
    for factor, n in pieces:
        solved = linear_in(factor, k)
        if not mentions(factor, k):
            scale *= factor**n
        elif solved is None or abs(n) > MAX_SHIFT:
            raise Stuck
        else:
            scale *= solved[0] ** n
            lines += [(normal(k - solved[1]), n // abs(n))] * abs(n)
    while lines:
        line, n = lines.pop()
        shifts = {normal(line - other): (other, m) for other, m in lines if m != n}
        near = [s for s in shifts if s.op == "num" and s.value.q == 1 and abs(s.value) <= MAX_SHIFT]
        if not near:
            if not terms.ctx.ask(lt(ZERO, line)):
                raise Stuck
            found.append(make("gamma", line) ** n)
            continue
        lines.remove(shifts[near[0]])
        gap = int(near[0].value.p)
        steps = range(1, gap + 1) if gap > 0 else range(0, gap, -1)
        found += [(line - num(step)) ** (n if gap > 0 else -n) for step in steps]
    return product(found + [make("pow", normal(scale), k)] * (normal(scale) is not ONE))


@rewrites("product")
def _telescoped_product(ctx: Context, atom: Term) -> Node | None:
    if not is_plain_over_range(atom) or not unknowns(atom):
        return None
    terms, (low, high) = opened(ctx, atom), atom.args[0].args
    k, f, running = terms.x, body_of(atom), _partial_product(terms)
    first, reached = at(running, k, low), at(running, k, k + ONE)
    claim = eq(first * make("product", make("between", low, k), atom.args[1]), reached)

    def step(inner: Context, hypothesis: Node) -> Node:
        last = inner.apply("product_last", a=low, b=k + ONE, f=f)
        factor, earlier = fill(atom.args[1], k + ONE), claim.args[0].args[1]
        same = inner.by_algebra(k + ONE + MINUS_ONE, k)
        last = build.rewrite(eq(last.conclusion.args[0], earlier * factor), last, same)
        ratio = inner.need(eq(reached * factor, at(reached, k, k + ONE)))
        parts: list[Part] = [(ONE, [ratio], []), (factor, [hypothesis], []), (first, [last], [])]
        return inner.combine(at(claim, k, k + ONE), *parts)

    ctx.need(le(low, high + ONE))
    proof = Ladder(high, low - ONE, capped=True).climb(ctx, claim, step)
    return ctx.restate(eq(atom, proof.conclusion.args[1] / first), proof, ONE / first)


def _against_integral(ctx: Context, terms: Opened, primitive: Term, side: Term, late: bool) -> Node:
    """Each term is below (side 1) or above (side -1) the integral after it, or the `late` one."""
    k, inner = terms.x, terms.ctx
    height = at(terms.raw, k, k + ONE) if late else terms.raw
    t = inner.fresh()
    rising = build.function(side * (at(primitive, k, t) - height * t), t)
    growth = inner.derive("increasing", f=rising, a=k, b=k + ONE)
    differences = _differences(ctx, terms, primitive - terms.raw if late else primitive)
    combination = [(side, differences.conclusion.args[0]), (-side, terms.binder)]
    claim = le(ZERO, make("add", *[weight * binder for weight, binder in combination]))
    inner.remember(inner.restate(fill(linear_conditions(claim)[-1].args[0], k).args[1], growth))
    compared = pointwise(ctx, "le", combination)
    bound = le(ZERO, side * (differences.conclusion.args[1] - terms.binder))
    return ctx.combine(bound, (ONE, [compared], []), (side, [differences], []))


def _integral_bounds(ctx: Context, atom: Term, side: Term) -> Iterator[tuple[Term, bool, bool]]:
    """Bounds on a monotone sum, each with `late` and whether it sets the last term apart."""
    terms, (low, high) = opened(ctx, atom), atom.args[0].args
    k, body = terms.x, abstract(terms.raw, terms.x.value)
    conditions(body, smooth=True)
    for direction in likely_signs(terms.ctx, fill(derivative(body), k))[:1]:
        primitive, late = antiderivative(terms.ctx, terms.body, k), direction * side.value < 0
        whole = primitive - terms.raw if late else primitive
        yield at(whole, k, high) - at(whole, k, low) + fill(body, high), late, True
        yield at(whole, k, high + ONE) - at(whole, k, low), late, False


def _bounded(ctx: Context, atom: Term, side: Term, late: bool, apart: bool) -> Node:
    low, high = atom.args[0].args
    terms = opened(ctx, atom)
    primitive = antiderivative(terms.ctx, terms.body, terms.x)
    if not apart:
        return _against_integral(ctx, terms, primitive, side, late)
    last = ctx.apply("sum_last", a=low, b=high, f=body_of(atom))
    shorter, extra = last.conclusion.args[1].args
    proof = _against_integral(ctx, opened(ctx, shorter), primitive, side, late)
    end = shorter.args[0].args[1] + ONE
    proof = build.rewrite(replace(proof.conclusion, {end: high}), proof, ctx.by_algebra(end, high))
    claim = le(ZERO, proof.conclusion.args[1] + side * (shorter + extra - atom))
    return ctx.combine(claim, (ONE, [proof], []), (side, [last], []))


def by_integral_comparison(ctx: Context, goal: Goal) -> Node | None:
    """A sum of monotone terms lies between two integrals."""
    for estimate in estimates(ctx, goal, "sum"):
        atom, side = estimate.atom, estimate.side
        with suppress(Stuck, Rejected):
            for bound, late, apart in (
                _integral_bounds(ctx, atom, side) if is_plain_over_range(atom) else ()
            ):
                if plausible(ctx, estimate.rest(bound), goal.strict):
                    filled = le(*atom.args[0].args)
                    if apart and not ctx.ask(filled):
                        return ctx.cases(goal.formula, filled)
                    prove = partial(_bounded, ctx, atom, side, late, apart)
                    return estimate.conclude(ctx, bound, prove, depth=1)
    return None
