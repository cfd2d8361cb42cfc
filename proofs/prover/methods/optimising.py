"""Uses a bound that holds for every value of a parameter, by choosing the best one."""

from collections.abc import Iterator

from ...kernel.terms import FALSE, TWO, Term, fill, make, not_
from ..core.context import Context
from ..core.relevance import connected
from ..symbolic import build
from ..symbolic.algebra import factors, fraction, mentions, normal
from ..symbolic.build import Node, denial
from ..symbolic.slopes import slope_of
from ..symbolic.solving import solutions
from ..symbolic.unknowns import unknowns
from .witnesses import comparisons, exists, suggests, tight_values


def _has_a_parameter(ctx: Context, formula: Term) -> bool:
    """Whether its one variable stands only in arithmetic, where no term of the goal names it."""
    x = ctx.fresh()
    return [u for u in unknowns(fill(formula.args[0], x)) if mentions(u, x)] == [x]


def by_best_parameter(ctx: Context, goal: Term) -> Node | None:
    """If the goal failed, the bound would fail for some value."""
    if ctx.search.asking or not ctx.universals or FALSE in ctx.active:
        return None
    near = goal.free.union(*[unknown.free for unknown in connected(ctx, [goal])[1]])
    for formula, proof in list(ctx.universals.items()):
        if formula.free & near and _has_a_parameter(ctx, formula):
            inner = _without_instances(ctx, proof).assuming(denial(goal))
            if violation := exists(inner, not_(formula), [_stationary, _in_the_narrower_gap]):
                return build.by_contradiction(goal, build.logic(FALSE, proof, violation))
    return None


def _without_instances(ctx: Context, universal: Node) -> Context:
    """Those at the goal's own letters are of no use, and make sampling slow."""
    key = ("without instances", universal.conclusion)
    if key not in ctx.children:
        ctx.children[key] = child = ctx.copy()
        del child.universals[universal.conclusion]
        child.facts = {k: f for k, f in ctx.facts.items() if not universal.needs <= f.proof.needs}
        child.clauses = {c: p for c, p in ctx.clauses.items() if not universal.needs <= p.needs}
    return ctx.children[key]


@suggests
def _stationary(ctx: Context, unknown: Term, wanted: Term) -> Iterator[Term]:
    """Where a comparison in it has most room."""
    for comparison in comparisons(wanted):
        gap = normal(comparison.args[1] - comparison.args[0])
        if comparison.op != "eq" and unknown in unknowns(gap):
            for factor, _ in factors(fraction(slope_of(gap, unknown))[0])[1]:
                yield from solutions(factor, unknown) if mentions(factor, unknown) else ()


def _in_the_narrower_gap(ctx: Context, unknown: Term, wanted: Term) -> Iterator[Term]:
    """For a parameter with a range of its own, as in `0 < eps < 1`."""
    ends = tight_values(unknown, wanted)
    if len(ends) == 3:
        low, high, root = ends
        yield (low - make("max", -high, -root)) / TWO
