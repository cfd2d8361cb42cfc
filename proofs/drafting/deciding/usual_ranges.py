"""What a reader might take for granted of a step. It is only ever proposed, in a comment."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.terms import ZERO, Term, make, substitute, subterms
from ...notation.sugar import sugared
from ...scanning.arithmetic.points import customary
from ...scanning.arithmetic.sampling import integers_in
from ...scanning.deciding.proving import where_defined
from ...scanning.text.statements import context_of
from ..entries import Facts
from ..writing.chains import mirrored
from ..writing.expressions import unwritable

_MOST_OF_A_KIND = 8
_NEVER_NEGATIVE = ("norm", "Var", "P")


def _is_range(condition: Term) -> bool:
    inner = condition.args[0] if condition.op == "not" else condition
    return inner.op in ("lt", "le", "eq", "integer")


def _facing(condition: Term) -> Term:
    """`x > 0` rather than `0 < x`."""
    if condition.op in ("lt", "le") and not condition.args[0].free:
        return mirrored(condition)
    return condition


def _factors(term: Term) -> list[Term]:
    if term.op in ("mul", "div"):
        return [factor for arg in term.args for factor in _factors(arg)]
    return _factors(term.args[0]) if term.op in ("pow", "sqrt") else [term]


def _signs(term: Term) -> Iterator[Term]:
    """What divides, or is raised to a letter, is usually positive."""
    for part in subterms(term):
        is_raised = part.op == "pow" and part.args[1].free
        for operand in part.args[1:] if part.op == "div" else part.args[:1] if is_raised else ():
            yield from (make("gt", factor, ZERO) for factor in _factors(operand))
        if part.op == "call" and part.value in _NEVER_NEGATIVE:
            yield make("ge", part, ZERO)


def _some(conditions: Iterator[Term]) -> list[Term]:
    fit = (c for c in dict.fromkeys(conditions) if c.free and not c.loose and not unwritable(c))
    return list(fit)[:_MOST_OF_A_KIND]


def usual_conditions(term: Term, facts: Facts) -> list[list[Term]]:
    """Lists of conditions, the strongest first. In each, the most natural come last."""
    meaning = context_of(facts).claim().meaning(term)
    conditions = [p for c in where_defined(meaning) for p in (c.args if c.op == "and" else [c])]
    domain = _some(_facing(sugared(c)) for c in conditions if _is_range(c))
    for fact in reversed(facts):
        term = substitute(term, {fact.symbol: fact.term}) if fact.symbol else term
    parts = subterms(meaning, enter=lambda part: part.op not in ("call", "at"))
    letters, whole = [part for part in parts if part.op == "var"], integers_in([meaning])
    usual = [c for x in letters for c in customary(x.value) or [make("gt", x, ZERO)]]
    usual += [make("integer", x) for x in letters if x.value in whole]
    choices = [[*domain, *_some(_signs(term)), *usual], [*domain, *usual], domain]
    return [list(dict.fromkeys(reversed(choice)))[::-1] for choice in choices]
