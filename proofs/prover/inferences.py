"""What follows at once from a new fact, alone or beside the known ones."""

from contextlib import suppress

from ..kernel.terms import FALSE, MINUS_ONE, ONE, ZERO, eq, le, lt, make, not_, num
from .core.context import Context, Fact, Part
from .core.relevance import is_integral
from .core.signs import sign_of, signed
from .symbolic import build
from .symbolic.algebra import (
    atoms,
    coefficients,
    factors,
    linear_in,
    local_parts,
    monomial_term,
    monomials,
    negated,
    normal,
)
from .symbolic.build import Stuck, denial
from .symbolic.unknowns import is_arithmetic, unknowns


def infer_from(ctx: Context, fact: Fact) -> None:
    polynomial, relation = fact.polynomial, fact.relation
    if relation == "le":
        _meet(ctx, fact)
    if relation == "ne":
        for side in (polynomial, negated(polynomial)):
            if (side, "le") in ctx.facts:
                _meet(ctx, ctx.facts[side, "le"])
    if relation in ("eq", "ne"):
        _cancel(ctx)
    if relation == "eq":
        _squared(ctx, fact)
    if relation in ("lt", "le"):
        _round(ctx, fact)
        _below_maximum(ctx, fact)
        _between_roots(ctx, fact)
        _odd_power(ctx, fact)
        _in_logarithms(ctx, fact)


def _cancel(ctx: Context) -> None:
    """An equation does not need a factor that is not zero."""
    for key, fact in list(ctx.facts.items()):
        pieces = factors(fact.polynomial)[1] if fact.relation == "eq" else ()
        for piece, _ in pieces if len(pieces) > 1 else ():
            if (nonzero := ctx.recall(not_(eq(ZERO, piece)))) and ctx.facts.pop(key, None):
                claim = eq(ZERO, normal(fact.polynomial / piece))
                ctx.learn(ctx.combine(claim, (piece, [fact.proof], [nonzero])), fact.implied)


def _squared(ctx: Context, fact: Fact) -> None:
    """An equation that gives the value of its only root gives that of the radicand too."""
    roots = [atom for atom in local_parts(fact.polynomial) if atom.op == "sqrt" and unknowns(atom)]
    solved = len(roots) == 1 and not ctx.search.plain and linear_in(fact.polynomial, roots[0])
    if solved and solved[0].op == "num" and not unknowns(solved[1]):
        (root,), value = roots, solved[1]
        with suppress(Stuck):
            square = build.part(ctx.apply("sqrt", x=root.args[0]), 1)
            known: Part = (-(root + value) / solved[0], [fact.proof], [])
            claim = eq(root.args[0], value**2)
            ctx.learn(ctx.combine(claim, known, (MINUS_ONE, [square], [])), fact.implied)


def _meet(ctx: Context, fact: Fact) -> None:
    """A weak inequality is an equation if its reverse holds, and strict if it is not tight."""
    polynomial, opposite = fact.polynomial, negated(fact.polynomial)
    reverse = ctx.facts.get((opposite, "le"))
    nonzero = ctx.facts.get((polynomial, "ne")) or ctx.facts.get((opposite, "ne"))
    at_most = le(polynomial, ZERO)
    if reverse or nonzero:
        upper = ctx.restate(at_most, reverse.proof) if reverse else build.assume(at_most)
        tight = ctx.apply("antisymmetry", fact.proof, upper, a=ZERO, b=polynomial)
        if nonzero and not reverse:
            absurdity = ctx.combine(FALSE, (ONE, [nonzero.proof], []), (opposite, [tight], []))
            tight = build.by_contradiction(lt(ZERO, polynomial), absurdity)
        ctx.learn(tight, fact.implied and (reverse or nonzero or fact).implied)


def _round(ctx: Context, fact: Fact) -> None:
    """An integer that is above a number is at least the next integer."""
    polynomial = fact.polynomial
    whole = all(is_integral(ctx, atom) for atom in atoms(polynomial))
    if fact.relation not in ("lt", "le") or not whole:
        return
    constant = monomials(polynomial).get((), ZERO.value)
    scale = abs(factors(normal(polynomial - num(constant)))[0])
    varying, threshold = normal((polynomial - num(constant)) / num(scale)), -constant / scale
    least = threshold.floor() + 1 if fact.relation == "lt" else threshold.ceil()
    if least != threshold:
        shifted, room = normal(varying - num(int(least) - 1)), threshold - (least - 1)
        pieces: list[Part] = [
            (num(1 / scale), [fact.proof], []),
            *[(num(room), [], [])] * bool(room),
        ]
        with suppress(Stuck):
            ctx.learn(ctx.apply("discrete", ctx.combine(lt(ZERO, shifted), *pieces), n=shifted))


def _below_maximum(ctx: Context, fact: Fact) -> None:
    """What lies above a maximum lies above both of its arguments."""
    for atom in atoms(fact.polynomial):
        found = coefficients(fact.polynomial, atom) if atom.op == "max" else ()
        sign = sign_of(ctx, found[1], strict=False) if len(found) == 2 else None
        if sign and sign[0] < 0:
            both = ctx.apply("max_bounds", a=atom.args[0], b=atom.args[1])
            if not fact.implied:
                ctx.facts[fact.polynomial, fact.relation] = fact._replace(implied=True)
            for index, argument in enumerate(atom.args):
                claim = make(fact.relation, ZERO, found[0] + found[1] * argument)
                gain: Part = (ONE, [sign[1], build.part(both, index)], [])
                ctx.learn(ctx.combine(claim, (ONE, [fact.proof], []), gain), fact.implied)
            return


def _between_roots(ctx: Context, fact: Fact) -> None:
    """If a product of two factors is positive, they have the sign of a positive combination."""
    constant, pieces = factors(fact.polynomial)
    if [n for _, n in pieces] != [1, 1]:
        return
    a, b = pieces[0][0], normal(pieces[1][0] * num(constant))
    shared = [m for m in monomials(a) if m and monomials(a)[m] * monomials(b).get(m, 0) < 0]
    opened = [m for m in shared if m[0][0] in ctx.opened[-1:]]
    for monomial in (opened or shared)[:1]:
        weight = num(-monomials(a)[monomial] / monomials(b)[monomial])
        b = normal(b * weight)
        sign = sign_of(ctx, normal(a + b), strict=True)
        if sign is not None:
            a, b = signed(a, sign[0]), signed(b, sign[0])
            known = ctx.restate(make(fact.relation, ZERO, a * b), fact.proof, weight)
            name = "both_signs_strict" if fact.relation == "lt" else "both_signs"
            ctx.facts[fact.polynomial, fact.relation] = fact._replace(implied=True)
            ctx.learn(ctx.apply(name, known, a=a, b=b), fact.implied)


def _odd_power(ctx: Context, fact: Fact) -> None:
    """It has the sign of its base."""
    constant, pieces = factors(fact.polynomial)
    if len(pieces) == 1 and pieces[0][1] % 2 and pieces[0][1] > 1:
        claim = make(fact.relation, ZERO, signed(pieces[0][0], 1 if constant > 0 else -1))
        opposite = [build.assume(denial(claim))] * pieces[0][1]
        absurdity = ctx.combine(FALSE, (ONE, [fact.proof], []), (num(abs(constant)), opposite, []))
        ctx.facts[fact.polynomial, fact.relation] = fact._replace(implied=True)
        ctx.learn(build.by_contradiction(claim, absurdity), fact.implied)


def _in_logarithms(ctx: Context, fact: Fact) -> None:
    """A comparison of two products with exponentials in them is linear in their logarithms."""
    terms = sorted(monomials(fact.polynomial).items(), key=lambda item: item[1])
    powers = any(atom.op == "exp" and unknowns(atom) for atom in atoms(fact.polynomial))
    if len(terms) != 2 or not powers or not terms[0][1] < 0 < terms[1][1] or ctx.search.plain:
        return
    small, large = (monomial_term(monomial, abs(coefficient)) for monomial, coefficient in terms)
    if not all(is_arithmetic(atom) or ctx.recall(lt(ZERO, atom)) for atom, _ in terms[0][0]):
        return
    if positive := ctx.ask(lt(ZERO, small), 1):
        ordered = ctx.restate(make(fact.relation, small, large), fact.proof)
        name = "log_monotone_strict" if fact.relation == "lt" else "log_monotone"
        logarithmic = ctx.apply(name, ordered, a=small, b=large)
        ctx.facts[fact.polynomial, fact.relation] = fact._replace(implied=True)
        domain = ctx.combine(lt(ZERO, large), (ONE, [positive], []), (ONE, [ordered], []))
        ctx.learn(domain, fact.implied)
        ctx.learn(logarithmic, fact.implied)
