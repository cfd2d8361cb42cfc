"""Each rule accepts a valid step, and rejects a forgery for each of its side conditions."""

import dataclasses
from functools import reduce

import pytest

from proofs.kernel import calculus, field, native
from proofs.kernel.errors import Rejected, TooLarge
from proofs.kernel.rules import (
    RULES,
    Checker,
    Proof,
    continuity_theorem,
    linear_conditions,
    slope_theorem,
)
from proofs.kernel.terms import BOUND, FALSE, ONE, ZERO, eq, fill, implies, le, make, var

from .support import SQUARED_OFTEN, body, step, term

X, Y = var("x"), var("y")
ALL_P = "ForAll(Implies(0 < x, x < x*2), x)"
REFLEXIVE = step("combine", "x <= x")
CITED = step("cite", "x <= y", [], "x")
SCHEMA = make("schema", term("x <= y"), value=("x",))
SLOPE = slope_theorem(Y, body("log(x)"))
CONTINUOUS = continuity_theorem(ZERO, ONE, body("sqrt(x)"))
SUMS = "0 <= 2*Sum(f(k), (k, S)) + c*Sum(g(k), (k, S))"
POINTWISE = "ForAll(0 <= 2*f(k) + c*g(k), (k, S))"
MEANS = "0 == 2*Expectation(f(k), (k, P)) + c*Expectation(g(k), (k, P))"
MEAN_PREMISES = [
    "Integrable(f(k), (k, P))",
    "Integrable(g(k), (k, P))",
    "ForAll(Implies(True, 0 == 2*f(k) + c*g(k)), k)",
]
AREAS = "0 <= 2*Integral(f(k), (k, a, b)) + c*Integral(g(k), (k, a, b))"
AREA_PREMISES = [
    "a <= b",
    "IntegrableOn(f(k), (k, a, b))",
    "IntegrableOn(g(k), (k, a, b))",
    "ForAll(Implies(a < k and k < b, 0 <= 2*f(k) + c*g(k)), k)",
]


def part(weight, factors=(), divisors=()):
    return term(weight), factors, divisors


def each_dropped(premises):
    return [premises[:i] + premises[i + 1 :] for i in range(len(premises))]


VALID = [
    step("assume", "0 == 1"),
    CITED,
    step("cite", "Implies(p(x), f(x, y) < 1)", [], "f", "p"),
    step("discharge", "Implies(x < 1, x < 1)", ["x < 1"]),
    step("logic", "y < 1", ["x < 1 or y < 1", "1 <= x"]),
    step("generalize", "ForAll(t <= t, t)", [REFLEXIVE], "x"),
    step("generalize", "ForAll(t <= y, t)", [CITED], "x"),
    step("specialize", "y < y*2", [ALL_P, "0 < y"], Y),
    step("instantiate", "1 <= 1", [REFLEXIVE], ("x", ONE)),
    step("instantiate", "y <= y", [CITED], ("x", Y)),
    step("axiom", "exp(log(y)) == y", ["0 < y"], "exp_log", ("x", Y)),
    step("congruence", "Sum(k*x, (k, S)) == Sum(k*y, (k, S))", ["y == x"]),
    step("rewrite", "f(y) < x", ["f(x) < x", "x == y"]),
    step("algebra", "(x**2 - 1)/(x - 1) == x + 1", ["x != 1"]),
    step("algebra", "x*x**-1 + 0**0 == 2", ["0 < x"]),
    step("algebra", "x + 1 == y**2 + 1", ["x == y*y"]),
    step("combine", "2*x*y <= x**2 + y**2", [], part("(x - y)**2")),
    step("combine", "0 < x/y", ["0 < x", "0 < y"], part("1", (0,), (1,))),
    step("combine", "0 < x**2", ["x != 0"], part("1", (0,))),
    step("combine", "0 < 1/x**2", ["x != 0"], part("1", [], [0])),
    step("combine", "x*z == y*z", ["x == y"], part("z", (0,))),
    step("combine", "False", ["x < 0", "0 <= x"], part("1", (0,)), part("1", (1,))),
    step("integer", "IsInteger(n**2*floor(x) - 3*n**0)", ["IsInteger(n)"]),
    step("evaluate", "exp(x) < 3", ["0 <= x", "x < 1"], 53),
    *[step("evaluate", "0 < exp(1)", [], bits) for bits in (2, 20_000)],
    step("differentiate", SLOPE.args[1], ["0 < y"], Y, body("log(x)")),
    step("continuity", CONTINUOUS.args[1], CONTINUOUS.args[:1], ZERO, ONE, body("sqrt(x)")),
    step("linear", SUMS, ["Finite(S)", POINTWISE]),
    step("linear", MEANS, MEAN_PREMISES),
    step("linear", AREAS, AREA_PREMISES),
]

# The reason that the kernel must give, and the forgeries that earn it.
FORGED = {
    "no such rule": [step("admit", "0 == 1")],
    "no formula": [step("assume", X), step("assume", le(BOUND, ONE))],
    "not plain data": [
        Proof("assume", "0 == 1"),
        step("evaluate", "0 < 1", [], 53.0),
        step("combine", "0 <= x", ["0 <= x"], part("1", (False,))),
        step("combine", "0 < x", ["0 <= x"], part("1", iter([0]))),
    ],
    "no certificate": [
        Proof("logic", FALSE, [FALSE]),
        None,
        type("Lookalike", (Proof,), {})("logic", REFLEXIVE.conclusion, [REFLEXIVE]),
    ],
    "malformed data": [
        step("generalize", "ForAll(t <= t, t)", [], "x"),
        step("specialize", "0 == 1", [], Y),
        step("combine", "0 <= x", [], (ONE,)),
        step("axiom", "0 < exp(x)", [], "exp_positive", "ab"),
        step("evaluate", "0 < x", ["1 <= x"], 53),
    ],
    "citation is no conclusion": [step("assume", SCHEMA)],
    "no symbol of the formula": [step("cite", "0 < x", [], "x", name) for name in (1, "x > 0")],
    "name is misleading": [
        *[step("cite", le(X, var(name)), [], "x") for name in ("x + 1", "x ", "(x)", "pi", "1")],
        *[step("cite", le(X, make("call", X, value=name)), [], "x") for name in ("exp", "1 + f")],
        step("cite", make("holds", X, value="IsInteger")),
    ],
    "no implication": [
        step("discharge", "x < 1 and y < 1", ["y < 1"]),
        step("discharge", "Implies(x < 1, y < 1)", ["x < 1"]),
    ],
    "logic alone": [step("logic", "x < 1", ["x <= 1"]), step("logic", "False", ["x < y or y < x"])],
    "no generalisation": [step("generalize", "ForAll(t <= x, t)", [REFLEXIVE], "x")],
    "taken as arbitrary": [
        step("generalize", "ForAll(0 < t, t)", ["0 < x"], "x"),
        step("generalize", "ForAll(x <= t, t)", [CITED], "y"),
        step("instantiate", "0 < 0", ["0 < x"], ("x", ZERO)),
        step("instantiate", "0 < 0", ["0 < f(x)"], ("f", term("Lambda(t, 0)"))),
        step("instantiate", "x <= 0", [CITED], ("y", ZERO)),
    ],
    "no quantifier": [
        step("specialize", "x < 1", ["not x < 1"], Y),
        step("specialize", "x < 1", ["ForAll(x < 1, t)"], FALSE),
    ],
    "side condition differs": [
        step("specialize", "y < y*2", [ALL_P, "0 <= y"], Y),
        step("axiom", "x < floor(x) + 1", ["floor(x) <= x"], "floor"),
        step("axiom", "exp(log(x)) == x", ["0 <= x"], "exp_log"),
        step("differentiate", SLOPE.args[1], ["y != 0"], Y, body("log(x)")),
    ],
    "not the one that follows": [
        step("specialize", "y < y*2", [ALL_P], Y),
        step("axiom", "exp(log(x)) == x", [], "exp_log"),
        step("instantiate", "1 <= 0", [REFLEXIVE], ("x", ONE)),
        step("differentiate", SLOPE.args[1], [], Y, body("log(x)")),
        step("continuity", CONTINUOUS.args[1], [], ZERO, ONE, body("sqrt(x)")),
    ],
    "nothing binds": [
        step("specialize", "x < 1", ["ForAll(x < 1, t)"], BOUND),
        step("instantiate", "x <= x", [REFLEXIVE], ("z", BOUND)),
        step("combine", "x == y", ["x == y", "0 == 0"], part("1", (0,)), (BOUND, (1,), ())),
        step("differentiate", SLOPE.args[1], [], BOUND, BOUND),
        step("continuity", CONTINUOUS.args[1], [], BOUND, ONE, BOUND),
    ],
    "no axiom": [step("axiom", "0 == 1", [], "anything")],
    "too many arguments": [step("axiom", "0 == 1", [], "limit", ("f", ONE))],
    "another kind": [step("axiom", "0 == 1", [], "floor", ("x", term("Lambda(t, t)")))],
    "premise is no equation": [step("rewrite", "0 < y", ["0 < x", "y <= x"])],
    "conclusion is no equation": [step("congruence", "x < x"), step("algebra", "x < x")],
    "sides differ": [
        step("congruence", "f(x) == g(x)"),
        step("congruence", "f(x) == f(x, y)"),
        step("congruence", "exp(x) == log(x)"),
        step("congruence", "Sum(x, (x, S)) == Sum(y, (x, S))", ["x == y"]),
    ],
    "no rewriting": [step("rewrite", "0 < z", ["0 < x", "x == y"])],
    "formula is no comparison": [
        step("algebra", "x == x", ["not x < y"]),
        step("algebra", "x/x == 1", ["x == 0 or x < 1"]),
        step("combine", "x in y", ["x <= y"], part("1", (0,))),
    ],
    "not equal by algebra": [
        step("algebra", "sqrt(x**2) == x"),
        step("algebra", "x == y", ["x <= y"]),
        step("algebra", "x == y", ["x != y"]),
    ],
    "division by zero": [step("algebra", "0/(x - x) == 0"), step("algebra", "0**-1 == 0")],
    "not shown to be nonzero": [
        step("algebra", "x/x == 1"),
        step("algebra", "x/x == 1", ["0 <= x"]),
        step("algebra", "x*y/(x*y) == 1", ["x != 0"]),
        step("algebra", "x/x == 1", ["0 < x*x/x"]),
        step("algebra", "1/(1/x) == x"),
        step("algebra", "y == 1", ["y == x/x"]),
        step("combine", "0 < x/x", [], part("1")),
        step("combine", "0 <= 1", [], part("(x/x)**2")),
    ],
    "conclusion is no comparison": [step("combine", "x != x")],
    "no such premise": [
        step("combine", "0 <= x", ["0 <= x"], part("1", (index,))) for index in (-1, 1)
    ],
    "not plainly nonnegative": [
        step("combine", f"0 <= {weight}", [], part(weight))
        for weight in ("-1", "0", "x", "x**3", "x**2*y", "x**(2/3)")
    ],
    "divisor is not positive": [
        step("combine", "0 < 1/x", [premise], part("1", (), (0,)))
        for premise in ("0 <= x", "x < x")
    ],
    "do not add up": [step("combine", "0 < x - 1", ["0 < x"], part("1", (0,)))],
    "weaker relation": [
        step("combine", "False"),
        step("combine", "0 < x**2", [], part("x**2")),
        step("combine", "0 < 2*x**2", [], part("2*x**2")),
        step("combine", "0 < x*y", ["0 < x", "0 <= y"], part("1", (0, 1))),
        step("combine", "0 < x*y", ["0 < x", "0 == y"], part("1", (0, 1))),
        step("combine", "0 == x", ["0 <= x"], part("1", (0,))),
    ],
    "not about an integer": [step("integer", "1 < 0")],
    "may not be an integer": [
        step("integer", f"IsInteger({text})", ["IsInteger(n)", "x < 1"])
        for text in ("1/2", "n/2", "n**-1", "n**n", "n + x", "x**2")
    ],
    "precision": [step("evaluate", "0 < 1", [], bits) for bits in (1, 20_001)],
    "premise is no bound": [step("evaluate", "x < 2", ["0 <= x", "x in 1"], 53)],
    "two different terms": [step("evaluate", "x < 2", ["0 <= x", "y <= 1"], 53)],
    "evaluates to false": [step("evaluate", "0 == 1", [], 53)],
    "overlap": [
        step("evaluate", "0 < x", ["0 <= x", "x <= 1"], 53),
        step("evaluate", "x == y", ["0 <= x", "x <= 1", "0 <= y", "y <= 1"], 53),
    ],
    "not an elementary function": [
        step("continuity", "0 == 1", [], ZERO, ONE, body(text))
        for text in ("floor(x)", "f(x)", "Sum(x, (k, S))", "Indicator(x > 0)")
    ],
    "no comparison with 0": [
        step("linear", SUMS.replace("0 <=", new), ["Finite(S)", POINTWISE.replace("<=", old)])
        for new, old in [("0 <", "<"), ("1 <=", "<=")]
    ],
    "no linear combination": [step("linear", "0 <= (2*Sum(k, (k, S)))**2")],
    "no terms": [step("linear", SUMS.replace("2*", new)) for new in ("2/", "2*c*")],
    "no sum, expectation or integral": [step("linear", SUMS.replace("Sum", "Sup"))],
    "ranges differ": [
        step("linear", SUMS.replace(old, new), ["Finite(S)", POINTWISE])
        for old, new in [("g(k), (k, S)", "g(k), (k, T)"), ("c*Sum", "c*Product")]
    ],
    "pointwise premises differ": [
        *[step("linear", SUMS, rest) for rest in each_dropped(["Finite(S)", POINTWISE])],
        *[step("linear", MEANS, rest) for rest in each_dropped(MEAN_PREMISES)],
        *[step("linear", AREAS, rest) for rest in each_dropped(AREA_PREMISES)],
    ],
}


def test_every_rule_has_a_valid_example():
    assert {proof.rule for proof in VALID} == set(RULES)


@pytest.mark.parametrize("proof", VALID, ids=lambda proof: proof.rule)
def test_valid_step_is_accepted_and_proves_nothing_else(proof):
    Checker().check(proof)
    if proof.rule not in ("assume", "cite"):
        with pytest.raises(Rejected):
            Checker().check(dataclasses.replace(proof, conclusion=term("0 == 1")))


@pytest.mark.parametrize(
    ("reason", "index"), [(reason, i) for reason in FORGED for i in range(len(FORGED[reason]))]
)
def test_forged_step_is_rejected(reason, index):
    with pytest.raises(Rejected, match=reason):
        Checker().check(FORGED[reason][index])


def test_a_conclusion_rests_on_what_is_assumed_and_not_discharged():
    both = step("logic", "x < 1 and y < 1 and x <= y", ["x < 1", "y < 1", CITED])
    discharged = step("discharge", implies(term("x < 1"), both.conclusion), [both])
    assert Checker().check(discharged) == {term("y < 1"), SCHEMA}


def test_a_citation_cannot_be_discharged():
    with pytest.raises(Rejected, match="citation"):
        implies(SCHEMA, CITED.conclusion)


def test_a_checked_step_cannot_be_changed():
    premises = [step("assume", "x < 1")]
    proof = Proof("logic", term("x < 1"), premises)
    premises.clear()
    assert Checker().check(proof) == {term("x < 1")}
    with pytest.raises(AttributeError):
        proof.conclusion = FALSE


def test_a_forged_premise_fails_every_time():
    checker, proof = Checker(), step("logic", "0 == 1", [step("combine", "False")])
    for _ in range(2):
        with pytest.raises(Rejected):
            checker.check(proof)


def test_a_long_certificate_with_shared_steps_is_checked():
    proof = reduce(lambda last, _: step("logic", "x <= x", [last, last]), range(2000), REFLEXIVE)
    assert Checker().check(proof) == set()


def test_linear_conditions_are_the_premises_of_linear():
    assert linear_conditions(term(AREAS)) == list(map(term, AREA_PREMISES))


@pytest.mark.parametrize(
    ("text", "smooth", "continuous"),
    [
        ("1/x", "x != 0", "x != 0"),
        ("x**-2", "x != 0", "x != 0"),
        ("x**2 + x**0", "True", "True"),
        ("log(x)", "0 < x", "0 < x"),
        ("x**y", "0 < x", "0 < x"),
        ("sqrt(x)", "0 < x", "0 <= x"),
        ("Max(x, 1)", "x != 1", "True"),
        ("x*Sum(1/k + f(k), (k, 1, 3))", "True", "True"),
    ],
)
def test_conditions_of_calculus(text, smooth, continuous):
    assert slope_theorem(X, body(text)).args[0] is term(smooth)
    everywhere = continuity_theorem(ZERO, Y, body(text)).args[0]
    assert fill(everywhere.args[0], X) is term(f"Implies(0 <= x and x <= y, {continuous})")


def test_the_slope_theorem_gives_differentiability_and_the_slope():
    expected = "Differentiable(log(x), (x, y)) and Derivative(log(x), (x, y)) == 1/y"
    assert slope_theorem(Y, body("log(x)")) is term(f"Implies(0 < y, {expected})")


def test_the_slope_of_a_zeroth_power_divides_by_nothing():
    assert calculus.derivative(body("x**0")) is ZERO


def test_only_elementary_functions_have_a_derivative():
    with pytest.raises(Rejected, match="not an elementary function"):
        calculus.derivative(body("floor(x)"))


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("Derivative(log(x), x)", "0 < x"),
        ("Derivative(sqrt(x), x)", "0 < x"),
        ("Derivative(0*log(y), (y, x - 1))", "0 < x - 1"),
        ("Derivative(y, (y, log(x)))", "0 < x"),
    ],
)
@pytest.mark.parametrize("smooth", [True, False])
def test_an_inner_derivative_brings_its_own_conditions(text, needed, smooth):
    assert term(needed) in [fill(c, X) for c in calculus.conditions(body(text), smooth)]


@pytest.mark.parametrize("text", ["Derivative(x*y, y)", "Derivative(Abs(x), x)"])
def test_an_inner_derivative_in_two_variables_or_with_a_kink_is_refused(text):
    with pytest.raises(Rejected, match="elementary"):
        slope_theorem(X, body(text))


def parity(indices):
    return reduce(lambda a, b: make("iff", a, b), [term(f"x < {k}") for k in indices])


@pytest.mark.parametrize(
    "proof",
    [
        step("algebra", eq(SQUARED_OFTEN, ZERO)),
        step("algebra", "x**(10**30) == 0"),
        step("algebra", "2**(10**30) == 0"),
        step("algebra", "x**2001 == 0"),
        step("algebra", "2**600000 == 0"),
        step("algebra", "(x + 1)**200 + 3**-300000 == 0"),
        step("algebra", "(a + b + c + d + x + y)**23 == 0"),
        step("algebra", eq(make("add", *[var(f"x{i}") for i in range(1001)]), ZERO)),
        step("logic", "True", [], reduce(lambda inner, _: (inner,), range(5000), ())),
        step("algebra", "(a + b + c + d + x + y)**100 == 0"),
        step("algebra", "(x + y + 10**300)**300 == 0"),
        step("algebra", "(a + b + 1)**60 * (x + y + 1)**60 == 0"),
        step("logic", make("iff", parity(range(16)), parity(reversed(range(16))))),
        step("evaluate", "Card(Between(1, 10**30)) > 0", [], 53),
        step("evaluate", "Card(Maps(Between(1, 99), {0, 1})) > 0", [], 53),
        step("evaluate", "Expectation(1, (s, IID(Uniform({0}), 10**30))) > 0", [], 53),
        step("evaluate", "binomial(10**9, 10**6) > 0", [], 53),
        step("evaluate", "gamma(-10**9 - 1/2) > 0", [], 53),
        step("evaluate", "sin(2**5000) < 1", [], 53),
        step("evaluate", "pi**(2**5000) > 1", [], 53),
        step("evaluate", "gamma(1/3) > 1", [], 20_000),
    ],
    ids=lambda proof: proof.rule,
)
def test_a_step_past_the_limits_is_refused(proof):
    with pytest.raises(TooLarge):
        Checker().check(proof)


@pytest.mark.parametrize(
    ("large", "shown"),
    [("x**64 + 1", False), ("x**65 + 1", True), ("(x + y + 1)**30", True), ("x + 2**2001", True)],
)
def test_a_caller_is_shown_the_native_calls_that_may_be_long(monkeypatch, large, shown):
    calls, ring = [], field.Field([X, Y])
    monkeypatch.setattr(native, "SCREENS", [calls.append])
    polynomial, small, monomial = (ring.value(term(text))[0] for text in (large, "x + 2", "x"))
    for other in (small, monomial):
        native.cofactors(polynomial, other)
        native.cofactors(other, polynomial)
    assert len(calls) == 2 * shown
