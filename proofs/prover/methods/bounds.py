"""Bounds on one atom: from facts, other values of its function, tangents and numeric ranges."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from flint import fmpq

from ...kernel.terms import ONE, TWO, ZERO, Term, make, num, substitute
from ...library.elementary import RATIONAL_BOUNDS
from ...library.theorems import FACTS
from ..core.context import Context, Fact
from ..core.looking import plausible, samples
from ..core.ranges import INCREASING, bound, extent
from ..core.relevance import connected, relevant
from ..core.signs import nonnegative, signed
from ..elementary.rewrites import exp, log, sqrt
from ..numeric.rationals import simple_near
from ..symbolic.algebra import (
    atoms,
    coefficients,
    mentions,
    monomial_term,
    monomials,
    negated,
    normal,
    replace,
    total,
)
from ..symbolic.build import Node
from ..symbolic.unknowns import unknowns


class Candidate(NamedTuple):
    """A proof of `0 <= gap`, or `0 < gap`, where the gap is linear in the atom, or in a power."""

    gap: Term
    prove: Callable[[], Node]


def _known(fact: Fact, ctx: Context, sign: int = 1) -> Node:
    if fact.relation != "eq":
        return fact.proof
    return ctx.combine(nonnegative(num(sign) * fact.polynomial), (num(sign), [fact.proof], []))


def from_facts(ctx: Context, polynomial: Term, atom: Term) -> Iterator[Candidate]:
    facts = [
        f for f in relevant(ctx, polynomial) if f.relation != "ne" and atom in atoms(f.polynomial)
    ]
    shared = set(atoms(polynomial))
    for fact in sorted(
        facts, key=lambda f: (-len(shared.intersection(atoms(f.polynomial))), f.implied)
    ):
        for sign in (1, -1) if fact.relation == "eq" else (1,):
            yield Candidate(normal(num(sign) * fact.polynomial), partial(_known, fact, ctx, sign))


def from_quadratics(ctx: Context, polynomial: Term, atom: Term) -> Iterator[Candidate]:
    """A fact that is a concave parabola in a variable holds it between the roots."""
    for fact in (
        connected(ctx, [polynomial])[0] if atom.op == "var" and not ctx.search.asking else ()
    ):
        found = coefficients(fact.polynomial, atom)
        if len(found) != 3 or fact.relation == "ne" or any(mentions(c, atom) for c in found):
            continue
        for direction in (1, -1) if fact.relation == "eq" else (1,):
            c, b, opposite = (signed(coefficient, direction) for coefficient in found)
            a = negated(opposite)
            for side in (1, -1) if plausible(ctx, a, strict=True) else ():
                values = {"a": a, "b": signed(b, side), "c": c, "x": signed(atom, side)}
                gap = sqrt(normal(b**2 + num(4) * a * c)) + num(side) * (b - TWO * a * atom)
                yield Candidate(gap, partial(ctx.apply, "quadratic_root", **values))


def from_range(ctx: Context, polynomial: Term, atom: Term) -> Iterator[Candidate]:
    if not unknowns(atom) and sum(bool(unknowns(other)) for other in atoms(polynomial)) > 1:
        return  # a constant is better kept exact until the end
    for side, end in enumerate(extent(ctx, atom)):
        if end is not None and end.proof is None:
            gap = num(end.value) - atom if side else atom - num(end.value)
            yield Candidate(normal(gap), partial(bound, ctx, atom, end, side))


def _ordered(ctx: Context, op: str, a: Term, b: Term) -> Node:
    strict = op != "floor" and plausible(ctx, b - a, strict=True) and ctx.ask(make("lt", a, b))
    return ctx.apply(f"{op}_monotone{'_strict' if strict else ''}", a=a, b=b)


def from_siblings(ctx: Context, polynomial: Term, atom: Term) -> Iterator[Candidate]:
    if atom.op not in (*INCREASING, "floor"):
        return
    others = [
        *atoms(polynomial),
        *[a for f in connected(ctx, [polynomial])[0] for a in atoms(f.polynomial)],
    ]
    if atom.op in ("log", "sqrt", "exp", "erf", "atan"):
        others.append(make(atom.op, ONE if atom.op in ("log", "sqrt") else ZERO))
        others += [make(atom.op, num(e.source)) for e in extent(ctx, atom) if e and e.source]
    if atom.op == "exp":  # a power of x, against x itself
        others += [exp(a) for a in atoms(atom.args[0]) if a.op == "log" and unknowns(a)]
    for other in dict.fromkeys(o for o in others if o.op == atom.op and o is not atom):
        for low, high in ((atom, other), (other, atom)):
            if plausible(ctx, high.args[0] - low.args[0]):
                yield Candidate(
                    high - low, partial(_ordered, ctx, atom.op, low.args[0], high.args[0])
                )


def _tightest_value(ctx: Context, polynomial: Term, term: Term) -> Term | None:
    """A simple number near the term's value where the goal has least room."""
    points = samples(ctx, polynomial, term)
    rows = [
        (g.mid(), v) for g, v in zip(points.values(polynomial), points.values(term), strict=True)
    ]
    finite = [row for row in rows if row[0].is_finite() and abs(row[1]) < 10**9]
    return simple_near(min(finite, key=lambda row: row[0])[1], fmpq(1, 5)) if finite else None


def _log_groups(ctx: Context, polynomial: Term, atom: Term) -> Iterator[dict[Term, fmpq]]:
    """Sets of logarithms whose coefficients are small multiples of the atom's."""
    own = coefficients(polynomial, atom)[1]
    ratios = {}
    for other in atoms(polynomial):
        found = coefficients(polynomial, other) if other.op == "log" and other is not atom else ()
        if len(found) == 2 and unknowns(other):
            ratio = normal(found[1] / own)
            exact = ratio.op == "num" and ratio.value.q == 1 and abs(ratio.value) <= 4
            ratios[other] = ratio.value if exact else None
    whole = {other: ratio for other, ratio in ratios.items() if ratio is not None}
    if whole:
        yield {atom: fmpq(1), **whole}
    yield {atom: fmpq(1)}
    known = [a for fact in connected(ctx, [polynomial])[0] for a in atoms(fact.polynomial)]
    logs = [a for a in known if a.op == "log" and a is not atom and unknowns(a)]
    for other in list(dict.fromkeys([*ratios, *logs]))[:3]:
        if whole != {other: -1}:
            yield {atom: fmpq(1), other: fmpq(-1)}


def from_tangents(ctx: Context, polynomial: Term, atom: Term) -> Iterator[Candidate]:
    if not unknowns(atom) or atom.op not in ("log", "exp"):
        return
    if atom.op == "exp":
        for exponent in _exponents(polynomial, atom):
            for z in (exponent, normal(-exponent)):
                yield Candidate(exp(z) - ONE - z, partial(_tangent, ctx, "exp_above_tangent", z, z))
        return
    found = coefficients(polynomial, atom)
    signs = [s for s in (ONE, -ONE) if len(found) == 2 and plausible(ctx, -(s * found[1]))]
    if not signs:
        return
    for group in _log_groups(ctx, polynomial, atom):
        whole = normal(monomial_term((other.args[0], int(n.p)) for other, n in group.items()))
        roots = [(sqrt(other.args[0]), int(n.p)) for other, n in group.items()]
        if all(root in atoms(polynomial) for root, _ in roots):
            half = total(num(n / 2) * other for other, n in group.items())
            for sign in signs:
                y = monomial_term(roots) if sign is ONE else ONE / monomial_term(roots)
                prove = partial(_tangent, ctx, "log_below_tangent", normal(y), y - ONE)
                yield Candidate(y - ONE - sign * half, prove)
        scales = (ONE, _tightest_value(ctx, polynomial, whole), TWO if len(group) == 2 else None)
        for scale in dict.fromkeys(filter(None, scales)):
            if scale.value > 0:
                logarithm = total(num(n) * o for o, n in group.items()) - log(scale)
                for sign in signs:
                    y = whole / scale if sign is ONE else scale / whole
                    gap = y - ONE - sign * logarithm
                    if plausible(ctx, polynomial + sign * found[1] * gap):
                        prove = partial(_tangent, ctx, "log_below_tangent", normal(y), y - ONE)
                        yield Candidate(gap, prove)


def from_quadratures(ctx: Context, polynomial: Term, atom: Term) -> Iterator[Candidate]:
    """Rational bounds on a logarithm, closer than its tangent where its argument is near 1."""
    if atom.op != "log" or not unknowns(atom) or len(coefficients(polynomial, atom)) != 2:
        return
    for group in _log_groups(ctx, polynomial, atom):
        whole = normal(monomial_term((other.args[0], int(n.p)) for other, n in group.items()))
        logarithm = total(num(n) * other for other, n in group.items())
        for name, sign in itertools.product(RATIONAL_BOUNDS, (1, -1)):
            y, lemma = normal(whole**sign), FACTS[name]
            condition, claim = (
                substitute(formula, {"x": y}) for formula in (*lemma.conditions, lemma.conclusion)
            )
            if plausible(ctx, condition.args[1] - condition.args[0]):
                gap = replace(claim.args[1] - claim.args[0], {log(y): num(sign) * logarithm})
                yield Candidate(gap, partial(ctx.apply_deeply, name, x=y))


def _exponents(polynomial: Term, atom: Term) -> Iterator[Term]:
    """The atom's own exponent, and the whole exponent of each monomial in which it stands."""
    found = []
    for monomial in monomials(polynomial):
        if atom in dict(monomial):
            found.append(
                normal(sum((num(n) * a.args[0] for a, n in monomial if a.op == "exp"), ZERO))
            )
    yield from list(dict.fromkeys([atom.args[0], *found]))[:3]


def _tangent(ctx: Context, lemma: str, x: Term, distance: Term) -> Node:
    away = plausible(ctx, distance**2, strict=True) and ctx.ask(
        make("not", make("eq", ZERO, distance)), 1
    )
    return ctx.apply(lemma + "_strict" * bool(away), x=x)


SOURCES = (from_facts, from_quadratics, from_siblings, from_tangents, from_range)
