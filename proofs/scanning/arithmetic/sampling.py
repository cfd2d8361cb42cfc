"""A statement's values at ordinary points. They decide what to ask the kernel, and nothing more."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from functools import partial
from random import Random

from flint import arb, fmpq

from ...kernel.meaning import core
from ...kernel.terms import (
    ONE,
    TWO,
    ZERO,
    Term,
    abstract,
    conjunction,
    make,
    num,
    subterms,
    var,
)
from ...notation.formulas.names import stem_of
from ...prover.numeric.tables import Column, Points
from .evaluation import compared, numeric
from .interpretation import LAW, OUTCOME, Meaning

ROWS = 16
_ROWS_WITH_LIMITS = 4  # each has a long sum or an integral to work out
_TRIES = 3
_COUNTS, _INDICES = frozenset("nNmMT"), frozenset("kKijd")
SMALL = frozenset(("epsilon", "delta", "eta"))
_SHARES = SMALL | {"p", "q", "P"}
_SCALES = frozenset(("sigma", "lam"))
_SIMPLE = [fmpq(*pair) for pair in ((2, 1), (1, 2), (3, 1), (1, 1), (1, 4), (5, 1), (3, 4))]
_EXTREME = [fmpq(*pair) for pair in ((1, 100), (10, 1), (99, 100), (100, 1), (0, 1))]
Row = dict[str, fmpq]


def integers_in(terms: Iterable[Term]) -> set[str]:
    """The letters that are declared integers, or must be for the terms to have a value."""
    whole = ("integer", "between", "from", "factorial", "binomial")
    parts = list(subterms(*terms))
    found = {name for part in parts if part.op in whole for name in part.free}
    signs = [part.args[1] for part in parts if part.op == "pow" and part.args[0].op == "neg"]
    return found.union(*(exponent.free for exponent in signs))


def customary(name: str) -> list[Term]:
    """What a reader takes for granted of a letter."""
    stem, x = stem_of(name.partition("(")[0]), var(name)
    if stem in _COUNTS | _INDICES:
        return [make("integer", x), make("ge", x, ONE)]
    if stem in _SHARES:
        return [make("gt", x, ZERO), make("lt", x, ONE)]
    return [make("gt", x, ZERO)] if stem in _SCALES else []


def function(value: Term, *parameters: str) -> Term:
    for name in reversed(parameters):
        value = make("lambda", abstract(value, name), value=name)
    return value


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
        elif stem_of(name) in _SHARES:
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
        self._random, self._simple, self._signed = Random(0), simple, signed
        self._costly = is_costly(meaning.term)
        count = 1 if not self.letters else _ROWS_WITH_LIMITS if self._costly else ROWS
        count *= 3 if simple and self.letters and not self._costly else 1
        tries = count * (_TRIES if hypotheses else 1)
        columns = {name: self._column(name, tries) for name in self.letters}
        self._take([{name: columns[name][i] for name in self.letters} for i in range(tries)])
        if hypotheses:
            truths = self._points.truths(core(conjunction(hypotheses)))
            rows = [row for row, truth in zip(self.rows, truths, strict=True) if truth]
            self._take(rows[:count])

    def _take(self, rows: list[Row]) -> None:
        self.rows = rows
        columns = {var(name): [arb(row[name]) for row in rows] for name in self.letters}
        self._points = Points(len(rows), columns)

    def _column(self, name: str, count: int) -> list[fmpq]:
        own = [h for h in self.meaning.hypotheses if h.free == {name}]
        bounds = [part.value for part in subterms(*map(core, own)) if part.op == "num"]
        for restrictions in ([*own, *customary(name)], own):
            is_whole = name in self.integers or make("integer", var(name)) in restrictions
            pool = self._pool(name, is_whole, bounds, count)
            if restrictions:
                table = Points(len(pool), {var(name): list(map(arb, pool))})
                truths = table.truths(core(conjunction(restrictions)))
                exact = [x for x, truth in zip(pool, truths, strict=True) if truth]
                pool = exact
            if pool:
                break
        pool = pool or [fmpq(1)]
        if self._simple:  # the simplest values come first
            return [self._random.choice(pool[: 2 + i // 3]) for i in range(count)]
        return [pool[i % len(pool)] for i in range(count)]

    def _pool(self, name: str, is_whole: bool, bounds: list[fmpq], count: int) -> list[fmpq]:
        draw, signed = self._random.randrange, self._signed and not self._costly
        if self._simple:
            near = [bound + step for bound in bounds for step in (0, 1, -1, bound, -bound / 2)]
            pool = [*_SIMPLE, *near, *_EXTREME, *[-x for x in _SIMPLE if signed]]
            return list(dict.fromkeys(x for x in pool if x.q == 1 or not is_whole))
        if is_whole:
            low, high = (5, 13) if stem_of(name) in _COUNTS else (2, 5)
            pool = [fmpq(draw(low, high)) for _ in range(count)]
            near = [fmpq(bound.floor() + draw(-3, 9)) for bound in bounds if abs(bound) > 3]
            return pool + near * 4
        sizes = (97, 97, 700, 97, 400, -97, 300, -400) if signed else (97, 97, 400)
        pool = [fmpq(draw(3, abs(s)) * (1 if s > 0 else -1), 97) for s in self._picks(sizes, count)]
        return pool + [bound * fmpq(draw(5, 190), 97) for bound in bounds * 4 if bound]

    def _picks(self, sizes: tuple[int, ...], count: int) -> list[int]:
        """The first points lie between 0 and 1, where most formulas have a value."""
        return [sizes[0] if i < 3 else self._random.choice(sizes) for i in range(count)]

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
