"""Integrals and derivatives, and when a `d` is a differential."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....kernel.terms import ONE, Term, make, var
from .. import draft
from ..lexing.brackets import Span, outermost
from . import binders

if TYPE_CHECKING:
    from .parser import Parser

_NAME_IT = "give that a letter of its own"
_MINUS_INFINITY = make("neg", draft.INFINITY)


def _lacks_its_differential(parser: Parser) -> bool:
    """Whether an integral is open, and its variable is still to come."""
    return bool(parser.integrals) and not parser.integrals[-1]


def at_differential(parser: Parser) -> bool:
    if not _lacks_its_differential(parser):
        return False
    if parser.word() != "d" or parser.kind(1) not in ("letter", "accent"):
        return False
    return parser.word(1) != "d"


def _variable(parser: Parser) -> str:
    """Take the variable after a `d`."""
    start = parser.at
    parser.take_argument()
    if parser.accept("_"):
        parser.take_argument()
    return binders.index_name(parser, parser.value((start, parser.at)))


def integral(parser: Parser, low: Term | None, high: Term | None) -> Term:
    parser.integrals.append([])
    body = ONE if at_differential(parser) else parser.signed()
    if not parser.integrals[-1]:
        body = parser.sum(first=body)
    if at_differential(parser):
        parser.take()
        parser.integrals[-1].append(_variable(parser))
    found = parser.integrals.pop()
    if not found:
        parser.refuse("an integral needs its differential, such as dx")
    index = found[0]
    if parser.kind() == "(" and len(parser.kinds(parser.inside())) == 1:  # dμ(x)
        measure, index = var(index), binders.index_name(parser, parser.value(parser.take_group()))
        limits = [limit for limit in (low, high) if limit]
        return draft.opaque("integral_by", make("map", measure, body, value=index), *limits)
    if parser.factor_follows() and body is ONE and not at_differential(parser):
        parser.refuse("what follows the differential may belong to the integral")
    if low is None or high is None:
        domain = low or high or var(f"?range_of_{index}")
        return draft.opaque("integral_over", make("map", domain, body, value=index))
    limits = [limit for limit in (low, high) if limit not in (_MINUS_INFINITY, draft.INFINITY)]
    shapes = {(True, True): "_all", (True, False): "_to", (False, True): "_from"}
    shape = shapes.get((low is _MINUS_INFINITY, high is draft.INFINITY), "")
    return make("integral" + shape, *(limits if shape else (low, high)), body, value=index)


def differential_fraction(parser: Parser) -> Term | None:
    """Take a fraction that is a derivative, or that holds the differential of its integral."""
    start = parser.at
    parser.take()
    top, bottom = parser.take_argument(), parser.take_argument()
    above = _words(parser, top)
    if _is_quotient_of_differentials(parser, top, bottom):
        is_doubtful = above[0] == "d" and "d" in parser.variables
        if not is_doubtful or parser.choose("d as a differential", "d"):
            return _derivative(parser, top, bottom)
    elif _lacks_its_differential(parser) and _ends_in_a_differential(parser, top):
        parser.integrals[-1].append(above[-1])
        numerator = parser.value((top[0], top[1] - 2)) if top[1] - top[0] > 2 else ONE
        return make("div", numerator, parser.value(bottom))
    parser.at = start
    return None


def _words(parser: Parser, span: Span) -> list[str]:
    return [parser.tokens[at].text for at in outermost(parser.tokens, span)]


def _is_quotient_of_differentials(parser: Parser, top: Span, bottom: Span) -> bool:
    above, below = _words(parser, top), _words(parser, bottom)
    if above[:1] not in (["d"], ["partial"]) or below[:1] != above[:1] or len(below) < 2:
        return False
    if below[1] == "(":  # d/d(x^2) is an operator, and d/(d(d + 1)) is not
        is_bare = above[1:] == [] or (len(above) == 3 and above[1] == "^")
        letters = [token.text for token in parser.tokens[slice(*bottom)]]
        is_value = above[0] == "d" and ("d" in parser.variables or letters.count("d") > 1)
        return is_bare and not is_value
    return {"+", "-"}.isdisjoint(below) and below[1] not in ("^", "_")


def _ends_in_a_differential(parser: Parser, numerator: Span) -> bool:
    words = _words(parser, numerator)
    if words[-2:-1] != ["d"] or parser.tokens[numerator[1] - 1].kind != "letter":
        return False
    is_factor = "d" in parser.variables and "d" in _words(parser, (parser.at, parser.end))
    return {"+", "-", "integral"}.isdisjoint(words) and not is_factor


def _order(parser: Parser) -> int:
    count = parser.value(parser.take_argument()) if parser.accept("^") else ONE
    if count.op != "num" or count.value not in range(1, 10):
        parser.refuse(f"the order of a derivative must be a digit; if it is a power, {_NAME_IT}")
    return int(count.value.p)


def _differentiated_by(parser: Parser) -> list[str]:
    """Take a derivative's denominator. A variable comes as often as its order says."""
    found = []
    while parser.word() in ("d", "partial"):
        parser.take()
        is_grouped = parser.kind() in ("(", "{") and "^" in parser.kinds(parser.inside())
        if is_grouped or parser.kind() not in ("letter", "accent", "word", "(", "{"):
            parser.refuse(f"a derivative is by a variable, not by an expression; {_NAME_IT}")
        found += [_variable(parser)] * _order(parser)
    return found


def _numerator(parser: Parser, names: list[str]) -> Term | None:
    """Take a derivative's numerator, and return the function if it stands there."""
    parser.take()
    order = _order(parser)
    if order != len(names):
        reason = f"this derivative has order {order} above the line and {len(names)} below"
        if order < len(names) > len(set(names)):
            reason += f"; if it is by a power of {names[0]}, {_NAME_IT}"
        parser.refuse(reason)
    return parser.sum() if parser.kind() else None


def _derivative(parser: Parser, top: Span, bottom: Span) -> Term:
    names = parser.within(bottom, lambda: _differentiated_by(parser))
    body, outside = parser.within(top, lambda: _numerator(parser, names)), list[Term]()
    if body is None:
        body, outside = binders.operand(parser, names, is_linear=False, stays_free=True)
    # A letter that is differentiated on its own must be a function of the variable.
    is_explicit = all(draft.mentions(body, name) for name in names)
    for name in reversed(names):
        if is_explicit:
            body = make("derivative", var(name), body, value=name)
        else:
            body = draft.opaque("derivative_of", body, var(name))
    return make("mul", body, *outside) if outside else body
