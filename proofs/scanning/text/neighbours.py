"""The other equations of a document, any of which may be what a step silently uses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...documents.mathematics.occurrences import Occurrence
from ...kernel.terms import Term, eq, subterms
from .statements import Fact, Role, Statement

BEFORE, AFTER = 400, 30  # equations that may explain a step
RECENT = 40  # and that a proof may use
_RIVALS = 8  # sentences
_ASSERTED = (Role.CLAIM, Role.DEFINITION, Role.VALUE, Role.HYPOTHESIS)
_INDEX = re.compile(r"_[a-z]$")


class Equation(NamedTuple):
    left: Term
    right: Term
    statement: Statement


def stems(term: Term) -> frozenset[str]:
    """Its letters, with `x_i` and `x[j]` as `x`."""
    indices = {name for part in subterms(term) if part.op == "at" for name in part.args[1].free}
    return frozenset(_INDEX.sub("", name) for name in term.free - indices)


def is_recursion(left: Term, right: Term) -> bool:
    """As `V = 1 + g*V` is. It is no definition, and a later link may use it again."""
    return left.op == "var" and left.value in right.free


class Neighbours:
    def __init__(self, statements: list[Statement]) -> None:
        self._equations: list[Equation] = []
        self._places: dict[Statement, int] = {}
        self._heads: dict[Occurrence, Term | None] = {}  # of each chain, while it has only `=`
        for statement in statements:
            first, is_equation = statement.chain[0], any(t.op == "eq" for t in statement.terms[:1])
            if statement.occurrence is first or not is_equation:
                self._heads[first] = statement.terms[0].args[0] if is_equation else None
            self._places[statement] = len(self._equations)
            for term in statement.terms[:1]:
                if term.op in ("eq", "approx") and statement.role is not Role.EXPRESSION:
                    self._equations.append(Equation(term.args[0], term.args[1], statement))

    def _around(self, statement: Statement) -> list[Equation]:
        """The nearest first."""
        place = self._places[statement]
        before = self._equations[max(place - BEFORE, 0) : place][::-1]
        found = [*before, *self._equations[place : place + AFTER]]
        return [other for other in found if other.statement is not statement]

    def before(self, statement: Statement) -> list[Equation]:
        """What its own section has asserted, latest first. A theorem is no premise of its proof."""
        place, found = self._places[statement], list[Equation]()
        for equation in reversed(self._equations[max(place - RECENT, 0) : place]):
            other = equation.statement
            in_scope = other.scope == statement.scope[: len(other.scope)]
            is_asserted = other.role in _ASSERTED and not other.doubt and not other.is_to_prove
            is_local = other.cue and not (other.gives and other.gives.lasting)
            if other.terms[0].op != "eq" or (is_local and other.sentence != statement.sentence):
                continue
            if in_scope and is_asserted and other.chain[0] is not statement.chain[0]:
                head = self._heads.get(other.chain[0])
                is_last = other.occurrence is other.chain[-1] and head is not equation.left
                found += [equation._replace(left=head)] if is_last and head else []
                found.append(equation)
        return found

    def has_rival(self, statement: Statement, fact: Fact) -> bool:
        """Whether the letter of a definition gets another value close by."""
        return any(
            abs(other.sentence - statement.sentence) <= _RIVALS
            and value is not fact.term
            and fact.occurrence not in other.chain
            for _, value, other in self.values(statement, frozenset([str(fact.symbol)]))
        )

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
        """The equations in these letters alone, and those that two with a common side give."""
        equals: dict[Term, Term] = {}
        for left, right, other in self._around(statement):
            if other.chain[0] is statement.chain[0] and not is_recursion(left, right):
                continue
            inside = [side for side in (left, right) if stems(side) <= letters]
            if len(inside) == 2 and (left.free or right.free):
                yield eq(left, right)
            elif len(inside) == 1:
                (side,), outer = inside, right if inside[0] is left else left
                first = equals.setdefault(outer, side)
                if first is not side and (first.free or side.free):
                    yield eq(first, side)
