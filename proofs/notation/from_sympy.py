"""Spells numbers and sympy objects in the statement syntax, exactly as they were received."""

import builtins
import sys
from decimal import Decimal
from numbers import Integral, Rational
from typing import Any

from flint import fmpz

from ..kernel.syntax import MAX_DIGITS, Unreadable
from .scope import Scope, is_function_symbol, is_symbol, is_sympy
from .vocabulary import WORDS

MAX_FLOAT_DIGITS = 12
_OTHER_NAMES = {"diff": "Derivative", "Rational": "Rational", "Integer": "Integer"}
_STATS = {"P": "Probability", "E": "Expectation", "variance": "Variance"}
_BUILTINS = {"abs": "Abs", "max": "Max", "min": "Min"}
_words: dict[tuple[bool, bool], dict[int, str]] = {}


def word_for(value: object) -> str | None:
    """The word of the syntax that one of sympy's or Python's own objects is."""
    sympy, stats = sys.modules.get("sympy"), sys.modules.get("sympy.stats")
    loaded = sympy is not None, stats is not None
    if loaded not in _words:
        tables = [
            (builtins, _BUILTINS),
            (sympy, {name: name for name in WORDS} | _OTHER_NAMES),
            (stats, {name: name for name in _STATS.values()} | _STATS),
        ]
        _words[loaded] = {
            id(getattr(module, name)): word
            for module, table in tables
            for name, word in table.items()
            if hasattr(module, name)
        }
    return _words[loaded].get(id(value))


def spelled(value: Any, scope: Scope) -> str:
    """Text with the same meaning, which can stand as an operand."""
    if isinstance(value, bool) or (is_sympy(value, "Basic") and value.is_Boolean and value.is_Atom):
        remedy = "write it as `lambda: ...` or as text"
        raise Unreadable(f"this was already evaluated to {value} before it was received; {remedy}")
    if isinstance(value, float):
        remedy = f'write the decimal inside the statement, as text, or as Fraction("{value}")'
        raise Unreadable(f"the float {value} is not an exact number; {remedy}")
    if is_sympy(value, "Basic"):
        return _sympy(value, scope)
    if isinstance(value, Integral | Rational):
        return _fraction(value.numerator, value.denominator)
    if isinstance(value, Decimal) and value.is_finite():
        return f"({value})"
    raise Unreadable(f"a value of type {type(value).__name__} cannot be part of a statement")


def _fraction(top: Any, bottom: Any) -> str:
    return f"({fmpz(int(top))})" if bottom == 1 else f"({fmpz(int(top))}/{fmpz(int(bottom))})"


def _float(value: Any) -> str:
    number = Decimal(str(value)).normalize()
    short = len(number.as_tuple().digits) <= MAX_FLOAT_DIGITS
    text = f"{number:f}" if 0 < number.adjusted() < MAX_DIGITS else str(number)  # not 1E+2 for 100
    if not short or type(value)(text, precision=value._prec)._mpf_ != value._mpf_:
        remedy = "use Rational, or write the statement as `lambda: ...`"
        raise Unreadable(f"the Float {value} is not a short decimal; {remedy}")
    return f"({text})"


def _sum(terms: tuple[Any, ...], scope: Scope) -> str:
    text = _sympy(terms[0], scope)
    for term in terms[1:]:
        part = _sympy(term, scope)
        negated = part.startswith("(-") and (term.is_Mul or term.is_Number)
        text += f" - ({part[2:]}" if negated else f" + {part}"
    return f"({text})"


def _product(factors: tuple[Any, ...], scope: Scope) -> str:
    sign, above, below = "", list[str](), list[str]()
    for factor in factors:
        if factor.is_Rational:
            sign = "-" if (factor.p < 0) != (sign == "-") else ""
            for side, whole in ((above, abs(factor.p)), (below, factor.q)):
                if whole != 1:
                    side.append(_fraction(whole, 1))
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp.p < 0:
            below.append(_power(factor.base, -factor.exp, scope))
        else:
            above.append(_sympy(factor, scope))
    return f"({sign}{'*'.join(above) or 1}" + (f"/({'*'.join(below)}))" if below else ")")


def _power(base: Any, exponent: Any, scope: Scope) -> str:
    if exponent.is_Rational and exponent.p == 1 and exponent.q <= 2:
        return f"sqrt({_sympy(base, scope)})" if exponent.q == 2 else _sympy(base, scope)
    return f"({_sympy(base, scope)}**{_sympy(exponent, scope)})"


def _listed(parts: Any, scope: Scope) -> str:
    return ", ".join([_sympy(part, scope) for part in parts])


def _sympy(value: Any, scope: Scope) -> str:
    if is_symbol(value):
        return scope.name(value)
    if is_function_symbol(type(value)):
        return f"{scope.name(type(value))}({_listed(value.args, scope)})"
    if value.is_Rational:
        return _fraction(value.p, value.q)
    if value.is_Float:
        return _float(value)
    if value.is_Add:
        return _sum(value.args, scope)
    if value.is_Mul or (value.is_Pow and value.exp.is_Rational and value.exp.p < 0):
        return _product(value.args if value.is_Mul else (value,), scope)
    if value.is_Pow:
        return _power(value.base, value.exp, scope)
    return _by_class(value, scope)


def _by_class(value: Any, scope: Scope) -> str:
    kind = type(value).__name__
    match kind:
        case "BooleanTrue" | "BooleanFalse" | "NegativeInfinity":
            return f"({value})"
        case "Tuple" | "ExprCondPair":
            return f"({_listed(value.args, scope)})"
        case "Indexed":
            return f"{_sympy(value.base, scope)}[{_listed(value.indices, scope)}]"
        case "Contains":
            return f"({' in '.join(_sympy(part, scope) for part in value.args)})"
        case "Derivative" if all(count.is_Integer for _, count in value.variable_count):
            return f"Derivative({_listed([value.expr, *value.variables], scope)})"
        case "Interval" if not value.left_open and not value.right_open:
            return f"Interval({_listed(value.args[:2], scope)})"
        case "Limit" if value.args[2] is sys.modules["sympy"].oo:
            return f"Limit({_listed(value.args[:1], scope)}, ({_listed(value.args[1:3], scope)}))"
        case "Derivative" | "Interval" | "Limit":
            raise Unreadable(f"this kind of {kind} is not part of the statement syntax: {value}")
    word = word_for(type(value) if value.args else value)
    if word is None:
        raise Unreadable(f"sympy's {kind} is not part of the statement syntax")
    return f"{word}({_listed(value.args, scope)})" if value.args else word
