"""Dots in a sum, a product or a list. They are filled in only where the pattern is certain."""

from ....kernel.terms import ONE, Term, make, num, subterms, var
from .. import draft

_INDEX = "dots_index"


def listed(items: list[Term]) -> Term:
    """The set of the items; `1, ..., M` is a range."""
    if draft.DOTS in items[1:]:
        place = items.index(draft.DOTS)
        first, rest = items[0], items[place + 1 :]
        is_whole = first.op == "num" and first.value.q == 1
        counts = is_whole and items[:place] == [num(first.value + k) for k in range(place)]
        if counts and len(rest) < 2 and (not rest or place == 1 or _is_plain_limit(rest[0])):
            return make("between", first, *rest) if rest else make("from", first)
    return make("set", *items)


def completed(term: Term, op: str) -> Term:
    """`x_1 + ... + x_n` as a sum. A pattern that is not certain stays one opaque whole."""
    if op == "add" and term.op in ("add", "sub") and _has_loose_dots(term):
        pattern = _pattern(term.args) if term.op == "add" else None
        return make("sum", *pattern, value=_INDEX) if pattern else draft.opaque("dotted", term)
    if op == "mul" and term.op == "mul" and draft.DOTS in term.args:
        pattern = _pattern(term.args)
        return make("product", *pattern, value=_INDEX) if pattern else draft.opaque("dotted", term)
    return term


def _has_loose_dots(term: Term) -> bool:
    return term is draft.DOTS or (
        term.op in ("add", "sub") and any(map(_has_loose_dots, term.args))
    )


def _is_plain_limit(limit: Term) -> bool:
    shifted = limit.op in ("add", "sub") and len(limit.args) == 2 and limit.args[1] is ONE
    return (limit.args[0] if shifted else limit).op == "var"


def _pattern(items: tuple[Term, ...]) -> tuple[Term, Term] | None:
    """The range and the general term, if one number counts up by one to a letter."""
    if len(items) < 3 or items[-2] is not draft.DOTS or draft.DOTS in (*items[:-2], items[-1]):
        return None
    if any(part.value == _INDEX for item in items for part in subterms(item)):
        return None
    limits: set[tuple[Term, Term]] = set()
    general = _generalised(items[0], items[-1], limits)
    if len(limits) != 1:
        return None
    low, high = limits.pop()
    if low.op != "num" or low.value.q != 1 or not _is_plain_limit(high):
        return None
    for step, item in enumerate(items[1:-2], 1):
        limits = set()
        if _generalised(items[0], item, limits) is not general:
            return None
        if limits != {(low, num(low.value + step))}:
            return None
    return make("between", low, high), general


def _generalised(first: Term, last: Term, differences: set[tuple[Term, Term]]) -> Term:
    if first is last:
        return first
    is_alike = first.op == last.op and first.value == last.value
    if is_alike and len(first.args) == len(last.args) > 0:
        pairs = zip(first.args, last.args, strict=True)
        return first.with_args(_generalised(a, b, differences) for a, b in pairs)
    differences.add((first, last))
    return var(_INDEX)
