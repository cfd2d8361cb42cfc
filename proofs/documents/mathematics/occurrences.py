"""Each relation and expression of a document, with its place and its readings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from ...kernel.terms import substitute
from ...notation.formulas import FormulaError, Link, Notation, Reading, read_formula, spelling
from ..document import Document, Formula
from ..passage import Location
from .paper import SIDED, Role, is_name

_PREVIOUS = "previous"
_ARITHMETIC = re.compile(r"^\d|/|\\(?:frac|log|sqrt)")
_LONE_SIGN = re.compile(r"\\[A-Za-z]+|\S")
_CONNECTIVES = {"iff": Role.EQUIVALENT, "or": Role.ALTERNATIVE}


@dataclass(frozen=True, eq=False)
class Occurrence:
    """One link of a formula. It has no readings if it cannot be read."""

    number: int  # of its formula, in the document
    formula: Formula
    link: Link | None
    readings: tuple[Reading, ...] = ()
    role: Role = Role.PLAIN

    @property
    def text(self) -> str:
        span = slice(self.link.start, self.link.end) if self.link else slice(None)
        return " ".join(self.formula.text[span].split())

    @property
    def location(self) -> Location:
        """That of its relation sign, or its start."""
        link = self.link
        return self.formula.locate(link.right[0] if link else 0)

    @property
    def leans_on_words(self) -> bool:
        """Whether its left side is in the sentence, as in "with probability ≥ p"."""
        link = self.link
        return bool(
            link and link.relation in ("le", "ge") and not link.left and not self.formula.display
        )

    @cached_property
    def is_mention(self) -> bool:
        """Whether it only names something, whatever the table of notation makes of the name."""
        if not self.readings or self.readings[0].term.sort == "f":
            return False
        if is_name(self.readings[0].term):
            return True
        if _ARITHMETIC.search(self.text):  # spares reading it again
            return False
        with suppress(FormulaError):
            links = read_formula(self.text, plain=self.formula.plain)
            return all(link.readings and is_name(link.readings[0].term) for link in links)
        return False

    @property
    def is_lone_sign(self) -> bool:
        r"""Whether it only shows a sign, as in "$\log$ is the natural logarithm"."""
        return not self.readings and bool(_LONE_SIGN.fullmatch(self.formula.text))

    @property
    def spelling(self) -> str:
        try:
            return spelling(self.text, self.formula.plain)
        except FormulaError:
            return "".join(self.text.split())


def _role(link: Link, joints: dict[int, str]) -> Role:
    before, after = link.joint, joints.get(link.clause + 1)
    for joint, role in _CONNECTIVES.items():
        if joint in (before, after):
            return role
    if before == "implies":
        return Role.CONCLUSION
    return Role.PREMISE if after == "implies" else Role.PLAIN


def links_of(number: int, formula: Formula, notation: Notation) -> Iterator[Occurrence]:
    try:
        links = read_formula(formula.text, notation, formula.plain)
    except FormulaError:
        yield Occurrence(number, formula, None)
        return
    joints = {link.clause: link.joint for link in reversed(links)}
    for link in links:
        found = Occurrence(number, formula, link, link.readings, _role(link, joints))
        if len(link.readings) == 1 and link.readings[0].term.op == "and":
            for part in link.readings[0].term.args:
                yield replace(found, readings=(link.readings[0]._replace(term=part),))
        else:
            yield found


def _continued(found: Occurrence, last: Occurrence) -> Occurrence:
    """A display that starts with a relation goes on from the display before it."""
    readings = []
    for reading, other in product(found.readings, last.readings):
        end = other.term.args[1] if other.term.op in SIDED else other.term
        if end.sort == "v":
            opaque = (reading.opaque | other.opaque) - {_PREVIOUS}
            readings.append(Reading(substitute(reading.term, {_PREVIOUS: end}), opaque))
    return replace(found, readings=tuple(dict.fromkeys(readings))) if readings else found


def occurrences(document: Document, notation_at: Callable[[int], Notation]) -> list[Occurrence]:
    """`notation_at` gives the notation at an offset of the document."""
    found: list[Occurrence] = []
    last_display: Occurrence | None = None
    for number, formula in enumerate(document.formulas):
        for occurrence in links_of(number, formula, notation_at(formula.start)):
            link = occurrence.link
            if formula.display and last_display and link and link.relation and not link.left:
                occurrence = _continued(occurrence, last_display)
            found.append(occurrence)
            last_display = occurrence if formula.display else last_display
    return found
