"""Shift each atom to its bounds, and read the sign off the coefficients.

With both bounds of an atom these are Bernstein coefficients.
"""

from math import prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ...kernel.terms import Term, num
from ..core.comparisons import Goal
from ..core.context import Context, Part
from ..core.ranges import Extent, bound, extent, with_sign
from ..core.signs import is_strict
from ..goals import evaluated
from ..symbolic.algebra import atoms, monomials, product, to_polynomial
from ..symbolic.build import PRECISION, Node
from ..symbolic.unknowns import unknowns

MAX_TERMS = 600


def by_evaluation(ctx: Context, goal: Goal) -> Node | None:
    if unknowns(goal.polynomial):
        return None
    return evaluated(goal.formula, (PRECISION, 1_000, 6_000))


def _shifted(polynomial: fmpq_mpoly, extents: list[Extent]) -> fmpq_mpoly | None:
    """Over two variables for each atom: its gaps to the lower and to the upper bound."""
    count, degrees = len(extents), [int(d) for d in polynomial.degrees()]
    both = [d + 1 for d, ends in zip(degrees, extents, strict=True) if all(ends)]
    if prod(both) > MAX_TERMS or max(degrees) > 60:
        return None
    if sum(degrees) > 15 and max(prod(n + 1 for n in m) for m in polynomial.monoms()) > 50_000:
        return None  # a shifted monomial has that many terms
    ring = fmpq_mpoly_ctx.get(("x", 2 * count))
    powers = []
    for index, (low, high) in enumerate(extents):
        above, below = ring.gen(index), ring.gen(count + index)
        value, unit = above, ring.constant(1)
        if low and high and low.value < high.value:
            width = high.value - low.value
            value, unit = (above * high.value + below * low.value) / width, (above + below) / width
        elif low or high:
            value = above + low.value if low else high.value - below if high else above
        powers.append([value**n * unit ** (degrees[index] - n) for n in range(degrees[index] + 1)])
    result = ring.constant(0)
    for exponents, coefficient in polynomial.terms():
        result += prod(
            (powers[i][n] for i, n in enumerate(exponents)), start=ring.constant(coefficient)
        )
        if len(result) > 4 * MAX_TERMS:
            return None
    return result


def from_coefficients(ctx: Context, goal: Goal, extents: list[Extent]) -> Node | None:
    variables, polynomial = atoms(goal.polynomial), to_polynomial(goal.polynomial)
    shifted = _shifted(polynomial, extents)
    if not _plainly_nonnegative(shifted, extents):
        return None
    assert shifted is not None
    parts = _parts(ctx, variables, extents, shifted)
    if goal.strict and not any(is_positive(part) for part in parts):
        margin = min(shifted.coeffs()) / 2
        for (low, high), degree in zip(extents, polynomial.degrees(), strict=True):
            margin *= (
                min(fmpq(1), (high.value - low.value) / 2) ** int(degree) if low and high else 1
            )
        shifted = _shifted(polynomial - margin, extents)
        if not margin or not _plainly_nonnegative(shifted, extents):
            return None
        assert shifted is not None
        parts = [(num(margin), [], []), *_parts(ctx, variables, extents, shifted)]
    return ctx.combine(goal.formula, *parts)


def is_positive(part: Part) -> bool:
    return part[0].op == "num" and all(map(is_strict, part[1]))


def _plainly_nonnegative(shifted: fmpq_mpoly | None, extents: list[Extent]) -> bool:
    if shifted is None or any(coefficient < 0 for coefficient in shifted.coeffs()):
        return False
    free = [index for index, ends in enumerate(extents) if not any(ends)]
    return not free or all(row[index] % 2 == 0 for row in shifted.monoms() for index in free)


def _parts(
    ctx: Context, variables: tuple[Term, ...], extents: list[Extent], shifted: fmpq_mpoly
) -> list[Part]:
    gaps: dict[int, Node] = {}
    parts: list[Part] = []
    for exponents, coefficient in shifted.terms():
        weight, factors = [num(coefficient)], []
        for position, exponent in enumerate(map(int, exponents)):
            side, index = divmod(position, len(variables))
            end = extents[index][side]
            if exponent and end is None:
                weight.append(variables[index] ** exponent)
            elif exponent and end is not None:
                gaps[position] = gaps.get(position) or bound(ctx, variables[index], end, side)
                factors += [gaps[position]] * exponent
        parts.append((product(weight), factors, []))
    return parts


def _nearer_end(ends: Extent) -> Extent:
    """The one bound that shows the atom's sign; none if it has no sign."""
    low, high = ends
    return (
        (low, None)
        if low and low.value >= 0
        else (None, high if high and high.value <= 0 else None)
    )


def _try(ctx: Context, goal: Goal, extents: list[Extent]) -> Node | None:
    choices = [[_nearer_end(ends) for ends in extents], extents]
    for choice in choices[choices[0] == choices[1] :]:
        proof = from_coefficients(ctx, goal, choice)
        if proof is not None:
            return proof
    return None


def by_known_bounds(ctx: Context, goal: Goal) -> Node | None:
    return _try(ctx, goal, [extent(ctx, atom) for atom in atoms(goal.polynomial)])


def by_signs_of_atoms(ctx: Context, goal: Goal) -> Node | None:
    """As `by_known_bounds`, after asking for the signs that are not at hand."""
    variables = atoms(goal.polynomial)
    if len(variables) == 1 and len(monomials(goal.polynomial)) == 1:
        return None
    extents = [with_sign(ctx, atom) for atom in variables]
    return (
        None if extents == [extent(ctx, atom) for atom in variables] else _try(ctx, goal, extents)
    )
