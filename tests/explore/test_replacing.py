"""A change to a step reaches all that its printed form shows, or is refused."""

from fractions import Fraction

import pytest
import sympy

import proofs
from proofs import Derivation, InputError
from proofs.kernel.syntax import read
from proofs.notation.formulas import distinct, to_latex


@pytest.mark.parametrize(
    ("claim", "old", "new", "changed"),
    [
        ("-3/2 <= x*3/2", "3/2", "3", "-3 <= 3*x"),
        ("-8*x/3 <= 8*x/3", "8/3", "2", "-(2*x) <= 2*x"),
        ("(n + 1)*x <= y + n + 1 - z", "n + 1", "m", "m*x <= m + y - z"),
        ("2*n*x <= 2*n", "2*n", "m", "m*x <= m"),
        ("Derivative(exp(x), x) == exp(x)", "exp(x)", "x", "Derivative(x, x) == x"),
        ("Sum(2*k, (k, 1, 3)) <= 14", "2", "k", "Sum(k*k, (k, 1, 3)) <= 14"),
        ("Integral(x, (x, 0, 1)) <= x", "x", "y", "Integral(x, (x, 0, 1)) <= y"),
        ("eps <= 2*eps", "2", r"$1 + \varepsilon$", "eps <= (1 + eps)*eps"),
    ],
)
def test_every_occurrence_changes(claim, old, new, changed):
    assert proofs.prove(claim).replace(old, new).statement == changed


def test_both_ends_of_a_range_move():
    best = proofs.prove("x**2 - x <= 6", "-3/2 <= x <= 3/2").best_constant("3/2")
    assert best.lower <= 2 < best.upper


@pytest.mark.parametrize(("old", "new", "inside"), [("2", "1", "L"), ("L", "L/2", ())])
def test_a_definition_that_is_written_out_is_not_half_changed(old, new, inside):
    doc = Derivation()
    doc.define("L", "exp(2*x)")
    doc.step("slope", "Derivative(L, x) <= 2*L")
    with pytest.raises(InputError, match="written out"):
        proofs.check(doc, log=None)["slope"].replace(old, new, inside=inside)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda step: step.replace("1", 1 / 3), "not an exact number"),
        (lambda step: step.at(x=1 / 3), "not an exact number"),
        (lambda step: step.at(x="1 > 0"), "must be a number"),
        (lambda step: step.replace("1", sympy.Symbol("y", positive=True)), "no assumptions"),
        (lambda step: step.replace("3.1", "3.17"), "set a tolerance"),
    ],
)
def test_an_argument_that_would_be_misread_is_refused(ask, words):
    with pytest.raises(InputError, match=words):
        ask(proofs.prove("x <= x + 1 and Approx(pi, 3.1)"))


@pytest.mark.parametrize(
    ("claim", "given", "threshold"),
    [("x/c <= 1", "0 <= x <= 1e-5", "1e-5"), ("x**2 <= c**2", "0 <= x <= 1e-5", "1e-5")],
)
def test_a_window_of_failure_below_the_tolerance_is_found(claim, given, threshold):
    best = proofs.best_constant(claim, "c", [given])
    assert best.lower < Fraction(threshold) <= best.upper <= best.lower + Fraction(1, 10_000)


def test_a_plot_follows_the_branch_of_the_counterexample():
    result = proofs.prove("x <= 1", ["x**2 + y**2 == 4"])
    assert any(value > 1 for value in result.plot().curve.left)


def test_a_plot_of_huge_numbers_is_refused():
    with pytest.raises(InputError, match="ordinary size"):
        proofs.prove("x <= 10**400", ["x > 10**399"]).plot()


@pytest.mark.parametrize("claim", ["phi <= varphi", "x1 <= x_1", "e <= E"])
def test_two_letters_do_not_look_alike(claim):
    left, right = to_latex(distinct(read(claim))).split(r" \le ")
    assert left != right
