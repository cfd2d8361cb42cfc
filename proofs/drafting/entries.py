"""What a draft is made of: the steps that the text asserts, and the facts that they assume."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from ..documents.mathematics.paper import statement_of
from ..kernel.terms import Term
from ..scanning.text.statements import Fact, Statement, context_of


class Cue(StrEnum):
    """For a fact that is no hypothesis of the text's own. It stands in `Fact.cue`."""

    LIMIT = "limit of a sum"  # which makes a letter an integer
    REASON = "reason"  # after "because", about notation that the kernel does not interpret
    TACIT = "tacit"  # only ever proposed, in a comment
    EARLIER = "earlier"  # likewise: a formula before the step, which is not proved


class State(StrEnum):
    PROVED = "proved"
    PROPOSED = "proved with a further hypothesis"
    WRONG = "refuted"  # as a scan would report it
    FALSE = "refuted as it stands"  # the text may mean less
    OPEN = "not settled"


Key = tuple[str | None, Term, bool]
Facts = tuple[Fact, ...]


def key(fact: Fact) -> Key:
    """What a fact says, wherever it stands. A proposal cannot stand in for the text's own."""
    return fact.symbol, fact.term, is_proposal(fact)


def ordered(facts: Iterable[Fact]) -> Facts:
    """Each once, the definitions first."""
    unique: dict[Key, Fact] = {}
    for fact in facts:
        unique.setdefault(key(fact), fact)
    return tuple(sorted(unique.values(), key=lambda fact: not fact.symbol))


def stated(fact: Fact) -> Term:
    """A definition is an equation."""
    return statement_of(*context_of([fact]).definitions) if fact.symbol else fact.term


def is_proposal(fact: Fact) -> bool:
    return fact.cue in (Cue.TACIT, Cue.EARLIER)


@dataclass(frozen=True, eq=False)
class Link:
    """One relation that the text asserts. It has no `term` if a file cannot hold it."""

    statement: Statement
    state: State
    term: Term | None = None
    facts: Facts = ()  # that it was decided under, definitions first
    in_force: Facts = ()  # by the text, whether it uses them or not
    note: str = ""  # what is missing, or what the reader should know
    follows: bool = False  # the kernel proved `term` under `facts`, which may include proposals
    is_quoted: bool = False  # `term` is not what the document's formula means

    @property
    def scope(self) -> tuple[str, ...]:
        return self.statement.scope

    @property
    def needs(self) -> Facts:
        """What the file must assume around it."""
        return self.facts if self.follows else ()

    @cached_property
    def letters(self) -> frozenset[str]:
        own = self.term.free if self.term else frozenset()
        return own.union(*(fact.letters for fact in self.facts))


@dataclass(eq=False)
class Section:
    title: str
    body: list[Element] = field(default_factory=list)
    scope: tuple[str, ...] = ()  # of the text

    def walk(self) -> Iterator[tuple[Link | Fact, Section]]:
        """Each entry, with the innermost section around it."""
        for element in self.body:
            if isinstance(element, Section):
                yield from element.walk()
            elif isinstance(element, list):
                yield from ((link, self) for link in element)
            else:
                yield element, self


Element = Fact | list[Link] | Section  # a list is a chain
