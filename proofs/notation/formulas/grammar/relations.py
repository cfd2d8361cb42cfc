"""The term of one link, and of a condition made of several."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....kernel.terms import Term, make, num, var
from .. import draft
from ..lexing.brackets import Span
from . import chains, numerals, series

if TYPE_CHECKING:
    from .parser import Parser

_EXACT = ("eq", "ne", "lt", "le", "gt", "ge", "subset")
# Whether each end of an interval is open.
_ENDS = {"pair": "lt lt", "interval": "le le", "?open_closed": "lt le", "?closed_open": "le lt"}


def condition(parser: Parser, span: Span) -> Term:
    for at in parser.places(span, "connective") if parser.is_statement else ():
        if parser.tokens[at].text not in ("and", "or"):
            parser.refuse("inside an expression, conditions are joined only by `and` and `or`")
    found = chains.pieces(parser.tokens, span)
    if not found:
        parser.refuse("a condition is missing")
    term = chains.join([(piece.clause, piece.joint, link(parser, piece)) for piece in found])
    return term if term.sort == "f" else draft.relation("occurs", term)


def link(parser: Parser, piece: chains.Piece) -> Term:
    if not piece.relation:
        start, end = piece.right
        inside = start + 1, end - 1
        if parser.kinds(piece.right) == ["("] and chains.has_relation(parser.tokens, inside):
            return condition(parser, inside)
        return parser.value(piece.right)
    left = parser.value(piece.left) if piece.left else draft.PREVIOUS
    values = [parser.value(item) for item in parser.items(piece.right)]
    last = values[0].args[0] if values[0].value == "?dotted" else values[0]
    is_range = last.op == "mul" and last.args[1:2] == (draft.DOTS,) and last.args[0].op == "num"
    if is_range and len(last.args) == 3:
        values = list(last.args)
    elif values[0].op == "product" and parser.kinds(piece.right)[:2] == ["digit", "dots"]:
        values = [values[0].args[0].args[0], draft.DOTS, values[0].args[0].args[1]]
    if len(values) == 1:
        term = _related(parser, piece.relation, left, values[0])
    elif piece.relation == "eq" and draft.name_of(left) and left.op != "num":
        is_one_of_several = piece.left and parser.tokens[piece.left[1]].kind == ","
        if parser.is_statement and is_one_of_several and draft.DOTS not in values:
            parser.refuse("these may be one value each or a shared list; write one equation each")
        term = make("in", left, series.listed(values))
    else:
        term = draft.relation(piece.relation + "_each", left, *values)
    if piece.perhaps and parser.choose("whether bounds are shared"):
        return make("and", term, link(parser, piece.perhaps))
    return term


def _related(parser: Parser, relation: str, left: Term, right: Term) -> Term:
    if relation in _EXACT or relation == "define":
        return make("eq" if relation == "define" else relation, left, right)
    if relation == "superset":
        return make("subset", right, left)
    if relation.startswith("not_"):
        return make("not", _related(parser, relation.removeprefix("not_"), left, right))
    if relation == "in":
        if right.op == "num":
            parser.refuse("a number has no elements")
        return _membership(left, right)
    if relation == "approx":
        unit = numerals.last_place(right, parser.units)
        if unit is not None:
            return make("approx", left, right, num(unit / 2))
        return draft.relation("approximately", left, right)
    return draft.relation(relation, left, right)


def _membership(element: Term, domain: Term) -> Term:
    ends = _ENDS.get(domain.value if domain.op == "call" else domain.op)
    if ends and element.op != "pair" and domain.args[1].op != "pair":
        (below, above), (low, high) = ends.split(), domain.args
        bounds = [] if low is make("neg", draft.INFINITY) else [make(below, low, element)]
        bounds += [] if high is draft.INFINITY else [make(above, element, high)]
        if bounds:
            return make("and", *bounds) if bounds[1:] else bounds[0]
    return make("integer", element) if domain is var("bb_Z") else make("in", element, domain)
