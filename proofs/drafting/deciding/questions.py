"""Asks the kernel about a term under some facts, each question once."""

from __future__ import annotations

from contextlib import suppress

from ...kernel.errors import Rejected
from ...kernel.rules import Checker
from ...kernel.terms import Term
from ...kernel.verdicts import Claim, Evidence, Finding
from ...prover.driver import Prover
from ...prover.task import Established, Help
from ...scanning.deciding.proving import PROOF_WORK, is_consistent, shows
from ...scanning.text.statements import context_of
from ..entries import Facts

LONGER_WORK = 1_200
SECONDS = 1.5  # a search that does not count its work, as for an integral, stops here
_MOST_EARLIER = 12


def _evidence(prover: Prover, claim: Claim, help_: Help) -> Evidence | None:
    with suppress(Rejected):
        return prover.decide(claim, help_, SECONDS).evidence
    return None


class Questions:
    """The steps share a prover, as they share their hypotheses. Trials of other hypotheses do
    not, since what one trial leaves on record would steer the next."""

    def __init__(self) -> None:
        self._answers: dict[Claim, Evidence | None] = {}
        self._earlier: list[Established] = []
        self._prover = Prover()

    def _ask_shared(self, claim: Claim, help_: Help) -> None:
        evidence = _evidence(self._prover, claim, help_)
        if evidence is None:
            self._prover.forget()  # a search that was cut short leaves failures on record
        self._answers[claim] = evidence

    def decided(self, term: Term, facts: Facts) -> Evidence | None:
        claim = context_of(facts).claim(term)
        if claim not in self._answers:
            self._ask_shared(claim, Help(work=PROOF_WORK))
        return self._answers[claim]

    def decided_at_length(self, term: Term, facts: Facts) -> Evidence | None:
        """With the help of the last steps that were kept."""
        claim = context_of(facts).claim(term)
        self._ask_shared(claim, Help(tuple(self._earlier[-_MOST_EARLIER:]), work=LONGER_WORK))
        return self._answers[claim]

    def keep(self, term: Term, facts: Facts, evidence: Evidence) -> None:
        self._earlier.append(Established(context_of(facts).claim(term), evidence.proof))

    def is_proved(self, term: Term, facts: Facts) -> bool:
        """A trial."""
        claim = context_of(facts).claim(term)
        if claim not in self._answers:
            self._answers[claim] = _evidence(Prover(), claim, Help(work=PROOF_WORK))
        return shows(self._answers[claim], Finding.PROVED)

    def fewest(self, term: Term, facts: Facts, spare: Facts) -> Facts:
        """Without each of the spare hypotheses that the proof can do without, the first first."""
        evidence, claim = self.decided(term, facts), context_of(facts).claim(term)
        used = Checker().check(evidence.proof) if evidence else frozenset()
        # The certificate stands without those that it does not use, so that needs no search.
        facts = tuple(f for f in facts if f not in spare or claim.holds(f.term) in used)
        for left_out in spare:
            fewer = tuple(fact for fact in facts if fact is not left_out)
            facts = fewer if left_out in facts and self.is_proved(term, fewer) else facts
        return facts


def have_a_point(facts: Facts) -> bool:
    """Whether the arithmetic ones hold together, as `check` will ask."""
    with suppress(Rejected):
        return is_consistent(context_of(facts).arithmetic().claim(), SECONDS)
    return False
