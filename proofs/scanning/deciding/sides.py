"""What each side of a step is made of. A step that brings in something new uses an earlier fact."""

from __future__ import annotations

from flint import fmpq

from ...kernel.meaning import core
from ...kernel.terms import ZERO, Term, fill, substitute, subterms, var
from ...prover.symbolic.algebra import atoms, monomials, normal, separate
from ..arithmetic.evaluation import numeric, order
from ..arithmetic.interpretation import CALCULUS
from ..arithmetic.sampling import Sample


def _moments(term: Term, indices: frozenset[str] = frozenset()) -> set[object]:
    """The sums of data and the means that are left once each is multiplied out."""
    found: set[object] = set()
    for atom in atoms(term):
        is_data = any(part.op == "call" for part in subterms(atom))
        if atom.op == "call":
            found |= {atom} if indices.isdisjoint(atom.free) else set()
        elif is_data and atom.op in ("sum", "expect") and not atom.loose:
            index = var(f"#{len(indices)}")
            body = normal(fill(atom.args[1], index))
            for varying, coefficient in separate(body, index).items():
                found |= _moments(coefficient, indices | {index.value})
                varying = substitute(varying, {index.value: var("#")})
                if atom.op == "expect" and varying.op != "div":  # the variables are independent
                    found |= {power for powers in monomials(varying) for power in powers}
                elif varying.free:
                    found.add(varying)
        elif is_data and atom.op == "derivative":
            found |= _moments(normal(numeric(atom)), indices)
        elif is_data and atom.op == "product":
            found.add(atom)
        elif is_data:
            found = found.union(*(_moments(arg, indices) for arg in atom.args))
    return found


def _essential(side: Term, sample: Sample) -> set[str]:
    """The letters on which its value depends."""
    few = sample.varied(sample.rows[:4])
    found, values = set(side.free & sample.structure.keys()), few.values(side)
    for name in side.free.intersection(sample.letters):
        is_whole = all(row[name].q == 1 for row in few.rows)
        moved = [
            row | {name: row[name] + 1 if is_whole else row[name] * fmpq(9, 10)} for row in few.rows
        ]
        if {*map(order, values, few.varied(moved).values(side))} & {1, -1}:
            found.add(name)
    return found


def same_letters(term: Term, sample: Sample) -> bool:
    """One that cancels on one side counts, unless another takes its place."""
    left, right = (_essential(side, sample) for side in term.args[:2])
    is_written_alike = term.args[0].free == term.args[1].free
    return left == right or (is_written_alike and (left < right or right < left))


def same_moments(term: Term) -> bool:
    """A product of data turns into sums of it, of whatever kind."""
    left, right = (_moments(core(side)) for side in term.args[:2])
    has_product = [any(getattr(x, "op", "") == "product" for x in side) for side in (left, right)]
    return left == right or (has_product[0] != has_product[1] and bool(left and right))


def is_worked_out(term: Term) -> bool:
    """Whether just one side has a derivative, an integral or a sum of a known function."""

    def has_operator(side: Term) -> bool:
        parts = list(subterms(side))
        explicit = not any(part.op == "call" for part in parts)
        return any(p.op in CALCULUS or (explicit and p.op in ("sum", "product")) for p in parts)

    left, right = term.args[:2]
    return has_operator(left) != has_operator(right) and ZERO not in (left, right)


def has_related_data(term: Term) -> bool:
    """Whether its data may depend on each other, as `x[i]` and `x[i + 1]`, or under a product."""
    parts = list(subterms(term))
    calls = [part for part in parts if part.op == "call"]
    is_shifted = any(arg.op != "bound" for call in calls for arg in call.args)
    return is_shifted or bool(calls and any(part.op == "product" for part in parts))
