"""`DOCUMENT.lock`: what each formula meant when its author last accepted the document."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ..english.revision import Sentence
from ..mathematics.paper import Role
from ..passage import read_text

HEADER = "# proofs lock 1"
_ADVICE = ": the accepted meaning of each formula. Update it with `proofs accept`."
UNREAD, _INDENT = "unread", "  "
_QUOTES, _NEAR = "[where each quote, hypothesis and unstated item stood]", " @ "
_PROSE = "[the words of each sentence]"


class Entry(NamedTuple):
    """`label` is a relation's place under a connective, or says that only its spelling is known."""

    label: str
    meaning: str

    def __str__(self) -> str:
        return f"{self.label}: {self.meaning}" if self.label else self.meaning


Quotes = list[tuple[str, list[str]]]  # each demand's label, with the words around its place


class Lock(NamedTuple):
    entries: list[Entry]
    quotes: Quotes
    sentences: list[Sentence]


def read_lock(path: Path) -> Lock | None:
    if not path.exists():
        return None
    head, *lines = read_text(path).split("\n")
    for number, line in enumerate([head, *lines], 1):
        if line.startswith("<<<<<<<"):
            reason = "a merge left a conflict here; keep either side, and check and accept again"
            raise InputError(reason, str(path), number)
    if head.partition(":")[0].strip() != HEADER:
        raise InputError(
            "this is not a lock that can be read; remove it and accept again", str(path), 1
        )
    entries, quotes, sentences, part = [], [], [], ""
    for number, line in enumerate(lines, 2):
        if line.rstrip() in (_QUOTES, _PROSE):
            part = line.rstrip()
        elif part == _PROSE and line.startswith(_INDENT) and line.strip():
            sentences.append(Sentence(tuple(line.split())))
        elif part == _QUOTES and _NEAR in line:
            quote, _, around = line.strip().rpartition(_NEAR)
            quotes.append((quote, around.split()))
        elif line.startswith(_INDENT) and line.strip():
            label, colon, rest = line.strip().partition(": ")
            labelled = colon and label in (*Role, UNREAD)
            entries.append(Entry(label, rest) if labelled else Entry("", line.strip()))
        elif line.strip() and not line.startswith("["):
            reason = "a lock has only [sections] and indented formulas; remove it and accept again"
            raise InputError(reason, str(path), number)
    return Lock(entries, quotes, sentences)


def lock_text(
    formulas: Iterable[tuple[str, Entry]], quotes: Quotes, sentences: list[Sentence]
) -> str:
    """Each formula comes with its heading."""
    parts = [
        (f"[{heading}]", [str(entry) for _, entry in group])
        for heading, group in groupby(formulas, key=lambda formula: formula[0])
    ]
    parts.append((_QUOTES, [f"{label}{_NEAR}{' '.join(around)}" for label, around in quotes]))
    parts.append((_PROSE, [" ".join(sentence.words) for sentence in sentences]))
    lines = [HEADER + _ADVICE]
    for title, rows in parts:
        if rows:
            lines += ["", title, *(_INDENT + row for row in rows)]
    return "\n".join(lines) + "\n"
