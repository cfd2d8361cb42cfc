"""Bounds on factorials: by the binomial theorem, and by Stirling's formula."""

import itertools
from functools import partial

from ...kernel.terms import ONE, ZERO, Term, eq, le, lt, make, num, substitute
from ...library.theorems import FACTS
from ..core.comparisons import Goal
from ..core.context import Context
from ..core.looking import promising
from ..symbolic import build
from ..symbolic.algebra import atoms, normal
from ..symbolic.build import Node, denial
from ..symbolic.unknowns import is_arithmetic, unknowns
from .estimates import estimates


def _restated(ctx: Context, sides: tuple[Term, Term], name: str, values: dict[str, Term]) -> Node:
    """A lemma's inequality, with sides that are equal to its own."""
    proof = ctx.apply(name, **values)
    equations = [ctx.need(eq(a, b)) for a, b in zip(proof.conclusion.args, sides, strict=True)]
    return build.rewrite(le(*sides), proof, *equations)


def by_binomial_theorem(ctx: Context, goal: Goal) -> Node | None:
    """A binomial coefficient is one term of an expansion, weighted so that it is the largest."""
    gammas = [atom for atom in atoms(goal.polynomial) if atom.op == "gamma"]
    for estimate in estimates(ctx, goal, "gamma") if 3 <= len(gammas) <= 4 else ():
        for first, second in itertools.permutations(gammas, 2):
            n, k, other = (normal(atom.args[0] - ONE) for atom in (estimate.atom, first, second))
            if estimate.side is not ONE or normal(k + other) is not n:
                continue
            for t in (ONE, k / n, k / other):
                bound = make("pow", ONE + t, n) * first * second / make("pow", t, k)
                if promising(ctx, estimate.rest(bound), goal.strict) and ctx.ask(lt(ZERO, t)):
                    sides, values = (estimate.atom, bound), {"n": n, "k": k, "t": t}
                    prove = partial(_restated, ctx, sides, "binomial_term", values)
                    return estimate.conclude(ctx, bound, prove, depth=1)
    return None


def by_stirling(ctx: Context, goal: Goal) -> Node | None:
    """With Robbins's bounds on its error."""
    if ctx.search.asking or not is_arithmetic(goal.polynomial):
        return None
    for estimate in estimates(ctx, goal, "gamma", powers=True):
        n, upper = normal(estimate.atom.args[0] - ONE), estimate.side is ONE
        if not unknowns(n) or not ctx.ask(make("integer", n)):
            continue
        if not ctx.ask(le(ONE, n)):
            return None if ctx.ask(denial(le(ONE, n))) else ctx.cases(goal.formula, le(ONE, n))
        name = "stirling_upper" if upper else "stirling_lower"
        values = {"n": n, "d": num(estimate.degree)}
        bound = substitute(FACTS[name].conclusion.args[upper], values)
        if promising(ctx, estimate.rest(bound), goal.strict):
            sides = (estimate.atom**estimate.degree, bound)
            prove = partial(_restated, ctx, sides if upper else (sides[1], sides[0]), name, values)
            return estimate.conclude(ctx, bound, prove, depth=2)
    return None
