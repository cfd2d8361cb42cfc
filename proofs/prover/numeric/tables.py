"""Values of terms at many points at once, as Arb balls. They guide the search and prove nothing.

Balls cost about as much as floats here, never overflow, and know when digits have cancelled.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache, reduce
from itertools import accumulate, islice

from flint import arb
from flint import ctx as arithmetic

from ...kernel.calculus import derivative
from ...kernel.errors import Rejected
from ...kernel.terms import BOUND, Term, fill, integer_exponent, le, make, num, var
from ..symbolic.unknowns import CONNECTIVES, FUNCTIONS, constant_value, unknowns

REACH = 400
Column = list[arb]
Truths = list[bool | None]
NAN = arb("nan")
_UNARY = {name: getattr(arb, name) for name in FUNCTIONS}


def _power(base: arb, exponent: arb) -> arb:
    if base.is_zero() and exponent >= 0:
        return arb(int(exponent.is_zero()))
    return base**exponent


def _binomial(n: arb, k: arb) -> arb:
    if n < 0 and k.is_integer():  # where gamma may have a pole
        return arb(0) if k < 0 else (n - k + 1).rising(k) * (k + 1).rgamma()
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


_FOLDS: dict[str, Callable[[arb, arb], arb]] = {
    "add": operator.add,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": _power,
    "max": arb.max,
    "binomial": _binomial,
}


def _compare(op: str, gap: arb) -> bool | None:
    if gap.is_zero():
        return op != "lt"
    return op != "eq" if gap > 0 else False if gap < 0 else None


def _all(truths: Iterable[bool | None]) -> bool | None:
    seen = set(truths)
    return False if False in seen else None if None in seen else True


def _not(truths: Truths) -> Truths:
    return [None if truth is None else not truth for truth in truths]


def ranges_over_integers(formula: Term) -> bool:
    """Whether it is a `forall` over a finite range, and so can be tried out."""
    if formula.op != "forall" or formula.args[0].op != "implies":
        return False
    guard = formula.args[0].args[0]
    over_set = guard.op == "in" and guard.args[0] is BOUND and not guard.args[1].loose
    return over_set and guard.args[1].op == "between"


def _whole(value: arb) -> int | None:
    found = value.unique_fmpz() if abs(value) < 2**62 else None
    return None if found is None else int(found)


def _blurred(value: arb, rougher: arb) -> arb:
    return value + arb(0, 2) * (value - rougher)


@lru_cache(maxsize=4)
def _partial_results(op: str, low: Term, body: Term, bits: int) -> Column:
    """Of a sum or product, from the empty one on. The caller extends the list."""
    return [arb(int(op == "product"))]


@cache
def _tanh_sinh() -> tuple[Column, Column]:
    """Nodes and weights on the unit interval. They crowd at the ends, where poles tend to be."""
    steps = [arb(k) / 12 for k in range(-42, 43)]
    nodes = [1 / (1 + (-arb.pi() * t.sinh()).exp()) for t in steps]
    return nodes, [
        arb.pi() * t.cosh() * x * (1 - x) / 12 for t, x in zip(steps, nodes, strict=True)
    ]


class Points:
    """A table with a row for each point, whose columns are worked out on demand.

    A sum gets no value in a row where it has too many terms for the table's `reach`.
    """

    def __init__(
        self, count: int, columns: Mapping[Term, Column] | None = None, reach: int = REACH
    ) -> None:
        self.count, self.reach = count, reach
        self.columns = dict(columns or {})

    def rows(self, kept: list[int], terms: Iterable[Term]) -> "Points":
        return Points(len(kept), {t: [self.columns[t][i] for i in kept] for t in terms}, self.reach)

    def values(self, term: Term) -> Column:
        column = self.columns.get(term)
        if column is None:
            self.columns[term] = column = self._compute(term)
        return column

    def _compute(self, term: Term) -> Column:
        op, args = term.op, term.args
        if op == "num":
            return [arb(term.value)] * self.count
        if self.count > 1 and not term.free and not unknowns(term):
            return Points(1).values(term) * self.count
        if op in _UNARY:
            return list(map(_UNARY[op], self.values(args[0])))
        exponent = integer_exponent(term)
        if exponent is not None and abs(exponent) < 2**62:
            column = self.values(args[0])
            if 1 < exponent < 5:  # Arb's power of a ball around zero is not a number
                return reduce(lambda a, b: list(map(operator.mul, a, b)), [column] * exponent)
            return [x**exponent for x in column]
        if op in _FOLDS:
            return reduce(lambda a, b: list(map(_FOLDS[op], a, b)), map(self.values, args))
        if op == "if":
            rows = zip(
                self.truths(args[0]), self.values(args[1]), self.values(args[2]), strict=True
            )
            return [a.union(b) if truth is None else a if truth else b for truth, a, b in rows]
        if op == "pi":
            return [arb.pi()] * self.count
        value = None if term.free or term.loose else constant_value(term)
        if value is not None:
            return [value] * self.count
        if op in ("sum", "product") and args[0].op == "between":
            return self._over_range(term)
        if op == "derivative":
            with suppress(Rejected):
                return self.values(fill(derivative(args[1]), args[0]))
        if op == "integral":
            return self._integral(term)
        return self._limit(term) if op == "limit" else [NAN] * self.count

    def _inside(self, binder: Term, places: Mapping[int, Column]) -> tuple["Points", Term]:
        """A binder's body, and a table with a row for each place at which a row looks at it."""
        rows = [row for row, column in places.items() for _ in column]
        inner = self.rows(rows, [t for t in self.columns if t.op == "var"])
        index = var(f"#index{binder.depth}")
        inner.columns[index] = [x for column in places.values() for x in column]
        return inner, fill(binder.args[-1], index)

    def _ranges(self, domain: Term, longest: int) -> dict[int, range]:
        """Of the rows whose range is one of integers, and not too long. Shortest first."""
        lows, highs = (map(_whole, self.values(end)) for end in domain.args)
        found = {
            row: range(low, high + 1)
            for row, (low, high) in enumerate(zip(lows, highs, strict=True))
            if low is not None and high is not None and high - low < longest
        }
        return dict(sorted(found.items(), key=lambda item: len(item[1])))

    def _indices(self, domain: Term) -> dict[int, Column]:
        found, room = {}, 8 * self.reach
        for row, indices in self._ranges(domain, max(REACH, self.reach // 16)).items():
            if (room := room - len(indices)) >= 0:
                found[row] = list(map(arb, indices))
        return found

    def _over_range(self, term: Term) -> Column:
        domain, body = term.args
        result, start = [NAN] * self.count, arb(int(term.op == "product"))
        fold = _FOLDS["add" if term.op == "sum" else "mul"]
        if not body.free and not domain.args[0].free:  # then all rows share their partial sums
            known = _partial_results(term.op, domain.args[0], body, arithmetic.prec)
            ranges = self._ranges(domain, self.reach)
            longest = max(ranges.values(), key=len, default=range(0))
            if missing := list(map(arb, longest[len(known) - 1 :])):
                inner, at_index = Points(1)._inside(term, {0: missing})
                known += list(accumulate(inner.values(at_index), fold, initial=known[-1]))[1:]
            for row, indices in ranges.items():
                result[row] = known[len(indices)]
            return result
        places = self._indices(domain)
        inner, body = self._inside(term, places)
        values = iter(inner.values(body))
        for row, column in places.items():
            result[row] = reduce(fold, islice(values, len(column)), start)
        return result

    def _integral(self, term: Term) -> Column:
        """The radius is how much the sum changes when every other node is dropped."""
        result, (nodes, weights) = [NAN] * self.count, _tanh_sinh()
        ends = enumerate(zip(self.values(term.args[0]), self.values(term.args[1]), strict=True))
        spans = {row: (low, high - low) for row, (low, high) in ends if (high - low).is_finite()}
        places = {
            row: [low + width * node for node in nodes]
            for row, (low, width) in islice(spans.items(), 16 * self.reach // len(nodes))
        }
        inner, body = self._inside(term, places)
        values = iter(inner.values(body))
        for row in places:
            terms = list(map(operator.mul, weights, islice(values, len(nodes))))
            fine, coarse = sum(terms, arb(0)), 2 * sum(terms[::2], arb(0))
            result[row] = _blurred(fine, coarse) * spans[row][1]
        return result

    def _limit(self, term: Term) -> Column:
        """The radius is how much the body still moves far out."""
        near, far = (self.values(fill(term.args[0], num(x))) for x in (REACH // 4, REACH // 2))
        return list(map(_blurred, far, near))

    def _for_range(self, formula: Term) -> Truths:
        result: Truths = [None] * self.count
        places = self._indices(formula.args[0].args[0].args[1])
        inner, body = self._inside(formula, places)
        truths = iter(inner.truths(body.args[1]) if inner.count else ())
        for row, column in places.items():
            result[row] = _all(islice(truths, len(column)))
        return result

    def truths(self, formula: Term) -> Truths:
        """None where the balls cannot tell."""
        op, args = formula.op, formula.args
        if op in ("lt", "le", "eq"):
            return [_compare(op, gap) for gap in self.values(args[1] - args[0])]
        if op == "integer":
            return [x.is_integer() or (x.contains_integer() and None) for x in self.values(args[0])]
        if op == "in" and args[1].op in ("between", "from", "interval"):
            x, (low, *high) = args[0], args[1].args
            whole = [make("integer", x)] * (args[1].op != "interval")
            return self.truths(make("and", le(low, x), *[le(x, end) for end in high], *whole))
        if op == "finite" and args[0].op == "between":
            return [True] * self.count
        if ranges_over_integers(formula):
            return self._for_range(formula)
        if op in ("true", "false") or op not in CONNECTIVES:
            return [{"true": True, "false": False}.get(op)] * self.count
        columns = [self.truths(arg) for arg in args]
        if op == "not":
            return _not(columns[0])
        if op == "iff":
            return [
                None if None in pair else pair[0] is pair[1] for pair in zip(*columns, strict=True)
            ]
        if op == "and":
            return list(map(_all, zip(*columns, strict=True)))
        denied = [columns[0], _not(columns[1])] if op == "implies" else map(_not, columns)
        return _not(list(map(_all, zip(*denied, strict=True))))


def value_of(term: Term) -> arb:
    """Of a closed term."""
    return Points(1).values(term)[0]


def value_at(term: Term, x: Term, point: Term) -> arb:
    return Points(1, {x: [value_of(point)]}).values(term)[0]
