"""A formula's readings that fit the letters, the logarithms and the definitions of its document."""

from __future__ import annotations

from ...documents.mathematics.occurrences import Occurrence
from ...kernel.errors import Rejected
from ...kernel.terms import BOUND, Term, make, subterms, var
from ...prover.symbolic.algebra import replace
from ...transforms import Visit, transform
from .in_force import InForce
from .letters import Letters
from .logarithms import USUAL_BASES, in_base

_OF_CONSTANTS = ("sqrt", "sin", "cos", "tan")
_DEEPEST = 100  # leaves room to build on a term


def terms_of(
    found: Occurrence, letters: Letters, log_base: Term | None, in_force: InForce
) -> tuple[Term, ...]:
    """The usual one first. There are none if it is too large."""
    bases = [log_base] if log_base else USUAL_BASES
    terms = letters.fitting(_named(reading.term) for reading in found.readings)
    try:
        terms = [_differentiated(in_base(t, base), in_force) for base in bases for t in terms]
        terms = [_with_shares(term, found, letters, in_force) for term in terms]
    except (Rejected, RecursionError):
        return ()
    return tuple(dict.fromkeys(terms)) if all(t.depth < _DEEPEST for t in terms) else ()


def _with_shares(term: Term, found: Occurrence, letters: Letters, in_force: InForce) -> Term:
    """After "let 0 < π < 1" it is a letter, except where it looks like the constant."""
    for name in ("pi", "e") if letters.shares else ():
        constant, letter = make(name), var(f"{name}_")
        is_plain = not any(
            p.op in _OF_CONSTANTS and constant in subterms(p) for p in subterms(term)
        )
        if (name, found.number) in letters.shares or (in_force.about(letter.value) and is_plain):
            term = replace(term, {constant: letter})
    return term


def _named(term: Term) -> Term:
    """A word in a formula, such as SE, is a name like any letter."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        is_word = part.op == "call" and part.value == "text"
        return walk(part.args[0], level) if is_word else None

    return transform(term, visit) if "text" in term.free else term


def _differentiated(term: Term, in_force: InForce) -> Term:
    """With `f'(x)` as a derivative, where the text has defined `f`."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op != "call" or len(part.args) != 1 or not part.value.endswith("_prime"):
            return None
        name = part.value.removesuffix("_prime")
        inner = walk(make("call", BOUND, value=name), level + 1)
        if inner.op == "call" and not any(f.term.op == "lambda" for f in in_force.about(name)):
            return None
        label = part.args[0].value if part.args[0].op == "var" else "t"
        return make("derivative", walk(part.args[0], level), inner, value=label)

    return transform(term, visit) if any(x.endswith("_prime") for x in term.free) else term
