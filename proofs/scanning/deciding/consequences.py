"""Proves a step from the equations just before it: by substituting them, or by rearranging one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...kernel.errors import Rejected
from ...kernel.meaning import core
from ...kernel.terms import Term, eq, make, subterms
from ...notation.printer import show
from ...prover.symbolic import algebra
from ...prover.symbolic.algebra import factors, fraction, normal, size
from ...results import Verdict
from ..arithmetic.interpretation import Unfit, interpret
from ..findings import Step, skipped
from ..skips import Skip
from ..text.neighbours import Equation
from .calculations import confirmed, units_of
from .cases import Case, Cases
from .proving import is_proved, where_defined

_MAX_SUBSTITUTIONS = 4  # that are tried one by one
_MAX_PARTS = 200
_FROM_EARLIER = "from the earlier equations shown"


def consequence(cases: Cases) -> Step | None:
    written = cases.readings[0]
    earlier = cases.neighbours.before(cases.statement)
    if not earlier or size(written) > _MAX_PARTS:
        return None
    if written.op == "eq" and any({e.left, e.right} == {*written.args} for e in earlier):
        return skipped(Skip.REPEATED)
    for used in _substitutions(written, earlier):
        values = {equation.left: equation.right for equation in used}
        if (case := cases.one(algebra.replace(written, values))) and (
            step := _shown(case, cases, used)
        ):
            given = tuple(show(eq(equation.left, equation.right)) for equation in used)
            return replace(step, statement=show(written), hypotheses=(*given, *step.hypotheses))
    return _rearranged(written, earlier[0], cases) if written.op == "eq" else None


def _substitutions(written: Term, earlier: list[Equation]) -> Iterator[list[Equation]]:
    """Of what stands on one side alone, the latest value."""
    left, right = (set(subterms(side)) for side in written.args[:2])
    found: dict[Term, Equation] = {}
    backwards = [e._replace(left=e.right, right=e.left) for e in earlier if e.right.op != "var"]
    for equation in [*earlier, *backwards]:
        old = equation.left
        if old.free and (old in left) != (old in right) and size(equation.right) < _MAX_PARTS:
            found.setdefault(old, equation)
    forwards = [equation for equation in found.values() if equation in earlier]
    yield from ([equation] for equation in list(found.values())[:_MAX_SUBSTITUTIONS])
    if len(forwards) > 1:
        yield forwards


def _shown(case: Case, cases: Cases, used: list[Equation]) -> Step | None:
    term, hypotheses = case.meaning.term, case.meaning.hypotheses
    if case.is_closed and not case.meaning.of_matrices:
        links = filter(None, (equation.statement.occurrence.link for equation in used))
        units = {numeral: unit for link in links for numeral, unit in link.units.items()}
        step = confirmed(case, {**units, **units_of(case, cases.framing)})
        if step and step.verdict is Verdict.PROVED:
            return replace(step, reason=_FROM_EARLIER)
        return step if step and step.skip is Skip.ROUNDED else None
    is_trivial = case.written.args[0] is case.written.args[1]  # true of matrices too
    if (case.meaning.of_matrices and not is_trivial) or not case.holds:
        return None
    if not is_proved(term, [*hypotheses, *where_defined(term)]):
        return None
    return case.described(Step(Verdict.PROVED, reason=_FROM_EARLIER), hypotheses)


def _rearranged(written: Term, last: Equation, cases: Cases) -> Step | None:
    """With everything on one side, the two must share a factor."""
    before = eq(last.left, last.right)
    if len(before.free & written.free) < len(written.free) or size(before) > _MAX_PARTS:
        return None
    with suppress(Unfit, Rejected):
        meaning = interpret(make("and", before, written), [], cases.framing.not_scalars(before))
        premise, conclusion = meaning.term.args
        shared = _zeros(premise) & _zeros(conclusion)
        domain = where_defined(premise, conclusion)
        if shared and not meaning.of_matrices and is_proved(conclusion, [premise, *domain]):
            given = (show(before),)
            return Step(Verdict.PROVED, reason=_FROM_EARLIER, hypotheses=given)
    return None


def _zeros(equation: Term) -> set[Term]:
    top, _ = fraction(normal(core(equation.args[0] - equation.args[1])))
    return {factor for factor, _ in factors(top)[1] if factor.op == "add"} if top.free else set()
