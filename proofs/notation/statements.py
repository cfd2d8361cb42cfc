"""Reads a statement in any of its three forms: a lambda, text, or a sympy object."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import FunctionType
from typing import NamedTuple

from ..clock import Overdue, within
from ..errors import NotationError
from ..kernel.errors import Rejected
from ..kernel.syntax import Unreadable, read
from ..kernel.terms import Term, abstract, make, subterms, var
from .from_sympy import spelled
from .lambdas import LambdaSource
from .printer import show
from .python_text import limit_met, parse_text
from .scope import OUTCOME, Scope
from .shorthands import StatementReader, placed

READING_SECONDS = 5.0  # shared parts and definitions can make a short statement endless
_LONGEST_QUOTE = 200


class Link(NamedTuple):
    term: Term
    file: str | None = None  # known only for a lambda
    line: int | None = None


class Written(NamedTuple):
    """A term, and the links into which it splits if it was written as a chain."""

    term: Term
    links: tuple[Link, ...]


@contextmanager
def explained(source: object) -> Iterator[None]:
    """Turns the kernel's refusals into errors that say where they arose."""
    try:
        yield
    except (Rejected, RecursionError, MemoryError, Overdue) as error:
        reason = limit_met(error) or str(error) or "the statement is too large to read"
        if isinstance(source, FunctionType):
            code = source.__code__
            line = error.line if isinstance(error, Unreadable) else code.co_firstlineno
            raise NotationError(reason, code.co_filename, line) from None
        if isinstance(source, str) and 0 < len(source) <= _LONGEST_QUOTE:
            reason = f"cannot read `{source}`: {reason}"
        raise NotationError(reason) from None


def read_tree(tree: ast.expr, scope: Scope, sort: str, source: LambdaSource | None) -> Term:
    term = StatementReader(scope).read(tree, sort)
    if source:
        source.require_defined(term.free)
    return term


def as_logged(term: Term) -> Term:
    """The term that a log's text will be read as, so that a certificate fits both."""
    with explained(None):
        logged = read(show(term), term.sort)
    for name in sorted(term.free - logged.free):
        raise NotationError(
            f"{name} is a function of the syntax, and would be taken for it; rename it"
        )
    return logged


def _is_typeset(statement: object) -> bool:
    return isinstance(statement, str) and statement.lstrip().startswith("$")


def _as_text(statement: object, scope: Scope, sort: str) -> str:
    if not isinstance(statement, str):
        return spelled(statement, scope)
    if _is_typeset(statement):
        from .latex_statements import translated

        return translated(statement, scope, sort)
    if re.search(r"\bπ\b", statement) and "π" not in scope.symbols:
        raise Unreadable("π could be a variable; write pi for the constant, or another name")
    return statement


def read_written(
    statement: object, scope: Scope, sort: str = "f", several: bool = False
) -> Written:
    """The outcome stays free, where a random variable stands outside any expectation.

    With `several`, a tuple or a conjunction is a list of statements, each a link.
    """
    several = several or _is_typeset(statement)

    def tree_and_term(source: LambdaSource | None) -> tuple[ast.expr, Term]:
        tree = source.statement() if source else parse_text(_as_text(statement, scope, sort))
        if several and isinstance(tree, ast.Tuple | ast.List):
            tree = placed(ast.BoolOp(ast.And(), tree.elts), tree)
        if sort == "f" and isinstance(tree, ast.Tuple):
            raise Unreadable("join statements with `and`, or give them one by one", tree.lineno)
        return tree, read_tree(tree, scope, sort, source)

    with explained(statement):
        source = LambdaSource(statement, scope) if isinstance(statement, FunctionType) else None
        tree, term = within(READING_SECONDS, lambda: tree_and_term(source))
    heads = [part.args[0] for part in subterms(term) if part.op == "at"]
    scope.indexed |= {head.value for head in heads if head.op == "var"}
    if scope.typeset:
        from .latex_statements import require_one_spelling

        require_one_spelling(term, scope)
    scope.letters |= {part.value for part in subterms(term) if part.op == "var"}
    parts = [(term, tree)]
    if isinstance(tree, ast.Compare) and len(tree.ops) > 1:
        parts = list(zip(term.args, [tree, *tree.comparators[1:]], strict=True))
    elif several and isinstance(tree, ast.BoolOp) and term.op == "and":
        parts = list(zip(term.args, tree.values, strict=True))
    file = source.function.__code__.co_filename if source else None
    return Written(term, tuple(Link(t, file, node.lineno if file else None) for t, node in parts))


def is_random(term: Term, scope: Scope) -> bool:
    return bool(scope.random) and OUTCOME in term.free


def require_outcome_first(formula: Term, pointwise: bool = False) -> None:
    """Refuses a formula that would say something else with "for every outcome" further in.

    It is `pointwise` where it plainly speaks of one outcome, as after a random condition.
    """
    if OUTCOME not in formula.free:
        return
    op, args = formula.op, formula.args
    random = [OUTCOME in part.free for part in args]
    denied = [part.op == "not" and OUTCOME in part.free for part in args]
    lone_condition = {
        "implies": random == [True, False],
        "iff": not all(random),
        "or": denied == random and not all(random),
    }
    if op == "exists" or (op == "exists_in" and not pointwise):
        cause = "what exists could depend on the outcome, or not"
    elif lone_condition.get(op) and not pointwise:
        cause = "the condition could be meant of one outcome, or of all"
    else:
        if op == "implies":
            require_outcome_first(args[1], pointwise or random[0])
        for part in args if op in ("and", "or", "forall", "forall_in") else ():
            require_outcome_first(part, pointwise or (op == "or" and sum(random) > 1))
        return
    raise NotationError(
        f"{cause}; write ForAll(..., {OUTCOME}) around what holds for every outcome"
    )


def surely(formula: Term, scope: Scope) -> Term:
    """A formula about random variables is meant for every outcome."""
    if is_random(formula, scope):
        require_outcome_first(formula)
        formula = make("forall", abstract(formula, OUTCOME), value=OUTCOME)
    return as_logged(formula)


def of_outcome(value: Term) -> Term:
    """A value or `Lambda`, with the outcome as its last parameter."""
    if value.op == "lambda":
        return value.with_args([of_outcome(value.args[0])])
    return make("lambda", abstract(value, OUTCOME), value=OUTCOME)


def read_values(values: object, scope: Scope) -> dict[str, Term]:
    """A mapping from symbols to values, or a lambda that returns one."""
    if isinstance(values, Mapping):
        return {
            scope.name(key): read_written(value, scope, "?").term for key, value in values.items()
        }
    if not isinstance(values, FunctionType):
        raise NotationError("values are given as {symbol: value}, or as a lambda that returns that")
    with explained(values):
        source = LambdaSource(values, scope)
        match source.statement():
            case ast.Dict(keys, nodes) if all(isinstance(key, ast.Name) for key in keys):
                names = [ast.unparse(key) for key in keys if key]
                source.require_defined(frozenset(names))
                terms = [read_tree(node, scope, "?", source) for node in nodes]
                return dict(zip(names, terms, strict=True))
        raise Unreadable("this lambda must return {symbol: value, ...}", source.node.lineno)


def returns_values(values: object, scope: Scope) -> bool:
    if isinstance(values, FunctionType):
        return isinstance(LambdaSource(values, scope).node.body, ast.Dict)
    return isinstance(values, Mapping)


def read_symbol(name: str, scope: Scope) -> Term:
    """A letter, as it would be read on its own."""
    return make("call", var(OUTCOME), value=name) if name in scope.random else var(name)
