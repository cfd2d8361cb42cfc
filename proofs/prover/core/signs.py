"""Signs of normal forms: dividing out the factors whose sign is known."""

from typing import NamedTuple

from flint import fmpq

from ...kernel.terms import ZERO, Term, eq, le, lt, not_, num
from ..symbolic.algebra import factors, monomial_term, negated, normal
from ..symbolic.build import Node, Stuck
from ..symbolic.unknowns import is_arithmetic
from .context import Context
from .looking import likely_signs


def nonnegative(term: Term, strict: bool = False) -> Term:
    return lt(ZERO, term) if strict else le(ZERO, term)


def is_strict(proof: Node) -> bool:
    return proof.conclusion.op == "lt"


def signed(term: Term, sign: int) -> Term:
    return term if sign > 0 else negated(term)


def sign_of(ctx: Context, term: Term, strict: bool, hard: bool = False) -> tuple[int, Node] | None:
    """1 or -1, with a proof that this multiple of a normal form is positive, or not negative.

    It is a side question, unless `hard` lets it take the present depth too.
    """
    for sign in (1, -1):
        known = ctx.recall(nonnegative(signed(term, sign), strict))
        if known is not None:
            return sign, known
    for sign in likely_signs(ctx, term) if is_arithmetic(term) else (1, -1):
        goal = nonnegative(signed(term, sign), strict)
        proof = ctx.ask(goal) or (ctx.attempt(goal) if hard else None)
        if proof is not None:
            return sign, proof
    ctx.search.doubts += 1
    return None


def need_sign(ctx: Context, term: Term, strict: bool) -> tuple[int, Node]:
    found = sign_of(ctx, term, strict, hard=True)
    if found is None:
        raise Stuck
    return found


class Stripped(NamedTuple):
    """A term is `scale * rest * (product of above) / (product of below)`, all but rest positive."""

    rest: Term
    scale: fmpq
    above: list[Node]
    below: list[Node]


def strip(ctx: Context, term: Term) -> Stripped:
    """What is left is a polynomial with coprime integer coefficients."""
    constant, pieces = factors(term)
    if not constant:
        return Stripped(ZERO, fmpq(1), [], [])
    main = next((piece for piece, n in reversed(pieces) if n > 0 and n % 2), None)
    direction = 1 if constant > 0 else -1
    kept: list[tuple[Term, int]] = []
    above: list[Node] = []
    below: list[Node] = []
    for piece, n in pieces:
        side = above if n > 0 else below
        alone = piece is main and n == 1 and not any(m % 2 for _, m in kept)
        found = None if alone else sign_of(ctx, piece, strict=True)
        if found is not None:
            direction *= found[0] ** (n % 2)
            side += [found[1]] * abs(n)
        elif n < 0:
            side += [ctx.need(not_(eq(ZERO, piece)))] * ((1 - n) // 2)
            kept.append((piece, n % 2))
        else:
            kept.append((piece, n))
    return Stripped(normal(monomial_term(kept, direction)), abs(constant), above, below)


def from_stripped(ctx: Context, claim: Term, stripped: Stripped, proof: Node) -> Node:
    """The claim about the whole term, from the same about what was left."""
    if proof.conclusion is claim:
        return proof
    return ctx.combine(claim, (num(stripped.scale), [proof, *stripped.above], stripped.below))


def to_stripped(ctx: Context, claim: Term, stripped: Stripped, proof: Node) -> Node:
    if proof.conclusion is claim:
        return proof
    return ctx.combine(claim, (num(1 / stripped.scale), [proof, *stripped.below], stripped.above))
