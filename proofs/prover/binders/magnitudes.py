"""Bounds `-M <= t <= M` in which given variables do not occur: what suprema and means need."""

from functools import reduce

from ...kernel.terms import ONE, Term, integer_exponent, le, make, member
from ..core.context import Context
from ..core.instances import enrich
from ..symbolic import build
from ..symbolic.algebra import linear_in, local_parts
from ..symbolic.build import Node, Stuck, body_of, denial
from .linearity import Opened, opened

Names = frozenset[str]


def within(term: Term, bound: Term) -> Term:
    return make("and", le(-bound, term), le(term, bound))


def bound_of(proof: Node) -> Term:
    return proof.conclusion.args[1].args[1]


def _term_of(proof: Node) -> Term:
    return proof.conclusion.args[1].args[0]


def everywhere(at: Opened, proof: Node) -> Node:
    """A proof at a binder's fresh variable, for its whole range."""
    if at.binder.op in ("sum", "sup"):
        proof = build.discharge(member(at.x, at.binder.args[0]), proof)
    return build.generalize(proof, at.x)


def magnitude(ctx: Context, term: Term, varying: Names) -> Node:
    known: list[Node] = ctx.search.memo.setdefault(("magnitude", term, varying), [])
    for proof in known:
        if proof.needs <= ctx.assumed:
            return proof
    ctx.search.tick()
    key = ("unbounded", term, varying)
    if key in ctx.seen:
        raise Stuck
    ctx.seen.add(key)  # it stays if this attempt fails, and ends a loop meanwhile
    try:
        proof = _by_shape(ctx, term, varying)
    except Stuck:
        proof = _by_facts(ctx, term, varying)
    finally:
        if ctx.search.work > ctx.search.work_limit:
            ctx.seen.discard(key)
    known.append(proof)
    return proof


def _joined(ctx: Context, lemma: str, first: Node, second: Node) -> Node:
    values = {
        "a": _term_of(first),
        "A": bound_of(first),
        "b": _term_of(second),
        "B": bound_of(second),
    }
    return ctx.apply(lemma, first, second, **values)


def _restated(ctx: Context, term: Term, proof: Node, equation: Node | None = None) -> Node:
    """The bound for an equal term."""
    if _term_of(proof) is term:
        return proof
    equation = equation or ctx.by_algebra(term, _term_of(proof))
    return build.rewrite(within(term, bound_of(proof)), proof, equation)


def _with_one_bound(ctx: Context, proofs: list[Node]) -> list[Node]:
    first, second = map(bound_of, proofs)
    both, larger = ctx.apply("max_bounds", a=first, b=second), make("max", first, second)
    return [
        ctx.apply("size_wider", p, build.part(both, index), a=_term_of(p), A=bound_of(p), B=larger)
        for index, p in enumerate(proofs)
    ]


def _by_shape(ctx: Context, term: Term, varying: Names) -> Node:
    op, args = term.op, term.args
    if term.free.isdisjoint(varying):
        return ctx.apply("size_of_constant", a=term)
    if op == "div" and args[1].free.isdisjoint(varying):
        return _restated(ctx, term, magnitude(ctx, args[0] * (ONE / args[1]), varying))
    if 0 < (exponent := integer_exponent(term) or 0) <= 8:
        return _restated(ctx, term, magnitude(ctx, make("mul", *[args[0]] * exponent), varying))
    if op in ("add", "mul"):
        proofs = [magnitude(ctx, arg, varying) for arg in args]
        return _restated(
            ctx, term, reduce(lambda a, b: _joined(ctx, f"size_of_{op}", a, b), proofs)
        )
    if op in ("max", "if"):
        proofs = _with_one_bound(ctx, [magnitude(ctx, arg, varying) for arg in args[-2:]])
        values = {"a": args[-2], "b": args[-1], "A": bound_of(proofs[0])}
        values |= {"p": make("lambda", args[0])} if op == "if" else {}
        return ctx.apply(f"size_of_{op}", *proofs, **values)
    if op == "exp":
        inner = magnitude(ctx, args[0], varying)
        return ctx.apply("size_of_exp", inner, a=args[0], A=bound_of(inner))
    discrete = (
        op == "expect" and args[0].op in ("uniform", "bernoulli", "joint") and args[1].op != "if"
    )
    if (op == "expect" and not discrete) or (
        op in ("sum", "sup") and args[0].free.isdisjoint(varying)
    ):
        at = opened(ctx, term)
        inner = magnitude(at.ctx, at.raw, varying if op == "sum" else varying | {at.x.value})
        bound = at.function(bound_of(inner)) if op == "sum" else bound_of(inner)
        return ctx.apply(
            f"size_of_{op}", everywhere(at, inner), S=args[0], f=body_of(term), c=bound
        )
    raise Stuck


def _by_facts(ctx: Context, term: Term, varying: Names) -> Node:
    simple, equation = ctx.simplify(term)
    if simple is not term:
        return _restated(ctx, term, magnitude(ctx, simple, varying), equation)
    enrich(ctx, term)
    solved = [linear_in(f.polynomial, term) for f in list(ctx.facts.values()) if f.relation != "ne"]
    ends = [found[1] for found in solved if found and found[1].free.isdisjoint(varying)]
    low = next((end for end in (*ends, -ONE) if ctx.ask(le(end, term), 2)), None)
    high = low and next((end for end in (*ends, ONE) if ctx.ask(le(term, end), 2)), None)
    if low and high:
        both = ctx.apply("max_bounds", a=-low, b=high)
        return ctx.apply(
            "size_between", both, a=term, low=low, high=high, A=make("max", -low, high)
        )
    for atom in local_parts(term):
        if atom.op == "if" and atom is not term and not ctx.recall(denial(atom.args[0])):
            return _by_cases(ctx, term, varying, atom.args[0])
    raise Stuck


def _by_cases(ctx: Context, term: Term, varying: Names, condition: Term) -> Node:
    if ctx.recall(condition):
        raise Stuck
    cases = (condition, denial(condition))
    proofs = _with_one_bound(ctx, [magnitude(ctx.assuming(case), term, varying) for case in cases])
    return build.logic(proofs[0].conclusion, *map(build.discharge, cases, proofs))
