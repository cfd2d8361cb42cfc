"""Gives each demand a place of its own, and finds what became of those that have none."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Container, Iterable
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from ...kernel.terms import Term
from ...notation.printer import readable
from ..mathematics.occurrences import Occurrence
from ..mathematics.paper import on_paper
from .demands import Demand, Place, Wanted
from .index import ReadDocument

_LONGEST_EXCHANGE = 20
_MOST_COMPARED = 200  # formulas around the place where a missing one was expected
_LEAST_LIKENESS = 0.5
_SYMBOL = re.compile(r"\w+|[<>=!]=|\*\*|\S")


class Nearest(NamedTuple):
    offset: int
    found: Occurrence | None = None
    expected: Term | None = None


class Matching:
    def __init__(self, demands: list[Demand]) -> None:
        self.demands = demands
        self.places: dict[Demand, Place] = {}
        self.owners: dict[object, Demand] = {}
        after = 0
        for demand in sorted(demands, key=lambda demand: demand.optional):
            # Of several places, the next one down the page is the likeliest.
            demand.places.sort(key=lambda place: (place.offset < after, place.offset))
            if self._settle(demand, {demand}, _LONGEST_EXCHANGE * (not demand.optional)):
                after = self.places[demand].offset

    def rivals(self, demand: Demand) -> list[Demand]:
        """Those that hold a place which it could have had."""
        uses = (use for place in demand.places for use in place.uses)
        return list(dict.fromkeys(self.owners[use] for use in uses if use in self.owners))

    def retry(self, demand: Demand) -> None:
        """For one that has no place, after places were added."""
        self._settle(demand, {demand}, _LONGEST_EXCHANGE)

    def _settle(
        self, demand: Demand, moved: set[Demand], depth: int, barred: Container[object] = ()
    ) -> bool:
        """Takes a free place, or one whose owner can move to another."""
        taken = []
        for place in demand.places:
            if not any(use in barred for use in place.uses):
                rivals = {self.owners[use] for use in place.uses if use in self.owners} - {demand}
                if not rivals:
                    return self._take(demand, place)
                taken.append((place, rivals))
        for place, (rival, *others) in taken if depth else ():
            if not others and rival not in moved:
                moved.add(rival)
                if self._settle(rival, moved, depth - 1, place.uses) and all(
                    self.owners.get(use, demand) is demand for use in place.uses
                ):
                    return self._take(demand, place)
        return False

    def _take(self, demand: Demand, place: Place) -> bool:
        for use in self.places[demand].uses if demand in self.places else ():
            del self.owners[use]
        self.places[demand] = place
        self.owners |= dict.fromkeys(place.uses, demand)
        return True

    def unmet(self, held: Container[Demand]) -> list[tuple[Demand, int]]:
        """Each with the offset at which its neighbours in the derivation suggest that it stood.

        The demands in `held` count although they are optional.
        """
        found, expected = [], 0
        for demand in self.demands:
            if demand in self.places:
                expected = self.places[demand].offset
            elif demand in held or not demand.optional:
                low, high = demand.span
                found.append((demand, expected if low <= expected < high else low))
        return found


def symbols(term: Term) -> list[str]:
    return _SYMBOL.findall(readable(term))


def _likeness(wanted: Wanted, term: Term, random: Container[str]) -> float:
    ours, theirs = (symbols(on_paper(t, random)) for t in (wanted.term, term))
    return SequenceMatcher(None, ours, theirs, autojunk=False).ratio()


def nearest(
    demand: Demand,
    expected: int,
    read: ReadDocument,
    free: list[Occurrence],
    new: Container[Occurrence],
) -> Nearest:
    """`free` are the formulas that nothing accounts for, and `new` those that the lock lacks."""

    def start(found: Occurrence) -> int:
        return found.formula.start

    low, middle, high = (
        bisect_left(free, at, key=start) for at in (demand.span[0], expected, demand.span[1])
    )
    near = free[max(low, middle - _MOST_COMPARED) : min(high, middle + _MOST_COMPARED)]
    best, best_score = None, (_LEAST_LIKENESS, -math.inf)
    for found, wanted in product(near, demand.wanted):
        likeness = _best(wanted, read.terms[found].values(), read)
        score = likeness + _LEAST_LIKENESS * (found in new), -abs(start(found) - expected)
        if score > best_score:
            best, best_score = Nearest(start(found), found, wanted.term), score
    if best:
        return best
    if demand.quote and (remains := demand.quote.remains(read.words, demand.span)):
        offsets = read.words.offsets
        position = max(remains, key=lambda at: (remains[at], -abs(offsets[at] - expected)))
        return Nearest(offsets[position])
    if near and demand.wanted and not demand.quote:
        closest = min(near, key=lambda found: abs(start(found) - expected))
        if closest.link is None or not closest.readings or len(near) == 1:
            return Nearest(start(closest), closest, demand.wanted[0].term)
    return Nearest(expected)


def _best(wanted: Wanted, terms: Iterable[Term], read: ReadDocument) -> float:
    return max((_likeness(wanted, term, read.meanings.random) for term in terms), default=0)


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
