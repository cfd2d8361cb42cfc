"""Goals that are least at the far ends of a variable's range: concave ones, and falling ones."""

from contextlib import suppress
from itertools import product

from ...kernel.errors import Rejected
from ...kernel.terms import ONE, ZERO, Term, abstract, fill, le, lt, make, substitute
from ..binders.limits import limit_of
from ..core.comparisons import Goal
from ..core.context import Context
from ..core.looking import plausible, promising, values
from ..core.signs import nonnegative
from ..symbolic import build
from ..symbolic.algebra import (
    Monomial,
    atoms,
    coefficients,
    mentions,
    monomial_term,
    monomials,
    negated,
    normal,
    total,
)
from ..symbolic.build import Node, Stuck
from ..symbolic.slopes import slope_of
from ..symbolic.unknowns import variables_in_functions
from .monotone import between, bounds_of


def _by_functions(polynomial: Term, x: Term) -> list[Term]:
    """Its summands, grouped by the functions of x in them."""
    groups: dict[Monomial, list[Term]] = {}
    for monomial, coefficient in monomials(polynomial).items():
        key = tuple(power for power in monomial if power[0] is not x and mentions(power[0], x))
        groups.setdefault(key, []).append(monomial_term(monomial, coefficient))
    return list(map(total, groups.values()))


def _from_infinity(ctx: Context, goal: Goal, x: Term, divisor: Term) -> Node:
    """A strict goal is first carried one step on, and gains on the way."""
    body, y = abstract(normal(goal.polynomial / divisor), x.value), ctx.fresh()
    start = x + ONE if goal.strict else x
    here, beyond, falls = fill(body, start), le(start, y), make("lambda", -body)
    steps = [ctx.derive("increasing_strict", f=falls, a=x, b=start)] if goal.strict else []
    tends = ctx.apply("limit_constant", c=here)
    for group in _by_functions(goal.polynomial, x):  # one common denominator would hide limits
        more = limit_of(ctx, abstract(normal(-group / divisor), x.value))
        (a, f), (b, g) = tends.conclusion.args, more.conclusion.args
        f, g = make("lambda", f), make("lambda", g)
        tends = ctx.apply("limit_sum", tends, more, a=a, b=b, f=f, g=g)
    fallen, drop = tends.conclusion.args
    limit = ctx.show(nonnegative(here - fallen))
    inner = ctx.opening(beyond)
    for closed in (True, False):
        between(inner, y, start, y, closed)
    falling = inner.derive("increasing", f=falls, a=start, b=y)
    falling = inner.restate(nonnegative(fill(drop, y)), falling)
    always = build.generalize(build.discharge(beyond, falling), y)
    order = ctx.apply("limit_order", tends, always, f=make("lambda", drop), c=fallen, a=start)
    scale = ctx.need(lt(ZERO, divisor))
    return ctx.combine(goal.formula, *[(ONE, [p, scale], []) for p in (*steps, order, limit)])


def by_limit(ctx: Context, goal: Goal) -> Node | None:
    """The tails of erf and atan are known only by their limits."""
    tails = [atom for atom in atoms(goal.polynomial) if atom.op in ("erf", "atan")]
    for x in variables_in_functions(goal.polynomial) if tails else ():
        own = [atom for atom in tails if mentions(atom, x)]
        if own and any(value > 10**6 for value in values(ctx, x)):
            weight = coefficients(goal.polynomial, own[0])[-1]
            for divisor in (weight, negated(weight)):
                slope = slope_of(normal(goal.polynomial / divisor), x)
                if plausible(ctx, divisor, strict=True) and promising(ctx, -slope):
                    return _from_infinity(ctx, goal, x, divisor)
    return None


def _towards(ctx: Context, goal: Goal, x: Term, end: Term, side: int, case: Term) -> Node:
    """Where the slope at x points away from an end, so does the slope on all the way there."""
    body, t = abstract(goal.polynomial, x.value), ctx.fresh()
    low, high = (end, x)[::side]
    slope = abstract(slope_of(goal.polynomial, x), x.value)
    start = ctx.show(nonnegative(fill(body, end), goal.strict))
    guard = make("and", lt(low, t), lt(t, high))
    inner = ctx.opening(guard)
    a, b = (t, x)[::side]
    bending = inner.derive("increasing", f=make("lambda", -slope), a=a, b=b)
    rising = body if side > 0 else -body
    smooth = inner.need(make("differentiable", t, rising))
    steepness = make("derivative", t, rising)
    wanted = fill(slope if side > 0 else -slope, t)
    sign = inner.combine(le(ZERO, wanted), (ONE, [bending], []), (ONE, [build.assume(case)], []))
    same = inner.need(make("eq", steepness, wanted))
    sign = build.rewrite(le(ZERO, steepness), sign, same)
    both = build.logic(make("and", smooth.conclusion, sign.conclusion), smooth, sign)
    always = build.generalize(build.discharge(guard, both), t)
    growth = ctx.apply("increasing", always, f=make("lambda", rising), a=low, b=high)
    return build.discharge(case, ctx.combine(goal.formula, (ONE, [start], []), (ONE, [growth], [])))


def by_concavity(ctx: Context, goal: Goal) -> Node | None:
    polynomial = goal.polynomial
    for x in variables_in_functions(polynomial):
        with suppress(Stuck, Rejected):
            ends = bounds_of(ctx, x, polynomial)
            ends = [e for e in ends if promising(ctx, substitute(polynomial, {x.value: e}))]
            lows, highs = ([e for e in ends if plausible(ctx, s * (x - e))] for s in (ONE, -ONE))
            for low, high in list(product(lows, highs))[:1]:
                slope = slope_of(polynomial, x)
                if promising(ctx, -slope_of(slope, x)):
                    rises = le(ZERO, slope)
                    up = _towards(ctx, goal, x, low, 1, rises)
                    down = _towards(ctx, goal, x, high, -1, build.denial(rises))
                    return build.logic(goal.formula, up, down)
    return None
