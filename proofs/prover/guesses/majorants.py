"""Guesses, from numbers alone, how a sequence behaves from some index on."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import arb, fmpq

from ...kernel.terms import ONE, TWO, Term, num, var
from ..core.context import Context
from ..core.looking import samples
from ..numeric.rationals import rational, simplest_between
from ..numeric.tables import Column, Points
from ..symbolic.slopes import at

OFFSETS = (*range(9), 10, 12, 16, 24, 32, 48, 64, 100, 300, 1_000, 10**4, 10**6, 10**9)
LATEST_START = OFFSETS.index(100)
PARAMETER_ROWS = 12


class Majorant(NamedTuple):
    start: int
    term: Term


class Sequences:
    """Terms at indices from `first` on, for a few values of their other variables."""

    def __init__(self, ctx: Context, k: Term, first: int, term: Term) -> None:
        others = [var(name) for name in sorted(term.free) if name != k.value]
        drawn = samples(ctx, *others) if others else Points(1)
        self.k, self.width = k, min(drawn.count, PARAMETER_ROWS)
        self.indices = [first + offset for offset in OFFSETS]
        self.points = drawn.rows([*range(self.width)] * len(OFFSETS), others)
        self.points.columns[k] = [arb(n) for n in self.indices for _ in range(self.width)]

    def values(self, term: Term) -> list[Column]:
        """For each index."""
        column = self.points.values(term)
        return [column[i * self.width : (i + 1) * self.width] for i in range(len(OFFSETS))]

    def settled(self, *terms: Term) -> int:
        """The position among the indices from which no term is seen to be negative."""
        rows = [(i, row) for term in terms for i, row in enumerate(self.values(term))]
        return max((i + 1 for i, row in rows if any(x < 0 for x in row)), default=0)

    def majorants(self, loss: Term, growth: Term = ONE) -> Iterator[Majorant]:
        """Terms `g >= 0` with `loss <= growth*g(k) - g(k + 1)` from a start on, earliest first.

        A multiple of the loss serves for a geometric tail, and of `k * loss` for a power of k.
        """
        k, shapes = self.k, []
        for shape in (loss, (k + ONE) * loss, (k + TWO) * loss):
            drop = growth * shape - at(shape, k, k + ONE)
            needs = [_largest(row) for row in self.values(loss / drop)]
            seen = [need for need in needs if need is not None]  # a steep tail runs out of digits
            if len(seen) > 1 and seen[-1] <= 2 * seen[-2]:
                shapes.append((shape, self.settled(drop, shape), needs))
        for position in range(LATEST_START + 1):
            for shape, earliest, needs in shapes:
                if position >= earliest and needs[position] is not None:
                    most = max(need for need in needs[position:] if need is not None)
                    for slack in (fmpq(5, 4), fmpq(101, 100)):
                        factor = simplest_between(most, most * slack)
                        yield Majorant(self.indices[position], num(factor) * shape)


def _largest(values: Column) -> fmpq | None:
    finite = [x.lower() for x in values if x.is_finite()]
    return rational(max(finite)) if finite else None
