"""Tries a formula that no item accounts for, under what its section and its sentence assume.

It is quiet: a formula counts as false only where the text asserts it, every reading is refuted,
and the range of every letter is known.
"""

from __future__ import annotations

from collections.abc import Callable, Container

from flint import fmpq

from ...kernel.terms import Term, make, not_, num, subterms
from ...outline import Context, Item, Kind
from ...results import Result, Verdict
from ..assertions import Assertion
from ..mathematics.occurrences import Occurrence
from ..mathematics.paper import SIDED

Decide = Callable[[Term, Context], Result]
_IRRATIONAL, _LEAST_ROUNDED = ("sqrt", "log", "exp"), 100  # as in "√213600 = 462"
_IMAGINARY = "i"  # unbound, it may be no real number


def _depends_on(term: Term, context: Context) -> set[str]:
    """The undefined letters behind a term."""
    letters = set(term.free)
    for item in reversed(context.definitions):
        if item.symbol in letters:
            letters = letters - {item.symbol} | item.term.free
    return letters


def relevant(context: Context, term: Term) -> Context:
    """Without the hypotheses that share no letter with a term, even through others."""
    letters, others = (
        _depends_on(term, context),
        {h: _depends_on(h.term, context) for h in context.hypotheses},
    )
    while linked := [item for item, theirs in others.items() if theirs & letters or not theirs]:
        for item in linked:
            letters |= others.pop(item)
    return Context(tuple(h for h in context.hypotheses if h not in others), context.definitions)


def _rounded(term: Term, units: dict[Term, fmpq]) -> Term:
    """After `=` or `≈`, a decimal may be one unit out, and more if it comes from other decimals."""
    if term.op not in ("eq", "approx"):
        return term
    value, printed = term.args[:2]
    size = printed.args[0] if printed.op == "neg" else printed
    if size.op != "num":
        return term
    parts, unit = list(subterms(value)), units.get(size, fmpq(1))
    inputs = [x for x in parts if x.op == "num" and x.value and units.get(x, 1) < 1]
    irrational = size.value >= _LEAST_ROUNDED and any(x.op in _IRRATIONAL for x in parts)
    if term.op == "eq" and unit == 1 and not inputs and not irrational:
        return term
    spread = sum((units[x] / x.value for x in inputs), fmpq(0)) * size.value
    return make("approx", value, printed, num(unit + spread))


class Trial:
    """`unreadable` are letters that mean something else in a formula than to the prover."""

    def __init__(self, decide: Decide, unreadable: Container[str] = ()) -> None:
        self._decide, self._unreadable = decide, unreadable

    def terms(self, found: Occurrence) -> list[Term]:
        """The readings, if all of them are statements that the kernel interprets."""
        clear = [
            reading.term
            for reading in found.readings
            if reading.term.sort == "f" and not reading.opaque
            if not any(name in self._unreadable for name in reading.term.free)
        ]
        return clear if len(clear) == len(found.readings) else []

    def verdict(self, assertion: Assertion, context: Context, needs_proof: bool) -> Result | None:
        """A proof, a refutation or None. Unless a proof is needed, only what may fail is tried."""
        found, read_all = assertion.occurrence, True
        for condition in assertion.conditions:
            terms = self.terms(condition)
            read_all &= len(terms) == 1
            for term in terms if len(terms) == 1 else ():
                item = Item(Kind.HYPOTHESIS, condition.text, condition.text, term)
                context = context.then(item)
        terms = [
            _rounded(term, found.link.units if found.link else {}) for term in self.terms(found)
        ]
        may_fail = read_all and not assertion.hedged and all(_is_claim(t, context) for t in terms)
        if not terms or not (may_fail or needs_proof):
            return None
        results = [self.outcome(term, context) for term in terms]
        if results[0].verdict is Verdict.PROVED:
            return results[0]
        refuted = may_fail and all(result.verdict is Verdict.REFUTED for result in results)
        if refuted and all(self._is_wrong(assertion, term, context) for term in terms):
            return results[0]
        return None

    def _is_wrong(self, assertion: Assertion, term: Term, context: Context) -> bool:
        """A counterexample is not enough against an equation to solve, or if a range is unknown."""
        left, right = (_depends_on(side, context) for side in term.args[:2])
        stated = {found.text for found in assertion.conditions}
        bounds = [item for item in context.hypotheses if item.term.op != "integer"]
        known = {
            x for item in bounds if item.name not in stated for x in _depends_on(item.term, context)
        }
        # The text's conditions may be only some of them, so they count for one letter alone.
        quantified = len(left | right) == 1 and any(
            item.name in stated and item.term.free == left | right for item in bounds
        )
        if quantified or (left | right <= known and (assertion.chained or left == right)):
            return True
        return self._never_holds(term, context)

    def outcome(self, term: Term, context: Context) -> Result:
        """The arithmetic hypotheses go first, alone: the others make a point hard to find."""
        whole, plain = relevant(context, term), relevant(context.arithmetic(), term)
        result = self._decide(term, plain)
        if result.ok or plain == whole:
            return result
        settled = result.verdict is Verdict.REFUTED and self._never_holds(term, context)
        return result if settled else self._decide(term, whole)

    def _never_holds(self, term: Term, context: Context) -> bool:
        return self._decide(not_(term), relevant(context.arithmetic(), term)).ok


def _is_claim(term: Term, context: Context) -> bool:
    """A relation with an undefined letter alone on one side introduces it, or restricts it."""
    defined = {item.symbol for item in context.definitions}
    if term.op not in SIDED or _IMAGINARY in term.free:
        return False
    for part in subterms(term):
        if part.op == "at" or (part.op in ("call", "holds") and part.value not in defined):
            return False
    left, right = term.args[:2]
    if any(side.op == "var" and side.value not in defined for side in (left, right)):
        return term.op != "eq" and left.free == right.free
    return not (term.op == "eq" and left.op in ("e", "pi"))
