"""A goal of degree at most two in some atom: complete the square, or move to both ends."""

from contextlib import suppress
from itertools import product

from ...kernel.terms import ONE, TWO, ZERO, Term, le, lt, make, num
from ..core.comparisons import Goal
from ..core.context import Context, Part
from ..core.looking import likely_signs, plausible, promising
from ..core.signs import nonnegative
from ..symbolic.algebra import atoms, coefficients, mentions, negated, normal
from ..symbolic.build import Node, Stuck
from ..symbolic.unknowns import is_arithmetic, unknowns
from .monotone import bounds_of


def by_discriminant(ctx: Context, goal: Goal) -> Node | None:
    options = []
    for atom in filter(unknowns, atoms(goal.polynomial)):
        found = coefficients(goal.polynomial, atom)
        half = len(found) // 2
        if len(found) % 2 and half and all(c is ZERO for n, c in enumerate(found) if n % half):
            options.append((found[-1].op != "num", atom**half, found[::half]))
    for _, x, (c, b, a) in sorted(options, key=lambda option: option[0]):
        rest = normal(num(4) * a * c - b**2)
        if b is ZERO or not (plausible(ctx, a, strict=True) and plausible(ctx, rest, goal.strict)):
            continue
        if positive := ctx.ask(lt(ZERO, normal(num(4) * a))):
            with ctx.search.allowing(ctx.search.depth + (a.op == "num")):
                remaining = ctx.show(nonnegative(rest, goal.strict))
            square: Part = ((TWO * a * x + b) ** 2, [], [positive])
            return ctx.combine(goal.formula, square, (ONE, [remaining], [positive]))
    return None


def by_vertex(ctx: Context, goal: Goal) -> Node | None:
    """A parabola is least at a bound or at its vertex, according to where that lies."""
    for x in atoms(goal.polynomial):
        found = coefficients(goal.polynomial, x)
        if x.op != "var" or len(found) != 3 or any(mentions(c, x) for c in found):
            continue
        c, b, a = found
        for end in bounds_of(ctx, x, goal.polynomial) if plausible(ctx, a, strict=True) else ():
            slope = normal((TWO * a * end + b) * num(1 if plausible(ctx, x - end) else -1))
            best = make("if", le(ZERO, slope), a * end**2 + b * end + c, num(4) * a * c - b**2)
            if not likely_signs(ctx, slope) and promising(ctx, best):
                return ctx.cases(goal.formula, le(ZERO, slope))
    return None


def _between(ctx: Context, goal: Goal, x: Term, low: Term, high: Term, bend: Term) -> Node:
    above, below = ctx.need(le(low, x)), ctx.need(le(x, high))
    width = ctx.ask(lt(low, high))
    if width is None:
        return ctx.cases(goal.formula, lt(low, high))
    first, last = (ctx.show(nonnegative(normal(goal.polynomial, {x: end}))) for end in (low, high))
    return ctx.combine(
        goal.formula,
        (ONE, [below, first], [width]),
        (ONE, [above, last], [width]),
        (ONE, [above, below, ctx.need(nonnegative(bend))], []),
    )


def by_both_ends(ctx: Context, goal: Goal) -> Node | None:
    """What is linear or concave in a variable is least at one of its bounds."""
    for x in atoms(goal.polynomial) if not goal.strict and is_arithmetic(goal.polynomial) else ():
        found = coefficients(goal.polynomial, x)
        if x.op != "var" or len(found) > 3 or any(mentions(c, x) for c in found):
            continue
        bend = negated(found[2]) if len(found) == 3 else ZERO
        ends = bounds_of(ctx, x, goal.polynomial) if plausible(ctx, bend) else []
        ends = [end for end in ends if promising(ctx, normal(goal.polynomial, {x: end}))]
        lows, highs = ([e for e in ends if plausible(ctx, s * (x - e))] for s in (ONE, -ONE))
        pairs = [(a, b) for a, b in product(lows, highs) if normal(a - b) is not ZERO]
        for low, high in pairs[:1]:
            with suppress(Stuck):
                return _between(ctx, goal, x, low, high, bend)
            return None
    return None
