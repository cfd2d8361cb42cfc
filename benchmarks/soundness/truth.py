# mypy: allow-untyped-calls
"""Whether what the kernel accepted is true, by the oracle. None means that it cannot tell."""

from collections.abc import Collection, Iterable, Mapping
from random import Random
from typing import Any

from proofs.kernel.terms import BOUND, ZERO, Term, num, subterms
from proofs.kernel.verdicts import Claim, Evidence, Finding
from tests.kernel import models, oracle

from .forgeries import TINY
from .reading import SAMPLED, SCALE, CarefulOracle, Reading, Unreliable, confirms

POINTS = 6
LARGE = (10, 100, 10**4, 10**100)
EXPECTED = {
    Finding.PROVED: (Reading.TRUE, Reading.EXCLUDED),
    Finding.VACUOUS: (Reading.EXCLUDED,),
    Finding.REFUTED: (Reading.FALSE,),
    Finding.UNDEFINED: (Reading.UNDEFINED,),
    Finding.CONSISTENT: (Reading.TRUE, Reading.FALSE, Reading.UNDEFINED),
}


def _numbers(formulas: Iterable[Term]) -> list[Term]:
    """Where a formula is likely to be tight: at its own numerals, and just beside them."""
    values = [part.value for part in subterms(ZERO, *formulas) if part.op == "num"]
    return [num(near) for x in values for near in (x, x, -x, x + TINY / 2, x - TINY / 2)]


def of_finding(
    rng: Random, claim: Claim, evidence: Evidence, tight: Mapping[str, Term]
) -> bool | None:
    """A general finding is tried at a point where the original was tight, and at others."""
    formulas = [claim.statement, *claim.hypotheses]
    names, numbers = sorted(frozenset().union(*[f.free for f in formulas])), _numbers(formulas)
    points = [{name: rng.choice(numbers) for name in names} for _ in range(POINTS)]
    points[0] |= tight
    if evidence.finding not in (Finding.PROVED, Finding.VACUOUS):
        points = [points[0] | dict(evidence.point)]
    points = points if names else points[:1]
    try:
        found = {confirms(claim, point, *EXPECTED[evidence.finding]) for point in points}
    except TypeError:  # a number was given to a function symbol
        return None
    return None if found == {None} else False not in found


class _Total(CarefulOracle):
    """A quantifier over a set ranges over just that set, as core formulas need."""

    def compute(self, term: Term, stack: tuple[Any, ...]) -> Any:
        body = term.args[0] if term.op == "forall" else term
        guard = body.args[0] if term.op == "forall" and body.op == "implies" else term
        if term.op == "forall" and guard.op == "in" and guard.args[0] is BOUND:
            members = oracle.as_set(self.value(guard.args[1], (0, *stack)))
            return all(self.value(body, (x, *stack)) for x in members)
        return super().compute(term, stack)


def of_inference(assumed: Collection[Term], conclusion: Term) -> bool | None:
    """On small models of the assumptions. A failure is tried again at five times the digits, and
    with wider quantifiers, since a false universal assumption can hold of a few values."""
    found = _on_models(assumed, conclusion, SCALE, wide=False)
    return _on_models(assumed, conclusion, 5 * SCALE, wide=True) if found is False else found


def _further(values: Iterable[Any]) -> list[Any]:
    """Large numbers, and the members of the sets and the outcomes of the laws among `values`."""
    inner = [x for value in values if isinstance(value, frozenset | oracle.Law) for x in value]
    return [*inner, *map(oracle.real, LARGE)]


def _on_models(assumed: Collection[Term], conclusion: Term, scale: int, wide: bool) -> bool | None:
    formulas = [*sorted(assumed, key=repr), conclusion]
    parts = list(subterms(*formulas))
    if any(part.op in SAMPLED - {"forall"} for part in parts):
        return None
    closed = [part for part in parts if part.sort == "v" and not part.loose]

    def reader(model: Mapping[str, Term], _: object) -> _Total:
        total = _Total(model, total=True)
        if any(part.op == "forall" for part in parts):
            total.universe = [*oracle.UNIVERSE[:6], *map(total.value, closed)]
            total.universe += _further(total.universe) if wide else []
        return total

    with oracle.precision(scale):
        try:
            found = models.models(formulas, 3, 12, reader, _numbers(formulas))
            truths = [bool(total.value(conclusion)) for _, total in found]
        except (Unreliable, LookupError, TypeError, AttributeError):  # kinds that it cannot model
            return None
    return all(truths) if truths else None
