"""How the gate is to tie each item of a draft to the text."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from ...documents.mathematics.occurrences import Occurrence
from ...kernel.terms import var
from ...notation.formulas import to_latex
from ...scanning.text.statements import Fact
from ...ties import ITSELF
from ..deciding.forms import separated
from ..entries import Cue, Link, Section


class TieBy(IntEnum):
    """Each is tried if the one before it fails."""

    MEANING = 0
    QUOTE = 1
    NOTHING = 2


class Place(NamedTuple):
    """Where the text states an item, and the quote for it. Without one, the item is unstated."""

    where: object = None
    quote: str | None = None


def formula_quote(text: str) -> str:
    return f"${text.replace(ITSELF, '{ }').strip()}$"


def _quote(fact: Fact) -> str:
    if fact.occurrence:
        return formula_quote(fact.occurrence.text)
    words = [word for word in fact.words.split() if word.isalpha() and len(word) > 2]
    said = " ".join(f"(non {w[3:]}|{w})" if w.startswith("non") else w for w in words)
    said = said.replace("integer", "integer*").replace(" number", "")
    return f"{said} ~ ${to_latex(var(min(fact.letters)))}$"


def _is_its_formula(fact: Fact) -> bool:
    """Unlike `n in N`, which the file states as two hypotheses."""
    readings = fact.occurrence.readings if fact.occurrence else ()
    if readings and fact.symbol:
        return not any(map(separated, readings[0].term.args[:1]))
    return bool(readings) and readings[0].term.op == fact.term.op


def _subject(entry: Link | Fact) -> Occurrence | Fact:
    """A link is replaced as its state changes, but its formula stays."""
    return entry.statement.occurrence if isinstance(entry, Link) else entry


@dataclass
class TiePlan:
    """`remarks` are formulas that the gate is to hold without trying them."""

    _methods: dict[Occurrence | Fact, TieBy] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    _elsewhere: set[Link | Fact] = field(default_factory=set)

    def method(self, entry: Link | Fact) -> TieBy:
        return self._methods.get(_subject(entry), TieBy.MEANING)

    def choose(self, entry: Link | Fact, method: TieBy) -> None:
        self._methods[_subject(entry)] = method

    def loosen(self, entry: Link | Fact) -> bool:
        """Goes on to the next method that changes the file. False if the last has been reached."""
        method, place = self.method(entry), self.place(entry)
        self.choose(entry, TieBy.QUOTE if method is TieBy.MEANING else TieBy.NOTHING)
        if isinstance(entry, Fact) and self.place(entry) == place:
            self.choose(entry, TieBy.NOTHING)
        return method is not TieBy.NOTHING

    def survey(self, root: Section) -> None:
        """The gate looks for an item in its own section, and gives a formula to one item alone."""
        placed = list(root.walk())
        counts = Counter(entry for entry, _ in placed)
        self._elsewhere = {
            e for e, at in placed if counts[e] > 1 or e.scope[: len(at.scope)] != at.scope
        }

    def is_alone(self, link: Link) -> bool:
        """Whether it is written with no other relation, so that it can be told from them."""
        return link.is_quoted or link.statement.occurrence in self._methods

    def place(self, entry: Link | Fact) -> Place | None:
        """None if the gate finds it unaided."""
        if isinstance(entry, Link):
            found = entry.statement.occurrence
            is_quoted = entry.is_quoted or self.method(entry) is TieBy.QUOTE
            is_whole = entry.term and entry.term.op == "iff"
            text = " ".join(found.formula.text.split()) if is_whole else found.text
            return Place(found, formula_quote(text)) if is_quoted else None
        if entry.cue == Cue.LIMIT:
            return None
        where, method = entry.occurrence or (entry.sentence, entry.letters), self.method(entry)
        if method is TieBy.NOTHING or not (entry.occurrence or entry.words):
            return Place()
        if method is TieBy.QUOTE or not _is_its_formula(entry):
            return Place(where, _quote(entry))
        if entry in self._elsewhere and entry.cue == Cue.EARLIER:
            return Place()
        return Place(where, ITSELF) if entry in self._elsewhere else None
