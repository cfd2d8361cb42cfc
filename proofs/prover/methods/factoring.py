"""A product has the sign that its factors give it."""

from ...kernel.terms import ONE, ZERO, Term, eq, le, not_, num
from ..core.comparisons import Goal, progressing
from ..core.context import Context
from ..core.signs import nonnegative, sign_of
from ..symbolic.algebra import factors, monomial_term, normal, product
from ..symbolic.build import Node


def by_factors(ctx: Context, goal: Goal) -> Node | None:
    constant, pieces = factors(goal.polynomial)
    if [n for _, n in pieces] == [1]:
        return None
    direction, weight, known = 1 if constant > 0 else -1, [num(abs(constant))], []
    mixed: list[Term] = []
    odd = [piece for piece, n in pieces if n % 2]
    for piece, n in pieces:
        if n > 1 and goal.strict:
            known += [ctx.show(not_(eq(ZERO, piece)))] * (n // 2)
        elif n > 1:
            weight.append(piece ** (n - n % 2))
    for piece in odd:
        found = None if piece is odd[-1] and not mixed else sign_of(ctx, piece, goal.strict, True)
        if found is None:
            mixed.append(piece)
        else:
            direction *= found[0]
            known.append(found[1])
    rest = normal(monomial_term([(piece, 1) for piece in mixed], direction))
    if len(mixed) > 1 and rest is goal.polynomial:
        return ctx.cases(goal.formula, le(ZERO, mixed[0]))
    if rest is not ONE:
        with progressing(ctx):
            known.append(ctx.show(nonnegative(rest, goal.strict)))
    return ctx.combine(goal.formula, (product(weight), known, []))
