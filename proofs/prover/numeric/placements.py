"""The order in which unknowns are placed, and the bounds that the earlier ones put on each."""

import itertools
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...kernel.terms import ZERO, Term, eq, make, not_, num
from ..symbolic.algebra import (
    atoms,
    coefficients,
    fraction,
    linear_in,
    monomials,
    normal,
    parts,
    rank,
)
from ..symbolic.solving import solutions, solve_for
from ..symbolic.unknowns import unknowns

MAX_PROJECTED = 12


class Constraint(NamedTuple):
    polynomial: Term
    relation: str  # of 0 to the polynomial: lt, le, eq or ne

    @property
    def formula(self) -> Term:
        if self.relation == "ne":
            return not_(eq(ZERO, self.polynomial))
        return make(self.relation, ZERO, self.polynomial)


class Bound(NamedTuple):
    """The unknown is above the root where the slope is positive, else below it."""

    slope: Term
    root: Term
    strict: bool


@dataclass(frozen=True)
class Placement:
    unknown: Term
    integer: bool
    bounds: list[Bound]
    solutions: list[Term]  # of an equation that fixes the unknown
    checks: list[Constraint]

    @cached_property
    def awkwardness(self) -> tuple[object, ...]:
        return _awkwardness(self)

    @cached_property
    def moves(self) -> bool:
        return any(unknowns(bound.root) for bound in self.bounds)


def _is_concave(polynomial: Term, unknown: Term) -> bool:
    """Whether it looks like a parabola that is positive between its roots."""
    found = coefficients(polynomial, unknown)
    if len(found) != 3 or any(unknown in parts(coefficient) for coefficient in found):
        return False
    return found[1] is not ZERO and all(c < 0 for c in monomials(found[2]).values())


@lru_cache(maxsize=1 << 12)
def _placement(unknown: Term, constraints: tuple[Constraint, ...], integer: bool) -> Placement:
    placement = Placement(unknown, integer, [], [], [])
    for constraint in constraints:
        polynomial, relation = constraint
        solved = solve_for(polynomial, unknown) if relation in ("lt", "le") else None
        if solved is not None:
            placement.bounds.append(Bound(*solved, relation == "lt"))
        elif relation in ("lt", "le") and _is_concave(polynomial, unknown):
            ends = solutions(polynomial, unknown) * 2  # a double root is both ends
            roots = zip((num(1), num(-1)), ends, strict=False)
            placement.bounds.extend(Bound(slope, root, relation == "lt") for slope, root in roots)
        elif relation == "eq" and not placement.solutions:
            placement.solutions.extend(solutions(polynomial, unknown))
        if solved is None or unknown not in atoms(polynomial) or unknowns(solved[0]):
            placement.checks.append(constraint)
    return placement


def _awkwardness(placement: Placement) -> tuple[object, ...]:
    """How badly an unknown is suited to being placed after all the others."""
    equations = sum(check.relation == "eq" for check in placement.checks)
    joint = [c for c in placement.checks if len(unknowns(c.polynomial)) > 1 and c.relation != "ne"]
    moving = [bound for bound in placement.bounds if unknowns(bound.root)]
    two_sided = len(
        {bound.slope.value < 0 for bound in placement.bounds if bound.slope.op == "num"}
    )
    return (
        equations - 2 * bool(placement.solutions) + (placement.integer and equations > 0),
        len(joint),
        sum(bound.slope.op != "num" and bool(unknowns(bound.slope)) for bound in moving) > 1
        and placement.unknown.op == "var",
        bool(moving) and two_sided > 1,
        len(placement.bounds) - len(moving),
        placement.integer,
        rank(placement.unknown),
    )


def _sign(term: Term, positive: Collection[Term]) -> int:
    """Where the monomials of a polynomial show it; else 0."""
    if term.op == "div" or normal(term) is not term:
        return 0
    found = monomials(term)
    plain = all(atom in positive or atom.op == "exp" for monomial in found for atom, _ in monomial)
    signs = {1 if coefficient > 0 else -1 for coefficient in found.values()}
    return signs.pop() if plain and len(signs) == 1 else 0


def _positive_unknowns(constraints: Iterable[Constraint]) -> set[Term]:
    single = [p for p, relation in constraints if relation in ("lt", "le") and len(atoms(p)) == 1]
    solved = {p: linear_in(p, atoms(p)[0]) for p in single}
    return {atoms(p)[0] for p, s in solved.items() if s and s[0].value > 0 and s[1].value >= 0}


def _projection(placement: Placement, positive: Collection[Term]) -> list[Constraint]:
    """What the earlier unknowns must satisfy for this one to have room."""
    found = []
    for lower, upper in itertools.permutations(placement.bounds, 2):
        if _sign(lower.slope, positive) > 0 > _sign(upper.slope, positive):
            top, bottom = fraction(normal(upper.root - lower.root))
            if _sign(bottom, positive) > 0 and unknowns(top) and not _sign(top, positive):
                found.append(Constraint(top, "lt" if lower.strict or upper.strict else "le"))
    return found[:MAX_PROJECTED]


def arranged(
    constraints: Iterable[Constraint], wanted: Iterable[Term], integers: Collection[Term]
) -> tuple[list[Placement], list[Constraint]]:
    """The placements in order, and the constraints that have no unknown."""
    remaining = list(dict.fromkeys(constraints))
    todo = dict.fromkeys([*wanted, *[u for c in remaining for u in unknowns(c.polynomial)]])
    positive = _positive_unknowns(remaining)
    placements: list[Placement] = []
    while todo:
        about: dict[Term, list[Constraint]] = {}
        for constraint in remaining:
            for unknown in unknowns(constraint.polynomial):
                about.setdefault(unknown, []).append(constraint)
        options = [_placement(u, tuple(about.get(u, ())), u in integers) for u in todo]
        last = min(options, key=lambda option: option.awkwardness)
        del todo[last.unknown]
        remaining = [c for c in remaining if last.unknown not in unknowns(c.polynomial)]
        remaining += [c for c in _projection(last, positive) if c not in remaining]
        placements.insert(0, last)
    return placements, remaining
