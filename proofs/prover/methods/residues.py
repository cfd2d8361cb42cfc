"""Where an integer is divided by a small number and rounded, try each remainder."""

from math import lcm

from ...kernel.terms import ZERO, Term, le, make, num
from ..core.comparisons import Goal
from ..core.context import Context
from ..core.relevance import is_whole
from ..symbolic.algebra import atoms, is_linear, local_parts, monomials
from ..symbolic.build import Node, denial, discharge, logic
from ..symbolic.unknowns import functions_in
from .changes import Change, changed, fresh_variable

MAX_MODULUS = 12


def _moduli(ctx: Context, polynomial: Term) -> dict[Term, int]:
    """For each integer that is alone in some roundings, the denominator that they share."""
    found: dict[Term, int] = {}
    for atom in local_parts(polynomial):
        (n, *others) = atoms(atom.args[0]) or [ZERO] if atom.op == "floor" else [ZERO]
        if n.op == "var" and not others and atom.args[0].op != "div" and is_whole(ctx, n):
            denominators = [int(c.q) for m, c in monomials(atom.args[0]).items() if m]
            found[n] = lcm(found.get(n, 1), *denominators)
    return found


def _from_remainder(ctx: Context, goal: Goal, n: Term, modulus: int, remainder: int) -> Node:
    """In a context where the remainder is at least this one."""
    whole = ctx.simplify(make("floor", n / num(modulus)))[0]
    quotient = fresh_variable(ctx)
    change = Change(n, quotient, num(modulus) * quotient + num(remainder), whole)
    if remainder == modulus - 1:
        return changed(ctx, goal, [change])
    case = le(n, num(modulus) * whole + num(remainder))
    this = changed(ctx.assuming(case), goal, [change])
    later = _from_remainder(ctx.assuming(denial(case)), goal, n, modulus, remainder + 1)
    return logic(goal.formula, discharge(case, this), discharge(denial(case), later))


def by_remainders(ctx: Context, goal: Goal) -> Node | None:
    """Not for a linear goal with one rounding, which the bounds on that decide."""
    if len(functions_in(goal.polynomial)) == 1 and is_linear(goal.polynomial):
        return None
    for n, modulus in _moduli(ctx, goal.polynomial).items():
        if 1 < modulus <= MAX_MODULUS:
            return _from_remainder(ctx, goal, n, modulus, 0)
    return None
