"""Entropy, divergence and total variation."""

from collections.abc import Iterator

from ...kernel.meaning import core
from ...kernel.terms import TRUE, ZERO, Term, fill, make, subterms
from ..core.context import Context
from ..core.instances import enrich
from ..core.properties import describes
from ..core.registry import proves
from ..core.simplifier import rewrites
from ..methods.witnesses import suggests
from ..symbolic.algebra import mentions
from ..symbolic.build import Node, Stuck, body_of, part


def _divergence(ctx: Context, p: Term, q: Term) -> Node:
    """That it is finite, and its value, for two laws of one family."""
    match p.op, q.op:
        case "normal", "normal" if p.args[1] is q.args[1]:
            return ctx.apply("kl_normal", a=p.args[0], b=q.args[0], s=p.args[1])
        case "bernoulli", "bernoulli" if p.args[1:] == q.args[1:]:
            return ctx.apply("kl_bernoulli", u=p.args[0], v=q.args[0], a=p.args[1], b=p.args[2])
        case "iid", "iid" if p.args[1] is q.args[1]:
            return ctx.apply("kl_iid", P=p.args[0], Q=q.args[0], n=p.args[1])
        case "joint", "joint" if p.args[0] is q.args[0] and p.args[0].op == "uniform":
            return ctx.apply("kl_chain", S=p.args[0].args[0], K=body_of(p), L=body_of(q))
    raise Stuck


@rewrites("kl")
def _value(ctx: Context, atom: Term) -> Node:
    return part(_divergence(ctx, *atom.args), 1)


@proves("finite_kl")
def _finite(ctx: Context, goal: Term) -> Node:
    return part(_divergence(ctx, *goal.args), 0)


@describes("kl")
def _not_negative(ctx: Context, atom: Term) -> Iterator[Node]:
    yield ctx.apply("kl_nonnegative", P=atom.args[0], Q=atom.args[1])


@describes("tv")
def _distance(ctx: Context, atom: Term) -> Iterator[Node]:
    yield ctx.apply("total_variation", P=atom.args[0], Q=atom.args[1], p=make("lambda", TRUE))


def value_set(ctx: Context, body: Term) -> Term:
    """A finite set in which a random variable takes its values."""
    outcome, inner = ctx.fresh(), ctx.opening()
    value = fill(body, outcome)
    if value.op == "if" and not any(arg.loose for arg in body.args[1:]):
        return core(make("set", *value.args[1:]))
    enrich(inner, value)
    for statement in list(inner.statements):
        if (
            statement.op == "in"
            and statement.args[0] is value
            and not mentions(statement.args[1], outcome)
        ):
            return statement.args[1]
    raise Stuck


@suggests
def _finite_range(ctx: Context, unknown: Term, wanted: Term) -> Iterator[Term]:
    if wanted.op == "and" and wanted.args[0] is make("finite", unknown):
        for piece in subterms(wanted):
            if piece.op == "in" and piece.args[1] is unknown and piece.args[0].loose:
                yield value_set(ctx, piece.args[0])


@rewrites("entropy")
def _from_known_law(ctx: Context, atom: Term) -> Node | None:
    law, x, given = atom.args
    if given is not ZERO or (
        make("law", law, x) not in ctx.rewrites and law.op not in ("uniform", "bernoulli")
    ):
        return None
    return ctx.apply("entropy_sum", P=law, X=body_of(atom, 1), A=value_set(ctx, x))


@describes("entropy")
def _entropy(ctx: Context, atom: Term) -> Iterator[Node]:
    law, x, given = atom.args
    values = {"P": law, "X": body_of(atom, 1), "Y": body_of(atom, 2), "A": value_set(ctx, x)}
    yield ctx.apply("entropy_nonnegative", **values)
    yield ctx.apply("entropy_support", p=make("lambda", make("lambda", TRUE)), **values)
    if given.op == "pair":
        values["Y"], values["Z"] = (make("lambda", arg) for arg in given.args)
        yield ctx.apply("entropy_chain", B=value_set(ctx, given.args[0]), **values)
