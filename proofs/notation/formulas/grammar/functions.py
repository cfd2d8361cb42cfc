"""Named functions, and how far an argument without brackets reaches."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....kernel.signature import OPERATORS
from ....kernel.terms import ONE, TWO, ZERO, Term, make, num, var
from .. import draft
from . import groups

if TYPE_CHECKING:
    from .parser import Parser

_RECIPROCALS = {"sec": "cos", "csc": "sin", "coth": "tanh"}
_CIRCULAR = ("sin", "cos", "tan", "sec", "csc", "cot", "sinh", "cosh", "tanh", "coth")


def root(parser: Parser, radicand: Term, degree: Term) -> Term:
    """An odd root of a negative number has a value, which the power lacks."""
    if degree is TWO:
        return make("sqrt", radicand)
    exponent = make("div", ONE, degree)
    power = make("pow", radicand, exponent)
    is_odd = degree.op == "num" and ((degree.value - 1) / 2).q == 1
    if is_odd and radicand.op == "neg" and radicand.args[0].op == "num":
        return make("neg", make("pow", radicand.args[0], exponent))
    if not parser.is_statement or radicand.op == "num" or (degree.op == "num" and not is_odd):
        return power
    case = make("lt", radicand, ZERO)
    if not is_odd:
        case = make("and", case, make("integer", make("div", make("sub", degree, ONE), TWO)))
    return make("if", case, make("neg", make("pow", make("neg", radicand), exponent)), power)


def read(parser: Parser) -> Term:
    token = parser.take()
    name, base, exponent = token.text, None, None
    while True:
        if base is None and name == "log" and parser.accept("_"):
            is_ten = parser.word() + parser.word(1) == "10"
            base = parser.numeral() if is_ten else parser.value(parser.take_argument())
        elif exponent is None and parser.accept("^"):
            if parser.kind() == "{" and parser.kinds(parser.inside()) == ["("]:
                parser.refuse("a bracketed power of a function may mean an iterate")
            exponent = parser.value(parser.take_argument())
        else:
            break
    if base is None and name == "log" and "log" in parser.text[token.start : token.end]:
        base = parser.log_base
    if name == "lg":
        name, base = "log", num(10) if parser.choose("the base of lg", name) else TWO
    if exponent is make("neg", ONE):
        if name not in _CIRCULAR:
            parser.refuse(f"{name} to the power -1 may be an inverse or a reciprocal")
        name, exponent = "a" + name, None
    arguments = _arguments(parser, name)
    term = _applied(parser, name, arguments, base)
    return term if exponent is None else make("pow", term, exponent)


def _applied(parser: Parser, name: str, arguments: list[Term], base: Term | None) -> Term:
    if base is not None and base is not var("e"):
        return make("logb", *arguments, base)
    if name in _RECIPROCALS:
        return make("div", ONE, make(_RECIPROCALS[name], *arguments))
    if name == "cot":
        return make("div", make("cos", *arguments), make("sin", *arguments))
    if name == "cbrt":
        return root(parser, draft.as_tuple(arguments), num(3))
    return make(name, *arguments) if name in OPERATORS else draft.opaque(name, *arguments)


def _arguments(parser: Parser, name: str) -> list[Term]:
    if parser.kind() not in ("(", "[", "\\{", "{"):
        return [_bare_argument(parser, name)]
    if parser.kind() == "{":
        arguments = [groups.read(parser)]
    else:
        arguments = groups.arguments(parser, parser.take_group())
    if name in OPERATORS and len(arguments) > 1:
        parser.refuse(f"{name} takes one argument")
    if name != "sqrt" and parser.kind() in ("^", "!") and parser.choose("what a power applies to"):
        return [parser.postfixed(draft.as_tuple(arguments))]
    if name in _CIRCULAR and arguments[0].op in ("add", "sub"):
        return [_multiple_angle(parser, arguments[0])]
    return arguments


def _multiple_angle(parser: Parser, angle: Term) -> Term:
    r"""`\sin(n+1)x` is a usual way to write the sine of `(n+1)x`."""

    def runs_on() -> bool:
        return parser.factor_follows() and parser.kind() in ("letter", "accent", "frac")

    if runs_on() and parser.choose("how far a function reaches"):
        while runs_on():
            angle = draft.chained("mul", angle, parser.factor())
    return angle


def _bare_argument(parser: Parser, name: str) -> Term:
    def runs_on() -> bool:
        return parser.factor_follows() and parser.kind() not in ("function", "big")

    term = parser.signed_factor()
    is_multiple_angle = name in _CIRCULAR and term.op == "num"
    if is_multiple_angle and runs_on():
        term = draft.chained("mul", term, parser.factor())
    while runs_on() and parser.choose("how far a function reaches"):
        term = draft.chained("mul", term, parser.factor())
    # Whoever brackets a divisor would have bracketed the argument too.
    bare_divisor = parser.kind() == "/" and parser.kind(1) not in ("(", "[", "function", "big")
    if bare_divisor and name != "sqrt" and parser.choose("how far a function reaches"):
        parser.take()
        term = make("div", term, parser.divisor())
    return term
