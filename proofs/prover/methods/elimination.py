"""Brings a system of polynomial equations to triangular form: its Gröbner basis.

flint finds such a basis too, but does not say how each member follows from the equations.
"""

from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from flint import fmpq_mpoly

from ...kernel.errors import Rejected
from ...kernel.field import Field
from ...kernel.native import is_quick
from ...kernel.terms import ONE, ZERO, Term, eq
from ..core.comparisons import Goal, progressing
from ..core.context import Context, Fact, Part
from ..core.relevance import connected
from ..core.signs import nonnegative
from ..symbolic.algebra import atoms, from_polynomial, total
from ..symbolic.build import Node, Stuck
from ..symbolic.unknowns import is_arithmetic

MAX_ATOMS = 6
MAX_WORK = 600
MAX_TERMS = 60


class Equation(NamedTuple):
    polynomial: fmpq_mpoly
    proof: Node

    @property
    def leading(self) -> tuple[int, ...]:
        return tuple(map(int, self.polynomial.monomial(0)))


Multiples = list[tuple[fmpq_mpoly, Equation]]


def _divides(a: Equation, b: Equation) -> bool:
    return all(m <= n for m, n in zip(a.leading, b.leading, strict=True))


def _meeting(a: Equation, b: Equation) -> tuple[int, ...]:
    return tuple(map(max, a.leading, b.leading))


class _System:
    def __init__(self, ctx: Context, names: tuple[Term, ...]) -> None:
        self.ctx, self.names, self.field = ctx, names, Field(list(names))

    def reduced(self, multiples: Multiples, basis: list[Equation]) -> Equation | None:
        """What is left of their sum after division by the basis, with leading coefficient 1."""
        rest, before = sum(m * e.polynomial for m, e in multiples), None
        while rest and rest != before:
            before = rest
            self.ctx.search.tick()
            if len(rest) > MAX_TERMS or not is_quick(rest):
                raise Stuck
            for equation in basis:
                quotient, rest = divmod(rest, equation.polynomial)
                multiples += [(-quotient, equation)] * bool(quotient)
        if not rest:
            return None
        scale = 1 / rest.leading_coefficient()
        parts: list[Part] = [
            (from_polynomial(m * scale, self.names), [e.proof], []) for m, e in multiples
        ]
        claim = eq(ZERO, from_polynomial(rest * scale, self.names))
        return Equation(rest * scale, self.ctx.combine(claim, *parts))

    def cancelling(self, a: Equation, b: Equation) -> Multiples:
        both = self.field.ring.term(exp_vec=_meeting(a, b))
        above_a, above_b = (both / self.field.ring.term(exp_vec=e.leading) for e in (a, b))
        return [(above_a, a), (-above_b, b)]

    def interreduced(self, equations: list[Equation]) -> list[Equation]:
        done: list[Equation] = []
        while equations:
            equations.sort(key=lambda equation: equation.leading)
            if new := self.reduced([(self.field.one, equations.pop(0))], done):
                equations += [old for old in done if _divides(new, old)]
                done = [old for old in done if not _divides(new, old)] + [new]
        return done

    def basis(self, facts: list[Fact]) -> list[Equation]:
        """Buchberger's algorithm, the pair with the least leading monomial first."""
        given = [Equation(self.field.value(fact.polynomial)[0], fact.proof) for fact in facts]
        basis, seen = self.interreduced(given), set[tuple[Node, Node]]()
        while pairs := [(a, b) for a, b in combinations(basis, 2) if (a[1], b[1]) not in seen]:
            a, b = min(pairs, key=lambda pair: _meeting(*pair))
            seen.add((a.proof, b.proof))
            overlap = any(map(min, a.leading, b.leading))
            if new := overlap and self.reduced(self.cancelling(a, b), basis):
                basis = self.interreduced([*basis, new])
        return basis


def settle_equations(ctx: Context) -> None:
    """Replaces equations that fix no atom one by one, if together they do."""
    facts = [f for f in ctx.facts.values() if f.relation == "eq" and not f.implied]
    facts = [fact for fact in facts if is_arithmetic(fact.polynomial)]
    names = atoms(total(fact.polynomial for fact in facts))
    if not 1 < len(names) <= min(len(facts), MAX_ATOMS):
        return
    with suppress(Stuck, Rejected), ctx.search.allowing(ctx.search.depth, MAX_WORK):
        basis = _System(ctx, names).basis(facts)
        if any(len(atoms(member.proof.conclusion.args[1])) < 2 for member in basis):
            for fact in facts:
                del ctx.facts[fact.polynomial, "eq"]
                ctx.done.discard(fact.proof.conclusion)
            for member in basis:
                ctx.adopt(member.proof, revise=True)


def by_division(ctx: Context, goal: Goal) -> Node | None:
    """An equation in one variable lowers the goal's degree in it below its own."""
    for fact in connected(ctx, [goal.polynomial])[0]:
        (x, *others) = atoms(fact.polynomial)
        if fact.relation == "eq" and not others and x in atoms(goal.polynomial):
            field = Field(list(atoms(goal.polynomial)))
            polynomial, divisor = (field.value(p)[0] for p in (goal.polynomial, fact.polynomial))
            if not is_quick(polynomial):
                return None
            quotient, rest = (
                from_polynomial(p, atoms(goal.polynomial)) for p in divmod(polynomial, divisor)
            )
            if quotient is not ZERO:
                with progressing(ctx):
                    lower = ctx.show(nonnegative(rest, goal.strict))
                return ctx.combine(goal.formula, (ONE, [lower], []), (quotient, [fact.proof], []))
    return None
