"""Where a document's sections, theorems and examples start and end."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

from .document import Document

RESULTS = ("theorem", "lemma", "proposition", "corollary", "claim", "fact")
_KINDS = {
    **{kind: kind for kind in (*RESULTS, "example", "exercise", "problem", "remark", "proof")},
    "thm": "theorem", "lem": "lemma", "prop": "proposition", "prp": "proposition",
    "cor": "corollary", "clm": "claim", "exm": "example", "exr": "exercise", "exc": "exercise",
    "nexample": "example", "nexercise": "exercise", "worked example": "example", "eoce": "exercise",
}  # fmt: skip
_NAMES = "|".join(_KINDS)
_MARK = re.compile(
    rf"\\(?P<edge>begin|end)\s*\{{(?P<environment>{_NAMES})\*?\}}"
    rf"|\{{(?:prf:)?(?P<directive>{_NAMES})(?:-start)?\}}(?<!\\begin\{{)"
    rf"|^[ \t>*_]*(?:\\\w+\s*)?\{{?(?P<lead>{_NAMES})"
    r"(?: [\d.]+)?[*_}]*(?: ?\([^()\n]*\))?[*_}]*[:.]",
    re.IGNORECASE | re.MULTILINE,
)
_BLOCK = 100  # a level below every heading


class Scope(NamedTuple):
    """A stretch of text under one title. A theorem's runs to the end of its proof."""

    start: int
    title: str
    kind: str  # "section", "theorem", "example", ...
    level: int
    outer: Scope | None

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.outer.path, self.title) if self.outer else ()

    def within(self, level: int) -> Scope:
        """The innermost scope above a level."""
        return self.outer.within(level) if self.outer and self.level >= level else self


class Scopes:
    def __init__(self, document: Document) -> None:
        scope = Scope(-1, "", "section", -1, None)
        self._starts, self._scopes, self._stating = [-1], [scope], [False]
        events: list[tuple[int, str, str, int]] = [
            (heading.start, "section", heading.title, heading.level)
            for heading in document.headings
        ]
        titles = {heading.start for heading in document.headings}
        for mark in _MARK.finditer(document.text):
            if mark.start() not in titles:
                kind = _KINDS[(mark["environment"] or mark["directive"] or mark["lead"]).lower()]
                events.append((mark.start(), kind, mark["edge"] or "", _BLOCK))
        counts: Counter[str] = Counter()
        unproved: Scope | None = None  # the last theorem, until its proof starts
        for start, kind, title, level in sorted(events):
            if kind == "section":
                scope, unproved = Scope(start, title, kind, level, scope.within(level)), None
            elif title == "end":
                scope = scope.within(_BLOCK)
            elif kind == "proof":
                scope, unproved = unproved or scope, None
            else:
                counts[kind] += 1
                title = f"{kind.title()} {counts[kind]}"
                scope = Scope(start, title, kind, _BLOCK, scope.within(_BLOCK))
                unproved = scope if kind in RESULTS else None
            self._starts.append(start)
            self._scopes.append(scope)
            self._stating.append(scope is unproved)

    def at(self, offset: int) -> Scope:
        return self._scopes[bisect_right(self._starts, offset) - 1]

    def in_statement(self, offset: int) -> bool:
        """Whether it is in a theorem, before the proof: conditions there last through the proof."""
        return self._stating[bisect_right(self._starts, offset) - 1]
