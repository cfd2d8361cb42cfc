"""One term for all terms that are equal by the laws of fields, powers and logarithms.

Two terms with one normal form have one value wherever both are defined. A power is held as
`exp(y*log(x))`, and a logarithm is split only over factors whose sign is known. No hypothesis
other than a sign is used, so two statements do not match just because both are true.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from flint import fmpq, fmpq_mpoly, fmpz

from ...kernel.errors import Rejected
from ...kernel.field import Field, atoms_of, is_atom
from ...kernel.meaning import core
from ...kernel.native import cofactors, is_quick, screened
from ...kernel.terms import ONE, ZERO, Term, fill, make, num, shift

Monomial = tuple[fmpq, list[tuple[Term, int]]]
_HALF = num(fmpq(1, 2))
_SYMMETRIC = ("eq", "iff", "and", "or", "max")
_MOST_BITS, _MOST_TERMS = 64, 200  # of what is factorised


def _joined(op: str, parts: Iterable[Term], empty: Term) -> Term:
    kept = [part for part in parts if part is not empty]
    if len(kept) > 1:
        return make(op, *kept)
    return kept[0] if kept else empty


def _product(coefficient: fmpq, powers: Iterable[tuple[Term, int]]) -> Term:
    return _joined("mul", [num(coefficient), *(x if k == 1 else x**k for x, k in powers)], ONE)


def _total(monomials: Iterable[Monomial]) -> Term:
    return _joined("add", [_product(*monomial) for monomial in monomials], ZERO)


class _Quotient:
    """A term as two coprime polynomials in its atoms, the lower one monic."""

    def __init__(self, term: Term, atoms: list[Term]) -> None:
        self.atoms = atoms
        top, bottom = cofactors(*Field(atoms).value(term))
        leading = bottom.leading_coefficient()
        self.top, self.bottom = top / leading, bottom / leading

    def monomials(self, polynomial: fmpq_mpoly) -> list[Monomial]:
        return [
            (c, [(atom, int(k)) for atom, k in zip(self.atoms, powers, strict=True) if k])
            for powers, c in zip(polynomial.monoms(), polynomial.coeffs(), strict=True)
        ]

    def term(self) -> Term:
        top = _total(self.monomials(self.top))
        return top if self.bottom.is_one() else top / _total(self.monomials(self.bottom))


class NormalForms:
    """Normal forms are comparable only if one instance made them."""

    def __init__(self, nonnegative: Iterable[Term] = ()) -> None:
        self._nonnegative = frozenset(nonnegative)
        self._ranks: dict[Term, int] = {}
        self._known: dict[Term, Term] = {}

    def of(self, term: Term) -> Term:
        try:
            return self._normal(core(term))
        except (Rejected, RecursionError):  # too large, or a division by zero
            return term

    def _rank(self, term: Term) -> int:
        return self._ranks.setdefault(term, len(self._ranks))

    def _quotient(self, term: Term) -> _Quotient:
        return _Quotient(term, sorted(atoms_of([term]), key=self._rank))

    def _normal(self, term: Term) -> Term:
        if not term.args:
            return term
        if term not in self._known:
            expanded = self._expanded(term)
            self._known[term] = self._reduced(expanded) if term.sort == "v" else expanded
        return self._known[term]

    def _expanded(self, term: Term) -> Term:
        """Arithmetic over atoms that are normal."""
        args = [self._normal(arg) for arg in term.args]
        if term.op in ("pow", "sqrt") and is_atom(term.with_args(args)) and args[0] is not ZERO:
            return self._exp(self._log(args[0]) * (args[1] if args[1:] else _HALF))
        if term.op == "exp":
            return self._exp(args[0])
        if term.op == "log":
            return self._log(args[0])
        if term.op in ("sum", "sup"):
            return self._without_constants(term.with_args(args))
        if term.op == "insert":
            return self._inserted(*args)
        if term.op in _SYMMETRIC:
            args.sort(key=self._rank)
        return term.with_args(args)

    def _inserted(self, member: Term, others: Term) -> Term:
        """The members of a listed set stand in one order."""
        if others.op == "insert" and self._rank(others.args[0]) < self._rank(member):
            return make("insert", others.args[0], self._inserted(member, others.args[1]))
        return make("insert", member, others)

    def _without_constants(self, binder: Term) -> Term:
        """A factor that does not depend on the index goes in front: for `sup`, if not negative."""
        quotient = self._quotient(binder.args[1])
        top, bottom = map(quotient.monomials, (quotient.top, quotient.bottom))
        if len(top) != 1 or len(bottom) != 1:
            return binder
        coefficient, powers = top[0][0], top[0][1] + [(x, -k) for x, k in bottom[0][1]]
        constant = [(x, k) for x, k in powers if shift(fill(x, ZERO)) is x]
        if binder.op == "sup":
            constant = [power for power in constant if self._is_nonnegative((fmpq(1), [power]))]
        scale = abs(coefficient) if binder.op == "sup" else coefficient
        body = _product(coefficient / scale, [power for power in powers if power not in constant])
        factor = self._normal(fill(_product(scale, constant), ZERO))
        return factor * binder.with_args([binder.args[0], self._reduced(body)])

    def _reduced(self, term: Term) -> Term:
        if term.op == "num" or is_atom(term):
            return term
        quotient = self._quotient(term)
        if not any(atom.op == "exp" for atom in quotient.atoms):
            return quotient.term()
        top, bottom = map(quotient.monomials, (quotient.top, quotient.bottom))
        below = [(x, -k) for x, k in bottom[0][1] if x.op == "exp" and len(bottom) == 1]
        upper, lower = (
            _joined("add", [self._merged(c, powers + below) for c, powers in part], ZERO)
            for part in (top, bottom)
        )
        return self._quotient(upper / lower).term()

    def _merged(self, coefficient: fmpq, powers: list[tuple[Term, int]]) -> Term:
        """A monomial with all its exponentials made one."""
        exponent = _joined("add", [x.args[0] * num(k) for x, k in powers if x.op == "exp"], ZERO)
        others = [(x, k) for x, k in powers if x.op != "exp"]
        return _product(coefficient, others) * self._exp(exponent)

    def _exp(self, exponent: Term) -> Term:
        """Whole multiples of a logarithm come out as powers."""
        quotient, whole = self._quotient(exponent), []
        for coefficient, powers in quotient.monomials(quotient.top):
            if quotient.bottom.is_one() and [(x.op, k) for x, k in powers] == [("log", 1)]:
                logarithm, times = powers[0][0], int(coefficient.floor())
                whole.append((logarithm.args[0], times))
                exponent -= logarithm * num(times)
        rest = self._reduced(exponent)
        whole += [] if rest is ZERO else [(make("exp", rest), 1)]
        return _product(fmpq(1), [(x, k) for x, k in whole if k])

    def _log(self, argument: Term) -> Term:
        """Split over the factors whose sign is known."""
        quotient = self._quotient(argument)
        if not 0 < len(quotient.top) * len(quotient.bottom) <= _MOST_TERMS:
            return make("log", argument)
        constant, logs, unsigned = fmpq(1), [], []
        for polynomial, sign in ((quotient.top, 1), (quotient.bottom, -1)):
            content, factors = screened(polynomial.factor, is_quick(polynomial))
            constant *= content**sign
            for factor, count in factors:
                monomials, times = quotient.monomials(factor), sign * int(count)
                term = _total(monomials)
                if term.op == "exp":
                    logs.append(term.args[0] * num(times))
                elif all(map(self._is_nonnegative, monomials)):
                    logs.append(make("log", term) * num(times))
                elif times % 2:
                    unsigned.append((term, times))
                else:
                    logs.append(make("log", self._normal(core(make("abs", term)))) * num(times))
        # Only the product of the other factors is known to be positive.
        unit, times = fmpq(1 if constant > 0 else -1), 1
        if len(unsigned) == 1:
            unsigned, times = [(unsigned[0][0], 1)], unsigned[0][1]
        if unsigned or unit < 0:
            logs.append(make("log", self._reduced(_product(unit, unsigned))) * num(times))
        logs += [*_prime_logs(abs(constant.p), 1), *_prime_logs(constant.q, -1)]
        return reduce(Term.__add__, logs, ZERO)

    def _is_nonnegative(self, monomial: Monomial) -> bool:
        coefficient, powers = monomial
        return coefficient > 0 and all(
            k % 2 == 0 or x.op in ("exp", "pi") or x in self._nonnegative for x, k in powers
        )


def _prime_logs(number: fmpz, sign: int) -> list[Term]:
    factors = number.factor() if number.bit_length() <= _MOST_BITS else [(number, 1)]
    return [make("log", num(fmpq(prime))) * num(sign * int(count)) for prime, count in factors]
