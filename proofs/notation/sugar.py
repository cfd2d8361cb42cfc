"""Undoes the kernel's spelling in core operators, so that `a + -1*b` reads `a - b`."""

from functools import reduce

from flint import fmpq

from ..kernel.terms import BOUND, ONE, ZERO, Term, fill, make, num, rebuilt, shift

_LONGEST_PLAIN_POWER = 9


def sugared(term: Term) -> Term:
    """A term of the same value, in the operators that an author would choose."""
    return _sugared(term, 0, {})


def _sugared(term: Term, level: int, done: dict[Term, Term]) -> Term:
    if term not in done:
        plain = term.op == "num"
        done[term] = _number(term.value) if plain else _sugar(rebuilt(term, level, _sugared, done))
    return done[term]


def _number(value: fmpq) -> Term:
    parts = []
    for whole in (abs(value.p), value.q):
        digits = str(whole)
        power = len(digits) > _LONGEST_PLAIN_POWER and digits.rstrip("0") == "1"
        parts.append(num(10) ** (len(digits) - 1) if power else num(fmpq(whole)))
    top = make("neg", parts[0]) if value < 0 else parts[0]
    return top if value.q == 1 else top / parts[1]


def _without_sign(term: Term) -> Term | None:
    """`x` for a term that is written `-x`."""
    if term.op == "neg":
        return term.args[0]
    if term.op in ("mul", "div") and (first := _without_sign(term.args[0])):
        return term.with_args([first, *term.args[1:]])
    return None


def _plus(total: Term, part: Term) -> Term:
    positive = _without_sign(part)
    return make("sub", total, positive) if positive else total + part


def _negative(term: Term) -> Term:
    inner = [_without_sign(arg) for arg in term.args]
    if term.op == "max" and all(inner):
        return make("min", *filter(None, inner))
    if term.op == "floor" and inner[0]:
        return make("ceiling", inner[0])
    if term.op == "sup" and inner[1]:
        return make("inf", term.args[0], inner[1])
    return make("neg", term)


def _opposite(formula: Term) -> Term:
    if formula.op == "eq":
        return make("ne", *formula.args)
    if formula.op in ("forall", "forall_in") and formula.args[-1].op in ("not", "ne"):
        *domain, body = formula.args
        body = body.args[0] if body.op == "not" else make("eq", *body.args)
        return make(formula.op.replace("forall", "exists"), *domain, body, value=formula.value)
    return make("not", formula)


def _ranged(quantifier: Term) -> Term:
    body = quantifier.args[0]
    if body.op == "implies" and body.args[0].op == "in":
        element, domain = body.args[0].args
        outside = fill(domain, ZERO)
        if element is BOUND and shift(outside) is domain:
            return make("forall_in", outside, body.args[1], value=quantifier.value)
    return quantifier


def _sugar(term: Term) -> Term:
    match term.op, term.args:
        case "add", parts:
            return reduce(_plus, parts)
        case "mul", (first, second, *rest) if _without_sign(first) is ONE:
            return make("mul", make("neg", second), *rest) if rest else _negative(second)
        case "exp", (x,) if x is ONE:
            return make("e")
        case "max", (x, y) if _without_sign(y) is x:
            return make("abs", x)
        case "if", (condition, yes, no) if (yes, no) == (ONE, ZERO):
            return make("indicator", condition)
        case "expect", (law, body) if body.op == "indicator":
            return make("probability", law, body.args[0], value=term.value)
        case "sum", (domain, body) if body is ONE and domain.op != "from":
            return make("card", domain)
        case "insert", (x, others) if others.op in ("empty", "set"):
            return make("set", x, *others.args)
        case "not", (formula,):
            return _opposite(formula)
        case "forall", _:
            return _ranged(term)
    return term
