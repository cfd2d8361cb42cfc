"""Finds the tied steps that the text puts under other conditions than the derivation does.

Ties are met in any order, so every formula can be there while the theorem has changed: two
hypotheses have changed places, a converse is stated, or only another theorem has the hypothesis.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ...kernel.terms import Term, conjunction, not_
from ...outline import Context, Item, Kind
from ...results import Result, Run, Verdict
from ..assertions import Assertion
from ..mathematics.occurrences import Occurrence
from ..mathematics.paper import Role
from ..scopes import Scopes
from .comparison import Comparison
from .demands import Demand
from .findings import finding
from .index import Index
from .matching import Matching
from .trial import Trial

_MOST_TRIED = 20  # each costs a search
_SUPPOSING = frozenset(("if", "when", "whenever", "suppose", "assume"))
_RELEASE = "if it still holds there, remove one line of that formula from the lock"


def _own(demand: Demand) -> bool:
    """Whether it asks for one item's own formula."""
    return not demand.quote and not demand.tie.again and len(demand.tie.items) == 1


class Bindings:
    def __init__(
        self, run: Run, index: Index, matching: Matching, comparison: Comparison, trial: Trial
    ) -> None:
        self._run, self._index, self._matching = run, index, matching
        self._comparison, self._trial, self._tried = comparison, trial, 0
        self._demands: dict[Item, list[Demand]] = {}
        for demand in filter(_own, matching.places):
            self._demands.setdefault(demand.tie.items[0], []).append(demand)
        rebound = [result for result in map(self._rebound, self._claims()) if result is not None]
        self.results = [*self._lost_hypotheses(), *rebound]

    def _claims(self) -> Iterator[Demand]:
        for item, demands in self._demands.items():
            if item.kind is Kind.STEP:
                yield from (d for d in demands if d.wanted[0].role is Role.CONCLUSION)

    def _found(self, demand: Demand) -> Occurrence:
        return self._matching.places[demand].occurrences[0]

    def _premises(self, step: Item) -> list[Demand]:
        context = self._run.log.outline.contexts[step]
        given = [step, *context.hypotheses, *context.definitions]
        demands = [demand for item in given for demand in self._demands.get(item, ())]
        return [demand for demand in demands if demand.wanted[0].role is Role.PREMISE]

    def _is_among(self, demand: Demand, formulas: tuple[Occurrence, ...]) -> bool:
        keys = demand.wanted[0].keys
        return any(key in self._index.terms[found] for found in formulas for key in keys)

    def _stale(self, item: Item, found: Occurrence, reason: str) -> Result:
        return finding(self._run, item.name, found.text, found.location, reason)

    def _rebound(self, claim: Demand) -> Result | None:
        (step,) = claim.tie.items
        stated = [self._index.asserted.get(place.occurrences[0]) for place in claim.places]
        if not any(stated):
            return self._converse(step, claim)
        result = None
        for assertion in stated:  # it is enough that one place has it rightly
            result = assertion and self._under_other_conditions(step, assertion)
            if result is None:
                break
        return result

    def _converse(self, step: Item, claim: Demand) -> Result | None:
        """The text only supposes the step's conclusion, and draws a premise from it."""
        found, words = self._found(claim), self._index.words
        position = words.places[found.number]
        lead = words.words[max(position - 2, 0) : position]
        if _SUPPOSING.isdisjoint(lead) or "only" in lead:
            return None
        for premise in self._premises(step):
            if premise.tie.items[0].kind is Kind.DEFINITION:
                continue
            drawn = [self._index.asserted.get(place.occurrences[0]) for place in premise.places]
            if all(a and not a.hedged and found in a.conditions for a in drawn):
                text = self._found(premise).text
                return self._stale(step, found, f"the document now draws `{text}` from this")
        return None

    def _under_other_conditions(self, step: Item, assertion: Assertion) -> Result | None:
        """Another item's condition stands where one of its own should, and it is false there."""
        owners, given = self._matching.owners, assertion.conditions
        is_unclear = assertion.hedged or assertion.narrowed
        if is_unclear or self._tried >= _MOST_TRIED or owners.keys().isdisjoint(given):
            return None
        premises = self._premises(step)
        others = [c for c in given if not any(self._is_among(p, (c,)) for p in premises)]
        readings = [self._trial.terms(found) for found in (assertion.occurrence, *given)]
        ranged = {r.term.free for c in others if c in owners for r in c.readings}
        missing = [p for p in premises if p.wanted[0].term.free in ranged]
        missing = [premise for premise in missing if self._is_elsewhere(premise, assertion)]
        if not missing or any(len(terms) != 1 for terms in readings):
            return None
        self._tried += 1
        claim, *conditions = (terms[0] for terms in readings)
        context, offset = self._run.log.outline.contexts[step], assertion.occurrence.formula.start
        if not self._trial.outcome(not_(conjunction(conditions)), context).ok:
            missing = [premise for premise in missing if not self._reaches(premise, [offset])]
        dropped = [premise.tie.items[0] for premise in missing]
        kept = tuple(item for item in context.hypotheses if item not in dropped)
        result = self._trial.outcome(claim, _with(replace(context, hypotheses=kept), conditions))
        if result.verdict is not Verdict.REFUTED:
            return None
        under = ", ".join(f"`{found.text}`" for found in others)
        stale = self._stale(step, assertion.occurrence, f"this is now under {under}, and is false")
        return replace(stale, counterexample=result.counterexample, values=result.values)

    def _is_elsewhere(self, premise: Demand, assertion: Assertion) -> bool:
        """It is only ever a condition, and no nearer to the claim than those that it has."""
        words, claim = self._index.words, assertion.occurrence
        own = words.sentence(words.places[claim.number])
        start = min(own.start, *[words.places[found.number] for found in assertion.conditions])
        return not self._is_among(premise, assertion.conditions) and not any(
            found in self._index.asserted or start <= words.places[found.number] < own.stop
            for place in premise.places
            for found in place.occurrences
        )

    def _lost_hypotheses(self) -> Iterator[Result]:
        """One that the lock had once more, and that now stands only in another theorem."""
        comparison = self._comparison
        lost = {comparison.key(change.old)[1] for change in comparison.changes if change.old}
        reported = set[Demand]()
        for claim in self._claims() if lost else ():
            (step,), offsets = claim.tie.items, [place.offset for place in claim.places]
            for premise in self._premises(step):
                is_lost = premise not in reported and not lost.isdisjoint(premise.wanted[0].keys)
                if is_lost and not self._reaches(premise, offsets):
                    reported.add(premise)
                    reason = f"this needs `{self._found(premise).text}`, now in other theorems only"
                    yield self._stale(step, self._found(claim), f"{reason}; {_RELEASE}")

    @cached_property
    def _scopes(self) -> Scopes:
        return Scopes(self._index.document)

    def _reaches(self, premise: Demand, offsets: list[int]) -> bool:
        """What a theorem assumes ends with its proof."""
        here, there = set(map(self._scopes.at, offsets)), (p.offset for p in premise.places)
        return any(s.kind == "section" or s in here for s in map(self._scopes.at, there))


def _with(context: Context, conditions: list[Term]) -> Context:
    for number, term in enumerate(conditions, 1):
        name = f"condition {number}"
        context = context.then(Item(Kind.HYPOTHESIS, name, name, term))
    return context
