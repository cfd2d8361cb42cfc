"""What each certificate draws on. This describes a proof, and no verdict depends on it."""

from dataclasses import dataclass, field

from ..kernel.rules import Checker, Proof
from ..kernel.terms import Term
from ..kernel.verdicts import Finding
from ..outline import Item
from .content import Log, Question


@dataclass
class Usage:
    """What a certificate uses itself, and not by way of an earlier step or a lemma."""

    hypotheses: list[Item] = field(default_factory=list)
    steps: list[Item] = field(default_factory=list)
    lemmas: list[Term] = field(default_factory=list)  # general facts, proved from nothing
    axioms: list[str] = field(default_factory=list)


def usages(log: Log, checker: Checker, holding: list[Item]) -> dict[Item, Usage]:
    """For those items with a proof, among the ones that the kernel has found to hold."""
    found: dict[Item, Usage] = {}
    earlier: dict[tuple[Term, frozenset[Term]], Item] = {}
    for item in holding:
        answer = None if item.given else log.answers.get((item, Question.STATEMENT))
        if answer and answer.evidence and answer.evidence.finding is Finding.PROVED:
            proof = answer.evidence.proof
            found[item] = _usage(log, item, proof, earlier, checker)
            earlier.setdefault((proof.conclusion, checker.check(proof)), item)
    return found


def _usage(
    log: Log,
    item: Item,
    proof: Proof,
    earlier: dict[tuple[Term, frozenset[Term]], Item],
    checker: Checker,
) -> Usage:
    steps: dict[Item, None] = {}
    lemmas: dict[Term, None] = {}
    proved = {conclusion for conclusion, _ in earlier}
    axioms, assumed, seen, stack = set(), set(), set(), [proof]
    while stack:
        node = stack.pop()
        if node in seen:
            continue
        seen.add(node)
        premises = node.premises
        step = node.conclusion in proved and earlier.get((node.conclusion, checker.check(node)))
        if step:
            steps[step] = None
            continue
        if node.rule == "assume":
            assumed.add(node.conclusion)
        elif node.rule == "axiom":
            axioms.add(node.data[0])
        elif node.rule == "instantiate" and _is_lemma(premises[0], earlier, checker):
            lemmas[premises[0].conclusion] = None
            premises = premises[1:]
        stack += reversed(premises)
    claim, assumed = log.outline.claim(item), assumed & checker.check(proof)
    hypotheses = [
        h for h in log.outline.contexts[item].hypotheses if claim.holds(h.term) in assumed
    ]
    in_order = [step for step in earlier.values() if step in steps]
    return Usage(hypotheses, in_order, list(lemmas), sorted(axioms))


def _is_lemma(
    proof: Proof, earlier: dict[tuple[Term, frozenset[Term]], Item], checker: Checker
) -> bool:
    """Whether it rests on nothing, and is not an earlier step with its hypotheses discharged."""
    if checker.check(proof):
        return False
    while (proof.conclusion, checker.check(proof)) not in earlier:
        if proof.rule != "discharge":
            return True
        (proof,) = proof.premises
    return False
