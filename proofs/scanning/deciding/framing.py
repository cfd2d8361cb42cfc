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
from ..text.surroundings import Surroundings

NEAR = 4  # sentences
_SUPPOSING = frozenset(("if", "suppose", "assume", "assuming", "when", "whenever", "provided"))
# After these a formula names a quantity, so the words before it are the first member of its chain.
_NAMING = word_set(
    """is are was were equals be becomes of to by the at_least at_most about exactly has takes
    costs runs contains probability index size length total mean variance area"""
)
_UNIVERSAL = frozenset(("identity", "identities", "identically"))
_BEFORE_A_BRACKET = re.compile(r"(\\[A-Za-z]+|[^\W\d_])\s*(?:\\left|\\[bB]igg?l?)?\s*[(\[]")


class Framing:
    def __init__(self, statement: Statement, text: Text) -> None:
        self.statement, self.text = statement, text
        self.formula = statement.occurrence.formula
        self.prose = Surroundings(statement, text)
        self.is_chained = len(statement.chain) > 1

    @property
    def is_calculation(self) -> bool:
        """Whether it works a quantity out, rather than relating two."""
        words, link = self.text.words, self.statement.occurrence.link
        position = words.places[self.statement.occurrence.number]
        is_first = link is not None and link.clause == 0 and position > 0
        is_named = is_first and words.words[position - 1] in _NAMING and not self.prose.is_asking
        return self.is_chained or is_named

    @property
    def ends_in_number(self) -> bool:
        """Then its letters have values, which any link may use."""
        ends = self.statement.chain[0].readings[:1], self.statement.chain[-1].readings[:1]
        sides = [r.term.args[i] for i, end in enumerate(ends) for r in end if r.term.args[1:]]
        return self.is_chained and any(not side.free for side in sides)

    def is_universal(self, term: Term) -> bool:
        return not _UNIVERSAL.isdisjoint(self.statement.words) or (
            self.quantifies(term) and not self.prose.is_asking
        )

    def excuse(self) -> Skip | None:
        """Why no refutation of it would count."""
        if self.statement.doubt:
            return self.statement.doubt
        is_supposed = self.statement.cue in _SUPPOSING or self.prose.is_alternative
        if is_supposed or self.prose.is_located or self.statement.role is Role.CONDITION:
            return Skip.ASKED
        return Skip.FRAGMENT if self.prose.continues_the_formula else None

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
