"""What a formula says once its negations are pushed inwards."""

from ...kernel.logic import literal
from ...kernel.terms import Term, make
from .build import denial


def conjuncts(formula: Term) -> list[Term] | None:
    """The parts of a formula that says that they all hold."""
    core, truth = literal(formula, True)
    if core.op == "and" and truth:
        return list(core.args)
    if core.op == "iff" and truth:
        return [make("implies", *core.args), make("implies", *core.args[::-1])]
    if core.op in ("or", "implies") and not truth:
        return [denial(part) for part in disjuncts(core) or ()]
    return None


def disjuncts(formula: Term) -> list[Term] | None:
    core, truth = literal(formula, True)
    if core.op in ("or", "implies") and truth:
        return list(core.args) if core.op == "or" else [denial(core.args[0]), core.args[1]]
    if core.op in ("and", "iff") and not truth:
        return [denial(part) for part in conjuncts(core) or ()]
    return None


def plainest(formula: Term) -> Term:
    """Without double negations, and with a negated inequality turned around."""
    core, truth = literal(formula, True)
    return core if truth else denial(core)
