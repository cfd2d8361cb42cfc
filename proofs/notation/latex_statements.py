"""LaTeX where a statement is accepted: `proofs.parse`, and text between `$` signs."""

import re
from collections.abc import Container, Iterable
from typing import Any

from ..errors import NotationError
from ..kernel.terms import Term
from .formulas import FormulaError, Notation, canonical, read_statement
from .formulas.names import is_index
from .formulas.statement.letters import families
from .printer import show
from .scope import Scope, is_sympy

_DELIMITED = re.compile(r"\s*(?:(\$\$?)(.*)\1|\\[(\[](.*)\\[)\]])\s*", re.DOTALL)
_LONGEST_QUOTE = 200


def _statement(text: str, notation: Notation, sort: str, in_use: Container[str] = ()) -> Term:
    match = _DELIMITED.fullmatch(text)
    start, end = match.span(3 if match[2] is None else 2) if match else (0, len(text))
    try:
        return read_statement(text[start:end], notation, sort, in_use)
    except FormulaError as error:
        quote = f"`{text}`" if len(text) <= _LONGEST_QUOTE else "the formula"
        offset = start + error.offset
        reason = f"cannot read {quote} at character {offset + 1}: {error.reason}"
        raise FormulaError(reason, offset, error.readings) from None


def translated(text: str, scope: Scope, sort: str) -> str:
    """A statement between `$` signs in Python syntax, with the names that are in use."""
    defined = {name for name, value in scope.definitions.items() if value.op == "lambda"}
    known = {*scope.symbols, *scope.definitions, *scope.ranges, *scope.random, *scope.letters}
    bases = {name for name, symbol in scope.symbols.items() if is_sympy(symbol, "IndexedBase")}
    indexed = sorted(scope.indexed | bases)
    notation = Notation(sorted(known), sorted(scope.functions | defined), sequences=indexed)
    term = _statement(text, notation, sort, {*map(canonical, [*scope.letters, *scope.definitions])})
    scope.typeset |= (term.free - known) | {*families(term)}
    return show(term)


def require_one_spelling(term: Term, scope: Scope) -> None:
    r"""Refuses `eps` after `$\epsilon$`, which would silently be another variable."""
    typeset = {canonical(name): name for name in scope.typeset}
    for name in sorted(term.free - scope.letters):
        earlier = typeset.get(canonical(name), name)
        if earlier != name:
            raise NotationError(
                f"an earlier LaTeX statement named {name} `{earlier}`; use one name"
            )
    _require_one_family(term, scope)


def _require_one_family(term: Term, scope: Scope) -> None:
    """Refuses `x[i]` where `x_1` is a variable of its own, if LaTeX wrote either."""
    names = sorted(term.free | scope.letters | {*scope.definitions})
    for family in sorted(scope.indexed):
        prefix = canonical(family) + "_"
        for name in names:
            index = canonical(name).removeprefix(prefix)
            is_run = len(index) == 2 and index != "in"  # as in `a_{ij}`
            is_element = index != canonical(name) and (is_index(index) or is_run)
            if is_element and not scope.typeset.isdisjoint([family, name]):
                raise NotationError(
                    f"{name} is a variable of its own, unrelated to {family}[...]; "
                    f"write it as `{family}[{index}]` in every statement, or rename it"
                )


def parse(formula: str, variables: Iterable[Any] = (), functions: Iterable[Any] = ()) -> list[Any]:
    """One unevaluated sympy relation for each link of a formula in LaTeX or Unicode.

    `variables` and `functions` are names or sympy symbols. They give the result its spelling, and
    settle whether `p(1-q)` is a product or a call.
    """
    import sympy

    from .to_sympy import to_sympy

    if not isinstance(formula, str):
        raise NotationError(f"a formula is text, not {type(formula).__name__}")
    variables, functions = (
        names.replace(",", " ").split() if isinstance(names, str) else list(names)
        for names in (variables, functions)
    )
    term = _statement(formula, Notation(map(str, variables), map(str, functions)), "f")
    links = [to_sympy(link) for link in (term.args if term.op == "and" else [term])]
    own = {
        sympy.Symbol(str(given)): given for given in variables if isinstance(given, sympy.Symbol)
    }
    with sympy.evaluate(False):
        return [link.xreplace(own) for link in links]
