"""Move one variable to a bound or a critical point, along which the goal only gets tighter."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from ...kernel.calculus import conditions, derivative
from ...kernel.errors import Rejected
from ...kernel.terms import ONE, ZERO, Term, abstract, fill, le, lt, make, num
from ..core.comparisons import Goal, progressing
from ..core.context import Context
from ..core.looking import likely_signs, plausible, promising, values
from ..core.relevance import connected, relevant
from ..core.signs import nonnegative, signed
from ..symbolic.algebra import (
    atoms,
    coefficients,
    factors,
    fraction,
    linear_in,
    local_parts,
    mentions,
    monomial_term,
    negated,
    normal,
    operators,
    size,
)
from ..symbolic.build import Node, Stuck, discharge, logic
from ..symbolic.slopes import slope_of
from ..symbolic.solving import solutions, solve_for
from ..symbolic.unknowns import unknowns, variables_in_functions
from .bounding import weight_of


def scalings(ctx: Context, polynomial: Term, x: Term) -> Iterator[Term]:
    """Positive divisors, after which one derivative may remove a function."""
    found = []
    for atom in sorted(atoms(polynomial), key=lambda atom: atom.op == "sqrt"):
        if atom.op != "var" and mentions(atom, x):
            pieces = factors(coefficients(polynomial, atom)[-1])[1]
            varying = normal(monomial_term(p for p in pieces if mentions(p[0], x)))
            found += [varying, ONE] if atom.op != "exp" else [ONE, varying]
    found += [atom for atom in atoms(polynomial) if atom.op in ("exp", "cos") and mentions(atom, x)]
    pieces = factors(coefficients(polynomial, x)[-1])[1] if x in atoms(polynomial) else ()
    found.append(normal(monomial_term(p for p in pieces if mentions(p[0], x))))
    for divisor in list(dict.fromkeys([*found[:4], ONE, x, *found[4:]]))[:5]:
        for sign in likely_signs(ctx, divisor)[:1]:
            if plausible(ctx, signed(divisor, sign), strict=True):
                yield signed(divisor, sign)


def bounds_of(ctx: Context, x: Term, near: Term | None = None) -> list[Term]:
    """Those by facts that bear on the term `near`, if it is given. Later facts come first."""
    facts = relevant(ctx, near) if near else ctx.facts.values()
    solved = [
        solve_for(fact.polynomial, x)
        for fact in facts
        if fact.relation in ("lt", "le") and mentions(fact.polynomial, x)
        if not fact.implied or len(atoms(fact.polynomial)) == 1
    ]
    return list(dict.fromkeys(found[1] for found in solved[::-1] if found))


def _anchors(ctx: Context, x: Term, slope: Term, polynomial: Term) -> Iterator[Term]:
    yield from bounds_of(ctx, x, polynomial)
    yield from (ZERO, ONE, num(fmpq(1, 2)))
    others = [u for u in unknowns(polynomial) if u is not x and u.op == "var"]
    yield from others
    yield from map(negated, others) if plausible(ctx, -x) else ()
    with suppress(Stuck):
        for factor, _ in factors(fraction(ctx.simplify(slope)[0])[0])[1]:
            yield from solutions(factor, x) if mentions(factor, x) else ()


def between(ctx: Context, x: Term, low: Term, high: Term, closed: bool) -> None:
    """Prepare the context of a point between x and its anchor.

    The point inherits the far bounds of x, and then need not be compared with x itself.
    """
    t, relation = ctx.fresh(), le if closed else lt
    guard = make("and", relation(low, t), relation(t, high))
    if ("opening", guard) in ctx.children:
        return
    inner = ctx.opening(guard)
    toward = normal(x - t if high is x else t - x)
    link = inner.facts.get((toward, "le" if closed else "lt"))
    for fact in list(ctx.facts.values()) if link else ():
        solved = linear_in(fact.polynomial, x) if fact.relation in ("lt", "le") else None
        if solved and not fact.implied and plausible(ctx, -solved[0] if high is x else solved[0]):
            moved = make(
                "le" if closed and fact.relation == "le" else "lt",
                ZERO,
                normal(fact.polynomial, {x: t}),
            )
            proof = inner.ask(moved, 2)
            if proof is not None:
                inner.learn(proof)
    if link and not any(
        mentions(f.polynomial, x) and not solve_for(f.polynomial, x)
        for f in ctx.facts.values()
        if not f.implied
    ):
        inner.facts.pop((link.polynomial, link.relation), None)
        inner.memo.clear()
        inner.failed.clear()


def along(ctx: Context, goal: Goal, x: Term, divisor: Term, anchor: Term, side: int) -> Node:
    """The goal from its value at an anchor that lies below x (side 1) or above it (side -1)."""
    body = abstract(normal(goal.polynomial / divisor), x.value)
    low, high = (anchor, x)[::side]
    start, strict = fill(body, anchor), goal.strict
    scale = [] if divisor is ONE else [ctx.need(lt(ZERO, divisor))]
    ctx.need(le(low, high))
    if strict and plausible(ctx, start, strict=True) and ctx.simplify(start)[0] is not ZERO:
        strict = False
    first = ctx.show(nonnegative(start, goal.strict and not strict))
    for closed in (True, False):
        between(ctx, x, low, high, closed)
    rising = make("lambda", body if side > 0 else -body)
    growth = ctx.derive("increasing_strict" if strict else "increasing", f=rising, a=low, b=high)
    return ctx.combine(goal.formula, (ONE, [first, *scale], []), (ONE, [growth, *scale], []))


class Move(NamedTuple):
    weight: tuple[int, ...]
    x: Term
    divisor: Term
    anchor: Term


def _moves(ctx: Context, polynomial: Term, x: Term, *anchors: Term) -> Iterator[Move]:
    verdicts: dict[Term, int] = {}  # how often an anchor was offered; -1 if it cannot serve
    for divisor in scalings(ctx, polynomial, x):
        body = abstract(normal(polynomial / divisor), x.value)
        conditions(body, smooth=True)
        slope = fill(derivative(body), x)
        for anchor in anchors or dict.fromkeys(_anchors(ctx, x, slope, polynomial)):
            ctx.search.tick()
            offered, start = verdicts.get(anchor, 0), fill(body, anchor)
            if not 0 <= offered < 2 or not promising(ctx, (x - anchor) * slope):
                continue
            if not promising(ctx, start):
                verdicts[anchor] = offered if plausible(ctx, start) else -1
                continue
            verdicts[anchor] = offered + 1
            tight = all(value.contains(0) for value in values(ctx, start))
            left = 0 if tight else weight_of(ctx, start)[0]
            yield Move((left + 6 * offered, size(anchor)), x, divisor, anchor)


def _is_lone(polynomial: Term, x: Term) -> bool:
    """Whether it stands in one function and nowhere else, beside other variables."""
    return len(unknowns(polynomial)) > 1 and sum(mentions(a, x) for a in atoms(polynomial)) == 1


def _simplifies(polynomial: Term, x: Term, divisor: Term) -> bool:
    """Whether the derivative has fewer functions of x in it."""
    slope = fraction(slope_of(normal(polynomial / divisor), x))[0]
    before, after = (
        sum(atom is not x and mentions(atom, x) for atom in local_parts(term))
        for term in (polynomial, slope)
    )
    return after < before


def by_monotonicity(ctx: Context, goal: Goal) -> Node | None:
    key = ("moves", goal.polynomial)
    if key not in ctx.memo:
        moves: list[Move] = []
        for x in variables_in_functions(goal.polynomial):
            with suppress(Rejected):
                moves += _moves(ctx, goal.polynomial, x)
        ctx.memo[key] = sorted(moves, key=lambda move: move.weight)
    return _first_move(ctx, goal, ctx.search.some_of(ctx.memo[key]))


def by_threshold(ctx: Context, goal: Goal) -> Node | None:
    """A claim for every n from some N on tends to be tightest at N."""
    facts = connected(ctx, [goal.polynomial])[0]
    coupling = [fact for fact in facts if len(unknowns(fact.polynomial)) > 1]
    if len(coupling) != 1 or coupling[0].relation not in ("lt", "le"):
        return None
    for x in variables_in_functions(goal.polynomial):
        solved = linear_in(coupling[0].polynomial, x)
        if solved and "log" in operators(solved[1]) and plausible(ctx, solved[0], strict=True):
            moves = _moves(ctx, goal.polynomial, x, solved[1])
            return _first_move(ctx, goal, list(islice(moves, 1)))
    return None


def _first_move(ctx: Context, goal: Goal, moves: Sequence[Move]) -> Node | None:
    for index, (_, x, divisor, anchor) in enumerate(moves):
        simpler = not index and (
            _is_lone(goal.polynomial, x) or _simplifies(goal.polynomial, x, divisor)
        )
        with suppress(Stuck, Rejected), progressing(ctx, simpler):
            anchor = ctx.simplify(anchor)[0]
            sides = likely_signs(ctx, x - anchor)
            if sides:
                return along(ctx, goal, x, divisor, anchor, sides[0])
            return _on_both_sides(ctx, goal, x, divisor, anchor)
    return None


def _on_both_sides(ctx: Context, goal: Goal, x: Term, divisor: Term, anchor: Term) -> Node:
    branches = []
    for side, case in ((1, le(anchor, x)), (-1, lt(x, anchor))):
        branches.append(discharge(case, along(ctx.assuming(case), goal, x, divisor, anchor, side)))
    return logic(goal.formula, *branches)
