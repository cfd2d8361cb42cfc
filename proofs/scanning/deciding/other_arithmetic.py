"""The ways in which arithmetic that is false as read may be right as meant."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...kernel.signature import BINDERS
from ...kernel.terms import Term, make, num, subterms
from ...notation.formulas.grammar.numerals import last_place
from ...transforms import Visit, transform
from ..arithmetic.rounding import Units, truth, with_tolerance
from .framing import Framing

_CIRCULAR = ("sin", "cos", "tan")
# A decimal comma, a list, or a string of digits that starts with zero.
_NOT_NUMERALS = re.compile(r"\d,(?:\d{1,2}|\d{4,})(?!\d)|\d, \d|(?<![\d.,])(?<!\{,\})(?<!\\,)0\d")
_UNIT = re.compile(
    r"[\s~]*(?:[kcmnµ]?[gmsWVAJ]|(?:kilo|mega|giga|centi|milli)\w+|met(?:er|re)s?|grams?|tons?|sec"
    r"|seconds?|min|minutes?|hours?|days?|weeks?|months?|years?|bits?|bytes?|feet|inches|dozen"
    r"|per[\s~]+\$?(?:1\d*|thousand|million|mille)|percentage|basis|pp|ppm|bps)\b"
)
_CONVERSIONS = (7, 8, 12, 24, 60, 365, 3_600, 86_400, 2**10, 2**20, 2**30)
_POWERS_OF_TEN = (100, 1_000, 10**4, 10**5, 10**6, 10**9)
_METHOD = re.compile(r"pproximat(?:ion|e|es|ed|ing)\b|Taylor|Newton|Euler|Simpson|Stirling|tangent")
_BRACKETED = re.compile(r"=[\s&]*(?:\(\d+\)\s*)+\W*$")  # an ideal, or the cycles of a permutation
_IN_BRACKETS = re.compile(r"(?:\\in|∈)\s*(?:\\left)?\(")  # 2 is in the ideal (2, X)
_BITS = re.compile(r"binary|\bbits?\b|\bbase\b|string", re.IGNORECASE)


def is_an_estimate(term: Term, framing: Framing) -> bool:
    """A numerical method may print more digits than it gets right."""
    left, right = term.args[:2]
    names_one = _METHOD.search(framing.prose.around)
    has_method = names_one or any(p.op in BINDERS for p in subterms(term))
    return bool(has_method and truth(make("approx", left, right, make("abs", right) / num(5))))


def in_other_terms(term: Term, units: Units, framing: Framing) -> bool:
    """Whether it may be right in other units, digits or arithmetic, or as people run sums on."""
    if _is_no_calculation(term, units, framing) or _is_discrete(term, units, framing):
        return True
    relations = (term.with_args([*s, *term.args[2:]]) for s in _other_sides(term, units, framing))
    return any(truth(with_tolerance(relation, units)) is not False for relation in relations)


def _is_no_calculation(term: Term, units: Units, framing: Framing) -> bool:
    """Two bare numbers are being matched up, and some digits are no numerals."""
    text = framing.formula.text
    is_bare = all(last_place(side, dict(units)) is not None for side in term.args[:2])
    is_measured = framing.is_chained and (term.op not in ("eq", "approx") or "%" in text)
    if term.op == "ne" or (is_bare and not is_measured):
        return True
    own = framing.statement.occurrence.text
    is_generator = term.args[0] is term.args[1] and _IN_BRACKETS.search(own)
    return bool(is_generator or _NOT_NUMERALS.search(text) or _BRACKETED.search(own))


def _is_binary(numeral: Term) -> bool:
    return set(str(numeral.value)) <= {"0", "1"}


def _is_discrete(term: Term, units: Units, framing: Framing) -> bool:
    """Whether its whole numbers may be residues, bits or strings of bits."""
    numerals = [part for part in subterms(term) if part.op == "num" and part in units]
    if any(numeral.value.q != 1 for numeral in numerals):
        return False
    is_ring = all(part.op in ("num", "add", "mul", "eq") for part in subterms(term))
    if framing.prose.in_other_arithmetic or (is_ring and all(map(_is_binary, numerals))):
        return True
    is_string = any(x in numerals and x.value > 1 and _is_binary(x) for x in term.args[:2])
    return is_string and bool(_BITS.search(framing.prose.around))


def _other_sides(term: Term, units: Units, framing: Framing) -> Iterator[tuple[Term, Term]]:
    left, right = term.args[:2]
    yield transform(left, _in_degrees), transform(right, _in_degrees)
    factors = [*_CONVERSIONS, *_POWERS_OF_TEN] if _UNIT.match(framing.prose.following) else []
    if "%" in framing.formula.text and num(100) in units:  # as in 3/4 * 100 = 75%
        factors.append(100)
    for factor in map(num, factors):
        yield from ((left / factor, right), (left * factor, right))
    goes_on = framing.statement.occurrence is not framing.statement.chain[-1]
    if goes_on and right.op != "num":  # as in 3 + 4 = 7 * 2 = 14
        yield left, _first_operand(right)


def _first_operand(term: Term) -> Term:
    return _first_operand(term.args[0]) if term.op in ("add", "sub", "mul", "div") else term


def _in_degrees(part: Term, level: int, walk: Visit) -> Term | None:
    if part.op == "atan":
        return part * num(180) / make("pi")
    return make(part.op, part.args[0] * make("pi") / num(180)) if part.op in _CIRCULAR else None
