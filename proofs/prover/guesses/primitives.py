"""Guesses antiderivatives and antidifferences. The common shapes need no sympy."""

from contextlib import suppress

from ...kernel.terms import ONE, TWO, ZERO, Term, lt, make, num
from ..core.context import Context
from ..elementary.rewrites import exp, log, sqrt
from ..symbolic.algebra import (
    atoms,
    coefficients,
    factors,
    fraction,
    mentions,
    monomial_term,
    normal,
    operators,
    separate,
    total,
)
from ..symbolic.build import Stuck
from ..symbolic.slopes import at, differentiated
from . import oracle

MAX_DEGREE = 12


def polynomial_in(term: Term, x: Term) -> list[Term]:
    """The coefficients of a normal form, from the constant one up; none if it is no polynomial."""
    top, bottom = fraction(term)
    found = [normal(c / bottom) for c in coefficients(top, x)]
    return [] if any(mentions(c, x) for c in found) else found


def _times_exponential(piece: Term, x: Term) -> Term | None:
    """Of `x**n * exp(a*x**2 + b*x + c)`, by parts."""
    powers = dict(factors(piece)[1])
    n = powers.pop(x, 0)
    if not powers or not 0 <= n <= MAX_DEGREE or any(atom.op != "exp" for atom in powers):
        return None
    exponent = polynomial_in(normal(total(num(m) * e.args[0] for e, m in powers.items())), x)
    wave = piece / x**n if n else piece
    if len(exponent) == 2:
        result = wave / exponent[1]
        for m in range(1, n + 1):
            result = (x**m * wave - num(m) * result) / exponent[1]
        return result
    if len(exponent) != 3:
        return None
    c, b, a = exponent
    if a.op == "num" and a.value > 0 and (n % 2 == 0 or b is not ZERO):
        raise Stuck  # it would take erf at an imaginary argument
    height = num(factors(piece)[0]) * exp(c - b**2 / (num(4) * a)) * sqrt(make("pi"))
    found = [ZERO, height / (TWO * sqrt(-a)) * make("erf", sqrt(-a) * (x + b / (TWO * a)))]
    for m in range(n):
        found.append(normal((x**m * wave - num(m) * found[-2] - b * found[-1]) / (TWO * a)))
    return found[-1]


def _of_power(ctx: Context, piece: Term, x: Term) -> Term | None:
    """Of `(x + s)**p`, however written: it is its own derivative times `(x + s) / p`."""
    slope = ctx.simplify(differentiated(piece, x))[0]
    ratio = normal(piece / slope) if slope is not ZERO else ZERO
    with suppress(Stuck):
        ratio = ctx.simplify(ratio)[0] if "sqrt" in operators(ratio) else ratio
    line = polynomial_in(ratio, x)
    if len(line) != 2:
        return None
    base, raised = normal(x + line[0] / line[1]), normal(ONE / line[1] + ONE)
    if raised is not ZERO:
        return piece * base / raised
    return normal(piece * base) * log(-base if ctx.ask(lt(base, ZERO)) else base)


def _is_nested(atom: Term, x: Term) -> bool:
    """Such an integrand seldom has an antiderivative, and sympy is slow to give up on it."""
    inner = [part for arg in atom.args for part in atoms(arg) if mentions(part, x)]
    if atom.op == "sqrt" and len(coefficients(fraction(atom.args[0])[0], x)) > 3:
        return True
    plain = ("var", "log") if atom.op == "exp" else ("var", "sqrt")
    return any(part.op not in plain for part in inner)


def antiderivative(ctx: Context, integrand: Term, x: Term, ask_sympy: bool = True) -> Term:
    """Of a normal form, in a context that knows where x lies."""
    found, rest = [], []
    for piece, weight in separate(integrand, x).items():
        known = x if piece is ONE else _times_exponential(piece, x) or _of_power(ctx, piece, x)
        if known is None and (not ask_sympy or any(_is_nested(a, x) for a in atoms(piece))):
            raise Stuck
        if known is None:
            rest.append(weight * piece)
        else:
            found.append(weight * normal(known))
    return total([*found, oracle.integrated(ctx, total(rest), x)] if rest else found)


def antidifference(ctx: Context, summand: Term, k: Term) -> Term:
    """A function that grows by the summand, a normal form, from k to k + 1."""
    constant, pieces = factors(summand)
    wave = monomial_term(p for p in pieces if p[0].op in ("exp", "pow"))
    ratio = normal(ctx.simplify(at(wave, k, k + ONE))[0] / wave)
    rest = normal(summand / wave)
    if mentions(ratio, k) or any(mentions(a, k) and a is not k for a in atoms(rest)):
        raise Stuck
    if not polynomial_in(rest, k):
        below = [n for factor, n in pieces if n < 0 and factor.op not in ("exp", "pow")]
        if len(below) < 2 or not constant:
            raise Stuck
        return oracle.summed(ctx, summand, k)
    found = ZERO
    for _ in range(MAX_DEGREE):  # each round cancels the leading term
        if rest is ZERO:
            return found * wave
        *lower, leading = polynomial_in(rest, k)
        n = len(lower)
        step = leading * (k ** (n + 1) / num(n + 1) if ratio is ONE else k**n / (ratio - ONE))
        step = normal(step)
        found, rest = found + step, normal(rest - ratio * at(step, k, k + ONE) + step)
    raise Stuck
