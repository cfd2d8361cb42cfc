"""Candidates for a counterexample: which searches run at each effort, and what is kept."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from random import Random

from flint import ctx as arithmetic
from flint import fmpq

from ...kernel.errors import Rejected
from ...kernel.meaning import core
from ...kernel.syntax import MAX_DIGITS
from ...kernel.terms import FALSE, TRUE, Term, make, substitute, subterms
from ..core.context import Context
from ..numeric.margins import BLURRED, NO_VALUE, TIE
from ..symbolic.build import PRECISION, Stuck
from ..symbolic.connectives import conjuncts, disjuncts, plainest
from ..symbolic.unknowns import is_plain
from .exact_points import Assignment
from .hunt import Hunt

MAX_BRANCHES = 24
MAX_REACH = 20_000  # terms; the kernel takes about a second over as many fractions
CASE_WORK = 600
FINE_PRECISION = 1_000


def branches(formula: Term) -> Iterator[list[Term]]:
    """Lists of literals, one for each way in which the formula can hold."""
    formula = plainest(formula)
    if (pieces := conjuncts(formula)) is not None:
        ways = [list(itertools.islice(branches(piece), MAX_BRANCHES)) for piece in pieces]
        yield from ([item for way in choice for item in way] for choice in itertools.product(*ways))
    elif (pieces := disjuncts(formula)) is not None:
        yield from (way for piece in pieces for way in branches(piece))
    else:
        yield [formula]


def _with_digits(bits: int, search: Iterator[Assignment]) -> Iterator[Assignment]:
    """The precision is global, and must not stay changed while the caller runs."""
    while True:
        with arithmetic.workprec(bits):
            found = next(search, None)
        if found is None:
            return
        yield found


def _hunts_by_case(plain: Hunt, names: list[str], effort: int) -> Iterator[Hunt]:
    """With the goal among the constraints, which puts samples on its boundary."""
    formula = make("and", plain.goal, *plain.ctx.clauses)
    cases = list(itertools.islice(branches(formula), MAX_BRANCHES))
    for literals in cases:
        if effort < 4 and len(cases) == 1 and not any(literal.op == "eq" for literal in literals):
            return  # climbing finds an open set more cheaply
        hunt = None
        with suppress(Stuck, Rejected), plain.ctx.search.allowing(2, CASE_WORK):
            inner = plain.ctx
            for literal in literals:
                if is_plain(literal):
                    inner = inner.assuming(literal)
            if inner is not plain.ctx and inner.recall(FALSE) is None:
                hunt = Hunt(inner, names, plain.wanted, plain.goal)
        if hunt is not None:
            yield hunt


def _candidates(plain: Hunt, names: list[str], effort: int) -> Iterator[Assignment]:
    if effort == 0:
        yield from plain.first_fit() if plain.goal is TRUE else ()
        yield from plain.look(40)
        return
    plain.reach, plain.random = min(MAX_REACH, 4_000 * effort**2), Random(effort)
    bits = FINE_PRECISION if effort == 2 else PRECISION
    yield from _with_digits(bits, plain.visit_landmarks(effort))
    yield from plain.look(100 * effort)
    for _ in range((effort + 1) // 2):
        yield from plain.climb(12 + 10 * effort, spread=plain.random.choice((0.7, 1.0, 1.5)))
    yield from plain.sweeps(effort)
    if plain.blurred:
        finer = [plain.look(60 * effort), plain.sweeps(1), plain.climb(10 * effort - 10, 1.0)]
        yield from _with_digits(FINE_PRECISION, itertools.chain(*finer))
    for hunt in _hunts_by_case(plain, names, effort):
        yield from hunt.look(40 * effort, spread=1.0 + effort / 4)
        yield from _with_digits(bits, hunt.visit_landmarks(effort)) if effort > 1 else ()


def _numbers(point: Assignment) -> list[fmpq]:
    return [part.value for part in subterms(*point.values()) if part.op == "num"]


def _is_modest(point: Assignment) -> bool:
    return all(number.height_bits() < 32 for number in _numbers(point))


def _as_defined(point: Assignment, hypotheses: Term) -> Assignment:
    """Irrational values in the very words of the equations that fix them, which need no proof."""
    values = {x.value: value for x, value in point.items()}
    for literal in next(branches(hypotheses), []):
        for x, value in (literal.args, literal.args[::-1]) if literal.op == "eq" else ():
            if x in point and point[x].op != "num" and x.value not in value.free:
                values[x.value] = core(substitute(value, values))
                break
    return {x: values[x.value] for x in point}


def points_where(
    ctx: Context, names: list[str], hypotheses: Term, goal: Term, effort: int
) -> Iterator[Assignment]:
    """Candidates for points where the hypotheses and the goal hold. Effort 0 is a glance."""
    plain = Hunt(ctx, names, make("and", hypotheses, goal), goal)
    refined = False
    for point in _confirmed(plain, _candidates(plain, names, effort), effort):
        if not _is_modest(point) and not refined:
            refined = True
            simpler = itertools.chain(plain.visit_landmarks(1), plain.look(200, spread=0.5))
            yield from itertools.islice(filter(_is_modest, _confirmed(plain, simpler, 0)), 1)
        if all(len(f"{n}".strip("-0")) < MAX_DIGITS for x in _numbers(point) for n in (x.p, x.q)):
            yield point
            if (written := _as_defined(point, hypotheses)) != point:
                yield written


def _confirmed(plain: Hunt, points: Iterator[Assignment], effort: int) -> Iterator[Assignment]:
    """Those at which the exact values still seem to do."""
    seen, ties = set(), 0
    for point in points:
        if (key := frozenset(point.items())) in seen:
            continue
        seen.add(key)
        score = plain.margins_at(point)[0]
        if score in (TIE, BLURRED, NO_VALUE):
            with arithmetic.workprec(2 * FINE_PRECISION):
                score = plain.margins_at(point)[0]
        tied = score == TIE and _is_modest(point)  # else it is only digits running out
        ties += tied
        if score > TIE or (tied and ties <= 2 + 2 * effort):
            yield point
