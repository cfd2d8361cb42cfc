"""Proves that something exists, by trying candidates."""

import itertools
from bisect import insort
from collections.abc import Callable, Iterable, Iterator
from functools import reduce

from flint import fmpq

from ...kernel.errors import Rejected
from ...kernel.terms import FALSE, ONE, TWO, ZERO, Term, fill, lt, make, num, subterms
from ..core.context import Context
from ..core.looking import samples, values
from ..core.registry import place, proves
from ..goals import seems_false
from ..numeric.rationals import rational
from ..symbolic import build
from ..symbolic.algebra import fraction, linear_in, local_parts, mentions, normal, operators
from ..symbolic.build import Node, Stuck, denial
from ..symbolic.solving import solutions
from ..symbolic.unknowns import ELEMENTARY
from .monotone import bounds_of

Source = Callable[[Context, Term, Term], Iterable[Term]]  # context, unknown, what it must satisfy
SOURCES: list[Source] = []


def suggests(source: Source) -> Source:
    insort(SOURCES, source, key=place)
    return source


def with_witness(goal: Term, value: Term, proof: Node) -> Node:
    against = build.specialize(build.assume(goal.args[0]), value)
    return build.by_contradiction(goal, build.logic(FALSE, against, proof))


def exists(ctx: Context, goal: Term, first: Iterable[Source] = ()) -> Node | None:
    body, unknown = goal.args[0].args[0], ctx.fresh()
    wanted, tried = denial(fill(body, unknown)), set()
    for source in dict.fromkeys([*first, *SOURCES]):
        try:
            for value in source(ctx, unknown, wanted):
                if value not in tried:
                    tried.add(value)
                    instance = denial(fill(body, value))
                    proof = None if seems_false(ctx, instance) else ctx.attempt(instance)
                    if proof is not None:
                        ctx.search.witnesses[goal] = value
                        return with_witness(goal, value, proof)
        except (Stuck, Rejected):
            continue
    return None


proves("not forall")(exists)


def tight_values(unknown: Term, wanted: Term) -> list[Term]:
    gaps = [fraction(normal(part.args[1] - part.args[0]))[0] for part in comparisons(wanted)]
    return [root for gap in gaps if mentions(gap, unknown) for root in solutions(gap, unknown)]


def comparisons(formula: Term) -> Iterator[Term]:
    return (part for part in local_parts(formula) if part.op in ("lt", "le", "eq"))


@suggests
def _from_the_statement(ctx: Context, unknown: Term, wanted: Term) -> Iterator[Term]:
    """Where a comparison in it is tight, just beyond, or halfway to another."""
    roots = tight_values(unknown, wanted)
    over_range = operators(wanted) <= {*ELEMENTARY, "var", "in", "between"}
    if over_range or not operators(wanted) & {"forall", "in"}:
        yield from roots
        yield from ((a + b) / TWO for a, b in itertools.combinations(roots[:3], 2))
        for root in roots:
            yield from (make("floor", root) + ONE, make("floor", root) - ONE)
        yield from (ZERO, ONE, *ctx.opened)


@suggests
def _radius_squared(ctx: Context, unknown: Term, wanted: Term) -> Iterator[Term]:
    """Of an interval around a point, on which a term is defined."""
    if wanted.op != "and" or wanted.args[0] is not lt(ZERO, unknown):
        return
    yield ONE
    for x in [u for u in subterms(wanted) if u.op == "var" and u is not unknown]:
        ends = bounds_of(ctx, x)
        yield from (x**2, *[(x - end) ** 2 for end in ends])
        for a, b in itertools.combinations(ends, 2):
            yield ((x - a) * (x - b) / (a - b)) ** 2
    yield from (num(fmpq(1, 10**digits)) for digits in (2, 6, 24))


@suggests
def _large_constant(ctx: Context, unknown: Term, wanted: Term) -> Iterator[Term]:
    """Of a bound that is to hold everywhere: a round number above all that the samples ask for."""
    inner = ctx.opening()
    while wanted.op in ("forall", "implies"):
        if wanted.op == "forall":
            inner, wanted = inner.opening(), fill(wanted.args[0], inner.fresh())
        elif mentions(wanted.args[0], unknown):
            return
        else:
            inner, wanted = inner.assuming(wanted.args[0]), wanted.args[1]
    if wanted.op not in ("le", "lt") or len(inner.opened) == len(ctx.opened) + 1:
        return
    solved = linear_in(fraction(normal(wanted.args[1] - wanted.args[0]))[0], unknown)
    needed = [abs(x).upper() for x in values(inner, solved[1]) if x.is_finite()] if solved else []
    largest = rational(max(needed)) if needed else None
    if largest is not None and largest < 10**12:
        for factor in (2, 8, 64):
            whole = int((largest * factor).ceil())
            unit = 10 ** (len(str(whole)) - 1)
            yield num(-(-whole // unit) * unit)


@proves("not forall")
def _along_a_ray(ctx: Context, goal: Term) -> Node | None:
    """Against a constant that is said to exist: some variables go far enough to outgrow it."""
    count, body = 0, goal.args[0]
    while body.op == "forall":
        count, body = count + 1, body.args[0]
    if (
        not ctx.opened
        or not mentions(goal, ctx.opened[-1])
        or count > 4
        or "forall" in operators(body)
    ):
        return None
    far = make("floor", make("max", ctx.opened[-1], ZERO)) + TWO
    plain, extreme = (ONE, ONE / TWO, ZERO), (far, ONE / far, ONE - ONE / far)
    options = (*plain, *extreme, make("exp", far), make("exp", -far))
    rows = sorted(
        itertools.product(options, repeat=count), key=lambda row: sum(v not in plain for v in row)
    )
    for row in rows[:400]:
        ctx.search.tick()
        against = reduce(build.specialize, row, build.assume(goal.args[0]))
        truths = samples(ctx, against.conclusion).truths(against.conclusion)
        if True not in truths and 2 * truths.count(False) > len(truths):
            proof = ctx.attempt(denial(against.conclusion))
            if proof is not None:
                return build.by_contradiction(goal, build.logic(FALSE, against, proof))
    return None


@proves("not forall")
def _from_a_universal_fact(ctx: Context, goal: Term) -> Node | None:
    """A fact that has the very shape of the statement names its witness."""
    body = goal.args[0].args[0]
    wanted = denial(fill(body, ctx.fresh()))
    for formula, proof in list(ctx.universals.items()) if wanted.op == "forall" else ():
        for value in [part for part in subterms(formula) if part.sort == "v" and not part.loose]:
            if denial(fill(body, value)) is formula:
                return with_witness(goal, value, proof)
    return None
