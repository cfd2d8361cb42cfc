"""Native calls whose time cannot be told from their size, and which nothing can interrupt."""

from collections.abc import Callable
from typing import TypeVar

from flint import fmpq, fmpq_mpoly

T = TypeVar("T")
QUICK_DEGREE, QUICK_SIZE, QUICK_BITS = 64, 8_000, 2_000
# Each is shown a call that may be long, before it is made. All that it can do is to raise.
SCREENS: list[Callable[[Callable[[], object]], None]] = []


def screened(call: Callable[[], T], quick: bool = False) -> T:
    for screen in () if quick else SCREENS:
        screen(call)
    return call()


def is_quick(polynomial: fmpq_mpoly) -> bool:
    """Whether it is so small that even factoring it takes no time."""
    degree = polynomial.total_degree()
    if degree > QUICK_DEGREE or degree * len(polynomial) > QUICK_SIZE:
        return False
    return max(map(fmpq.height_bits, polynomial.coeffs()), default=0) <= QUICK_BITS


def cofactors(a: fmpq_mpoly, b: fmpq_mpoly) -> tuple[fmpq_mpoly, fmpq_mpoly]:
    """Both, divided by their greatest common divisor."""

    def divided() -> tuple[fmpq_mpoly, fmpq_mpoly]:
        common = a.gcd(b)
        return a / common, b / common

    return screened(divided, len(a) < 2 or len(b) < 2 or (is_quick(a) and is_quick(b)))
