"""Replace one atom by a bound on it, where the goal is monotone in that atom.

Bounds come from the facts, from other values of the same increasing function, from tangent
lines and from numeric ranges. Each candidate is tested at the samples before any proof.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from flint import fmpq

from ...kernel.errors import Rejected
from ...kernel.terms import ONE, TWO, ZERO, Term, make, num
from ..algebra import (
    atoms,
    coefficients,
    fraction,
    local_parts,
    mentions,
    monomial_term,
    monomials,
    negated,
    normal,
    put,
    size,
    total,
)
from ..build import Node, Stuck, part, rewrite
from ..comparisons import Goal, progressing
from ..context import Context, Fact
from ..functions import exp, log, sqrt
from ..looking import connected, plausible, promising, relevant, samples
from ..numeric import simple_near, unknowns
from ..ranges import INCREASING, bound, extent
from ..signs import is_arithmetic, is_strict, nonnegative, signed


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


def _as_normal_gap(ctx: Context, proof: Node) -> Node:
    left, right = proof.conclusion.args
    gap = normal(right - left)
    simple, equation = ctx.simplify(gap)
    restated = ctx.restate(make(proof.conclusion.op, ZERO, gap), proof)
    return rewrite(make(proof.conclusion.op, ZERO, simple), restated, equation)


def _remainder(polynomial: Term, atom: Term, gap: Term) -> Term | None:
    """The polynomial where the gap vanishes, if that lowers its degree in the atom."""
    top = fraction(gap)[0]
    found = coefficients(top, atom)
    own, degree = coefficients(polynomial, atom), len(found) - 1
    if not 0 < degree < len(own):
        return None
    if degree == 1:
        return put(polynomial, {atom: -found[0] / found[1]})
    lower = (found[-1] * atom**degree - top) / found[-1]
    powers = [lower ** (n // degree) * atom ** (n % degree) for n in range(len(own))]
    return total(c * power for c, power in zip(own, powers, strict=True))


def _undoes(atom: Term) -> bool:
    return atom.op == "exp" and atom.args[0].op == "log"


def _estimate(ctx: Context, polynomial: Term, atom: Term, gap: Term) -> Term | None:
    """What would be left to prove, if the samples say that it is true and suffices."""
    gap = normal(gap)
    if atom.op == "exp" and (atom not in atoms(gap) or any(map(_undoes, atoms(gap)))):
        gap = ctx.simplify(gap)[0]
    rest = _remainder(polynomial, atom, gap)
    if rest is None or not promising(ctx, rest) or not plausible(ctx, polynomial - rest):
        return None
    return normal(rest)


def substitute_bound(ctx: Context, goal: Goal, atom: Term, candidate: Candidate) -> Node | None:
    polynomial = goal.polynomial
    proof = _as_normal_gap(ctx, candidate.prove())
    gap = proof.conclusion.args[1]
    rest = _remainder(polynomial, atom, gap)
    if rest is None:
        return None
    rest = normal(rest)
    weight = normal((polynomial - rest) / gap)
    if weight is ZERO or not plausible(ctx, weight):
        return None
    gains = goal.strict and is_strict(proof) and plausible(ctx, weight, strict=True)
    positive = ctx.ask(nonnegative(weight, strict=True)) if gains else None
    if goal.strict and positive is None and not plausible(ctx, rest, strict=True):
        return None
    factor = positive or ctx.need(nonnegative(weight))
    remaining = ctx.show(nonnegative(rest, goal.strict and positive is None))
    return ctx.combine(goal.formula, (ONE, [factor, proof], []), (ONE, [remaining], []))


def by_one_argument(ctx: Context, goal: Goal) -> Node | None:
    """A maximum on the larger side needs no cases, if one of its arguments is large enough."""
    for atom in atoms(goal.polynomial) if is_arithmetic(goal.polynomial) else ():
        for index, argument in enumerate(atom.args if atom.op == "max" else ()):
            with suppress(Stuck, Rejected):
                if _estimate(ctx, goal.polynomial, atom, atom - argument) is not None:
                    both = ctx.apply("max_bounds", a=atom.args[0], b=atom.args[1])
                    candidate = Candidate(atom - argument, partial(part, both, index))
                    return substitute_bound(ctx, goal, atom, candidate)
    return None


SOURCES = (from_facts, from_quadratics, from_siblings, from_tangents, from_range)
SPENT_FACT = 8  # the weight of a coupling fact that a bound has used up, and of its new root
MANY_ATOMS = 5
Option = tuple[tuple[int, int], Term, Candidate, Term]


def _functions(term: Term) -> list[Term]:
    return [atom for atom in local_parts(term) if unknowns(atom) not in ((), (atom,))]


def weight_of(ctx: Context, term: Term) -> tuple[int, int]:
    """How hard a goal looks: by its functions, its unknowns and the facts that couple them."""
    facts, reached = connected(ctx, [term])
    couplings = sum(len(unknowns(fact.polynomial)) > 1 for fact in facts)
    return 2 * len(_functions(term)) + len(reached) + 5 * couplings, size(term)


def _options(ctx: Context, polynomial: Term, among: Sequence[Term] = ()) -> list[Option]:
    """Bounds on the given atoms, or on any. Easiest remainder first."""
    found: dict[Term, Option] = {}
    for atom in among or atoms(polynomial):
        key = ("bounds", polynomial, len(ctx.facts), atom)
        if key not in ctx.memo:
            ctx.memo[key] = list(_bounds_on(ctx, polynomial, atom))
        for option in ctx.memo[key]:
            found.setdefault(option[3], option)
    return sorted(found.values(), key=lambda option: option[0])


def _bounds_on(ctx: Context, polynomial: Term, atom: Term) -> Iterator[Option]:
    for source in SOURCES:
        for candidate in source(ctx, polynomial, atom):
            ctx.search.tick()
            with suppress(Stuck, Rejected):
                rest = _estimate(ctx, polynomial, atom, candidate.gap)
                if rest is not None:
                    weight = weight_of(ctx, rest)
                    if source is from_quadratics and not mentions(rest, atom):
                        weight = (weight[0] - SPENT_FACT, weight[1])
                    yield weight, atom, candidate, rest


def _first_of(ctx: Context, goal: Goal, options: Sequence[Option]) -> Node | None:
    for _, atom, candidate, rest in options:
        with suppress(Stuck, Rejected):
            if not goal.strict or ctx.search.depth == 0:
                ctx.show(nonnegative(rest))  # the likelier part to fail
            if (proof := substitute_bound(ctx, goal, atom, candidate)) is not None:
                return proof
    return None


def _shrinking(ctx: Context, goal: Goal, among: Sequence[Term] = ()) -> list[Option]:
    """The few best of those that leave fewer functions or variables."""
    own = weight_of(ctx, goal.polynomial)[0]
    return [option for option in _options(ctx, goal.polynomial, among) if option[0][0] < own][:3]


def _halving(ctx: Context, goal: Goal) -> list[Option]:
    """In a goal of many atoms, the first bound that leaves a far easier one is good enough."""
    found, own = atoms(goal.polynomial), weight_of(ctx, goal.polynomial)[0]
    for atom in found if len(found) > MANY_ATOMS else ():
        best = _options(ctx, goal.polynomial, [atom])[:1]
        if best and best[0][0][0] <= 0.6 * own:
            return best
    return []


def by_shrinking_bounds(ctx: Context, goal: Goal) -> Node | None:
    """A function of other functions comes first, which spares weighing the bounds on those."""
    nested = [atom for atom in atoms(goal.polynomial) if len(_functions(atom)) > 1]
    first = _shrinking(ctx, goal, nested)[:1] if len(nested) == 1 else _halving(ctx, goal)
    with progressing(ctx):
        proof = _first_of(ctx, goal, first) or _first_of(ctx, goal, _shrinking(ctx, goal)[:1])
    return proof or _first_of(ctx, goal, _shrinking(ctx, goal)[1:])


def by_bounds_on(ctx: Context, goal: Goal, among: Sequence[Term]) -> Node | None:
    def opaque_atoms(option: Option) -> int:
        return sum(not is_arithmetic(atom) for atom in atoms(option[3]))

    options = sorted(_options(ctx, goal.polynomial, among), key=opaque_atoms)
    with progressing(ctx):
        proof = _first_of(ctx, goal, options[:1])
    return proof or _first_of(ctx, goal, options[1:3])


def by_other_bounds(ctx: Context, goal: Goal) -> Node | None:
    options = _options(ctx, goal.polynomial)[len(_shrinking(ctx, goal)) :]
    return _first_of(ctx, goal, ctx.search.some_of(options))
