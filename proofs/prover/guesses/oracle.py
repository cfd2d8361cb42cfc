"""Asks sympy for suggestions. Whatever it answers still has to be proved."""

import sys
from collections.abc import Callable
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

from flint import fmpq

from ...kernel.meaning import core
from ...kernel.terms import Term, make, num
from ..core.context import Context
from ..core.signs import nonnegative
from ..symbolic.algebra import mentions
from ..symbolic.build import Stuck

_FUNCTIONS = ("exp", "log", "sqrt", "sin", "cos", "atan", "erf", "gamma", "binomial")
CALLS_PER_TICK = 2_000
MAX_CALLS = 500_000


class Translation:
    """Parts that do not vary with the variable, and that sympy would not know, become symbols."""

    def __init__(self, ctx: Context, variable: Term) -> None:
        import sympy

        self.sympy, self.ctx, self.variable = sympy, ctx, variable
        self.symbols: dict[Term, Any] = {}

    def to_sympy(self, term: Term) -> Any:
        sympy = self.sympy
        if term.op == "num":
            return sympy.Rational(int(term.value.p), int(term.value.q))
        if term.op == "pi":
            return sympy.pi
        if term.op in (*_FUNCTIONS, "add", "mul", "pow", "div"):
            args = [self.to_sympy(arg) for arg in term.args]
            name = term.op if term.op in _FUNCTIONS else term.op.title()
            return args[0] / args[1] if term.op == "div" else getattr(sympy, name)(*args)
        if term is not self.variable and mentions(term, self.variable):
            raise Stuck
        if term not in self.symbols:
            sign = "positive" if self.ctx.ask(nonnegative(term, strict=True), 1) else "real"
            self.symbols[term] = sympy.Symbol(f"x{len(self.symbols)}", **{sign: True})
        return self.symbols[term]

    def to_term(self, value: Any) -> Term:
        name = type(value).__name__.lower()
        if value.is_Rational:
            return num(fmpq(value.p, value.q))
        if value.is_Symbol:
            return next(term for term, symbol in self.symbols.items() if symbol == value)
        if name in ("pi", "exp1"):
            return make("pi") if name == "pi" else make("exp", num(1))
        if name in ("tan", "sinh", "cosh", "tanh"):
            return core(make(name, self.to_term(value.args[0])))
        if name == "erfc":
            return num(1) - make("erf", self.to_term(value.args[0]))
        if name not in (*_FUNCTIONS, "add", "mul", "pow"):
            raise Stuck
        args = [self.to_term(arg) for arg in value.args]
        if name == "pow" and args[1].op == "num" and args[1].value.q == 2:
            return make("sqrt", args[0]) ** int(args[1].value.p)
        return make(name, *args)

    def ask(self, question: Callable[[], Any]) -> Term:
        """sympy has no time limit of its own, so its function calls are counted."""
        from sympy.polys.polyerrors import BasePolynomialError

        calls, previous, search = 0, sys.gettrace(), self.ctx.search

        def count(frame: FrameType, *_: object) -> None:
            nonlocal calls
            calls += 1
            # A generator may be entered only to be freed, and an exception there would be lost.
            if calls % CALLS_PER_TICK == 0 and not frame.f_code.co_flags & CO_GENERATOR:
                search.tick(0)
                if calls > MAX_CALLS:
                    raise Stuck

        sys.settrace(count)
        try:
            answer = question()
        except (ArithmeticError, NotImplementedError, TypeError, ValueError, BasePolynomialError):
            raise Stuck from None
        finally:
            sys.settrace(previous)
        return self.to_term(answer)


def _suggested(ctx: Context, term: Term, x: Term, question: Callable[[Any, Any], Any]) -> Term:
    key, known = (question, term, x), ctx.search.memo
    if key not in known:
        words = Translation(ctx, x)
        body, variable = words.to_sympy(term), words.to_sympy(x)
        try:
            known[key] = words.ask(lambda: question(body, variable))
        except Stuck:
            known[key] = None
    result: Term | None = known[key]
    if result is None:
        raise Stuck
    return result


def _integrate(body: Any, x: Any) -> Any:
    from sympy import integrate, powsimp

    return integrate(powsimp(body, combine="exp"), x, conds="none", meijerg=False)


def _gosper(body: Any, k: Any) -> Any:
    from sympy.concrete.gosper import gosper_term

    multiplier = gosper_term(body, k)
    if multiplier is None:
        raise Stuck
    return multiplier * body


def integrated(ctx: Context, integrand: Term, x: Term) -> Term:
    """A function whose derivative is the integrand."""
    return _suggested(ctx, integrand, x, _integrate)


def summed(ctx: Context, summand: Term, k: Term) -> Term:
    """A function that grows by the summand from k to k + 1."""
    return _suggested(ctx, summand, k, _gosper)
