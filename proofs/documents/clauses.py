"""In "A for x > 0, and B for x < 0", each claim has a condition of its own."""

from __future__ import annotations

from collections.abc import Container
from itertools import pairwise

from ..kernel.meaning import core
from ..kernel.terms import Term
from .english.words import Words
from .mathematics.occurrences import Occurrence

_JOINING = frozenset(("and", "but", "while", "whereas"))
_MOST_CHAINS = 50  # in one sentence; more are the cells of a table


def of_other_clauses(
    chains: list[list[Occurrence]], conditions: Container[Occurrence], words: Words
) -> dict[Occurrence, set[Occurrence]]:
    """For each claim, the conditions of its sentence that those of its own clause replace."""
    clauses = _clauses(chains, conditions, words) if 2 < len(chains) <= _MOST_CHAINS else []
    given = [[found for found in clause if found in conditions] for clause in clauses]
    replaced: dict[Occurrence, set[Occurrence]] = {}
    for clause, own in zip(clauses, given, strict=True):
        others = [found for row in given if row is not own for found in row]
        lost = {other for other in others if any(_replaces(new, other) for new in own)}
        replaced |= dict.fromkeys(clause, lost)
    return replaced


def _clauses(
    chains: list[list[Occurrence]], conditions: Container[Occurrence], words: Words
) -> list[list[Occurrence]]:
    """Each has a claim."""
    clauses = [[*chains[0]]]
    for before, chain in pairwise(chains):
        between = range(words.places[before[0].number] + 1, words.places[chain[0].number])
        is_joined = any(words.words[at] in _JOINING and words.follows_a_pause(at) for at in between)
        if is_joined and any(found not in conditions for found in clauses[-1]):
            clauses.append([])
        clauses[-1] += chain
    if clauses[1:] and all(found in conditions for found in clauses[-1]):
        clauses[-2:] = [clauses[-2] + clauses[-1]]
    return clauses


def _ordered(found: Occurrence) -> list[tuple[Term, ...]]:
    """The smaller side and the larger. An equation has both orders."""
    term = found.readings[0].term if found.readings else None
    orders = {"lt": [1], "le": [1], "gt": [-1], "ge": [-1], "eq": [1, -1]}
    return [term.args[::order] for order in orders.get(term.op, ())] if term else []


def _replaces(new: Occurrence, old: Occurrence) -> bool:
    """It bounds the same side or leaves no room. In "A for x > 0, and B for x < 1", B has both."""
    return any(
        (a is c and a.free)
        or (b is d and b.free)
        or (a is d and a.free and _is_at_most(b, c))
        or (b is c and b.free and _is_at_most(d, a))
        for a, b in _ordered(new)
        for c, d in _ordered(old)
    )


def _is_at_most(first: Term, second: Term) -> bool:
    if first.free or second.free:
        return first is second
    low, high = core(first), core(second)
    return low is high or (low.op == high.op == "num" and low.value <= high.value)
