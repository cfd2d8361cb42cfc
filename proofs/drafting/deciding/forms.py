"""The form in which a derivation states a formula, and what keeps a formula out of one."""

from __future__ import annotations

from collections.abc import Container

from ...documents.mathematics.paper import relations
from ...kernel.terms import ONE, Term, make, substitute, subterms, var
from ...notation.vocabulary import WORDS
from ...scanning.arithmetic.interpretation import Unfit, interpret
from ...scanning.skips import Skip
from ...scanning.text.statements import behind
from ...transforms import Visit, transform
from ..entries import Facts
from ..writing.expressions import unwritable

OVER_SETS = ("sup", "inf", "expect", "probability")
_SIZES = ("n", "N", "m", "T")
_SEPARATORS = ("versus", "semicolon")


def directly_about(term: Term, facts: Facts) -> Facts:
    """The facts that have no letters but those behind the term."""
    letters = behind(term, facts)
    return tuple(fact for fact in facts if fact.letters <= letters)


def parts_behind(term: Term, facts: Facts) -> list[Term]:
    letters = behind(term, facts)
    return list(subterms(term, *(fact.term for fact in facts if fact.symbol in letters)))


def uninterpreted(term: Term, facts: Facts) -> list[str]:
    """The functions and sequences behind a term of which the kernel knows nothing."""
    heads = (p.args[0] if p.op == "at" else p for p in parts_behind(term, facts) if p.args)
    names = {head.value for head in heads if head.op in ("call", "holds", "var")}
    return sorted(names - {fact.symbol for fact in facts} | unknown_sets(term))


def unknown_sets(term: Term) -> set[str]:
    """Those under a supremum or a mean, which has no value unless more is assumed of them."""
    domains = (part.args[0] for part in subterms(term) if part.op in OVER_SETS)
    return {domain.value for domain in domains if domain.op == "var"}


def lacks_limits(term: Term) -> bool:
    return any(x.startswith("range_of_") or x in ("first_index", "last_index") for x in term.free)


def separated(call: Term) -> list[Term]:
    """The arguments of `D(p ‖ q)` or `f(x; a, b)`, which the parser takes for one."""
    if call.op != "call" or len(call.args) != 1 or call.args[0].value not in _SEPARATORS:
        return []
    found = list(call.args[0].args)
    while found and found[-1].op == "pair":
        found += found.pop().args
    return found


def as_written(term: Term, defined: Container[str] = ()) -> Term:
    """A sum that leaves out its limits runs from 1 to the letter that counts, the mean is `E_`,
    and a `defined` function takes its arguments one by one."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op != "call":
            return None
        args = (part.value in defined and separated(part)) or part.args
        name = part.value + "_" * (part.value in WORDS)
        return make("call", *(walk(arg, level) for arg in args), value=name)

    size = var(next((name for name in _SIZES if name in term.free), _SIZES[0]))
    summed = [part.args[0] for part in subterms(term) if part.op in ("sum", "product")]
    unstated = [x.value for x in summed if x.op == "var" and x.value.startswith("range_of_")]
    values = dict.fromkeys(unstated, make("between", ONE, size))
    return transform(substitute(term, values | {"first_index": ONE}), visit)


def obstacle(term: Term, not_scalars: frozenset[str]) -> str | None:
    """Why a term does not say of real numbers what the document says."""
    if lacks_limits(term):
        return "an index in it has no range"
    if "dots" in term.free:
        return f"it is not plain arithmetic ({Skip.DOTS})"
    try:
        for relation, _ in relations(term):
            interpret(relation, [], ())
    except Unfit as error:
        return f"it is not plain arithmetic ({error.reason})"
    if _has_matrices(term, not_scalars):
        return "it calculates with vectors or matrices, and the kernel with numbers"
    return unwritable(term)


def _has_matrices(term: Term, not_scalars: frozenset[str]) -> bool:
    """Inside uninterpreted notation, they may be added and scaled."""
    if term.op in ("lt", "le", "gt", "ge") and len(term.free) == 1:
        not_scalars = frozenset()  # the letter is a vector somewhere else

    def is_matrix(part: Term) -> bool:
        if part.op in ("var", "call"):
            is_marked: bool = part.value.startswith(("bf_", "vec_", "transpose"))
            return is_marked or (part.op == "var" and part.value in not_scalars)
        return part.op not in ("at", "indicator") and any(map(is_matrix, part.args))

    products = (part.args for part in subterms(term) if part.op == "mul")
    return is_matrix(term) or any(sum(map(is_matrix, args)) > 1 for args in products)
