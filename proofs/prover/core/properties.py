"""Adds to a context what holds of an atom whatever its arguments."""

from collections.abc import Callable, Iterable

from ...kernel.errors import Rejected
from ...kernel.terms import Term
from ..symbolic.algebra import local_parts
from ..symbolic.build import Node, Stuck
from ..symbolic.unknowns import ELEMENTARY, unknowns
from .context import Context
from .registry import Registry

Provider = Callable[[Context, Term], Iterable[Node]]
PROPERTIES = Registry[Provider]()
describes = PROPERTIES.under


def describe(ctx: Context, term: Term, elementary_only: bool = False) -> None:
    for atom in local_parts(term) if not ctx.search.plain else ():
        elementary = atom.op in ELEMENTARY or atom.op == "sup"
        if atom.op in PROPERTIES and (elementary or not elementary_only):
            for provider in PROPERTIES[atom.op]:
                if (provider, atom) not in ctx.done:
                    ctx.done.add((provider, atom))
                    try:
                        for proof in provider(ctx, atom):
                            ctx.learn(proof, implied=unknowns(atom) != (atom,))
                    except (Stuck, Rejected):
                        ctx.done.discard((provider, atom))
