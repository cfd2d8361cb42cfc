"""The normal form joins respellings, and never two terms of different value."""

import math
from random import Random

import pytest

from proofs.documents.mathematics.normal_forms import NormalForms
from proofs.kernel.meaning import core
from proofs.kernel.syntax import read
from proofs.kernel.terms import var

POSITIVE = "d", "n", "eps"


def same(one, other):
    forms = NormalForms(map(var, POSITIVE))
    return forms.of(read(one, "?")) is forms.of(read(other, "?"))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("8*n*eps**2/(3*d)", "eps*eps*8/3*n/d"),
        ("log(8/d)", "3*log(2) - log(d)"),
        ("log(128*E/eps**2)", "1 + log(128) - 2*log(eps)"),
        ("log((1 + eps)/(1 - eps))", "log(1 + eps) - log(1 - eps)"),
        ("sqrt(d/n)/4", "sqrt(d/(16*n))"),
        ("sqrt(4*n*eps**2/(3*d))", "2*eps*sqrt(n)/sqrt(3*d)"),
        ("2**(2*x)", "4**x"),
        ("(2*E*n/d)**d*exp(-x)", "exp(d - x)*(2*n)**d/d**d"),
        ("sqrt(x**2)", "Abs(-x)"),
        ("Abs(x - y) <= 1", "1 >= Abs(y - x)"),
        ("x == y + 1", "1 + y == x"),
        ("Sum(2*f(i)/n, (i, 1, n))", "2/n*Sum(f(k), (k, 1, n))"),
        ("Inf(f(i)/n, (i, A))", "Inf(f(i), (i, A))/n"),
    ],
)
def test_equal_by_the_laws(one, other):
    assert same(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("sqrt(x**2)", "x"),
        ("log(x**2)", "2*log(x)"),
        ("log(-x)", "log(x)"),
        ("log(x*y)", "log(x) + log(y)"),
        ("sqrt(x*y)/x", "sqrt(y/x)"),
        ("(-1)**n", "1"),
        ("x < y", "x <= y"),
        ("x <= y", "x >= y"),
        ("1 <= 2", "1 <= 3"),
        ("x + x == 2*x", "y + y == 2*y"),
        ("Sup(x*f(i), (i, A))", "x*Sup(f(i), (i, A))"),
        ("Sup(-f(i), (i, A))", "-Sup(f(i), (i, A))"),
        ("Sum(i*f(i), (i, 1, n))", "i*Sum(f(i), (i, 1, n))"),
        ("Approx(x, 0.33, 0.005)", "Approx(x, 0.33, 0.0005)"),
    ],
)
def test_not_equal(one, other):
    assert not same(one, other)


@pytest.mark.parametrize("text", ["1/(x - x)", "(x + y + d + n + 1)**900", "2**(10**9)", "log(0)"])
def test_what_cannot_be_normalised_still_matches_itself(text):
    assert same(text, text)
    assert not same(text, "1")


def value(term, point):
    args = [value(arg, point) for arg in term.args]
    if term.op in ("num", "var"):
        return point[term.value] if term.op == "var" else int(term.value.p) / int(term.value.q)
    if term.op in ("add", "mul", "max"):
        return {"add": math.fsum, "mul": math.prod, "max": max}[term.op](args)
    return args[0] / args[1] if term.op == "div" else getattr(math, term.op)(*args)


def expression(random, depth):
    if not depth:
        return random.choice(["x", "y", "d", "n", "2", "3", "(-1)", "0.5"])
    shapes = "{}+{}", "{}-{}", "{}*{}", "{}/{}", "{}**2", "{}**n", "sqrt({})", "log({})", "exp({})"
    parts = (f"({expression(random, random.randrange(depth))})" for _ in range(2))
    return random.choice(shapes).format(*parts)


def test_a_term_and_its_normal_form_agree_wherever_both_are_defined():
    random, compared = Random(0), 0
    for _ in range(1500):
        text = expression(random, 4)
        term = core(read(text, "v"))
        normal = NormalForms(map(var, POSITIVE)).of(term)
        for _ in range(4):
            point = {name: random.uniform(-2, 2) for name in "xy"}
            point |= {"d": random.uniform(0.1, 2), "n": random.randrange(1, 4)}
            try:
                values = value(term, point), value(normal, point)
            except (ValueError, ArithmeticError):
                continue
            compared += 1
            assert math.isclose(*values, rel_tol=1e-6, abs_tol=1e-6), (text, point)
    assert compared > 3000
