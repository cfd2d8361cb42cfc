"""Customs of notation under which a formula that is false as it stands may be right."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import combinations

from flint import fmpq

from ..kernel.meaning import core
from ..kernel.terms import BOUND, ONE, ZERO, Term, le, make, num, subterms, var
from ..notation.formulas.names import canonical, stem_of
from ..notation.formulas.numerals import last_place
from ..transforms import Visit, transform
from .interpretation import Meaning
from .letters import Letters
from .reasons import Skip
from .rounding import Units, with_tolerance
from .sampling import Row, Sample, bit, function
from .setting import Setting
from .statement import Fact, Role, Statement

SMALL_VALUE = num(fmpq(1, 100))
_BINDERS = ("derivative", "integral", "integral_from", "integral_to", "integral_all", "limit")
_CIRCULAR = ("sin", "cos", "tan")
_DECIMAL_COMMA = re.compile(r"\d,(?:\d{1,2}|\d{4,})(?!\d)|\d, ?\d|(?<![\d.,])(?<!\{,\})(?<!\\,)0\d")
_DIFFERENTIAL = re.compile(r"(?<![\\A-Za-z])d\}?(?:\s|\\,)*(?!\\(?:log|ln|cdot|times))[A-Za-z\\]")
_BEFORE_A_BRACKET = re.compile(r"(\\[A-Za-z]+|[^\W\d_])\s*(?:\\left|\\[bB]igg?l?)?\s*[(\[]")
_MOST_LETTERS = 12
_SHARES = {"p", "q", "w", "pi", "P"}
_EQUAL = re.compile(r"\b(?:equal|same|common|identical\w*|symmetr\w+|balanced|null)\b")
_BITS = re.compile(r"binary|\bbits?\b|digits|\bbase\b|string", re.IGNORECASE)


def _transposed(term: Term, letters: Letters) -> list[Term]:
    """A `T` that stands only as an exponent may be a transposition."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op == "pow" and part.args[1] is var("T"):
            return make("call", walk(part.args[0], level), value="transpose")
        return None

    other = transform(term, visit) if "T" in term.free else term
    if "T" in other.free or other is term:
        return [term]
    bases = [p.args[0] for p in subterms(term) if p.op == "pow" and p.args[1] is var("T")]
    names = {name for base in bases for name in base.free}
    is_certain = "T" not in letters.variables or any(
        name in letters.not_scalars or name.startswith("bf_") or name.isupper() for name in names
    )
    return [other] if is_certain else [term, other]


def readings(statement: Statement, letters: Letters) -> list[Term]:
    """With `e` and `pi` also as letters, where the document uses them so."""
    found = list(statement.terms)
    found = [each for term in found for each in _transposed(term, letters)]
    for name in ("e", "pi"):
        if name in letters.variables:
            letter, constant = var(name + "_"), make(name)
            found += [transform(t, lambda p, *_: letter if p is constant else None) for t in found]  # noqa: B023
    return list(dict.fromkeys(found))


def sample_means(meaning: Meaning, stated: Iterable[Fact]) -> list[Fact]:
    """A barred letter is the mean of the data of its name."""
    defined, found = {fact.symbol for fact in stated}, {}
    for part in subterms(meaning.term):
        if part.op != "sum" or part.loose or part.args[0].args[0] is not ONE:
            continue
        for data in {
            p.value for p in subterms(part.args[1]) if p.op == "call" and len(p.args) == 1
        }:
            total = make("sum", part.args[0], make("at", var(data), BOUND), value="i")
            for name in meaning.term.free - defined:
                if re.fullmatch(rf"bar_{re.escape(data)}(_[nNm])?", name):
                    found[name] = total / part.args[0].args[-1]
    return [Fact(Role.DEFINITION, found[name], None, symbol=name) for name in sorted(found)]


def truth(relation: Term) -> bool | None:
    """Of a relation between numbers, as far as an evaluation in balls can tell."""
    sample = Sample(Meaning(relation, (), {}, (), False, False))
    if relation.op != "approx":
        return sample.truths(relation)[0]
    left, right, margin = relation.args
    return sample.truths(le(make("abs", make("sub", left, right)), margin))[0]


def has_integral(term: Term) -> bool:
    return any(part.op.startswith("integral") for part in subterms(term))


def is_costly(term: Term) -> bool:
    return any(part.op in ("limit", "integral") for part in subterms(core(term)))


def is_worked_out(term: Term) -> bool:
    """Whether one side is a derivative, integral or sum of a known function, and the other is not."""

    def has_operator(side: Term) -> bool:
        parts = list(subterms(side))
        explicit = not any(part.op == "call" for part in parts)
        return any(p.op in _BINDERS or (explicit and p.op in ("sum", "product")) for p in parts)

    left, right = term.args[:2]
    return has_operator(left) != has_operator(right) and ZERO not in (left, right)


def may_call(term: Term, setting: Setting) -> bool:
    """Whether a letter that was read as a factor is a function elsewhere, and has a bracket here."""
    letters = setting.text.letters
    factors = {p.value or p.op for p in subterms(term) if p.op in ("var", "pi")}
    for match in _BEFORE_A_BRACKET.finditer(setting.statement.occurrence.text):
        name = canonical(match[1])
        is_called = letters.is_function(name) or (name == "pi" and name in letters.variables)
        if is_called and not factors.isdisjoint((name, name + "_")):
            return True
    return False


def _first_operand(term: Term) -> Term:
    return _first_operand(term.args[0]) if term.op in ("add", "sub", "mul", "div") else term


def of_numbers(term: Term, units: Units, setting: Setting) -> Skip | None:
    left, right = term.args[:2]
    text, parts = setting.formula.text, list(subterms(term))
    printed = [last_place(side, dict(units)) is not None for side in (left, right)]
    if all(printed) and (term.op in ("eq", "approx", "ne") or not setting.is_chained):
        if not (setting.is_chained and "%" in text and term.op != "ne"):
            return Skip.OTHER_ARITHMETIC
    if _DECIMAL_COMMA.search(text):
        return Skip.OTHER_ARITHMETIC
    numerals = [part.value for part in parts if part.op == "num" and part in units]
    if all(x.q == 1 for x in numerals):
        as_bits = any(x > 1 and set(str(x)) <= {"0", "1"} for x in numerals)
        if setting.in_other_arithmetic or (as_bits and _BITS.search(setting.around)):
            return Skip.OTHER_ARITHMETIC

    def holds(a: Term, b: Term) -> bool:
        return truth(with_tolerance(term.with_args([a, b, *term.args[2:]]), units)) is not False

    def in_degrees(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op == "atan":
            return part * num(180) / make("pi")
        return make(part.op, part.args[0] * make("pi") / num(180)) if part.op in _CIRCULAR else None

    hundred = num(100)
    variants = [(transform(left, in_degrees), transform(right, in_degrees))]
    if "%" in text:  # as in 3/4 * 100 = 75%
        variants += [(left / hundred, right), (left * hundred, right)]
    if setting.is_chained and right.op != "num":  # as in 3 + 4 = 7 * 2 = 14
        variants += [(left, _first_operand(right))]
    return Skip.OTHER_ARITHMETIC if any(holds(*pair) for pair in variants) else None


def _multiplies(term: Term, name: str) -> bool:
    """Whether the square of a letter could play a part."""
    for part in subterms(term):
        holders = [arg for arg in part.args if name in arg.free]
        if part.op in ("add", "sub", "neg", "eq", "sum", "between") or not holders:
            continue
        if (
            len(holders) > 1
            or part.op not in ("mul", "div")
            or (part.op == "div" and name in part.args[1].free)
        ):
            return True
    return False


def _customary_ties(sample: Sample, setting: Setting) -> Iterator[list[Row]]:
    """Points at which q is 1 - p, or two letters of one name are equal."""
    names = [name for name in sample.letters if name in sample.meaning.term.free][:_MOST_LETTERS]
    for x, y in combinations(names, 2):
        if {stem_of(x), stem_of(y)} <= _SHARES:
            yield [row | {y: 1 - row[x]} for row in sample.rows]
        if stem_of(x) == stem_of(y) and _EQUAL.search(setting.around):
            yield [row | {y: row[x]} for row in sample.rows]


def of_letters(meaning: Meaning, sample: Sample, setting: Setting) -> Skip | None:
    term = meaning.term
    if setting.in_other_arithmetic and all(
        p.op not in (*_BINDERS, "log", "exp") for p in subterms(term)
    ):
        return Skip.OTHER_ARITHMETIC
    for name in term.free & {"i", "j"}:
        is_index = setting.text.letters.is_index(name) and not setting.mentions_complex
        if not is_index and _multiplies(term, name):
            return Skip.OTHER_ARITHMETIC
    if (
        "d" in term.free
        and _DIFFERENTIAL.search(setting.formula.text)
        and setting.mentions_calculus
    ):
        return Skip.NOTATION
    if term.op != "eq":
        return None
    if meaning.of_matrices and "\\times" in setting.formula.text:
        return Skip.OTHER_ARITHMETIC
    if any(sample.varied(rows).holds(term) for rows in _customary_ties(sample, setting)):
        return Skip.CONTEXT
    # Indicators, signs and projections take two values only.
    for low, high in ((0, 1), (-1, 1)):
        for name in sample.letters:
            stem = stem_of(name)
            is_discrete = stem.isupper() or stem in ("y", "s") or name.endswith(("_i", "_j", "_t"))
            if (
                is_discrete
                and name in term.free
                and (low == 0 or not stem.isupper() or stem in "YQRU")
            ):
                ends = [[row | {name: fmpq(x)} for row in sample.rows] for x in (low, high)]
                if all(sample.varied(rows).holds(term) for rows in ends):
                    return Skip.CONTEXT
        for name, value in sample.structure.items():
            if value.op == "lambda" and value.args[0].op != "lambda":
                place = meaning.random.index(name) if name in meaning.random else 0
                two = num(low) + num(high - low) * bit(var("i"), place)
                if sample.varied(values={name: function(two, "i")}).holds(term):
                    return Skip.CONTEXT
    return None
