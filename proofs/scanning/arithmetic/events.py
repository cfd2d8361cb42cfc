"""The probability of a combination of two events, as a sum over the cells of their diagram."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product

from ...kernel.terms import ONE, ZERO, Term, le, make, subterms, var
from ...prover.symbolic.algebra import total

Cell = frozenset[str]  # the events that occur in it
_MAX_EVENTS = 2
_COMBINATIONS: dict[str, Callable[[bool, bool], bool]] = {
    "union": lambda a, b: a or b,
    "intersection": lambda a, b: a and b,
    "without": lambda a, b: a and not b,
}


class _NoEvent(Exception):
    pass


def _is_probability(part: Term) -> bool:
    return part.op == "call" and part.value == "P"


def _name(event: Term) -> str:
    name: str = event.value.removeprefix("bar_")
    return name


def _occurs(event: Term, cell: Cell) -> bool:
    if event.op == "var" and _name(event)[0].isupper():
        return (_name(event) in cell) != bool(event.value.startswith("bar_"))
    is_complement = event.op == "call" and event.value in ("bar", "negation")
    if is_complement or (event.op == "pow" and event.args[1] is var("c")):
        return not _occurs(event.args[0], cell)
    if event.op == "call" and event.value in _COMBINATIONS and len(event.args) == 2:
        return _COMBINATIONS[event.value](*(_occurs(arg, cell) for arg in event.args))
    raise _NoEvent


class Diagram:
    """Each cell has an unknown probability, but the one outside all events, which has the rest."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.cells = {cell: self._probability(cell) for cell in self._cells() if cell}

    def _cells(self) -> Iterator[Cell]:
        for choice in product((True, False), repeat=len(self.names)):
            yield frozenset(name for name, occurs in zip(self.names, choice, strict=True) if occurs)

    def _probability(self, cell: Cell) -> Term:
        events = [var(name) for name in sorted(self.names, key=lambda name: name not in cell)]
        combination = "intersection" if len(cell) > 1 else "without"
        event = make("call", *events, value=combination) if events[1:] else events[0]
        return make("call", event, value="P")

    def in_cells(self, part: Term) -> Term | None:
        """None unless it is the probability of a combination of these events."""
        if not _is_probability(part) or len(part.args) != 1:
            return None
        if not _events(part) <= set(self.names):
            return None
        try:
            is_outside = _occurs(part.args[0], frozenset())
            cells = [p for c, p in self.cells.items() if _occurs(part.args[0], c) != is_outside]
        except _NoEvent:
            return None
        return make("sub", ONE, total(cells)) if is_outside else total(cells)

    @property
    def axioms(self) -> list[Term]:
        cells = list(self.cells.values())
        return [*(le(ZERO, cell) for cell in cells), le(total(cells), ONE)]


def diagram_of(term: Term) -> Diagram | None:
    """None unless it combines events, and has no probability of anything else."""
    parts = list(filter(_is_probability, subterms(term)))
    names = sorted({name for part in parts for name in _events(part)})
    if len(names) > _MAX_EVENTS or len(parts) <= len(names) or not names:
        return None
    diagram = Diagram(names)
    return diagram if all(map(diagram.in_cells, parts)) else None


def _events(part: Term) -> set[str]:
    return {_name(p) for p in subterms(part) if p.op == "var" and p.value != "c"}
