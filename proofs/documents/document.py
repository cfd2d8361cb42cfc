"""What the readers find in a document. All offsets count in `Document.text`."""

from __future__ import annotations

from bisect import bisect_right
from typing import NamedTuple

from .passage import Location, Passage


class Formula(NamedTuple):
    """`start` and `end` include the delimiters; `source` is what lies between, macros expanded."""

    source: Passage
    start: int
    end: int
    display: bool
    delimited: bool = True  # otherwise its extent was inferred from the words around it
    label: str | None = None

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def plain(self) -> bool:
        """Whether it is typed as it shows, rather than for TeX."""
        return not self.delimited and "\\" not in self.text

    def locate(self, offset: int = 0) -> Location:
        """Where an offset in the formula's own text was written."""
        return self.source.locate(offset)


class Heading(NamedTuple):
    title: str
    level: int  # 1 is the highest; 0 for a line that only looks like a heading
    start: int
    end: int


class Document(NamedTuple):
    """In `source`, code, comments and front matter are blank or gone."""

    source: Passage
    formulas: tuple[Formula, ...]
    headings: tuple[Heading, ...]
    comments: tuple[tuple[Location, str], ...]
    warnings: tuple[tuple[Location, str], ...]
    files: tuple[str, ...]  # the document itself, then each file that it includes
    absent: tuple[str, ...] = ()  # files that it would include, if they were there

    @property
    def text(self) -> str:
        return self.source.text

    def locate(self, offset: int) -> Location:
        return self.source.locate(offset)

    def prose(self) -> list[tuple[int, int]]:
        """The spans before, between and after the formulas."""
        starts = [0, *(formula.end for formula in self.formulas)]
        ends = [*(formula.start for formula in self.formulas), len(self.text)]
        return list(zip(starts, ends, strict=True))

    def heading_at(self, offset: int) -> Heading | None:
        place = bisect_right(self.headings, offset, key=lambda heading: heading.start)
        return self.headings[place - 1] if place else None

    def section(self, heading: Heading) -> tuple[int, int]:
        """The span from a heading to the next one that is not below it."""
        place = bisect_right(self.headings, heading.start, key=lambda other: other.start)
        while place < len(self.headings):
            if self.headings[place].level <= heading.level:
                return heading.start, self.headings[place].start
            place += 1
        return heading.start, len(self.text)
