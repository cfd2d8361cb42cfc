"""A supremum is the least upper bound of a nonempty bounded set."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.terms import BOUND, ONE, Term, fill, make
from ..core.comparisons import Goal
from ..core.context import Context
from ..core.properties import describes
from ..core.registry import proves
from ..core.signs import nonnegative
from ..core.simplifier import rewrites
from ..methods.witnesses import suggests, with_witness
from ..symbolic import build
from ..symbolic.algebra import atoms, linear_in, mentions, negated, parts
from ..symbolic.build import Node, Stuck, body_of, denial
from .linearity import opened
from .magnitudes import bound_of, everywhere, magnitude
from .sets import listed


@rewrites("sup")
def _body(ctx: Context, atom: Term) -> Node | None:
    at = opened(ctx, atom)
    if at.body is at.raw:
        return None
    return ctx.apply("sup_congruence", S=atom.args[0], f=body_of(atom), g=at.function(at.body))


@describes("sup")
def _upper_bound(ctx: Context, atom: Term) -> Iterator[Node]:
    yield ctx.apply("sup_above_all", S=atom.args[0], f=body_of(atom))


def by_least_upper_bound(ctx: Context, goal: Goal) -> Node | None:
    for atom in atoms(goal.polynomial) if not goal.strict else ():
        solved = linear_in(goal.polynomial, atom) if atom.op == "sup" else None
        weight = solved and ctx.ask(nonnegative(negated(solved[0]), strict=True))
        if solved and weight:
            bound = ctx.derive("sup_least", S=atom.args[0], f=body_of(atom), c=solved[1])
            return ctx.combine(goal.formula, (ONE, [weight, bound], []))
    return None


@suggests
def _members(ctx: Context, unknown: Term, wanted: Term) -> Iterator[Term]:
    for piece in (wanted, *wanted.args[:1], *wanted.args[:1][0].args[:1]) if wanted.args else ():
        if piece.op == "in" and piece.args[0] is unknown:
            of = ctx.simplify(piece.args[1])[0]
            yield from [s.args[0] for s in ctx.statements if s.op == "in" and s.args[1] is of]
            yield from of.args if of.op in ("between", "interval", "from") else listed(of) or ()


@proves("not forall")
def _nonempty(ctx: Context, goal: Term) -> Node | None:
    wanted = denial(goal.args[0].args[0])
    if wanted.op != "in" or wanted.args[0] is not BOUND or wanted.args[1].loose:
        return None
    for known in ctx.statements:
        if known.op == "vc_dimension" and known.args[0] is wanted.args[1]:
            return ctx.apply("vc_nonempty", S=known.args[0], n=known.args[1])
    return ctx.apply("nonempty", S=wanted.args[1])


@proves("not forall")
def _where_attained(ctx: Context, goal: Term) -> Node | None:
    """A member of a finite set with some property may be the one at which a maximum is taken."""
    guard = goal.args[0].args[0].args[0] if goal.args[0].args[0].op == "implies" else goal
    if guard.op != "in" or ctx.search.asking or _where_attained in ctx.done:
        return None
    if any(clause.op == "not" and guard in parts(clause) for clause in ctx.clauses):
        return None  # a member that is said to exist comes first
    known = [
        *ctx.rewrites,
        *[atom for fact in ctx.facts.values() for atom in atoms(fact.polynomial)],
    ]
    for atom in sorted(
        dict.fromkeys(known), key=lambda atom: parts(goal).isdisjoint(atom.args[1:])
    ):
        if atom.op == "sup" and atom.args[0] is ctx.simplify(guard.args[1])[0]:
            with suppress(Stuck):
                somewhere = ctx.apply("sup_attained", S=atom.args[0], f=body_of(atom))
                inner = ctx.opening(denial(fill(somewhere.conclusion.args[0].args[0], ctx.fresh())))
                inner.done.add(_where_attained)
                return build.use_witness(somewhere, ctx.fresh(), inner.show(goal))
    return None


@proves("not forall")
def _bounded_above(ctx: Context, goal: Term) -> Node | None:
    ceiling = ctx.fresh()
    wanted = denial(fill(goal.args[0].args[0], ceiling))
    guarded = wanted.args[0] if wanted.op == "forall" else wanted
    if guarded.op != "implies" or guarded.args[1].op != "le" or guarded.args[0].op != "in":
        return None
    (x, domain), (body, top) = guarded.args[0].args, guarded.args[1].args
    if x is not BOUND or top is not ceiling or mentions(body, ceiling) or domain.loose:
        return None
    if ctx.ask(make("finite", domain), 1):
        return ctx.apply("finite_bounded", S=domain, f=make("lambda", body))
    at = opened(ctx, make("sup", domain, body))
    size = magnitude(at.ctx, at.raw, frozenset([at.x.value]))
    return with_witness(goal, bound_of(size), everywhere(at, build.part(size, 1)))
