"""Which relations a file can write as one chain, such as `0 < x <= 1`."""

from __future__ import annotations

from ...kernel.terms import Term, make
from ...scanning.text.statements import Fact
from ..entries import Cue
from .expressions import printed_numeral

MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


def mirrored(inequality: Term) -> Term:
    """`b > a` for `a < b`."""
    return make(MIRRORED[inequality.op], *reversed(inequality.args))


def continues(first: Term, second: Term) -> bool:
    """Whether the two can be written as one chain."""
    return (
        all(
            link.op in ("lt", "le", "gt", "ge", "eq", "ne")
            or (link.op == "approx" and printed_numeral(link))
            for link in (first, second)
        )
        and first.args[1] is second.args[0]
    )


def _are_aligned(first: Term, second: Term) -> bool:
    """`x > 0 < y` would be hard to read."""
    return len({op[0] for op in (first.op, second.op) if op in MIRRORED}) < 2


def chains_of(facts: list[Fact]) -> list[list[Term]]:
    chains: list[list[Term]] = []
    for last, fact in zip([None, *facts], facts, strict=False):
        if last and fact.cue == Cue.TACIT and not chains[-1][1:] and last.term.op in ("gt", "ge"):
            from_below = mirrored(last.term)
            if fact.term.op in ("lt", "le") and continues(from_below, fact.term):
                chains[-1] = [from_below, fact.term]
                continue
        is_beside = last and last.location == fact.location and _are_aligned(last.term, fact.term)
        if is_beside and continues(chains[-1][-1], fact.term):
            chains[-1].append(fact.term)
        else:
            chains.append([fact.term])
    return chains
