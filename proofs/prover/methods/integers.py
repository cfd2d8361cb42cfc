"""What integers add to real arithmetic: rounding, small cases and empty ranges."""

from collections.abc import Iterator

from ...kernel.terms import ONE, ZERO, Term, le, lt, num, subterms
from ..binders.telescoping import is_plain_over_range
from ..core.comparisons import Goal, progressing
from ..core.context import Context
from ..core.ranges import extent, interval
from ..core.relevance import is_integral, is_whole
from ..numeric.tables import value_of
from ..symbolic.algebra import atoms, operators
from ..symbolic.build import Node, denial
from ..symbolic.solving import solutions
from ..symbolic.unknowns import unknowns

MAX_ENUMERATED = 12
_RANGED = frozenset(["binomial", "integral", "between"])


def by_rounding(ctx: Context, goal: Goal) -> Node | None:
    """An integer that is above -1 is not negative."""
    whole = all(is_integral(ctx, atom) for atom in atoms(goal.polynomial))
    if goal.strict or not whole:
        return None
    return ctx.restate(goal.formula, ctx.derive("discrete", n=goal.polynomial + ONE))


def by_rounding_a_floor(ctx: Context, goal: Goal) -> Node | None:
    """No other bound on a floor is as sharp."""
    if not any(atom.op == "floor" for atom in atoms(goal.polynomial)):
        return None
    with progressing(ctx):
        return by_rounding(ctx, goal)


def _integers(ctx: Context, term: Term) -> list[Term]:
    return [u for u in unknowns(term) if u.op == "var" and is_whole(ctx, u)]


def by_enumeration(ctx: Context, goal: Goal) -> Node | None:
    """Halve the range of an integer that has few values."""
    for n in _integers(ctx, goal.polynomial):
        low, high = extent(ctx, n)
        if low and high and 0 < high.value - low.value <= MAX_ENUMERATED:
            with ctx.search.allowing(ctx.search.depth + 1):
                return ctx.cases(
                    goal.formula, le(n, num(int(((low.value + high.value) / 2).floor())))
                )
    return None


def by_first_value(ctx: Context, goal: Goal) -> Node | None:
    """Rounding loses most, in proportion, at the end of its range, so that value is set apart."""
    for atom in [a for a in atoms(goal.polynomial) if a.op == "floor" and not ctx.search.asking]:
        low, high = interval(ctx, atom.args[0])
        end = high if low is None else low
        if end is not None:
            value = num(int(end.floor()))
            case = le(value, atom) if low is None else le(atom, value)
            if not ctx.recall(case) and not ctx.recall(denial(case)):
                return ctx.cases(goal.formula, case)
    return None


def _forks(ctx: Context, term: Term) -> Iterator[Term]:
    """Conditions under which a part has a simpler form."""
    for part in subterms(term):
        if part.op == "binomial" and not part.loose:
            yield from (le(ZERO, part.args[1]), le(*part.args[::-1]))
        elif part.op == "integral" and not part.loose:
            yield le(*part.args[:2])
        elif is_plain_over_range(part) and not part.loose:
            yield le(part.args[0].args[0], part.args[0].args[1] + ONE)
        elif part.op == "pow" and part.args[1].loose and not part.args[0].loose:
            yield from [lt(ZERO, part.args[0])] * bool(ctx.ask(le(ZERO, part.args[0]), 1))


def fork(ctx: Context, goal: Term) -> Node | None:
    """Cases on whether a range is empty, or the base of a power in it is zero."""
    if ctx.search.asking or operators(goal).isdisjoint(_RANGED):
        return None
    for condition in _forks(ctx, goal):
        if not ctx.ask(condition) and not ctx.ask(denial(condition)):
            for case in (condition, denial(condition)):
                known = ctx.assuming(case).settled  # which takes a binder's form for final
                for term in [term for term in known if operators(term) & _RANGED]:
                    del known[term]
            return ctx.cases(goal, condition)
    return None


def by_ranges(ctx: Context, goal: Goal) -> Node | None:
    return fork(ctx, goal.formula)


def between_roots(ctx: Context, goal: Term) -> Node | None:
    """False, where an integer must solve an equation whose roots are not whole."""
    for fact in [fact for fact in ctx.facts.values() if fact.relation == "eq"]:
        (n, *others) = atoms(fact.polynomial)
        whole = not others and (n.op == "floor" or is_whole(ctx, n))
        for root in solutions(fact.polynomial, n) if whole else ():
            below = value_of(root).floor().unique_fmpz()
            case = le(n, num(int(below or 0)))
            if below is not None and not ctx.recall(case) and not ctx.recall(denial(case)):
                return ctx.cases(goal, case)
    return None
