"""Real inequalities: for each method some true claims, and a slip in each."""

import pytest

import proofs
from proofs.kernel.terms import make, num, var
from proofs.prover.symbolic.algebra import normal

# claim, hypotheses, and the replacement that makes it false
CASES = {
    "taylor at a tangency": ("cos(x) <= exp(-x**2/2)", "Abs(x) <= pi/2", "/2)", "/1.9)"),
    "the best rate": (
        "a <= 2*sqrt(b*c)",
        "b > 0; c > 0; ForAll(Implies(r > 0, a <= r*b + c/r), r)",
        "2*",
        "",
    ),
    "the best exponent": (
        "P <= exp(-t**2/(2*s**2))",
        "s > 0; ForAll(P <= exp(r**2*s**2/2 - r*t), r)",
        "<=",
        "<",
    ),
    "never negative": ("b**2 <= 4*a*c", "a > 0; ForAll(a*t**2 + b*t + c >= 0, t)", "<=", "<"),
    "any small error": ("a <= b", "c > 0; ForAll(Implies(0 < r < 1, a <= b + c*r), r)", "<=", "<"),
    "taylor at both ends": ("sin(x) >= 2*x/pi", "0 <= x <= pi/2", "2*x", "2.01*x"),
    "taylor at an open end": ("2*sin(x) + tan(x) > 3*x", "0 < x < pi/2", "3*x", "3.001*x"),
    "taylor with little room": ("-t - log(1 - t) <= t**2", "0 <= t <= 0.68", "t**2", "0.99*t**2"),
    "a hypothesis fails": ("x <= 0.74", "0 <= x <= 3; x <= cos(x)", "0.74", "0.739"),
    "tails": ("cos(x) <= 1 - x**2/2 + x**4/24", "", "24", "25"),
    "reciprocal": ("(x + 1/2)*log(1 + 1/x) > 1", "x >= 1", "1/2", "0.49"),
    "limit of erf": ("1 - erf(x) <= exp(-x**2)/(x*sqrt(pi))", "x > 0", "(x*", "((x + 1)*"),
    "strict limit": ("pi/2 - atan(x) < 1/x", "x > 0", "1/x", "0.99/x"),
    "one polynomial": ("x**6 - 3*x**3 + x + 1.3 > 0", "", "1.3", "1.1"),
    "box": ("x**3*y**3 - x*y + 0.39 > 0", "0 <= x <= 1; 0 <= y <= 1", "0.39", "0.38"),
    "enclosures": ("sin(x*y) + cos(x + y**2) > 0.3", "0 <= x <= 1; 0 <= y <= 1", "0.3", "0.5"),
    "discriminant": ("(a*x + b*y)**2 <= (a**2 + b**2 + 1)*(x**2 + y**2)", "", "+ 1", "- 1"),
    "vertex": ("x + y + z >= 3", "x > 0; y > 0; x*y*z == 1", "3", "3.01"),
    "both ends": (
        "x + y + z - x*y - y*z - z*x <= 1",
        "0 <= x <= 1; 0 <= y <= 1; 0 <= z <= 1",
        "<= 1",
        "< 1",
    ),
    "ordering": (
        "a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b) >= 0",
        "a >= 0; b >= 0; c >= 0",
        ">= 0",
        ">= a*b*c/9",
    ),
    "squares": ("x + 2*y + 2*z <= 3", "x**2 + y**2 + z**2 == 1", "<= 3", "<= 2.99"),
    "quadratic fact": (
        "x <= a + b**2 + b*sqrt(a)",
        "a >= 0; b >= 0; x <= a + b*sqrt(x)",
        "b*sqrt(a)",
        "0",
    ),
    "scaling": ("sqrt(a*b) <= (b - a)/(log(b) - log(a))", "0 < a < b", "sqrt(a*b)", "(a + b)/2"),
    "a root as a variable": ("log(x) <= (x - 1)/sqrt(x)", "x >= 1", "sqrt(x)", "x"),
    "a fixed square": (
        "s + x*sqrt(1 + x) >= 1",
        "0 <= x <= 1; s >= 0; s**2 == 1 - x**2",
        ">=",
        ">",
    ),
    "concavity": ("exp(-c*t) <= 1 - (1 - exp(-c))*t", "0 <= t <= 1; c > 0", "<=", ">="),
    "sample size": (
        "n*(1 - 1/n)**m <= exp(-c)",
        "n >= 2; m >= n*log(n) + c*n; c > 0",
        "-c",
        "-2*c",
    ),
    "a slope with factors": (
        "(h + 1)*exp(-m*(1 - 2*c)**2) <= d",
        "h >= 1; 0 < d < 1; 0 <= c < 1/2; m >= log(2*h/d)/(1 - 2*c)**2",
        "h + 1",
        "h + 2",
    ),
    "logarithm of a fact": ("x >= a*log(x)", "a > 0; x > 0; x >= 2*a*log(a)", "a*", "2*a*"),
    "base zero": ("a**t*b**(1 - t) <= t*a + (1 - t)*b", "a >= 0; b >= 0; 0 <= t <= 1", "<=", "<"),
    "base negative": ("Abs(x**n) <= 1", "n >= 0; Abs(x) <= 1", "<= 1", "<= x**2"),
    "odd power": ("a + b > a*b", "a**5 > 0; 0 < b; b**3 < 1", "a*b", "2*a*b"),
    "sum formulas": ("sin(3*x) == 3*sin(x) - 4*sin(x)**3", "", "4*", "3*"),
    "multiples of pi": (
        "sin(5*pi/6) + cos(3*pi/4)**2 == cos(x + 2*pi) - cos(x) + 1",
        "",
        "5*",
        "7*",
    ),
    "rational bounds on a logarithm": ("log(sin(x)/x) <= -x**2/6", "0 < x < 3", "/6", "/5.9"),
    "a slope that separates": ("Abs(tanh(x) - tanh(y)) <= Abs(x - y)", "", "<= ", "<= 0.99*"),
    "both signs of a variable": (
        "log(cosh(x)) <= log(cosh(y)) + tanh(y)*(x**2 - y**2)/(2*y)",
        "y > 0",
        "2*y",
        "3*y",
    ),
    "a quotient as the variable": (
        "a*log(1 - exp(-a/b)) >= -b*log(2)**2",
        "a > 0; b > 0",
        "**2",
        "**3",
    ),
    "a system of equations": (
        "x**4 + y**4 == 17",
        "x**2 + y**2 == 5; x**3 + y**3 == 9; x > 0; y > 0",
        "17",
        "16",
    ),
    "a factor that is not zero": (
        "x**2 == 2",
        "x != y; x**3 - x**2*y == 2*x - 2*y",
        "== 2",
        "== 3",
    ),
    "the value of a root": ("x*y == 8*y", "sqrt(x + 1) == 3", "8", "9"),
    "atan at infinity": ("atan(x) < pi*x/(1 + 2*x) + 0.25", "x > 0", "+ 0.25", "- 0.01"),
    "bounds of another variable": ("tan(x) < tan(y)", "-pi/2 < x < y < pi/2", "tan(y)", "y"),
    "images": ("x <= y", "x >= 0; y >= 0; p > 0; x**p <= y**p", "<=", "<"),
    "facts with exponentials": ("z**3*w > exp(3*x + y)", "z > exp(x); w > exp(y)", "3*x", "4*x"),
    "derivative": ("Derivative(x*log(x), x) == log(x) + 1", "x > 0", " + 1", ""),
    "derivative near an end": ("Derivative(log(p*(1 - p)), p) > 0", "0 < p < 1/4", "> 0", "< 0"),
    "derivative at a point": ("Derivative(log(p), (p, 1/400)) == 400", "", "== ", "== -"),
    "second derivative": ("Derivative(log(1 - p + p*exp(t)), t, t) <= 1/4", "0 < p < 1", "4", "5"),
    "third derivative": ("Derivative(x**4, x, x, x) == 24*x", "", "24", "12"),
    "either sign": ("exp(-1/x**2) < 5*x**8", "x != 0", "5*", "4.68*"),
    "threshold": ("d*log(m) <= m", "d >= 1; m >= 4*d*log(2*d)", "<= m", "<= m/4"),
    "long chain": (
        "x12**2 + x11 <= 2",
        "x0 <= 1; x12 > 0; " + "; ".join(f"x{i + 1} <= x{i}" for i in range(12)),
        "<= 2",
        "< 2",
    ),
    "roots of one base": (
        "x**(1/3) + sqrt(x**(2/3)) <= 2*x**(1/6)*x**(1/6) + y",
        "x > 0; y >= 0",
        "2*",
        "",
    ),
    "a power against its base": (
        "x**a*y**(1 - a) <= x**a",
        "x > 0; 0 < y < 1; 0 < a < 1",
        "<=",
        ">=",
    ),
    "like sides": (
        "log(x**a*y**(1 - a) + 1)/(a - 1) >= log(x**a + 1)/(a - 1)",
        "x > 0; 0 < y < 1; 0 < a < 1",
        ">=",
        "<=",
    ),
    "a scale under erf": (
        "1 - erf(x/s) >= exp(-x**2/s**2)/(sqrt(pi)*x/s + 1)",
        "s > 0; x >= 0",
        "+ 1)",
        "+ 0.9)",
    ),
    "atan of one": ("4*atan(1) == pi", "", "4", "3"),
    "a root of a fact": (
        "q <= p + sqrt(2*p*e) + 2*e",
        "0 <= p <= q; e >= 0; (q - p)**2 <= 2*q*e",
        "+ 2*e",
        "+ e",
    ),
}


def verdict(claim, hypotheses):
    given = [hypothesis.strip() for hypothesis in hypotheses.split(";") if hypothesis]
    return proofs.prove(claim, given=given, integers=["n"] * ("**n" in claim), timeout=60).verdict


@pytest.mark.parametrize("name", CASES)
def test_a_true_claim_is_proved(name):
    claim, hypotheses, _, _ = CASES[name]
    assert verdict(claim, hypotheses) == "proved"


@pytest.mark.parametrize("name", CASES)
def test_a_slip_is_refuted(name):
    claim, hypotheses, old, new = CASES[name]
    assert verdict(claim.replace(old, new, 1), hypotheses) == "refuted"


@pytest.mark.parametrize(
    "hypotheses",
    [
        "1 <= x <= 3; exp(x) <= 2.7*x",
        "x >= 0; exp(x) <= x**2/2",
        "sin(x) + cos(x) >= 1.42",
        "x**2 + y**2 <= 1; x*y >= 0.6",
        "x**2 + y**2 == 1; x**3 + y**3 == 5; x**2*y**2 == 3",
    ],
)
def test_contradictory_hypotheses_are_found_out(hypotheses):
    assert verdict("x > 5", hypotheses) == "vacuous"


def test_terms_that_differ_by_minus_one_and_minus_two_have_one_normal_form():
    a, b = (make("log", var("x") + num(k)) for k in (-1, -2))
    assert normal(a + b) is normal(b + a)
