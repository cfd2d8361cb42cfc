"""Steps that are linear in their sums, means and function values: one linear program.

Clearing denominators leaves each fact with a factor of its own, which is taken out again here.
"""

from collections import Counter

from ...kernel.terms import FALSE, ONE, ZERO, Term
from ..core.comparisons import Goal
from ..core.context import Context, Fact
from ..core.looking import may_be_empty
from ..core.ranges import bound, extent
from ..core.search import Asking
from ..symbolic.algebra import Monomial, atoms, monomials
from ..symbolic.build import Node
from ..symbolic.unknowns import is_arithmetic, unknowns
from .bounding import by_bounds_on
from .linear import Columns, solve, times

MAX_SCALES = 3  # with which one atom may appear


def _opaque(polynomial: Term) -> list[Term]:
    return [atom for atom in atoms(polynomial) if not is_arithmetic(atom)]


def _opaque_part(monomial: Monomial) -> Monomial:
    return tuple(power for power in monomial if not is_arithmetic(power[0]))


def _linked(ctx: Context, seeds: list[Term]) -> list[Fact]:
    reached, found = set(seeds), list[Fact]()
    waiting = [fact for fact in ctx.facts.values() if fact.relation != "ne"]
    while near := [fact for fact in waiting if not reached.isdisjoint(atoms(fact.polynomial))]:
        found += near
        waiting = [fact for fact in waiting if reached.isdisjoint(atoms(fact.polynomial))]
        reached.update(atom for fact in near for atom in _opaque(fact.polynomial))
    return found


def _chained(ctx: Context, claim: Term, polynomial: Term, seeds: list[Term]) -> Node | None:
    facts = _linked(ctx, seeds)
    key = (claim, *[(fact.polynomial, fact.relation) for fact in facts])
    tried = ctx.search.failed_guesses if ctx.search.asking >= Asking.GUESSED else ctx.seen
    if sum(len(atoms(fact.polynomial)) > 1 for fact in facts) < 2 or key in tried:
        return None
    columns = Columns(ctx)
    places: dict[Monomial, list[tuple[Fact, Monomial]]] = {}
    for fact in facts:
        for monomial in monomials(fact.polynomial):
            places.setdefault(_opaque_part(monomial), []).append((fact, monomial))
    start = [m for m in monomials(polynomial) if _opaque_part(m)] or [((a, 1),) for a in seeds]
    queue, visits = list(start), Counter[Monomial]()
    for target in queue:
        key_part = _opaque_part(target)
        visits[key_part] += 1
        for fact, monomial in places.get(key_part, ()) if visits[key_part] <= MAX_SCALES else ():
            new = columns.add((fact.proof,), fact.polynomial, times(target, monomial, -1))
            queue += [m for m in new if _opaque_part(m) and m not in queue]
    for monomial in dict.fromkeys(m for c in list(columns.found.values()) for m in c.entries):
        if all(is_arithmetic(atom) for atom, _ in monomial):
            columns.add((), ONE, monomial)
            for atom in [atom for atom, n in monomial if n == 1 and not unknowns(atom)]:
                for side, end in enumerate(extent(ctx, atom)):
                    if end is not None:
                        proof = bound(ctx, atom, end, side)
                        rest = times(monomial, ((atom, 1),), -1)
                        columns.add((proof,), proof.conclusion.args[1], rest)
    found = solve(ctx, claim, polynomial, list(columns.found.values()))
    if found is None:
        tried.add(key)
    return found


def by_chaining(ctx: Context, goal: Goal) -> Node | None:
    return _chained(ctx, goal.formula, goal.polynomial, _opaque(goal.polynomial))


def by_facts_first(ctx: Context, goal: Goal) -> Node | None:
    """Only facts can bound an opaque atom, so they come before the methods for functions."""
    opaque = _opaque(goal.polynomial)
    return by_bounds_on(ctx, goal, opaque) if opaque else None


def contradiction_by_chaining(ctx: Context, goal: Term) -> Node | None:
    news = [fact for fact in ctx.facts.values() if ctx.latest in fact.proof.needs]
    seeds = [atom for fact in news for atom in _opaque(fact.polynomial)]
    return _chained(ctx, FALSE, ZERO, seeds) if seeds and may_be_empty(ctx) else None
