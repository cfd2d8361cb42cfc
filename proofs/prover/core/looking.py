"""Tests a goal at sample points before time is spent on it."""

from functools import cached_property

from ...kernel.terms import Term
from ..numeric.placements import Constraint
from ..numeric.region import Region
from ..numeric.tables import Column, Points
from ..symbolic.algebra import negated, normal
from ..symbolic.unknowns import unknowns
from .context import Context
from .relevance import connected, escapes, is_whole

SAMPLES = 28
MORE_SAMPLES = 280
NOISE = 1e-20  # a point may lie this far outside a fact that rounding cannot decide


def region(ctx: Context, *terms: Term) -> Region:
    facts, reached = connected(ctx, terms)
    constraints = [Constraint(fact.polynomial, fact.relation) for fact in facts]
    return Region(constraints, reached, [u for u in reached if is_whole(ctx, u)])


class Sample:
    """A few points of a region, and many more that are drawn only for a stubborn goal."""

    def __init__(self, region: Region) -> None:
        self.region, self.few = region, region.sample(SAMPLES)

    @cached_property
    def many(self) -> Points:
        return self.region.sample(MORE_SAMPLES, seed=1)

    def survives(self, term: Term) -> bool:
        """A point that shows a term negative joins the few, to stop similar goals early."""
        row = next((row for row, x in enumerate(self.many.values(term)) if x < -NOISE), None)
        if row is not None and self.few.count < 3 * SAMPLES:
            columns = {
                u: [*self.few.columns[u], self.many.columns[u][row]] for u in self.region.unknowns
            }
            self.few = Points(self.few.count + 1, columns)
        return row is None


def sample_for(ctx: Context, *terms: Term) -> Sample:
    wanted = frozenset(u for term in terms for u in unknowns(term))
    sample: Sample | None = ctx.memo.get(wanted)
    if sample is None:
        facts, reached = connected(ctx, terms)
        key = (
            frozenset((fact.polynomial, fact.relation) for fact in facts),
            frozenset((u, is_whole(ctx, u)) for u in reached),
        )
        if key not in ctx.search.memo:
            ctx.search.tick(3)
            ctx.search.memo[key] = Sample(region(ctx, *terms))
        ctx.memo[wanted] = sample = ctx.search.memo[key]
    return sample


def samples(ctx: Context, *terms: Term) -> Points:
    """Points at which the facts hold and the terms can be worked out. There may be none."""
    return sample_for(ctx, *terms).few


def may_be_empty(ctx: Context) -> bool:
    """Whether sampling finds no point for what the latest assumption brought."""
    facts = [fact for fact in ctx.facts.values() if not fact.implied]
    news = [fact for fact in facts if ctx.latest in fact.proof.needs] if ctx.latest else facts
    return not samples(ctx, *[fact.polynomial for fact in news]).count


def values(ctx: Context, term: Term) -> Column:
    return samples(ctx, term).values(term)


def plausible(ctx: Context, term: Term, strict: bool = False) -> bool:
    """Whether no sample speaks against `0 <= term`, or `0 < term`."""
    return not any(x <= 0 if strict else x < 0 for x in values(ctx, term))


def promising(ctx: Context, term: Term, strict: bool = False) -> bool:
    """Plausible, and with a value at most samples."""
    column = values(ctx, term)
    return plausible(ctx, term, strict) and 2 * sum(x.is_finite() for x in column) >= len(column)


def is_polynomial(term: Term) -> bool:
    return term.op != "div" and normal(term) is term


def likely_signs(ctx: Context, term: Term) -> list[int]:
    """Those of 1 and -1 that may be the term's weak sign everywhere."""
    if is_polynomial(term) and escapes(ctx, term) and escapes(ctx, negated(term)):
        return []
    column = values(ctx, term)
    return [1] * (not any(x < 0 for x in column)) + [-1] * (not any(x > 0 for x in column))
