"""One-line hints in a document's comments, such as `% proofs: assume x > 0`."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from ...documents.document import Document
from ...documents.mathematics.occurrences import Occurrence
from ...documents.passage import Location
from ...kernel.terms import Term, make, num, var
from ...notation.formulas import FormulaError, Notation, canonical, read_assumption
from ...suggestions import nearest

_HINT = re.compile(r"proofs:\s*(\w*)\s*(.*)")
_WORDS = ("assume", "integer", "function", "variable", "log", "skip")
_BASE = re.compile(r"base\s+(e|[1-9]\d{0,5})")
_NAME = re.compile(r"\$?\\?[^\W\d][\w\\{}'*]*\$?")


@dataclass
class Hints:
    """A hint takes effect at the first formula that ends on or after its line."""

    functions: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    assumed: dict[int, list[tuple[Location, Term]]] = field(default_factory=dict)  # by formula
    log_bases: dict[int, Term] = field(default_factory=dict)
    skipped: dict[int, set[int | None]] = field(default_factory=dict)  # some lines, or all
    skipped_sections: set[int] = field(default_factory=set)
    skipped_files: set[str] = field(default_factory=set)

    def skips(self, found: Occurrence) -> bool:
        lines, at = self.skipped.get(found.number, ()), found.location
        return None in lines or at.line in lines or at.file in self.skipped_files


def read_hints(document: Document) -> Hints:
    hints = Hints()
    found = [(at, hint) for at, text in document.comments if (hint := _HINT.match(text))]
    ends: dict[str, list[tuple[int, int]]] = {}  # in each file, the formulas' last lines
    for number, formula in enumerate(document.formulas if found else ()):
        end = document.locate(formula.end - 1)
        ends.setdefault(end.file, []).append((end.line, number))
    # Names come first, since they say how an assumption is read.
    for at, hint in sorted(found, key=lambda pair: pair[1][1] == "assume"):
        lines = ends.get(at.file, [])
        place = bisect_left(lines, (at.line, 0))
        number = lines[place][1] if place < len(lines) else _after(document, at, lines)
        if hint[1] == "skip" and not hint[2].strip():
            _skip(hints, document, at, lines[place : place + 100])
        else:
            _take(hints, at, hint[1], hint[2].strip(), number)
    return hints


def _after(document: Document, at: Location, lines: list[tuple[int, int]]) -> int:
    """The formula after a file's last. A file without any, such as a preamble, comes first."""
    return lines[-1][1] + 1 if lines else 0 if at.file in document.files else len(document.formulas)


def _skip(hints: Hints, document: Document, at: Location, later: list[tuple[int, int]]) -> None:
    """What stands on the hint's line; if nothing does, the next formula."""
    starts = {n: document.locate(document.formulas[n].start).line for _, n in later}
    around = [(end, n) for end, n in later if starts[n] <= at.line]
    for end, number in around or later[:1]:
        is_row = starts[number] < at.line < end
        hints.skipped.setdefault(number, set()).add(at.line if is_row else None)


def _take(hints: Hints, at: Location, word: str, rest: str, number: int) -> None:
    if word in ("function", "variable", "integer"):
        spellings = re.split(r"[\s,]+", rest)
        if not all(map(_NAME.fullmatch, spellings)):
            raise at.error(f"this hint takes letters, as in `proofs: {word} f, g`")
        names = [canonical(spelling.strip("$")) for spelling in spellings]
        (hints.functions if word == "function" else hints.variables).extend(names)
        if word == "integer":
            terms = [(at, make("integer", var(Notation().spelled(name)))) for name in names]
            hints.assumed.setdefault(number, []).extend(terms)
    elif word == "assume":
        try:
            term = read_assumption(rest.strip("$"), Notation(hints.variables, hints.functions))
        except FormulaError as error:
            raise at.error(f"this assumption cannot be read: {error.reason}") from None
        parts = term.args if term.op == "and" else (term,)
        hints.assumed.setdefault(number, []).extend((at, part) for part in parts)
    elif word == "log":
        base = _BASE.fullmatch(rest)
        if not base or base[1] == "1":
            raise at.error("write `proofs: log base e`, or a whole number above 1 for e")
        hints.log_bases[number] = make("e") if base[1] == "e" else num(int(base[1]))
    elif word != "skip":
        raise at.error(
            f"there is no hint {word!r}{nearest(word, _WORDS, '; there are ' + ', '.join(_WORDS))}"
        )
    elif rest == "section":
        hints.skipped_sections.add(number)
    elif rest == "file":
        hints.skipped_files.add(at.file)
    else:
        raise at.error("write `proofs: skip`, `proofs: skip section` or `proofs: skip file`")
