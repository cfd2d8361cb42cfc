"""Put a root, an exponential or the logarithms alone on one side, and undo them."""

from functools import reduce
from itertools import permutations

from flint import fmpq

from ...kernel.terms import ONE, TWO, ZERO, Term, eq, le, lt, num
from ..core.comparisons import Goal, progressing
from ..core.context import Context
from ..core.looking import likely_signs, plausible
from ..core.ranges import INCREASING
from ..core.relevance import connected, is_whole
from ..core.signs import need_sign, nonnegative
from ..core.simplifier import rewritten
from ..elementary.rewrites import exp, log, power_of_exp
from ..symbolic.algebra import (
    atoms,
    coefficients,
    local_parts,
    monomial_term,
    monomials,
    negated,
    normal,
    operators,
)
from ..symbolic.build import Node, Stuck, denial, discharge, logic, rewrite
from ..symbolic.unknowns import is_arithmetic, unknowns


def _from_sides(ctx: Context, goal: Goal, lemma: str, small: Term, large: Term) -> Node:
    ordered = ctx.derive(lemma + "_strict" * goal.strict, a=small, b=large)
    return ctx.restate(goal.formula, ordered)


def _two_sides(ctx: Context, goal: Goal, atom: Term) -> tuple[Term, Term] | Node | None:
    """(small, large): the terms with the atom and those without, each with its likely sign."""
    found = coefficients(goal.polynomial, atom)
    if found[0] is ZERO or any(c is not ZERO for c in found[1:-1]):
        return None
    sides = [normal(found[-1] * atom ** (len(found) - 1)), found[0]]
    for mine, other in (sides, sides[::-1]):
        if plausible(ctx, mine) and plausible(ctx, -other):
            return negated(other), mine
    for mine, other in (sides, sides[::-1]):
        splits = other if other is found[0] else found[-1]
        if plausible(ctx, mine) and not likely_signs(ctx, other) and not ctx.search.asking:
            return ctx.cases(goal.formula, le(ZERO, splits))
    return None


def by_squaring(ctx: Context, goal: Goal) -> Node | None:
    roots = [atom for atom in atoms(goal.polynomial) if atom.op == "sqrt"]
    if any(atom.op != "var" and unknowns(atom) for atom in atoms(goal.polynomial)):
        roots = [root for root in roots if unknowns(root)]
    beside = [
        atom for atom in atoms(goal.polynomial) if atom.op in ("log", "exp") and unknowns(atom)
    ]
    if beside and len(unknowns(goal.polynomial)) == 1:
        roots = [root for root in roots if len(local_parts(root)) > 2]  # the others are named
    if len(unknowns(goal.polynomial)) == 1 and any(a.op == "atan" for a in atoms(goal.polynomial)):
        return None  # its square is harder than the root
    for atom in roots[:3]:
        try:
            sides = _two_sides(ctx, goal, atom)
            if isinstance(sides, tuple):
                with progressing(ctx, atom is roots[0] and not beside):
                    return _from_sides(ctx, goal, "by_squares", *sides)
            if sides is not None:
                return sides
        except Stuck:
            continue
    return None


def _exponentials(goal: Goal) -> list[Term]:
    return [atom for atom in atoms(goal.polynomial) if atom.op == "exp" and unknowns(atom)]


def by_logarithms_of_products(ctx: Context, goal: Goal) -> Node | None:
    """Where it leaves no exponential behind."""
    found = _exponentials(goal)
    shapes = {tuple(dict(m).get(atom, 0) for atom in found) for m in monomials(goal.polynomial)}
    others = [atom for atom in atoms(goal.polynomial) if atom.op in ("erf", "atan", "sqrt")]
    if len(shapes) != 2 or any(a.op != "sqrt" or "exp" in operators(a) for a in others):
        return None
    with progressing(ctx):
        return by_logarithms(ctx, goal)


def by_logarithms_of_powers(ctx: Context, goal: Goal) -> Node | None:
    """Two products of powers are always better compared by their logarithms."""
    terms, variables = monomials(goal.polynomial), unknowns(goal.polynomial)
    if len(terms) != 2 or not _exponentials(goal) or ctx.search.asking or ctx.search.plain:
        return None
    if not is_arithmetic(goal.polynomial) or all(is_whole(ctx, x) for x in variables):
        return None
    (small, a), (large, b) = sorted(terms.items(), key=lambda item: item[1])
    sides = monomial_term(small, -a), monomial_term(large, b)
    if any(atom.op not in ("exp", "var", "sqrt", "pi") for atom in atoms(goal.polynomial)):
        return None
    if not all(ctx.ask(lt(ZERO, side), 1) for side in sides):
        return None
    return _from_sides(ctx, goal, "by_logs", *sides)


def by_logarithms(ctx: Context, goal: Goal) -> Node | None:
    for atom in _exponentials(goal)[:2]:
        try:
            sides = _two_sides(ctx, goal, atom)
            if not isinstance(sides, tuple):
                if sides is None:
                    continue
                return sides
            if not ctx.ask(lt(ZERO, sides[0])) and not plausible(ctx, sides[0], strict=True):
                return ctx.cases(goal.formula, lt(ZERO, sides[0]))
            return _from_sides(ctx, goal, "by_logs", *sides)
        except Stuck:
            continue
    return None


def by_exponentials(ctx: Context, goal: Goal) -> Node | None:
    """A sum of logarithms with commensurable coefficients is the logarithm of a product."""
    logs = [atom for atom in atoms(goal.polynomial) if atom.op == "log" and unknowns(atom)]
    slopes = [coefficients(goal.polynomial, atom) for atom in logs]
    if not logs or any(len(found) != 2 for found in slopes):
        return None
    ratios = [normal(found[1] / slopes[0][1]) for found in slopes]
    if any(ratio.op != "num" for ratio in ratios):
        return None
    common = reduce(fmpq.gcd, [ratio.value for ratio in ratios])
    if any(abs(ratio.value / common) > 12 for ratio in ratios):
        return None
    _, positive = need_sign(ctx, normal(slopes[0][1] * num(common)), strict=True)
    exponent = normal(goal.polynomial / positive.conclusion.args[1])
    rest = normal(exponent, dict.fromkeys(logs, ZERO))
    known = [a for fact in ctx.facts.values() for a in atoms(fact.polynomial) if a.op == "exp"]
    if not set(unknowns(rest)) <= {u for atom in known for u in unknowns(atom) if len(logs) == 1}:
        return None
    ordered = ctx.derive("by_exps" + "_strict" * goal.strict, a=ZERO, b=exponent)
    return ctx.combine(goal.formula, (ONE, [ordered, positive], []))


def by_images(ctx: Context, goal: Goal) -> Node | None:
    """Two terms are in the order in which a fact has their images under an increasing function."""
    for fact in connected(ctx, [goal.polynomial])[0]:
        images = [atom for atom in atoms(fact.polynomial) if atom.op in INCREASING]
        for low, high in permutations(images, 2):
            (a,), (b,), relation = low.args, high.args, lt if goal.strict else le
            if low.op == high.op and normal(b - a) is goal.polynomial:
                known, reverse = ctx.need(relation(low, high)), denial(relation(a, b))
                name = f"{low.op}_monotone" + "_strict" * (not goal.strict)
                opposite = discharge(reverse, ctx.assuming(reverse).apply(name, a=b, b=a))
                return ctx.restate(goal.formula, logic(relation(a, b), known, opposite))
    return None


def _as_power(ctx: Context, atom: Term, base: Term, count: int) -> Node:
    """That an exponential or a square root is `exp(base)**count`."""
    power = power_of_exp(ctx, base, count)
    if atom.op == "exp":
        return power
    (x,), (whole, result) = atom.args, power.conclusion.args
    root = ctx.apply("exp_half_log", x=x)
    power = rewrite(
        eq(exp(log(x) / TWO), result), power, ctx.by_algebra(whole.args[0], log(x) / TWO)
    )
    return rewrite(eq(atom, result), power, root)


def by_common_exponent(ctx: Context, goal: Goal) -> Node | None:
    """Exponentials of commensurable arguments are powers of one."""
    found = [atom for atom in atoms(goal.polynomial) if atom.op == "exp"]
    for first in found:
        ratios = {atom: normal(atom.args[0] / first.args[0]) for atom in found}
        family = {atom: ratio.value for atom, ratio in ratios.items() if ratio.op == "num"}
        roots = [atom for atom in atoms(goal.polynomial) if atom.op == "sqrt"]
        halves = {root: normal(log(root.args[0]) / (TWO * first.args[0])) for root in roots}
        family |= {root: ratio.value for root, ratio in halves.items() if ratio.op == "num"}
        common = reduce(fmpq.gcd, family.values())
        if len(family) > 1 and all(abs(ratio / common) <= 60 for ratio in family.values()):
            base = normal(first.args[0] * num(common))
            equations = [
                _as_power(ctx, atom, base, int((r / common).p))
                for atom, r in family.items()
                if r != common or atom.op == "sqrt"
            ]
            simple, proof = rewritten(ctx, goal.polynomial, equations)
            with progressing(ctx):
                shown = ctx.show(nonnegative(simple, goal.strict))
            return rewrite(goal.formula, shown, proof)
    return None
