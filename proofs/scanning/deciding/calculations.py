"""Decides a step between numbers, which may be rounded."""

from __future__ import annotations

from dataclasses import replace

from ...kernel.verdicts import Claim
from ...results import Verdict
from ..arithmetic.rounding import Units, printed_as, truth, with_tolerance
from ..findings import Step, skipped
from ..skips import Skip
from .cases import Case, Cases
from .framing import Framing
from .other_arithmetic import in_other_terms, is_an_estimate
from .proving import Attack, is_proved, refuted


def units_of(case: Case, framing: Framing) -> Units:
    facts = [*case.definitions, *framing.text.of_sentence.get(framing.statement.sentence, ())]
    sources = [*(fact.occurrence for fact in facts), framing.statement.occurrence]
    links = [found.link for found in sources if found and found.link]
    return {numeral: unit for link in links for numeral, unit in link.units.items()}


def confirmed(case: Case, units: Units) -> Step | None:
    """None if it is false, however its numbers were rounded."""
    term = case.meaning.term
    exact = truth(term)
    if exact is False:
        is_close = truth(with_tolerance(term, units)) is not False
        return case.described(skipped(Skip.ROUNDED)) if is_close else None
    if is_proved(term, []):
        return case.described(Step(Verdict.PROVED))
    return skipped(Skip.UNPROVED if exact else Skip.UNDECIDED)


def calculated(cases: Cases, closed: list[Case]) -> Step:
    """`closed` has a case without letters for each reading."""
    first, framing = closed[0], cases.framing
    units = units_of(first, framing)
    if first.meaning.of_matrices:  # such as the inner product of two constant functions
        return skipped(Skip.NOTATION)
    if steps := list(filter(None, (confirmed(case, units) for case in closed))):
        return min(steps, key=lambda step: step.verdict is not Verdict.PROVED)
    if framing.may_call(first.written):
        return skipped(Skip.NOTATION)
    if first.definitions and not _is_example(first, cases):
        return skipped(Skip.CONTEXT)
    term = first.meaning.term
    if excuse := framing.excuse():
        return skipped(excuse)
    if term.op == "approx" and is_an_estimate(term, framing):
        return skipped(Skip.ASYMPTOTIC)
    if in_other_terms(term, units, framing):
        return skipped(Skip.OTHER_ARITHMETIC)
    claims = [Claim(with_tolerance(case.meaning.term, units)) for case in closed]
    step = refuted([Attack(case, claim, {}) for case, claim in zip(closed, claims, strict=True)])
    if step.ok or term.op not in ("eq", "approx"):
        return step
    left, right = term.args[:2]
    return replace(
        step, right_value=printed_as(left, right, units) or printed_as(right, left, units)
    )


def _is_example(case: Case, cases: Cases) -> bool:
    """Whether a calculation's letters were given their values just now, and no others."""
    framing, statement = cases.framing, cases.statement
    left, right = case.written.args[:2]
    if left.op == "var" or right.op == "var" or framing.prose.is_asking:
        return False
    for fact in case.definitions:
        beside = framing.text.of_sentence.get(fact.sentence, ())
        is_partial = fact.term.op == "lambda" and any(not other.symbol for other in beside)
        is_recent = framing.is_calculation and statement.sentence - fact.sentence <= 1
        is_given = is_recent or fact.is_deliberate
        if is_partial or not (is_given and framing.is_near(fact)):
            return False
        if cases.neighbours.has_rival(statement, fact):
            return False
    return True
