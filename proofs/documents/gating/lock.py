"""`DOCUMENT.lock`: what each formula meant when its author last accepted the document."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...kernel.errors import Rejected
from ...kernel.syntax import read
from ...kernel.terms import Term
from ...notation.printer import show
from ..english.revision import Sentence, differing, exchanged
from ..mathematics.meanings import Meanings
from ..mathematics.occurrences import Occurrence
from ..mathematics.paper import Role
from ..passage import read_text

HEADER = "# proofs lock 1"
_ADVICE = ": the accepted meaning of each formula. Update it with `proofs accept`."
_UNREAD, _INDENT = "unread", "  "
_QUOTES, _NEAR = "[where each quote, hypothesis and unstated item stood]", " @ "
_PROSE = "[the words of each sentence]"


class Entry(NamedTuple):
    """`label` is a relation's place under a connective, or says that only its spelling is known."""

    label: str
    meaning: str

    def __str__(self) -> str:
        return f"{self.label}: {self.meaning}" if self.label else self.meaning


class Lock(NamedTuple):
    entries: list[Entry]
    quotes: list[tuple[str, list[str]]]  # each with the words around it
    sentences: list[Sentence]


class Current(NamedTuple):
    occurrence: Occurrence
    heading: str
    entry: Entry
    keys: frozenset[Term]


class Change(NamedTuple):
    """`between` are the unchanged formulas before and after it."""

    old: Entry | None
    new: Current | None
    between: tuple[Current | None, Current | None]


def current(
    found: Occurrence, heading: str, terms: dict[Term, Term], meant: Term | None
) -> Current:
    """`terms` has a reading for each key; `meant` is the key that the derivation gave it."""
    try:
        entry = Entry(found.role, show(terms[meant or next(iter(terms))]))
    except (StopIteration, Rejected):
        entry = Entry(_UNREAD, found.spelling)
    return Current(found, heading, entry, frozenset(terms))


def read_lock(path: Path) -> Lock | None:
    if not path.exists():
        return None
    head, *lines = read_text(path).split("\n")
    if head.partition(":")[0].strip() != HEADER:
        raise InputError(
            "this is not a lock that can be read; remove it and accept again", str(path), 1
        )
    entries, quotes, sentences, part = [], [], [], ""
    for number, line in enumerate(lines, 2):
        part = line.rstrip() if line.rstrip() in (_QUOTES, _PROSE) else part
        if part == _PROSE and line.startswith(_INDENT) and line.strip():
            sentences.append(Sentence(tuple(line.split())))
        elif part == _QUOTES and _NEAR in line:
            quote, _, around = line.strip().rpartition(_NEAR)
            quotes.append((quote, around.split()))
        elif line.startswith(_INDENT) and line.strip():
            label, colon, rest = line.strip().partition(": ")
            labelled = colon and label in (*Role, _UNREAD)
            entries.append(Entry(label, rest) if labelled else Entry("", line.strip()))
        elif line.strip() and not line.startswith("["):
            reason = "a lock has only [sections] and indented formulas; remove it and accept again"
            raise InputError(reason, str(path), number)
    return Lock(entries, quotes, sentences)


def lock_text(
    formulas: Iterable[Current],
    kept: dict[Occurrence, Entry],
    quotes: list[tuple[str, list[str]]],
    sentences: list[Sentence],
) -> str:
    """A formula whose meaning is unchanged keeps its line."""
    lines, heading = [HEADER + _ADVICE], None
    for formula in formulas:
        if formula.heading != heading:
            heading = formula.heading
            lines += ["", f"[{heading}]"]
        lines.append(f"{_INDENT}{kept.get(formula.occurrence, formula.entry)}")
    lines += ["", _QUOTES] * bool(quotes)
    lines += [f"{_INDENT}{quote}{_NEAR}{' '.join(around)}" for quote, around in quotes]
    lines += ["", _PROSE] * bool(sentences)
    lines += [_INDENT + " ".join(sentence.words) for sentence in sentences]
    return "\n".join(lines) + "\n"


class Comparison:
    """The lock against today's formulas. One that has only moved is unchanged."""

    def __init__(self, locked: list[Entry], formulas: list[Current], meanings: Meanings) -> None:
        self.kept: dict[Occurrence, Entry] = {}
        self.changes: list[Change] = []
        self.exchanged: list[Occurrence] = []  # two formulas, if all else is as it was
        self._meanings = meanings
        if locked == [formula.entry for formula in formulas]:
            return
        same = {formula.entry: self._key(formula.entry) for formula in formulas}
        old = [same.get(entry) or self._key(entry) for entry in locked]
        known = set(old)
        new = [self._best_key(formula, same[formula.entry], known) for formula in formulas]
        entries = dict(zip(old, locked, strict=True))
        self.exchanged = [formulas[i].occurrence for i in exchanged(old, new)]
        lost, gained = Counter(old) - Counter(new), Counter(new) - Counter(old)
        for low, high, first, last in differing(old, new):
            gone = [locked[i] for i in range(low, high) if _take(lost, old[i])]
            come = [formulas[i] for i in range(first, last) if _take(gained, new[i])]
            between = (
                formulas[first - 1] if first else None,
                next(iter(formulas[last : last + 1]), None),
            )
            for i in range(max(len(gone), len(come))):
                pair = next(iter(gone[i : i + 1]), None), next(iter(come[i : i + 1]), None)
                self.changes.append(Change(*pair, between))
        for formula, key in zip(formulas, new, strict=True):
            if key in known:
                self.kept[formula.occurrence] = entries[key]

    def _key(self, entry: Entry) -> tuple[str, object]:
        if entry.label == _UNREAD:
            return entry
        try:
            return entry.label, self._meanings.key(read(entry.meaning, "?"))
        except Rejected:
            return entry

    @staticmethod
    def _best_key(
        formula: Current, own: tuple[str, object], known: set[tuple[str, object]]
    ) -> tuple[str, object]:
        keys = [own, *[(formula.entry.label, key) for key in formula.keys]]
        return next((key for key in keys if key in known), own)


def _take(counts: Counter[tuple[str, object]], key: tuple[str, object]) -> bool:
    counts[key] -= 1
    return counts[key] >= 0
