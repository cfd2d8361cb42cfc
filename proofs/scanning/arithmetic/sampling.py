"""A statement's values at ordinary points. They decide what to ask the kernel, and nothing more."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from functools import partial

from flint import fmpq

from ...kernel.meaning import core
from ...kernel.terms import (
    ONE,
    TWO,
    ZERO,
    Term,
    make,
    num,
    subterms,
    var,
)
from ...notation.formulas.names import stem_of
from ...prover.numeric.tables import Column
from ..text.statements import function
from .evaluation import compared, numeric
from .interpretation import Meaning
from .moments import LAW, OUTCOME
from .points import SHARES, Domain, Row, draw_rows, table

ROWS = 16
_ROWS_WITH_LIMITS = 4  # each has a long sum or an integral to work out


def integers_in(terms: Iterable[Term]) -> set[str]:
    """The letters that are declared integers, or must be for the terms to have a value."""
    whole = ("integer", "between", "from", "factorial", "binomial")
    parts = list(subterms(*terms))
    found = {name for part in parts if part.op in whole for name in part.free}
    signs = [part.args[1] for part in parts if part.op == "pow" and part.args[0].op == "neg"]
    return found.union(*(exponent.free for exponent in signs))


def bit(outcome: Term, place: int) -> Term:
    """A binary digit of an outcome. The digits are independent."""
    halves = [make("floor", outcome / num(2**k)) if k else outcome for k in (place, place + 1)]
    return make("sub", halves[0], TWO * halves[1])


def structure(meaning: Meaning, simple: bool) -> dict[str, Term]:
    """Values for the data and the random variables, and a law for the latter."""
    values: dict[str, Term] = {}
    calls = {part.value: len(part.args) for part in subterms(meaning.term) if part.op == "call"}
    for place, (name, arity) in enumerate(sorted(calls.items())):
        if name in meaning.random:
            omega, order = var(OUTCOME), meaning.random.index(name)
            shape = omega ** (order + 1) if meaning.dependent else bit(omega, order)
            shape = omega if len(meaning.random) == 1 else shape
            low = num(order + 1) if simple else num(fmpq(11 + 7 * order, 13))
            values[name] = function(low + num(order + 2) * shape, OUTCOME)
            continue
        parameters = ["i", "j", "k", "l"][:arity] + [f"i{k}" for k in range(4, arity)]
        index = make(
            "add", *[num(k + 1) * var(x) if k else var(x) for k, x in enumerate(parameters)]
        )
        index = index if arity > 1 else index.args[0]
        if not simple:
            value = num(7 + 4 * place) / (index**2 + num(11 + 6 * place))
        elif stem_of(name) in SHARES:
            value = ONE / (index + num(2 + place))
        else:
            value = index + num(place) if place else index
        values[name] = function(value, *parameters)
    if LAW in meaning.term.free:
        last = max(2 ** len(meaning.random), 2 + meaning.dependent) - 1
        values[LAW] = make("uniform", make("between", ZERO, num(last)))
    return values


def is_costly(term: Term) -> bool:
    """Whether it has a series or an integral to work out at each point."""
    return any(part.op in ("limit", "integral") for part in subterms(core(term)))


class Sample:
    """Points that satisfy the hypotheses. Simple ones include the ends of ranges."""

    def __init__(self, meaning: Meaning, simple: bool = False, signed: bool = True) -> None:
        self.meaning, self.structure = meaning, structure(meaning, simple)
        hypotheses = meaning.hypotheses
        free = meaning.term.free.union(*(hypothesis.free for hypothesis in hypotheses))
        self.letters = sorted(free - self.structure.keys())
        self.integers = integers_in([meaning.term, *hypotheses])
        is_slow = is_costly(meaning.term)
        count = 1 if not self.letters else _ROWS_WITH_LIMITS if is_slow else ROWS
        count *= 3 if simple and self.letters and not is_slow else 1
        domain = Domain(tuple(self.letters), hypotheses, frozenset(self.integers))
        self._take(list(draw_rows(domain, count, simple, signed and not is_slow)))

    def _take(self, rows: list[Row]) -> None:
        self.rows, self._points = rows, table(self.letters, rows)

    def varied(
        self, rows: list[Row] | None = None, values: Mapping[str, Term] | None = None
    ) -> Sample:
        """At other points, or with other data."""
        other = copy(self)
        other.structure = {**self.structure, **(values or {})}
        other._take(self.rows if rows is None else rows)
        return other

    def values(self, term: Term) -> Column:
        if not self.rows:
            return []
        return self._points.values(numeric(term, tuple(self.structure.items())))

    def truths(self, relation: Term) -> list[bool | None]:
        """None where a side has no value."""
        return list(map(partial(compared, relation.op), *map(self.values, relation.args[:2])))

    def may_hold(self, relation: Term) -> bool:
        """A glance at one point, which is enough for most steps that do not."""
        return False not in self.varied(self.rows[:1]).truths(relation)

    def witness(self) -> dict[str, Term]:
        """The first point at which the statement fails, if any."""
        truths = self.truths(self.meaning.term)
        return self.point(self.rows[truths.index(False)]) if False in truths else {}

    def holds(self, relation: Term) -> bool:
        truths = self.truths(relation)
        return True in truths and False not in truths

    def point(self, row: Row) -> dict[str, Term]:
        return {name: num(value) for name, value in row.items()} | self.structure
