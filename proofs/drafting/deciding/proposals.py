"""Finds further hypotheses under which a step follows. A draft has them only in comments."""

from __future__ import annotations

from contextlib import suppress

from ...kernel.errors import Rejected
from ...kernel.terms import Term
from ...scanning.text.statements import Fact, Statement, behind
from ..entries import Cue, Facts, is_proposal, ordered
from .forms import directly_about, unknown_sets
from .premises import Premises
from .questions import Questions, have_a_point
from .usual_ranges import usual_conditions

_MOST_GRANTED = 4  # earlier formulas that a proposal may rest on


class Proposals:
    def __init__(self, premises: Premises, questions: Questions) -> None:
        self._premises, self._questions = premises, questions
        self._unproved: list[Fact] = []

    def offer(self, statement: Statement, term: Term) -> None:
        """The next steps may rest on one that is not proved, if the text asserts it."""
        if term.free and not (statement.doubt or statement.is_to_prove):
            self._unproved.append(self._premises.granted(statement, term, Cue.EARLIER))

    def hypotheses_for(self, statement: Statement, term: Term, facts: Facts) -> Facts | None:
        """The text's own, and the fewest further ones, under which it is proved."""
        if not term.free or unknown_sets(term):
            return None
        bare = self._premises.without_definitions(statement, term, facts)
        distant = self._premises.with_distant(statement, term, facts)
        for stated in dict.fromkeys([facts, bare, distant]):
            with suppress(Rejected):
                if (more := self._beside(stated, statement, term)) and any(map(is_proposal, more)):
                    return more
        return None

    def _beside(self, stated: Facts, statement: Statement, term: Term) -> Facts | None:
        """Only the strongest conditions that can hold together are tried."""
        letters = behind(term, stated)
        known = {term, *(fact.term for fact in stated if not fact.symbol)}
        earlier = [
            fact
            for fact in self._unproved[-_MOST_GRANTED:]
            if fact.scope == statement.scope and fact.letters & letters
        ]
        for conditions in usual_conditions(term, stated):
            granted = [self._premises.fact(c, Cue.TACIT, statement) for c in conditions]
            further = ordered(fact for fact in [*earlier, *granted] if fact.term not in known)
            facts = (*directly_about(term, stated), *further)
            if have_a_point(facts):
                is_enough = further and self._questions.is_proved(term, facts)
                return self._questions.fewest(term, facts, further) if is_enough else None
        return None
