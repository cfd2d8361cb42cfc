"""An equation between matrices whose entries are written out, as one equation an entry."""

from __future__ import annotations

from functools import reduce

from ...kernel.meaning import core
from ...kernel.terms import MINUS_ONE, ONE, Term, eq, integer_exponent, make
from ...notation.formulas.names import stem_of
from ...prover.symbolic.algebra import total
from ...transforms import Visit, transform

MAX_SIZE = 4
MAX_POWER = 3
Grid = list[list[Term]]


class _NotExplicit(Exception):
    pass


def _require(condition: object) -> None:
    if not condition:
        raise _NotExplicit


def _determinant(grid: Grid) -> Term:
    _require(len(grid) == len(grid[0]))
    if len(grid) == 1:
        return grid[0][0]
    return total([entry * _cofactor(grid, 0, j) for j, entry in enumerate(grid[0])])


def _cofactor(grid: Grid, i: int, j: int) -> Term:
    minor = _determinant([row[:j] + row[j + 1 :] for row in grid[:i] + grid[i + 1 :]])
    return make("neg", minor) if (i + j) % 2 else minor


def _transposed(grid: Grid) -> Grid:
    return [list(column) for column in zip(*grid, strict=True)]


def _is_scalar(grid: Grid) -> bool:
    return len(grid) == len(grid[0]) == 1


def _product(a: Grid, b: Grid) -> Grid:
    if _is_scalar(a) or _is_scalar(b):
        scalar, grid = (a, b) if _is_scalar(a) else (b, a)
        return [[scalar[0][0] * entry for entry in row] for row in grid]
    _require(len(a[0]) == len(b))
    columns = _transposed(b)
    return [[total([x * y for x, y in zip(r, c, strict=True)]) for c in columns] for r in a]


def _entrywise(op: str, grids: list[Grid]) -> Grid:
    _require(len({(len(grid), len(grid[0])) for grid in grids}) == 1)
    rows = zip(*grids, strict=True)
    return [[make(op, *entries) for entries in zip(*row, strict=True)] for row in rows]


def _written(term: Term) -> Grid:
    grid = [list(row.args) for row in term.args]
    _require(0 < len(grid) <= MAX_SIZE and len({*map(len, grid)}) == 1)
    _require(0 < len(grid[0]) <= MAX_SIZE and term.free.isdisjoint(("dots", "transpose")))
    return grid


def _grid(term: Term) -> Grid:
    if "matrix" not in term.free:  # a capital may stand for a whole matrix
        _require(
            not any(stem_of(x)[0].isupper() or x.startswith(("bf_", "vec_")) for x in term.free)
        )
        return [[term]]
    if term.op == "call" and term.value == "matrix":
        return _written(term)
    grids = [_grid(arg) for arg in term.args[: 1 if term.op == "pow" else None]]
    if term.op in ("add", "sub", "neg"):
        return _entrywise(term.op, grids)
    if term.op == "mul":
        return reduce(_product, grids)
    if term.op == "div":
        _require(_is_scalar(grids[1]))
        return _product([[ONE / grids[1][0][0]]], grids[0])
    if term.op == "call" and term.value == "transpose":
        return _transposed(grids[0])
    if term.op == "abs" or (term.op == "call" and term.value == "det"):
        return [[_determinant(grids[0])]]
    _require(term.op == "pow" and len(grids[0]) == len(grids[0][0]) > 1)
    grid, size = grids[0], range(len(grids[0]))
    if core(term.args[1]) is MINUS_ONE:
        return [[_cofactor(grid, j, i) / _determinant(grid) for j in size] for i in size]
    exponent = integer_exponent(term) or 0
    _require(0 < exponent <= MAX_POWER)
    return reduce(_product, [grid] * exponent)


def entries(relation: Term) -> list[Term] | None:
    """None unless it is an equation that has such matrices, and no others."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        is_determinant = part.op == "call" and part.value == "determinant"
        return _determinant(_written(part)) if is_determinant else None

    if relation.op != "eq" or relation.free.isdisjoint(("matrix", "determinant")):
        return None
    try:
        relation = transform(relation, visit)
        if "matrix" not in relation.free:
            return [relation]
        grid = _entrywise("sub", [_grid(side) for side in relation.args])
    except _NotExplicit:
        return None
    return [eq(*entry.args) for row in grid for entry in row]
