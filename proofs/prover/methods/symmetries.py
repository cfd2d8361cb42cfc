"""Where scaling or shifting some variables leaves a goal alone, one of them can go."""

from collections.abc import Iterator

from flint import arb, arb_mat, fmpq

from ...kernel.terms import ONE, Term, make, num
from ..core.comparisons import Goal
from ..core.context import Context
from ..core.looking import sample_for
from ..core.signs import sign_of, signed
from ..numeric.rationals import simple_near
from ..symbolic.algebra import fraction, mentions, total
from ..symbolic.build import Node
from ..symbolic.slopes import slope_of
from ..symbolic.unknowns import functions_in, unknowns
from .changes import Change, changeable, changed, fresh_variable

MAX_WEIGHT = 4


def _relations(columns: list[list[arb]]) -> Iterator[list[fmpq]]:
    """Simple weights with which the columns add up to zero, one for each dependent column."""
    sizes = [sum(map(abs, row), arb(0)) for row in zip(*columns, strict=True)]
    good = [i for i, size in enumerate(sizes) if size > 0 and size.rel_accuracy_bits() > 100]
    scaled = [[(column[i] / sizes[i]).mid() for i in good] for column in columns]
    independent = [0]
    for k in range(1, len(columns)) if len(good) > 2 * len(columns) else ():
        basis, wanted = arb_mat([scaled[i] for i in independent]), arb_mat([scaled[k]]).transpose()
        solved = (basis * basis.transpose()).solve(basis * wanted, nonstop=True)
        near = [
            simple_near(w if abs(w) > 1e-9 else arb(0), fmpq(1, 10**6)) for w in solved.entries()
        ]
        exact = [w.value for w in near if w is not None]
        fits = len(exact) == len(near) and all(
            abs(error) < 1e-20
            for error in (basis.transpose() * arb_mat(len(exact), 1, exact) - wanted).entries()
        )
        if fits:
            weights = {k: fmpq(-1), **dict(zip(independent, exact, strict=True))}
            yield [weights.get(i, fmpq(0)) for i in range(len(columns))]
        else:
            independent.append(k)


def _symmetries(ctx: Context, polynomial: Term, scaling: bool) -> Iterator[dict[Term, fmpq]]:
    """How fast each variable grows, or is shifted, along a flow that keeps the goal's sign."""
    variables, sample = unknowns(polynomial), sample_for(ctx, polynomial)
    accurate = sum(x.rel_accuracy_bits() > 100 and x != 0 for x in sample.few.values(polynomial))
    points = sample.few if accurate > 3 * (len(variables) + 1) else sample.many
    rates = [slope_of(polynomial, x) * (x if scaling else ONE) for x in variables]
    for weights in _relations([points.values(term) for term in (polynomial, *rates)]):
        found = {x: w for x, w in zip(variables, weights[1:], strict=True) if w}
        if len(found) > 1:
            yield found


def _quotients(
    ctx: Context, polynomial: Term, weights: dict[Term, fmpq], scaling: bool
) -> list[Change]:
    """New variables that the flow leaves alone: at best, the functions' own arguments."""
    below = total(fraction(atom.args[0])[1] for atom in functions_in(polynomial))
    for pivot in sorted(weights, key=lambda x: (abs(weights[x]), not mentions(below, x))):
        ratios = {x: w / weights[pivot] for x, w in weights.items() if x is not pivot}
        sign = sign_of(ctx, pivot, strict=True) if scaling else (1, None)
        if sign is None or (
            scaling and any(r.q > 2 or abs(r) > MAX_WEIGHT for r in ratios.values())
        ):
            continue
        changes, size = [], signed(pivot, sign[0])
        for index, (x, ratio) in enumerate(ratios.items()):
            y = fresh_variable(ctx, index)
            if scaling:
                unit = (size if ratio.q == 1 else make("sqrt", size)) ** int(ratio.p)
                changes.append(Change(x, y, y * unit, x / unit))
            else:
                changes.append(Change(x, y, y + num(ratio) * pivot, x - num(ratio) * pivot))
        return changes
    return []


def by_symmetry(ctx: Context, goal: Goal) -> Node | None:
    if len(changeable(goal)) < 2 or not functions_in(goal.polynomial) or ctx.search.plain:
        return None
    key = ("symmetries", goal.polynomial)
    if key not in ctx.memo:
        found = [
            (w, kind) for kind in (True, False) for w in _symmetries(ctx, goal.polynomial, kind)
        ]
        ctx.memo[key] = sorted(found, key=lambda item: len(item[0]))
    for weights, scaling in ctx.memo[key]:
        if changes := _quotients(ctx, goal.polynomial, weights, scaling):
            return changed(ctx, goal, changes, fewer=True)
    return None
