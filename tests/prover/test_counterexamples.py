"""The search for points, through `proofs.prove`: every verdict here has passed the kernel."""

import pytest
from flint import ctx

import proofs
from proofs.kernel.meaning import core
from proofs.kernel.syntax import read
from proofs.kernel.terms import TRUE
from proofs.prover.core.context import Context
from proofs.prover.core.search import Search
from proofs.prover.lemmas import ENGINE
from proofs.prover.numeric.tables import Points
from proofs.prover.refuting.diagnosis import diagnosis
from proofs.prover.symbolic.build import PRECISION


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        ("x*log(x) >= -0.36787", ["x > 0"], []),
        ("log(log(x)) <= 5", ["x >= 3"], []),
        ("exp(x) >= 1 + x + x**2/2", ["x >= -10**(-25)"], []),
        ("1 - erf(x) >= x/(0.49 + x**2)*exp(-x**2)/sqrt(pi)", ["x >= 0"], []),
        ("x*y <= 0.4999", ["x**2 + y**2 == 1"], []),
        ("n**2 - 29*m**2 != 1", ["m >= 1", "n >= 1"], ["m", "n"]),
        ("Sum(1/k, (k, 1, n)) <= 8", ["n >= 1"], ["n"]),
        ("Sum(r**k, (k, 0, n)) >= 1", ["n >= 0"], ["n"]),
        ("Integral(t**4, (t, a, b)) >= 0", [], []),
        ("Sum(1/k**3, (k, 1, oo)) <= 1.2", [], []),
    ],
)
def test_a_hidden_failure_is_found(claim, given, integers):
    assert proofs.prove(claim, given, integers).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "integers", "point"),
    [
        ("x**2 >= x", [], [], {"x": "1/2"}),
        ("3**n > n**3", ["n >= 0"], ["n"], {"n": "3"}),
        ("log(x)/x < exp(-1)", ["x > 0"], [], {"x": "E"}),
        ("x*(1 - 3*x) < 1/12", [], [], {"x": "1/6"}),
    ],
)
def test_the_point_is_exact_and_simple(claim, given, integers, point):
    found = proofs.prove(claim, given, integers).counterexample
    assert {name: str(value) for name, value in found.items()} == point


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        ("1/(x**2 - 2)**2 >= 0", [], []),
        ("Sum(1/(k - 7)**2, (k, 1, n)) >= 0", ["n >= 1"], ["n"]),
        ("Sum(1/k, (k, 1, oo)) >= 0", [], []),
        ("Sum(1/(k - 3)**2, (k, 1, oo)) >= 0", [], []),
        ("Integral(1/t, (t, 1, oo)) >= 0", [], []),
    ],
)
def test_a_missing_value_is_found(claim, given, integers):
    assert proofs.prove(claim, given, integers).verdict == "undefined"


@pytest.mark.parametrize("equation", ["n**2 == 3", "floor(x) == 1/2"])
def test_no_integer_solves_it(equation):
    assert proofs.prove("n > x", [equation], ["n"]).verdict == "vacuous"


def test_a_common_divisor_makes_an_equation_vacuous():
    assert proofs.prove("m > n", ["4*m + 10*n == 7"], ["m", "n"]).verdict == "vacuous"
    assert proofs.prove("m > n", ["4*m + 10*n == 6"], ["m", "n"]).verdict == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        "9**9**9**9 < 0",
        "factorial(10**12) < 0",
        "(a + b + c + d + f + g)**5000 < 0",
        "Sum(1/k, (k, 1, 10**15)) < 0",
    ],
)
def test_a_huge_claim_ends_before_its_limit(claim):
    result = proofs.prove(claim, timeout=60)
    assert result.verdict in ("refuted", "unknown")
    assert "within" not in (result.reason or "")


def test_unknown_says_where_the_claim_is_tightest():
    result = proofs.prove("gamma(x) >= 0.88", ["1 <= x <= 2"])
    assert result.verdict == "unknown"
    assert "looks true; it is tightest near x = 1.46" in result.reason


def test_the_diagnosis_sees_a_false_claim():
    statement = core(read("Integral(gamma(t), (t, 2, 3)) <= 1"))
    with ctx.workprec(PRECISION):
        seen = diagnosis(Context(Search(ENGINE)), [], TRUE, statement)
    assert seen == "numerically it looks false"


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("Integral(exp(sin(t)), (t, 0, 1))", 1.631869608),
        ("Integral(log(t), (t, 0, 1))", -1),
        ("Sum(k/3**k, (k, 1, oo))", 0.75),
    ],
)
def test_integrals_and_series_have_numeric_values(term, value):
    with ctx.workprec(PRECISION):
        (ball,) = Points(1).values(core(read(term, "v")))
    assert float(ball.mid()) == pytest.approx(value)


def test_a_modest_point_is_preferred_where_the_first_one_found_is_huge():
    given = ["n >= 1", "0 < x <= 1/2", "b >= 0", "m >= 0", "(1 - x)**b <= (1 - x/2)**m*n"]
    result = proofs.prove("m <= 2*(1 + x)*b + log(n)/x", given, ["n", "b", "m"])
    assert result.verdict == "refuted"
    assert max(map(len, result.counterexample.values())) < 10


def test_a_function_that_plays_no_part_gets_no_value():
    result = proofs.prove("f(1/x) > x + 1", functions=["f"])
    assert (result.verdict, result.counterexample) == ("undefined", {"x": "0"})
    assert result.values == {"x + 1": "= 1"}
