"""Decides a step between numbers, which may be rounded."""

from __future__ import annotations

import re
from dataclasses import replace

from ...kernel.signature import BINDERS
from ...kernel.terms import Term, make, num, subterms
from ...kernel.verdicts import Claim
from ...notation.formulas.grammar.numerals import last_place
from ...results import Verdict
from ...transforms import Visit, transform
from ..arithmetic.rounding import Units, printed_as, truth, with_tolerance
from ..findings import Step, skipped
from ..skips import Skip
from .cases import Case, Cases
from .framing import Framing
from .proving import Attack, is_proved, refuted

_CIRCULAR = ("sin", "cos", "tan")
# A decimal comma, a list, or a string of digits that starts with zero.
_NOT_NUMERALS = re.compile(r"\d,(?:\d{1,2}|\d{4,})(?!\d)|\d, \d|(?<![\d.,])(?<!\{,\})(?<!\\,)0\d")
_UNIT = re.compile(
    r"[\s~]*(?:[kcmnµ]?[gmsWVAJ]|(?:kilo|mega|giga|centi|milli)\w+|met(?:er|re)s?|grams?|tons?|sec"
    r"|seconds?|min|minutes?|hours?|days?|weeks?|months?|years?|bits?|bytes?|feet|inches|dozen)\b"
)
_CONVERSIONS = (7, 8, 12, 24, 60, 100, 365, 1_000, 1_024, 3_600, 86_400, 10**6, 2**20, 10**9, 2**30)
_METHOD = re.compile(r"pproximat(?:ion|e|es|ed|ing)\b|Taylor|Newton|Euler|Simpson|Stirling|tangent")
_BRACKETED = re.compile(r"=[\s&]*(?:\(\d+\)\s*)+\W*$")  # an ideal, or the cycles of a permutation
_BITS = re.compile(r"binary|\bbits?\b|\bbase\b|string", re.IGNORECASE)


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
    if term.op == "approx" and _is_an_estimate(term, framing):
        return skipped(Skip.ASYMPTOTIC)
    if _in_other_terms(term, units, framing):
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
    if left.op == "var" or right.op == "var" or framing.is_asking:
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


def _is_an_estimate(term: Term, framing: Framing) -> bool:
    """A numerical method may print more digits than it gets right."""
    left, right = term.args[:2]
    has_method = _METHOD.search(framing.around) or any(p.op in BINDERS for p in subterms(term))
    return bool(has_method and truth(make("approx", left, right, make("abs", right) / num(5))))


def _first_operand(term: Term) -> Term:
    return _first_operand(term.args[0]) if term.op in ("add", "sub", "mul", "div") else term


def _in_degrees(part: Term, level: int, walk: Visit) -> Term | None:
    if part.op == "atan":
        return part * num(180) / make("pi")
    return make(part.op, part.args[0] * make("pi") / num(180)) if part.op in _CIRCULAR else None


def _in_other_terms(term: Term, units: Units, framing: Framing) -> bool:
    """Whether it may be right in other units, digits or arithmetic, or as people run sums on."""
    left, right = term.args[:2]
    text = framing.formula.text
    is_bare = all(last_place(side, dict(units)) is not None for side in (left, right))
    is_measured = framing.is_chained and (term.op not in ("eq", "approx") or "%" in text)
    if term.op == "ne" or (is_bare and not is_measured) or _NOT_NUMERALS.search(text):
        return True
    if _BRACKETED.search(framing.statement.occurrence.text):
        return True
    numerals = [part.value for part in subterms(term) if part.op == "num" and part in units]
    if all(x.q == 1 for x in numerals):
        as_bits = any(x > 1 and set(str(x)) <= {"0", "1"} for x in numerals)
        only_bits = all(set(str(x)) <= {"0", "1"} for x in numerals) and all(
            part.op in ("num", "add", "mul", "eq") for part in subterms(term)
        )
        if framing.in_other_arithmetic or only_bits or (as_bits and _is_bits(term, framing)):
            return True
    hundred = num(100)
    variants = [(transform(left, _in_degrees), transform(right, _in_degrees))]
    if "%" in text and hundred in units:  # as in 3/4 * 100 = 75%
        variants += [(left / hundred, right), (left * hundred, right)]
    if _UNIT.match(framing.following):
        factors = map(num, _CONVERSIONS)
        variants += [(each, right) for f in factors for each in (left / f, left * f)]
    if framing.is_chained and right.op != "num":  # as in 3 + 4 = 7 * 2 = 14
        variants += [(left, _first_operand(right))]
    relations = (term.with_args([*sides, *term.args[2:]]) for sides in variants)
    return any(truth(with_tolerance(relation, units)) is not False for relation in relations)


def _is_bits(term: Term, framing: Framing) -> bool:
    """Whether a whole side is a string of bits, in a text about such strings."""
    sides = [side for side in term.args[:2] if side.op == "num" and side.value > 1]
    is_string = any(set(str(side.value)) <= {"0", "1"} for side in sides)
    return is_string and bool(_BITS.search(framing.around))
