"""Numeric bounds on atoms. They are estimated first, and proved only when a method uses one."""

from typing import NamedTuple

from flint import fmpq

from ...kernel.terms import ONE, ZERO, Term, le, lt, make, num
from ..numeric.rationals import outward
from ..numeric.tables import value_of
from ..symbolic import build
from ..symbolic.algebra import atoms, coefficients, fraction, monomials, normal
from ..symbolic.build import Node
from ..symbolic.unknowns import unknowns
from .context import Context
from .signs import sign_of

INCREASING = ("exp", "log", "sqrt", "erf", "atan")
CONSTANT_ERROR = fmpq(1, 10**24)
IMAGE_ERROR = fmpq(1, 10**6)


class End(NamedTuple):
    value: fmpq
    proof: Node | None = None  # that the gap between atom and value is not negative
    source: fmpq | None = None  # the argument's own bound, from which this one follows


Extent = tuple[End | None, End | None]
Interval = tuple[fmpq | None, fmpq | None]


def _tighter(old: End | None, new: End | None, side: int) -> End | None:
    if old is None or new is None:
        return old or new
    if old.value == new.value:
        return new if new.proof and new.proof.conclusion.op == "lt" else old
    return new if (new.value < old.value) == bool(side) else old


def extent(ctx: Context, atom: Term) -> Extent:
    if atom not in ctx.ranges:
        ends: list[End | None] = [None, None]
        for polynomial, relation, proof, _ in list(ctx.facts.values()):
            if relation in ("lt", "le") and atoms(polynomial) == (atom,):
                found = coefficients(polynomial, atom)
                if len(found) == 2:
                    side = int(found[1].value < 0)
                    end = End(-found[0].value / found[1].value, proof)
                    ends[side] = _tighter(ends[side], end, side)
        for side in (0, 1):
            ends[side] = _tighter(ends[side], _estimate(ctx, atom, side), side)
        ctx.ranges[atom] = (ends[0], ends[1])
    result: Extent = ctx.ranges[atom]
    return result


def _estimate(ctx: Context, atom: Term, side: int) -> End | None:
    if not unknowns(atom):
        value = outward(value_of(atom), side, CONSTANT_ERROR)
        return None if value is None else End(value)
    source = interval(ctx, atom.args[0])[side] if atom.op in INCREASING else None
    if source is None:
        return None
    value = outward(value_of(make(atom.op, num(source))), side, IMAGE_ERROR)
    return None if value is None else End(value, None, source)


def _times(a: Interval, b: Interval) -> Interval:
    def product(x: fmpq | None, i: int, y: fmpq | None, j: int) -> tuple[int, fmpq]:
        if x is not None and y is not None:
            return 0, x * y
        signs = [2 * k - 1 if z is None else (z > 0) - (z < 0) for z, k in ((x, i), (y, j))]
        return signs[0] * signs[1], fmpq(0)  # infinite with that sign, or zero

    corners = [product(x, i, y, j) for i, x in enumerate(a) for j, y in enumerate(b)]
    low, high = (None if infinite else value for infinite, value in (min(corners), max(corners)))
    return low, high


def interval(ctx: Context, term: Term) -> Interval:
    """Of a normal form, by interval arithmetic on its atoms. None is infinite."""
    top, bottom = fraction(term)
    if bottom is not ONE:
        low, high = interval(ctx, bottom)
        if low is None or low < 0 or high == 0:
            return None, None
        return _times(interval(ctx, top), (1 / high if high else fmpq(0), 1 / low if low else None))
    totals: Interval = (fmpq(0), fmpq(0))
    for monomial, coefficient in monomials(term).items():
        part: Interval = (coefficient, coefficient)
        for atom, exponent in monomial:
            low, high = (end and end.value for end in extent(ctx, atom))
            power: Interval = (low, high)
            for _ in range(min(exponent, 40) - 1):
                power = _times(power, (low, high))
            if exponent % 2 == 0 and (power[0] is None or power[0] < 0):
                power = (fmpq(0), power[1])
            part = _times(part, power) if exponent <= 40 else (None, None)
        pairs = zip(totals, part, strict=True)
        low, high = (None if a is None or b is None else a + b for a, b in pairs)
        totals = (low, high)
    return totals


def gap(atom: Term, value: fmpq, side: int) -> Term:
    return normal(num(value) - atom if side else atom - num(value))


def bound(ctx: Context, atom: Term, end: End, side: int) -> Node:
    """`0 <= gap(atom, end.value, side)`, or the same with `<`."""
    room = gap(atom, end.value, side)
    known = ctx.recall(lt(ZERO, room))
    if end.proof is not None and known is None:
        weight = normal(room / end.proof.conclusion.args[1])
        return ctx.restate(make(end.proof.conclusion.op, ZERO, room), end.proof, weight)
    known = known or ctx.recall(le(ZERO, room))
    if known is not None:
        return known
    if end.source is None:
        return ctx.remember(build.by_enclosure(lt(ZERO, room)))
    order = -1 if side else 1
    a, b = (num(end.source), atom.args[0])[::order]
    strict = ctx.ask(lt(a, b), 0)
    steps = [ctx.apply(f"{atom.op}_monotone{'_strict' if strict else ''}", a=a, b=b)]
    corner = le(*(num(end.value), make(atom.op, num(end.source)))[::order])
    steps.append(build.by_enclosure(corner))
    claim = (lt if strict else le)(ZERO, room)
    return ctx.remember(ctx.combine(claim, *[(ONE, [step], []) for step in steps]))


def with_sign(ctx: Context, atom: Term) -> Extent:
    """The extent, with 0 as an end where only a side question can show the atom's sign."""
    low, high = extent(ctx, atom)
    if (low and low.value >= 0) or (high and high.value <= 0):
        return low, high
    found = sign_of(ctx, atom, strict=True) or sign_of(ctx, atom, strict=False)
    if found is None:
        return low, high
    end = End(fmpq(0), found[1])
    return (end, high) if found[0] > 0 else (low, end)
