"""The letters whose sign may be used in comparing formulas, as in `sqrt(x**2) = x`."""

from ...kernel.meaning import core
from ...kernel.terms import Term, var
from ...outline import Context, Outline

_KEEP_SIGN = ("add", "mul", "div")


def _is_nonnegative(term: Term, known: set[Term]) -> bool:
    if term.op in _KEEP_SIGN:
        return all(_is_nonnegative(arg, known) for arg in term.args)
    if term.op == "pow":
        return _is_nonnegative(term.args[0], known)
    if term.op == "sum":
        return _is_nonnegative(term.args[1], known)
    return term in known or term.op in ("sqrt", "exp") or (term.op == "num" and term.value >= 0)


def _nonnegative(context: Context) -> set[Term]:
    """The letters that a hypothesis or a definition plainly keeps from being negative."""
    bounds = []
    for formula in (core(item.term) for item in context.hypotheses):
        for part in formula.args if formula.op == "and" else [formula]:
            if part.op in ("lt", "le", "eq"):
                bounds.append(part.args[::-1] if part.op == "eq" else part.args)
    bounds += [(core(item.term), var(str(item.symbol))) for item in context.definitions]
    found: set[Term] = set()
    for low, high in bounds:
        if high.op == "var" and _is_nonnegative(low, found):
            found.add(high)
    return found


def always_nonnegative(outline: Outline) -> set[Term]:
    """The letters that are not negative in any claim that mentions them."""
    signed: set[Term] = set()
    unsigned: set[str] = set()
    known: dict[Context, set[Term]] = {}
    for item, context in outline.contexts.items():
        if not item.given:
            if context not in known:
                known[context] = _nonnegative(context)
            signed |= known[context]
            unsigned |= item.term.free - {term.value for term in known[context]}
    return {term for term in signed if term.value not in unsigned}
