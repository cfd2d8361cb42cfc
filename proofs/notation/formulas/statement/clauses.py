"""The chains of relations that stand between the connectives of a statement."""

from __future__ import annotations

from itertools import combinations, groupby

from flint import fmpq

from ....kernel.terms import Term, make, subterms
from .. import draft
from ..errors import FormulaError

MAX_CONDITIONS = 40  # they are compared in pairs
_ORDERS = ("lt", "le", "gt", "ge")


def conjuncts(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "and" else (term,)


def all_of(terms: list[Term]) -> Term:
    flat = [part for term in terms for part in conjuncts(term)]
    return flat[0] if len(flat) == 1 else make("and", *flat)


def letter(term: Term) -> str | None:
    return None if term.op == "num" else draft.name_of(term)


def letters(term: Term) -> set[str]:
    """The names in a draft, its indices included."""
    return {name for part in subterms(term) if (name := letter(part))} - {"e", "pi"}


def members(clause: Term) -> list[Term]:
    """The sides of a chain, in order."""
    links = (link.args[0] if link.op == "not" else link for link in conjuncts(clause))
    return [side for side, _ in groupby(side for link in links for side in link.args)]


def subjects(clause: Term) -> list[str]:
    """Whose range it gives: x in `x > a`, `0 < x` or `a < x < b`; both in `x,y > 0`."""
    if clause.sort == "v":
        return list(filter(None, [letter(clause)]))
    links, sides = conjuncts(clause), members(clause)
    if len(links) > 1 and len(sides) == len(links) + 1:
        sides = sides[1:-1]
    elif len(links) == 1 and sides and not letters(sides[0]):
        sides = sides[1:]
    else:
        starts = [members(link)[:1] for link in links]
        sides = [side for start in starts for side in start]
    return list(dict.fromkeys(filter(None, map(letter, sides))))


def require_no_aside(clauses: list[Term], offset: int) -> None:
    """In `x^2 >= x, x >= 1` the second part may be a condition, or asserted too."""
    used: set[str] = set()
    for clause in clauses:
        for name in used.intersection(subjects(clause)):
            raise FormulaError(
                f"the range of {name} may be a condition or a second statement; "
                r"put `\text{for}` or `\land` before it",
                offset,
            )
        used.update(*(letters(side) for side in members(clause) if not letter(side)))


def as_condition(clauses: list[Term], offset: int) -> Term:
    """Conditions listed with commas or "and". Those on one quantity may be separate cases."""
    if len(clauses) > MAX_CONDITIONS:
        reason = f"a list may have at most {MAX_CONDITIONS} conditions"
        raise FormulaError(rf"{reason}; join more with `\land` or `\lor`", offset)
    if len(clauses) > 1 and all(c.op == "eq" and c.args[0] is clauses[0].args[0] for c in clauses):
        quantity = clauses[0].args[0]
        if letter(quantity):
            return make("or", *clauses)
    for first, second in combinations(clauses, 2):
        if _share_a_quantity(first, second) and not _are_compatible(first, second):
            raise FormulaError(
                "these conditions may be separate cases or hold together; "
                r"join them with `\lor` or `\land`",
                offset,
            )
    return all_of(clauses)


def _share_a_quantity(first: Term, second: Term) -> bool:
    sides = [side for side in members(first) if letters(side) and not letter(side)]
    return bool(
        letters(first) == letters(second)
        or set(subjects(first)) & set(subjects(second))
        or set(sides) & set(members(second))
    )


def _are_compatible(first: Term, second: Term) -> bool:
    """One only excludes a value or asks for an integer, or they are the ends of an interval."""
    if {first.op, second.op} & {"ne", "integer"}:
        return "eq" not in (first.op, second.op)
    if first.op not in _ORDERS or second.op not in _ORDERS:
        return False
    rising = [link.args if link.op in ("lt", "le") else link.args[::-1] for link in (first, second)]
    for (start, middle), (again, end) in (rising, rising[::-1]):
        low, high = _number(start), _number(end)
        if middle is again and low is not None and high is not None:
            return bool(low < high)
    return False


def _number(term: Term) -> fmpq | None:
    if term.op == "neg" and term.args[0].op == "num":
        return -fmpq(term.args[0].value)
    return fmpq(term.value) if term.op == "num" else None
