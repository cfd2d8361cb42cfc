"""Which parts of a term are constants, and which are unknowns to arithmetic."""

from flint import arb, fmpq

from ...kernel.errors import Rejected
from ...kernel.evaluation import Evaluator, Value, enclosure
from ...kernel.intervals import Interval
from ...kernel.terms import Term
from .algebra import (
    atoms,
    cached,
    local_parts,
    operators,
)

BRIEF_SHARE = 200
FUNCTIONS = ("exp", "log", "sqrt", "sin", "cos", "atan", "erf", "gamma", "floor")
_COMPARISONS = ("lt", "le", "eq", "integer")
CONNECTIVES = ("and", "or", "not", "implies", "iff", "true", "false")
ELEMENTARY = frozenset(["num", "add", "mul", "div", "pow", "max", "binomial", "if", "pi"]).union(
    FUNCTIONS, _COMPARISONS, CONNECTIVES
)


class Brief(Evaluator):
    """Gives up early: tables of maps and laws are slow to build, and seldom what is needed."""

    def spend(self, amount: int) -> None:
        super().spend(amount * BRIEF_SHARE)


@cached
def closed_value(term: Term) -> Value:
    """By the kernel's evaluator; None if it cannot tell."""
    try:
        return (Brief() if operators(term) & {"iid", "maps"} else Evaluator()).value(term)
    except Rejected:
        return None


def constant_value(term: Term) -> arb | None:
    value = closed_value(term)
    if type(value) not in (fmpq, Interval):
        return None
    low, high = enclosure(value)
    return low.union(high)


@cached
def unknowns(term: Term) -> tuple[Term, ...]:
    """The variables of a term, and its parts that are opaque to arithmetic."""
    if term.op not in ELEMENTARY:
        fixed = not term.free and term.sort == "v" and constant_value(term) is not None
        return () if fixed else (term,)
    found = tuple(dict.fromkeys(item for arg in term.args for item in unknowns(arg)))
    return (term,) if term.op == "if" and any(item.sort == "f" for item in found) else found


@cached
def is_plain(term: Term) -> bool:
    """Whether it is made of variables and elementary functions alone."""
    return operators(term) <= ELEMENTARY | {"var"}


@cached
def is_arithmetic(term: Term) -> bool:
    return all(unknown.op == "var" for unknown in unknowns(term))


@cached
def functions_in(term: Term) -> tuple[Term, ...]:
    """The elementary functions of unknowns in a term, and the conditions on them."""
    return tuple(atom for atom in local_parts(term) if unknowns(atom) not in ((), (atom,)))


def variables_in_functions(polynomial: Term) -> list[Term]:
    inside = [
        u for atom in atoms(polynomial) if atom.op != "var" for u in unknowns(atom) if u is not atom
    ]
    return [u for u in dict.fromkeys(inside) if u.op == "var"]
