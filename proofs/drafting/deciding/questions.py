"""Asks the kernel about a term under some facts, each question once."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.errors import Rejected
from ...kernel.rules import Checker
from ...kernel.terms import Term
from ...kernel.verdicts import Claim, Evidence, Finding
from ...prover.driver import Prover
from ...prover.task import Established, Help, Outcome
from ...scanning.deciding.proving import PROOF_WORK, asked
from ...scanning.text.statements import context_of
from ..entries import Facts

LONGER_WORK = 1_200
SECONDS = 1.5  # a search that does not count its work, as for an integral, stops here
_MOST_EARLIER = 12


def _evidence(ask: Callable[[Prover], Outcome], work: int) -> Evidence | None:
    try:
        return asked(ask, work)
    except Rejected:
        return None


class Questions:
    def __init__(self) -> None:
        self._answers: dict[Claim, Evidence | None] = {}
        self._points: dict[Claim, bool] = {}
        self._earlier: list[Established] = []

    def decided(self, term: Term, facts: Facts) -> Evidence | None:
        claim = context_of(facts).claim(term)
        if claim not in self._answers:
            self._answers[claim] = _evidence(lambda p: p.decide(claim, None, SECONDS), PROOF_WORK)
        return self._answers[claim]

    def decided_at_length(self, term: Term, facts: Facts) -> Evidence | None:
        """With the help of the last steps that were kept."""
        claim, help_ = context_of(facts).claim(term), Help(tuple(self._earlier[-_MOST_EARLIER:]))
        self._answers[claim] = _evidence(lambda p: p.decide(claim, help_, SECONDS), LONGER_WORK)
        return self._answers[claim]

    def keep(self, term: Term, facts: Facts, evidence: Evidence) -> None:
        self._earlier.append(Established(context_of(facts).claim(term), evidence.proof))

    def is_proved(self, term: Term, facts: Facts) -> bool:
        evidence = self.decided(term, facts)
        return evidence is not None and evidence.finding is Finding.PROVED

    def fewest(self, term: Term, facts: Facts, spare: Facts) -> Facts:
        """Without each of the spare hypotheses that the proof can do without, the first first."""
        evidence, claim = self.decided(term, facts), context_of(facts).claim(term)
        used = Checker().check(evidence.proof) if evidence else frozenset()
        unused = [fact for fact in spare if claim.holds(fact.term) not in used]
        for left_out in [unused, *([fact] for fact in spare)]:
            fewer = tuple(fact for fact in facts if fact not in left_out)
            facts = fewer if self.is_proved(term, fewer) else facts
        return facts

    def has_point(self, facts: Facts) -> bool:
        """Whether the arithmetic ones hold together, as `check` will ask."""
        try:
            claim = context_of(facts).arithmetic().claim()
        except Rejected:
            return False
        if claim.hypotheses and claim not in self._points:
            found = _evidence(lambda prover: prover.satisfy(claim, None, SECONDS), PROOF_WORK)
            self._points[claim] = found is not None and found.finding is Finding.CONSISTENT
        return self._points.get(claim, True)
