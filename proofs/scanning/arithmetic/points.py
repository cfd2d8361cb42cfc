"""Draws points that satisfy some hypotheses, from the ranges that are usual for their letters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from random import Random
from typing import NamedTuple

from flint import arb, fmpq

from ...kernel.meaning import core
from ...kernel.terms import ONE, ZERO, Term, conjunction, make, subterms, var
from ...notation.formulas.names import stem_of
from ...prover.numeric.tables import Points

_TRIES = 3
_COUNTS, _INDICES = frozenset("nNmMT"), frozenset("kKijd")
SMALL = frozenset(("epsilon", "delta", "eta"))
SHARES = SMALL | {"p", "q", "P"}
_SCALES = frozenset(("sigma", "lam"))
_SIMPLE = [fmpq(*pair) for pair in ((2, 1), (1, 2), (3, 1), (1, 1), (1, 4), (5, 1), (3, 4))]
_EXTREME = [fmpq(*pair) for pair in ((1, 100), (10, 1), (99, 100), (100, 1), (0, 1))]
_PRIME = 97  # as a denominator, it makes coincidences rare
_POSITIVE_ENDS = (97, 97, 400)  # of the ranges of numerators
_SIGNED_ENDS = (97, 97, 700, 97, 400, -97, 300, -400)
Row = dict[str, fmpq]


class Domain(NamedTuple):
    letters: tuple[str, ...]
    hypotheses: tuple[Term, ...]
    integers: frozenset[str]


def customary(name: str) -> list[Term]:
    """What a reader takes for granted of a letter."""
    stem, x = stem_of(name.partition("(")[0]), var(name)
    if stem in _COUNTS | _INDICES:
        return [make("integer", x), make("ge", x, ONE)]
    if stem in SHARES:
        return [make("gt", x, ZERO), make("lt", x, ONE)]
    return [make("gt", x, ZERO)] if stem in _SCALES else []


def table(letters: Iterable[str], rows: Sequence[Row]) -> Points:
    return Points(len(rows), {var(name): [arb(row[name]) for row in rows] for name in letters})


def _satisfying(conditions: Sequence[Term], letters: Iterable[str], rows: list[Row]) -> list[Row]:
    if not conditions:
        return rows
    return list(compress(rows, table(letters, rows).truths(core(conjunction(conditions)))))


@lru_cache(maxsize=1 << 8)  # the steps of a section mostly share their letters
def draw_rows(domain: Domain, count: int, simple: bool, signed: bool) -> tuple[Row, ...]:
    """At most `count`, and always the same. Simple ones include the ends of ranges."""
    tries = count * (_TRIES if domain.hypotheses else 1)
    drawing = _Drawing(domain, tries, simple, signed)
    columns = {name: drawing.column(name) for name in domain.letters}
    rows: list[Row] = [{name: columns[name][i] for name in columns} for i in range(tries)]
    return tuple(_satisfying(domain.hypotheses, domain.letters, rows)[:count])


class _Drawing:
    def __init__(self, domain: Domain, count: int, simple: bool, signed: bool) -> None:
        self._domain, self._count, self._simple, self._signed = domain, count, simple, signed
        self._random = Random(0)

    def column(self, name: str) -> list[fmpq]:
        pool = self._allowed(name)
        if self._simple:  # the simplest values come first
            return [self._random.choice(pool[: 2 + i // 3]) for i in range(self._count)]
        return [pool[i % len(pool)] for i in range(self._count)]

    def _allowed(self, name: str) -> list[fmpq]:
        """By the hypotheses on this letter alone, and by custom unless they overrule it."""
        own = [h for h in self._domain.hypotheses if h.free == {name}]
        bounds = [part.value for part in subterms(*map(core, own)) if part.op == "num"]
        for restrictions in ([*own, *customary(name)], own):
            is_whole = name in self._domain.integers or make("integer", var(name)) in restrictions
            pool = self._pool(name, is_whole, bounds)
            if rows := _satisfying(restrictions, [name], [{name: x} for x in pool]):
                return [row[name] for row in rows]
        return [fmpq(1)]

    def _pool(self, name: str, is_whole: bool, bounds: list[fmpq]) -> list[fmpq]:
        draw = self._random.randrange
        if self._simple:
            near = [bound + step for bound in bounds for step in (0, 1, -1, bound, -bound / 2)]
            pool = [*_SIMPLE, *near, *_EXTREME, *[-x for x in _SIMPLE if self._signed]]
            return list(dict.fromkeys(x for x in pool if x.q == 1 or not is_whole))
        if is_whole:
            low, high = (5, 13) if stem_of(name) in _COUNTS else (2, 5)
            pool = [fmpq(draw(low, high)) for _ in range(self._count)]
            near = [fmpq(bound.floor() + draw(-3, 9)) for bound in bounds if abs(bound) > 3]
            return pool + near * 4
        # The first points lie between 0 and 1, where most formulas have a value.
        choices = _SIGNED_ENDS if self._signed else _POSITIVE_ENDS
        ends = [_PRIME if i < 3 else self._random.choice(choices) for i in range(self._count)]
        pool = [fmpq(draw(3, abs(end)) * (1 if end > 0 else -1), _PRIME) for end in ends]
        return pool + [bound * fmpq(draw(5, 190), _PRIME) for bound in bounds * 4 if bound]
