"""What the letters mean where a statement is read."""

from __future__ import annotations

import re
import sys
import unicodedata
from dataclasses import dataclass, field
from keyword import iskeyword
from typing import Any

from ..errors import NotationError
from ..kernel.signature import BINDERS
from ..kernel.syntax import read
from ..kernel.terms import ZERO, Term, fill, substitute, subterms, var
from .printer import RESERVED
from .vocabulary import WORDS

OUTCOME, AMBIENT_LAW = "omega", "Omega"
_ASSUMPTIONS = {
    ("integer", True): "IsInteger(x)",
    ("even", True): "IsInteger(x/2)",
    ("odd", True): "IsInteger((x - 1)/2)",
    ("positive", True): "x > 0",
    ("nonnegative", True): "x >= 0",
    ("negative", True): "x < 0",
    ("nonpositive", True): "x <= 0",
    ("nonzero", True): "x != 0",
    ("zero", False): "x != 0",
}
_MARKS = str.maketrans({"'": " prime ", "*": " star ", "+": " plus ", "-": " minus "})
_ALWAYS_TRUE = {(name, True) for name in ("commutative", "real", "extended_real", "finite")}


def is_sympy(value: object, *classes: str) -> bool:
    """Whether a value is of one of sympy's classes. No value is, until sympy has been imported."""
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, tuple(getattr(sympy, name) for name in classes))


def is_function_symbol(value: object) -> bool:
    functions = sys.modules.get("sympy.core.function")
    return functions is not None and isinstance(value, functions.UndefinedFunction)


def is_symbol(value: object) -> bool:
    return is_sympy(value, "Symbol", "IndexedBase") or is_function_symbol(value)


def identifier(name: str, function: bool = False) -> str:
    """A symbol's name as the syntax can spell it: `\\lambda` is `lambda_`, and `x_{1}` is `x_1`."""
    plain = unicodedata.normalize("NFC", name)
    if not plain.isidentifier():
        plain = "_".join(re.findall(r"[^\W_]+", plain.translate(_MARKS)))
    if not plain.isidentifier():
        raise NotationError(f"{name!r} cannot be the name of a symbol; start it with a letter")
    taken = iskeyword(plain) or plain in (WORDS if function else RESERVED)
    return plain + "_" if taken else plain


@dataclass
class Scope:
    """`ranges` holds what a variable's declaration says of it, as formulas in that variable."""

    definitions: dict[str, Term] = field(default_factory=dict)
    random: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    ranges: dict[str, tuple[Term, ...]] = field(default_factory=dict)
    symbols: dict[str, object] = field(default_factory=dict)
    letters: set[str] = field(default_factory=set)  # those that the statements so far have used
    indexed: set[str] = field(default_factory=set)  # those that they have given an index
    typeset: set[str] = field(default_factory=set)  # those that LaTeX used first, or with an index

    def copy(self) -> Scope:
        return Scope(**{name: table.copy() for name, table in vars(self).items()})

    def name(self, symbol: Any) -> str:
        """The name of a sympy symbol or function, or of one that is given as text."""
        if isinstance(symbol, str):
            if not symbol.isidentifier() or symbol in RESERVED:
                raise NotationError(f"{symbol!r} cannot be the name of a variable or function")
            return identifier(symbol)
        if not is_symbol(symbol):
            raise NotationError(f"a sympy Symbol or Function, or a name, is needed, not {symbol!r}")
        function = is_function_symbol(symbol)
        name = identifier(symbol.name, function)
        if name not in self.symbols:
            self._adopt(name, symbol, function)
        if self.symbols[name] != symbol:
            raise NotationError(f"two different symbols are both named {name}; rename one")
        return name

    def restrict(self, name: str, formula: Term) -> None:
        self.ranges[name] = tuple(dict.fromkeys([*self.ranges.get(name, ()), formula]))

    def _adopt(self, name: str, symbol: Any, function: bool) -> None:
        given = symbol._kwargs if function else getattr(symbol, "label", symbol)._assumptions_orig
        if is_sympy(symbol, "IndexedBase"):
            given = given | symbol._assumptions.generator
        for assumption in sorted(given.items()):
            if assumption in _ALWAYS_TRUE or assumption[1] is None:
                continue
            if assumption not in _ASSUMPTIONS or not is_sympy(symbol, "Symbol"):
                what = "{}={}".format(*assumption)
                raise NotationError(f"{what} on {name} is not read; state it as a hypothesis")
            if name not in self.definitions:  # whose range only a step can show
                self.restrict(name, substitute(read(_ASSUMPTIONS[assumption]), {"x": var(name)}))
        self.symbols[name] = symbol
        if function:
            self.functions.add(name)

    def mentioned(self, name: str) -> set[str]:
        """The letters on which a definition depends, directly or through other definitions."""
        found: set[str] = set()
        pending = [name]
        while pending:
            if (value := self.definitions.get(pending.pop())) is not None:
                pending += value.free - found
                found |= value.free
        return found

    def averages(self, name: str, place: int) -> bool:
        """Whether a defined function has this parameter under a mean or a probability."""
        body, marked = self.definitions[name], var("#parameter")
        for at in range(place + 1):
            body = fill(body.args[0], marked if at == place else ZERO)
        for part in subterms(body, enter=lambda term: marked.value in term.free):
            inside = [at for at, arg in enumerate(part.args) if marked.value in arg.free]
            is_mean = part.op in BINDERS and part.op != "lambda" and part.value == OUTCOME
            if is_mean and inside and inside[-1] >= BINDERS[part.op]:
                return True
            is_defined = part.op in ("call", "holds") and part.value in self.definitions
            if is_defined and any(self.averages(part.value, at) for at in inside):
                return True
        return False
