"""Decides one step: a proof if there is one, else a refutation, else the reason for neither."""

from __future__ import annotations

from dataclasses import replace

from ...kernel.terms import TRUE
from ...kernel.verdicts import Claim, Finding
from ...notation.printer import show
from ...reports.summaries import point_text
from ...results import Verdict
from ..arithmetic.interpretation import Unfit
from ..arithmetic.matrices import entries
from ..arithmetic.sampling import is_costly
from ..findings import Step, skipped
from ..skips import Skip
from . import proving
from .calculations import calculated
from .cases import Case, Cases
from .consequences import consequence
from .equations import false_equation, nowhere_defined
from .inequalities import false_inequality

MAX_READINGS = 24


def decide(cases: Cases) -> Step:
    """An equation between matrices is as good as its worst entry."""
    equations = entries(cases.readings[0]) if len(cases.readings) == 1 else None
    if equations is None:
        return _decide(cases)
    steps = [_decide(cases.for_entry(equation)) for equation in equations]
    worst = min(steps, key=lambda step: (step.ok, step.verdict is Verdict.PROVED))
    return replace(worst, statement=None) if worst.ok else worst


def _decide(cases: Cases) -> Step:
    if len(cases.readings) > MAX_READINGS:
        return skipped(Skip.UNREAD, "it has too many readings")
    if cases.readings[0].op == "holds":
        return skipped(Skip.ASYMPTOTIC)
    try:
        first = cases.rows[0][0]
    except Unfit as error:
        return skipped(error.reason)
    if all(row[0].is_closed for row in cases.rows):
        return calculated(cases, [row[0] for row in cases.rows])
    lettered = (case for row in cases.rows for case in row if not case.is_closed)
    if true := [case for case in lettered if case.holds]:
        return _proved_among(true, cases)
    closed = [next((case for case in row if case.is_closed), None) for row in cases.rows]
    example = calculated(cases, list(filter(None, closed))) if all(closed) else None
    if example and (example.verdict is Verdict.PROVED or example.skip is Skip.ROUNDED):
        return example
    if found := consequence(cases):
        return found
    if example and not example.ok:
        return example
    return _fault(first, cases) or _unsampled(first, cases) or skipped(_reason(first, cases))


def _unsampled(case: Case, cases: Cases) -> Step | None:
    """A proof, where no sample meets the hypotheses or stays within the range of numbers."""
    meaning = case.meaning
    if meaning.atoms or meaning.term.op == "approx" or is_costly(meaning.term) or _has_value(case):
        return None
    domain = proving.where_defined(meaning.term)
    if not proving.is_consistent(Claim(TRUE, (*meaning.hypotheses, *domain))):
        return None
    step = _proved(case, cases)
    return step if step.verdict is Verdict.PROVED else None


def _proved_among(true: list[Case], cases: Cases) -> Step:
    """An inequality that fails as it stands may need all its definitions."""
    barest, fullest = true[0], true[-1]
    step = _proved(barest, cases)
    may_help = fullest is not barest and fullest.written is barest.written
    if may_help and fullest.term.op != "eq" and step.skip in (Skip.UNPROVED, Skip.CONDITIONAL):
        return _proved(fullest, cases)
    return step


def _proved(case: Case, cases: Cases) -> Step:
    """Or why a step that is true at the samples is not."""
    meaning = case.meaning
    left, right = meaning.term.args[:2]
    if meaning.term in meaning.hypotheses or (left is right and cases.is_naming(case)):
        return skipped(Skip.REPEATED)
    if meaning.of_matrices:
        return case.described(skipped(Skip.MATRICES))
    domain = proving.where_defined(meaning.term)
    evidence = proving.decided(meaning.term, [*meaning.hypotheses, *domain])
    if evidence and evidence.finding is Finding.PROVED:
        step = Step(Verdict.PROVED, reason="wherever it is defined" if domain else None)
        return case.described(step, meaning.hypotheses)
    if evidence and evidence.finding is Finding.REFUTED:
        point = {x: show(value) for x, value in evidence.point.items() if x in meaning.term.free}
        found = false_inequality(cases) if meaning.term.op != "eq" else None
        return found or case.described(skipped(Skip.CONDITIONAL, f"false at {point_text(point)}"))
    return case.described(skipped(Skip.UNPROVED), meaning.hypotheses)


def _fault(first: Case, cases: Cases) -> Step | None:
    if first.meaning.term.op == "approx":
        return None
    found = false_equation(cases) if first.meaning.term.op == "eq" else false_inequality(cases)
    return found or (None if _has_value(first) else nowhere_defined(cases))


def _has_value(case: Case) -> bool:
    term = case.meaning.term
    return not case.sample.may_hold(term) or any(truth is not None for truth in case.truths)


def _reason(first: Case, cases: Cases) -> Skip:
    if cases.framing.is_stating(first.written):
        return Skip.STATED
    if first.meaning.atoms:
        return Skip.NOTATION
    if first.meaning.term.op == "approx":
        return Skip.CONTEXT
    if not _has_value(first):
        return Skip.UNDECIDED
    is_equation = first.meaning.term.op == "eq"
    return Skip.CONTEXT if is_equation and first.fails else Skip.CONDITIONAL
