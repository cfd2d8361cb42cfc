"""`best_constant`: an estimate of the threshold, then a certificate on each side of it."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import ctx, fmpq

from ..clock import Overdue, within
from ..derivation import Derivation, listed
from ..errors import InputError
from ..kernel.errors import Rejected
from ..kernel.terms import Term, num, substitute, subterms
from ..notation.scope import Scope
from ..notation.statements import explained
from ..prover.numeric.rationals import simplest_between
from ..prover.symbolic.build import PRECISION
from ..reports.author_notation import numeral
from ..reports.phrases import Rich
from ..results import Result, Verdict
from .threshold import NEVER_HOLDS, Estimate, Failures, NoThreshold, estimate
from .variants import Workbench

if TYPE_CHECKING:
    from ..derivation import Statement, Symbols

TOLERANCE = Fraction(1, 10_000)
TIMEOUT = 20.0
_FAILING = (Verdict.REFUTED, Verdict.UNDEFINED)
_WIDENINGS = (10, 100, 1_000, 10_000, 100_000)
_FIRST_TRY = 1.0  # seconds, for the threshold itself when it looks like a simple rational
_SHORTEST_TRY, _GLANCE = 0.05, 0.3
_FINEST = 16  # decimal places below the tolerance
_LONGEST_NUMERAL = 20  # bits


@dataclass(frozen=True, repr=False)
class Threshold(Rich):
    """The claim is proved at one end and refuted at the other. An uncertified end is None."""

    constant: str
    lower: Fraction | None = None
    upper: Fraction | None = None
    proved: Result | None = None
    refuted: Result | None = None
    estimate: float | None = None  # from sampling
    holds_above: bool | None = None
    reason: str | None = None  # why an end is missing, or the bracket is wider than was asked

    def _lines(self) -> list[Any]:
        from ..reports.answers import threshold

        return threshold(self)


def best_constant(
    claim: Statement,
    constant: Any,
    given: Iterable[Statement] = (),
    integers: Symbols = (),
    timeout: float = TIMEOUT,
    *,
    tolerance: float | Fraction = TOLERANCE,
) -> Threshold:
    """Brackets the value of `constant` at which a claim stops holding. `timeout` is for it all."""
    derivation = Derivation(integers=integers)
    for hypothesis in listed(given):
        derivation.assume(hypothesis)
    derivation.step("claim", claim, split=False)
    return bracket(Workbench.of_claim(derivation), Scope().name(constant), timeout, tolerance)


def bracket(bench: Workbench, name: str, timeout: float, tolerance: float | Fraction) -> Threshold:
    for what, value in (("timeout", timeout), ("tolerance", tolerance)):
        if not isinstance(value, int | float | Fraction) or not 0 < value < float("inf"):
            raise InputError(f"the {what} must be a positive number, not {value!r}")
    deadline, claim = time.monotonic() + timeout, bench.claim
    with explained(None):
        terms = [claim.meaning(term) for term in (claim.statement, *claim.hypotheses)]
    if not any(name in term.free for term in terms):
        raise InputError(f"the constant {name} occurs in neither the claim nor its hypotheses")

    def guessed() -> tuple[Failures, Estimate]:
        failures = Failures(claim, name)
        return failures, estimate(failures)

    try:
        with ctx.workprec(PRECISION):
            failures, guess = within(timeout + _FIRST_TRY, guessed)
    except Overdue:
        return Threshold(name, reason=f"no threshold was found within {timeout:g} s")
    except (NoThreshold, Rejected) as error:
        return Threshold(name, reason=str(error))
    width = fmpq(*Fraction(str(tolerance)).as_integer_ratio())
    return _Bracket(bench, failures, guess, width, deadline).threshold()


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


class _Bracket:
    """Values are multiplied by the direction, so that the claim holds above and fails below."""

    def __init__(
        self, bench: Workbench, failures: Failures, guess: Estimate, width: fmpq, deadline: float
    ) -> None:
        self.bench, self.failures, self.guess, self.deadline = bench, failures, guess, deadline
        self.name: str = failures.constant.value
        self.width = max(width, fmpq(1)) if failures.whole else width
        self.edge = fmpq(*(guess.direction * guess.value).as_integer_ratio())
        self.results: dict[fmpq, Result] = {}

    def threshold(self) -> Threshold:
        if self.guess.bounded:
            self.find_proved()
        self.find_refuted()
        good, bad, sign = self.good, self.bad, self.guess.direction
        ends = [None if end is None else _fraction(sign * end) for end in (bad, good)][::sign]
        proved, refuted = (None if end is None else self.results[end] for end in (good, bad))
        value = float(sign * self.edge) if self.guess.bounded else None
        return Threshold(self.name, ends[0], ends[1], proved, refuted, value, sign > 0, self.why())

    def why(self) -> str | None:
        if not self.guess.bounded:
            return NEVER_HOLDS
        if self.good is None or self.bad is None:
            return f"no value was {'proved' if self.good is None else 'refuted'} in the time given"
        return "nearer values were left unknown" if self.good - self.bad > self.width else None

    @property
    def good(self) -> fmpq | None:
        proved = [v for v, result in self.results.items() if result.verdict is Verdict.PROVED]
        return min(proved, default=None)

    @property
    def bad(self) -> fmpq | None:
        good = self.good
        failing = [value for value, result in self.results.items() if result.verdict in _FAILING]
        return max((value for value in failing if good is None or value < good), default=None)

    def between(self, low: fmpq, high: fmpq) -> fmpq:
        """A short decimal, or the simplest fraction where that is shorter."""
        if self.failures.whole:
            return fmpq(low.ceil())
        simplest, unit = simplest_between(low, high), fmpq(1)
        while (decimal := (low / unit).ceil() * unit) > high:
            unit /= 10
        return simplest if simplest.q < 100 else decimal

    def at(self, value: fmpq) -> dict[str, Term]:
        return {self.name: numeral(self.guess.direction * value)}

    def decide(self, value: fmpq, share: float, most: float = float("inf")) -> Verdict:
        """With a share of the time that is left."""
        seconds = min(share * (self.deadline - time.monotonic()), most)
        known = self.results.get(value)
        if (known is None or known.verdict is Verdict.UNKNOWN) and seconds > _SHORTEST_TRY:
            known = self.results[value] = self.verdict(value, seconds)
        return Verdict.UNKNOWN if known is None else known.verdict

    def verdict(self, value: fmpq, seconds: float) -> Result:
        bench = self.bench.put(self.at(value))
        if value >= self.edge:
            return bench.decide(seconds)
        point = self.witness(value)
        numerals = [part.value for part in subterms(*point.values()) if part.op == "num"]
        if any(number.height_bits() > _LONGEST_NUMERAL for number in numerals):
            result = bench.decide(min(seconds / 10, _GLANCE))  # the prover's may be simpler
            if result.verdict is not Verdict.UNKNOWN:
                return result
        return bench.decide(seconds, point)

    def witness(self, value: fmpq) -> dict[str, Term]:
        failure = substitute(self.failures.failure, {self.name: num(self.guess.direction * value)})
        with ctx.workprec(PRECISION):
            return self.failures.domain.exact(self.guess.point, failure)

    def candidates(self) -> Iterator[tuple[fmpq, float, float]]:
        """Values to prove, each with its share of the time left and its most seconds."""
        edge, width, forever = self.edge, self.width, float("inf")
        if self.failures.whole:
            exact = fmpq(edge.floor() + 1)
            yield from ((exact + step, 0.4, forever) for step in (0, 1, 3, 10, 100))
            return
        exact = simplest_between(edge, edge + width / 50)
        if is_simple := exact.q**2 * width < 100 and (exact - edge) * exact.q**2 < fmpq(1, 1_000):
            yield exact, 0.1, _FIRST_TRY
        yield self.between(edge + width * 7 / 10, edge + width * 9 / 10), 0.45, forever
        if is_simple:
            yield exact, 0.3, forever
        for factor in _WIDENINGS:
            yield self.between(edge + width * factor / 2, edge + width * factor), 0.3, forever

    def find_proved(self) -> None:
        for value, share, most in self.candidates():
            verdict = self.decide(value, share, most)
            if verdict is Verdict.PROVED:
                return
            if verdict in _FAILING and value > self.edge + self.width / 2:
                return self.bisect(value)

    def bisect(self, low: fmpq) -> None:
        """The estimate fell short, so the prover's verdicts lead instead."""
        stride, high = self.width, None
        while high is None or high - low > self.width:
            stride = stride * 8 if high is None else high - low
            value = self.between(low + stride * 2 / 5, low + stride * 3 / 5)
            verdict = self.decide(value, 0.25)
            if value not in self.results or value == high:
                break
            low, high = (value, high) if verdict in _FAILING else (low, value)
        self.edge = low

    def find_refuted(self) -> None:
        good = self.good
        top = good if good is not None and good <= self.edge + self.width else self.edge
        # A point is cheap to check, so this gets its time even if the proofs used it all.
        self.deadline = max(self.deadline, time.monotonic() + _FIRST_TRY)
        for factor in (1, *_WIDENINGS):
            low = top - self.width * factor
            if self.bad is not None and self.bad >= low:
                return
            value = self.between(low, max(low, (low + min(self.edge, top)) / 2))
            if self.decide(value, 0.5) in (Verdict.PROVED, Verdict.VACUOUS) and value < self.edge:
                beyond = self.results.pop(value)
                if factor == 1 and self.refuted_closer():
                    return
                self.results[value] = beyond
        if self.bad is None:  # then what was proved below the estimate is no end of anything
            self.results = {v: result for v, result in self.results.items() if v >= self.edge}

    def refuted_closer(self) -> bool:
        """The claim may fail only in a window that is narrower than the tolerance."""
        for digits in () if self.failures.whole else range(1, _FINEST, 2):
            step = self.width / 10**digits
            value = self.between(self.edge - step, self.edge - step / 2)
            if self.decide(value, 0.25) in _FAILING:
                return True
            self.results.pop(value, None)
        return False
