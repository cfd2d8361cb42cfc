"""Finds the source of a lambda, and makes sure that it is the source of that very lambda."""

import ast
import linecache
import warnings
from collections import defaultdict
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from ..errors import NotationError

_REMEDY = "give the statement as text instead"


class SourceFile:
    """A file or notebook cell, parsed once."""

    def __init__(self, name: str, lines: list[str]) -> None:
        self.cached_lines = lines
        text = "".join(lines)
        self.tree = ast.parse(text, name)
        self.lines = text.encode().splitlines()  # columns count bytes
        self.compiled: dict[int, CodeType] = {}  # by identity: all that `compile_file` made of it
        self.lambdas: dict[int, list[ast.Lambda]] = defaultdict(list)
        for node in ast.walk(self.tree):
            if type(node) is ast.Lambda:
                self.lambdas[node.lineno].append(node)

    def spelling(self, node: ast.expr) -> str:
        return self.lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()


_FILES: dict[str, SourceFile] = {}


def compile_file(path: Path) -> CodeType:
    """Compiles a file, and pins its source so that a later edit cannot come between the two."""
    name, text = str(path), decode_source(path.read_bytes())
    lines = [line + "\n" for line in text.split("\n")]
    linecache.cache[name] = (len(text), None, lines, name)
    file = _FILES[name] = SourceFile(name, lines)
    module = compile(file.tree, name, "exec", dont_inherit=True)
    file.compiled = {id(code): code for code in _nested(module)}
    return module


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from _nested(constant)


def _source_file(function: FunctionType) -> SourceFile:
    name = function.__code__.co_filename
    linecache.checkcache(name)
    lines = linecache.getlines(name, function.__globals__)
    if not lines:
        raise NotationError(f"the source of this lambda cannot be found; {_REMEDY}")
    if name not in _FILES or _FILES[name].cached_lines is not lines:
        _FILES[name] = SourceFile(name, lines)
    return _FILES[name]


def _fingerprint(code: CodeType) -> tuple[object, ...]:
    constants = [_fingerprint(c) if type(c) is CodeType else repr(c) for c in code.co_consts]
    names = code.co_names, code.co_varnames, code.co_freevars
    return code.co_code, constants, names, list(code.co_positions())


def _compilations(node: ast.Lambda, function: FunctionType) -> Iterator[CodeType]:
    """The node compiled in the function's surroundings.

    Python compiles `module.f(x)` in one way if it sees the import, and in another if not.
    """
    code = function.__code__
    modules = [n for n in code.co_names if isinstance(function.__globals__.get(n), ModuleType)]
    for imports in [modules, []] if modules else [[]]:
        header = "".join(f"import {name}\n" for name in imports)
        module = ast.parse(f"{header}def _({', '.join(code.co_freevars)}): return 0")
        module.body[-1].body[0].value = node  # type: ignore[attr-defined]
        compiled = compile(module, code.co_filename, "exec", dont_inherit=True)
        for _ in range(2):
            compiled = [c for c in compiled.co_consts if type(c) is CodeType][-1]
        yield compiled


def find_lambda(function: FunctionType) -> tuple[SourceFile, ast.Lambda]:
    code = function.__code__
    if code.co_name != "<lambda>":
        raise NotationError(f"a statement must be a lambda, not the function {code.co_name}")
    own = _FILES.get(code.co_filename)
    if own and id(code) in own.compiled and len(own.lambdas[code.co_firstlineno]) == 1:
        return own, own.lambdas[code.co_firstlineno][0]
    wanted = _fingerprint(code)
    try:
        with warnings.catch_warnings(action="ignore"):
            file = _source_file(function)
            found = [
                node
                for node in file.lambdas[code.co_firstlineno]
                if any(_fingerprint(other) == wanted for other in _compilations(node, function))
            ]
    except SyntaxError:
        found = []
    if not found:
        remedy = f"run it again, or {_REMEDY}"
        raise NotationError(f"the source of this lambda has changed since it was run; {remedy}")
    if len(found) > 1:
        raise NotationError("two lambdas on this line cannot be told apart; put one on each line")
    return file, found[0]
