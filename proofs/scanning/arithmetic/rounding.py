"""How far two printed numbers may differ, and still be the same to their printed digits."""

from __future__ import annotations

from collections.abc import Mapping

from flint import arb, fmpq

from ...kernel.meaning import core
from ...kernel.signature import BINDERS
from ...kernel.terms import Term, le, make, num, subterms
from ...notation.formulas.grammar.numerals import last_place
from ...prover.numeric.rationals import rational
from ...prover.numeric.tables import Points
from ...prover.symbolic.unknowns import closed_value
from ...transforms import Visit, transform
from .evaluation import compared, numeric

Units = Mapping[Term, fmpq]
_REACH = 500  # enough for a double integral
_ROUND_FROM = 10_000
_MAX_INPUTS = 40
_EXACT_BELOW = 1_000  # a smaller product of integers is not rounded to tens


def value_of(term: Term) -> arb:
    return Points(1, reach=_REACH).values(numeric(term))[0]


def truth(relation: Term) -> bool | None:
    """Of a relation between numbers, as far as an evaluation in balls can tell."""
    if relation.op == "approx":
        left, right, margin = relation.args
        relation = le(make("abs", make("sub", left, right)), margin)
    return compared(relation.op, *map(value_of, relation.args))


def _trailing_zeros(size: fmpq) -> fmpq:
    """The largest power of ten that divides a whole number."""
    unit = fmpq(1)
    while size and (size / (10 * unit)).q == 1:
        unit *= 10
    return unit


def _rounded_inputs(side: Term, units: Units) -> dict[Term, fmpq]:
    """With their units: decimals, and large round numbers such as 29,800,000.

    One significant digit is exact, unless it is a decimal that divides or stands under a root.
    """
    fragile = [part.args[-1] for part in subterms(side) if part.op in ("div", "sqrt")]
    found = {}
    for part in (part for part in subterms(side) if part.op == "num" and part in units):
        is_large = units[part] == 1 and part.value >= _ROUND_FROM
        unit = _trailing_zeros(part.value) if is_large else units[part]
        is_fragile = unit < 1 and part in fragile and part.value != fmpq(1, 2)
        if (unit < 1 or unit >= 1_000) and (part.value >= 10 * unit or is_fragile):
            found[part] = unit
    return found


def _moved(side: Term, numeral: Term, step: fmpq) -> Term:
    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op == "pow" and part.args[1].op == "num":
            return part.with_args([walk(part.args[0], level), part.args[1]])
        return num(numeral.value + step) if part is numeral else None

    return transform(side, visit)


def _spread(side: Term, units: Units) -> fmpq:
    """How far its value moves when each rounded input moves by half a unit."""
    value, total = value_of(side), fmpq(0)
    for numeral, unit in list(_rounded_inputs(side, units).items())[:_MAX_INPUTS]:
        moves = [value_of(_moved(side, numeral, sign * unit / 2)) for sign in (1, -1)]
        total += max(rational(abs(moved - value)) or fmpq(0) for moved in moves)
    return total


def _is_whole(term: Term) -> bool:
    """Exactly so. A ball around a cube root would leave it open."""
    exact = closed_value(core(term))
    return bool(exact.q == 1 if type(exact) is fmpq else value_of(term).is_integer())


def _own_margin(printed: Term, other: Term, units: Units, op: str) -> fmpq:
    """One unit in the last place, or half in a bound. An integer is exact if both sides are."""
    unit, loose = last_place(printed, dict(units)), op == "approx"
    if printed.op == "pow" and printed.args[0] is num(10) and core(printed).op == "num":
        is_power = last_place(other, dict(units)) is None and core(printed).value >= _EXACT_BELOW
        return core(printed).value / 10 if is_power else fmpq(0)  # an order of magnitude
    if unit is None:
        return _spread(printed, units)
    value, size = rational(value_of(other)), abs(core(printed).value)
    if unit != 1 or value is None:
        return unit / 2 if op not in ("eq", "approx") else unit
    if not loose and any(part.op in BINDERS for part in subterms(other)):
        return fmpq(0)
    is_exact = not loose and _is_whole(other) and not _rounded_inputs(other, units)
    zeros = _trailing_zeros(size)
    if is_exact:
        return zeros / 2 if size >= _EXACT_BELOW and 1 < zeros <= size / 10 else fmpq(0)
    return max(zeros / 2, unit) if zeros > size / 10 or not loose else zeros


def with_tolerance(relation: Term, units: Units) -> Term:
    """The weakest claim that a relation between printed numbers makes."""
    left, right = relation.args[:2]
    op = relation.op
    margin = _own_margin(left, right, units, op) + _own_margin(right, left, units, op)
    if not margin:
        return relation
    margin = _rounded_up(margin)
    if relation.op in ("eq", "approx"):
        return make("approx", left, right, num(margin))
    if relation.op in ("lt", "le"):
        return make("le", left, right + num(margin))
    return make("ge", left + num(margin), right) if relation.op != "ne" else relation


def _rounded_up(margin: fmpq) -> fmpq:
    """To two significant digits."""
    unit = fmpq(10) ** (int(float(arb(margin).log() / arb(10).log()) // 1) - 1)
    return (margin / unit).ceil() * unit


def printed_as(value: Term, printed: Term, units: Units) -> str | None:
    """A value in the manner of a printed number, with at least three significant digits."""
    exact, unit = rational(value_of(value)), last_place(printed, dict(units))
    if exact is None or unit is None:
        return None
    is_percent = printed.op == "div"
    exact, unit = (100 * exact, 100 * unit) if is_percent else (exact, unit)
    places = 0
    while places < 30 and (fmpq(1, 10**places) > unit or 0 < abs(exact) * 10**places < 100):
        places += 1
        if fmpq(1, 10 ** (places - 1)) <= unit and (exact * 10 ** (places - 1)).q == 1:
            places -= 1
            break
    digits = str((abs(exact) * 10**places + fmpq(1, 2)).floor()).rjust(places + 1, "0")
    text = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return "-" * (exact < 0) + text + "%" * is_percent
