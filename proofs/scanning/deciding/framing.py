"""How the text puts a step forward: as a calculation, a question, a fragment or a falsehood."""

from __future__ import annotations

import re
from functools import cached_property

from ...documents.assertions import LASTING
from ...kernel.terms import Term, subterms
from ...notation.formulas import canonical
from ..arithmetic.interpretation import CALCULUS
from ..skips import Skip
from ..text.adjectives import word_set
from ..text.statements import Fact, Role, Statement, Text

NEAR = 4  # sentences
_AROUND, _CLOSE_BY = 1_500, 250  # characters
_SUPPOSING = frozenset(("if", "suppose", "assume", "assuming", "when", "whenever", "provided"))
# A sentence with one of these may be asking when its formulas hold.
_ASKING = word_set(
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
# After these a formula names a quantity, so the words before it are the first member of its chain.
_NAMING = word_set(
    """is are was were equals be becomes of to by the at_least at_most about exactly has takes
    costs runs contains probability index size length total mean variance area"""
)
_UNIVERSAL = frozenset(("identity", "identities", "identically"))
_BEFORE_A_BRACKET = re.compile(r"(\\[A-Za-z]+|[^\W\d_])\s*(?:\\left|\\[bB]igg?l?)?\s*[(\[]")
_CITING = word_set("using substituting plugging inserting since because applying")


def _asks(sentence: list[str]) -> bool:
    return not _ASKING.isdisjoint(_IDIOMS.sub("", f" {' '.join(sentence)} ").split())


class Framing:
    def __init__(self, statement: Statement, text: Text) -> None:
        self.statement, self.text = statement, text
        self.formula = statement.occurrence.formula
        self.is_chained = len(statement.chain) > 1

    @cached_property
    def is_asking(self) -> bool:
        words = self.text.words
        span = words.sentence(words.places[self.statement.occurrence.number])
        return _asks(words.words[span.start : span.stop])

    @cached_property
    def around(self) -> str:
        start, end = self.formula.start, self.formula.end
        return self.text.document.text[max(start - _AROUND, 0) : end + _AROUND // 3]

    @cached_property
    def is_rewriting(self) -> bool:
        return not _REWRITING.isdisjoint(self.statement.words)

    @property
    def is_calculation(self) -> bool:
        """Whether it works a quantity out, rather than relating two."""
        words, link = self.text.words, self.statement.occurrence.link
        position = words.places[self.statement.occurrence.number]
        is_first = link is not None and link.clause == 0 and position > 0
        is_named = is_first and words.words[position - 1] in _NAMING and not self.is_asking
        return self.is_chained or is_named

    @property
    def ends_in_number(self) -> bool:
        """Then its letters have values, which any link may use."""
        ends = self.statement.chain[0].readings[:1], self.statement.chain[-1].readings[:1]
        sides = [r.term.args[i] for i, end in enumerate(ends) for r in end if r.term.args[1:]]
        return self.is_chained and any(not side.free for side in sides)

    def is_universal(self, term: Term) -> bool:
        return not _UNIVERSAL.isdisjoint(self.statement.words) or (
            self.quantifies(term) and not self.is_asking
        )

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

    def excuse(self) -> Skip | None:
        """Why no refutation of it would count."""
        statement, text = self.statement, self.text.document.text
        link, start = statement.occurrence.link, self.formula.start
        if statement.doubt:
            return statement.doubt
        if statement.cue in _SUPPOSING or statement.role is Role.CONDITION:
            return Skip.ASKED
        if link is None or link.left is None:
            return Skip.FRAGMENT
        if not self.formula.display or "\n" not in text[max(start - 3, 0) : start]:
            is_first = not self.formula.text[: link.start].strip()
            if is_first and _LEADS_IN.search(text[max(start - 30, 0) : start]):
                return Skip.FRAGMENT
            if _LEADS_ON.match(self.following):
                return Skip.FRAGMENT
        return None

    def is_near(self, fact: Fact) -> bool:
        return fact.location is None or fact.cue == "hint" or (
            self.statement.sentence - fact.sentence <= NEAR
        )  # fmt: skip

    def is_naming(self, written: Term) -> bool:
        """A lone name on one side is being given a value or a range, or is only recalled."""
        defined = {fact.symbol for fact in self.statement.facts if fact.term.op == "lambda"}
        left, right = written.args[:2]
        is_result = self.is_calculation or any(part.op in CALCULUS for part in subterms(left))
        if right.op == "var" and right.value in left.free and is_result:
            return False
        for side, other in ((left, right), (right, left)):
            if side.op == "var" and (written.op == "eq" or side.value not in other.free):
                return True
            is_unknown = side.op == "call" and side.value not in {*defined, "E"}
            if side.op == "at" or (is_unknown and len(side.value) == 1):
                return True
        return False

    def is_stating(self, written: Term) -> bool:
        """Whether a chain starts by giving something a value, or a lone letter a bound."""
        left, right = written.args[:2]
        if written.op not in ("eq", "approx"):
            return "var" in (left.op, right.op)
        name = left.args[0] if left.op == "pow" and left.args[1].op == "num" else left
        is_word = name.op == "mul" and all(arg.op == "var" for arg in name.args)
        is_name = name.op in ("var", "call", "at") or (is_word and name.free.isdisjoint(right.free))
        return is_name and self.statement.occurrence is self.statement.chain[0]

    def may_call(self, term: Term) -> bool:
        """Whether a letter that was read as a factor has a bracket, and is a function elsewhere."""
        letters = self.text.letters
        factors = {part.value or part.op for part in subterms(term) if part.op in ("var", "pi")}
        for match in _BEFORE_A_BRACKET.finditer(self.statement.occurrence.text):
            name = canonical(match[1])
            is_called = letters.is_function(name) or (name == "pi" and name in letters.variables)
            if is_called and not factors.isdisjoint((name, name + "_")):
                return True
        return False

    def not_scalars(self, term: Term) -> frozenset[str]:
        return self.text.letters.not_scalars_near(term.free, self.formula.start)

    def strays(self, term: Term) -> list[str]:
        """Its letters that stand on one side alone, and nowhere else in the document."""
        left, right = (side.free for side in term.args[:2])
        return sorted(name for name in left ^ right if self.text.letters.uses[name] == 1)

    @property
    def arbitrary(self) -> set[str]:
        """The letters that its sentence, or the one before, calls arbitrary."""
        now = self.statement.sentence
        return set().union(*(self.text.arbitrary.get(number, ()) for number in (now - 1, now)))

    @cached_property
    def enclosed(self) -> set[str]:
        """The letters that its sentence puts between two numbers."""
        above, below = set[str](), set[str]()
        for fact in self.text.of_sentence.get(self.statement.sentence, ()):
            if not fact.symbol and fact.term.op in ("lt", "le", "gt", "ge"):
                low, high = fact.term.args[:: 1 if fact.term.op in ("lt", "le") else -1]
                above |= {high.value} if high.op == "var" and not low.free else set()
                below |= {low.value} if low.op == "var" and not high.free else set()
        return above & below

    def quantifies(self, term: Term) -> bool:
        """Whether its sentence, or a "let" just before it, gives each of its letters a range."""
        statement = self.statement
        # In "since 0 < x < 1", a whole range is the reason for a bound.
        is_reasoned = term.op != "eq" and not statement.words.isdisjoint(("since", "because"))
        reasons = self.enclosed if is_reasoned else set()
        ranged = {x for name in self.arbitrary for x in (name, name.rpartition("_")[0])}
        for fact in [*statement.facts, *self.text.of_sentence.get(statement.sentence, ())]:
            is_own = fact.sentence == statement.sentence or (
                fact.cue in LASTING and self.is_near(fact)
            )
            is_range = fact.cue != "since" or fact.words or fact.letters <= reasons
            if not fact.symbol and (fact.cue == "hint" or (is_own and is_range)):
                ranged |= fact.letters | {name.rpartition("_")[0] for name in fact.letters}
        letters = {part.value for part in subterms(term) if part.op in ("var", "call")}
        return bool(letters) and letters <= ranged and not statement.unread_condition
