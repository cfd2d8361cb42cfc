"""Small linear programs, solved exactly. Loading the float solver costs more than they do."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from flint import fmpq

Vector = Mapping[Any, fmpq]  # by the names of the rows
_TARGET = -1  # the place of the right side in a row of the tableau


def usable(columns: Sequence[Vector], target: Vector) -> list[int] | None:
    """The columns that a sum with weights of at least 0 can use; None if there is no such sum."""
    kept = list(range(len(columns)))
    signed = [[(row, entry > 0) for row, entry in column.items()] for column in columns]
    wanted = {(row, entry > 0) for row, entry in target.items()}
    while True:
        offered = {pair for index in kept for pair in signed[index]}
        if not wanted <= offered:
            return None
        stray = {(row, up) for row, up in offered - wanted if (row, not up) not in offered}
        if not stray:
            return kept
        kept = [index for index in kept if stray.isdisjoint(signed[index])]


def combination(columns: Sequence[Vector], target: Vector) -> dict[int, fmpq] | None:
    """Positive weights with which some columns add up to the target. Bland's rule ends it."""
    rows: dict[Hashable, dict[int, fmpq]] = {}
    for index, column in [*enumerate(columns), (_TARGET, target)]:
        for row, entry in column.items():
            rows.setdefault(row, {})[index] = -entry if target.get(row, 0) < 0 else entry
    tableau = list(rows.values())
    basis = [len(columns) + i for i in range(len(tableau))]  # artificial, until they leave
    shortfall: dict[int, fmpq] = {}
    for equation in tableau:
        _add(shortfall, equation, fmpq(1))
    while _TARGET in shortfall:
        entering = min((i for i, gain in shortfall.items() if i >= 0 and gain > 0), default=None)
        if entering is None:
            return None
        *_, leaving = min(
            (equation.get(_TARGET, 0) / equation[entering], basis[i], i)
            for i, equation in enumerate(tableau)
            if equation.get(entering, 0) > 0
        )
        scale = tableau[leaving][entering]
        tableau[leaving] = pivot = {i: entry / scale for i, entry in tableau[leaving].items()}
        basis[leaving] = entering
        for equation in (*tableau, shortfall):
            if equation is not pivot and entering in equation:
                _add(equation, pivot, -equation[entering])
    return {i: row[_TARGET] for i, row in zip(basis, tableau, strict=True) if _TARGET in row}


def _add(row: dict[int, fmpq], other: dict[int, fmpq], weight: fmpq) -> None:
    for index, entry in other.items():
        if total := row.get(index, 0) + weight * entry:
            row[index] = total
        else:
            del row[index]
