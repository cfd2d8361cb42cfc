"""Where in a document each section of its derivation lies."""

from __future__ import annotations

import re
from bisect import bisect_right

from ...errors import InputError
from ...ties import Section, Ties
from ..document import Document
from ..english.quotes import Quote
from ..english.words import STOP, Words, tokens
from ..passage import Span

_NUMBERING = re.compile(r"^\d+\.[\d.]*\s")


def _title(text: str) -> str:
    return " ".join(word for word, _ in tokens(_NUMBERING.sub("", text)) if word != STOP)


class Sections:
    """A section runs from its start to that of the next one beside it.

    One whose start is not found, as after a heading is reworded, spans all that encloses it.
    """

    def __init__(self, ties: Ties, document: Document, words: Words) -> None:
        self._ties, self._document, self._words = ties, document, words
        self.spans: dict[Section, Span] = {(): (0, len(document.text))}
        self._inner: dict[Section, list[Section]] = {}
        self._located: dict[Section, list[tuple[Span, Section]]] = {}
        self._headings: dict[str, list[Span]] = {}
        for heading in document.headings:
            end = document.section(heading)[1] if heading.level else len(document.text)
            self._headings.setdefault(_title(heading.title), []).append((heading.start, end))
        for section in ties.starts:
            self._inner.setdefault(section[:-1], []).append(section)
        self._divide(())

    def _divide(self, outer: Section) -> None:
        (low, high), after = self.spans[outer], self.spans[outer][0]
        found: dict[Section, Span] = {}
        for section in self._inner.get(outer, ()):
            span = self._first(section, (after, high)) or self._first(section, (low, high))
            if span:
                found[section], after = span, span[0]
        starts = [*sorted(start for start, _ in found.values()), high]
        for section in self._inner.get(outer, ()):
            self.spans[section] = low, high
            if section in found:
                start, end = found[section]
                self.spans[section] = start, min(end, starts[bisect_right(starts, start)])
                self._located.setdefault(outer, []).append((self.spans[section], section))
            self._divide(section)
            if section not in found:
                self._located.setdefault(outer, []).extend(self._located.get(section, ()))
        self._located.get(outer, []).sort(key=lambda entry: entry[0][0])

    def _first(self, section: Section, within: Span) -> Span | None:
        quote, source = self._ties.starts[section]
        if quote is None:
            spans = self._headings.get(_title(re.sub(r" \(\d+\)$", "", section[-1])), ())
            return next((span for span in spans if within[0] <= span[0] < within[1]), None)
        try:
            found = next(Quote(quote).find(self._words, within), None)
        except InputError as error:
            raise InputError(error.reason, *source) from None
        return found and (self._words.offsets[found.position], within[1])

    def at(self, offset: int) -> Section:
        """The innermost section that was found around an offset."""
        section: Section = ()
        while inner := self._located.get(section):
            place = bisect_right(inner, offset, key=lambda entry: entry[0][0])
            if not place or offset >= inner[place - 1][0][1]:
                break
            section = inner[place - 1][1]
        return section
