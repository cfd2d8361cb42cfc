"""What each side of a step is made of. A step that brings in something new uses an earlier fact."""

from __future__ import annotations

from collections import Counter

from flint import fmpq

from ...kernel.meaning import core
from ...kernel.terms import ZERO, Term, fill, substitute, subterms, var
from ...notation.formulas.names import stem_of
from ...prover.symbolic.algebra import atoms, monomials, normal, separate
from ..arithmetic.evaluation import numeric, order
from ..arithmetic.interpretation import CALCULUS, Meaning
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


def are_related(meaning: Meaning) -> bool:
    """Whether its atoms may not be independent, as `f(x)` and `f(y)` or `F_n` and `F_{n+1}`."""
    heads = list(meaning.atoms.values())
    if any(part.op not in ("call", "at") or len(_stem(part)) > 5 for part in heads):
        return True
    calls = [part for part in subterms(meaning.term) if part.op == "call"]
    elements = [part for part in calls if not part.loose]
    if any(arg.op != "bound" for part in calls for arg in part.args):
        return True
    if calls and any(part.op == "product" for part in subterms(meaning.term)):
        return True
    stems = Counter(_stem(part).lower() for part in [*heads, *elements])
    indexed = {_stem(part).lower() for part in heads if part.op == "at"}
    lone = {stem_of(name).lower() for name in meaning.term.free - meaning.atoms.keys()}
    inside = [
        name in meaning.random or part.free & {*meaning.random}
        for name, part in meaning.atoms.items()
    ]
    return any(count > 1 for count in stems.values()) or bool(indexed & lone) or any(inside)


def _stem(part: Term) -> str:
    while part.op == "at":
        part = part.args[0]
    return stem_of(part.value) if isinstance(part.value, str) else part.op
