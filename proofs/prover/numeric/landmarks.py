"""Simple exact values: near a given number, or of the kind that a formula makes special."""

import math
from collections.abc import Callable, Iterator

from flint import arb, fmpq

from ...kernel.terms import ONE, Term, make, num, subterms
from ..symbolic.algebra import operators, size
from ..symbolic.unknowns import unknowns
from .rationals import rational, simplest_between
from .tables import NAN, value_of

MAX_CONSTANTS = 8
MAX_CONVERGENTS = 70
_TOLERANCES = [fmpq(9, 10), fmpq(1, 2), fmpq(1, 5), fmpq(1, 20)] + [
    fmpq(1, 10**n) for n in (2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 30, 40)
]


def _digits(x: fmpq) -> tuple[int, int, bool]:
    return len(f"{x.p}".strip("-0")) + len(f"{x.q}".strip("0")), x.height_bits(), x < 0


def simple_values(value: arb, whole: bool) -> list[fmpq]:
    """Roundings of a number, simplest first."""
    middle = rational(value)
    found = [fmpq(n) for n in (0, 1, -1, 2, -2, 3, 4)] + [fmpq(1, 2), fmpq(-1, 2)]
    if middle:
        scale = int(float(abs(value.mid()).log().mid()) / math.log(10))
        exponents = [scale * k // 8 for k in range(1, 9)] + [scale - 1, scale + 1]
        found += [fmpq(10) ** n * (1 if middle > 0 else -1) for n in exponents]
        for tolerance in _TOLERANCES:
            room, unit = abs(middle) * tolerance, fmpq(10) ** (scale + 1 - len(str(tolerance.q)))
            found.append(unit * (middle / unit + fmpq(1, 2)).floor())
            found += [simplest_between(middle - room, middle + room)] * (abs(scale) < 30)
    return sorted((x for x in dict.fromkeys(found) if x.q == 1 or not whole), key=_digits)


def recognised(value: arb) -> Iterator[Term]:
    """Short closed forms that agree with a number to several digits."""
    forms: list[tuple[arb, Callable[[Term], Term]]] = [
        (value, lambda q: q),
        (value / arb.pi(), lambda q: q * make("pi")),
        (
            value * abs(value),
            lambda q: make("sqrt", q) if q.value > 0 else -make("sqrt", num(-q.value)),
        ),
        (value.log(), lambda q: make("exp", q)),
        (value.exp() if abs(value) < 50 else NAN, lambda q: make("log", q)),
    ]
    for image, rebuild in forms:
        middle = rational(image)
        if middle is not None:
            margin = (abs(middle) + 1) / 10**4
            simple = simplest_between(middle - margin, middle + margin)
            if simple.q <= 24 and abs(simple.p) <= 100:
                yield rebuild(num(simple))


def _constants(formula: Term) -> list[Term]:
    found = [t for t in subterms(formula) if t.sort == "v" and not (t.loose or unknowns(t))]
    plain = [t for t in found if t.op != "num" or not (t.value.q == 1 and abs(t.value) < 3)]
    return sorted(plain, key=size)[:MAX_CONSTANTS]


def _convergents(value: arb) -> Iterator[int]:
    """Numerators and denominators of a number's best approximations, as far as its digits go."""
    (p, q), (last_p, last_q) = (1, 0), (0, 1)
    for _ in range(MAX_CONVERGENTS):
        whole = value.floor().unique_fmpz() if abs(value) < 10**12 else None
        if whole is None:
            return
        (p, q), (last_p, last_q) = (int(whole) * p + last_p, int(whole) * q + last_q), (p, q)
        yield from (p, q)
        value = 1 / (value - whole)


def whole_landmarks(formula: Term, thorough: bool) -> list[Term]:
    """Small integers, those beside the constants, and those nearest to an irrational multiple."""
    found = [0, 1, 2, 3, -1, 4, 5, -2, *range(6, 130 if thorough else 34), *range(-3, -12, -1)]
    values = [x for c in _constants(formula) if abs(x := value_of(c)) < 10**40]
    found += [int(x.mid().floor().fmpz()) + step for x in values for step in (0, 1, -1)]
    if thorough:
        for x in [arb.pi() / 2, *values, *[abs(x).sqrt() for x in values]]:
            found += _convergents(x)
    return [num(n) for n in dict.fromkeys(found)]


def real_landmarks(formula: Term) -> list[Term]:
    """Simple fractions, the constants, and the values at which the functions are simple."""
    fractions = [(1, 1), (0, 1), (2, 1), (1, 2), (-1, 1), (3, 1), (1, 4), (4, 1), (1, 3), (-2, 1)]
    fractions += [(-1, 2), (3, 2), (2, 3), (3, 4), (1, 10), (10, 1), (9, 10), (100, 1), (1, 100)]
    found, used = [num(fmpq(*pair)) for pair in fractions], operators(formula)
    special = [term for c in _constants(formula) for term in (c, -c, ONE / c)]
    if used & {"sin", "cos"}:
        turns = [fmpq(k, n) for n in (2, 4, 6) for k in (*range(1, 2 * n + 1), *range(-1, -n, -1))]
        special += [num(turn) * make("pi") for turn in turns]
    if used & {"exp", "log", "pow"}:
        special += [make("exp", found[i]) for i in (0, 4, 2, 3)] + [make("log", num(2))]
    return list(dict.fromkeys([*found[:5], *special[:3], *found[5:], *special]))
