"""In one statement, a letter has one meaning and one spelling."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ....kernel.terms import Term, subterms
from .. import draft
from ..errors import FormulaError
from ..grammar.parser import Parser
from ..names import canonical

# What makes a letter look different on paper, though it keeps its name.
_OTHER_SHAPE = re.compile(r"\\var|[εφϑϱςϰ]|\\math(?:scr|sf|tt|bb)")
_COMMAS = "put commas between indices, as in `a_{1,2}`"


def require_one_shape(parser: Parser) -> None:
    seen: dict[str, str] = {}
    for token in parser.tokens:
        if token.kind == "letter":
            typed = parser.text[token.start : token.end]
            earlier = seen.setdefault(token.text, typed)
            if bool(_OTHER_SHAPE.search(earlier)) != bool(_OTHER_SHAPE.search(typed)):
                reason = f"`{earlier}` and `{typed}` would be one letter; use one, or rename one"
                raise FormulaError(reason, token.start)


def _symbols(whole: Term) -> Iterable[Term]:
    """The letters of a draft, each with its subscripts."""
    points = {part.args[0] for part in subterms(whole) if part.op == "derivative"}  # not as typed
    for part in subterms(whole, enter=lambda term: term.value != draft.SUBSCRIPT):
        if (part.op == "var" and part not in points) or part.value == draft.SUBSCRIPT:
            yield part


def require_distinct_names(whole: Term, declared: frozenset[str]) -> None:
    """`x^*` and `x_*` would merge, while `a_{ij}` and `a_{i,j}` would not."""
    seen: dict[str, int] = {}
    for symbol in _symbols(whole):
        name = draft.name_of(symbol) or ""
        stem, _, scripts = name.partition("_")
        if scripts in ("plus", "minus") and name not in declared:
            remedy = rf"write `\max({'-' * (scripts == 'minus')}{stem}, 0)`, or rename it"
            raise FormulaError(f"{name} may be a letter or a part of {stem}; {remedy}")
        key = stem + "_" + scripts.replace("_", "")
        if scripts and seen.setdefault(key, len(symbol.args)) != len(symbol.args):
            raise FormulaError(f"the scripts of {name} are placed in two ways; use one, or rename")


def families(term: Term) -> dict[str, set[int]]:
    """The letters that have indices, each with the numbers of indices that it takes."""
    found: dict[str, set[int]] = {}
    for outer in subterms(term):
        for part in outer.args[1:] if outer.op == "at" else outer.args:
            _count_indices(part, found)
    _count_indices(term, found)
    return {name: counts for name, counts in found.items() if counts != {0}}


def _count_indices(term: Term, found: dict[str, set[int]]) -> None:
    count = 0
    while term.op == "at":
        term, count = term.args[0], count + 1
    if term.op == "var":
        found.setdefault(term.value, set()).add(count)


def _require_no_doubtful_product(whole: Term) -> None:
    """Beside `a_{21}`, `a_{2j}` may have two indices."""
    scripts = [part.args for part in subterms(whole) if part.value == draft.SUBSCRIPT]
    numbered = {(stem, str(i.value)[:-1]) for stem, i, *_ in scripts if i.op == "num"}
    for stem, index, *_ in scripts:
        if index.op == "mul" and (stem, str(index.args[0].value)) in numbered:
            raise FormulaError(f"{stem.value} may have one index or two; {_COMMAS}")


def require_whole_families(term: Term, whole: Term) -> None:
    """`whole` is the term's draft."""
    _require_no_doubtful_product(whole)
    binders = [part.value for part in subterms(whole) if part.args and part.op != "call"]
    for name, counts in families(term).items():
        if 0 in counts:
            raise FormulaError(f"{name} stands both alone and with an index; rename one")
        if len(counts) > 1:
            raise FormulaError(f"{name} has different numbers of indices; {_COMMAS}")
        for bound in binders:
            if bound and bound.startswith(canonical(name) + "_"):
                raise FormulaError(f"{bound} is bound, and also one of the {name}; rename it")
