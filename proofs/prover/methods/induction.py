"""Induction on an integer that is the length of a sum or product, or is in a factorial or power.

The goal at k + 1 is a multiple of the goal at k plus a gain, from which the sum has cancelled.
Where the gain is negative for small k, those cases are set apart; where it stays negative, the
goal is strengthened by a bound on all that is still to be lost.
"""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.errors import Rejected
from ...kernel.terms import ONE, ZERO, Term, le, make, num, var
from ..binders.telescoping import is_plain_over_range
from ..core.comparisons import Goal
from ..core.context import Context, Part
from ..core.looking import plausible, samples
from ..core.relevance import is_whole
from ..core.signs import nonnegative
from ..elementary.rewrites import constant_part
from ..guesses.majorants import LATEST_START, Sequences
from ..learning import add_rewrite
from ..numeric.tables import Points
from ..symbolic import build
from ..symbolic.algebra import atoms, coefficients, fraction, linear_in, mentions, normal, operators
from ..symbolic.build import Node, Stuck, discharge, logic
from ..symbolic.slopes import at
from ..symbolic.unknowns import is_arithmetic, unknowns
from .ladders import Ladder

RECURSIVE = ("sum", "product", "gamma", "call")
POWERS = ("exp",)
STEP_WORK = 80
EXTRA_DEPTH = 2  # numbers have vouched for the step, so it is likely the right way
MAX_OPEN_CASES = 12  # where other variables remain in each


def _core(atom: Term) -> Term:
    """The logarithm of a factorial grows by a recurrence, as the factorial does."""
    return atom.args[0] if atom.op == "log" and atom.args[0].op == "gamma" else atom


def _holds_at(ctx: Context, term: Term, strict: bool = False) -> bool:
    """As `plausible`, but with sums worked out instead of taken as unknown."""
    variables = [var(name) for name in sorted(term.free)]
    drawn = samples(ctx, *variables) if variables else Points(1)
    column = drawn.rows(list(range(drawn.count)), variables).values(term)
    return not any(x <= 0 if strict else x < 0 for x in column)


def _climb(ctx: Context, goal: Goal, ladder: Ladder, growth: Term) -> Node:
    """`growth` is the multiple, as a term in the next fresh variable."""
    k, depth = ctx.fresh(), ctx.search.depth
    before, after = (at(goal.polynomial, ladder.n, x) for x in (k, k + ONE))

    def step(inner: Context, hypothesis: Node) -> Node:
        with ctx.search.allowing(depth + EXTRA_DEPTH, STEP_WORK * (depth + 1) ** 2):
            gain = inner.show(le(ZERO, after - growth * before))
        factor = inner.need(nonnegative(growth, goal.strict))
        parts: list[Part] = [(ONE, [factor, hypothesis], []), (ONE, [gain], [])]
        return inner.combine(nonnegative(after, goal.strict), *parts)

    with ctx.search.allowing(depth + 1):
        return ladder.climb(ctx, nonnegative(before, goal.strict), step)


def _from_later_start(
    ctx: Context, goal: Goal, ladder: Ladder, growth: Term, start: int, reserve: Term = ZERO
) -> Node:
    """Cases one by one up to `start`, then induction on the goal less a reserve."""
    n, cases, late = ladder.n, [], ctx
    for value in range(int(ladder.base.value.p), start):
        cases.append((late, le(n, num(value))))
        late = late.assuming(build.denial(cases[-1][1]))
    ladder = ladder._replace(base=num(start))
    if reserve is ZERO:
        proof = _climb(late, goal, ladder, growth)
    else:
        spare = late.need(nonnegative(reserve, goal.strict))
        stronger = _climb(late, Goal(goal.polynomial - reserve, False), ladder, growth)
        proof = late.combine(goal.formula, (ONE, [stronger], []), (ONE, [spare], []))
    for outer, case in reversed(cases):
        early = discharge(case, outer.assuming(case).show(goal.formula))
        proof = logic(goal.formula, early, discharge(build.denial(case), proof))
    return proof


def _growths(before: Term, after: Term, k: Term, kinds: tuple[str, ...]) -> Iterator[Term]:
    """Each cancels the highest power of one atom."""
    (top, bottom), (next_top, next_bottom) = fraction(before), fraction(after)
    for atom in [a for a in atoms(top) if _core(a).op in kinds and mentions(a, k)][:3]:
        own, following = coefficients(top, atom), coefficients(next_top, atom)
        if len(own) == len(following):
            yield normal(following[-1] * bottom / (own[-1] * next_bottom))
    if kinds is RECURSIVE:
        yield ONE
        if any(atom.op == "call" for atom in atoms(top)):  # its recurrence may keep up with a power
            yield from _growths(before, after, k, POWERS)


def _link_ranges(inner: Context, after: Term, k: Term) -> None:
    """The simplifier takes the last term off a range only where it ends beyond k."""
    for atom in atoms(inner.simplify(after)[0]):
        if is_plain_over_range(atom) and mentions(atom.args[0].args[1], k):
            low, high = atom.args[0].args
            if constant_part(normal(at(high, k, k - ONE))) < 0 and inner.ask(le(low, high)):
                last = inner.apply(f"{atom.op}_last", a=low, b=high, f=build.body_of(atom))
                add_rewrite(inner, atom, last)


def _on_ladder(ctx: Context, goal: Goal, ladder: Ladder, kinds: tuple[str, ...]) -> Node | None:
    k, n = ctx.fresh(), ladder.n
    inner = ctx.opening(ladder.guard(k))
    _link_ranges(inner, at(goal.polynomial, n, k + ONE), k)
    before, after = (inner.simplify(at(goal.polynomial, n, x))[0] for x in (k, k + ONE))
    hopeless = []
    for growth in dict.fromkeys(_growths(before, after, k, kinds)):
        gain = inner.simplify(after - growth * before)[0]
        if not plausible(inner, growth) or (growth is ONE and _counters(gain, k)):
            continue
        with suppress(Stuck, Rejected):
            if ladder.capped or ladder.base.op != "num" or not is_arithmetic(gain):
                if _holds_at(inner, gain):
                    return _climb(ctx, goal, ladder, growth)
                continue
            table = Sequences(ctx, k, int(ladder.base.value.p), before + gain)
            position = table.settled(gain)
            if position > LATEST_START:
                hopeless.append((table, growth, gain))
            elif _affordable(goal, ladder, table.indices[position]):
                return _from_later_start(ctx, goal, ladder, growth, table.indices[position])
    for table, growth, gain in hopeless[: kinds is RECURSIVE]:
        for start, reserve in table.majorants(normal(-gain), growth):
            room = at(goal.polynomial, n, num(start)) - at(reserve, k, num(start))
            if _affordable(goal, ladder, start) and _holds_at(ctx, room):
                return _from_later_start(ctx, goal, ladder, growth, start, at(reserve, k, n))
    return None


def _counters(term: Term, k: Term) -> bool:
    return any(atom.op in ("sum", "product", "gamma") and mentions(atom, k) for atom in atoms(term))


def _affordable(goal: Goal, ladder: Ladder, start: int) -> bool:
    return len(goal.polynomial.free) == 1 or bool(start - ladder.base.value <= MAX_OPEN_CASES)


def _ladders(ctx: Context, n: Term) -> Iterator[Ladder]:
    """From each whole lower bound. The cap is needed where n has any other constraint."""
    facts = [f for f in ctx.facts.values() if not f.implied and mentions(f.polynomial, n)]
    facts = [fact for fact in facts if is_arithmetic(fact.polynomial)]
    solved = [linear_in(f.polynomial, n) if f.relation in ("lt", "le") else None for f in facts]
    bases = [s[1] for s in solved if s and s[0].op == "num" and s[0].value > 0]
    capped = len(bases) < len(facts)
    whole = [base for base in bases if ctx.ask(make("integer", base), 1)]
    numbers = sorted((b for b in whole if b.op == "num"), key=lambda b: -b.value)
    for base in [*[b for b in whole if b.op != "num"], *numbers[:1]][:2]:
        yield Ladder(n, base, capped)


def _drives(n: Term, atom: Term) -> bool:
    """Whether the atom at n + 1 is simply related to the atom at n."""
    if atom.op in ("sum", "product"):
        return mentions(atom.args[0], n) and not mentions(atom.args[1], n)
    place = atom.args[-1]
    if atom.op == "exp" and "log" not in operators(place):
        return False
    return atom.op == "call" or (place.op != "div" and linear_in(place, n) is not None)


def _induction(ctx: Context, goal: Goal, kinds: tuple[str, ...]) -> Node | None:
    found = [a for a in map(_core, atoms(goal.polynomial)) if a.op in kinds and unknowns(a)]
    if ctx.search.asking or not found or operators(goal.polynomial) & {"expect", "sup"}:
        return None
    if ctx.opened and kinds is not POWERS:
        return None
    for n in [x for x in map(var, sorted(goal.polynomial.free)) if x not in ctx.opened]:
        own = [atom for atom in found if mentions(atom, n)]
        if not own or not is_whole(ctx, n) or not any(_drives(n, atom) for atom in own):
            continue
        if kinds is POWERS and ctx.search.depth < 1:
            ctx.search.cut_off = True
            return None
        for ladder in _ladders(ctx, n):
            with suppress(Stuck, Rejected):
                if _holds_at(ctx, at(goal.polynomial, n, ladder.base), goal.strict) and (
                    proof := _on_ladder(ctx, goal, ladder, kinds)
                ):
                    return proof
    return None


def by_induction(ctx: Context, goal: Goal) -> Node | None:
    return None if is_arithmetic(goal.polynomial) else _induction(ctx, goal, RECURSIVE)


def by_induction_on_factorials(ctx: Context, goal: Goal) -> Node | None:
    """Not beside pi, which is a sign that Stirling's formula is needed."""
    plain = is_arithmetic(goal.polynomial) and "pi" not in operators(goal.polynomial)
    return _induction(ctx, goal, RECURSIVE) if plain else None


def by_induction_on_powers(ctx: Context, goal: Goal) -> Node | None:
    """Tried later than the others, since a power also yields to calculus."""
    plain = is_arithmetic(goal.polynomial) and "gamma" not in operators(goal.polynomial)
    return _induction(ctx, goal, POWERS) if plain else None


def by_induction_on_any_base(ctx: Context, goal: Goal) -> Node | None:
    """A power stays one only where its base may not be positive."""
    return _induction(ctx, goal, ("pow",)) if is_arithmetic(goal.polynomial) else None
