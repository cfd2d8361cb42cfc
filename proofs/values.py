"""The values of a statement's sides at a counterexample. They only explain a verdict."""

from collections.abc import Iterator, Mapping

from flint import arb, ctx, fmpq

from .kernel.errors import Rejected
from .kernel.evaluation import Evaluator
from .kernel.intervals import Interval
from .kernel.terms import Term, make, var
from .kernel.verdicts import Claim
from .notation.printer import RELATIONS, show

DIGITS = 10
_PRECISIONS = (128, 1024, 8192)
_LONGEST_EXACT_BITS = 40


def _comparisons(formula: Term) -> Iterator[tuple[Term, ...]]:
    if formula.op in ("and", "or", "not", "implies", "iff"):
        for part in formula.args:
            yield from _comparisons(part)
    elif formula.op in (*RELATIONS, "approx"):
        yield formula.args[:2]


def _value(term: Term) -> str | None:
    """`= 1/2` or `≈ 0.6931471806`, with only digits that are certain."""
    for bits in _PRECISIONS:
        with ctx.workprec(bits):
            try:
                value = Evaluator().value(term)
            except Rejected:
                continue
            if not isinstance(value, fmpq | Interval):
                return None
            if isinstance(value, fmpq) and value.height_bits() <= _LONGEST_EXACT_BITS:
                return f"= {value}"
            ball = arb(value) if isinstance(value, fmpq) else value.low.union(value.high)
            if ball.rel_accuracy_bits() > 4 * DIGITS:
                return f"≈ {ball.str(DIGITS, radius=False)}"
    return None


def values_at(claim: Claim, point: Mapping[str, Term]) -> dict[str, str]:
    """Of the defined letters and the sides, and of the gap between sides that look the same."""

    def value(term: Term) -> str | None:
        try:
            return _value(claim.meaning(term, point))
        except Rejected:  # a point need not give a function to a symbol that plays no part
            return None

    letters = [n for n, meaning in claim.definitions if meaning.sort == "v"]
    values = {var(name): value(var(name)) for name in letters if name in claim.statement.free}
    for left, right in _comparisons(claim.statement):
        values |= {side: value(side) for side in (left, right)}
        if values[left] == values[right] and str(values[left]).startswith("≈"):
            values[make("sub", left, right)] = value(make("sub", left, right))
    shown = {show(term): text for term, text in values.items() if text and term.op != "num"}
    return {term: text for term, text in shown.items() if term not in point and text[2:] != term}
