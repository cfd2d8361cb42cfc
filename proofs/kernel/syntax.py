"""Reads a statement in Python syntax into a term, as written. Nothing is ever evaluated."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from typing import NoReturn

from flint import fmpq

from .errors import Rejected
from .signature import OPERATORS
from .terms import FALSE, TRUE, Term, make, num, var

MAX_CHARACTERS = 100_000
MAX_DIGITS = 4_000
NAMED = {operator.name: op for op, operator in OPERATORS.items() if operator.name}
CONSTANTS = {"E": make("e"), "pi": make("pi"), "EmptySet": make("empty")}
OVER_A_SET = ("sum", "product", "sup", "inf", "forall_in", "exists_in", "filter", "image", "map")
ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}
RELATIONS = {
    ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne",
    ast.In: "in", ast.NotIn: "in",
}  # fmt: skip
REMEDIES = {
    ast.BitXor: "write ** for a power, not ^",
    ast.BitAnd: "write `and` or And(...), not &",
    ast.BitOr: "write `or` or Or(...), not |",
    ast.Invert: "write `not` or Not(...), not ~",
    ast.FloorDiv: "write floor(a/b), not a//b",
    ast.Mod: "write a - b*floor(a/b), not a % b",
}


class Unreadable(Rejected):
    """Text that is no statement. `line` and `column` count from 1 in the text that was read."""

    def __init__(self, reason: str, line: int = 1, column: int = 1) -> None:
        super().__init__(reason)
        self.line, self.column = line, column


class Reader:
    """Reads syntax trees of `source`. Every name is a variable, and every other call a symbol."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.lines = source.encode(errors="replace").splitlines()
        self.binders: list[str] = []

    def read_text(self, sort: str = "f") -> Term:
        if len(self.source) > MAX_CHARACTERS:
            raise Unreadable(f"a statement may have at most {MAX_CHARACTERS:,} characters")
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.source, mode="eval")
            for node in ast.walk(tree):
                if isinstance(node, ast.Name):  # Python merges look-alikes, such as two epsilons
                    node.id = self.spelling(node)
            return self.read(tree.body, sort)
        except SyntaxError as error:
            raise Unreadable(error.msg, error.lineno or 1, error.offset or 1) from None
        except (RecursionError, MemoryError):
            raise Unreadable("the statement is nested too deeply") from None
        except ValueError as error:
            raise Unreadable(str(error)) from None

    def refuse(self, node: ast.expr, reason: str) -> NoReturn:
        raise Unreadable(reason, node.lineno, node.col_offset + 1)

    def read(self, node: ast.expr, sort: str = "v") -> Term:
        """The term of a node: a value (`v`), a formula (`f`), or whichever it is (`?`)."""
        try:
            term = self.translate(node, sort)
        except Unreadable:
            raise
        except Rejected as error:
            self.refuse(node, str(error))
        if sort not in (term.sort, "?"):
            wanted = "a relation, such as a <= b," if sort == "f" else "a number"
            self.refuse(node, f"{wanted} is needed where `{ast.unparse(node)}` stands")
        return term

    def translate(self, node: ast.expr, sort: str) -> Term:
        match node:
            case ast.Constant(bool(truth)):
                return TRUE if truth else FALSE
            case ast.Constant(int() | float()):
                return num(self.numeral(node))
            case ast.Name(name) if name in self.binders:
                return make("bound", value=self.binders[::-1].index(name))
            case ast.Name("oo"):
                self.refuse(node, "oo can only be a limit of a sum, product, integral or range")
            case ast.Name(name):
                return CONSTANTS.get(name) or var(name)
            case ast.UnaryOp(op=op) | ast.BinOp(op=op) if type(op) in REMEDIES:
                self.refuse(node, REMEDIES[type(op)])
            case ast.UnaryOp(ast.Not(), operand):
                return make("not", self.read(operand, "f"))
            case ast.UnaryOp(op, operand):
                value = self.read(operand)
                return make("neg", value) if isinstance(op, ast.USub) else value
            case ast.BinOp(left, op, right) if type(op) in ARITHMETIC:
                name, first = ARITHMETIC[type(op)], self.read(left)
                leading = first.args if first.op == name and name in ("add", "mul") else [first]
                return make(name, *leading, self.read(right))
            case ast.BoolOp(op, values):
                parts = [self.read(value, "f") for value in values]
                return make("and" if isinstance(op, ast.And) else "or", *parts)
            case ast.Compare(left, ops, rights) if all(type(op) in RELATIONS for op in ops):
                sides = [self.read(side) for side in (left, *rights)]
                links = [make(RELATIONS[type(op)], *sides[i : i + 2]) for i, op in enumerate(ops)]
                for i, relation in enumerate(ops):
                    links[i] = make("not", links[i]) if type(relation) is ast.NotIn else links[i]
                return links[0] if len(links) == 1 else make("and", *links)
            case ast.Subscript(value, index):
                return make("at", self.read(value), self.read(index))
            case ast.Tuple([first_node, second_node]):
                return make("pair", self.read(first_node), self.read(second_node))
            case ast.Set(elements):
                return make("set", *map(self.read, elements))
            case ast.Call(ast.Name(name), args, []) if args:
                return self.call(node, name, args, sort)
        self.refuse(node, f"`{ast.unparse(node)}` is not part of the statement syntax")

    def spelling(self, node: ast.expr) -> str:
        return self.lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()

    def numeral(self, node: ast.expr) -> fmpq:
        try:
            number = Decimal(self.spelling(node))  # from the text, as a float has lost digits
        except InvalidOperation:
            self.refuse(node, "write numbers in decimal")
        if max(abs(number.adjusted()), len(number.as_tuple().digits)) > MAX_DIGITS:
            self.refuse(node, f"a numeral may have at most {MAX_DIGITS:,} digits")
        return fmpq(*number.as_integer_ratio())

    def call(self, node: ast.expr, name: str, args: list[ast.expr], sort: str) -> Term:
        op = NAMED.get(name)
        if name == "Piecewise":
            return self.piecewise(args)
        if name == "log" and len(args) == 2:
            return make("logb", *map(self.read, args))
        if op is None:
            if name in self.binders:
                self.refuse(node, f"{name} is a bound variable; apply a map as {name}[...]")
            return make("holds" if sort == "f" else "call", *map(self.read, args), value=name)
        if op == "between" and len(args) == 2:
            return self.integers(*args)
        if op == "lambda":
            if len(args) != 2:
                self.refuse(node, "write Lambda(x, body) or Lambda((x, y), body)")
            names = args[0].elts if isinstance(args[0], ast.Tuple) else args[:1]
            args = [args[1], *reversed(names)]
        operator = OPERATORS[op]
        if operator.binds:
            return self.binder(node, op, args)
        sorts = operator.arguments * (len(args) if operator.variadic else 1)
        if len(sorts) != len(args):
            self.refuse(node, f"{name} takes {len(sorts)} argument(s), not {len(args)}")
        return make(op, *map(self.read, args, sorts))

    def piecewise(self, pieces: list[ast.expr]) -> Term:
        term = make("undefined")
        for piece in reversed(pieces):
            if not (isinstance(piece, ast.Tuple) and len(piece.elts) == 2):
                self.refuse(piece, "each piece of a Piecewise is a pair (value, condition)")
            value, condition = self.read(piece.elts[0]), self.read(piece.elts[1], "f")
            last = condition is TRUE and piece is pieces[-1]
            term = value if last else make("if", condition, value, term)
        return term

    def integers(self, low: ast.expr, high: ast.expr) -> Term:
        if _infinite(high) == 1:
            return make("from", self.read(low))
        return make("between", self.read(low), self.read(high))

    def under(self, name: str, read: Callable[[], list[Term]]) -> list[Term]:
        self.binders.append(name)
        try:
            return read()
        finally:
            self.binders.pop()

    def binder(self, node: ast.expr, op: str, args: list[ast.expr]) -> Term:
        """`Name(body, (x, ...), ...)`. As in sympy, the first range is the innermost."""
        operator = OPERATORS[op]
        sorts = operator.arguments[operator.outside :]
        if len(args) <= len(sorts):
            self.refuse(node, f"{operator.name} needs a variable and what it ranges over")
        *inner, last = args
        variable, *limits = last.elts if isinstance(last, ast.Tuple) and last.elts else [last]
        if not isinstance(variable, ast.Name) or variable.id in (*CONSTANTS, "oo"):
            self.refuse(last, f"{operator.name} needs a variable here")
        bodies = self.under(
            variable.id,
            lambda: (
                list(map(self.read, inner, sorts))
                if len(inner) == len(sorts)
                else [self.binder(node, op, inner)]
            ),
        )
        if op == "integral" and len(limits) == 2 and any(map(_infinite, limits)):
            shapes = {(0, 1): "integral_from", (-1, 0): "integral_to", (-1, 1): "integral_all"}
            op = shapes.get((_infinite(limits[0]), _infinite(limits[1])), op)
            limits = [limit for limit in limits if op == "integral" or not _infinite(limit)]
        if op in ("forall", "exists") and limits:
            op += "_in"
        if op == "derivative" and not limits:
            limits = [variable]
        if op == "limit":  # sympy's Limit(f, x, a) must not pass for two limits at infinity
            if list(map(_infinite, limits)) != [1]:
                self.refuse(last, "a limit is taken at infinity: write Limit(f, (x, oo))")
            limits = []
        if len(limits) == 2 and op in OVER_A_SET:
            return make(op, self.integers(*limits), *bodies, value=variable.id)
        return make(op, *map(self.read, limits), *bodies, value=variable.id)


def _infinite(node: ast.expr) -> int:
    """1 for `oo`, -1 for `-oo`, else 0."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -_infinite(node.operand)
    return int(isinstance(node, ast.Name) and node.id == "oo")


def read(text: str, sort: str = "f") -> Term:
    return Reader(text).read_text(sort)
