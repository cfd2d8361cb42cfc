"""Writes out the definitions in a formula."""

from __future__ import annotations

from collections.abc import Mapping

from ...kernel.terms import Term, abstract, fill, make, substitute, subterms, var
from ...transforms import Visit, transform
from ..text.letters import names
from .interpretation import CALCULUS


def with_definitions(term: Term, values: Mapping[str, Term]) -> Term:
    """In `d/dx y` with `y = x^2`, the two `x` are one."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op not in (*CALCULUS, "sum", "product") or part.loose:
            return None
        *outer, body = part.args
        if part.value not in body.free:
            return None
        return part.with_args([*outer, abstract(fill(body, var(part.value)), part.value)])

    def as_call(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op != "at" or part.args[0].op != "var" or part.args[0].value not in data:
            return None
        return make("call", walk(part.args[1], level), value=part.args[0].value)

    if term.free.isdisjoint(values):
        return term
    data = {name for name, value in values.items() if value.op == "lambda"}
    term = transform(term, as_call) if data else term
    indexed = {part.args[0].value for part in subterms(term) if part.op == "at"}
    called = names(term, "call")
    usable = {
        name: value
        for name, value in values.items()
        if name not in indexed and (name in called) == (name in data)
    }
    written = substitute(term, usable)
    return term if written is term else transform(written, visit)
