"""The other equations of a document, any of which may be what a step silently uses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..kernel.terms import Term, eq, subterms
from .statement import Role, Statement

BEFORE, AFTER = 400, 30  # equations
_TOKEN = re.compile(r"\\[A-Za-z]+|[A-Za-z]")
_INDEX = re.compile(r"_[a-z]$")


class Equation(NamedTuple):
    left: Term
    right: Term
    statement: Statement


def stems(term: Term) -> frozenset[str]:
    """Its letters, with `x_i` and `x[j]` as `x`."""
    indices = {name for part in subterms(term) if part.op == "at" for name in part.args[1].free}
    return frozenset(_INDEX.sub("", name) for name in term.free - indices)


class Neighbours:
    def __init__(self, statements: list[Statement]) -> None:
        self._equations: list[Equation] = []
        self._places: dict[Statement, int] = {}
        for statement in statements:
            self._places[statement] = len(self._equations)
            for term in statement.terms[:1]:
                if term.op in ("eq", "approx") and statement.role is not Role.EXPRESSION:
                    self._equations.append(Equation(*term.args[:2], statement))

    def _around(self, statement: Statement) -> list[Equation]:
        """The nearest first."""
        place = self._places[statement]
        before = self._equations[max(place - BEFORE, 0) : place][::-1]
        found = [*before, *self._equations[place : place + AFTER]]
        return [other for other in found if other.statement is not statement]

    def values(
        self, statement: Statement, letters: frozenset[str]
    ) -> Iterator[tuple[str, Term, Statement]]:
        """What other equations put for each of these letters."""
        for left, right, other in self._around(statement):
            if other.gives and other.gives.symbol in letters:
                yield str(other.gives.symbol), other.gives.term, other
            for name, value in ((right, left), (left, right)):
                is_new = not (other.gives and name is left)
                if is_new and name.op == "var" and name.value in letters - value.free:
                    yield name.value, value, other

    def among(self, statement: Statement, letters: frozenset[str]) -> Iterator[Term]:
        """The equations in these letters alone, and those that follow from two with one side alike."""
        equals: dict[Term, Term] = {}
        for left, right, other in self._around(statement):
            if other.chain[0] is statement.chain[0]:
                continue
            inside = [side for side in (left, right) if stems(side) <= letters]
            if len(inside) == 2 and (left.free or right.free):
                yield eq(left, right)
            elif len(inside) == 1:
                (side,), outer = inside, right if inside[0] is left else left
                first = equals.setdefault(outer, side)
                if first is not side and (first.free or side.free):
                    yield eq(first, side)
