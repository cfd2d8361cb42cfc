"""Whether the edit of one sentence reversed it, may have done so, or only reworded it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from ..differences import differing, exchanged
from .lexicon import (
    FILLERS,
    NEGATIONS,
    alike,
    is_telling,
    opposed,
    qualifies,
    scales,
    shifts,
    widens,
)
from .words import FORMULA

_LONGEST_PHRASE = 4  # in words that are no fillers; a longer one is a new thought
_MOST_COMPARED = 300  # words that differ in one sentence
_LABELS = frozenset(
    """section sections chapter theorem lemma lemmas corollary proposition definition example
    figure table equation appendix exercise step part page note remark version""".split()  # noqa: SIM905
)
_PRIVATIVES = frozenset(("without", "unless", "only", "fail", "fails"))
_CHANCES = ("probability", "confidence", "chance")
_SYMMETRIC = frozenset("and or equal equals equivalent independent versus".split())  # noqa: SIM905
_CONCLUDING = frozenset(("then", "so", "thus", "hence", "therefore", "have"))
_FALSIFIERS = frozenset(("false", "untrue", "fail", "fails", "violated"))
_ONE_WAY = frozenset(("if", "when", "whenever", "implies"))
_CONNECTIVES = (
    {"and", "or"},
    {"if", "unless"},
    {"when", "unless"},
    {"can", "must"},
    {"may", "must"},
)


def is_symmetric(between: Sequence[str]) -> bool:
    """Whether what stands on the two sides of these words may change places."""
    is_bare = not _content(between) and _CONCLUDING.isdisjoint(between)
    return is_bare or not _SYMMETRIC.isdisjoint(between)


def _content(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in FILLERS]


def _quoted(words: Sequence[str]) -> str:
    return '"' + re.sub("_|[$]", " ", " ".join(words)).strip() + '"'


def _said(old: Sequence[str], new: Sequence[str]) -> str:
    before, after = _quoted(old), _quoted(new)
    if old and new:
        return f"{before} has become {after}"
    return f"{before} was dropped" if old else f"{after} was added"


def _is_letter(word: str) -> bool:
    return word[0] == "$"


class SentenceEdit:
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
        gone, come = self._changed()
        if "iff" in come and not _ONE_WAY.isdisjoint(gone):
            yield self._new.index("iff"), '"if and only if" claims the converse too'
        for low, high, first, last in self._spans:
            if self._withdraws(low, high, first, last):
                yield min(first, len(self._new) - 1), _said((), self._new[first:last])
            old, new = self._old[low:high], self._new[first:last]
            if self._reverses(old, new, self._old[max(low - _LONGEST_PHRASE, 0) : low]):
                yield min(first, len(self._new) - 1), _said(old, new)

    def _withdraws(self, low: int, high: int, first: int, last: int) -> bool:
        """Whether new words say that it is false or no longer so, or offer another formula."""
        new = self._new[first:last]
        if "no longer" in " ".join(new):
            return NEGATIONS.isdisjoint(self._old)
        if _content(self._old[low:high]) or not self._come.intersection(new):
            return False
        if {*new} == {"or", FORMULA}:
            return f"{FORMULA} or {FORMULA}" in " ".join(self._new[max(first - 1, 0) : last + 1])
        return len(self._spans) == 1 and _FALSIFIERS.issuperset(_content(new) or [""])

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
        changed = [*gone, *come]
        if any(word in NEGATIONS and not widens(word) for word in changed):
            return self._denies(changed, opposites)
        if opposites and not self._reordered and _LABELS.isdisjoint(lead[-1:]):
            return "less" not in changed or any("less" in pair for pair in opposites)
        all_gone, all_come = self._changed()
        gains_a_shift = any(map(shifts, come)) and not any(map(is_telling, all_gone))
        if gains_a_shift or (any(map(scales, gone)) and not all_come):
            return len(self._spans) == 1
        is_bound = changed in (["at_least"], ["at_most"])
        if is_bound and any(word in _CHANCES for word in lead):
            return False  # "with probability p" is commonly written for "at least p"
        is_mathematics = any(word == FORMULA or _is_letter(word) for word in self._old)
        is_dropped = any(map(qualifies, gone)) and all(map(widens, all_come))
        return is_mathematics and (is_dropped or (is_bound and not old and len(self._spans) == 1))

    def _denies(self, changed: list[str], opposites: list[tuple[str, str]]) -> bool:
        """Of a change that has a negation. "Not small" for "large" reverses nothing."""
        if any(not NEGATIONS.isdisjoint(pair) for pair in opposites):
            return True
        others = [word for word in changed if not widens(word)]
        is_bare = NEGATIONS.issuperset(others) and len(others) % 2 == 1
        return is_bare and all(map(_PRIVATIVES.isdisjoint, self._changed()))  # "not without"


def _unmatched(words: list[str], others: list[str]) -> set[str]:
    """The words for which the others have neither a copy nor a synonym to spare."""
    own, spare = Counter(words) - Counter(others), Counter(others) - Counter(words)
    if len(own) + len(spare) > _MOST_COMPARED:
        return set()
    return {word for word in own if not any(alike(word, other) for other in spare)}
