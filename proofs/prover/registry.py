"""Where methods are listed under the kind of goal that they prove."""

from collections.abc import Callable
from typing import TypeVar

from ..kernel.errors import Rejected
from ..kernel.terms import Term
from .build import Node, Stuck
from .context import Asking, Context

G = TypeVar("G")
Method = Callable[[Context, Term], Node | None]
GOALS: dict[str, list[Method]] = {}  # by operator, with "not " before it for a negated one
LAST_RESORTS: list[Method] = []


def proves(*heads: str) -> Callable[[Method], Method]:
    def register(method: Method) -> Method:
        for head in heads:
            GOALS.setdefault(head, []).append(method)
        return method

    return register


def first_success(
    ctx: Context, goal: G, methods: list[Callable[[Context, G], Node | None]]
) -> Node | None:
    for method in methods:
        try:
            proof = method(ctx, goal)
        except (Stuck, Rejected):
            continue
        if proof is not None:
            return proof
    return None


def last_resort(ctx: Context, goal: Term) -> Node | None:
    return None if ctx.search.asking >= Asking.GUESSED else first_success(ctx, goal, LAST_RESORTS)
