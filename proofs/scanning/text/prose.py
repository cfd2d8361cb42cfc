"""What the words around a formula say: of its letters, of logarithms, and of its truth."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from ...documents.english.words import Words
from ...kernel.terms import ONE, TWO, ZERO, Term, make, num


def _set(words: str) -> frozenset[str]:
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
NOT_SCALARS = _set(
    """matrix vector complex operator set event string group graph tensor polynomial symmetric
    definite semidefinite invertible orthogonal idempotent diagonal subset permutation quaternion
    cardinal ordinal boolean bit"""
)
RESTRICTING = _set("prime coprime power root eigenvalue solution binary indicator unit")
ARBITRARY = _set("any all every arbitrary real")
_PLAIN = ARBITRARY | _set("number constant scalar strictly fixed given valued random variable")
_KNOWN = frozenset(_RANGES) | NOT_SCALARS | RESTRICTING | _PLAIN | {"function", "non"}
_SINGULARS = {"matrices": "matrix", "probabilities": "probability"}
# After a letter, these start a range that is given in words.
NARROWING = _set(
    """in between on from near within less_than more_than at_least at_most such with that satisfying
    close other except small large below above under over"""
)
_LINKING = _set("be is are denote denotes")
_LAWS = _set("distribution distributions measure measures space density mass kernel")
_ARTICLES = _set("a an the any some two three both all")

# A sentence with one of these may deny its formulas, or only suppose them.
DENYING = _set(
    """wrong wrongly incorrect incorrectly false falsely mistake mistakes mistaken
    mistakenly erroneous erroneously fallacy flawed bogus naive naively tempting tempted
    contradiction contradicts contradicting absurd impossible nonsense paradox whether would
    might claims claimed believe think thinks says misconception typo invalid instead"""
)
NEGATED_BEFORE = re.compile(
    r"\b(?:not|never|neither|nor)(?: \S+){0,2}$|\bno (?:way|longer|reason|means)\b"
    r"|\b(?:not|never) (?:\w+ )?(?:true|case|say|write|conclude|follow|have|hold|imply|mean|expect)"
)
NEGATED_AFTER = re.compile(r"(?:(?:which|that|this|but|it|and) )*(?:\w+ )?(?:not|never|fails?)\b")
# These reach further: to the sentences around them, or to all under a title.
CONTRADICTING = _set(
    """contradiction contradicts contradicting contradictory absurd absurdity impossible fallacy
    nonsense wrong incorrect mistake mistaken flawed bogus paradox false erroneous"""
)
FALSE_TITLES = CONTRADICTING | _set(
    "mistakes pitfall pitfalls fallacies misconception misconceptions errata erratum paradoxes"
)
# A sentence with one of these may be asking when its formulas hold.
_ASKING = _set(
    """suffices suffice sufficient need needs want wants require requires required requiring solve
    solves solving solved solution solutions root roots satisfy satisfies satisfying satisfied
    condition conditions constraint constraints equation equations equate equating setting find
    unless until enough sufficiently exists must iff equivalent equivalently means event
    criterion such only equilibrium balance assumption assumptions hypothesis choose choosing
    ensure ensures guarantee check curve circle ellipse parabola hyperbola surface locus
    eigenvalue eigenvalues intersect intersection crossing"""
)
# In these phrases such a word asks nothing.
_IDIOMS = re.compile(
    r" (?:(?:induction|inductive) (?:hypothesis|assumption)|as (?:required|needed)|such as"
    r"|what we (?:need|want)|(?:square|cube) root of|(?:this|which|that) means|we find that"
    r"|(?:sample|group) means)(?= )"
)
# And with one of these, that the algebra is all there is to them.
REWRITING = _set(
    """expanding expands expand simplifying simplifies simplify collecting completing factoring
    factorizing factors rewriting regrouping differentiating integrating telescoping telescopes"""
)
OTHER_ARITHMETIC = _set(
    """mod modulo modular congruent congruence xor bitwise nim boolean hexadecimal octal tropical
    semiring overflow concatenation concatenate floating quaternion quaternions commutator
    ideals ring rings cardinals cardinal ordinal ordinals monoid"""
)
_LOG_BASE = re.compile(
    r" (?:all |every )?(?:logarithms?|logs?|#\d+) (?:\w+ ){0,6}?(?:are|is|denotes?|means?|be) "
    r"(?:\w+ ){0,4}?(?:(?P<natural>natural)|(?P<binary>binary)|base (?P<base>\S+)) "
    r"| (?:use|uses|using|take) (?:the )?(?:(?P<natural_>natural)|base (?P<base_>\S+)) log"
)
_BASES = {"e": make("e"), "2": TWO, "two": TWO, "10": num(10), "ten": num(10)}


def asks(sentence: list[str]) -> bool:
    return not _ASKING.isdisjoint(_IDIOMS.sub("", f" {' '.join(sentence)} ").split())


def _singular(word: str) -> str:
    return _SINGULARS.get(word) or (word[:-1] if word[:-1] in _KNOWN and word[-1] == "s" else word)


def _described(words: list[str], position: int, step: int) -> list[str]:
    found: list[str] = []
    while 0 <= position < len(words) and _singular(words[position]) in _KNOWN | {"and"}:
        found.append(_singular(words[position]))
        position += step
    return [word for word in found[::step] if word != "and"]


def description(words: Words, formula: int, is_name: Callable[[int], bool]) -> list[str]:
    """The words in "positive integers $m$ and $n$", or in "$x$ and $y$ are nonnegative".

    `is_name` tells the formulas that may stand in one list with this one.
    """

    def is_listed(word: str) -> bool:
        return word == "and" or (word[0] == "#" and is_name(int(word[1:])))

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


def log_bases(words: Words, text_of: Callable[[int], str]) -> Iterator[Term]:
    """Each base that the words give to logarithms in general."""
    for match in _LOG_BASE.finditer(words.text):
        subject = match[0].split()[0]
        if subject[0] == "#" and not re.fullmatch(r"\\log\W*\w?\W*", text_of(int(subject[1:]))):
            continue
        base = match["base"] or match["base_"] or ("2" if match["binary"] else "e")
        if found := _BASES.get(text_of(int(base[1:])).strip() if base[0] == "#" else base):
            yield found
