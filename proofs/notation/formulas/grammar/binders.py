"""Operators that bind a variable: sums, products, extrema and limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....kernel.terms import ONE, Term, make, subterms, var
from .. import draft
from ..lexing.brackets import ENDS_OPERAND, Span, outermost
from . import calculus, groups, relations

if TYPE_CHECKING:
    from .parser import Parser

_KERNEL = {
    "sum": "sum",
    "product": "product",
    "sup": "sup",
    "max": "sup",
    "inf": "inf",
    "min": "inf",
}
LETTERS = {"Sigma": "sum", "Pi": "product"}  # operators where an index stands below them


def read(parser: Parser) -> Term:
    sign = parser.take().text
    name = LETTERS.get(sign, sign)
    lower: Span | None = None
    upper: Term | None = None
    while True:
        if lower is None and parser.accept("_"):
            lower = parser.take_argument()
        elif upper is None and parser.accept("^"):
            upper = parser.value(parser.take_argument())
        else:
            break
    if name == "integral":
        low = lower and draft.as_tuple(groups.arguments(parser, lower))
        return calculus.integral(parser, low, upper)
    if lower is None:
        return _without_index(parser, name, upper)
    if name.startswith("lim"):
        return _limit(parser, name, lower)
    ranges = _ranges(parser, lower, upper, over_integers=name in ("sum", "product"))
    body, outside = operand(parser, [index for index, _ in ranges], is_linear=name == "sum")
    for index, domain in reversed(ranges):
        body = make(_KERNEL.get(name, "map"), domain, body, value=index)
        body = body if name in _KERNEL else draft.opaque(name + "_over", body)
    return make("mul", body, *outside) if outside else body


def _without_index(parser: Parser, name: str, upper: Term | None) -> Term:
    if name in ("max", "min") and parser.kind() in ("(", "[", "\\{", "{") and upper is None:
        span = parser.take_group()
        while parser.kinds(span) in (["("], ["\\{"]) and parser.tokens[span[0] - 1].kind == "{":
            span = span[0] + 1, span[1] - 1
        items = groups.arguments(parser, span)
        if len(items) == 1 and items[0].op == "num":
            parser.refuse(f"{name} needs several values")
        is_listed = len(items) > 1 and draft.DOTS not in items
        return make(name, *items) if is_listed else draft.opaque(name + "_of", *items)
    return draft.opaque(name + "_of", parser.signed(), *([upper] if upper else []))


def _ranges(
    parser: Parser, lower: Span, upper: Term | None, over_integers: bool
) -> list[tuple[str, Term]]:
    """Each index under an operator, with the set over which it runs."""
    if not parser.places(lower, "relation"):
        indices = [index_name(parser, parser.value(item)) for item in parser.items(lower)]
        unstated = upper and _integers(var("?first_index"), upper)
        return [(index, unstated or var(f"?range_of_{index}")) for index in indices]
    colons = parser.places(lower, ":")
    if colons:
        *outer, (index, domain) = _ranges(parser, (lower[0], colons[0]), upper, over_integers)
        condition = relations.condition(parser, (colons[0] + 1, lower[1]))
        return [*outer, (index, make("filter", domain, condition, value=index))]
    condition = relations.condition(parser, lower)
    parts = condition.args if condition.op == "and" else (condition,)
    first = parts[0]
    if len(parts) == 2 and over_integers and upper is None:
        second = parts[1]
        if {first.op, second.op} <= {"le", "lt"} and first.args[1] is second.args[0]:
            low = first.args[0] if first.op == "le" else _next_above(parser, first.args[0])
            high = second.args[1]
            if second.op == "lt" and high is not draft.INFINITY:
                high = make("sub", _rounded(parser, "ceiling", high), ONE)
            return [(index_name(parser, first.args[1]), _integers(low, high))]
    ranges = [_range(parser, part, upper, over_integers) for part in parts]
    if all(ranges) and len({found[0] for found in ranges if found}) == len(ranges):
        return [found for found in ranges if found]
    letters = [draft.name_of(part) for part in subterms(first) if part.op in ("var", "call")]
    index = next(filter(None, letters), None) or index_name(parser, first)
    return [_filtered(index, condition, upper)]


def _rounded(parser: Parser, op: str, limit: Term) -> Term:
    """A document's limits are integers by custom. A statement's may be any numbers."""
    is_whole = limit.op == "num" and limit.value.q == 1
    return make(op, limit) if parser.is_statement and not is_whole else limit


def _next_above(parser: Parser, limit: Term) -> Term:
    return make("add", _rounded(parser, "floor", limit), ONE)


def _range(
    parser: Parser, condition: Term, upper: Term | None, over_integers: bool
) -> tuple[str, Term] | None:
    if len(condition.args) != 2 or condition.args[0].op == "num":
        return None
    index, limit = draft.name_of(condition.args[0]), condition.args[1]
    if index and condition.op == "in" and upper is None:
        return index, limit
    if index and condition.op == "eq":
        return index, _integers(limit, upper or var("?last_index"))
    if index and condition.op in ("ge", "gt") and over_integers and limit.op in ("num", "neg"):
        low = limit if condition.op == "ge" else _next_above(parser, limit)
        return index, _integers(low, upper or draft.INFINITY)
    return None


def _filtered(index: str, condition: Term, upper: Term | None) -> tuple[str, Term]:
    domain = _integers(var("?first_index"), upper) if upper else var(f"?range_of_{index}")
    return index, make("filter", domain, condition, value=index)


def _integers(low: Term, high: Term) -> Term:
    return make("from", low) if high is draft.INFINITY else make("between", low, high)


def index_name(parser: Parser, term: Term) -> str:
    name = draft.name_of(term)
    if name is None or term.op == "num":
        parser.refuse("the variable under this operator cannot be told")
    return name


def operand(
    parser: Parser, indices: list[str], is_linear: bool, stays_free: bool = False
) -> tuple[Term, list[Term]]:
    """An operator's body, and the factors after it that this reading leaves outside."""
    parser.bound += indices
    start = parser.at
    needed, possible = _reach(parser, indices)
    is_bracketed = parser.kind() in ("(", "[", "\\{") and parser.inside()[1] + 1 == possible[0]
    reach = needed if needed and not stays_free else possible[0]
    if reach < possible[-1] and not is_bracketed and parser.choose("how far an operator reaches"):
        reach = possible[-1]
    body = parser.sum(until=reach)
    del parser.bound[-len(indices) :]
    if is_linear or body.op != "mul" or parser.kinds((start, parser.at)) in (["("], ["["]):
        return body, []
    inside = list(body.args)
    while len(inside) > 1 and not any(_depends(inside[-1], index) for index in indices):
        inside.pop()
    if len(inside) == len(body.args) or not parser.choose("how far an operator reaches", -start):
        return body, []
    return make("mul", *inside) if inside[1:] else inside[0], list(body.args[len(inside) :])


def _depends(term: Term, index: str) -> bool:
    return draft.mentions(term, index) and not (term.op in _KERNEL and term.value == index)


def _reach(parser: Parser, indices: list[str]) -> tuple[int, list[int]]:
    """Where the last term that names an index ends, and every place where the body may end."""
    tokens, ends, needed, named = parser.tokens, [], 0, False
    in_bars = False
    last = parser.end
    for at in outermost(tokens, (parser.at, parser.end)):
        token = tokens[at]
        after_operand = at > parser.at and (
            tokens[at - 1].kind in ENDS_OPERAND or (tokens[at - 1].kind in "|‖" and not in_bars)
        )
        if token.kind in ("|", "‖"):
            if after_operand and not in_bars and token.kind == parser.open_bar:
                last = at
                break
            in_bars = not in_bars
        elif token.kind in ("+", "-") and after_operand and not in_bars:
            ends.append(at)
            needed, named = at if named else needed, False
        inner = tokens[at : (token.partner or at) + 1]
        if ends and any(part.kind == "big" for part in inner):
            return needed, ends
        named = named or any(part.kind == "letter" and part.text in indices for part in inner)
    return last if named else needed, [*ends, last]


def _limit(parser: Parser, name: str, lower: Span) -> Term:
    approach = relations.condition(parser, lower)
    if approach.value != "?tends_to":
        parser.refuse("a limit needs a variable and the point that it tends to")
    index, point = index_name(parser, approach.args[0]), approach.args[1]
    body, _ = operand(parser, [index], is_linear=True)
    if name == "lim" and point is draft.INFINITY:
        return make("limit", body, value=index)
    return draft.opaque(name + "_at", point, make("map", var("?reals"), body, value=index))
