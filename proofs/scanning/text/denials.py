"""Tells a formula that the text may be denying, or only supposing."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...documents.document import Document
from ...documents.english.words import Words, tokens
from .adjectives import word_set

_NEARBY = 25  # words
# A sentence with one of these may deny its formulas, or only suppose them.
_DENYING = word_set(
    """wrong wrongly incorrect incorrectly false falsely mistake mistakes mistaken
    mistakenly erroneous erroneously fallacy flawed bogus naive naively tempting tempted
    contradiction contradicts contradicting absurd impossible nonsense paradox whether would
    might claims claimed believe think thinks says misconception typo invalid instead"""
)
_NEGATED_BEFORE = re.compile(
    r"\b(?:not|never|neither|nor)(?: \S+){0,2}$|\bno (?:way|longer|reason|means)\b"
    r"|\b(?:not|never) (?:\w+ )?(?:true|case|say|write|conclude|follow|have|hold|imply|mean|expect)"
)
_NEGATED_AFTER = re.compile(r"(?:(?:which|that|this|but|it|and) )*(?:\w+ )?(?:not|never|fails?)\b")
# These reach further: to the sentences around them, or to all under a title.
_CONTRADICTING = word_set(
    """contradiction contradicts contradicting contradictory absurd absurdity impossible fallacy
    nonsense wrong incorrect mistake mistaken flawed bogus paradox false erroneous"""
)
_FALSE_TITLES = _CONTRADICTING | word_set(
    "mistakes pitfall pitfalls fallacies misconception misconceptions errata erratum paradoxes"
)
# In these terms of art such a word denies nothing.
_TERMS = re.compile(
    r"\bfalse (?:positive|negative|discover|alarm|rejection|acceptance)\w*|\bnaive bayes"
    r"|\bmistake bound\w*|\bnumber of mistakes"
)


def _telling(words: Iterable[str]) -> list[str]:
    return _TERMS.sub("", " ".join(words)).split()


def is_denying_title(title: str) -> bool:
    return not _FALSE_TITLES.isdisjoint(_telling(word for word, _ in tokens(title)))


def is_denied(formula: int, words: Words, document: Document) -> bool:
    position = words.places[formula]
    sentence = words.sentence(position)
    before, after = max(position - _NEARBY, 0), position + _NEARBY
    lead = words.words[max(before, sentence.start) : position]
    rest = words.words[position + 1 : min(after, sentence.stop)]
    stop = words.offsets[sentence.stop] if sentence.stop < len(words.offsets) else 0
    around = words.words[min(before, sentence.start) : max(after, sentence.stop)]
    return bool(
        not _DENYING.isdisjoint(_telling([*lead, *rest]))
        or _NEGATED_BEFORE.search(" ".join(lead))
        or _NEGATED_AFTER.match(" ".join(rest))
        or not _CONTRADICTING.isdisjoint(_telling(around))
        or document.text[stop : stop + 1] == "?"
    )
