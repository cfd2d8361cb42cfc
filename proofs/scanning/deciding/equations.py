"""Tells a false identity from an equation that defines, restricts or uses something."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from flint import fmpq

from ...kernel.meaning import core, defined
from ...kernel.terms import ZERO, Term, eq, fill, le, make, not_, num, substitute, subterms
from ...kernel.verdicts import Claim, Finding
from ...notation.formulas.names import stem_of
from ...notation.printer import show
from ...prover.symbolic.algebra import size
from ..arithmetic.sampling import Sample
from ..findings import Step, skipped
from ..skips import Skip
from .cases import PIECEWISE, Case, Cases
from .excuses import unstated_reason
from .framing import Framing
from .proving import DISPROOF_WORK, Attack, is_proved, refuted
from .sides import has_related_data, is_worked_out, same_letters, same_moments
from .typos import Typo, find_typo

_LONG = 13  # parts; a shorter equation may be near an identity by chance
_LONGEST_SHOWN = 200  # characters
_CONSTANTS = ("C", "K", "const", "constant")
_MAX_UNROLLED = 12
_WHOLE_NUMBERS = range(-12, 49)


def false_equation(cases: Cases) -> Step | None:
    """A refutation, or why there is none though only algebra seems to link its sides."""
    framing, first = cases.framing, cases.rows[0]
    if cases.is_naming(first[0]):
        return None
    for case in first:
        if case.is_closed or not all(map(framing.is_near, case.definitions)):
            continue
        if not _may_be_algebra(case, framing):
            continue
        term = case.meaning.term
        typo = find_typo(term, case.sample)
        if not ((typo and _is_typo(case, typo, framing)) or _is_plainly_algebra(case, cases)):
            continue
        if any(True in other.truths and not other.fails for row in cases.rows for other in row):
            return skipped(Skip.CONDITIONAL)
        if not (typo and typo.of_sign) and (framing.prose.may_approximate or _has_constant(term)):
            return skipped(Skip.ASYMPTOTIC)
        if excuse := framing.excuse() or unstated_reason(case, cases):
            return skipped(excuse)
        step = refuted([_attack(reading) for reading in cases.alike(case)])
        nearby = show(typo.corrected) if typo and not case.meaning.of_events else None
        is_shown = nearby and not step.ok and len(nearby) <= _LONGEST_SHOWN
        return replace(step, nearby=nearby) if is_shown else step
    return None


def _has_constant(term: Term) -> bool:
    """Whether a side ends in a constant, which may take in any other."""
    ends = [side.args[-1] for side in term.args if side.op == "add"]
    return any(end.op == "var" and stem_of(end.value) in _CONSTANTS for end in ends)


def _attack(case: Case) -> Attack:
    point = Sample(case.meaning, simple=True, signed=False).witness() or case.sample.witness()
    return Attack(case, Claim(_unrolled(case.meaning.term, point), case.meaning.hypotheses), point)


def _unrolled(term: Term, point: Mapping[str, Term], inside: bool = False) -> Term:
    """The kernel differentiates no sum, so one under a derivative is written out at the point."""
    args = [_unrolled(arg, point, inside or term.op == "derivative") for arg in term.args]
    if inside and term.op == "sum" and args[0].op == "between":
        low, high = (core(substitute(end, point)) for end in args[0].args)
        if low.op == high.op == "num" and 0 <= high.value - low.value < _MAX_UNROLLED:
            count = int((high.value - low.value).floor()) + 1
            return make("add", *(fill(args[1], num(low.value + k)) for k in range(count)))
    return term.with_args(args)


def _may_be_algebra(case: Case, framing: Framing) -> bool:
    """Whether its sides are made of nearly the same things."""
    term = case.meaning.term
    left, right = (side.free for side in term.args)
    if not (left & right or is_worked_out(term)) or framing.may_call(case.term):
        return False
    is_close = len(left ^ right) <= 2 or left <= right or right <= left
    if not is_close or _takes_a_branch(case):
        return False
    return case.fails


def _takes_a_branch(case: Case) -> bool:
    """Whether it may settle a maximum, a modulus or the sign of a root, by a range not sampled."""
    term = case.meaning.term
    left, right = (
        {p for p in subterms(side) if p.op in PIECEWISE and p.free} for side in term.args
    )
    has_root = any(p.op == "sqrt" and p.args[0].op == "pow" for p in subterms(term))
    is_opposite = eq(term.args[0], make("neg", term.args[1]))
    return left != right or (has_root and case.sample.holds(is_opposite))


def _is_typo(case: Case, typo: Typo, framing: Framing) -> bool:
    """A change of sign drops nothing, so no unstated value of a letter would look like one."""
    term = case.meaning.term
    has_bars = any(part.op == "abs" for part in subterms(term))  # which may be a length or a size
    if case.meaning.of_events:  # any other difference may be that of disjoint events
        return typo.of_sign and not framing.prose.is_asking and not framing.prose.cites
    if typo.lost:
        return not has_bars and _cannot_be_one(typo.lost, case, framing)
    # A square changes the moments, so it is their difference that shows the typo.
    is_unaided = not framing.ends_in_number and (not framing.prose.cites or bool(case.definitions))
    is_alike = same_moments(term) or (typo.of_square and is_unaided and size(term) >= _LONG)
    if not (typo.of_sign or (same_letters(term, case.sample) and is_alike and not has_bars)):
        return False
    if is_worked_out(term) or framing.is_calculation or framing.is_universal(case.term):
        return True
    return (size(term) >= _LONG or framing.prose.is_rewriting) and not framing.prose.is_asking


def _cannot_be_one(name: str, case: Case, framing: Framing) -> bool:
    """A factor may vanish because it is one, unless the step does nothing but work a side out."""
    if name in case.meaning.atoms or case.meaning.of_matrices or case.definitions:
        return False
    if framing.prose.is_asking or framing.prose.cites or framing.prose.mentions_one:
        return False
    is_algebra = is_worked_out(case.meaning.term) or framing.prose.is_rewriting
    return is_algebra or framing.is_universal(case.term)


def _is_plainly_algebra(case: Case, cases: Cases) -> bool:
    """With no typo in sight, the text must leave no doubt that it is about plain numbers."""
    framing, meaning, term = cases.framing, case.meaning, case.meaning.term
    if meaning.atoms or meaning.of_matrices or has_related_data(term) or not same_moments(term):
        return False
    if any(part.op in PIECEWISE for part in subterms(term)):
        return False
    substitutes = _substitutes(case, cases)
    if not (substitutes or all(fact.is_deliberate for fact in case.definitions)):
        return False
    is_universal = framing.is_universal(case.term)
    left, right = (side.free for side in term.args)
    drops_letter = is_universal and framing.is_chained and left > right and bool(right)
    if not (same_letters(term, case.sample) or drops_letter or _no_count_fits(case, framing)):
        return False
    if is_worked_out(term) and not case.definitions:
        return framing.is_chained or not framing.prose.is_asking
    if framing.prose.is_asking or framing.prose.cites or framing.ends_in_number:
        return False
    if meaning.random and not is_universal:
        return False
    return is_universal or substitutes or is_worked_out(term) or framing.is_calculation


def _substitutes(case: Case, cases: Cases) -> bool:
    """Whether one side has only letters that were just defined, and the other side none of them."""
    symbols = {fact.symbol for fact in case.definitions}
    left, right = (side.free for side in case.written.args)
    is_split = (left <= symbols and symbols.isdisjoint(right)) and bool(left)
    return is_split and all(
        cases.statement.sentence - fact.sentence <= 1
        and not cases.neighbours.has_rival(cases.statement, fact)
        for fact in case.definitions
    )


def _no_count_fits(case: Case, framing: Framing) -> bool:
    """Whether one side brings in an exponent that nothing defines, and no whole number would do."""
    term = case.meaning.term
    left, right = (side.free for side in term.args)
    if len(left ^ right) != 1 or framing.strays(term) != sorted(left ^ right):
        return False
    (name,) = left ^ right
    outside = subterms(term, enter=lambda part: part.op != "pow" or name in part.args[0].free)
    if any(part.value == name for part in outside):
        return False
    rows = case.sample.rows[:3]
    if not all(row[name].q == 1 for row in rows):
        return False
    tried = case.sample.varied([row | {name: fmpq(n)} for row in rows for n in _WHOLE_NUMBERS])
    return True not in tried.truths(term)


def nowhere_defined(cases: Cases) -> Step | None:
    """A logarithm of what is never positive, beside a side that has a value."""
    framing, attacks = cases.framing, []
    if not framing.is_calculation or framing.excuse() or framing.prose.mentions_complex:
        return None
    for case in (row[0] for row in cases.rows):
        term, hypotheses = case.meaning.term, case.meaning.hypotheses
        culprit = _bad_logarithm(term, case)
        if culprit is None or case.meaning.atoms:
            return None
        if not is_proved(not_(defined(core(culprit))), hypotheses, DISPROOF_WORK):
            return None
        attacks.append(
            Attack(case, Claim(term, hypotheses), case.simple.point(case.simple.rows[0]))
        )
    step = refuted(attacks, Finding.UNDEFINED)
    return None if step.ok else step


def _bad_logarithm(term: Term, case: Case) -> Term | None:
    logs = [p for p in subterms(term) if p.op in ("log", "logb") and p.free and not p.loose]
    if not logs or not any(x.is_finite() for s in term.args[:2] for x in case.simple.values(s)):
        return None
    return next((log for log in logs if case.simple.holds(le(log.args[0], ZERO))), None)
