"""Today's formulas against those of the lock. One that has only moved is unchanged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from ...kernel.errors import Rejected
from ...kernel.syntax import read
from ...kernel.terms import Term
from ...notation.printer import show
from ..differences import differing, exchanged
from ..mathematics.meanings import Meanings
from ..mathematics.occurrences import Occurrence
from .index import Index
from .lock import UNREAD, Entry
from .matching import Matching

Key = tuple[str, object]  # an entry's label, and its meaning however it is spelled


class Current(NamedTuple):
    """A formula of today's document, with the line that a new lock would give it."""

    occurrence: Occurrence
    heading: str
    entry: Entry
    keys: frozenset[Term]  # of all its readings


class Change(NamedTuple):
    old: Entry | None
    new: Current | None
    neighbours: list[Current]  # the unchanged formulas before and after it


def current_formulas(index: Index, matching: Matching) -> Iterator[Current]:
    meanings, document = index.meanings, index.document
    for found in index.formulas:
        terms, owner = index.terms[found], matching.owners.get(found)
        if owner and owner.quote and found.leans_on_words:  # its quote holds the relation
            terms = {meanings.key(term.args[-1]): term.args[-1] for term in terms.values()}
        if owner and owner.quote and {key.op for key in terms} == {"num"}:
            continue  # its quote holds it, with or without dollar signs
        # Of several readings, the one that the derivation meant comes first.
        meant = [key for wanted in owner.wanted for key in wanted.keys] if owner else []
        term = next((terms[key] for key in (*meant, *terms) if key in terms), None)
        heading = document.heading_at(found.formula.start)
        title = heading.title if heading else Path(document.files[0]).name
        entry = _entry(found, term and meanings.on_paper(term))
        yield Current(found, title, entry, frozenset(terms))


def _entry(found: Occurrence, term: Term | None) -> Entry:
    with suppress(Rejected):  # too long to print
        if term:
            return Entry(found.role, show(term))
    return Entry(UNREAD, found.spelling)


class Comparison:
    def __init__(self, locked: list[Entry], formulas: list[Current], meanings: Meanings) -> None:
        self.kept: dict[Occurrence, Entry] = {}  # the lock's line for a meaning that it has
        self.changes: list[Change] = []
        self.exchanged: list[Occurrence] = []  # two formulas, if all else is as it was
        self._locked, self._formulas, self._meanings = locked, formulas, meanings
        if locked != [formula.entry for formula in formulas]:
            self._compare()
        self.new = {change.new.occurrence for change in self.changes if change.new}

    def _compare(self) -> None:
        locked, formulas = self._locked, self._formulas
        own = {formula.entry: self.key(formula.entry) for formula in formulas}
        old = [own.get(entry) or self.key(entry) for entry in locked]
        known = dict(zip(old, locked, strict=True))
        new = []
        for formula in formulas:
            keys = [own[formula.entry], *((formula.entry.label, key) for key in formula.keys)]
            new.append(next((key for key in keys if key in known), keys[0]))
            if new[-1] in known:
                self.kept[formula.occurrence] = known[new[-1]]
        self.exchanged = [formulas[i].occurrence for i in exchanged(old, new)]
        self.changes = list(self._changes(old, new))

    def _changes(self, old: list[Key], new: list[Key]) -> Iterator[Change]:
        locked, formulas = self._locked, self._formulas
        lost, gained = Counter(old) - Counter(new), Counter(new) - Counter(old)
        for low, high, first, last in differing(old, new):
            gone = [locked[i] for i in range(low, high) if _take(lost, old[i])]
            come = [formulas[i] for i in range(first, last) if _take(gained, new[i])]
            neighbours = [formulas[i] for i in (first - 1, last) if 0 <= i < len(formulas)]
            for entry, formula in zip_longest(gone, come):
                yield Change(entry, formula, neighbours)

    def key(self, entry: Entry) -> Key:
        if entry.label == UNREAD:
            return entry
        try:
            return entry.label, self._meanings.key(read(entry.meaning, "?"))
        except Rejected:
            return entry


def _take(counts: Counter[Key], key: Key) -> bool:
    counts[key] -= 1
    return counts[key] >= 0
