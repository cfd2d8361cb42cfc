"""Normal forms of rational functions, kept as terms so that equal ones are one object."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from zlib import crc32

from flint import fmpq, fmpq_mpoly

from ...kernel.field import Field, Quotient, atoms_of, is_atom
from ...kernel.native import cofactors, is_quick, screened
from ...kernel.signature import BINDERS
from ...kernel.terms import ONE, ZERO, Term, make, num
from ...transforms import Visit, transform

MAX_REMEMBERED = 500
MAX_KNOWN = 1 << 15
Monomial = tuple[tuple[Term, int], ...]
_NORMAL: set[Term] = set()  # some that are known by the way in which they were made
cached = lru_cache(maxsize=MAX_KNOWN)


@cached
def rank(term: Term) -> tuple[int, int, tuple[int, ...], int]:
    """A total order that is the same in every process: by size, then by checksums.

    The variables that stand for bound ones count last, and in the order of their opening, so
    that a binder has one normal form at whatever depth it is opened.
    """
    ranks = [rank(arg) for arg in term.args]
    label = f"{term.op}{hash(term.value) if term.op == 'num' else term.value}"
    label += "!" * (term.op == "num" and term.value == -2)  # Python gives -1 and -2 one hash
    opened = [int(label[4:])] if label.startswith("var#") and label[4:].isdigit() else []
    shape = hash((0 if opened else crc32(label.encode()), *[r[1] for r in ranks]))
    order = (*opened, *[index for r in ranks for index in r[2]])[:12]
    return 1 + sum(r[0] for r in ranks), shape, order, hash((*opened, *[r[3] for r in ranks]))


def size(term: Term) -> int:
    return rank(term)[0]


@cached
def atoms(term: Term) -> tuple[Term, ...]:
    """Largest first."""
    if is_atom(term):
        return (term,)
    return tuple(sorted({a for arg in term.args for a in atoms(arg)}, key=rank, reverse=True))


@cached
def parts(term: Term) -> frozenset[Term]:
    """All subterms, for tests of occurrence."""
    return frozenset([term]).union(*map(parts, term.args))


@cached
def local_parts(term: Term) -> tuple[Term, ...]:
    """Atoms and formulas at any depth outside binders, inner ones first."""
    inner = [part for arg in term.args[: BINDERS.get(term.op)] for part in local_parts(arg)]
    return tuple(dict.fromkeys([*inner, term] if is_atom(term) else inner))


@cached
def operators(term: Term) -> frozenset[str]:
    own = {term.op} if is_atom(term) else set()
    return frozenset(own.union(*map(operators, term.args)))


def total(terms: Iterable[Term]) -> Term:
    items = list(terms)
    return make("add", *items) if len(items) > 1 else items[0] if items else ZERO


def product(terms: Iterable[Term]) -> Term:
    items = list(terms)
    return make("mul", *items) if len(items) > 1 else items[0] if items else ONE


def scaled(weight: Term, term: Term) -> Term:
    return term if weight is ONE else weight * term


def monomial_term(monomial: Iterable[tuple[Term, int]], coefficient: fmpq | int = 1) -> Term:
    powers = [_power(atom, int(n)) for atom, n in monomial if n]
    return product(powers if coefficient == 1 else [num(coefficient), *powers])


@cached
def _power(atom: Term, exponent: int) -> Term:
    return atom if exponent == 1 else atom**exponent


def from_polynomial(polynomial: fmpq_mpoly, variables: tuple[Term, ...]) -> Term:
    return total(
        [
            monomial_term(zip(variables, exponents, strict=True), coefficient)
            for exponents, coefficient in polynomial.terms()
        ]
    )


def _from_quotient(top: fmpq_mpoly, bottom: fmpq_mpoly, variables: tuple[Term, ...]) -> Term:
    if not bottom.is_one():
        top, bottom = cofactors(top, bottom)
        top, bottom = top / bottom.leading_coefficient(), bottom / bottom.leading_coefficient()
    above = from_polynomial(top, variables)
    result = above if bottom.is_one() else above / from_polynomial(bottom, variables)
    if len(_NORMAL) > MAX_KNOWN:
        _NORMAL.clear()
    _NORMAL.add(result)
    return result


@lru_cache(maxsize=1 << 7)
def _field(variables: tuple[Term, ...]) -> Field:
    """It remembers the monomials that it has worked out."""
    return Field(list(variables))


def _quotient(term: Term) -> Quotient:
    field = _field(atoms(term))
    if len(field.values) > MAX_REMEMBERED:
        field.restart({})
        field.divisors.clear()
    return field.value(term)


def normal(term: Term, values: Mapping[Term, Term] | None = None) -> Term:
    """An expanded polynomial, or a reduced quotient of two, with values put for some subterms."""
    if not values:
        return _normal(term)
    variables = tuple(sorted(atoms_of([term, *values.values()]), key=rank, reverse=True))
    field = Field(list(variables))
    field.restart({old: field.value(new) for old, new in values.items()})
    return _from_quotient(*field.value(term), variables)


@cached
def _normal(term: Term) -> Term:
    if term.op == "num" or is_atom(term) or term in _NORMAL:
        return term
    return _from_quotient(*_quotient(term), atoms(term))


def to_polynomial(term: Term) -> fmpq_mpoly:
    """Over `atoms(term)`."""
    return _quotient(term)[0]


def fraction(term: Term) -> tuple[Term, Term]:
    """Of a normal form."""
    return (term.args[0], term.args[1]) if term.op == "div" else (term, ONE)


@cached
def monomials(polynomial: Term) -> dict[Monomial, fmpq]:
    """Of a polynomial in normal form."""
    found = {}
    for summand in polynomial.args if polynomial.op == "add" else (polynomial,):
        items = summand.args if summand.op == "mul" else (summand,)
        coefficient = items[0].value if items[0].op == "num" else fmpq(1)
        powers = [item for item in items if item.op != "num"]
        key = tuple((p, 1) if is_atom(p) else (p.args[0], int(p.args[1].value.p)) for p in powers)
        if coefficient:
            found[key] = coefficient
    return found


@cached
def coefficients(polynomial: Term, atom: Term) -> tuple[Term, ...]:
    """Of the powers of one atom, from the constant one up."""
    groups: dict[int, list[Term]] = {}
    for monomial, coefficient in monomials(polynomial).items():
        rest = [(other, n) for other, n in monomial if other is not atom]
        groups.setdefault(dict(monomial).get(atom, 0), []).append(monomial_term(rest, coefficient))
    return tuple(total(groups.get(n, ())) for n in range(max(groups, default=0) + 1))


@cached
def linear_in(polynomial: Term, atom: Term) -> tuple[Term, Term] | None:
    """(slope, root), if the atom occurs to the first power and nowhere else."""
    found = coefficients(polynomial, atom)
    if len(found) != 2 or any(atom in parts(coefficient) for coefficient in found):
        return None
    return found[1], normal(-found[0] / found[1])


@cached
def factors(term: Term) -> tuple[fmpq, tuple[tuple[Term, int], ...]]:
    """Of a normal form: a constant, and irreducible polynomials with exponents, smallest first."""
    if term.op == "num":
        return term.value, ()
    if is_atom(term):
        return fmpq(1), ((term, 1),)
    if term.op == "div":
        (above, top), (below, bottom) = map(factors, term.args)
        constant, found = above / below, [*top, *[(factor, -n) for factor, n in bottom]]
    else:
        polynomial = to_polynomial(term)
        constant, pieces = screened(polynomial.factor, is_quick(polynomial))
        found = [(from_polynomial(piece, atoms(term)), int(n)) for piece, n in pieces]
    return constant, tuple(sorted(found, key=lambda item: rank(item[0])))


@cached
def divisors(term: Term) -> tuple[Term, ...]:
    """The irreducible polynomials that must be nonzero for a term's arithmetic to be lawful."""
    if is_atom(term):
        return ()
    found = [factor for arg in term.args for factor in divisors(arg)]
    if term.op == "div" or (term.op == "pow" and term.args[1].value < 0):
        top = fraction(normal(term.args[term.op == "div"]))[0]
        found += [factor for factor, _ in factors(top)[1]]
    return tuple(dict.fromkeys(found))


def negated(term: Term) -> Term:
    return normal(-term)


def replace(term: Term, values: Mapping[Term, Term]) -> Term:
    """Subterms without bound variables are replaced wherever they occur."""

    def visit(part: Term, _level: int, _walk: Visit) -> Term | None:
        return values.get(part)

    return transform(term, visit)


def put(term: Term, values: Mapping[Term, Term]) -> Term:
    """Subterms are replaced in the arithmetic only, not inside atoms."""

    def visit(part: Term, _level: int, _walk: Visit) -> Term | None:
        return values.get(part) or (part if is_atom(part) else None)

    return transform(term, visit)


def mentions(term: Term, variable: Term) -> bool:
    return variable.value in term.free if variable.op == "var" else variable in parts(term)


def separate(term: Term, variable: Term) -> dict[Term, Term]:
    """A normal form as a sum: each part that varies (or 1), with its constant coefficient."""
    top, bottom = fraction(term)
    constant, pieces = factors(bottom)
    varying = normal(monomial_term(p for p in pieces if mentions(p[0], variable)))
    fixed = monomial_term((p for p in pieces if not mentions(p[0], variable)), constant)
    groups: dict[Term, list[Term]] = {}
    for monomial, coefficient in monomials(top).items():
        key = normal(monomial_term(p for p in monomial if mentions(p[0], variable)) / varying)
        rest = monomial_term((p for p in monomial if not mentions(p[0], variable)), coefficient)
        groups.setdefault(key, []).append(rest)
    return {key: normal(total(rests) / fixed) for key, rests in groups.items()}


def is_linear(polynomial: Term) -> bool:
    return all(sum(n for _, n in monomial) <= 1 for monomial in monomials(polynomial))
