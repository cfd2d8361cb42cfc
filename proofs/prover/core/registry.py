"""Where rules are listed under the operator that they serve."""

from bisect import insort
from collections.abc import Callable
from typing import TypeVar

from ...kernel.errors import Rejected
from ...kernel.terms import Term
from ..symbolic.build import Node, Stuck
from .context import Context
from .search import Asking

G = TypeVar("G")
F = TypeVar("F", bound=Callable[..., object])
Method = Callable[[Context, Term], Node | None]
_GENERAL = ("instances", "sets", "witnesses")  # modules whose rules are tried before the others'


def place(rule: Callable[..., object]) -> tuple[int, str]:
    """Rules are ordered by their modules, so that the order of imports changes no certificate."""
    module = rule.__module__.rpartition(".")[2]
    return (*_GENERAL, module).index(module), module


class Registry(dict[str, list[F]]):
    def under(self, *keys: str) -> Callable[[F], F]:
        def register(rule: F) -> F:
            for key in keys:
                insort(self.setdefault(key, []), rule, key=place)
            return rule

        return register


GOALS = Registry[Method]()  # by operator, with "not " before it for a negated one
LAST_RESORTS: list[Method] = []
proves = GOALS.under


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
