"""A step under each of its readings, with more or fewer of its definitions written out."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from ...kernel.errors import Rejected
from ...kernel.terms import Term, subterms
from ...notation.printer import show, statement_of
from ...prover.symbolic.algebra import size
from ..arithmetic.definitions import with_definitions
from ..arithmetic.interpretation import Meaning, Unfit, interpret
from ..arithmetic.sampling import Sample
from ..findings import Step
from ..skips import Skip
from ..text.neighbours import Neighbours
from ..text.statements import Fact, Statement, Text, behind
from . import conventions
from .framing import Framing

MAX_PARTS = 1_500  # of a statement, with its definitions written out
PIECEWISE = frozenset(("abs", "max", "min", "floor", "ceiling", "if", "indicator"))


class Case:
    """One reading, with some definitions written out. Raises `Unfit` if it has no meaning."""

    def __init__(self, written: Term, definitions: Iterable[Fact], framing: Framing) -> None:
        self.written, self.definitions = written, list(definitions)
        values: dict[str, Term] = {}
        for fact in self.definitions:
            values[str(fact.symbol)] = with_definitions(fact.term, values)
        self.term = with_definitions(written, values)
        if size(self.term) > MAX_PARTS:
            raise Unfit(Skip.TOO_LARGE)
        given = (fact.term for fact in framing.statement.facts if not fact.symbol)
        hypotheses = [with_definitions(term, values) for term in given]
        meaning = interpret(self.term, hypotheses, framing.not_scalars(self.term))
        self.meaning = replace(meaning, hypotheses=_bearing(meaning))
        self.is_closed = not meaning.term.free

    @cached_property
    def sample(self) -> Sample:
        found = Sample(self.meaning)
        if not found.rows and self.meaning.term.op == "eq":  # an identity needs no hypothesis
            self.meaning = replace(self.meaning, hypotheses=())
            return Sample(self.meaning)
        return found

    @cached_property
    def simple(self) -> Sample:
        return Sample(self.meaning, simple=True)

    @cached_property
    def truths(self) -> list[bool | None]:
        term = self.meaning.term
        if term.op == "approx":
            return []
        generic = self.sample.truths(term)
        return generic if term.op == "eq" else generic + self.simple.truths(term)

    @property
    def holds(self) -> bool:
        term = self.meaning.term
        if term.op == "approx" or not self.sample.may_hold(term):
            return False
        return True in self.truths and False not in self.truths

    @property
    def fails(self) -> bool:
        """Throughout, apart from the coincidences that small integers allow."""
        has_cases = self.meaning.term.op != "eq" or any(
            part.op in PIECEWISE | {"sqrt"} or (part.op == "pow" and part.args[0].op == "neg")
            for part in subterms(self.meaning.term)
        )
        chance = 0 if has_cases else len(self.truths) // 4
        return self.truths.count(False) > chance >= self.truths.count(True)

    def described(self, step: Step, hypotheses: Iterable[Term] = ()) -> Step:
        return replace(
            step,
            statement=show(self.written),
            hypotheses=tuple(map(show, hypotheses)),
            definitions=tuple(statement_of(fact.term, fact.symbol) for fact in self.definitions),
        )


def _bearing(meaning: Meaning) -> tuple[Term, ...]:
    """The hypotheses that share a letter with the statement, perhaps through others."""
    letters, kept = set(meaning.term.free), set[Term]()
    indices = {"i", "j"} - letters  # as in "for i = 1, ..., n"
    candidates = [h for h in meaning.hypotheses if indices.isdisjoint(h.free)]
    while more := [h for h in candidates if h not in kept and h.free & letters]:
        kept.update(more)
        letters = letters.union(*(hypothesis.free for hypothesis in more))
    return tuple(dict.fromkeys(h for h in meaning.hypotheses if h in kept))


class Cases:
    """`rows` has one list of cases for each reading."""

    def __init__(self, statement: Statement, text: Text, neighbours: Neighbours) -> None:
        self.statement, self.neighbours = statement, neighbours
        self.framing = Framing(statement, text)
        self.readings = conventions.readings(statement, text.letters)

    @cached_property
    def rows(self) -> list[list[Case]]:
        return list(map(self.of, self.readings))

    def is_naming(self, case: Case) -> bool:
        return not case.meaning.of_events and self.framing.is_naming(case.written)

    def for_entry(self, equation: Term) -> Cases:
        entry = Cases(self.statement, self.framing.text, self.neighbours)
        entry.readings = [equation]
        return entry

    def one(self, written: Term, definitions: Iterable[Fact] = ()) -> Case | None:
        try:
            return Case(written, definitions, self.framing)
        except (Unfit, Rejected):
            return None

    def of(self, written: Term) -> list[Case]:
        """As it stands, then with more and more of its definitions written out."""
        found = [Case(written, [], self.framing)]
        stated = [fact for fact in self.statement.facts if fact.symbol]
        data = conventions.listed_data(written, self.framing)
        means = conventions.sample_means(found[0].meaning, self.framing)
        left, right = (side.free for side in written.args[:2])
        functions = [fact for fact in stated if fact.term.op == "lambda"]
        one_sided = [fact for fact in stated if fact.symbol in left ^ right]
        near = list(filter(self.framing.is_near, stated))
        for definitions in (functions, one_sided, near, [*data, *means, *near], [*means, *stated]):
            letters = behind(written, definitions)
            needed = [fact for fact in definitions if fact.symbol in letters]
            if all(needed != case.definitions for case in found):
                found += filter(None, [self.one(written, needed)])
        return found

    def alike(self, case: Case) -> list[Case]:
        """Each reading, with the definitions that one case has."""
        rest = (Case(row[0].written, case.definitions, self.framing) for row in self.rows[1:])
        return [case, *rest]
