"""Every way to remove or flip one condition in the kernel's source."""

import ast
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any

CHECKS = ("require", "_closed", "_detach", "_require_divisors", "_require_room", "refuse", "spend")
OPPOSITES = {"all": "any", "any": "all", "lt": "le", "le": "lt"}
BOUNDARIES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt,
}  # fmt: skip
# Here a condition is a formula that the code builds, so lists of formulas are conditions too.
BUILDERS = ("meaning", "rules", "verdicts", "calculus")
Change = tuple[Any, Any]  # a node, and the node that takes its place


@dataclass(frozen=True)
class Mutant:
    path: Path
    name: str  # without a line number, so that it outlasts edits elsewhere
    tree: ast.Module
    old: ast.expr | ast.stmt
    new: ast.AST

    @property
    def lines(self) -> range:
        return range(self.old.lineno, (self.old.end_lineno or self.old.lineno) + 1)

    def compiled(self) -> CodeType:
        """Alters the tree that it shares with the others, so it is for a forked process."""
        old, new = self.old, self.new

        class Replace(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                return ast.copy_location(new, old) if node is old else self.generic_visit(node)

        Replace().visit(self.tree)
        return compile(ast.fix_missing_locations(self.tree), self.path, "exec")


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _each_dropped(parts: list[Any], start: int = 0) -> list[list[Any]]:
    return [parts[:i] + parts[i + 1 :] for i in range(start, len(parts))]


def _is_check(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name))):
            return name in CHECKS
    return isinstance(node, ast.Raise)


def _of_control(node: ast.AST) -> Iterator[Change]:
    if _is_check(node):
        yield node, ast.Pass()
    match node:
        case ast.Call(ast.Name("require"), [condition, _]):
            yield condition, ast.UnaryOp(ast.Not(), condition)
        case ast.If(test, [only]) if _is_check(only):
            yield test, ast.Constant(True)
        case ast.If(test) | ast.IfExp(test):
            yield from [(test, ast.Constant(truth)) for truth in (True, False)]
        case ast.comprehension(ifs=[test]) | ast.match_case(guard=ast.expr() as test):
            yield test, ast.Constant(True)
        case ast.BoolOp(values=values):
            for rest in _each_dropped(values):
                yield node, _with(node, values=rest) if rest[1:] else rest[0]
        case ast.Compare(left, ops, rights):
            for i, op in enumerate(ops):
                if type(op) in BOUNDARIES:
                    yield node, _with(node, ops=[*ops[:i], BOUNDARIES[type(op)](), *ops[i + 1 :]])
            if len(ops) > 1:
                yield node, ast.Compare(left, ops[:-1], rights[:-1])
                yield node, ast.Compare(rights[0], ops[1:], rights[1:])
        case ast.Call(ast.Name(name)) if name in OPPOSITES:
            yield node, _with(node, func=ast.Name(OPPOSITES[name], ast.Load()))


def _of_formulas(node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Call(ast.Name("make"), [ast.Constant("and" | "or"), _, _, *_] as args):
            yield from [(node, _with(node, args=rest)) for rest in _each_dropped(args, 1)]
        case ast.Call(ast.Name("not_" | "implies"), args):
            yield node, args[-1]
        case ast.List(parts, ast.Load()) if any(isinstance(part, ast.Call) for part in parts):
            yield from [(node, _with(node, elts=rest)) for rest in _each_dropped(parts)]
        case ast.Expr(ast.Call(ast.Attribute(attr="append"))):
            yield node, ast.Pass()
        case ast.AnnAssign(ast.Name("DOMAINS"), value=ast.Dict(values=values)):
            for domain in values:
                nothing = "{}" if isinstance(domain, ast.Call) else "lambda *_: TRUE"
                yield domain, ast.parse(nothing, mode="eval").body


def _places(node: ast.AST, place: str) -> Iterator[tuple[ast.AST, str]]:
    yield node, place
    for child in ast.iter_child_nodes(node):
        inner = f"{place}.{child.name}" if isinstance(child, ast.FunctionDef) else place
        yield from _places(child, inner)


def mutants(kernel: Path) -> Iterator[Mutant]:
    seen: Counter[str] = Counter()
    for path in sorted(kernel.glob("*.py")):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for node, place in _places(tree, path.stem):
            changes = [*_of_control(node), *(_of_formulas(node) if path.stem in BUILDERS else ())]
            for old, new in changes:
                name = f"{place}: {ast.unparse(old)} => {ast.unparse(new)}"
                seen[name] += 1
                yield Mutant(path, name + f" ({seen[name]})" * (seen[name] > 1), tree, old, new)
