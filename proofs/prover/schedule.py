"""The order in which methods are tried."""

from ..kernel.terms import Term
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
from .core.comparisons import SCHEDULE, Entry
from .core.context import Context
from .core.registry import GOALS, LAST_RESORTS
from .elementary import descriptions, rewrites, trigonometry
from .methods import (
    bounding,
    chaining,
    coefficients,
    curvature,
    elimination,
    factorials,
    factoring,
    induction,
    integers,
    isolating,
    linear,
    monotone,
    optimising,
    ordering,
    peeling,
    propagating,
    quadratic,
    residues,
    splitting,
    squares,
    subdividing,
    substituting,
    symmetries,
    termwise,
    univariate,
    witnesses,
)
from .symbolic.build import Node

__all__ = [
    "derivatives",
    "descriptions",
    "expectations",
    "information",
    "integrals",
    "limits",
    "rewrites",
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
        Entry(chaining.by_facts_first),
        Entry(squares.by_squares_on_a_quadric, costly=True, least_depth=1),
        Entry(elimination.by_division),
        Entry(splitting.by_factors_of_an_equation, costly=True),
        Entry(factoring.by_factors),
        Entry(residues.by_remainders, costly=True, least_depth=1),
        Entry(factorials.by_binomial_theorem),
        Entry(induction.by_induction_on_factorials),
        Entry(factorials.by_stirling),
        Entry(univariate.by_pieces),
        Entry(isolating.by_common_exponent),
        Entry(isolating.by_images),
        Entry(isolating.by_logarithms_of_products),
        Entry(monotone.by_threshold, costly=True),
        Entry(coefficients.by_signs_of_atoms),
        Entry(subdividing.by_subdivision),
        Entry(trigonometry.by_sum_formulas),
        Entry(quadratic.by_discriminant),
        Entry(ordering.by_ordering, costly=True, least_depth=1),
        Entry(linear.by_equations, costly=True),
        Entry(symmetries.by_symmetry, costly=True, least_depth=1),
        Entry(substituting.by_roots, costly=True),
        Entry(substituting.by_naming_a_root, costly=True),
        Entry(integers.by_rounding_a_floor),
        Entry(linear.by_linear_facts),
        Entry(propagating.by_carried_bounds),
        Entry(linear.by_chained_facts, costly=True),
        Entry(bounding.by_shrinking_bounds),
        Entry(subdividing.by_enclosures, costly=True, least_depth=1),
        Entry(induction.by_induction_on_powers),
        Entry(isolating.by_squaring),
        Entry(isolating.by_exponentials),
        Entry(linear.by_linear_program, costly=True),
        Entry(substituting.by_naming, costly=True, least_depth=1),
        Entry(substituting.by_reciprocal, costly=True, least_depth=1),
        Entry(monotone.by_monotonicity, costly=True),
        Entry(bounding.by_rational_bounds, costly=True, least_depth=2),
        Entry(quadratic.by_vertex, costly=True, least_depth=1),
        Entry(curvature.by_limit, costly=True, least_depth=1),
        Entry(quadratic.by_both_ends, costly=True, least_depth=1),
        Entry(curvature.by_concavity, costly=True, least_depth=2),
        Entry(squares.by_squares, costly=True, least_depth=3),
        Entry(univariate.by_tails, costly=True),
        Entry(bounding.by_other_bounds),
        Entry(isolating.by_logarithms),
        Entry(integers.by_rounding),
        Entry(integers.by_enumeration),
        Entry(integers.by_first_value),
        Entry(splitting.by_vanishing_factor),
        Entry(substituting.by_naming_an_argument, costly=True, least_depth=1),
        Entry(splitting.by_sign_of_a_variable, costly=True, least_depth=3),
        Entry(splitting.by_contraposition, least_depth=2),
    ]
)
SCHEDULE.structural.extend(
    [
        Entry(suprema.by_least_upper_bound),
        Entry(termwise.by_terms_of_a_fact),
        Entry(termwise.by_terms),
        Entry(termwise.by_one_term),
        Entry(induction.by_induction),
        Entry(series.by_tails),
        Entry(series.by_partial_sums, costly=True, least_depth=1),
        Entry(quadrature.by_polynomial_bounds),
        Entry(telescoping.by_integral_comparison),
    ]
)
for relation in ("le", "eq"):
    GOALS[relation].insert(0, termwise.as_written)
for relation in ("le", "lt"):
    GOALS[relation].append(peeling.by_peeling)
for relation in ("le", "lt", "eq"):
    GOALS[relation].append(optimising.by_best_parameter)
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
