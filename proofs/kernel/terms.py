"""Immutable terms. Equal terms are one object, and nothing is simplified on construction.

A bound variable is a de Bruijn index, so substitution cannot capture. A binder's `value` is
the name that the author gave its variable; it serves printing and has no meaning.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import repeat
from typing import Any, NoReturn
from weakref import ref

from flint import fmpq

from .errors import Rejected, TooLarge
from .signature import BINDERS, OPERATORS

MAX_DEPTH = 200
SYMBOLS = ("var", "call", "holds")


class Term:
    """Built by `make`. `free` holds the symbols' names; `loose` counts the binders it needs."""

    __slots__ = ("__weakref__", "args", "depth", "free", "loose", "op", "sort", "value")
    op: str
    args: tuple[Term, ...]
    value: Any
    sort: str
    free: frozenset[str]
    loose: int
    depth: int

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __repr__(self) -> str:
        parts = [] if self.value is None else [str(self.value)]
        return f"{self.op}({', '.join(parts + [repr(arg) for arg in self.args])})"

    def __add__(self, other: Term) -> Term:
        return make("add", self, other)

    def __mul__(self, other: Term) -> Term:
        return make("mul", self, other)

    def __neg__(self) -> Term:
        return make("mul", MINUS_ONE, self)

    def __sub__(self, other: Term) -> Term:
        return make("add", self, -other)

    def __truediv__(self, other: Term) -> Term:
        return make("div", self, other)

    def __pow__(self, exponent: int) -> Term:
        return make("pow", self, num(exponent))

    def with_args(self, args: Iterable[Term]) -> Term:
        new = tuple(args)
        return self if new == self.args else make(self.op, *new, value=self.value)


# Not a WeakValueDictionary: its callback is in Python, and would swallow an interrupt.
_TERMS: dict[object, ref[Term]] = {}
_RECENT: deque[Term] = deque(maxlen=1 << 16)  # short-lived terms tend to be built again
_FIELDS = [vars(Term)[name].__set__ for name in Term.__slots__[1:]]
_remembered = lru_cache(maxsize=1 << 16)
_by_name = _remembered(dict[str, Term])
_VALUE_TYPES = {"num": fmpq, "bound": int, "schema": tuple, **dict.fromkeys(SYMBOLS, str)}


def make(op: str, *args: Term, value: Any = None) -> Term:
    key = (op, value.p, value.q, args) if type(value) is fmpq else (op, value, args)
    known = _TERMS.get(key)
    term = known() if known else None
    if term is None:
        term = _build(op, args, value)
        _TERMS[key] = ref(term, partial(_TERMS.pop, key))
        _RECENT.append(term)
    return term


def _build(op: str, args: tuple[Term, ...], value: Any) -> Term:
    operator = OPERATORS.get(op)
    if operator is None:
        raise Rejected(f"there is no operator {op!r}")
    sorts, depth, loose, outside = "", 0, 0, BINDERS.get(op, len(args))
    free = frozenset([value] if op in SYMBOLS and type(value) is str else [])
    for arg in args:
        if arg.op == "schema":  # substitution would capture its parameters
            raise Rejected("a citation cannot be part of a term")
        if not arg.free <= free:
            free = arg.free if free <= arg.free else free | arg.free
        if arg.loose > loose:
            loose = arg.loose - (len(sorts) >= outside)
        if arg.depth >= depth:
            depth = arg.depth + 1
        sorts += arg.sort
    expected = operator.arguments * ((len(args) or 1) if operator.variadic else 1)
    if sorts != expected and (op != "lambda" or len(args) != 1):
        raise Rejected(f"{operator.name or op} has arguments of the wrong number or kind")
    named = op in BINDERS and type(value) is str
    if not named and type(value) is not _VALUE_TYPES.get(op, type(None)):
        raise Rejected(f"{op} has a malformed label")
    if op == "bound" and value < 0:
        raise Rejected("a bound variable has a negative index")
    if depth > MAX_DEPTH:
        raise TooLarge(f"a term is nested more than {MAX_DEPTH} deep")
    term = Term()
    set_args, set_depth, set_free, set_loose, set_op, set_sort, set_value = _FIELDS
    set_args(term, args)
    set_depth(term, depth)
    set_free(term, free.difference(value) if op == "schema" else free)
    set_loose(term, value + 1 if op == "bound" else loose)
    set_op(term, op)
    set_sort(term, operator.result)
    set_value(term, value)
    return term


@lru_cache(maxsize=1 << 10)
def _whole(value: int) -> Term:
    return make("num", value=fmpq(value))


def num(value: int | fmpq) -> Term:
    return _whole(value) if type(value) is int else make("num", value=fmpq(value))


def var(name: str) -> Term:
    return make("var", value=name)


def _builder(op: str) -> Callable[..., Term]:
    return partial(make, op)


lt, le, eq, not_, implies, member = map(_builder, ("lt", "le", "eq", "not", "implies", "in"))
ZERO, ONE, MINUS_ONE, TWO = num(0), num(1), num(-1), num(2)
TRUE, FALSE, BOUND = make("true"), make("false"), make("bound", value=0)


def conjunction(formulas: Iterable[Term]) -> Term:
    kept = [formula for formula in dict.fromkeys(formulas) if formula is not TRUE]
    return make("and", *kept) if len(kept) > 1 else kept[0] if kept else TRUE


def integer_exponent(term: Term) -> int | None:
    """The exponent, if the term is a power whose exponent is an integer numeral."""
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].value.q == 1:
        return int(term.args[1].value.p)
    return None


def subterms(*terms: Term, enter: Callable[[Term], object] = bool) -> Iterator[Term]:
    """Each distinct subterm once, outer ones first, looking inside those that `enter` allows."""
    seen, stack = set(), list(reversed(terms))
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            yield term
            stack.extend(reversed(term.args) if enter(term) else ())


def rebuilt(term: Term, level: int, change: Callable[[Term, int, Any], Term], given: Any) -> Term:
    """With `change(argument, binders above it, given)` for each argument."""
    outside = BINDERS.get(term.op)
    levels = repeat(level) if outside is None else [level] * outside + [level + 1] * len(term.args)
    return term.with_args([*map(change, term.args, levels, repeat(given))])


@_remembered
def _shift(term: Term, level: int, by: int) -> Term:
    if term.loose <= level:
        return term
    if term.op == "bound":
        return make("bound", value=term.value + by)
    return rebuilt(term, level, _shift, by)


def shift(term: Term, by: int = 1) -> Term:
    """The same term, moved under `by` more binders."""
    return _shift(term, 0, by) if by else term


@_remembered
def _fill(term: Term, level: int, value: Term) -> Term:
    if term.loose <= level:
        return term
    if term.op != "bound":
        return rebuilt(term, level, _fill, value)
    return shift(value, level) if term.value == level else make("bound", value=term.value - 1)


def fill(body: Term, value: Term) -> Term:
    """A binder's body, with a value for its variable."""
    return _fill(body, 0, value)


def abstract(term: Term, name: str) -> Term:
    """The body that binds the variable `name` in a term."""
    return substitute(shift(term), {name: BOUND})


@_remembered
def _substitute(term: Term, level: int, values: frozenset[tuple[str, Term]]) -> Term:
    named = _by_name(values)
    if term.free.isdisjoint(named):
        return term
    if term.op not in SYMBOLS or term.value not in named:
        return rebuilt(term, level, _substitute, values)
    result = shift(named[term.value], level)
    for argument in term.args:
        if result.op != "lambda":
            raise Rejected(f"{term.value} is given too many arguments")
        result = fill(result.args[0], _substitute(argument, level, values))
    if result.sort != term.sort:
        raise Rejected(f"{term.value} is replaced by a term of another kind")
    return result


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace variables by values, and function symbols by `Lambda`s, all at once."""
    return _substitute(term, 0, frozenset((n, values[n]) for n in term.free if n in values))
