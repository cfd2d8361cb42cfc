"""What each letter of a document stands for, judged by all its uses."""

from __future__ import annotations

import re
from bisect import bisect, insort
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...documents.mathematics.occurrences import Occurrence
from ...kernel.terms import Term, subterms
from ...notation.formulas.draft import ORDERS, STATISTICS
from ...notation.formulas.names import GREEK, stem_of
from .adjectives import word_set

# These are taken for functions on the least evidence.
_USUALLY_FUNCTIONS = word_set("f g h F G H T phi psi Phi Psi ell zeta")
_OF_MATRICES = ("transpose", "dagger", "det", "tr", "Tr", "trace", "rank", "diag")
_REACH = 10_000  # characters
_COMPOUND = ("mul", "pow", "div", "neg")
_CONSTANTS = {"e": 2, "pi": 3}  # their whole parts
_RAISED_T = re.compile(r"\^\s*(?:T|\{T\})")  # which may be a transposition
_AS_A_LETTER = {
    "pi": re.compile(r"\\(?:hat|bar|tilde)\W*\\pi\b|\\pi(?:_|\[|\(\w\))|1\s*-\s*\\pi\b"),
    "e": re.compile(r"1\s*-\s*e(?!\w|\s*\^)"),
}


@dataclass
class Letters:
    functions: set[str] = field(default_factory=set)  # plainly called somewhere
    variables: set[str] = field(default_factory=set)  # standing alone somewhere, likewise
    sequences: set[str] = field(default_factory=set)  # with a running index somewhere
    not_scalars: set[str] = field(default_factory=set)  # matrices, sets, complex numbers, ...
    declared: set[str] = field(default_factory=set)  # as variables, by a hint
    # `pi` or `e`, with the number of a formula that puts it below 1.
    shares: set[tuple[str, int]] = field(default_factory=set)
    uses: Counter[str] = field(default_factory=Counter)  # the links that mention each
    # The offsets at which each is shown to be no scalar.
    _marks: dict[str, list[int]] = field(default_factory=dict)

    def mark(self, names: Iterable[str], offset: int) -> None:
        """Notes that some letters are no scalars here."""
        for name in names:
            self.not_scalars.add(name)
            insort(self._marks.setdefault(name, []), offset)

    def not_scalars_near(self, names: Iterable[str], offset: int) -> frozenset[str]:
        """In a book, a letter that is a vector in one chapter is a number in the next."""

        def is_near(marks: list[int]) -> bool:
            return bisect(marks, offset - _REACH) < bisect(marks, offset + _REACH // 5)

        return frozenset(name for name in names if is_near(self._marks.get(name, [])))

    def learn(self, found: Occurrence) -> None:
        terms = [reading.term for reading in found.readings]
        if not terms:
            return
        self.uses.update(terms[0].free)
        self.functions |= set.intersection(*map(_plainly_called, terms))
        lone = set.intersection(*(names(term, "var") for term in terms))
        self.variables |= lone - {"T"} if _RAISED_T.search(found.text) else lone
        for part in subterms(terms[0]):
            if part.op == "at" and part.args[0].op == "var":
                self.sequences.add(part.args[0].value)
            elif part.op == "call" and part.value in _OF_MATRICES:
                self.mark({x for arg in part.args for x in _factors(arg)}, found.formula.start)
            elif part.op == "in" and (part.args[1].op == "pow" or part.args[1].value == "bb_C"):
                self.mark(_factors(part.args[0]), found.formula.start)
            elif part.op in ("eq", "in") and _is_a_letter(*part.args):
                self.variables.add(part.args[0].op)
        if name := _below_one(terms[0]):
            self.variables.add(name)
            self.shares.add((name, found.number))
        for name, pattern in _AS_A_LETTER.items():
            if name in found.formula.text and pattern.search(found.formula.text):
                self.variables.add(name)

    def is_index(self, name: str) -> bool:
        return any(other.endswith(f"_{name}") for other in self.variables)

    def is_function(self, name: str) -> bool:
        if name in self.declared:
            return False
        usually = stem_of(name) in _USUALLY_FUNCTIONS and name not in self.variables
        return name in self.functions or usually

    def is_factor(self, name: str) -> bool:
        is_letter = len(stem_of(name)) == 1 or stem_of(name) in GREEK
        is_special = stem_of(name) in STATISTICS | ORDERS | _USUALLY_FUNCTIONS
        return (
            is_letter and not is_special and name in self.variables and name not in self.functions
        )

    def fitting(self, terms: Iterable[Term]) -> list[Term]:
        """Without the readings that call a letter which is nowhere a function."""
        terms = list(terms)
        calls = [names(term, "call") for term in terms]
        doubtful = set().union(*calls) - set.intersection(*calls) if calls else set()
        unlikely = {name for name in doubtful if not self.is_function(name)}
        fit = [term for term, own in zip(terms, calls, strict=True) if unlikely.isdisjoint(own)]
        return fit or terms


def names(term: Term, op: str) -> set[str]:
    return {part.value for part in subterms(term) if part.op == op}


def _plainly_called(term: Term) -> set[str]:
    """The calls that no product would look like."""
    calls = (part for part in subterms(term) if part.op == "call")
    return {call.value for call in calls if call.args[1:] or call.args[0].op not in _COMPOUND}


def _factors(term: Term) -> set[str]:
    """The letters of a matrix expression that cannot all be scalars."""
    if term.op in ("add", "sub", "neg"):
        return {name for arg in term.args for name in _factors(arg)}
    return {term.value} if term.op == "var" else set()


def _below_one(term: Term) -> str | None:
    """`pi` in `pi < 1`, which nobody says of the constant."""
    if term.op not in ("lt", "le", "gt", "ge"):
        return None
    small, large = term.args[:: 1 if term.op in ("lt", "le") else -1]
    return small.op if small.op in _CONSTANTS and large.op == "num" and large.value <= 1 else None


def _is_a_letter(constant: Term, other: Term) -> bool:
    """Whether `pi = ...` or `e = ...` gives the letter another meaning than the constant."""
    if constant.op not in _CONSTANTS:
        return False
    if other.op == "num":
        return bool(other.value.floor() != _CONSTANTS[constant.op] or other.value.q == 1)
    return not any(part.op in ("sum", "limit", "integral") for part in subterms(other))
