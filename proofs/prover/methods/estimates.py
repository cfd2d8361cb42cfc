"""Replaces one atom of a goal by a bound that a method has for it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...kernel.terms import ONE, ZERO, Term, le, num
from ..core.comparisons import Goal
from ..core.context import Context
from ..core.looking import likely_signs
from ..core.signs import nonnegative
from ..symbolic.algebra import atoms, coefficients, parts
from ..symbolic.build import Node


class Estimate(NamedTuple):
    """A goal that reads `constant + slope * atom**degree`.

    It needs an upper bound on that power if `side` is 1, and a lower one if it is -1.
    """

    goal: Goal
    atom: Term
    degree: int
    constant: Term
    slope: Term
    side: Term

    def rest(self, bound: Term) -> Term:
        return self.constant + self.slope * bound

    def conclude(self, ctx: Context, bound: Term, prove: Callable[[], Node], depth: int) -> Node:
        """`prove` compares the power with the bound. `depth` is added for a promising move."""
        with ctx.search.allowing(ctx.search.depth + depth):
            remaining = ctx.show(nonnegative(self.rest(bound), self.goal.strict))
            compared = prove()
        weight = ctx.need(le(ZERO, -self.side * self.slope))
        return ctx.combine(self.goal.formula, (ONE, [remaining], []), (ONE, [weight, compared], []))


def estimates(ctx: Context, goal: Goal, op: str, powers: bool = False) -> Iterator[Estimate]:
    """For each atom of one kind in which the goal seems monotone. It is linear unless `powers`."""
    for atom in [atom for atom in atoms(goal.polynomial) if atom.op == op]:
        constant, *between, slope = coefficients(goal.polynomial, atom)
        alone = atom not in parts(constant) | parts(slope) and set(between) <= {ZERO}
        for sign in likely_signs(ctx, slope)[:1] if alone and (powers or not between) else ():
            yield Estimate(goal, atom, len(between) + 1, constant, slope, num(-sign))
