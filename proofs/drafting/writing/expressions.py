"""Terms as Python expressions, spaced as ruff would, over symbols that the file declares.

An expression is made of operators, numerals and plain ASCII names alone, and stands in a lambda,
which is read and never run.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from keyword import iskeyword

from flint import fmpq

from ...kernel.errors import Rejected
from ...kernel.terms import SYMBOLS, Term, subterms
from ...notation.printer import RESERVED, fresh_name, show
from ...notation.statements import as_logged

MAX_CHARACTERS = 2_000
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,29}")
_OURS = frozenset(["doc", "symbols", "Function", "Derivation", "Implies"])
_SHORTER = {"epsilon": "eps", "l": "l_", "I": "I_", "O": "O_"}  # linters refuse the last three
Key = tuple[str, bool]  # a name, and whether it is a function's


def _functions(term: Term) -> set[str]:
    return {part.value for part in subterms(term) if part.op in ("call", "holds")}


@lru_cache(maxsize=1 << 12)
def unwritable(term: Term) -> str | None:
    """Why a file cannot hold this term."""
    functions = _functions(term)
    for part in subterms(term):
        if part.op in SYMBOLS and (not _NAME.fullmatch(part.value) or iskeyword(part.value)):
            return "a name in it is no plain Python name"
        if part.op == "var" and part.value in functions:
            return f"{part.value} is both a function and a number in it"
    try:
        if len(show(term)) > MAX_CHARACTERS:
            return "it is too long"
        as_logged(term)
        names = [node.id for node in ast.walk(_tree(term)) if isinstance(node, ast.Name)]
    except (Rejected, ValueError, SyntaxError, RecursionError):
        return "the statement syntax has no form for it"
    return None if all(map(_NAME.fullmatch, names)) else "a name in it is no plain Python name"


def _tree(term: Term) -> ast.expr:
    return ast.parse(show(term), mode="eval").body


def _names(term: Term, tree: ast.expr) -> Iterator[tuple[ast.Name, Key | None]]:
    """In the order of the text. A word of the syntax has no key."""
    functions, nodes = _functions(term), list(ast.walk(tree))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    for node in sorted((n for n in nodes if isinstance(n, ast.Name)), key=lambda n: n.col_offset):
        is_word = node.id not in functions if node in called else node.id in RESERVED
        yield node, None if is_word else (node.id, node in called)


def _is_simple(node: ast.expr) -> bool:
    if isinstance(node, ast.UnaryOp):
        node = node.operand
    return isinstance(node, ast.Name) and "*" not in node.id


def _enclosed(node: ast.expr) -> ast.expr:
    """A power that stands under a sign or in another power gets brackets."""
    is_spaced = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow)
    if is_spaced or (isinstance(node, ast.Name) and "*" in node.id):
        return ast.Call(ast.Name(""), [node], [])
    return node


class _Spacing(ast.NodeTransformer):
    """A name stands for text that `ast.unparse` is to leave alone."""

    def __init__(self, text: str) -> None:
        self.text = text

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.Name(self.text[node.col_offset : node.end_col_offset])

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        node.operand = _enclosed(node.operand)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Pow):
            return node
        node.left, node.right = _enclosed(node.left), _enclosed(node.right)
        if isinstance(node.left, ast.Name) and _is_simple(node.left) and _is_simple(node.right):
            return ast.Name(f"{node.left.id}**{ast.unparse(node.right)}")
        return node


def printed_numeral(rounded: Term) -> str | None:
    """The numeral whose last digit gives an approximation its tolerance."""
    _, value, tolerance = rounded.args
    if (value.args[0] if value.op == "neg" else value).op != "num" or tolerance.op != "num":
        return None
    whole, _, digits = show(value).partition(".")
    for places in range(len(digits), 30) if (whole + digits).lstrip("-").isdigit() else ():
        if tolerance.value == fmpq(1, 2 * 10**places):
            return f"{whole}.{digits.ljust(places, '0')}" if places else whole
    return None


class Symbols:
    """The Python name of each symbol. Of a function and a number that share a name, the one that
    comes first keeps it."""

    def __init__(self, terms: Iterable[Term]) -> None:
        found = [pair for term in terms for pair in _names(term, _tree(term))]
        keys = list(dict.fromkeys(key for _, key in found if key))
        reserved = {node.id for node, key in found if not key} | _OURS
        first = {name: function for name, function in reversed(keys)}
        taken = reserved | first.keys()
        self.declared: dict[Key, tuple[str, str]] = {}  # its Python name, and the symbol's own
        for name, function in keys:
            own = name
            if first[name] != function:
                own = fresh_name(name.rstrip("_") + ("_of" if function else "_value"), taken)
            wanted = f"{own}_" if own in reserved else _SHORTER.get(own, own)
            python = own if wanted == own else fresh_name(wanted, taken)
            taken |= {own, python}
            self.declared[name, function] = python, own

    def expression(self, term: Term) -> ast.expr:
        tree = _tree(term)
        for node, key in _names(term, tree):
            node.id = self.declared[key][0] if key else node.id
        spaced: ast.expr = _Spacing(show(term)).visit(tree)
        printed = printed_numeral(term) if term.op == "approx" else None
        if printed and isinstance(spaced, ast.Call):
            spaced.args[1:] = [ast.Name(printed)]
        return spaced

    def chain(self, links: list[Term]) -> ast.expr:
        """Of links that `continues` allows."""
        trees = [self.expression(link) for link in links]
        if len(trees) == 1:
            return trees[0]
        chain = ast.Compare(self.expression(links[0].args[0]), [], [])
        for tree in trees:
            if isinstance(tree, ast.Call):
                chain.ops.append(ast.Eq())
                chain.comparators.append(ast.Call(tree.func, tree.args[1:], []))
            elif isinstance(tree, ast.Compare):
                chain.ops += tree.ops
                chain.comparators += tree.comparators
        return chain


def words_of(term: Term) -> set[str]:
    """What a file must import for it."""
    return {node.id for node, key in _names(term, _tree(term)) if not key}
