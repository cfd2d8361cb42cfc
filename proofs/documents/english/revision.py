"""A document's sentences against the accepted ones: what was only reworded, and what reversed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from .edits import SentenceEdit
from .lexicon import (
    amount,
    is_telling,
)

_MOST_SHARERS = 20  # a word that more sentences have does not help to find one
_LEAST_SHARED = 0.4
_LONGEST_SENTENCE = 1000  # aligning words takes quadratic time


class Sentence(NamedTuple):
    """A formula is `#`, unless it is a number, a lone letter as in `$n`, or a quantifier."""

    words: tuple[str, ...]
    start: int = 0  # the position of its first word in the document


class Reversal(NamedTuple):
    accepted: Sentence
    position: int
    how: str


class Revision:
    """`doubtful` and `paraphrased` hold the starts of sentences."""

    def __init__(self, accepted: list[Sentence], current: list[Sentence]) -> None:
        self._accepted, self._current = accepted, current
        self._lost, self._gained = _without(accepted, current), _without(current, accepted)
        self.reversals: list[Reversal] = []
        self.doubtful: set[int] = set()  # may no longer say what they said
        self.paraphrased: set[int] = set()  # more was rewritten than one word for another
        unpaired = dict(self._gained)
        for old, new in _pairs(self._lost, self._gained):
            del unpaired[new]
            self._compare(old, new)
        self.has_news = any(
            is_telling(word) for sentence in unpaired.values() for word in sentence.words
        )

    def unchanged(self, start: int) -> Sentence | None:
        kept = (s for index, s in enumerate(self._current) if index not in self._gained)
        return next((sentence for sentence in kept if sentence.start == start), None)

    def still_has(self, number: str) -> bool:
        """Whether a formula is a lone number that the words have no less often than before."""
        value = amount(number)
        return bool(value and self._accepted) and value not in self._lost_amounts

    @cached_property
    def _lost_amounts(self) -> Counter[object]:
        lost, gained = (
            Counter[object](amount(word) for sentence in side.values() for word in sentence.words)
            for side in (self._lost, self._gained)
        )
        return lost - gained

    def _compare(self, old_index: int, new_index: int) -> None:
        old, new = self._lost[old_index], self._gained[new_index]
        if max(len(old.words), len(new.words)) > _LONGEST_SENTENCE:
            self.doubtful.add(new.start)
            return
        # What seems to be gone may be in the other half of a sentence that was split or joined.
        before, after = (
            _with_neighbours(self._lost, old_index),
            _with_neighbours(self._gained, new_index),
        )
        edit = SentenceEdit(old.words, new.words, before, after)
        found = next(edit.reversals(), None)
        if found:
            self.reversals.append(Reversal(old, new.start + found[0], found[1]))
        if found or edit.is_doubtful():
            self.doubtful.add(new.start)
        elif edit.is_paraphrase():
            self.paraphrased.add(new.start)


def _without(sentences: list[Sentence], others: list[Sentence]) -> dict[int, Sentence]:
    spare, found = Counter(other.words for other in others), {}
    for index, sentence in enumerate(sentences):
        spare[sentence.words] -= 1
        if spare[sentence.words] < 0:
            found[index] = sentence
    return found


def _with_neighbours(sentences: dict[int, Sentence], index: int) -> list[str]:
    near = [sentences[i] for i in (index - 1, index, index + 1) if i in sentences]
    return [word for sentence in near for word in sentence.words]


def _features(sentence: Sentence) -> set[object]:
    return {*sentence.words, *pairwise(sentence.words)}


def _pairs(lost: dict[int, Sentence], gained: dict[int, Sentence]) -> Iterator[tuple[int, int]]:
    """Each lost sentence with the new one that is most like it, wherever that stands."""
    having: dict[object, list[int]] = {}
    features = {index: _features(sentence) for index, sentence in gained.items()}
    for index, own in features.items():
        for feature in own:
            having.setdefault(feature, []).append(index)
    scores = []
    for old, sentence in lost.items():
        own = _features(sentence)
        sharers = [having.get(feature, []) for feature in own]
        votes = Counter(index for some in sharers if len(some) <= _MOST_SHARERS for index in some)
        for new, _ in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0]))[:3]:
            words, theirs = set(sentence.words), set(gained[new].words)
            if len(words & theirs) >= _LEAST_SHARED * min(len(words), len(theirs)):
                scores.append((-len(own & features[new]) / len(own | features[new]), old, new))
    olds, news = set(), set()
    for _, old, new in sorted(scores):
        if old not in olds and new not in news:
            olds.add(old)
            news.add(new)
            yield old, new
