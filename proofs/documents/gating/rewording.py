"""Holds a document's words against its lock: finds reworded quotes, and reversed sentences."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ...outline import Kind
from ..english.edits import is_symmetric
from ..english.revision import Reversal, Revision
from ..english.words import STOP
from ..passage import Location
from .comparison import Comparison
from .demands import Demand, Demands, Place
from .index import Index
from .lock import Lock
from .matching import Matching

_REACH = 15  # in words: how far a rewording moves a quote, and how far a word bears on an item
_MOST_SOUGHT = 20  # lost quotes; more suggest another document


class Reversed(NamedTuple):
    place: Location
    accepted: str
    how: str
    states_an_item: bool  # and no formula in it has changed, so the derivation has not followed


class Rewording:
    """Making one gives the reworded quotes their places in `matching`."""

    def __init__(
        self, index: Index, demands: Demands, matching: Matching, locked: Lock | None
    ) -> None:
        self._index, self._words, self._matching = index, index.words, matching
        self._demands = demands
        accepted, quotes = (locked.sentences, locked.quotes) if locked else ([], [])
        self.revision = Revision(accepted, index.sentences if locked else [])
        lost = [d for d in matching.demands if d.quote and d not in matching.places]
        for demand in lost[:_MOST_SOUGHT] if accepted else ():
            # The quote that was reworded may have taken the place of one that was not.
            for seeker in (demand, *matching.rivals(demand)):
                arounds = [around for label, around in quotes if label == seeker.label]
                seeker.places += filter(None, (self._seek(seeker, around) for around in arounds))
            matching.retry(demand)

    def _near(self, position: int) -> range:
        sentence = self._words.sentence(position)
        return range(max(sentence.start, position - _REACH), min(sentence.stop, position + _REACH))

    def _seek(self, demand: Demand, around: list[str]) -> Place | None:
        """Where the lock has the quote, unless that sentence may now mean something else."""
        words, offset = self._words, self._words.likeliest(around)
        if offset is None or demand.quote is None or not demand.span[0] <= offset < demand.span[1]:
            return None
        middle = words.position_at(offset)
        if words.words[middle] == STOP:
            middle += 1
        near, start = self._near(middle), words.sentence(middle).start
        twins = [p for d, p in self._matching.places.items() if d.tie.quote == demand.tie.quote]
        if (
            not near
            or start in self.revision.doubtful
            or any(words.position_at(twin.offset) in near for twin in twins)
        ):
            return None
        found = demand.quote.reworded(words, near)
        is_rewritten = start in self.revision.paraphrased or words.around(offset) == around
        if not found and is_rewritten and _may_be_paraphrased(demand):
            found = demand.quote.reworded(words, near, paraphrased_at=middle)
        if found:
            return demand.place_of(found, words)
        formulas = self._demands.own_formula(demand)
        return next((place for place in formulas if words.position_at(place.offset) in near), None)

    def reversed(self, comparison: Comparison) -> Iterator[Reversed]:
        words = self._words
        reversals = [*self.revision.reversals, *self._exchanges(comparison)]
        if not reversals:
            return
        changed = {words.sentence(words.places[found.number]) for found in comparison.new}
        places = self._matching.places.items()
        tied = sorted(words.position_at(place.offset) for d, place in places if d.tie.items)
        for accepted, position, how in reversals:
            near = self._near(position)
            beside = bisect_left(tied, near.start) < bisect_left(tied, near.stop)
            yield Reversed(
                self._index.document.locate(words.offsets[position]),
                " ".join(accepted.words),
                how,
                beside and words.sentence(position) not in changed,
            )

    def _exchanges(self, comparison: Comparison) -> Iterator[Reversal]:
        """Two formulas that have changed places in one sentence, as around "implies"."""
        if comparison.exchanged:
            first, second = (self._words.places[found.number] for found in comparison.exchanged)
            sentence = self.revision.unchanged(self._words.sentence(first).start)
            between = self._words.words[first + 1 : second]
            if sentence and STOP not in between and not is_symmetric(between):
                yield Reversal(sentence, first, "two of its formulas have changed places")


def _may_be_paraphrased(demand: Demand) -> bool:
    kinds = {item.kind for item in demand.tie.items}
    return bool(kinds) and kinds.isdisjoint((Kind.HYPOTHESIS, Kind.CITATION))
