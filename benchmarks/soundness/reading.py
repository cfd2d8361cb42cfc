# mypy: allow-untyped-calls
"""What a claim says at a point, by the tests' oracle at 700 digits. It shares no logic with the
kernel, and gives None where it cannot be relied on."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from proofs.kernel.terms import Term, substitute, subterms
from proofs.kernel.verdicts import Claim
from tests.kernel import oracle

SCALE = 10  # 700 digits, of which those after the 200th decimal place are taken for rounding
LARGEST = oracle.mp.mpf(10) ** 450
# Each operator's cost grows with its arguments.
MODEST = {"between": 300, "binomial": 300, "gamma": 300, "factorial": 300, "iid": 4}
MODEST |= dict.fromkeys(("exp", "sinh", "cosh", "tanh"), 150) | {"erf": 12}
SAMPLED = {"forall", "exists", "limit", "tends", "continuous", "normal", "from", "interval"}
SAMPLED |= {"integral_from", "integral_to", "integral_all", "growth", "measurable"}


class Reading(StrEnum):
    TRUE = "true"
    FALSE = "false"
    UNDEFINED = "undefined"
    EXCLUDED = "excluded"  # a hypothesis is false or undefined


class Unreliable(Exception):
    pass


class CarefulOracle(oracle.Oracle):
    """Gives up where the oracle would be slow, or would take a tiny number for 0."""

    def number(self, value: Any) -> Any:
        if not isinstance(value, oracle.mp.mpf | int):
            raise Unreliable  # it cannot get a set, a map or a law back from its number
        return oracle.real(value)

    def compute(self, term: Term, stack: tuple[Any, ...]) -> Any:
        if term.op in ("var", "call", "holds") and term.value not in self.symbols:
            raise Unreliable
        if term.op in ("integral", "integrable_on") and _degree(term.args[-1]) > 5:
            raise Unreliable
        if term.op in MODEST or term.op == "pow":
            watched = term.args[-1:] if term.op in ("pow", "iid") else term.args
            sizes = [abs(oracle.real(self.value(arg, stack))) for arg in watched]
            if max(sizes) > MODEST.get(term.op, 100):
                raise Unreliable
        value = super().compute(term, stack)
        if isinstance(value, oracle.mp.mpf) and abs(value) > LARGEST:
            raise Unreliable
        return value


def _degree(body: Term) -> float:
    """In the innermost bound variable."""
    if not body.loose or body.op == "bound":
        return float(bool(body.loose))
    degrees = [_degree(arg) for arg in body.args]
    if body.op == "pow" and body.args[1].op == "num" and body.args[1].value in range(6):
        return degrees[0] * int(body.args[1].value)
    if body.op in ("add", "sub", "neg"):
        return max(degrees)
    return sum(degrees) if body.op == "mul" else float("inf")


def _holds(reader: CarefulOracle, formula: Term) -> Reading:
    try:
        return Reading.TRUE if reader.value(formula) else Reading.FALSE
    except oracle.Undefined:
        return Reading.UNDEFINED


def reading(claim: Claim, point: Mapping[str, Term], scale: int = SCALE) -> Reading | None:
    formulas = [claim.statement, *claim.hypotheses]
    for name, value in reversed(claim.definitions):
        formulas = [substitute(formula, {name: value}) for formula in formulas]
    if any(part.op in SAMPLED for part in subterms(*formulas, *point.values())):
        return None
    with oracle.precision(scale):
        try:
            reader = CarefulOracle(point)
            if any(_holds(reader, hypothesis) is not Reading.TRUE for hypothesis in formulas[1:]):
                return Reading.EXCLUDED
            return _holds(reader, formulas[0])
        except oracle.Undefined:  # the point itself has no value
            return Reading.EXCLUDED
        except Unreliable:
            return None


def confirms(claim: Claim, point: Mapping[str, Term], *expected: str) -> bool | None:
    """Whether the reading is an expected one. Another is first tried at five times the digits."""
    for scale in (SCALE, 5 * SCALE):
        found = reading(claim, point, scale)
        if found is None or found in expected:
            return None if found is None else True
    return False


def digits_of(term: Term, point: Mapping[str, Term], places: int) -> int | Reading | None:
    """The value times `10**places`, rounded."""
    with oracle.precision(SCALE):
        try:
            return int(oracle.mp.nint(oracle.real(CarefulOracle(point).value(term)) * 10**places))
        except oracle.Undefined:
            return Reading.UNDEFINED
        except Unreliable:
            return None
