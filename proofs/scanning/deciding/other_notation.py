"""The ways in which the letters or signs of a step may not be those of real arithmetic."""

from __future__ import annotations

import re

from ...kernel.terms import ONE, ZERO, Term, make, subterms
from ...transforms import Visit, transform
from ..arithmetic.interpretation import CALCULUS
from ..skips import Skip
from ..text.letters import names
from .cases import Case
from .framing import Framing

_DIFFERENTIAL = re.compile(r"(?<![\\A-Za-z])d\}?(?:\s|\\,)*(?!\\(?:log|ln|cdot|times))[A-Za-z\\]")
_DIFFERENCE = re.compile(r"(?:\\Delta|Δ)\s*([(A-Za-z])")


def other_meaning(case: Case, framing: Framing) -> Skip | None:
    term, text = case.meaning.term, framing.formula.text
    is_analysis = any(part.op in (*CALCULUS, "log", "exp") for part in subterms(term))
    if (
        (framing.prose.in_other_arithmetic and not is_analysis)
        or ("operator" in framing.statement.words and not case.meaning.random)
        or (case.meaning.of_matrices and ("\\times" in text or "\\int" in text))
        or any(_is_imaginary(name, case, framing) for name in term.free & {"i", "j"})
        or _has_neutral_element(case)
    ):
        return Skip.OTHER_ARITHMETIC
    is_differential = "d" in term.free and _DIFFERENTIAL.search(text)
    if "Delta" in term.free and len({*_DIFFERENCE.findall(text)}) > 1:  # an operator
        return Skip.NOTATION
    if is_differential and framing.prose.mentions_calculus:
        return Skip.NOTATION
    return Skip.NOTATION if _has_label(case.written) or _sums_an_index(case.written) else None


def _is_imaginary(name: str, case: Case, framing: Framing) -> bool:
    term = case.meaning.term
    is_index = framing.text.letters.is_index(name) or name in case.sample.integers
    is_wave = any(part.op in ("exp", "sin", "cos") for part in subterms(term))
    may_be = is_wave or framing.prose.mentions_complex or not is_index
    return may_be and not _is_linear_in(term, name)


def _is_linear_in(term: Term, name: str) -> bool:
    for part in subterms(term):
        holders = [arg for arg in part.args if name in arg.free]
        if holders and part.op not in ("add", "sub", "neg", "eq", "sum", "between"):
            is_factor = part.op == "mul" or (part.op == "div" and holders[0] is part.args[0])
            if holders[1:] or not is_factor:
                return False
    return True


def _has_neutral_element(case: Case) -> bool:
    """Whether `e` is a bare factor, and the step holds if that is the identity of a group."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        is_power = part.op == "exp" and not (part.free or part.loose)
        return ONE if part.op == "e" or is_power else None

    term = case.meaning.term
    is_factor = any(part.op == "mul" and make("e") in part.args for part in subterms(term))
    return is_factor and case.sample.holds(transform(term, visit))


def _has_label(term: Term) -> bool:
    """A raised zero on a letter marks a coordinate, an annihilator or a starting value."""
    powers = (part.args for part in subterms(term) if part.op == "pow")
    return any(base.op == "var" and exponent is ZERO for base, exponent in powers)


def _sums_an_index(term: Term) -> bool:
    """Whether an index that only one side has is differentiated by, and so may be summed."""

    def indices(side: Term) -> set[str]:
        return {name.partition("_")[2] for name in names(side, "var")}

    left, right = map(indices, term.args[:2])
    slopes = (part for part in subterms(term) if part.op == "derivative")
    repeated = {index for part in slopes for index in indices(part.args[0]) if index.isalpha()}
    return not repeated.isdisjoint(left ^ right)
