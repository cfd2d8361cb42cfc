"""What words such as "positive integer" or "matrix" say of a letter."""

from __future__ import annotations

from collections.abc import Callable, Container

from ...documents.english.words import Words
from ...kernel.terms import ONE, TWO, ZERO, Term, make


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _integer(x: Term) -> Term:
    return make("integer", x)


_RANGES: dict[str, Callable[[Term], list[Term]]] = {
    "positive": lambda x: [make("gt", x, ZERO)],
    "negative": lambda x: [make("lt", x, ZERO)],
    "nonnegative": lambda x: [make("ge", x, ZERO)],
    "nonpositive": lambda x: [make("le", x, ZERO)],
    "nonzero": lambda x: [make("ne", x, ZERO)],
    "integer": lambda x: [_integer(x)],
    "whole": lambda x: [_integer(x)],
    "natural": lambda x: [_integer(x), make("ge", x, ZERO)],
    "even": lambda x: [_integer(x), _integer(x / TWO)],
    "odd": lambda x: [_integer(x), _integer((x + ONE) / TWO)],
    "probability": lambda x: [make("ge", x, ZERO), make("le", x, ONE)],
}
NOT_SCALARS = word_set(
    """matrix vector complex operator set event string group graph tensor polynomial symmetric
    definite semidefinite invertible orthogonal idempotent diagonal subset permutation quaternion
    cardinal ordinal boolean bit"""
)
RESTRICTING = word_set("prime coprime power root eigenvalue solution binary indicator unit")
ARBITRARY = word_set("any all every arbitrary real")
_PLAIN = ARBITRARY | word_set("number constant scalar strictly fixed given valued random variable")
_KNOWN = frozenset(_RANGES) | NOT_SCALARS | RESTRICTING | _PLAIN | {"function", "non"}
_SINGULARS = {"matrices": "matrix", "probabilities": "probability"}
# After a letter, these start a range that is given in words.
NARROWING = word_set(
    """in between on from near within less_than more_than at_least at_most such with that satisfying
    close other except small large below above under over"""
)
_LINKING = word_set("be is are denote denotes")
_LAWS = word_set("distribution distributions measure measures space density mass kernel")
_ARTICLES = word_set("a an the any some two three both all")


def _singular(word: str) -> str:
    return _SINGULARS.get(word) or (word[:-1] if word[:-1] in _KNOWN and word[-1] == "s" else word)


def _described(words: list[str], position: int, step: int) -> list[str]:
    found: list[str] = []
    while 0 <= position < len(words) and _singular(words[position]) in _KNOWN | {"and"}:
        found.append(_singular(words[position]))
        position += step
    return [word for word in found[::step] if word != "and"]


def description(words: Words, formula: int, names: Container[int]) -> list[str]:
    """The words in "positive integers $m$ and $n$", or in "$x$ and $y$ are nonnegative".

    `names` are the formulas that may stand in one list with this one.
    """

    def is_listed(word: str) -> bool:
        return word == "and" or (word[0] == "#" and int(word[1:]) in names)

    text, first = words.words, words.places[formula]
    last = first
    while 0 < first > last - 8 and is_listed(text[first - 1]):
        first -= 1
    while len(text) - 1 > last < first + 12 and is_listed(text[last + 1]):
        last += 1
    found = _described(text, first - 1, -1) if text[first] != "and" else []
    if found[-1:] in (["set"], ["even"], ["power"], ["unit"]) or found == ["probability"]:
        found = []  # "we set", "even", "with probability"
    if text[last + 1 : last + 2] and text[last + 1] in _LINKING:
        after = last + 2
        while text[after : after + 1] and text[after] in _ARTICLES:
            after += 1
        after += text[after : after + 1] != [] and text[after][0] == "#"  # an n by n matrix
        stated = _described(text, after, 1)
        is_a_law = not _LAWS.isdisjoint(text[after + 1 : after + 2])
        is_the_probability = "probability" not in stated or not (stated[1:] or is_a_law)
        found += stated if is_the_probability else []
    joined = " ".join(found).replace("non ", "non").split()
    return [word for word in joined if word not in ("non", "strictly")]


def ranges(described: list[str], letter: Term) -> list[Term]:
    if not NOT_SCALARS.isdisjoint(described) or "function" in described:
        return []
    return list(dict.fromkeys(t for w in described if w in _RANGES for t in _RANGES[w](letter)))
