"""Reduces `a < b`, `a <= b`, `a == b` and `a != b` to the sign of one polynomial in atoms."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...kernel.field import is_atom
from ...kernel.signature import BINDERS
from ...kernel.terms import FALSE, MINUS_ONE, ONE, ZERO, Term, eq, le, lt, make, not_
from ..symbolic import build
from ..symbolic.algebra import factors, local_parts, monomials, negated, normal
from ..symbolic.build import Node, Stuck
from ..symbolic.unknowns import is_arithmetic
from .context import Context, Part
from .instances import enrich
from .looking import plausible, sample_for, values
from .registry import first_success, last_resort, proves
from .relevance import escapes, open_clauses
from .search import Asking
from .signs import from_stripped, sign_of, strip
from .simplifier import simplify_arguments

MAX_FREE_STEPS = 10
WORK_PER_METHOD = 120  # for each level of depth
SECOND_TURN = 6  # shares


class Goal(NamedTuple):
    """`0 < polynomial` or `0 <= polynomial`."""

    polynomial: Term
    strict: bool

    @property
    def formula(self) -> Term:
        return (lt if self.strict else le)(ZERO, self.polynomial)


Method = Callable[[Context, Goal], Node | None]


class Entry(NamedTuple):
    method: Method
    costly: bool = False  # then no side question gets it
    least_depth: int = 0  # below which it is not worth its cost


class Schedule(NamedTuple):
    """Filled in by `schedule`. Closing methods leave no subgoal; the others cost one depth."""

    opaque: list[Method]  # cheaper than sampling, for goals about sums or function symbols
    closing: list[Method]
    splitting: list[Method]  # the first that applies is the only one tried, at no cost in depth
    arithmetic: list[Entry]  # tried only where no sample speaks against the goal
    structural: list[Entry]  # these may know more than sampling does


SCHEDULE = Schedule([], [], [], [], [])


@contextmanager
def progressing(ctx: Context, surely: object = True) -> Iterator[None]:
    """Gives back the depth that a method costs, for a step that leaves a simpler goal."""
    search = ctx.search
    if not surely or search.asking or search.free_steps >= MAX_FREE_STEPS:
        yield
        return
    search.free_steps += 1
    try:
        with search.allowing(search.depth + 1):
            yield
    finally:
        search.free_steps -= 1


def _normalised(ctx: Context, goal: Term) -> Node | None:
    """The goal from a simpler comparison of the same kind, if there is one."""
    simple, equations = simplify_arguments(ctx, goal)
    if simple is not goal:
        return build.rewrite(goal, ctx.show(simple), *equations)
    left, right = goal.args
    if left is not ZERO:
        return ctx.restate(goal, ctx.show(make(goal.op, ZERO, normal(right - left))))
    if right.op == "num":
        value = right.value
        if not (value > 0 if goal.op == "lt" else value >= 0 if goal.op == "le" else value == 0):
            return build.logic(goal, ctx.show(FALSE))
        return ctx.combine(goal, *[(right, [], [])] * bool(value))
    enrich(ctx, right)
    simple, equation = ctx.simplify(right)
    if simple is not right:
        return build.rewrite(goal, ctx.show(make(goal.op, ZERO, simple)), equation)
    stripped = strip(ctx, right)
    if stripped.rest is not right:
        return from_stripped(ctx, goal, stripped, ctx.show(make(goal.op, ZERO, stripped.rest)))
    return ctx.recall(goal)


def _without_opaque_facts(ctx: Context) -> Context:
    """They seldom bear on plain arithmetic, and they make sampling slow and sparse."""
    kept = {key: fact for key, fact in ctx.facts.items() if is_arithmetic(fact.polynomial)}
    if len(kept) == len(ctx.facts):
        return ctx
    key = ("arithmetic", len(kept), len(ctx.rewrites))
    if key not in ctx.children:
        ctx.children[key] = child = ctx.copy()
        child.facts, child.universals, child.latest = kept, {}, ctx.latest
    return ctx.children[key]


def _is_linear_in_opaque(polynomial: Term) -> bool:
    """Chaining facts is then the only likely way."""
    degrees = [sum(n for a, n in m if not is_arithmetic(a)) for m in monomials(polynomial)]
    return max(degrees, default=0) == 1


def _branches_on_opaque(goal: Goal) -> bool:
    """Whether a case of the goal could bring in facts that sampling does not have."""
    return not is_arithmetic(goal.polynomial) and any(
        p.op == "if" for p in local_parts(goal.polynomial)
    )


def _in_turns(ctx: Context, goal: Goal, methods: list[Method]) -> Node | None:
    """Each method gets a share of work, so that a hopeless one does not keep the rest waiting.

    The first that runs out of it then gets a larger one.
    """
    search, unfinished = ctx.search, list[Method]()
    share = WORK_PER_METHOD * (search.depth + 1)

    def turn(method: Method, work: int) -> Node | None:
        try:
            with search.allowing(search.depth, work):
                return first_success(ctx, goal, [method])
        except Stuck:
            unfinished.append(method)
            return None

    search.sharing = True
    try:
        proof = next(filter(None, (turn(method, share) for method in methods)), None)
        return proof or (turn(unfinished[0], SECOND_TURN * share) if unfinished else None)
    finally:
        search.sharing = False


@proves("lt", "le")
def _inequality(ctx: Context, formula: Term) -> Node | None:
    stronger = ctx.recall(lt(*formula.args))
    if stronger is not None:
        return ctx.restate(formula, stronger)
    proof = _normalised(ctx, formula)
    if proof is not None:
        return proof
    goal, search = Goal(formula.args[1], formula.op == "lt"), ctx.search
    stronger = ctx.recall(lt(*formula.args))
    if stronger is not None:
        return ctx.restate(formula, stronger)
    plain = _without_opaque_facts(ctx) if is_arithmetic(formula) else ctx
    if plain is not ctx and not escapes(plain, goal.polynomial) and plausible(plain, *goal):
        return plain.show(formula)
    if search.asking is Asking.GLANCED and not is_arithmetic(formula):
        return first_success(ctx, goal, SCHEDULE.closing)
    hopeful = not escapes(ctx, goal.polynomial)
    if (
        hopeful
        and not is_arithmetic(formula)
        and (proof := first_success(ctx, goal, SCHEDULE.opaque))
    ):
        return proof
    if search.asking >= Asking.GUESSED and ctx.shallow and _is_linear_in_opaque(goal.polynomial):
        return first_success(ctx, goal, SCHEDULE.closing) if hopeful else None
    hopeful = hopeful and plausible(ctx, *goal)
    proof = first_success(ctx, goal, SCHEDULE.closing) if hopeful else None
    if proof is not None:
        return proof
    hidden = not is_arithmetic(formula) and not search.asking
    by_cases = search.asking < Asking.GUESSED and (
        open_clauses(ctx, formula) or _branches_on_opaque(goal)
    )
    if not (hopeful or hidden or by_cases):
        return None
    if search.depth <= 0:
        search.cut_off = True
        return None
    if hopeful and search.depth + search.free_steps > 1 and not search.asking and not hidden:
        hopeful = sample_for(ctx, goal.polynomial).survives(goal.polynomial)
        if not hopeful and not open_clauses(ctx, formula):
            return None
    for split in SCHEDULE.splitting:
        if (proof := split(ctx, goal)) is not None:
            return proof
    with search.allowing(search.depth - 1):
        entries = SCHEDULE.arithmetic * hopeful + SCHEDULE.structural * hidden
        entries = [entry for entry in entries if not (entry.costly and search.asking)]
        ready = [entry.method for entry in entries if entry.least_depth <= search.depth]
        search.cut_off |= len(ready) < len(entries)
        proof = (first_success if search.asking or search.sharing else _in_turns)(ctx, goal, ready)
    proof = proof or last_resort(ctx, formula)
    if proof is None and hopeful and not search.asking:
        search.left_open = search.left_open or formula
        search.depth = max(search.depth - 1, search.least_depth)  # later ideas get less room
    return proof


@proves("eq")
def _reflexive(ctx: Context, goal: Term) -> Node | None:
    return build.congruence(goal.args[0], goal.args[1]) if goal.args[0] is goal.args[1] else None


@proves("eq")
def _by_arguments(ctx: Context, goal: Term) -> Node | None:
    """Two values of one function are equal if the arguments are."""
    left, right = goal.args
    alike = (left.op, left.value, len(left.args)) == (right.op, right.value, len(right.args))
    if not alike or not left.args or not is_atom(left) or left.op in BINDERS or left.op == "if":
        return None
    if any(ctx.simplify(side)[0] is not side for side in goal.args):
        return None
    pairs = [eq(a, b) for a, b in zip(left.args, right.args, strict=True) if a is not b]
    equations = [ctx.ask(pair, cases=ctx.search.asking < Asking.GUESSED) for pair in pairs]
    return build.congruence(left, right, *equations) if all(equations) else None


@proves("eq")
def _equation(ctx: Context, goal: Term) -> Node | None:
    proof = _normalised(ctx, goal)
    if proof is not None:
        return proof
    polynomial = goal.args[1]
    opposite = ctx.recall(eq(ZERO, negated(polynomial)))
    if opposite is not None:
        return ctx.restate(goal, opposite, MINUS_ONE)
    guessed = ctx.search.asking >= Asking.GUESSED
    if guessed and (escapes(ctx, polynomial) or escapes(ctx, negated(polynomial))):
        return None
    if (
        is_arithmetic(goal)
        and not open_clauses(ctx, goal)
        and any(x > 0 or x < 0 for x in values(ctx, polynomial))
    ):
        return None
    sides = [ctx.show(le(ZERO, polynomial)), ctx.show(le(polynomial, ZERO))]
    return ctx.apply("antisymmetry", *sides, a=ZERO, b=polynomial)


def nonzero_from(ctx: Context, goal: Term, positive: list[Node], total: Term) -> Node:
    """`a != b`, from premises whose gaps multiply to `total`, a multiple of `b - a`."""
    left, right = goal.args[0].args
    cancelling: Part = (normal(-total / (right - left)), [build.assume(goal.args[0])], [])
    return build.by_contradiction(goal, ctx.combine(FALSE, (ONE, positive, []), cancelling))


@proves("not eq")
def _disequality(ctx: Context, goal: Term) -> Node | None:
    simple, equations = simplify_arguments(ctx, goal)
    if simple is not goal:
        return build.rewrite(goal, ctx.show(simple), *equations)
    left, right = goal.args[0].args
    gap = normal(right - left)
    if gap is ZERO:
        return None
    enrich(ctx, gap)
    proofs, total = [], ONE
    for factor, n in factors(gap)[1]:
        single = not_(eq(ZERO, factor))
        if n > 0:
            proof = ctx.recall(single)
            sign = None if proof else sign_of(ctx, factor, strict=True, hard=True)
            if sign is not None:
                proofs.append(sign[1])
                total = total * sign[1].conclusion.args[1]
            else:
                proofs.append(
                    proof or (ctx.show(single) if single is not goal else _absurd(ctx, goal))
                )
                total = total * factor**2
    if len(proofs) == 1 and proofs[0].conclusion is goal:
        return proofs[0]
    powers = max([n for _, n in factors(gap)[1]], default=1)
    return nonzero_from(ctx, goal, proofs * max(powers, 1), total ** max(powers, 1))


def _absurd(ctx: Context, goal: Term) -> Node:
    if ctx.search.asking >= Asking.GUESSED:
        raise Stuck
    if ctx.search.depth <= 0 or any(x.is_zero() for x in values(ctx, goal.args[0].args[1])):
        ctx.search.cut_off |= ctx.search.depth <= 0
        raise Stuck
    with ctx.search.allowing(ctx.search.depth - 1):
        return build.by_contradiction(goal, ctx.assuming(goal.args[0]).show(FALSE))
