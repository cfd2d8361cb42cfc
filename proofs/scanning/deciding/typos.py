"""Looks for a typo: a small change that makes a false equation an identity.

An equation to solve, or one that rests on an unstated fact, is seldom so close to an identity.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from flint import fmpq

from ...kernel.errors import Rejected
from ...kernel.terms import ONE, TWO, Term, make, num, var
from ...prover.numeric.rationals import rational, simplest_between
from ..arithmetic.moments import LAW
from ..arithmetic.sampling import Sample, is_costly, structure

MAX_TRIES = 500
_MAX_RATIO_BITS = 5
Edit = Callable[[Term], Iterator[Term]]


class Typo(NamedTuple):
    corrected: Term
    of_sign: bool = False
    of_square: bool = False
    lost: str | None = None  # a letter that one side lacks as a factor


def _everywhere(term: Term, edit: Edit) -> Iterator[Term]:
    """Later parts first, since the side that was worked out is likelier to hold the typo."""
    yield from edit(term)
    for place, arg in reversed(list(enumerate(term.args))):
        for changed in () if arg is var(LAW) else _everywhere(arg, edit):
            yield term.with_args([*term.args[:place], changed, *term.args[place + 1 :]])


def _each_operand(term: Term, change: Callable[[Term], Iterator[Term]]) -> Iterator[Term]:
    operands = term.args if term.op in ("add", "sub", "eq", "exp") else ()
    for place, arg in reversed(list(enumerate(operands))):
        for changed in change(arg):
            yield term.with_args([*term.args[:place], changed, *term.args[place + 1 :]])


def _negated(term: Term) -> Iterator[Term]:
    yield term.args[0] if term.op == "neg" else make("neg", term)


def _signs(term: Term) -> Iterator[Term]:
    if term.op == "sub":
        yield make("add", *term.args)
        yield make("sub", *_negated(term.args[0]), term.args[1])
    elif term.op == "add":
        yield make("add", *_negated(term.args[0]), *term.args[1:])
        for place in range(1, len(term.args)):
            head = make("add", *term.args[:place]) if place > 1 else term.args[0]
            head, rest = make("sub", head, term.args[place]), term.args[place + 1 :]
            yield make("add", head, *rest) if rest else head
    elif term.op == "pow":
        yield make("pow", term.args[0], *_negated(term.args[1]))
    else:
        yield from _each_operand(term, _negated)


def _squares(term: Term) -> Iterator[Term]:
    if term.op in ("var", "call", "add", "sub", "mul", "div", "expect"):
        yield term**2


def _scaled(factors: list[Term]) -> Edit:
    def by_each(term: Term) -> Iterator[Term]:
        for factor in factors:
            yield from (factor * term, term / factor)

    return lambda term: _each_operand(term, by_each)


def _others(letters: list[Term], integers: set[str]) -> Edit:
    scaled = _scaled([TWO, *letters])

    def edit(term: Term) -> Iterator[Term]:
        if term.op == "num" and term.value:
            x = term.value
            yield from map(num, dict.fromkeys((x + 1, x - 1, 2 * x, x / 2, 1 / x)))
        elif term.op in ("pow", "sqrt", "log", "exp", "factorial"):
            yield term.args[0]
        elif term.op == "div":
            yield term.args[1] / term.args[0]
        for place in range(1, len(term.args)) if term.op == "add" else ():  # a stray plus
            joined = term.args[place - 1] * term.args[place]
            yield term.with_args([*term.args[: place - 1], joined, *term.args[place + 1 :]])
        if term.op in ("mul", "div") and len(term.args) == 2:
            yield from (make(op, *term.args) for op in ("add", "mul", "div") if op != term.op)
        if term in letters:
            yield from (letter for letter in letters if letter is not term)
        if term.op == "var" and term.value in integers:
            yield from (term + ONE, make("sub", term, ONE))
        yield from scaled(term)

    return edit


def _constant_factor(term: Term, sample: Sample) -> Iterator[Term]:
    left, right = term.args
    ratio = rational(sample.values(left)[0] / sample.values(right)[0])
    if ratio:
        margin = abs(ratio) / 10**9
        factor = simplest_between(ratio - margin, ratio + margin)
        if fmpq(factor).height_bits() <= _MAX_RATIO_BITS:
            yield make("eq", left, num(factor) * right)


def _candidates(term: Term, sample: Sample) -> Iterator[Typo]:
    signs = list(_everywhere(term, _signs))
    yield from (Typo(changed, of_sign=True) for changed in signs)
    yield from map(Typo, _constant_factor(term, sample))
    yield from (Typo(changed, of_square=True) for changed in _everywhere(term, _squares))
    shared = sorted(term.args[0].free & term.args[1].free & set(sample.letters))
    integers = {name for name in shared if all(row[name].q == 1 for row in sample.rows)}
    edit = _others(list(map(var, shared)), integers)
    yield from map(Typo, _everywhere(term, edit))
    pairs = dict.fromkeys(twice for once in signs[:20] for twice in _everywhere(once, _signs))
    yield from (Typo(changed, of_sign=True) for changed in pairs)


def _lost_factors(term: Term, sample: Sample) -> Iterator[Typo]:
    """The right side has no new letter, and lacks one of the left."""
    left, right = term.args
    if right.free and right.free < left.free:
        for name in sorted((left.free - right.free).intersection(sample.letters)):
            scaled = _scaled([var(name)])
            sides = [var(name) * right, right / var(name)]
            sides += [] if is_costly(term) else _everywhere(right, scaled)
            yield from (Typo(make("eq", left, side), lost=name) for side in sides)


def find_typo(term: Term, sample: Sample) -> Typo | None:
    """Each change is tried at one point where the equation is false, and only then at others."""
    first = sample.varied([sample.rows[sample.truths(term).index(False)]])
    other_data = sample.varied(values=structure(sample.meaning, simple=True))
    changes = () if is_costly(term) else _candidates(term, first)
    for typo in islice(chain(_lost_factors(term, first), changes), MAX_TRIES):
        with suppress(Rejected):
            if not all(each.holds(typo.corrected) for each in (first, sample, other_data)):
                continue
            # Anything times zero is zero. But so is the covariance of independent variables.
            is_zero = all(x.contains(0) for x in sample.values(typo.corrected.args[0]))
            if not is_zero or (typo.of_sign and sample.meaning.random):
                return typo
    return None
