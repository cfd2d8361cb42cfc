"""What stands between brackets: groups, bars, lists of arguments, sets and cases."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....kernel.terms import Term, make, var
from .. import draft
from ..lexing.brackets import ENDS_OPERAND, Span, cut, outermost
from ..statement.clauses import as_condition, conjuncts
from . import relations, series, symbols
from .chains import has_relation

if TYPE_CHECKING:
    from .parser import Parser

_SIMPLE = {"⌊": "floor", "⌈": "ceiling", "<|": "abs"}
_INTERVALS = {"(]": "open_closed", "[)": "closed_open"}
_ENDS_A_SUM = ("", "+", "-", "relation", ",", ")", "]", "}", "|>", "|")
_BINDS_TIGHTER = ENDS_OPERAND | {"-", "*", "/", "function"}  # than the sum after it


def read(parser: Parser) -> Term:
    kind = parser.kind()
    if kind in ("|", "‖"):
        return _barred(parser, kind)
    opening = parser.at
    span = parser.take_group()
    if kind in _SIMPLE:
        return make(_SIMPLE[kind], parser.value(span))
    if kind == "<‖":
        return _norm(parser, parser.value(span))
    if kind == "⟨":
        return draft.opaque("inner_product", *arguments(parser, span))
    if kind == "begin":
        return _table(parser, parser.tokens[opening].text, span)
    if kind == "\\{":
        return _braced(parser, span, after=parser.tokens[opening - 1].text if opening else "")
    if kind == "{":
        return _invisible(parser, span)
    if kind == "[" and has_relation(parser.tokens, span):
        return make("indicator", relations.condition(parser, span))
    return _bracketed(parser, kind, span)


def _bracketed(parser: Parser, kind: str, span: Span) -> Term:
    """A value, a tuple, a list or an interval."""
    items = [parser.value(item) for item in parser.items(span)]
    shape = kind + parser.tokens[span[1]].kind
    if shape in _INTERVALS:
        if len(items) != 2:
            parser.refuse("unbalanced brackets: a round one is paired with a square one")
        return draft.opaque(_INTERVALS[shape], *items)
    if kind == "[" and len(items) > 1:
        return make("interval", *items) if len(items) == 2 else draft.opaque("list", *items)
    return draft.as_tuple(items)


def _invisible(parser: Parser, span: Span) -> Term:
    """Braces do not print, so `2{a+b}` shows another formula than the one that it groups."""
    kinds = parser.kinds(span)
    before = parser.tokens[span[0] - 2].kind if span[0] > 1 else ""
    is_sum = not {"+", "-"}.isdisjoint(kinds[1:]) and {"over", "choose"}.isdisjoint(kinds)
    is_exposed = parser.kind() not in _ENDS_A_SUM or before in _BINDS_TIGHTER
    if (is_sum and is_exposed) or (kinds[:1] == ["-"] and parser.kind() == "^"):
        parser.refuse("braces do not print; put this group in brackets")
    return parser.value(span)


def _barred(parser: Parser, bar: str) -> Term:
    parser.take()
    is_doubled = parser.kind() == bar
    outer, parser.open_bar = parser.open_bar, bar
    term = parser.sum()
    parser.open_bar = outer
    if not parser.accept(bar):
        parser.refuse("a bar is never closed")
    if bar == "|" and is_doubled and term.op == "abs":
        return _norm(parser, term.args[0])
    return make("abs", term) if bar == "|" else _norm(parser, term)


def _norm(parser: Parser, term: Term) -> Term:
    return draft.opaque("norm", term, *(symbols.indices(parser) if parser.accept("_") else []))


def _divider(parser: Parser, span: Span, bar: str) -> list[int]:
    """The place of the bar that pairs with no other, as in P(|X| > 1 | Y)."""
    bars = parser.places(span, bar)
    depth, opening = 0, set()
    for count, at in enumerate(bars):
        before = parser.tokens[at - 1].kind
        after_operand = at > span[0] and (before in ENDS_OPERAND or before in ("|", "‖", "*"))
        after_operand = after_operand and at - 1 not in opening
        if after_operand and depth:
            depth -= 1
        elif after_operand and (len(bars) - count) % 2:
            return [at]
        else:
            depth += 1
            opening.add(at)
    return []


def _divided(parser: Parser, span: Span) -> tuple[str, list[Span]] | None:
    bars = parser.places(span, "|")
    if len(bars) == 2 and bars[0] + 1 == bars[1] and bars[0] > span[0]:
        return "versus", [(span[0], bars[0]), (bars[1] + 1, span[1])]
    for name, places in (
        ("versus", _divider(parser, span, "‖")),
        ("given", _divider(parser, span, "|")),
        ("semicolon", parser.places(span, ";")),
        ("colon", parser.places(span, ":")),
    ):
        if places:
            return name, cut(span, places)
    return None


def is_argument_list(parser: Parser, span: Span) -> bool:
    """Whether a bracket holds something that a factor could not."""
    return bool(parser.places(span, ",", "relation") or _divided(parser, span))


def arguments(parser: Parser, span: Span) -> list[Term]:
    if divided := _divided(parser, span):
        name, parts = divided
        return [draft.opaque(name, *(draft.as_tuple(arguments(parser, part)) for part in parts))]
    while parser.kinds(span) == ["\\{"] and has_relation(parser.tokens, (span[0] + 1, span[1] - 1)):
        if _divided(parser, (span[0] + 1, span[1] - 1)):
            break
        span = span[0] + 1, span[1] - 1
    if parser.places(span, "relation", "connective"):
        return [draft.value(relations.condition(parser, span))]
    return [parser.value(item) for item in parser.items(span)]


def indicated(parser: Parser) -> Term | None:
    """Take the event after an indicator's sign, if one follows."""
    at = parser.at + (parser.kind() == "_")
    if at >= parser.end or parser.tokens[at].kind not in ("(", "[", "\\{", "{"):
        return None
    span = at + 1, parser.tokens[at].partner
    after = span[1] + 1
    while parser.kinds(span) in (["\\{"], ["["], ["("]):
        span = span[0] + 1, span[1] - 1
    if not has_relation(parser.tokens, span) or _divided(parser, span):
        return None
    parser.at = after
    return make("indicator", relations.condition(parser, span))


def _braced(parser: Parser, span: Span, after: str) -> Term:
    if span[0] == span[1]:
        return make("empty")
    dividers = parser.places(span, ":") or _divider(parser, span, "|")
    if dividers:
        return _set_builder(parser, *cut(span, dividers[:1]))
    if has_relation(parser.tokens, span):
        return draft.opaque("event", *arguments(parser, span))
    items = [parser.value(item) for item in parser.items(span)]
    kinds = parser.kinds(span)
    is_calculation = not {"+", "-", "*", "/", "frac"}.isdisjoint(kinds[1:])
    if len(items) == 1 and is_calculation and after not in ("in", "not_in", "union", "without"):
        is_whole_side = not parser.kind() and (
            span[0] == 1 or parser.tokens[span[0] - 2].kind in ("relation", "connective")
        )
        if parser.is_statement and is_whole_side:
            parser.refuse("these braces may be a set or brackets; use round ones for a number")
        return items[0]
    return series.listed(items)


def _set_builder(parser: Parser, head: Span, tail: Span) -> Term:
    member = draft.as_tuple(arguments(parser, head))
    condition = relations.condition(parser, tail)
    if member.op == "indicator" and member.args[0].op == "in":
        element, domain = member.args[0].args
        if name := draft.name_of(element):
            return make("filter", domain, condition, value=name)
    if name := draft.name_of(member):
        return make("filter", var(f"?range_of_{name}"), condition, value=name)
    return draft.opaque("set_of", member, draft.value(condition))


def _table(parser: Parser, name: str, span: Span) -> Term:
    rows = [row for row in cut(span, parser.places(span, "row")) if row[0] < row[1]]
    if name != "cases":
        cells = [map(parser.value, cut(row, parser.places(row, "&"))) for row in rows]
        shape = "determinant" if name == "vmatrix" else "matrix"
        return draft.opaque(shape, *(draft.opaque("row", *row) for row in cells))
    term = make("undefined")
    for row in reversed(rows):
        breaks = parser.places(row, "&", "connective")
        if not breaks:
            parser.refuse("each case needs a value and a condition")
        value = parser.value(_trimmed(parser, (row[0], breaks[0])))
        start, end = _trimmed(parser, (breaks[0], row[1]))
        is_rest = parser.tokens[end - 1].text == "otherwise" and row == rows[-1]
        if is_rest and not (parser.is_statement and has_relation(parser.tokens, (start, end))):
            term = value
        else:
            start += parser.tokens[start].text == "if"
            term = make("if", _case(parser, (start, end)), value, term)
    return term


def _case(parser: Parser, span: Span) -> Term:
    condition = relations.condition(parser, span)
    joints = [parser.tokens[at] for at in parser.places(span, ",", "connective")]
    is_list = any(r"\land" not in parser.text[joint.start : joint.end] for joint in joints)
    if parser.is_statement and is_list:
        return as_condition(list(conjuncts(condition)), joints[0].start)
    return condition


def _trimmed(parser: Parser, span: Span) -> Span:
    kept = [at for at in outermost(parser.tokens, span) if parser.tokens[at].kind not in "&,;"]
    while kept and parser.tokens[kept[-1]].kind == ".":
        kept.pop()
    if not kept:
        parser.refuse("each case needs a value and a condition")
    return kept[0], (parser.tokens[kept[-1]].partner or kept[-1]) + 1
