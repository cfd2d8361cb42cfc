"""Asks the prover, for a counted amount of work, so that a scan gives the same report anywhere."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from ..kernel.meaning import core, defined
from ..kernel.terms import TRUE, Term
from ..kernel.verdicts import Claim, Evidence, Finding
from ..prover.build import Stuck
from ..prover.driver import Prover
from ..prover.task import Help, Outcome

PROOF_WORK = 150
REFUTATION_WORK = 1_500
LAST_STOP_SECONDS = 10.0


def _asked(ask: Callable[[Prover], Outcome], work: int) -> Evidence | None:
    """A prover of its own, so that no answer depends on what was asked before."""
    prover = Prover()
    with suppress(Stuck), prover.search.allowing(0, work):
        return ask(prover).evidence
    return None


def where_defined(term: Term) -> list[Term]:
    """A document leaves it unsaid that its denominators are not zero."""
    return [condition for condition in [defined(core(term))] if condition is not TRUE]


def decided(term: Term, hypotheses: Iterable[Term], work: int = PROOF_WORK) -> Evidence | None:
    claim = Claim(term, tuple(hypotheses))
    return _asked(lambda prover: prover.decide(claim, None, LAST_STOP_SECONDS), work)


def is_proved(term: Term, hypotheses: Iterable[Term], work: int = PROOF_WORK) -> bool:
    evidence = decided(term, hypotheses, work)
    return evidence is not None and evidence.finding is Finding.PROVED


def refutation(claim: Claim, point: Mapping[str, Term]) -> Evidence | None:
    help_ = Help(point=point)
    return _asked(lambda prover: prover.refute(claim, help_, LAST_STOP_SECONDS), REFUTATION_WORK)
