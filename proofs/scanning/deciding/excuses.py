"""Looks for anything, in the document or in custom, under which a false step would be right."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice

from flint import fmpq

from ...kernel.errors import Rejected
from ...kernel.terms import num, var
from ...notation.formulas.names import stem_of
from ..arithmetic.interpretation import Unfit
from ..arithmetic.sampling import Sample, bit
from ..skips import Skip
from ..text.neighbours import is_recursion, stems
from ..text.statements import Fact, Role, function
from .cases import Case, Cases
from .framing import Framing
from .other_notation import other_meaning

MAX_ALTERNATIVES = 30
_MOST_LETTERS = 12
_SHARES = frozenset(("p", "q", "w", "pi", "P"))
_EQUAL = re.compile(r"\b(?:equal|same|common|identical\w*|symmetr\w+|balanced|null)\b")
_ORTHOGONAL = re.compile(r"orthogonal|orthonormal|unitary|rotation|isometr", re.IGNORECASE)
_FAIR = re.compile(r"\b(?:fair|unbiased coin|symmetric|equally likely)\b")


def unstated_reason(case: Case, cases: Cases) -> Skip | None:
    if skip := other_meaning(case, cases.framing):
        return skip
    term = case.meaning.term
    special = _special_cases(case, cases.framing) if term.op == "eq" else ()
    is_explained = (
        any(all(sample.holds(term) for sample in samples) for samples in special)
        or any(other.holds for other in _redefined(case, cases))
        or _is_tied(case, cases)
    )
    return Skip.CONTEXT if is_explained else None


def _special_cases(case: Case, framing: Framing) -> Iterator[list[Sample]]:
    """q is 1 - p, a coin is fair, namesakes are equal, a letter is a bit, a sign or a projection,
    or the matrices are orthogonal."""
    sample, meaning = case.sample, case.meaning
    names = [name for name in sample.letters if name in meaning.term.free][:_MOST_LETTERS]
    for x, y in combinations(names, 2):
        if {stem_of(x), stem_of(y)} <= _SHARES:
            yield [sample.varied([row | {y: 1 - row[x]} for row in sample.rows])]
        is_transposed = sorted(x) == sorted(y)  # as in a symmetric matrix
        if stem_of(x) == stem_of(y) and (is_transposed or _EQUAL.search(framing.prose.around)):
            yield [sample.varied([row | {y: row[x]} for row in sample.rows])]
    for name in names:
        if stem_of(name) in _SHARES and _FAIR.search(framing.prose.around):
            yield [sample.varied([row | {name: fmpq(1, 2)} for row in sample.rows])]
        stem, is_indexed = stem_of(name), name.endswith(("_i", "_j", "_t"))
        pairs = [(0, 1)] * (is_indexed or stem.isupper() or stem == "y")
        pairs += [(-1, 1)] * (is_indexed or stem in ("y", "s", "Y", "Q", "R", "U"))
        for pair in pairs:
            yield [sample.varied([row | {name: fmpq(x)} for row in sample.rows]) for x in pair]
    if meaning.of_matrices and _ORTHOGONAL.search(framing.prose.around):
        capitals = [name for name in names if stem_of(name).removeprefix("bf_").isupper()]
        signs = [dict.fromkeys(capitals, fmpq(sign)) for sign in (1, -1)]
        yield [sample.varied([row | values for row in sample.rows]) for values in signs]
    for name, value in sample.structure.items():
        if value.op == "lambda" and value.args[0].op != "lambda":
            digit = bit(var("i"), meaning.random.index(name) if name in meaning.random else 0)
            # A random sign would have mean zero too, and so excuse any term that has its mean.
            for two_valued in [digit, num(2) * digit + num(-1)][: 2 - (name in meaning.random)]:
                yield [sample.varied(values={name: function(two_valued, "i")})]


def _redefined(case: Case, cases: Cases) -> Iterator[Case]:
    """With a letter as any other equation has it, or held fixed, as under a derivative."""
    row, written = cases.rows[0], case.written
    letters = frozenset().union(*(other.term.free for other in row))
    seen = {(fact.symbol, fact.term) for other in row for fact in other.definitions}
    values = dict.fromkeys((x, v) for x, v, _ in cases.neighbours.values(cases.statement, letters))
    choices = [[f for f in case.definitions if f is not fixed] for fixed in case.definitions]
    for name, value in islice((pair for pair in values if pair not in seen), MAX_ALTERNATIVES):
        fact = Fact(Role.DEFINITION, value, None, symbol=name)
        choices += [[fact, *(f for f in case.definitions if f.symbol != name)], [fact]]
    return filter(None, (cases.one(written, definitions) for definitions in choices))


def _is_tied(case: Case, cases: Cases) -> bool:
    """Whether another equation, which is no identity, relates the same letters."""
    used = [fact.occurrence for other in cases.rows[0] for fact in other.definitions]
    known = {reading.term for found in used if found for reading in found.readings}
    among = cases.neighbours.among(cases.statement, stems(case.term) | stems(case.written))
    for count, equation in enumerate(dict.fromkeys(among)):
        is_value = any(side.op == "var" and "_" not in side.value for side in equation.args)
        is_value &= not is_recursion(*equation.args)
        if count > 4 * MAX_ALTERNATIVES:
            return True
        with suppress(Unfit, Rejected):
            if not (is_value or equation in known or any(c.holds for c in cases.of(equation))):
                return True
    return False
