"""Short rationals near a ball, to stand for it in a certificate."""

from flint import arb, fmpq

from ...kernel.terms import Term, num


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The rational with the least denominator in a closed interval."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest_between(-high, -low)
    wholes = []
    while fmpq(low.ceil()) > high:
        wholes.append(whole := low.floor())
        low, high = 1 / (high - whole), 1 / (low - whole)
    result = fmpq(low.ceil())
    for whole in reversed(wholes):
        result = whole + 1 / result
    return result


def rational(value: arb) -> fmpq | None:
    """The midpoint, unless it is too large or too small to write down."""
    if not value.is_finite() or abs(value.mid().man_exp()[1]) > 30_000:
        return None
    return value.mid().fmpq()


def simple_near(value: arb, tolerance: fmpq) -> Term | None:
    """The simplest numeral within a relative tolerance."""
    middle = rational(value)
    if middle is None:
        return None
    return num(simplest_between(middle - abs(middle) * tolerance, middle + abs(middle) * tolerance))


def outward(value: arb, side: int, error: fmpq) -> fmpq | None:
    """A simple rational just below (side 0) or above (side 1) a ball."""
    end = rational(value.upper() if side else value.lower()) if value.is_finite() else None
    if end is None or end.height_bits() > 4_000:
        return None
    if value.is_exact():
        return end
    margin = (abs(end) * error + fmpq(1, 10**200)) * (1 if side else -1)
    return simplest_between(*sorted((end + margin / 2, end + margin)))
