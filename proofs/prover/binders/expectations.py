"""Expectations and integrability, under named laws and under unknown ones."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ...kernel.terms import ONE, ZERO, Term, eq, fill, make, not_, subterms
from ..core.context import Context
from ..core.registry import proves
from ..core.simplifier import rewrites
from ..symbolic import build
from ..symbolic.algebra import factors, mentions, monomial_term, normal, replace, separate
from ..symbolic.build import Node, Stuck, body_of, logic, part
from .linearity import Opened, opened, split
from .magnitudes import bound_of, everywhere, magnitude

# Each way of working out a mean proves `Integrable(f, P) and Expectation(f, P) == value`.
Way = Callable[[Context, Opened], Node | None]


def _under_named_law(ctx: Context, at: Opened) -> Node | None:
    law, f = at.binder.args[0], body_of(at.binder)
    if law.op == "uniform":
        return ctx.apply("uniform", S=law.args[0], f=f)
    if law.op == "bernoulli":
        return ctx.apply("bernoulli", f=f, **dict(zip("qab", law.args, strict=True)))
    if law.op == "joint" and law.args[0].op == "uniform":
        return ctx.apply("finite_tower", S=law.args[0].args[0], K=body_of(law), f=f)
    if law.op == "joint":
        return ctx.apply("tower", P=law.args[0], K=body_of(law), f=f)
    if law.op == "law":
        change = ctx.apply("law", P=law.args[0], X=body_of(law), f=f)
        return _with_integrability(ctx, change, 1)
    return None


def _with_integrability(ctx: Context, change: Node, known_side: int) -> Node:
    """From the change of variable, once one of its sides is shown integrable."""
    both, equation = change.conclusion.args
    if not known_side:
        change = logic(
            make("and", both, eq(*equation.args[::-1])), change, build.flipped(part(change, 1))
        )
    claim = make("and", both.args[1 - known_side], change.conclusion.args[1])
    return logic(claim, change, ctx.need(both.args[known_side]))


def _of_constant(ctx: Context, at: Opened) -> Node | None:
    return (
        None if mentions(at.raw, at.x) else ctx.apply("total_mass", P=at.binder.args[0], c=at.raw)
    )


def _normal_moment(ctx: Context, at: Opened) -> Node | None:
    law = at.binder.args[0]
    if law.op != "normal" or at.raw not in (at.x, at.x**2):
        return None
    return ctx.apply(
        "normal_mean" if at.raw is at.x else "normal_square", m=law.args[0], s=law.args[1]
    )


def _coordinates(term: Term, x: Term) -> list[Term]:
    return [t for t in subterms(term) if t.op == "at" and t.args[0] is x and not t.loose]


def _known_laws(ctx: Context, at: Opened) -> Iterator[tuple[Term, Node]]:
    """Functions of the outcome, each with a proof of what its law is."""
    law = at.binder.args[0]
    for left, equation in list(ctx.rewrites.items()):
        if left.op == "law" and left.args[0] is law:
            yield fill(left.args[1], at.x), equation
    for coordinate in _coordinates(at.raw, at.x)[:1] if law.op == "iid" else ():
        if not mentions(coordinate.args[1], at.x):
            with suppress(Stuck):
                yield (
                    coordinate,
                    ctx.apply("iid_marginal", P=law.args[0], n=law.args[1], i=coordinate.args[1]),
                )


def _by_change_of_variable(ctx: Context, at: Opened) -> Node | None:
    y = at.ctx.fresh()
    for variable, equation in _known_laws(ctx, at):
        outer = replace(at.raw, {variable: y})
        if not mentions(outer, at.x) and mentions(outer, y):
            old, new = equation.conclusion.args
            change = ctx.apply("law", P=old.args[0], X=body_of(old), f=build.function(outer, y))
            both, same = change.conclusion.args
            moved = [side.args[0].with_args([new, side.args[0].args[1]]) for side in (both, same)]
            claim = make("and", make("iff", moved[0], both.args[1]), eq(moved[1], same.args[1]))
            return _with_integrability(ctx, build.rewrite(claim, change, equation), 0)
    return None


def _in_other_form(ctx: Context, at: Opened, proof: Node) -> Node:
    """What is known of the mean of a term, for the binder's equal body."""
    integrable = proof.conclusion.args[0]
    if integrable.args[1] is at.binder.args[1]:
        return proof
    values = {"P": at.binder.args[0], "f": body_of(at.binder), "g": body_of(integrable)}
    same = build.chain(ctx.apply("expect_congruence", **values), part(proof, 1))
    assert same is not None
    transported = ctx.apply("integrable_congruence", part(proof, 0), **values)
    return logic(make("and", transported.conclusion, same.conclusion), transported, same)


def _through_a_sum(ctx: Context, at: Opened) -> Node | None:
    for factor, n in factors(at.raw)[1]:
        if factor.op == "sum" and n > 0 and not mentions(factor.args[0], at.x):
            k = at.ctx.fresh()
            f = build.function(normal(at.raw / factor) * fill(factor.args[1], k), k, at.x)
            swapped = ctx.apply("expect_sum", S=factor.args[0], P=at.binder.args[0], f=f)
            return _in_other_form(ctx, at, swapped)
    return None


def _of_independent_factors(ctx: Context, at: Opened) -> Node | None:
    law, coordinates = at.binder.args[0], _coordinates(at.raw, at.x)
    sizes = [s.args[1] for s in ctx.statements if s.op == "independent" and s.args[0] is law]
    sizes += law.args[1:] if law.op == "iid" else []
    if len(coordinates) != 2 or not sizes:
        return None
    y, (constant, pieces) = at.ctx.fresh(), factors(at.raw)
    first = monomial_term((p for p in pieces if mentions(p[0], coordinates[0])), constant)
    halves = (first, normal(at.raw / first))
    f, g = (replace(h, {c: y}) for h, c in zip(halves, coordinates, strict=True))
    i, j = (coordinate.args[1] for coordinate in coordinates)
    if any(mentions(t, at.x) for t in (f, g, i, j)):
        return None
    if not ctx.ask(not_(eq(i, j))):
        ctx.search.lasting_doubts += 1
        return None
    f, g = build.function(f, y), build.function(g, y)
    return _in_other_form(
        ctx, at, ctx.apply("independent_product", P=law, n=sizes[0], i=i, j=j, f=f, g=g)
    )


_OF_ANY_BODY = (_of_constant, _under_named_law, _by_change_of_variable)
_OF_MONOMIALS = (_normal_moment, _through_a_sum, _of_independent_factors)


def _worked_out(ctx: Context, at: Opened, ways: tuple[Way, ...]) -> Node | None:
    for way in ways:
        with suppress(Stuck):
            if (proof := way(ctx, at)) is not None:
                return proof
    return None


@rewrites("expect")
def _mean(ctx: Context, atom: Term) -> Node | None:
    at = opened(ctx, atom)
    proof = _worked_out(ctx, at, _OF_ANY_BODY)
    if proof is not None:
        return part(proof, 1)
    if at.body is not at.raw:
        return ctx.apply(
            "expect_congruence", P=atom.args[0], f=body_of(atom), g=at.function(at.body)
        )
    with suppress(Stuck):
        if (pieces := split(ctx, atom)) is not None:
            return pieces
    proof = _worked_out(ctx, at, _OF_MONOMIALS)
    return proof and part(proof, 1)


@rewrites("shallow expect")
def _mean_as_written(ctx: Context, atom: Term) -> Node | None:
    proof = _worked_out(ctx, opened(ctx, atom), (_of_constant, _by_change_of_variable))
    return proof and part(proof, 1)


@rewrites("iid")
def _sample(ctx: Context, atom: Term) -> Node | None:
    law, n = atom.args
    if law.op == "law":
        return ctx.apply("iid_law", P=law.args[0], X=body_of(law), n=n)
    return ctx.apply("iid_uniform", S=law.args[0], n=n) if law.op == "uniform" else None


@proves("independent")
def _independent(ctx: Context, goal: Term) -> Node | None:
    law, n = goal.args
    return (
        ctx.apply("iid_independent", P=law.args[0], n=n)
        if law.op == "iid" and law.args[1] is n
        else None
    )


@proves("integrable")
def _bounded(ctx: Context, goal: Term) -> Node | None:
    at = opened(ctx, goal)
    proof = _worked_out(ctx, at, _OF_ANY_BODY[:2])
    if proof is not None:
        return part(proof, 0)
    size = magnitude(at.ctx, at.raw, frozenset([at.x.value]))
    return ctx.apply(
        "integrable_bounded",
        everywhere(at, size),
        P=goal.args[0],
        f=body_of(goal),
        c=bound_of(size),
    )


def _same_integrability(ctx: Context, goal: Term, known: Node) -> Node:
    if known.conclusion is goal:
        return known
    values = {"P": goal.args[0], "f": body_of(goal), "g": body_of(known.conclusion)}
    return ctx.apply("integrable_congruence", known, **values)


def _combination(ctx: Context, at: Opened, terms: list[tuple[Term, Node]]) -> Node:
    """The binder's body is integrable, being a combination of bodies that are."""
    weight, proof = terms[0]
    for other_weight, other in terms[1:] or [(ZERO, proof)]:
        f, g = body_of(proof.conclusion), body_of(other.conclusion)
        proof = ctx.apply(
            "integrable_add", proof, other, P=at.binder.args[0], f=f, g=g, a=weight, b=other_weight
        )
        weight = ONE
    return _same_integrability(ctx, at.binder, proof)


@proves("integrable")
def _by_parts(ctx: Context, goal: Term) -> Node | None:
    at = opened(ctx, goal)
    if (proof := _worked_out(ctx, at, _OF_ANY_BODY[2:])) is not None:
        return part(proof, 0)
    others = [s for s in ctx.statements if s.op == "integrable" and s.args[0] is goal.args[0]]
    known = {opened(ctx, other).body: ctx.statements[other] for other in others}
    if at.body in known:
        return _same_integrability(ctx, goal, known[at.body])
    pieces = separate(at.body, at.x)
    if pieces != {at.raw: ONE}:
        return _combination(
            ctx, at, [(c, ctx.show(at.around(m))) for m, c in pieces.items() or [(ONE, ZERO)]]
        )
    if (proof := _worked_out(ctx, at, _OF_MONOMIALS)) is not None:
        return part(proof, 0)
    places = [coordinate.args[1] for coordinate in _coordinates(at.raw, at.x)]
    if len(places) == 2 and not ctx.recall(not_(eq(*places))):
        return ctx.cases(goal, eq(*places))
    if at.raw.op == "max":
        sides = [ctx.show(at.around(side)) for side in at.raw.args]
        f, g = map(at.function, at.raw.args)
        return ctx.apply("integrable_max", *sides, P=goal.args[0], f=f, g=g)
    for body, proof in known.items():
        with suppress(Stuck):
            if (found := _from_known(ctx, at, body, proof)) is not None:
                return found
    return _times_bounded(ctx, at)


def _from_known(ctx: Context, at: Opened, body: Term, proof: Node) -> Node | None:
    """A monomial of something integrable, whose other monomials are integrable too."""
    pieces = separate(body, at.x)
    own = pieces.pop(at.raw, None)
    if own is None:
        return None
    rest = [(normal(-c / own), ctx.show(at.around(m))) for m, c in pieces.items()]
    return _combination(ctx, at, [(normal(ONE / own), proof), *rest])


def _times_bounded(ctx: Context, at: Opened) -> Node | None:
    pieces = factors(at.raw)[1]
    for factor, n in pieces if len(pieces) > 1 else ():
        with suppress(Stuck):
            small, rest = normal(factor**n), normal(at.raw / factor**n)
            size = magnitude(at.ctx, small, frozenset([at.x.value]))
            values = {"f": at.function(small), "g": at.function(rest), "c": bound_of(size)}
            proof = ctx.apply(
                "integrable_scaled", everywhere(at, size), P=at.binder.args[0], **values
            )
            return _same_integrability(ctx, at.binder, proof)
    return None
