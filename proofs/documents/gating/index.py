"""A document as one derivation reads it: its words, sections and formulas, indexed by meaning."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from contextlib import suppress
from functools import cached_property

from ...kernel.terms import Term
from ...notation.formulas import FormulaError, Notation, read_formula
from ...ties import Section, Ties
from ..assertions import Assertion, assertions
from ..deadline import Deadline
from ..document import Document
from ..english.lexicon import NUMBER_WORDS
from ..english.revision import Sentence
from ..english.words import FORMULA, Words
from ..mathematics.meanings import Meanings
from ..mathematics.occurrences import Occurrence, occurrences
from ..passage import Span
from .sections import Sections

_QUANTIFIER = re.compile(r"(\\exists|∃)|\\forall|∀")


class Index:
    def __init__(
        self, document: Document, ties: Ties, meanings: Meanings, deadline: Deadline
    ) -> None:
        self.document, self.meanings = document, meanings
        self.words = Words(document)
        self.sections = Sections(ties, document, self.words)

        def notation_at(offset: int) -> Notation:
            deadline.place = document.locate(offset)
            return meanings.notation(self.sections.at(offset))

        self.occurrences = occurrences(document, notation_at)
        self.terms: dict[Occurrence, dict[Term, Term]] = {}  # a reading for each key
        self._by_key: dict[Term, list[Occurrence]] = {}
        for found in self.occurrences:
            deadline.place = found.location
            self.terms[found] = self.keyed(found, self.section_of(found))
            for key in self.terms[found]:
                self._by_key.setdefault(key, []).append(found)
            for term in self.terms[found].values() if found.leans_on_words else ():
                self._by_key.setdefault(meanings.key(term.args[-1]), []).append(found)
        deadline.place = None

    @cached_property
    def formulas(self) -> list[Occurrence]:
        """The occurrences that do more than name something."""
        return [found for found in self.occurrences if not found.is_mention]

    @cached_property
    def asserted(self) -> dict[Occurrence, Assertion]:
        """The relations that are no conditions."""
        sections: dict[Section, list[Occurrence]] = {}
        for found in self.occurrences:
            sections.setdefault(self.section_of(found), []).append(found)
        return {a.occurrence: a for row in sections.values() for a in assertions(row, self.words)}

    def keyed(self, found: Occurrence, section: Section) -> dict[Term, Term]:
        terms: dict[Term, Term] = {}
        for reading in found.readings:
            for term in self.meanings.completed(reading.term, section):
                terms.setdefault(self.meanings.key(term), term)
        return terms

    def section_of(self, found: Occurrence) -> Section:
        return self.sections.at(found.formula.start)

    def with_meaning(self, key: Term, span: Span) -> list[Occurrence]:
        found = self._by_key.get(key, [])
        low, high = (bisect_left(found, at, key=lambda o: o.formula.start) for at in span)
        return found[low:high]

    def in_prose(self, key: Term) -> list[str]:
        """The words that mean a term outside any formula, such as `33%`, `2m` or `twice`."""
        return self._prose.get(key, []) + ([key.value.lower()] if key.op == "var" else [])

    @cached_property
    def _prose(self) -> dict[Term, list[str]]:
        found: dict[Term, list[str]] = {}
        numerals = {word: word for word in self.words.words if word.lstrip("-−")[0].isdigit()}
        used = set(self.words.words)
        named = {n: names for n, names in NUMBER_WORDS.items() if used.intersection(names.split())}
        for text, words in (numerals | named).items():
            spellings = [*words.split(), text] if text in numerals else words.split()
            with suppress(FormulaError):
                for link in read_formula(text, self.meanings.notation(()), plain=True)[:1]:
                    found.setdefault(self.meanings.key(link.only()), []).extend(spellings)
        return found

    @cached_property
    def sentences(self) -> list[Sentence]:
        """As the lock keeps them."""
        words, places = list(self.words.words), self.words.places
        links = Counter(found.number for found in self.occurrences)
        for position in places:
            words[position] = FORMULA
        for found in self.occurrences:
            term = found.readings[0].term if found.readings and links[found.number] == 1 else None
            if quantifier := _QUANTIFIER.match(found.formula.text):
                words[places[found.number]] = "exists" if quantifier[1] else "every"
            elif term and term.op in ("var", "num"):
                name = "".join(str(term.value).split())
                words[places[found.number]] = f"${name}" if term.op == "var" else name
        return [Sentence(tuple(words[s.start : s.stop]), s.start) for s in self.words.sentences()]
