"""The calls, imports and declarations of a Python file, laid out as ruff would leave them."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...notation.vocabulary import FUNCTIONS
from .expressions import Symbols
from .line_breaks import INDENT, bracketed, broken
from .quoting import WIDTH, literal, literals

_FROM_SYMPY = frozenset(
    "Abs E Function Max Min Piecewise Product Sum Integral binomial oo pi symbols".split()  # noqa: SIM905
).union(FUNCTIONS)
_AS_IT_IS = "  # fmt: skip"


class Lambda(NamedTuple):
    body: ast.expr
    parameters: str = ""

    @property
    def head(self) -> str:
        return f"lambda {self.parameters}".strip() + ": "


class String(NamedTuple):
    value: str


Argument = str | list[str] | Lambda | String  # `str` is code


def _text(argument: Argument) -> str:
    if isinstance(argument, Lambda):
        return argument.head + ast.unparse(argument.body)
    if isinstance(argument, String):
        return literal(argument.value)
    return argument if isinstance(argument, str) else f"[{', '.join(argument)}]"


def _lines(argument: Argument, width: int) -> list[str]:
    if isinstance(argument, str) or len(_text(argument)) < width:
        return [f"{_text(argument)},"]
    if isinstance(argument, String):
        *first, last = literals(argument.value, width - 1)
        return [*first, f"{last},"]
    if isinstance(argument, list):
        return bracketed("[", [f"{part}," for part in argument], "],")
    if isinstance(argument.body, ast.Call):
        return broken(argument.body, width, argument.head, ",")
    return bracketed(f"{argument.head}(", broken(argument.body, width - len(INDENT)), "),")


def call(head: str, arguments: Sequence[Argument], width: int = WIDTH, tail: str = "") -> list[str]:
    """At any line length, a trailing comma keeps ruff from joining the arguments, and `fmt: skip`
    from laying out a statement anew."""
    if len(line := f"{head}({', '.join(map(_text, arguments))}){tail}") <= width:
        return [line]
    parts = [(argument, _lines(argument, width - len(INDENT))) for argument in arguments]
    is_broken = any(lines[1:] and not isinstance(argument, list) for argument, lines in parts)
    inside = [line for _, lines in parts for line in lines]
    return bracketed(f"{head}(", inside, f"){tail}" + _AS_IT_IS * is_broken)


def commented(code: Iterable[str]) -> list[str]:
    return [f"# {line.removesuffix(_AS_IT_IS)}" for line in code]


def imports(words: Iterable[str], apart: bool) -> list[str]:
    """In isort's order. `apart` puts `proofs` in a block of its own, as the project's own code."""
    ordered = sorted(words, key=lambda w: (w.islower(), not (w[1:] and w.isupper()), w.lower()))
    lines: list[str] = []
    for module in ("sympy", "proofs") if apart else ("proofs", "sympy"):
        names = [word for word in ordered if (word in _FROM_SYMPY) == (module == "sympy")]
        lines += [""] * bool(apart and lines and names)
        if len(line := f"from {module} import {', '.join(names)}") > WIDTH - 2:
            lines += bracketed(f"from {module} import (", [f"{name}," for name in names], ")")
        elif names:
            lines.append(line)
    return lines


def declarations(symbols: Symbols) -> Iterator[str]:
    def declared(row: list[tuple[str, str]], function: bool) -> list[str]:
        names, own = ", ".join(name for name, _ in row), " ".join(name for _, name in row)
        return call(f"{names} = symbols", [literal(own), *["cls=Function"] * function])

    for function in (False, True):
        row: list[tuple[str, str]] = []
        for names in (pair for key, pair in symbols.declared.items() if key[1] == function):
            if row and declared([*row, names], function)[1:]:
                yield from declared(row, function)
                row = []
            row.append(names)
        if row:
            yield from declared(row, function)
