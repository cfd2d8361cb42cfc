"""Gather the sums, expectations or integrals over one range, and compare them term by term."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.errors import Rejected
from ...kernel.terms import ONE, ZERO, Term, fill, make
from ..binders.linearity import LINEAR, Combination, as_combination, opened, pointwise
from ..binders.sets import subset
from ..core.comparisons import Goal
from ..core.context import Context, Fact
from ..core.instances import enrich
from ..core.looking import plausible
from ..core.relevance import escapes
from ..core.signs import sign_of
from ..symbolic import build
from ..symbolic.algebra import (
    atoms,
    coefficients,
    fraction,
    linear_in,
    mentions,
    monomial_term,
    monomials,
    normal,
    parts,
    put,
    scaled,
    total,
)
from ..symbolic.build import Node, Stuck, body_of
from ..symbolic.unknowns import unknowns


def _unit(binder: Term) -> Term:
    """The binder around 1: it stands for the kind and the range."""
    return make(binder.op, *binder.args[:-1], ONE)


def _binders(term: Term) -> list[Term]:
    """Beside other binders, the size of a set is just a number."""
    found = [atom for atom in atoms(term) if atom.op in LINEAR]
    return [atom for atom in found if atom.args[-1] is not ONE] or found


def _units(ctx: Context, term: Term) -> Iterator[Term]:
    """Of the binders in a term, and of those that could be swapped to the outside."""
    binders = _binders(term)
    yield from map(_unit, binders)
    for binder in binders:
        at = opened(ctx, binder)
        yield from (unit for unit in _units(at.ctx, at.raw) if not mentions(unit, at.x))


def _image_of(ctx: Context, binder: Term, unit: Term) -> Node | None:
    """That the binder's law is the law of some random variable under the unit's."""
    for left, equation in ctx.rewrites.items() if binder.op == unit.op == "expect" else ():
        under_unit = left.op == "law" and left.args[0] is unit.args[0]
        if under_unit and ctx.simplify(left)[0] is binder.args[0]:
            return ctx.simplify(left)[1] or equation
    return None


def _widest(ctx: Context, unit: Term) -> Term:
    """A mean over the law of a random variable is better taken over all outcomes: more is known."""
    outer = [make("expect", left.args[0], ONE) for left in ctx.rewrites if left.op == "law"]
    return next((other for other in outer if _image_of(ctx, unit, other)), unit)


def _under_outer_law(ctx: Context, atom: Term, unit: Term) -> Node | None:
    equation = _image_of(ctx, atom, unit)
    if equation is None:
        return None
    image = equation.conclusion.args[0]
    change = build.part(ctx.apply("law", P=image.args[0], X=body_of(image), f=body_of(atom)), 1)
    return build.rewrite(make("eq", atom, change.conclusion.args[1]), change, equation)


def _moved(ctx: Context, atom: Term, unit: Term) -> Node | None:
    """That an atom over another range equals a binder over the unit's."""
    if atom.op == unit.op == "expect":
        return _under_outer_law(ctx, atom, unit)
    if atom.op not in ("sum", "expect") or "sum" not in (atom.op, unit.op) or unit.op == "integral":
        return None
    at = opened(ctx, atom)
    if any(u is unit or _image_of(ctx, u, unit) for u in _units(at.ctx, at.raw)):
        terms, _ = gathered(at.ctx, normal(at.raw), unit)
        x = at.ctx.fresh()
        body = total(scaled(weight, fill(binder.args[-1], x)) for weight, binder in terms)
        if atom.op == "sum" and unit.op == "sum":
            swap = ctx.apply(
                "sum_swap", A=atom.args[0], B=unit.args[0], f=build.function(body, at.x, x)
            )
        elif atom.op == "sum":
            f = build.function(body, at.x, x)
            swap = build.flipped(
                build.part(ctx.apply("expect_sum", S=atom.args[0], P=unit.args[0], f=f), 1)
            )
        else:
            return None
        same = as_combination(ctx, atom, [(ONE, swap.conclusion.args[0])])
        return build.chain(ctx.restate(make("eq", atom, swap.conclusion.args[0]), same), swap)
    if atom.op == unit.op == "sum" and ctx.ask(subset(atom.args[0], unit.args[0]), 1, cases=True):
        return ctx.apply("sum_subset", A=atom.args[0], S=unit.args[0], f=body_of(atom))
    return None


def gathered(ctx: Context, term: Term, unit: Term) -> tuple[Combination, list[Node]]:
    """A normal form as a combination of binders like the unit, given `part of it == binder`."""
    top, bottom = fraction(term)
    binders: dict[Term, Term] = {}
    equations = []
    for atom in _binders(top):
        if _unit(atom) is unit:
            binders[atom] = atom
        elif (moved := _moved(ctx, atom, unit)) is not None:
            binders[atom] = moved.conclusion.args[1]
            equations.append(moved)
    weights: dict[Term, list[Term]] = {}
    size = ctx.simplify(unit)[0]
    for monomial, coefficient in monomials(top).items():
        chosen = next((atom for atom, _ in monomial if atom in binders), None)
        weight = monomial_term(monomial, coefficient) / (chosen or size)
        weights.setdefault(binders[chosen] if chosen else unit, []).append(weight)
    return [(normal(total(found) / bottom), binder) for binder, found in weights.items()], equations


def _termwise(ctx: Context, polynomial: Term, unit: Term, relation: str = "le") -> Node:
    terms, equations = gathered(ctx, polynomial, unit)
    proof = pointwise(ctx, relation, terms)
    moved = put(polynomial, {e.conclusion.args[0]: e.conclusion.args[1] for e in equations})
    sized = ctx.simplify(unit)[1] if any(binder is unit for _, binder in terms) else None
    same = ctx.by_algebra(proof.conclusion.args[1], moved, *filter(None, [sized]))
    proof = build.rewrite(make(relation, ZERO, moved), proof, same)
    return build.rewrite(make(relation, ZERO, polynomial), proof, *equations)


def _varies(ctx: Context, goal: Goal) -> bool:
    """Inside a termwise comparison, binders that stay the same from term to term are numbers."""
    return not ctx.opened or any(
        mentions(binder, x) for binder in _binders(goal.polynomial) for x in ctx.opened
    )


def by_terms(ctx: Context, goal: Goal) -> Node | None:
    for unit in (
        dict.fromkeys(_units(ctx, goal.polynomial))
        if not goal.strict and _varies(ctx, goal)
        else ()
    ):
        with suppress(Stuck, Rejected):
            return _termwise(ctx, goal.polynomial, _widest(ctx, unit))
    return None


def as_written(ctx: Context, goal: Term) -> Node | None:
    """Before anything is simplified, as the author's own grouping is often the one that works."""
    if ctx.search.asking or goal.args[0] is ZERO or not all(map(_binders, goal.args)):
        return None
    simple = ctx.simplify(goal.args[1] - goal.args[0])[0]
    enrich(ctx, simple)
    top = fraction(ctx.simplify(simple)[0])[0]
    if top is ZERO or (not escapes(ctx, top) and plausible(ctx, simple)):
        return None  # the facts may be enough
    gap = normal(goal.args[1] - goal.args[0])
    units = [_unit(binder) for binder in _binders(fraction(gap)[0])]
    for unit in dict.fromkeys(units) if len(units) > 1 else ():
        if all(
            other is unit or _moved(ctx, b, unit)
            for b, other in zip(_binders(fraction(gap)[0]), units, strict=True)
        ):
            return ctx.restate(goal, _termwise(ctx, gap, unit, goal.op))
    return None


def _alike(ctx: Context, a: Term, b: Term) -> bool:
    return _unit(a) is _unit(b) or any(_image_of(ctx, x, _unit(y)) for x, y in ((a, b), (b, a)))


def _deductions(
    ctx: Context, polynomial: Term
) -> Iterator[tuple[tuple[int, ...], Fact, Term, Term]]:
    """Facts that could be taken away, each with a rank, the atom to cancel and the range."""
    own = [atom for atom in atoms(polynomial) if atom.op in LINEAR and atom.args[-1] is not ONE]
    for age, fact in enumerate(reversed(ctx.facts.values()) if own else ()):
        found = atoms(fact.polynomial)
        others = [a for a in found if a.op in LINEAR and a not in own and a.args[-1] is not ONE]
        pairs = [(a, b) for a in own for b in others if _alike(ctx, a, b)]
        if pairs and len(found) > 1 and fact.relation in ("le", "lt") and not fact.implied:
            mine, other = pairs[0]
            unit = _widest(ctx, _unit(mine))
            shared = [
                a for a in found if a in atoms(polynomial) and unknowns(a) == (a,) and a.op != "var"
            ]
            common = len(parts(mine) & parts(other)) * 64 // len(parts(mine) | parts(other))
            rank = (-len(shared), mine.args[-1].op != other.args[-1].op, -common, age)
            a, b = (shared[0], shared[0]) if shared else (mine, other)
            yield (
                rank,
                fact,
                normal(coefficients(polynomial, a)[-1] / coefficients(fact.polynomial, b)[-1]),
                unit,
            )


def by_terms_of_a_fact(ctx: Context, goal: Goal) -> Node | None:
    """As `by_terms`, after taking away a fact about another binder over the same range."""
    options = (
        []
        if goal.strict or not _varies(ctx, goal)
        else sorted(_deductions(ctx, goal.polynomial), key=lambda o: o[0])
    )
    for _, fact, ratio, unit in ctx.search.some_of(options):
        with suppress(Stuck, Rejected):
            sign = sign_of(ctx, ratio, strict=False)
            if sign is not None:
                rest = normal(goal.polynomial - sign[1].conclusion.args[1] * fact.polynomial)
                proof = _termwise(ctx, rest, unit)
                return ctx.combine(
                    goal.formula, (ONE, [proof], []), (ONE, [sign[1], fact.proof], [])
                )
    return None


def by_one_term(ctx: Context, goal: Goal) -> Node | None:
    """A sum of terms that are not negative is at least the one at a known member of its range.

    For an upper bound, the same is said of what the terms lack to 1.
    """
    if by_one_term in ctx.done:
        return None
    for atom in [atom for atom in atoms(goal.polynomial) if atom.op == "sum"]:
        members = [s.args[0] for s in ctx.statements if s.op == "in" and s.args[1] is atom.args[0]]
        solved = linear_in(goal.polynomial, atom)
        sign = solved and members and sign_of(ctx, solved[0], strict=False)
        for member in members[::-1][:2] if sign else ():
            assert sign
            body = atom.args[1] if sign[0] > 0 else ONE - atom.args[1]
            with suppress(Stuck):
                term = ctx.apply("term_below_sum", S=atom.args[0], f=make("lambda", body), a=member)
                inner = ctx.copy()
                inner.adopt(term)
                inner.done.add(by_one_term)
                return inner.show(goal.formula)
    return None
