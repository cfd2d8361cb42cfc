"""Terms as a paper writes them: without outcomes, and a statement as its separate relations."""

from __future__ import annotations

from collections.abc import Container, Iterator
from enum import StrEnum

from ...kernel.terms import ZERO, Term, eq, fill, make, var
from ...notation.scope import AMBIENT_LAW, OUTCOME
from ...outline import Item, Kind
from ...transforms import Visit, transform

SIDED = ("lt", "le", "gt", "ge", "eq", "ne", "approx")  # relations between two numbers
_SAME_HEADS = {"cal_N": "N", "KL": "D", "D_KL": "D", "d_TV": "TV"}


class Role(StrEnum):
    """A relation's place under a connective."""

    PLAIN = ""
    PREMISE = "if"
    CONCLUSION = "then"
    EQUIVALENT = "iff"
    ALTERNATIVE = "or"


def _call(name: str, *args: Term) -> Term:
    return make("call", *args, value=name) if args else var(name)


def _flattened(term: Term) -> list[Term]:
    return [term.args[0], *_flattened(term.args[1])] if term.op == "pair" else [term]


def _both_signs(term: Term) -> list[Term]:
    is_signed = term.value == "plus_minus" and len(term.args) == 1
    return [-term.args[0], term.args[0]] if is_signed else [term]


def _statistic(op: str, first: Term, second: Term = ZERO) -> Term | None:
    """What the formula parser makes of P(...), E[...], H(X | Y) and I(X; Y)."""
    if op == "probability":
        return _call("P", make("indicator", first))
    if op == "entropy":
        return _call("H", first if second is ZERO else _call("given", first, second))
    if op == "information":
        return _call("I", _call("semicolon", first, second))
    name = {"expect": "E", "variance": "Var"}.get(op)
    return _call(name, first) if name else None


def on_paper(term: Term, random: Container[str] = ()) -> Term:
    """Subscripts and arguments become one thing, as do the bars of a size and of a modulus."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if part.args[1:] and part.args[0] is var(AMBIENT_LAW) and part.value == OUTCOME:
            bodies = [walk(fill(body, var(OUTCOME)), level) for body in part.args[1:]]
            return _statistic(part.op, *bodies)
        if part.op == "set" and any(arg.value == "plus_minus" for arg in part.args):
            return make("set", *(walk(x, level) for arg in part.args for x in _both_signs(arg)))
        if part.op not in ("call", "at", "card", "kl", "tv"):
            return None
        args = [walk(arg, level) for arg in part.args]
        if part.op == "card":
            return make("abs", *args)
        if part.op in ("kl", "tv"):
            return _call("D", _call("versus", *args)) if part.op == "kl" else _call("TV", *args)
        if part.op == "at":
            head = args[0]
            named = head.op in ("var", "call")
            return _call(head.value, *head.args, args[1]) if named else part.with_args(args)
        if part.value in random and args[-1] is var(OUTCOME):
            return _call(part.value, *args[:-1])
        if part.value.endswith("_at"):
            return _call(part.value.removesuffix("_at"), *_flattened(args[0]), *args[1:])
        head = part.value.removesuffix("_")
        return _call(_SAME_HEADS.get(head, head), *args)

    return transform(term, visit)


def statement_of(item: Item) -> Term:
    """A definition is an equation."""
    if item.kind is not Kind.DEFINITION:
        return item.term
    value, parameters = item.term, []
    while value.op == "lambda":
        parameters.append(var(value.value))
        value = fill(value.args[0], parameters[-1])
    if value.sort == "f":
        return value
    return eq(_call(str(item.symbol), *parameters), value)


def relations(formula: Term, role: Role = Role.PLAIN) -> Iterator[tuple[Term, Role]]:
    """The relations of a statement. A paper leaves "for all" and "is an integer" to its words."""
    if formula.op in ("forall", "forall_in"):
        yield from relations(fill(formula.args[-1], var(formula.value)), role)
    elif formula.op == "implies":
        yield from relations(formula.args[0], Role.PREMISE)
        yield from relations(formula.args[1], Role.CONCLUSION)
    elif formula.op in ("and", "or", "iff"):
        inner = {"and": role, "or": Role.ALTERNATIVE, "iff": Role.EQUIVALENT}[formula.op]
        for part in formula.args:
            yield from relations(part, inner)
    elif formula.op not in ("integer", "true"):
        yield formula, role


def is_name(term: Term) -> bool:
    """A letter, perhaps applied to letters. Mentioning it asserts nothing."""
    return term.op == "var" or (term.op in ("call", "at") and all(map(is_name, term.args)))
