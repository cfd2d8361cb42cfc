"""What holds of an elementary function whatever its argument."""

from collections.abc import Iterator

from ...kernel.terms import ONE, ZERO, Term, lt, make
from ..core.context import Context
from ..core.properties import describes
from ..symbolic import build
from ..symbolic.build import Node, Stuck

_BY_NAME = {
    "exp": "exp_positive", "floor": "floor", "sin": "sin_range", "cos": "cos_range",
    "erf": "erf_range", "atan": "atan_range", "gamma": "gamma_positive",
}  # fmt: skip


@describes(*_BY_NAME)
def _range(ctx: Context, atom: Term) -> Iterator[Node]:
    yield ctx.apply(_BY_NAME[atom.op], x=atom.args[0])


@describes("sqrt")
def _root(ctx: Context, atom: Term) -> Iterator[Node]:
    yield build.part(ctx.apply("sqrt", x=atom.args[0]), 0)
    if positive := ctx.ask(make("lt", ZERO, atom.args[0]), 1):
        yield ctx.apply("sqrt_monotone_strict", positive, a=ZERO, b=atom.args[0])


@describes("max")
def _maximum(ctx: Context, atom: Term) -> Iterator[Node]:
    yield ctx.apply("max_bounds", a=atom.args[0], b=atom.args[1])


@describes("if")
def _indicator(ctx: Context, atom: Term) -> Iterator[Node]:
    if atom.args[1:] == (ONE, ZERO):
        yield ctx.apply("indicator_range", p=make("lambda", atom.args[0]))


@describes("pow")
def _power(ctx: Context, atom: Term) -> Iterator[Node]:
    base, n = atom.args
    if not (ctx.ask(lt(base, ZERO), 1) and ctx.ask(make("integer", n), 1)):
        raise Stuck  # so that it is asked again in a special case
    yield ctx.apply("power_of_negative", x=base, n=n)


@describes("cos")
def _circle(ctx: Context, atom: Term) -> Iterator[Node]:
    yield ctx.apply("circle", x=atom.args[0])
