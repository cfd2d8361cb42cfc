"""The frame of a proof by induction."""

from collections.abc import Callable
from typing import NamedTuple

from ...kernel.terms import ONE, Term, conjunction, implies, le, make
from ..core.context import Context
from ..symbolic import build
from ..symbolic.build import Node, discharge, logic
from ..symbolic.slopes import at


class Ladder(NamedTuple):
    """From `base` to `n`. If `capped`, a step may use that it does not pass n."""

    n: Term
    base: Term
    capped: bool

    def guard(self, k: Term) -> Term:
        cap = [le(k + ONE, self.n)] * self.capped
        return conjunction([make("integer", k), le(self.base, k), *cap])

    def climb(self, ctx: Context, claim: Term, step: Callable[[Context, Node], Node]) -> Node:
        """A claim about `ctx.fresh()`, at n. `step` proves it of the next integer from itself."""
        k, (n, base, capped) = ctx.fresh(), self
        inner = ctx.opening(self.guard(k))
        following = step(inner, build.assume(claim))
        first = ctx.show(at(claim, k, base))
        guarded = implies(le(k, n), claim) if capped else claim
        known = [discharge(claim, following), *([inner.need(le(k, n))] if capped else [])]
        stepped = discharge(self.guard(k), logic(implies(guarded, following.conclusion), *known))
        premise = make("and", make("integer", k), le(base, k), guarded)
        every = build.generalize(logic(implies(premise, at(guarded, k, k + ONE)), stepped), k)
        first = logic(at(guarded, k, base), first)
        proof = ctx.apply("induction", first, every, p=build.function(guarded, k), m=base, n=n)
        return logic(at(claim, k, n), proof, *([ctx.need(le(n, n))] if capped else []))
