"""Asks the kernel, for a counted amount of work, so that a scan gives the same report anywhere.

Each question gets a new prover, so that no answer depends on what was asked before.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ...kernel.meaning import core, defined
from ...kernel.signature import BINDERS
from ...kernel.terms import TRUE, Term, subterms
from ...kernel.verdicts import Claim, Evidence, Finding
from ...notation.printer import show
from ...prover.driver import Prover
from ...prover.numeric.tables import Points
from ...prover.task import Help
from ...results import Verdict
from ...values import values_at
from ..arithmetic.evaluation import numeric
from ..findings import Step, skipped
from ..skips import Skip
from .cases import Case

PROOF_WORK = 300
DISPROOF_WORK = 1_500  # few steps come this far
_DIGITS = 6
LAST_STOP_SECONDS = 10.0


class Attack(NamedTuple):
    """What to refute of one reading, and the point to try first."""

    case: Case
    claim: Claim
    point: Mapping[str, Term]


def where_defined(*terms: Term) -> list[Term]:
    """A document leaves it unsaid that its denominators are not zero."""
    return [condition for condition in map(defined, map(core, terms)) if condition is not TRUE]


def decided(term: Term, hypotheses: Iterable[Term], work: int = PROOF_WORK) -> Evidence | None:
    claim = Claim(term, tuple(hypotheses))
    return Prover().decide(claim, Help(work=work), LAST_STOP_SECONDS).evidence


def shows(evidence: Evidence | None, finding: Finding) -> bool:
    return evidence is not None and evidence.finding is finding


def is_proved(term: Term, hypotheses: Iterable[Term], work: int = PROOF_WORK) -> bool:
    return shows(decided(term, hypotheses, work), Finding.PROVED)


@lru_cache(maxsize=1 << 10)
def is_consistent(claim: Claim, seconds: float = LAST_STOP_SECONDS) -> bool:
    """Whether a point is found at which its hypotheses hold."""
    if not claim.hypotheses:
        return True
    found = Prover().satisfy(claim, Help(work=PROOF_WORK), seconds).evidence
    return shows(found, Finding.CONSISTENT)


def _against(claim: Claim, point: Mapping[str, Term]) -> Evidence | None:
    return Prover().refute(claim, Help(point=point, work=DISPROOF_WORK), LAST_STOP_SECONDS).evidence


def _has_integral(attack: Attack) -> bool:
    return any(part.op.startswith("integral") for part in subterms(attack.claim.statement))


def _values(relation: Term, point: Mapping[str, Term]) -> dict[str, str]:
    """The kernel's, and an estimate of a side that it does not evaluate, such as an integral."""
    values = values_at(Claim(relation), point)
    for side in relation.args[:2]:
        if show(side) not in values and any(part.op in BINDERS for part in subterms(side)):
            value = Points(1).values(numeric(side, tuple(point.items())))[0]
            digits = min(value.rel_accuracy_bits() // 4, _DIGITS)
            values |= {show(side): f"≈ {value.str(digits, radius=False)}"} if digits > 1 else {}
    return values


def refuted(attacks: list[Attack], finding: Finding = Finding.REFUTED) -> Step:
    """The kernel must confirm each reading, all of which the samples have found false.

    The exception is an unusual reading of an integrand, which seldom has an antiderivative.
    """
    if any(fact.is_ambiguous for attack in attacks for fact in attack.case.definitions):
        return skipped(Skip.CONTEXT, "a definition has several readings")
    found: list[Evidence] = []
    for attack in [attacks[0], *(other for other in attacks[1:] if not _has_integral(other))]:
        evidence = _against(attack.claim, attack.point)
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
        values=_values(case.meaning.term, evidence.point),
    )
    return case.described(step, claim.hypotheses)
