"""Turns a lambda's source into a tree in the statement syntax, by resolving its Python names."""

import ast
import builtins
from collections.abc import Iterable
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from ..kernel.signature import BINDERS
from ..kernel.syntax import NAMED, Unreadable
from ..suggestions import nearest
from .from_sympy import spelled, word_for
from .printer import RESERVED, fresh_name
from .python_text import parse_text
from .scope import Scope, is_function_symbol, is_symbol, is_sympy
from .shorthands import call_node, names_in, placed
from .source_files import find_lambda
from .vocabulary import WORDS, Word

MISSING = object()


def _refuse(node: ast.expr, reason: str) -> NoReturn:
    raise Unreadable(reason, node.lineno, node.col_offset + 1)


class LambdaSource:
    """A lambda's tree, and what its names stand for at this moment."""

    def __init__(self, function: FunctionType, scope: Scope) -> None:
        self.function, self.scope = function, scope
        self.file, self.node = find_lambda(function)
        code, defaults = function.__code__, function.__defaults__ or ()
        self.captured: dict[str, object] = dict.fromkeys(code.co_freevars, MISSING)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # not assigned yet
                self.captured[name] = cell.cell_contents
        names = [argument.arg for argument in self.node.args.args]
        # `lambda k=k: ...` captures a value, and only the other arguments are parameters.
        self.parameters = names[: len(names) - len(defaults)]
        self.captured |= zip(names[len(self.parameters) :], defaults, strict=True)
        self.local: set[str] = set()
        self.unresolved: dict[str, tuple[str, ast.expr]] = {}

    def value(self, name: str) -> object:
        for names in (self.captured, self.function.__globals__, vars(builtins)):
            if name in names:
                return names[name]
        return MISSING

    def lookup(self, node: ast.expr) -> object:
        """What a name, or a name in a module, stands for."""
        if isinstance(node, ast.Name):
            return self.value(node.id)
        if isinstance(node, ast.Attribute):
            module = self.lookup(node.value)
            if isinstance(module, ModuleType) and hasattr(module, node.attr):
                return getattr(module, node.attr)
        _refuse(node, f"`{ast.unparse(node)}` is not part of the statement syntax")

    def statement(self) -> ast.expr:
        return self.abstraction(self.node, self.parameters)

    def abstraction(self, node: ast.Lambda, parameters: list[str]) -> ast.expr:
        arguments = node.args
        if arguments.vararg or arguments.kwarg or arguments.kwonlyargs or arguments.posonlyargs:
            _refuse(node, "a lambda may have only plain parameters")
        outer, self.local = self.local, self.local | {*parameters}
        variables = [self.resolved(placed(ast.Name(name), node)) for name in parameters]
        body = self.resolved(node.body)
        self.local = outer
        return placed(call_node("Lambda", ast.Tuple(variables), body), node) if variables else body

    def resolved(self, node: Any) -> Any:
        """A copy of a tree, with each name replaced by what it stands for."""
        new: ast.AST
        match node:
            case list():
                return [self.resolved(part) for part in node]
            case ast.Constant(value):
                numeral = type(value) in (int, float)
                new = ast.Constant(value, self.file.spelling(node) if numeral else None)
            case ast.Name() | ast.Attribute():
                return self.operand(node)
            case ast.Lambda(arguments) if not arguments.defaults:
                return self.abstraction(node, [argument.arg for argument in arguments.args])
            case ast.Call():
                new = self.call(node)
            case ast.expr() | ast.keyword():
                new = type(node)(*[self.resolved(getattr(node, name)) for name in node._fields])
            case _:
                return node
        return ast.copy_location(new, node)

    def operand(self, node: ast.Name | ast.Attribute) -> ast.expr:
        value = self.lookup(node)
        if is_symbol(value) and not (is_function_symbol(value) and self.is_parameter(node)):
            name = self.scope.name(value)
            if isinstance(node, ast.Name) and self.is_parameter(node) and node.id != name:
                self.require_sole_name(node, value, [*self.function.__globals__, *self.captured])
            return ast.copy_location(ast.Name(name), node)
        if isinstance(node, ast.Name) and (value is MISSING or self.is_parameter(node)):
            return ast.copy_location(ast.Name(self.local_name(node)), node)
        if word := self.word(value):
            if word not in RESERVED:
                _refuse(node, f"{ast.unparse(node)} is the function {word}, and not a variable")
            return ast.copy_location(ast.Name(word), node)
        try:
            tree = parse_text(spelled(value, self.scope))
        except Unreadable as error:
            _refuse(node, f"{ast.unparse(node)}: {error}")
        for part in ast.walk(tree):
            ast.copy_location(part, node)
        return tree

    def require_sole_name(self, node: ast.Name, symbol: object, among: Iterable[str]) -> None:
        """A bound name binds the symbol that it holds, which a loop may have left by chance."""
        for other in sorted(among) if is_symbol(symbol) else ():
            if self.value(other) is symbol and other != node.id:
                _refuse(node, f"{node.id} and {other} are one symbol; rename the one that is bound")

    def is_parameter(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self.local

    def local_name(self, node: ast.Name) -> str:
        """For a name that is no symbol, which only a binder can give a meaning.

        It must not capture a symbol of that name which Python knows by another.
        """
        if node.id not in self.unresolved:
            written = names_in(self.node)
            values = [self.value(name) for name in sorted(written - {node.id})]
            symbols = {self.scope.name(value) for value in values if is_symbol(value)}
            self.unresolved[node.id] = fresh_name(node.id, symbols | written - {node.id}), node
        return self.unresolved[node.id][0]

    def require_defined(self, free: frozenset[str]) -> None:
        for name, node in self.unresolved.values():
            if name in free:
                self.refuse_undefined(node, "; make it with sympy.symbols")

    def refuse_undefined(self, node: ast.expr, remedy: str) -> NoReturn:
        name = ast.unparse(node)
        if name in WORDS:
            _refuse(node, f"{name} is not defined; import it from proofs")
        known = {*self.captured, *self.function.__globals__} - {name}
        _refuse(node, f"{name} is not defined{nearest(name, known, remedy)}")

    def require_plain_arguments(self, name: str, node: ast.Call) -> None:
        if name == "Approx" and len(node.args) < 3 and not node.keywords:
            for printed in node.args[-1:]:
                if isinstance(printed, ast.Name) and is_sympy(self.value(printed.id), "Float"):
                    _refuse(printed, "a Float does not keep its digits; give them with digits=")
        if name in NAMED and NAMED[name] in BINDERS and node.args:
            used = names_in(node.args[0])
            for limits in node.args[1:]:
                letter = limits.elts[0] if isinstance(limits, ast.Tuple) and limits.elts else limits
                if isinstance(letter, ast.Name) and letter.id in used:
                    self.require_sole_name(letter, self.value(letter.id), used)

    def word(self, value: object) -> str | None:
        return value.name if isinstance(value, Word) else word_for(value)

    def call(self, node: ast.Call) -> ast.expr:
        function, args, written = self.lookup(node.func), self.resolved(node.args), node.func
        if self.is_parameter(written):
            _refuse(node, f"{ast.unparse(written)} is a parameter; apply a map as name[...]")
        if function is MISSING:
            self.refuse_undefined(written, "; declare it with sympy.Function")
        name = self.scope.name(function) if is_function_symbol(function) else self.word(function)
        if name is None:
            remedy = "declare it with sympy.Function, and give it a meaning with define"
            if is_symbol(function):
                remedy = f"write * for a product, or {remedy}"
            _refuse(node, f"{ast.unparse(written)} is not a function of the syntax; {remedy}")
        self.require_plain_arguments(name, node)
        match name, args:
            case "Integer", [ast.Constant(int()) | ast.UnaryOp(_, ast.Constant(int())) as number]:
                return number
            case "Integer", _:
                _refuse(node, "Integer would drop a fraction; write the number itself, or floor")
            case "Derivative", [_, *limits] if function is not WORDS[name] and any(
                isinstance(limit, ast.Tuple) for limit in limits
            ):
                remedy = "repeat x for an order, or import Derivative from proofs for a point"
                _refuse(node, f"(x, k) could be an order or a point; {remedy}")
        head = ast.copy_location(ast.Name(name), node)
        return ast.Call(head, args, self.resolved(node.keywords))
