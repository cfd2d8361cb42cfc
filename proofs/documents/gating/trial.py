"""Tries a formula that no item accounts for, under what its section and its sentence assume.

It is quiet: a formula counts as false only where the text asserts it, every reading is refuted,
and the range of every letter is known.
"""

from __future__ import annotations

from collections.abc import Callable, Container

from flint import fmpq

from ...kernel.terms import Term, make, not_, num, subterms, var
from ...outline import Context, Item, Kind
from ...results import Result, Verdict
from ..assertions import Assertion
from ..mathematics.occurrences import Occurrence
from ..mathematics.paper import SIDED

Decide = Callable[[Term, Context], Result]
_IRRATIONAL, _LEAST_ROUNDED = ("sqrt", "log", "exp"), 100  # as in "√213600 = 462"
_SIZED = ("between", "iid")
_IMAGINARY = "i"  # unbound, it may be no real number


def _behind(term: Term, context: Context) -> list[Item]:
    """The definitions that a term uses, directly or through others."""
    letters, found = set(term.free), []
    for item in reversed(context.definitions):
        if item.symbol in letters:
            letters |= item.term.free
            found.append(item)
    return found


def _depends_on(term: Term, context: Context) -> set[str]:
    """The undefined letters behind a term."""
    definitions = _behind(term, context)
    letters = set(term.free).union(*(item.term.free for item in definitions))
    return letters - {item.symbol for item in definitions}


def _relevant(context: Context, term: Term) -> Context:
    """Without the hypotheses that share no letter with a term, even through others."""
    letters = _depends_on(term, context)
    others = {item: _depends_on(item.term, context) for item in context.hypotheses}
    while linked := [item for item, theirs in others.items() if theirs & letters or not theirs]:
        for item in linked:
            letters |= others.pop(item)
    return Context(tuple(h for h in context.hypotheses if h not in others), context.definitions)


def _without_values(context: Context, letters: frozenset[str]) -> Context:
    """A claim for all n speaks of more than the n of a worked example."""

    def is_value(term: Term) -> bool:
        is_equation = term.op == "eq" and term.args[0].op == "var" and not term.args[1].free
        return is_equation and term.free <= letters

    kept = tuple(item for item in context.hypotheses if not is_value(item.term))
    return Context(kept, context.definitions)


def _only_sizes(letters: set[str], context: Context) -> bool:
    """Whether the hypotheses on sets and laws use these letters only to count, as in 1..M."""
    arithmetic = context.arithmetic().hypotheses
    others = [item for item in context.hypotheses if item not in arithmetic]
    others += [definition for item in others for definition in _behind(item.term, context)]
    return not any(
        arg.op == "var" and arg.value in letters
        for part in subterms(*(item.term for item in others))
        if part.op not in _SIZED
        for arg in part.args
    )


def _with_integers(context: Context, letters: set[str]) -> Context:
    for letter in sorted(letters):
        name = f"{letter} is an integer"
        context = context.then(Item(Kind.HYPOTHESIS, name, name, make("integer", var(letter))))
    return context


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
        found, context = assertion.occurrence, _without_values(context, assertion.universal)
        conditions = {condition: self.terms(condition) for condition in assertion.conditions}
        for condition, readings in conditions.items():
            if len(readings) == 1:
                name = condition.text
                context = context.then(Item(Kind.HYPOTHESIS, name, name, readings[0]))
        units = found.link.units if found.link else {}
        terms = [_rounded(term, units) for term in self.terms(found)]
        is_clear = not assertion.hedged and all(len(r) == 1 for r in conditions.values())
        may_fail = is_clear and all(_is_claim(term, context, assertion.universal) for term in terms)
        if not terms or not (may_fail or needs_proof):
            return None
        results = [self._tried(assertion, term, context) for term in terms]
        if results[0].verdict is Verdict.PROVED:
            return results[0]
        if may_fail and assertion.whole and _all_refuted(results):
            context = _with_integers(context, _depends_on(terms[0], context))
            results = [self._tried(assertion, term, context) for term in terms]
        is_refuted = may_fail and _all_refuted(results)
        if is_refuted and all(self._is_wrong(assertion, term, context) for term in terms):
            return results[0]
        return None

    def _tried(self, assertion: Assertion, term: Term, context: Context) -> Result:
        letters = _letters_at_stake(assertion, term, context)
        is_closed = letters <= assertion.universal or (
            letters <= assertion.ranged and _only_sizes(letters, context)
        )
        return self.outcome(term, context, bool(letters) and is_closed)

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
        is_known = left | right <= known and (assertion.chained or left == right)
        is_universal = _letters_at_stake(assertion, term, context) <= assertion.universal
        if (quantified or is_known or is_universal) and not assertion.narrowed:
            return True
        return self._never_holds(term, context)

    def outcome(self, term: Term, context: Context, is_closed: bool = False) -> Result:
        """The arithmetic hypotheses go first, alone: the others make a point hard to find.

        They are enough against a closed claim, one that gives the range of its every letter.
        """
        whole, plain = _relevant(context, term), _relevant(context.arithmetic(), term)
        result = self._decide(term, plain)
        if result.ok or plain == whole:
            return result
        if result.verdict is Verdict.REFUTED and (is_closed or self._never_holds(term, context)):
            return result
        return self._decide(term, whole)

    def _never_holds(self, term: Term, context: Context) -> bool:
        return self._decide(not_(term), _relevant(context.arithmetic(), term)).ok


def _all_refuted(results: list[Result]) -> bool:
    return all(result.verdict is Verdict.REFUTED for result in results)


def _letters_at_stake(assertion: Assertion, term: Term, context: Context) -> set[str]:
    """The letters and functions behind a claim and its conditions."""
    conditions = [reading.term for found in assertion.conditions for reading in found.readings]
    return set().union(*(_depends_on(part, context) for part in (term, *conditions)))


def _is_claim(term: Term, context: Context, universal: frozenset[str]) -> bool:
    """A relation with an undefined letter alone on one side introduces it, or restricts it.

    That cannot be so if the text has "for all" before each letter.
    """
    defined = {item.symbol for item in context.definitions}
    if term.op not in SIDED or _IMAGINARY in term.free:
        return False
    for part in subterms(term):
        if part.op == "at" or (part.op in ("call", "holds") and part.value not in defined):
            return False
    left, right = term.args[:2]
    if any(side.op == "var" and side.value not in defined for side in (left, right)):
        return term.op != "eq" and (left.free == right.free or term.free <= universal)
    return not (term.op == "eq" and left.op in ("e", "pi"))
