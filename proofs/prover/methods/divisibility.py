"""Equations between integers that a common divisor rules out."""

from math import lcm

from ...kernel.terms import FALSE, make, not_, num
from ..core.context import Context
from ..core.relevance import is_whole
from ..symbolic import build
from ..symbolic.algebra import atoms, monomial_term, monomials, normal
from ..symbolic.build import Node


def refute_fraction(ctx: Context, proof: Node) -> None:
    """Given that a polynomial in integers is whole, finds it absurd if no value of it can be.

    Solving `6*m + 15*n == 1` for m leaves `1/6 - 5*n/2`, twice which is 1/3 plus an integer.
    """
    (term,) = proof.conclusion.args
    if term.op not in ("num", "add"):
        return
    terms = monomials(term)
    scale = lcm(*[int(c.q) for monomial, c in terms.items() if monomial])
    if () not in terms or (terms[()] * scale).q == 1:
        return
    unknowns = [atom for atom in atoms(term) if atom.op != "floor"]
    if not all(is_whole(ctx, atom) for atom in unknowns):
        return
    rest = [monomial_term(monomial, -c * scale) for monomial, c in terms.items() if monomial]
    whole = make("add", num(scale) * term, *rest)
    premises = [proof, *[ctx.need(make("integer", atom)) for atom in unknowns]]
    claim = make("integer", normal(whole))
    absurd = build.rewrite(
        claim,
        build.node("integer", make("integer", whole), premises),
        ctx.by_algebra(whole, normal(whole)),
    )
    ctx.remember(build.logic(FALSE, absurd, build.by_enclosure(not_(claim))))
