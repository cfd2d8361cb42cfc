"""Terms as quotients of polynomials. Whatever is not `+ * /` or a whole power is an atom."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import comb

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from .errors import TooLarge, require
from .native import cofactors, screened
from .terms import Term, integer_exponent

MAX_ATOMS = 1_000
MAX_MONOMIALS = 50_000
MAX_DEGREE = 2_000
MAX_BITS = 1_000_000  # of one number
MAX_TOTAL_BITS = 1_000 * MAX_BITS
_ARITHMETIC = frozenset(["num", "add", "mul", "div"])
Quotient = tuple[fmpq_mpoly, fmpq_mpoly]


def is_atom(term: Term) -> bool:
    return integer_exponent(term) is None if term.op == "pow" else term.op not in _ARITHMETIC


def atoms_of(terms: Iterable[Term]) -> list[Term]:
    seen, atoms, stack = set(), [], list(terms)
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            if is_atom(term):
                atoms.append(term)
            else:
                stack.extend(term.args)
    return atoms


@lru_cache(maxsize=64)
def _ring(count: int) -> tuple[fmpq_mpoly_ctx, fmpq_mpoly, list[Quotient]]:
    if count > MAX_ATOMS:
        raise TooLarge(f"a polynomial has more than {MAX_ATOMS:,} variables")
    ring = fmpq_mpoly_ctx.get(("x", count))
    one = ring.constant(1)
    return ring, one, [(x, one) for x in ring.gens()]


class Field:
    """Rational functions in given atoms. It records every divisor that a result relies on."""

    def __init__(self, atoms: list[Term]) -> None:
        self.ring, self.one, variables = _ring(len(atoms))
        self.atoms = dict(zip(atoms, variables, strict=True))
        self.values = dict(self.atoms)
        self.divisors: list[fmpq_mpoly] = []

    def restart(self, values: Mapping[Term, Quotient]) -> None:
        """Forget what was worked out, and from now on take these values for these terms."""
        self.values = {**self.atoms, **values}

    def value(self, term: Term) -> Quotient:
        result = self.values.get(term)
        if result is None:
            self.values[term] = result = self._compute(term)
        return result

    def _compute(self, term: Term) -> Quotient:
        if term.op == "num":
            return self.ring.constant(term.value), self.one
        result, exponent = self.value(term.args[0]), integer_exponent(term)
        if exponent is not None:
            top, bottom = result if exponent >= 0 else self.inverse(result)
            return _power(top, abs(exponent)), _power(bottom, abs(exponent))
        if term.op == "div":
            return self.product(result, self.inverse(self.value(term.args[1])))
        operation = self.sum if term.op == "add" else self.product
        for arg in term.args[1:]:
            other = self.value(arg)
            by_atom = term.op == "mul" and other is self.atoms.get(arg)  # only the degree grows
            result = (result[0] * other[0], result[1]) if by_atom else operation(result, other)
        if term.op == "mul":
            _require_room(result[0].total_degree(), 0, 1)
        return result

    def inverse(self, a: Quotient) -> Quotient:
        require(not a[0].is_zero(), "division by zero")
        if a[0].is_constant():
            return a[1] / a[0], self.one
        self.divisors.append(a[0])
        return a[1], a[0]

    def product(self, a: Quotient, b: Quotient) -> Quotient:
        return _times(a[0], b[0]), a[1] if b[1] is self.one else _times(a[1], b[1])

    def sum(self, a: Quotient, b: Quotient) -> Quotient:
        if a[1] is b[1] or a[1] == b[1]:
            return _plus(a[0], b[0]), a[1]
        left, right = cofactors(a[1], b[1])
        return _plus(_times(a[0], right), _times(b[0], left)), _times(a[1], right)

    def difference(self, a: Quotient, b: Quotient) -> Quotient:
        return self.sum(a, (-b[0], b[1]))


def divides_a_power(divisor: fmpq_mpoly, polynomials: Iterable[fmpq_mpoly]) -> bool:
    """Whether each irreducible factor of the divisor is a factor of one of the polynomials."""
    for polynomial in polynomials:
        while (rest := cofactors(divisor, polynomial)[0]).total_degree() < divisor.total_degree():
            divisor = rest
    return divisor.is_constant()


def _bits(polynomial: fmpq_mpoly) -> int:
    return max(map(fmpq.height_bits, polynomial.coeffs()), default=1)


def _require_room(degree: int, bits: int, monomials: int) -> None:
    cost = bits * (1 + (bits >> 12))  # reducing a long fraction takes more than linear time
    if degree > MAX_DEGREE or bits > MAX_BITS or cost * monomials > MAX_TOTAL_BITS:
        raise TooLarge("a polynomial is too large to expand")


def _plus(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    if len(a) + len(b) > 100:  # flint brings all coefficients to one denominator
        _require_room(0, _bits(min(a, b, key=len)), len(a) + len(b))
    return a + b


def _times(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    if a.is_one() or b.is_one():
        return b if a.is_one() else a
    if len(a) * len(b) * (1 + (a.context().nvars() >> 6)) > 20 * MAX_MONOMIALS:
        raise TooLarge("a product of polynomials is too large to expand")
    _require_room(a.total_degree() + b.total_degree(), _bits(a) + _bits(b), len(a) * len(b))
    return a * b


def _power(base: fmpq_mpoly, exponent: int) -> fmpq_mpoly:
    if exponent == 1 or base.is_one():
        return base
    degree, bits = max(base.total_degree(), 0) * exponent, _bits(base) * exponent
    _require_room(degree, bits, 1)  # first, so that the count below is quick
    used = sum(d > 0 for d in base.degrees())
    monomials = min(comb(len(base) + exponent, len(base)), comb(degree + used, used))
    if monomials > MAX_MONOMIALS:
        raise TooLarge("a power is too large to expand")
    _require_room(degree, bits, monomials)
    return screened(lambda: base**exponent, len(base) * monomials * bits < 10**8)
