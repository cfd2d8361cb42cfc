"""Asks the kernel, for a counted amount of work, so that a scan gives the same report anywhere."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from ..kernel.meaning import core, defined
from ..kernel.terms import TRUE, Term, conjunction, not_, substitute, subterms
from ..kernel.verdicts import Claim, Evidence, Finding
from ..notation.printer import show
from ..prover.build import Stuck
from ..prover.driver import Prover
from ..prover.task import Help, Outcome
from ..results import Verdict
from ..values import values_at
from .cases import Case
from .findings import Step, skipped
from .reasons import Skip

PROOF_WORK = 150
DISPROOF_WORK = 1_500  # few steps come this far
LAST_STOP_SECONDS = 10.0


class Attack(NamedTuple):
    """What to refute of one reading, and the point to try first."""

    case: Case
    claim: Claim
    point: Mapping[str, Term]


def asked(ask: Callable[[Prover], Outcome], work: int) -> Evidence | None:
    """A prover of its own, so that no answer depends on what was asked before."""
    prover = Prover()
    with suppress(Stuck), prover.search.allowing(0, work):
        return ask(prover).evidence
    return None


def where_defined(*terms: Term) -> list[Term]:
    """A document leaves it unsaid that its denominators are not zero."""
    return [condition for condition in map(defined, map(core, terms)) if condition is not TRUE]


def decided(term: Term, hypotheses: Iterable[Term], work: int = PROOF_WORK) -> Evidence | None:
    claim = Claim(term, tuple(hypotheses))
    return asked(lambda prover: prover.decide(claim, None, LAST_STOP_SECONDS), work)


def is_proved(term: Term, hypotheses: Iterable[Term], work: int = PROOF_WORK) -> bool:
    evidence = decided(term, hypotheses, work)
    return evidence is not None and evidence.finding is Finding.PROVED


def _against(attack: Attack) -> Evidence | None:
    claim, help_ = attack.claim, Help(point=attack.point)
    found = asked(lambda prover: prover.refute(claim, help_, LAST_STOP_SECONDS), DISPROOF_WORK)
    if found or not attack.point or all(p.op != "derivative" for p in subterms(claim.statement)):
        return found
    # That a function has values all around a point is hard to show, and a refutation can do
    # without it: if it has none, the step is no better.
    statement, *hypotheses = (substitute(t, attack.point) for t in (claim.statement, *claim.hypotheses))
    proof = decided(not_(statement), where_defined(statement), DISPROOF_WORK)
    if proof and proof.finding is Finding.PROVED and is_proved(conjunction(hypotheses), []):
        return Evidence(Finding.REFUTED, proof.proof, attack.point)
    return None


def _has_integral(attack: Attack) -> bool:
    return any(part.op.startswith("integral") for part in subterms(attack.claim.statement))


def refuted(attacks: list[Attack], finding: Finding = Finding.REFUTED) -> Step:
    """The kernel must confirm each reading, all of which the samples have found false.

    The exception is an unusual reading of an integrand, which seldom has an antiderivative.
    """
    found: list[Evidence] = []
    for attack in [attacks[0], *(other for other in attacks[1:] if not _has_integral(other))]:
        evidence = _against(attack)
        if evidence is None or evidence.finding is not finding:
            return skipped(Skip.UNCONFIRMED)
        found.append(evidence)
    (case, claim, _), evidence = attacks[0], found[0]
    if finding is Finding.UNDEFINED:
        reason = f"{show(evidence.subterm or claim.statement)} has no value anywhere"
    elif claim.statement.op == "approx":
        reason = f"the sides differ by more than {show(claim.statement.args[2])}"
    else:
        reason = "false at a point where the hypotheses hold" if evidence.point else "false"
    step = Step(
        Verdict(finding),
        reason=reason + f", in each of {len(attacks)} readings" * (len(attacks) > 1),
        counterexample={name: show(value) for name, value in evidence.point.items()} or None,
        values=values_at(Claim(case.meaning.term), evidence.point),
    )
    return case.described(step, claim.hypotheses)
