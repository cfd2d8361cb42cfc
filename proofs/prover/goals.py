"""Takes a goal apart by its connectives and quantifiers, down to comparisons and predicates."""

from flint import ctx as arithmetic

from ..kernel.errors import Rejected
from ..kernel.evaluation import Evaluator
from ..kernel.terms import FALSE, TRUE, Term, fill, not_
from .core.context import Context
from .core.looking import samples
from .core.registry import GOALS, first_success, last_resort, proves
from .methods.splitting import settle_clauses
from .symbolic import build
from .symbolic.algebra import operators
from .symbolic.build import PRECISION, Node, Stuck, denial, logic
from .symbolic.connectives import conjuncts, disjuncts, plainest
from .symbolic.unknowns import closed_value, unknowns


def evaluated(formula: Term, precisions: tuple[int, ...] = (PRECISION,)) -> Node | None:
    """Raises `Stuck` if the formula evaluates to false."""
    for bits in precisions:
        try:
            with arithmetic.workprec(bits):
                truth = Evaluator().value(formula)
        except Rejected:
            continue
        if not truth:
            raise Stuck
        return build.by_enclosure(formula, bits=bits)
    return None


def show(ctx: Context, formula: Term) -> Node:
    goal = plainest(formula)
    if goal is not formula:
        return logic(formula, ctx.show(goal))
    if goal is TRUE or goal is not_(FALSE):
        return logic(goal)
    if (pieces := conjuncts(goal)) is not None:
        return logic(goal, *map(ctx.show, pieces))
    if (pieces := disjuncts(goal)) is not None:
        return _some(ctx, goal, pieces)
    truth = None if goal.free or goal is FALSE else closed_value(goal)
    if truth is not None:
        return build.by_enclosure(goal) if truth else logic(goal, ctx.show(FALSE))
    head = f"not {goal.args[0].op}" if goal.op == "not" else goal.op
    proof = first_success(ctx, goal, GOALS.get(head, []))
    if proof is None and goal.op not in ("lt", "le"):  # which try these among their own methods
        proof = last_resort(ctx, goal)
    if proof is None:
        raise Stuck
    return proof


def seems_false(ctx: Context, formula: Term) -> bool:
    plain = all(u.op == "var" and u not in ctx.rewrites for u in unknowns(formula))
    return plain and False in samples(ctx, formula).truths(formula)


def _some(ctx: Context, goal: Term, pieces: list[Term]) -> Node:
    """One disjunct, from the denial of those before it: that order keeps each one defined."""
    unguarded = [] if "integrable" not in operators(goal) else pieces[-1:]
    for piece in unguarded if goal.op == "implies" else pieces:
        proof = (
            None
            if seems_false(ctx, piece)
            else ctx.ask(piece, cases=piece.op in ("forall", "and", "integrable"))
        )
        if proof is not None:
            return logic(goal, proof)
    inner, denials = ctx, [denial(piece) for piece in pieces[:-1]]
    for assumption in denials:
        inner = inner.assuming(assumption)
        if disjuncts(assumption):
            settle_clauses(inner)
    proof = inner.show(pieces[-1])
    for assumption in reversed(denials):
        proof = build.discharge(assumption, proof)
    return logic(goal, proof)


@proves("forall")
def _for_all(ctx: Context, goal: Term) -> Node:
    variable = ctx.fresh()
    body = fill(goal.args[0], variable)
    if body.op == "implies":
        guard, claim = body.args
        inner = ctx.opening(None if guard is TRUE else guard)
        proof = build.discharge(guard, inner.show(claim))
    else:
        proof = ctx.opening().show(body)
    return build.node("generalize", goal, [proof], [variable.value])
