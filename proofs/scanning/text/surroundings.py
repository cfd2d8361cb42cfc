"""What the words around a step suggest: a question, an approximation, another arithmetic."""

from __future__ import annotations

import re
from functools import cached_property

from ...documents.english.words import marker
from .adjectives import word_set
from .statements import Statement, Text

_AROUND, _CLOSE_BY = 1_500, 250  # characters
# A sentence with one of these may be asking when its formulas hold.
_ASKING = word_set(
    """suffices suffice sufficient need needs want wants require requires required requiring solve
    solves solving solved solution solutions root roots satisfy satisfies satisfying satisfied
    condition conditions constraint constraints equation equations equate equating setting find
    unless until enough sufficiently exists must iff equivalent equivalently means event
    criterion such only equilibrium balance assumption assumptions hypothesis choose choosing
    ensure ensures guarantee check curve circle ellipse parabola hyperbola surface locus
    eigenvalue eigenvalues intersect intersection crossing cross crosses boundary boundaries
    break breakeven"""
)
# In these phrases such a word asks nothing.
_IDIOMS = re.compile(
    r" (?:(?:induction|inductive) (?:hypothesis|assumption)|as (?:required|needed)|such as"
    r"|what we (?:need|want)|(?:square|cube) root of|(?:this|which|that) means|we find that"
    r"|(?:sample|group) means)(?= )"
)
# And with one of these, that the algebra is all there is to them.
_REWRITING = word_set(
    """expanding expands expand simplifying simplifies simplify collecting completing factoring
    factorizing factors rewriting regrouping differentiating integrating telescoping telescopes"""
)
_ARITHMETIC_WORDS = word_set(
    """mod modulo modular congruent congruence xor bitwise nim boolean hexadecimal octal tropical
    semiring overflow concatenation concatenate floating quaternion quaternions commutator
    ideals ring rings cardinals cardinal ordinal ordinals monoid"""
)
_OTHER_ARITHMETIC = re.compile(
    rf"(?i:\b(?:{'|'.join(_ARITHMETIC_WORDS)})\b)|\\[pb]?mod\b|\\oplus|\\wedge"
    r"|(?:principal|prime|maximal) ideal|subgroup of \$|coset|abelian|homomorphism"
    r"|finite field|(?:cross|vector|exterior|wedge) product|\bGF\b|characteristic (?:\$|two|\d)"
    r"|(?:\\mathbb\W*|\\)[ZF]\}?(?:_\W*[2-9npqm]|/)|\bbase[- ]\$?\d+\$? (?!log)"
)
_COMPLEX = re.compile(
    r"complex(?!it)|imaginary|Euler's formula|Fourier|characteristic function", re.I
)
_APPROXIMATING = re.compile(
    r"approximat|asymptot|(?:first|second|leading|lower|higher)[- ]order|ignor|neglect|negligib"
    r"|\bdrop|\bomit|discard|up to (?:an? |add|const|terms)|proportional|Taylor|lineari[sz]|roughly"
    r"|in the limit|for (?:large|small)|irrelevant|not depend|absorb",
    re.IGNORECASE,
)
_ONE = re.compile(
    r"\b(?:unit[sy]?\b|standard|normali[sz]|(?:re)?scal(?:e|ing)|dimensionless"
    r"|(?:is|are|be|to|of|equals?|being) (?:one\b|\$?1(?![\d/]|\.\d)))",
    re.IGNORECASE,
)
_CALCULUS = re.compile(r"\\int(?![a-z])|∫|\{d\}|frac\{d|differenti|derivative|substitut", re.I)
# Words or signs that would be part of the formula, had it not ended.
_LEADS_IN = re.compile(
    r"(?:\S[ \t]*[+*/\u00d7=\u2212]|[\d$][ \t]*-|\b(?:times|plus|minus|twice|log|ln"
    r"|(?:divided|multiplied) by|(?:half|third|quarter|root|square|log|logarithm|percent) of)"
    r"|[%$\d] of)[ \t]*$",
    re.IGNORECASE,
)
_LEADS_ON = re.compile(
    r"[ \t~]*(?:\\?%|[+\u00d7/]\s|\$|(?:percent|per cent|thousand|million|billion|trillion"
    r"|cents|degrees|[kKMGT]i?B|[kKM])\b)"
)
_CITES = re.compile(r"\\(?:overset|stackrel|underset|eqref|ref)|[&(]\s*\\text|quad\s*\\text")
_CONDITIONAL = word_set("if when whenever where for provided suppose assume either")
_CITING = word_set("using substituting plugging inserting since because applying")


class Surroundings:
    def __init__(self, statement: Statement, text: Text) -> None:
        self.statement, self.text = statement, text
        self.formula = statement.occurrence.formula

    @cached_property
    def is_asking(self) -> bool:
        words = self.text.words
        span = words.sentence(words.places[self.statement.occurrence.number])
        sentence = f" {' '.join(words.words[span.start : span.stop])} "
        return not _ASKING.isdisjoint(_IDIOMS.sub("", sentence).split())

    @property
    def is_alternative(self) -> bool:
        """Whether it is a further case of a condition, as in "if $x = 1$ or $x > 2$"."""
        words, number = self.text.words, self.statement.occurrence.number
        position = words.places[number]
        follows_or = words.words[max(position - 2, 0) : position] == [marker(number - 1), "or"]
        earlier = words.words[words.sentence(position).start : position]
        return follows_or and not _CONDITIONAL.isdisjoint(earlier)

    @property
    def is_located(self) -> bool:
        """As in "the curves meet where ...". With a comma, "where" may recall a fact."""
        words = self.text.words
        where = words.places[self.statement.occurrence.number] - 1
        if where < 1 or words.words[where] != "where" or words.follows_a_pause(where):
            return False
        return words.words[where - 1].isalpha()

    @cached_property
    def around(self) -> str:
        start, end = self.formula.start, self.formula.end
        return self.text.document.text[max(start - _AROUND, 0) : end + _AROUND // 3]

    @cached_property
    def is_rewriting(self) -> bool:
        return not _REWRITING.isdisjoint(self.statement.words)

    @property
    def cites(self) -> bool:
        """Whether it gives a reason that is more than algebra."""
        return bool(_CITES.search(self.formula.text)) or not _CITING.isdisjoint(
            self.statement.words
        )

    @property
    def mentions_complex(self) -> bool:
        return bool(_COMPLEX.search(self.around))

    @property
    def mentions_one(self) -> bool:
        """Whether the words may give some letter the value one."""
        return bool(_ONE.search(self.around))

    @property
    def may_approximate(self) -> bool:
        """Whether the words close by allow `=` to drop a term."""
        text, start, end = self.text.document.text, self.formula.start, self.formula.end
        return bool(_APPROXIMATING.search(text[max(start - _CLOSE_BY, 0) : end + _CLOSE_BY // 2]))

    @property
    def following(self) -> str:
        """The text just after the formula, if the step ends it."""
        link, end = self.statement.occurrence.link, self.formula.end
        is_last = link is not None and not self.formula.text[link.end :].strip()
        return self.text.document.text[end : end + 30] if is_last else ""

    @property
    def mentions_calculus(self) -> bool:
        return bool(_CALCULUS.search(self.around))

    @property
    def in_other_arithmetic(self) -> bool:
        return bool(_OTHER_ARITHMETIC.search(self.around))

    @property
    def continues_the_formula(self) -> bool:
        """Whether a side of the step starts or ends outside its formula."""
        link, start = self.statement.occurrence.link, self.formula.start
        if link is None or link.left is None:
            return True
        before = self.text.document.text[max(start - 30, 0) : start]
        if self.formula.display and "\n" in before[-3:]:
            return False
        is_first = not self.formula.text[: link.start].strip()
        return bool((is_first and _LEADS_IN.search(before)) or _LEADS_ON.match(self.following))
