"""Checks a document against its derivation: the ties, the other formulas, and the lock."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ...kernel.terms import TRUE
from ...notation.printer import readable
from ...outline import Context, Item, Kind, Outline
from ...results import Coverage, Result, Run, Verdict
from ...ties import ITSELF, Section, Ties
from ..assertions import assertions
from ..document import Document
from ..english.revision import sentences
from ..mathematics.meanings import Meanings
from ..mathematics.occurrences import Occurrence
from ..mathematics.paper import on_paper
from ..passage import Location
from . import lock
from .demands import Demand, Demands
from .index import ReadDocument
from .matching import Matching, Nearest, difference, nearest
from .rewording import Wording
from .trial import Decide, Trial

_MOST_EXPLAINED = 20  # stale items; more suggest the wrong document, and each costs a search
_ACCEPT = "if that is meant, run `proofs accept`"
_RELEASE = "it states an item, so if that is meant, remove its line from the lock and accept again"


class Gate:
    """With `locked=None` the document has no lock."""

    def __init__(
        self,
        run: Run,
        ties: Ties,
        meanings: Meanings,
        document: Document,
        locked: lock.Lock | None,
        decide: Decide,
    ) -> None:
        self._run, self._ties, self._locked = run, ties, locked
        self._outline: Outline = run.log.outline
        self._read = read = ReadDocument(document, ties, meanings)
        self._matching = Matching(Demands(read, self._outline, ties).all())
        self._wording = Wording(read, self._matching, locked)
        self._formulas = [found for found in read.occurrences if not found.is_mention]
        self._free = [found for found in self._formulas if found not in self._matching.owners]
        self._trial = Trial(decide, ties.random)
        self._comparison = lock.Comparison(
            locked.entries if locked else [], self._current if locked is not None else [], meanings
        )
        changes = self._comparison.changes
        self._new = {change.new.occurrence for change in changes if change.new}
        self._reported: set[Occurrence] = set()
        self._proved: set[Occurrence] = set()
        self._conditions: set[Occurrence] = set()  # of the formulas that are proved
        self._stale = [
            (d, self._stale_result(d, at)) for d, at in self._matching.unmet(self._held())
        ]
        self._refuted = list(self._try_the_rest())
        self._reversed = list(self._wording.reversed(self._comparison))

    @property
    def acceptable(self) -> bool:
        held = any(sentence.states_an_item for sentence in self._reversed)
        return not (self._stale or self._refuted or held)

    def lock_text(self) -> str | None:
        """None if the lock is up to date."""
        news = self._comparison.changes or self._reversed or self._wording.revision.has_news
        if self._locked is not None and not news:
            return None
        kept = self._comparison.kept
        return lock.lock_text(self._current, kept, self._quotes, sentences(self._read))

    def result(self, accepted: bool = False) -> Run:
        """The run with each item's place, and with what is stale, false or not accepted."""
        places: dict[Item, Location] = {}
        for demand, place in self._matching.places.items():
            where = place.occurrences[0].location if place.occurrences else None
            for item in demand.tie.items:
                places.setdefault(item, where or self._read.document.locate(place.offset))
        results = {
            result.item: replace(result, place=places.get(result.item))
            for result in self._run.results
        }
        others = []
        for demand, stale in self._stale:
            if results.get(stale.item) and not demand.tie.again:
                results[stale.item] = stale
            else:  # the item's own result is a failure too, or is about another place
                others.append(replace(stale, item=replace(stale.item)))
        others += [*self._refuted, *(() if accepted else self._unaccepted())]
        others.sort(key=lambda result: result.line or 0)
        coverage = self._coverage(places, accepted)
        return replace(self._run, results=(*results.values(), *others), coverage=coverage)

    def _coverage(self, places: dict[Item, Location], accepted: bool) -> Coverage:
        owners = [self._matching.owners.get(found) for found in self._formulas]
        tied = sum(bool(owner.tie.items) for owner in owners if owner)
        quoted = sum(map(bool, owners)) - tied
        unchecked = [found for found in self._free if found not in self._proved]
        return Coverage(
            self._read.document.files,
            tied,
            len(self._proved),
            quoted,
            tuple((found.location, found.text) for found in unchecked),
            tuple(
                item
                for item in self._outline.items
                if item in self._ties.unstated and item not in places
            ),
            accepted or self._locked is not None,
            self._read.document.warnings,
        )

    @cached_property
    def _current(self) -> list[lock.Current]:
        formulas = []
        for found in self._formulas:
            terms, owner = self._read.terms[found], self._matching.owners.get(found)
            if owner and owner.quote and found.leans_on_words:  # its quote holds the relation
                terms = {self._read.meanings.key(t.args[-1]): t.args[-1] for t in terms.values()}
            if owner and owner.quote and {key.op for key in terms} == {"num"}:
                continue  # its quote holds it, with or without dollar signs
            meant = [
                key
                for wanted in (owner.wanted if owner else ())
                for key in wanted.keys
                if key in terms
            ]
            heading = self._read.document.heading_at(found.formula.start)
            title = heading.title if heading else Path(self._read.document.files[0]).name
            terms = {key: on_paper(term, self._ties.random) for key, term in terms.items()}
            formulas.append(lock.current(found, title, terms, meant[0] if meant else None))
        return formulas

    @cached_property
    def _quotes(self) -> list[tuple[str, list[str]]]:
        met = sorted(self._matching.places.items(), key=lambda pair: pair[1].offset)
        return [
            (demand.label, self._read.words.around(place.offset))
            for demand, place in met
            if demand.quote
            or demand.unstated
            or any(item.kind is Kind.HYPOTHESIS for item in demand.tie.items)
        ]

    def _held(self) -> set[Demand]:
        """An unstated item that the accepted document did have may not be lost in silence."""
        missing = [
            d for d in self._matching.demands if d.unstated and d not in self._matching.places
        ]
        if not (self._locked and missing and self._comparison.changes):
            return set()
        lost = Counter(label for label, _ in self._locked.quotes)
        lost -= Counter(label for label, _ in self._quotes)
        return set({d.label: d for d in missing if d.label in lost}.values())

    def _remembered(self, demand: Demand) -> int | None:
        """Where the lock says that a quote stood."""
        for quote in self._locked.quotes if self._locked else ():
            if quote[0] == demand.label and quote not in self._quotes:
                return self._read.words.likeliest(quote[1])
        return None

    def _finding(
        self, name: str, statement: str, place: Location, reason: str, **fields: object
    ) -> Result:
        item = Item(Kind.STEP, name, name, TRUE)
        result = Result(
            self._run.log.name, name, statement, Verdict.STALE, item, Context(), reason, place=place
        )
        return replace(result, in_document=True, **fields)  # type: ignore[arg-type]

    # Ties

    def _stale_result(self, demand: Demand, expected: int) -> Result:
        tie = demand.tie
        free = [found for found in self._free if found not in self._reported]
        free *= len(self._reported) < _MOST_EXPLAINED
        near = nearest(demand, expected, self._read, free, self._new)
        if near.found not in self._new and (offset := self._remembered(demand)) is not None:
            near = Nearest(offset)
        place = near.found.location if near.found else self._read.document.locate(near.offset)
        if tie.quote == ITSELF or not demand.quote:
            sought = f"`{readable(on_paper(demand.wanted[0].term, self._ties.random))}`"
        else:
            sought = f'"{tie.quote}"'
        reason = f"the document no longer has {sought}" + " here" * bool(demand.places)
        reason += " (to leave it out, remove its `unstated` line from the lock)" * demand.unstated
        name = "remark" if not tie.items else tie.items[0].name
        result = self._finding(name, tie.quote, place, reason)
        for own in (result for result in self._run.results if tie.items[:1] == (result.item,)):
            result = replace(result, statement=own.statement, item=own.item, context=own.context)
        return self._with_nearest(result, near) if near.found else result

    def _with_nearest(self, result: Result, near: Nearest) -> Result:
        found = near.found
        assert found and near.expected
        self._reported.add(found)
        details = {"document has": found.text}
        terms = list(self._read.terms[found].values())
        if terms:
            old, new = (on_paper(term, self._ties.random) for term in (near.expected, terms[0]))
            details |= {"difference": difference(old, new)} if old is not new else {}
        elif found.link and found.link.error:
            details["unreadable"] = found.link.error.reason
        result = replace(result, details=details)
        claims = self._trial.terms(found)
        if (
            result.item.given
            or result.item.term is TRUE
            or not claims
            or "difference" not in details
        ):
            return result
        tried = self._trial.outcome(claims[0], result.context)
        verdict = (
            "neither proved nor refuted" if tried.verdict is Verdict.UNKNOWN else tried.verdict
        )
        reason = f"{result.reason}; the new reading is {verdict}"
        return replace(
            result, reason=reason, counterexample=tried.counterexample, values=tried.values
        )

    # The other formulas

    def _try_the_rest(self) -> Iterator[Result]:
        free = set(self._free) - self._reported
        sections: dict[Section, list[Occurrence]] = {}
        for found in self._formulas if free else ():
            sections.setdefault(self._read.section_of(found), []).append(found)
        for section, formulas in sections.items():
            context = self._outline.context(section)
            for assertion in assertions(formulas, self._read.words):
                found = assertion.occurrence
                if found not in free:
                    continue
                result = self._trial.verdict(assertion, context, found in self._new)
                if result is not None and result.ok:
                    self._proved.add(found)
                    self._conditions.update(assertion.conditions)
                elif result is not None:
                    self._reported.update([found, *assertion.conditions])
                    name, details = _formula_name(found), {"document has": found.text}
                    item = replace(result.item, name=name, group=name, section=section)
                    yield replace(
                        result,
                        step=name,
                        item=item,
                        place=found.location,
                        in_document=True,
                        details=details,
                    )

    # The lock

    def _reversals(self) -> Iterator[Result]:
        lines = {result.line for _, result in self._stale}
        for place, accepted, how, states_an_item in self._reversed:
            reason = f"this sentence has changed its meaning: {how}; "
            reason += _RELEASE if states_an_item else _ACCEPT
            if place.line not in lines:
                yield self._finding(f"sentence at line {place.line}", accepted, place, reason)

    def _unaccepted(self) -> Iterator[Result]:
        yield from self._reversals()
        for old, new, (before, after) in self._comparison.changes:
            lone = old if new is None else new.entry if old is None else None
            if lone and self._wording.revision.still_has(lone.meaning):
                continue
            if new is None:
                yield self._vanished(str(old), before, after)
                continue
            found = new.occurrence
            settled = (
                found in self._proved or found in self._conditions or found in self._matching.owners
            )
            if found in self._reported or (
                old is None and (settled or found in self._comparison.kept)
            ):
                continue
            what = "is new, and is not proved" if old is None else "has changed its meaning"
            what += " (the new one is proved)" * (found in self._proved)
            details = {"document has": found.text} | ({"accepted": str(old)} if old else {})
            reason = f"this formula {what}; {_ACCEPT}"
            yield self._finding(
                _formula_name(found), str(new.entry), found.location, reason, details=details
            )

    def _vanished(
        self, meaning: str, before: lock.Current | None, after: lock.Current | None
    ) -> Result:
        places = [other.occurrence.location for other in (before, after) if other]
        places = places or [self._read.document.locate(0)]
        lines = " to ".join(dict.fromkeys(str(place.line) for place in places))
        reason = f"an accepted formula has vanished from line {lines}; {_ACCEPT}"
        return self._finding("lock", meaning, places[0], reason)


def _formula_name(found: Occurrence) -> str:
    return f"formula at line {found.location.line}"
