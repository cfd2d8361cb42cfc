"""Brings earlier steps and named theorems into the context of a step."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from ..kernel.rules import Checker
from ..kernel.terms import Term, substitute, subterms
from ..kernel.verdicts import Claim
from .core.context import Context
from .core.instances import instance
from .schedule import deepening
from .symbolic import build
from .symbolic.algebra import cached, operators
from .symbolic.build import Node, Stuck
from .symbolic.connectives import conjuncts
from .symbolic.unknowns import ELEMENTARY, is_plain
from .task import Established, Use


class Unmet(Exception):
    def __init__(self, name: str, condition: Term) -> None:
        self.name, self.condition = name, condition


def _statement(step: Established, checker: Checker) -> tuple[Node, Node]:
    """Proofs of the step with its definedness, and of the step alone."""
    whole = build.adopt(step.proof, checker.check(step.proof))
    return whole, build.logic(step.statement, whole)


def _conditional(step: Established, proof: Node, kept: frozenset[Term]) -> tuple[Node, int]:
    """The proof with its other assumptions as conditions, and how many those are."""
    conditions = [a for a in dict.fromkeys(step.assumptions) if a in proof.needs - kept]
    for condition in reversed(conditions):
        proof = build.discharge(condition, proof)
    return proof, len(conditions)


def add_earlier(
    ctx: Context, steps: Sequence[Established], goal: Term, checker: Checker, opaque: bool
) -> None:
    """A step about other values of some letters comes in as a statement about all values."""
    fixed = {
        name for formula in (*ctx.assumed, goal) if formula.op != "integer" for name in formula.free
    }
    kept = frozenset(formula for formula in ctx.assumed if formula.free <= fixed)
    symbols = _symbols(goal).union(*[_symbols(f.polynomial) for f in ctx.facts.values()])
    statements = {step: step.statement for step in steps}
    for statement in reversed(statements.values()):
        symbols |= _symbols(statement) if _symbols(statement) & symbols else set()
    for step, statement in statements.items():
        arithmetic = is_plain(statement)
        key = (step, frozenset() if arithmetic else statement.free - fixed)
        if key in ctx.done or not (arithmetic or (opaque and _symbols(statement) & symbols)):
            continue
        ctx.done.add(key)
        whole, proof = _statement(step, checker)
        if proof.needs <= ctx.assumed:
            for piece in conjuncts(whole.conclusion) or ():
                ctx.remember(build.logic(piece, whole))
        if arithmetic:
            if proof.needs <= ctx.assumed and statement.free and _is_comparison(statement):
                ctx.learn(proof, implied=True)
            continue
        staying = (kept | _idle(step, statement) & ctx.assumed) & proof.needs
        proof = _general(step, checker, staying, frozenset(fixed & _names(step)))
        with suppress(Stuck):
            ctx.adopt(proof if proof.conclusion.op == "forall" else instance(ctx, proof, []))


def _names(step: Established) -> frozenset[str]:
    return step.statement.free.union(*[assumption.free for assumption in step.assumptions])


def _general(
    step: Established, checker: Checker, kept: frozenset[Term], fixed: frozenset[str]
) -> Node:
    """The step for all values of the variables that are not fixed."""
    if (kept, fixed) not in step.forms:
        proof, _ = _conditional(step, _statement(step, checker)[1], kept)
        for term in reversed(list(subterms(proof.conclusion))):
            if term.op == "var" and term.value not in fixed:
                proof = build.generalize(proof, term)
        step.forms[kept, fixed] = proof
    return step.forms[kept, fixed]


def _idle(step: Established, statement: Term) -> frozenset[Term]:
    """Declarations of integers that nothing else in the step mentions."""
    assumptions = step.assumptions
    used = statement.free.union(*[a.free for a in assumptions if a.op != "integer"])
    return frozenset(a for a in assumptions if a.op == "integer" and a.free.isdisjoint(used))


@cached
def _symbols(formula: Term) -> frozenset[str]:
    """The function symbols of a formula, and its operators that arithmetic cannot see into."""
    names = {term.value for term in subterms(formula) if term.op in ("call", "holds")}
    return (operators(formula) - ELEMENTARY - {"var", "bound", "call", "holds", "forall"}) | names


def _is_comparison(formula: Term) -> bool:
    return all(piece.op in ("lt", "le", "eq", "not") for piece in conjuncts(formula) or [formula])


def with_domain(ctx: Context, domain: Node) -> Context:
    """The context, knowing the conditions under which the goal is defined."""
    for piece in conjuncts(domain.conclusion) or [domain.conclusion]:
        proof = ctx.remember(build.logic(piece, domain))
        if is_plain(piece) and piece.op in ("lt", "le", "not"):
            ctx.learn(proof, implied=True)
    return ctx


def with_uses(
    ctx: Context, claim: Claim, uses: Sequence[Use], checker: Checker, depths: tuple[int, ...]
) -> Context:
    for use in uses:
        values = {name: claim.meaning(value) for name, value in use.values.items()}
        key = (use.theorem, tuple(values.items()))
        if key not in ctx.children:
            proof = _instance(ctx, use, values, checker, depths)
            inner = ctx.copy()
            with ctx.search.unlimited(2):
                inner.adopt(proof)
            ctx.children[key] = inner
        ctx = ctx.children[key]
    return ctx


def _instance(
    ctx: Context, use: Use, values: Mapping[str, Term], checker: Checker, depths: tuple[int, ...]
) -> Node:
    if isinstance(use.theorem, str):
        name = use.theorem
        formula, count, lemma = ctx.search.engine.theorem(name)
    else:
        name = "an earlier step"
        lemma, count = _conditional(use.theorem, _statement(use.theorem, checker)[1], frozenset())
        formula = lemma.conclusion
    assert lemma is not None
    formula, conditions = substitute(formula, values), []
    for _ in range(count):
        condition, formula = formula.args
        shown = deepening(ctx, condition, depths)
        if shown is None:
            raise Unmet(name, condition)
        conditions.append(shown)
    return build.instantiate(lemma, values, *conditions)
