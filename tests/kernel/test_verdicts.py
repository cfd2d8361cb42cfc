"""What each verdict must show."""

import pytest

from proofs.kernel.errors import Rejected
from proofs.kernel.syntax import read
from proofs.kernel.terms import BOUND, FALSE, implies, le, make
from proofs.kernel.verdicts import Claim, Evidence, Finding, confirm

from .support import step, term


def claim(statement, *hypotheses, **definitions):
    values = tuple((name, read(text, "?")) for name, text in definitions.items())
    return Claim(read(statement), tuple(map(read, hypotheses)), values)


def by_evaluation(claim, finding, subterm=None, **texts):
    point = {name: read(text, "?") for name, text in texts.items()}
    subterm = subterm and read(subterm, "?")
    proof = step("evaluate", claim.obligation(finding, point, subterm), [], 64)
    return Evidence(finding, proof, point, subterm)


def findings(claim, **point):
    """The findings that evaluation at a point can show."""
    shown = set()
    for finding in Finding:
        try:
            confirm(claim, by_evaluation(claim, finding, **point))
        except Rejected:
            continue
        shown.add(finding.value)
    return shown


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("0**0 == 1", "proved"),
        ("(-2)**3 == -8", "proved"),
        ("Sum(1/0, (k, 3, 1)) == 0", "proved"),
        ("Product(k, (k, 1, 0)) == 1", "proved"),
        ("0 < 1 or 1/0 > 0", "proved"),
        ("Expectation(1/x, (x, Bernoulli(1/2, 1, 2))) == 3/4", "proved"),
        ("Expectation(1/x, (x, Bernoulli(1, 1, 0))) == 1", "proved"),
        ("ConditionalLaw(1/x, x > 0, (x, Uniform({0, 1}))) == Uniform({1})", "proved"),
        ("log(1 + 10**-10) <= 0", "refuted"),
        ("0.1 + 0.2 != 0.3", "refuted"),
        ("1/0 > 0 or 0 < 1", "undefined"),
        ("0*log(0) == 0", "undefined"),
        ("(1/0)**0 == 1", "undefined"),
        ("(-8)**(1/3) == -2", "undefined"),
        ("0**-1 == 0**-1", "undefined"),
        ("log(2, 1) > 0", "undefined"),
        ("factorial(-1) > 0", "undefined"),
        ("Piecewise((1, 0 > 1)) == 1", "undefined"),
        ("Sum(k, (k, 1/2, 2)) > 0", "undefined"),
        ("Expectation(1/x, (x, Uniform({1, 0}))) > 0", "undefined"),
        ("ConditionalLaw(1/x, x >= 0, (x, Uniform({0, 1}))) == Uniform({1})", "undefined"),
        ("ConditionalLaw(x, 1/x > 0, (x, Uniform({0, 1}))) == Uniform({1})", "undefined"),
    ],
)
def test_a_closed_statement_has_one_verdict(statement, verdict):
    assert findings(claim(statement)) == {verdict, "consistent"}


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        ("1/2", {"refuted", "consistent"}),
        ("1", {"undefined", "consistent"}),
        ("2", {"consistent"}),
        ("-1", set()),  # the hypothesis is undefined
        ("1/9", set()),  # the hypothesis is false
        ("1/0", set()),
    ],
)
def test_a_point_must_satisfy_the_hypotheses(x, expected):
    assert findings(claim("1/(x - 1) > 0", "sqrt(x) > 1/2"), x=x) == expected


def test_a_point_must_be_defined_even_where_it_is_not_used():
    assert findings(claim("1 < 0"), x="1/0") == set()


def test_a_function_at_a_point_does_not_hide_an_undefined_argument():
    assert findings(claim("x != 0", "f(1/x) > 0"), f="Lambda(t, 1)", x="0") == set()
    assert "undefined" in findings(claim("f(1/x) > 0"), f="Lambda(t, 1)", x="0")


def test_an_infinite_set_at_a_point_does_not_turn_a_sum_into_a_series():
    hypothesis = claim("True", "Sum(0, (k, S)) == 0").assumptions(
        {"S": read("Between(1, oo)", "v")}
    )
    assert hypothesis[0].args[0] is term("Finite(Between(1, oo))")


def test_a_mean_is_undefined_if_its_body_is_with_positive_probability():
    stated = claim("Expectation(1/x, (x, Bernoulli(1/2, 1, 0))) > 0")
    goal = stated.obligation(Finding.UNDEFINED, {})
    always, almost_surely = next(c.args for c in goal.args[0].args if c.op == "or")
    at_zero = step("specialize", "0 != 0", [always], term("0"))
    not_always = step("discharge", implies(always, at_zero.conclusion), [at_zero])
    facts = [step("evaluate", fact, [], 64) for fact in ("0 == 0", make("not", almost_surely))]
    proof = step("logic", goal, [not_always, *facts])
    assert confirm(stated, Evidence(Finding.UNDEFINED, proof)) == set()


def test_the_named_subterm_must_have_no_value():
    stated = claim("log(x) < 1/x")
    assert confirm(stated, by_evaluation(stated, Finding.UNDEFINED, "log(x)", x="-1")) == set()
    with pytest.raises(Rejected):
        confirm(stated, by_evaluation(stated, Finding.UNDEFINED, "1/x", x="-1"))
    with pytest.raises(Rejected):
        confirm(stated, by_evaluation(stated, Finding.UNDEFINED, "1/0", x="1"))


def test_proved_needs_definedness_and_only_the_hypotheses():
    stated = claim("log(x) <= 1", "log(x) < 1")
    goal, (hypothesis,) = stated.obligation(Finding.PROVED, {}), stated.assumptions()
    assert goal is term("0 < x and log(x) <= 1")
    strict = step("logic", "log(x) < 1", [hypothesis])
    weak = step("combine", "log(x) <= 1", [strict], (term("1"), (0,), ()))
    assert confirm(stated, Evidence("proved", step("logic", goal, [hypothesis, weak]))) == set()
    with pytest.raises(Rejected, match="something else"):
        confirm(stated, Evidence(Finding.PROVED, weak))
    with pytest.raises(Rejected, match="more than the hypotheses"):
        confirm(stated, Evidence(Finding.PROVED, step("logic", goal, ["0 < x", weak])))


def test_vacuous_needs_a_contradiction_among_the_hypotheses():
    evidence = Evidence(Finding.VACUOUS, step("logic", FALSE, ["x < 0", "0 <= x"]))
    assert confirm(claim("x == 1", "x < 0", "x >= 0"), evidence) == set()
    with pytest.raises(Rejected, match="more than the hypotheses"):
        confirm(claim("x >= 0", "x < 0"), evidence)


def test_citations_are_returned():
    evidence = Evidence(Finding.PROVED, step("cite", "x < 1", [], "x"))
    assert confirm(claim("x < 1"), evidence) == {make("schema", term("x < 1"), value=("x",))}


@pytest.mark.parametrize("rule", ["assume", "cite"])
def test_a_point_rests_on_nothing(rule):
    stated = claim("True", "x < x")
    with pytest.raises(Rejected, match="assume nothing"):
        confirm(stated, Evidence(Finding.CONSISTENT, step(rule, "x < x")))


def test_definitions_are_expanded_in_order():
    stated = claim("f(b) == 9", a="x + 1", b="a + 1", f="Lambda(t, t**2)")
    assert findings(stated, x="1") == {"consistent"}
    assert findings(stated, x="2") == {"consistent", "refuted"}


@pytest.mark.parametrize(
    ("stated", "finding", "point", "reason"),
    [
        (claim("x < 1"), "true", {}, "no such finding"),
        (claim("x < 1"), "refuted", {"x": term("y")}, "closed terms"),
        (claim("x < 1"), "refuted", {"x": BOUND}, "closed terms"),
        (claim("a < 1", a="x"), "refuted", {"a": term("2")}, "abbreviation"),
        (claim("a < 1", a="a + 1"), "proved", {}, "defined twice, or after"),
        (claim("a < 1", a="b", b="1"), "proved", {}, "defined twice, or after"),
        (Claim(FALSE, (), (("a", term("1")), ("a", term("2")))), "proved", {}, "defined twice"),
        (Claim(FALSE, (), (("a", BOUND),)), "proved", {}, "malformed"),
        (Claim(le(BOUND, BOUND)), "proved", {}, "nothing binds"),
        (Claim(term("x")), "proved", {}, "not a formula"),
    ],
)
def test_a_malformed_claim_or_point_is_rejected(stated, finding, point, reason):
    with pytest.raises(Rejected, match=reason):
        confirm(stated, Evidence(finding, step("logic", "True"), point))
