"""Turns a formula as read into a statement about real numbers, which the kernel can decide.

Notation with no arithmetic meaning becomes an *atom*: a variable named by its own text. Data
`x[i]` and random variables become functions, and a matrix identity its case of size one.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

from ...kernel.signature import BINDERS
from ...kernel.terms import (
    ONE,
    TWO,
    Term,
    abstract,
    fill,
    make,
    num,
    substitute,
    subterms,
    var,
)
from ...notation.formulas.draft import ORDERS
from ...notation.formulas.names import stem_of
from ...notation.printer import show
from ...notation.vocabulary import FUNCTIONS
from ...transforms import Visit, transform
from ..skips import Skip
from ..text.adjectives import word_set
from ..text.letters import names
from .events import diagram_of
from .moments import MOMENTS, is_moment, over_a_law, random_letters

_BARRED = {
    **dict.fromkeys(ORDERS, Skip.ASYMPTOTIC),
    **dict.fromkeys(("dots", "dotted"), Skip.DOTS),
    **dict.fromkeys(("plus_minus", "minus_plus", "infinity", "placeholder"), Skip.NOTATION),
    "previous": Skip.FRAGMENT,
}
_PLAIN = word_set(
    """num var bound pi e add mul sub neg div pow if indicator logb abs min max binomial
    lt le gt ge eq ne approx integer and or not between from undefined"""
).union(FUNCTIONS)
CALCULUS = ("derivative", "integral", "integral_from", "integral_to", "integral_all", "limit")
_ARGUMENTS = ("x", "t")
_SIZES = ("n", "N", "m")


class Unfit(Exception):
    def __init__(self, reason: Skip) -> None:
        self.reason = reason


class _NoMeaning(Exception):
    """A part under a binder has none, so the whole binder is an atom."""


@dataclass(frozen=True)
class Meaning:
    term: Term
    hypotheses: tuple[Term, ...]
    atoms: Mapping[str, Term]  # what each stands for
    random: tuple[str, ...]
    dependent: bool  # the statement speaks of a covariance or a mixed moment
    of_matrices: bool  # it is only the case of size one, so its proof would show nothing
    of_events: bool  # its probabilities are sums over the cells of a diagram


def interpret(term: Term, hypotheses: Iterable[Term], not_scalars: Container[str]) -> Meaning:
    """A hypothesis with no meaning is left out. Raises `Unfit` if the statement has none."""
    term = _antiderivative(term)
    if diagram := diagram_of(term):
        term, *hypotheses = (
            transform(each, lambda part, *_: diagram.in_cells(part)) for each in (term, *hypotheses)
        )
        hypotheses += diagram.axioms
        not_scalars = ()  # events are no scalars, but their probabilities are
    interpreter = _Interpreter(term, not_scalars)
    statement = interpreter.with_moments(transform(term, interpreter.visit))
    atoms, of_matrices, kept = dict(interpreter.atoms), interpreter.of_matrices, []
    for hypothesis in hypotheses:
        try:
            meaning = transform(hypothesis, interpreter.visit)
        except (Unfit, _NoMeaning):
            continue
        functions = {part.value for part in subterms(statement, meaning) if part.op == "call"}
        if functions.isdisjoint(meaning.free):
            kept.append(meaning)
    atoms = {name: part for name, part in atoms.items() if name in statement.free}
    random, dependent = tuple(interpreter.random), interpreter.dependent
    return Meaning(statement, tuple(kept), atoms, random, dependent, of_matrices, bool(diagram))


def _antiderivative(term: Term) -> Term:
    """An integral without limits says what the other side's derivative is."""
    if term.op == "eq" and term.args[0].value == "integral_over":
        (domain, body), name = term.args[0].args[0].args, term.args[0].args[0].value
        others = [part for part in subterms(term.args[1]) if "integral" in f"{part.op}{part.value}"]
        if domain is var(f"range_of_{name}") and name in term.args[1].free and not others:
            slope = make("derivative", var(name), abstract(term.args[1], name), value=name)
            return make("eq", slope, fill(body, var(name)))
    return term


class _Interpreter:
    def __init__(self, term: Term, not_scalars: Container[str]) -> None:
        self.not_scalars = not_scalars
        self.atoms: dict[str, Term] = {}
        self.random: list[str] = []
        self.dependent = self.of_matrices = False
        parts = list(subterms(term))
        self.sequences = {_head(p).value for p in parts if p.op == "at" and p.loose}
        self.sequences |= {x for p in parts if _is_call(p, "sum_of") for x in _summed(p.args[0])}
        self.size = var(next((name for name in _SIZES if name in term.free), _SIZES[0]))
        self.has_matrix = any(_is_call(part, "transpose") for part in parts) or any(
            name in not_scalars or name.startswith(("bf_", "vec_")) for name in term.free
        )
        # Otherwise angle brackets may list the entries of one vector.
        self.has_vectors = self.has_matrix or "norm" in term.free

    def atom(self, part: Term) -> Term:
        if part.loose:
            raise _NoMeaning
        if part.sort != "v":
            raise Unfit(Skip.NOTATION)
        for inner in subterms(part, enter=lambda p: p.op != "call" or p.value in _BARRED):
            if inner.op == "call" and inner.value in _BARRED:
                raise Unfit(_BARRED[inner.value])
        self.atoms[show(part)] = part
        return var(show(part))

    def visit(self, part: Term, level: int, walk: Visit) -> Term | None:
        if part.op == "var":
            return self.letter(part)
        if part.op == "abs" and self.has_matrix:  # a determinant
            return self.atom(part)
        if part.op in _PLAIN:
            return None
        try:
            return self.construct(part, level, walk) or self.atom(part)
        except _NoMeaning:
            return self.atom(part)

    def letter(self, part: Term) -> Term:
        name = part.value
        if name in _BARRED and name not in ORDERS:
            raise Unfit(_BARRED[name])
        head, _, index = name.rpartition("_")
        if head in self.sequences and (index.isdigit() or len(index) == 1):
            return make("call", num(int(index)) if index.isdigit() else var(index), value=head)
        if name in self.sequences:  # the whole of the data, as in f(x) = sum of x_i
            raise Unfit(Skip.NOTATION)
        self.of_matrices |= self.has_matrix
        return ONE if self.has_matrix and stem_of(name) == "I" else part

    def construct(self, part: Term, level: int, walk: Visit) -> Term | None:
        op, args = part.op, part.args
        if op == "at" and _head(part).value in self.sequences and _head(part).op == "var":
            indices = [walk(index, level) for index in _indices(part)]
            return make("call", *indices, value=_head(part).value)
        if op in CALCULUS:
            count = BINDERS[op]
            result = part.with_args(walk(a, level + (i >= count)) for i, a in enumerate(args))
            opened = fill(result.args[-1], var("#"))
            if any(p.op == "call" and "#" in p.free for p in subterms(opened)):
                raise _NoMeaning
            return result
        if op in ("sum", "product"):
            return self.over_range(part, walk(args[1], level + 1), level, walk)
        return self.call(part, level, walk) if op == "call" else None

    def call(self, part: Term, level: int, walk: Visit) -> Term | None:
        """The parser gives a call for any notation that has no operator."""
        args = part.args
        if part.value in _BARRED:
            raise Unfit(_BARRED[part.value])
        if part.value == "sum_of" and len(args) == 1 and (summed := _summed(args[0])):
            data = {f"{name}_i": make("at", var(name), var("i")) for name in summed}
            body = abstract(substitute(args[0], data), "i")
            return walk(make("sum", var("range_of_i"), body, value="i"), level)
        if part.value == "derivative_of" and args[1].value in args[0].free:
            body = abstract(args[0], args[1].value)
            return walk(make("derivative", args[1], body, value=args[1].value), level)
        if part.value == "prime" and len(args[0].free) == 1 and not self.has_matrix:
            (name,) = args[0].free
            if stem_of(name) in _ARGUMENTS:  # as in (log x)'
                return walk(make("call", args[0], var(name), value="derivative_of"), level)
        is_inner = part.value == "inner_product" and len(args) == 2 and self.has_vectors
        if part.value == "transpose" or is_inner or _is_length(part):
            self.of_matrices = True
            operands = [walk(arg, level) for arg in args[: 1 + (part.value == "inner_product")]]
            value = make("mul", *operands) if operands[1:] else operands[0]
            return make("sqrt", value**2) if part.value == "norm" else value
        if is_moment(part) and not part.loose and not any(map(_is_conditional, args)):
            inner = [walk(arg, level) for arg in args]
            if not any(p.op == "call" and not is_moment(p) for p in subterms(*inner)):
                return part.with_args(inner)
        if part.loose and len(stem_of(part.value)) == 1 and part.value not in MOMENTS:
            return part.with_args(walk(arg, level) for arg in args)
        return None

    def over_range(self, part: Term, body: Term, level: int, walk: Visit) -> Term | None:
        """Data under a sum with no limits runs from 1 to the letter that counts it."""
        domain = part.args[0]
        unstated = {"first_index": ONE, "last_index": self.size}
        if domain.op == "var" and domain.value.startswith("range_of_"):
            domain = make("between", *map(var, unstated))
        if domain.op not in ("between", "from"):
            return None
        has_data = any(inner.op == "call" and inner.loose for inner in subterms(body))
        is_unstated = not domain.free.isdisjoint(unstated)
        if (is_unstated and not has_data) or (has_data and domain.op == "from"):
            return None
        return part.with_args([walk(substitute(domain, unstated), level), body])

    def with_moments(self, term: Term) -> Term:
        """Its means are over a law, if it is clear which letters are random, and else atoms."""
        random = random_letters(term)
        if random is None:
            return transform(term, lambda part, *_: self.atom(part) if is_moment(part) else None)
        self.random = sorted(random)
        self.dependent = any(is_moment(part) and part.value == "Cov" for part in subterms(term))
        return over_a_law(term, random)


def _is_call(part: Term, name: str) -> bool:
    return part.op == "call" and part.value == name


def _is_conditional(part: Term) -> bool:
    return part.op == "call" and part.value in ("given", "semicolon")


def _is_length(part: Term) -> bool:
    return part.value == "norm" and part.args[1:] in ((), (TWO,))


def _head(part: Term) -> Term:
    return _head(part.args[0]) if part.op == "at" else part


def _indices(part: Term) -> list[Term]:
    return [*_indices(part.args[0]), part.args[1]] if part.op == "at" else []


def _summed(body: Term) -> set[str]:
    """The data under a sum that has no index."""
    return {name.removesuffix("_i") for name in names(body, "var") if name.endswith("_i")}
