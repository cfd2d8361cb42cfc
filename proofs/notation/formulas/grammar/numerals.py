"""Numbers as they are printed: exact, and with the unit of their last digit."""

import re

from flint import fmpq

from ....kernel.syntax import MAX_DIGITS
from ....kernel.terms import Term, make, num
from ..lexing.brackets import digits_at
from .cursor import Cursor

_EXPONENT = re.compile(r"[eE]([-+−]?\d{1,3})(?![\d.^])")


def read(cursor: Cursor) -> tuple[fmpq, fmpq]:
    """Take a numeral. Returns its value, and the value of one unit in its last place."""
    whole, decimals = _digits(cursor), ""
    while whole:
        marked = cursor.kind() in ("{,}", ",?")
        group = digits_at(cursor.tokens, cursor.at + marked) if cursor.kind(marked) else ""
        if len(group) != 3 or whole[0] == "0":
            break
        cursor.at += marked
        whole += _digits(cursor)
    if cursor.kind() in (".", "{,}") and cursor.kind(1) == "digit":
        cursor.take()
        decimals = group = _digits(cursor)
        while len(group) in (3, 5) and cursor.kind() == "digit":
            group = _digits(cursor)
            decimals += group
    if not whole + decimals:
        cursor.unexpected()
    if cursor.kind() in ("digit", "."):
        cursor.refuse("two numbers stand side by side")
    if len(whole + decimals) > MAX_DIGITS:
        cursor.refuse(f"a numeral may have at most {MAX_DIGITS:,} digits")
    unit = fmpq(10) ** (_exponent(cursor, whole, decimals) - len(decimals))
    return int(whole + decimals) * unit, unit


def _digits(cursor: Cursor) -> str:
    digits = digits_at(cursor.tokens, cursor.at)[: cursor.end - cursor.at]
    cursor.at += len(digits)
    return digits


def _exponent(cursor: Cursor, whole: str, decimals: str) -> int:
    """The power of ten in `1e-3`. Nobody multiplies the constant e by 1, but `2e-3` may do so."""
    match = _EXPONENT.match(cursor.text, cursor.tokens[cursor.at - 1].end)
    if not match or cursor.kind() != "letter":
        return 0
    is_signed = not match[1].isdigit()
    if is_signed and (whole, decimals) != ("1", "") and not cursor.choose("e in a number"):
        return 0
    cursor.at += len(match[0])
    return int(match[1].replace("−", "-"))


def vulgar_fraction(text: str) -> Term:
    return make("div", *(num(int(part)) for part in text.split("⁄")))


def last_place(term: Term, units: dict[Term, fmpq]) -> fmpq | None:
    """The unit of the last printed digit of `-0.33`, `36.8%` or `2.5 * 10^{-3}`."""
    if term.op == "num":
        return units.get(term)
    first = last_place(term.args[0], units) if term.args else None
    if first is None or term.op == "neg":
        return first
    if term.op == "div" and term.args[1] is num(100) and term in units:
        return units[term]
    if term.op == "mul" and len(term.args) == 2 and term.args[1].op == "pow":
        base, exponent = term.args[1].args
        size = exponent.args[0] if exponent.op == "neg" else exponent
        if base is num(10) and size.op == "num" and size.value.q == 1 and size.value < MAX_DIGITS:
            return first * fmpq(10) ** int(size.value.p if size is exponent else -size.value.p)
    return None
