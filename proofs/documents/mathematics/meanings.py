"""Reads formulas in a derivation's own letters, and says when two terms mean the same."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from itertools import permutations

from flint import fmpq

from ...errors import InputError
from ...kernel.errors import Rejected
from ...kernel.terms import ONE, SYMBOLS, Term, make, num, substitute, subterms
from ...notation.formulas import Notation, canonical
from ...notation.scope import OUTCOME
from ...outline import Context, Kind, Outline
from ...ties import Section, Ties
from ...transforms import Visit, transform
from .normal_forms import NormalForms
from .paper import on_paper, statement_of
from .signs import always_nonnegative

_OVER_A_SET = ("sum", "product", "sup", "inf")
_MOST_RANGES = 16


class Meanings:
    def __init__(self, outline: Outline, ties: Ties) -> None:
        self._outline, self._ties = outline, ties
        self._forms = NormalForms(always_nonnegative(outline))
        self._keys: dict[Term, Term] = {}
        self._notations: dict[Section, Notation] = {}
        self._variables: dict[str, str] = {}
        self._functions: dict[str, str] = {}
        self._sequences: dict[str, None] = {}
        self._ranges: dict[Term, None] = {}
        self._sizes: dict[Term, Term] = {}  # a set, by the key of its size
        items = outline.items
        for part in subterms(
            *(term for item in items for term in (item.term, item.written) if term)
        ):
            self._learn(part)
        definitions = [item for item in items if item.kind is Kind.DEFINITION]
        self._definitions = Counter(item.symbol for item in definitions)
        self._abbreviations = [item for item in definitions if item in ties.unstated]
        for item in definitions:
            self._name(str(item.symbol), item.term.op == "lambda" and item.term.value != OUTCOME)
        for equation in (statement_of(item) for item in items if item.given):
            for one, other in permutations(equation.args) if equation.op == "eq" else ():
                if one.op == "card":
                    self._sizes[self.key(other)] = one.args[0]

    def _name(self, name: str, function: bool) -> None:
        names = self._functions if function else self._variables
        if canonical(name) not in (self._variables | self._functions) or function:
            names.setdefault(canonical(name), name)

    def _learn(self, part: Term) -> None:
        outcomes = 1 if part.value in self._ties.random else 0  # a paper leaves that argument out
        applied = len(part.args) > outcomes
        if part.op in SYMBOLS:
            self._name(part.value, applied)
        if part.op == "at" and part.args[0].op == "var":
            self._sequences[part.args[0].value] = None
        if part.op == "call" and applied:
            self._sequences[part.value] = None
        if part.op in _OVER_A_SET and not part.args[0].loose:
            self._ranges[part.args[0]] = None

    def notation(self, section: Section) -> Notation:
        while section and section not in self._ties.tables:
            section = section[:-1]
        if section not in self._notations:
            table: dict[str, Term] = {}
            for depth in range(len(section) + 1):
                table |= self._ties.tables.get(section[:depth], {})
            try:
                self._notations[section] = self._notation(table)
            except InputError:
                self._refuse_faulty_pattern(table)
                raise
        return self._notations[section]

    def _refuse_faulty_pattern(self, table: dict[str, Term]) -> None:
        for pattern, term in table.items():
            try:
                self._notation({pattern: term})
            except InputError as error:
                reason = f"cannot read the notation `{pattern}`: {error.reason}"
                raise InputError(reason, *self._ties.sources[pattern]) from None

    def _notation(self, table: dict[str, Term]) -> Notation:
        names = self._variables | self._functions
        variables = [name for key, name in names.items() if key not in self._functions]
        sequences = [name for name in self._sequences if names[canonical(name)] == name]
        return Notation(variables, self._functions.values(), table, sequences)

    def written_out(self, term: Term, context: Context) -> Term:
        """Without the abbreviations that are the derivation's own."""
        for item in reversed(self._abbreviations):
            symbol = str(item.symbol)
            if symbol in term.free and (
                self._definitions[symbol] == 1 or item in context.definitions
            ):
                with suppress(Rejected):  # the document uses the letter for something else
                    term = substitute(term, {symbol: item.term})
        return term

    def completed(self, term: Term, section: Section) -> list[Term]:
        """The ways to supply what a formula leaves out.

        An index without a range takes one of the derivation's, and counting from 1 to the size
        of a set runs through that set.
        """
        terms = [substitute(term, {"first_index": ONE})]
        for name in sorted(name for name in term.free if name.startswith("range_of_")):
            filled = [substitute(t, {name: domain}) for t in terms for domain in self._ranges]
            terms += filled[:_MOST_RANGES]
        terms += [transform(term, self._enumerated) for term in terms if self._sizes]
        context = self._outline.context(section)
        return [self.written_out(term, context) for term in dict.fromkeys(terms)]

    def _enumerated(self, part: Term, level: int, walk: Visit) -> Term | None:
        counts = part.op == "between" and part.args[0] is ONE
        return self._sizes.get(self.key(part.args[1])) if counts else None

    def on_paper(self, term: Term) -> Term:
        return on_paper(term, self._ties.random)

    def key(self, term: Term) -> Term:
        if term not in self._keys:
            self._keys[term] = self._forms.of(self.on_paper(term))
        return self._keys[term]

    def keys(self, relation: Term) -> list[Term]:
        """Of the ways to print a relation. A paper does not print the tolerance of a rounding."""
        forms = [relation]
        if relation.op == "approx":
            value, rounded, _ = relation.args
            forms = [relation, make("holds", value, rounded, value="approximately")]
            if rounded.op == "num" and rounded.value.q == 1:
                forms.append(make("approx", value, rounded, num(fmpq(1, 2))))
        return list(map(self.key, forms))
