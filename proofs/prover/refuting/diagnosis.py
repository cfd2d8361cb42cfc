"""What samples say about a claim that was left undecided."""

from contextlib import suppress

from flint import arb

from ...kernel.errors import TooLarge, Undecided
from ...kernel.evaluation import Evaluator
from ...kernel.terms import Term, make, var
from ..core.context import Context
from ..numeric.margins import BLURRED, TIE, UNSURE, margins
from ..numeric.tables import Points
from ..symbolic.build import denial
from .hunt import Hunt

SAMPLES = 200
GENERATIONS = 12
NO_SLACK = 1e-6


def _digits(value: arb) -> str:
    fits = value.is_zero() or 1e-300 < abs(value) < 1e300
    return f"{float(value.mid()):.4g}" if fits else str(value.mid().str(4, radius=False))


def _where(points: Points, row: int, names: list[str]) -> str:
    values = ", ".join(f"{name} = {_digits(points.columns[var(name)][row])}" for name in names)
    return f" near {values}" if names else ""


def diagnosis(ctx: Context, names: list[str], hypotheses: Term, statement: Term) -> str:
    """Whether it looks true, and where it is tightest. Empty if numbers cannot tell."""
    if not names:
        try:
            with suppress(Undecided):
                Evaluator().value(statement)
        except TooLarge as error:
            return f"it is too large to work out: {error}"
    failure = denial(statement)
    hunt = Hunt(ctx, names, make("and", hypotheses, failure), failure)
    places, points, scores = hunt.sample(SAMPLES, spread=0.7)
    inside = [margin > 0 for margin in margins(points, hypotheses)]
    rows = [row for row, score in enumerate(scores) if inside[row] and score > BLURRED]
    if not rows or UNSURE in scores:
        return ""
    row = max(rows, key=scores.__getitem__)
    best, place = (scores[row], points, row), places[row] if places else []
    for generation in range(GENERATIONS if place and best[0] < 0 else 0):
        places = [hunt.neighbour(place, 0.5 * 0.7**generation) for _ in range(16)]
        points, scores = hunt.scores(places)
        for row, margin in enumerate(margins(points, hypotheses)):
            if margin > 0 and scores[row] > best[0]:
                best, place = (scores[row], points, row), places[row]
    score, where = best[0], _where(best[1], best[2], names)
    if score > TIE:
        return f"numerically it looks false{where}"
    slack = "agree" if score > -NO_SLACK else f"differ by {-200 * score:.3g}%"
    tightest = f"; it is tightest{where}, where" if where else ":"
    return f"numerically it looks true{tightest} its sides {slack}"
