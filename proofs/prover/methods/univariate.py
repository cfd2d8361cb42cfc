"""One variable: cover its range with pieces on which the goal holds, or a hypothesis fails.

An end that is infinite, or at which the goal is not smooth, is cut off for the other methods.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from flint import arb, fmpq

from ...kernel.errors import Rejected
from ...kernel.terms import FALSE, ONE, Term, le, make, num, substitute
from ..core.comparisons import Goal, progressing
from ..core.context import Context, Fact, Part
from ..core.looking import plausible, samples
from ..core.relevance import connected
from ..core.search import Asking
from ..numeric.rationals import outward, rational, simplest_between
from ..numeric.tables import Points, value_at, value_of
from ..symbolic import build
from ..symbolic.algebra import atoms, mentions, negated, normal, operators
from ..symbolic.build import Node, Stuck
from ..symbolic.slopes import slope_of, smoothness
from ..symbolic.solving import solve_for
from ..symbolic.unknowns import closed_value, unknowns
from .monotone import scalings
from .taylor import Expansion, Piece

GRID = 12
MAX_LEVEL = 40
MAX_EXTRA_ORDERS = 14
PIECES_PER_DEPTH = 30
TAIL_STEPS = 24
_PI = make("pi")


class Target(NamedTuple):
    """The goal itself, or the opposite of a fact, which is then `weight` times it."""

    goal: Goal
    fact: Fact | None = None
    weight: int = 1


def _own_facts(ctx: Context, x: Term) -> list[Fact]:
    return [f for f in ctx.facts.values() if unknowns(f.polynomial) == (x,) and f.relation != "ne"]


def _closed_bounds(ctx: Context, x: Term, side: int) -> list[Term]:
    facts = [fact for fact in _own_facts(ctx, x) if fact.relation != "eq"]
    return [
        normal(root)
        for slope, root in filter(None, (solve_for(fact.polynomial, x) for fact in facts))
        if value_of(slope) * (1 - 2 * side) > 0 and value_of(root).is_finite()
    ]


def end_of(ctx: Context, x: Term, side: int) -> Node | None:
    """The tightest `closed term <= x` (side 0) or `x <= closed term`."""
    found, direction = _closed_bounds(ctx, x, side), 1 - 2 * side
    if not found:
        others = [end for y in connected(ctx, [x])[1] for end in _closed_bounds(ctx, y, side)]
        found = [end for end in others if plausible(ctx, num(direction) * (x - end))]
    found.sort(key=lambda end: (-direction * value_of(end)).mid())
    column = [] if found else [value.mid() for value in samples(ctx, x).values(x)]
    if column and abs(extreme := (max if side else min)(column)) < 1_000:
        nearest = (extreme + 0.5).floor().mid()
        guesses = [outward(extreme + shift * direction, side, fmpq(1, 5)) for shift in (-0.1, -2)]
        found = [num(g) for g in (rational(nearest), *guesses) if g is not None]
    proofs = (ctx.ask(le(*(end, x)[::direction]), cases=True) for end in found[:3])
    return next(filter(None, proofs), None)


def _targets(ctx: Context, x: Term) -> Iterator[Target]:
    for fact in _own_facts(ctx, x):
        if not fact.implied and (fact.relation == "eq" or not solve_for(fact.polynomial, x)):
            yield Target(Goal(negated(fact.polynomial), fact.relation != "lt"), fact)
            if fact.relation == "eq":
                yield Target(Goal(fact.polynomial, True), fact, -1)


def _cuts(low: fmpq, high: fmpq) -> Iterator[Term]:
    """Simple closed terms in an interval, at which a goal may be tight."""
    yield num(simplest_between(low, high))
    scaled = [rational(arb(end) / arb.pi()) or fmpq(0) for end in (low, high)]
    yield normal(num(simplest_between(*scaled)) * _PI)
    for op, inverse in (("exp", arb.log), ("log", arb.exp), ("sqrt", lambda y: y * abs(y))):
        a, b = (rational(inverse(arb(end))) for end in (low, high))
        if a is not None and b is not None:
            yield make(op, num(simplest_between(a, b)))


class Cover:
    def __init__(self, ctx: Context, claim: Term, x: Term, targets: list[Target]) -> None:
        self.ctx, self.claim, self.x, self.targets = ctx, claim, x, targets
        self.pieces = PIECES_PER_DEPTH * (1 + ctx.search.depth)

    def prove(self, low: Term, high: Term, level: int = 0) -> Node:
        """It assumes `low <= x` and `x <= high`."""
        a, b = value_of(low), value_of(high)
        grid = Points(GRID + 1, {self.x: [a + (b - a) * i / GRID for i in range(GRID + 1)]})
        columns = [grid.values(target.goal.polynomial) for target in self.targets]
        if any(all(value < 0 for value in row) for row in zip(*columns, strict=True)):
            raise Stuck
        if self.claim is FALSE and not level and self._has_gap(grid.values(self.x)):
            raise Stuck
        for target, column in zip(self.targets, columns, strict=True):
            if all(v > 0 for v in column[1:-1]) and not (column[0] < 0 or column[-1] < 0):
                side = -1 if column[-1].mid() < column[0].mid() or column[-1].contains(0) else 1
                expansion = Expansion(self.ctx, target.goal, self.x, Piece(low, high, side))
                touches = column[(side - 1) // 2].contains(0)
                if touches and any(other[(side - 1) // 2] > 0 for other in columns):
                    continue
                if proof := expansion.prove(min(3 + 2 * level, MAX_EXTRA_ORDERS)):
                    return self._concluded(target, proof)
        self.pieces -= 1
        if self.pieces < 0 or level > MAX_LEVEL:
            self.ctx.search.cut_off |= level <= MAX_LEVEL
            raise Stuck
        middle = self._middle(a, b)
        below, x = le(self.x, middle), self.x
        first, second = self.prove(low, middle, level + 1), self.prove(middle, high, level + 1)
        above = self.ctx.restate(le(middle, x), build.assume(build.denial(below)))
        second = build.logic(self.claim, build.discharge(above.conclusion, second), above)
        cases = build.discharge(below, first), build.discharge(build.denial(below), second)
        return build.logic(self.claim, *cases)

    def _has_gap(self, grid: list[arb]) -> bool:
        """Whether one target ends just where another starts, as at a root of an equation."""

        def holding(point: arb) -> set[Target]:
            at = Points(1, {self.x: [point]})
            return {target for target in self.targets if at.values(target.goal.polynomial)[0] > 0}

        for a, b in pairwise(grid):
            for _ in range(MAX_LEVEL):
                first, middle = holding(a), ((a + b) / 2).mid()
                if first & holding(b):
                    break
                a, b = (middle, b) if first & holding(middle) else (a, middle)
            else:
                return True
        return False

    def _middle(self, a: arb, b: arb) -> Term:
        low, high = rational(a), rational(b)
        if low is None or high is None or low >= high:
            raise Stuck
        margin = (high - low) / 50
        for cut in _cuts(low + margin, high - margin):
            values = [value_at(target.goal.polynomial, self.x, cut) for target in self.targets]
            if all(value.is_finite() and not value > 0 for value in values):
                return cut
        if low > 0 and high > 100 * low:
            return num(simplest_between(5 * low, 10 * low))
        return num(simplest_between((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5))

    def _concluded(self, target: Target, proof: Node) -> Node:
        if target.fact is None:
            return proof
        known: Part = (num(target.weight), [target.fact.proof], [])
        return build.logic(self.claim, self.ctx.combine(FALSE, (ONE, [proof], []), known))


def _is_regular(targets: list[Target], x: Term, end: Term | None) -> bool:
    """Whether some target is smooth and not negative at an end."""
    return end is not None and any(
        closed_value(substitute(smoothness(goal.polynomial, x), {x.value: end})) is True
        and not value_at(goal.polynomial, x, end) < 0
        for goal, _, _ in targets
    )


def _tail(
    ctx: Context, targets: list[Target], x: Term, ends: list[Term | None], side: int
) -> Term | None:
    """A point beyond which the goal and its first derivatives keep their signs, up to one end."""
    far, near = (rational(value_of(end)) if end else None for end in (ends[side], ends[1 - side]))
    direction = 2 * side - 1
    if far is None:
        base = fmpq(0) if near is None else fmpq((near * direction).ceil() * direction)
        points = [base + direction * fmpq(2) ** (n - 1) for n in range(TAIL_STEPS)]
    else:
        reach = fmpq(2) if near is None else abs(far - near)
        spans = [far - direction * reach / 2 ** (n + 1) for n in range(TAIL_STEPS)]
        points = [simplest_between(p - abs(far - p) / 5, p + abs(far - p) / 5) for p in spans]
    grid = Points(TAIL_STEPS, {x: list(map(arb, points))})
    columns = [grid.values(target.goal.polynomial) for target in targets]
    if any(all(value < 0 for value in row) for row in zip(*columns, strict=True)):
        raise Stuck
    polynomial = targets[0].goal.polynomial
    watched = [polynomial]
    for divisor in list(scalings(ctx, polynomial, x))[:3]:
        watched.append(slope_of(normal(polynomial / divisor), x))
    changes = [
        index + 1
        for term in watched
        for index, (a, b) in enumerate(pairwise(grid.values(term)))
        if a * b < 0 or (a.is_zero() and (b > 0 or b < 0))
    ]
    if changes:
        return num(points[max(changes)])
    inner = ends[1 - side]
    around_zero = far is None and near is not None and near * direction <= 0
    if around_zero and "atan" in operators(polynomial):  # the rest is for `by_reciprocal`
        return num(points[1])
    if inner is None or not _is_regular([Target(Goal(polynomial, False))], x, inner):
        return num(points[0])
    start = [value_at(term, x, inner) * grid.values(term)[0] for term in watched]
    return num(points[0]) if any(product < 0 for product in start) else None


def _covered(
    ctx: Context, claim: Term, x: Term, targets: list[Target], cutting: bool
) -> Node | None:
    bounds = [end_of(ctx, x, side) for side in (0, 1)]
    ends = [bound.conclusion.args[side] if bound else None for side, bound in enumerate(bounds)]
    singular = [side for side in (1, 0) if not _is_regular(targets, x, ends[side])]
    (low, high), known = ends, list(filter(None, bounds))
    if low and high and not singular and not cutting:
        proof = Cover(ctx, claim, x, targets).prove(low, high)
        for bound in known:
            proof = build.logic(claim, build.discharge(bound.conclusion, proof), bound)
        return proof
    for side in singular if cutting and not ctx.search.asking else ():
        if cut := _tail(ctx, targets, x, ends, side):
            with progressing(ctx, ctx.latest is None or len(singular) > 1):
                return ctx.cases(claim, build.denial(le(*(x, cut)[:: 2 * side - 1])))
    return None


def _smooth_in(polynomial: Term) -> Term | None:
    """The only variable of a term that can be differentiated."""
    found = unknowns(polynomial)
    if len(found) != 1 or found[0].op != "var" or "max" in operators(polynomial):
        return None
    with suppress(Rejected):
        smoothness(polynomial, found[0])
        return found[0]
    return None


def _on_range(ctx: Context, goal: Goal, cutting: bool) -> Node | None:
    x = _smooth_in(goal.polynomial)
    if x is None or ctx.search.plain:
        return None
    others = [t for t in _targets(ctx, x) if _smooth_in(t.goal.polynomial)]
    if ctx.search.asking >= Asking.GUESSED:
        others = []
    linear = not mentions(slope_of(goal.polynomial, x), x)
    if not others and (linear or atoms(goal.polynomial) == (x,)):
        return None
    return _covered(ctx, goal.formula, x, [Target(goal), *others], cutting)


def by_pieces(ctx: Context, goal: Goal) -> Node | None:
    """On a closed range, on all of which the goal is smooth."""
    return _on_range(ctx, goal, cutting=False)


def by_tails(ctx: Context, goal: Goal) -> Node | None:
    return _on_range(ctx, goal, cutting=True)


def contradiction_by_pieces(ctx: Context, goal: Term) -> Node | None:
    """False, where at each value of some variable one of its facts fails."""
    found = dict.fromkeys(_smooth_in(fact.polynomial) for fact in ctx.facts.values())
    for x in filter(None, found) if not ctx.search.asking and not ctx.search.plain else ():
        targets = [t for t in _targets(ctx, x) if _smooth_in(t.goal.polynomial)]
        if targets and not samples(ctx, x).count and ctx.search.depth > 0:
            with ctx.search.allowing(ctx.search.depth - 1):
                return _covered(ctx, goal, x, targets, cutting=False)
    return None
