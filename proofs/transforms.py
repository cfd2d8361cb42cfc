"""Rebuilds a term, by a function that looks at each of its parts."""

from collections.abc import Callable

from .kernel.terms import Term, rebuilt

Visit = Callable[[Term, int], Term]
Visitor = Callable[[Term, int, Visit], Term | None]


class _Walk:
    def __init__(self, visit: Visitor) -> None:
        self.visit = visit
        self.done: dict[tuple[Term, int], Term] = {}

    def walk(self, term: Term, level: int) -> Term:
        return _walked(term, level, self)


def _walked(term: Term, level: int, state: _Walk) -> Term:
    result = state.done.get((term, level)) or state.visit(term, level, state.walk)
    state.done[term, level] = result = result or rebuilt(term, level, _walked, state)
    return result


def transform(term: Term, visit: Visitor) -> Term:
    """`visit(subterm, binders above it, walk)` gives a result, or None to go in."""
    return _walked(term, 0, _Walk(visit))
