"""Terms as unevaluated sympy objects. What sympy has no class for is an undefined function."""

from typing import Any

import sympy

from ..kernel.signature import BINDERS, OPERATORS
from ..kernel.terms import Term, fill, var
from .printer import fresh_name

_CONSTANTS = {
    "e": sympy.E, "pi": sympy.pi, "true": sympy.true, "false": sympy.false,
    "empty": sympy.Symbol("EmptySet"), "undefined": sympy.nan,
}  # fmt: skip
_CLASSES = {"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "logb": sympy.log}
# A set is a value like any other here, and sympy's sets cannot stand where a number does.
_SET_NAMES = {"interval": "Interval", "set": "FiniteSet", "complement": "Complement", "in": "In"}
_INTEGRAL_LIMITS = {
    "integral": ([], []),
    "integral_from": ([], [sympy.oo]),
    "integral_to": ([-sympy.oo], []),
    "integral_all": ([-sympy.oo], [sympy.oo]),
}


class Formula(sympy.logic.boolalg.Boolean):  # type: ignore[misc]
    """A statement that sympy has no class for, such as `ForAll`: its name, then its arguments."""

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}({', '.join(map(printer.doprint, self.args[1:]))})"


def _opaque(term: Term, name: str, args: list[Any]) -> Any:
    if term.sort == "f":
        return Formula(sympy.Symbol(name), *args)
    return sympy.Function(name)(*args)


def _negative(value: Any) -> Any:
    return -value if value.is_Rational else sympy.Mul(-1, value, evaluate=False)


def _quotient(top: Any, bottom: Any) -> Any:
    if top.is_Integer and bottom.is_Integer and bottom.p > 1 and sympy.igcd(top, bottom) == 1:
        return sympy.Rational(top, bottom)
    inverse = sympy.Pow(bottom, -1, evaluate=False)
    return inverse if top is sympy.S.One else sympy.Mul(top, inverse, evaluate=False)


def _binder(term: Term) -> Any:
    op, outside = term.op, BINDERS[term.op]
    inside = frozenset().union(*[body.free for body in term.args[outside:]])
    name = fresh_name(term.value or "x", inside)
    x, outer = sympy.Symbol(name), [to_sympy(arg) for arg in term.args[:outside]]
    bodies = [to_sympy(fill(body, var(name))) for body in term.args[outside:]]
    if op in ("sum", "product") and term.args[0].op in ("between", "from"):
        limits = [*outer[0].args, sympy.oo][:2]
        if all(end.is_Integer for end in limits):  # sympy does not take a reversed range for empty
            limits[1] = max(limits[1], limits[0] - 1)
        return (sympy.Sum if op == "sum" else sympy.Product)(bodies[0], (x, *limits))
    if op in _INTEGRAL_LIMITS:
        before, after = _INTEGRAL_LIMITS[op]
        return sympy.Integral(bodies[0], (x, *before, *outer, *after))
    if op == "derivative":
        slope = sympy.Derivative(bodies[0], x)
        return slope if outer == [x] else sympy.Subs(slope, x, outer[0])
    if op == "limit":
        return sympy.Limit(bodies[0], x, sympy.oo)
    if op == "lambda":
        return sympy.Lambda(x, bodies[0])
    title = OPERATORS[op.removesuffix("_in")].name
    return _opaque(term, title, [*bodies, sympy.Tuple(x, *outer) if outer else x])


def to_sympy(term: Term) -> Any:
    op = term.op
    if op in _CONSTANTS:
        return _CONSTANTS[op]
    if op in BINDERS:
        return _binder(term)
    args = [to_sympy(arg) for arg in term.args]
    match op:
        case "num":
            return sympy.Rational(int(term.value.p), int(term.value.q))
        case "var":
            return sympy.Symbol(term.value)
        case "call" | "holds":
            return _opaque(term, term.value, args)
        case "neg":
            return _negative(args[0])
        case "sub":
            return sympy.Add(args[0], _negative(args[1]), evaluate=False)
        case "div":
            return _quotient(*args)
        case "if":
            rest = args[2].args if term.args[2].op == "if" else [(args[2], True)]
            rest = [] if term.args[2].op == "undefined" else rest
            return sympy.Piecewise((args[1], args[0]), *rest, evaluate=False)
        case "approx":
            gap = sympy.Add(args[0], _negative(args[1]), evaluate=False)
            return sympy.Le(sympy.Abs(gap, evaluate=False), args[2], evaluate=False)
        case "integer":
            return sympy.Contains(args[0], sympy.Integers, evaluate=False)
    name = _SET_NAMES.get(op) or OPERATORS[op].name or op.title()
    kind = None if op in _SET_NAMES else _CLASSES.get(op) or getattr(sympy, name, None)
    return kind(*args, evaluate=False) if kind else _opaque(term, name, args)
