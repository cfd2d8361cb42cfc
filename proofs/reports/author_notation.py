"""Writes a term from inside a proof as the author would: with the defined letters put back."""

from __future__ import annotations

from collections.abc import Container, Iterable
from contextlib import suppress
from itertools import count, islice

from flint import fmpq

from ..kernel.errors import Rejected
from ..kernel.field import is_atom
from ..kernel.signature import BINDERS
from ..kernel.terms import ONE, Term, make, num, substitute, var
from ..notation.sugar import sugared
from ..outline import Context
from ..prover.symbolic.algebra import (
    atoms,
    fraction,
    linear_in,
    monomial_term,
    monomials,
    normal,
    replace,
    size,
    total,
)
from ..transforms import Visit, transform

_LARGEST_TIDIED = 400
_SPARE_LETTERS = "tsuvwr"


def _nth_letter(alphabet: str, place: int, taken: Container[str]) -> str:
    letters = (letter + "_prime" * primes for primes in count() for letter in alphabet)
    return next(islice((letter for letter in letters if letter not in taken), place, None))


def _quotient(top: Term, bottom: Term) -> Term:
    """With a fraction's denominator below the bar."""
    ((powers, coefficient),) = monomials(top).items()
    above = monomial_term(powers[::-1], fmpq(coefficient.p))
    ((powers, _),) = monomials(bottom).items()
    below = monomial_term(powers[::-1], fmpq(coefficient.q))
    return above if below is ONE else above / below


def _ordered(polynomial: Term, bottom: Term = ONE) -> Term:
    """Positive summands first, each over the denominator."""
    summands = sorted(monomials(polynomial).items(), key=lambda pair: pair[1] < 0)
    quotients = [fraction(normal(monomial_term(*summand) / bottom)) for summand in summands]
    return total(_quotient(*quotient) for quotient in quotients)


def _collected(top: Term, bottom: Term) -> Term:
    """A quotient as a sum over the functions in it, each with its coefficient in lowest terms."""
    if len(monomials(bottom)) == 1:
        return _ordered(top, bottom)
    groups: dict[Term, list[Term]] = {}
    for powers, coefficient in monomials(top).items():
        functions = monomial_term(power for power in powers if power[0].op != "var")
        rest = [power for power in powers if power[0].op == "var"]
        groups.setdefault(functions, []).append(monomial_term(rest, coefficient))
    summands = []
    for functions, parts in groups.items():
        above, below = fraction(normal(total(parts) / bottom))
        above = _ordered(normal(above * functions))
        summands.append(above if below is ONE else above / _ordered(below))
    return total(summands)


def numeral(value: fmpq) -> Term:
    """A decimal, unless a fraction is the usual way to write it."""
    if value.q <= 8 or 10**15 % value.q:
        return sugared(num(value))
    return num(value) if value > 0 else make("neg", num(-value))


def presentable(term: Term) -> Term:
    """A term in core operators, with the usual signs, and a letter for each bound variable."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op not in BINDERS or part.value is not None:
            return None
        usual = "kjil" if part.op in ("sum", "product") else "xyzw"
        name = _nth_letter(usual, level, term.free)
        args = [walk(arg, level + (i >= BINDERS[part.op])) for i, arg in enumerate(part.args)]
        return make(part.op, *args, value=name)

    return transform(sugared(term), visit)


class AuthorNotation:
    """`equations` are those of the proof. They say what it made of each definition."""

    def __init__(self, statement: Term, context: Context, equations: Iterable[Term]) -> None:
        meaning = context.claim().meaning
        defined = [item for item in context.definitions if item.term.sort == "v"]
        self.letters = {meaning(item.term): var(str(item.symbol)) for item in defined}
        self.letters = {term: x for term, x in self.letters.items() if term.free and term.args}
        terms = [statement, *[item.term for item in (*context.hypotheses, *context.definitions)]]
        self.taken = {name for term in terms for name in term.free}
        self._spare: dict[str, Term] = {}
        self.solved: dict[Term, Term] = {}
        expansions = {e.args[0]: e.args[1] for e in equations if e.args[0] in self.letters}
        for term, letter in self.letters.items():
            with suppress(Rejected):
                self._solve(letter, expansions.get(term, term))

    def _solve(self, letter: Term, expansion: Term) -> None:
        gap = fraction(normal(normal(expansion, self.solved) - letter))[0]
        for atom in atoms(gap):
            solution = linear_in(gap, atom) if atom.free and atom.op != "var" else None
            if solution and solution[0].op == "num":
                self.solved[atom] = solution[1]
                return

    def spare(self, purpose: str) -> Term:
        """A letter that the author has not used, the same each time for one purpose."""
        if purpose not in self._spare:
            letter = _nth_letter(_SPARE_LETTERS, len(self._spare), self.taken)
            self._spare[purpose] = var(letter)
        return self._spare[purpose]

    def written(self, term: Term) -> Term:
        """The prover's own variables get spare letters."""
        names = {name: self.spare(name) for name in sorted(term.free) if not name.isidentifier()}
        with suppress(Rejected):
            term = self._tidied(replace(term, self.letters))
        return presentable(substitute(term, names))

    def _tidied(self, term: Term) -> Term:
        if term.loose or size(term) > _LARGEST_TIDIED or not term.args:
            return term
        if term.sort != "v" or is_atom(term):
            return term.with_args(map(self._tidied, term.args))
        best = min(normal(term, self.solved), normal(term), key=size)
        tidy = _collected(*fraction(best))
        if size(tidy) > size(term) + 4:
            return term.with_args(map(self._tidied, term.args))
        return replace(tidy, {atom: self._tidied(atom) for atom in atoms(best)})
