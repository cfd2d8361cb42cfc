"""The evaluator at the edges of its conditions: what it must decide, and what it must not."""

import pytest
from flint import arb, ctx, fmpq

from proofs.kernel import intervals
from proofs.kernel.errors import TooLarge, Undecided
from proofs.kernel.evaluation import Evaluator

from .support import SQUARED_OFTEN, evaluated, term


@pytest.mark.parametrize(
    "text",
    [
        *["0*pi == 0", "(8/27)**(2/3) == 4/9", "0**(1/2) == 0", "2**(1/10**30) > 0"],
        *["gamma(5) == 24", "sqrt(9/4) == 3/2", "sqrt(0) == 0", "binomial(pi, 0) == 1"],
        *["floor(pi) == 3", "floor(10**40 + 1/2) == 10**40", "1/3 <= 1/3", "1/(-pi) < 0"],
        *["3**(10**12) > 0", "gamma(10**12) > 0", "floor(2**(10**12)) > 0", "log(2**5000) > 0"],
        *["Approx(1, 2, 1)", "Approx(3, 2, 1)", "Finite(Between(1, 10**30))"],
        *["2 in Between(2, oo)", "1 not in Between(2, oo)", "5/2 not in Between(2, oo)"],
        *["3 in Between(2, 3)", "4 not in Between(2, 3)", "5/2 in Interval(2, 3)"],
        *["Card({1, {2}}) == 2", "Expectation(s[1], (s, IID(Uniform({3}), 1))) == 3"],
        *["FiniteKL(Uniform({0}), Uniform({0}))", "KL(Uniform({0}), Uniform({0})) == 0"],
    ],
)
def test_a_true_statement_is_decided(text):
    assert evaluated(term(text)) is True


@pytest.mark.parametrize(
    "text",
    [
        *["3 == Uniform({1})", "Sup(k, (k, 1, 0))", "Limit(Uniform({1}), (x, oo))"],
        *["Derivative(1, (x, Uniform({1})))", "ForAll(binomial(x, 0) == 1, x)"],
        # Each is false, but holds for the members of the set in it.
        *["ForAll(x in {1}, x)", "ForAll(x in {1} and 0 < 1, x)"],
        *["ForAll(Implies(x == {1}, x == 1), x)", "ForAll(Implies(1 in {1}, x == 1), x)"],
    ],
)
def test_what_is_beyond_the_evaluator_is_undecided(text):
    with pytest.raises(Undecided):
        Evaluator().value(term(text))


@pytest.mark.parametrize(
    ("low", "high", "text", "truth"),
    [
        (0, 1, "x <= 1", True),
        (0, 1, "x < 0", False),
        (0, 1, "0 <= sqrt(x)", True),
        (1, 2, "1 <= x**2", True),
        (-2, -1, "1 <= x**2", True),
        (-1, 1, "1 <= x**0", True),
        *[(0, 1, text, None) for text in ("x < 1", "x <= 0", "x == 0", "x == 1", "log(x) < 1")],
        *[(low, low + 1, text, None) for low in (-1, 0) for text in ("2*x == 0", "1/x < 0")],
        (-1, 1, "0 < x**2", None),
    ],
)
def test_a_box_decides_only_what_holds_at_its_ends_too(low, high, text, truth):
    box = {term("x"): intervals.hull(arb(low), arb(high))}
    assert evaluated(term(text), box) is truth


def test_an_enclosure_has_finite_ends():
    with pytest.raises(Undecided):
        intervals.hull(arb(1), arb.nan())


def test_a_shared_part_is_worked_out_once_and_a_huge_number_is_enclosed():
    assert evaluated(SQUARED_OFTEN).low > 0


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        ("not not not 0 < 1", 4, 10),
        ("3**100000", 30, 50),
        ("Sum(3**100000, (k, 1, 10))", 400, 500),
        ("Between(1, 3200)", 3300, 3400),
        ("Map(0, (k, 1, 3200))[1]", 6600, 6700),
        ("Joint(Uniform(Between(1, 20)), (x, Uniform(Between(1, 20))))", 400, 500),
        ("gamma(1/3)", 100, 110),
        ("gamma(3)", 1, 10),
    ],
)
def test_large_values_and_special_functions_count_as_more_work(text, least, most):
    evaluator = Evaluator()
    evaluator.value(term(text))
    assert least <= evaluator.work <= most


@pytest.mark.parametrize(("bits", "x"), [(53, fmpq(-301, 2)), (2, fmpq(-101, 2))])
def test_gamma_is_not_followed_far_below_zero(bits, x):
    with ctx.workprec(bits), pytest.raises(TooLarge):
        intervals.apply("gamma", intervals.around(x))
