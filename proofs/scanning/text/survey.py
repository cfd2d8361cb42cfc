"""A first pass over a whole document, for what holds throughout: its formulas and its letters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from ...documents.document import Document
from ...documents.english.words import Words
from ...documents.mathematics.occurrences import Occurrence, links_of, occurrences
from ...kernel.terms import Term
from ...notation.formulas import Notation
from . import adjectives
from .hints import read_hints
from .letters import Letters, names
from .logarithms import UNSTATED_BASE

# After one of these, a lone π or e is a letter.
_QUANTITIES = adjectives.word_set(
    "probability proportion prevalence weight rate score error policy"
)


def introduced(found: Occurrence) -> list[Term]:
    """The letter that words such as "integer" may describe: `n`, `n >= 1` or `0 < n`."""
    if len(found.readings) != 1:
        return []
    term = found.readings[0].term
    if term.op == "eq" and term.args[1].free:
        return []
    sides = term.args[:2] if term.sort == "f" else (term,)
    lone = [side for side in sides if side.op == "var" and side.value != "dots"]
    return lone[:1] if len(lone) == 1 or term.op in ("in", "ge", "gt") else []


class Survey:
    """`described` has the words that describe the letters of a formula, by its number."""

    def __init__(self, document: Document) -> None:
        self.document, self.words, self.hints = document, Words(document), read_hints(document)
        self.letters = Letters(set(self.hints.functions), declared=set(self.hints.variables))
        notation = self._notation()
        first_read = occurrences(document, lambda _: notation)
        for found in first_read:
            self.letters.learn(found)
        self.occurrences = list(self._with_products(first_read))
        self.letters.variables.discard(UNSTATED_BASE.value)
        self.described: dict[int, list[str]] = {}
        self._describe_letters()

    def _notation(self, factors: Iterable[str] = ()) -> Notation:
        variables = [*self.hints.variables, *factors]
        return Notation(variables, self.hints.functions, log_base=UNSTATED_BASE)

    def _with_products(self, found: list[Occurrence]) -> Iterator[Occurrence]:
        """A formula is read again if it seemed to call a letter that is only ever a variable."""
        for number, group in groupby(found, lambda occurrence: occurrence.number):
            links = list(group)
            terms = [reading.term for link in links for reading in link.readings[:1]]
            called = {name for term in terms for name in names(term, "call")}
            factors = sorted(filter(self.letters.is_factor, called))
            if factors and all(link.link and link.link.left for link in links):
                links = list(links_of(number, links[0].formula, self._notation(factors)))
            yield from links

    def _describe_letters(self) -> None:
        subjects: dict[int, set[str]] = {}
        for found in self.occurrences:
            before = self.words.words[self.words.places[found.number] - 1]
            if before in _QUANTITIES and [r.term.op for r in found.readings] in (["pi"], ["e"]):
                self.letters.variables.add(found.readings[0].term.op)
            for letter in introduced(found):
                subjects.setdefault(found.number, set()).add(letter.value)
        for number, letters in subjects.items():
            described = adjectives.description(self.words, number, subjects)
            self.described[number] = described
            if described[-1:] == ["function"]:
                self.letters.functions |= letters
            if not adjectives.NOT_SCALARS.isdisjoint(described):
                self.letters.mark(letters, self.document.formulas[number].start)
