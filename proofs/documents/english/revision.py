"""A document's sentences against the accepted ones: what was only reworded, and what reversed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple

from ..gating.index import ReadDocument
from .lexicon import (
    FILLERS,
    NEGATIONS,
    alike,
    amount,
    is_telling,
    opposed,
    qualifies,
    shifts,
    widens,
)
from .words import FORMULA

_LONGEST_PHRASE = 4  # in words that are no fillers; a longer one is a new thought
_MOST_SHARERS = 20  # a word that more sentences have does not help to find one
_LEAST_SHARED = 0.4
_LONGEST_SENTENCE = 1000  # aligning words takes quadratic time
_MOST_COMPARED = 300  # words that differ in one sentence
_LABELS = frozenset(
    """section sections chapter theorem lemma lemmas corollary proposition definition example
    figure table equation appendix exercise step part page note remark version""".split()  # noqa: SIM905
)
_QUANTIFIER = re.compile(r"(\\exists|∃)|\\forall|∀")
_PRIVATIVES = frozenset(("without", "unless", "only", "fail", "fails"))
_CHANCES = ("probability", "confidence", "chance")
_SYMMETRIC = frozenset("and or equal equals equivalent independent versus".split())  # noqa: SIM905
_CONNECTIVES = (
    {"and", "or"},
    {"if", "unless"},
    {"when", "unless"},
    {"can", "must"},
    {"may", "must"},
)


class Sentence(NamedTuple):
    """A formula is `#`, unless it is a number, a lone letter as in `$n`, or a quantifier."""

    words: tuple[str, ...]
    start: int = 0  # the position of its first word in the document


def sentences(read: ReadDocument) -> list[Sentence]:
    words = list(read.words.words)
    links = Counter(found.number for found in read.occurrences)
    for position in read.words.places:
        words[position] = FORMULA
    for found in read.occurrences:
        term = found.readings[0].term if found.readings and links[found.number] == 1 else None
        if quantifier := _QUANTIFIER.match(found.formula.text):
            words[read.words.places[found.number]] = "exists" if quantifier[1] else "every"
        elif term and term.op in ("var", "num"):
            word = "$" * (term.op == "var") + "".join(str(term.value).split())
            words[read.words.places[found.number]] = word
    return [Sentence(tuple(words[s.start : s.stop]), s.start) for s in read.words.sentences()]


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
        edit = _Edit(old.words, new.words, before, after)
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


def differing(old: Sequence[object], new: Sequence[object]) -> list[tuple[int, int, int, int]]:
    """Ranges of both lists. The common ends are set aside first, so one edit costs linear time."""
    shortest, start, end = min(len(old), len(new)), 0, 0
    while start < shortest and old[start] == new[start]:
        start += 1
    while end < shortest - start and old[-1 - end] == new[-1 - end]:
        end += 1
    matcher = SequenceMatcher(None, old[start : len(old) - end], new[start : len(new) - end])
    return [
        (a + start, b + start, c + start, d + start)
        for tag, a, b, c, d in matcher.get_opcodes()
        if tag != "equal"
    ]


def exchanged(old: Sequence[object], new: Sequence[object]) -> list[int]:
    """Two places, if the lists differ only in that these have swapped what they hold."""
    if len(old) != len(new):
        return []
    places = [i for i, one in enumerate(old) if one != new[i]]
    swapped = len(places) == 2 and [old[i] for i in places] == [new[i] for i in places[::-1]]
    return places if swapped else []


def is_symmetric(between: Sequence[str]) -> bool:
    """Whether what stands on the two sides of these words may change places."""
    return not between or not _SYMMETRIC.isdisjoint(between) or not _content(between)


def _content(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in FILLERS]


def _said(old: Sequence[str], new: Sequence[str]) -> str:
    before, after = (
        '"' + re.sub("_|[$]", " ", " ".join(words)).strip() + '"' for words in (old, new)
    )
    if old and new:
        return f"{before} has become {after}"
    return f"{before} was dropped" if old else f"{after} was added"


def _is_letter(word: str) -> bool:
    return word[0] == "$"


class _Edit:
    """Of one sentence. `before` and `after` add the words of the changed sentences beside it."""

    def __init__(
        self, old: tuple[str, ...], new: tuple[str, ...], before: list[str], after: list[str]
    ) -> None:
        self._old, self._new = old, new
        self._spans = differing(old, new)
        self._gone = _unmatched(before, after)
        self._come = _unmatched(after, before)
        removed = {w for low, high, _, _ in self._spans for w in _content(old[low:high])}
        added = {w for _, _, low, high in self._spans for w in _content(new[low:high])}
        self._reordered = not removed.isdisjoint(added)

    def _changed(self) -> tuple[list[str], list[str]]:
        """The words that are gone, and those that have come, without fillers."""
        gone = [word for word in _content(self._old) if word in self._gone]
        return gone, [word for word in _content(self._new) if word in self._come]

    def is_doubtful(self) -> bool:
        gone, come = self._changed()
        return (
            any(word in NEGATIONS for word in (*gone, *come))
            or any(widens(word) or shifts(word) for word in come)
            or (not self._reordered and any(opposed(*pair) for pair in product(gone, come)))
        )

    def is_paraphrase(self) -> bool:
        gone, come = self._changed()
        return bool(come) and (self._reordered or len(gone) + len(come) > 2)

    def reversals(self) -> Iterator[tuple[int, str]]:
        """Each with its place in the new sentence."""
        if places := exchanged(self._old, self._new):
            pair = [self._old[at] for at in places]
            comparable = opposed(*pair) or all(map(_is_letter, pair))
            if comparable and not is_symmetric(self._old[places[0] + 1 : places[1]]):
                yield places[0], _said(pair[:1], pair[1:])
        for low, high, first, last in self._spans:
            old, new = self._old[low:high], self._new[first:last]
            if self._reverses(old, new, self._old[max(low - _LONGEST_PHRASE, 0) : low]):
                yield min(first, len(self._new) - 1), _said(old, new)

    def _reverses(self, old: tuple[str, ...], new: tuple[str, ...], lead: tuple[str, ...]) -> bool:
        """Of one phrase, after the words `lead`."""
        is_alone = len(old) == len(new) == len(self._spans) == 1
        if is_alone and ({*old, *new} in _CONNECTIVES or all(map(_is_letter, (*old, *new)))):
            return True
        gone = [word for word in _content(old) if word in self._gone]
        come = [word for word in _content(new) if word in self._come]
        if any(map(qualifies, gone)) and any(map(widens, come)):
            return True
        if max(len(_content(old)), len(_content(new))) > _LONGEST_PHRASE:
            return False
        opposites = [
            pair
            for pair in product(self._gone.intersection(old), self._come.intersection(new))
            if opposed(*pair)
        ]
        denials = [word in NEGATIONS for word in (*gone, *come) if not widens(word)]
        all_gone, all_come = self._changed()
        if any(denials):  # "not small" for "large" is no reversal, nor is "not without"
            is_bare = all(denials) and len(denials) % 2 == 1
            is_bare &= _PRIVATIVES.isdisjoint((*all_gone, *all_come))
            return is_bare or any(not NEGATIONS.isdisjoint(pair) for pair in opposites)
        if opposites and not self._reordered and _LABELS.isdisjoint(lead[-1:]):
            return "less" not in (*gone, *come) or any("less" in pair for pair in opposites)
        if any(map(shifts, come)) and not any(map(is_telling, all_gone)):
            return len(self._spans) == 1
        # "With probability p" is commonly written for "at least p".
        is_bound = [*gone, *come] in (["at_least"], ["at_most"])
        if is_bound and any(word in _CHANCES for word in lead):
            return False
        is_mathematics = any(word == FORMULA or _is_letter(word) for word in self._old)
        is_dropped = any(map(qualifies, gone)) and all(map(widens, all_come))
        return is_mathematics and (is_dropped or (is_bound and not old and len(self._spans) == 1))


def _unmatched(words: list[str], others: list[str]) -> set[str]:
    """The words for which the others have neither a copy nor a synonym to spare."""
    own, spare = Counter(words) - Counter(others), Counter(others) - Counter(words)
    if len(own) + len(spare) > _MOST_COMPARED:
        return set()
    return {word for word in own if not any(alike(word, other) for other in spare)}
