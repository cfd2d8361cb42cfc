# mypy: allow-untyped-calls
"""Random statements of the whole vocabulary, whose truth nobody knows.

They reach the methods that claims of known truth do not. None may crash the prover, and the
verdicts on a statement and on its negation must be able to stand together.
"""

from collections.abc import Iterator
from itertools import count, islice
from random import Random

import proofs
from tests.kernel.support import SMOOTH, random_text

from .claims import on_processor_time, unless_crashed
from .tally import Tally

TIMEOUT = 0.06
VERDICTS = ("proved", "refuted", "undefined", "vacuous", "unknown")
SHAPES = [
    *["@ + @", "@ - @", "@ * @", "@ / @", "@**2", "exp(@)", "log(@)", "sqrt(@)"] * 6,
    *SMOOTH,
    *["floor(@)", "ceiling(@)", "gamma(@)", "factorial(n)", "binomial(n, @)", "@**n", "2**@"],
    *["f(@)", "Piecewise((@, ?), (@, True))", "Indicator(?)", "KL(Normal(@, 1), Normal(@, 1))"],
    *["Sum($, (#, 1, n))", "Sum($, (#, 0, 3))", "Sum($, (#, 1, oo))", "Sum($, (#, S))"],
    *["Product($, (#, 1, n))", "Card(Filter(%, (#, Between(1, n))))", "Limit($, (#, oo))"],
    *["Integral($, (#, @, @))", "Integral($, (#, 1, oo))", "Derivative($, (#, x))"],
    *["Sup($, (#, Interval(0, @)))", "Max($, (#, Between(1, n)))", "Probability(%, (#, Q))"],
    *["Expectation($, (#, Q))", "Expectation($, (#, Normal(@, 1)))"],
    *["Expectation($, (#, Uniform(Between(1, n))))", "Variance($, (#, Bernoulli(@, 1, 0)))"],
]
FORMULAS = [
    *["@ <= @", "@ < @"] * 5,
    *["@ == @", "@ == @", "@ != @", "IsInteger(@)", "? and ?", "? or ?", "Implies(?, ?)"],
    *["ForAll(%, #)", "ForAll(Implies(# > 0, %), #)", "ForAll(%, (#, Between(1, n)))"],
    *["Exists(%, #)", "Exists(# > 0 and %, #)", "Equivalent(?, ?)"],
]
RANGES = ("x >= 0", "x < 1", "y >= 1", "x <= y", "Finite(S)")


def statements(seed: int) -> Iterator[tuple[str, list[str]]]:
    """Each with its hypotheses."""
    for index in count():
        rng = Random(f"{seed} {index}")
        depths = [rng.choice([2, 3, 3, 4]), *[rng.choice([2, 3])] * rng.choice([0, 0, 1, 2])]
        claim, *given = (random_text(rng, d, SHAPES, tuple("xxyn"), True, FORMULAS) for d in depths)
        given += [*rng.sample(["x > 0", "y > 0", "n >= 1"], rng.randint(2, 3)), rng.choice(RANGES)]
        yield claim, given


def _verdict(claim: str, given: list[str]) -> str:
    return unless_crashed(proofs.prove(claim, given, ["n"], TIMEOUT, functions=["f"])).verdict


@on_processor_time()
def run(count: int, seed: int) -> Tally:
    tally = Tally(("statements", *VERDICTS))
    for claim, given in islice(statements(seed), count):
        try:
            verdict = _verdict(claim, given)
            opposite = None if verdict == "unknown" else _verdict(f"Not({claim})", given)
        except Exception as error:
            tally.crash(f"{claim!r}, {given}", error)
            continue
        pair = {verdict, opposite}
        has_point = not pair.isdisjoint(("refuted", "undefined"))
        if pair == {"proved", "undefined"} or (has_point and "vacuous" in pair):
            tally.fault(f"{claim!r}, {given}: {verdict}, and its negation {opposite}")
        if pair == {"proved"} and _verdict("1 < 0", given) == "refuted":
            tally.fault(f"{claim!r}, {given}: proved, and so is its negation")
        tally.count("random", "statements", verdict)
    return tally
