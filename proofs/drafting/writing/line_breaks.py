"""Breaks a long Python expression into lines, at its weakest operators first."""

from __future__ import annotations

import ast
from collections.abc import Iterable

_SIGNS = {
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.In: "in", ast.NotIn: "not in", ast.And: "and", ast.Or: "or",
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/",
}  # fmt: skip
INDENT = "    "
_OR, _AND, _RELATION, _SUM, _PRODUCT, _TIGHTER = range(6)


def _strength(node: ast.expr) -> int:
    if isinstance(node, ast.BinOp) and type(node.op) in _SIGNS:
        return _SUM if isinstance(node.op, ast.Add | ast.Sub) else _PRODUCT
    if isinstance(node, ast.BoolOp):
        return _AND if isinstance(node.op, ast.And) else _OR
    is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return _RELATION if isinstance(node, ast.Compare) or is_negation else _TIGHTER


def _operands(node: ast.expr) -> list[tuple[str, ast.expr]]:
    """Those of its weakest operator, each with the sign before it."""
    match node:
        case ast.Compare(left, ops, rights):
            return [("", left), *zip((_SIGNS[type(op)] + " " for op in ops), rights, strict=True)]
        case ast.BoolOp(op, values):
            return [(f"{_SIGNS[type(op)]} " * bool(i), value) for i, value in enumerate(values)]
        case ast.BinOp(left, op, right) if type(op) in _SIGNS:
            before = _operands(left) if _strength(left) == _strength(node) else [("", left)]
            return [*before, (f"{_SIGNS[type(op)]} ", right)]
    return []


def _factor(node: ast.expr) -> str:
    text = ast.unparse(node)
    return text if _strength(node) > _PRODUCT else f"({text})"


def bracketed(opening: str, inside: Iterable[str], closing: str) -> list[str]:
    return [opening, *(INDENT + line for line in inside), closing]


def broken(node: ast.expr, width: int, before: str = "", after: str = "") -> list[str]:
    """In lines of this width where that is possible. They need brackets around them."""
    text, inner = before + ast.unparse(node) + after, width - len(INDENT)
    if len(text) <= width:
        return [text]
    if _operands(node):
        return _at_operators(node, width, before, after)
    match node:
        case ast.Call(ast.Name(name), parts) | ast.Subscript(ast.Name(name), ast.Tuple(parts)):
            ends = "()" if isinstance(node, ast.Call) else "[]"
            inside = [line for part in parts for line in broken(part, inner, after=",")]
            return bracketed(before + name + ends[0], inside, ends[1] + after)
        case ast.Tuple(parts):
            inside = [line for part in parts for line in broken(part, inner, after=",")]
            return bracketed(before + "(", inside, ")" + after)
        case ast.UnaryOp(ast.USub(), operand):
            split = broken if _strength(operand) == _TIGHTER else _in_brackets
            return split(operand, width, before + "-", after)
        case ast.BinOp(base, ast.Pow(), exponent):
            power = ast.unparse(ast.BinOp(ast.Name(""), ast.Pow(), exponent))
            return _in_brackets(base, width, before, power + after)
    return [text]


def _at_operators(node: ast.expr, width: int, before: str, after: str) -> list[str]:
    """An operand a line, but as many factors as fit."""
    operands, lines = _operands(node), list[str]()
    for place, (sign, part) in enumerate(operands, 1):
        start, end = sign or before, after * (place == len(operands))
        fits = len(start + ast.unparse(part) + end) <= width
        joined = f"{lines[-1]} {start}{_factor(part)}{end}" if lines else None
        if fits and joined and _strength(node) == _PRODUCT and len(joined) <= width:
            lines[-1] = joined
        elif _strength(part) > _strength(node) and (fits or not _operands(part)):
            lines += broken(part, width, start, end)
        else:
            lines += _in_brackets(part, width, start, end)
    return lines


def _in_brackets(node: ast.expr, width: int, before: str, after: str) -> list[str]:
    if len(text := f"{before}({ast.unparse(node)}){after}") <= width:
        return [text]
    return bracketed(before + "(", broken(node, width - len(INDENT)), ")" + after)
