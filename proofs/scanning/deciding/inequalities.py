"""An inequality is wrong if it fails in the range that its own sentence gives, or everywhere."""

from __future__ import annotations

from dataclasses import replace

from flint import fmpq

from ...kernel.terms import Term, le, not_, num, var
from ...kernel.verdicts import Claim
from ..arithmetic.interpretation import Meaning
from ..arithmetic.points import SMALL, customary
from ..arithmetic.sampling import Sample
from ..findings import Step
from .cases import Case, Cases
from .excuses import unstated_reason
from .proving import DISPROOF_WORK, Attack, is_proved, refuted, where_defined

_SMALL_VALUE = num(fmpq(1, 100))


def false_inequality(cases: Cases) -> Step | None:
    framing, fullest = cases.framing, cases.rows[0][-1]
    term = fullest.meaning.term
    left, right = (side.free for side in term.args[:2])
    if term.op == "ne" or fullest.is_closed or fullest.meaning.of_matrices or fullest.meaning.atoms:
        return None
    if framing.prose.is_asking or framing.is_naming(fullest.written) or fullest.meaning.random:
        return None
    in_range = _has_its_range(fullest, cases)
    if not in_range and (not (left <= right or right <= left) or True in fullest.truths):
        return None
    if framing.excuse() or framing.may_call(fullest.term):
        return None
    if not all(map(framing.is_near, fullest.definitions)) or unstated_reason(fullest, cases):
        return None
    readings = cases.alike(fullest)
    step = _in_its_range(readings) if in_range else None
    is_asserted = framing.is_calculation or left == right
    if step or not (is_asserted and all(map(framing.is_near, cases.statement.facts))):
        return step
    return _everywhere(readings, by_custom=framing.is_chained and left == right)


def _has_its_range(case: Case, cases: Cases) -> bool:
    """Whether the text gives all of the range on which it is claimed."""
    framing, statement, term = cases.framing, cases.statement, case.meaning.term
    left, right = (side.free for side in term.args[:2])
    # A bound by a number may be one more condition, unless its own sentence gives the range.
    own = (fact for fact in statement.facts if fact.sentence == statement.sentence)
    has_own_range = any(fact.cue != "since" or fact.words for fact in own)
    is_bound = len(left | right) == 1 and (has_own_range or framing.is_calculation)
    # A letter that one side lacks is bounded away, which needs both ends of its range.
    is_alike = left == right or (bool(left & right) and left ^ right <= framing.enclosed)
    # In "for all n > N", the threshold may be as large as the step needs.
    has_threshold = any(not h.free <= term.free for h in case.meaning.hypotheses)
    return framing.quantifies(case.term) and (is_alike or is_bound) and not has_threshold


def _ordinary(case: Case) -> list[Term]:
    """The hypotheses, with the customs that they do not overrule."""
    sample, kept = case.simple, list(case.meaning.hypotheses)
    for name in sample.letters:
        for custom in customary(name):
            is_whole = all(row[name].q == 1 for row in sample.rows)
            kept += [custom] * (is_whole if custom.op == "integer" else sample.holds(custom))
    return list(dict.fromkeys(kept))


def _has_upper_bound(name: str, meaning: Meaning) -> bool:
    smaller = [h.args[h.op in ("gt", "ge")] for h in meaning.hypotheses if len(h.args) == 2]
    return var(name) in smaller


def _in_its_range(readings: list[Case]) -> Step | None:
    attacks = []
    for case in readings:
        meaning, hypotheses = case.meaning, _ordinary(case)
        # "For every positive epsilon" may mean every small one.
        small = [x for x in sorted(meaning.term.free & SMALL) if not _has_upper_bound(x, meaning)]
        hypotheses += [le(var(name), _SMALL_VALUE) for name in small]
        sample = Sample(replace(meaning, hypotheses=tuple(hypotheses)), simple=True)
        attacks.append(Attack(case, Claim(meaning.term, tuple(hypotheses)), sample.witness()))
    step = refuted(attacks)
    return None if step.ok else step


def _everywhere(readings: list[Case], by_custom: bool) -> Step | None:
    """Custom may narrow the domain only of a bound inside a calculation, not of a condition."""
    attacks = []
    for case in readings:
        term = case.meaning.term
        hypotheses = _ordinary(case) if by_custom else list(case.meaning.hypotheses)
        if True in case.truths or False not in case.truths:
            return None
        if not is_proved(not_(term), [*hypotheses, *where_defined(term)], DISPROOF_WORK // 3):
            return None
        attacks.append(Attack(case, Claim(term, tuple(hypotheses)), case.simple.witness()))
    step = refuted(attacks)
    return None if step.ok else replace(step, reason="false wherever the hypotheses hold")
