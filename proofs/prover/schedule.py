"""The order in which methods are tried."""

from ..kernel.terms import Term
from . import functions, properties, trigonometry, witnesses
from .binders import (
    derivatives,
    expectations,
    information,
    integrals,
    limits,
    quadrature,
    series,
    sums,
    suprema,
    telescoping,
)
from .build import Node
from .comparisons import SCHEDULE
from .context import Context
from .methods import (
    bounding,
    chaining,
    coefficients,
    curvature,
    factorials,
    factoring,
    induction,
    integers,
    isolating,
    linear,
    monotone,
    ordering,
    propagating,
    quadratic,
    splitting,
    squares,
    subdividing,
    substituting,
    termwise,
    univariate,
)
from .registry import GOALS, LAST_RESORTS

__all__ = [
    "derivatives",
    "expectations",
    "functions",
    "information",
    "integrals",
    "limits",
    "properties",
    "sums",
    "witnesses",
]  # they register rules

DEPTHS = (1, 2, 4, 6, 8, 10, 12, 15, 18, 22)

SCHEDULE.opaque.append(chaining.by_chaining)
SCHEDULE.closing.extend([coefficients.by_evaluation, coefficients.by_known_bounds])
SCHEDULE.splitting.extend(
    [
        bounding.by_one_argument,
        splitting.by_branches,
        induction.by_induction_on_any_base,
        splitting.by_vanishing_base,
        isolating.by_logarithms_of_powers,
        integers.by_ranges,
    ]
)
SCHEDULE.arithmetic.extend(
    [
        chaining.by_facts_first,
        squares.by_squares_on_a_quadric,
        factoring.by_factors,
        factorials.by_binomial_theorem,
        induction.by_induction_on_factorials,
        factorials.by_stirling,
        univariate.by_pieces,
        isolating.by_common_exponent,
        isolating.by_images,
        isolating.by_logarithms_of_products,
        monotone.by_threshold,
        coefficients.by_signs_of_atoms,
        subdividing.by_subdivision,
        trigonometry.by_sum_formulas,
        quadratic.by_discriminant,
        ordering.by_ordering,
        linear.by_equations,
        substituting.by_symmetry,
        substituting.by_roots,
        substituting.by_naming_a_root,
        integers.by_rounding_a_floor,
        linear.by_linear_facts,
        propagating.by_carried_bounds,
        linear.by_chained_facts,
        bounding.by_shrinking_bounds,
        subdividing.by_enclosures,
        induction.by_induction_on_powers,
        isolating.by_squaring,
        isolating.by_exponentials,
        linear.by_linear_program,
        substituting.by_naming,
        substituting.by_reciprocal,
        monotone.by_monotonicity,
        quadratic.by_vertex,
        curvature.by_limit,
        quadratic.by_both_ends,
        curvature.by_concavity,
        squares.by_squares,
        univariate.by_tails,
        bounding.by_other_bounds,
        isolating.by_logarithms,
        integers.by_rounding,
        integers.by_enumeration,
        integers.by_first_value,
        splitting.by_vanishing_factor,
        splitting.by_contraposition,
    ]
)
SCHEDULE.costly.extend(
    [
        linear.by_equations,
        linear.by_chained_facts,
        linear.by_linear_program,
        monotone.by_threshold,
        monotone.by_monotonicity,
    ]
)
SCHEDULE.least_depths.update(
    {
        substituting.by_symmetry: 1,
        substituting.by_roots: 0,
        substituting.by_naming_a_root: 0,
        substituting.by_naming: 1,
        substituting.by_reciprocal: 1,
        curvature.by_limit: 1,
        ordering.by_ordering: 1,
        quadratic.by_vertex: 1,
        curvature.by_concavity: 2,
        quadratic.by_both_ends: 1,
        squares.by_squares: 3,
        squares.by_squares_on_a_quadric: 1,
        univariate.by_tails: 0,
        subdividing.by_enclosures: 1,
    }
)
SCHEDULE.costly.extend(SCHEDULE.least_depths)
SCHEDULE.least_depths[splitting.by_contraposition] = 2
SCHEDULE.structural.extend(
    [
        suprema.by_least_upper_bound,
        termwise.by_terms_of_a_fact,
        termwise.by_terms,
        termwise.by_one_term,
        induction.by_induction,
        series.by_tails,
        quadrature.by_polynomial_bounds,
        telescoping.by_integral_comparison,
    ]
)
for relation in ("le", "eq"):
    GOALS[relation].insert(0, termwise.as_written)
GOALS["false"] = [
    splitting.by_instances,
    integers.between_roots,
    chaining.contradiction_by_chaining,
    univariate.contradiction_by_pieces,
    splitting.against_a_fact,
    linear.contradiction_by_linear_program,
    squares.contradiction_by_squares,
]
LAST_RESORTS.extend([splitting.by_clauses, splitting.by_branches_of_facts, splitting.by_absurdity])


def deepening(ctx: Context, goal: Term, depths: tuple[int, ...] = DEPTHS) -> Node | None:
    """Short proofs first. It ends early once more depth cannot help."""
    search = ctx.search
    for depth in depths:
        search.cut_off, search.left_open = False, None
        with search.allowing(depth):
            proof = ctx.attempt(goal)
        if proof is not None or not search.cut_off:
            return proof
    return None
