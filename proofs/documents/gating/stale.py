"""Reports each demand that has no place: what the document has instead, and whether that holds."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import cached_property

from ...kernel.terms import TRUE, Term
from ...notation.printer import readable
from ...outline import Kind
from ...results import Result, Run, Verdict
from ...ties import ITSELF
from ..mathematics.occurrences import Occurrence
from .comparison import Comparison
from .demands import Demand
from .findings import finding
from .index import Index
from .lock import Quotes
from .matching import Matching
from .nearest import Nearest, difference, nearest
from .trial import Trial

_MOST_EXPLAINED = 20  # more suggest the wrong document, and each costs a search


def quotes_of(index: Index, matching: Matching) -> Quotes:
    """Where each quote, hypothesis and unstated item stands, for the lock."""
    met = sorted(matching.places.items(), key=lambda pair: pair[1].offset)
    return [
        (demand.label, index.words.around(place.offset))
        for demand, place in met
        if demand.quote
        or demand.unstated
        or any(item.kind is Kind.HYPOTHESIS for item in demand.tie.items)
    ]


class StaleTies:
    """`accepted` are the lock's quotes. `shown` are the formulas that the results point to."""

    def __init__(
        self,
        run: Run,
        index: Index,
        matching: Matching,
        comparison: Comparison,
        accepted: Quotes,
        trial: Trial,
    ) -> None:
        self._run, self._index, self._matching = run, index, matching
        self._comparison, self._accepted, self._trial = comparison, accepted, trial
        self.shown: set[Occurrence] = set()
        self.results = [
            (demand, self._result(demand, expected))
            for demand, expected in matching.unmet(self._held())
        ]

    @cached_property
    def _quotes(self) -> Quotes:
        return quotes_of(self._index, self._matching)

    def _held(self) -> set[Demand]:
        """An unstated item that the accepted document did have may not be lost in silence."""
        matching = self._matching
        missing = [d for d in matching.demands if d.unstated and d not in matching.places]
        if not (missing and self._comparison.changes):
            return set()
        lost = Counter(label for label, _ in self._accepted)
        lost -= Counter(label for label, _ in self._quotes)
        return set({d.label: d for d in missing if d.label in lost}.values())

    def _remembered(self, demand: Demand) -> int | None:
        """Where the lock says that a quote stood."""
        for label, around in self._accepted:
            if label == demand.label and (label, around) not in self._quotes:
                return self._index.words.likeliest(around)
        return None

    def _nearest(self, demand: Demand, expected: int) -> Nearest:
        formulas = self._index.formulas if len(self.shown) < _MOST_EXPLAINED else []
        free = [f for f in formulas if f not in self._matching.owners and f not in self.shown]
        near = nearest(demand, expected, self._index, free, self._comparison.new)
        offset = None if near.found in self._comparison.new else self._remembered(demand)
        return near if offset is None else Nearest(offset)

    def _result(self, demand: Demand, expected: int) -> Result:
        tie, near = demand.tie, self._nearest(demand, expected)
        place = near.found.location if near.found else self._index.document.locate(near.offset)
        name = tie.items[0].name if tie.items else "remark"
        result = finding(self._run, name, tie.quote, place, self._reason(demand))
        for own in (result for result in self._run.results if tie.items[:1] == (result.item,)):
            result = replace(result, statement=own.statement, item=own.item, context=own.context)
        if near.found and near.expected:
            self.shown.add(near.found)
            result = replace(result, details=self._details(near.expected, near.found))
            return self._with_new_reading(result, near.found)
        return result

    def _reason(self, demand: Demand) -> str:
        if demand.quote and demand.tie.quote != ITSELF:
            sought = f'"{demand.tie.quote}"'
        else:
            sought = f"`{readable(self._index.meanings.on_paper(demand.wanted[0].term))}`"
        reason = f"the document no longer has {sought}"
        if demand.places:
            reason += " here"
        if demand.unstated:
            reason += " (to leave it out, remove its `unstated` line from the lock)"
        return reason

    def _details(self, expected: Term, found: Occurrence) -> dict[str, str]:
        details = {"document has": found.text}
        if terms := list(self._index.terms[found].values()):
            old, new = map(self._index.meanings.on_paper, (expected, terms[0]))
            if old is not new:
                details["difference"] = difference(old, new)
        elif found.link and found.link.error:
            details["unreadable"] = found.link.error.reason
        return details

    def _with_new_reading(self, result: Result, found: Occurrence) -> Result:
        """Says whether what now stands in a step's place is true."""
        claims = self._trial.terms(found)
        is_step = not result.item.given and result.item.term is not TRUE
        if not (is_step and claims and "difference" in result.details):
            return result
        tried = self._trial.outcome(claims[0], result.context)
        is_open = tried.verdict is Verdict.UNKNOWN
        verdict = "neither proved nor refuted" if is_open else tried.verdict
        reason = f"{result.reason}; the new reading is {verdict}"
        return replace(
            result, reason=reason, counterexample=tried.counterexample, values=tried.values
        )
