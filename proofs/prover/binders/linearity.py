"""What sums, expectations and integrals share: they are linear and monotone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...kernel.rules import linear_conditions
from ...kernel.terms import MINUS_ONE, ONE, ZERO, Term, abstract, eq, fill, lt, make, member
from ..core.context import Context
from ..core.properties import describes
from ..core.signs import nonnegative
from ..symbolic import build
from ..symbolic.algebra import separate, total
from ..symbolic.build import Node

LINEAR = ("sum", "expect", "integral")
Combination = Sequence[tuple[Term, Term]]  # coefficient, binder


class Opened(NamedTuple):
    """A binder's body at a fresh variable."""

    binder: Term
    x: Term
    ctx: Context
    raw: Term

    @property
    def body(self) -> Term:
        return self.ctx.simplify(self.raw)[0]

    def around(self, term: Term) -> Term:
        """The same binder with another body."""
        return make(self.binder.op, *self.binder.args[:-1], abstract(term, self.x.value))

    def function(self, term: Term) -> Term:
        return build.function(term, self.x)


def opened(ctx: Context, binder: Term) -> Opened:
    x, guard = ctx.fresh(), None
    if binder.op in ("sum", "sup", "product"):
        guard = member(x, binder.args[0])
    elif binder.op in ("integral", "integrable_on"):
        guard = make("and", lt(binder.args[0], x), lt(x, binder.args[1]))
    return Opened(binder, x, ctx.opening(guard), fill(binder.args[-1], x))


def pointwise(ctx: Context, relation: str, terms: Combination, side: bool = False) -> Node:
    """`0 <= c1*B1 + ...` (or `==`), from the same of the bodies."""
    claim = make(relation, ZERO, make("add", *[weight * binder for weight, binder in terms]))
    *guards, everywhere = linear_conditions(claim)
    premises = [*map(ctx.need, guards), (ctx.need if side else ctx.show)(everywhere)]
    return build.node("linear", claim, premises)


def as_combination(ctx: Context, binder: Term, terms: Combination) -> Node:
    """That a binder equals a combination of others over the same range."""
    equation = pointwise(ctx, "eq", [(MINUS_ONE, binder), *terms], side=True)
    return ctx.restate(eq(binder, total(weight * other for weight, other in terms)), equation)


def split(ctx: Context, binder: Term) -> Node | None:
    """A binder as a combination of ones whose bodies are monomials in the variable."""
    at = opened(ctx, binder)
    terms = [(weight, at.around(piece)) for piece, weight in separate(at.body, at.x).items()]
    return None if terms == [(ONE, binder)] else as_combination(ctx, binder, terms)


@describes(*LINEAR)
def _sign(ctx: Context, binder: Term) -> Iterator[Node]:
    at = opened(ctx, binder)
    if at.raw.op == "if" and at.raw.args[1:] == (ONE, ZERO):
        yield from _of_indicator(ctx, at)
        return
    for weight in (ONE, MINUS_ONE):
        if at.ctx.ask(nonnegative(make("add", weight * at.raw)), 1):
            yield pointwise(ctx, "le", [(weight, binder)], side=True)
            break
    if binder.op == "expect" and at.raw.op == "if":
        yield pointwise(ctx, "le", [(MINUS_ONE, binder), (ONE, at.around(ONE))], side=True)


def _of_indicator(ctx: Context, at: Opened) -> Iterator[Node]:
    """Whatever its condition comes to, which is costly to find out."""
    bounds = ctx.apply("indicator_range", p=make("lambda", at.raw.args[0]))
    sides = [[(ONE, at.binder)], [(MINUS_ONE, at.binder), (ONE, at.around(ONE))]]
    for index, terms in enumerate(sides if at.binder.op == "expect" else sides[:1]):
        body = make("add", *[weight * fill(binder.args[-1], at.x) for weight, binder in terms])
        ctx.remember(at.ctx.restate(nonnegative(body), build.part(bounds, index)))
        yield pointwise(ctx, "le", terms, side=True)
