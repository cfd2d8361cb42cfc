"""What the letters of a document stand for, and the finished term that a draft comes to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from keyword import iskeyword
from typing import NamedTuple

from ...kernel.signature import BINDERS
from ...kernel.syntax import NAMED
from ...kernel.terms import Term, abstract, make, substitute, var
from ..printer import RESERVED
from . import draft
from .attempts import drafts
from .errors import FormulaError
from .names import canonical, is_index, stem_of

_CONSTANTS = {"e": make("e"), "pi": make("pi")}
_UNDER_A_LAW = ("expect", "probability", "variance")
_OVER_REALS = ("derivative", "integral", "integral_from", "integral_to", "integral_all")


class Reading(NamedTuple):
    term: Term
    opaque: frozenset[str]  # the notation in it that the kernel does not interpret


class Notation:
    """The known variables and functions, and a table from LaTeX patterns to terms.

    In a pattern, `#A` matches any expression and replaces the term's variable `A`. Subscripts of
    the letters in `sequences` are always indices; other subscripts only where they are bound.
    `log_base` is the base of a `\\log` that names none; `\\ln` is natural in any case.
    """

    def __init__(
        self,
        variables: Iterable[str] = (),
        functions: Iterable[str] = (),
        table: Mapping[str, Term] | None = None,
        sequences: Iterable[str] = (),
        log_base: Term | None = None,
    ) -> None:
        self.log_base, self.is_statement = log_base, False
        variables, functions, sequences = list(variables), list(functions), list(sequences)
        self.spellings: dict[str, list[str]] = {}
        for name in dict.fromkeys([*variables, *functions, *sequences]):
            self.spellings.setdefault(canonical(name), []).append(name)
        stems = map(stem_of, self.spellings)
        self.words = frozenset([*self.spellings, *(stem for stem in stems if len(stem) > 1)])
        self.functions = frozenset(map(canonical, functions))
        self.variables = frozenset(map(canonical, variables)) - self.functions
        self.sequences = frozenset(map(canonical, sequences))
        self.table: dict[tuple[str, object], list[tuple[Term, Term]]] = {}
        for text, term in (table or {}).items():
            patterns = drafts(text, self.words, self.variables, self.functions)
            calls = [pattern for pattern in patterns if pattern.value == draft.APPLY]
            for pattern in calls or patterns:
                self.table.setdefault(_shape(pattern), []).append((pattern, term))
            self.functions |= {draft.name_of(call.args[0]) or "" for call in calls} - {""}
        for entries in self.table.values():
            entries.sort(key=lambda entry: sum(name[0] == "#" for name in entry[0].free))

    def for_statement(self, sequences: frozenset[str] = frozenset()) -> Notation:
        """For a formula that stands alone, where a bound subscript is never a label."""
        notation = copy(self)
        notation.is_statement, notation.sequences = True, self.sequences | sequences
        return notation

    def spelled(self, name: str, function: bool = False) -> str:
        """The user's own spelling of a canonical name. The letter E is `E_`, as `E` is Euler's."""
        is_reserved = iskeyword(name) or name in (NAMED if function else RESERVED)
        spellings = self.spellings.get(name) or [name + "_" * is_reserved]
        if len(spellings) > 1:
            raise FormulaError(f"{' and '.join(spellings)} are one letter in a formula; rename one")
        return spellings[0]

    def resolve(self, term: Term) -> Reading:
        """A draft's finished term, and the names of the uninterpreted notation in it."""
        resolver = _Resolver(self)
        return Reading(resolver.finish(term, {}), frozenset(resolver.opaque))


def _shape(term: Term) -> tuple[str, object]:
    return term.op, None if term.op in BINDERS else term.value


def _match(pattern: Term, term: Term, holes: dict[str, Term], bound: dict[str, str]) -> bool:
    if pattern.op == "var" and pattern.value[0] == "#":
        return term.sort == "v" and holes.setdefault(pattern.value[1:], term) is term
    if pattern.op == "var" and pattern.value in bound:
        return term is var(bound[pattern.value])
    if _shape(pattern) != _shape(term) or len(pattern.args) != len(term.args):
        return False
    if pattern.op in BINDERS:
        bound = {**bound, pattern.value: term.value}
    return all(_match(a, b, holes, bound) for a, b in zip(pattern.args, term.args, strict=True))


class _Resolver:
    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self.opaque: set[str] = set()

    def finish(self, term: Term, bound: dict[str, str]) -> Term:
        """`bound` maps each variable that is bound here to its binder."""
        is_bound = term.op == "var" and term.value in bound
        for pattern, meaning in () if is_bound else self.notation.table.get(_shape(term), ()):
            holes: dict[str, Term] = {}
            if _match(pattern, term, holes, {}):
                return substitute(meaning, {k: self.finish(v, bound) for k, v in holes.items()})
        if term.op == "var" or term.value == draft.SUBSCRIPT:
            return self.symbol(term, bound)
        if term.value == draft.APPLY:
            return self.call(
                term.args[0], [self.finish(arg, bound) for arg in term.args[1:]], bound
            )
        if term.op in BINDERS:
            return self.binder(term, bound)
        args = [self.finish(arg, bound) for arg in term.args]
        if term.op in ("call", "holds"):
            return make(term.op, *args, value=self.uninterpreted(term.value))
        if term.op == "pow" and args[0].op == "e":
            return make("exp", args[1])
        return term.with_args(args)

    def uninterpreted(self, name: str) -> str:
        self.opaque.add(name.lstrip("?"))
        return name.lstrip("?")

    def whole_name(self, symbol: Term, bound: dict[str, str]) -> str | None:
        """The name of a symbol whose subscripts are labels."""
        name = draft.name_of(symbol)
        if name is None or name in bound or not symbol.args:
            return name
        binders = {bound[i] for index in symbol.args[1:] for i in index.free if i in bound}
        if self.notation.is_statement:
            is_label = not all(is_index(draft.name_of(index) or "") for index in symbol.args[1:])
            is_element = symbol.args[0].value in self.notation.sequences and not is_label
            return None if binders or is_element else name
        if name in self.notation.spellings and binders <= set(_OVER_REALS):
            return name
        return None if binders or symbol.args[0].value in self.notation.sequences else name

    def symbol(self, symbol: Term, bound: dict[str, str]) -> Term:
        if symbol.op == "var" and symbol.value[0] == "?":
            return var(self.uninterpreted(symbol.value))
        if any(name[0] == "#" for name in symbol.free):
            raise FormulaError("`#` marks a placeholder, which only a table of notation may hold")
        name = self.whole_name(symbol, bound)
        if name in _CONSTANTS and name not in bound and name not in self.notation.variables:
            return _CONSTANTS[name]
        if name is not None:
            if name.startswith(("bb_", "bf_", "vec_")) and name not in self.notation.spellings:
                self.opaque.add(name)
            return var(self.notation.spelled(name))
        term = var(self.notation.spelled(symbol.args[0].value))
        for index in symbol.args[1:]:
            term = make("at", term, self.finish(index, bound))
        return term

    def call(self, head: Term, args: list[Term], bound: dict[str, str]) -> Term:
        name, letter = self.whole_name(head, bound), draft.stem(head).value
        if name in bound:
            return make("at", self.symbol(head, bound), draft.as_tuple(args))
        if letter in draft.STATISTICS | draft.ORDERS and name not in self.notation.spellings:
            self.opaque.add(letter)
        if name is not None:
            return make("call", *args, value=self.notation.spelled(name, function=True))
        indices = [self.finish(index, bound) for index in head.args[1:]]
        return make("call", draft.as_tuple(indices), *args, value=letter + "_at")

    def binder(self, term: Term, bound: dict[str, str]) -> Term:
        if term.op in _UNDER_A_LAW:
            self.opaque.add(term.op)
        outside, name = BINDERS[term.op], self.notation.spelled(term.value)
        inner = {**bound, term.value: term.op}
        args = [self.finish(arg, bound) for arg in term.args[:outside]]
        args += [abstract(self.finish(arg, inner), name) for arg in term.args[outside:]]
        return make(term.op, *args, value=name)
