"""What the text says at one link of a formula, and what it has said before."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from ...documents.document import Document
from ...documents.english.words import Words
from ...documents.mathematics.occurrences import Occurrence
from ...documents.passage import Location
from ...kernel.terms import Term, abstract, make
from ...outline import Context, Item, Kind
from ..skips import Skip
from .letters import Letters


class Role(StrEnum):
    CLAIM = "claim"  # a relation between numbers that the text puts forward
    HYPOTHESIS = "hypothesis"  # after "let", "for", "if" and the like
    DEFINITION = "definition"  # a lone name or call, then `=`
    VALUE = "value"  # a definition by a number, as in a worked example
    CONDITION = "condition"  # a side of "iff" or "or", or what is asked for
    OTHER = "other"  # a relation of another kind, such as a distribution
    EXPRESSION = "expression"  # no relation
    UNREAD = "unread"


@dataclass(frozen=True, eq=False)
class Fact:
    """A hypothesis, or the value of `symbol`: a number, an expression or a `Lambda`."""

    role: Role  # HYPOTHESIS, DEFINITION or VALUE
    term: Term
    location: Location | None  # None for a convention that the text does not state
    scope: tuple[str, ...] = ()
    sentence: int = -1  # counted from the start of the document
    symbol: str | None = None
    occurrence: Occurrence | None = None  # None if words or a hint state it
    words: str = ""  # such as "positive integer"
    cue: str = ""  # the word that introduces it: "let", "for", "where", "hint", ...
    lasting: bool = True  # otherwise it holds in its own sentence alone
    is_ambiguous: bool = False  # a definition that has other readings than `term`

    @property
    def letters(self) -> frozenset[str]:
        return self.term.free | {self.symbol} if self.symbol else self.term.free

    @property
    def is_deliberate(self) -> bool:
        """Whether a definition is put forward as one, and is not just some equation."""
        link = self.occurrence and self.occurrence.link
        return not link or link.relation == "define" or bool(self.cue) or self.term.op == "lambda"


@dataclass(frozen=True, eq=False)
class Statement:
    """One link of one formula."""

    occurrence: Occurrence
    terms: tuple[Term, ...]  # its readings that fit the document's letters, the usual one first
    role: Role
    scope: tuple[str, ...]  # the titles of the sections, and of the theorem or example, around it
    facts: tuple[Fact, ...]  # hypotheses, and definitions after those that they use
    gives: Fact | None  # if it is a hypothesis, a definition or a value
    log_base: Term | None  # as the text or a hint states it
    chain: tuple[Occurrence, ...]  # the links of its chain, itself among them
    sentence: int
    words: frozenset[str]  # of its sentence
    cue: str  # the word that makes its chain a condition
    doubt: Skip | None  # why the text may not mean it to be true, or a hint's request to skip it
    unread_condition: bool  # its sentence restricts its letters in a way that was not read
    is_to_prove: bool = False  # it stands in a theorem, and is none of its conditions


@dataclass(frozen=True)
class Text:
    document: Document
    words: Words
    letters: Letters
    statements: list[Statement] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)  # in order
    of_sentence: dict[int, list[Fact]] = field(default_factory=dict)
    # In each sentence, the letters after "any", "all" or "real".
    arbitrary: dict[int, set[str]] = field(default_factory=dict)

    def add(self, fact: Fact) -> None:
        self.facts.append(fact)
        self.of_sentence.setdefault(fact.sentence, []).append(fact)


def function(value: Term, *parameters: str) -> Term:
    for name in reversed(parameters):
        value = make("lambda", abstract(value, name), value=name)
    return value


def behind(term: Term, facts: Sequence[Fact]) -> frozenset[str]:
    """The letters of a term, with those of the definitions that it uses."""
    letters = term.free
    for fact in reversed(facts):
        letters |= fact.term.free if fact.symbol in letters else set()
    return letters


def context_of(facts: Iterable[Fact]) -> Context:
    """The facts must be in the order of `Statement.facts`."""
    hypotheses: list[Item] = []
    definitions: list[Item] = []
    for fact in facts:
        name = fact.symbol or fact.words or (fact.occurrence.text if fact.occurrence else "")
        kind = Kind.DEFINITION if fact.symbol else Kind.HYPOTHESIS
        item = Item(kind, name, name, fact.term, fact.scope, symbol=fact.symbol)
        (definitions if fact.symbol else hypotheses).append(item)
    return Context(tuple(hypotheses), tuple(definitions))
