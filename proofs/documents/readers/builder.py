"""A document while it is being read."""

from __future__ import annotations

import re

from ..document import Document, Formula, Heading
from ..passage import Location, Passage

FILLER = "\ue000"  # a private character, to stand over formulas that are already found
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")


class Builder:
    """What is hidden becomes blank, so that no offset moves."""

    def __init__(self, source: Passage) -> None:
        self.source = source
        self.formulas: list[Formula] = []
        self.headings: list[Heading] = []
        self.comments: list[tuple[Location, str]] = []
        self.warnings: list[tuple[Location, str]] = []
        self.hidden: list[tuple[int, int]] = []

    def hide(self, start: int, end: int) -> None:
        self.hidden.append((start, end))

    def comment(self, start: int, end: int, text: str) -> None:
        self.hide(start, end)
        self.comments.append((self.source.locate(start), text.strip()))

    def apply_hiding(self) -> str:
        self.source.text = overwritten(self.source.text, self.hidden, " ")
        self.hidden = []
        return self.source.text

    def add_formula(
        self,
        outer: tuple[int, int],
        inner: tuple[int, int],
        display: bool,
        label: str | None = None,
    ) -> None:
        text = self.source.text[slice(*inner)]
        if text.strip():
            start, end = inner[1] - len(text.lstrip()), inner[0] + len(text.rstrip())
            if text.rstrip().endswith("\\") and end < inner[1]:
                end += 1  # `\ ` is one space
            own = _LABEL.search(text)
            source = self.source.part(start, end)
            self.formulas.append(Formula(source, *outer, display, True, own[1] if own else label))

    def add_heading(self, title: str, level: int, start: int, end: int) -> None:
        self.headings.append(Heading(" ".join(title.split()), level, start, end))

    def document(self, files: list[str]) -> Document:
        self.apply_hiding()
        formulas = sorted(self.formulas, key=lambda formula: formula.start)
        headings = sorted(self.headings, key=lambda heading: heading.start)
        notes = tuple(self.comments), tuple(self.warnings)
        return Document(self.source, tuple(formulas), tuple(headings), *notes, tuple(files))


def overwritten(text: str, spans: list[tuple[int, int]], filler: str) -> str:
    """The text with a filler over each span, and its line ends kept."""
    parts, at = [], 0
    for start, end in sorted(spans):
        if end > at:
            start = max(start, at)
            lines = text[start:end].split("\n")
            parts += [text[at:start], "\n".join(filler * len(line) for line in lines)]
            at = end
    return "".join(parts) + text[at:]
