"""Sums, products, series, integrals and factorials: each true claim, and a slip in it."""

import pytest

import proofs

# claim, hypotheses, and the replacement that makes it false
CASES = {
    "induction": ("Sum(1/sqrt(k), (k, 1, n)) <= 2*sqrt(n)", "n >= 1", "2*", "1.9*"),
    "late start": ("3**n < factorial(n)", "n >= 7", "3**", "4**"),
    "strengthened": ("Sum(1/k**3, (k, 1, n)) < 5/4", "n >= 1", "5/4", "6/5"),
    "any base": ("(1 + x)**n >= 1 + n*x", "x >= -1; n >= 0", ">= 1 +", "> 1 +"),
    "geometric": ("Sum(k*x**k, (k, 0, n)) <= x/(1 - x)**2", "n >= 0; 0 < x < 1", ")**2", ")"),
    "polynomial": ("Sum(k**3, (k, 1, n)) == Sum(k, (k, 1, n))**2", "n >= 0", "**3", "**2"),
    "product": ("Product(1 - 1/k**2, (k, 2, n)) == (n + 1)/(2*n)", "n >= 2", "n + 1", "n"),
    "reversed": ("Sum(1/(n - k), (k, 0, n - 1)) <= 1 + log(n)", "n >= 1", "1 + log", "log"),
    "by an integral": ("Sum(1/k**2, (k, m + 1, n)) <= 1/m", "1 <= m <= n", "1/m", "1/n"),
    "binomial term": ("binomial(n, m) <= 2**n", "m >= 0; n >= 0", "2**n", "2**m"),
    "binomial theorem": (
        "Sum(binomial(n, k)*x**k*(1 - x)**(n - k), (k, 0, n)) == 1",
        "n >= 0; 0 < x < 1",
        "(k, 0",
        "(k, 1",
    ),
    "binomial mean": ("Sum(k*binomial(n, k), (k, 0, n)) == n*2**(n - 1)", "n >= 1", "n - 1", "n"),
    "binomial variance": (
        "Sum((k - n*x)**2*binomial(n, k)*x**k*(1 - x)**(n - k), (k, 0, n)) == n*x*(1 - x)",
        "n >= 1; 0 < x < 1",
        "== n*x*",
        "== n*",
    ),
    "inverse squares": ("Sum(2/k**2, (k, 1, n)) <= pi**2/3", "n >= 1", "/3", "/3.1"),
    "all inverse squares": ("Sum(6*x/(pi*k)**2, (k, 1, oo)) == x", "x > 0", "6*", "5*"),
    "poisson": ("Sum(exp(-x)*x**k/factorial(k), (k, 0, oo)) == 1", "x > 0", "== 1", "== x"),
    "kink": ("Integral(Abs(t - x), (t, 0, 1)) == x**2 - x + 1/2", "0 < x < 1", "1/2", "1"),
    "a whole power": ("(m + 1)/2**n <= 1", "n >= 0; m/2**n < 1", "+ 1", "+ 2"),
    "stirling": ("factorial(n) >= sqrt(2*pi*n)*(n/E)**n", "n >= 1", "2*pi", "7"),
    "enclosure": ("Integral(exp(sin(t)), (t, 0, 1)) <= 1.7", "", "1.7", "1.5"),
    "series": ("Sum(x**k, (k, 0, oo)) == 1/(1 - x)", "0 <= x < 1", "(k, 0", "(k, 1"),
    "tail": ("Sum(exp(-k**2), (k, 0, oo)) < 1.39", "", "1.39", "1.38"),
    "power": ("Integral(t**(-3/2), (t, 1, oo)) == 2", "", "== 2", "== 1"),
    "root": ("Integral(1/sqrt(t), (t, x, 1)) <= 2", "0 < x < 1", "<= 2", "<= 1"),
    "gaussian": ("Integral(t**2*exp(-t**2/2), (t, -oo, oo)) == sqrt(2*pi)", "", "2*pi", "pi"),
    "enclosure in pieces": ("Integral(sqrt(1 + t**4), (t, 0, 4)) <= 22.6", "", "22.6", "22.3"),
    "enclosure with a kink": (
        "Integral(Abs(t**2 - 1/3)*exp(t**2), (t, 0, 1)) <= 0.5",
        "",
        "0.5",
        "0.3",
    ),
    "ratio test": ("Sum(exp(-x*k**2), (k, 1, oo)) <= 1/x", "x > 0", "1/x", "exp(-x)"),
    "rising ratio": ("Sum(x**k/k, (k, 1, oo)) <= x/(1 - x)", "0 < x < 1", "x/(1 - x)", "x"),
    "taylor below": ("Sum(x**k/factorial(k), (k, 0, n)) <= exp(x)", "x > 0; n >= 0", "<=", ">="),
    "taylor above": (
        "E - Sum(1/factorial(k), (k, 0, n)) <= 2/factorial(n + 1)",
        "n >= 0",
        "2/",
        "1/",
    ),
    "squeezed limit": ("Limit((1 - 1/x)**x, (x, oo)) == 1/E", "", "1/E", "1"),
    "slow limit": ("Limit(x**(1/x), (x, oo)) == 1", "", "== 1", "== E"),
    "remainders": (
        "floor(n/2)*ceiling(n/2) == floor(n**2/4)",
        "n >= -9",
        "floor(n**2/4)",
        "n**2/4",
    ),
    "first ceiling": ("ceiling(x) <= 3*x/2", "x >= 4/3", "3*x/2", "7*x/5"),
    "whole indicator": (
        "Piecewise((1, m != n), (0, True)) + Piecewise((1, 1 - m != n), (0, True)) == 1",
        "0 <= m <= 1; 0 <= n <= 1",
        "1 - m",
        "m",
    ),
}


def verdict(claim, given):
    integers = [name for name in "mn" if name in given]
    return proofs.prove(claim, given.split("; ") if given else [], integers).verdict


@pytest.mark.parametrize("name", CASES)
def test_the_claim_is_proved(name):
    claim, given, _, _ = CASES[name]
    assert verdict(claim, given) == "proved"


@pytest.mark.parametrize("name", CASES)
def test_the_slip_is_refuted(name):
    claim, given, old, new = CASES[name]
    assert old in claim
    assert verdict(claim.replace(old, new), given) == "refuted"
