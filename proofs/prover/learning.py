"""Files a proved formula in a context, in the form in which the methods look for it."""

from contextlib import suppress

from ..kernel.errors import Rejected
from ..kernel.terms import FALSE, MINUS_ONE, ONE, ZERO, Term, eq, make, not_, num
from .binders.sets import consequences
from .core.context import Context, Fact, Part
from .core.properties import describe
from .core.relevance import is_whole
from .core.search import OutOfWork
from .core.signs import strip, to_stripped
from .core.simplifier import COSTLY, simplify_arguments
from .inferences import (
    _round,
    infer_from,
)
from .methods.divisibility import refute_fraction
from .symbolic import build
from .symbolic.algebra import (
    atoms,
    factors,
    linear_in,
    normal,
    parts,
)
from .symbolic.build import Node, Stuck, denial, logic
from .symbolic.connectives import conjuncts, disjuncts, plainest
from .symbolic.unknowns import unknowns


def learn(ctx: Context, proof: Node, implied: bool) -> None:
    if proof.conclusion in ctx.done:
        return
    ctx.done.add(proof.conclusion)
    try:
        _file(ctx, proof, implied)
    except OutOfWork:
        ctx.done.discard(proof.conclusion)  # so that an attempt with more work can finish it
        raise


def _file(ctx: Context, proof: Node, implied: bool) -> None:
    ctx.remember(proof)
    proof = ctx.remember(logic(plainest(proof.conclusion), proof))
    formula = proof.conclusion
    core = formula.args[0] if formula.op == "not" else formula
    if (pieces := conjuncts(formula)) is not None:
        for piece in pieces:
            learn(ctx, logic(piece, proof), implied)
    elif formula.op == "forall" and not formula.args[0].loose:
        learn(ctx, build.specialize(proof, ZERO), implied)
    elif formula.op == "forall":
        ctx.universals[formula] = proof
    elif disjuncts(formula) is not None or core.op == "forall":
        if not implied:
            ctx.clauses[formula] = proof
    else:
        with suppress(Stuck, Rejected):
            simple, equations = simplify_arguments(ctx, core)
            restated = build.rewrite(simple if core is formula else not_(simple), proof, *equations)
            if core.op in ("lt", "le", "eq"):
                _learn_comparison(ctx, restated, simple, implied)
            else:
                _learn_statement(ctx, ctx.remember(restated))


def _learn_statement(ctx: Context, proof: Node) -> None:
    formula = proof.conclusion
    ctx.statements[formula] = proof
    ctx.memo.clear()
    opposite = ctx.recall(denial(formula))
    if opposite is not None:
        ctx.remember(logic(FALSE, proof, opposite))
    for consequence in consequences(ctx, proof):
        ctx.learn(consequence)
    if formula.op == "integer":
        refute_fraction(ctx, proof)
        for fact in list(ctx.facts.values()):
            if formula.args[0] in atoms(fact.polynomial):
                _round(ctx, fact)


def _learn_comparison(ctx: Context, proof: Node, comparison: Term, implied: bool) -> None:
    left, right = comparison.args
    gap = normal(right - left)
    simple, equation = ctx.simplify(gap)
    if proof.conclusion.op == "not":
        _learn_nonzero(ctx, proof, gap, implied)
        return
    proof = ctx.restate(make(comparison.op, ZERO, gap), proof)
    proof = build.rewrite(make(comparison.op, ZERO, simple), proof, equation)
    stripped = strip(ctx, simple)
    polynomial, relation = stripped.rest, comparison.op
    proof = to_stripped(ctx, make(relation, ZERO, polynomial), stripped, proof)
    if polynomial.op == "num":
        _learn_constant(ctx, proof)
    elif relation != "eq" or not _solve(ctx, proof, left):
        add_fact(ctx, Fact(polynomial, relation, proof, implied))


def _learn_constant(ctx: Context, proof: Node) -> None:
    relation, value = proof.conclusion.op, proof.conclusion.args[1].value
    if relation == "eq" and value:
        ctx.remember(ctx.combine(FALSE, (ONE, [], []), (num(-1 / value), [proof], [])))
    elif value < 0:
        ctx.remember(ctx.combine(FALSE, (num(-value), [], []), (ONE, [proof], [])))
    elif relation == "lt" and not value:
        ctx.remember(ctx.restate(FALSE, proof))


def _learn_nonzero(ctx: Context, proof: Node, gap: Term, implied: bool) -> None:
    """Each factor above the line of a nonzero gap is nonzero."""
    if gap is ZERO:
        ctx.remember(ctx.restate(FALSE, proof))
    power = 2 if proof.conclusion.op == "not" else 1
    for factor in [factor for factor, n in factors(gap)[1] if n > 0]:
        claim = not_(eq(ZERO, factor))
        if claim is not proof.conclusion:
            cancelling: Part = (normal(-(gap**power) / factor), [build.assume(claim.args[0])], [])
            absurdity = ctx.combine(FALSE, (ONE, [proof], []), cancelling)
        nonzero = proof if claim is proof.conclusion else build.by_contradiction(claim, absurdity)
        add_fact(ctx, Fact(factor, "ne", nonzero, implied))


def add_fact(ctx: Context, fact: Fact) -> None:
    polynomial, relation, proof, implied = fact
    known = ctx.facts.get((polynomial, relation))
    if known and (implied or not known.implied):
        return
    ctx.facts[polynomial, relation] = fact
    ctx.remember(proof)
    ctx.ranges.clear()
    if not implied:
        ctx.memo.clear()
        describe(ctx, polynomial, elementary_only=True)
    pieces = factors(polynomial)[1]
    if relation == "lt" and (len(pieces) > 1 or pieces[0][1] > 1):
        _learn_nonzero(ctx, proof, polynomial, True)
    infer_from(ctx, fact)


def _solve(ctx: Context, proof: Node, written_left: Term) -> bool:
    """Turn an equation into a rewrite rule for one of its atoms, if it fixes one."""
    polynomial = proof.conclusion.args[1]

    def preference(atom: Term) -> tuple[int, ...]:
        if atom in ctx.opened:
            return (-1, -ctx.opened.index(atom))
        return (
            atom.op == "var",
            atom is not written_left or atom.op in ("sum", "expect"),
            is_whole(ctx, atom),
        )

    free_to_fix = [a for a in atoms(polynomial) if ctx.search.plain or unknowns(a) == (a,)]
    if sum(atom.op in COSTLY and atom.args[-1] is not ONE for atom in free_to_fix) > 1:
        return False  # later goals may be written with either side
    for atom in sorted(free_to_fix, key=preference):
        solved = linear_in(polynomial, atom)
        if solved and (solved[0].op == "num" or ctx.ask(not_(eq(ZERO, solved[0])), 2)):
            equation = ctx.restate(eq(atom, solved[1]), proof, normal(MINUS_ONE / solved[0]))
            add_rewrite(ctx, atom, equation)
            return True
    return False


def add_rewrite(ctx: Context, atom: Term, equation: Node) -> None:
    stale = [p for t, p in ctx.rewrites.items() if t is not atom and atom in parts(t)]
    for proof in stale:
        del ctx.rewrites[proof.conclusion.args[0]]
    ctx.rewrites[atom] = equation
    ctx.memo.clear()
    ctx.ranges.clear()
    ctx.failed.clear()
    ctx.children.clear()
    for cache in (ctx.settled, ctx.tentative):
        for term in [
            term
            for term, (result, _) in cache.items()
            if atom in parts(result) or (stale and atom in parts(term))
        ]:
            del cache[term]
    facts = [ctx.facts.pop(key) for key in list(ctx.facts) if atom in parts(key[0])]
    stale += [ctx.statements.pop(key) for key in list(ctx.statements) if atom in parts(key)]
    for proof, implied in [(f.proof, f.implied) for f in facts] + [(p, False) for p in stale]:
        ctx.done.discard(proof.conclusion)
        ctx.learn(proof, implied)
