"""Works out closed terms: exactly where it can, else as intervals, else not at all.

Finite sets are frozensets, finite maps and pairs are `Table`s, and a law is a dict from outcomes
to positive probabilities. Whatever the logic leaves unspecified (`1/0`, a map outside its domain,
an infinite set, which number names a law) is `Undecided`.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq, fmpz

from . import intervals
from .errors import TooLarge, Undecided
from .field import MAX_BITS
from .intervals import Interval
from .signature import BINDERS
from .terms import BOUND, Term

MAX_WORK = 400_000
MAX_EXACT_FACTORIAL = 20_000
Value = Any
Stack = tuple[Value, ...]
_FUNCTIONS = ("exp", "log", "sqrt", "sin", "cos", "atan", "erf", "gamma")
_COST = {**dict.fromkeys((*_FUNCTIONS, "pow"), 2), "erf": 20, "gamma": 100}  # of an enclosure
_EXACT = {("exp", 0): 1, ("log", 1): 0, ("cos", 0): 1, ("sin", 0): 0, ("atan", 0): 0, ("erf", 0): 0}


class Table(NamedTuple):
    rows: frozenset[tuple[Value, Value]]  # (key, value)


def _exact(value: Value) -> Value:
    """A value that is equal to another one just when Python says so."""
    if type(value) not in (fmpq, frozenset, Table):
        raise Undecided("an exact value is needed")
    return value


def _of(kind: type, value: Value) -> Value:
    if type(value) is not kind:
        raise Undecided("a value is not of the kind that is needed")
    return value


def _rows(table: Value) -> dict[Value, Value]:
    return dict(_of(Table, table).rows)


def _size(value: Value) -> int:
    """What it costs to use a value, beyond one operation."""
    if type(value) is fmpq:
        return value.height_bits() >> 12
    return 0 if type(value) is bool else len(value.rows if type(value) is Table else value) >> 5


def _whole(value: Value) -> int:
    if _of(fmpq, value).q != 1:
        raise Undecided("an integer is needed")
    return int(value.p)


def enclosure(value: Value) -> Interval:
    return value if isinstance(value, Interval) else intervals.around(_of(fmpq, value))


def _small(a: Value, b: Value) -> bool:
    return type(a) is type(b) is fmpq and a.height_bits() + b.height_bits() <= MAX_BITS


def add(a: Value, b: Value) -> Value:
    return a + b if _small(a, b) else intervals.add(enclosure(a), enclosure(b))


def multiply(a: Value, b: Value) -> Value:
    if _small(a, b):
        return a * b
    product = intervals.multiply(enclosure(a), enclosure(b))
    return fmpq(0) if product.low.is_zero() and product.high.is_zero() else product


def power(base: Value, exponent: Value) -> Value:
    rational = type(base) is type(exponent) is fmpq
    if rational and (base > 0 or (base == 0 and exponent > 0)) and 1 < exponent.q <= 10_000:
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return power(root, fmpq(exponent.p))
    if type(exponent) is not fmpq or exponent.q != 1:
        return apply("exp", multiply(exponent, apply("log", base)))
    if rational and (base or exponent >= 0) and base.height_bits() * abs(exponent) <= MAX_BITS:
        return base ** int(exponent.p)
    return intervals.power(enclosure(base), int(exponent.p))


def apply(function: str, x: Value) -> Value:
    if type(x) is fmpq:
        if x.q == 1 and (function, int(x.p)) in _EXACT:
            return fmpq(_EXACT[function, int(x.p)])
        if function == "gamma" and x.q == 1 and 0 < x <= MAX_EXACT_FACTORIAL:
            return fmpq(fmpz.fac_ui(x.p - 1))
        if function == "sqrt" and x >= 0 and x.p.is_square() and x.q.is_square():
            return x.sqrt()
    return intervals.apply(function, enclosure(x))


def floor(x: Value) -> Value:
    if type(x) is fmpq:
        return fmpq(x.floor())
    low, high = bounds = intervals.hull(*[end.floor() for end in enclosure(x)])
    return low.fmpq() if low == high and abs(low) < arb((1, MAX_BITS)) else bounds


def compare(op: str, a: Value, b: Value) -> bool:
    """Decides `lt`, `le` or `eq`."""
    if op == "eq" and Interval not in (type(a), type(b)):
        return bool(a == b if type(a) is type(b) is dict else _exact(a) == _exact(b))
    if type(a) is type(b) is fmpq:
        return bool(a < b if op == "lt" else a <= b)
    x, y = enclosure(a), enclosure(b)
    if x.high < y.low or (op == "le" and x.high <= y.low):
        return op != "eq"
    if y.high < x.low or (op == "lt" and y.high <= x.low):
        return False
    raise Undecided("two enclosures overlap")


def _larger(a: Value, b: Value) -> Value:
    try:
        return b if compare("le", a, b) else a
    except Undecided:
        return Interval(*map(max, enclosure(a), enclosure(b)))


def _total(values: Iterable[Value]) -> Value:
    return reduce(add, values, fmpq(0))


def _map(rows: Iterable[tuple[Value, Value]]) -> Table:
    return Table(frozenset((_exact(key), _exact(value)) for key, value in rows))


def _pair(a: Value, b: Value) -> Table:
    return _map([(fmpq(1), a), (fmpq(2), b)])


def _law(weights: Iterable[tuple[Value, fmpq]]) -> dict[Value, fmpq]:
    """The law that is proportional to the weights."""
    masses: dict[Value, fmpq] = {}
    for outcome, weight in weights:
        if _of(fmpq, weight) < 0:
            raise Undecided("a probability is negative")
        if weight:
            masses[outcome] = masses.get(_exact(outcome), 0) + weight
    if not masses:
        raise Undecided("a law has no outcome")
    total = _total(masses.values())
    return {outcome: mass / total for outcome, mass in masses.items()}


def _entropy(law: dict[Value, fmpq]) -> Value:
    return _total(multiply(-p, apply("log", p)) for p in law.values())


class Evaluator:
    """`known` gives values or enclosures for terms without bound variables."""

    def __init__(self, known: Mapping[Term, Value] | None = None) -> None:
        self.known = dict(known or {})
        self.work = 0

    def spend(self, amount: int) -> None:
        self.work += amount
        if self.work > MAX_WORK:
            raise TooLarge(f"an evaluation takes more than {MAX_WORK:,} operations")

    def value(self, term: Term, stack: Stack = ()) -> Value:
        """`stack` holds the values of the bound variables, innermost first."""
        if term.op == "num":
            return term.value
        if term in self.known:
            return self.known[term]
        self.spend(1)
        if term.op in ("and", "or", "implies", "if", "in", "finite", "forall"):
            result = self.lazy(term, stack)
        elif term.op in BINDERS:
            result = self.binder(term, stack)
        elif term.op == "bound":
            result = stack[term.value]
            if result is None:
                raise Undecided("a quantifier has no finite range")
        else:
            args = [self.value(arg, stack) for arg in term.args]
            result = self.strict(term.op, args)
            self.spend(sum(map(_size, [result, *args])))
            if type(result) is Interval:
                self.spend(_COST.get(term.op, 0) * (1 + (ctx.prec >> 8) ** 2))
        if not term.loose:
            self.known[term] = result
        return result

    def some(self, cases: Iterable[tuple[Term, Stack, bool]]) -> bool:
        """Whether some formula has the truth value beside it."""
        doubt = None
        for formula, stack, truth in cases:
            try:
                if self.value(formula, stack) is truth:
                    return True
            except Undecided as error:
                doubt = error
        if doubt:
            raise doubt
        return False

    def lazy(self, term: Term, stack: Stack) -> Value:
        op, args = term.op, term.args
        if op == "if":
            return self.value(args[1] if self.value(args[0], stack) else args[2], stack)
        if op == "forall":
            cases = ((args[0], (x, *stack), False) for x in self.quantified_range(args[0], stack))
            return not self.some(cases)
        if op == "finite":
            return args[0].op == "between" or _of(frozenset, self.value(args[0], stack)) is not None
        if op == "in":
            x = self.value(args[0], stack)
            if args[1].op not in ("between", "from", "interval"):
                return _exact(x) in _of(frozenset, self.value(args[1], stack))
            low, *high = [self.value(arg, stack) for arg in args[1].args]
            inside = compare("le", low, x) and all(compare("le", x, end) for end in high)
            return inside and (args[1].op == "interval" or self.strict("integer", [x]))
        wanted = {"and": [False] * len(args), "or": [True] * len(args), "implies": [False, True]}
        return self.some(zip(args, itertools.repeat(stack), wanted[op])) is (op != "and")

    def quantified_range(self, body: Term, stack: Stack) -> Iterable[Value]:
        """Values outside which a quantifier's body is certainly true."""
        guard = body.args[0] if body.op == "implies" else body
        if guard is body or guard.op != "in" or guard.args[0] is not BOUND:
            return [None]  # decided only if the variable plays no part
        members: frozenset[Value] = _of(frozenset, self.value(guard.args[1], (None, *stack)))
        return members

    def binder(self, term: Term, stack: Stack) -> Value:
        op = term.op
        if BINDERS[op] != 1:
            raise Undecided(f"{op} cannot be evaluated")
        domain = self.value(term.args[0], stack)
        over_set = op in ("sum", "product", "sup", "filter", "image", "map")
        weights = dict.fromkeys(_of(frozenset, domain), fmpq(1)) if over_set else _of(dict, domain)
        self.spend(len(weights))
        if op == "integrable":
            return True
        # Sorted, so that rounding does not depend on how the set was built.
        points = sorted(weights, key=lambda x: x if type(x) is fmpq else 0)
        if op == "conditional":
            points = [x for x in points if self.value(term.args[2], (x, *stack))]
        values = {x: self.value(term.args[1], (x, *stack)) for x in points}
        self.spend(sum(map(_size, values.values())))
        match op:
            case "sum":
                return _total(values.values())
            case "product":
                return reduce(multiply, values.values(), fmpq(1))
            case "sup" if values:
                return reduce(_larger, values.values())
            case "filter":
                return frozenset(x for x in points if values[x])
            case "image":
                return frozenset(map(_exact, values.values()))
            case "map":
                return _map(values.items())
            case "expect":
                return _total(multiply(weights[x], values[x]) for x in points)
            case "law" | "conditional":
                return _law((values[x], weights[x]) for x in points)
            case "joint":
                self.spend(sum(len(_of(dict, law)) for law in values.values()))
                rows = ((x, y, p) for x in points for y, p in values[x].items())
                return _law((_pair(x, y), weights[x] * p) for x, y, p in rows)
            case "entropy":
                given = {x: self.value(term.args[2], (x, *stack)) for x in points}
                both = _entropy(_law((_pair(values[x], given[x]), weights[x]) for x in points))
                alone = _entropy(_law((given[x], weights[x]) for x in points))
                return add(both, multiply(fmpq(-1), alone))
        raise Undecided(f"{op} cannot be evaluated")

    def maps(self, keys: list[Value], values: list[Value]) -> list[Table]:
        self.spend(len(keys) * max(len(values), 1) ** min(len(keys), 64))
        choices = itertools.product(values, repeat=len(keys))
        return [_map(zip(keys, choice, strict=True)) for choice in choices]

    def strict(self, op: str, args: list[Value]) -> Value:
        match op, args:
            case "add", _:
                return _total(args)
            case "mul", _:
                return reduce(multiply, args, fmpq(1))
            case "div", [a, b]:
                return multiply(a, power(b, fmpq(-1)))
            case "pow", [a, b]:
                return power(a, b)
            case (("lt" | "le" | "eq"), [a, b]):
                return compare(op, a, b)
            case _, [x] if op in _FUNCTIONS:
                return apply(op, x)
            case (("true" | "false"), _):
                return op == "true"
            case "not", [a]:
                return not a
            case "iff", [a, b]:
                return a is b
            case "pi", _:
                return intervals.pi()
            case "max", [a, b]:
                return _larger(a, b)
            case "floor", [x]:
                return floor(x)
            case "integer", [x]:
                return compare("eq", floor(x), x)
            case "binomial", [n, k]:
                self.spend(max(_whole(k), 0) ** 2 >> 12)
                factors = (multiply(add(n, fmpq(-j)), fmpq(1, j + 1)) for j in range(_whole(k)))
                return reduce(multiply, factors, fmpq(int(k >= 0)))
        return self.structure(op, args)

    def structure(self, op: str, args: list[Value]) -> Value:
        match op, args:
            case "empty", _:
                return frozenset()
            case "insert", [x, rest]:
                return _of(frozenset, rest) | {_exact(x)}
            case "between", [low, high]:
                self.spend(max(_whole(high) - _whole(low), 0))
                return frozenset(map(fmpq, range(_whole(low), _whole(high) + 1)))
            case "maps", [frozenset(keys), frozenset(values)]:
                return frozenset(self.maps(list(keys), list(values)))
            case "pair", [a, b]:
                return _pair(a, b)
            case "at", [table, key]:
                return _exact(_rows(table).get(_exact(key)))
            case "replace", [table, key, value]:
                return _map({**_rows(table), _exact(key): value}.items())
            case "uniform", [frozenset(outcomes)]:
                return _law((x, fmpq(1)) for x in outcomes)
            case "bernoulli", [fmpq() as p, success, failure]:
                return _law([(success, p), (failure, 1 - p)])
            case "iid", [dict(law), n] if _whole(n) >= 1:
                samples = self.maps(list(self.structure("between", [fmpq(1), n])), list(law))
                return _law((s, reduce(multiply, [law[x] for _, x in s.rows])) for s in samples)
            case "tv", [dict(first), dict(second)]:
                return _total(max(first[x] - second.get(x, 0), fmpq(0)) for x in first)
            case "finite_kl", [dict(first), dict(second)]:
                return first.keys() <= second.keys()
            case "kl", [dict(first), dict(second)] if first.keys() <= second.keys():
                return _total(multiply(p, apply("log", p / second[x])) for x, p in first.items())
        raise Undecided(f"{op} cannot be evaluated")
