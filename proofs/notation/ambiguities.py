"""Tells what its writer could mean in two ways, such as `(x, 0, 1)`, `(x, 2)` or `x_i`."""

import ast
import re
from collections.abc import Collection, Sequence

from ..kernel.syntax import OVER_A_SET
from ..kernel.terms import Term, make, var
from .printer import RESERVED
from .scope import Scope

_INDEX = re.compile(r"([i-n]|ell)([\d_]\w*)?")
_ACCENTS = ("hat", "bar", "tilde", "vec", "cal", "bf", "bb")  # `hat_A` has no subscript
_COUNTER = re.compile(r"[a-wA-Z]([\d_]\w*)?")  # an integer, if its range ends in another letter


class Ambiguities:
    def __init__(self, scope: Scope, bound: Collection[str]) -> None:
        self.scope, self.bound = scope, bound

    def could_be_an_order(self, node: ast.expr) -> bool:
        """To sympy, `(x, 2)` asks for the second derivative."""
        match node:
            case ast.Tuple([ast.Name(variable), second]):
                return ast.unparse(second) != variable and self._counts(second)
        return False

    def could_be_real(self, node: ast.expr) -> bool:
        """A range holds only integers, which the writer of `(x, 0, 1)` hardly means."""
        match node:
            case ast.Tuple([ast.Name(name), *ends]) if len(ends) == 2:
                counter = _COUNTER.fullmatch(name) and self._variables(ends)
                return not (self._is_integer(name) or _INDEX.fullmatch(name) or counter)
        return False

    def seemingly_indexed(self, binder: Term) -> list[str]:
        """The variables under a binder whose subscript is its index, as `x_i` under a sum."""
        is_counted = binder.op in ("forall", "exists") and _INDEX.fullmatch(binder.value)
        if not (is_counted or binder.op in (*OVER_A_SET, "limit")):
            return []
        names = binder.args[-1].free - self.scope.definitions.keys() - self.scope.functions
        indexed = [name for name in sorted(names) if name.endswith(f"_{binder.value}")]
        return [name for name in indexed if name.partition("_")[0] not in _ACCENTS]

    def _is_integer(self, name: str) -> bool:
        return make("integer", var(name)) in self.scope.ranges.get(name, ())

    def _counts(self, node: ast.expr) -> bool:
        match node:
            case ast.Constant(int(number)):
                return number > 0
            case ast.Name(name) if name in self.bound:
                return bool(_INDEX.fullmatch(name))
            case ast.Name(name):
                return self._is_integer(name)
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right):
                return self._counts(left) and self._counts(right)
        return False

    def _variables(self, nodes: Sequence[ast.expr]) -> set[str]:
        """Those on which the nodes depend, by way of definitions too."""
        scope, parts = self.scope, [part for node in nodes for part in ast.walk(node)]
        called = {ast.unparse(part.func) for part in parts if isinstance(part, ast.Call)}
        names = {part.id for part in parts if isinstance(part, ast.Name)}
        names -= RESERVED | (called - scope.functions)
        defined = scope.definitions.keys() - {*self.bound}
        return names.union(*map(scope.mentioned, names)) - defined
