"""Meaning, definedness, evaluation and derivatives, against the oracle on seeded random terms."""

import itertools
import random
from collections import Counter

import pytest
from flint import arb, ctx, fmpq

from proofs.kernel import calculus, intervals
from proofs.kernel.errors import Rejected
from proofs.kernel.evaluation import Evaluator, enclosure
from proofs.kernel.meaning import core, defined
from proofs.kernel.syntax import read
from proofs.kernel.terms import fill, num, substitute

from .oracle import Oracle, Undefined, equal, mp, slope
from .support import NUMBERS, ROUGH, SMOOTH, body, evaluated, random_text, term


def number(value):
    """An exact number of flint's, in mpmath."""
    if isinstance(value, fmpq):
        return mp.mpf(int(value.p)) / int(value.q)
    return mp.ldexp(*map(int, value.man_exp()))


def encloses(value, truth):
    with ctx.workprec(300):
        low, high = map(number, enclosure(value))
    return low - 1e-35 <= truth <= high + 1e-35


def reading(written, point):
    """The oracle's value (None if there is none), and whether its tolerance can be trusted."""
    oracle = Oracle(point)
    try:
        value = oracle.value(written)
    except Undefined:
        value = None
    return value, oracle.largest < 6


def random_point(rng):
    return {name: term(rng.choice(NUMBERS)) for name in "xy"}


@pytest.mark.parametrize("formula", [False, True], ids=["values", "formulas"])
def test_core_defined_and_the_evaluator_agree_with_the_oracle(formula):
    rng, seen = random.Random(1), Counter()
    for _ in range(1500):
        text = random_text(rng, rng.choice([1, 2, 2, 3]), SMOOTH + ROUGH, formula=formula)
        written, point = read(text, "?"), random_point(rng)
        truth, tame = reading(written, point)
        if not tame:
            continue
        total, meaning = Oracle(point, total=True), core(written)
        assert total.value(defined(meaning)) is (truth is not None), (text, point)
        has_value = evaluated(substitute(defined(meaning), point))
        assert has_value in (None, truth is not None), (text, point)
        seen[has_value] += 1
        if truth is not None:
            assert equal(total.value(meaning), truth), (text, point)
            value = evaluated(substitute(meaning, point))
            seen["evaluated"] += value is not None
            assert value is None or (value is truth if formula else encloses(value, truth)), text
    assert min(seen[True], seen[False], seen["evaluated"]) > 100


@pytest.mark.parametrize("text", ["x**y", "binomial(x, y)"])
def test_a_domain_agrees_with_the_oracle_at_each_of_its_corners(text):
    for x, y in itertools.product(["-1", "-1/2", "0", "1/2", "1"], repeat=2):
        point = {"x": term(x), "y": term(y)}
        has_value = reading(read(text, "v"), point)[0] is not None
        assert evaluated(substitute(defined(term(text)), point)) is has_value, point


@pytest.mark.parametrize(
    ("text", "value"), [("3 - 1", 2), ("1/2", fmpq(1, 2)), ("2**-3", fmpq(1, 8))]
)
def test_rational_constants_are_worked_out(text, value):
    assert term(text) is num(value)


@pytest.mark.parametrize("text", ["3**100000", "1e4000*1e4000*1e4000*1e4000"])
def test_huge_constants_are_left_as_they_are(text):
    assert term(text).op != "num"


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("Sup(f(x), (x, S))", "Exists(x in S, x) and Exists(ForAll(f(x) <= c, (x, S)), c)"),
        (
            "Integral(1/x, (x, a, b))",
            "ForAll(Implies((x - a)*(x - b) < 0, x != 0), x) and IntegrableOn(1/x, (x, a, b))",
        ),
        (
            "Limit(y/x, (x, oo))",
            "Exists(ForAll(Implies(a <= x, x != 0), x), a) and Exists(Tends(y/x, (x, c)), c)",
        ),
        (
            "Differentiable(sqrt(x), (x, a))",
            "0 <= a and Exists(0 < r and ForAll(Implies((x - a)**2 < r, 0 <= x), x), r)",
        ),
        ("Continuous(1/x, (x, a, b))", "ForAll(Implies(a <= x and x <= b, x != 0), x)"),
        ("Exists(log(x) > 0, x)", "ForAll(0 < x, x)"),
        ("Card(S)", "Finite(S)"),
        ("x**2 < 1 and y < 1", "True"),
        ("Between(a, oo)", "IsInteger(a)"),
        ("Maps(A, B)", "Finite(A) and Finite(B)"),
        ("Derivative(f(x), x)", "Differentiable(f(x), (x, x))"),
        ("Expectation(x, (x, P))", "Integrable(x, (x, P))"),
        ("IID(P, n)", "IsInteger(n) and 1 <= n"),
        ("Growth(H, n)", "IsInteger(n) and 1 <= n"),
        ("KL(P, Normal(0, s))", "0 < s and FiniteKL(P, Normal(0, s))"),
        ("Integrable(x/n, (x, P))", "ForAll(n != 0, x)"),
        (
            "Integrable(1/x, (x, P))",
            "ForAll(x != 0, x) or Expectation(Piecewise((0, x != 0), (1, True)), (x, P)) == 0",
        ),
        (
            "Entropy(x, 0, (x, Uniform(S)))",
            "Finite(S) and 0 < Card(S) and Exists(Finite(A) and ForAll(x in A, (x, S)), A)",
        ),
    ],
)
def test_definedness_beyond_the_oracle(text, condition):
    assert defined(term(text)) is term(condition)


@pytest.mark.parametrize(
    ("sugar", "spelled_out"),
    [
        ("Sum(y*k, (k, y, oo))", "Limit(Sum(y*k, (k, y, floor(n))), (n, oo))"),
        ("Product(y*k, (k, y, oo))", "Limit(Product(y*k, (k, y, floor(n))), (n, oo))"),
        ("Integral(y*t, (t, y, oo))", "Limit(Integral(y*t, (t, y, b)), (b, oo))"),
        ("Integral(y*t, (t, -oo, y))", "Limit(Integral(y*t, (t, -b, y)), (b, oo))"),
        ("Integral(y*t, (t, -oo, oo))", "Integral(y*t, (t, -oo, 0)) + Integral(y*t, (t, 0, oo))"),
        ("Exists(t < y*E, t)", "not ForAll(not t < y*exp(1), t)"),
        ("Inf(y*t, (t, y))", "-Sup(-(y*t), (t, y))"),
        ("Variance(y*t, (t, y))", "Expectation((y*t - Expectation(y*u, (u, y)))**2, (t, y))"),
    ],
)
def test_sugar_under_a_binder_captures_nothing(sugar, spelled_out):
    assert term(f"Lambda(y, {sugar})") is term(f"Lambda(y, {spelled_out})")


@pytest.mark.parametrize(
    "text",
    [
        "Entropy(floor(x/2), 0, (x, Uniform({0, 1, 2})))",
        "Entropy(x, Indicator(x > 1), (x, Uniform({0, 1, 2})))",
        "MutualInformation(s[1], s[1] + s[2], (s, IID(Bernoulli(1/3, 0, 1), 2)))",
        "KL(Bernoulli(1/4, 0, 1), Uniform({0, 1, 2}))",
        "TV(Bernoulli(1/4, 0, 3), Uniform({0, 1, 2}))",
        "Expectation(z[1]*z[2], (z, Joint(Bernoulli(1/x, 0, x), (x, Uniform({2, 3})))))",
        "Sum(Replace(s, 1, 5)[1]*s[2], (s, Maps({1, 2}, {0, 1, 3})))",
        "Card(Maps(EmptySet, EmptySet)) + 2*Card(Maps({1}, EmptySet))",
        "Sup(sin(k), (k, 1, 9)) - Inf(Map(j*j, (j, -3, 3))[k], (k, 1, 2))",
    ],
)
def test_finite_structures(text):
    assert encloses(evaluated(term(text)), Oracle().value(read(text, "v")))


@pytest.mark.parametrize(
    "text",
    [
        *["1/0", "0*(1/0)", "0**-1", "log(0)", "sqrt(-1)", "(-8)**(1/3)", "gamma(0)", "gamma(-3)"],
        *["(1, 2)[3]", "Card(3)", "Finite(3)", "{1} + 1", "Card({pi, 4*atan(1)})", "sin(pi) == 0"],
        *["Sup(k, (k, 1, 0))", "ForAll(x*x >= 0, x)", "Uniform(EmptySet)", "Bernoulli(2, 0, 1)"],
        *["Uniform({1}) == 3", "Card({Uniform({1}), 3})", "KL(Uniform({0}), Uniform({1}))"],
        *["ForAll(x in {x}, (x, {x}))", "IID(Uniform({0}), 0)", "Sum(k, (k, 1/2, 2))"],
    ],
)
def test_what_the_logic_leaves_open_is_not_evaluated(text):
    assert evaluated(term(text)) is None


def test_an_enclosure_on_a_box_holds_at_its_points():
    rng, checked = random.Random(2), 0
    for _ in range(900):
        text = random_text(rng, 2, SMOOTH + ROUGH[:10], names=("x",))
        low, width = fmpq(rng.randint(-24, 24), 8), fmpq(1, rng.choice([1, 3, 64]))
        try:
            with ctx.workprec(rng.choice([4, 24, 53])):
                box = {term("x"): intervals.hull(arb(low), arb(low + width))}
                value = Evaluator(box).value(term(text))
        except Rejected:
            continue
        for x in (low, low + width / 3, low + width):
            truth, tame = reading(read(text, "v"), {"x": term(str(x))})
            if tame and truth is not None:
                assert encloses(value, truth), (text, x)
                checked += 1
    assert checked > 800


@pytest.mark.parametrize("function", ["exp", "log", "sqrt", "sin", "cos", "atan", "erf", "gamma"])
@pytest.mark.parametrize("bits", [24, 53, 113])
def test_enclosures_near_tangencies(function, bits):
    for centre in (0, fmpq(1, 4), 1, 2):
        for k in (10, 20, 40, 60, 100):
            x = centre + fmpq(1, 2**k)
            with ctx.workprec(bits):
                low, high = intervals.apply(function, intervals.around(x))
            with mp.workprec(600):
                truth = getattr(mp, function)(number(x))
                assert number(low) <= truth <= number(high)
                assert number(high) - number(low) <= (1 + abs(truth)) * 2 ** (10 - bits)


@pytest.mark.parametrize(
    "text",
    [
        "exp(2**-40) <= 1 + 2**-40",
        "atan(2**-60) >= 2**-60",
        "log(1/4 + 2**-100) > 0",
        "1 + 2**-300 - (2**-200 + 2**-700)*exp(2**-900) >= 1",
        "floor(log(2**31 - 1, 2) + 1) == 32",
        "Max(log(1 + 10**-12), 10**-20) <= 10**-20",
    ],
)
def test_what_other_libraries_get_wrong(text):
    answers = []
    for bits in (24, 53, 113, 1000):
        try:
            with ctx.workprec(bits):
                answers.append(Evaluator().value(term(text)))
        except Rejected:
            answers.append(None)
    assert True not in answers
    assert answers[-1] is False


def test_an_enclosure_stands_if_only_one_library_is_right():
    with ctx.workprec(53):
        for ball, estimate in [(arb(1), mp.mpf(2)), (arb(2), mp.mpf(1))]:
            low, high = intervals._agreed(ball, estimate, 53)
            assert low <= 1 and high >= 2


def test_derivatives_match_difference_quotients_where_their_conditions_hold():
    rng, checked = random.Random(3), 0
    for _ in range(900):
        text = random_text(rng, rng.choice([1, 2, 3]), SMOOTH, names=("x", "x", "y"))
        point, function = random_point(rng), body(text)
        oracle = Oracle(point, total=True)
        x = oracle.symbols["x"]
        if reading(read(text, "v"), point)[1] and all(
            oracle.value(condition, (x,)) for condition in calculus.conditions(function, True)
        ):
            numeric = slope(oracle.value(term(f"Lambda(x, {text})")), x)
            exact = oracle.value(calculus.derivative(function), (x,))
            assert abs(numeric - exact) < 1e-15 * (1 + abs(exact)), (text, point)
            checked += 1
    assert checked > 400


@pytest.mark.parametrize(
    ("text", "x", "expected"),
    [
        ("Derivative(log(y), (y, x + 3))", -1, -1 / 4),
        ("Derivative(x**4, x, x)", 2, 48),
        ("x + Derivative(f(y), (y, 1))", 0, 1),
    ],
)
def test_the_slope_of_a_term_that_has_a_derivative_in_it(text, x, expected):
    conditions = calculus.conditions(body(text), smooth=True)
    assert all(evaluated(fill(condition, num(x))) for condition in conditions)
    assert encloses(evaluated(fill(calculus.derivative(body(text)), num(x))), expected)
