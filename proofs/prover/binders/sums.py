"""Finite sums and products, and the sizes of sets."""

from collections.abc import Iterator

from ...kernel.meaning import card, indicator
from ...kernel.terms import (
    BOUND,
    FALSE,
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    Term,
    abstract,
    eq,
    fill,
    le,
    lt,
    make,
    member,
    substitute,
)  # fmt: skip
from ..core.context import Context
from ..core.properties import describes
from ..core.simplifier import rewrites
from ..elementary.rewrites import MAX_SHIFT, constant_part
from ..symbolic import build
from ..symbolic.algebra import (
    atoms,
    factors,
    fraction,
    linear_in,
    local_parts,
    mentions,
    normal,
    operators,
    replace,
)
from ..symbolic.build import Node, Stuck, body_of, part
from .linearity import Opened, as_combination, opened, split
from .sets import subset


@rewrites("sum")
def _by_shape_of_set(ctx: Context, atom: Term) -> Node | None:
    domain, body = atom.args
    if domain.op == "filter":
        return ctx.apply("sum_filter", S=domain.args[0], p=body_of(domain), f=body_of(atom))
    if domain.op == "insert":
        return ctx.apply("sum_insert", a=domain.args[0], S=domain.args[1], f=body_of(atom))
    if domain.op == "empty":
        return as_combination(ctx, atom, [])
    if body is ONE and domain.op == "maps":
        return part(ctx.apply("maps_size", A=domain.args[0], B=domain.args[1]), 1)
    if body is ONE and domain.op == "between" and ctx.ask(le(domain.args[0], domain.args[1] + ONE)):
        return ctx.apply("range_size", a=domain.args[0], b=domain.args[1])
    return None


def _special_point(ctx: Context, at: Opened) -> tuple[Term, Term] | None:
    """An equation in the body that holds at just one point of the range, and that point."""
    for condition in local_parts(at.body):
        if condition.op == "eq" and mentions(condition, at.x):
            solved = linear_in(fraction(normal(condition.args[0] - condition.args[1]))[0], at.x)
            if solved and solved[0].op == "num" and ctx.ask(member(solved[1], at.binder.args[0])):
                return condition, solved[1]
    return None


@rewrites("sum")
def _around_a_point(ctx: Context, atom: Term) -> Node | None:
    at = opened(ctx, atom)
    found = _special_point(ctx, at)
    if found is None:
        return None
    condition, point = found
    spike = at.around(indicator(eq(at.x, point)))
    if spike is atom:
        return ctx.apply("sum_point", S=atom.args[0], a=point)
    elsewhere = replace(at.body, {condition: FALSE})
    jump = substitute(at.body - elsewhere, {at.x.value: point})
    return as_combination(ctx, atom, [(ONE, at.around(elsewhere)), (jump, spike)])


@rewrites("sum")
def _by_linearity(ctx: Context, atom: Term) -> Node | None:
    return split(ctx, atom)


@rewrites("sum")
def _members_counted(ctx: Context, atom: Term) -> Node | None:
    """To count the members of a subset is to take its size."""
    domain, body = atom.args
    inside = body.args[0] if body.op == "if" else body
    if inside.op != "in" or inside.args[0] is not BOUND or inside.args[1].loose:
        return None
    if not ctx.ask(subset(inside.args[1], domain), cases=True):
        return None
    return build.flipped(ctx.apply("sum_subset", S=domain, A=inside.args[1], f=make("lambda", ONE)))


def over_nothing(ctx: Context, atom: Term) -> Node:
    """The value of a sum or product whose range of integers is reversed."""
    low, high = atom.args[0].args
    if atom.op == "product":
        return ctx.apply("product_empty", a=low, b=high, f=body_of(atom))
    at = opened(ctx, atom)
    gaps = [ctx.need(lt(high, low)), *map(at.ctx.need, (le(low, at.x), le(at.x, high)))]
    at.ctx.remember(ctx.combine(FALSE, *[(ONE, [gap], []) for gap in gaps]))
    return as_combination(ctx, atom, [])


@rewrites("sum", "product")
def _last_term(ctx: Context, atom: Term) -> Node | None:
    """Short ranges are written out, and upper limits that differ by a number are made alike."""
    if atom.args[0].op != "between":
        return None
    (low, high), f = atom.args[0].args, body_of(atom)
    length, offset = normal(high - low), constant_part(high)
    if length.op == "num" and length.value < 0:
        return over_nothing(ctx, atom)
    short = 3 if operators(atom) & {"if", "at"} else MAX_SHIFT
    if length.value < short if length.op == "num" else 0 < offset <= MAX_SHIFT and high.free:
        return ctx.apply(f"{atom.op}_last", a=low, b=high, f=f) if ctx.ask(le(low, high)) else None
    return None


@describes("sum")
def _size(ctx: Context, atom: Term) -> Iterator[Node]:
    domain = atom.args[0]
    if atom is not card(domain):
        return
    yield ctx.apply("size_integer", S=domain)
    if domain.op == "image":
        yield part(ctx.apply("image_size", S=domain.args[0], f=body_of(domain)), 1)
    for statement in [s for s in ctx.statements if s.op == "in" and s.args[1] is domain][:1]:
        yield ctx.apply("member_size", S=domain, a=statement.args[0])


@describes("sum")
def _binomial(ctx: Context, atom: Term) -> Iterator[Node]:
    """Sums of `binomial(n, k) * r**k`: whole ones by the binomial theorem, tails by tilting."""
    domain, at = atom.args[0], opened(ctx, atom)
    gammas = [a.args[0] for a in atoms(at.raw) if a.op == "gamma"]
    if domain.op != "between" or domain.args[0] is not ZERO or len(gammas) != 2:
        return
    n, high = normal(gammas[0] + gammas[1] - ONE - ONE), domain.args[1]
    if mentions(n, at.x):
        return
    weight = normal(at.raw * make("gamma", gammas[0]) * make("gamma", gammas[1]))
    step = fill(abstract(weight, at.x.value), at.x + ONE) / weight
    ratio = at.ctx.simplify(ONE if normal(weight) is ONE else step)[0]
    if high is n and not mentions(ratio, at.x):
        yield ctx.apply("binomial_theorem", n=n, x=ratio, y=ONE)
    elif ratio is ONE:
        for t in (high / n, high / (n - high)):
            if ctx.ask(lt(ZERO, t.args[1])) and ctx.ask(make("and", lt(ZERO, t), le(t, ONE))):
                yield ctx.apply("binomial_tail", n=n, d=high, t=t)


def exponential_rate(ctx: Context, atom: Term) -> Term:
    """The `a` of a sum whose terms are a multiple of `a**k / factorial(k)`."""
    at = opened(ctx, atom)
    following = substitute(at.raw, {at.x.value: at.x + ONE}) * (at.x + ONE)
    rate = at.ctx.simplify(following / at.raw)[0]
    if mentions(rate, at.x):
        raise Stuck
    return rate


@describes("sum")
def _taylor(ctx: Context, atom: Term) -> Iterator[Node]:
    domain, body = atom.args
    factorials = [a for a in atoms(body) if a.op == "gamma" and a.loose]
    if domain.op == "between" and domain.args[0] is ZERO and len(factorials) == 1:
        values = {"a": exponential_rate(ctx, atom), "n": domain.args[1]}
        yield ctx.apply("exp_above_taylor", **values)
        if ctx.ask(lt(values["a"], values["n"] + TWO)):
            yield ctx.apply("exp_near_taylor", **values)


@describes("sum")
def _inverse_squares(ctx: Context, atom: Term) -> Iterator[Node]:
    domain, body = atom.args
    if domain.op == "between" and domain.args[0] is ONE and body is ONE / BOUND**2:
        yield ctx.apply("inverse_squares", n=domain.args[1])


@rewrites("sum")
def _moment(ctx: Context, atom: Term) -> Node | None:
    """A power of the index before `binomial(n, k) * r**k` is lowered by one."""
    domain = atom.args[0]
    if domain.op != "between" or domain.args[0] is not ZERO or "gamma" not in operators(atom):
        return None
    at = opened(ctx, atom)
    power = dict(factors(normal(at.raw))[1]).get(at.x, 0)
    if not 0 < power <= MAX_SHIFT or ctx.search.plain:
        return None
    k, n = at.x, domain.args[1]
    weight = at.ctx.simplify(normal(at.raw / k**power) / make("binomial", n, k))[0]
    ratio = at.ctx.simplify(substitute(weight, {k.value: k + ONE}) / weight)[0]
    if mentions(ratio, k):
        return None
    relation = ctx.apply("binomial_by_parts", n=n, r=ratio, u=at.function(k ** (power - 1)))
    gap = relation.conclusion.args[1] - relation.conclusion.args[0]
    simple, equation = ctx.simplify(gap)
    top, bottom = fraction(simple)
    solved = linear_in(top, atom)
    if solved is None:
        return None
    known = build.rewrite(eq(ZERO, simple), ctx.restate(eq(ZERO, gap), relation), equation)
    return ctx.restate(eq(atom, solved[1]), known, normal(-bottom / solved[0]))


@rewrites("shallow sum")
def _of_constant(ctx: Context, atom: Term) -> Node | None:
    if atom.args[1] is ONE:
        return None if atom.args[0].op == "filter" else _by_shape_of_set(ctx, atom)
    return (
        None
        if atom.args[1].loose
        else as_combination(ctx, atom, [(atom.args[1], card(atom.args[0]))])
    )


@rewrites("shallow sum")
def _of_differences(ctx: Context, atom: Term) -> Node | None:
    """`Sum(g(k + 1) - g(k))`, written just so."""
    domain, body = atom.args
    if body.op != "add" or len(body.args) != 2:
        return None
    earlier = body.args[-1]
    if domain.op != "between" or earlier.op != "mul" or earlier.args[0] is not MINUS_ONE:
        return None
    (low, high), g = domain.args, make("lambda", earlier.args[-1])
    ends = ctx.apply("sum_differences", a=low, b=high, g=g)
    telescope = ends.conclusion.args[0]
    same = None if telescope is atom else as_combination(ctx, atom, [(ONE, telescope)])
    after = ctx.by_algebra(high + ONE, normal(high + ONE))
    value = replace(ends.conclusion.args[1], {high + ONE: normal(high + ONE)})
    ends = build.rewrite(eq(telescope, value), ends, after)
    return build.chain(same and ctx.restate(eq(atom, telescope), same), ends)
