"""Replace one atom by a bound on it, where the goal is monotone in that atom.

Each candidate is tested at the samples before any proof.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from ...kernel.errors import Rejected
from ...kernel.terms import ONE, ZERO, Term, make
from ..core.comparisons import Goal, progressing
from ..core.context import Context
from ..core.looking import plausible, promising
from ..core.relevance import connected
from ..core.signs import is_strict, nonnegative
from ..symbolic.algebra import (
    atoms,
    coefficients,
    fraction,
    mentions,
    normal,
    put,
    size,
    total,
)
from ..symbolic.build import Node, Stuck, part, rewrite
from ..symbolic.unknowns import functions_in, is_arithmetic, unknowns
from .bounds import SOURCES, Candidate, from_quadratics, from_quadratures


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


SPENT_FACT = 8  # the weight of a coupling fact that a bound has used up, and of its new root
MANY_ATOMS = 5
Source = Callable[[Context, Term, Term], Iterator[Candidate]]
Option = tuple[tuple[int, int], Term, Candidate, Term]


def weight_of(ctx: Context, term: Term) -> tuple[int, int]:
    """How hard a goal looks: by its functions, its unknowns and the facts that couple them."""
    facts, reached = connected(ctx, [term])
    couplings = sum(len(unknowns(fact.polynomial)) > 1 for fact in facts)
    return 2 * len(functions_in(term)) + len(reached) + 5 * couplings, size(term)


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


def _bounds_on(
    ctx: Context, polynomial: Term, atom: Term, sources: Sequence[Source] = SOURCES
) -> Iterator[Option]:
    for source in sources:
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
    nested = [atom for atom in atoms(goal.polynomial) if len(functions_in(atom)) > 1]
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


def by_rational_bounds(ctx: Context, goal: Goal) -> Node | None:
    """They reach a tangency at which the goal has no derivative, as `log(sin(x)/x)` has at 0."""
    polynomial, key = goal.polynomial, ("rational bounds", goal.polynomial, len(ctx.facts))
    if key not in ctx.memo:
        found = (_bounds_on(ctx, polynomial, a, [from_quadratures]) for a in atoms(polynomial))
        ctx.memo[key] = sorted(itertools.chain(*found), key=lambda option: option[0])
    with progressing(ctx):
        return _first_of(ctx, goal, ctx.memo[key][:1])
