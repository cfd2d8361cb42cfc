"""A document's sentences against the accepted ones: what was only reworded, and what reversed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, product
from typing import NamedTuple

from .reading import ReadDocument
from .senses import FILLERS, NEGATIONS, alike, amount, is_telling, opposed, qualifies, widens
from .words import FORMULA

_LONGEST_PHRASE = 4  # in words that are no fillers; a longer one is a new thought
_MOST_SHARERS = 20  # a word that more sentences have does not help to find one
_LEAST_SHARED = 0.4
_MOST_COMPARED = 300  # words, between the first and last difference of a sentence
_LABELS = frozenset(
    """section sections chapter theorem lemma lemmas corollary proposition definition example
    figure table equation appendix exercise step part page note remark version""".split()  # noqa: SIM905
)
_CHANCES = ("probability", "confidence", "chance")
_CONNECTIVES = ({"and", "or"}, {"if", "unless"}, {"when", "unless"})


class Sentence(NamedTuple):
    """A formula is `#`, unless it is a number, or a lone letter as in `$n`."""

    words: tuple[str, ...]
    start: int = 0  # the position of its first word in the document


def sentences(read: ReadDocument) -> list[Sentence]:
    words = list(read.words.words)
    links = Counter(found.number for found in read.occurrences)
    for position in read.words.places:
        words[position] = FORMULA
    for found in read.occurrences:
        term = found.readings[0].term if found.readings and links[found.number] == 1 else None
        if term and term.op in ("var", "num"):
            word = "$" * (term.op == "var") + "".join(str(term.value).split())
            words[read.words.places[found.number]] = word
    return [Sentence(tuple(words[s.start : s.stop]), s.start) for s in read.words.sentences()]


class Reversal(NamedTuple):
    accepted: Sentence
    position: int
    old: str
    new: str


class Revision:
    def __init__(self, accepted: list[Sentence], current: list[Sentence]) -> None:
        self._lost, self._gained = _without(accepted, current), _without(current, accepted)
        self._has_words = bool(accepted)  # a lock need not have them
        self.reversals: list[Reversal] = []
        self._doubtful: set[int] = set()  # the starts of sentences
        unpaired = dict(self._gained)
        for old, new in _pairs(self._lost, self._gained):
            unpaired.pop(new, None)
            self._compare(old, new)
        self.has_news = bool(self.reversals) or any(
            is_telling(word) for sentence in unpaired.values() for word in sentence.words
        )

    def only_respelled(self, number: str) -> bool:
        """Whether a number has only gone from a formula to a word, or the other way."""
        value = amount(number)
        lost, gained = (
            sum(amount(word) == value for sentence in side.values() for word in sentence.words)
            for side in (self._lost, self._gained)
        )
        return value is not None and lost == gained and self._has_words

    def is_doubtful(self, start: int) -> bool:
        """Whether the sentence that starts at a position may no longer say what it said."""
        return start in self._doubtful

    def _compare(self, old_index: int, new_index: int) -> None:
        old, new = self._lost[old_index], self._gained[new_index]
        # What seems to be gone may be in the other half of a sentence that was split or joined.
        before, after = (
            _with_neighbours(self._lost, old_index),
            _with_neighbours(self._gained, new_index),
        )
        edit = _Edit(old.words, new.words, before, after)
        found = [Reversal(old, new.start + at, *words) for at, *words in edit.reversals()]
        self.reversals += found[:1]
        if found or edit.is_doubtful():
            self._doubtful.add(new.start)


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


def _content(words: tuple[str, ...]) -> list[str]:
    return [word for word in words if word not in FILLERS]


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

    def is_doubtful(self) -> bool:
        gone = [word for word in self._gone if word in self._old]
        come = [word for word in self._come if word in self._new]
        return (
            any(word in NEGATIONS for word in (*gone, *come))
            or any(map(widens, come))
            or (not self._reordered and any(opposed(*pair) for pair in product(gone, come)))
        )

    def reversals(self) -> Iterator[tuple[int, str, str]]:
        """Each with its place in the new sentence, the old words and the new."""
        for low, high, first, last in self._spans:
            old, new = self._old[low:high], self._new[first:last]
            if self._reverses(old, new, self._old[max(low - 2, 0) : low]):
                yield min(first, len(self._new) - 1), " ".join(old), " ".join(new)

    def _reverses(self, old: tuple[str, ...], new: tuple[str, ...], lead: tuple[str, ...]) -> bool:
        is_alone = len(old) == len(new) == len(self._spans) == 1
        if is_alone and ({*old, *new} in _CONNECTIVES or all(map(_is_letter, (*old, *new)))):
            return True
        removed, added = _content(old), _content(new)
        gone = [word for word in removed if word in self._gone]
        come = [word for word in added if word in self._come]
        if any(map(qualifies, gone)) and any(map(widens, come)):
            return True
        if max(len(removed), len(added)) > _LONGEST_PHRASE:
            return False
        denials = [word in NEGATIONS for word in (*gone, *come) if not widens(word)]
        if len(denials) % 2 and all(denials):  # "not small" for "large" is no reversal
            return True
        is_label = not _LABELS.isdisjoint(lead[-1:])
        pairs = product([w for w in old if w in self._gone], [w for w in new if w in self._come])
        if not (self._reordered or is_label) and any(opposed(*pair) for pair in pairs):
            return not any(denials)
        if not gone and come in (["necessary"], ["only", "if"]):
            return True
        # "With probability p" is commonly written for "at least p".
        is_custom = gone == ["at_least"] and any(word in _CHANCES for word in lead)
        is_mathematics = any(word == FORMULA or _is_letter(word) for word in self._old)
        return is_mathematics and any(map(qualifies, gone)) and not (self._replaced() or is_custom)

    def _replaced(self) -> bool:
        """Whether any new word could be saying what a lost one said."""
        return any(word in self._come for word in _content(self._new))


def _unmatched(words: list[str], others: list[str]) -> set[str]:
    """The words for which the others have neither a copy nor a synonym to spare."""
    own, spare = Counter(words) - Counter(others), Counter(others) - Counter(words)
    if len(own) + len(spare) > _MOST_COMPARED:
        return set()
    return {word for word in own if not any(alike(word, other) for other in spare)}
