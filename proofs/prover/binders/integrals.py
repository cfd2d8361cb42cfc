"""Integrals from antiderivatives. One is guessed, and the kernel differentiates it."""

from ...kernel.terms import ZERO, Term, le
from ..core.context import Context
from ..core.registry import proves
from ..core.simplifier import rewrites
from ..guesses.primitives import antiderivative
from ..symbolic.algebra import fraction, local_parts, mentions, normal
from ..symbolic.build import Node, Stuck, body_of, part
from ..symbolic.solving import solutions
from .linearity import opened


def _worked_out(ctx: Context, binder: Term) -> Node:
    """That the body is integrable, and the integral's value."""
    low, high, _ = binder.args
    if not ctx.ask(le(low, high)):
        if not ctx.ask(le(high, low)):
            raise Stuck
        return ctx.apply("reversed_integral", a=low, b=high, f=body_of(binder))
    at = opened(ctx, binder)
    primitive = antiderivative(at.ctx, at.body, at.x)
    return ctx.apply("antiderivative", a=low, b=high, f=body_of(binder), g=at.function(primitive))


@rewrites("integral")
def _value(ctx: Context, atom: Term) -> Node:
    return _split_at_a_kink(ctx, atom) or part(_worked_out(ctx, atom), 1)


def _split_at_a_kink(ctx: Context, atom: Term) -> Node | None:
    (low, high, _), at = atom.args, opened(ctx, atom)
    for kink in [piece for piece in local_parts(at.body) if piece.op == "max"]:
        gap = fraction(normal(kink.args[0] - kink.args[1]))[0]
        for root in solutions(gap, at.x) if mentions(gap, at.x) else ():
            middle = ctx.simplify(root)[0]
            inside = all(ctx.simplify(middle - end)[0] is not ZERO for end in (low, high))
            if inside and ctx.ask(le(low, middle)) and ctx.ask(le(middle, high)):
                return ctx.apply("integral_split", a=low, b=middle, c=high, f=body_of(atom))
    return None


@proves("integrable_on")
def _integrable(ctx: Context, goal: Term) -> Node:
    low, high, _ = goal.args
    if ctx.ask(le(low, high)):
        return ctx.apply("continuous_integrable", a=low, b=high, f=body_of(goal))
    if ctx.ask(le(high, low)):
        return part(ctx.apply("reversed_integral", a=low, b=high, f=body_of(goal)), 0)
    return ctx.cases(goal, le(low, high))
