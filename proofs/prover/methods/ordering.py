"""Try each order of the variables, and write the goal in their successive differences."""

from itertools import accumulate, pairwise

from ...kernel.native import is_quick
from ...kernel.terms import Term, le, num
from ..core.comparisons import Goal
from ..core.context import Context, Part
from ..core.ranges import bound, extent
from ..symbolic import build
from ..symbolic.algebra import atoms, to_polynomial
from ..symbolic.build import Node, Stuck
from .coefficients import is_positive

MAX_VARIABLES = 4
Known = dict[tuple[Term, Term], Node]  # that the first of a pair is at most the second


def _in_order(ctx: Context, goal: Goal, order: list[Term], known: Known) -> Node:
    polynomial, (least, _) = to_polynomial(goal.polynomial), extent(ctx, order[0])
    if not is_quick(polynomial):
        raise Stuck
    sums = accumulate(polynomial.context().gens())
    places = {x: s + (least.value if least else 0) for x, s in zip(order, sums, strict=True)}
    steps = [known[pair] for pair in pairwise(order)]
    parts: list[Part] = []
    for (first, *rest), weight in polynomial.compose(
        *[places[x] for x in atoms(goal.polynomial)]
    ).terms():
        if weight < 0 or (first % 2 and not least):
            raise Stuck
        factors = [step for step, n in zip(steps, rest, strict=True) for _ in range(n)]
        if least or not first:
            factors += [bound(ctx, order[0], least, 0)] * int(first) if least else []
            parts.append((num(weight), factors, []))
        else:
            parts.append((num(weight) * order[0] ** int(first), factors, []))
    if goal.strict and not any(map(is_positive, parts)):
        raise Stuck
    return ctx.combine(goal.formula, *parts)


def _sorting(
    ctx: Context, goal: Goal, order: list[Term], waiting: list[Term], place: int, known: Known
) -> Node:
    """An insertion sort, each comparison of which is a case distinction."""
    if not waiting:
        return _in_order(ctx, goal, order, known)
    x, *later = waiting
    if place == len(order):
        return _sorting(ctx, goal, [*order, x], later, 0, known)
    y = order[place]

    def before(proof: Node) -> Node:
        inserted = [*order[:place], x, *order[place:]]
        return _sorting(ctx, goal, inserted, later, 0, {**known, (x, y): proof})

    def after(proof: Node) -> Node:
        return _sorting(ctx, goal, order, waiting, place + 1, {**known, (y, x): proof})

    if proof := ctx.ask(le(x, y), 1):
        return before(proof)
    if proof := ctx.ask(le(y, x), 1):
        return after(proof)
    cases = (le(x, y), before), (build.denial(le(x, y)), after)
    branches = [build.discharge(case, prove(build.assume(case))) for case, prove in cases]
    return build.logic(goal.formula, *branches)


def by_ordering(ctx: Context, goal: Goal) -> Node | None:
    variables = list(atoms(goal.polynomial))
    if not 1 < len(variables) <= MAX_VARIABLES or any(x.op != "var" for x in variables):
        return None
    return _sorting(ctx, goal, [], variables, 0, {})
