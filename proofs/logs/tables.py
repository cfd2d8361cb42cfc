"""Certificates as two tables of rows, one of terms and one of proof nodes.

A row refers only to earlier rows, by index, and equal rows are stored once.
"""

import json
import re
from functools import cached_property
from typing import Any

from flint import fmpq, fmpz

from ..kernel.rules import Proof
from ..kernel.terms import Term, make

MAX_DIGITS = 1_000_000
Row = list[Any]
compact = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode
_RATIONAL = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")


class TableWriter:
    def __init__(self) -> None:
        self.terms: list[Row] = []
        self.nodes: list[Row] = []
        self._terms: dict[Term, int] = {}
        self._nodes: dict[Proof, int] = {}
        self._rows: dict[tuple[Any, ...], int] = {}

    def index(self, row: Term | Proof) -> int:
        return self.term(row) if isinstance(row, Term) else self.node(row)

    def term(self, term: Term) -> int:
        index = self._terms.get(term)
        if index is None:
            args = [self.term(arg) for arg in term.args]
            label = list(term.value) if term.op == "schema" else str(term.value)
            self._terms[term] = index = len(self.terms)
            self.terms.append([term.op, *args] if term.value is None else [term.op, label, *args])
        return index

    def datum(self, datum: object) -> object:
        if isinstance(datum, Term):
            return self.term(datum)
        if isinstance(datum, tuple | list):
            return tuple([self.datum(part) for part in datum])
        return f"${datum}" if isinstance(datum, str) else str(fmpz(int(datum)))  # type: ignore[call-overload]

    def node(self, proof: Proof) -> int:
        done, stack = self._nodes, [proof]
        while stack:
            waiting = [premise for premise in stack[-1].premises if premise not in done]
            if waiting:
                stack += reversed(waiting)
            elif (node := stack.pop()) not in done:
                premises = tuple([done[premise] for premise in node.premises])
                row = (node.rule, self.term(node.conclusion), premises, *map(self.datum, node.data))
                done[node] = self._rows.setdefault(row, len(self.nodes))
                if done[node] == len(self.nodes):
                    self.nodes.append(list(row))
        return done[proof]


def _number(text: str) -> fmpq:
    if len(text) > MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS:,} digits")
    match = _RATIONAL.fullmatch(text)
    if match is None:
        raise ValueError("a number is malformed")
    return fmpq(fmpz(match[1]), fmpz(match[2] or 1))


class TableReader:
    """Malformed rows raise the errors of Python's own containers, or the kernel's `Rejected`."""

    def __init__(self, terms: list[Row], nodes: list[Row]) -> None:
        self.terms: dict[int, Term] = {}
        self.nodes: dict[int, Proof] = {}
        known, proofs = self.terms, self.nodes
        for index, (op, *args) in enumerate(terms):
            value = self.label(op, args.pop(0)) if args and type(args[0]) is not int else None
            known[index] = make(op, *[known[arg] for arg in args], value=value)
        for index, (rule, conclusion, premises, *data) in enumerate(nodes):
            data = [self.datum(datum) for datum in data]
            proofs[index] = Proof(str(rule), known[conclusion], [proofs[p] for p in premises], data)

    @cached_property
    def _indices(self) -> dict[Term | Proof, int]:
        return {row: index for table in (self.terms, self.nodes) for index, row in table.items()}

    def index(self, row: Term | Proof) -> int:
        """-1 for what was not read from these tables."""
        return self._indices.get(row, -1)

    def label(self, op: str, label: Any) -> object:
        if op == "schema":
            return tuple(map(str, label))
        return _number(label) if op == "num" else int(label) if op == "bound" else label

    def datum(self, datum: Any) -> object:
        if type(datum) is int:
            return self.terms[datum]
        if type(datum) is list:
            return tuple([self.datum(part) for part in datum])
        return datum[1:] if datum.startswith("$") else int(datum)
