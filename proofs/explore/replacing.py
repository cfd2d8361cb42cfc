"""Puts one term for another wherever a reader would see it in the printed statement."""

from functools import reduce
from operator import mul

from ..kernel.signature import BINDERS
from ..kernel.terms import MINUS_ONE, ONE, Term, abstract, fill, make, var
from ..transforms import Visit, transform


def _factors(term: Term) -> list[Term]:
    if term.op == "neg":
        return [MINUS_ONE, *_factors(term.args[0])]
    return [f for arg in term.args for f in _factors(arg)] if term.op == "mul" else [term]


def _left_over(operands: list[Term], wanted: list[Term]) -> list[Term] | None:
    rest = operands[:]
    for operand in wanted:
        if operand in rest:
            rest.remove(operand)
        elif operand is not ONE or len(wanted) > 1:
            return None
    return rest


def _product(factors: list[Term]) -> Term:
    product: Term = reduce(mul, [f for f in factors if f is not MINUS_ONE] or [ONE])
    return make("neg", product) if factors.count(MINUS_ONE) % 2 else product


def _summands(term: Term) -> list[Term]:
    if term.op == "sub":
        return [*_summands(term.args[0]), make("neg", term.args[1])]
    return [s for arg in term.args for s in _summands(arg)] if term.op == "add" else [term]


def _joined(total: Term, summand: Term) -> Term:
    return make("sub", total, *summand.args) if summand.op == "neg" else total + summand


def replaced(term: Term, old: Term, new: Term) -> Term:
    """Also among other operands, as 8/3 is in `-8*x/3` and `n + 1` in `y + n + 1`. Under a binder,
    its letter is the one that it binds."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        def walked(terms: list[Term]) -> list[Term]:
            return [walk(other, 0) for other in terms]

        if part is old:
            return new
        if part.op in BINDERS:
            outer, bodies = part.args[: BINDERS[part.op]], part.args[BINDERS[part.op] :]
            is_hidden = old is var(part.value) or any(part.value in body.free for body in bodies)
            name = f"#{part.depth}" if is_hidden else part.value
            inner = [abstract(walk(fill(body, var(name)), 0), name) for body in bodies]
            return part.with_args([*walked(list(outer)), *inner])
        if part.op == old.op == "div":
            top, bottom = map(_left_over, map(_factors, part.args), map(_factors, old.args))
            if top is not None and bottom is not None:
                product = _product([new, *walked(top)])
                return product / _product(walked(bottom)) if bottom else product
        if part.op == old.op == "mul" and (rest := _left_over(_factors(part), _factors(old))):
            return _product([new, *walked(rest)])
        is_sum = {part.op, old.op} <= {"add", "sub"}
        if is_sum and (rest := _left_over(_summands(part), _summands(old))):
            return reduce(_joined, walked(rest), new)
        return None

    return transform(term, visit)
