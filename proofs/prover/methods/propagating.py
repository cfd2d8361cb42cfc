"""Carry numeric bounds along a chain of facts, from one variable to the next."""

from ...kernel.terms import ONE, Term, num
from ..core.comparisons import Goal
from ..core.context import Context, Part
from ..core.ranges import extent, gap, interval
from ..core.relevance import is_entangled
from ..core.signs import nonnegative
from ..symbolic.algebra import atoms, linear_in
from ..symbolic.build import Node
from .coefficients import by_known_bounds


def _bound(ctx: Context, x: Term, side: int, visited: set[tuple[Term, int]]) -> None:
    """Learns a number below the variable (side 0) or above it, if a fact leads to one."""
    if x.op != "var" or (x, side) in visited or extent(ctx, x)[side]:
        return
    visited.add((x, side))
    for fact in [f for f in ctx.facts.values() if f.relation in ("lt", "le") and not f.implied]:
        slope, root = linear_in(fact.polynomial, x) or (x, x)
        if slope.op != "num" or (slope.value < 0) != side:
            continue
        for other in atoms(root):
            for end in (side, 1 - side):
                _bound(ctx, other, end, visited)
        value = interval(ctx, root)[side]
        if value is not None and (rest := ctx.ask(nonnegative(gap(root, value, side)), 0)):
            claim = nonnegative(gap(x, value, side), fact.relation == "lt")
            step: Part = (num(1 / abs(slope.value)), [fact.proof], [])
            ctx.learn(ctx.combine(claim, step, (ONE, [rest], [])), implied=True)
            return


def by_carried_bounds(ctx: Context, goal: Goal) -> Node | None:
    if not is_entangled(ctx, goal.polynomial):
        return None
    visited: set[tuple[Term, int]] = set()
    for x in atoms(goal.polynomial):
        for side in (0, 1):
            _bound(ctx, x, side, visited)
    return by_known_bounds(ctx, goal)
