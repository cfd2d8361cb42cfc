"""A term as a function of one of its variables."""

from ...kernel.calculus import conditions, derivative
from ...kernel.terms import (
    Term,
    abstract,
    conjunction,
    fill,
    substitute,
)
from .algebra import cached, normal


def differentiated(term: Term, x: Term) -> Term:
    """As the kernel writes it."""
    return fill(derivative(abstract(term, x.value)), x)


@cached
def slope_of(term: Term, x: Term) -> Term:
    return normal(differentiated(term, x))


@cached
def smoothness(term: Term, x: Term) -> Term:
    """The condition under which a term is differentiable."""
    return fill(conjunction(conditions(abstract(term, x.value), smooth=True)), x)


def at(term: Term, x: Term, value: Term) -> Term:
    return substitute(term, {x.value: value})
