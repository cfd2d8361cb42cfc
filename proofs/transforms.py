"""Rebuilds a term, by a function that looks at each of its parts."""

from collections.abc import Callable
from functools import partial

from .kernel.terms import Term, rebuilt

Visit = Callable[[Term, int], Term]
Visitor = Callable[[Term, int, Visit], Term | None]


def _walked(term: Term, level: int, state: tuple[Visitor, dict[tuple[Term, int], Term]]) -> Term:
    visit, done = state
    result = done.get((term, level)) or visit(term, level, partial(_walked, state=state))
    done[term, level] = result = result or rebuilt(term, level, _walked, state)
    return result


def transform(term: Term, visit: Visitor) -> Term:
    """`visit(subterm, binders above it, walk)` gives a result, or None to go in."""
    return _walked(term, 0, (visit, {}))
