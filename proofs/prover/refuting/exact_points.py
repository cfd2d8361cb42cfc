"""Turns a sample at which a formula holds into an exact point, as simple as it can be."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from ...kernel.errors import Rejected
from ...kernel.evaluation import Evaluator
from ...kernel.terms import ZERO, Term, num, substitute, var
from ..core.context import Context
from ..core.relevance import is_whole
from ..numeric.landmarks import recognised, simple_values
from ..numeric.margins import TIE, UNSURE, doubt, margins
from ..numeric.placements import Constraint
from ..numeric.rationals import rational
from ..numeric.region import Region
from ..numeric.tables import REACH, Points, value_of
from ..symbolic.algebra import normal, operators, size
from ..symbolic.build import PRECISION
from ..symbolic.unknowns import ELEMENTARY, unknowns

Assignment = dict[Term, Term]  # in order; a value may mention the variables before it


class Target:
    """The points of a context's region at which `wanted` holds."""

    def __init__(self, ctx: Context, names: list[str], wanted: Term) -> None:
        self.ctx, self.wanted = ctx, wanted
        values = {var(name): ctx.simplify(var(name))[0] for name in names}
        self.derived = {x: value for x, value in values.items() if value is not x}
        constraints = [
            Constraint(fact.polynomial, fact.relation)
            for fact in ctx.facts.values()
            if not fact.implied and all(u in values for u in unknowns(fact.polynomial))
        ]
        free = [x for x in values if x not in self.derived]
        self.region = Region(constraints, free, [x for x in free if is_whole(ctx, x)])
        self.reach = REACH

    def complete(self, points: Points) -> Points:
        points.reach = self.reach
        for x, value in self.derived.items():
            points.columns[x] = points.values(value)
        return points

    def margins_at(
        self, assignment: Assignment, x: Term | None = None, options: Sequence[Term] = ()
    ) -> list[float]:
        """With each option for one variable."""
        self.ctx.search.tick()
        points = Points(len(options) or 1)
        for y, value in assignment.items():
            own = [value_of(option) for option in options] if y is x else None
            points.columns[y] = own or points.values(value)
        return margins(self.complete(points), self.wanted)

    def read(self, points: Points, row: int) -> Assignment | None:
        """A row as exact values. One that sits on a bound, or solves an equation, stays tied."""
        assignment: Assignment = {}
        for placement in self.region.placements:
            value = points.columns[placement.unknown][row]
            roots = [*placement.solutions, *[bound.root for bound in placement.bounds]]
            ends = {root: points.values(root)[row] for root in roots}
            tied = [root for root, end in ends.items() if end.is_finite() and end.overlaps(value)]
            middle = rational(value)
            if not tied and middle is None:
                return None
            assignment[placement.unknown] = tied[0] if tied else num(middle or 0)
        return assignment

    def exact(self, points: Points, row: int) -> Iterator[Assignment]:
        assignment = self.read(points, row)
        if assignment is None:
            return
        simple = dict(assignment)
        for x in [*simple, *simple] if len(simple) > 1 else simple:
            self.simplify_value(simple, x)
        yield self.closed(simple)
        if self.margins_at(assignment)[0] > UNSURE:
            yield self.closed(assignment)

    def simplify_value(self, assignment: Assignment, x: Term) -> None:
        if assignment[x] is ZERO:
            return
        points = Points(1)
        for y, value in assignment.items():
            points.columns[y] = points.values(value)
        values = simple_values(points.columns[x][0], is_whole(self.ctx, x))
        options = [num(value) for value in values]
        allowed = doubt(self.margins_at(assignment)[0])
        for option, score in zip(options, self.margins_at(assignment, x, options), strict=True):
            modest = score > TIE or option.value.height_bits() < 12
            if score > 0 and doubt(score) <= allowed and modest:
                assignment[x] = option
                return

    def closed(self, assignment: Assignment) -> Assignment:
        values: dict[str, Term] = {}
        for x, value in (*assignment.items(), *self.derived.items()):
            values[x.value] = tidy(substitute(value, values))
        return {var(name): value for name, value in values.items()}


def tidy(term: Term) -> Term:
    """A closed term with its rational parts worked out."""
    with suppress(Rejected):
        value = Evaluator().value(term)
        if type(value) is fmpq and value.height_bits() < 12_000:
            return num(value)
    inner = term.with_args(
        [tidy(arg) if arg.sort == "v" and not arg.loose else arg for arg in term.args]
    )
    if size(inner) > 2 and not inner.free and operators(inner) <= ELEMENTARY:
        ball = value_of(inner)
        for short in recognised(ball) if ball.rel_accuracy_bits() > PRECISION // 2 else ():
            if value_of(short).overlaps(ball):
                return min(inner, short, key=size)
    with suppress(Rejected):
        return min(inner, normal(inner), key=size)
    return inner
