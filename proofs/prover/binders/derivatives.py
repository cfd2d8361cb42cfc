"""Continuity, differentiability and derivatives of elementary functions."""

from ...kernel.rules import continuity_theorem, slope_theorem
from ...kernel.terms import Term
from ..core.context import Context
from ..core.registry import proves
from ..core.simplifier import rewrites
from ..symbolic import build
from ..symbolic.build import Node


def _differentiated(ctx: Context, at: Term, body: Term) -> Node:
    conditions, claim = slope_theorem(at, body).args
    return build.node("differentiate", claim, [ctx.need(conditions)], [at, body])


@proves("differentiable")
def _differentiable(ctx: Context, goal: Term) -> Node:
    return build.part(_differentiated(ctx, *goal.args), 0)


@rewrites("derivative")
def _derivative(ctx: Context, atom: Term) -> Node:
    return build.part(_differentiated(ctx, *atom.args), 1)


@proves("continuous")
def _continuous(ctx: Context, goal: Term) -> Node:
    conditions = continuity_theorem(*goal.args).args[0]
    return build.node("continuity", goal, [ctx.need(conditions)], goal.args)
