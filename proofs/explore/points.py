"""A step at one exact point, worked out by the kernel's evaluator."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from flint import ctx

from ..errors import InputError
from ..kernel.errors import Rejected
from ..kernel.evaluation import Evaluator
from ..kernel.terms import Term, make, substitute
from ..notation.printer import show
from ..outline import Item
from ..prover.refuting.exact_points import tidy
from ..prover.symbolic.build import PRECISION
from ..reports.phrases import Rich
from ..results import Result
from ..suggestions import nearest
from ..values import values_at
from .domain import Domain, bearing_on


@dataclass(frozen=True, repr=False)
class Point(Rich):
    """`holds` is None where evaluation cannot tell, as at a tie of irrational sides."""

    result: Result
    point: Mapping[str, Term]
    values: Mapping[str, str]  # of the defined letters and the sides
    gap: str | None
    holds: bool | None
    unmet: tuple[Item, ...]  # the hypotheses that are false here

    @property
    def variables(self) -> dict[str, str]:
        return {name: show(value) for name, value in self.point.items()}

    def __bool__(self) -> bool:
        return self.holds is True

    def _lines(self) -> list[Any]:
        from ..reports.answers import point

        return point(self)


def truth(formula: Term) -> bool | None:
    with ctx.workprec(PRECISION):
        try:
            return Evaluator().value(formula) is True
        except Rejected:
            return None


def _completed(result: Result, point: dict[str, Term]) -> dict[str, Term]:
    """With the variables that the hypotheses' equations fix."""
    claim = result.context.claim(result.item.term)
    names = claim.meaning(claim.statement).free
    known = names.union(*[claim.meaning(h).free for h in claim.hypotheses])
    for name in point.keys() - known:
        hint = nearest(name, known, f"; there are {', '.join(sorted(names)) or 'none'}")
        raise InputError(f"{name} is no variable of {result.step}{hint}")
    if names - point.keys():
        hypotheses = [claim.meaning(h, point) for h in claim.hypotheses]
        with ctx.workprec(PRECISION):
            missing = names - point.keys()
            fixed = Domain(missing, bearing_on(missing, hypotheses)).dependents()
            for x, options in fixed.items():
                value = substitute(options[0], point)
                point |= {x.value: tidy(value)} if len(options) == 1 and not value.free else {}
    if missing_names := sorted(names - point.keys()):
        raise InputError(f"give a value for {', '.join(missing_names)}")
    return point


def at(result: Result, point: Mapping[str, Term]) -> Point:
    for name, value in point.items():
        if value.sort != "v":
            raise InputError(f"the value of {name} must be a number, not {show(value)}")
        if value.free:
            raise InputError(f"the value of {name} must have no variable in it: {show(value)}")
    point, statement = _completed(result, dict(point)), result.item.term
    claim = result.context.claim(statement)
    gap = None
    if statement.op in ("lt", "le", "gt", "ge"):
        small, large = statement.args[:: 1 if statement.op in ("lt", "le") else -1]
        difference = make("sub", large, small)
        shown = values_at(result.context.claim(make("le", difference, difference)), point)
        gap = shown.get(show(difference))
    unmet = [h for h in result.context.hypotheses if truth(claim.holds(h.term, point)) is False]
    holds = truth(claim.holds(statement, point))
    return Point(result, point, values_at(claim, point), gap, holds, tuple(unmet))
