"""Fills in dots whose first terms are special cases, as in `1 + x + x^2 + ... + x^n`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from ...kernel.errors import Rejected
from ...kernel.meaning import core
from ...kernel.terms import ZERO, Term, abstract, make, num, substitute, subterms, var
from ...prover.symbolic.algebra import normal, replace
from ...prover.symbolic.unknowns import closed_value
from ...transforms import Visit, transform

_INDEX, _DOTS = var("dots_index"), var("dots")
_BINDERS = {"add": "sum", "mul": "product"}
_FIRST_INDICES = range(4)


def filled(term: Term) -> Term:
    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        is_dotted = part.op == "call" and part.value == "dotted" and not part.loose
        return _series(part.args[0]) if is_dotted and part.args[0].op in _BINDERS else None

    return transform(term, visit) if "dotted" in term.free else term


def _series(written: Term) -> Term | None:
    """The general term must give every term that is shown: two before a last, or else three."""
    if written.args.count(_DOTS) != 1:
        return None
    place = written.args.index(_DOTS)
    shown, last = written.args[:place], written.args[place + 1 :]
    if len(last) > 1 or len(shown) + len(last) < 3:
        return None
    for high, general in _patterns(last[0] if last else shown[-1], bool(last)):
        for low in _FIRST_INDICES:
            values = (substitute(general, {_INDEX.value: num(low + k)}) for k in range(len(shown)))
            if all(map(_are_equal, shown, values)):
                domain = make("between", num(low), high) if last else make("from", num(low))
                return make(
                    _BINDERS[written.op], domain, abstract(general, _INDEX.value), value="k"
                )
    return None


def _patterns(item: Term, is_last: bool) -> Iterator[tuple[Term, Term]]:
    """Each part that may be the index, and the term with the index in its place."""
    for part in subterms(item):
        is_shifted = part.op in ("add", "sub") and [x.op for x in part.args] == ["var", "num"]
        if (part.op == "var" or is_shifted) if is_last else part.op == "num":
            yield part, replace(item, {part: _INDEX})


def _worked_out(part: Term, level: int, walk: Visit) -> Term | None:
    value = None if part.free or part.loose else closed_value(part)
    return num(value) if isinstance(value, fmpq) else None


def _are_equal(shown: Term, general: Term) -> bool:
    with suppress(Rejected):
        return normal(transform(core(shown - general), _worked_out)) is ZERO
    return False
