"""Finds what became of a demand that has no place, and how that differs from it."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Container
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from ...kernel.terms import Term
from ...notation.printer import readable
from ..mathematics.occurrences import Occurrence
from .demands import Demand
from .index import Index

_MOST_COMPARED = 200  # formulas on each side of the place where a missing one was expected
_LEAST_LIKENESS = 0.5
_SYMBOL = re.compile(r"\w+|[<>=!]=|\*\*|\S")


class Nearest(NamedTuple):
    offset: int
    found: Occurrence | None = None
    expected: Term | None = None


def nearest(
    demand: Demand, expected: int, index: Index, free: list[Occurrence], new: Container[Occurrence]
) -> Nearest:
    """`free` are the formulas that nothing accounts for, and `new` those that the lock lacks."""
    low, middle, high = (
        bisect_left(free, at, key=_start) for at in (demand.span[0], expected, demand.span[1])
    )
    near = free[max(low, middle - _MOST_COMPARED) : min(high, middle + _MOST_COMPARED)]
    best, best_score = None, (_LEAST_LIKENESS, -math.inf)
    for found, wanted in product(near, demand.wanted):
        likeness = _likeness(wanted.term, found, index) + _LEAST_LIKENESS * (found in new)
        score = likeness, -abs(_start(found) - expected)
        if score > best_score:
            best, best_score = Nearest(_start(found), found, wanted.term), score
    if best:
        return best
    if demand.quote and (remains := demand.quote.remains(index.words, demand.span)):
        offsets = index.words.offsets
        position = max(remains, key=lambda at: (remains[at], -abs(offsets[at] - expected)))
        return Nearest(offsets[position])
    if near and demand.wanted and not demand.quote:
        closest = min(near, key=lambda found: abs(_start(found) - expected))
        if closest.link is None or not closest.readings or len(near) == 1:
            return Nearest(_start(closest), closest, demand.wanted[0].term)
    return Nearest(expected)


def _start(found: Occurrence) -> int:
    return found.formula.start


def _likeness(wanted: Term, found: Occurrence, index: Index) -> float:
    """That of the closest reading, from 0 to 1."""
    ours, *theirs = (
        _SYMBOL.findall(readable(index.meanings.on_paper(term)))
        for term in (wanted, *index.terms[found].values())
    )
    ratios = (SequenceMatcher(None, ours, symbols, autojunk=False).ratio() for symbols in theirs)
    return max(ratios, default=0)


def difference(expected: Term, found: Term) -> str:
    """The parts that differ, as `old → new`."""
    while True:
        if (expected.op, len(expected.args)) != (found.op, len(found.args)):
            break
        changed = [
            pair for pair in zip(expected.args, found.args, strict=True) if pair[0] is not pair[1]
        ]
        if len(changed) != 1 or changed[0][0].loose or changed[0][1].loose:
            break
        expected, found = changed[0]
    return f"{readable(expected)} → {readable(found)}"
