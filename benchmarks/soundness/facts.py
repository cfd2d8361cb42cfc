"""Families of inequalities and identities that are true by construction."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from math import comb, factorial, prod
from random import Random

Point = Mapping[str, Fraction | int]
CLOSE = Fraction(1, 10**60)  # so near to an open end that the gap there is below 1e-30
FAR = 10**190  # so far out that a gap which closes at infinity is below 1e-150


@dataclass(frozen=True)
class Fact:
    """`left <= right` is defined and true under the hypotheses, which hold at `inside`.

    At `tight` the sides are equal. Without such a point they never are, and `nearly` is a point
    at which they almost are.
    """

    left: str
    right: str
    inside: Point
    tight: Point | None
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    nearly: Point = field(default_factory=dict)
    identity: bool = False
    outside: tuple[tuple[str, ...], Point] | None = (
        None  # weaker hypotheses, and an undefined point
    )


FAMILIES: dict[str, Callable[[Random], Fact]] = {}


def _family(build: Callable[[Random], Fact]) -> Callable[[Random], Fact]:
    FAMILIES[build.__name__.replace("_", " ")] = build
    return build


def text(number: Fraction | int) -> str:
    return str(number) if number.denominator == 1 and number >= 0 else f"({number})"


def _positive(rng: Random) -> Fraction:
    return Fraction(rng.randint(1, 12), rng.choice([1, 1, 1, 2, 3, 4, 5, 7, 10]))


def _nonzero(rng: Random) -> Fraction:
    return rng.choice([-1, 1]) * _positive(rng)


def _number(rng: Random) -> Fraction:
    return _nonzero(rng) if rng.random() < 0.9 else Fraction(0)


def _combination(terms: Mapping[str, Fraction]) -> str:
    return " + ".join(f"{text(c)}*{term}".removesuffix("*1") for term, c in terms.items())


def _polynomial(coefficients: list[Fraction], name: str = "x") -> str:
    powers = ["1", name, *[f"{name}**{k}" for k in range(2, len(coefficients))]]
    return _combination(dict(zip(powers, coefficients, strict=False)))


def _identity(left: str, right: str, inside: Point, *given: str, whole: str = "") -> Fact:
    return Fact(left, right, inside, inside, given, tuple(whole), identity=True)


def _up_to(rng: Random, left: str, right: str, low: Fraction, high: Fraction) -> Fact:
    """A fact on an interval, whose sides meet only at the upper end, which may be open."""
    is_open = rng.random() < 0.5
    given = f"{text(low)} {rng.choice(['<', '<='])} x", f"x {'<' if is_open else '<='} {text(high)}"
    tight = None if is_open else {"x": high}
    return Fact(left, right, {"x": (low + high) / 2}, tight, given, nearly={"x": high - CLOSE})


@_family
def quadratic(rng: Random) -> Fact:
    a, root, least = _positive(rng), _number(rng), _number(rng)
    right = _polynomial([a * root**2 + least, -2 * a * root, a])
    return Fact(text(least), right, {"x": _number(rng)}, {"x": root})


@_family
def linear_on_a_box(rng: Random) -> Fact:
    slopes = {name: _nonzero(rng) for name in "xyz"[: rng.randint(1, 3)]}
    corner = {name: _number(rng) for name in slopes}
    ends = {name: rng.choice(["", "=", "="]) for name in slopes}
    given = tuple(f"{v} {'<' if slopes[v] > 0 else '>'}{ends[v]} {text(corner[v])}" for v in slopes)
    inside, nearly = ({v: corner[v] - step * slopes[v] for v in slopes} for step in (1, CLOSE))
    most = text(sum(slopes[v] * corner[v] for v in slopes))
    tight = corner if all(ends.values()) else None
    return Fact(_combination(slopes), most, inside, tight, given, nearly=nearly)


@_family
def polynomial_on_an_interval(rng: Random) -> Fact:
    high = _number(rng)
    low = high - _positive(rng)
    coefficients = [Fraction(1)]
    for root in [high, *[low - _positive(rng) for _ in range(rng.randint(1, 3))]]:
        pairs = pairwise([Fraction(0), *coefficients, Fraction(0)])
        coefficients = [lower - root * same for lower, same in pairs]
    return _up_to(rng, _polynomial(coefficients), "0", low, high)


@_family
def two_variables(rng: Random) -> Fact:
    a, b, x = _positive(rng), _positive(rng), _positive(rng)
    y = a * x / b
    mixed, squares = f"{text(2 * a * b)}*x*y", f"{text(a * a)}*x**2 + {text(b * b)}*y**2"
    inside, tight, positive = {"x": _positive(rng), "y": y}, {"x": x, "y": y}, ("x > 0", "y > 0")
    ratios = f"{text(a / b)}*x/y + {text(b / a)}*y/x"
    at_zero = ("x > 0", "y >= 0"), {"x": x, "y": Fraction(0)}
    return rng.choice(
        [
            Fact(mixed, squares, inside, tight),
            Fact(f"({text(a)}*x + {text(b)}*y)**2", f"2*({squares})", inside, tight),
            Fact("2", ratios, inside, tight, positive, outside=at_zero),
        ]
    )


@_family
def rational(rng: Random) -> Fact:
    r, inside = _positive(rng), {"x": _positive(rng)}
    at_zero, at_pole = (("x >= 0",), {"x": 0}), ((), {"x": -r})
    quotient, pole = f"(x**2 - {text(r * r)})/(x + {text(r)})", (f"Ne(x, {text(-r)})",)
    return rng.choice(
        [
            Fact(
                text(2 * r), f"x + {text(r * r)}/x", inside, {"x": r}, ("x > 0",), outside=at_zero
            ),
            Fact(f"x/(x**2 + {text(r * r)})", text(1 / (2 * r)), inside, {"x": r}),
            Fact(quotient, f"x - {text(r)}", inside, inside, pole, identity=True, outside=at_pole),
        ]
    )


# Sides, where they touch, and whether the argument must be positive.
_TANGENTS = [
    ("1 + @", "exp(@)", 0, False),
    ("1", "cosh(@)", 0, False),
    ("cos(@)", "1", 0, False),
    ("exp(-@**2)", "1", 0, False),
    ("log(@)", "@ - 1", 1, True),
    ("1 - 1/@", "log(@)", 1, True),
    ("@ - 1", "@*log(@)", 1, True),
    ("2", "sqrt(@) + 1/sqrt(@)", 1, True),
]


@_family
def tangent(rng: Random) -> Fact:
    left, right, touch, positive = rng.choice(_TANGENTS)
    a, b = _nonzero(rng), _number(rng)
    u = f"({_polynomial([b, a])})"
    inside, tight = {"x": (_positive(rng) - b) / a}, {"x": (touch - b) / a}
    given, outside = ((f"{u} > 0",), ((f"{u} >= 0",), {"x": -b / a})) if positive else ((), None)
    return Fact(left.replace("@", u), right.replace("@", u), inside, tight, given, outside=outside)


_INCREASING = [
    *["exp(@)", "log(@)", "sqrt(@)", "atan(@)", "sinh(@)", "tanh(@)", "@**3", "-1/@", "2**@"],
    *["log(@, 2)", "@**(1/3)", "@ + log(@)", "@*exp(@)", "erf(@/4)"],
]


@_family
def monotone(rng: Random) -> Fact:
    shape, low = rng.choice(_INCREASING), _positive(rng)
    high = low + _positive(rng)
    return _up_to(rng, shape.replace("@", "x"), shape.replace("@", text(high)), low, high)


# Each increases to its limit, with a gap of about 1/x or less.
_TAILS = [
    ("x/(x + #)", "1"),
    ("-#/x", "0"),
    ("atan(#*x)", "pi/2"),
    ("log(x) - log(x + #)", "0"),
    ("x - sqrt(x**2 + #)", "0"),
    ("(#*x**2 - x)/(x**2 + 1)", "#"),
]


@_family
def towards_infinity(rng: Random) -> Fact:
    constant, low = text(_positive(rng)), rng.randint(1, 30)
    left, right = (side.replace("#", constant) for side in rng.choice(_TAILS))
    whole = ("x",) * (rng.random() < 0.3)
    return Fact(left, right, {"x": low + 1}, None, (f"x >= {low}",), whole, {"x": FAR})


@_family
def integers(rng: Random) -> Fact:
    k, a = rng.randint(-40, 40), rng.randint(2, 9)
    inside, whole, bound = {"n": k - rng.randint(0, 5)}, ("n",), a * k + rng.randint(1, a)
    ordered = {"n": k, "m": k + a}, {"n": k, "m": k + 1}
    return rng.choice(
        [
            Fact("0", f"(n - {text(k)})*(n - {text(k + 1)})", inside, {"n": k}, (), whole),
            Fact("n", text(k), inside, {"n": k}, (f"{a}*n < {text(bound)}",), whole),
            Fact("1", f"(2*n - {text(2 * k + 1)})**2", inside, {"n": k}, (), whole),
            Fact(f"{a}*n + {a}", f"{a}*m", *ordered, ("n < m",), ("n", "m")),
        ]
    )


@_family
def rounding(rng: Random) -> Fact:
    a, b, k = _positive(rng), _number(rng), rng.randint(-5, 5)
    u, whole, inside = f"({_polynomial([b, a])})", (k - b) / a, {"x": _number(rng)}
    return rng.choice(
        [
            Fact(f"floor({u})", u, inside, {"x": whole}),
            Fact(u, f"ceiling({u})", inside, {"x": whole}),
            Fact(u, f"floor({u}) + 1", inside, None, nearly={"x": whole - CLOSE}),
            Fact(f"ceiling({u})", f"{u} + 1", inside, None, nearly={"x": whole + CLOSE}),
        ]
    )


@_family
def cases(rng: Random) -> Fact:
    p, q, inside = _number(rng), _number(rng), {"x": _number(rng)}
    a, b, at_p = text(p), text(q), {"x": p}
    pieces = f"Piecewise((x - {a}, x > {a}), ({a} - x, x < {a}))"
    apart, gap = {"x": p + _nonzero(rng)}, ((), at_p)
    return rng.choice(
        [
            Fact(text(abs(p - q)), f"Abs(x - {a}) + Abs(x - {b})", inside, at_p),
            Fact(f"Min(x + {b}, {text(2 * p + q)} - x)", text(p + q), inside, at_p),
            _identity(f"Max(x, {a}) + Min(x, {a})", f"x + {a}", inside),
            Fact(pieces, f"Abs(x - {a})", apart, apart, (f"Ne(x, {a})",), (), {}, True, gap),
        ]
    )


@_family
def powers_and_logs(rng: Random) -> Fact:
    a, b, inside = text(_positive(rng)), text(_nonzero(rng)), {"x": _positive(rng)}
    left, right, weaker, undefined_at = rng.choice(
        [
            (f"log({a}*x)", f"log({a}) + log(x)", "x >= 0", Fraction(0)),
            (f"log(x**2/{a})", f"2*log(x) - log({a})", "Ne(x, 0)", Fraction(-1)),
            (f"exp(log(x) + {b})", f"x*exp({b})", "x >= 0", Fraction(0)),
            (f"sqrt({a}*x)**2", f"{a}*x", "x >= -1e-30", -CLOSE),
            (f"x**{a}*x**(-{a})", "1", "x >= 0", Fraction(0)),
            (f"(x**(1/3))**3 + {b}", f"x + {b}", "x > -1e-30", -CLOSE),
        ]
    )
    outside = (weaker,), {"x": undefined_at}
    return Fact(left, right, inside, inside, ("x > 0",), identity=True, outside=outside)


@_family
def closed_forms(rng: Random) -> Fact:
    n, k, r = rng.randint(3, 30), rng.randint(0, 6), _positive(rng)
    span, power = range(1, n + 1), rng.randint(1, 3)
    left, value = rng.choice(
        [
            (f"Sum(1/(k + {text(r)})**{power}, (k, 1, {n}))", sum((j + r) ** -power for j in span)),
            (f"Product(1 + {text(r)}/k, (k, 1, {n}))", prod(1 + r / j for j in span)),
            (f"{text(r)}*binomial({n}, {k})", r * comb(n, k)),
            (f"factorial({n})/{text(r)}**{k}", factorial(n) / r**k),
            (f"Sum(k, (k, {n}, {k - 4})) + {text(r)}", r),
        ]
    )
    return _identity(left, text(value), {})


@_family
def sums(rng: Random) -> Fact:
    a, b, inside = text(_nonzero(rng)), text(_number(rng)), {"n": rng.randint(1, 20)}
    left, right = rng.choice(
        [
            (f"Sum({a}*k + {b}, (k, 1, n))", f"{a}*n*(n + 1)/2 + {b}*n"),
            (f"Sum({a}, (k, 0, n))", f"{a}*(n + 1)"),
            (f"Sum({a}/(k*(k + 1)), (k, 1, n))", f"{a}*n/(n + 1)"),
        ]
    )
    return _identity(left, right, inside, f"n >= {rng.randint(0, 1)}", whole="n")


@_family
def calculus(rng: Random) -> Fact:
    slopes = [_nonzero(rng) for _ in range(rng.randint(1, 3))]
    areas = [Fraction(0), *[c / (k + 1) for k, c in enumerate(slopes)]]
    low, high = _number(rng), _number(rng)
    if rng.random() < 0.5:
        return _identity(f"Derivative({_polynomial(areas)}, x)", _polynomial(slopes), {"x": low})
    area = sum(c * (high**k - low**k) for k, c in enumerate(areas))
    integral = f"Integral({_polynomial(slopes, 't')}, (t, {text(low)}, {text(high)}))"
    return _identity(integral, text(area), {})


@_family
def probability(rng: Random) -> Fact:
    a, b, n = _number(rng), _number(rng), rng.randint(1, 12)
    p, k = Fraction(rng.randint(0, 10), 10), rng.randint(0, n)
    coin, die = f"Bernoulli({text(p)}, {text(a)}, {text(b)})", f"Uniform(Between(1, {n}))"
    left, value = rng.choice(
        [
            (f"Expectation(w**2, (w, {coin}))", p * a * a + (1 - p) * b * b),
            (f"Variance(w, (w, {coin}))", p * (1 - p) * (a - b) ** 2),
            (f"{text(a)}*Probability(w <= {k}, (w, {die}))", a * k / n),
            (f"Expectation(s[1]*s[2], (s, IID({coin}, 2)))", (p * a + (1 - p) * b) ** 2),
        ]
    )
    return _identity(left, text(value), {})
