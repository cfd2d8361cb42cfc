"""A second reading of terms, in mpmath, that shares no logic with the kernel.

Sets are frozensets, maps are sorted tuples of rows, and laws have finitely many outcomes. An
unbounded quantifier ranges over a finite universe. Limits and slopes are taken numerically. The
infinite is told by its traces: a far member of a set, a rare outcome that moves a mean, a pole.
"""

import itertools
import operator
import zlib
from collections import Counter
from contextlib import contextmanager

from mpmath import MPContext

mp = MPContext()
mp.dps = 70
TOLERANCE, STEP = mp.mpf(10) ** -20, mp.mpf(10) ** -15
FAR = [mp.mpf(10) ** 30, mp.pi * 10**30]
UNIVERSE = [mp.mpf(k) for k in range(-3, 6)] + [mp.mpf(1) / k for k in (-4, -2, 2, 3, 4)]
JUNK = mp.mpf(-37) / 8


@contextmanager
def precision(scale):
    """With this many times as many digits, in the values and in the tolerance."""
    global TOLERANCE, STEP
    usual = TOLERANCE, STEP
    with mp.workdps(mp.dps * scale):
        TOLERANCE, STEP = TOLERANCE**scale, STEP**scale
        try:
            yield
        finally:
            TOLERANCE, STEP = usual


class Undefined(Exception):
    pass


class Law(dict):
    """Outcome to probability. A normal law is its three-point quadrature, exact to degree 5."""

    density = None


class Endless(frozenset):
    """An infinite set, of which only some members are listed."""


def need(condition):
    if not condition:
        raise Undefined


def real(value):
    """The number that names a value."""
    if isinstance(value, frozenset | tuple | Law):
        return mp.sqrt(2) + mp.ldexp(zlib.crc32(repr(value).encode()), -22)
    return mp.mpf(value)


def key(value):
    """Numbers that differ only by rounding become one."""
    if isinstance(value, frozenset | tuple):
        return value
    bits = mp.prec * 5 // 9
    return mp.ldexp(mp.nint(mp.ldexp(real(value), bits)), -bits)


def equal(a, b):
    if isinstance(a, Law) and isinstance(b, Law):
        return a.keys() == b.keys() and all(equal(a[x], b[x]) for x in a)
    return abs(real(a) - real(b)) <= TOLERANCE


def less(a, b):
    return real(b) - real(a) > TOLERANCE


def whole(x):
    return equal(x, mp.nint(real(x)))


def table(rows):
    return tuple(sorted(((key(k), key(v)) for k, v in rows), key=repr))


def rows(value):
    return dict(value) if isinstance(value, tuple) else {}


def pair(a, b):
    return table([(1, a), (2, b)])


def law(weights):
    masses = Counter()
    for outcome, weight in weights:
        masses[key(outcome)] += mp.mpf(weight)
    total = sum(masses.values())
    need(total > 0 and min(masses.values()) >= 0)
    return Law({outcome: mass / total for outcome, mass in masses.items() if mass > TOLERANCE})


def as_law(value):
    return value if isinstance(value, Law) else law([(value, 1)])


def as_set(value):
    return value if isinstance(value, frozenset) else frozenset()


def as_finite(value):
    need(not isinstance(value, Endless))
    return as_set(value)


def normal(mean, deviation):
    need(less(0, deviation))
    result = law([(mean + k * mp.sqrt(3) * deviation, 1 if k else 4) for k in (-1, 0, 1)])
    result.density = lambda x: mp.npdf(x, mean, deviation)
    return result


def maps(keys, values):
    choices = itertools.product(values, repeat=len(keys))
    return frozenset(table(zip(keys, choice, strict=True)) for choice in choices)


class Long(Endless):
    """A range so long that a convergent sum over it is the whole series, to the tolerance."""


def summed(s, f):
    if isinstance(s, Long):
        return mp.nsum(lambda k: real(f(k)), [min(s), mp.inf])
    return mp.fsum(real(f(x)) for x in as_finite(s))


def between(low, high):
    if high - low > 10**20:
        return Long([key(ceiling(low))])
    return frozenset(key(k) for k in range(int(ceiling(low)), int(floor(high)) + 1))


def iid(one, n):
    need(whole(n) and n >= 1)
    one = as_law(one)
    return law((s, mp.fprod(one[x] for _, x in s)) for s in maps(between(1, n), one))


def independent(joint, n):
    places = between(1, n)
    if any(rows(s).keys() != places for s in joint):
        return False
    margins = {i: law((rows(s)[i], p) for s, p in joint.items()) for i in places}
    return all(
        equal(p, mp.fprod(margins[i][x] for i, x in rows(s).items())) for s, p in joint.items()
    )


def vc_dimension(members, n):
    """A member that is no set stands for the set of itself. An empty class shatters nothing."""
    sets = [a if isinstance(a, frozenset) else frozenset([a]) for a in as_set(members)]
    points = list(frozenset().union(*sets))
    samples = [
        frozenset(c)
        for size in range(len(points) + 1)
        for c in itertools.combinations(points, size)
    ]
    return n == max(
        (len(s) for s in samples if len({a & s for a in sets}) == 2 ** len(s)), default=None
    )


def finite_kl(p, q):
    return bool(p.density and q.density) or p.keys() <= q.keys()


def kl(p, q):
    need(finite_kl(p, q))
    top, bottom = (p.density, q.density) if p.density and q.density else (p.get, q.get)
    return sum(mass * mp.log(top(x) / bottom(x)) for x, mass in p.items())


def entropy(weights, x, given):
    need(not weights.density or len({key(x(w)) for w in weights}) < len(weights))
    both = law((pair(x(w), given(w)), p) for w, p in weights.items())
    alone = law((given(w), p) for w, p in weights.items())
    return -sum(p * mp.log(p / alone[rows(z)[2]]) for z, p in both.items())


def floor(x):
    return mp.floor(x + TOLERANCE)


def ceiling(x):
    return mp.ceil(x - TOLERANCE)


def divide(a, b):
    need(not equal(b, 0))
    return a / b


def log(x):
    need(less(0, x))
    return mp.log(x)


def power(x, y):
    if equal(x, 0) and not (whole(y) and y > 0.5):
        need(not less(y, 0))
        return mp.mpf(equal(y, 0))
    need(x > 0 or whole(y))
    return x ** (y if x > 0 else mp.nint(y))


def gamma(x):
    need(less(0, x) or not whole(x))
    return mp.gamma(x)


def binomial(n, k):
    if whole(k):
        return (
            mp.mpf(0) if less(k, 0) else mp.fprod((n - j) / (j + 1) for j in range(int(floor(k))))
        )
    return gamma(n + 1) * mp.rgamma(k + 1) * mp.rgamma(n - k + 1)


def slope(f, x):
    left, right = (f(x) - f(x - STEP)) / STEP, (f(x + STEP) - f(x)) / STEP
    need(abs(left - right) < 1e-9 * (1 + abs(left)))
    return (left + right) / 2


def limit(f):
    need(equal(*map(f, FAR)))
    return f(FAR[0])


def integrable_on(a, b, f):
    near_zero = [x for x in (-STEP, STEP) if min(a, b) < x < max(a, b)]
    return all(abs(x * real(f(x))) < 1e-3 for x in near_zero)


def integral(f, a, b):
    """Gauss's rule on each side of 0, where the functions tried are polynomials of low degree."""
    need(integrable_on(a, b, f))
    if a * b < 0:
        return integral(f, a, 0) + integral(f, 0, b)
    nodes = [(a + b + k * (b - a) * mp.sqrt(mp.mpf(3) / 5)) / 2 for k in (-1, 0, 1)]
    return (b - a) * mp.fdot((5, 8, 5), map(f, nodes)) / 18


def succeeds(compute, *args):
    try:
        compute(*args)
    except Undefined:
        return False
    return True


NUMERIC = {
    **{name: getattr(mp, name) for name in ("exp", "sin", "cos", "atan", "erf")},
    **{name: getattr(mp, name) for name in ("sinh", "cosh", "tanh")},
    **{f.__name__: f for f in (log, gamma, binomial, floor, ceiling, normal)},
    "pi": lambda: +mp.pi,
    "e": lambda: +mp.e,
    "add": lambda *xs: mp.fsum(xs),
    "mul": lambda *xs: mp.fprod(xs),
    "sub": operator.sub,
    "neg": operator.neg,
    "div": divide,
    "pow": power,
    "abs": abs,
    "sqrt": lambda x: power(x, mp.mpf(0.5)),
    "logb": lambda x, base: divide(log(x), log(base)),
    "tan": lambda x: divide(mp.sin(x), mp.cos(x)),
    "factorial": lambda x: gamma(x + 1),
    "lt": less,
    "gt": lambda a, b: less(b, a),
    "le": lambda a, b: not less(b, a),
    "ge": lambda a, b: not less(a, b),
    "approx": lambda a, b, tolerance: not less(tolerance, abs(a - b)),
    "integer": whole,
    "between": between,
    "from": lambda low: Endless(between(low, max(UNIVERSE)) | {key(FAR[0])}),
    "interval": lambda low, high: Endless(key(x) for x in UNIVERSE if low <= x <= high),
}
GENERAL = {
    "true": lambda: True,
    "false": lambda: False,
    "undefined": lambda: need(False),
    "not": operator.not_,
    "iff": operator.eq,
    "eq": equal,
    "ne": lambda a, b: not equal(a, b),
    "min": lambda *xs: min(xs, key=real),
    "max": lambda *xs: max(xs, key=real),
    "indicator": mp.mpf,
    "empty": frozenset,
    "set": lambda *xs: frozenset(map(key, xs)),
    "insert": lambda x, rest: type(as_set(rest))({*as_set(rest), key(x)}),
    "in": lambda x, members: key(x) in as_set(members),
    "finite": lambda members: not isinstance(members, Endless),
    "subset": lambda a, b: as_set(a) <= as_set(b),
    "complement": lambda a, b: as_finite(a) - as_set(b),
    "card": lambda members: mp.mpf(len(as_finite(members))),
    "maps": lambda a, b: maps(as_finite(a), as_finite(b)),
    "pair": pair,
    "at": lambda s, i: rows(s).get(key(i), JUNK),
    "replace": lambda s, i, a: table({**rows(s), key(i): a}.items()),
    "uniform": lambda members: law((x, 1) for x in as_finite(members)),
    "bernoulli": lambda p, a, b: law([(a, p), (b, 1 - p)]),
    "iid": iid,
    "vc_dimension": vc_dimension,
    "independent": lambda p, n: independent(as_law(p), n),
    "kl": lambda p, q: kl(as_law(p), as_law(q)),
    "finite_kl": lambda p, q: finite_kl(as_law(p), as_law(q)),
    "tv": lambda p, q: sum(abs(p.get(x, 0) - q.get(x, 0)) for x in {*p, *q}) / 2,
}


def integrable(weights, f):
    parts = [(p, p * abs(real(f(x)))) for x, p in weights.items()]
    return sum(part for p, part in parts if p < STEP) < 1e-6


def mean(weights, f):
    need(min(weights.values()) >= STEP or integrable(weights, f))
    return sum(p * real(f(x)) for x, p in weights.items())


def extreme(pick, members, f):
    need(members)
    value = pick(map(f, members), key=real)
    need(not isinstance(members, Endless) or abs(real(value)) < 1 / STEP)
    return value


OVER_SET = {
    "sum": summed,
    "product": lambda s, f: mp.fprod(real(f(x)) for x in as_finite(s)),
    "sup": lambda s, f: extreme(max, s, f),
    "inf": lambda s, f: extreme(min, s, f),
    "forall_in": lambda s, f: False not in [f(x) for x in s],
    "exists_in": lambda s, f: True in [f(x) for x in s],
    "filter": lambda s, f: frozenset(filter(f, as_finite(s))),
    "image": lambda s, f: frozenset(key(f(x)) for x in as_finite(s)),
    "map": lambda s, f: table((x, f(x)) for x in as_finite(s)),
}
OVER_LAW = {
    "expect": mean,
    "probability": mean,
    "variance": lambda p, f: mean(p, lambda x: real(f(x)) ** 2) - mean(p, f) ** 2,
    "integrable": integrable,
    "law": lambda p, f: law((f(x), mass) for x, mass in p.items()),
    "conditional": lambda p, f, event: law((f(x), mass) for x, mass in p.items() if event(x)),
    "joint": lambda p, f: law((pair(x, y), p[x] * q) for x in p for y, q in as_law(f(x)).items()),
    "entropy": entropy,
    "information": lambda p, x, y: (
        entropy(p, x, lambda _: 0)
        + entropy(p, y, lambda _: 0)
        - entropy(p, lambda w: pair(x(w), y(w)), lambda _: 0)
    ),
}
ANALYTIC = {
    "derivative": lambda x, f: slope(f, x),
    "differentiable": lambda x, f: succeeds(slope, f, x),
    "integral": lambda a, b, f: integral(f, a, b),
    "integrable_on": integrable_on,
    "continuous": lambda a, b, f: all(  # the functions tried can jump only at 0
        abs(f(x) - f(0 * x)) < 1e-10 for x in (-STEP, STEP) if a <= min(x, 0) and max(x, 0) <= b
    ),
    "limit": limit,
    "tends": lambda c, f: all(equal(f(x), c) for x in FAR),
}


class Oracle:
    """Raises `Undefined` outside a domain, or, if it is `total`, gives the symbol `junk` there."""

    def __init__(self, symbols=None, total=False, universe=UNIVERSE):
        self.total, self.universe, self.largest = total, universe, 0
        self.symbols = {}
        self.symbols = {name: self.value(term) for name, term in (symbols or {}).items()}

    def number(self, value):
        return real(value)

    def value(self, term, stack=()):
        try:
            return self.compute(term, stack)
        except Undefined:
            if not self.total:
                raise
            return self.symbols.get("junk", JUNK)

    def compute(self, term, stack):
        op, args = term.op, term.args

        def value(arg):
            return self.value(arg, stack)

        def function(body):
            return lambda x: self.value(body, (x, *stack))

        match op:
            case "num":
                return mp.mpf(int(term.value.p)) / int(term.value.q)
            case "bound":
                return stack[term.value]
            case "var" | "call" | "holds":
                result = self.symbols[term.value]
                for arg in args:
                    result = result(value(arg))
                return result
            case "lambda":
                return function(args[0])
            case "and" | "or":
                return (all if op == "and" else any)(map(value, args))
            case "implies":
                return not value(args[0]) or value(args[1])
            case "if":
                return value(args[1] if value(args[0]) else args[2])
            case "forall" | "exists":
                return (all if op == "forall" else any)(map(function(args[0]), self.universe))
            case "in" if args[1].op in ("from", "interval"):
                x, (low, *high) = value(args[0]), map(value, args[1].args)
                return not less(x, low) and (not less(high[0], x) if high else whole(x))
        if op in OVER_SET:
            return OVER_SET[op](as_set(value(args[0])), function(args[1]))
        if op in OVER_LAW:
            return OVER_LAW[op](as_law(value(args[0])), *map(function, args[1:]))
        if op in ANALYTIC:
            return ANALYTIC[op](*map(value, args[:-1]), function(args[-1]))
        if op in GENERAL:
            return GENERAL[op](*map(value, args))
        numbers = [self.number(value(arg)) for arg in args]
        self.largest = max([self.largest, *map(abs, numbers)])
        need(self.total or op != "between" or all(map(whole, numbers)))
        return NUMERIC[op](*numbers)
