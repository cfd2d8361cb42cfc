"""The words of mathematical English that carry a claim: which mean the same, and which exclude
each other. Words are as `words.tokens` gives them.
"""

from __future__ import annotations

import re
from fractions import Fraction
from functools import cache, lru_cache

Sense = tuple[int, int]  # a line of the table, and a group in it

# The words of a group mean the same, and the groups of a line exclude each other.
_ORDERED = """
at_most upper | at_least lower | more_than exceed | less_than | exactly precisely equal
plus add sum | minus subtract difference | times multiply multiplied product | divide ratio quotient
before prior advance beforehand | after afterwards
with under | without
subset | superset
"""
_UNORDERED = """
large larger big bigger great greater high higher more | small smaller low lower less fewer
maximum maximal maximize maximizer maximization max \
    largest greatest biggest highest supremum most \
    | minimum minimal minimality minimize minimizer minimization min \
    smallest least lowest fewest infimum
increase grow rise raise enlarge | decrease decay fall shrink drop reduce diminish decline lower
best optimal | worst
better improve sharpen | worse worsen degrade
logarithmic logarithmically logarithm log | linear proportional | quadratic quadratically square \
    | cubic cube | root | polynomial | exponential
square quadratic | absolute modulus magnitude | hinge
positive | negative | nonnegative | nonpositive | nonzero
sufficient suffice enough | necessary necessity | insufficient
all every each any always | some sometimes exist | no none never
always | typically usually often generally | rarely seldom
throughout everywhere pointwise surely | average expectation | somewhere | mostly
only | several
both | either | neither | one
imply implies implied | equivalent iff
same identical equal common share agree coincide unchanged analogous \
    | different differ distinct disagree unequal
independent | dependent correlated depend
iid | dependent correlated
fixed predetermined prespecified specified preset | random adaptive dependent
deterministic | random randomized stochastic probabilistic
finite | infinite countable | uncountable
true population | empirical sample
training train | test
approximation approx | estimation est
mean average expected expectation | median | mode | variance | maximum worst | minimum
marginal | conditional | joint
uniform | normal gaussian | bernoulli | binomial | poisson | laplace | cauchy
natural | binary | decimal base
binary | multiclass
integer whole | real | rational | complex
continuous | discrete
convex | concave
open | closed
even | odd
left | right
up upward ceiling | down downward floor | nearest
inside within | outside
union | intersection
include contain | exclude omit
true correct right valid | false wrong incorrect invalid
hold satisfy satisfies satisfied meet met obey | fail violate break
succeed success | fail failure error
converge | diverge
fast faster quick quicker rapid | slow slower
easy easier | hard harder difficult
cheap inexpensive | expensive costly
tight tighter sharp sharper | loose looser conservative
strong stronger | weak weaker
favorable favourable | unfavorable unfavourable
close near | far
overfit overfitting | underfit underfitting
numerator | denominator
row | column
first | second | last final
accuracy tolerance precision | confidence
bayes | bennett | bernstein | chebyshev | chernoff | fano | hoeffding | hölder | jensen | markov \
    | mcdiarmid | minkowski | pinsker | sauer | schwarz | triangle
"""
_SYNONYMS = """
hypothesis hypotheses candidate
sample example observation draw point instance copy realization
if when whenever provided
probability chance
can may might could
repeat duplicate repetition recur replacement
distribution law
function func
"""
# Without one of these, a statement claims more.
_QUALIFIERS = """at_most at_least independent iid identically uniform fixed bounded finite
measurable positive nonnegative nonzero nonempty integer distinct convex concave continuous
differentiable integrable compact symmetric monotone deterministic equal same common absolute
expected average minimize minimizer maximize maximizer gaussian normal natural binary disjoint
invertible
minimization maximization"""
_WIDENERS = """any arbitrary arbitrarily general possibly whatever regardless unrestricted
necessarily always every"""
# With one of these, it claims something else; and so it does without one of the first kind.
_SCALES = "half twice double square root inversely"
_SHIFTS = f"{_SCALES} dependent correlated unbounded infinite necessary iff outside"
_FILLERS = """a an the is are be been being was were do does did it its this that these those of to
in on at by as for from and so then thus hence therefore also we which has have can will there
should would need may must still"""
NEGATIONS = frozenset("not no non never neither nor".split())  # noqa: SIM905
NUMBER_WORDS = {
    "0": "zero vanish vanishes", "1": "one single",
    "2": "two twice double doubles doubled doubling",
    "3": "three triple triples tripled", "4": "four fourfold quadruple quadruples quadrupled",
    "5": "five", "6": "six", "7": "seven", "8": "eight", "9": "nine", "10": "ten tenfold",
    "100": "hundred", "1000": "thousand", "1/2": "half halve halves halved halving",
    "1/3": "third", "1/4": "quarter",
}  # fmt: skip
FILLERS = frozenset(_FILLERS.split())
_VALUES = {word: value for value, words in NUMBER_WORDS.items() for word in words.split()}
_NUMERAL = re.compile(r"(-?\d{1,30}(?:\.\d{1,30}|/[1-9]\d{0,30})?)(%?)([a-z]?)")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|ly|e)$")
_LATIN_PLURAL = re.compile(r"^(suprem|infim|maxim|minim|optim|extrem)a$")
_DENYING_PREFIXES = ("un", "in", "im", "ir", "non", "dis")


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    singular = _LATIN_PLURAL.sub(r"\1um", re.sub("ie[sd]$", "y", word))
    return _ENDING.sub("", _ENDING.sub("", singular))


@cache
def _table() -> dict[str, set[Sense]]:
    table: dict[str, set[Sense]] = {}
    for row, line in enumerate((_ORDERED + _UNORDERED + _SYNONYMS).splitlines()):
        for column, group in enumerate(line.split("|")):
            for word in group.split():
                table.setdefault(stem(word), set()).add((row, column))
    return table


@cache
def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


def senses(word: str) -> set[Sense]:
    return _table().get(stem(word), set())


@lru_cache(maxsize=4096)
def amount(word: str) -> tuple[Fraction, str] | None:
    """The value of a numeral or of a number's name, and the letter after it, as in `2m`."""
    found = _NUMERAL.fullmatch(_VALUES.get(word, word).replace("−", "-"))
    return found and (Fraction(found[1]) / (100 if found[2] else 1), found[3])


def alike(one: str, other: str) -> bool:
    if amount(one) or amount(other):
        return amount(one) == amount(other)
    return stem(one) == stem(other) or not senses(one).isdisjoint(senses(other))


def opposed(one: str, other: str) -> bool:
    if alike(one, other):
        return False
    short, long = sorted((one, other), key=len)
    if len(short) > 3 and any(long == prefix + short for prefix in _DENYING_PREFIXES):
        return True
    rows = {row for row, _ in senses(one)}
    return bool(amount(one) and amount(other)) or any(row in rows for row, _ in senses(other))


def is_ordered(word: str) -> bool:
    """Whether it matters what stands on which side of it."""
    return stem(word) in _stems(_ORDERED)


def is_essential(word: str) -> bool:
    """Whether a paraphrase must keep it, or a synonym."""
    return is_ordered(word) or qualifies(word) or bool(amount(word)) or word in NEGATIONS


def qualifies(word: str) -> bool:
    return stem(word) in _stems(_QUALIFIERS)


def widens(word: str) -> bool:
    return stem(word) in _stems(_WIDENERS)


def shifts(word: str) -> bool:
    return stem(word) in _stems(_SHIFTS)


def scales(word: str) -> bool:
    return stem(word) in _stems(_SCALES)


def is_telling(word: str) -> bool:
    """Whether it has an opposite, or is a qualifier, a number or a negation."""
    listed = any(stem(word) in _stems(words) for words in (_ORDERED, _UNORDERED, _QUALIFIERS))
    return listed or bool(amount(word)) or word in NEGATIONS
