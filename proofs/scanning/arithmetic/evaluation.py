"""Rewrites a term for evaluation in balls: derivatives worked out, means and tails made finite."""

from __future__ import annotations

from functools import lru_cache

from flint import arb

from ...kernel.calculus import conditions, derivative
from ...kernel.meaning import core
from ...kernel.signature import BINDERS
from ...kernel.terms import ONE, ZERO, Term, abstract, fill, make, substitute, subterms, var
from ...transforms import transform

_CLOSE = arb(3) / 100  # a slow series is known to no more than this
_HOLDS = {"eq": (0,), "ne": (-1, 1), "lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}
_REWRITTEN = ("derivative", "expect", "integral_from", "integral_to", "integral_all")


def order(left: arb, right: arb) -> int | None:
    """The sign of `left - right`; 0 if they cannot be told apart, None if nothing is known."""
    gap = left - right
    if not gap.is_finite():
        return None
    if gap > 0 or gap < 0:
        return 1 if gap > 0 else -1
    return 0 if gap.rad() <= _CLOSE * (1 + abs(left.mid())) else None


def compared(relation: str, left: arb, right: arb) -> bool | None:
    found = order(left, right)
    return None if found is None else found in _HOLDS[relation]


@lru_cache(maxsize=1 << 12)
def numeric(term: Term, values: tuple[tuple[str, Term], ...] = ()) -> Term:
    """In the operators that `Points` knows, with values for its functions and its law."""
    return core(_rewritten(substitute(term, dict(values)) if values else term))


@lru_cache(maxsize=1 << 14)
def _is_plain(term: Term) -> bool:
    return term.op not in _REWRITTEN and all(map(_is_plain, term.args))


def _rewritten(term: Term) -> Term:
    if _is_plain(term):
        return term
    if term.op not in BINDERS:
        return term.with_args(map(_rewritten, term.args))
    x, outer = var(f"#{term.depth}"), list(map(_rewritten, term.args[:-1]))
    body = _rewritten(fill(term.args[-1], x))
    if term.op == "derivative":
        # The body's own value comes in, so that there is none where the body has none.
        return substitute(_slope(core(body), x) + ZERO * body, {x.value: outer[0]})
    if term.op == "expect" and outer[0].op == "uniform":  # over the outcomes from 0 on
        outcomes = outer[0].args[0]
        return make("sum", outcomes, abstract(body, x.value)) / (outcomes.args[1] + ONE)
    if not term.op.startswith("integral_"):
        return term.with_args([*outer, abstract(body, x.value)])
    end, far = outer[0] if outer else ZERO, x / (ONE - x)
    tails = {"integral_from": [end + far], "integral_to": [end - far]}.get(term.op, [far, -far])
    total = make("add", *(substitute(body, {x.value: at}) for at in tails)) / (ONE - x) ** 2
    return make("integral", ZERO, ONE, abstract(total, x.value))


def _slope(term: Term, x: Term) -> Term:
    """The kernel's derivative, and the chain rule through finite sums."""

    def is_sum(part: Term) -> bool:
        return part.op == "sum" and x.value in part.free and x.value not in part.args[0].free

    sums = list(filter(is_sum, subterms(term, enter=lambda part: part.op not in BINDERS)))
    letters = {part: var(f"#sum{term.depth}.{place}") for place, part in enumerate(sums)}
    outer = transform(term, lambda part, *_: letters.get(part))

    def partial(letter: Term) -> Term:
        body = abstract(outer, letter.value)
        conditions(body, smooth=True)  # refuses what is not elementary
        return fill(derivative(body), letter)

    total = partial(x)
    for part, letter in letters.items():
        index = var(f"#index{part.depth}.")
        inner = abstract(_slope(fill(part.args[1], index), x), index.value)
        total += partial(letter) * part.with_args([part.args[0], inner])
    return substitute(total, {letter.value: part for part, letter in letters.items()})
