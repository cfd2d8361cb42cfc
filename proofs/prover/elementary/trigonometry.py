"""Sines and cosines: of multiples of pi, and of sums."""

from flint import fmpq

from ...kernel.terms import ONE, ZERO, Term, eq, lt, make, num
from ..core.comparisons import Goal
from ..core.context import Context
from ..core.signs import nonnegative
from ..core.simplifier import rewrites, rewritten
from ..symbolic import build
from ..symbolic.algebra import atoms, fraction, monomial_term, monomials, normal
from ..symbolic.build import Node
from ..symbolic.unknowns import unknowns

MAX_MULTIPLE = 8
PI = make("pi")
_TABLE = {fmpq(1, 2): "quarter_turn", fmpq(1, 4): "eighth_turn", fmpq(1, 6): "twelfth_turn"}


def _split(ctx: Context, atom: Term, first: Term) -> Node:
    """By the sum formula, with the given first summand."""
    second = normal(atom.args[0] - first)
    formula = ctx.apply(f"{atom.op}_sum", x=first, y=second)
    whole = ctx.by_algebra(atom.args[0], first + second)
    return build.rewrite(eq(atom, formula.conclusion.args[1]), formula, whole)


@rewrites("sin", "cos")
def _turns(ctx: Context, atom: Term) -> Node | None:
    """Whole quarter turns are taken out of the argument."""
    (angle,) = atom.args
    share = monomials(angle).get(((PI, 1),), fmpq(0)) if angle.op != "div" else fmpq(0)
    if share in _TABLE and atoms(angle) == (PI,) and len(monomials(angle)) == 1:
        value = build.part(ctx.apply(_TABLE[share]), atom.op == "cos")
        written, result = value.conclusion.args
        return build.rewrite(eq(atom, result), value, ctx.by_algebra(angle, written.args[0]))
    if abs(share) <= fmpq(1, 4):
        return None
    quarters = max(int((abs(share) + fmpq(1, 4)).floor()), 1) * (1 if share > 0 else -1)
    return _split(ctx, atom, normal(num(fmpq(quarters, 2)) * PI))


@rewrites("atan")
def _complement(ctx: Context, atom: Term) -> Node | None:
    """This makes the function smooth at infinity."""
    (u,) = atom.args
    top, bottom = fraction(u)
    if u is ONE:
        return ctx.apply("atan_one")
    if unknowns(top) or not unknowns(bottom) or not ctx.ask(lt(ZERO, u)):
        return None
    return ctx.apply("atan_complement", x=u)


def _first_summand(angle: Term, angles: list[Term]) -> Term | None:
    """Of a sum, or of a small multiple of another angle."""
    top, bottom = fraction(angle)
    if len(monomials(top)) > 1 and not unknowns(bottom):
        return normal(monomial_term(*next(iter(monomials(top).items()))) / bottom)
    for other in angles:
        ratio = normal(angle / other)
        if (
            ratio.op == "num"
            and ratio.value > 1
            and max(ratio.value.p, ratio.value.q) <= MAX_MULTIPLE
        ):
            return normal(other / num(ratio.value.q))
    return None


def by_sum_formulas(ctx: Context, goal: Goal) -> Node | None:
    """Where several angles occur, they are taken apart until they have nothing in common."""
    polynomial, proof = goal.polynomial, None
    while True:
        waves = [atom for atom in atoms(polynomial) if atom.op in ("sin", "cos") and unknowns(atom)]
        angles = list(dict.fromkeys(atom.args[0] for atom in waves))
        firsts = {a: _first_summand(a.args[0], angles) for a in waves if len(angles) > 1}
        equations = [_split(ctx, atom, first) for atom, first in firsts.items() if first]
        if not equations:
            break
        polynomial, step = rewritten(ctx, polynomial, equations)
        polynomial, more = ctx.simplify(polynomial)
        proof = build.chain(build.chain(proof, step), more)
        ctx.search.tick(len(monomials(fraction(polynomial)[0])))
    powers = {power for m in monomials(fraction(polynomial)[0]) for power in m}
    equations = [
        _by_circle(ctx, *power)
        for power in sorted(powers, key=str)
        if power[0].op == "cos" and power[1] > 1
    ]
    polynomial, step = rewritten(ctx, polynomial, equations)
    if polynomial is goal.polynomial:
        return None
    shown = ctx.show(nonnegative(polynomial, goal.strict))
    return build.rewrite(goal.formula, shown, build.chain(proof, step))


def _by_circle(ctx: Context, cosine: Term, exponent: int) -> Node:
    circle = ctx.apply("circle", x=cosine.args[0])
    square = num(1) - make("sin", *cosine.args) ** 2
    reduced = square ** (exponent // 2) * cosine ** (exponent % 2)
    weight = normal((reduced - cosine**exponent) / (square - cosine**2))
    return ctx.restate(eq(cosine**exponent, reduced), circle, weight)
