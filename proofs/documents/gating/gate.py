"""Checks a document against its derivation: the ties, the other formulas, and the lock."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ...outline import Item
from ...results import Coverage, Result, Run
from ...ties import Ties
from ..deadline import READING_SECONDS, Deadline
from ..document import Document
from ..mathematics.meanings import Meanings
from ..passage import Location
from .bindings import Bindings
from .comparison import Comparison, Current, current_formulas
from .demands import Demands
from .findings import finding, formula_name
from .index import Index
from .lock import Entry, Lock, lock_text
from .matching import Matching
from .rewording import Rewording
from .stale import StaleTies, quotes_of
from .trial import Decide, Trial
from .untied import UntiedFormulas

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
        locked: Lock | None,
        decide: Decide,
    ) -> None:
        self._run, self._ties, self._locked = run, ties, locked
        deadline = Deadline(document.files[0], len(document.text), READING_SECONDS)
        deadline.run(lambda: self._read(document, meanings, deadline))
        index, matching, comparison = self._index, self._matching, self._comparison
        self._free = [found for found in index.formulas if found not in matching.owners]
        trial, quotes = Trial(decide, ties.random), locked.quotes if locked else []
        self._stale = StaleTies(run, index, matching, comparison, quotes, trial)
        self._rebound = Bindings(run, index, matching, comparison, trial).results
        untied = set(self._free) - self._stale.shown
        self._untied = UntiedFormulas(untied, comparison.new, index, run.log.outline, trial)

    def _read(self, document: Document, meanings: Meanings, deadline: Deadline) -> None:
        """All that needs no prover."""
        self._index = index = Index(document, self._ties, meanings, deadline)
        demands = Demands(index, self._run.log.outline, self._ties)
        self._matching = Matching(demands.all())
        self._rewording = Rewording(index, demands, self._matching, self._locked)
        old, new = (self._locked.entries, self._current) if self._locked else ([], [])
        self._comparison = Comparison(old, new, meanings)
        self._reversed = list(self._rewording.reversed(self._comparison))

    @cached_property
    def _current(self) -> list[Current]:
        return list(current_formulas(self._index, self._matching))

    @property
    def acceptable(self) -> bool:
        held = any(sentence.states_an_item for sentence in self._reversed)
        return not (self._stale.results or self._rebound or self._untied.refutations or held)

    def lock_text(self) -> str | None:
        """None if the lock is up to date. A formula whose meaning is unchanged keeps its line."""
        news = self._comparison.changes or self._reversed or self._rewording.revision.has_news
        if self._locked and not news:
            return None
        kept = self._comparison.kept
        formulas = [(f.heading, kept.get(f.occurrence, f.entry)) for f in self._current]
        return lock_text(formulas, quotes_of(self._index, self._matching), self._index.sentences)

    def result(self, accepted: bool = False) -> Run:
        """The run with each item's place, and with what is stale, false or not accepted."""
        places = self._places()
        results = {
            result.item: replace(result, place=places.get(result.item))
            for result in self._run.results
        }
        others = []
        for demand, stale in self._stale.results:
            if results.get(stale.item) and not demand.tie.again:
                results[stale.item] = stale
            else:  # the item's own result is a failure too, or is about another place
                others.append(replace(stale, item=replace(stale.item)))
        others += [*self._rebound, *self._untied.refutations]
        if not accepted:
            others += [*self._changed_sentences(), *self._changed_formulas()]
        others.sort(key=lambda result: result.line or 0)
        coverage = self._coverage(places, accepted)
        return replace(self._run, results=(*results.values(), *others), coverage=coverage)

    def _places(self) -> dict[Item, Location]:
        places: dict[Item, Location] = {}
        for demand, place in self._matching.places.items():
            where = place.occurrences[0].location if place.occurrences else None
            for item in demand.tie.items:
                places.setdefault(item, where or self._index.document.locate(place.offset))
        return places

    def _coverage(self, places: dict[Item, Location], accepted: bool) -> Coverage:
        document, proved = self._index.document, self._untied.proved
        owners = list(filter(None, map(self._matching.owners.get, self._index.formulas)))
        tied = sum(bool(owner.tie.items) for owner in owners)
        unchecked = [(found.location, found.text) for found in self._free if found not in proved]
        items = self._run.log.outline.items
        unstated = [item for item in items if item in self._ties.unstated and item not in places]
        return Coverage(
            document.files,
            tied,
            len(proved),
            len(owners) - tied,
            tuple(unchecked),
            tuple(unstated),
            accepted or self._locked is not None,
            document.warnings,
        )

    # What `accept` clears

    def _changed_sentences(self) -> Iterator[Result]:
        stale_lines = {result.line for _, result in self._stale.results}
        for place, accepted, how, states_an_item in self._reversed:
            remedy = _RELEASE if states_an_item else _ACCEPT
            reason = f"this sentence has changed its meaning: {how}; {remedy}"
            if place.line not in stale_lines:
                yield finding(self._run, f"sentence at line {place.line}", accepted, place, reason)

    def _changed_formulas(self) -> Iterator[Result]:
        is_in_words = self._rewording.revision.still_has  # a number that gained or lost its `$`
        shown = self._stale.shown | self._untied.shown
        for old, new, neighbours in self._comparison.changes:
            if new and new.occurrence in shown:
                continue
            if old and new:
                if not self._fills_the_same_quote(old, new):
                    yield self._changed(old, new)
            elif new and not (self._is_settled(new) or is_in_words(new.entry.meaning)):
                yield self._changed(None, new)
            elif old and not is_in_words(old.meaning):
                yield self._vanished(old, neighbours)

    def _is_settled(self, new: Current) -> bool:
        """Whether a new formula needs no `accept`."""
        if new.occurrence.is_lone_sign:
            return True
        untied = self._untied
        settled = untied.proved, untied.conditions, self._matching.owners, self._comparison.kept
        return any(new.occurrence in formulas for formulas in settled)

    def _fills_the_same_quote(self, old: Entry, new: Current) -> bool:
        """As when "m is less than $x$" becomes "$m < x$"."""
        owner = self._matching.owners.get(new.occurrence)
        if not (owner and owner.quote):
            return False
        _, meaning = self._comparison.key(old)
        is_side = any(meaning in w.keys and w.term.sort == "v" for w in owner.wanted)
        return is_side and any(key.sort == "f" for key in new.keys)

    def _changed(self, old: Entry | None, new: Current) -> Result:
        found = new.occurrence
        what, details = "is new, and is not proved", {"document has": found.text}
        if old:
            what, details["accepted"] = "has changed its meaning", str(old)
        if found in self._untied.proved:
            what += " (the new one is proved)"
        reason = f"this formula {what}; {_ACCEPT}"
        result = finding(self._run, formula_name(found), str(new.entry), found.location, reason)
        return replace(result, details=details)

    def _vanished(self, old: Entry, neighbours: list[Current]) -> Result:
        places = [other.occurrence.location for other in neighbours]
        places = places or [self._index.document.locate(0)]
        lines = " to ".join(dict.fromkeys(str(place.line) for place in places))
        reason = f"an accepted formula has vanished from line {lines}; {_ACCEPT}"
        return finding(self._run, "lock", str(old), places[0], reason)
