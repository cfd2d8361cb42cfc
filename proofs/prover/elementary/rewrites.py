"""Rewrite rules for the elementary functions.

Logarithms and roots are split over factors of known sign, exponentials over sums, and powers
of a positive base become exponentials.
"""

from flint import fmpq, fmpz

from ...kernel.meaning import indicator
from ...kernel.native import QUICK_BITS, screened
from ...kernel.terms import ONE, TWO, ZERO, Term, eq, le, lt, make, not_, num
from ..core.context import Context
from ..core.signs import sign_of, signed
from ..core.simplifier import ROOTS, rewrites
from ..symbolic import build
from ..symbolic.algebra import (
    coefficients,
    factors,
    fraction,
    monomial_term,
    monomials,
    normal,
    rank,
)
from ..symbolic.build import Node, denial

MAX_EXPONENT = 24
MAX_SHIFT = 12


def log(x: Term) -> Term:
    return make("log", x)


def exp(x: Term) -> Term:
    return make("exp", x)


def sqrt(x: Term) -> Term:
    return make("sqrt", x)


def magnitude(x: Term) -> Term:
    return make("max", x, -x)


def _smooth_factors(whole: fmpz) -> list[tuple[fmpz, int]]:
    return screened(lambda: whole.factor_smooth(12), whole.bit_length() < QUICK_BITS)


def _prime_powers(value: fmpq) -> list[tuple[Term, int]]:
    """A large factor without small ones counts as a prime."""
    found = []
    for whole, direction in ((abs(value.p), 1), (value.q, -1)):
        pieces = whole.factor() if whole.bit_length() < 60 else _smooth_factors(whole)
        found += [(num(fmpq(fmpz(prime))), direction * int(n)) for prime, n in pieces]
    return found


def _positive_factors(ctx: Context, term: Term, strict: bool) -> list[tuple[Term, int]]:
    """Factors that are known to be positive (or nonnegative), with their exponents."""
    constant, pieces = factors(term)
    found = _prime_powers(constant)
    for piece, n in pieces:
        sign = sign_of(ctx, piece, strict or n < 0)
        if sign is not None:
            found.append((signed(piece, sign[0]), n))
        elif n % 2 == 0:
            found.append((normal(piece**2), n // 2) if strict else (magnitude(piece), n))
    return found


@rewrites("log")
def _logarithm(ctx: Context, atom: Term) -> Node | None:
    (u,) = atom.args
    if u.op == "exp":
        return ctx.apply("log_exp", x=u.args[0])
    if u.op == "sqrt":
        return ctx.apply("log_sqrt", x=u.args[0])
    constant, pieces = factors(u)
    if abs(constant) == 1 and [n for _, n in pieces] == [1]:
        return None
    for factor, n in _positive_factors(ctx, u, strict=True) if ctx.ask(lt(ZERO, u)) else ():
        rest = normal(u / factor**n)
        if factor is not u:
            split = ctx.by_algebra(u, make("pow", factor, num(n)) * rest)
            return ctx.apply("log_split", split, u=u, a=factor, n=num(n), b=rest)
    return None


def _leading_part(u: Term) -> tuple[fmpq, Term]:
    """The first summand of a normal form, as a coefficient and the rest of it."""
    top, bottom = fraction(u)
    if len(monomials(bottom)) > 1:
        logs = [m[0][0] for m in monomials(top) if m and m[0][0].op == "log"]
        for atom in logs:  # a constant multiple of a logarithm
            slope = normal(normal(u, {atom: ONE}) - normal(u, {atom: ZERO}))
            if slope.op == "num" and slope is not ZERO and len(coefficients(top, atom)) == 2:
                return slope.value, atom
        constant = factors(u)[0]
        return constant, normal(u / num(constant))
    monomial, coefficient = next(iter(monomials(top).items()))
    return coefficient, normal(monomial_term(monomial) / bottom)


@rewrites("exp")
def _exponential(ctx: Context, atom: Term) -> Node | None:
    (u,) = atom.args
    if u.op == "log":
        return ctx.apply("exp_log", x=u.args[0])
    coefficient, unit = _leading_part(u)
    count = int(coefficient.p)
    if abs(count) > MAX_EXPONENT * (10 if unit.op == "log" else 1):
        count = 1 if count > 0 else -1
    base = normal(unit * num(coefficient / count))
    if base is u:
        if unit.op == "log" and coefficient == fmpq(1, 2):
            return build.rewrite(
                eq(atom, sqrt(unit.args[0])),
                ctx.apply("exp_half_log", x=unit.args[0]),
                ctx.by_algebra(u, unit / TWO),
            )
        return None
    rest = normal(u - num(count) * base)
    split = ctx.by_algebra(u, num(count) * base + rest)
    return ctx.apply("exp_split", split, u=u, n=num(count), a=base, b=rest)


def power_of_exp(ctx: Context, base: Term, count: int) -> Node:
    """`exp(count * base) == exp(base)**count`, the left side in normal form."""
    whole = normal(num(count) * base)
    return ctx.apply(
        "exp_multiple", ctx.by_algebra(whole, num(count) * base), u=whole, n=num(count), a=base
    )


def _exp_as_root(ctx: Context, atom: Term) -> Node | None:
    coefficient, unit = _leading_part(atom.args[0])
    if (
        ctx.search.plain
        or unit.op != "log"
        or coefficient.p != 1
        or not 1 < coefficient.q <= MAX_EXPONENT
    ):
        return None
    power = build.flipped(power_of_exp(ctx, atom.args[0], int(coefficient.q)))
    return build.chain(power, ctx.apply("exp_log", x=unit.args[0]))


def _sqrt_as_root(ctx: Context, atom: Term) -> Node | None:
    inside = ctx.ask(le(ZERO, atom.args[0]))
    return inside and build.part(ctx.apply("sqrt", inside, x=atom.args[0]), 1)


ROOTS.update(exp=_exp_as_root, sqrt=_sqrt_as_root)


@rewrites("sqrt")
def _square_root(ctx: Context, atom: Term) -> Node | None:
    (u,) = atom.args
    if u.op == "exp":
        return ctx.apply("sqrt_exp", x=u.args[0])
    constant, pieces = factors(u)
    if abs(constant) == 1 and [n for _, n in pieces] == [1]:
        return None
    for factor, n in _positive_factors(ctx, u, strict=False) if ctx.ask(le(ZERO, u)) else ():
        if n % 2 == 0:
            square = (
                factor.args[0] ** n
                if factor.op == "max" and factor.args[1] is -factor.args[0]
                else factor**n
            )
            return ctx.apply("sqrt_square", u=u, a=factor ** (n // 2), b=normal(u / square))
        if n < 0:
            return ctx.apply("sqrt_quotient", u=u, a=factor, b=normal(u * factor))
        if factor is not u:
            return ctx.apply("sqrt_product", u=u, a=factor, b=normal(u / factor))
    return None


@rewrites("pow")
def _power(ctx: Context, atom: Term) -> Node | None:
    x, y = atom.args
    if x is ZERO:
        return ctx.apply("power_of_zero", y=y)
    if y is num(fmpq(1, 2)):
        return ctx.apply("power_half", x=x)
    if ctx.ask(lt(ZERO, x)):
        return ctx.apply("power", x=x, y=y)
    offset = constant_part(y)
    if offset.q == 1 and 0 < offset <= MAX_SHIFT:
        lower = normal(y - ONE)
        step = ctx.apply("power_step", x=x, n=lower)
        return build.rewrite(
            eq(atom, step.conclusion.args[1]), step, ctx.by_algebra(lower + ONE, y)
        )
    return None


def constant_part(term: Term) -> fmpq:
    return fmpq(0) if term.op == "div" else monomials(term).get((), fmpq(0))


@rewrites("max")
def _maximum(ctx: Context, atom: Term) -> Node | None:
    a, b = atom.args
    gap = ctx.simplify(a - b)[0]
    with ctx.glancing(gap):
        sign = sign_of(ctx, gap, strict=False)
    if sign is not None:
        return ctx.apply("max_left" if sign[0] > 0 else "max_right", a=a, b=b)
    return ctx.apply("max_swap", a=a, b=b) if rank(b) < rank(a) else None


def branch(ctx: Context, atom: Term, decided: Node) -> Node:
    """A conditional equals one branch, given a proof of its condition or of the denial."""
    condition, a, b = atom.args
    holds = decided.conclusion is condition
    known = build.logic(condition if holds else not_(condition), decided)
    name = "if_true" if holds else "if_false"
    return ctx.apply(name, known, p=make("lambda", condition), a=a, b=b)


@rewrites("if")
def _conditional(ctx: Context, atom: Term) -> Node | None:
    """Undecided, it becomes arithmetic on the indicator of a condition without `not` or `<`."""
    condition, a, b = atom.args
    decided = ctx.ask(condition) or ctx.ask(denial(condition))
    if decided is not None:
        return branch(ctx, atom, decided)
    if condition.op in ("not", "lt"):
        condition, a, b = denial(condition), b, a
    flag = indicator(condition)
    if flag is atom:
        return None
    claim, cases = eq(atom, b + (a - b) * flag), []
    for case, value, weight in ((condition, a, ONE), (denial(condition), b, ZERO)):
        known = build.assume(case)
        own = (
            atom.args[0]
            if (case is condition) is (condition is atom.args[0])
            else denial(atom.args[0])
        )
        equations = branch(ctx, atom, build.logic(own, known)), branch(ctx, flag, known)
        plain = ctx.by_algebra(value, b + (a - b) * weight)
        cases.append(build.discharge(case, build.rewrite(claim, plain, *equations)))
    return build.logic(claim, *cases)


@rewrites("floor")
def _floor(ctx: Context, atom: Term) -> Node | None:
    whole = ctx.ask(make("integer", atom.args[0]), 1)
    return whole and ctx.apply("floor_of_integer", whole, x=atom.args[0])


@rewrites("floor")
def _floor_beside_an_integer(ctx: Context, atom: Term) -> Node | None:
    (x,) = atom.args
    offset = constant_part(x)
    rest = normal(x - num(offset))
    whole = offset and not ctx.search.plain and ctx.ask(make("integer", rest), 1)
    return ctx.apply("floor_shift", whole, u=x, n=rest, x=num(offset)) if whole else None


@rewrites("gamma")
def _gamma(ctx: Context, atom: Term) -> Node | None:
    """Arguments that differ by an integer are brought to the one whose constant part is 1."""
    (x,) = atom.args
    offset = constant_part(x) if x.op != "div" else 1
    if 1 < offset <= MAX_SHIFT:
        return ctx.apply("gamma_down", x=x)
    return ctx.apply("gamma_up", x=x) if -MAX_SHIFT < offset <= 0 else None


@rewrites("binomial")
def _binomial(ctx: Context, atom: Term) -> Node | None:
    n, k = atom.args
    if ctx.ask(le(ZERO, k)) and ctx.ask(le(k, n)):
        return ctx.apply("binomial_quotient", n=n, k=k)
    outside = ctx.ask(lt(k, ZERO)) or ctx.ask(lt(n, k))
    return outside and ctx.apply("binomial_outside", n=n, k=k)


@rewrites("erf", "atan", "sin", "cos")
def _parity(ctx: Context, atom: Term) -> Node | None:
    (x,) = atom.args
    return ctx.apply(f"{atom.op}_parity", x=x) if factors(x)[0] < 0 else None
