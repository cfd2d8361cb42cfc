"""Constructors for certificates. They check nothing: the kernel does that at the end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...kernel.rules import Proof
from ...kernel.terms import (
    FALSE,
    Term,
    abstract,
    eq,
    fill,
    implies,
    make,
    not_,
    substitute,
)

PRECISION = 160  # bits
NOTHING: frozenset[Term] = frozenset()


class Stuck(Exception):
    """This way of proving a goal leads nowhere."""


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """A draft of a certificate. It knows which assumptions it needs, so it can be used again."""

    rule: str
    conclusion: Term
    premises: Sequence["Node"]
    data: Sequence[Any]
    needs: frozenset[Term]
    finished: Proof | None = None


def certificate(draft: Node) -> Proof:
    stack = [draft]
    while stack:
        top = stack[-1]
        waiting = [] if top.finished else [p for p in top.premises if p.finished is None]
        stack += waiting
        if not waiting and stack.pop().finished is None:
            premises = [premise.finished for premise in top.premises if premise.finished]
            top.finished = Proof(top.rule, top.conclusion, premises, top.data)
    assert draft.finished is not None
    return draft.finished


def node(rule: str, claim: Term, premises: Sequence[Node] = (), data: Sequence[Any] = ()) -> Node:
    needs = NOTHING
    for premise in premises:
        needs = premise.needs if needs <= premise.needs else needs | premise.needs
    return Node(rule, claim, premises, data, needs)


def adopt(proof: Proof, needs: frozenset[Term]) -> Node:
    """A certificate from elsewhere, whose assumptions the kernel has worked out."""
    assumptions = frozenset(formula for formula in needs if formula.op != "schema")
    return Node(proof.rule, proof.conclusion, (), (), assumptions, proof)


def assume(formula: Term) -> Node:
    return Node("assume", formula, (), (), frozenset([formula]))


def discharge(formula: Term, proof: Node) -> Node:
    claim = implies(formula, proof.conclusion)
    return Node("discharge", claim, [proof], (), proof.needs - {formula})


def logic(claim: Term, *premises: Node) -> Node:
    for premise in premises:
        if premise.conclusion is claim:
            return premise
    return node("logic", claim, premises)


def by_enclosure(claim: Term, *bounds: Node, bits: int = PRECISION) -> Node:
    return node("evaluate", claim, bounds, [bits])


def part(proof: Node, index: int) -> Node:
    return logic(proof.conclusion.args[index], proof)


def denial(formula: Term) -> Term:
    """The negation, without a leading `not` where that can be avoided."""
    if formula.op in ("lt", "le"):
        return make("le" if formula.op == "lt" else "lt", *formula.args[::-1])
    return formula.args[0] if formula.op == "not" else not_(formula)


def by_contradiction(claim: Term, absurdity: Node) -> Node:
    """From a proof of false that assumes `denial(claim)`."""
    return logic(claim, discharge(denial(claim), absurdity))


def detached(formula: Term, count: int) -> Term:
    for _ in range(count):
        formula = formula.args[1]
    return formula


def generalize(proof: Node, variable: Term) -> Node:
    claim = make("forall", abstract(proof.conclusion, variable.value))
    return node("generalize", claim, [proof], [variable.value])


def specialize(proof: Node, value: Term, *conditions: Node) -> Node:
    claim = detached(fill(proof.conclusion.args[0], value), len(conditions))
    return node("specialize", claim, [proof, *conditions], [value])


def instantiate(proof: Node, values: Mapping[str, Term], *conditions: Node) -> Node:
    claim = detached(substitute(proof.conclusion, values), len(conditions))
    return node("instantiate", claim, [proof, *conditions], sorted(values.items()))


def use(
    name: str, lemma: Node | None, claim: Term, conditions: list[Node], values: Mapping[str, Term]
) -> Node:
    """An instance of a lemma, or of the axiom with this name."""
    if lemma is None:
        return node("axiom", claim, conditions, [name, *sorted(values.items())])
    return node("instantiate", claim, [lemma, *conditions], sorted(values.items()))


def use_witness(existence: Node, variable: Term, proof: Node) -> Node:
    """From `not ForAll(body)`, and a proof that assumes `denial(body at variable)`."""
    body = fill(existence.conclusion.args[0].args[0], variable)
    if denial(body) not in proof.needs:
        return proof
    goal = proof.conclusion
    instance = logic(body, discharge(denial(body), proof), assume(denial(goal)))
    return by_contradiction(goal, logic(FALSE, existence, generalize(instance, variable)))


def rewrite(claim: Term, proof: Node, *equations: Node | None) -> Node:
    if proof.conclusion is claim:
        return proof
    return node("rewrite", claim, [proof, *filter(None, equations)])


def congruence(left: Term, right: Term, *equations: Node | None) -> Node:
    claim = eq(left, right) if left.sort == "v" else make("iff", left, right)
    return node("congruence", claim, list(filter(None, equations)))


def chain(first: Node | None, second: Node | None) -> Node | None:
    """`a == c` from `a == b` and `b == c`. None stands for an equation with equal sides."""
    if first is None or second is None:
        return first or second
    return rewrite(eq(first.conclusion.args[0], second.conclusion.args[1]), first, second)


def flipped(equation: Node) -> Node:
    return congruence(equation.conclusion.args[1], equation.conclusion.args[0], equation)


def function(term: Term, *variables: Term) -> Term:
    """The term as a `Lambda` of some of its variables."""
    for variable in reversed(variables):
        term = make("lambda", abstract(term, variable.value))
    return term


def body_of(binder: Term, position: int = -1) -> Term:
    """A binder's body as a `Lambda`."""
    return make("lambda", binder.args[position])
