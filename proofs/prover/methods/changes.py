"""Proves a goal after a change of variables."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.terms import Term, eq, make, substitute, var
from ..core.comparisons import Goal, progressing
from ..core.context import Context
from ..core.signs import nonnegative, sign_of, signed, strip
from ..learning import add_rewrite
from ..symbolic import build
from ..symbolic.build import Node, Stuck
from ..symbolic.unknowns import unknowns


class Change(NamedTuple):
    """The variable `old` is `forward`, a term in `new`, which stands for `meaning`."""

    old: Term
    new: Term
    forward: Term
    meaning: Term


def fresh_variable(ctx: Context, index: int = 0) -> Term:
    return var(f"#new{len(ctx.assumed)}.{index}")


def _guards(ctx: Context, change: Change) -> Iterator[Term]:
    meaning = ctx.simplify(change.meaning)[0]
    if meaning.op == "floor":
        yield make("integer", change.new)
        return
    for strict in (True, False):
        if sign := sign_of(ctx, meaning, strict):
            yield nonnegative(signed(change.new, sign[0]), strict)
            return


def changed(ctx: Context, goal: Goal, changes: list[Change], fewer: bool = False) -> Node:
    """`fewer` gives up unless a variable leaves the goal."""
    guards = [guard for change in changes for guard in _guards(ctx, change)]
    equations = [eq(change.old, change.forward) for change in changes]
    meanings = {change.new.value: change.meaning for change in changes}
    conditions = [ctx.need(substitute(formula, meanings)) for formula in (*guards, *equations)]
    search, left_open, key = ctx.search, ctx.search.left_open, tuple(changes)
    if key not in ctx.children:
        inner = ctx.copy()
        inner.assumed |= {*guards, *equations}
        inner.done.add("changed")
        for guard in guards:
            inner.learn(build.assume(guard))
        for change, equation in zip(changes, equations, strict=True):
            add_rewrite(inner, change.old, build.assume(equation))
        inner.revise()
        ctx.children[key] = inner
    inner = ctx.children[key]
    if fewer:
        rest = strip(inner, inner.simplify(goal.polynomial)[0]).rest
        if len(unknowns(rest)) >= len(unknowns(goal.polynomial)):
            raise Stuck
    try:
        with progressing(ctx):
            proof = inner.show(goal.formula)
    finally:
        search.left_open = left_open  # the author has never seen the new variables
    for formula in reversed((*guards, *equations)):
        proof = build.discharge(formula, proof)
    return build.instantiate(proof, meanings, *conditions)


MAX_VARIABLES = 7


def changeable(goal: Goal) -> tuple[Term, ...]:
    found = unknowns(goal.polynomial)
    return found if len(found) <= MAX_VARIABLES and all(x.op == "var" for x in found) else ()
